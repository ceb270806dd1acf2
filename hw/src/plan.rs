//! A network whose parameters have been checked, with the parts that they name.

use crate::error::{require, within};
use crate::faults::{self, Outages, ServicePorts};
use crate::packet::{ADDRESS_BITS, WORD_BITS};
use crate::routing::{Carriage, Links, Protection};
use crate::{Analysis, Channel, Contract, Error, Fabric, Graph, Network, Node, Router, Site};
use ocube_netlist::Edits;
use std::num::NonZeroUsize;
use std::sync::Arc;

const MAX_FLIT_BITS: u32 = 512;

/// A valid network, ready to be checked for deadlock or built.
#[derive(Clone)]
pub struct Plan {
    network: Network,
    fabric: Fabric,
    /// The same, with the routes that go round its faults. No hardware is built from it.
    degraded: Fabric,
    outages: Arc<Outages>,
    contract: Contract,
    router: Arc<dyn Router>,
    node: Arc<dyn Node>,
    pub(crate) edits: Edits,
}

impl Network {
    /// Checks the parameters and settles what follows from them, without building hardware.
    pub fn plan(&self) -> Result<Plan, Error> {
        let width = self.link_width;
        within(1..=1 << ADDRESS_BITS, "nodes", self.nodes)?;
        let router = self.chosen_router();
        let has_terminals = router.contract(WORD_BITS).carries_flits;
        let (is_width, widths) = match has_terminals {
            true => (
                width.is_multiple_of(WORD_BITS) && (1..=MAX_FLIT_BITS).contains(&width),
                "a multiple of 32 from 32 to 512",
            ),
            false => (
                width.is_power_of_two() && width <= WORD_BITS,
                "1, 2, 4, 8, 16 or 32",
            ),
        };
        require(is_width, "link_width", width, widths)?;
        // These fields have their ranges whichever router is chosen.
        self.output_queued().validate_sizes(width.min(WORD_BITS))?;
        within(1..=2, "classes", self.classes)?;

        let contract = self.contract();
        let can_sort = !contract.mixes_messages || self.has_bare_ports();
        require(
            can_sort,
            "interleave",
            true,
            "`false` unless the nodes are bare ports",
        )?;
        let payload = contract.unit_payload_words();
        require(payload > 0, "packet_words", payload, "at least 1")?;
        let links = Links {
            width,
            latency: self.link_latency,
            own: self.own_links.clone(),
            classes: self.classes,
            virtual_channels: self.virtual_channels,
            protection: self.protection(&contract)?,
        };
        let fabric = Fabric::new(
            (&self.topology, self.nodes, &self.terminals),
            &self.routing,
            links,
            Carriage {
                blocking: contract.blocking,
                has_terminals,
            },
        )?;
        router.validate(&fabric)?;
        ServicePorts::validate(&fabric)?;
        let outages = Outages::new(&self.faults, &fabric)?;
        let plan = Plan {
            network: self.clone(),
            degraded: fabric.through(outages.stages(&fabric)),
            outages: Arc::new(outages),
            fabric,
            contract,
            router,
            node: self.chosen_node(),
            edits: Edits::default(),
        };
        plan.node.validate(&plan.site())?;
        Ok(plan)
    }

    fn protection(&self, contract: &Contract) -> Result<Protection, Error> {
        let asked = Protection {
            is_reliable: self.reliable,
            spares: self.spares,
            cell_payload: self.cell_flits,
            ..Protection::default()
        };
        let protection = faults::protection(
            asked,
            (&self.faults, self.nodes),
            contract.blocking,
            [contract.unit_words(), contract.phits_per_word()],
        )?;
        let key = if self.reliable {
            "reliable"
        } else {
            "faults.bit_error_rate"
        };
        let is_covered = !protection.has_ends() || self.chosen_router().has_link_ends();
        require(is_covered, key, "set", "left out with a router of your own")?;
        Ok(protection)
    }
}

impl Plan {
    /// Looks for a cycle among the dependencies of the channels. Its time grows with the square of
    /// the number of nodes. It covers the routes before, between and after the faults. It fails if the relation can leave a packet with nowhere to go.
    pub fn check(&self) -> Result<Analysis, Error> {
        crate::check::analyse(&self.degraded, NonZeroUsize::MAX, &|_| {})
    }

    /// As [`Self::check`], on at most `threads`, with calls that give the share of the work done.
    #[doc(hidden)]
    pub fn check_on(
        &self,
        threads: NonZeroUsize,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Analysis, Error> {
        crate::check::analyse(&self.degraded, threads, progress)
    }

    /// The same network, whose machine has these blocks in place of its own.
    #[doc(hidden)]
    pub fn with_edits(&self, edits: Edits) -> Self {
        Self {
            edits,
            ..self.clone()
        }
    }

    /// The same plan, with its faults drawn from another seed.
    #[doc(hidden)]
    pub fn with_fault_seed(&self, seed: u64) -> Result<Self, Error> {
        let mut network = self.network.clone();
        network.faults.seed = seed;
        Ok(network.plan()?.with_edits(self.edits.clone()))
    }

    pub fn network(&self) -> &Network {
        &self.network
    }

    pub fn fabric(&self) -> &Fabric {
        &self.fabric
    }

    pub fn graph(&self) -> &Arc<dyn Graph> {
        self.fabric.graph()
    }

    pub fn contract(&self) -> &Contract {
        &self.contract
    }

    pub fn router(&self) -> &dyn Router {
        &*self.router
    }

    pub fn node(&self) -> &dyn Node {
        &*self.node
    }

    #[doc(hidden)]
    pub fn outages(&self) -> &Outages {
        &self.outages
    }

    /// The number on each link, for each class, without any spares.
    pub fn virtual_channels(&self) -> u32 {
        self.fabric.native_channels()
    }

    /// The fewest with which the routing works as it is meant to.
    pub fn needed_channels(&self) -> u32 {
        self.fabric.needed_channels
    }

    /// Whether a packet at `router`, which came in by `input`, may leave by `output`.
    pub fn allows(
        &self,
        router: u32,
        destination: u32,
        input: Option<Channel>,
        output: Channel,
    ) -> bool {
        let (input, output) = (
            input.map(|it| self.fabric.grouped(it)),
            self.fabric.grouped(output),
        );
        let allowed = self.degraded.allowed(router, destination, input);
        allowed.iter().any(|channel| channel == output)
    }

    /// Whether the routing is one of those designed not to deadlock, with the channels it needs.
    /// This takes no time, and proves nothing.
    #[doc(hidden)]
    pub fn is_safe_by_design(&self) -> bool {
        self.fabric.is_safe_by_design()
    }

    #[doc(hidden)]
    pub fn site(&self) -> Site<'_> {
        Site {
            fabric: &self.fabric,
            contract: self.contract,
            collector: self.network.collector,
        }
    }
}
