//! The library, as a program outside the workspace uses it.

mod loading;
mod mistakes;
mod parts;
mod running;
mod silence;

use ocube::{Config, Draft, Parts, Result};

/// A preset with some keys changed.
fn machine(parts: &Parts, preset: &str, assignments: &[&str]) -> Result<Config> {
    let mut assignments = assignments.iter().copied();
    (assignments.try_fold(parts.preset(preset)?, Draft::set)?).finish()
}

fn built_in(preset: &str, assignments: &[&str]) -> Config {
    machine(&Parts::built_in(), preset, assignments).unwrap()
}

fn titles(warnings: &[ocube::Diagnostic]) -> Vec<&str> {
    warnings.iter().map(|it| it.title()).collect()
}
