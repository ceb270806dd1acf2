//! `node.kind: verilog`, with small modules whose results are known.

mod faults;
mod files;
mod running;
mod tools;

use crate::sandbox::Sandbox;
use serde_json::Value;

/// A sandbox with `node.yaml`: four nodes on wide links, each the module in `NAME.v`.
fn with_module(name: &str, source: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("{name}.v"), source);
    let machine = "network: {nodes: 4, link_width: 32, clock: 100 MHz}";
    let node = format!("node: {{kind: verilog, sources: {name}.v}}");
    sandbox.write("node.yaml", format!("{machine}\n{node}\n"));
    sandbox
}

/// Nodes that print "-" unless they are given another text.
fn reciters() -> Sandbox {
    let sandbox = with_module("reciter", include_str!("reciter.v"));
    sandbox.write("default.hex", format!("2d 0a{}\n", " 00".repeat(14)));
    sandbox
}

/// Writes `text_N.hex` for each node, which spells its number on a line.
fn write_numbers(sandbox: &Sandbox, nodes: u32) {
    for node in 0..nodes {
        let bytes = format!("{node}\n").into_bytes();
        let words = String::from_iter(bytes.iter().map(|byte| format!("{byte:x} ")));
        sandbox.write(&format!("text_{node}.hex"), words);
    }
}

fn numbers(values: &Value) -> Vec<u64> {
    let values = values.as_array().unwrap().iter();
    values.map(|it| it.as_u64().unwrap()).collect()
}
