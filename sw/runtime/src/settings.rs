//! The sizes of a node's tables, and how it shares its time.

use crate::{Chance, Id, Spread};
use serde::{Deserialize, Serialize};

/// An object keeps its entry at home wherever it goes, so a node has more entries than slots.
pub(crate) const ENTRIES_PER_SLOT: usize = 4;

pub const MAX_OBJECTS: usize = Id::ENTRIES / ENTRIES_PER_SLOT;

/// Every node of a machine has the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// Up to [`MAX_OBJECTS`].
    pub objects: usize,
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
    /// From one object to this many run in a slice.
    pub touches: usize,
    pub response: Response,
    /// The longest wait before what was refused is tried again.
    pub backoff: u32,
}
