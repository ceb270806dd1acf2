//! How objects find their places, and how they are found there. `docs/placement.md` explains each.

use crate::Survival;
use crate::settings::ENTRIES_PER_SLOT;
use serde::{Deserialize, Serialize};

pub const MAX_REPORTS: usize = 64;
pub const MAX_HOMES: u8 = 8;

/// Every node of a machine has the same. Times are in cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Policies {
    pub locality: Option<Locality>,
    pub balance: Option<Balance>,
    /// How long an object stays where it has come, before a policy may move it again.
    pub inertia: u32,
    pub locate: Locate,
    /// The places of other nodes' objects that a node remembers. There are 16 at least.
    pub table: usize,
    /// A power of two. The nodes whose addresses are its multiples have disks.
    pub disk_every: Option<u32>,
    /// With it, processors may die. It needs homes, and no disks.
    pub survival: Option<Survival>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Locality {
    /// An object is tested once its counts add up to so many words.
    pub rate: u16,
    /// The 256ths of that sum which one count must exceed: the thesis's Resist over its d.
    pub threshold: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Balance {
    pub period: u32,
    /// From 2 to [`MAX_REPORTS`], a node's own among them.
    pub reports: usize,
    /// A node gives work away only while its load exceeds the average by more than this.
    pub margin: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Locate {
    /// From 1 to [`MAX_HOMES`].
    Homes(u8),
    Broadcast,
}

impl Default for Policies {
    fn default() -> Self {
        Self {
            locality: None,
            balance: None,
            inertia: 0,
            locate: Locate::Homes(1),
            table: 256,
            disk_every: None,
            survival: None,
        }
    }
}

impl Policies {
    /// A node whose heap is nearly full sends objects away.
    pub fn make_room(&self) -> bool {
        self.locality.is_some() || self.disk_every.is_some()
    }

    /// At most the words that they add to a node's tables, for each of its slots.
    pub fn slot_words(&self) -> usize {
        let hints = match self.locate {
            Locate::Homes(homes) => 2 * usize::from(homes - 1),
            Locate::Broadcast => 0,
        };
        // Two words for each of its own names, and for each of a dead node's.
        let names =
            (self.survival).map_or(0, |it| 2 * ENTRIES_PER_SLOT * (1 + usize::from(it.deaths)));
        hints + names + self.locality.map_or(0, |_| 9) + self.disk_every.map_or(0, |_| 24)
    }

    pub fn have_duties(&self) -> bool {
        self.make_room() || self.balance.is_some() || self.locate != Locate::Homes(1)
    }
}
