//! Each object's letters, coming and going, in one block that moves with it.

use crate::Id;
use crate::arena::Arena;
use crate::heap::Slot;
use core::ops::Range;

/// The attribute of replies. A program's own are below it.
pub const REPLY: u8 = 127;

const HEAD: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Envelope {
    pub sender: Id,
    pub target: Id,
    pub attribute: u8,
    pub wants_reply: bool,
    /// So many of the first words are references.
    pub references: u16,
}

/// A call or a reply.
#[derive(Clone, Copy, Debug)]
pub struct Letter<'a> {
    pub envelope: Envelope,
    pub words: &'a [u32],
}

impl<'a> Letter<'a> {
    pub fn references(&self) -> &'a [u32] {
        &self.words[..self.envelope.references.into()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Queued,
    /// Room for the reply that the owner awaits.
    Reserved,
    Unsent,
    /// It was refused, and waits to be sent again.
    Resting,
    /// With its ticket.
    Sent(u8),
    /// The news that the owner's call has come to nothing.
    Failed,
}

impl State {
    pub fn is_outgoing(self) -> bool {
        !matches!(self, Self::Queued | Self::Reserved | Self::Failed)
    }

    fn code(self) -> u8 {
        match self {
            Self::Queued => 0,
            Self::Reserved => 1,
            Self::Unsent => 2,
            Self::Resting => 3,
            Self::Sent(ticket) => 4 + ticket,
            Self::Failed => u8::MAX,
        }
    }

    fn of(code: u8) -> Self {
        match code {
            0 => Self::Queued,
            1 => Self::Reserved,
            2 => Self::Unsent,
            3 => Self::Resting,
            u8::MAX => Self::Failed,
            _ => Self::Sent(code - 4),
        }
    }
}

/// It is out of date once an earlier entry has been removed.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub state: State,
    pub attribute: u8,
    /// The target of an outgoing letter, or the sender of a queued one.
    pub peer: Id,
    pub references: u16,
    pub wants_reply: bool,
    at: usize,
    len: usize,
}

impl Entry {
    pub fn size(&self) -> usize {
        HEAD + self.len
    }

    fn words(&self) -> Range<usize> {
        self.at + HEAD..self.at + self.size()
    }
}

/// How many quarters of the store a use may fill. No letter is longer than a quarter, so what
/// waits to leave can never keep a call out, and calls can never keep a reply from being written.
#[derive(Clone, Copy)]
pub(crate) enum Claim {
    Outgoing = 2,
    Incoming = 3,
    Reply = 4,
}

pub(crate) struct Mail(pub Arena);

impl Mail {
    pub fn new(slots: usize, letters: usize, letter_words: usize) -> Self {
        Self(Arena::new(slots, letters.max(4) * Self::size(letter_words)))
    }

    pub fn size(letter_words: usize) -> usize {
        HEAD + letter_words
    }

    pub fn has_room(&self, claim: Claim, words: usize) -> bool {
        words == 0 || 4 * (self.0.used() + words) <= claim as usize * self.0.capacity()
    }

    pub fn entries(&self, slot: Slot) -> impl Iterator<Item = Entry> {
        let (block, mut at) = (&self.0[slot], 0);
        core::iter::from_fn(move || {
            let &[head, peer, len] = block[at..].first_chunk()?;
            let entry = Entry {
                state: State::of((head >> 24) as u8),
                wants_reply: head >> 23 & 1 == 1,
                attribute: (head >> 16) as u8 & REPLY,
                references: head as u16,
                peer: Id(peer),
                at,
                len: len as usize,
            };
            at += entry.size();
            Some(entry)
        })
    }

    pub fn find(&self, slot: Slot, state: State) -> Option<Entry> {
        self.entries(slot).find(|entry| entry.state == state)
    }

    /// Whether the owner has a call that has yet to be queued.
    pub fn has_call(&self, slot: Slot) -> bool {
        (self.entries(slot)).any(|entry| entry.state.is_outgoing() && entry.attribute != REPLY)
    }

    /// Replies go first: a call may be refused again and again for want of the room that they take.
    pub fn next_to_send(&self, slot: Slot) -> Option<Entry> {
        (self.entries(slot))
            .filter(|entry| entry.state == State::Unsent)
            .min_by_key(|entry| entry.attribute != REPLY)
    }

    pub fn words(&self, slot: Slot, entry: &Entry) -> &[u32] {
        &self.0[slot][entry.words()]
    }

    pub fn letter(&self, slot: Slot, owner: Id, entry: &Entry) -> Letter<'_> {
        let (sender, target) = match entry.state.is_outgoing() {
            true => (owner, entry.peer),
            false => (entry.peer, owner),
        };
        Letter {
            envelope: Envelope {
                sender,
                target,
                attribute: entry.attribute,
                wants_reply: entry.wants_reply,
                references: entry.references,
            },
            words: self.words(slot, entry),
        }
    }

    /// Adds an entry of `len` words, and gives them to be filled.
    pub fn add(&mut self, slot: Slot, state: State, envelope: Envelope, len: usize) -> &mut [u32] {
        let peer = match state.is_outgoing() {
            true => envelope.target,
            false => envelope.sender,
        };
        let head = u32::from(state.code()) << 24
            | u32::from(envelope.wants_reply) << 23
            | u32::from(envelope.attribute) << 16
            | u32::from(envelope.references);
        let (front, words) = self.0.grow(slot, Self::size(len)).split_at_mut(HEAD);
        front.copy_from_slice(&[head, peer.0, len as u32]);
        words
    }

    pub fn set_state(&mut self, slot: Slot, entry: &Entry, state: State) {
        let head = &mut self.0[slot][entry.at];
        *head = *head & 0xff_ffff | u32::from(state.code()) << 24;
    }

    pub fn remove(&mut self, slot: Slot, entry: &Entry) {
        self.0.cut(slot, entry.at..entry.words().end);
    }
}
