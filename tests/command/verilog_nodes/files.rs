//! The keys, file lists and memory files.

use super::{reciters, with_module};
use crate::sandbox::{Run, Sandbox};
use serde_json::json;

/// Its output is `Scale * SCALE + `OFFSET + `EXTRA`, so it shows what reached Yosys.
const SUM: &str = "`include \"extra.vh\"
module sum #(parameter Scale = 1, SCALE = 1) (output wire done, output wire [31:0] value);
  assign done = 1;
  part part (Scale * SCALE + `OFFSET, value);
endmodule\n";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("ip/rtl/sum.v", SUM);
    sandbox.write("ip/rtl/inc/extra.vh", "`define EXTRA 100\n");
    let part = "module part (input [31:0] a, output [31:0] b); assign b = a + `EXTRA; endmodule\n";
    sandbox.write("ip/lib/my part.v", part);
    sandbox.write("ip/lib/lib.f", "-v \"my part.v\"\n");
    sandbox.write(
        "ip/sum.f",
        "\u{feff}// sources\r\n+incdir+rtl/inc /* two\r\nlines */ +define+OFFSET=20+UNUSED\r\n\r\nrtl/sum.v # top\r\n-F lib/lib.f\r\n",
    );
    let node = "node:\n  kind: verilog\n  sources: sum.f\n  parameters: {Scale: 2, SCALE: 3}\n";
    sandbox.write("ip/sum.yaml", format!("network: {{nodes: 1}}\n{node}"));
    sandbox
}

fn value(sandbox: &Sandbox, arguments: &str) -> u64 {
    let report = sandbox.json(&format!("sim {arguments}"));
    report["node_outputs"]["value"][0].as_u64().unwrap()
}

#[test]
fn a_file_list_parameters_and_defines_reach_the_module_and_survive_show() {
    let sandbox = project();
    assert_eq!(value(&sandbox, "ip/sum.yaml"), 126);
    let changed = "ip/sum.yaml --set node.parameters.Scale=4'hA --set Node.Defines.OFFSET=0";
    let shown = sandbox.run(&format!("show {changed}")).succeeds().stdout;
    sandbox.write("shown.yaml", shown);
    assert_eq!(value(&sandbox, "shown.yaml"), 130);
    let parameters = &sandbox.json("show shown.yaml")["node"]["parameters"];
    assert_eq!(*parameters, json!({"Scale": "4'hA", "SCALE": 3}));
}

#[test]
fn mistakes_in_a_list_or_a_source_are_pointed_at() {
    let sandbox = project();
    for (list, phrases) in [
        (
            "rtl/sum.v\nrtl/gone.v",
            ["there is no file `rtl/gone.v`", "sum.f:2:"],
        ),
        (
            "+incdir+nowhere",
            ["there is no directory `nowhere`", "sum.f:1:"],
        ),
        ("rtl/sum.v -f", ["`-f` needs a value", "sum.f:1:11"]),
        (
            "$NO_SUCH_OCUBE_ROOT/a.v",
            ["no variable `NO_SUCH_OCUBE_ROOT`", "sum.f:1:"],
        ),
        ("/* rtl/sum.v", ["never closed", "sum.f:1:"]),
        ("-f sum.f", ["a list that names some", "sum.yaml:4:"]),
        ("-Irtl/inc -DOFFSET=1 rtl/sum.v", ["part", "sum.v:4:"]),
    ] {
        sandbox.write("ip/sum.f", list);
        sandbox.run("show ip/sum.yaml").fails(2, &phrases);
    }
    (sandbox.run("show ecube --set node.kind=verilog")).fails(2, &["needs `node.sources`"]);
    (sandbox.run("show ip/sum.yaml --set node.parameters=8"))
        .fails(2, &["names with their values"]);
}

#[test]
fn a_study_varies_a_parameter_and_runs_again_after_an_edit() {
    let source = "module timer #(parameter WAIT = 1) (input wire clock, reset, output wire done);
        `include \"factor.vh\"
        reg [15:0] count;
        always @(posedge clock) count <= reset ? 16'd0 : count + !done;
        assign done = count == WAIT * FACTOR;
        endmodule";
    let sandbox = with_module("timer", source);
    sandbox.write("study.yaml", "base: node.yaml\nvary:\n  node.parameters.WAIT: {from: 10, to: 30, step: 20}\nplots: {x: node.parameters.WAIT, y: completion_cycles}\n");
    for factor in [1, 7] {
        sandbox.write("factor.vh", format!("localparam FACTOR = {factor};\n"));
        sandbox.run("sweep study.yaml -o out").ends(0, &[]);
        let table = sandbox.read("out/results.csv");
        let rows = Vec::from_iter(table.lines().map(|row| Vec::from_iter(row.split(','))));
        let column = rows[0]
            .iter()
            .position(|&name| name == "completion_cycles")
            .unwrap();
        let cycles = |row: usize| rows[row][column].parse::<f64>().unwrap();
        assert_eq!(
            [cycles(1), cycles(2)],
            [10, 30].map(|it| f64::from(it * factor)),
            "{table}"
        );
    }
}

#[test]
fn a_memory_file_is_read_as_readmemh_reads_it_or_is_refused() {
    let sandbox = reciters();
    let load = |text: &str| {
        sandbox.write("text.hex", text);
        sandbox.run("sim node.yaml --set network.nodes=1 --set node.memories.text=text.hex")
    };
    let run = load("\u{feff}// hi\r\n@2 0A/* line */\r\n\r\n@0000 0_6F\t6b//ok");
    assert!(run.succeeds().stdout.starts_with("ok\n"));
    for (text, phrase) in [
        ("61\n161", "`161` is too wide for `text`"),
        ("@f 61\n62", "`text` has no address 0x10"),
        ("61\n0x62", "`0x62` is not what `$readmemh` reads"),
        ("61\n62,63", "`62,63` is not"),
    ] {
        load(text).fails(2, &[phrase, "text.hex:2:1"]);
    }
    (sandbox.run("show node.yaml --set node.memories.test=text.hex"))
        .fails(2, &["did you mean `text`?"]);
    sandbox.write("text_0.hex", "");
    (sandbox.run("show node.yaml --set node.memories.text=text_{node}.hex"))
        .fails(2, &["text_1.hex", "node 1 needs it"]);
    let overwrite = "sim node.yaml --export default.hex";
    sandbox.run(overwrite).fails(2, &["default.hex"]);
}

#[test]
fn yosys_runs_once_for_a_design_whatever_the_network() {
    let sandbox = project();
    let yosys = sandbox.shell("command -v yosys").succeeds().stdout;
    let log = sandbox.path("runs");
    let counter = format!(
        "#!/bin/sh\necho >> '{}'\nexec '{}' \"$@\"\n",
        log.display(),
        yosys.trim()
    );
    sandbox.write("counted/yosys", counter);
    sandbox.shell("chmod +x counted/yosys").succeeds();
    let path = format!(
        "{}:{}",
        sandbox.path("counted").display(),
        std::env::var("PATH").unwrap()
    );
    let runs_after = |arguments: &str| {
        let mut command = sandbox.command(&format!("sim ip/sum.yaml {arguments}"));
        Run::of(
            command
                .env("PATH", &path)
                .env("OCUBE_CACHE", sandbox.path("cache")),
        )
        .succeeds();
        sandbox.read("runs").lines().count()
    };
    assert_eq!(
        [runs_after(""), runs_after("--set network.nodes=4")],
        [1, 1]
    );
    assert_eq!(runs_after("--set node.parameters.Scale=5"), 2);
    sandbox.write("ip/rtl/inc/extra.vh", "`define EXTRA 7\n");
    assert_eq!(runs_after(""), 3);
}

#[test]
fn memories_are_loaded_in_a_generated_copy_that_has_been_edited() {
    let sandbox = reciters();
    super::write_numbers(&sandbox, 4);
    let machine = "node.yaml --set node.memories.text=text_{node}.hex";
    sandbox.run(&format!("gen {machine} -o rtl"));
    sandbox.write(
        "rtl/reciter.v",
        sandbox.read("rtl/reciter.v") + "// Edited.\n",
    );
    let run = sandbox
        .run(&format!("sim {machine} --verilog rtl"))
        .succeeds();
    let mut lines = Vec::from_iter(run.stdout.lines().take(4));
    lines.sort();
    assert_eq!(lines, ["0", "1", "2", "3"]);
    run.prints(&["With the edits in reciter.v"]);
    let waves = format!("sim {machine} --engine verilator --vcd run.vcd");
    sandbox.run(&waves).fails(2, &["`--engine lanes`"]);
}
