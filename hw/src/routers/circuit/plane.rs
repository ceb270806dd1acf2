//! Everything that one message class has to itself in an S-cube's node.

use super::allocator::Allocator;
use super::crossbar::Crossbar;
use super::inlet::Inlet;
use super::interfaces::{Beat, CircuitIn, CircuitOut, Claim, Flow, Tenure};
use super::outlet::Outlet;
use super::path::Path;
use super::sink::Sink;
use super::sizes::Sizes;
use super::source::Source;
use crate::cells::{StreamIn, StreamOut};
use crate::cells::{repeated, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Plane {
    pub clock: Signal<In, ClockReset>,
    /// This node's number.
    pub address: Signal<In, Bits<16>>,
    /// A mask of the dimensions in which this node has a link.
    pub links: Signal<In, Bits<16>>,
    /// AXI4-Stream into the network.
    pub s_axis: StreamIn,
    /// AXI4-Stream out of the network.
    pub m_axis: StreamOut,
    /// The control wires of one incoming link.
    pub rx: Vec<CircuitIn>,
    /// The data wires of one incoming link.
    pub rx_data: Vec<Signal<In, Bits<32>>>,
    /// The control wires of one outgoing link.
    pub tx: Vec<CircuitOut>,
    /// This class has a phit and a credit for that link.
    pub asks: Vec<Signal<Out, Bit>>,
    /// What it would send there.
    pub phit: Vec<Signal<Out, Bits<32>>>,
    /// It has that link's data wires in this cycle.
    pub turn: Vec<Signal<In, Bit>>,
    source: Source,
    inlet: Vec<Inlet>,
    path: Vec<Path>,
    allocator: Allocator,
    crossbar: Crossbar,
    outlet: Vec<Outlet>,
    sink: Sink,
    grown: Signal<Local, Bits<32>>,
    completed: Signal<Local, Bits<32>>,
    origin: Origin,
}

impl Plane {
    pub fn new(sizes: &Sizes) -> Self {
        let links = sizes.dimensions() as usize;
        Self {
            clock: Signal::default(),
            address: Signal::default(),
            links: Signal::default(),
            s_axis: StreamIn::default(),
            m_axis: StreamOut::default(),
            rx: signals(links),
            rx_data: signals(links),
            tx: signals(links),
            asks: signals(links),
            phit: signals(links),
            turn: signals(links),
            source: Source::new(sizes),
            inlet: repeated(links, || Inlet::new(sizes)),
            path: (0..=links)
                .map(|port| Path::new(sizes, port == links))
                .collect(),
            allocator: Allocator::new(sizes),
            crossbar: Crossbar::new(links + 1),
            outlet: repeated(links, || Outlet::new(sizes)),
            sink: Sink::new(sizes),
            grown: Signal::default(),
            completed: Signal::default(),
            origin: Origin::documented::<Self>(
                "One message class's stream port, circuits and crossbar.",
            ),
        }
    }
}

impl Logic for Plane {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, source, allocator, sink);
        StreamIn::link(&mut self.s_axis, &mut self.source.s_axis);
        StreamOut::link(&mut self.m_axis, &mut self.sink.m_axis);

        self.grown.next = 0.into();
        self.completed.next = 0.into();
        for l in 0..self.inlet.len() {
            self.inlet[l].clock.next = self.clock.val();
            self.inlet[l].hold.next = self.rx[l].hold.val();
            self.inlet[l].valid.next = self.rx[l].valid.val();
            self.inlet[l].data.next = self.rx_data[l].val();
            Flow::join(&mut self.inlet[l].flow, &mut self.path[l].incoming);
            self.rx[l].credit.next = self.inlet[l].credit.val();
            self.rx[l].busy.next = self.path[l].busy.val();
            self.rx[l].grown.next = self.path[l].grown.val();
            self.rx[l].completed.next = self.path[l].completed.val();
            self.rx[l].broken.next = self.path[l].broken.val();

            CircuitOut::link(&mut self.tx[l], &mut self.outlet[l].tx);
            self.asks[l].next = self.outlet[l].asks.val();
            self.phit[l].next = self.outlet[l].phit.val();
            self.outlet[l].turn.next = self.turn[l].val();
            self.grown.next = self.grown.val().replace_bit(l, self.tx[l].grown.val());
        }

        for processor in self.inlet.len()..self.path.len() {
            self.source.busy.next = self.path[processor].busy.val();
            Flow::join(&mut self.source.flow, &mut self.path[processor].incoming);
        }

        for p in 0..self.path.len() {
            self.path[p].clock.next = self.clock.val();
            self.path[p].address.next = self.address.val();
            self.path[p].links.next = self.links.val();
            self.path[p].first_destination.next = self.source.destination.val();
            self.path[p].owns.next = self.crossbar.owning.val().get_bit(p);
            self.path[p].next_grown.next = self.crossbar.inputs_grown.val().get_bit(p);
            self.path[p].next_completed.next = self.crossbar.inputs_completed.val().get_bit(p);
            Claim::join(&mut self.path[p].claim, &mut self.allocator.claim[p]);
            Flow::join(&mut self.path[p].outgoing, &mut self.crossbar.from[p]);

            Beat::join(&mut self.path[p].beat, &mut self.sink.beat[p]);
        }
        for p in 0..self.outlet.len() {
            self.outlet[p].clock.next = self.clock.val();
            Tenure::join(&mut self.outlet[p].tenure, &mut self.allocator.tenure[p]);
            Flow::join(&mut self.crossbar.to[p], &mut self.outlet[p].flow);
            self.crossbar.owner[p].next = self.outlet[p].tenure.owner.val();
            self.completed.next = self
                .completed
                .val()
                .replace_bit(p, self.outlet[p].is_completed.val());
        }
        self.crossbar.outputs_grown.next = self.grown.val();
        self.crossbar.outputs_completed.next = self.completed.val();
    }
}
