//! Frames cells, and sends them a phit at a step.
//!
//! A payload ends at the first beat of another channel. The control word follows it, so that it has
//! the latest acknowledgement and credits. A table keeps what each cell of the window held.

use super::crc::Crc;
use super::credit_return::CreditReturn;
use super::format::{COUNT_OFFSET, CellFormat, WINDOW};
use super::replay_buffer::ReplayBuffer;
use super::window::Window;
use crate::cells::{FlitRam, constant, counter, signals};
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Transmitter {
    pub clock: Signal<In, ClockReset>,
    /// The next phit goes at this edge.
    pub step: Signal<In, Bit>,
    /// Send nothing, from the next cell on.
    pub is_muted: Signal<In, Bit>,
    /// The router gives a beat.
    pub write: Signal<In, Bit>,
    /// Its words and its tag.
    pub given: Vec<Signal<In, Bits<32>>>,
    /// The router must stop.
    pub is_full: Signal<Out, Bit>,
    /// The channels in which the router has freed a place.
    pub freed: Signal<In, Bits<32>>,
    /// Slow wires, which are sampled as a cell begins.
    pub levels: Vec<Signal<In, Bits<32>>>,
    /// A good cell has come.
    pub heard: Signal<In, Bit>,
    /// Its control word.
    pub heard_control: Signal<In, Bits<32>>,
    /// The receiver's acknowledgement, and above that its request bit.
    pub answer: Signal<In, Bits<5>>,
    /// Wires to the far end.
    pub line: Vec<Signal<Out, Bits<32>>>,
    /// A cell ends at this edge.
    pub ends: Signal<Out, Bit>,
    /// A cell is sent again, for one cycle.
    pub replays: Signal<Out, Bit>,
    buffer: ReplayBuffer,
    window: Window,
    credits: CreditReturn,
    /// Where each cell's beats begin, and its control word.
    table: FlitRam,
    crc: Crc,
    phit: Register<Bits<5>>,
    beat: Register<Bits<8>>,
    /// Where this cell's beats begin, how many it may take, and how many it has.
    start: Register<Bits<16>>,
    limit: Register<Bits<8>>,
    count: Register<Bits<8>>,
    channel: Register<Bits<32>>,
    sample: Vec<Register<Bits<32>>>,
    control: Register<Bits<32>>,
    check: Register<Bits<32>>,
    is_silent: Register<Bit>,
    wires: Vec<Register<Bits<32>>>,
    beat_ends: Signal<Local, Bit>,
    /// The beat before the control word ends.
    closes: Signal<Local, Bit>,
    takes: Signal<Local, Bit>,
    own_channel: Signal<Local, Bits<32>>,
    returned: Signal<Local, Bits<32>>,
    word: Vec<Signal<Local, Bits<32>>>,
    last_phit: Constant<Bits<5>>,
    log_width: Constant<Bits<3>>,
    level_beat: Vec<Constant<Bits<8>>>,
    control_beat: Constant<Bits<8>>,
    count_offset: Constant<Bits<5>>,
    count_mask: Constant<Bits<32>>,
    channel_offset: Constant<Bits<5>>,
    channel_mask: Constant<Bits<32>>,
    #[radix(16)]
    credit_mask: Constant<Bits<32>>,
    #[radix(16)]
    all_ones: Constant<Bits<32>>,
    _words: usize,
    origin: Origin,
}

impl Transmitter {
    pub fn new(format: &CellFormat) -> Self {
        let (line, levels) = (format.line(), format.level_words() as usize);
        let credit_mask = mask(format.channels * format.credit_bits()) << format.credit_offset();
        let contents = credit_mask | mask(format.count_bits()) << COUNT_OFFSET;
        Self {
            clock: Signal::default(),
            step: Signal::default(),
            is_muted: Signal::default(),
            write: Signal::default(),
            given: signals(format.stored().len()),
            is_full: Signal::default(),
            freed: Signal::default(),
            levels: signals(levels),
            heard: Signal::default(),
            heard_control: Signal::default(),
            answer: Signal::default(),
            line: signals(line.len()),
            ends: Signal::default(),
            replays: Signal::default(),
            buffer: ReplayBuffer::new(format),
            window: Window::new(format),
            credits: CreditReturn::new(format),
            table: FlitRam::new(WINDOW.ilog2(), &[mask(format.address_bits()), contents]),
            crc: Crc::new(&line),
            phit: counter(format.phits() - 1),
            beat: counter(format.control_beat() + 1),
            start: Register::narrow(format.address_bits(), 0),
            limit: counter(format.payload()),
            count: counter(format.payload()),
            channel: Register::narrow(format.channel_bits(), 0),
            sample: signals(levels),
            control: Register::default(),
            check: Register::narrow(u32::BITS, u32::MAX),
            is_silent: Register::new(format.cable.is_some()),
            wires: line
                .iter()
                .map(|&width| Register::narrow(width, 0))
                .collect(),
            beat_ends: Signal::default(),
            closes: Signal::default(),
            takes: Signal::default(),
            own_channel: Signal::default(),
            returned: Signal::default(),
            word: signals(line.len()),
            last_phit: constant(format.phits() - 1),
            log_width: constant(format.phit_bits.ilog2()),
            level_beat: (format.payload()..format.control_beat())
                .map(constant)
                .collect(),
            control_beat: constant(format.control_beat()),
            count_offset: constant(COUNT_OFFSET),
            count_mask: constant(mask(format.count_bits())),
            channel_offset: constant(format.channel_offset()),
            channel_mask: constant(mask(format.channel_bits())),
            credit_mask: constant(credit_mask),
            all_ones: constant(u32::MAX),
            _words: format.words.len(),
            origin: Origin::documented::<Self>(
                "Sends cells without a pause: payload, control word and CRC.",
            ),
        }
    }
}

impl Logic for Transmitter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self, clock, phit, beat, start, limit, count, channel, control, check, is_silent
        );
        clock!(self, clock, buffer, window, credits, table);

        self.buffer.write.next = self.write.val();
        for w in 0..self.given.len() {
            self.buffer.given[w].next = self.given[w].val();
        }
        self.is_full.next = self.buffer.is_full.val();
        self.credits.freed.next = self.freed.val();
        self.window.heard.next = self.heard.val();
        self.window.control.next = self.heard_control.val();

        self.beat_ends.next = self.step.val() && self.phit.q.val() == self.last_phit.val();
        self.closes.next = self.beat_ends.val() && self.beat.q.val() == self.control_beat.val() - 1;
        self.window.turns.next =
            self.beat_ends.val() && self.beat.q.val() == self.control_beat.val();
        self.ends.next = self.beat_ends.val() && self.beat.q.val() == self.control_beat.val() + 1;
        self.replays.next = self.closes.val() && self.window.is_replay.val();

        // The payload.
        for tag in self._words..(self._words + 1) {
            self.own_channel.next = (self.buffer.beat[tag].val() >> 1) & self.channel_mask.val();
        }
        self.takes.next = self.beat.q.val() < self.limit.q.val()
            && self.count.q.val() == self.beat.q.val()
            && (self.beat.q.val() == 0 || self.own_channel.val() == self.channel.q.val());
        if self.beat_ends.val() {
            self.beat.d.next = self.beat.q.val() + 1;
            if self.takes.val() {
                self.count.d.next = self.count.q.val() + 1;
                self.channel.d.next = self.own_channel.val();
            }
        }

        // The control word. A replay has the credits that it had the first time.
        self.returned.next = 0.into();
        if self.window.is_replay.val() {
            self.returned.next = self.table.read_data[1].val();
        } else if self.window.has_room.val() {
            self.returned.next = self.credits.fields.val();
        }
        self.credits.take.next =
            self.closes.val() && !self.window.is_replay.val() && self.window.has_room.val();
        self.buffer.taken.next = 0.into();
        if self.closes.val() {
            self.control.d.next = bit_cast::<32, 4>(self.window.sequence.val())
                | (bit_cast::<32, 5>(self.answer.val()) << 4)
                | ((bit_cast::<32, 8>(self.count.d.val()) & self.count_mask.val())
                    << self.count_offset.val())
                | (self.channel.d.val() << self.channel_offset.val())
                | (self.returned.val() & self.credit_mask.val());
            if !self.window.is_replay.val() {
                self.buffer.taken.next = self.count.d.val();
            }
        }

        // The choice of the next cell.
        self.window.is_sequenced.next =
            self.count.q.val().any() || (self.control.q.val() & self.credit_mask.val()).any();
        self.table.write.next = self.window.turns.val()
            && self.window.is_sequenced.val()
            && !self.window.is_replay.val();
        self.table.write_address.next = bit_cast::<32, 4>(self.window.sequence.val());
        self.table.write_data[0].next = bit_cast::<32, 16>(self.start.q.val());
        self.table.write_data[1].next = self.control.q.val();
        self.table.read.next = self.window.turns.val();
        self.table.read_address.next = bit_cast::<32, 4>(self.window.following.val());
        if self.ends.val() {
            self.beat.d.next = 0.into();
            self.count.d.next = 0.into();
            self.channel.d.next = 0.into();
            self.is_silent.d.next = self.is_muted.val();
            self.start.d.next = self.buffer.first_fresh.val();
            self.limit.d.next = 0.into();
            if self.window.is_replay.val() {
                self.start.d.next = bit_cast::<16, 32>(self.table.read_data[0].val());
                self.limit.d.next = bit_cast::<8, 32>(
                    (self.table.read_data[1].val() >> self.count_offset.val())
                        & self.count_mask.val(),
                );
            } else if self.window.has_room.val() {
                self.limit.d.next = self.buffer.available.val();
            }
        }
        self.buffer.read.next = self.beat_ends.val() && self.beat.d.val() < self.limit.d.val();
        self.buffer.read_address.next = self.start.d.val() + bit_cast::<16, 8>(self.beat.d.val());

        // The phit.
        for w in 0..self.word.len() {
            self.word[w].next = 0.into();
            if self.takes.val() {
                self.word[w].next = self.buffer.beat[w].val();
            }
        }
        for s in 0..self.sample.len() {
            self.sample[s].clock.next = self.clock.val();
            self.sample[s].d.next = self.sample[s].q.val();
            if self.ends.val() {
                self.sample[s].d.next = self.levels[s].val();
            }
            if self.beat.q.val() == self.level_beat[s].val() {
                self.word[0].next = self.sample[s].q.val();
            }
        }
        if self.beat.q.val() == self.control_beat.val() {
            self.word[0].next = self.control.q.val();
        } else if self.beat.q.val() > self.control_beat.val() {
            self.word[0].next = !self.check.q.val();
        }
        self.word[0].next = self.word[0].val() >> (self.phit.q.val() << self.log_width.val());

        self.crc.before.next = self.check.q.val();
        for w in 0..self.wires.len() {
            self.crc.phit[w].next = self.word[w].val();
            self.wires[w].clock.next = self.clock.val();
            self.wires[w].d.next = self.wires[w].q.val();
            if self.step.val() {
                self.wires[w].d.next = self.word[w].val();
                if self.is_silent.q.val() {
                    self.wires[w].d.next = 0.into();
                }
            }
            self.line[w].next = self.wires[w].q.val();
        }
        if self.step.val() {
            self.phit.d.next = self.phit.q.val() + 1;
            if self.ends.val() {
                self.check.d.next = self.all_ones.val();
            } else if self.beat.q.val() <= self.control_beat.val() {
                self.check.d.next = self.crc.after.val();
            }
        }
    }
}
