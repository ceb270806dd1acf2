//! The communication processor of one node of an S-cube.
//!
//! Every output comes from a register, and an idle router changes no state. Each message class
//! reserves links for itself; where both have a phit for one link, they take turns.

use super::interfaces::{CircuitIn, CircuitOut};
use super::plane::Plane;
use super::sizes::Sizes;
use crate::cells::{StreamIn, StreamOut};
use crate::cells::{repeated, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct CircuitRouter {
    pub clock: Signal<In, ClockReset>,
    /// This node's number. Tie it to a constant.
    pub address: Signal<In, Bits<16>>,
    /// A mask of the dimensions in which this node has a link. Tie it to a constant.
    #[radix(16)]
    pub links: Signal<In, Bits<16>>,
    /// AXI4-Stream into the network.
    pub s_axis: StreamIn,
    /// AXI4-Stream out of the network.
    pub m_axis: StreamOut,
    /// AXI4-Stream into the network, for replies.
    pub s_reply_: Vec<StreamIn>,
    /// AXI4-Stream out of the network, for replies.
    pub m_reply_: Vec<StreamOut>,
    /// The phit on one incoming link.
    pub rx_data: Vec<Signal<In, Bits<32>>>,
    /// The phit on one outgoing link.
    pub tx_data: Vec<Signal<Out, Bits<32>>>,
    /// One class's share of an incoming link, numbered by class, then link.
    pub rx: Vec<CircuitIn>,
    /// One class's share of an outgoing link, numbered by class, then link.
    pub tx: Vec<CircuitOut>,
    plane: Vec<Plane>,
    data: Vec<Register<Bits<32>>>,
    reply_goes: Signal<Local, Bit>,
    origin: Origin,
}
inputs!(CircuitRouter: clock, address, links, s_axis, m_axis, s_reply_, m_reply_, rx_data, rx, tx);

impl CircuitRouter {
    pub fn new(sizes: &Sizes) -> Self {
        let (links, classes) = (sizes.dimensions() as usize, sizes.classes as usize);
        Self {
            clock: Signal::default(),
            address: Signal::default(),
            links: Signal::default(),
            s_axis: StreamIn::default(),
            m_axis: StreamOut::default(),
            s_reply_: signals(classes - 1),
            m_reply_: signals(classes - 1),
            rx_data: signals(links),
            tx_data: signals(links),
            rx: signals(classes * links),
            tx: signals(classes * links),
            plane: repeated(classes, || Plane::new(sizes)),
            data: repeated(links, || Register::narrow(sizes.link_width, 0)),
            reply_goes: Signal::default(),
            origin: Origin::documented::<Self>(
                "The communication processor of one node of an S-cube: its AXI4-Stream ports
                 and its links.",
            ),
        }
    }
}

impl Logic for CircuitRouter {
    #[hdl_gen]
    fn update(&mut self) {
        StreamIn::link(&mut self.s_axis, &mut self.plane[0].s_axis);
        StreamOut::link(&mut self.m_axis, &mut self.plane[0].m_axis);
        for k in 0..self.s_reply_.len() {
            StreamIn::link(&mut self.s_reply_[k], &mut self.plane[k + 1].s_axis);
            StreamOut::link(&mut self.m_reply_[k], &mut self.plane[k + 1].m_axis);
        }
        for degree in self.data.len()..(self.data.len() + 1) {
            for k in 0..self.plane.len() {
                self.plane[k].clock.next = self.clock.val();
                self.plane[k].address.next = self.address.val();
                self.plane[k].links.next = self.links.val();
                for l in 0..self.data.len() {
                    CircuitIn::link(&mut self.rx[k * degree + l], &mut self.plane[k].rx[l]);
                    CircuitOut::link(&mut self.tx[k * degree + l], &mut self.plane[k].tx[l]);
                    self.plane[k].rx_data[l].next = self.rx_data[l].val();
                }
            }
        }

        self.reply_goes.next = false;
        for l in 0..self.data.len() {
            self.data[l].clock.next = self.clock.val();
            self.data[l].d.next = self.data[l].q.val();
            if self.plane[0].asks[l].val() {
                self.data[l].d.next = self.plane[0].phit[l].val();
            }
            for k in 1..self.plane.len() {
                self.reply_goes.next = self.plane[k].asks[l].val()
                    && !(self.plane[0].asks[l].val() && self.plane[k].tx[l].valid.val());
                self.plane[k].turn[l].next = self.reply_goes.val();
                if self.reply_goes.val() {
                    self.data[l].d.next = self.plane[k].phit[l].val();
                }
            }
            self.plane[0].turn[l].next = !self.reply_goes.val();
            self.tx_data[l].next = self.data[l].q.val();
        }
    }
}
