//! The parts that a machine's file can name.

mod list;
mod pairing;

pub(crate) use list::{PRESETS, is_added};

use crate::figures;
use ocube_config::{Diagnostic, Keys, Result, Settings};
use ocube_hw::{RouterPart, RoutingPart, TopologyPart};
use ocube_sim::{CHeader, Figure, NodePart, TrafficPart, keys};
use std::path::Path;

/// The topologies, routings, routers, nodes and traffic that a machine can be made of.
#[derive(Clone)]
pub struct Parts {
    topologies: Vec<TopologyPart>,
    routings: Vec<RoutingPart>,
    routers: Vec<RouterPart>,
    nodes: Vec<NodePart>,
    traffic: Vec<TrafficPart>,
}

/// A [`TopologyPart`], [`RoutingPart`], [`RouterPart`], [`NodePart`] or [`TrafficPart`].
pub trait Part {
    #[doc(hidden)]
    fn add_to(self, parts: &mut Parts);
}

macro_rules! listed_in {
    ($($part:ty => $list:ident,)*) => {$(
        impl Part for $part {
            fn add_to(self, parts: &mut Parts) {
                parts.$list.push(self);
            }
        }
    )*};
}

listed_in! {
    TopologyPart => topologies,
    RoutingPart => routings,
    RouterPart => routers,
    NodePart => nodes,
    TrafficPart => traffic,
}

/// The five parts of one machine.
#[derive(Clone, Copy)]
pub(crate) struct Chosen {
    pub topology: TopologyPart,
    pub routing: RoutingPart,
    pub router: RouterPart,
    pub node: NodePart,
    pub traffic: TrafficPart,
}

impl Parts {
    /// Adds a part. If its name, or one of its keys or figures, is taken, loading a machine says so.
    #[must_use]
    pub fn with(mut self, part: impl Part) -> Self {
        part.add_to(&mut self);
        self
    }

    /// Settles which parts the machine has, and the defaults that those change.
    pub(crate) fn choose(&self, settings: &mut Settings) -> Result<Chosen> {
        fn named<T: Copy>(parts: &[T], name: fn(&T) -> &str, word: &str) -> T {
            let found = parts.iter().find(|part| name(part) == word);
            *found.expect("a key takes only the names of parts")
        }
        ocube_hw::survival::keys::settle(settings)?;
        list::imply_router(settings)?;
        let router =
            |settings: &Settings| named(&self.routers, |it| it.name, settings.word(&keys::ROUTER));
        (router(settings).settle)(settings)?;
        self.pair_node_and_traffic(settings)?;
        let switching = settings.word(&keys::SWITCHING);
        let node = named(&self.nodes, |it| it.name, settings.word(&keys::NODE_KIND));
        let traffic = named(&self.traffic, |it| it.name, settings.word(&keys::PATTERN));
        settings.keep(self.c_headers());
        node.attach.into_iter().for_each(|it| settings.keep(it));
        for settle in [node.settle, traffic.settle, list::CHECK] {
            settle(settings)?;
        }
        // The node or the traffic may have implied another router, and any of them a topology.
        if settings.word(&keys::SWITCHING) != switching {
            list::imply_router(settings)?;
        }
        let router = router(settings);
        (router.settle)(settings)?;
        Ok(Chosen {
            topology: named(
                &self.topologies,
                |it| it.name,
                settings.word(&keys::TOPOLOGY),
            ),
            routing: named(&self.routings, |it| it.name, settings.word(&keys::ROUTING)),
            router,
            node,
            traffic,
        })
    }

    pub(crate) fn keys(&self) -> Result<Keys> {
        self.require_distinct_figures()?;
        self.require_drivers()?;
        self.merged_keys()
    }

    /// Those that nodes and traffic declare, each once.
    pub(crate) fn figures(&self) -> Vec<Figure> {
        let of_nodes = self.nodes.iter().map(|node| node.figures);
        each_once(of_nodes.chain(self.traffic.iter().map(|traffic| traffic.figures)))
    }

    pub(crate) fn c_headers(&self) -> Vec<CHeader> {
        self.nodes
            .iter()
            .flat_map(|node| node.c_headers)
            .copied()
            .collect()
    }

    /// The traffic that takes this program by its extension, if any does.
    pub(crate) fn traffic_for(&self, program: &Path) -> Option<&TrafficPart> {
        let is_its = |extension| {
            program
                .extension()
                .is_some_and(|it| it.eq_ignore_ascii_case(extension))
        };
        self.traffic
            .iter()
            .find(|it| it.extension.is_some_and(is_its))
    }

    /// Whether it is a processor with more to it, which runs the programs of a plain one.
    pub(crate) fn extends_processor(&self, kind: &str) -> bool {
        self.nodes
            .iter()
            .any(|node| node.name == kind && node.attach.is_some())
    }

    /// The names of the nodes that a board can hold.
    pub(crate) fn nodes_for_boards(&self) -> impl Iterator<Item = &'static str> {
        (self.nodes.iter().filter(|node| node.fits_boards)).map(|node| node.name)
    }

    fn require_distinct_figures(&self) -> Result<()> {
        let mut keys: Vec<_> = figures::all(&self.figures())
            .iter()
            .map(|it| it.key)
            .collect();
        // The other columns of a sweep's table.
        keys.extend(["series", "seed", "outcome"]);
        keys.sort_unstable();
        match keys.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(Diagnostic::bad_input(format!(
                "two figures have the key `{}`",
                pair[0]
            ))),
            None => Ok(()),
        }
    }
}

impl Chosen {
    /// Those that its node and traffic declare.
    pub fn figures(&self) -> Vec<Figure> {
        each_once([self.node.figures, self.traffic.figures].into_iter())
    }
}

fn each_once<'a>(lists: impl Iterator<Item = &'a [Figure]>) -> Vec<Figure> {
    let mut all = Vec::new();
    for figure in lists.flatten() {
        if !all.contains(figure) {
            all.push(*figure);
        }
    }
    all
}
