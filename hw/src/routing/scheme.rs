//! Which relation a routing stands for on a topology, and how many channels it needs.

use super::built_in::BuiltIn;
use super::randomised::{Draw, Phases, Randomised};
use super::shortest::Shortest;
use super::turn_model::Turns;
use super::{Routing, RoutingRelation, TurnModel};
use crate::error::require;
use crate::topology::{Geometry, MAX_TABLE_NODES};
use crate::{Blocking, Error, Graph, Topology};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) enum Scheme {
    /// Ordered, adaptive or escape routing.
    BuiltIn(Routing),
    /// Up a fat tree by links that are drawn. As a relation, it is adaptive routing.
    AnyRoot,
    Turns(Arc<Turns>),
    Randomised(Phases, Geometry),
    Shortest,
    Custom(Arc<dyn RoutingRelation>),
}

impl Scheme {
    /// `can_draw` is whether headers have room for what is drawn.
    pub fn of(
        routing: &Routing,
        (topology, graph): (&Topology, &dyn Graph),
        can_draw: bool,
    ) -> Result<Self, Error> {
        let geometry = Geometry::of(topology, graph);
        let refuse = |expected: &str| {
            let (value, expected) = (
                format!("{routing:?}"),
                format!("another, since this one needs {expected}"),
            );
            Err(Error::Parameter {
                name: "routing",
                value,
                expected,
            })
        };
        let phases = Phases::of(routing, graph, geometry.as_ref());
        if let Some(phases) = phases.filter(|it| can_draw || it.draw != Draw::Ties) {
            return match (phases.draw, geometry) {
                _ if !can_draw => refuse("`network.router: input-queued`"),
                (Draw::Between, Some(Geometry::Lattice(it))) if it.wraps => refuse("a mesh"),
                (_, Some(geometry @ Geometry::Lattice(_)))
                | (
                    Draw::Order | Draw::Anywhere,
                    Some(geometry @ (Geometry::Flattened(_) | Geometry::Cube(_))),
                )
                | (Draw::Anywhere, Some(geometry @ Geometry::Dragonfly(_))) => {
                    Ok(Self::Randomised(phases, geometry))
                }
                (Draw::Between, _) => refuse("a mesh"),
                (Draw::Order, _) => {
                    refuse("a mesh, a torus, a flattened butterfly or a complete cube")
                }
                _ => {
                    refuse("a mesh, a torus, a flattened butterfly, a dragonfly or a complete cube")
                }
            };
        }
        let scheme = match (routing, geometry) {
            (&Routing::Turns(model), Some(Geometry::Lattice(mesh)))
                if !mesh.wraps
                    && (mesh.sides.0.len() == 2 || model == TurnModel::NegativeFirst) =>
            {
                Self::Turns(Arc::new(Turns { model, mesh }))
            }
            (Routing::Turns(TurnModel::NegativeFirst), _) => return refuse("a mesh"),
            (Routing::Turns(_), _) => return refuse("a mesh of two dimensions"),
            (Routing::Minimal, Some(Geometry::FatTree(_))) if can_draw => Self::AnyRoot,
            (Routing::Minimal, _) => match topology {
                Topology::Ring { .. } if graph.node_links() > 2 => Self::Shortest,
                Topology::Graph { .. } | Topology::Custom(_) => Self::Shortest,
                _ => Self::BuiltIn(Routing::Ordered),
            },
            (Routing::Custom(relation), _) => Self::Custom(relation.clone()),
            (routing, _) => Self::BuiltIn(routing.clone()),
        };
        let (nodes, is_table) = (
            graph.nodes(),
            matches!(scheme, Self::Shortest | Self::Custom(_)),
        );
        let expected = format!("at most {MAX_TABLE_NODES} with a routing table");
        require(
            !is_table || nodes <= MAX_TABLE_NODES,
            "nodes",
            nodes,
            expected,
        )
        .map(|()| scheme)
    }

    pub fn needed_channels(&self, graph: &dyn Graph) -> u32 {
        match self {
            Self::BuiltIn(routing) => BuiltIn::needed_channels(graph, routing),
            Self::Randomised(phases, _) => phases.needed_channels(),
            Self::Custom(relation) => relation.virtual_channels(),
            Self::AnyRoot | Self::Turns(_) | Self::Shortest => 1,
        }
    }

    pub fn shares_spare_channels(&self) -> bool {
        !matches!(self, Self::Custom(relation) if !relation.shares_spare_channels())
    }

    pub fn draws_paths(&self) -> bool {
        matches!(self, Self::Randomised(..) | Self::AnyRoot)
    }

    pub fn phases(&self) -> Option<Phases> {
        match self {
            Self::Randomised(phases, _) => Some(*phases),
            _ => None,
        }
    }

    /// It is given a second time if it is ordered, adaptive or escape routing.
    pub fn relation(
        &self,
        graph: &Arc<dyn Graph>,
        (channels, blocking): (u32, Blocking),
        latency: impl Fn(u32, u32) -> u32,
    ) -> (Arc<dyn RoutingRelation>, Option<Arc<BuiltIn>>) {
        let built_in = |routing| {
            let built_in = Arc::new(BuiltIn::new(graph.clone(), routing, channels, blocking));
            (built_in.clone() as _, Some(built_in))
        };
        match self {
            Self::BuiltIn(routing) => built_in(routing),
            Self::AnyRoot => built_in(&Routing::Adaptive),
            Self::Turns(turns) => (turns.clone(), None),
            Self::Randomised(phases, geometry) => (
                Arc::new(Randomised::new(
                    *phases,
                    graph.clone(),
                    geometry.clone(),
                    channels,
                )),
                None,
            ),
            Self::Shortest => (Arc::new(Shortest::new(&**graph, latency)), None),
            Self::Custom(relation) => (relation.clone(), None),
        }
    }
}
