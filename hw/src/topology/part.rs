//! A topology as a machine's file names it.

use super::{Graph, Topology};
use ocube_config::{Key, Result, Settings};

/// A value of `network.topology`.
///
/// Declare it as a `static`, since it refers to keys that are.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct TopologyPart {
    pub name: &'static str,
    pub keys: &'static [&'static Key],
    #[doc(hidden)]
    pub make: fn(&mut Settings) -> Result<Topology>,
    /// What a report's heading calls it, if that is more than its shape and name.
    #[doc(hidden)]
    pub describe: fn(&Topology, &dyn Graph) -> Option<String>,
    /// At every size, there is only one path between two nodes.
    #[doc(hidden)]
    pub ignores_routing: bool,
}

impl TopologyPart {
    /// `make` reads `keys` and `network.nodes`, or [implies](Settings::imply) the number of nodes.
    pub const fn new(
        name: &'static str,
        keys: &'static [&'static Key],
        make: fn(&mut Settings) -> Result<Topology>,
    ) -> Self {
        Self {
            name,
            keys,
            make,
            describe: |_, _| None,
            ignores_routing: false,
        }
    }
}
