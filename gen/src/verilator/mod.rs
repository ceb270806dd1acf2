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
    let edited = (folder.map(|folder| edited::read(folder, library.files()))).transpose()?;
    let (toolchain, cache) = (Toolchain::find()?, Cache::open()?);
    let runtime = cache.entry("runtime.o", &toolchain.identity, &[], |scratch| {
        toolchain.compile_runtime(scratch)
    })?;
    let tools = format!("{}\n{}", toolchain.identity, toolchain.model_optimisation);
    let build_kind = |kind| {
        let blocks = blocks_of(&library, kind, edited.as_deref());
        let sources = [blocks, glue::files(&library, kind)].concat();
        cache.entry("model.so", &tools, &sources, |scratch| {
            let headers = cache.entry("headers", &tools, &[], |scratch| {
                toolchain.precompile_headers(scratch)
            })?;
            toolchain.build_model(scratch, &sources, &headers, &runtime)
        })
    };
    design.kinds().map(|(_, kind)| build_kind(kind)).collect()
}

/// Only the kind's own blocks, so that a change elsewhere in the design does not build it again.
/// An edited block may use any module of its folder, so its kind gets them all.
fn blocks_of(library: &Library, kind: &Kind, edited: Option<&[File]>) -> Vec<File> {
    let own = library.files_of(&kind.module);
    match edited {
        Some(all) if own.iter().any(|file| !all.contains(file)) => all.into(),
        _ => own,
    }
}

/// The inputs that a library fetches from other instances' outputs at every edge, in its order.
pub fn wired_inputs(kind: &Kind) -> impl Iterator<Item = usize> {
    (0..kind.drivers.len()).filter(|&input| {
        kind.flat.inputs[input].width > 0 && matches!(kind.drivers[input], Driver::Wires(_))
    })
}
