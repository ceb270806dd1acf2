//! The bench of a machine of Verilog nodes, with the files that it loads into their memories.

use ocube_gen::{Error, File, GENERATED, instance_paths, top_module};
use ocube_hw::packet::WORD_BITS;
use ocube_hw::{Machine, NodeKind, VerilogNodes};
use ocube_netlist::{Image, KindId};
use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Arc;

/// The bench prints the further outputs of so many nodes.
const SHOWN: u32 = 16;

/// The default length of a run, for nodes that can finish and for those that cannot.
const LIMIT: u32 = 100_000_000;
const LENGTH_WITHOUT_DONE: u32 = 10_000;

/// `None` if the nodes are of another kind.
pub fn files(machine: &Machine, prefix: &str) -> Result<Option<Vec<File>>, Error> {
    let NodeKind::Verilog(nodes) = &machine.network().node else {
        return Ok(None);
    };
    let (top, kind) = (
        top_module(prefix)?,
        machine
            .probe(VerilogNodes::KIND, "is_done")
            .expect("a tile has it")
            .kind,
    );
    let (loads, mut files) = loads(machine, nodes, kind, (prefix, &top));
    let [wires, pins, shows] = outputs(nodes);
    let is_systemverilog =
        (nodes.module.sources.files.iter()).any(|(name, _)| name.ends_with(".sv"));
    let cycles = if nodes.can_finish() {
        LIMIT
    } else {
        LENGTH_WITHOUT_DONE
    };
    let mut faults = crate::faults::bench::parts(machine, false);
    if !faults.body.is_empty() {
        faults.body.insert_str(0, "  wire reset = cycle < 0;\n");
    }
    let values = [
        ("@FAULTS@", faults.body),
        ("@FAULT_PINS@", faults.pins),
        ("@FAULT_SUMMARY@", faults.summary.into()),
        ("@GENERATED@", GENERATED.into()),
        ("@TOP@", top.clone()),
        (
            "@LANGUAGE@",
            if is_systemverilog { "2012" } else { "2005" }.into(),
        ),
        ("@CYCLES@", cycles.to_string()),
        ("@CAN_FINISH@", u8::from(nodes.can_finish()).to_string()),
        ("@RESET_EDGES@", ocube_engine::RESET_EDGES.to_string()),
        (
            "@SETTLE@",
            (crossing_cycles(machine) + nodes.console_delay()).to_string(),
        ),
        ("@WIRES@", wires),
        ("@PINS@", pins),
        ("@LOADS@", loads),
        ("@SHOWS@", shows),
    ];
    let templates = [
        (format!("tb/{top}_tb.v"), include_str!("bench.v.in")),
        ("tb/Makefile".into(), include_str!("Makefile.in")),
    ];
    files.extend(templates.map(|(path, template)| File {
        path: path.into(),
        text: (values.iter()).fold(template.into(), |text, (name, value)| {
            text.replace(name, value)
        }),
    }));
    Ok(Some(files))
}

/// A network that holds a message gives some node a word within this time.
fn crossing_cycles(machine: &Machine) -> u64 {
    let (plan, hops) = (machine.plan(), u64::from(machine.graph().diameter()) + 2);
    let hop = plan.contract().link_cycles(4) + 32 + 2 * plan.fabric().longest_link_delay();
    2 * hops * u64::from(hop)
}

/// The calls of `$readmemh`, and a file for each distinct image.
fn loads(
    machine: &Machine,
    nodes: &VerilogNodes,
    kind: KindId,
    (prefix, top): (&str, &str),
) -> (String, Vec<File>) {
    let (mut calls, mut files, mut names) = (String::new(), Vec::new(), HashMap::new());
    if nodes.preloads.is_empty() {
        return (calls, files);
    }
    let tiles = instance_paths(machine.design(), prefix, kind);
    for (number, preload) in nodes.preloads.iter().enumerate() {
        for (tile, image) in (0..).zip(&preload.images).filter(|it| !it.1.is_empty()) {
            let name = names.entry(Arc::as_ptr(image)).or_insert_with(|| {
                let name = format!(
                    "tb/{top}_memory_{number}_node_{}.hex",
                    nodes.tiles.node(tile)
                );
                files.push(File {
                    path: name.clone().into(),
                    text: hex(image),
                });
                name
            });
            let module = format!(
                "machine.{}.{}.{}",
                tiles[tile as usize],
                VerilogNodes::BLOCK,
                ocube_gen::INSTANCE
            );
            _ = writeln!(
                calls,
                "    $readmemh(\"{name}\", {module}.{});",
                preload.memory
            );
        }
    }
    (calls, files)
}

fn hex(image: &Image) -> String {
    let (mut text, mut next) = (format!("// {GENERATED}.\n"), None);
    for (address, entry) in image {
        if next != Some(*address) {
            _ = writeln!(text, "@{address:x}");
        }
        let (highest, lower) = entry.split_last().unwrap_or((&0, &[]));
        let lower = String::from_iter(lower.iter().rev().map(|word| format!("{word:08x}")));
        _ = writeln!(text, "{highest:x}{lower}");
        next = address.checked_add(1);
    }
    text
}

/// The wires of the further outputs, the pins that join them, and the lines that print them.
fn outputs(nodes: &VerilogNodes) -> [String; 3] {
    let [mut wires, mut pins, mut shows] = [const { String::new() }; 3];
    let (outputs, tiles) = (&nodes.pinout.further_outputs, nodes.tiles.count());
    for word in outputs.iter().flat_map(|it| it.words.clone()) {
        _ = writeln!(wires, "  wire [{}:0] result_{word};", tiles * WORD_BITS - 1);
        _ = writeln!(
            pins,
            "    .{}_result_{word}(result_{word}),",
            VerilogNodes::KIND
        );
    }
    for (tile, output) in
        (0..tiles.min(SHOWN)).flat_map(|tile| outputs.iter().map(move |it| (tile, it)))
    {
        let name = (output.name).replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        let words = output.words.clone().rev();
        let words = words.map(|word| format!("result_{word}[{} +: {WORD_BITS}]", tile * WORD_BITS));
        let (node, value) = (nodes.tiles.node(tile), Vec::from_iter(words).join(", "));
        _ = writeln!(
            shows,
            "      $display(\"node {node}: {name} = %0d\", {{{value}}});"
        );
    }
    [wires, pins, shows]
}
