//! Builds each kind of block with Verilator, as a shared library with the interface that
//! `harness.cpp` describes.
//!
//! One model a kind, instanced from C++, runs faster than a model of the whole machine, and its
//! build does not grow with the number of instances.

mod glue;
mod toolchain;

use crate::cache::Cache;
use crate::verilog::Library;
use crate::{DEFAULT_PREFIX, Error, File, edited};
use ocube_netlist::{Design, Driver, Kind};
use std::fs;
use std::path::{Path, PathBuf};
use toolchain::Toolchain;

/// One kind, built.
#[derive(Debug, PartialEq, Eq)]
pub struct Model {
    pub library: PathBuf,
    /// The folder of the files that its `$readmemh` calls load.
    pub data: PathBuf,
}

/// The model of each kind, from the cache if it has been built before. The blocks are read from
/// `folder` if there is one, which must hold the design's [`Verilog`](crate::Verilog).
pub fn build(design: &Design, folder: Option<&Path>) -> Result<Vec<Model>, Error> {
    let prefix = match folder {
        Some(folder) => edited::prefix(design, folder)?,
        None => DEFAULT_PREFIX.into(),
    };
    let library = Library::new(design, &prefix);
    // Only the kind's own blocks, so that a change elsewhere in the design does not build it again.
    let blocks = design.kinds().map(|(_, kind)| match folder {
        Some(folder) => edited::blocks(&library, kind, folder),
        None => Ok(library.files_of(&kind.module)),
    });
    let blocks: Vec<_> = blocks.collect::<Result<_, _>>()?;
    let (toolchain, cache) = (Toolchain::find()?, Cache::open("verilator")?);
    let runtime = cache.entry("runtime.o", &toolchain.identity, &[], |scratch| {
        toolchain.compile_runtime(scratch)
    })?;
    let tools = format!("{}\n{}", toolchain.identity, toolchain.model_optimisation);
    let build_kind = |((_, kind), blocks): ((_, &Kind), Vec<File>)| {
        let data = Vec::from_iter(blocks.iter().filter(|it| !it.is_compiled()).cloned());
        let sources = [blocks, glue::files(&library, kind)].concat();
        let library = cache.entry("model.so", &tools, &sources, |scratch| {
            let headers = cache.entry("headers", &tools, &[], |scratch| {
                toolchain.precompile_headers(scratch)
            })?;
            toolchain.build_model(scratch, &sources, &headers, &runtime)
        })?;
        let data = cache.entry("data", "", &data, |scratch| gather(scratch, &data))?;
        Ok(Model { library, data })
    };
    design.kinds().zip(blocks).map(build_kind).collect()
}

/// Moves `files` from `scratch` to a folder within it.
fn gather(scratch: &Path, files: &[File]) -> Result<PathBuf, Error> {
    let folder = scratch.join("ocube-data");
    let move_in = |file: &File| fs::rename(scratch.join(&file.path), folder.join(&file.path));
    let moved = fs::create_dir(&folder).and_then(|()| files.iter().try_for_each(move_in));
    moved.map_err(Error::cache(scratch))?;
    Ok(folder)
}

/// The inputs that a library fetches from other instances' outputs at every edge, in its order.
pub fn wired_inputs(kind: &Kind) -> impl Iterator<Item = usize> {
    (0..kind.drivers.len()).filter(|&input| {
        kind.flat.inputs[input].width > 0 && matches!(kind.drivers[input], Driver::Wires(_))
    })
}
