//! Builds each kind of block with Verilator, as a shared library with the interface that
//! `harness.cpp` describes.
//!
//! One model a kind, instanced from C++, runs faster than a model of the whole machine, and its
//! build does not grow with the number of instances.

mod cache;
mod edited;
mod glue;
mod toolchain;

use crate::verilog::Library;
use crate::{DEFAULT_PREFIX, Error, File};
use cache::Cache;
use ocube_netlist::{Design, Driver, Kind};
use std::path::{Path, PathBuf};
use toolchain::Toolchain;

/// The library of each kind, from the cache if it has been built before. The blocks are read from
/// `folder` if there is one, which must hold the design's [`Verilog`](crate::Verilog).
pub fn build(design: &Design, folder: Option<&Path>) -> Result<Vec<PathBuf>, Error> {
    let prefix = match folder {
        Some(folder) => edited::prefix(design, folder)?,
        None => DEFAULT_PREFIX.into(),
    };
    let library = Library::new(design, &prefix);
    let blocks = match folder {
        Some(folder) => edited::read(folder, library.files())?,
        None => library.files(),
    };
    let (toolchain, cache) = (Toolchain::find()?, Cache::open()?);
    let runtime = cache.entry("runtime.o", &toolchain.identity, &[], |scratch| {
        toolchain.compile_runtime(scratch)
    })?;
    let build_kind = |kind| {
        let sources: Vec<File> = [blocks.clone(), glue::files(&library, kind)].concat();
        cache.entry("model.so", &toolchain.identity, &sources, |scratch| {
            toolchain.build_model(scratch, &sources, &runtime)
        })
    };
    design.kinds().map(|(_, kind)| build_kind(kind)).collect()
}

/// The inputs that a library fetches from other instances' outputs at every edge, in its order.
pub fn wired_inputs(kind: &Kind) -> impl Iterator<Item = usize> {
    (0..kind.drivers.len()).filter(|&input| {
        kind.flat.inputs[input].width > 0 && matches!(kind.drivers[input], Driver::Wires(_))
    })
}
