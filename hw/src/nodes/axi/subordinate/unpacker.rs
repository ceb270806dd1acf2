//! Turns a write's transfers of strobes and data back into the beats of a W channel.

use crate::cells::{counter, repeated, signals};
use crate::nodes::axi::cells::{Gather, strobed};
use crate::nodes::axi::channels::WriteOut;
use crate::nodes::axi::format::STROBE_GROUP;
use crate::nodes::axi::layout::Layout;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Unpacker {
    pub clock: Signal<In, ClockReset>,
    /// A transfer is on offer.
    pub offer: Signal<In, Bit>,
    /// It is taken at this edge.
    pub takes: Signal<Out, Bit>,
    /// It ends its write.
    pub last: Signal<In, Bit>,
    /// Its words.
    pub words: Vec<Signal<In, Bits<32>>>,
    /// The subordinate's write data.
    pub w: WriteOut,
    /// A word of the beat.
    pub w_data: Vec<Signal<Out, Bits<32>>>,
    /// That word's strobes.
    pub w_strb: Vec<Signal<Out, Bits<4>>>,
    beat: Gather,
    /// Those of the next transfer are the lowest.
    strobes: Vec<Register<Bits<32>>>,
    has_strobes: Register<Bit>,
    in_group: Register<Bits<3>>,
    ends: Register<Bit>,
    origin: Origin,
}

impl Unpacker {
    pub fn new(layout: &Layout) -> Self {
        Self {
            clock: Signal::default(),
            offer: Signal::default(),
            takes: Signal::default(),
            last: Signal::default(),
            w: WriteOut::default(),
            has_strobes: Register::default(),
            ends: Register::default(),
            words: signals(layout.lanes),
            w_data: signals(layout.beat_words()),
            w_strb: signals(layout.beat_words()),
            beat: Gather::new(layout.parts, &strobed(layout.lanes)),
            strobes: repeated(layout.lanes, Register::default),
            in_group: counter(STROBE_GROUP - 1),
            origin: Origin::documented::<Self>("Gives each beat of a write its strobes again."),
        }
    }
}

impl Logic for Unpacker {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, has_strobes, in_group, ends);
        clock!(self, clock, beat);
        self.takes.next =
            self.offer.val() && (!self.has_strobes.q.val() || self.beat.has_room.val());
        self.beat.push.next = self.takes.val() && self.has_strobes.q.val();
        if self.beat.push.val() {
            self.has_strobes.d.next = !self.last.val() && !self.in_group.q.val().all();
            self.in_group.d.next = self.in_group.q.val() + 1;
            self.ends.d.next = self.last.val();
        } else if self.takes.val() {
            self.has_strobes.d.next = true;
            self.in_group.d.next = 0.into();
        }
        for i in 0..self.words.len() {
            self.strobes[i].clock.next = self.clock.val();
            self.strobes[i].d.next = self.strobes[i].q.val();
            if self.beat.push.val() {
                self.strobes[i].d.next = self.strobes[i].q.val() >> 4;
            } else if self.takes.val() {
                self.strobes[i].d.next = self.words[i].val();
            }
            self.beat.part[2 * i].next = self.words[i].val();
            self.beat.part[2 * i + 1].next = self.strobes[i].q.val();
        }

        self.w.valid.next = self.beat.valid.val();
        self.w.last.next = self.ends.q.val();
        self.beat.pop.next = self.w.ready.val();
        for i in 0..self.w_data.len() {
            self.w_data[i].next = self.beat.whole[2 * i].val();
            self.w_strb[i].next = self.beat.whole[2 * i + 1].val().get_bits::<4>(0);
        }
    }
}
