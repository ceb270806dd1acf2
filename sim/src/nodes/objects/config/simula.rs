//! Compiles the Simula program that `traffic.file` names.

use super::keys;
use crate::{Objects, Simula, clock};
use ocube_config::{Diagnostic, Place, Result, Settings, text_file};
use ocube_hw::Network;
use ocube_runtime::simula::Placement;
use ocube_simula::{Error, MAX_SOURCE_BYTES, compile};

/// An object's size travels in 24 bits.
pub const MOST_MEMORY: u32 = 64 << 20;

pub fn add(
    objects: &mut Objects,
    settings: &Settings,
    network: &Network,
    clock_hz: f64,
) -> Result<()> {
    let path = keys::file(settings, "which program should run?")?;
    let source = text_file::read(path, "Simula", MAX_SOURCE_BYTES as u64)?;
    let program = compile(source.text()).map_err(|errors| {
        let all = errors.into_iter().map(|error| explain(error, &source));
        all.reduce(Diagnostic::and).expect("there is an error")
    })?;
    let mut simula = Simula::new(program, source.text());
    simula.memory = settings.count(&keys::MEMORY);
    if simula.memory > MOST_MEMORY {
        return Err(settings.refuse(&keys::MEMORY, "64 MiB at most"));
    }
    simula.limit = clock::limit(settings, clock_hz)?;
    simula.placement = match settings.word(&keys::NEW_OBJECTS) {
        "spread" => Placement::Spread,
        "local" => Placement::Local,
        other => unreachable!("the placement `{other}` has no meaning"),
    };
    objects.simula = Some(simula);
    objects
        .check_room(network)
        .map_err(|error| super::policies::refuse_memory(settings, error))
}

fn explain(error: Error, source: &Place) -> Diagnostic {
    let label = |diagnostic: Diagnostic, (span, label)| diagnostic.at(&source.part(span), label);
    let diagnostic = (error.labels.into_iter()).fold(Diagnostic::bad_input(error.title), label);
    error.help.into_iter().fold(diagnostic, Diagnostic::help)
}
