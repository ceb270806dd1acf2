//! The communication processor of one node.
//!
//! Every node of a machine is this same block; `address` and `links` are tied to constants.
//! Every output comes from a register, and an idle router changes no state.

use super::ejector::Ejector;
use super::injector::Injector;
use super::interfaces::{Feed, Head, LinkIn, LinkOut, StreamIn, StreamOut};
use super::receiver::Receiver;
use super::route::Route;
use super::sender::Sender;
use super::switch::Switch;
use super::{constant, repeated};
use crate::{Network, Routing};
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

#[derive(LogicBlock)]
pub struct Router {
    pub clock: Signal<In, ClockReset>,
    pub address: Signal<In, Bits<16>>,
    /// The dimensions in which this node has a link.
    pub links: Signal<In, Bits<16>>,
    pub s_axis: StreamIn,
    pub m_axis: StreamOut,
    /// One of each for every dimension.
    pub rx: Vec<LinkIn>,
    pub tx: Vec<LinkOut>,
    injector: Injector,
    receiver: Vec<Receiver>,
    route: Vec<Route>,
    switch: Switch,
    ejector: Ejector,
    sender: Vec<Sender>,
    /// Element `k` is the mask of links whose FIFO holds fewer packets than `limit[k]`.
    spare: Vec<Signal<Local, Bits<16>>>,
    limit: Vec<Constant<Bits<5>>>,
    _links: usize,
    _levels: usize,
    origin: Origin,
}
inputs!(Router: clock, address, links, s_axis, m_axis, rx, tx);

impl Router {
    pub fn new(network: &Network) -> Self {
        let cube = network.cube();
        let (dimensions, links) = (cube.dimensions(), cube.dimensions() as usize);
        let limits: Vec<u32> = match network.routing {
            Routing::Ordered => Vec::new(),
            Routing::Adaptive => (1..=network.queue).rev().collect(),
        };
        // Port 0 of the switch is the processor's, and reaches and is reached by every other.
        let to_links =
            (0..dimensions).map(|leaving| cube.turns_into(leaving, network.routing) << 1 | 1);
        let reaches: Vec<u32> = [mask(dimensions + 1)].into_iter().chain(to_links).collect();
        Self {
            clock: Signal::default(),
            address: Signal::default(),
            links: Signal::default(),
            s_axis: StreamIn::default(),
            m_axis: StreamOut::default(),
            rx: repeated(links, LinkIn::default),
            tx: repeated(links, LinkOut::default),
            injector: Injector::new(network),
            receiver: repeated(links, || Receiver::new(network)),
            route: repeated(links + 1, || Route::new(dimensions, limits.len())),
            switch: Switch::new(&reaches),
            ejector: Ejector::new(network),
            sender: repeated(links, || Sender::new(network)),
            spare: repeated(limits.len(), Signal::default),
            _links: links,
            _levels: limits.len(),
            limit: limits.into_iter().map(constant).collect(),
            origin: Origin::of::<Self>(
                "The communication processor of one node: an AXI4-Stream port, and one link in
                 each dimension of the cube.",
            ),
        }
    }
}

impl Logic for Router {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, injector, switch, ejector);

        self.injector.address.next = self.address.val();
        StreamIn::link(&mut self.s_axis, &mut self.injector.s_axis);
        Head::join(&mut self.injector.head, &mut self.switch.head[0]);
        self.route[0].header.next = self.injector.head.word.val();
        Feed::join(&mut self.switch.feed[0], &mut self.ejector.feed);
        StreamOut::link(&mut self.m_axis, &mut self.ejector.m_axis);

        for d in 0..self._links {
            self.receiver[d].clock.next = self.clock.val();
            LinkIn::link(&mut self.rx[d], &mut self.receiver[d].rx);
            Head::join(&mut self.receiver[d].head, &mut self.switch.head[d + 1]);
            self.route[d + 1].header.next = self.receiver[d].head.word.val();

            self.sender[d].clock.next = self.clock.val();
            Feed::join(&mut self.switch.feed[d + 1], &mut self.sender[d].feed);
            LinkOut::link(&mut self.tx[d], &mut self.sender[d].tx);
        }

        for k in 0..self._levels {
            self.spare[k].next = 0.into();
            for d in 0..self._links {
                self.spare[k].next = self.spare[k]
                    .val()
                    .replace_bit(d, self.sender[d].packets.val() < self.limit[k].val());
            }
        }

        for i in 0..(self._links + 1) {
            self.route[i].address.next = self.address.val();
            self.route[i].links.next = self.links.val();
            for k in 0..self._levels {
                self.route[i].spare[k].next = self.spare[k].val();
            }
            self.switch.choice[i].next = self.route[i].choice.val();
        }
    }
}
