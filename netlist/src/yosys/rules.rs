//! Refuses what is not synchronous logic on one clock.

use super::json::{Bit, Cell, Direction, Module};
use super::names::{Names, remark};
use crate::Remark;
use rustc_hash::FxHashSet;

const NO_TRI_STATE: &str = "give each signal one driver, and choose between values with `?:`";

/// Statements that only a simulator or a prover heeds.
const CHECKS: [&str; 7] = [
    "$print", "$check", "$assert", "$assume", "$cover", "$live", "$fair",
];

/// The cells that are hardware, and a warning if there are others.
pub(super) fn hardware(module: &Module) -> (Vec<&Cell>, Option<Remark>) {
    let is_annotation = |cell: &Cell| cell.kind == "$scopeinfo" || cell.kind.starts_with("$spec");
    let cells = module.cells.values().filter(|cell| !is_annotation(cell));
    let (checks, cells): (Vec<_>, _) = cells.partition(|cell| CHECKS.contains(&&*cell.kind));
    let message = "`$display` and assertions are left out, since only hardware is read";
    (
        cells,
        checks.first().map(|it| remark(&it.attributes, message)),
    )
}

pub(super) fn check(
    module: &Module,
    cells: &[&Cell],
    names: &Names,
    clock: Option<Bit>,
) -> Result<(), Remark> {
    // A black box leaves wires undriven, and a gated clock is read as data, so order matters.
    cells.iter().try_for_each(|cell| is_defined(cell))?;
    cells
        .iter()
        .try_for_each(|cell| is_synchronous(cell, names, clock))?;
    let mut driven = FxHashSet::default();
    for (name, port) in &module.ports {
        let fault = match port.direction {
            Direction::Input => {
                driven.extend(port.bits.iter().filter_map(|bit| bit.net()));
                continue;
            }
            Direction::Inout => format!("the port `{name}` is `inout`, and so tri-state"),
            _ if port.bits.contains(&Bit::Floating) => format!("`{name}` is tri-state"),
            _ if clock.is_some_and(|it| port.bits.contains(&it)) => {
                let message = format!("the output `{name}` carries the clock");
                return Err(remark(&module.netnames[name].attributes, message));
            }
            _ => continue,
        };
        return Err(remark(&module.netnames[name].attributes, fault).help(NO_TRI_STATE));
    }
    for cell in cells {
        let (at, output) = (&cell.attributes, || names.quoted(cell.output()));
        if cell.kind == "$tribuf" || cell.inputs().any(|&bit| bit == Bit::Floating) {
            return Err(remark(at, format!("{} is tri-state", output())).help(NO_TRI_STATE));
        }
        if !(cell.output().iter().filter_map(|bit| bit.net())).all(|net| driven.insert(net)) {
            return Err(remark(at, format!("{} has two drivers", output())).help(NO_TRI_STATE));
        }
        let clocks = cell.inputs().filter(|&&bit| Some(bit) == clock).count();
        if clocks > cell.port("CLK").len() {
            return Err(remark(at, "the clock is read as data")
                .help("use `clock` only in `always @(posedge clock)`"));
        }
    }
    Ok(())
}

fn is_defined(cell: &Cell) -> Result<(), Remark> {
    if cell.kind.starts_with('$') && !cell.kind.starts_with("$paramod") {
        return Ok(());
    }
    let message = format!("the module `{}` is a black box", cell.kind);
    Err(remark(&cell.attributes, message).help("give it a synthesisable model"))
}

fn is_synchronous(cell: &Cell, names: &Names, clock: Option<Bit>) -> Result<(), Remark> {
    let is_write = cell.kind.starts_with("$memwr");
    let state = match cell.parameters.get("MEMID") {
        Some(memory) => format!("`{}`", memory.trim_start_matches('\\')),
        None => names.quoted(cell.output()),
    };
    let refuse = |message, help: &str| Err(remark(&cell.attributes, message).help(help));
    if cell.kind.contains("latch") || cell.kind == "$sr" || is_write && !cell.flag("CLK_ENABLE") {
        let help = "assign it on every path through the block, or give it a default first";
        return refuse(format!("{state} is a latch"), help);
    }
    if !is_write && !cell.kind.contains("dff") {
        return Ok(());
    }
    let (own, one_clock) = (cell.port("CLK"), "use `posedge clock` with an enable");
    let name = names.quoted(own);
    match clock {
        None => refuse(
            format!("{state} is clocked by {name}, but the top module has no input `clock`"),
            "name the top module's clock `clock`, or wrap the module in one that does",
        ),
        Some(clock) if own != [clock] => {
            refuse(format!("{state} has a second clock, {name}"), one_clock)
        }
        _ if !cell.flag("CLK_POLARITY") => refuse(
            format!("{state} has a second clock, the falling edge of {name}"),
            one_clock,
        ),
        _ => Ok(()),
    }
}
