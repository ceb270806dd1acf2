//! All that the instances of a kind have in common: their gates, their ports and their layout.

use super::planes::Octet;
use super::wires::Exports;
use crate::lanes::part::{ByPlace, at};
use crate::lanes::rams::Ram;
use crate::lanes::tape::{Row, Tape};
use ocube_netlist::Place;
use ocube_netlist::ir::mask;
use std::array::from_fn;
use std::ops::Range;

pub(super) struct Program {
    pub tape: Tape,
    /// Those after each stage of the tape but the last. The final ones are done at the edge.
    pub reads: Vec<Ports<Read>>,
    pub writes: Ports<Write>,
    pub loads: Ports<Load>,
    pub homes: ByPlace<Home>,
    /// One for each word.
    pub mirrors: Vec<Mirror>,
    pub exports: Exports,
    pub rams: Vec<Ram>,
    /// The length of all the RAMs of one instance.
    pub ram_words: usize,
}

impl Program {
    /// Where a lane's word is among the RAMs of its block.
    #[inline(always)]
    pub fn word_index(&self, ram: &Ram, lane: usize, address: u32) -> usize {
        lane * self.ram_words + ram.index(address)
    }

    #[inline]
    pub fn home(&self, place: Place) -> &Home {
        at(&self.homes, place)
    }
}

/// Where a signal is kept.
pub(super) enum Home {
    /// Lowest bit first.
    Slices(Vec<Row>),
    Word(Field),
}

/// Some neighbouring bits of a word.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub word: usize,
    pub shift: u32,
    pub mask: u32,
}

/// The rows that repeat each plane of a word, for those planes that the gates read.
pub(super) type Mirror = Vec<(usize, Octet)>;

/// A value in slices that a port needs as a word.
pub(super) struct Sliced {
    pub planes: [Octet; 4],
    pub mask: u32,
    /// Values of the same rows have the same one.
    pub number: usize,
}

impl Sliced {
    pub fn new(rows: &[Row], number: usize) -> Self {
        let row = |bit: usize| *rows.get(bit).unwrap_or(&Row::ZEROS);
        Self {
            planes: from_fn(|plane| from_fn(|bit| row(8 * plane + bit))),
            mask: mask(rows.len() as u32),
            number,
        }
    }
}

/// Things of one sort that are done only in the lanes that are enabled.
pub(super) struct Ports<P> {
    pub enables: Vec<Row>,
    pub list: Vec<P>,
}

impl<P> Ports<P> {
    /// Ports of one `shape` take the same branches, so they are best done one after another.
    pub fn new<K: Ord>(mut ports: Vec<(Row, P)>, shape: impl Fn(&P) -> K) -> Self {
        ports.sort_by_key(|(_, port)| shape(port));
        let (enables, list) = ports.into_iter().unzip();
        Self { enables, list }
    }
}

/// It serves the RAMs of one bank: `ram` and those after it.
pub(super) struct Read {
    pub ram: usize,
    pub address: Sliced,
    /// The read register of each.
    pub words: Range<usize>,
    /// None has more than eight bits.
    pub is_narrow: bool,
}

/// Likewise.
pub(super) struct Write {
    pub ram: usize,
    pub address: Sliced,
    /// The bits that it changes, if not all.
    pub mask: Option<Box<Sliced>>,
    pub data: Vec<Data>,
}

pub(super) struct Load {
    pub word: usize,
    pub data: Data,
    /// With a turn, it comes after every load that reads its word, and so can change that at once.
    pub turn: Option<usize>,
}

pub(super) struct Data {
    /// Each with the lanes that take it.
    pub fields: Vec<(Row, Field)>,
    pub otherwise: Sliced,
}
