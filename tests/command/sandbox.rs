//! An empty working directory in which to run the command.

use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// A machine that runs in a moment, at 10 ns a cycle.
pub const SMALL: &str = "\
network:
  nodes: 4
  clock: 100 MHz
  link_width: 8
  packet_bits: 64
traffic:
  pattern: uniform
  message_bits: {mean: 128, sd: 32}
  interval: {mean: 60 cycles, sd: 20 cycles}
run:
  warmup: 200 cycles
  measure: 2000 cycles
";

/// A `--set` for each of the `assignments`, which spaces separate.
pub fn sets(assignments: &str) -> String {
    let each = assignments.split_whitespace();
    each.map(|it| format!(" --set {it}")).collect()
}

pub struct Sandbox(TempDir);

impl Sandbox {
    /// Holds [`SMALL`] as `small.yaml`.
    pub fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        sandbox.write("small.yaml", SMALL);
        sandbox
    }

    /// Also holds a copy of the files in `examples/`, except the programs and their machines, which
    /// need parts of their own.
    pub fn with_examples() -> Self {
        let sandbox = Self::new();
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples")).unwrap() {
            let entry = entry.unwrap();
            if entry.path().is_file() && !entry.path().with_extension("rs").exists() {
                let name = format!("examples/{}", entry.file_name().display());
                sandbox.write(&name, fs::read(entry.path()).unwrap());
            }
        }
        sandbox
    }

    /// Also holds `objects.yaml`: two collections of a few objects on four nodes, at 25 MHz.
    pub fn with_objects() -> Self {
        let sandbox = Self::new();
        sandbox.write(
            "objects.yaml",
            include_str!("../../examples/collection.yaml"),
        );
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The name and contents of every file, hidden ones included.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let (mut files, mut directories) = (BTreeMap::new(), vec![self.0.path().to_owned()]);
        while let Some(directory) = directories.pop() {
            for path in fs::read_dir(directory)
                .unwrap()
                .map(|entry| entry.unwrap().path())
            {
                if path.is_dir() {
                    directories.push(path);
                } else {
                    let name = path.strip_prefix(&self.0).unwrap().display().to_string();
                    files.insert(name, fs::read(path).unwrap());
                }
            }
        }
        files
    }

    /// Spaces separate the `arguments`.
    pub fn command(&self, arguments: &str) -> Command {
        self.launch(env!("CARGO_BIN_EXE_ocube"), arguments.split_whitespace())
    }

    /// Runs the command under a shell's `limits`, such as `ulimit -v 1000`.
    #[cfg(target_os = "linux")]
    pub fn run_limited(&self, limits: &str, arguments: &str) -> Run {
        let script = format!("{limits}; exec \"$0\" {arguments}");
        Run::of(&mut self.launch("sh", ["-c", &script, env!("CARGO_BIN_EXE_ocube")]))
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Runs a shell's command line.
    pub fn shell(&self, line: &str) -> Run {
        Run::of(&mut self.launch("sh", ["-c", line]))
    }

    /// Runs the command with a script that stands in for `tool` first on the `PATH`.
    pub fn with_stand_in(&self, tool: &str, script: &str, arguments: &str) -> Run {
        self.write(&format!("bin/{tool}"), format!("#!/bin/sh\n{script}\n"));
        let ocube = env!("CARGO_BIN_EXE_ocube");
        self.shell(&format!(
            "chmod +x bin/*; PATH=\"$PWD/bin:$PATH\" '{ocube}' {arguments}"
        ))
    }

    /// What a command that succeeds without a warning prints with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).succeeds().json()
    }

    fn launch<'a>(&self, program: &str, arguments: impl IntoIterator<Item = &'a str>) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(&self.0)
            .env("NO_COLOR", "1");
        command
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Stderr stays empty too: it is no terminal, so it gets no progress bar.
    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!((self.status, self.stderr.as_str()), (Some(0), ""));
        self
    }

    #[track_caller]
    pub fn warns(self, phrase: &str) -> Self {
        assert!(self.stderr.starts_with("warning"), "{}", self.stderr);
        self.ends(0, &[phrase])
    }

    /// Succeeds with one warning for each of `phrases`, in any order, and with no other.
    #[track_caller]
    pub fn warns_only(self, phrases: &[&str]) -> Self {
        let warnings = self.stderr.lines().filter(|it| it.starts_with("warning"));
        assert_eq!(warnings.count(), phrases.len(), "{}", self.stderr);
        self.ends(0, phrases)
    }

    /// Ends with `status` and no result, saying all of `phrases`.
    #[track_caller]
    pub fn fails(self, status: i32, phrases: &[&str]) -> Self {
        assert_eq!(self.stdout, "");
        self.ends(status, phrases)
    }

    #[track_caller]
    pub fn ends(self, status: i32, phrases: &[&str]) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        for phrase in phrases {
            assert!(
                self.stderr.contains(phrase),
                "{phrase:?} is not in:\n{}",
                self.stderr
            );
        }
        self
    }

    /// Stdout has all of `phrases`, wherever its lines break.
    #[track_caller]
    pub fn prints(self, phrases: &[&str]) -> Self {
        let words = self.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
        for phrase in phrases {
            assert!(
                words.contains(phrase),
                "{phrase:?} is not in:\n{}",
                self.stdout
            );
        }
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
