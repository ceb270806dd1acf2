//! What to run on a machine, and the list of the workloads that are built in. Times are in cycles.

use crate::energy::EnergyTable;
use crate::nodes::generator::SelfTested;
use crate::nodes::program::{Firmware, Program};
use crate::traffic::netrace::Trace;
use crate::{Limits, Listing, Objects, Profile, Setup, Stall, Synthetic, Tasks, Workload};
use ocube_hw::{Machine, NodeKind, Shared};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Experiment {
    /// Only turns cycles into microseconds.
    pub clock_hz: f64,
    pub seed: u64,
    pub traffic: Traffic,
    pub stall: Option<Stall>,
    /// Each message that arrives is answered with this many bits. The network needs two classes.
    pub reply_bits: Option<u32>,
    /// The id of a message whose hops go in the report.
    pub follow: Option<u64>,
    /// The cycle in which a run that has not ended is stopped as unfinished.
    pub limit: Option<u64>,
    /// If given, the report has `energy`.
    #[doc(hidden)]
    pub energy: Option<EnergyTable>,
    /// If given, any other name in the report's `figures` draws a warning.
    #[doc(hidden)]
    pub declared_figures: Option<Vec<&'static str>>,
}

impl Experiment {
    pub fn new(clock_hz: f64, seed: u64, traffic: Traffic) -> Self {
        Self {
            clock_hz,
            seed,
            traffic,
            stall: None,
            reply_bits: None,
            follow: None,
            limit: None,
            energy: None,
            declared_figures: None,
        }
    }

    /// Another seed would give another run.
    #[doc(hidden)]
    pub fn has_seed(&self) -> bool {
        self.traffic.profile().has_seed || self.stall.as_ref().is_some_and(Stall::is_random)
    }

    pub(crate) fn setup<'a>(&self, machine: &'a Machine) -> Setup<'a> {
        Setup {
            machine,
            seed: self.seed,
            clock_hz: self.clock_hz,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Traffic {
    Synthetic(Synthetic),
    /// The machine's generators make their own. [`crate::self_test`] runs it.
    Generated,
    /// A netrace file, replayed to its end and measured whole.
    Trace(PathBuf),
    /// Likewise, from memory.
    #[doc(hidden)]
    Listed(Arc<Listing>),
    /// A task graph, in an open loop.
    #[doc(hidden)]
    Tasks(Arc<Tasks>),
    /// Every node runs the runtime, whose frames are the messages. The network needs two classes.
    Objects(Objects),
    /// The processors run what their memories hold, until all have halted or for `limit` cycles.
    Program {
        limit: u64,
    },
    /// The nodes are Verilog modules, which run until they are done.
    #[doc(hidden)]
    Verilog(Limits),
    /// Any other that is built in. Unlike the next, it tells truly when it is due.
    #[doc(hidden)]
    BuiltIn(Shared<dyn Workload>),
    /// Traffic of your own, or the driver of your own node.
    Custom(Shared<dyn Workload>),
}

impl Traffic {
    pub fn custom(workload: impl Workload + 'static) -> Self {
        Self::Custom(Shared(Arc::new(workload)))
    }

    pub(crate) fn built_in(workload: impl Workload + 'static) -> Self {
        Self::BuiltIn(Shared(Arc::new(workload)))
    }

    /// What the runtimes run, if they make the traffic.
    pub fn objects(&self) -> Option<&Objects> {
        match self {
            Self::Objects(objects) => Some(objects),
            _ => None,
        }
    }

    pub fn profile(&self) -> Profile {
        self.workload(&NodeKind::Port).profile()
    }

    pub(crate) fn workload(&self, node: &NodeKind) -> Arc<dyn Workload> {
        match (self, node) {
            (Self::Synthetic(synthetic), _) => Arc::new(synthetic.clone()),
            (Self::Generated, _) => Arc::new(SelfTested),
            (Self::Trace(path), _) => Arc::new(Trace(path.clone())),
            (Self::Listed(listing), _) => listing.clone(),
            (Self::Tasks(tasks), _) => tasks.clone(),
            (Self::Objects(it), NodeKind::Processor(_)) => Arc::new(Firmware(it.clone())),
            (Self::Objects(objects), _) => Arc::new(objects.clone()),
            (&Self::Program { limit }, _) => Arc::new(Program {
                limit,
                attachment: None,
            }),
            (&Self::Verilog(limits), _) => Arc::new(limits),
            (Self::BuiltIn(workload) | Self::Custom(workload), _) => workload.0.clone(),
        }
    }
}
