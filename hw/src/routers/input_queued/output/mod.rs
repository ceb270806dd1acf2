//! The state of one output port: which of its channels packets hold, and which have room.

mod credits;
mod outlet;

pub use credits::CreditCounter;
pub use outlet::Outlet;

use super::layout::Layout;

use crate::cells::{Delay, constant, counter, repeated, signals};
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct OutputPort {
    pub clock: Signal<In, ClockReset>,
    /// The port leads to a terminal.
    pub is_terminal: Signal<In, Bit>,
    /// The cycles for which its link is still busy after taking a flit.
    pub rest: Signal<In, Bits<16>>,
    /// The channels for which a credit is on the link.
    pub credit: Signal<In, Bits<32>>,
    /// The channels for which the end of a reliable link has no more room.
    pub stop_: Vec<Signal<In, Bits<32>>>,
    /// For each class, the channels that are given to packets in this cycle.
    pub allocated: Vec<Signal<In, Bits<32>>>,
    /// The channel to which a flit is committed in this cycle, if any.
    pub sent: Signal<In, Bits<32>>,
    /// That flit is a tail.
    pub sent_tail: Signal<In, Bit>,
    /// For each class, the channels that can take a packet.
    pub free: Vec<Signal<Out, Bits<32>>>,
    /// Likewise those that are empty, and not escape channels.
    pub preferred: Vec<Signal<Out, Bits<32>>>,
    /// Likewise those that can take a flit.
    pub has_room: Vec<Signal<Out, Bits<32>>>,
    /// The credits that are out, over all channels.
    pub used_credits: Signal<Out, Bits<16>>,
    credit_delay: Delay,
    channel: Vec<CreditCounter>,
    /// For each class: the channels that packets hold, and the one whose packet is partly ejected.
    held: Vec<Register<Bits<32>>>,
    ejecting: Vec<Register<Bits<32>>>,
    resting: Register<Bits<16>>,
    own_sent: Signal<Local, Bits<32>>,
    empty: Signal<Local, Bits<32>>,
    #[radix(2)]
    class_mask: Constant<Bits<32>>,
    #[radix(2)]
    escapes: Constant<Bits<32>>,
    #[radix(10)]
    all_credits: Constant<Bits<16>>,
    used_mask: Constant<Bits<16>>,
    waits_for_tail_credit: Constant<Bit>,
    adapts: Constant<Bit>,
    _virtual_channels: usize,
    origin: Origin,
}

impl OutputPort {
    pub fn new(layout: &Layout, port: usize) -> Self {
        let (router, classes) = (layout.router, layout.classes());
        let class_mask = mask(layout.virtual_channels() as u32);
        let ejects_whole = layout.terminal_ports >> port & 1 == 1 && !router.interleave;
        let longest_rest = if layout.has_narrow_link(port) {
            layout.fabric.link_width() - 1
        } else {
            0
        };
        let all_credits = layout.channels() as u32 * router.buffer_flits;
        Self {
            clock: Signal::default(),
            is_terminal: Signal::default(),
            rest: Signal::default(),
            credit: Signal::default(),
            sent: Signal::default(),
            sent_tail: Signal::default(),
            used_credits: Signal::default(),
            own_sent: Signal::default(),
            empty: Signal::default(),
            stop_: signals(layout.has_cells().into()),
            allocated: signals(classes),
            free: signals(classes),
            preferred: signals(classes),
            has_room: signals(classes),
            credit_delay: Delay::new(layout.channels() as u32, router.credit_cycles),
            channel: repeated(layout.channels(), || {
                CreditCounter::new(router.buffer_flits)
            }),
            held: repeated(classes, || counter(class_mask)),
            ejecting: repeated(classes, || {
                counter(if ejects_whole { class_mask } else { 0 })
            }),
            resting: counter(longest_rest),
            class_mask: constant(class_mask),
            escapes: constant(layout.escapes()),
            all_credits: constant(all_credits),
            used_mask: constant(mask(width_of(all_credits))),
            waits_for_tail_credit: Constant::new(router.wait_for_tail_credit),
            adapts: Constant::new(layout.adapts()),
            _virtual_channels: layout.virtual_channels(),
            origin: Origin::documented::<Self>(
                "The state of one output port: the owner and the credits of each virtual channel.",
            ),
        }
    }
}

impl Logic for OutputPort {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, credit_delay);
        dff_setup!(self, clock, resting);
        if self.sent.val().any() {
            self.resting.d.next = self.rest.val();
        } else if self.resting.q.val().any() {
            self.resting.d.next = self.resting.q.val() - 1;
        }

        self.credit_delay.early.next = self.credit.val();
        self.used_credits.next = self.all_credits.val();
        for c in 0..self.channel.len() {
            self.channel[c].clock.next = self.clock.val();
            self.channel[c].credit.next = self.credit_delay.late.val().get_bit(c);
            self.channel[c].spend.next = self.sent.val().get_bit(c);
            self.used_credits.next =
                (self.used_credits.val() - self.channel[c].count.val()) & self.used_mask.val();
        }

        for count in self._virtual_channels..(self._virtual_channels + 1) {
            for k in 0..self.held.len() {
                self.has_room[k].next = 0.into();
                self.empty.next = 0.into();
                self.own_sent.next = 0.into();
                for v in 0..self._virtual_channels {
                    self.has_room[k].next = self.has_room[k]
                        .val()
                        .replace_bit(v, self.channel[k * count + v].has_room.val());
                    self.empty.next = self
                        .empty
                        .val()
                        .replace_bit(v, self.channel[k * count + v].is_empty.val());
                    self.own_sent.next = self
                        .own_sent
                        .val()
                        .replace_bit(v, self.sent.val().get_bit(k * count + v));
                }
                self.preferred[k].next = self.empty.val() & !self.escapes.val();

                self.free[k].next = !self.held[k].q.val() & self.class_mask.val();
                if self.waits_for_tail_credit.val() {
                    self.free[k].next = self.free[k].val() & self.empty.val();
                }
                // A packet behind another in an adaptive channel could not turn to its escape.
                if self.escapes.val().any() && !self.is_terminal.val() {
                    self.free[k].next =
                        self.free[k].val() & (self.empty.val() | self.escapes.val());
                }
                // A packet that has a choice takes whichever channel first has room.
                if self.adapts.val() {
                    self.free[k].next = self.free[k].val() & self.has_room[k].val();
                }

                if self.ejecting[k].q.val().any() {
                    self.has_room[k].next = self.has_room[k].val() & self.ejecting[k].q.val();
                }
                if self.resting.q.val().any() {
                    self.has_room[k].next = 0.into();
                }

                for i in 0..self.stop_.len() {
                    for v in 0..self._virtual_channels {
                        if self.stop_[i].val().get_bit(k * count + v) {
                            self.has_room[k].next = self.has_room[k].val().replace_bit(v, false);
                        }
                    }
                }

                self.held[k].clock.next = self.clock.val();
                self.ejecting[k].clock.next = self.clock.val();
                self.held[k].d.next = self.held[k].q.val() | self.allocated[k].val();
                self.ejecting[k].d.next = self.ejecting[k].q.val();
                if self.sent_tail.val() {
                    self.held[k].d.next =
                        (self.held[k].q.val() | self.allocated[k].val()) & !self.own_sent.val();
                    self.ejecting[k].d.next = self.ejecting[k].q.val() & !self.own_sent.val();
                } else if self.is_terminal.val() {
                    self.ejecting[k].d.next = self.ejecting[k].q.val() | self.own_sent.val();
                }
            }
        }
    }
}
