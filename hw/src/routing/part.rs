//! A routing as a machine's file names it.

use super::{Routing, TurnModel, Waypoint};
use crate::Topology;
use crate::keys::TOPOLOGY;
use ocube_config::{Key, Kind, Result, Settings};

/// A value of `network.routing`.
///
/// Declare it as a `static`, since it refers to keys that are.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct RoutingPart {
    pub name: &'static str,
    pub keys: &'static [&'static Key],
    #[doc(hidden)]
    pub make: fn(&Settings, &Topology) -> Result<Routing>,
}

impl RoutingPart {
    /// `make` reads `keys`, and refuses a topology that it cannot route on.
    pub const fn new(
        name: &'static str,
        keys: &'static [&'static Key],
        make: fn(&Settings, &Topology) -> Result<Routing>,
    ) -> Self {
        Self { name, keys, make }
    }
}

pub static ORDERED: RoutingPart = RoutingPart::new("ordered", &[], |_, _| Ok(Routing::Ordered));
pub static ADAPTIVE: RoutingPart = RoutingPart::new("adaptive", &[], |_, _| Ok(Routing::Adaptive));
pub static ESCAPE: RoutingPart = RoutingPart::new("escape", &[], |_, _| Ok(Routing::Escape));
pub static MINIMAL: RoutingPart = RoutingPart::new("minimal", &[], |_, _| Ok(Routing::Minimal));

pub static TURN_MODELS: [RoutingPart; 4] = [
    RoutingPart::new("west-first", &[], |_, _| {
        Ok(Routing::Turns(TurnModel::WestFirst))
    }),
    RoutingPart::new("north-last", &[], |_, _| {
        Ok(Routing::Turns(TurnModel::NorthLast))
    }),
    RoutingPart::new("negative-first", &[], |_, _| {
        Ok(Routing::Turns(TurnModel::NegativeFirst))
    }),
    RoutingPart::new("odd-even", &[], |_, _| {
        Ok(Routing::Turns(TurnModel::OddEven))
    }),
];

static WAYPOINT: Key = Key::new("network.waypoint", Kind::Word(&["group", "router"]))
    .or("group")
    .needs(&TOPOLOGY, &["dragonfly"]);
static UGAL_THRESHOLD: Key = Key::new("network.ugal_threshold", Kind::Whole).or("2");

/// The routings whose headers hold what was drawn for the packet.
pub static RANDOMISED: [RoutingPart; 4] = [
    RoutingPart::new("o1turn", &[], |_, _| Ok(Routing::O1Turn)),
    RoutingPart::new("romm", &[], |_, _| Ok(Routing::Romm)),
    RoutingPart::new("valiant", &[&WAYPOINT], |settings, _| {
        Ok(Routing::Valiant(waypoint(settings)))
    }),
    RoutingPart::new("ugal", &[&WAYPOINT, &UGAL_THRESHOLD], |settings, _| {
        let threshold = settings.count(&UGAL_THRESHOLD);
        Ok(Routing::Ugal {
            waypoint: waypoint(settings),
            threshold,
        })
    }),
];

fn waypoint(settings: &Settings) -> Waypoint {
    match settings.word(&WAYPOINT) {
        "group" => Waypoint::Group,
        _ => Waypoint::Router,
    }
}
