//! What a board settles: the clock, and nodes that need no host.

use super::keys;
use super::settings::Settings;
use crate::diagnostic::{Diagnostic, Result};
use crate::fpga::Board;
use ocube_gen::fpga::Family;

/// The width of an iCE40's block RAM.
const ICE40_RAM_WIDTH: u32 = 16;

/// The defaults that the other keys build on.
pub fn imply(settings: &mut Settings, board: &Board) -> Result<()> {
    let has_traffic = settings.is_users(&keys::PATTERN)
        || matches!(settings.word(&keys::PATTERN), "objects" | "simula");
    if settings.word(&keys::NODE_KIND) == "port" && !has_traffic {
        settings.imply(&keys::NODE_KIND, "generator")?;
    }
    let is_ice40 = board.device.family() == Family::Ice40;
    if is_ice40 && settings.count(&keys::LINK_WIDTH) <= ICE40_RAM_WIDTH {
        settings.imply(&keys::RAM_WIDTH, ICE40_RAM_WIDTH)?;
    }
    Ok(())
}

/// Once the nodes' kind is settled.
pub fn impose(settings: &mut Settings, board: &Board) -> Result<()> {
    if let kind @ ("port" | "hosted") = settings.word(&keys::NODE_KIND) {
        let key = match settings.is_users(&keys::NODE_KIND) {
            true => &keys::NODE_KIND,
            false => &keys::PATTERN,
        };
        return Err(
            Diagnostic::bad_input(format!("a board cannot hold `{kind}` nodes"))
                .at(settings.place(key), "this needs a host to drive the ports")
                .help("set `node.kind` to `generator` or `processor`"),
        );
    }
    if settings.has_effect(&keys::DISK_EVERY) && settings.get(&keys::DISK_EVERY).is_some() {
        return Err(Diagnostic::bad_input("a board has no disks")
            .at(
                settings.place(&keys::DISK_EVERY),
                "their ports would have no pins",
            )
            .help("leave out `--board`, and join the ports to disks in a top module of your own"));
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
