//! The command line. Doc comments here are the text of `--help`.

mod design;
mod other_tools;
mod running;
mod sweep;
mod waves;

pub use design::{Gen, Synth};
pub use other_tools::{Cc, Completions, Format, Import, Schema};
pub use running::{Cosim, Run, Saturation, Sim};
pub use sweep::{Shard, Sweep};
pub use waves::Waves;

use crate::{Config, Draft, Parts};
use clap::{Args, Parser};
use ocube_config::Result;
use std::num::NonZeroUsize;
use std::path::PathBuf;

const OVERVIEW: &str = "\
Examples:
  ocube sim ncube                          The thesis's 64-node adaptive cube
  ocube sim ecube --set network.nodes=256  A preset with one key changed
  ocube sim objects                        Objects and their garbage collector
  ocube show ecube > machine.yaml          A file to edit, with every key
  ocube sweep study.yaml -o results        Curves and a page, from a grid of machines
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
  OCUBE_SIMD      Instruction set for `lanes`: avx512, avx2, neon or portable
  OCUBE_CACHE     Directory for Verilator's builds
  OCUBE_OPT_FAST  Flags for optimising those builds (default: -O3)";

const SWEEP_EXAMPLES: &str = "\
A study:
  series: [ecube, ncube]
  set: {traffic.pattern: uniform}
  vary:
    traffic.load: {from: 0.1, to: 0.9, step: 0.2}
  seeds: 3

Examples:
  ocube sweep study.yaml -o results
  ocube sweep study.yaml -o results --slurm --shards 8 --sbatch=--time=2:00:00";

const RUN_EXAMPLES: &str = "\
Examples:
  ocube run stencil.c --set network.nodes=16 -- 64 100
  ocube run stencil.c --gdb 1234
  ocube run queens.sim --set objects.migration=balance
  ocube run ring.elf --set network.nodes=16
  ocube run ring.elf --machine scube --set run.limit=10s --report ring.json";

const CC_EXAMPLES: &str = "\
Examples:
  ocube cc main.c solver.c -o solver.elf && ocube run solver.elf
  make CC='ocube cc'

Environment:
  RISCV_CC     GCC for RISC-V, with picolibc (default: riscv64-unknown-elf-gcc)
  OCUBE_CACHE  Directory for the node's library, which is built once";

const COSIM_EXAMPLES: &str = "\
Examples:
  ocube cosim ecube --set network.nodes=16
  ocube cosim objects --set run.collections=2";

const SYNTH_EXAMPLES: &str = "\
Examples:
  ocube synth ecube --set network.nodes=4 --board icebreaker -o build && make -C build program
  ocube synth scube --node-only --family xilinx
  ocube synth ecube --node-only --board hx8k";

/// Cycle-level model and Verilog generator for Lang's object-oriented multicomputer
#[derive(Parser)]
#[command(name = "ocube", version, after_help = OVERVIEW)]
pub enum Command {
    /// Run traffic on a machine and report delay and activity
    #[command(after_help = SIM_EXAMPLES)]
    Sim(Sim),
    /// Run a study's grid of machines, and write tables, plots and a page
    #[command(after_help = SWEEP_EXAMPLES)]
    Sweep(Sweep),
    /// Find the highest open-loop load that a machine sustains
    Saturation(Saturation),
    /// Run a C, RV32, Simula, dataflow or FGHC program; stdout is its output
    #[command(after_help = RUN_EXAMPLES)]
    Run(Run),
    /// Compile C for the nodes: GCC, with their headers, start-up code, C library and MPI
    #[command(after_help = CC_EXAMPLES)]
    Cc(Cc),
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
    /// Turn a BookSim 2 configuration into a machine, and list the keys that it does not follow
    Import(Import),
    /// Print a JSON Schema of machine or study files, for editors
    Schema(Schema),
    /// Print a script that completes commands and options in a shell
    Completions(Completions),
}

#[derive(Args)]
pub struct Common {
    /// A YAML file, or a preset: ecube, ncube, scube, tree, ring, array, objects, computer, star-t, monsoon or cluster
    machine: PathBuf,
    /// YAML that a calling program gives in place of the file.
    #[arg(skip)]
    pub text: Option<String>,
    /// Override a key, as in network.nodes=16; `ocube show ecube` lists keys (repeatable)
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print one JSON object in place of the readable output
    #[arg(long)]
    pub json: bool,
}

impl Common {
    pub fn load(&self, parts: &Parts) -> Result<Config> {
        self.draft(parts)?.finish()
    }

    pub fn draft(&self, parts: &Parts) -> Result<Draft> {
        parts.draft(&self.machine, self.text.as_deref(), &self.set)
    }
}

#[derive(Args)]
pub struct Threads {
    /// Use at most N threads [default: as many as pay]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Threads {
    /// [`NonZeroUsize::MAX`] if the user has set no limit.
    pub fn most(&self) -> NonZeroUsize {
        self.threads.unwrap_or(NonZeroUsize::MAX)
    }
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub common: Common,
    /// Draw the cycle, or else the whole dependency graph, for Graphviz
    #[arg(long, value_name = "FILE")]
    pub dot: Option<PathBuf>,
    #[command(flatten)]
    pub threads: Threads,
}
