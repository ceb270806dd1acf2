//! The arguments of the commands that clock a machine.

use super::{Common, Threads, Waves};
use clap::{Args, ValueEnum};
use ocube_engine::EngineKind;
use std::path::PathBuf;

#[derive(Args)]
pub struct Sim {
    #[command(flatten)]
    pub common: Common,
    /// What clocks the design; all give the same report
    #[arg(long, value_enum, default_value = "lanes", ignore_case = true)]
    pub engine: EngineName,
    /// Measure the blocks that `ocube gen` wrote to DIR for this machine, with your edits; needs Yosys
    #[arg(long, value_name = "DIR")]
    pub verilog: Option<PathBuf>,
    #[command(flatten)]
    pub threads: Threads,
    /// Report one message's hops and waits; ids count from 0 in order of creation, or are a trace's
    #[arg(long, value_name = "ID")]
    pub follow: Option<u64>,
    /// Write the collector's phases, marks and frees as text, a line each; needs objects
    #[arg(long, value_name = "FILE")]
    pub gc_log: Option<PathBuf>,
    /// Write every message and its delay as a CSV trace, which can be replayed
    #[arg(long, value_name = "FILE")]
    pub export: Option<PathBuf>,
    /// Write a page of delays, queues, the load of each link and the collector's phases
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write the load of each link as CSV
    #[arg(long, value_name = "FILE")]
    pub links: Option<PathBuf>,
    /// Run N seeds from run.seed on, at most 1000, and report means with 95% confidence intervals
    #[arg(long, value_name = "N", conflicts_with_all = ["follow", "gc_log", "export", "html", "links", "wave_file"])]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(crate::run::seeds::MOST_SEEDS)))]
    pub seeds: Option<u32>,
    #[command(flatten)]
    pub waves: Waves,
}

#[derive(Args)]
pub struct Saturation {
    #[command(flatten)]
    pub common: Common,
    /// Measure the blocks that `ocube gen` wrote to DIR for this machine, with your edits; needs Yosys
    #[arg(long, value_name = "DIR")]
    pub verilog: Option<PathBuf>,
    #[command(flatten)]
    pub threads: Threads,
}

#[derive(Args)]
pub struct Run {
    /// A .c file; an ELF file for RV32IM or RV32IMA, linked for address 0; concurrent Simula, in a .sim file; Id, in an .id file; dataflow graphs, in a .dfg file; or FGHC, in a .ghc file
    pub program: PathBuf,
    /// Taken only to explain why they are refused.
    #[arg(hide = true)]
    pub strays: Vec<String>,
    /// The program's arguments; a C program can read any file that one of them names
    #[arg(last = true, value_name = "ARGS")]
    pub arguments: Vec<String>,
    /// Load another file for the C program to read (repeatable)
    #[arg(long, value_name = "FILE")]
    pub file: Vec<String>,
    /// Load a file as the C program's standard input
    #[arg(long, value_name = "FILE")]
    pub stdin: Option<String>,
    /// Wait for GDB on this port of the loopback address, or on any if it is 0; a .c file is built with -O0
    #[arg(long, value_name = "PORT", conflicts_with = "profile")]
    pub gdb: Option<u16>,
    /// Write the cycles that the cores spend in each function, or with --ideal each step's counts, as CSV
    #[arg(long, value_name = "FILE")]
    pub profile: Option<PathBuf>,
    /// Write each instruction that a core completes, between any --from and --to
    #[arg(long, value_name = "FILE", group = "timed_file")]
    pub trace: Option<PathBuf>,
    /// A YAML file or a preset [default: objects for Simula, monsoon for Id and graphs, cluster for FGHC, and otherwise computer]
    #[arg(long)]
    pub machine: Option<PathBuf>,
    /// Run Id or graphs on unlimited processors instead of the machine, and show the parallelism
    #[arg(long, conflicts_with_all = ["gdb", "trace", "report", "engine", "wave_file"])]
    pub ideal: bool,
    /// Plot the parallelism profile of --ideal, as SVG
    #[arg(long, value_name = "FILE", requires = "ideal")]
    pub plot: Option<PathBuf>,
    /// Draw the dataflow graphs, for Graphviz
    #[arg(long, value_name = "FILE")]
    pub dot: Option<PathBuf>,
    /// Write the text of the dataflow graphs that Id is compiled to
    #[arg(long, value_name = "FILE")]
    pub graphs: Option<PathBuf>,
    /// At the end, show each Simula object's state, place, variables and queues on stderr
    #[arg(long)]
    pub dump: bool,
    /// Override a key, as in node.memory=1MiB or run.limit=10s (repeatable)
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Write the JSON report
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// What clocks the design; all give the same output
    #[arg(long, value_enum, default_value = "lanes", ignore_case = true)]
    pub engine: EngineName,
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    pub waves: Waves,
}

#[derive(Args)]
pub struct Cosim {
    #[command(flatten)]
    pub common: Common,
    /// Check the blocks that `ocube gen` wrote to DIR for this machine, with any edits
    #[arg(long, value_name = "DIR")]
    pub verilog: Option<PathBuf>,
    // Both engines and Verilator's build use one thread, which is within any limit.
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    pub waves: Waves,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum EngineName {
    /// Every node at once, with SIMD; needs no outside tool
    Lanes,
    /// The design's own Rust code: the reference, and slow
    RustHdl,
    /// The generated Verilog; needs Verilator and a C++ compiler
    Verilator,
}

impl From<EngineName> for EngineKind {
    fn from(name: EngineName) -> Self {
        match name {
            EngineName::Lanes => Self::Lanes,
            EngineName::RustHdl => Self::RustHdl,
            EngineName::Verilator => Self::Verilator,
        }
    }
}
