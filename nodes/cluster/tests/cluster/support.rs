//! Clusters that hold a program, and what their runs print.

use ocube::engine::EngineKind;
use ocube::sim::{Observer, Outcome, Report};
use ocube::{Config, Parts, Result};
use std::num::NonZeroUsize;

pub const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

/// `keys` are assignments, with semicolons between them.
fn machine(file: &str, keys: &str) -> Result<Config> {
    // A processor runs objects unless it is told otherwise.
    let pattern = if keys.contains("node.kind=processor") {
        "traffic.pattern=program"
    } else {
        ""
    };
    let keys = format!("traffic.file={file}; {pattern}; {keys}");
    let mut assignments = keys.split("; ").filter(|it| !it.is_empty());
    let draft = Parts::built_in().preset("cluster")?;
    assignments
        .try_fold(draft, |draft, it| draft.set(it))?
        .finish()
}

pub fn with_file(name: &str, bytes: &[u8], keys: &str) -> Result<Config> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    machine(path.to_str().unwrap(), keys)
}

pub fn c(text: &str, keys: &str) -> Result<Config> {
    with_file("it.c", text.as_bytes(), keys)
}

pub fn example(path: &str, keys: &str) -> Config {
    machine(&format!("{EXAMPLES}/{path}"), keys).unwrap()
}

#[derive(Default)]
pub struct Printed(String);

impl Observer for Printed {
    fn printed(&mut self, line: &[u8]) -> std::io::Result<()> {
        self.0 += str::from_utf8(line).unwrap();
        Ok(())
    }

    fn wanted_cycle(&self) -> u64 {
        u64::MAX
    }
}

pub fn run_on(engine: EngineKind, config: &Config) -> (String, Report) {
    let mut printed = Printed::default();
    let report = config
        .simulate_on(engine, NonZeroUsize::MIN, &mut printed)
        .unwrap();
    (printed.0, report)
}

pub fn run(config: &Config) -> (String, Report) {
    run_on(EngineKind::Lanes, config)
}

/// What a run prints, without its last line feed. It must end well.
#[track_caller]
pub fn succeeds(config: &Config) -> (String, Report) {
    let (printed, report) = run(config);
    assert_eq!(
        (report.outcome, &report.problem),
        (Outcome::Ok, &None),
        "{printed}"
    );
    (printed.trim_end().into(), report)
}

#[track_caller]
pub fn fails(config: Result<Config>, outcome: Outcome, phrases: &[&str]) {
    let (_, report) = run(&config.unwrap());
    let problem = report.problem.unwrap_or_default();
    assert_eq!(report.outcome, outcome, "{problem}");
    assert!(phrases.iter().all(|it| problem.contains(it)), "{problem}");
}
