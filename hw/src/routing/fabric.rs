//! A graph with its channels and routes: what routers are built for, and what is checked.

use super::built_in::BuiltIn;
use super::{Channel, Channels, Routing, RoutingRelation};
use crate::error::{require, within};
use crate::topology::{Formula, MAX_CHANNELS, MAX_TABLE_NODES};
use crate::{Blocking, Error, Graph, Topology};
use ocube_netlist::KindId;
use std::sync::Arc;

const MAX_VIRTUAL_CHANNELS: u32 = 8;

/// What is asked of every link.
#[derive(Clone, Copy)]
pub(crate) struct Links {
    pub width: u32,
    pub classes: u32,
    /// `None` gives the fewest that the routing needs.
    pub virtual_channels: Option<u32>,
}

/// A network without its routers: the graph, the channels on its links, and the routes over them.
#[derive(Clone)]
pub struct Fabric {
    topology: Topology,
    routing: Routing,
    graph: Arc<dyn Graph>,
    links: Links,
    virtual_channels: u32,
    pub(crate) needed_channels: u32,
    pub(crate) blocking: Blocking,
    pub(crate) relation: Arc<dyn RoutingRelation>,
    /// The same relation, unless it is the user's.
    pub(crate) built_in: Option<Arc<BuiltIn>>,
}

impl Fabric {
    pub(crate) fn new(
        topology: &Topology,
        nodes: u32,
        routing: &Routing,
        links: Links,
        blocking: Blocking,
    ) -> Result<Self, Error> {
        let graph = topology.graph(nodes)?;
        let needed_channels = match routing {
            Routing::Custom(relation) => relation.virtual_channels(),
            routing => BuiltIn::needed_channels(&*graph, routing),
        };
        let count = links.virtual_channels.unwrap_or(needed_channels);
        within(1..=MAX_VIRTUAL_CHANNELS, "virtual_channels", count)?;
        let degree = graph.node_links().max(graph.switch_links());
        let most = MAX_CHANNELS / degree.max(1);
        require(
            count <= most,
            "virtual_channels",
            count,
            format!(
                "at most {most}, since a router has {degree} links and at most {MAX_CHANNELS} \
                 channels"
            ),
        )?;
        let (relation, built_in) = match routing {
            Routing::Custom(relation) => {
                let expected = format!("at most {MAX_TABLE_NODES} with a routing table");
                require(nodes <= MAX_TABLE_NODES, "nodes", nodes, expected)?;
                (relation.clone(), None)
            }
            _ => {
                let built_in = Arc::new(BuiltIn::new(graph.clone(), routing, count, blocking));
                (built_in.clone() as _, Some(built_in))
            }
        };
        Ok(Self {
            topology: topology.clone(),
            routing: routing.clone(),
            graph,
            links,
            virtual_channels: count,
            needed_channels,
            blocking,
            relation,
            built_in,
        })
    }

    pub fn topology(&self) -> &Topology {
        &self.topology
    }

    pub fn routing(&self) -> &Routing {
        &self.routing
    }

    pub fn graph(&self) -> &Arc<dyn Graph> {
        &self.graph
    }

    pub fn nodes(&self) -> u32 {
        self.graph.nodes()
    }

    /// Data wires in each direction of a link.
    pub fn link_width(&self) -> u32 {
        self.links.width
    }

    /// 1 for requests alone, or 2 with replies.
    pub fn classes(&self) -> u32 {
        self.links.classes
    }

    /// The number on each link, for each class.
    pub fn virtual_channels(&self) -> u32 {
        self.virtual_channels
    }

    /// The channels by which a packet at `router`, which came in by `input`, may leave.
    pub fn allowed(&self, router: u32, destination: u32, input: Option<Channel>) -> Channels {
        let mut allowed = self.no_channels(router);
        if router != destination {
            self.relation
                .route(router, destination, input, &mut allowed);
        }
        allowed
    }

    /// The kind of block that a router is, and its number among that kind.
    pub fn instance(&self, router: u32) -> (KindId, u32) {
        match router.checked_sub(self.nodes()) {
            None => (KindId(0), router),
            Some(switch) => (KindId(1), switch),
        }
    }

    /// The inverse of [`Self::instance`].
    pub fn router(&self, kind: KindId, instance: u32) -> u32 {
        kind.0 as u32 * self.nodes() + instance
    }

    /// Whether the routing is one of those designed not to deadlock, with the channels it needs.
    pub(crate) fn is_safe_by_design(&self) -> bool {
        let has_safe_paths = !matches!(self.topology, Topology::Custom(_));
        self.blocking == Blocking::Never
            || has_safe_paths && self.built_in.as_ref().is_some_and(|it| it.is_safe())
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
    pub(crate) fn is_exclusive(&self, channel: Channel) -> bool {
        let escapes = self.relation.escape_channels();
        self.blocking == Blocking::Worms && (1..=channel.virtual_channel).contains(&escapes)
    }
}
