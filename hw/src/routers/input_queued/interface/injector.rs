//! Makes each beat of one class's messages a flit, and gives each message a virtual channel.
//!
//! `tready` is a register, so it is worked out from the credits of the next cycle.

use super::addresser::{Addresser, seeds};
use crate::cells::{StreamIn, constant, counter, repeated, signals};
use crate::routers::input_queued::allocator::RoundRobin;
use crate::routers::input_queued::layout::Layout;
use crate::routers::input_queued::output::CreditCounter;
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Injector {
    pub clock: Signal<In, ClockReset>,
    /// This node's number.
    pub address: Signal<In, Bits<16>>,
    /// The position of its router.
    pub position: Signal<In, Bits<32>>,
    /// One for each generator of random numbers.
    pub seed: Vec<Signal<In, Bits<32>>>,
    /// AXI4-Stream into the network.
    pub s_axis: StreamIn,
    /// The beat's words after its first.
    pub upper: Vec<Signal<In, Bits<32>>>,
    /// How many of those are in use.
    pub upper_words: Signal<In, Bits<4>>,
    /// The channels of this class for which a credit is on the link.
    pub credit: Signal<In, Bits<32>>,
    /// A flit of this class will be waiting for the link in the next cycle.
    pub is_held_up: Signal<In, Bit>,
    /// The channel of the flit that it gives in this cycle, if it gives one.
    pub sent: Signal<Out, Bits<32>>,
    /// That flit is a tail.
    pub tail: Signal<Out, Bit>,
    /// Its words.
    pub flit: Vec<Signal<Out, Bits<32>>>,
    addresser: Addresser,
    arbiter: RoundRobin,
    channel: Vec<CreditCounter>,
    ready: Register<Bit>,
    /// A message has begun and not ended. The next four are its.
    in_message: Register<Bit>,
    was_discarding: Register<Bit>,
    own_channel: Register<Bits<32>>,
    destination: Register<Bits<16>>,
    tag: Register<Bits<16>>,
    dropped: Register<Bit>,
    accepts: Signal<Local, Bit>,
    discarding: Signal<Local, Bit>,
    goes_on: Signal<Local, Bit>,
    chosen: Signal<Local, Bits<32>>,
    label: Signal<Local, Bits<16>>,
    /// The channels that could take a new message.
    open: Signal<Local, Bits<32>>,
    has_room_next: Signal<Local, Bit>,
    #[radix(10)]
    last_node: Constant<Bits<16>>,
    address_mask: Constant<Bits<16>>,
    upper_mask: Constant<Bits<4>>,
    waits_for_tail_credit: Constant<Bit>,
    origin: Origin,
}

impl Injector {
    pub fn new(layout: &Layout) -> Self {
        let (all, last_node) = (
            mask(layout.fabric.native_channels()),
            layout.fabric.nodes() - 1,
        );
        Self {
            clock: Signal::default(),
            address: Signal::default(),
            position: Signal::default(),
            s_axis: StreamIn::default(),
            upper_words: Signal::default(),
            credit: Signal::default(),
            is_held_up: Signal::default(),
            sent: Signal::default(),
            tail: Signal::default(),
            ready: Register::new(layout.service.is_none()),
            in_message: Register::default(),
            was_discarding: Register::default(),
            tag: Register::default(),
            dropped: Register::default(),
            accepts: Signal::default(),
            discarding: Signal::default(),
            goes_on: Signal::default(),
            chosen: Signal::default(),
            label: Signal::default(),
            open: Signal::default(),
            has_room_next: Signal::default(),
            seed: signals(seeds(layout)),
            upper: signals(layout.beat_words as usize - 1),
            flit: signals(layout.flit_widths().len()),
            addresser: Addresser::new(layout),
            arbiter: RoundRobin::new(&[all], 1),
            channel: repeated(layout.fabric.native_channels() as usize, || {
                CreditCounter::new(layout.router.buffer_flits)
            }),
            own_channel: counter(all),
            destination: counter(last_node),
            last_node: constant(last_node),
            address_mask: constant(mask(width_of(last_node))),
            upper_mask: constant(layout.header.upper_words.mask()),
            waits_for_tail_credit: Constant::new(layout.router.wait_for_tail_credit),
            origin: Origin::documented::<Self>(
                "Turns AXI4-Stream messages into packets of flits, each on the next free virtual channel.",
            ),
        }
    }
}

impl Logic for Injector {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            ready,
            in_message,
            was_discarding,
            own_channel,
            destination,
            tag,
            dropped
        );
        clock!(self, clock, addresser, arbiter);
        self.s_axis.tready.next = self.ready.q.val();
        self.s_axis.dropped.next = self.dropped.q.val();
        self.accepts.next = self.ready.q.val() && self.s_axis.tvalid.val();

        self.open.next = 0.into();
        for v in 0..self.channel.len() {
            self.open.next = self.open.val().replace_bit(
                v,
                self.channel[v].has_room.val()
                    && (!self.waits_for_tail_credit.val() || self.channel[v].is_empty.val()),
            );
        }
        self.arbiter.requests[0].next = self.open.val();
        self.arbiter.advance.next = self.accepts.val() && !self.in_message.q.val();

        if self.in_message.q.val() {
            self.discarding.next = self.was_discarding.q.val();
            self.chosen.next = self.own_channel.q.val();
            self.addresser.destination.next = self.destination.q.val();
            self.label.next = self.tag.q.val();
        } else {
            self.discarding.next = self.s_axis.tdest.val() > self.last_node.val();
            self.chosen.next = self.arbiter.grants[0].val();
            self.addresser.destination.next = self.s_axis.tdest.val();
            self.label.next = self.s_axis.tuser.val();
        }
        self.goes_on.next = self.in_message.q.val();
        self.sent.next = 0.into();
        if self.accepts.val() {
            self.goes_on.next = !self.s_axis.tlast.val();
            if !self.discarding.val() {
                self.sent.next = self.chosen.val();
            }
            if !self.in_message.q.val() && !self.s_axis.tlast.val() {
                self.was_discarding.d.next = self.discarding.val();
                self.own_channel.d.next = self.chosen.val();
                self.destination.d.next = self.s_axis.tdest.val();
                self.tag.d.next = self.s_axis.tuser.val();
            }
        }
        self.in_message.d.next = self.goes_on.val();
        self.dropped.d.next =
            self.accepts.val() && self.s_axis.tlast.val() && self.discarding.val();

        self.has_room_next.next = false;
        for v in 0..self.channel.len() {
            self.channel[v].clock.next = self.clock.val();
            self.channel[v].credit.next = self.credit.val().get_bit(v);
            self.channel[v].spend.next = self.sent.val().get_bit(v);
            if self.goes_on.val() {
                self.has_room_next.next = self.has_room_next.val()
                    || (self.chosen.val().get_bit(v) && self.channel[v].will_have_room.val());
            } else if self.waits_for_tail_credit.val() {
                self.has_room_next.next =
                    self.has_room_next.val() || self.channel[v].will_be_empty.val();
            } else {
                self.has_room_next.next =
                    self.has_room_next.val() || self.channel[v].will_have_room.val();
            }
        }
        self.ready.d.next = self.has_room_next.val() && !self.is_held_up.val();

        self.addresser.position.next = self.position.val();
        self.addresser.advance.next = self.accepts.val() && self.s_axis.tlast.val();
        for s in 0..self.seed.len() {
            self.addresser.seed[s].next = self.seed[s].val();
        }
        self.tail.next = self.s_axis.tlast.val();
        for w in 0..self.flit.len() {
            self.flit[w].next = 0.into();
        }
        self.flit[0].next = self.addresser.route.val()
            | bit_cast::<32, 4>(self.upper_words.val() & self.upper_mask.val());
        self.flit[1].next = self.addresser.waypoint.val();
        self.flit[2].next = (bit_cast::<32, 16>(self.address.val() & self.address_mask.val())
            << 16)
            | bit_cast::<32, 16>(self.label.val());
        self.flit[3].next = self.s_axis.tdata.val();
        for w in 0..self.upper.len() {
            self.flit[w + 4].next = self.upper[w].val();
        }
    }
}
