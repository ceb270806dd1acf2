//! All that the instances of a kind have in common: their gates, their ports and their layout.

use super::planes::Octet;
use super::tape::{Row, Tape};
use ocube_netlist::Place;
use ocube_netlist::ir::mask;
use std::ops::Range;

pub(super) struct Program {
    pub tape: Tape,
    pub ports: Vec<Port>,
    /// Indexed by the variant of [`Place`], so that a lookup has no branch.
    pub homes: [Vec<Home>; 4],
    /// One for each word.
    pub mirrors: Vec<Mirror>,
    /// For each output, the bits that wires carry.
    pub exports: Vec<Vec<Row>>,
    pub rams: Vec<Ram>,
    /// The length of all the RAMs of one instance.
    pub ram_words: usize,
}

impl Program {
    #[inline]
    pub fn home(&self, place: Place) -> &Home {
        match place {
            Place::Input(index) => &self.homes[0][index],
            Place::Output(index) => &self.homes[1][index],
            Place::Register(index) => &self.homes[2][index],
            Place::RamData(index) => &self.homes[3][index],
        }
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
    pub planes: Vec<Octet>,
    pub mask: u32,
}

impl Sliced {
    pub fn new(rows: &[Row]) -> Self {
        Self {
            planes: rows.chunks(8).map(Self::octet).collect(),
            mask: mask(rows.len() as u32),
        }
    }

    pub fn octet(rows: &[Row]) -> Octet {
        std::array::from_fn(|bit| *rows.get(bit).unwrap_or(&Row::ZEROS))
    }
}

/// Something that is done only in the lanes that are enabled.
pub(super) struct Port {
    pub enable: Row,
    pub transfer: Transfer,
}

impl Port {
    /// Ports of one shape take the same branches, so they are best done one after another.
    pub fn shape(&self) -> (u8, usize, usize) {
        match &self.transfer {
            Transfer::Read { address, .. } => (0, address.planes.len(), 0),
            Transfer::Write { data, .. } => (1, data.otherwise.planes.len(), data.fields.len()),
            Transfer::Load { data, .. } => (2, data.otherwise.planes.len(), data.fields.len()),
        }
    }
}

pub(super) enum Transfer {
    Read {
        ram: usize,
        address: Sliced,
        word: usize,
    },
    Write {
        ram: usize,
        address: Sliced,
        data: Data,
    },
    Load {
        word: usize,
        data: Data,
    },
}

pub(super) struct Data {
    /// Each with the lanes that take it.
    pub fields: Vec<(Row, Field)>,
    pub otherwise: Sliced,
}

/// An instance stores how its words differ from those at power-on. So memory that it has never
/// written is zero pages, which the system need not provide.
pub(super) struct Ram {
    /// Among the words of one instance.
    pub words: Range<usize>,
    /// It ends in a zero that stands for all the rest.
    initial: Vec<u32>,
}

impl Ram {
    pub fn new(words: Range<usize>, contents: &[u32]) -> Self {
        let initial = [contents, &[0]].concat();
        Self { words, initial }
    }

    #[inline(always)]
    pub fn initial(&self, address: u32) -> u32 {
        self.initial[(address as usize).min(self.initial.len() - 1)]
    }
}
