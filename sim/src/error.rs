//! Why a run could not be finished. A machine that misbehaves is an outcome, not an error.

use ocube_config::{Diagnostic, Status};
use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot replay `{}`: {problem}", .path.display())]
    Trace { path: PathBuf, problem: String },
    #[error("cannot read `{}`: {cause}", .path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("this traffic needs {needs}")]
    Misfit { needs: String },
    /// The machine lacks a signal that a driver asks for.
    #[error(transparent)]
    Hardware(#[from] ocube_hw::Error),
    #[error(transparent)]
    Engine(#[from] ocube_engine::Error),
    #[error(transparent)]
    Observer(io::Error),
}

impl Error {
    /// Who is to blame.
    pub fn status(&self) -> Status {
        match self {
            Self::Engine(error) => engine_status(error),
            Self::Trace { .. } | Self::Misfit { .. } | Self::Hardware(_) => Status::BadInput,
            Self::Read { .. } | Self::Observer(_) => Status::Outside,
        }
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        Self::new(error.status(), error)
    }
}

#[doc(hidden)]
pub fn engine_status(error: &ocube_engine::Error) -> Status {
    use ocube_engine::Error::{InstructionSet, Mismatch, Model, NoRust, Verilog};
    match error {
        InstructionSet { .. } | NoRust => Status::BadInput,
        Verilog(error) if error.is_bad_input() => Status::BadInput,
        Mismatch { .. } | Model { .. } => Status::Misbehaved,
        _ => Status::Outside,
    }
}
