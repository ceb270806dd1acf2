//! A machine whose keys are still being set: a preset or a file, and then whatever overrides it.

use super::keys::{self, PRESETS};
use super::settings::Settings;
use super::yaml::{self, Content, Node};
use super::{Config, board, experiment, network, node, objects, processor, spelling};
use crate::diagnostic::{Diagnostic, Place, Result, one_of};
use crate::fpga::Board;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Draft {
    settings: Settings,
    inputs: Vec<PathBuf>,
}

impl Draft {
    /// `machine` is a preset, or a file's path from the working directory.
    pub fn of(machine: &Path) -> Result<Self> {
        Self::found_in(Path::new(""), machine, None)
    }

    /// As [`Self::of`], for a machine that another file names.
    pub fn named_at(name: &str, place: &Place) -> Result<Self> {
        Self::found_in(place.directory(), name.as_ref(), Some(place))
    }

    fn found_in(directory: &Path, machine: &Path, place: Option<&Place>) -> Result<Self> {
        let (mut settings, path) = (Settings::defaults()?, directory.join(machine));
        let mut inputs = Vec::new();
        if let Some(preset) = preset(machine) {
            settings.apply_preset(preset)?;
            settings.warn(path.is_file().then(|| passed_over(machine)));
        } else {
            settings.apply_file("", &read(machine, &path, place)?)?;
            inputs.push(path);
        }
        Ok(Self { settings, inputs })
    }

    /// Sets the key at `path`, or the keys that `node` names in the section there.
    pub fn apply(&mut self, path: &str, node: &Node) -> Result<()> {
        self.settings.apply_file(path, node)
    }

    /// Applies the arguments of `--set`.
    pub fn set(&mut self, assignments: &[String]) -> Result<()> {
        (assignments.iter()).try_for_each(|assignment| self.settings.set(assignment))
    }

    /// Makes the traffic an open loop, for a caller that will choose the load.
    pub fn open_loop(&mut self) -> Result<()> {
        for key in [&keys::INTERVAL_MEAN, &keys::INTERVAL_SD, &keys::LOAD] {
            self.settings.forget(key);
        }
        self.settings.imply(&keys::LOAD, 1)
    }

    pub fn finish(self, board: Option<&Board>) -> Result<Config> {
        let Self {
            mut settings,
            mut inputs,
        } = self;
        board.map_or(Ok(()), |board| board::imply(&mut settings, board))?;
        node::settle(&mut settings)?;
        board.map_or(Ok(()), |board| board::impose(&mut settings, board))?;
        let (plan, names) = network::plan(&mut settings)?;
        let experiment = experiment::experiment(&mut settings, &plan, &names)?;
        let plan = processor::install(&settings, plan, &experiment)?;
        inputs.extend(settings.files().map(|(_, path)| path.into()));
        let mut warnings = settings.warnings();
        warnings.extend(network::warnings(&settings, &plan));
        warnings.extend(objects::warning(&settings));
        Ok(Config {
            plan,
            experiment,
            complete: settings.to_json(),
            inputs,
            warnings,
            settings,
        })
    }
}

fn preset(machine: &Path) -> Option<&'static [&'static str]> {
    let typed = machine.to_str()?;
    let found = (PRESETS.iter()).find(|(name, _)| name.eq_ignore_ascii_case(typed));
    found.map(|(_, assignments)| *assignments)
}

fn passed_over(machine: &Path) -> Diagnostic {
    let typed = machine.to_string_lossy();
    let name = typed.to_lowercase();
    Diagnostic::bad_input(format!(
        "using the preset `{name}`, not the file of that name"
    ))
    .help(format!("write `./{typed}` for the file"))
}

fn read(machine: &Path, path: &Path, named_at: Option<&Place>) -> Result<Node> {
    let typed = machine.to_string_lossy();
    let presets = PRESETS.iter().map(|(name, _)| *name);
    let choices = format!(
        "give a YAML file, or the preset {}",
        one_of(presets.clone())
    );
    if let Ok(false) = path.try_exists() {
        let near = spelling::nearest(&typed, presets);
        let help = near.map_or(choices, |near| format!("did you mean `{near}`?"));
        let missing = Diagnostic::bad_input(format!("there is no file or preset `{typed}`"));
        return Err(match named_at {
            Some(place) => missing.at(place, "a path starts from this file's directory"),
            None => missing,
        }
        .help(help));
    }
    let document = yaml::read(path)?;
    match document.content {
        Content::Empty => Err(Diagnostic::bad_input(format!("`{typed}` is empty"))
            .help("`ocube show ecube` prints a machine to start from")),
        _ => Ok(document),
    }
}
