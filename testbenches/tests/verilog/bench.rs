//! The self-checking bench, run as its header says.

use crate::support::{Folder, machine, small_machine};
use ocube_hw::Routing::{Adaptive, Ordered};

fn make(folder: &Folder, simulator: &str) -> Result<String, String> {
    folder.try_run(&["make", "-C", "tb", simulator, "MESSAGES=8"])
}

#[track_caller]
fn verdict(log: Result<String, String>) -> String {
    let log = log.unwrap_or_else(|log| panic!("the bench failed:\n{log}"));
    let verdict = log.lines().find(|line| line.starts_with("PASS"));
    verdict.expect("the bench gives a verdict").into()
}

#[test]
fn both_simulators_pass_in_the_same_cycle() {
    let folder = Folder::of(&machine(5, Adaptive, 8, 2));
    let icarus = verdict(make(&folder, "icarus"));
    assert!(icarus.contains("37 messages delivered and 3 dropped"));
    assert_eq!(verdict(make(&folder, "verilator")), icarus);
}

#[test]
fn machines_of_every_shape_pass_in_icarus() {
    for (nodes, routing, link_width, queue) in [
        (1, Ordered, 1, 4),
        (2, Adaptive, 1, 1),
        (3, Ordered, 1, 16),
        (11, Ordered, 32, 1),
        (16, Adaptive, 32, 16),
    ] {
        let folder = Folder::of(&machine(nodes, routing, link_width, queue));
        verdict(make(&folder, "icarus"));
    }
}

#[test]
fn the_bench_follows_the_prefix() {
    let machine = small_machine();
    let folder = Folder::of_design(machine.design(), "left");
    folder.write(&ocube_sim::bench_files(&machine, "left").unwrap());
    verdict(make(&folder, "icarus"));
}

#[test]
fn icarus_fails_on_each_planted_fault() {
    let machine = small_machine();
    for (output, width, faulty, complaint) in [
        ("m_axis_tdata", 32, "sound ^ (&sound[3:0])", "wrong tdata"),
        ("m_axis_tdata", 32, "32'bx", "unknown bits"),
        ("m_axis_tdata", 32, "sound ^ !m_axis_tready", "changed"),
        ("m_axis_tlast", 1, "1'b0", "wrong tlast"),
        ("m_axis_tvalid", 1, "1'b0", "lost or stuck"),
        ("s_axis_dropped", 1, "1'b0", "lost or stuck"),
        ("s_axis_dropped", 1, "1'b1", "a message was dropped"),
    ] {
        let folder = Folder::of(&machine);
        folder.plant(&machine, output, width, faulty);
        let log = make(&folder, "icarus").unwrap_err();
        assert!(log.contains(complaint), "{output} = {faulty}: {log}");
    }
}

#[test]
fn verilator_fails_on_a_planted_fault() {
    let machine = machine(1, Ordered, 1, 1);
    let folder = Folder::of(&machine);
    folder.plant(&machine, "m_axis_tdata", 32, "sound | 32'd1");
    let log = make(&folder, "verilator").unwrap_err();
    assert!(log.contains("wrong tdata"), "{log}");
}
