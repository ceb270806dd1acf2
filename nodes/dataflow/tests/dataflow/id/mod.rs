//! Id and AGNA, on the hardware and on the ideal machine.

mod agna;
mod errors;
mod generator;
mod language;
mod programs;

use crate::support::with_text;
use ocube::{Config, Result};
use ocube_dataflow::{Ideal, Loaded, Schedule};

fn id(text: &str, keys: &str) -> Result<Config> {
    with_text(
        "monsoon",
        "it.id",
        text,
        &format!("traffic.pattern=id; {keys}"),
    )
}

fn ideal(config: &Config, schedule: Schedule) -> Ideal {
    Ideal::run(Loaded::of(config.settings()).unwrap(), schedule, 50_000_000)
}

/// What it prints, without the line feed. Every frame must end free and empty.
#[track_caller]
fn printed(run: &Ideal) -> &str {
    let line = run
        .result
        .as_ref()
        .unwrap_or_else(|it| panic!("{}", it.problem));
    assert_eq!(run.left, 0);
    line.trim_end()
}
