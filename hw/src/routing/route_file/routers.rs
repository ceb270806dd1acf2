//! The routers that a table speaks of: their names, their links and which have terminals.

use crate::{Graph, Terminals, Topology};
use ocube_config::names::{Key, NodeNames};
use ocube_config::quoted;
use std::sync::Arc;

pub struct Routers {
    pub graph: Arc<dyn Graph>,
    /// By router, then link: the router that it leads to, and the one that it comes from. They
    /// differ in a butterfly.
    pub ahead: Vec<Vec<Option<u32>>>,
    pub behind: Vec<Vec<Option<u32>>>,
    /// The sides of a grid, or none.
    pub sides: Vec<u32>,
    /// Whether link 0 leads east, and so on.
    pub has_directions: bool,
    is_served: Vec<bool>,
    names: NodeNames,
}

impl Routers {
    pub fn new(
        (topology, graph): (&Topology, Arc<dyn Graph>),
        terminals: &Terminals,
        mut names: NodeNames,
    ) -> Self {
        let all = 0..graph.routers();
        let unlinked = |router| vec![None; graph.links(router) as usize];
        let mut ahead: Vec<_> = all.clone().map(unlinked).collect();
        let mut behind = ahead.clone();
        for router in all.clone() {
            for link in 0..graph.links(router) {
                if let Some(end) = graph.far_end(router, link) {
                    ahead[router as usize][link as usize] = Some(end.router);
                    behind[end.router as usize][end.link as usize] = Some(router);
                }
            }
        }
        for switch in graph.nodes()..graph.routers() {
            names.extend(Key::name(&graph.name(switch)).map(|name| (name, switch)));
        }
        let is_served = |router| match terminals {
            Terminals::At(routers) => routers.contains(&router),
            _ => graph.terminals(router) > 0,
        };
        Self {
            is_served: all.map(is_served).collect(),
            sides: graph.sides().unwrap_or_default(),
            has_directions: matches!(
                topology,
                Topology::Mesh { .. } | Topology::Torus { .. } | Topology::Lattice { .. }
            ),
            graph,
            ahead,
            behind,
            names,
        }
    }

    pub fn count(&self) -> u32 {
        self.ahead.len() as u32
    }

    /// Whether packets start and end there.
    pub fn is_served(&self, router: u32) -> bool {
        self.is_served[router as usize]
    }

    /// A node at the edge of a tree or a butterfly has one way out, and passes nothing on.
    pub fn is_leaf(&self, router: u32) -> bool {
        router < self.graph.nodes() && self.graph.switches() > 0 && self.graph.node_links() == 1
    }

    pub fn comes_from_leaf(&self, router: u32, link: u32) -> bool {
        self.behind[router as usize][link as usize].is_some_and(|it| self.is_leaf(it))
    }

    pub fn named(&self, name: &str) -> Option<u32> {
        match self.names.is_empty() {
            true => None,
            false => self.names.get(&Key::name(name).ok()?).copied(),
        }
    }

    /// Its number, and any name.
    pub fn label(&self, router: u32) -> String {
        match self.names.iter().find(|(_, number)| **number == router) {
            Some((Key::Name(name), _)) => format!("{router} ({})", quoted(name)),
            _ => router.to_string(),
        }
    }
}
