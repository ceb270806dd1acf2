//! A network whose parameters have been checked: its graph, its channels and its routing relation.

use crate::error::{require, within};
use crate::layout::Layout;
use crate::packet::WORD_BITS;
use crate::routing::{BuiltIn, MAX_CHANNELS, MAX_VIRTUAL_CHANNELS};
use crate::topology::{Formula, MAX_TABLE_NODES};
use crate::{
    Analysis, Channel, Channels, Error, Graph, Machine, Network, Routing, RoutingRelation,
    Switching, Topology,
};
use std::num::NonZeroUsize;
use std::sync::Arc;

/// A valid network, ready to be checked for deadlock or built.
#[derive(Clone)]
pub struct Plan {
    network: Network,
    graph: Arc<dyn Graph>,
    virtual_channels: u32,
    needed_channels: u32,
    pub(crate) relation: Arc<dyn RoutingRelation>,
    /// The same relation, unless it is the user's.
    pub(crate) built_in: Option<Arc<BuiltIn>>,
}

impl Plan {
    pub(crate) fn new(network: &Network) -> Result<Self, Error> {
        let graph = network.topology.graph(network.nodes)?;
        let needed_channels = match &network.routing {
            Routing::Custom(relation) => relation.virtual_channels(),
            routing => BuiltIn::needed_channels(&*graph, routing),
        };
        let count = network.virtual_channels.unwrap_or(needed_channels);
        if network.switching == Switching::Circuit {
            let on_cube = matches!(network.topology, Topology::Cube);
            let packets =
                "`store-forward`, `cut-through` or `wormhole` unless the topology is `cube`";
            require(on_cube, "switching", "circuit", packets)?;
            let simple = matches!(network.routing, Routing::Ordered | Routing::Adaptive);
            require(
                simple,
                "routing",
                "one for packets",
                "`ordered` or `adaptive` with circuits",
            )?;
            require(
                count == 1,
                "virtual_channels",
                count,
                "`auto` or 1 with circuits",
            )?;
        }
        within(1..=MAX_VIRTUAL_CHANNELS, "virtual_channels", count)?;
        let links = graph.node_links().max(graph.switch_links());
        let most = MAX_CHANNELS / links.max(1);
        require(
            count <= most,
            "virtual_channels",
            count,
            format!(
                "at most {most}, since a router has {links} links and at most {MAX_CHANNELS} \
                 channels"
            ),
        )?;
        let (relation, built_in) = match &network.routing {
            Routing::Custom(relation) => {
                let expected = format!("at most {MAX_TABLE_NODES} with a routing table");
                require(
                    network.nodes <= MAX_TABLE_NODES,
                    "nodes",
                    network.nodes,
                    expected,
                )?;
                (relation.clone(), None)
            }
            _ => {
                let built_in = Arc::new(BuiltIn::new(graph.clone(), network, count));
                (built_in.clone() as _, Some(built_in))
            }
        };
        Ok(Self {
            network: network.clone(),
            graph,
            virtual_channels: count,
            needed_channels,
            relation,
            built_in,
        })
    }

    /// Looks for a cycle among the dependencies of the channels. Its time grows with the square of
    /// the number of nodes. It fails if the relation can leave a packet with nowhere to go.
    pub fn check(&self) -> Result<Analysis, Error> {
        crate::check::analyse(self, NonZeroUsize::MAX, &|_| {})
    }

    /// As [`Self::check`], on at most `threads`, with calls that give the share of the work done.
    #[doc(hidden)]
    pub fn check_on(
        &self,
        threads: NonZeroUsize,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Analysis, Error> {
        crate::check::analyse(self, threads, progress)
    }

    /// Elaborates the routers and wires them together.
    pub fn build(&self) -> Result<Machine, Error> {
        Machine::new(self)
    }

    /// The machine's FIFOs hold at least this much. A router with a hundred channels takes seconds
    /// to elaborate, and this does not.
    #[doc(hidden)]
    pub fn least_queue_bytes(&self) -> Result<u64, Error> {
        let network = &self.network;
        if network.switching == Switching::Circuit {
            return Ok(0);
        }
        let (output_depth, input_depth) = network.depths();
        let credit_bytes = network.credit_words() * WORD_BITS / u8::BITS;
        let bytes = |layout: &Layout| {
            let credits =
                layout.used().count_ones() * output_depth + layout.fed.count_ones() * input_depth;
            layout.routers.len() as u64 * u64::from(credits * credit_bytes * network.classes)
        };
        Ok(Layout::of(self)?.iter().map(bytes).sum())
    }

    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The number on each link, for each class.
    pub fn virtual_channels(&self) -> u32 {
        self.virtual_channels
    }

    /// The fewest with which the routing works as it is meant to.
    pub fn needed_channels(&self) -> u32 {
        self.needed_channels
    }

    /// Whether a packet at `router`, which came in by `input`, may leave by `output`.
    pub fn allows(
        &self,
        router: u32,
        destination: u32,
        input: Option<Channel>,
        output: Channel,
    ) -> bool {
        self.allowed(router, destination, input)
            .iter()
            .any(|channel| channel == output)
    }

    #[doc(hidden)]
    pub fn allowed(&self, router: u32, destination: u32, input: Option<Channel>) -> Channels {
        let mut allowed = self.no_channels(router);
        if router != destination {
            self.relation
                .route(router, destination, input, &mut allowed);
        }
        allowed
    }

    /// Whether the routing is one of those designed not to deadlock, with the channels it needs.
    /// This takes no time, and proves nothing.
    #[doc(hidden)]
    pub fn is_safe_by_design(&self) -> bool {
        self.network.switching == Switching::Circuit
            || self
                .built_in
                .as_ref()
                .is_some_and(|built_in| built_in.is_safe())
    }

    #[doc(hidden)]
    pub fn graph(&self) -> &Arc<dyn Graph> {
        &self.graph
    }

    pub(crate) fn no_channels(&self, router: u32) -> Channels {
        Channels::none(self.graph.links(router), self.virtual_channels)
    }

    /// The closed form by which `router` routes, if it has no table.
    pub(crate) fn formula(&self, router: u32) -> Option<Formula> {
        self.built_in.as_ref().and(self.graph.formula(router))
    }

    /// How headers name `node`. Closed forms on a grid need its coordinates.
    pub(crate) fn position(&self, node: u32) -> u32 {
        match self.formula(0) {
            Some(Formula::Grid(grid)) => grid.position(node),
            _ => node,
        }
    }

    /// The node that a header names.
    #[doc(hidden)]
    pub fn node_at(&self, position: u32) -> u32 {
        match self.formula(0) {
            Some(Formula::Grid(grid)) => grid.node_at(position),
            _ => position,
        }
    }

    /// Under wormhole switching, a packet behind another in an adaptive channel could not turn to
    /// its escape. Such a channel takes a packet only when it is empty.
    #[doc(hidden)]
    pub fn is_exclusive(&self, channel: Channel) -> bool {
        let escapes = self.relation.escape_channels();
        self.network.switching == Switching::Wormhole
            && (1..=channel.virtual_channel).contains(&escapes)
    }
}
