//! One virtual channel of an input: gets its packet an output channel, and asks for the switch.

use crate::cells::{constant, constants, counter, signals};
use crate::routers::input_queued::layout::Layout;
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct InputChannel {
    pub clock: Signal<In, ClockReset>,
    /// It has a flit.
    pub present: Signal<In, Bit>,
    /// That flit is a tail.
    pub tail: Signal<In, Bit>,
    /// The control of a head flit, which has its allowed ports.
    pub route: Vec<Signal<In, Bits<32>>>,
    /// For each output port, the channels of this class that can take a packet.
    pub free: Vec<Signal<In, Bits<32>>>,
    /// Likewise those that an adaptive routing would rather have.
    pub preferred: Vec<Signal<In, Bits<32>>>,
    /// Likewise those that can take a flit.
    pub has_room: Vec<Signal<In, Bits<32>>>,
    /// Likewise those that it asks the allocator for.
    pub wanted: Vec<Signal<Out, Bits<32>>>,
    /// Likewise the one that it gets.
    pub granted: Vec<Signal<In, Bits<32>>>,
    /// The port to which a flit could go now, on the channel that its packet has.
    pub request: Signal<Out, Bits<32>>,
    /// The ports to which a head could go, if it got a channel there in this cycle.
    pub speculative: Signal<Out, Bits<32>>,
    /// Of all those, the one to which it really can.
    pub usable: Signal<Out, Bits<32>>,
    /// The output channel that it goes on.
    pub onward: Signal<Out, Bits<32>>,
    /// The flit leaves at this edge.
    pub pop: Signal<In, Bit>,
    /// The head has been at the front for a cycle, which route computation takes.
    routed: Register<Bit>,
    /// The packet has an output channel: this virtual channel of this port.
    active: Register<Bit>,
    port: Register<Bits<32>>,
    channel: Register<Bits<32>>,
    waiting: Signal<Local, Bit>,
    ports: Signal<Local, Bits<32>>,
    any_preferred: Signal<Local, Bit>,
    won: Signal<Local, Bits<32>>,
    new_port: Signal<Local, Bits<32>>,
    new_channel: Signal<Local, Bits<32>>,
    /// For each group: where its ports are in the control, and its virtual channels.
    offset: Vec<Constant<Bits<5>>>,
    #[radix(2)]
    members: Vec<Constant<Bits<32>>>,
    #[radix(2)]
    turns: Constant<Bits<32>>,
    #[radix(2)]
    class_mask: Constant<Bits<32>>,
    first_of_class: Constant<Bits<5>>,
    look_ahead: Constant<Bit>,
    speculation: Constant<Bit>,
    adapts: Constant<Bit>,
    _masks_in_word: usize,
    origin: Origin,
}

impl InputChannel {
    pub fn new(layout: &Layout, port: usize, class: usize) -> Self {
        let (ports, groups) = (layout.ports(), 0..layout.groups());
        Self {
            clock: Signal::default(),
            present: Signal::default(),
            tail: Signal::default(),
            request: Signal::default(),
            speculative: Signal::default(),
            usable: Signal::default(),
            onward: Signal::default(),
            pop: Signal::default(),
            routed: Register::default(),
            active: Register::default(),
            waiting: Signal::default(),
            ports: Signal::default(),
            any_preferred: Signal::default(),
            won: Signal::default(),
            new_port: Signal::default(),
            new_channel: Signal::default(),
            route: signals(layout.control_masks(port).len()),
            free: signals(ports),
            preferred: signals(ports),
            has_room: signals(ports),
            wanted: signals(ports),
            granted: signals(ports),
            port: counter(layout.turns[port]),
            channel: counter(mask(layout.virtual_channels() as u32)),
            offset: groups
                .clone()
                .map(|it| constant(layout.mask_offset(it)))
                .collect(),
            members: constants(&Vec::from_iter(groups.map(|it| layout.members(it)))),
            turns: constant(layout.turns[port]),
            class_mask: constant(mask(layout.virtual_channels() as u32)),
            first_of_class: constant((class * layout.virtual_channels()) as u32),
            look_ahead: Constant::new(layout.router.look_ahead),
            speculation: Constant::new(layout.router.speculation),
            adapts: Constant::new(layout.adapts()),
            _masks_in_word: layout.masks_in_word(),
            origin: Origin::documented::<Self>(
                "The state of one input virtual channel: routing, waiting for an output channel, or active.",
            ),
        }
    }
}

impl Logic for InputChannel {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, routed, active, port, channel);
        self.waiting.next = self.routed.q.val();
        if self.look_ahead.val() {
            self.waiting.next = self.present.val() && !self.active.q.val();
        }

        for o in 0..self.wanted.len() {
            self.wanted[o].next = 0.into();
        }
        for masks in self._masks_in_word..(self._masks_in_word + 1) {
            for g in 0..self.members.len() {
                self.ports.next = self.route[g / masks].val() >> self.offset[g].val();
                for o in 0..self.wanted.len() {
                    if self.turns.val().get_bit(o)
                        && self.waiting.val()
                        && self.ports.val().get_bit(o)
                    {
                        self.wanted[o].next =
                            self.wanted[o].val() | (self.free[o].val() & self.members[g].val());
                    }
                }
            }
        }
        self.any_preferred.next = false;
        for o in 0..self.wanted.len() {
            self.any_preferred.next =
                self.any_preferred.val() || (self.wanted[o].val() & self.preferred[o].val()).any();
        }

        self.request.next = 0.into();
        self.speculative.next = 0.into();
        self.usable.next = 0.into();
        self.won.next = 0.into();
        self.new_port.next = 0.into();
        self.new_channel.next = 0.into();
        for o in 0..self.wanted.len() {
            if self.turns.val().get_bit(o) {
                if self.adapts.val() && self.any_preferred.val() {
                    self.wanted[o].next = self.wanted[o].val() & self.preferred[o].val();
                }
                self.won.next = self.granted[o].val() & self.class_mask.val();
                self.new_port.next = self.new_port.val().replace_bit(o, self.won.val().any());
                self.new_channel.next = self.new_channel.val() | self.won.val();
                self.request.next = self.request.val().replace_bit(
                    o,
                    self.active.q.val()
                        && self.present.val()
                        && self.port.q.val().get_bit(o)
                        && (self.has_room[o].val() & self.channel.q.val()).any(),
                );
                if self.speculation.val() {
                    self.speculative.next = self
                        .speculative
                        .val()
                        .replace_bit(o, (self.wanted[o].val() & self.has_room[o].val()).any());
                    self.usable.next = self
                        .usable
                        .val()
                        .replace_bit(o, (self.won.val() & self.has_room[o].val()).any());
                }
            }
        }
        self.usable.next = self.usable.val() | self.request.val();

        if self.new_channel.val().any() {
            self.port.d.next = self.new_port.val();
            self.channel.d.next = self.new_channel.val();
        }
        self.onward.next = self.channel.q.val() << self.first_of_class.val();
        if self.speculation.val() && !self.active.q.val() {
            self.onward.next = self.new_channel.val() << self.first_of_class.val();
        }
        self.routed.d.next =
            self.present.val() && !self.active.q.val() && !self.new_channel.val().any();
        self.active.d.next = (self.active.q.val() || self.new_channel.val().any())
            && !(self.pop.val() && self.tail.val());
    }
}
