//! The host's side of the nodes that are built in: one folder each.

pub(crate) mod axi;
mod console;
pub(crate) mod generator;
pub(crate) mod objects;
pub(crate) mod program;
pub(crate) mod verilog;

pub(crate) use console::Console;

/// Whether the console's last line tells how a run has ended, since the nodes never halt.
pub(crate) fn ends_by_last_line(machine: &ocube_hw::Machine) -> bool {
    program::runs_simula(machine)
}
