//! A routing as a machine's file names it.

use super::Routing;
use crate::Topology;
use ocube_config::{Key, Result, Settings};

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
