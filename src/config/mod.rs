//! From a preset, a file or text to a validated network and experiment.

mod board;
mod draft;
mod edited;
mod experiment;
mod faults;
pub mod memory;
mod network;
mod ports;
pub mod program;
mod written;

pub use draft::Draft;

use crate::parts::Chosen;
use ocube_config::{Diagnostic, Place, Result, Settings};
use ocube_hw::{Machine, Plan};
use ocube_sim::{Experiment, Finished, Objects, Report, Simula, Traffic, keys};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// A valid machine with its traffic. [`Draft::finish`] gives one.
pub struct Config {
    pub(crate) plan: Plan,
    pub(crate) experiment: Experiment,
    /// Every key that has an effect. Read as a machine, it gives this configuration again.
    pub(crate) complete: serde_json::Value,
    /// The files that are read, and so must not be written.
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) parts: Chosen,
    pub(crate) settings: Settings,
}

impl Config {
    /// The network, which is not built yet.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    #[doc(hidden)]
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The clock, the seed and the traffic.
    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    /// What was ignored or guessed, or is probably not what was meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Elaborates the hardware, for a caller that starts its own engine.
    pub fn build(&self) -> Result<Machine> {
        self.plan.build().map_err(|error| self.blame(error))
    }

    /// Likewise for Verilog, which has even the ports that a simulation leaves out.
    pub(crate) fn build_for_export(&self) -> Result<Machine> {
        let mut network = self.plan.network().clone();
        match ocube_hw::soc::keys::read(&self.settings) {
            ports if ports == network.ports => self.build(),
            ports => {
                network.ports = ports;
                network.build().map_err(|error| self.blame(error))
            }
        }
    }

    /// The path of each key that names a file, with that file.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        self.settings.files().map(|(key, file)| (key.path, file))
    }

    /// Processors compute between their messages, and wait while the network holds one up.
    pub(crate) fn is_closed_loop(&self) -> bool {
        let traffic = &self.experiment.traffic;
        matches!(traffic, Traffic::Synthetic(_)) && !traffic.profile().is_open_loop
    }

    pub(crate) fn is_self_test(&self) -> bool {
        self.parts.traffic.is_self_test
    }

    pub(crate) fn objects(&self) -> Option<&Objects> {
        self.experiment.traffic.objects()
    }

    pub(crate) fn simula(&self) -> Option<&Simula> {
        self.objects()?.simula.as_ref()
    }

    /// A part of the Simula program's text.
    pub(crate) fn place_in_program(&self, span: Range<usize>) -> Option<Place> {
        let file = self.settings.file(&keys::FILE).map(Path::to_owned);
        Some(Place::whole(file, self.simula()?.source.to_string()).part(span))
    }

    pub(crate) fn finished<'a>(&'a self, report: &'a Report) -> Finished<'a> {
        Finished {
            settings: &self.settings,
            plan: &self.plan,
            traffic: &self.experiment.traffic,
            report,
        }
    }

    /// The experiment under another seed, with a plan of its own if the nodes have that built in or faults are drawn.
    pub(crate) fn with_seed(&self, seed: u64) -> Result<(Option<Plan>, Experiment)> {
        let mut experiment = self.experiment.clone();
        experiment.seed = seed;
        let reseeded = self
            .plan
            .network()
            .faults
            .is_random()
            .then(|| self.plan.with_fault_seed(seed));
        let reseeded = reseeded.transpose().map_err(|error| self.blame(error))?;
        let plan = (self.parts.node.install).map(|install| {
            install(
                &self.settings,
                reseeded.as_ref().unwrap_or(&self.plan),
                &experiment,
            )
        });
        Ok((plan.transpose()?.or(reseeded), experiment))
    }

    /// Another seed would give another run.
    pub(crate) fn has_seed(&self) -> bool {
        self.experiment.has_seed() || self.plan.network().faults.is_random()
    }

    /// Explains an error that the plan gives only when more is asked of it.
    pub(crate) fn blame(&self, error: ocube_hw::Error) -> Diagnostic {
        network::blame(error, &self.settings, &[])
    }
}
