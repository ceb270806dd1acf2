//! Checks each cell, and accepts only the next in sequence.
//!
//! The first bad cell after one that was in sequence asks for a replay. If the replay is bad too,
//! the sender's time-out covers it.

use super::crc::{Crc, residue};
use super::format::{COUNT_OFFSET, CellFormat};
use crate::cells::{constant, counter, signals};
use crate::packet::WORD_BITS;
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct CellReceiver {
    pub clock: Signal<In, ClockReset>,
    /// The line holds the next phit.
    pub step: Signal<In, Bit>,
    /// Wires from the far end.
    pub line: Vec<Signal<In, Bits<32>>>,
    /// Take every cell for bad.
    pub is_deaf: Signal<In, Bit>,
    /// The channels for which a cell may be accepted.
    pub has_room: Signal<In, Bits<32>>,
    /// Expect the cell `resume_at` from now on.
    pub resume: Signal<In, Bit>,
    /// A sequence number.
    pub resume_at: Signal<In, Bits<4>>,
    /// A beat of payload is whole.
    pub stores: Signal<Out, Bit>,
    /// Its place in its cell.
    pub place: Signal<Out, Bits<8>>,
    /// Its words.
    pub word: Vec<Signal<Out, Bits<32>>>,
    /// The last phit of a cell comes at this edge.
    pub ends: Signal<Out, Bit>,
    /// A cell ended at the last edge, and its CRC is right.
    pub is_good: Signal<Out, Bit>,
    /// One ended, and its CRC is wrong.
    pub is_bad: Signal<Out, Bit>,
    /// It is good and the next in sequence, so its beats and credits go to the router.
    pub accepts: Signal<Out, Bit>,
    /// Its control word.
    pub control: Signal<Out, Bits<32>>,
    /// The channel in that.
    pub channel: Signal<Out, Bits<5>>,
    /// The number that it expects next, and above that the request bit.
    pub answer: Signal<Out, Bits<5>>,
    /// The slow wires of the latest good cell.
    pub levels: Vec<Signal<Out, Bits<32>>>,
    crc: Crc,
    phit: Register<Bits<5>>,
    beat: Register<Bits<8>>,
    /// Phits enter at the top and move down. It keeps the control word while the CRC comes.
    gathered: Register<Bits<32>>,
    check: Register<Bits<32>>,
    has_ended: Register<Bit>,
    staged: Vec<Register<Bits<32>>>,
    held: Vec<Register<Bits<32>>>,
    expected: Register<Bits<4>>,
    request: Register<Bit>,
    in_step: Register<Bit>,
    beat_ends: Signal<Local, Bit>,
    is_next: Signal<Local, Bit>,
    last_phit: Constant<Bits<5>>,
    width: Constant<Bits<6>>,
    top_offset: Constant<Bits<6>>,
    payload: Constant<Bits<8>>,
    level_beat: Vec<Constant<Bits<8>>>,
    control_beat: Constant<Bits<8>>,
    channel_offset: Constant<Bits<5>>,
    channel_mask: Constant<Bits<32>>,
    #[radix(16)]
    content_mask: Constant<Bits<32>>,
    #[radix(16)]
    residue: Constant<Bits<32>>,
    #[radix(16)]
    all_ones: Constant<Bits<32>>,
    origin: Origin,
}

impl CellReceiver {
    pub fn new(format: &CellFormat) -> Self {
        let (line, levels) = (format.line(), format.level_words() as usize);
        let used = format.credit_offset() + format.channels * format.credit_bits();
        Self {
            clock: Signal::default(),
            step: Signal::default(),
            line: signals(line.len()),
            is_deaf: Signal::default(),
            has_room: Signal::default(),
            resume: Signal::default(),
            resume_at: Signal::default(),
            stores: Signal::default(),
            place: Signal::default(),
            word: signals(line.len()),
            ends: Signal::default(),
            is_good: Signal::default(),
            is_bad: Signal::default(),
            accepts: Signal::default(),
            control: Signal::default(),
            channel: Signal::default(),
            answer: Signal::default(),
            levels: signals(levels),
            crc: Crc::new(&line),
            phit: counter(format.phits() - 1),
            beat: counter(format.control_beat() + 1),
            gathered: Register::default(),
            check: Register::default(),
            has_ended: Register::default(),
            staged: signals(levels),
            held: signals(levels),
            expected: Register::default(),
            request: Register::default(),
            in_step: Register::default(),
            beat_ends: Signal::default(),
            is_next: Signal::default(),
            last_phit: constant(format.phits() - 1),
            width: constant(format.phit_bits),
            top_offset: constant(WORD_BITS - format.phit_bits),
            payload: constant(format.payload()),
            level_beat: (format.payload()..format.control_beat())
                .map(constant)
                .collect(),
            control_beat: constant(format.control_beat()),
            channel_offset: constant(format.channel_offset()),
            channel_mask: constant(mask(format.channel_bits())),
            content_mask: constant(mask(used) & !mask(COUNT_OFFSET)),
            residue: constant(residue(&line)),
            all_ones: constant(u32::MAX),
            origin: Origin::documented::<Self>(
                "Checks the CRC of each cell, and accepts only the next in sequence.",
            ),
        }
    }
}

impl Logic for CellReceiver {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self, clock, phit, beat, gathered, check, has_ended, expected, request, in_step
        );

        self.crc.before.next = self.check.q.val();
        if self.beat.q.val() == 0 && self.phit.q.val() == 0 {
            self.crc.before.next = self.all_ones.val();
        }
        for w in 0..self.line.len() {
            self.crc.phit[w].next = self.line[w].val();
            self.word[w].next = self.line[w].val();
        }
        self.word[0].next = (self.gathered.q.val() >> self.width.val())
            | (self.line[0].val() << self.top_offset.val());

        self.beat_ends.next = self.step.val() && self.phit.q.val() == self.last_phit.val();
        self.stores.next = self.beat_ends.val() && self.beat.q.val() < self.payload.val();
        self.place.next = self.beat.q.val();
        self.ends.next = self.beat_ends.val() && self.beat.q.val() > self.control_beat.val();
        self.has_ended.d.next = self.ends.val();
        if self.step.val() {
            self.phit.d.next = self.phit.q.val() + 1;
            self.check.d.next = self.crc.after.val();
            if self.beat.q.val() <= self.control_beat.val() {
                self.gathered.d.next = self.word[0].val();
            }
        }
        if self.ends.val() {
            self.beat.d.next = 0.into();
        } else if self.beat_ends.val() {
            self.beat.d.next = self.beat.q.val() + 1;
        }

        self.is_good.next = self.has_ended.q.val()
            && self.check.q.val() == self.residue.val()
            && !self.is_deaf.val();
        self.is_bad.next = self.has_ended.q.val() && !self.is_good.val();
        self.control.next = self.gathered.q.val();
        self.channel.next = bit_cast::<5, 32>(
            (self.gathered.q.val() >> self.channel_offset.val()) & self.channel_mask.val(),
        );
        self.is_next.next =
            self.is_good.val() && self.gathered.q.val().get_bits::<4>(0) == self.expected.q.val();
        self.accepts.next = self.is_next.val()
            && (self.gathered.q.val() & self.content_mask.val()).any()
            && (self.has_room.val() >> self.channel.val()).get_bit(0);
        self.answer.next =
            bit_cast::<5, 4>(self.expected.q.val()).replace_bit(4, self.request.q.val());
        if self.resume.val() {
            self.expected.d.next = self.resume_at.val();
        } else if self.accepts.val() {
            self.expected.d.next = self.expected.q.val() + 1;
        }
        if self.is_next.val() {
            self.in_step.d.next = true;
        } else if self.is_bad.val() && self.in_step.q.val() {
            self.in_step.d.next = false;
            self.request.d.next = !self.request.q.val();
        }

        for s in 0..self.staged.len() {
            self.staged[s].clock.next = self.clock.val();
            self.staged[s].d.next = self.staged[s].q.val();
            if self.beat_ends.val() && self.beat.q.val() == self.level_beat[s].val() {
                self.staged[s].d.next = self.word[0].val();
            }
            self.held[s].clock.next = self.clock.val();
            self.held[s].d.next = self.held[s].q.val();
            if self.is_good.val() {
                self.held[s].d.next = self.staged[s].q.val();
            }
            self.levels[s].next = self.held[s].q.val();
        }
    }
}
