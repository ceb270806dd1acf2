//! CRC-32C, lowest bit first. It starts at all ones and is sent inverted, so a dead line fails it.

use crate::cells::{constant, signals};
use crate::faults::column_sum::ColumnSum;
use crate::packet::WORD_BITS;
use ocube_netlist::prelude::*;

const POLYNOMIAL: u32 = 0x82f6_3b78;

/// Takes one cycle's wires into the CRC. It has no state.
#[derive(LogicBlock, Documented)]
pub struct Crc {
    /// The CRC of what came before.
    pub before: Signal<In, Bits<32>>,
    /// The words on the line.
    pub phit: Vec<Signal<In, Bits<32>>>,
    /// The CRC with them.
    pub after: Signal<Out, Bits<32>>,
    remainder: ColumnSum,
    /// The line is narrower than the CRC, by whose width the rest moves down.
    is_narrow: Constant<Bit>,
    width: Constant<Bits<5>>,
    origin: Origin,
}

/// The CRC after one more bit of zero.
fn shifted(crc: u32) -> u32 {
    (crc >> 1) ^ ((crc & 1) * POLYNOMIAL)
}

/// What the CRC of a good cell comes to once it has taken in the cell's own CRC.
pub fn residue(line: &[u32]) -> u32 {
    (0..WORD_BITS.max(line.iter().sum())).fold(u32::MAX, |crc, _| shifted(crc))
}

impl Crc {
    pub fn new(line: &[u32]) -> Self {
        let bits: u32 = line.iter().sum();
        let from_last = std::iter::successors(Some(POLYNOMIAL), |&crc| Some(shifted(crc)));
        let from_last = Vec::from_iter(from_last.take(bits as usize));
        Self {
            before: Signal::default(),
            phit: signals(line.len()),
            after: Signal::default(),
            remainder: ColumnSum::new(line, from_last.into_iter().rev()),
            is_narrow: Constant::new(bits < WORD_BITS),
            width: constant(line[0] % WORD_BITS),
            origin: Origin::documented::<Self>("One cycle's step of CRC-32C."),
        }
    }
}

impl Logic for Crc {
    #[hdl_gen]
    fn update(&mut self) {
        for w in 1..self.phit.len() {
            self.remainder.word[w].next = self.phit[w].val();
        }
        self.remainder.word[0].next = self.phit[0].val() ^ self.before.val();
        self.after.next = self.remainder.sum.val();
        if self.is_narrow.val() {
            self.after.next = self.remainder.sum.val() ^ (self.before.val() >> self.width.val());
        }
    }
}
