//! `ocube gen`: the machine as Verilog.

use crate::arguments::{Design, Gen};
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result};
use crate::fpga::Project;
use crate::output::Reporter;
use crate::output::directory::Claim;
use crate::{cure, run};
use ocube_gen::fpga::Step;
use ocube_gen::{File, LoneBlock, Verilog};
use ocube_hw::Machine;
use serde_json::json;
use std::num::NonZeroUsize;

/// The check's time grows with the square of the number of nodes.
const MAX_CHECKED_NODES: u32 = 1024;

const HOSTED_NOTE: &str =
    "Hosted runtimes are not hardware: where each would be, the top module has ports.\n";

/// All that `gen` writes.
pub struct Sources {
    pub top: String,
    pub files: Vec<File>,
    /// With a board, what makes the bitstream.
    pub steps: Option<[Step; 3]>,
}

impl Sources {
    pub fn new(machine: &Machine, design: &Design, reporter: &mut Reporter) -> Result<Self> {
        let mut sources = Self::without_board(machine, design).map_err(run::explain_verilog)?;
        if let Some(board) = design.board() {
            let pins = design.pins.as_deref();
            let project = Project::new(
                board,
                pins,
                machine.design(),
                &sources.files,
                &design.prefix,
            )?;
            reporter.warn(project.warning);
            sources.files.extend(project.files);
            (sources.top, sources.steps) = (project.top, Some(project.steps));
        }
        Ok(sources)
    }

    fn without_board(
        machine: &Machine,
        design: &Design,
    ) -> std::result::Result<Self, ocube_gen::Error> {
        let prefix = &design.prefix;
        let (top, files) = if design.node_only {
            let router = LoneBlock::new(
                machine.design(),
                machine.plan().fabric().instance(0).0,
                prefix,
            )?;
            (router.top, [&router.modules[..], &router.aids].concat())
        } else {
            let verilog = Verilog::new(machine.design(), prefix)?;
            let bench = ocube_sim::bench_files(machine, prefix)?;
            (
                ocube_gen::top_module(prefix)?,
                [verilog.files(), &bench].concat(),
            )
        };
        let steps = None;
        Ok(Self { top, files, steps })
    }
}

pub fn generate(arguments: &Gen) -> Result<()> {
    let config = arguments.design.load(&arguments.common)?;
    let mut reporter = Reporter::start(arguments.common.json, &config.warnings);
    let Sources { top, files, .. } =
        Sources::new(&config.build()?, &arguments.design, &mut reporter)?;
    let claim = Claim::new(&arguments.output, &files, &config.inputs)?;
    claim.commit(claim.stage()?)?;
    reporter.warn(deadlock_warning(&config, arguments.threads.most())?);

    let names: Vec<_> = files
        .iter()
        .map(|file| file.path.to_string_lossy())
        .collect();
    let hosted = if config.word("node", "kind") == "hosted" {
        HOSTED_NOTE
    } else {
        ""
    };
    reporter.report(&config, json!({"top": top, "files": names}), || {
        format!(
            "Wrote {} files to {}, with the top module {top}:\n  {}\n{hosted}",
            names.len(),
            arguments.output.display(),
            names.join("\n  "),
        )
    })
}

pub fn deadlock_warning(config: &Config, threads: NonZeroUsize) -> Result<Option<Diagnostic>> {
    let plan = &config.plan;
    let title = match plan.network().nodes {
        ..=MAX_CHECKED_NODES => {
            let analysis = (plan.check_on(threads, &|_| {})).map_err(Diagnostic::bad_input)?;
            (!analysis.is_deadlock_free())
                .then_some("this machine can deadlock, and `ocube check` shows how")
        }
        _ => (!plan.is_safe_by_design()).then_some(
            "this machine's routing is one that can deadlock, and `ocube check` decides",
        ),
    };
    Ok(title.map(|title| cure::offer(Diagnostic::bad_input(title), plan)))
}
