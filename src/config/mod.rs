//! From `MACHINE` and `--set` to a validated network and experiment.

mod keys;
mod paths;
pub mod quantity;
mod settings;
mod spelling;
mod validate;
mod value;
mod yaml;

use crate::diagnostic::{Diagnostic, Place, Result, one_of};
use keys::PRESETS;
use ocube_hw::{Machine, Network};
use ocube_sim::{Experiment, Traffic};
use settings::{Author, Settings};
use std::path::{Path, PathBuf};
use yaml::Content;

pub struct Config {
    pub network: Network,
    pub experiment: Experiment,
    /// Every key that has an effect. Read as a machine, it gives this configuration again.
    pub complete: serde_json::Value,
    /// The files that the command reads, and so must not write.
    pub inputs: Vec<PathBuf>,
}

impl Config {
    /// Also prints the warnings that the configuration deserves.
    pub fn load(machine: &Path, assignments: &[String]) -> Result<Self> {
        let mut settings = Settings::defaults()?;
        let mut inputs = Vec::new();
        if let Some(preset) = preset(machine) {
            let preset = yaml::parse(&Place::whole(None, preset.into()))?;
            settings.apply("", &preset, Author::Preset)?;
        } else {
            settings.apply("", &read(machine)?, Author::User)?;
            inputs.push(machine.into());
        }
        for assignment in assignments {
            settings.set(assignment)?;
        }
        let network = validate::network(&settings)?;
        let experiment = validate::experiment(&settings, &network)?;
        if let Traffic::Trace(trace) = &experiment.traffic {
            inputs.push(trace.clone());
        }
        settings.warnings().into_iter().for_each(Diagnostic::warn);
        Ok(Self {
            network,
            experiment,
            complete: settings.to_json(),
            inputs,
        })
    }

    pub fn build(&self) -> Result<Machine> {
        self.network.build().map_err(Diagnostic::bad_input)
    }
}

fn preset(machine: &Path) -> Option<&'static str> {
    let typed = machine.to_str()?;
    let (name, yaml) = PRESETS
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(typed))?;
    if machine.is_file() {
        Diagnostic::bad_input(format!(
            "using the preset `{name}`, not the file of that name"
        ))
        .help(format!("write `./{typed}` for the file"))
        .warn();
    }
    Some(yaml)
}

fn read(machine: &Path) -> Result<yaml::Node> {
    let typed = machine.to_string_lossy();
    let presets = PRESETS.iter().map(|(name, _)| *name);
    let choices = format!(
        "give a YAML file, or the preset {}",
        one_of(presets.clone())
    );
    if let Ok(false) = machine.try_exists() {
        let near = spelling::nearest(&typed, presets);
        let help = near.map_or(choices, |near| format!("did you mean `{near}`?"));
        return Err(
            Diagnostic::bad_input(format!("there is no file or preset `{typed}`")).help(help),
        );
    }
    let document = yaml::read(machine)?;
    match document.content {
        Content::Empty => Err(Diagnostic::bad_input(format!("`{typed}` is empty"))
            .help("`ocube show ecube` prints a machine to start from")),
        _ => Ok(document),
    }
}
