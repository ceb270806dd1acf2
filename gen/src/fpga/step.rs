//! One run of one tool, in a folder that holds its inputs.

use crate::Error;
use std::io::{self, ErrorKind};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The start of a tool's output is dropped beyond this, since these tools stop at an error.
const LINES_SHOWN: usize = 10;

/// What a tool's WebAssembly build, from PyPI, has before its name.
const PORTABLE: &str = "yowasp-";

pub(crate) struct Tool {
    pub name: &'static str,
    /// What a Makefile calls it.
    pub variable: &'static str,
    pub remedy: &'static str,
}

impl Tool {
    pub fn missing(&self, cause: io::Error) -> Error {
        Error::MissingTool {
            tool: self.name.into(),
            cause,
            remedy: self.remedy,
        }
    }
}

/// The tool on the `PATH`, or else its portable build.
pub(crate) fn program(tool: &Tool) -> Result<PathBuf, Error> {
    (which::which(tool.name).or_else(|_| which::which(format!("{PORTABLE}{}", tool.name))))
        .and_then(|path| std::path::absolute(path).or(Err(which::Error::CannotCanonicalize)))
        .map_err(|_| tool.missing(io::Error::new(ErrorKind::NotFound, "it is not on the PATH")))
}

pub struct Step {
    pub(super) tool: &'static Tool,
    pub(super) arguments: Vec<String>,
    pub(super) inputs: Vec<String>,
    pub output: String,
    pub log: Option<String>,
}

impl Step {
    pub fn program(&self) -> Result<PathBuf, Error> {
        program(self.tool)
    }

    pub fn run(&self, folder: &Path) -> Result<(), Error> {
        self.run_on(folder, NonZeroUsize::MAX)
    }

    /// Like [`Self::run`], on at most `threads` threads as far as the tool can be told.
    pub fn run_on(&self, folder: &Path, threads: NonZeroUsize) -> Result<(), Error> {
        let name = self.tool.name;
        let mut command = Command::new(self.program()?);
        (command.args(&self.arguments).current_dir(folder)).stdin(Stdio::null());
        // Yosys cannot run ABC in a temporary folder whose path has spaces.
        command.env("TMPDIR", ".");
        if threads < NonZeroUsize::MAX {
            let cores = std::thread::available_parallelism().unwrap_or(threads);
            let threads = threads.min(cores).to_string();
            if name.starts_with("nextpnr") {
                command.args(["--threads", &threads]);
            }
            command.envs(["YOSYS_MAX_THREADS", "OMP_NUM_THREADS"].map(|name| (name, &threads)));
        }
        let output = command.output().map_err(|cause| self.tool.missing(cause))?;
        if output.status.success() {
            return Ok(());
        }
        let errors = String::from_utf8_lossy(&output.stderr);
        let lines: Vec<_> = errors.lines().collect();
        Err(Error::Tool {
            tool: name.into(),
            status: output.status,
            output: lines[lines.len().saturating_sub(LINES_SHOWN)..].join("\n"),
        })
    }

    /// The same as a Makefile's variable for the tool, and its rule.
    pub fn make_rule(&self) -> String {
        let Tool { name, variable, .. } = *self.tool;
        let quoted = |argument: &String| match argument.contains([' ', '$']) {
            true => format!("'{}'", argument.replace('$', "$$")),
            false => argument.clone(),
        };
        let (options, files) = match self.arguments.strip_suffix(&self.inputs[..]) {
            Some(options) => (options, " $^"),
            None => (&self.arguments[..], ""),
        };
        // By its name, since its path may have spaces.
        let portable = format!("$(if $(shell command -v {PORTABLE}{name}),{PORTABLE})");
        format!(
            "{variable} = $(if $(shell command -v {name}),,{portable}){name}\n\
             {}: {}\n\t$({variable}) {}{files}\n",
            self.output,
            self.inputs.join(if self.inputs.len() > 2 {
                " \\\n    "
            } else {
                " "
            }),
            options.iter().map(quoted).collect::<Vec<_>>().join(" "),
        )
    }
}
