//! Where an instance keeps the words of its RAMs.

use super::memory::CACHE_LINE;
use ocube_netlist::ir::{self, Module};

const WORDS_IN_A_LINE: usize = CACHE_LINE / size_of::<u32>();

/// An instance stores how its words differ from those at power-on. So memory that it has never
/// written is zero pages, which the system need not provide.
#[derive(Clone)]
pub(super) struct Ram {
    pub words: usize,
    /// Where its words lie among those of one instance. RAMs that are always read together
    /// form a bank, whose words are interleaved so that they share cache lines.
    pub first: usize,
    pub stride: usize,
    /// Unless it is empty, it ends in a zero that stands for all the rest.
    initial: Vec<u32>,
}

impl Ram {
    fn new(words: usize, [first, stride]: [usize; 2], contents: &[u32]) -> Self {
        let rest = (!contents.is_empty()).then_some(0);
        let initial = contents.iter().copied().chain(rest).collect();
        Self {
            words,
            first,
            stride,
            initial,
        }
    }

    /// Where a word is among those of one instance.
    #[inline(always)]
    pub fn index(&self, address: u32) -> usize {
        self.first + address as usize * self.stride
    }

    /// Only a RAM that is alone in its bank starts with any.
    #[inline(always)]
    pub fn has_contents(&self) -> bool {
        !self.initial.is_empty()
    }

    /// The word at power-on.
    #[inline(always)]
    pub fn initial(&self, address: u32) -> u32 {
        let last = self.initial.len().checked_sub(1);
        last.map_or(0, |last| self.initial[last.min(address as usize)])
    }
}

/// As are the words of a flit, or the ways of a cache.
pub(super) fn are_read_together(a: &ir::Ram, b: &ir::Ram) -> bool {
    [a.read, a.read_address] == [b.read, b.read_address]
        && a.address_bits == b.address_bits
        && a.shape == b.shape
        && a.shape.write_mask.is_none()
}

/// The RAMs of an instance lie bank after bank. It gives their total length too.
pub(super) fn lay_out(module: &Module) -> (Vec<Ram>, usize) {
    let are_one_bank = |a: &ir::Ram, b: &ir::Ram| {
        are_read_together(a, b)
            && a.own_words() > 0
            && a.contents.is_empty()
            && b.contents.is_empty()
    };
    let (mut rams, mut end) = (Vec::<Ram>::new(), 0);
    for bank in module.rams.chunk_by(are_one_bank) {
        for (ram, first) in bank.iter().zip(end..) {
            rams.push(match ram.shape.words_before {
                0 => Ram::new(ram.words(), [first, bank.len()], &ram.contents),
                distance => rams[rams.len() - distance].clone(),
            });
        }
        end += bank.len() * bank[0].own_words();
    }
    // An odd number of lines keeps the same word of each instance in another set of the cache.
    let lines = end.div_ceil(WORDS_IN_A_LINE);
    (
        rams,
        if lines == 0 {
            0
        } else {
            (lines | 1) * WORDS_IN_A_LINE
        },
    )
}
