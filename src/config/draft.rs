//! A machine whose keys are still being set: a preset or a file, and then whatever overrides it.

use super::{Config, board, experiment, faults, network, ports};
use crate::boards::Board;
use crate::parts::{PRESETS, Parts};
use ocube_config::yaml::{self, Content, Node};
use ocube_config::{Diagnostic, Place, Result, Settings, one_of, quoted, spelling, text_file};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A machine whose keys are still being set.
#[derive(Clone)]
pub struct Draft {
    parts: Parts,
    settings: Settings,
    inputs: Vec<PathBuf>,
}

impl Parts {
    /// One of the machines that the command knows by name, such as `ecube`.
    pub fn preset(&self, name: &str) -> Result<Draft> {
        let assignments = preset(name.as_ref()).ok_or_else(|| {
            Diagnostic::bad_input(format!("there is no preset {}", quoted(name)))
                .help(format!("choose {}", one_of(PRESETS.iter().map(|it| it.0))))
        })?;
        let mut draft = self.defaults()?;
        draft.settings.apply_preset(assignments).map(|()| draft)
    }

    /// The machine in a YAML file.
    pub fn file(&self, path: impl AsRef<Path>) -> Result<Draft> {
        self.read_from(path.as_ref(), &yaml::read(path.as_ref())?)
    }

    /// The machine in YAML text. A relative path in it starts from the working directory.
    pub fn text(&self, yaml: &str) -> Result<Draft> {
        let document = yaml::parse(&Place::whole(Some("<text>".into()), yaml.into()))?;
        let mut draft = self.defaults()?;
        draft.apply("", &document).map(|()| draft)
    }

    /// `machine` is a preset, or a file's path from the working directory.
    pub(crate) fn machine(&self, machine: &Path) -> Result<Draft> {
        self.found_in(Path::new(""), machine, None)
    }

    /// The machine in `text`, or else `machine`, with the assignments of `--set`.
    pub(crate) fn draft(
        &self,
        machine: &Path,
        text: Option<&str>,
        set: &[String],
    ) -> Result<Draft> {
        let draft = text.map_or_else(|| self.machine(machine), |yaml| self.text(yaml));
        draft?.set_all(set)
    }

    /// As [`Self::machine`], for a machine that another file names.
    pub(crate) fn named_at(&self, name: &str, place: &Place) -> Result<Draft> {
        self.found_in(place.directory(), name.as_ref(), Some(place))
    }

    fn found_in(&self, directory: &Path, machine: &Path, place: Option<&Place>) -> Result<Draft> {
        let path = directory.join(machine);
        if preset(machine).is_none() {
            let draft = read(machine, &path, place).and_then(|it| self.read_from(&path, &it));
            return draft.map_err(|error| match self.traffic_for(&path) {
                Some(_) if path.is_file() => {
                    error.help("this is a program; give it to `ocube run`, or set `traffic.file`")
                }
                _ => suggest_import(error, &path),
            });
        }
        let mut draft = self.preset(&machine.to_string_lossy())?;
        (draft.settings).warn(path.is_file().then(|| passed_over(machine)));
        Ok(draft)
    }

    fn read_from(&self, path: &Path, document: &Node) -> Result<Draft> {
        let mut draft = self.defaults()?;
        draft.inputs.push(path.into());
        draft.apply("", document).map(|()| draft)
    }

    fn defaults(&self) -> Result<Draft> {
        Ok(Draft {
            parts: self.clone(),
            settings: Settings::defaults(Arc::new(self.keys()?))?,
            inputs: Vec::new(),
        })
    }
}

impl Draft {
    /// Overrides a key as `--set` does, with `KEY=VALUE`.
    pub fn set(mut self, assignment: &str) -> Result<Self> {
        self.settings.set(assignment).map(|()| self)
    }

    /// Checks the keys against each other, and reads the files that they name.
    pub fn finish(self) -> Result<Config> {
        self.finish_for(None)
    }

    pub(crate) fn set_all(self, assignments: &[String]) -> Result<Self> {
        assignments.iter().try_fold(self, |draft, it| draft.set(it))
    }

    /// Sets the key at `path`, or the keys that `node` names in the section there.
    pub(crate) fn apply(&mut self, path: &str, node: &Node) -> Result<()> {
        self.settings.apply_file(path, node)
    }

    pub(super) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(super) fn parts(&self) -> &Parts {
        &self.parts
    }

    /// Makes the traffic an open loop, for a caller that will choose the load.
    pub(crate) fn open_loop(&mut self) -> Result<()> {
        ocube_sim::built_in::open_loop(&mut self.settings)
    }

    /// Cables between boards need reliable links.
    pub(crate) fn with_cables(mut self) -> Result<Self> {
        let reliable = &ocube_hw::survival::keys::RELIABLE;
        self.settings.imply(reliable, true)?;
        self.settings.announce(reliable);
        Ok(self)
    }

    pub(crate) fn finish_for(self, board: Option<&Board>) -> Result<Config> {
        let Self {
            parts: all,
            mut settings,
            mut inputs,
        } = self;
        board.map_or(Ok(()), |board| board::imply(&mut settings, &all, board))?;
        let parts = all.choose(&mut settings)?;
        board.map_or(Ok(()), |board| board::impose(&mut settings, &all, board))?;
        let mut plan = network::plan(&mut settings, &parts)?;
        faults::require_survivors(&settings, &parts, &plan)?;
        let experiment = experiment::experiment(&mut settings, &parts, &plan)?;
        if let Some(install) = parts.node.install {
            plan = install(&settings, &plan, &experiment)?;
        }
        inputs.extend(settings.files().map(|(_, path)| path.into()));
        inputs.extend_from_slice(settings.further_files());
        let mut warnings = settings.warnings(parts.traffic.borrows_file);
        warnings.extend(network::warnings(&settings, &parts, &plan));
        warnings.extend(faults::warnings(&settings, &plan, &experiment));
        warnings.extend(ports::warnings(&settings, &plan));
        warnings.extend((parts.traffic.warning)(&settings));
        Ok(Config {
            plan,
            experiment,
            complete: settings.to_json(),
            inputs,
            warnings,
            parts,
            settings,
        })
    }
}

fn preset(machine: &Path) -> Option<&'static [&'static str]> {
    let typed = machine.to_str()?;
    let found = (PRESETS.iter()).find(|(name, _)| name.eq_ignore_ascii_case(typed));
    found.map(|(_, assignments)| *assignments)
}

/// BookSim's files go by these names.
fn suggest_import(error: Diagnostic, path: &Path) -> Diagnostic {
    let name = path.to_string_lossy();
    let has_statements = || {
        let text = text_file::read(path, "YAML", 1 << 20);
        text.is_ok_and(|it| {
            it.text()
                .lines()
                .any(|line| line.contains('=') && line.contains(';'))
        })
    };
    match (name.ends_with(".cfg") || name.ends_with("config")) && path.is_file() && has_statements()
    {
        true => error.help("if this is a BookSim 2 file, `ocube import` makes a machine of it"),
        false => error,
    }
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
