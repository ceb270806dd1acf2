//! A machine as Verilog.

use crate::boards::Board;
use crate::by_hand::Kit;
use crate::cabling;
use crate::config::Config;
use crate::failure::explain_tool;
use crate::files::directory::Claim;
use crate::fpga::Project;
use crate::fusesoc::Core;
use crate::report::cure;
use crate::soc::{self, Soc};
use ocube_config::{Diagnostic, Result};
use ocube_gen::fpga::Step;
use ocube_gen::{File, LoneBlock, Verilog};
use ocube_hw::Machine;
use ocube_hw::axi::{self, Axi};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

/// The check's time grows with the square of the number of nodes.
const MAX_CHECKED_NODES: u32 = 1024;

/// All that `ocube gen` writes.
#[non_exhaustive]
pub struct Sources {
    /// The name of the top module.
    pub top: String,
    /// Each has a `path` within the directory, and a `text`.
    pub files: Vec<File>,
    /// What is missing from the files, or may go wrong with them.
    pub warnings: Vec<Diagnostic>,
    /// With a board, what makes the bitstream.
    pub(crate) steps: Option<[Step; 3]>,
    inputs: Vec<PathBuf>,
}

impl Config {
    /// The machine's Verilog and its bench. Every module's name starts with `prefix`.
    pub fn generate(&self, prefix: &str) -> Result<Sources> {
        let mut sources = Sources::of_machine(self, &self.build_for_export()?, prefix)?;
        (sources.warnings).extend(deadlock_warning(self, NonZeroUsize::MAX)?);
        Ok(sources)
    }
}

impl Sources {
    /// Writes all the files or none, and replaces only files that ocube wrote.
    pub fn write(&self, directory: impl AsRef<Path>) -> Result<()> {
        let claim = Claim::new(directory.as_ref(), &self.files, &self.inputs)?;
        claim.commit(claim.stage()?)
    }

    pub(crate) fn of_machine(config: &Config, machine: &Machine, prefix: &str) -> Result<Self> {
        let verilog = Verilog::new(machine.design(), prefix).map_err(explain_tool)?;
        let bench = ocube_sim::bench_files(machine, prefix).map_err(explain_tool)?;
        let top = ocube_gen::top_module(prefix).map_err(explain_tool)?;
        let mut sources = Self::new(config, top.clone(), [verilog.files(), &bench].concat());
        if machine
            .design()
            .kinds()
            .any(|(_, kind)| !kind.preloads.is_empty())
        {
            let title = "only the bench loads `node.memories`; a netlist or a bitstream lacks them";
            let help = "synthesis also removes what an empty ROM feeds, so sizes may be far too small; for \
                 hardware, fill the memory with `$readmemh` in the module, or by messages";
            (sources.warnings).push(Diagnostic::bad_input(title).help(help));
        }
        if !machine.soc_ports().is_empty() && machine.plan().fabric().protection().needs_host() {
            let title = "no top module for an SoC is written, and no bench, since the machine has faults or spares";
            let help =
                format!("`{top}` has the nodes' ports, and those for injection and the manager");
            (sources.warnings).push(Diagnostic::bad_input(title).help(help));
        } else if !machine.soc_ports().is_empty() {
            let has_bridges = config.settings.has_effect(&axi::keys::DATA_BITS);
            let axi = has_bridges.then(|| axi::keys::read(&config.settings));
            sources.wrap_for_soc(machine, axi.transpose()?.as_ref(), prefix, bench.is_empty());
        } else if bench.is_empty() {
            let kind = config.parts.node.name;
            let title = format!(
                "no bench is written, since `{kind}` nodes have neither stream ports nor a console"
            );
            let help = "`cosim` checks their Verilog against the model";
            (sources.warnings).push(Diagnostic::bad_input(title).help(help));
        }
        let mut kinds = machine.design().kinds();
        let has_users_sources = kinds.any(|(_, kind)| !kind.module.wrappings().is_empty());
        sources.add_core(&top, has_users_sources);
        Ok(sources)
    }

    /// Every kind of block in the network, and the tables of how they are joined.
    pub(crate) fn of_network(config: &Config, machine: &Machine, prefix: &str) -> Result<Self> {
        if machine.probes().link_ends.is_some() {
            let title = "`--node-only` has no tables for the ends of reliable or noisy links";
            return Err(Diagnostic::bad_input(title)
                .help("leave it out for the whole machine, or use `--boards` to split that"));
        }
        let kit = Kit::new(machine, prefix)?;
        let mut sources = Self::new(config, kit.top, kit.files);
        sources.warnings.extend(kit.warning);
        sources.add_core(&format!("{prefix}_network"), false);
        Ok(sources)
    }

    /// The machine divided among `boards`, each in a folder, with their cables and a bench.
    pub(crate) fn of_boards(
        config: &Config,
        boards: &[&'static Board],
        prefix: &str,
    ) -> Result<Self> {
        let files = cabling::files(config, boards, prefix)?;
        Ok(Self::new(config, format!("{prefix}_0_board"), files))
    }

    /// The router of one node.
    pub(crate) fn of_router(config: &Config, machine: &Machine, prefix: &str) -> Result<Self> {
        let kind = machine.plan().fabric().router_kind();
        let router = LoneBlock::new(machine.design(), kind, prefix).map_err(explain_tool)?;
        Ok(Self::new(
            config,
            router.top,
            [&router.modules[..], &router.aids].concat(),
        ))
    }

    /// Adds a board's top module, pins and Makefile. `pins` is the user's pin file.
    pub(crate) fn put_on(
        &mut self,
        (board, pins): (&Board, Option<&Path>),
        machine: &Machine,
        prefix: &str,
    ) -> Result<()> {
        if machine.plan().fabric().protection().needs_host() {
            let title = "a board has no manager, and nothing to inject faults";
            return Err(Diagnostic::bad_input(title).help(
                "leave out `faults` and `network.spares`; `network.reliable` needs neither",
            ));
        }
        let project = Project::new(board, (pins, None), machine.design(), &self.files, prefix)?;
        self.warnings.extend(project.warning);
        self.files.extend(project.files);
        (self.top, self.steps) = (project.top, Some(project.steps));
        Ok(())
    }

    fn wrap_for_soc(
        &mut self,
        machine: &Machine,
        axi: Option<&Axi>,
        prefix: &str,
        needs_bench: bool,
    ) {
        let Some(soc) = Soc::new(machine, axi, prefix, &self.top) else {
            let title = format!(
                "no top module for an SoC is written, since more than {} nodes have ports",
                soc::MOST_NODES
            );
            let help = format!("`{}` has those ports, packed, and no crossings", self.top);
            return self.warnings.push(Diagnostic::bad_input(title).help(help));
        };
        let listing = PathBuf::from(format!("{}.f", self.top));
        for list in self.files.iter_mut().filter(|file| file.path == listing) {
            let lines = soc
                .modules
                .iter()
                .map(|it| format!("{}\n", it.path.display()));
            list.text.extend(lines);
        }
        self.files.extend(soc.modules);
        self.files.push(soc.template);
        if needs_bench {
            self.files.extend(soc.bench);
        }
        self.top = soc.top;
    }

    /// `name` is that of the file list.
    fn add_core(&mut self, name: &str, has_users_sources: bool) {
        let core = Core {
            name,
            top: &self.top,
            has_users_sources,
            files: &self.files,
        };
        self.files.push(core.file());
    }

    fn new(config: &Config, top: String, files: Vec<File>) -> Self {
        Self {
            top,
            files,
            warnings: Vec::new(),
            steps: None,
            inputs: config.inputs.clone(),
        }
    }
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
