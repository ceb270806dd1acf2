//! The stream ports, against an AXI4-Stream driver and monitor that are not ours.

use crate::support::{Folder, machine};
use ocube_hw::Routing;

const PYTHON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/venv/bin/python");
const RUNNER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/cocotb/run.py");
const COMMAND: [&str; 4] = [PYTHON, RUNNER, ".", "8"];

#[test]
fn eight_nodes_pass_cocotbext_axi_with_random_stalls() {
    let log = Folder::of(&machine(8, Routing::Ordered, 16, 1)).run(&COMMAND);
    assert!(log.contains("TESTS=2 PASS=2"), "{log}");
}

#[test]
fn cocotbext_axi_notices_a_planted_fault() {
    let machine = machine(8, Routing::Ordered, 16, 1);
    let folder = Folder::of(&machine);
    folder.plant(&machine, "m_axis_tdata", 32, "sound | 32'd1");
    let log = folder.try_run(&COMMAND).unwrap_err();
    assert!(log.contains("TESTS=2 PASS=0"), "{log}");
}
