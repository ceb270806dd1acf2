//! Where every letter of a program is, as the runtimes' records tell.

use crate::nodes::objects::Record;
use ocube_runtime::{Envelope, Event, Id, REPLY, Stage};
use rustc_hash::{FxHashMap, FxHashSet};

/// A call, until its sender can go on.
pub(super) struct Pending {
    pub envelope: Envelope,
    pub is_queued: bool,
    /// The instruction that made it, once the turn has ended.
    pc: Option<u16>,
    is_acknowledged: bool,
    is_answered: bool,
    /// The count of changes when it last found no room.
    refused_at: Option<u64>,
}

#[derive(Default)]
pub(super) struct Post {
    /// By sender.
    pub calls: FxHashMap<Id, Pending>,
    /// By target, oldest first, each with the instruction that made it.
    queues: FxHashMap<Id, Vec<(Envelope, u16)>>,
    /// Objects between nodes.
    pub moving: FxHashSet<Id>,
    /// How many each sender has.
    unacknowledged_replies: FxHashMap<Id, usize>,
    /// Counts what may have made room for a letter.
    changes: u64,
}

impl Post {
    pub fn record(&mut self, record: &Record) {
        match *record {
            Record::Event(Event::Refused(sender)) => {
                let refuse = |call: &mut Pending| call.refused_at = Some(self.changes);
                self.calls.entry(sender).and_modify(refuse);
            }
            Record::Event(Event::Ran(stint)) => {
                self.update(stint.object, |call| _ = call.pc.get_or_insert(stint.pc));
            }
            Record::Event(Event::Leaving(id, _)) => _ = self.moving.insert(id),
            Record::Event(Event::Stayed(id)) => _ = self.moving.remove(&id),
            Record::Event(Event::Arrived(id)) => {
                self.moving.remove(&id);
                self.changes += 1;
            }
            Record::Event(Event::Unanswered { caller, .. }) => _ = self.calls.remove(&caller),
            Record::Stored(..) | Record::Event(Event::Fetched(_)) => self.changes += 1,
            Record::Letter(stage, envelope, _) => {
                self.changes += 1;
                match envelope.attribute {
                    REPLY => self.follow_reply(stage, envelope),
                    _ => self.follow_call(stage, envelope),
                }
            }
            Record::Event(_) => {}
        }
    }

    pub fn lose(&mut self, id: Id) {
        self.calls.remove(&id);
        self.queues.remove(&id);
        self.moving.remove(&id);
        self.unacknowledged_replies.remove(&id);
        self.changes += 1;
    }

    /// Nothing is in flight but calls that will be refused again.
    pub fn is_at_rest(&self) -> bool {
        let rests = |call: &Pending| call.is_acknowledged || call.refused_at == Some(self.changes);
        self.unacknowledged_replies.is_empty() && self.calls.values().all(rests)
    }

    pub fn queue(&self, target: Id, attribute: u8) -> impl Iterator<Item = &Envelope> {
        let letters = self.queues.get(&target).into_iter().flatten();
        (letters.map(|it| &it.0)).filter(move |letter| letter.attribute == attribute)
    }

    /// In no order, each with the instruction that made it.
    pub fn queued_calls(&self) -> impl Iterator<Item = (Envelope, u16)> {
        self.queues.values().flatten().copied()
    }

    fn follow_reply(&mut self, stage: Stage, envelope: Envelope) {
        match stage {
            Stage::Posted => {
                *self
                    .unacknowledged_replies
                    .entry(envelope.sender)
                    .or_default() += 1
            }
            Stage::Acknowledged | Stage::Dropped => {
                let count = self.unacknowledged_replies.remove(&envelope.sender);
                let rest = count
                    .filter(|&count| count > 1)
                    .map(|count| (envelope.sender, count - 1));
                self.unacknowledged_replies.extend(rest);
            }
            Stage::Taken => self.update(envelope.target, |call| call.is_answered = true),
            Stage::Queued(_) => {}
        }
    }

    fn follow_call(&mut self, stage: Stage, envelope: Envelope) {
        match stage {
            Stage::Posted => {
                let call = Pending {
                    envelope,
                    is_queued: false,
                    pc: None,
                    is_acknowledged: false,
                    is_answered: !envelope.wants_reply,
                    refused_at: None,
                };
                self.calls.insert(envelope.sender, call);
            }
            Stage::Queued(_) => {
                let pc = self.calls.get(&envelope.sender).and_then(|call| call.pc);
                self.update(envelope.sender, |call| call.is_queued = true);
                self.queues
                    .entry(envelope.target)
                    .or_default()
                    .push((envelope, pc.unwrap_or_default()));
            }
            Stage::Acknowledged => self.update(envelope.sender, |call| call.is_acknowledged = true),
            Stage::Dropped => _ = self.calls.remove(&envelope.sender),
            Stage::Taken => {
                let mut letters = self.queues.remove(&envelope.target).unwrap_or_default();
                let place = letters.iter().position(|letter| letter.0 == envelope);
                place.map(|place| letters.remove(place));
                if !letters.is_empty() {
                    self.queues.insert(envelope.target, letters);
                }
            }
        }
    }

    fn update(&mut self, sender: Id, change: impl FnOnce(&mut Pending)) {
        if let Some(call) = self.calls.get_mut(&sender) {
            change(call);
            if call.is_acknowledged && call.is_answered {
                self.calls.remove(&sender);
            }
        }
    }
}
