//! A machine on a board: the top module, the pins, and the flow that makes a bitstream of them.

mod cost;
pub mod fit;
mod pins;
mod workshop;

pub use cost::{Cost, RouterFlow, check_tools, router_cost};
pub use workshop::Workshop;

use crate::boards::Board;
use crate::failure;
use ocube_config::{Diagnostic, Result};
use ocube_gen::fpga::{Modules, Step};
use ocube_gen::{File, GENERATED, LoneBlock};
use ocube_hw::BoardIo;
use ocube_netlist::Design;
use pins::Pins;
use std::path::Path;

/// The blocks that hold a FIFO's RAM. It reads only committed words, and writes only others.
const FIFOS: [&str; 2] = ["packet_fifo", "half_ram"];

pub struct Project {
    pub top: String,
    /// Those that the machine's own files lack.
    pub files: Vec<File>,
    pub steps: [Step; 3],
    pub warning: Option<Diagnostic>,
}

/// What a board has because it holds only a part of the machine.
pub struct Cabled {
    /// The top module, with the same blanks as that of a board on its own.
    pub top: String,
    /// Further lines of the pin file.
    pub pins: String,
}

impl Project {
    /// `machine` is the Verilog of `design` under `prefix`, and `pins` the user's pin file.
    pub fn new(
        board: &Board,
        (pins, cabled): (Option<&Path>, Option<Cabled>),
        design: &Design,
        machine: &[File],
        prefix: &str,
    ) -> Result<Self> {
        let top = format!("{prefix}_board");
        let fill = |path: String, template: &str| File {
            path: path.into(),
            text: (template.replace("@GENERATED@", GENERATED))
                .replace("@PREFIX@", prefix)
                .replace("@BOARD@", board.name)
                .replace("@MEGAHERTZ@", &board.megahertz().to_string())
                .replace("@LAST_LED@", &(board.leds - 1).to_string())
                .replace("@PROGRAMMER@", board.programmer),
        };
        let pins = Pins::new(board, pins)?;
        let mut files = io_modules(board, prefix)?;
        let template = cabled
            .as_ref()
            .map_or(include_str!("board.v.in"), |it| &it.top);
        files.push(fill(
            format!("{top}.v"),
            &with_high_pins(template, &pins.held_high),
        ));
        let modules: Vec<_> = modules(machine).chain(&files).cloned().collect();
        let rams = fit::fifo_rams(board, design.kinds().map(|(_, kind)| (kind, kind.count)));
        let steps = (board.device).flow(&top, &names(&modules, prefix), rams, board.clock_hz);

        let products = (steps.iter()).flat_map(|step| step.log.iter().chain([&step.output]));
        let makefile = include_str!("Makefile.in")
            .replace("@BITSTREAM@", &steps[2].output)
            .replace("@RULES@", &steps.each_ref().map(Step::make_rule).join("\n"))
            .replace(
                "@PRODUCTS@",
                &products.cloned().collect::<Vec<_>>().join(" "),
            );
        let pin_file = match cabled {
            None => format!(
                "# {GENERATED}. Edit a copy, and name it with --pins.\n{}\n",
                pins.text
            ),
            Some(cabled) => format!(
                "# {GENERATED}. Edits are lost when it runs again.\n{}\n{}",
                pins.text, cabled.pins
            ),
        };
        files.extend([
            File::listing(&modules, &top),
            File {
                path: board.device.pin_file(&top).into(),
                text: pin_file,
            },
            fill("Makefile".into(), &makefile),
        ]);
        Ok(Self {
            top,
            files,
            steps,
            warning: pins.warning(board),
        })
    }
}

fn with_high_pins(template: &str, held_high: &[&str]) -> String {
    let lines = |line: fn(&&str) -> String| String::from_iter(held_high.iter().map(line));
    let ports = lines(|name| format!("  output wire       {name},\n"));
    let mut levels = lines(|name| format!("  assign {name} = 1'b1;\n"));
    if !levels.is_empty() {
        levels = format!("  // Or else the board may reload the FPGA.\n{levels}\n");
    }
    (template.replace("@HIGH_PORTS@", &ports)).replace("@HIGH_LEVELS@", &levels)
}

/// The design's modules among `files`.
pub fn names(files: &[File], prefix: &str) -> Modules {
    let all = Vec::from_iter(modules(files).map(|file| file.path.display().to_string()));
    let is_fifo = |name: &&str| {
        (name.strip_prefix(prefix)).is_some_and(|name| FIFOS.iter().any(|it| name.contains(it)))
    };
    let names = all.iter().filter_map(|file| file.strip_suffix(".v"));
    let fifos = names.clone().filter(is_fifo).map(String::from).collect();
    let transmitters = names.filter(|name| name.ends_with("_transmitter"));
    let tables = transmitters.map(|it| format!("{it}/c:table_")).collect();
    Modules { all, fifos, tables }
}

/// A bench is in a folder of its own.
fn modules(files: &[File]) -> impl Iterator<Item = &File> {
    files
        .iter()
        .filter(|file| file.is_compiled() && file.path.components().count() == 1)
}

fn io_modules(board: &Board, prefix: &str) -> Result<Vec<File>> {
    let (clock_hz, leds, active_low) = (board.clock_hz, board.leds, board.leds_active_low);
    let mut design = Design::default();
    let io = design.add_kind("io", 1, move || BoardIo::new(clock_hz, leds, active_low));
    let block = LoneBlock::new(&design, io.map_err(Diagnostic::bad_input)?, prefix);
    Ok(block.map_err(failure::explain_tool)?.modules)
}
