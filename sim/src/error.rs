//! Why a run could not be finished. A machine that misbehaves is an outcome, not an error.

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
    #[error(transparent)]
    Engine(#[from] ocube_engine::Error),
    #[error(transparent)]
    Observer(io::Error),
}
