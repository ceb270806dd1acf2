//! The sizes of a node's tables, and how it shares its time.

use crate::mailbox::Mail;
use crate::{Chance, Id, MAX_PACKET_WORDS, Policies, Spread};
use serde::{Deserialize, Serialize};

/// An object keeps its entry at home wherever it goes, so a node has more entries than slots.
pub(crate) const ENTRIES_PER_SLOT: usize = 4;

pub const MAX_OBJECTS: usize = Id::ENTRIES / ENTRIES_PER_SLOT;

/// What the firmware's tables take for each slot, and whatever their number, with some to spare.
const SLOT_WORDS: usize = 32;
const FIXED_BYTES: usize = 16 << 10;

/// Every node of a machine has the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub nodes: usize,
    pub limits: Limits,
    pub schedule: Schedule,
    pub policies: Policies,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// Up to [`MAX_OBJECTS`].
    pub objects: usize,
    /// The table starts with so many in use, and the collector visits only those that are.
    pub first_slots: usize,
    /// Creation waits while this many are here, which leaves room for arrivals.
    pub creation: usize,
    /// For all objects' bodies.
    pub heap_words: usize,
    /// The longest letter.
    pub letter_words: usize,
    /// Mail has room for this many of the longest letters, and for four at least.
    pub letters: usize,
    /// The calls that can wait for one attribute of an object.
    pub queue: usize,
    /// The longest frame that the network keeps in one piece.
    pub packet_words: usize,
}

impl Limits {
    /// Shares out a memory among objects of any size. It is `None` if there is too little.
    pub fn within(
        bytes: usize,
        queue: usize,
        packet_words: usize,
        policies: &Policies,
    ) -> Option<Self> {
        const LETTERS: usize = 16;
        let words = bytes.checked_sub(FIXED_BYTES + 8 * policies.table)? / 4;
        let (letter_words, slot_words) = (words / 64, SLOT_WORDS + policies.slot_words());
        // However much the policies keep for each slot, the bodies have over a quarter.
        let objects = (words / 128)
            .min(words / 8 * 3 / slot_words)
            .min(MAX_OBJECTS);
        let tables = buffer_words(LETTERS, letter_words) + slot_words * objects;
        (letter_words >= MAX_PACKET_WORDS).then(|| Self {
            objects,
            first_slots: 0,
            creation: objects - objects / 8,
            heap_words: words - tables,
            letter_words,
            letters: LETTERS,
            queue,
            packet_words,
        })
    }

    /// How [`Self::within`] shared out its bytes: for bodies, for letters, and for tables.
    pub fn shares(&self, policies: &Policies) -> [usize; 3] {
        let slots = (SLOT_WORDS + policies.slot_words()) * self.objects;
        [
            4 * self.heap_words,
            4 * buffer_words(self.letters, self.letter_words),
            4 * slots + FIXED_BYTES + 8 * policies.table,
        ]
    }

    /// The objects that one node can have created, wherever they are now.
    pub fn names(&self) -> usize {
        ENTRIES_PER_SLOT * self.objects
    }

    /// One disk can hold all that its node has created.
    pub fn disk_places(&self) -> usize {
        self.names()
    }

    /// Those are not given to other nodes, since a fetch may first have to store other objects.
    pub fn spare_disk_places(&self) -> usize {
        self.objects / 4
    }

    /// The words to which a body may grow. The rest is for the few objects that are always there.
    pub fn largest_object(&self) -> usize {
        self.heap_words / 8 * 7
    }
}

/// Beside the mail, four letters can be arriving, and two are at hand.
fn buffer_words(letters: usize, letter_words: usize) -> usize {
    (letters + 6) * Mail::size(letter_words)
}

/// When a node notices the signal tree's commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Response {
    Interrupt,
    /// As each of the collector's slices begins.
    Polling,
}

/// Times are in cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schedule {
    pub slice: Spread,
    /// That the collector comes first in a slice.
    pub collector: Chance,
    /// From one object to this many run in a slice, and are taken to compute until it ends. With
    /// none, a turn takes only as long as its work.
    pub touches: Option<usize>,
    pub response: Response,
    /// The longest wait before what was refused is tried again.
    pub backoff: u32,
}
