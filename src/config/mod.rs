//! From `MACHINE` and `--set` to a validated network and experiment.

mod board;
mod clock;
pub mod curve;
mod draft;
mod edges;
mod experiment;
mod keys;
mod names;
mod network;
mod node;
mod objects;
pub mod paths;
mod placement;
mod policies;
mod processor;
pub mod quantity;
pub mod schema;
mod settings;
mod simula;
pub mod spelling;
mod table;
mod task_graph;
pub mod text_file;
mod trace_csv;
mod traffic_files;
pub mod value;
mod written;
pub mod yaml;

pub use draft::Draft;
pub use experiment::MAX_LOAD;
pub use simula::MOST_MEMORY;

use crate::diagnostic::{Diagnostic, Place, Result};
use crate::fpga::Board;
use crate::progress::Progress;
use ocube_hw::{Machine, NodeKind, Plan};
use ocube_sim::{Experiment, Objects, Simula, Traffic};
use settings::Settings;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub struct Config {
    pub plan: Plan,
    pub experiment: Experiment,
    /// Every key that has an effect. Read as a machine, it gives this configuration again.
    pub complete: serde_json::Value,
    /// The files that the command reads, and so must not write.
    pub inputs: Vec<PathBuf>,
    /// What was ignored or guessed, or is probably not what was meant.
    pub warnings: Vec<Diagnostic>,
    settings: Settings,
}

impl Config {
    pub fn load(machine: &Path, assignments: &[String]) -> Result<Self> {
        Self::load_for(None, machine, assignments)
    }

    pub fn load_for(board: Option<&Board>, machine: &Path, assignments: &[String]) -> Result<Self> {
        let mut draft = Draft::of(machine)?;
        draft.set(assignments)?;
        draft.finish(board)
    }

    /// The path of each key that names a file, with that file.
    pub fn files(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        self.settings.files().map(|(key, file)| (key.path, file))
    }

    /// Processors compute between their messages, and wait while the network holds one up.
    pub fn is_closed_loop(&self) -> bool {
        let traffic = &self.experiment.traffic;
        matches!(traffic, Traffic::Synthetic(_)) && !traffic.profile().is_open_loop
    }

    /// The word that a key such as `network.routing` holds.
    pub fn word(&self, section: &str, key: &str) -> &str {
        self.complete[section][key].as_str().unwrap_or_default()
    }

    /// What the runtimes run, if they make the traffic.
    pub fn objects(&self) -> Option<&Objects> {
        match &self.experiment.traffic {
            Traffic::Objects(objects) => Some(objects),
            _ => None,
        }
    }

    pub fn simula(&self) -> Option<&Simula> {
        self.objects()?.simula.as_ref()
    }

    /// A part of the Simula program's text.
    pub fn place_in_program(&self, span: Range<usize>) -> Option<Place> {
        let file = self.settings.file(&keys::FILE).map(Path::to_owned);
        Some(Place::whole(file, self.simula()?.source.to_string()).part(span))
    }

    pub fn build(&self) -> Result<Machine> {
        let _spinner = Progress::spinner("building the machine");
        self.plan.build().map_err(|error| self.blame(error))
    }

    /// The experiment under another seed, with a plan of its own if firmware has that built in.
    pub fn with_seed(&self, seed: u64) -> Result<(Option<Plan>, Experiment)> {
        let mut experiment = self.experiment.clone();
        experiment.seed = seed;
        let has_firmware = matches!(self.plan.network().node, NodeKind::Processor(_));
        let install = || processor::install(&self.settings, self.plan.clone(), &experiment);
        Ok((has_firmware.then(install).transpose()?, experiment))
    }

    /// Explains an error that the plan gives only when more is asked of it.
    pub fn blame(&self, error: ocube_hw::Error) -> Diagnostic {
        network::blame(error, &self.settings, &[])
    }
}
