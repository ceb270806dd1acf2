//! The self-checking bench, run as its header says.

use crate::networks::{self, test_every_network};
use crate::support::{Folder, machine, small_machine};
use ocube_hw::Routing::{Adaptive, Ordered};
use ocube_hw::{Machine, Switching, Topology};
use ocube_testbenches::network;

pub fn make(folder: &Folder, simulator: &str) -> Result<String, String> {
    folder.try_run(&["make", "-C", "tb", simulator, "MESSAGES=8"])
}

#[track_caller]
pub fn verdict(log: Result<String, String>) -> String {
    let log = log.unwrap_or_else(|log| panic!("the bench failed:\n{log}"));
    let verdict = log.lines().find(|line| line.starts_with("PASS"));
    verdict.expect("the bench gives a verdict").into()
}

#[test]
fn both_simulators_pass_in_the_same_cycle_in_a_folder_with_spaces() {
    let folder = Folder::of(&machine(5, Adaptive, 8, 2));
    assert!(folder.path().to_str().unwrap().contains(' '));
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

pub fn passes_in_icarus(machine: &Machine) {
    verdict(make(&Folder::of(machine), "icarus"));
}

test_every_network!(icarus_passes, passes_in_icarus);

#[test]
fn a_machine_that_can_deadlock_is_never_loaded_enough_to() {
    for switching in [Switching::StoreForward, Switching::Wormhole] {
        let ring = network(|it| {
            (it.topology, it.nodes) = (Topology::Ring { chord: Some(0) }, 8);
            (it.switching, it.virtual_channels) = (switching, Some(1));
            (it.queue, it.input_buffer, it.queue_words) = (1, 1, 1);
            (it.link_width, it.packet_bits) = (32, 32);
        });
        let folder = Folder::of(&ring.build().unwrap());
        let command = ["make", "-C", "tb", "icarus", "MESSAGES=32"];
        verdict(folder.try_run(&command));
        folder.edit("tb/ocube_machine_tb.v", |bench| {
            bench.replace("DEADLOCK_PACKETS > 0", "0")
        });
        let log = folder.try_run(&command).unwrap_err();
        assert!(log.contains("lost or stuck"), "{log}");
    }
}

#[test]
fn each_of_two_prefixes_in_one_folder_has_its_bench_run() {
    let [left, right] = [small_machine(), machine(2, Ordered, 32, 1)];
    let folder = Folder::of_design(left.design(), "left");
    folder.write(
        ocube_gen::Verilog::new(right.design(), "right")
            .unwrap()
            .files(),
    );
    folder.write(&ocube_sim::bench_files(&left, "left").unwrap());
    folder.write(&ocube_sim::bench_files(&right, "right").unwrap());
    let log = make(&folder, "icarus").unwrap();
    for verdict in ["PASS: 22 messages", "PASS: 15 messages"] {
        assert!(log.contains(verdict), "{log}");
    }
}

#[test]
fn a_fault_in_a_reply_port_is_found() {
    let machine = networks::scube_by_age_with_replies();
    let folder = Folder::of(&machine);
    folder.plant(&machine, "m_reply_tdata", 32, "sound | 32'd1");
    let log = make(&folder, "icarus").unwrap_err();
    assert!(log.contains("class 1: wrong tdata"), "{log}");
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
    let machine = network(|it| (it.nodes, it.classes) = (1, 2));
    let machine = machine.build().unwrap();
    let folder = Folder::of(&machine);
    folder.plant(&machine, "m_reply_tdata", 32, "sound | 32'd1");
    let log = make(&folder, "verilator").unwrap_err();
    assert!(log.contains("wrong tdata"), "{log}");
}
