//! Prints a line of text and decimal counts, from a script in ROM.
//!
//! A byte stays on `data` until `ready` takes it. `finished` rises once the last has been taken.

use crate::cells::{constant, counter, signals};
use ocube_netlist::ir::width_of;
use ocube_netlist::prelude::*;

pub enum Piece {
    Text(String),
    /// Text for those verdicts alone that the mask has.
    Only(u32, &'static str),
    /// The next of `counts`, which is no larger than this.
    Count(u32),
}

/// A step of the script has one of these bits or none, which ends the line. Below them are a mask
/// of the verdicts to which it applies, and in the low byte its operand.
const CHARACTER: u32 = 1 << 13;
const LOAD: u32 = 1 << 14;
const DIGIT: u32 = 1 << 15;
const VERDICTS: u32 = 8;
const ALWAYS: u32 = 0b11111;

#[derive(LogicBlock, Documented)]
pub struct Reciter {
    pub clock: Signal<In, ClockReset>,
    /// Printing starts when this gets one bit, which must then stay.
    pub verdict: Signal<In, Bits<5>>,
    /// A number for the script to print.
    pub counts: Vec<Signal<In, Bits<32>>>,
    /// The next byte of the line.
    pub data: Signal<Out, Bits<8>>,
    /// `data` holds a byte.
    pub valid: Signal<Out, Bit>,
    /// The byte is taken at this edge, if it is valid.
    pub ready: Signal<In, Bit>,
    /// The last byte has been taken.
    pub finished: Signal<Out, Bit>,
    script: Ram<16>,
    step: Register<Bits<8>>,
    character: Register<Bits<8>>,
    offering: Register<Bit>,
    ended: Register<Bit>,
    /// What is left of a count, from which a digit's power of ten is taken `digit` times.
    rest: Register<Bits<32>>,
    digit: Register<Bits<4>>,
    /// The count has had only zeros so far.
    leading: Register<Bit>,
    operand: Signal<Local, Bits<8>>,
    power: Signal<Local, Bits<32>>,
    #[radix(10)]
    powers: Vec<Constant<Bits<32>>>,
    origin: Origin,
}

impl Reciter {
    pub fn new(line: &[Piece]) -> Self {
        let step = |kind, verdicts: u32, operand| kind | verdicts << VERDICTS | operand;
        let text = |verdicts, text: &str| -> Vec<_> {
            let character = |byte: u8| step(CHARACTER, verdicts, byte.into());
            text.bytes().map(character).collect()
        };
        let (mut script, mut counts, mut largest) = (Vec::new(), 0, 1);
        for piece in line {
            match piece {
                Piece::Text(words) => script.extend(text(ALWAYS, words)),
                Piece::Only(verdicts, words) => script.extend(text(*verdicts, words)),
                Piece::Count(most) => {
                    script.push(step(LOAD, ALWAYS, counts));
                    let exponents = (0..=most.ilog10()).rev();
                    script.extend(exponents.map(|exponent| step(DIGIT, ALWAYS, exponent)));
                    (counts, largest) = (counts + 1, largest.max(*most));
                }
            }
        }
        script.push(step(0, ALWAYS, 0));
        let last_step = script.len() as u32 - 1;
        let script: Vec<_> = script.into_iter().map(u32::to_bits::<16>).collect();
        Self {
            clock: Signal::default(),
            verdict: Signal::default(),
            counts: signals(counts as usize),
            data: Signal::default(),
            valid: Signal::default(),
            ready: Signal::default(),
            finished: Signal::default(),
            script: Ram::new(width_of(last_step), &script),
            step: counter(last_step),
            character: Register::default(),
            offering: Register::default(),
            ended: Register::default(),
            rest: counter(largest),
            digit: Register::default(),
            leading: Register::default(),
            operand: Signal::default(),
            power: Signal::default(),
            powers: ((0..=largest.ilog10()).map(|exponent| constant(10u32.pow(exponent))))
                .collect(),
            origin: Origin::documented::<Self>(
                "Prints a line from a script. A step prints a character (bit 13), loads a count
                 (14), prints one of its digits (15) or ends the line, if bits 12 to 8 have the
                 verdict.",
            ),
        }
    }
}

impl Logic for Reciter {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self, clock, step, character, offering, ended, rest, digit, leading
        );
        clock!(self, clock, script);
        self.data.next = self.character.q.val();
        self.valid.next = self.offering.q.val();
        self.finished.next = self.ended.q.val();

        self.operand.next = self.script.read_data.val().get_bits::<8>(0);
        self.power.next = 1.into();
        for p in 1..self.powers.len() {
            if self.operand.val().get_bits::<4>(0).index() == p {
                self.power.next = self.powers[p].val();
            }
        }

        if self.offering.q.val() {
            self.offering.d.next = !self.ready.val();
        } else if self.verdict.val().any() {
            self.step.d.next = self.step.q.val() + 1;
            if self.script.read_data.val().get_bit(13) {
                self.character.d.next = self.operand.val();
                self.offering.d.next =
                    (self.script.read_data.val().get_bits::<5>(8) & self.verdict.val()).any();
            } else if self.script.read_data.val().get_bit(14) {
                for c in 0..self.counts.len() {
                    if self.operand.val().get_bits::<4>(0).index() == c {
                        self.rest.d.next = self.counts[c].val();
                    }
                }
                self.leading.d.next = true;
            } else if !self.script.read_data.val().get_bit(15) {
                self.step.d.next = self.step.q.val();
                self.ended.d.next = true;
            } else if self.rest.q.val() >= self.power.val() {
                self.step.d.next = self.step.q.val();
                self.rest.d.next = self.rest.q.val() - self.power.val();
                self.digit.d.next = self.digit.q.val() + 1;
                self.leading.d.next = false;
            } else {
                self.character.d.next = bit_cast::<8, 4>(self.digit.q.val()) | 0x30;
                self.offering.d.next = !self.leading.q.val() || self.operand.val() == 0;
                self.digit.d.next = 0.into();
            }
        }

        self.script.read.next = true;
        self.script.read_address.next = bit_cast::<32, 8>(self.step.d.val());
        self.script.write.next = false;
        self.script.write_address.next = 0.into();
        self.script.write_data.next = 0.into();
    }
}
