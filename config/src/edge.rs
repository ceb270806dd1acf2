//! The edges of a graph, each with the place where it was written.

use crate::{Diagnostic, Place, Result};

#[derive(Clone)]
#[non_exhaustive]
pub struct Edge {
    pub ends: [u32; 2],
    /// In cycles.
    pub latency: Option<u32>,
    /// Data wires.
    pub width: Option<u32>,
    pub place: Place,
}

impl Edge {
    /// Whether it gives its link a latency or a width.
    #[doc(hidden)]
    pub fn has_own_link(&self) -> bool {
        self.latency.or(self.width).is_some()
    }

    pub fn new(ends: [u64; 2], place: Place) -> Result<Self> {
        match ends.map(u32::try_from) {
            [Ok(from), Ok(to)] => Ok(Self {
                ends: [from, to],
                latency: None,
                width: None,
                place,
            }),
            _ => Err(Diagnostic::bad_input(format!(
                "there can be no node {}",
                ends[0].max(ends[1])
            ))
            .at(&place, "nodes are numbered from 0, without gaps")),
        }
    }

    pub fn highest_node(&self) -> u32 {
        self.ends[0].max(self.ends[1])
    }
}
