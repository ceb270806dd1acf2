//! Why a run could not be finished. A machine that misbehaves is an outcome, not an error.

use ocube_config::text_file::at_line;
use ocube_config::{Diagnostic, Status};
use ocube_netlist::Remark;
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
        match error {
            Error::Engine(ocube_engine::Error::Verilog(ocube_gen::Error::Source(remark))) => {
                explain_remark(&remark)
            }
            error => Self::new(error.status(), error),
        }
    }
}

/// Shows the line of Verilog that a remark is about.
#[doc(hidden)]
pub fn explain_remark(remark: &Remark) -> Diagnostic {
    let diagnostic = at_line(Diagnostic::bad_input(&remark.message), &remark.place, "");
    remark.help.iter().fold(diagnostic, Diagnostic::help)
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
