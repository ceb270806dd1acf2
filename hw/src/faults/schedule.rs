//! What goes wrong in a machine, and when. Times are cycles, and 0 is "from the start".

/// The faults to inject. By default there are none, and the machine has no inputs for them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Faults {
    /// The chance that one wire of a link is wrong in one cycle.
    pub bit_error_rate: f64,
    pub links: Vec<DeadLink>,
    /// Further links that are dead from the start. None of them disconnects the network.
    pub random_links: u32,
    /// Each loses its router, and so all its links.
    pub nodes: Vec<Death>,
    /// Each keeps its router.
    pub processors: Vec<Death>,
    /// The cycles that the manager takes to answer a failure in mid-run.
    pub manager_delay: u32,
    /// Of the bit errors and the random links.
    pub seed: u64,
}

/// A link that is cut in both directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeadLink {
    /// Routers, as the topology numbers them.
    pub between: [u32; 2],
    pub at: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Death {
    pub node: u32,
    pub at: u64,
}

impl Faults {
    /// Whether any link dies, alone or with its node.
    pub(crate) fn cuts_links(&self) -> bool {
        !self.links.is_empty() || !self.nodes.is_empty() || self.random_links > 0
    }

    /// The processors that die, alone and then with their routers.
    #[doc(hidden)]
    pub fn deaths(&self) -> Vec<Death> {
        [&self.processors[..], &self.nodes].concat()
    }

    /// Another seed would give other faults.
    #[doc(hidden)]
    pub fn is_random(&self) -> bool {
        self.bit_error_rate > 0.0 || self.random_links > 0
    }

    /// The cycles in which links die, in order. Each takes one spare channel.
    #[doc(hidden)]
    pub fn outage_times(&self) -> Vec<u64> {
        let links = self.links.iter().map(|link| link.at);
        let nodes = self.nodes.iter().map(|node| node.at);
        let drawn = (self.random_links > 0).then_some(0);
        let mut times = Vec::from_iter(links.chain(nodes).chain(drawn));
        times.sort_unstable();
        times.dedup();
        times
    }
}
