//! Ends the calls and replies whose targets are lost, and tells the callers.

use crate::heap::{Place, Slot};
use crate::mailbox::{Entry, State};
use crate::packet::{Kind, Verdict};
use crate::{Activity, Envelope, Event, Id, Platform, REPLY, Runtime, Stage, Work};

/// An object's call has come to nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loss {
    pub target: Id,
    /// The caller had heard that the call was queued.
    pub was_acknowledged: bool,
}

impl<P: Platform> Runtime<P> {
    pub(crate) fn lose_letter(&mut self, slot: Slot, entry: &Entry) {
        if entry.wants_reply && self.heap.mail.find(slot, State::Reserved).is_none() {
            // Its reply has come, which shows that it was queued.
            self.remove_letter(slot, entry, Stage::Acknowledged);
            return self.wake(slot, Activity::Blocked);
        }
        self.remove_letter(slot, entry, Stage::Dropped);
        if entry.attribute != REPLY {
            self.tell_of_loss(slot, entry.peer, false);
        }
    }

    pub(super) fn inquire_after_callee(&mut self, slot: Slot) {
        if let Some(callee) = self.awaited_callee(slot) {
            (self.notices).add(Kind::Inquiry, callee, self.acting_home(callee));
        }
    }

    pub(crate) fn receive_inquiry(&self, id: Id) -> Verdict {
        match self.verdict_after_death(id) {
            Some(Verdict::Lost) => Verdict::Lost,
            _ if self.is_recovering() => Verdict::Later,
            _ => Verdict::Accepted,
        }
    }

    pub(crate) fn release_callers_of(&mut self, callee: Id) {
        for slot in 0..self.heap.reach {
            if self.awaited_callee(slot) == Some(callee) {
                let caller = self.heap.objects[slot].id;
                self.platform.note(Event::Unanswered { caller, callee });
                self.tell_of_loss(slot, callee, true);
            }
        }
        self.platform.charge(Work::Visit, self.heap.reach);
    }

    pub(crate) fn take_loss(&mut self, slot: Slot) -> Option<Loss> {
        self.survivor().filter(|it| !it.dead.is_empty())?;
        let entry = self.heap.mail.find(slot, State::Failed)?;
        self.remove_entry(slot, &entry);
        Some(Loss {
            target: entry.peer,
            was_acknowledged: entry.wants_reply,
        })
    }

    /// A call that has not been acknowledged will find out for itself.
    fn awaited_callee(&self, slot: Slot) -> Option<Id> {
        let mail = &self.heap.mail;
        let is_waiting = self.heap.objects[slot].place == Place::Resident && !mail.has_call(slot);
        Some(is_waiting.then(|| mail.find(slot, State::Reserved))??.peer)
    }

    /// The news takes the room of the call or of its reply, and moves with the object.
    fn tell_of_loss(&mut self, slot: Slot, target: Id, was_acknowledged: bool) {
        if let Some(room) = self.heap.mail.find(slot, State::Reserved) {
            self.remove_entry(slot, &room);
        }
        let object = &mut self.heap.objects[slot];
        let envelope = Envelope {
            sender: target,
            target: object.id,
            attribute: REPLY,
            wants_reply: was_acknowledged,
            references: 0,
        };
        object.activity = Activity::Executable;
        self.heap.mail.add(slot, State::Failed, envelope, 0);
        self.review(slot);
    }
}
