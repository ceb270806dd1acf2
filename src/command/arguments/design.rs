//! The arguments of the commands that write or build Verilog.

use super::{Common, Threads};
use crate::boards::{Board, BoardName};
use crate::config::program;
use crate::{Config, Draft, Parts, Sources};
use clap::{ArgGroup, Args, ValueEnum};
use ocube_config::{Diagnostic, Result, one_of, quoted};
use ocube_gen::fpga::Family;
use ocube_hw::Machine;
use std::path::PathBuf;

const MOST_BOARDS: usize = 64;

#[derive(Args)]
#[command(group(ArgGroup::new("form").args(["board", "node_only"])))]
pub struct Gen {
    #[command(flatten)]
    pub common: Common,
    /// Where the files go; created if need be
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// Split the machine among boards: their names, such as hx8k,icebreaker, or a number of --board
    #[arg(long, value_name = "LIST", value_delimiter = ',', conflicts_with_all = ["node_only", "pins"])]
    boards: Vec<String>,
    #[command(flatten)]
    pub design: Design,
    #[command(flatten)]
    pub threads: Threads,
}

impl Gen {
    /// Empty without `--boards`.
    pub fn boards(&self) -> Result<Vec<&'static Board>> {
        let misuse = |title: String| {
            Diagnostic::bad_input(title)
                .help("write `--boards hx8k,icebreaker`, or `--boards 2 --board hx8k`")
        };
        let boards = match (&self.boards[..], self.design.board()) {
            ([], _) => return Ok(Vec::new()),
            ([count], Some(board)) if let Ok(count) = count.trim().parse::<usize>() => {
                vec![board; count.min(MOST_BOARDS + 1)]
            }
            (_, Some(_)) => return Err(misuse("with `--board`, `--boards` is a number".into())),
            (names, None) => {
                let all = BoardName::value_variants().iter().map(|it| it.board().name);
                let named = |name: &String| {
                    let found = BoardName::from_str(name.trim(), true).map(BoardName::board);
                    found.map_err(|_| {
                        misuse(format!(
                            "{} is not one of the boards {}",
                            quoted(name),
                            one_of(all.clone())
                        ))
                    })
                };
                names.iter().map(named).collect::<Result<_>>()?
            }
        };
        match boards.len() {
            2..=MOST_BOARDS => Ok(boards),
            _ => Err(misuse(format!(
                "`--boards` takes from 2 to {MOST_BOARDS} boards"
            ))),
        }
    }

    pub fn load(&self, parts: &Parts, boards: &[&Board]) -> Result<Config> {
        // An iCE40's narrow RAMs suit every board, and its clock is the slowest.
        match boards.iter().min_by_key(|board| board.clock_hz) {
            None => self.design.load(parts, &self.common),
            Some(board) => self
                .design
                .draft(parts, &self.common)?
                .with_cables()?
                .finish_for(Some(board)),
        }
    }
}

#[derive(Args)]
#[command(group(ArgGroup::new("target").args(["board", "family", "liberty"]).required(true)))]
pub struct Synth {
    #[command(flatten)]
    pub common: Common,
    /// Where the Verilog, the logs and any bitstream go; created if need be
    #[arg(short, long, value_name = "DIR", required_unless_present_any = ["family", "node_only", "liberty"])]
    pub output: Option<PathBuf>,
    /// Give the size alone, in this family of FPGAs
    #[arg(long, value_enum, conflicts_with = "pins", ignore_case = true)]
    pub family: Option<FamilyName>,
    /// Give one router's area, in the standard cells of this Liberty file
    #[arg(long, value_name = "FILE", requires = "node_only")]
    pub liberty: Option<PathBuf>,
    #[command(flatten)]
    pub design: Design,
    #[command(flatten)]
    pub threads: Threads,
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
    /// No top module: `gen` writes each kind of router and tables of links; `synth` sizes one router
    #[arg(long, conflicts_with = "pins")]
    pub node_only: bool,
    /// Make the nodes processors, with this .c, .sim or ELF file in their memories
    #[arg(long, value_name = "FILE", conflicts_with = "node_only")]
    program: Option<PathBuf>,
    /// What every module's name starts with; the top module is NAME_machine
    #[arg(long, value_name = "NAME", default_value = ocube_gen::DEFAULT_PREFIX)]
    pub prefix: String,
}

impl Design {
    pub fn board(&self) -> Option<&'static Board> {
        self.board.map(BoardName::board)
    }

    pub fn load(&self, parts: &Parts, common: &Common) -> Result<Config> {
        // A lone router only borrows the board's chip.
        let board = self.board().filter(|_| !self.node_only);
        let mut config = self.draft(parts, common)?.finish_for(board)?;
        config.inputs.extend(self.pins.clone());
        Ok(config)
    }

    fn draft(&self, parts: &Parts, common: &Common) -> Result<Draft> {
        match (common.draft(parts)?, &self.program) {
            (draft, Some(path)) => program::install(draft, path, true),
            (draft, None) => Ok(draft),
        }
    }

    pub fn sources(&self, config: &Config, machine: &Machine) -> Result<Sources> {
        let mut sources = match self.node_only {
            true => Sources::of_router(config, machine, &self.prefix)?,
            false => Sources::of_machine(config, machine, &self.prefix)?,
        };
        if let Some(board) = self.board() {
            sources.put_on((board, self.pins.as_deref()), machine, &self.prefix)?;
        }
        Ok(sources)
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
