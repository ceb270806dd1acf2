//! One end of a link whose wires cross cycle for cycle, and cannot be sent again.
//!
//! With check wires it corrects one error in a cycle and detects two, by Hsiao's code. Without them
//! it only lets errors be injected. Either way a wire takes [`CODED_STAGES`] cycles longer.

use super::column_sum::{ColumnSum, padded};
use crate::cells::{constant, constants, signals};
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

/// One register after the encoder, and one after the decoder.
pub const CODED_STAGES: u32 = 2;

/// The bits of each word of the line, which has the router's words, its single wires, and the check.
#[derive(Clone)]
pub struct Code {
    words: usize,
    wires: usize,
    pub line: Vec<u32>,
    has_injection: bool,
    corrects: bool,
}

impl Code {
    pub fn new(words: &[u32], wires: u32, corrects: bool, has_injection: bool) -> Self {
        let packed = (0..wires).step_by(32).map(|first| (wires - first).min(32));
        let mut line = Vec::from_iter(words.iter().copied().chain(packed));
        let bits: u32 = line.iter().sum();
        line.extend(
            (3..)
                .find(|&check| (1 << (check - 1)) - check >= bits)
                .filter(|_| corrects),
        );
        Self {
            words: words.len(),
            wires: wires as usize,
            line,
            has_injection,
            corrects,
        }
    }

    fn plain(&self) -> &[u32] {
        &self.line[..self.line.len() - usize::from(self.corrects)]
    }

    /// Columns of odd weight tell one error from two. Those of weight 1 are the check wires' own.
    fn columns(&self) -> impl Iterator<Item = u32> {
        let check = self.line[self.plain().len()..].iter().sum();
        let of_weight = move |weight| (0..=mask(check)).filter(move |it| it.count_ones() == weight);
        (3..=check).step_by(2).flat_map(of_weight)
    }
}

#[derive(LogicBlock, Documented)]
pub struct CodedEnd {
    pub clock: Signal<In, ClockReset>,
    /// A word from the router.
    pub rx_word: Vec<Signal<In, Bits<32>>>,
    /// A single wire from the router.
    pub rx_wire: Vec<Signal<In, Bit>>,
    /// A word to the router.
    pub tx_word: Vec<Signal<Out, Bits<32>>>,
    /// A single wire to the router.
    pub tx_wire: Vec<Signal<Out, Bit>>,
    /// Wires to the far end.
    pub line_out: Vec<Signal<Out, Bits<32>>>,
    /// Wires from the far end.
    pub line_in: Vec<Signal<In, Bits<32>>>,
    /// Inverts those of them that it names, in this cycle.
    pub flip: Vec<Signal<In, Bits<32>>>,
    /// The errors that it has corrected.
    pub corrected_: Vec<Signal<Out, Bits<32>>>,
    /// It has met an error that it could not correct. It stays high.
    pub failed_: Vec<Signal<Out, Bit>>,
    encoder_: Vec<ColumnSum>,
    decoder_: Vec<ColumnSum>,
    sent: Vec<Register<Bits<32>>>,
    received: Vec<Register<Bits<32>>>,
    corrections: Register<Bits<32>>,
    has_failed: Register<Bit>,
    word: Vec<Signal<Local, Bits<32>>>,
    syndrome: Signal<Local, Bits<32>>,
    is_single: Signal<Local, Bit>,
    #[radix(16)]
    column: Vec<Constant<Bits<32>>>,
    check_mask: Constant<Bits<32>>,
    origin: Origin,
}

impl CodedEnd {
    pub fn new(code: &Code) -> Self {
        let (plain, checks) = (code.plain(), usize::from(code.corrects));
        let coder = || Vec::from_iter(code.corrects.then(|| ColumnSum::new(plain, code.columns())));
        let registers = |widths: &[u32]| widths.iter().map(|&it| Register::narrow(it, 0)).collect();
        Self {
            clock: Signal::default(),
            rx_word: signals(code.words),
            rx_wire: signals(code.wires),
            tx_word: signals(code.words),
            tx_wire: signals(code.wires),
            line_out: signals(code.line.len()),
            line_in: signals(code.line.len()),
            flip: signals(usize::from(code.has_injection) * code.line.len()),
            corrected_: signals(checks),
            failed_: signals(checks),
            encoder_: coder(),
            decoder_: coder(),
            sent: registers(&code.line),
            received: registers(plain),
            corrections: Register::default(),
            has_failed: Register::default(),
            word: signals(code.line.len()),
            syndrome: Signal::default(),
            is_single: Signal::default(),
            column: constants(&padded(plain, code.columns())),
            check_mask: constant(mask(code.line[plain.len()..].iter().sum())),
            origin: Origin::documented::<Self>(
                "One end of a link whose wires cross cycle for cycle. If it has check wires, it corrects one error and detects two.",
            ),
        }
    }
}

inputs!(CodedEnd: clock, rx_word, rx_wire, line_in, flip);

impl Logic for CodedEnd {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, corrections, has_failed);

        for w in 0..self.word.len() {
            self.word[w].next = 0.into();
        }
        for w in 0..self.rx_word.len() {
            self.word[w].next = self.rx_word[w].val();
        }
        for words in self.rx_word.len()..(self.rx_word.len() + 1) {
            for i in 0..self.rx_wire.len() {
                self.word[words + i / 32].next = self.word[words + i / 32]
                    .val()
                    .replace_bit(i & 31, self.rx_wire[i].val());
                self.tx_wire[i].next = self.received[words + i / 32].q.val().get_bit(i & 31);
            }
        }
        for check in self.received.len()..self.sent.len() {
            for w in 0..self.received.len() {
                self.encoder_[0].word[w].next = self.word[w].val();
            }
            self.word[check].next = self.encoder_[0].sum.val();
        }
        for w in 0..self.sent.len() {
            self.sent[w].clock.next = self.clock.val();
            self.sent[w].d.next = self.word[w].val();
            self.line_out[w].next = self.sent[w].q.val();
            self.word[w].next = self.line_in[w].val();
        }

        for w in 0..self.flip.len() {
            self.word[w].next = self.word[w].val() ^ self.flip[w].val();
        }
        self.syndrome.next = 0.into();
        self.is_single.next = false;
        for check in self.received.len()..self.sent.len() {
            for w in 0..self.received.len() {
                self.decoder_[0].word[w].next = self.word[w].val();
            }
            self.syndrome.next =
                (self.decoder_[0].sum.val() ^ self.word[check].val()) & self.check_mask.val();
            self.is_single.next = self.syndrome.val().any()
                && !(self.syndrome.val() & (self.syndrome.val() - 1)).any();
            for w in 0..self.received.len() {
                for b in 0..32 {
                    if self.column[w * 32 + b].val().any()
                        && self.syndrome.val() == self.column[w * 32 + b].val()
                    {
                        self.word[w].next = self.word[w]
                            .val()
                            .replace_bit(b, !self.word[w].val().get_bit(b));
                        self.is_single.next = true;
                    }
                }
            }
            self.corrected_[0].next = self.corrections.q.val();
            self.failed_[0].next = self.has_failed.q.val();
        }
        if self.is_single.val() {
            self.corrections.d.next = self.corrections.q.val() + 1;
        } else if self.syndrome.val().any() {
            self.has_failed.d.next = true;
        }
        for w in 0..self.received.len() {
            self.received[w].clock.next = self.clock.val();
            self.received[w].d.next = self.word[w].val();
        }
        for w in 0..self.tx_word.len() {
            self.tx_word[w].next = self.received[w].q.val();
        }
    }
}
