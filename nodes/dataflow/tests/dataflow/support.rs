//! Machines that hold a program, and what their runs print.

use ocube::engine::EngineKind;
use ocube::sim::{Delivery, Observer, Outcome, Report};
use ocube::{Config, Parts, Result};
use std::num::NonZeroUsize;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

/// `keys` are assignments, with semicolons between them.
fn machine(preset: &str, file: &str, keys: &str) -> Result<Config> {
    let draft = Parts::built_in()
        .preset(preset)?
        .set(&format!("traffic.file={file}"))?;
    let mut assignments = keys.split("; ").filter(|it| !it.is_empty());
    assignments
        .try_fold(draft, |draft, it| draft.set(it))?
        .finish()
}

pub fn with_text(preset: &str, name: &str, text: &str, keys: &str) -> Result<Config> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    machine(preset, path.to_str().unwrap(), keys)
}

pub fn example(path: &str, keys: &str) -> Config {
    let preset = if path.ends_with(".c") {
        "star-t"
    } else {
        "monsoon"
    };
    let pattern = if path.ends_with(".id") {
        "traffic.pattern=id"
    } else {
        ""
    };
    machine(
        preset,
        &format!("{EXAMPLES}/{path}"),
        &format!("{pattern}; {keys}"),
    )
    .unwrap()
}

pub fn graphs(text: &str, keys: &str) -> Result<Config> {
    with_text("monsoon", "it.dfg", text, keys)
}

pub fn c(text: &str, keys: &str) -> Result<Config> {
    with_text(
        "star-t",
        "it.c",
        &format!("#include <star_t.h>\n#include <stdio.h>\n{text}"),
        keys,
    )
}

#[derive(Default)]
pub struct Witness {
    pub printed: String,
    pub deliveries: Vec<Delivery>,
}

impl Observer for Witness {
    fn printed(&mut self, line: &[u8]) -> std::io::Result<()> {
        self.printed += str::from_utf8(line).unwrap();
        Ok(())
    }

    fn delivered(&mut self, delivery: &Delivery) {
        self.deliveries.push(*delivery);
    }

    fn wanted_cycle(&self) -> u64 {
        u64::MAX
    }
}

pub fn run_on(engine: EngineKind, config: &Config) -> (Witness, Report) {
    let mut witness = Witness::default();
    let report = config
        .simulate_on(engine, NonZeroUsize::MIN, &mut witness)
        .unwrap();
    (witness, report)
}

pub fn run(config: &Config) -> (Witness, Report) {
    run_on(EngineKind::Lanes, config)
}

/// What a run prints, without its last line feed. It must end well, with every frame freed.
#[track_caller]
pub fn succeeds(config: &Config) -> (String, Report) {
    let (witness, report) = run(config);
    assert_eq!((report.outcome, &report.problem), (Outcome::Ok, &None));
    assert_eq!(
        (report.figures["frames_left"], &report.warnings),
        (0.0, &Vec::new())
    );
    assert_eq!(report.messages.sent, report.messages.delivered);
    (witness.printed.trim_end().into(), report)
}

#[track_caller]
pub fn fails(config: Result<Config>, outcome: Outcome, phrases: &[&str]) -> Witness {
    let (witness, report) = run(&config.unwrap());
    let problem = report.problem.unwrap_or_default();
    assert_eq!(report.outcome, outcome, "{problem}");
    assert!(phrases.iter().all(|it| problem.contains(it)), "{problem}");
    witness
}

#[track_caller]
pub fn is_refused(config: Result<Config>, phrase: &str) {
    let refusal = format!("{:?}", config.err().expect(phrase));
    assert!(refusal.contains(phrase), "{refusal}");
}
