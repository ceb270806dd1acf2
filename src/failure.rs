//! The errors of engines, runs and outside tools, as diagnostics with their statuses.

use ocube_config::{Diagnostic, Status};
use ocube_sim::Error;

pub fn explain(error: ocube_engine::Error) -> Diagnostic {
    Diagnostic::new(engine_status(&error), error)
}

pub fn explain_sim(error: Error) -> Diagnostic {
    match error {
        Error::Engine(error) => explain(error),
        Error::Trace { .. } | Error::Misfit { .. } => Diagnostic::bad_input(error),
        _ => Diagnostic::new(Status::Outside, error),
    }
}

pub fn explain_verilog(error: ocube_gen::Error) -> Diagnostic {
    explain(error.into())
}

pub fn engine_status(error: &ocube_engine::Error) -> Status {
    match error {
        ocube_engine::Error::InstructionSet { .. } => Status::BadInput,
        ocube_engine::Error::Verilog(error) if error.is_bad_input() => Status::BadInput,
        ocube_engine::Error::Mismatch { .. } | ocube_engine::Error::Model { .. } => {
            Status::Misbehaved
        }
        _ => Status::Outside,
    }
}
