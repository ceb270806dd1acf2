//! What the routers of one kind, the nodes' or the switches', must have and need not.

use super::sizes::Sizes;
use crate::faults::{ServicePorts, SpareTables};
use crate::packet::NUMBER_BITS;
use crate::routing::Table;
use crate::topology::Formula;
use crate::{Blocking, Channel, Channels, End, Error, Fabric};
use ocube_netlist::ir::width_of;
use std::ops::Range;

pub(crate) enum Rule {
    Formula(Formula),
    Table(Table),
}

/// The ports of a router's switch are its channels, in the order of [`Channels`], and then the
/// processor's, if it is a node.
pub(crate) struct Layout {
    pub fabric: Fabric,
    pub sizes: Sizes,
    pub routers: Range<u32>,
    pub rule: Rule,
    /// For each input port, the channels by which its packets can leave.
    pub turns: Vec<u128>,
    /// The input channels that another router can send on.
    pub fed: u128,
    /// No packet has a choice of channels.
    pub is_deterministic: bool,
    pub keeps_order: bool,
    /// Present if there are spare channels.
    pub service: Option<ServicePorts>,
}

impl Layout {
    /// The nodes' layout, and the switches' if there are any.
    pub fn of(fabric: &Fabric, sizes: Sizes) -> Result<Vec<Self>, Error> {
        let graph = fabric.graph();
        let kinds = [0..graph.nodes(), graph.nodes()..graph.routers()]
            .into_iter()
            .filter(|routers| !routers.is_empty());
        let mut layouts = kinds
            .map(|routers| Self::new(fabric, sizes, routers))
            .collect::<Result<Vec<_>, _>>()?;
        for sender in 0..layouts.len() {
            let mut sent = layouts[sender].channels();
            sent.bits = layouts[sender].used();
            for router in layouts[sender].routers.clone() {
                for channel in sent.iter() {
                    if let Some(End { router, link }) = graph.far_end(router, channel.link) {
                        let receiver = &mut layouts[usize::from(router >= graph.nodes())];
                        receiver.fed |= 1 << receiver.channels().index(Channel { link, ..channel });
                    }
                }
            }
        }
        // A dead link gives its packets back to its own router.
        for layout in layouts.iter_mut().filter(|it| it.service.is_some()) {
            layout.fed |= layout.used();
        }
        Ok(layouts)
    }

    fn new(fabric: &Fabric, sizes: Sizes, routers: Range<u32>) -> Result<Self, Error> {
        let (first, graph) = (routers.start, fabric.graph());
        let channels = fabric.no_channels(first);
        let links = routers
            .clone()
            .fold(0, |links, router| links | graph.existing_links(router));
        let (rule, mut turns, is_deterministic): (_, Vec<_>, _) =
            match fabric.built_in.as_ref().zip(fabric.formula(first)) {
                Some((built_in, formula)) => {
                    let (existing, pairs) = (
                        channels.spread(links, 0..fabric.virtual_channels()),
                        built_in.ordered_pairs(),
                    );
                    let inputs = (0..channels.count())
                        .map(|index| Some(channels.channel(index)))
                        .chain([None]);
                    let turns = inputs.map(|input| built_in.turns(first, input, &pairs) & existing);
                    (
                        Rule::Formula(formula),
                        turns.collect(),
                        built_in.adaptive_channels(None).is_empty(),
                    )
                }
                None => {
                    let table = Table::new(fabric, routers.clone())?;
                    let (turns, is_deterministic) = (table.turns.clone(), table.is_deterministic);
                    (Rule::Table(table), turns, is_deterministic)
                }
            };
        // A packet may turn any way to a spare, and from there to a later one.
        let (native, spares) = (fabric.native_channels(), fabric.spares());
        for (input, turns) in (0..).zip(&mut turns).filter(|_| spares > 0) {
            let own = (input < channels.count()).then(|| channels.channel(input).virtual_channel);
            let spare = own.filter(|&own| own >= native);
            *turns = spare.map_or(*turns, |_| 0)
                | channels.spread(links, spare.unwrap_or(native)..native + spares);
        }
        if first > 0 {
            turns.pop();
        }

        Ok(Self {
            fabric: fabric.clone(),
            sizes,
            routers,
            rule,
            turns,
            fed: 0,
            is_deterministic,
            // Packets that a link gives back in mid-run have been overtaken.
            keeps_order: is_deterministic && (spares == 0 || fabric.blocking == Blocking::Worms),
            service: (spares > 0).then(|| ServicePorts::new(fabric, |node| fabric.position(node))),
        })
    }

    pub fn is_node(&self) -> bool {
        self.routers.start == 0
    }

    pub fn links(&self) -> usize {
        self.fabric.graph().links(self.routers.start) as usize
    }

    pub fn channels(&self) -> Channels {
        self.fabric.no_channels(self.routers.start)
    }

    /// The channel of a port, unless that is the processor's.
    pub fn channel(&self, port: usize) -> Option<Channel> {
        (port < self.channels().count() as usize).then(|| self.channels().channel(port as u32))
    }

    /// The spare that a port is, if it is one.
    pub fn spare(&self, port: usize) -> Option<u32> {
        self.channel(port)?
            .virtual_channel
            .checked_sub(self.fabric.native_channels())
    }

    /// The words behind its service port.
    pub fn service_words(&self) -> usize {
        (self.service.as_ref()).map_or(0, |it| SpareTables::words(it, self.fabric.spares()))
    }

    pub fn ports(&self) -> usize {
        self.turns.len()
    }

    /// The words in a mask of ports.
    pub fn port_words(&self) -> usize {
        self.ports().div_ceil(32)
    }

    /// The constants that mark off the ranges of nodes beyond a switch's links.
    pub fn bounds(&self) -> usize {
        match self.rule {
            Rule::Formula(Formula::Intervals {
                ranges: ranges @ 1..,
            }) => ranges as usize + 1,
            _ => 0,
        }
    }

    /// The output channels that a packet can take.
    pub fn used(&self) -> u128 {
        self.turns.iter().fold(0, |used, turns| used | turns)
    }

    /// Whether a packet can go from one port to another.
    pub fn joins(&self, input: usize, output: usize) -> bool {
        let is_fed = self.channel(input).is_none() || self.fed >> input & 1 == 1;
        is_fed && (self.channel(output).is_none() || self.turns[input] >> output & 1 == 1)
    }

    pub fn position_bits(&self) -> u32 {
        width_of(self.fabric.position(self.fabric.nodes() - 1))
    }

    /// Packets are numbered only where they can arrive out of order.
    pub fn number_bits(&self) -> u32 {
        if self.keeps_order { 0 } else { NUMBER_BITS }
    }
}
