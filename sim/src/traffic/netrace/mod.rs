//! A netrace file, replayed with its dependencies.

mod reader;
mod replay;

use crate::{Error, Running, Setup, Workload};
use replay::Replay;
use std::path::{Path, PathBuf};

#[derive(Debug)]
pub(crate) struct Trace(pub PathBuf);

impl Workload for Trace {
    fn start<'a>(&'a self, setup: Setup<'a>) -> Result<Running<'a>, Error> {
        let replay = Replay::open(&self.0, setup.machine.network().nodes)?;
        Ok(Running::Source(Box::new(replay)))
    }
}

/// Reads as much of a netrace file as shows whether it suits a machine of so many nodes.
pub fn check_trace(path: &Path, nodes: u32) -> Result<(), Error> {
    Replay::open(path, nodes).map(drop)
}
