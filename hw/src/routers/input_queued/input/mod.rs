//! One input of the crossbar: some virtual channels of a link, which share RAMs and take turns.
//!
//! A flit's words are stored one place after its control. One pointer then reads both the words of
//! the flit that leaves and the control of the next.

mod channel;
mod queue;

use super::allocator::RoundRobin;
use super::layout::Layout;
use crate::cells::{FlitRam, constant, repeated, signals};
use channel::InputChannel;
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;
use queue::FlitQueue;

#[derive(LogicBlock, Documented)]
pub struct CrossbarInput {
    pub clock: Signal<In, ClockReset>,
    /// For each of its channels: a flit is on the link.
    pub arrives: Vec<Signal<In, Bit>>,
    /// That flit's tail bit and allowed ports.
    pub control: Vec<Signal<In, Bits<32>>>,
    /// Its words.
    pub arriving: Vec<Signal<In, Bits<32>>>,
    /// For each of its channels: a place came free at the last edge.
    pub credit: Vec<Signal<Out, Bit>>,
    /// For each class and output port, the channels that can take a packet.
    pub free: Vec<Signal<In, Bits<32>>>,
    /// Likewise those that an adaptive routing would rather have.
    pub preferred: Vec<Signal<In, Bits<32>>>,
    /// Likewise those that can take a flit.
    pub has_room: Vec<Signal<In, Bits<32>>>,
    /// For each of its channels and each output port, the channels that it asks for.
    pub wanted: Vec<Signal<Out, Bits<32>>>,
    /// Likewise the one that it gets.
    pub granted: Vec<Signal<In, Bits<32>>>,
    /// The ports to which it could send a flit.
    pub request: Signal<Out, Bits<32>>,
    /// Those to which it could, if a packet got a channel there in this cycle.
    pub speculative: Signal<Out, Bits<32>>,
    /// The port that the switch allocator gives it.
    pub grant: Signal<In, Bits<32>>,
    /// The port to which a flit goes in the next cycle, if one does.
    pub sent_port: Signal<Out, Bits<32>>,
    /// The output channel that it goes on.
    pub sent_channel: Signal<Out, Bits<32>>,
    /// It is a tail.
    pub sent_tail: Signal<Out, Bit>,
    /// Its words, in that next cycle.
    pub flit: Vec<Signal<Out, Bits<32>>>,
    queue: Vec<FlitQueue>,
    channel: Vec<InputChannel>,
    arbiter: RoundRobin,
    flits: FlitRam,
    controls: FlitRam,
    freed: Vec<Register<Bit>>,
    /// The flit that came last, and whether it is the one that crosses, before the RAM could give it.
    latest: Vec<Register<Bits<32>>>,
    bypassed: Register<Bit>,
    contenders: Signal<Local, Bits<32>>,
    asked: Signal<Local, Bits<32>>,
    pop: Signal<Local, Bit>,
    any_arrives: Signal<Local, Bit>,
    stores: Signal<Local, Bit>,
    sends: Signal<Local, Bit>,
    fetches: Signal<Local, Bit>,
    write_base: Signal<Local, Bits<32>>,
    write_slot: Signal<Local, Bits<32>>,
    read_address: Signal<Local, Bits<32>>,
    /// The first address of each channel.
    base: Vec<Constant<Bits<32>>>,
    slot_mask: Constant<Bits<32>>,
    #[radix(2)]
    turns: Constant<Bits<32>>,
    look_ahead: Constant<Bit>,
    speculation: Constant<Bit>,
    bypass: Constant<Bit>,
    _ports: usize,
    _in_class: usize,
    origin: Origin,
}

impl CrossbarInput {
    pub fn new(layout: &Layout, port: usize) -> Self {
        let (ports, router, widths) = (layout.ports(), layout.router, layout.flit_widths());
        let [count, in_class] =
            [layout.channels(), layout.virtual_channels()].map(|it| it / layout.speedup());
        let (controls, slot_bits) = (layout.control_masks(port), layout.slot_bits());
        let address_bits = slot_bits + width_of(count as u32 - 1);
        Self {
            clock: Signal::default(),
            request: Signal::default(),
            speculative: Signal::default(),
            grant: Signal::default(),
            sent_port: Signal::default(),
            sent_channel: Signal::default(),
            sent_tail: Signal::default(),
            bypassed: Register::default(),
            contenders: Signal::default(),
            asked: Signal::default(),
            pop: Signal::default(),
            any_arrives: Signal::default(),
            stores: Signal::default(),
            sends: Signal::default(),
            fetches: Signal::default(),
            write_base: Signal::default(),
            write_slot: Signal::default(),
            read_address: Signal::default(),
            arrives: signals(count),
            control: signals(controls.len()),
            arriving: signals(widths.len()),
            credit: signals(count),
            free: signals(layout.classes() * ports),
            preferred: signals(layout.classes() * ports),
            has_room: signals(layout.classes() * ports),
            wanted: signals(count * ports),
            granted: signals(count * ports),
            flit: signals(widths.len()),
            queue: repeated(count, || FlitQueue::new(layout, port)),
            channel: (0..count)
                .map(|it| InputChannel::new(layout, port, it / in_class))
                .collect(),
            arbiter: RoundRobin::new(&[mask(count as u32)], 1),
            flits: FlitRam::new(
                address_bits,
                &Vec::from_iter(widths.iter().copied().map(mask)),
            ),
            controls: FlitRam::new(address_bits, &controls),
            freed: signals(count),
            latest: widths
                .iter()
                .map(|&width| Register::narrow(width, 0))
                .collect(),
            base: (0..count as u32)
                .map(|it| constant(it << slot_bits))
                .collect(),
            slot_mask: constant(mask(slot_bits)),
            turns: constant(layout.turns[port]),
            look_ahead: Constant::new(router.look_ahead),
            speculation: Constant::new(router.speculation),
            bypass: Constant::new(router.bypass),
            _ports: ports,
            _in_class: in_class,
            origin: Origin::documented::<Self>(
                "One input of the crossbar: the buffers and state of its virtual channels.",
            ),
        }
    }
}

impl Logic for CrossbarInput {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, arbiter, flits, controls);
        dff_setup!(self, clock, bypassed);
        self.request.next = 0.into();
        self.speculative.next = 0.into();
        for m in 0..self.channel.len() {
            self.queue[m].clock.next = self.clock.val();
            self.queue[m].arrives.next = self.arrives[m].val();
            self.channel[m].clock.next = self.clock.val();
            self.channel[m].present.next = self.queue[m].present.val();
            self.channel[m].tail.next = self.queue[m].front[0].val().get_bit(0);
            for w in 0..self.control.len() {
                self.queue[m].arriving[w].next = self.control[w].val();
                self.queue[m].read[w].next = self.controls.read_data[w].val();
                self.channel[m].route[w].next = self.queue[m].settled[w].val();
                if self.look_ahead.val() {
                    self.channel[m].route[w].next = self.queue[m].front[w].val();
                }
            }
            for ports in self._ports..(self._ports + 1) {
                for in_class in self._in_class..(self._in_class + 1) {
                    for o in 0..self._ports {
                        self.channel[m].free[o].next = self.free[m / in_class * ports + o].val();
                        self.channel[m].preferred[o].next =
                            self.preferred[m / in_class * ports + o].val();
                        self.channel[m].has_room[o].next =
                            self.has_room[m / in_class * ports + o].val();
                        self.channel[m].granted[o].next = self.granted[m * ports + o].val();
                        self.wanted[m * ports + o].next = self.channel[m].wanted[o].val();
                    }
                }
            }
            self.request.next = self.request.val() | self.channel[m].request.val();
            self.speculative.next = self.speculative.val() | self.channel[m].speculative.val();
        }

        // Of the channels that asked for the port, one gets it.
        self.contenders.next = 0.into();
        for m in 0..self.channel.len() {
            self.asked.next = self.channel[m].request.val();
            if self.speculation.val() && !self.request.val().any() {
                self.asked.next = self.channel[m].speculative.val();
            }
            self.contenders.next = self
                .contenders
                .val()
                .replace_bit(m, (self.asked.val() & self.grant.val()).any());
        }
        self.arbiter.requests[0].next = self.contenders.val();
        self.arbiter.advance.next = (self.grant.val() & self.turns.val()).any();

        self.any_arrives.next = false;
        self.stores.next = false;
        self.sends.next = false;
        self.fetches.next = false;
        self.write_base.next = 0.into();
        self.write_slot.next = 0.into();
        self.read_address.next = 0.into();
        self.sent_channel.next = 0.into();
        self.sent_tail.next = false;
        self.bypassed.d.next = false;
        for m in 0..self.channel.len() {
            self.any_arrives.next = self.any_arrives.val() || self.arrives[m].val();
            self.stores.next = self.stores.val() || self.queue[m].stores.val();
            if m == 0 || self.arrives[m].val() {
                self.write_base.next = self.base[m].val();
                self.write_slot.next = self.queue[m].write_slot.val();
            }

            self.pop.next = self.arbiter.grants[0].val().get_bit(m)
                && (!self.speculation.val()
                    || (self.channel[m].usable.val() & self.grant.val()).any());
            self.queue[m].pop.next = self.pop.val();
            self.channel[m].pop.next = self.pop.val();
            self.freed[m].clock.next = self.clock.val();
            self.freed[m].d.next = self.pop.val();
            self.credit[m].next = self.freed[m].q.val();
            self.sends.next = self.sends.val() || self.pop.val();
            self.fetches.next = self.fetches.val() || self.queue[m].fetches.val();
            if m == 0 || self.arbiter.grants[0].val().get_bit(m) {
                self.read_address.next = self.base[m].val() | self.queue[m].read_slot.val();
                self.sent_channel.next = self.channel[m].onward.val();
                self.sent_tail.next = self.queue[m].front[0].val().get_bit(0);
            }
            if self.pop.val() && !self.queue[m].buffered.val() {
                self.bypassed.d.next = true;
            }
        }
        self.sent_port.next = self.grant.val();
        if self.speculation.val() && !self.sends.val() {
            self.sent_port.next = 0.into();
        }

        self.controls.write.next = self.stores.val();
        self.controls.write_address.next = self.write_base.val() | self.write_slot.val();
        self.controls.read.next = self.fetches.val();
        self.controls.read_address.next = self.read_address.val();
        for w in 0..self.control.len() {
            self.controls.write_data[w].next = self.control[w].val();
        }
        self.flits.write.next = self.any_arrives.val();
        self.flits.write_address.next =
            self.write_base.val() | ((self.write_slot.val() + 1) & self.slot_mask.val());
        self.flits.read.next = self.sends.val();
        self.flits.read_address.next = self.read_address.val();
        for w in 0..self.flit.len() {
            self.flits.write_data[w].next = self.arriving[w].val();
            self.latest[w].clock.next = self.clock.val();
            self.latest[w].d.next = self.latest[w].q.val();
            if self.any_arrives.val() {
                self.latest[w].d.next = self.arriving[w].val();
            }
            self.flit[w].next = self.flits.read_data[w].val();
            if self.bypass.val() && self.bypassed.q.val() {
                self.flit[w].next = self.latest[w].q.val();
            }
        }
    }
}
