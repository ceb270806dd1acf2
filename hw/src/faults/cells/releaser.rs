//! Stages a cell's beats while it arrives, and gives the router those of an accepted one.
//!
//! Cells use the halves of a RAM in turn. The router always has room, since each beat was sent
//! against a credit, so one cell is released before the next has ended.

use super::format::{COUNT_OFFSET, CellFormat};
use crate::cells::{Delay, FlitRam, constant, counter, repeated, signals};
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Releaser {
    pub clock: Signal<In, ClockReset>,
    /// A beat has come.
    pub stores: Signal<In, Bit>,
    /// Its place in its cell.
    pub place: Signal<In, Bits<8>>,
    /// Its words.
    pub arriving: Vec<Signal<In, Bits<32>>>,
    /// Its cell ends at this edge.
    pub ends: Signal<In, Bit>,
    /// The cell that ended at the last edge is accepted.
    pub accepts: Signal<In, Bit>,
    /// Its control word.
    pub control: Signal<In, Bits<32>>,
    /// The channel in that.
    pub channel: Signal<In, Bits<5>>,
    /// The channel of the beat that the router is given, if any.
    pub valid: Signal<Out, Bits<32>>,
    /// That beat.
    pub word: Vec<Signal<Out, Bits<32>>>,
    /// The channels that get a credit in the next cycle.
    pub credits: Signal<Out, Bits<32>>,
    staged: FlitRam,
    /// A flit's channel is in the RAM, so its words wait while that is decoded.
    delay: Vec<Delay>,
    half: Register<Bit>,
    address: Register<Bits<32>>,
    left: Register<Bits<8>>,
    own_channel: Register<Bits<5>>,
    has_read: Register<Bit>,
    releasing: Register<Bits<32>>,
    due: Vec<Register<Bits<32>>>,
    reads: Signal<Local, Bit>,
    upper_half: Constant<Bits<32>>,
    count_offset: Constant<Bits<5>>,
    count_mask: Constant<Bits<32>>,
    credit_offset: Vec<Constant<Bits<5>>>,
    rests: Constant<Bit>,
    _words: usize,
    origin: Origin,
}

impl Releaser {
    pub fn new(format: &CellFormat) -> Self {
        let (widths, place_bits) = (format.received(), width_of(format.payload() - 1));
        let masks = Vec::from_iter(widths.iter().copied().map(mask));
        Self {
            clock: Signal::default(),
            stores: Signal::default(),
            place: Signal::default(),
            arriving: signals(widths.len()),
            ends: Signal::default(),
            accepts: Signal::default(),
            control: Signal::default(),
            channel: Signal::default(),
            valid: Signal::default(),
            word: signals(widths.len()),
            credits: Signal::default(),
            staged: FlitRam::new(place_bits + 1, &masks),
            delay: widths
                .iter()
                .map(|&width| Delay::new(width, format.has_sidebands.into()))
                .collect(),
            half: Register::default(),
            address: Register::narrow(place_bits + 1, 0),
            left: counter(format.payload()),
            own_channel: Register::narrow(format.channel_bits(), 0),
            has_read: Register::default(),
            releasing: Register::narrow(format.channels, 0),
            due: repeated(format.channels as usize, || {
                Register::narrow(format.credit_bits(), 0)
            }),
            reads: Signal::default(),
            upper_half: constant(1 << place_bits),
            count_offset: constant(COUNT_OFFSET),
            count_mask: constant(mask(format.count_bits())),
            credit_offset: format.credit_offsets().map(constant).collect(),
            rests: Constant::new(format.rests),
            _words: format.words.len(),
            origin: Origin::documented::<Self>(
                "Holds a cell until its CRC is known, and then gives the router its beats and credits.",
            ),
        }
    }
}

impl Logic for Releaser {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            half,
            address,
            left,
            own_channel,
            has_read,
            releasing
        );
        clock!(self, clock, staged);

        self.staged.write.next = self.stores.val();
        self.staged.write_address.next = bit_cast::<32, 8>(self.place.val());
        if self.half.q.val() {
            self.staged.write_address.next =
                bit_cast::<32, 8>(self.place.val()) | self.upper_half.val();
        }
        self.half.d.next = self.half.q.val() ^ self.ends.val();

        self.reads.next = self.left.q.val().any() && !(self.rests.val() && self.has_read.q.val());
        self.has_read.d.next = self.reads.val();
        self.staged.read.next = self.reads.val();
        self.staged.read_address.next = self.address.q.val();
        if self.accepts.val() {
            self.left.d.next = bit_cast::<8, 32>(
                (self.control.val() >> self.count_offset.val()) & self.count_mask.val(),
            );
            self.own_channel.d.next = self.channel.val();
            self.address.d.next = self.upper_half.val();
            if self.half.q.val() {
                self.address.d.next = 0.into();
            }
        } else if self.reads.val() {
            self.left.d.next = self.left.q.val() - 1;
            self.address.d.next = self.address.q.val() + 1;
        }

        self.releasing.d.next = 0.into();
        if self.reads.val() {
            self.releasing.d.next = bits::<32>(1) << self.own_channel.q.val();
        }
        for tag in self._words..self.word.len() {
            self.releasing.d.next = 0.into();
            if self.has_read.q.val() {
                self.releasing.d.next =
                    bits::<32>(1) << self.staged.read_data[tag].val().get_bits::<5>(1);
            }
        }
        self.valid.next = self.releasing.q.val();
        for w in 0..self.word.len() {
            self.staged.write_data[w].next = self.arriving[w].val();
            self.delay[w].clock.next = self.clock.val();
            self.delay[w].early.next = self.staged.read_data[w].val();
            self.word[w].next = self.delay[w].late.val();
        }

        self.credits.next = 0.into();
        for c in 0..self.due.len() {
            self.credits.next = self.credits.val().replace_bit(c, self.due[c].q.val().any());
            self.due[c].clock.next = self.clock.val();
            self.due[c].d.next = self.due[c].q.val();
            if self.accepts.val() {
                self.due[c].d.next = self.control.val() >> self.credit_offset[c].val();
            } else if self.due[c].q.val().any() {
                self.due[c].d.next = self.due[c].q.val() - 1;
            }
        }
    }
}
