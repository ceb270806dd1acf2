//! What a board settles: the clock, and nodes that need no host.

use crate::boards::Board;
use crate::parts::Parts;
use ocube_config::{Diagnostic, Result, Settings, one_of};
use ocube_gen::fpga::Family;
use ocube_hw::built_in::RAM_WIDTH;
use ocube_hw::survival::keys::PROCESSORS;
use ocube_sim::built_in::{DISK_EVERY, survives_deaths};
use ocube_sim::keys;

/// The width of an iCE40's block RAM.
const ICE40_RAM_WIDTH: u32 = 16;

/// The defaults that the other keys build on.
pub fn imply(settings: &mut Settings, parts: &Parts, board: &Board) -> Result<()> {
    parts.imply_nodes_for_board(settings)?;
    let is_ice40 = board.device.family() == Family::Ice40;
    if is_ice40 && settings.count(&keys::LINK_WIDTH) <= ICE40_RAM_WIDTH {
        settings.imply(&RAM_WIDTH, ICE40_RAM_WIDTH)?;
    }
    Ok(())
}

/// Once the nodes' kind is settled.
pub fn impose(settings: &mut Settings, parts: &Parts, board: &Board) -> Result<()> {
    let kind = settings.word(&keys::NODE_KIND);
    if !parts.nodes_for_boards().any(|name| name == kind) {
        let key = match settings.is_users(&keys::NODE_KIND) {
            true => &keys::NODE_KIND,
            false => &keys::PATTERN,
        };
        return Err(
            Diagnostic::bad_input(format!("a board cannot hold `{kind}` nodes"))
                .at(
                    settings.place(key),
                    "this needs a host, which a board lacks",
                )
                .help(format!(
                    "set `node.kind` to {}",
                    one_of(parts.nodes_for_boards())
                )),
        );
    }
    if settings.has_effect(&DISK_EVERY) && settings.is_set(&DISK_EVERY) {
        return Err(Diagnostic::bad_input("a board has no disks")
            .at(
                settings.place(&DISK_EVERY),
                "their ports would have no pins",
            )
            .help("leave out `--board`, and join the ports to disks in a top module of your own"));
    }
    if survives_deaths(settings) && !settings.records(&PROCESSORS).is_empty() {
        return Err(Diagnostic::bad_input("a board has no manager").at(
            settings.place(&PROCESSORS),
            "nothing would tell the survivors",
        ));
    }
    let clock = format!("{} MHz", board.megahertz());
    for key in [&keys::CLOCK, &keys::LINK_RATE] {
        let agrees =
            || key.path == keys::CLOCK.path && settings.number(key) == f64::from(board.clock_hz);
        if settings.is_users(key) && !agrees() {
            let title = format!("`{}` has no effect on a board", key.path);
            let label = format!("`{}` runs at {clock}", board.name);
            settings.warn([Diagnostic::bad_input(title).at(settings.place(key), label)]);
        }
        settings.forget(key);
    }
    settings.imply(&keys::CLOCK, clock)
}
