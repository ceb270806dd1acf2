//! Lint, compilation and synthesis.

use crate::networks::{self, test_every_network};
use crate::oddments;
use crate::support::{Folder, machine};
use ocube_hw::Routing::{Adaptive, Ordered};
use ocube_hw::{Collector, Machine, NodeKind, Processor};
use ocube_netlist::Design;
use ocube_testbenches::{network, short_or_long};

fn designs() -> Vec<Design> {
    let machines = [
        (1, Ordered, 1, 1),
        (2, Adaptive, 32, 1),
        (3, Ordered, 2, 16),
        (5, Adaptive, 1, 3),
        (8, Ordered, 32, 16),
        (16, Adaptive, 8, 4),
    ];
    let design =
        |(nodes, routing, width, queue)| machine(nodes, routing, width, queue).design().clone();
    let oddments = [7, 1030].map(oddments::design);
    machines.into_iter().map(design).chain(oddments).collect()
}

const LINT: [&str; 5] = ["verilator", "--lint-only", "-Wall", "-f", "ocube_machine.f"];

/// In Verilator, without a waiver, and in Icarus as Verilog-2005.
pub fn draws_no_warning(design: &Design) {
    let verilog = ocube_gen::Verilog::new(design, "ocube").unwrap();
    let mut texts = verilog.files().iter().map(|file| &file.text);
    assert!(!texts.any(|text| text.contains("lint_off")));
    let folder = Folder::of_design(design, "ocube");
    let log = folder.run(&LINT);
    assert!(!log.contains("%Warning"), "{log}");
    let icarus = ["iverilog", "-g2005", "-Wall", "-f", "ocube_machine.f"];
    assert_eq!(folder.run(&icarus), "");
}

#[test]
fn cubes_and_oddments_draw_no_warning() {
    designs().iter().for_each(draws_no_warning);
}

fn machine_draws_no_warning(machine: &Machine) {
    draws_no_warning(machine.design());
}

test_every_network!(no_warning_on, machine_draws_no_warning);

#[test]
fn machines_of_processors_draw_no_warning() {
    let machines = [
        (1, 1, None, 1 << 12, false),
        (3, 2, Some(Collector::new(5)), 1 << 16, true),
    ];
    for (nodes, classes, collector, memory, multiplies) in machines {
        let mut processor = Processor::new(memory);
        (processor.image, processor.multiplies) = ([0x13, 0x6f].into(), multiplies);
        let network = network(|it| {
            (it.nodes, it.classes, it.collector) = (nodes, classes, collector);
            it.node = NodeKind::Processor(processor);
        });
        machine_draws_no_warning(&network.build().unwrap());
    }
}

#[test]
fn the_node_of_the_largest_machine_passes_lint() {
    let machine = machine(65_536, Adaptive, 1, 4);
    let node = machine.design().kind(machine.stream_port(0).m_data.kind);
    let top = format!("ocube_{}", node.module.name);
    let log = Folder::of(&machine).run(&[&LINT[..], &["--top-module", &top]].concat());
    assert!(!log.contains("%Warning"), "{log}");
}

#[test]
fn two_prefixes_can_share_a_project() {
    let folder = Folder::of_design(machine(2, Ordered, 1, 1).design(), "left");
    let right = ocube_gen::Verilog::new(machine(4, Ordered, 8, 2).design(), "right").unwrap();
    folder.write(right.files());
    let command = ["iverilog", "-f", "left_machine.f", "-f", "right_machine.f"];
    assert_eq!(folder.run(&command), "");
}

#[test]
fn yosys_infers_every_ram_and_no_latch() {
    let cube = machine(short_or_long(2, 4), Adaptive, 4, 4);
    for design in [cube.design(), &oddments::design(7)] {
        let kinds = design.kinds().map(|(_, kind)| kind);
        let rams: usize = kinds.map(|it| it.count as usize * it.flat.rams.len()).sum();
        assert!(rams > 0);
        let script = format!(
            "read_verilog *.v; synth -flatten -top ocube_machine -run :fine; check -assert; \
             select -assert-none t:$*latch* t:$sr; \
             select -assert-count {rams} t:$mem_v2 r:RD_CLK_ENABLE=1'1 %i"
        );
        let log = Folder::of_design(design, "ocube").run(&["yosys", "-q", "-p", &script]);
        assert_eq!(log, "");
    }
}

pub fn synthesises_without_a_latch(machine: &Machine) {
    let script = "read_verilog *.v; synth -top ocube_machine; check -assert; \
                  select -assert-none t:*LATCH* t:$_SR_*; select -assert-min 1 t:*DFF*";
    assert_eq!(Folder::of(machine).run(&["yosys", "-q", "-p", script]), "");
}

#[test]
fn yosys_synthesises_an_s_cube_and_a_tree_without_a_latch() {
    synthesises_without_a_latch(&networks::scube());
    synthesises_without_a_latch(&networks::tree());
}

#[test]
fn yosys_puts_the_queues_in_block_ram() {
    let script = "read_verilog *.v; synth_ice40 -top ocube_machine; check -assert; \
                  select -assert-min 4 t:SB_RAM40_4K";
    let log = Folder::of(&machine(2, Ordered, 1, 4)).run(&["yosys", "-q", "-p", script]);
    assert_eq!(log, "");
}
