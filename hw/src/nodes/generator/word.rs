//! The words that generators send: a serial number below a seal.
//!
//! The seal ties the serial number to the word's source, destination, tag and `tlast`, so that one
//! changed bit in any of them shows.

use super::parameters::Generator;
use crate::Fabric;
use crate::cells::constant;
use crate::packet::WORD_BITS;
use ocube_netlist::prelude::*;

pub const FIRST_SERIAL: u32 = 0xace1;

/// Of a shift register that takes every value but zero.
const TAPS: u32 = 0xb400;

const SPELL_WORDS: u32 = 8;

/// What each node sends, and so receives, in each class.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub nodes: u32,
    pub classes: u32,
    pub messages: u32,
    pub longest: u32,
    pub words: u32,
    /// The sum of the serial numbers, in 16 bits.
    pub checksum: u32,
    /// The mean cycles for which a node sends or rests: a power of two.
    pub spell: u32,
}

impl Schedule {
    pub fn new(fabric: &Fabric, generator: Generator) -> Self {
        let words = generator.words_sent();
        let next = |&serial: &u32| Some((serial >> 1) ^ ((serial & 1) * TAPS));
        let serials = std::iter::successors(Some(FIRST_SERIAL), next).take(words as usize);
        Self {
            nodes: fabric.nodes(),
            classes: fabric.classes(),
            messages: generator.messages,
            longest: generator.words,
            words,
            checksum: serials.fold(0, u32::wrapping_add) & 0xffff,
            spell: SPELL_WORDS * WORD_BITS.div_ceil(fabric.link_width()),
        }
    }

    /// A count for the whole machine, with room for each consumer to take one too many.
    pub fn total(&self, each: u32) -> u32 {
        self.nodes * self.classes * (each + 1)
    }
}

#[derive(LogicBlock, Documented)]
pub struct Shuffle {
    /// A state of the shift register.
    pub value: Signal<In, Bits<16>>,
    /// The state after it.
    pub successor: Signal<Out, Bits<16>>,
    taps: Constant<Bits<16>>,
    origin: Origin,
}

impl Default for Shuffle {
    fn default() -> Self {
        Self {
            value: Signal::default(),
            successor: Signal::default(),
            taps: constant(TAPS),
            origin: Origin::documented::<Self>("One step of a linear-feedback shift register."),
        }
    }
}

impl Logic for Shuffle {
    #[hdl_gen]
    fn update(&mut self) {
        self.successor.next = self.value.val() >> 1;
        if self.value.val().get_bit(0) {
            self.successor.next = (self.value.val() >> 1) ^ self.taps.val();
        }
    }
}

#[derive(LogicBlock, Documented)]
pub struct Seal {
    /// The word's lower half.
    pub serial: Signal<In, Bits<16>>,
    /// The node that sends the word.
    pub source: Signal<In, Bits<16>>,
    /// The node that should receive it.
    pub destination: Signal<In, Bits<16>>,
    /// Its message's tag.
    pub tag: Signal<In, Bits<16>>,
    /// The word ends its message.
    pub last: Signal<In, Bit>,
    /// A hash of all these.
    pub seal: Signal<Out, Bits<16>>,
    origin: Origin,
}

impl Default for Seal {
    fn default() -> Self {
        Self {
            serial: Signal::default(),
            source: Signal::default(),
            destination: Signal::default(),
            tag: Signal::default(),
            last: Signal::default(),
            seal: Signal::default(),
            origin: Origin::documented::<Self>("The upper half of a generator's word."),
        }
    }
}

impl Logic for Seal {
    #[hdl_gen]
    fn update(&mut self) {
        // Each field is rotated, so that their low bits, which vary most, do not meet.
        self.seal.next = ((self.serial.val() << 5) | (self.serial.val() >> 11))
            ^ ((self.source.val() << 8) | (self.source.val() >> 8))
            ^ ((self.destination.val() << 12) | (self.destination.val() >> 4))
            ^ self.tag.val();
        if self.last.val() {
            self.seal.next = !self.seal.val();
        }
    }
}
