use crate::verilog::MAX_PREFIX;
use ocube_netlist::Remark;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

/// Why Verilog cannot be written or built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(
        "the prefix `{prefix}` is not a plain Verilog identifier: use up to {MAX_PREFIX} letters, \
         digits and underscores that neither start with a digit nor spell a keyword"
    )]
    Prefix { prefix: String },
    /// A directory does not hold what `ocube gen` writes for the design.
    #[error("{}: {reason}", path.display())]
    Directory { path: PathBuf, reason: String },
    /// A user's Verilog cannot be simulated.
    #[doc(hidden)]
    #[error(transparent)]
    Source(#[from] Remark),
    #[error("cannot run `{tool}`: {cause}; {remedy}")]
    MissingTool {
        tool: String,
        cause: io::Error,
        remedy: &'static str,
    },
    #[error("{version} is too old; install Verilator 5 or later")]
    OldVerilator { version: String },
    #[error("`{tool}` failed ({status}):\n{output}")]
    Tool {
        tool: String,
        status: ExitStatus,
        output: String,
    },
    #[error(
        "cannot use {}: {cause}; set OCUBE_CACHE to a directory that can be written",
        path.display()
    )]
    Cache { path: PathBuf, cause: io::Error },
    #[error("this user has no cache directory; set OCUBE_CACHE to one that can be written")]
    NoCache,
}

impl Error {
    /// Whether the caller's arguments are at fault, rather than a tool or the file system.
    pub fn is_bad_input(&self) -> bool {
        matches!(
            self,
            Self::Prefix { .. } | Self::Directory { .. } | Self::Source(_)
        )
    }

    pub(crate) fn cache(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Cache {
            path: path.into(),
            cause,
        }
    }
}
