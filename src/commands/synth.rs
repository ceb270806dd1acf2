//! `ocube synth`: a machine's bitstream for a board, or its size in a family.
//!
//! The tools run in a temporary folder, so that a failure leaves earlier output as it was.

use super::generate::{Sources, warn_of_deadlock};
use crate::arguments::Synth;
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result, Status};
use crate::fpga::{self, Board, fit};
use crate::output::directory::Claim;
use crate::output::{OutputFile, stdout};
use crate::progress::Progress;
use crate::{readable, run};
use ocube_gen::File;
use ocube_gen::fpga::{Family, Placement, Size, Step};
use ocube_hw::Machine;
use serde_json::json;
use std::fs;
use std::path::Path;
use tempfile::TempDir;

pub fn synth(arguments: &Synth) -> Result<()> {
    let (design, directory) = (&arguments.design, arguments.output.as_deref());
    let config = design.load(&arguments.common)?;
    let machine = config.build()?;
    let sources = Sources::new(&machine, design)?;
    warn_of_deadlock(&config)?;
    let (size, placed) = match (design.board(), &sources.steps, arguments.family) {
        (Some(board), Some(steps), _) => {
            let (size, placement) =
                implement(board, &config, &machine, &sources, steps, directory)?;
            let bitstream = directory.map(|directory| directory.join(&steps[2].output));
            (size, bitstream.map(|path| (board, placement, path)))
        }
        (.., family) => {
            let family = Family::from(family.expect("clap asks for a board or a family"));
            let modules = fpga::names(&sources.files, &design.prefix);
            let steps = [family.synthesis(&sources.top, &modules)];
            let workshop = Workshop::open(&config, &sources.files, &steps, directory)?;
            let size = workshop.synthesise(&steps[0])?;
            workshop.deliver()?;
            (size, None)
        }
    };

    if !arguments.common.json {
        return stdout::text(&readable::synthesis(&config, &sources.top, size, placed));
    }
    let mut body = json!({
        "top": sources.top,
        "luts": size.luts,
        "flip_flops": size.flip_flops,
        "block_rams": size.block_rams,
    });
    if let Some((board, placement, bitstream)) = placed {
        body["board"] = json!(board.name);
        body["fmax_mhz"] = json!(placement.fmax_mhz);
        body["bitstream"] = json!(bitstream.to_string_lossy());
        for it in placement.resources {
            body["resources"][&it.name] = json!({"used": it.used, "available": it.available});
        }
    }
    stdout::report(&config, &body)
}

fn implement(
    board: &Board,
    config: &Config,
    machine: &Machine,
    sources: &Sources,
    steps: &[Step; 3],
    directory: Option<&Path>,
) -> Result<(Size, Placement)> {
    fit::foresee(board, config, machine.design())?;
    let workshop = Workshop::open(config, &sources.files, steps, directory)?;
    let [synthesis, placing, packing] = steps;
    let size = workshop.synthesise(synthesis)?;
    let placed = workshop.run(placing, "placing and routing");
    let placement = Placement::from_log(&workshop.log(placing));
    // These say more than nextpnr's own error.
    fit::judge(board, config, &placement)?;
    placed?;
    workshop.run(packing, "packing the bitstream")?;
    workshop.deliver()?;
    Ok((size, placement))
}

/// The temporary folder, and where its contents are to go.
struct Workshop<'a> {
    folder: TempDir,
    sources: Option<Claim<'a>>,
    /// In the order of their making, so that `make` finds them up to date.
    products: Vec<(&'a str, OutputFile)>,
}

impl<'a> Workshop<'a> {
    /// Checks every tool and path, so that no run is wasted.
    fn open(
        config: &Config,
        files: &'a [File],
        steps: &'a [Step],
        directory: Option<&Path>,
    ) -> Result<Self> {
        for step in steps {
            step.program().map_err(run::explain_verilog)?;
        }
        let sources = directory.map(|directory| Claim::new(directory, files, &config.inputs));
        let (sources, mut products) = (sources.transpose()?, Vec::new());
        if let Some(directory) = directory {
            for name in steps
                .iter()
                .flat_map(|it| it.log.iter().chain([&it.output]))
            {
                let output = OutputFile::claim(&directory.join(name), &config.inputs)?;
                products.push((name.as_str(), output));
            }
        }
        let failed = |error| Diagnostic::file_system("write in", &std::env::temp_dir(), error);
        let folder = TempDir::with_prefix("ocube-").map_err(failed)?;
        for file in files.iter().filter(|it| it.path.components().count() == 1) {
            fs::write(folder.path().join(&file.path), &file.text).map_err(failed)?;
        }
        Ok(Self {
            folder,
            sources,
            products,
        })
    }

    fn run(&self, step: &Step, activity: &str) -> Result<()> {
        let _spinner = Progress::spinner(activity);
        step.run(self.folder.path()).map_err(run::explain_verilog)
    }

    /// Empty if the tool did not come so far as to write it.
    fn log(&self, step: &Step) -> String {
        let read = |name| fs::read(self.folder.path().join(name)).ok();
        String::from_utf8_lossy(&step.log.as_ref().and_then(read).unwrap_or_default()).into()
    }

    fn synthesise(&self, step: &Step) -> Result<Size> {
        self.run(step, "synthesising")?;
        Size::from_log(&self.log(step)).ok_or_else(|| {
            Diagnostic::new(Status::Outside, "the log of `yosys` has no table of cells")
                .help("install Yosys 0.23 or later")
        })
    }

    fn deliver(self) -> Result<()> {
        let Some(sources) = &self.sources else {
            return Ok(());
        };
        let mut staged = sources.stage()?;
        for (name, output) in &self.products {
            let made = fs::File::open(self.folder.path().join(name));
            staged.push(output.stage(made.map_err(|error| output.failed(error))?)?);
        }
        sources.commit(staged)
    }
}
