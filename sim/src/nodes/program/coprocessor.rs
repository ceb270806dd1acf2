//! The host's side of a coprocessor, which watches it while the processors run their program.

use super::cpus::Cpus;
use super::stops::Scene;
use crate::{Beat, Ending, Error, Message, Outcome, Report};
use ocube_engine::Engine;
use ocube_hw::{Coprocessor, Machine};
use ocube_netlist::SignalId;

/// A coprocessor that a run can watch.
/// [`NodePart::with_coprocessor`](crate::NodePart::with_coprocessor) takes one.
pub trait Monitored: Coprocessor {
    /// Begins one run.
    fn monitor<'a>(&'a self, machine: &'a Machine) -> Result<Box<dyn Monitor + 'a>, Error>;
}

/// Watches the coprocessors, or the memory systems, of all nodes for one run. Most methods are those of a [`Driver`](crate::Driver).
pub trait Monitor {
    /// Starts a cycle.
    fn watch(&mut self, engine: &dyn Engine, cycle: u64) -> Standing;

    /// Why one has failed, as the run ends. It is asked only after [`Standing::Failed`].
    fn failure(&self, _program: &ProgramView) -> Ending {
        Ending::new(Outcome::Fault, "a node has failed".into())
    }

    /// May put the end of a run in other words, or find fault with one that seems to have gone well.
    fn explain(&self, _program: &ProgramView, ending: Option<Ending>) -> Option<Ending> {
        ending
    }

    fn wakers(&self) -> Vec<SignalId>;

    fn idle_until(&self) -> u64;

    fn sent(&mut self, _message: &Message, _first_word: u32) {}

    fn heard(&mut self, _class: usize, _beat: Beat, _cycle: u64) {}

    /// The run has ended, for whatever reason, and [`Self::add_to`] comes next.
    fn conclude(&mut self, program: &ProgramView);

    fn add_to(&self, report: &mut Report);
}

/// How the coprocessors are in one cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    Idle,
    /// One has work in hand, so the run goes on even if every core has halted.
    Busy,
    /// The run ends, once the console has drained.
    Failed,
}

/// The processors in one cycle, with the names that their program gives to addresses.
pub struct ProgramView<'a> {
    cpus: Cpus<'a>,
    engine: &'a dyn Engine,
    scene: Scene<'a>,
}

impl<'a> ProgramView<'a> {
    pub(super) fn new(cpus: Cpus<'a>, engine: &'a dyn Engine) -> Self {
        Self {
            cpus,
            engine,
            scene: Scene::new(cpus, engine),
        }
    }

    pub fn engine(&self) -> &dyn Engine {
        self.engine
    }

    /// The word at an address in bytes, which wraps at the end of memory.
    pub fn word(&self, node: u32, address: u32) -> u32 {
        self.cpus.word(self.engine, node, address)
    }

    /// The function or the variable at an address, such as `table+12`.
    pub fn name(&self, address: u32) -> Option<String> {
        self.scene.symbols.label(address)
    }

    /// Where a node's first core is, such as "in main (ring.c:12)".
    pub fn place(&self, node: u32) -> String {
        self.scene.place(node)
    }
}
