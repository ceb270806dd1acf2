//! What a program can do while one of its objects has the processor.

use crate::heap::Slot;
use crate::mailbox::{Claim, Entry, Mail, State};
use crate::{
    Activity, Class, Envelope, Event, Id, Letter, Loss, Node, Platform, Purpose, REPLY, Resource,
    Runtime, Safeguard, Stage, Work,
};
use alloc::vec::Vec;
use core::ops::Range;

pub trait Program {
    /// Runs an executable object for a while, and says what it is afterwards. It may keep or send
    /// only its own name and the references that it finds in its body, in its letters or by
    /// creating an object. A letter's sender is not among them, and may only be given its reply.
    fn run<P: Platform>(&mut self, turn: &mut Turn<P>) -> Activity;

    /// Its objects are stopping, so the node may fall silent.
    fn is_ending(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NotNow,
    /// It is bigger than the node's limits allow, or it is a letter that nobody could receive.
    Never,
}

pub struct Turn<'a, P> {
    runtime: &'a mut Runtime<P>,
    slot: Slot,
}

impl<'a, P: Platform> Turn<'a, P> {
    pub(crate) fn new(runtime: &'a mut Runtime<P>, slot: Slot) -> Self {
        Self { runtime, slot }
    }

    pub fn id(&self) -> Id {
        self.runtime.heap.objects[self.slot].id
    }

    /// The object's references and its data.
    pub fn body(&mut self) -> (&mut [u32], &mut [u32]) {
        let heap = &mut self.runtime.heap;
        heap.bodies[self.slot].split_at_mut(heap.objects[self.slot].references.into())
    }

    /// Gives the body so many references and words of data. Each part grows by zeros or shrinks at
    /// its end, but for its last `kept` words, which stay the last.
    pub(crate) fn reshape(
        &mut self,
        references: usize,
        data: usize,
        kept: [usize; 2],
    ) -> Result<(), Refusal> {
        let (heap, words) = (&mut self.runtime.heap, references.saturating_add(data));
        let count = u16::try_from(references).map_err(|_| Refusal::Never)?;
        let had = heap.bodies[self.slot].len();
        if words > had.max(self.runtime.limits.largest_object()) {
            return Err(Refusal::Never);
        } else if words > had + heap.bodies.free() {
            self.runtime.want_room(words - had);
            let more = Resource::Words((words - had) as u32);
            self.note(Event::Lacks(self.id(), Purpose::Grow, more));
            return Err(Refusal::NotNow);
        }
        heap.reshape(self.slot, count, data, kept);
        self.charge(Work::Word, words);
        Ok(())
    }

    pub(crate) fn can_make_room(&self) -> bool {
        self.runtime.can_make_room()
    }

    pub(crate) fn longest_letter(&self) -> usize {
        self.runtime.limits.letter_words
    }

    /// Whether the node has packets to take or to send, each of which waits for a turn to end.
    pub(crate) fn has_packets(&self) -> bool {
        let Runtime {
            platform,
            transport,
            sending,
            ..
        } = &*self.runtime;
        (platform.may_receive(Class::Request) || platform.may_receive(Class::Answer))
            || (transport.has_parts() || !sending.is_empty())
    }

    pub(crate) fn note(&mut self, event: Event) {
        self.runtime.platform.note(event);
    }

    pub(crate) fn print(&mut self, line: impl Iterator<Item = u8>) {
        self.runtime.platform.print(line);
    }

    pub fn charge(&mut self, work: Work, count: usize) {
        self.runtime.platform.charge(work, count);
    }

    /// The new object is executable.
    pub fn create(&mut self, references: &[u32], data_words: usize) -> Result<Id, Refusal> {
        let created = (self.runtime).create(references, data_words, Activity::Executable);
        if created == Err(Refusal::NotNow) {
            self.note_refused_creation(self.id(), references.len() + data_words);
        }
        created
    }

    /// Says why an object of this size could not be created, for which `waiting` now waits.
    pub(crate) fn note_refused_creation(&mut self, waiting: Id, words: usize) {
        let resource = self.lack_for_creation(words);
        self.note(Event::Lacks(waiting, Purpose::Create, resource));
    }

    fn lack_for_creation(&self, words: usize) -> Resource {
        self.runtime.lack_in_heap(words).unwrap_or(Resource::Name)
    }

    /// As [`Self::create`]. `fill` is given the new body, all zeros.
    pub(crate) fn create_with(
        &mut self,
        references: usize,
        data_words: usize,
        fill: impl FnOnce(&mut [u32]),
    ) -> Result<Id, Refusal> {
        (self.runtime).create_with(references, data_words, Activity::Executable, fill)
    }

    /// Makes an object, in order to send it, of some of this one's references, a word `first`, and
    /// some of its data. Without room, this one has to wait.
    pub(crate) fn create_copy(
        &mut self,
        references: Range<usize>,
        first: u32,
        data: Range<usize>,
    ) -> Option<Id> {
        let (count, words) = (references.len(), 1 + data.len());
        let Ok(id) = self.create_with(count, words, |body| body[count] = first) else {
            let resource = self.lack_for_creation(count + words);
            self.note(Event::Lacks(self.id(), Purpose::Send, resource));
            return None;
        };
        let (copy, heap) = (self.runtime.find(id)?, &mut self.runtime.heap);
        let own = heap.references(self.slot).len();
        heap.bodies.copy(self.slot, references, copy, 0);
        (heap.bodies).copy(self.slot, own + data.start..own + data.end, copy, count + 1);
        Some(id)
    }

    /// The object has given back room for which others may be waiting.
    pub(crate) fn wake_held(&mut self) {
        self.runtime.wake_held();
    }

    pub fn move_to(&mut self, node: Node) {
        self.runtime.relocate(self.id(), node);
    }

    /// The oldest letter for an attribute, or for [`REPLY`].
    pub fn peek(&self, attribute: u8) -> Option<Letter<'_>> {
        let mail = &self.runtime.heap.mail;
        Some(mail.letter(self.slot, self.id(), &self.oldest(attribute)?))
    }

    /// Replaces `words` with those of the letter that [`Self::peek`] shows.
    pub(crate) fn copy_letter(&self, attribute: u8, words: &mut Vec<u32>) -> Option<Envelope> {
        let letter = self.peek(attribute)?;
        words.clear();
        words.extend(letter.words);
        Some(letter.envelope)
    }

    /// A bit for each attribute whose queue holds a call.
    pub(crate) fn pending(&self) -> u128 {
        let entries = self.runtime.heap.mail.entries(self.slot);
        let calls = entries.filter(|it| it.state == State::Queued && it.attribute != REPLY);
        calls.fold(0, |all, entry| all | 1 << entry.attribute)
    }

    /// Whether its call has yet to be queued.
    pub(crate) fn is_calling(&self) -> bool {
        self.runtime.heap.mail.has_call(self.slot)
    }

    /// The news that the target of its call has died with a processor. No other call can be made
    /// until it has been taken.
    pub fn take_loss(&mut self) -> Option<Loss> {
        self.runtime.take_loss(self.slot)
    }

    pub(crate) fn is_dead(&self, node: Node) -> bool {
        self.runtime.is_dead(node)
    }

    /// The sender of one of its letters would send that again if this node died now.
    pub(crate) fn awaits_receipts(&self) -> bool {
        P::SURVIVES && self.runtime.heap.objects[self.slot].awaited_receipts > 0
    }

    /// A new object will answer this one's caller, who expects the two to live or die together.
    pub(crate) fn delegate_reply(&mut self, id: Id) {
        if self.runtime.survivor().is_some()
            && let Some(slot) = self.runtime.find(id)
        {
            self.runtime.heap.objects[slot].owes_reply = true;
        }
    }

    /// What the object is while it waits for the node's mail to have room for its letter.
    pub(crate) fn await_room(&mut self) -> Activity {
        self.runtime.crowded.push(self.slot);
        self.note(Event::Lacks(self.id(), Purpose::Send, Resource::Mail));
        Activity::Held
    }

    /// Removes the letter that [`Self::peek`] shows.
    pub fn take(&mut self, attribute: u8) {
        if let Some(entry) = self.oldest(attribute) {
            self.runtime.remove_letter(self.slot, &entry, Stage::Taken);
        }
    }

    /// `words` begins with so many `references`. With `reply_words`, room is kept for a reply of
    /// that length. A call waits until the last has been queued, and any reply to it taken.
    pub fn call(
        &mut self,
        (target, attribute): (Id, u8),
        (words, references): (&[u32], u16),
        reply_words: Option<usize>,
    ) -> Result<(), Refusal> {
        let envelope = Envelope {
            sender: self.id(),
            target,
            attribute,
            wants_reply: reply_words.is_some(),
            references,
        };
        let is_unfinished = |entry: Entry| match entry.state {
            State::Reserved | State::Failed => true,
            State::Queued => entry.attribute == REPLY,
            _ => entry.attribute != REPLY && self.runtime.keeps(Safeguard::OneAtATime),
        };
        let letter = Letter { envelope, words };
        if attribute >= REPLY || !self.is_possible(letter, reply_words) {
            return Err(Refusal::Never);
        }
        if (self.runtime.heap.mail.entries(self.slot)).any(is_unfinished) {
            return Err(Refusal::NotNow);
        }
        self.post(letter, Claim::Outgoing, reply_words)
    }

    /// Answers the call of `caller`, in no more words than it has kept room for.
    pub fn reply(&mut self, caller: Id, (words, references): (&[u32], u16)) -> Result<(), Refusal> {
        let envelope = Envelope {
            sender: self.id(),
            target: caller,
            attribute: REPLY,
            wants_reply: false,
            references,
        };
        let letter = Letter { envelope, words };
        if !self.is_possible(letter, None) {
            return Err(Refusal::Never);
        }
        self.post(letter, Claim::Reply, None)
    }

    fn is_possible(&self, Letter { envelope, words }: Letter, reply_words: Option<usize>) -> bool {
        envelope.target != Id::NONE
            && usize::from(envelope.references) <= words.len()
            && words.len().max(reply_words.unwrap_or(0)) <= self.runtime.limits.letter_words
    }

    fn oldest(&self, attribute: u8) -> Option<Entry> {
        let mut entries = self.runtime.heap.mail.entries(self.slot);
        entries.find(|entry| (entry.state, entry.attribute) == (State::Queued, attribute))
    }

    fn post(
        &mut self,
        letter: Letter,
        claim: Claim,
        reply_words: Option<usize>,
    ) -> Result<(), Refusal> {
        let Letter { envelope, words } = letter;
        let (runtime, slot) = (&mut *self.runtime, self.slot);
        let survives = runtime.survivor().is_some();
        let (mail, size) = (&mut runtime.heap.mail, Mail::size(words.len()));
        if !mail.has_room(claim, size + reply_words.map_or(0, Mail::size)) {
            return Err(Refusal::NotNow);
        }
        (mail.add(slot, State::Unsent, envelope, words.len())).copy_from_slice(words);
        if let Some(len) = reply_words {
            // After a death, the room says whose reply it is for.
            let empty = Envelope {
                sender: if survives {
                    envelope.target
                } else {
                    envelope.sender
                },
                references: 0,
                ..envelope
            };
            mail.add(slot, State::Reserved, empty, len);
        }
        runtime.platform.charge(Work::Word, size);
        runtime.platform.note_letter(Stage::Posted, letter);
        Ok(())
    }
}
