//! One router: its inputs, its two allocators and its outputs.
//!
//! Every router of a machine is this same block; what tells it from the others is tied to constants.
//! Every output comes from a register, and an idle router changes no state.

use super::allocator::{Matcher, Matrix, Side};
use super::header::HEADER_WORDS;
use super::input::CrossbarInput;
use super::layout::Layout;
use super::output::{Outlet, OutputPort};
use super::route::{self, RouteUnit};
use super::wires::{HeaderIn, HeaderOut};
use crate::cells::{ChannelIn, ChannelOut, repeated, signals};
use crate::faults::SpareTables;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Router {
    pub clock: Signal<In, ClockReset>,
    /// This router's coordinates. Tie it to a constant.
    #[radix(16)]
    pub position: Signal<In, Bits<32>>,
    /// A mask of the ports that lead to terminals. Tie it to a constant.
    #[radix(16)]
    pub terminals: Signal<In, Bits<32>>,
    /// The cycles that one port's link takes for a flit, less one. Tie it to a constant.
    pub rest: Vec<Signal<In, Bits<16>>>,
    /// Port `p` leads to the nodes from bound `p` up to bound `p + 1`. Tie it to a constant.
    pub bound: Vec<Signal<In, Bits<17>>>,
    /// A word of this router's routing table. Tie it to a constant.
    #[radix(16)]
    pub routes: Vec<Signal<In, Bits<32>>>,
    /// One incoming channel, numbered by class, then virtual channel, then port.
    pub rx: Vec<ChannelIn>,
    /// The header of the flit at one port.
    pub rx_header: Vec<HeaderIn>,
    /// A word of data, numbered by word and then port.
    pub rx_data: Vec<Signal<In, Bits<32>>>,
    /// One outgoing channel, numbered by class, then virtual channel, then port.
    pub tx: Vec<ChannelOut>,
    /// The header of the flit at one port.
    pub tx_header: Vec<HeaderOut>,
    /// A word of data, numbered by word and then port.
    pub tx_data: Vec<Signal<Out, Bits<32>>>,
    /// The end of a reliable link has no room for more of one outgoing channel.
    pub tx_stop: Vec<Signal<In, Bit>>,
    /// The manager stores `service_data` at `service_address`.
    pub service_write_: Vec<Signal<In, Bit>>,
    /// 0 is the mask of dead links, 1 the bit of the newest spare, and the spare's table begins at 3.
    pub service_address_: Vec<Signal<In, Bits<16>>>,
    /// The word to store.
    pub service_data_: Vec<Signal<In, Bits<32>>>,
    /// To its terminals: the manager has said which links are down, so they may send.
    pub is_open_: Vec<Signal<Out, Bit>>,
    spares_: Vec<SpareTables>,
    route: Vec<RouteUnit>,
    input: Vec<CrossbarInput>,
    /// One for each class.
    channel_allocator: Vec<Matcher>,
    switch_allocator: Matcher,
    output: Vec<OutputPort>,
    outlet: Vec<Outlet>,
    /// A mask of one link's channels, or of one class's.
    channels: Signal<Local, Bits<32>>,
    /// The ports that a packet with a channel asks for. No speculation gets those.
    requested: Signal<Local, Bits<32>>,
    _sizes: Sizes,
    origin: Origin,
}

inputs!(
    Router: clock, position, terminals, rest, bound, routes, rx, rx_header, rx_data, tx, tx_stop,
    service_write_, service_address_, service_data_
);

struct Sizes {
    ports: usize,
    speedup: usize,
    virtual_channels: usize,
    channels: usize,
    control_words: usize,
    data_words: usize,
    flit_words: usize,
    service_words: usize,
    /// 1 if links have cells, and else 0.
    stops: usize,
}

impl Router {
    pub fn new(layout: &Layout) -> Self {
        let (ports, speedup, channels) = (layout.ports(), layout.speedup(), layout.channels());
        let (virtual_channels, flit_words) =
            (layout.virtual_channels(), layout.flit_widths().len());
        let (control_words, data_words) =
            (layout.control_masks(0).len(), flit_words - HEADER_WORDS);
        let joins = |input: usize, output: usize| layout.turns[input] >> output & 1 == 1;
        let all_channels = Side {
            words: ports,
            bits: virtual_channels,
        };
        let channel_requests = Matrix {
            rows: all_channels,
            columns: all_channels,
            can_ask: &|input, output| joins(input / virtual_channels, output / virtual_channels),
        };
        let switch_requests = Matrix {
            rows: Side {
                words: speedup,
                bits: ports,
            },
            columns: Side {
                words: 1,
                bits: ports,
            },
            can_ask: &|input, output| joins(input % ports, output),
        };
        let (services, stops) = (layout.service.iter().len(), usize::from(layout.has_cells()));
        let spares = |service| SpareTables::new(service, layout.fabric.spares(), ports as u32);
        let inputs = (0..layout.crossbar_inputs()).map(|it| CrossbarInput::new(layout, it % ports));
        Self {
            clock: Signal::default(),
            position: Signal::default(),
            terminals: Signal::default(),
            channels: Signal::default(),
            requested: Signal::default(),
            rest: signals(ports),
            bound: signals(route::bounds(layout)),
            routes: signals(route::table_words(layout)),
            rx: signals(channels * ports),
            rx_header: signals(ports),
            rx_data: signals(data_words * ports),
            tx: signals(channels * ports),
            tx_header: signals(ports),
            tx_data: signals(data_words * ports),
            tx_stop: signals(stops * channels * ports),
            service_write_: signals(services),
            service_address_: signals(services),
            service_data_: signals(services),
            is_open_: signals(services),
            spares_: layout.service.iter().map(spares).collect(),
            route: (0..ports)
                .map(|port| RouteUnit::new(layout, port))
                .collect(),
            input: inputs.collect(),
            channel_allocator: repeated(layout.classes(), || {
                Matcher::new(layout.router.channel_allocator, &channel_requests)
            }),
            switch_allocator: Matcher::new(layout.router.switch_allocator, &switch_requests),
            output: (0..ports)
                .map(|port| OutputPort::new(layout, port))
                .collect(),
            outlet: (0..ports).map(|port| Outlet::new(layout, port)).collect(),
            _sizes: Sizes {
                ports,
                speedup,
                virtual_channels,
                channels,
                control_words,
                data_words,
                flit_words,
                service_words: layout.service_words(),
                stops,
            },
            origin: Origin::documented::<Self>(
                "An input-queued router with virtual channels and credits.",
            ),
        }
    }
}

impl Logic for Router {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, switch_allocator);
        for i in 0..self.spares_.len() {
            self.spares_[i].clock.next = self.clock.val();
            self.spares_[i].write.next = self.service_write_[i].val();
            self.spares_[i].address.next = self.service_address_[i].val();
            self.spares_[i].data.next = self.service_data_[i].val();
            self.is_open_[i].next = self.spares_[i].is_open.val();
            for p in 0..self.route.len() {
                for w in 0..self._sizes.service_words {
                    self.route[p].tables[w].next = self.spares_[i].word[w].val();
                }
            }
        }
        for ports in self._sizes.ports..(self._sizes.ports + 1) {
            for speedup in self._sizes.speedup..(self._sizes.speedup + 1) {
                // From the links into the buffers.
                for p in 0..self._sizes.ports {
                    self.channels.next = 0.into();
                    for c in 0..self._sizes.channels {
                        self.channels.next = self
                            .channels
                            .val()
                            .replace_bit(c, self.rx[c * ports + p].valid.val());
                        self.input[c % speedup * ports + p].arrives[c / speedup].next =
                            self.rx[c * ports + p].valid.val();
                        self.rx[c * ports + p].credit.next =
                            self.input[c % speedup * ports + p].credit[c / speedup].val();
                    }
                    self.route[p].channel.next = self.channels.val();
                    self.route[p].tail.next = self.rx_header[p].tail.val();
                    self.route[p].route.next = self.rx_header[p].route.val();
                    self.route[p].waypoint.next = self.rx_header[p].waypoint.val();
                    self.route[p].position.next = self.position.val();
                    for b in 0..self.bound.len() {
                        self.route[p].bound[b].next = self.bound[b].val();
                    }
                    for w in 0..self.routes.len() {
                        self.route[p].routes[w].next = self.routes[w].val();
                    }
                    for o in 0..self._sizes.ports {
                        self.route[p].used_credits[o].next = self.output[o].used_credits.val();
                    }
                }
                for x in 0..self.input.len() {
                    self.input[x].clock.next = self.clock.val();
                    for w in 0..self._sizes.control_words {
                        self.input[x].control[w].next = self.route[x % ports].control[w].val();
                    }
                    self.input[x].arriving[0].next = self.rx_header[x % ports].route.val();
                    self.input[x].arriving[1].next = self.route[x % ports].next_waypoint.val();
                    self.input[x].arriving[2].next = self.rx_header[x % ports].label.val();
                    for w in 0..self._sizes.data_words {
                        self.input[x].arriving[w + 3].next =
                            self.rx_data[w * ports + x % ports].val();
                    }
                }

                // Channel allocation.
                for count in self._sizes.virtual_channels..(self._sizes.virtual_channels + 1) {
                    for k in 0..self.channel_allocator.len() {
                        self.channel_allocator[k].clock.next = self.clock.val();
                        for o in 0..self._sizes.ports {
                            for x in 0..self.input.len() {
                                self.input[x].free[k * ports + o].next =
                                    self.output[o].free[k].val();
                                self.input[x].preferred[k * ports + o].next =
                                    self.output[o].preferred[k].val();
                                self.input[x].has_room[k * ports + o].next =
                                    self.output[o].has_room[k].val();
                            }
                            self.channels.next = 0.into();
                            for p in 0..self._sizes.ports {
                                for v in 0..self._sizes.virtual_channels {
                                    self.channel_allocator[k].requests
                                        [(p * count + v) * ports + o]
                                        .next = self.input[v % speedup * ports + p].wanted
                                        [(k * count + v) / speedup * ports + o]
                                        .val();
                                    self.input[v % speedup * ports + p].granted
                                        [(k * count + v) / speedup * ports + o]
                                        .next = self.channel_allocator[k].grants
                                        [(p * count + v) * ports + o]
                                        .val();
                                    self.channels.next = self.channels.val()
                                        | self.channel_allocator[k].grants
                                            [(p * count + v) * ports + o]
                                            .val();
                                }
                            }
                            self.output[o].allocated[k].next = self.channels.val();
                        }
                    }
                }
            }

            // Switch allocation.
            self.requested.next = 0.into();
            for x in 0..self.input.len() {
                self.requested.next = self.requested.val() | self.input[x].request.val();
            }
            for x in 0..self.input.len() {
                self.switch_allocator.requests[x].next = self.input[x].request.val();
                if self.input[x].speculative.val().any() && !self.input[x].request.val().any() {
                    self.switch_allocator.requests[x].next =
                        self.input[x].speculative.val() & !self.requested.val();
                }
                self.input[x].grant.next = self.switch_allocator.grants[x].val();
            }

            // Through the crossbar to the links.
            for o in 0..self._sizes.ports {
                self.outlet[o].clock.next = self.clock.val();
                for words in self._sizes.flit_words..(self._sizes.flit_words + 1) {
                    for x in 0..self.input.len() {
                        self.outlet[o].wins[x].next = self.input[x].sent_port.val().get_bit(o);
                        self.outlet[o].channels[x].next = self.input[x].sent_channel.val();
                        self.outlet[o].tails[x].next = self.input[x].sent_tail.val();
                        for w in 0..self._sizes.flit_words {
                            self.outlet[o].flits[x * words + w].next = self.input[x].flit[w].val();
                        }
                    }
                }
                self.channels.next = 0.into();
                for c in 0..self._sizes.channels {
                    self.tx[c * ports + o].valid.next = self.outlet[o].tx_valid.val().get_bit(c);
                    self.channels.next = self
                        .channels
                        .val()
                        .replace_bit(c, self.tx[c * ports + o].credit.val());
                }
                self.tx_header[o].tail.next = self.outlet[o].tx_tail.val();
                self.tx_header[o].route.next = self.outlet[o].tx_flit[0].val();
                self.tx_header[o].waypoint.next = self.outlet[o].tx_flit[1].val();
                self.tx_header[o].label.next = self.outlet[o].tx_flit[2].val();
                for w in 0..self._sizes.data_words {
                    self.tx_data[w * ports + o].next = self.outlet[o].tx_flit[w + 3].val();
                }

                self.output[o].clock.next = self.clock.val();
                self.output[o].credit.next = self.channels.val();
                for i in 0..self._sizes.stops {
                    for c in 0..self._sizes.channels {
                        self.channels.next = self
                            .channels
                            .val()
                            .replace_bit(c, self.tx_stop[c * ports + o].val());
                    }
                    self.output[o].stop_[i].next = self.channels.val();
                }
                self.output[o].is_terminal.next = self.terminals.val().get_bit(o);
                self.output[o].rest.next = self.rest[o].val();
                self.output[o].sent.next = self.outlet[o].sent.val();
                self.output[o].sent_tail.next = self.outlet[o].sent_tail.val();
            }
        }
    }
}
