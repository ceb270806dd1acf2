//! One machine on several boards: a project for each, the list of their cables, and a bench.

mod bench;
mod levels;
mod split;
mod top;

use crate::boards::Board;
use crate::config::Config;
use crate::failure::explain_tool;
use crate::fpga::{Cabled, Project};
use ocube_config::{Diagnostic, Result};
use ocube_gen::{File, GENERATED, LoneBlock, Verilog};
use ocube_hw::survival::keys::{RELIABLE, SPARES};
use ocube_hw::{Faults, Machine};
use ocube_netlist::Design;
use ocube_sim::keys::{NODE_KIND, NODES, ROUTER};
use split::{CablePin, Split};
use std::path::Path;
use top::Top;

pub fn files(config: &Config, boards: &[&'static Board], prefix: &str) -> Result<Vec<File>> {
    ocube_gen::top_module(prefix).map_err(explain_tool)?;
    let machine = machine(config, boards.len())?;
    let split = Split::new(&machine, boards)?;
    let mut files = Vec::new();
    for board in 0..boards.len() {
        let folder = format!("board_{board}");
        let in_folder = |file: File| File {
            path: Path::new(&folder).join(file.path),
            text: file.text,
        };
        files.extend(
            project(&split, board, &format!("{prefix}_{board}"))?
                .into_iter()
                .map(in_folder),
        );
    }
    let folders = Vec::from_iter((0..boards.len()).map(|board| format!("board_{board}")));
    let makefile = include_str!("Makefile.in")
        .replace("@GENERATED@", GENERATED)
        .replace("@BOARDS@", &folders.join(" "));
    files.push(File {
        path: "Makefile".into(),
        text: makefile,
    });
    files.push(cable_list(&split));
    files.extend(bench::files(
        &split,
        config.plan.network().faults.bit_error_rate,
        prefix,
    ));
    Ok(files)
}

/// The whole machine, without inputs for errors: the bench puts those on the cables.
fn machine(config: &Config, boards: usize) -> Result<Machine> {
    let (settings, mut network) = (&config.settings, config.plan.network().clone());
    let contract = config.plan.contract();
    let refusals = [
        (!network.reliable, &RELIABLE, "`true` with `--boards`, since a cable has errors".into()),
        (network.spares > 0, &SPARES, "0 with `--boards`, and so no link or node can be dead: a board has no manager".into()),
        (
            contract.packet_words.is_none(),
            &ROUTER,
            "`output-queued` with `--boards`: a circuit needs fixed delays, and a flit has too many wires for a cable".into(),
        ),
        (
            !config.is_self_test(),
            &NODE_KIND,
            "`generator` with `--boards`, since the console of other nodes cannot cross a cable".into(),
        ),
        ((network.nodes as usize) < boards, &NODES, format!("at least {boards}, one for each board")),
    ];
    if let Some((_, key, expected)) = refusals.into_iter().find(|it| it.0) {
        return Err(settings.refuse(key, &expected));
    }
    network.faults = Faults::default();
    network.build().map_err(|error| config.blame(error))
}

fn project(split: &Split, board: usize, prefix: &str) -> Result<Vec<File>> {
    let part = (split.machine.design())
        .part(|kind, instance| split.board_of(kind, instance) == Some(board));
    let mut files = Verilog::new(&part.design, prefix)
        .map_err(explain_tool)?
        .files()
        .to_vec();
    // A board's own top module holds the machine, so it needs no template.
    files.retain(File::is_compiled);

    let mut ends = Design::default();
    let kind = split
        .format
        .add_cable_end(&mut ends, split.cable(board))
        .map_err(Diagnostic::bad_input)?;
    let end = LoneBlock::new(&ends, kind, &format!("{prefix}_cable")).map_err(explain_tool)?;
    let top = Top {
        split,
        board,
        part: &part,
        end: (&end.top, ends.kind(kind)),
    };
    let device = split.boards[board].device;
    let pins = split
        .pins(board)
        .map(|CablePin { port, pin, .. }| device.place(&port, pin));
    let cabled = Cabled {
        top: top.text(),
        pins: pins.collect(),
    };
    files.extend(end.modules);
    let project = Project::new(
        split.boards[board],
        (None, Some(cabled)),
        &part.design,
        &files,
        prefix,
    )?;
    files.push(timing(split, board, &project.top));
    files.extend(project.files);
    Ok(files)
}

/// nextpnr takes only the clock, which the Makefile gives it. Other flows can use all of this.
fn timing(split: &Split, board: usize, top: &str) -> File {
    let period_ns = 1e3 / split.boards[board].megahertz();
    // The two chips and the cable share the skew equally.
    let pad_ns = split.skew_ns() / 3.0;
    let text = format!(
        "# {GENERATED}. Edits are lost when it runs again.\n\
         create_clock -name clock -period {period_ns:.3} [get_ports clock]\n\n\
         # A cable's wires have no clock. They must only arrive within {:.1} ns of each other.\n\
         set_max_delay {pad_ns:.1} -from [get_ports {{cable_*_in*}}]\n\
         set_max_delay {pad_ns:.1} -to [get_ports {{cable_*_out*}}]\n\n\
         set_false_path -from [get_ports uart_rx]\n\
         set_false_path -to [get_ports {{uart_tx led*}}]\n",
        split.skew_ns()
    );
    File {
        path: format!("{top}.sdc").into(),
        text,
    }
}

/// One row for each wire, from the board that drives it.
fn cable_list(split: &Split) -> File {
    let mut text = format!("# {GENERATED}. Join the grounds of each pair of boards too.\n");
    text += "cable,from_board,from_router,from_port,from_pin,to_board,to_router,to_port,to_pin\n";
    for (number, cable) in split.cables.iter().enumerate() {
        for [from, to] in [*cable, [cable[1], cable[0]]] {
            let pins = |side: split::Side, is_output| {
                split
                    .pins(side.board)
                    .filter(move |it| (it.cable, it.is_output) == (number, is_output))
            };
            for (output, input) in pins(from, true).zip(pins(to, false)) {
                let cells = [(from, output), (to, input)].map(|(side, it)| {
                    format!(
                        "board_{},{},{},{}",
                        side.board,
                        split.machine.graph().name(side.router),
                        it.port,
                        it.pin
                    )
                });
                text += &format!("{number},{}\n", cells.join(","));
            }
        }
    }
    File {
        path: "cables.csv".into(),
        text,
    }
}
