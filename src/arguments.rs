//! The command line. Doc comments here are the text of `--help`.

use crate::config::Config;
use crate::config::quantity::Time;
use crate::diagnostic::Result;
use crate::fpga::{Board, BoardName};
use clap::{ArgGroup, Args, Parser, ValueEnum};
use ocube_engine::EngineKind;
use ocube_gen::fpga::Family;
use std::num::NonZeroUsize;
use std::path::PathBuf;

const OVERVIEW: &str = "\
Examples:
  ocube sim ncube                          The thesis's 64-node adaptive cube
  ocube sim ecube --set network.nodes=256  A preset with one key changed
  ocube sim objects                        Objects and their garbage collector
  ocube show ecube > machine.yaml          A file to edit, with every key
  ocube check machine.yaml                 Whether it can deadlock
  ocube gen machine.yaml -o rtl            Its Verilog

Exit status:
  0  Done
  1  An outside tool or the file system failed
  2  Bad input
  3  The machine misbehaved: deadlock, possible deadlock, mismatch, lost or corrupt data,
     an object freed alive or leaked, no room left for objects, or a program that failed";

const SIM_EXAMPLES: &str = "\
Examples:
  ocube sim ncube --set traffic.alpha=3 --json
  ocube sim array --set network.routing=escape --set traffic.load=0.3
  ocube sim ecube --seeds 8
  ocube sim scube --follow 100
  ocube sim objects --set run.collections=2 --gc-log gc.log
  ocube sim ecube --vcd run.vcd --to 200us && gtkwave run.gtkw
  ocube sim ecube --fst run.fst --probe 'node_5.queue_*.credits'

Environment:
  OCUBE_SIMD   Instruction set for `lanes`: avx512, avx2 or portable
  OCUBE_CACHE  Directory for Verilator's builds";

const RUN_EXAMPLES: &str = "\
Examples:
  ocube run ring.elf --set network.nodes=16
  ocube run ring.elf --machine scube --set run.limit=10s --report ring.json";

const COSIM_EXAMPLES: &str = "\
Examples:
  ocube cosim ecube --set network.nodes=16
  ocube cosim objects --set run.collections=2";

const SYNTH_EXAMPLES: &str = "\
Examples:
  ocube synth ecube --set network.nodes=4 --board icebreaker -o build && make -C build program
  ocube synth scube --node-only --family xilinx";

/// Cycle-level model and Verilog generator for Lang's object-oriented multicomputer
#[derive(Parser)]
#[command(name = "ocube", version, after_help = OVERVIEW)]
pub enum Command {
    /// Run traffic on a machine and report delay and activity
    #[command(after_help = SIM_EXAMPLES)]
    Sim(Sim),
    /// Boot a bare RV32 program on every node; stdout is its console
    #[command(after_help = RUN_EXAMPLES)]
    Run(Run),
    /// Print the complete configuration as YAML, which is itself a valid MACHINE
    Show(Common),
    /// Write the machine as Verilog, with a file list, a template and a self-checking bench
    Gen(Gen),
    /// Build a bitstream with Yosys and nextpnr, and report its size and speed
    #[command(after_help = SYNTH_EXAMPLES)]
    Synth(Synth),
    /// Show that the routing cannot deadlock, or print a cycle by which it can
    Check(Check),
    /// Clock the lane engine and Verilator together, comparing every output in every cycle
    #[command(after_help = COSIM_EXAMPLES)]
    Cosim(Cosim),
}

#[derive(Args)]
pub struct Common {
    /// A YAML file, or a preset: ecube, ncube, scube, tree, ring, array, objects or computer
    machine: PathBuf,
    /// Override a key, as in network.nodes=16; `ocube show ecube` lists keys (repeatable)
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print one JSON object in place of the readable output
    #[arg(long)]
    pub json: bool,
}

impl Common {
    pub fn load(&self) -> Result<Config> {
        Config::load(&self.machine, &self.set)
    }
}

#[derive(Args)]
pub struct Sim {
    #[command(flatten)]
    pub common: Common,
    /// What clocks the design; all give the same report
    #[arg(long, value_enum, default_value = "lanes", ignore_case = true)]
    pub engine: EngineName,
    /// Use at most N threads [default: as many as pay]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Report one message's hops and waits; ids count from 0 in order of creation, or are a trace's
    #[arg(long, value_name = "ID")]
    pub follow: Option<u64>,
    /// Write the collector's phases, marks and frees as text, a line each; needs objects
    #[arg(long, value_name = "FILE")]
    pub gc_log: Option<PathBuf>,
    /// Run N seeds from run.seed on, at most 1000, and report means with 95% confidence intervals
    #[arg(long, value_name = "N", conflicts_with_all = ["follow", "gc_log", "wave_file"])]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(crate::seeds::MOST_SEEDS)))]
    pub seeds: Option<u32>,
    #[command(flatten)]
    pub waves: Waves,
}

#[derive(Args)]
pub struct Run {
    /// An ELF file for RV32IM, linked for address 0
    pub program: PathBuf,
    /// A YAML file or a preset, whose nodes become processors
    #[arg(long, default_value = "computer")]
    pub machine: PathBuf,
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
    pub waves: Waves,
}

#[derive(Args)]
pub struct Gen {
    #[command(flatten)]
    pub common: Common,
    /// Where the files go; created if need be
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    #[command(flatten)]
    pub design: Design,
}

#[derive(Args)]
#[command(group(ArgGroup::new("target").args(["board", "family"]).required(true)))]
pub struct Synth {
    #[command(flatten)]
    pub common: Common,
    /// Where the Verilog, the logs and any bitstream go; created if need be
    #[arg(short, long, value_name = "DIR", required_unless_present = "family")]
    pub output: Option<PathBuf>,
    /// Give the size alone, in this family of FPGAs
    #[arg(long, value_enum, conflicts_with = "pins", ignore_case = true)]
    pub family: Option<FamilyName>,
    #[command(flatten)]
    pub design: Design,
}

/// What `gen` and `synth` make of a machine.
#[derive(Args)]
pub struct Design {
    /// Put the machine on this board, which imposes its clock and makes ports generators
    #[arg(long, value_enum, value_name = "NAME", ignore_case = true)]
    board: Option<BoardName>,
    /// Your own pins for the board's chip, as a .pcf or .lpf file
    #[arg(long, value_name = "FILE", requires = "board")]
    pub pins: Option<PathBuf>,
    /// One node's router in place of the machine
    #[arg(long, conflicts_with_all = ["board", "pins"])]
    pub node_only: bool,
    /// What every module's name starts with; the top module is NAME_machine
    #[arg(long, value_name = "NAME", default_value = ocube_gen::DEFAULT_PREFIX)]
    pub prefix: String,
}

impl Design {
    pub fn board(&self) -> Option<&'static Board> {
        self.board.map(BoardName::board)
    }

    pub fn load(&self, common: &Common) -> Result<Config> {
        let mut config = Config::load_for(self.board(), &common.machine, &common.set)?;
        config.inputs.extend(self.pins.clone());
        Ok(config)
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FamilyName {
    Ice40,
    Ecp5,
    /// The 7 series
    Xilinx,
}

impl From<FamilyName> for Family {
    fn from(name: FamilyName) -> Self {
        match name {
            FamilyName::Ice40 => Self::Ice40,
            FamilyName::Ecp5 => Self::Ecp5,
            FamilyName::Xilinx => Self::Xilinx,
        }
    }
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub common: Common,
    /// Draw the cycle, or else the whole dependency graph, for Graphviz
    #[arg(long, value_name = "FILE")]
    pub dot: Option<PathBuf>,
}

#[derive(Args)]
pub struct Cosim {
    #[command(flatten)]
    pub common: Common,
    /// Check the blocks that `ocube gen` wrote to DIR for this machine, with any edits
    #[arg(long, value_name = "DIR")]
    pub verilog: Option<PathBuf>,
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

#[derive(Args)]
#[command(next_help_heading = "Waves", group(ArgGroup::new("wave_file").multiple(true)))]
pub struct Waves {
    /// Write waves as VCD, and a GTKWave view (.gtkw) beside them
    #[arg(long, value_name = "FILE", group = "wave_file")]
    pub vcd: Option<PathBuf>,
    /// Write waves as FST, which is far smaller, and a view beside them
    #[arg(long, value_name = "FILE", group = "wave_file")]
    pub fst: Option<PathBuf>,
    /// Record these signals or scopes, as in 'node_5.queue_*.credits' (repeatable)
    /// [default: each node's port and queues]
    #[arg(long, value_name = "GLOB", requires = "wave_file")]
    pub probe: Vec<String>,
    /// Start recording at this time, as in 2ms or 500cycles
    #[arg(long, value_name = "TIME", requires = "wave_file", value_parser = time, allow_hyphen_values = true)]
    pub from: Option<Time>,
    /// Stop recording at this time; the run goes on
    #[arg(long, value_name = "TIME", requires = "wave_file", value_parser = time, allow_hyphen_values = true)]
    pub to: Option<Time>,
}

impl Waves {
    /// Each wave file, and its view.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        (self.vcd.iter().chain(&self.fst))
            .flat_map(|path| [path.clone(), path.with_extension("gtkw")])
    }
}

fn time(text: &str) -> std::result::Result<Time, String> {
    text.parse()
        .map_err(|expected| format!("must be {expected}"))
}
