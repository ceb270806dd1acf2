//! A program whose objects do what a test tells them, and otherwise only stay executable.

use ocube_runtime::{Activity, Id, Loss, Node, Platform, Program, REPLY, Refusal, Turn};
use std::collections::{BTreeMap, VecDeque};

const CALL: u8 = 0;

pub enum Deed {
    /// Calls an object with these references, and wants no reply.
    Send(Id, Vec<Id>),
    /// Calls an object and keeps room for its reply.
    Ask(Id),
    /// Takes its oldest call, and answers it if that is wanted.
    Serve,
    /// Creates an object with these references, and keeps it in place of the first of them.
    Wrap(Vec<Id>),
    Forget(Id),
    Move(Node),
    /// From now on, whenever no letter waits for it.
    Become(Activity),
}

#[derive(Default)]
pub struct Script {
    /// Objects answer and take their letters, and go idle. Until then letters stay queued.
    pub is_ending: bool,
    /// Each with the caller that has heard of it.
    pub losses: Vec<(Id, Loss)>,
    deeds: BTreeMap<Id, VecDeque<Deed>>,
    activities: BTreeMap<Id, Activity>,
}

pub fn words(references: &[Id]) -> Vec<u32> {
    references.iter().map(|id| id.0).collect()
}

fn replace<P: Platform>(turn: &mut Turn<P>, old: Id, new: Id) {
    let mut references = turn.body().0.iter_mut();
    *(references.find(|word| **word == old.0)).expect("the object holds it") = new.0;
}

fn serve<P: Platform>(turn: &mut Turn<P>) -> Result<(), Refusal> {
    let call = turn.peek(CALL).ok_or(Refusal::NotNow)?.envelope;
    if call.wants_reply {
        turn.reply(call.sender, (&[], 0))?;
    }
    turn.take(CALL);
    Ok(())
}

impl Script {
    /// The object does them in its next turn, as far as it is not refused.
    pub fn tell(&mut self, id: Id, deeds: impl IntoIterator<Item = Deed>) {
        self.deeds.entry(id).or_default().extend(deeds);
    }

    pub fn is_done(&self, id: Id) -> bool {
        self.deeds.get(&id).is_none_or(VecDeque::is_empty)
    }

    fn attempt<P: Platform>(&mut self, turn: &mut Turn<P>, deed: &Deed) -> Result<(), Refusal> {
        match deed {
            Deed::Send(target, references) => {
                let letter = (&words(references)[..], references.len() as u16);
                turn.call((*target, CALL), letter, None)?;
            }
            Deed::Ask(target) => turn.call((*target, CALL), (&[], 0), Some(0))?,
            Deed::Serve => serve(turn)?,
            Deed::Wrap(references) => {
                let created = turn.create(&words(references), 0)?;
                replace(turn, references[0], created);
            }
            Deed::Forget(id) => replace(turn, *id, Id::NONE),
            Deed::Move(node) => turn.move_to(*node),
            Deed::Become(activity) => _ = self.activities.insert(turn.id(), *activity),
        }
        Ok(())
    }
}

impl Program for Script {
    fn is_ending(&self) -> bool {
        self.is_ending
    }

    fn run<P: Platform>(&mut self, turn: &mut Turn<P>) -> Activity {
        let id = turn.id();
        self.losses.extend(Some(id).zip(turn.take_loss()));
        let mut deeds = self.deeds.remove(&id).unwrap_or_default();
        while (deeds.front()).is_some_and(|deed| self.attempt(turn, deed).is_ok()) {
            deeds.pop_front();
        }
        self.tell(id, deeds);
        if self.is_ending {
            turn.take(REPLY);
            while serve(turn).is_ok() {}
        }
        match self.activities.get(&id) {
            _ if !self.is_done(id) || turn.peek(CALL).or(turn.peek(REPLY)).is_some() => {
                Activity::Executable
            }
            _ if self.is_ending => Activity::Idle,
            activity => *activity.unwrap_or(&Activity::Executable),
        }
    }
}
