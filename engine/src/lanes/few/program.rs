//! All that the instances of a kind have in common: their steps, their ports and their layout.

use crate::lanes::part::{ByPlace, at};
use crate::lanes::rams::Ram;
use crate::lanes::tape::{Row, Tape};
use ocube_netlist::Place;
use std::ops::Range;

pub(super) struct Program {
    /// Its last stage brings the outputs up to date, and the one before it the registers.
    pub tape: Tape,
    pub constants: Vec<(Row, u32)>,
    /// The guard of each cluster, which is set in the lanes where that has to run.
    pub flags: Range<Row>,
    pub signals: ByPlace<Signal>,
    /// Flags that are set when the enable of any port changes, and when any export does.
    pub ports_flag: Row,
    pub exports_flag: Row,
    /// Each output that wires carry or that has one bit, with a flag that is set when it changes.
    pub exports: Vec<(usize, Row)>,
    /// Those after each stage but the last.
    pub reads: Vec<Vec<Access>>,
    pub writes: Vec<Write>,
    pub rams: Vec<Ram>,
    /// The length of all the RAMs of one instance.
    pub ram_words: usize,
}

impl Program {
    #[inline]
    pub fn signal(&self, place: Place) -> &Signal {
        at(&self.signals, place)
    }

    /// Where a lane's word is among the RAMs of its block.
    #[inline(always)]
    pub fn word_index(&self, ram: &Ram, lane: usize, address: u32) -> usize {
        lane * self.ram_words + ram.index(address)
    }
}

#[derive(Clone)]
pub(super) struct Signal {
    pub row: Row,
    pub width: u32,
    /// The flags to set when it changes.
    pub readers: Vec<Row>,
}

/// The rows that tell a RAM's port whether and where to work.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub ram: usize,
    pub enable: Row,
    pub address: Row,
}

pub(super) struct Write {
    pub access: Access,
    pub data: Row,
    /// The bits that it changes.
    pub mask: Row,
}
