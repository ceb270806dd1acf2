//! A graph with its channels and routes: what routers are built for, and what is checked.

use super::at_terminals::AtTerminals;
use super::built_in::BuiltIn;
use super::links::{Links, Timing, Timings};
use super::scheme::Scheme;
use super::spares::WithSpares;
use super::{Channel, Channels, DownLinks, Protection, Routing, RoutingRelation};
use crate::error::{require, within};
use crate::topology::{Attached, Formula, MAX_CHANNELS};
use crate::{Blocking, Error, Graph, Terminals, Topology};
use ocube_netlist::KindId;
use std::ops::Range;
use std::sync::Arc;

const MAX_VIRTUAL_CHANNELS: u32 = 8;
const MAX_FLIT_CHANNELS: u32 = 16;
/// A mask of a flit router's ports shares a word with one more bit.
pub(crate) const MAX_PORTS: u32 = 31;

/// What a fabric must know of its routers.
#[derive(Clone, Copy)]
pub(crate) struct Carriage {
    pub blocking: Blocking,
    /// They carry flits, and are apart from the nodes, which are their terminals.
    pub has_terminals: bool,
}

/// A network without its routers: the graph, the channels on its links, and the routes over them.
#[derive(Clone)]
pub struct Fabric {
    topology: Topology,
    routing: Routing,
    pub(crate) terminals: Terminals,
    graph: Arc<dyn Graph>,
    /// The same graph, if terminals had to be attached to the topology's.
    pub(crate) attached: Option<Arc<Attached>>,
    pub(crate) has_terminals: bool,
    links: Links,
    timings: Arc<Timings>,
    virtual_channels: u32,
    /// The sets of a link's virtual channels that the relation tells apart. It sees each as one.
    pub(crate) groups: u32,
    pub(crate) needed_channels: u32,
    pub(crate) blocking: Blocking,
    pub(crate) scheme: Scheme,
    pub(crate) relation: Arc<dyn RoutingRelation>,
    /// The relation among routers, if it is ordered, adaptive or escape routing.
    pub(crate) built_in: Option<Arc<BuiltIn>>,
    /// The relation again, if there are spare channels.
    with_spares: Option<Arc<WithSpares>>,
}

impl Fabric {
    pub(crate) fn new(
        (topology, nodes, terminals): (&Topology, u32, &Terminals),
        routing: &Routing,
        links: Links,
        Carriage {
            blocking,
            has_terminals,
        }: Carriage,
    ) -> Result<Self, Error> {
        let is_simple = terminals.concentration() == Some(1);
        let only = "left out unless `network.router` is `input-queued`";
        require(
            has_terminals || is_simple,
            terminals.name(),
            format!("{terminals:?}"),
            only,
        )?;
        let core = topology.core(nodes, terminals)?;
        let degree = core.node_links().max(core.switch_links());
        let expected =
            format!("smaller: a router would have {degree} links, and can have {MAX_CHANNELS}");
        require(
            degree <= MAX_CHANNELS,
            topology.size_key(),
            "too large",
            expected,
        )?;
        let is_uneven = (0..core.nodes()).any(|router| core.terminals(router) != 1);
        let ends_in_terminals = is_simple && !is_uneven && has_leaves(&*core);
        let timings = links.timings(&*core, ends_in_terminals)?;
        if !has_terminals && (is_uneven || !timings.is_empty()) {
            let expected = "`input-queued` where a link has a latency or width of its own, or a router has other than one terminal";
            return Err(Error::Parameter {
                name: "router",
                value: "another".into(),
                expected: expected.into(),
            });
        }
        let attached = (has_terminals && !ends_in_terminals)
            .then(|| Attached::new(core.clone(), terminals, nodes).map(Arc::new));
        let attached = attached.transpose()?;
        if has_terminals {
            let ports = attached.as_ref().map_or(degree, |it| it.switch_links());
            let expected =
                format!("smaller: a router would have {ports} ports, and can have {MAX_PORTS}");
            let name = match degree < MAX_PORTS && !is_simple {
                true => terminals.name(),
                false => topology.size_key(),
            };
            require(ports <= MAX_PORTS, name, "too large", expected)?;
        }
        let graph = attached.clone().map_or(core.clone(), |it| it as _);

        let scheme = Scheme::of(routing, (topology, &*core), has_terminals)?;
        let needed_channels = scheme.needed_channels(&*core);
        let count = links.virtual_channels.unwrap_or(needed_channels);
        let most = if has_terminals {
            MAX_FLIT_CHANNELS
        } else {
            MAX_VIRTUAL_CHANNELS
        };
        within(1..=most, "virtual_channels", count)?;
        let spares = links.protection.spares;
        let room = format!(
            "at most {}, since a link has at most {most}, and `network.spares` takes {spares} of them",
            most.saturating_sub(spares)
        );
        require(count + spares <= most, "virtual_channels", count, room)?;
        let groups = match has_terminals && scheme.shares_spare_channels() {
            true => needed_channels.clamp(1, count),
            false => count,
        };
        let degree = graph.node_links().max(graph.switch_links());

        let most = MAX_CHANNELS / degree.max(1);
        let expected = format!(
            "at most {most}, since a router has {degree} links and at most {MAX_CHANNELS} channels"
        );
        require(groups + spares <= most, "virtual_channels", count, expected)?;

        let latency = |router, link| timings.get(&(router, link)).map_or(1, |it| it.latency);
        let (mut relation, built_in) = scheme.relation(&core, (groups, blocking), latency);
        if has_terminals {
            let passes_through = scheme.phases().is_some_and(|it| it.has_waypoint());
            relation = Arc::new(AtTerminals::new(
                relation,
                (&*graph, attached.clone()),
                passes_through,
            ));
        }
        let with_spares = (spares > 0).then(|| {
            Arc::new(WithSpares::new(
                relation.clone(),
                groups,
                scheme.draws_paths(),
            ))
        });
        Ok(Self {
            topology: topology.clone(),
            routing: routing.clone(),
            terminals: terminals.clone(),
            timings: Arc::new(timings),
            virtual_channels: count + spares,
            graph,
            attached,
            has_terminals,
            links,
            groups: groups + spares,
            needed_channels,
            blocking,
            scheme,
            relation: with_spares.clone().map_or(relation, |it| it as _),
            built_in,
            with_spares,
        })
    }

    /// The same fabric, whose relation goes round the links that are down in each of `stages`.
    pub(crate) fn through(&self, stages: Vec<(u64, DownLinks)>) -> Self {
        let mut degraded = self.clone();
        if let Some(relation) = &self.with_spares {
            degraded.relation = Arc::new(relation.through(&*self.graph, stages));
        }
        degraded
    }

    pub fn topology(&self) -> &Topology {
        &self.topology
    }

    pub fn routing(&self) -> &Routing {
        &self.routing
    }

    /// With the input-queued router its nodes are the terminals, and every router is a switch.
    pub fn graph(&self) -> &Arc<dyn Graph> {
        &self.graph
    }

    /// The topology's own graph. Its routers are the last of [`Self::graph`].
    #[doc(hidden)]
    pub fn core(&self) -> &Arc<dyn Graph> {
        self.attached.as_ref().map_or(&self.graph, |it| &it.core)
    }

    /// The number that the first router of [`Self::core`] has in [`Self::graph`].
    #[doc(hidden)]
    pub fn first_of_core(&self) -> u32 {
        self.attached.as_ref().map_or(0, |it| it.nodes())
    }

    pub fn nodes(&self) -> u32 {
        self.graph.nodes()
    }

    /// Data wires in each direction of a link.
    pub fn link_width(&self) -> u32 {
        self.links.width
    }

    pub(crate) fn timing(&self, router: u32, link: u32) -> Timing {
        let own = router
            .checked_sub(self.first_of_core())
            .and_then(|it| self.timings.get(&(it, link)));
        own.copied().unwrap_or(Timing {
            latency: 1,
            width: self.links.width,
        })
    }

    /// The cycles of a link.
    #[doc(hidden)]
    pub fn latency(&self, router: u32, link: u32) -> u32 {
        self.timing(router, link).latency
    }

    /// How many times as long as others a link takes over the same data, because it is narrow.
    #[doc(hidden)]
    pub fn slowness(&self, router: u32, link: u32) -> u32 {
        self.links.width / self.timing(router, link).width
    }

    /// The cycles by which a link is slower than a plain one.
    #[doc(hidden)]
    pub fn link_delay(&self, router: u32, link: u32) -> u32 {
        self.delay(&self.timing(router, link))
    }

    fn delay(&self, timing: &Timing) -> u32 {
        match self.links.width / timing.width {
            1 => timing.latency - 1,
            phits => timing.latency + phits,
        }
    }

    /// The most of that, over all links. A cell waits for the one before it, and then crosses.
    #[doc(hidden)]
    pub fn longest_link_delay(&self) -> u32 {
        let longest = self
            .timings
            .values()
            .map(|it| self.delay(it))
            .fold(0, u32::max);
        longest
            + 2 * self
                .protection()
                .cell_cycles
                .max(self.protection().has_ends().into())
    }

    pub(crate) fn has_narrow_links(&self) -> bool {
        self.timings.values().any(|it| it.width < self.links.width)
    }

    #[doc(hidden)]
    pub fn protection(&self) -> Protection {
        self.links.protection
    }

    /// Whether a link exists, and is not the one between a terminal and its router.
    #[doc(hidden)]
    pub fn joins_routers(&self, router: u32, link: u32) -> bool {
        let far_end = self.graph.far_end(router, link);
        far_end.is_some_and(|end| !self.has_terminals || router.min(end.router) >= self.nodes())
    }

    /// The router that serves `node`.
    #[doc(hidden)]
    pub fn router_of(&self, node: u32) -> u32 {
        let entrance = self.graph.far_end(node, 0).filter(|_| self.has_terminals);
        entrance.map_or(node, |end| end.router)
    }

    pub(crate) fn longest_latency(&self) -> u32 {
        self.timings.values().map(|it| it.latency).fold(1, u32::max)
    }

    /// 1 for requests alone, or 2 with replies.
    pub fn classes(&self) -> u32 {
        self.links.classes
    }

    /// The number on each link, for each class, with any spares.
    pub fn virtual_channels(&self) -> u32 {
        self.virtual_channels
    }

    pub(crate) fn spares(&self) -> u32 {
        self.protection().spares
    }

    /// The virtual channels that are no spares.
    pub(crate) fn native_channels(&self) -> u32 {
        self.virtual_channels - self.spares()
    }

    /// Likewise of the groups. Each spare is a group of its own.
    pub(crate) fn native_groups(&self) -> u32 {
        self.groups - self.spares()
    }

    /// Where there are escape channels, a spare stands in for one whose link is down.
    pub(crate) fn is_escape(&self, group: u32) -> bool {
        let escapes = self.relation.escape_channels();
        escapes > 0 && (group < escapes || group >= self.native_groups())
    }

    /// The virtual channels that the relation sees as `group`. An escape channel gets no spare ones.
    pub(crate) fn members(&self, group: u32) -> Range<u32> {
        let (channels, groups) = (self.native_channels(), self.native_groups());
        let single = self.relation.escape_channels().min(groups - 1);
        let first = |group: u32| match group.checked_sub(single) {
            None => group,
            Some(_) if group > groups => channels + group - groups,
            Some(rank) => single + rank * (channels - single) / (groups - single),
        };
        first(group)..first(group + 1)
    }

    /// What the relation calls a channel.
    pub(crate) fn grouped(&self, channel: Channel) -> Channel {
        let group =
            (0..self.groups).find(|&it| self.members(it).contains(&channel.virtual_channel));
        Channel {
            virtual_channel: group.unwrap_or(channel.virtual_channel),
            ..channel
        }
    }

    /// Whether the routing takes any of several virtual channels, which then count as one.
    #[doc(hidden)]
    pub fn groups_channels(&self) -> bool {
        self.groups < self.virtual_channels
    }

    /// Whether something is drawn for each packet, so that no path is fixed.
    #[doc(hidden)]
    pub fn draws_paths(&self) -> bool {
        self.scheme.draws_paths()
    }

    /// The channels by which a packet at `router`, which came in by `input`, may leave. With the
    /// input-queued router, virtual channels that the routing treats alike are numbered as one.
    pub fn allowed(&self, router: u32, destination: u32, input: Option<Channel>) -> Channels {
        let mut allowed = self.no_channels(router);
        if !self.has_arrived(router, destination, input) {
            self.relation
                .route(router, destination, input, &mut allowed);
        }
        allowed
    }

    /// A terminal's message to itself goes through its router.
    #[doc(hidden)]
    pub fn has_arrived(&self, router: u32, destination: u32, input: Option<Channel>) -> bool {
        router == destination && (input.is_some() || !self.has_terminals)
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

    /// The kind of the routers that serve nodes.
    #[doc(hidden)]
    pub fn router_kind(&self) -> KindId {
        KindId(self.has_terminals.into())
    }

    /// Whether the routing is one of those designed not to deadlock, with the channels it needs.
    pub(crate) fn is_safe_by_design(&self) -> bool {
        let has_safe_paths = !matches!(self.topology, Topology::Custom(_));
        self.blocking == Blocking::Never
            || match (&self.scheme, &self.built_in) {
                (Scheme::Turns(_), _) => true,
                (Scheme::Randomised(..), _) => self.native_groups() >= self.needed_channels,
                (_, Some(_)) if matches!(self.topology, Topology::FatTree { .. }) => true,
                (_, built_in) => has_safe_paths && built_in.as_ref().is_some_and(|it| it.is_safe()),
            }
    }

    pub(crate) fn no_channels(&self, router: u32) -> Channels {
        Channels::none(self.graph.links(router), self.groups)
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
        let has_escapes = self.relation.escape_channels() > 0;
        self.blocking == Blocking::Worms && has_escapes && !self.is_escape(channel.virtual_channel)
    }
}

/// Whether each node has one link, to a switch, and so passes nothing on.
fn has_leaves(graph: &dyn Graph) -> bool {
    let meets_switch = |node| {
        graph
            .far_end(node, 0)
            .is_some_and(|end| end.router >= graph.nodes())
    };
    graph.node_links() == 1 && (0..graph.nodes()).all(meets_switch)
}
