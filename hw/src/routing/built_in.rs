//! Ordered, adaptive and escape routing: how a topology's paths are put on virtual channels.

use super::{Channel, Channels, RoutingRelation};
use crate::packet::ADDRESS_BITS;
use crate::topology::{Formula, Grid};
use crate::{Blocking, Graph, Routing};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// Spare ordered channels are shared out by this many bits of the destination's hash. All packets
/// for one destination then use the same channels, and stay in order.
pub(crate) const CHANNEL_HASH_BITS: u32 = 3;

/// The first virtual channels carry the ordered path, and the rest are adaptive.
pub(crate) struct BuiltIn {
    graph: Arc<dyn Graph>,
    grid: Option<Grid>,
    has_datelines: bool,
    pub ordered_channels: u32,
    virtual_channels: u32,
    /// Whether a packet on an escape channel may go back to an adaptive one.
    rejoins: bool,
}

impl BuiltIn {
    pub fn needed_channels(graph: &dyn Graph, routing: &Routing) -> u32 {
        let ordered = 1 + u32::from(graph.has_datelines());
        match routing {
            Routing::Adaptive => 1,
            Routing::Escape if !graph.has_single_paths() => ordered + 1,
            _ => ordered,
        }
    }

    pub fn new(
        graph: Arc<dyn Graph>,
        routing: &Routing,
        virtual_channels: u32,
        blocking: Blocking,
    ) -> Self {
        let ordered_channels = match routing {
            _ if graph.has_single_paths() => virtual_channels,
            Routing::Adaptive => 0,
            Routing::Escape => {
                Self::needed_channels(&*graph, &Routing::Ordered).min(virtual_channels)
            }
            _ => virtual_channels,
        };
        Self {
            grid: match graph.formula(0) {
                Some(Formula::Grid(grid)) => Some(grid),
                _ => None,
            },
            has_datelines: graph.has_datelines(),
            ordered_channels,
            virtual_channels,
            // A worm that came back would tie escape channels together out of order. On a graph the
            // ordered path can lead away, so a packet that came back could go round for ever.
            rejoins: blocking != Blocking::Worms && graph.formula(0).is_some(),
            graph,
        }
    }

    pub fn is_safe(&self) -> bool {
        self.ordered_channels > u32::from(self.has_datelines)
    }

    /// Whether a packet may take a link that leads no nearer. It looks at every pair of nodes.
    pub fn misroutes(&self) -> bool {
        let graph = &*self.graph;
        let strays = |from, to| {
            let next = super::ones(graph.adaptive(from, to, None))
                .filter_map(|link| graph.far_end(from, link));
            next.filter(|it| it.router < graph.nodes())
                .any(|it| graph.distance(it.router, to) >= graph.distance(from, to))
        };
        let nodes = || 0..graph.nodes();
        self.ordered_channels == 0
            && nodes().any(|from| nodes().any(|to| from != to && strays(from, to)))
    }

    /// The virtual channels that a packet from `input` may take on any suitable link.
    pub fn adaptive_channels(&self, input: Option<Channel>) -> Range<u32> {
        match input {
            Some(input) if input.virtual_channel < self.ordered_channels && !self.rejoins => 0..0,
            _ => self.ordered_channels..self.virtual_channels,
        }
    }

    /// The ordered path's virtual channel. Most paths cross no dateline, so their share is the
    /// larger.
    pub fn ordered_channel(&self, hash: u32, before_dateline: bool) -> Option<u32> {
        let before = if self.has_datelines {
            self.ordered_channels / 2
        } else {
            0
        };
        match before_dateline && before > 0 {
            true => Some(hash % before),
            false => Some(before + hash.checked_rem(self.ordered_channels - before)?),
        }
    }

    fn hash(&self, destination: u32) -> u32 {
        let position = self
            .grid
            .map_or(destination, |grid| grid.position(destination));
        let fields = (0..ADDRESS_BITS).step_by(CHANNEL_HASH_BITS as usize);
        fields.fold(0, |hash, shift| hash ^ position >> shift) % (1 << CHANNEL_HASH_BITS)
    }

    /// For each hash that a node has, the ordered channels of packets to it.
    pub fn ordered_pairs(&self) -> Vec<[u32; 2]> {
        let hashes = (0..self.graph.nodes()).fold(0, |hashes, node| hashes | 1 << self.hash(node));
        let pair = |hash| {
            Some([
                self.ordered_channel(hash, true)?,
                self.ordered_channel(hash, false)?,
            ])
        };
        super::ones(hashes).filter_map(pair).collect()
    }

    /// At least the channels by which a packet from `input` can leave routers of this one's kind.
    pub fn turns(&self, router: u32, input: Option<Channel>, ordered_pairs: &[[u32; 2]]) -> u128 {
        let channels = Channels::none(self.graph.links(router), self.virtual_channels);
        let may_reverse =
            self.ordered_channels == 0 && self.grid.is_some_and(|grid| grid.lines[0].wraps);
        let onward = input
            .filter(|_| !may_reverse)
            .map_or(u128::MAX, |input| !(1 << input.link));
        let on_path = input.filter(|input| input.virtual_channel < self.ordered_channels);
        let ordered = on_path.map_or(onward, |input| self.graph.ordered_turns(router, input.link));
        let pairs = ordered_pairs
            .iter()
            .filter(|pair| on_path.is_none_or(|input| pair.contains(&input.virtual_channel)));
        channels.spread(ordered, pairs.flatten().copied())
            | channels.spread(onward, self.adaptive_channels(input))
    }
}

impl RoutingRelation for BuiltIn {
    fn route(&self, router: u32, destination: u32, input: Option<Channel>, allowed: &mut Channels) {
        let adaptive = self.adaptive_channels(input);
        if self.ordered_channels == 0 {
            let links = self
                .graph
                .adaptive(router, destination, input.map(|input| input.link));
            allowed.bits |= allowed.spread(links, adaptive);
            return;
        }
        if !adaptive.is_empty() {
            allowed.bits |= allowed.spread(self.graph.nearer(router, destination), adaptive);
        }
        let step = self.graph.ordered(router, destination);
        let hash = if self.ordered_channels > 1 {
            self.hash(destination)
        } else {
            0
        };
        allowed.bits |= allowed.spread(
            1 << step.link,
            self.ordered_channel(hash, step.before_dateline).into_iter(),
        );
    }

    fn offers_a_choice(&self) -> bool {
        self.ordered_channels < self.virtual_channels
    }

    fn escape_channels(&self) -> u32 {
        if self.ordered_channels < self.virtual_channels {
            self.ordered_channels
        } else {
            0
        }
    }
}

impl fmt::Debug for BuiltIn {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{} of {} channels ordered",
            self.ordered_channels, self.virtual_channels
        )
    }
}
