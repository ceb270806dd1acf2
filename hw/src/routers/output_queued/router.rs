//! The communication processor of a node that sends packets, or a switch of a tree or butterfly.
//!
//! Every node of a machine is this same block; what tells it from the others is tied to constants.
//! Every output comes from a register, and an idle router changes no state. Message classes share
//! the links' data wires and nothing else.

use super::buffer::InputBuffer;
use super::ejector::Ejector;
use super::injector::Injector;
use super::interfaces::{Feed, Offer, Request};
use super::layout::{Layout, Rule};
use super::queue::OutputQueue;
use super::receiver::Receiver;
use super::route::Route;
use super::sender::Sender;
use super::switch::Switch;
use crate::cells::{ChannelIn, ChannelOut, Head, StreamIn, StreamOut};
use crate::cells::{constant, repeated, signals};
use crate::faults::SpareTables;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Router {
    pub clock: Signal<In, ClockReset>,
    /// This node's number. Tie it to a constant.
    pub address: Signal<In, Bits<16>>,
    /// How headers name this node. Tie it to a constant.
    pub position: Signal<In, Bits<16>>,
    /// A mask of the links that exist, among the first 16. Tie it to a constant.
    #[radix(16)]
    pub links: Signal<In, Bits<16>>,
    /// Link `l` leads to the nodes from bound `l` up to bound `l + 1`. Tie it to a constant.
    pub bound: Vec<Signal<In, Bits<17>>>,
    /// A word of this router's routing table. Tie it to a constant.
    #[radix(16)]
    pub routes: Vec<Signal<In, Bits<32>>>,
    /// AXI4-Stream into the network.
    pub s_axis_: Vec<StreamIn>,
    /// AXI4-Stream out of the network.
    pub m_axis_: Vec<StreamOut>,
    /// AXI4-Stream into the network, for replies.
    pub s_reply_: Vec<StreamIn>,
    /// AXI4-Stream out of the network, for replies.
    pub m_reply_: Vec<StreamOut>,
    /// The phit on one incoming link.
    pub rx_data: Vec<Signal<In, Bits<32>>>,
    /// The phit on one outgoing link.
    pub tx_data: Vec<Signal<Out, Bits<32>>>,
    /// One incoming channel, numbered by class, then virtual channel, then link.
    pub rx: Vec<ChannelIn>,
    /// One outgoing channel, numbered by class, then virtual channel, then link.
    pub tx: Vec<ChannelOut>,
    /// The end of a reliable link has no room for more of one outgoing channel.
    pub tx_stop: Vec<Signal<In, Bit>>,
    /// The manager stores `service_data` at `service_address`.
    pub service_write_: Vec<Signal<In, Bit>>,
    /// 0 is the mask of dead links, 1 the bit of the newest spare, and 2 the links to prefer. The spares' tables follow.
    pub service_address_: Vec<Signal<In, Bits<16>>>,
    /// The word to store.
    pub service_data_: Vec<Signal<In, Bits<32>>>,
    spares_: Vec<SpareTables>,
    injector: Vec<Injector>,
    receiver: Vec<Receiver>,
    buffer: Vec<InputBuffer>,
    route: Vec<Route>,
    switch: Vec<Switch>,
    queue: Vec<OutputQueue>,
    sender: Vec<Sender>,
    ejector: Vec<Ejector>,
    /// For each level of a queue's `spare`, the mask of one class's queues that reach it.
    spare: Vec<Signal<Local, Bits<32>>>,
    /// The row of `routes` that each port looks in.
    row: Vec<Constant<Bits<8>>>,
    _sizes: Sizes,
    origin: Origin,
}
inputs!(
    Router: clock, address, position, links, bound, routes,
    s_axis_, m_axis_, s_reply_, m_reply_, rx_data, rx, tx, tx_stop,
    service_write_, service_address_, service_data_
);

struct Sizes {
    links: usize,
    /// Of one link, in all classes.
    shares: usize,
    /// These three are of one class.
    channels: usize,
    ports: usize,
    words: usize,
    levels: usize,
    rows: usize,
    row_words: usize,
    service_words: usize,
}

impl Router {
    pub fn new(layout: &Layout) -> Self {
        let (sizes, links, ports) = (&layout.sizes, layout.links(), layout.ports());
        let (classes, channels) = (
            layout.fabric.classes() as usize,
            layout.channels().count() as usize,
        );
        let shares = classes * layout.fabric.virtual_channels() as usize;
        let (words, levels) = (layout.port_words(), OutputQueue::levels(layout));
        let streams = if layout.is_node() { classes } else { 0 };
        let (rows, row_words, row) = match &layout.rule {
            Rule::Table(table) => (table.rows(), table.row_words(), table.row_of.clone()),
            Rule::Formula(_) => (0, 0, Vec::new()),
        };
        let services = layout.service.iter().len();
        let spares = |service| SpareTables::new(service, layout.fabric.spares(), links as u32);
        let in_each_class = |count: usize| (0..classes).flat_map(move |_| 0..count);
        Self {
            clock: Signal::default(),
            address: Signal::default(),
            position: Signal::default(),
            links: Signal::default(),
            bound: signals(layout.bounds()),
            routes: signals(rows * row_words),
            s_axis_: signals(streams.min(1)),
            m_axis_: signals(streams.min(1)),
            s_reply_: signals(streams / 2),
            m_reply_: signals(streams / 2),
            rx_data: signals(links),
            tx_data: signals(links),
            rx: signals(classes * channels),
            tx: signals(classes * channels),
            tx_stop: signals(usize::from(sizes.has_cells) * classes * channels),
            service_write_: signals(services),
            service_address_: signals(services),
            service_data_: signals(services),
            spares_: layout.service.iter().map(spares).collect(),
            injector: repeated(streams, || Injector::new(layout)),
            receiver: repeated(links, || Receiver::new(sizes, shares)),
            buffer: in_each_class(channels)
                .map(|port| InputBuffer::new(layout, port))
                .collect(),
            route: in_each_class(ports)
                .map(|port| Route::new(layout, port, levels))
                .collect(),
            switch: repeated(classes, || Switch::new(layout)),
            queue: in_each_class(channels)
                .map(|port| OutputQueue::new(layout, port))
                .collect(),
            sender: repeated(links, || Sender::new(sizes, shares)),
            ejector: repeated(streams, || Ejector::new(layout)),
            spare: signals(levels * words),
            row: row.into_iter().map(constant).collect(),
            _sizes: Sizes {
                links,
                shares,
                channels,
                ports,
                words,
                levels,
                rows,
                row_words,
                service_words: layout.service_words(),
            },
            origin: Origin::documented::<Self>(match layout.is_node() {
                true => {
                    "The communication processor of one node: its AXI4-Stream ports and its links."
                }
                false => "A switch: a communication processor with links alone.",
            }),
        }
    }
}

impl Logic for Router {
    #[hdl_gen]
    fn update(&mut self) {
        for k in 0..self.s_axis_.len() {
            StreamIn::link(&mut self.s_axis_[k], &mut self.injector[k].s_axis);
            StreamOut::link(&mut self.m_axis_[k], &mut self.ejector[k].m_axis);
        }
        for k in 0..self.s_reply_.len() {
            StreamIn::link(&mut self.s_reply_[k], &mut self.injector[k + 1].s_axis);
            StreamOut::link(&mut self.m_reply_[k], &mut self.ejector[k + 1].m_axis);
        }

        for degree in self._sizes.links..(self._sizes.links + 1) {
            for l in 0..self._sizes.links {
                self.receiver[l].clock.next = self.clock.val();
                self.receiver[l].rx_data.next = self.rx_data[l].val();
                self.sender[l].clock.next = self.clock.val();
                self.tx_data[l].next = self.sender[l].tx_data.val();
                for s in 0..self._sizes.shares {
                    self.receiver[l].rx_valid[s].next = self.rx[s * degree + l].valid.val();
                    self.buffer[s * degree + l].write.next = self.receiver[l].write[s].val();
                    self.buffer[s * degree + l].word.next = self.receiver[l].word.val();
                    Offer::join(
                        &mut self.queue[s * degree + l].offer,
                        &mut self.sender[l].offer[s],
                    );
                    self.tx[s * degree + l].valid.next = self.sender[l].tx_valid[s].val();
                }
            }
        }
        for degree in self._sizes.links..(self._sizes.links + 1) {
            for c in 0..self.tx_stop.len() {
                self.sender[c % degree].stop[c / degree].next = self.tx_stop[c].val();
            }
        }
        for i in 0..self.spares_.len() {
            self.spares_[i].clock.next = self.clock.val();
            self.spares_[i].write.next = self.service_write_[i].val();
            self.spares_[i].address.next = self.service_address_[i].val();
            self.spares_[i].data.next = self.service_data_[i].val();
            for p in 0..self.route.len() {
                self.route[p].is_open_[i].next = self.spares_[i].is_open.val();
                for w in 0..self._sizes.service_words {
                    self.route[p].tables[w].next = self.spares_[i].word[w].val();
                }
            }
        }
        for c in 0..self.rx.len() {
            self.buffer[c].clock.next = self.clock.val();
            self.rx[c].credit.next = self.buffer[c].credit.val();
            self.queue[c].clock.next = self.clock.val();
            self.queue[c].credit.next = self.tx[c].credit.val();
        }

        for channels in self._sizes.channels..(self._sizes.channels + 1) {
            for ports in self._sizes.ports..(self._sizes.ports + 1) {
                for k in 0..self.injector.len() {
                    self.injector[k].clock.next = self.clock.val();
                    self.injector[k].address.next = self.address.val();
                    Head::join(
                        &mut self.injector[k].head,
                        &mut self.switch[k].head[channels],
                    );
                    Request::join(
                        &mut self.injector[k].request,
                        &mut self.switch[k].request_[0],
                    );
                    self.route[k * ports + channels].header.next = self.injector[k].bound_for.val();
                    self.ejector[k].clock.next = self.clock.val();
                    Feed::join(
                        &mut self.switch[k].feed[channels],
                        &mut self.ejector[k].feed,
                    );
                }
                for k in 0..self.switch.len() {
                    self.switch[k].clock.next = self.clock.val();
                    for c in 0..self._sizes.channels {
                        Head::join(
                            &mut self.buffer[k * channels + c].head,
                            &mut self.switch[k].head[c],
                        );
                        self.route[k * ports + c].header.next =
                            self.buffer[k * channels + c].head.word.val();
                        Feed::join(
                            &mut self.switch[k].feed[c],
                            &mut self.queue[k * channels + c].feed,
                        );
                    }

                    for words in self._sizes.words..(self._sizes.words + 1) {
                        for s in 0..self.spare.len() {
                            self.spare[s].next = 0.into();
                        }
                        for v in 0..self._sizes.levels {
                            for c in 0..self._sizes.channels {
                                self.spare[v * words + c / 32].next =
                                    self.spare[v * words + c / 32].val().replace_bit(
                                        c & 31,
                                        self.queue[k * channels + c].spare[v].val(),
                                    );
                            }
                        }
                        for p in 0..self._sizes.ports {
                            for s in 0..self.spare.len() {
                                self.route[k * ports + p].spare[s].next = self.spare[s].val();
                            }
                            for w in 0..self._sizes.words {
                                self.switch[k].choice[p * words + w].next =
                                    self.route[k * ports + p].choice[w].val();
                            }
                        }
                    }
                }

                for row_words in self._sizes.row_words..(self._sizes.row_words + 1) {
                    for p in 0..self.route.len() {
                        self.route[p].position.next = self.position.val();
                        self.route[p].links.next = self.links.val();
                        for b in 0..self.bound.len() {
                            self.route[p].bound[b].next = self.bound[b].val();
                        }
                        for r in 0..self._sizes.rows {
                            if self.row[p % ports].val().index() == r {
                                for w in 0..self._sizes.row_words {
                                    self.route[p].row[w].next =
                                        self.routes[r * row_words + w].val();
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}
