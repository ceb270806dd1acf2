//! What a reviewer looks for in the generated text: comments, order, names, bases and widths.

use crate::tools::draws_no_warning;
use crate::{input_queued, networks};
use ocube_gen::Verilog;
use ocube_hw::{Collector, Generator, NodeKind, Processor, Routing, Topology};
use ocube_netlist::Design;
use ocube_netlist::ir::{BinaryOp, Module, NodeId, Op, width_of};
use ocube_netlist::prelude::*;
use ocube_testbenches::network;
use std::sync::LazyLock;

/// Between them they have every block of every preset, and a board's.
static DESIGNS: LazyLock<Vec<Design>> = LazyLock::new(|| {
    let mut processor = Processor::new(1 << 12);
    (processor.multiplies, processor.disk_every) = (true, Some(2));
    let nodes = [
        NodeKind::Processor(processor),
        NodeKind::Generator(Generator::new(2, 2)),
    ];
    let with_nodes = nodes.map(|node| {
        network(|it| {
            (it.nodes, it.classes, it.ram_width) = (4, 2, 16);
            (it.node, it.collector) = (node, Some(Collector::new(5000)));
        })
    });
    let edges = (1..40).map(|node| [node - 1, node]).collect();
    let others = [
        network(|it| (it.nodes, it.routing) = (8, Routing::Adaptive)),
        network(|it| (it.nodes, it.topology) = (40, Topology::Graph { edges })),
    ];
    let machines = [
        networks::scube(),
        networks::scube_by_age_with_replies(),
        networks::tree_with_collector(),
        networks::ring(),
        networks::array(),
        networks::wormhole_mesh_with_escapes(),
    ];
    let built = with_nodes
        .into_iter()
        .chain(others)
        .chain(input_queued::networks())
        .map(|it| it.build().unwrap());
    let designs = built
        .chain(machines)
        .map(|machine| machine.design().clone());
    designs
        .chain([alone(|| ocube_hw::BoardIo::new(12_000_000, 8, true))])
        .collect()
});

/// The name and the text of each of their modules.
static MODULES: LazyLock<Vec<(String, String)>> =
    LazyLock::new(|| DESIGNS.iter().flat_map(modules).collect());

fn alone<B: Block + ocube_netlist::Inputs + 'static>(construct: fn() -> B) -> Design {
    let mut design = Design::default();
    design.add_kind("unit", 1, construct).unwrap();
    design
}

fn modules(design: &Design) -> Vec<(String, String)> {
    let verilog = Verilog::new(design, "ocube").unwrap();
    let modules = verilog.files().iter().filter_map(|file| {
        let name = file
            .path
            .to_str()?
            .strip_prefix("ocube_")?
            .strip_suffix(".v")?;
        Some((name.into(), file.text.clone()))
    });
    modules.collect()
}

fn port_list(text: &str) -> &str {
    let (_, rest) = text.split_once("\nmodule ").unwrap();
    rest.split_once("(\n")
        .unwrap()
        .1
        .split_once("\n);")
        .unwrap()
        .0
}

/// The name of each port, and the first line of its comment.
fn ports(text: &str) -> Vec<(&str, &str)> {
    let lines = port_list(text).lines().filter_map(|line| {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        Some((
            code.split_whitespace().last()?.trim_end_matches(','),
            comment.trim(),
        ))
    });
    lines.collect()
}

#[track_caller]
fn assert_has(module: &str, line: &str) {
    let mut namesakes = MODULES.iter().filter(|(name, _)| name.starts_with(module));
    let first = &namesakes.clone().next().expect("there is such a module").1;
    assert!(
        namesakes.any(|(_, text)| text.contains(line)),
        "no `{line}` in\n{first}"
    );
}

#[test]
fn every_port_has_a_comment() {
    let mut count = 0;
    for (module, text) in MODULES.iter() {
        for (port, comment) in ports(text) {
            assert!(
                !comment.is_empty(),
                "`{port}` of `{module}` needs a doc comment"
            );
            count += 1;
        }
    }
    assert!(count > 1000, "only {count} ports were found");
}

#[test]
fn a_handshake_stays_together_in_ports_and_in_instances() {
    let stream = [
        "tdata", "tvalid", "tready", "tlast", "tdest", "tuser", "dropped",
    ];
    let stream = stream.map(|wire| format!("s_axis_{wire}"));
    let has_stream = |names: &[&str]| names.windows(stream.len()).any(|run| run == stream);
    let (_, top) = modules(networks::ring().design()).pop().unwrap();
    assert!(
        has_stream(&Vec::from_iter(ports(&top).iter().map(|port| port.0))),
        "{top}"
    );
    assert!(
        top.contains("\n\n  // s_axis: AXI4-Stream into the network.\n"),
        "{top}"
    );
    let pins = top
        .lines()
        .filter_map(|line| Some(line.trim().strip_prefix('.')?.split_once('(')?.0));
    assert!(has_stream(&Vec::from_iter(pins)), "{top}");
}

#[test]
fn shared_expressions_go_by_the_names_of_the_source() {
    // An output, a part's input, a local that drives an output, a field, and a local in a loop.
    assert_has(
        "arbiter",
        "if (grant) begin\n        winner_0 <= leader_0;\n        favoured_0 <= above;",
    );
    assert_has("injector", "if (fifo_commit && !request_granted)");
    assert_has("allocator", "assign tenure_0_taker = candidate;");
    assert_has("control_registers", "number[11:10]");
    assert_has("switch", "owner_v1 = ");
    assert_has("switch", ".requests_0(chosen_by_0)");
    assert_has("router", ".spare_0(spare_0)");
}

#[test]
fn opcodes_masks_and_addresses_are_not_decimal() {
    assert_has("decoder", "opcode == 5'b01101");
    assert_has("decoder", "word == 32'h0000_0073");
    assert_has("control_registers", "number == 12'h300");
    assert_has("control_registers", "12'h040: mscratch <= written;");
    assert_has("immediate", "7'h50) == 7'h50");
    assert_has("core", "pc <= 32'h0;");
    assert_has("machine", ".links(3'h7)");
    assert_has("gc_controller", "remaining <= 13'd5000;");
}

/// How many low bits of each node can be set, given as much for each input.
fn live_bits(module: &Module, inputs: &[u32]) -> Vec<u32> {
    let mut bits: Vec<u32> = Vec::new();
    for node in &module.nodes {
        let of = |id: NodeId| bits[id.index()];
        let live = match node.op {
            Op::Const(value) => width_of(value),
            Op::Input(index) => inputs[index],
            Op::Slice { of: whole, offset } => of(whole).saturating_sub(offset),
            Op::Concat(ref parts) => parts.iter().rev().fold(0, |above, &part| match above {
                0 => of(part),
                _ => above + module[part].width,
            }),
            Op::Mux {
                then, otherwise, ..
            } => of(then).max(of(otherwise)),
            Op::Binary(BinaryOp::And, a, b) => of(a).min(of(b)),
            Op::Binary(BinaryOp::Or | BinaryOp::Xor, a, b) => of(a).max(of(b)),
            _ => node.width,
        };
        bits.push(live.min(node.width));
    }
    bits
}

/// Instances that need slightly different widths are better off sharing a module.
const SPARE_BITS: u32 = 2;

fn padded_comparisons(module: &Module, inputs: &[u32], found: &mut Vec<String>) {
    let bits = live_bits(module, inputs);
    for node in &module.nodes {
        if let Op::Binary(BinaryOp::Eq | BinaryOp::Lt, a, b) = node.op {
            let (width, live) = (module[a].width, bits[a.index()].max(bits[b.index()]));
            if width > live + SPARE_BITS {
                found.push(format!("{} compares {width} bits for {live}", module.name));
            }
        }
    }
    for child in &module.children {
        let inputs = child
            .inputs
            .iter()
            .map(|id| id.map_or(0, |id| bits[id.index()]));
        padded_comparisons(&child.module, &Vec::from_iter(inputs), found);
    }
}

#[test]
fn no_block_compares_bits_that_its_parent_ties_to_zero() {
    let mut found = Vec::new();
    for (_, kind) in DESIGNS.iter().flat_map(Design::kinds) {
        let inputs = Vec::from_iter(kind.module.inputs.iter().map(|input| input.width));
        padded_comparisons(&kind.module, &inputs, &mut found);
    }
    found.sort();
    found.dedup();
    assert_eq!(found, [""; 0]);
}

#[test]
fn comparators_are_found_if_their_inputs_are_tied_to_zero() {
    let machine = networks::scube();
    let (_, router) = machine.design().kinds().next().unwrap();
    let parts = &router.module.children[0].module.children;
    let allocator = &parts
        .iter()
        .find(|it| it.name == "allocator")
        .unwrap()
        .module;
    let mut found = Vec::new();
    padded_comparisons(allocator, &vec![0; allocator.inputs.len()], &mut found);
    assert!(
        found.contains(&"allocator compares 3 bits for 0".into()),
        "{found:?}"
    );
}

#[test]
fn a_comparison_shows_only_the_bits_that_decide_it() {
    assert_has("injector", "s_axis_tdest[15:2] != 14'd0");
    assert_has("exceptions", "address[31:12] != 20'd0");
}

#[derive(Default, LogicInterface, Documented)]
struct Bus {
    /// Verilator would take this for a command.
    ///
    /// This paragraph is for Rust's readers.
    pub code: Signal<In, Bits<8>>,
    pub seen: Signal<Out, Bits<12>>,
}
inputs!(Bus: code);

#[derive(LogicBlock, Documented)]
struct Matcher {
    pub clock: Signal<In, ClockReset>,
    /// A user's own.
    pub bus: Bus,
    last: Register<Bits<12>>,
    origin: Origin,
}
inputs!(Matcher: clock, bus);

impl Logic for Matcher {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, last);
        self.bus.seen.next = self.last.q.val();
        match self.bus.code.val().index() {
            0x1f => self.last.d.next = self.last.q.val() + 3000,
            0b101 => self.last.d.next = self.last.q.val() - 0x10,
            _ => {}
        }
    }
}

#[test]
fn a_user_s_block_keeps_its_comments_and_bases_and_passes_lint() {
    let design = alone(|| Matcher {
        clock: Signal::default(),
        bus: Bus::default(),
        last: Register::default(),
        origin: Origin::documented::<Matcher>("Matches codes."),
    });
    let (_, text) = &modules(&design)[0];
    let expected = [
        ("bus_code", "- Verilator would take this for a command."),
        ("bus_seen", ""),
    ];
    assert_eq!(ports(text)[2..], expected);
    assert!(!text.contains("Rust's readers"), "{text}");
    for line in [
        "// bus: A user's own.",
        "8'h1f: last <= last + 12'd3000;",
        "8'b00000101: last <= last - 12'h010;",
    ] {
        assert!(text.contains(line), "no `{line}` in\n{text}");
    }
    draws_no_warning(&design);
}
