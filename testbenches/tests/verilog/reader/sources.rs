//! Files as users lay them out, under both engines.

use super::harness::{Harness, folder_of, read, request};
use ocube_engine::{Cosim, Engine, EngineKind};
use ocube_gen::yosys::{self, Parameter};
use ocube_testbenches::Folder;
use std::sync::Arc;

const TOP: &str = "\u{feff}`include \"../include/sizes.vh\"\r
module top #(parameter IMAGE = \"\", parameter BIAS = 0) (input CLOCK, input reset, input [7:0] a, output [127:0] y);\r
  logic [7:0] cycles;\r
  always_ff @(posedge CLOCK) cycles <= reset ? `START : cycles + `STEP;\r
  wire [39:0] word;\r
  generate for (genvar g = 0; g < 1; g++) begin : bank\r
    store #(IMAGE) store(CLOCK, a[2:0], word);\r
  end endgenerate\r
  wire [7:0] unknown = a[0] ? 8'hxx : 8'd9 / a;\r
  assign y = {16'd0, unknown, cycles, 31'd0, BIAS < 0, 24'd0, word};\r
endmodule\r
";

const STORE: &str = "`timescale 1ns / 1ps
module store #(parameter IMAGE = \"\") (input clock, input [2:0] at, output reg [39:0] word);
  reg [39:0] words [1:6];
  initial $readmemh(IMAGE, words);
  always @(posedge clock) word <= words[at];
endmodule";

fn project() -> (Folder, yosys::Request) {
    let folder = folder_of(&[
        ("rtl/top.v", TOP),
        ("rtl/my store.v", STORE),
        ("include/sizes.vh", "`define START 8'd100\n"),
        (
            "data/image one.hex",
            "1100000001 2200000002\n3300000003 0 0 0",
        ),
    ]);
    let mut request = request(&folder, &["rtl/top.v", "rtl/my store.v"]);
    request.defines = vec![("STEP".into(), "2".into())];
    let parameters = [("IMAGE", "data/image one.hex"), ("BIAS", "-1")];
    request.parameters = parameters
        .map(|(name, value)| (name.into(), Parameter::of(value)))
        .into();
    (folder, request)
}

#[test]
fn verilator_and_the_lanes_see_the_same_includes_images_parameters_and_unknowns() {
    let (_folder, request) = project();
    let imported = yosys::read(&request).unwrap();
    assert_eq!(imported.inputs.len(), 4);
    let mut harness = Harness::new(imported, 2);
    let image = Arc::new(vec![(2, vec![0xabcd, 0x44])]);
    (harness.design)
        .preload(harness.kind, "body", "bank[0].store.words", 1, image)
        .unwrap();
    let mut cosim = Cosim::start(&harness.design, None).unwrap();
    let mut after = |a: u32| {
        (0..2).for_each(|instance| harness.drive(&mut cosim, instance, &[a]));
        (0..2).for_each(|_| cosim.clock().unwrap());
        [0, 1].map(|instance| harness.sampled(&cosim, instance))
    };
    assert_eq!(
        after(2),
        [[2, 0x22, 1, 4 << 8 | 102], [0xabcd, 0x44, 1, 4 << 8 | 102]]
    );
    assert_eq!(after(3), [[3, 0x33, 1, 106]; 2]);
    assert_eq!(after(0), [[0, 0, 1, 110]; 2]);
    assert!(EngineKind::RustHdl.start(&harness.design).is_err());

    let generated = Folder::of_design(&harness.design, "ocube");
    generated.run(&["iverilog", "-g2012", "-o", "out", "-f", "ocube_machine.f"]);
}

#[test]
fn registers_keep_their_names_and_hierarchy() {
    let (_folder, request) = project();
    let Harness { design, kind, .. } = Harness::new(yosys::read(&request).unwrap(), 1);
    let paths = design.signals(kind).map(|it| design.path(it));
    let mut paths = Vec::from_iter(paths.filter(|it| it.starts_with("body.")));
    paths.sort();
    assert_eq!(
        paths,
        [
            "body.bank_0.store.word_31_0",
            "body.bank_0.store.word_39_32",
            "body.cycles"
        ]
    );
}

#[test]
fn an_edit_to_a_loaded_file_is_not_hidden_by_the_cache() {
    let (folder, request) = project();
    let before = yosys::read(&request).unwrap();
    assert_eq!(yosys::read(&request).unwrap(), before);
    folder.edit("data/image one.hex", |text| text.replace("2200000002", "7"));
    let harness = Harness::new(yosys::read(&request).unwrap(), 1);
    let (words, engine) = (
        harness
            .design
            .ram(harness.kind, "body.bank_0.store.words_31_0"),
        EngineKind::Lanes.start(&harness.design),
    );
    assert_eq!(engine.unwrap().read_ram(words.unwrap(), 0, 1), 7);
}

#[test]
fn what_is_left_out_or_guessed_is_warned_of() {
    let text = "module top(input clock, input a, output y);\nwire bit;\nassign y = bit | a;\n\
        always @(posedge clock) $display(\"tick\");\nendmodule";
    let warnings = Vec::from_iter(read(text).unwrap().warnings.iter().map(ToString::to_string));
    assert!(
        warnings
            .iter()
            .any(|it| it.ends_with("top.v:2: `bit` has bits that nothing drives, which read as 0")),
        "{warnings:?}"
    );
    assert!(
        warnings.iter().any(|it| it.contains("`$display`")),
        "{warnings:?}"
    );
}

#[test]
fn an_image_overrides_the_assignments_before_it_and_not_those_after() {
    let text = "module top(input [1:0] a, output [7:0] y);\nreg [7:0] m [0:3]; integer i;\n\
        initial begin for (i = 0; i < 4; i = i + 1) m[i] = 5;\n$readmemh(\"m.hex\", m); m[2] = 9; end\n\
        assign y = m[a];\nendmodule";
    let folder = folder_of(&[("top.v", text), ("m.hex", "1 2 3")]);
    let imported = yosys::read(&request(&folder, &["top.v"])).unwrap();
    assert!(
        imported.warnings[0]
            .to_string()
            .contains("top.v:3: `m` is simulated as written")
    );
    let Harness { design, kind, .. } = Harness::new(imported, 1);
    assert_eq!(design.kind(kind).flat.rams[0].contents, [1, 2, 9, 5]);
}

#[test]
fn a_shift_by_a_huge_constant_leaves_only_the_sign() {
    let text = "module top(input [3:0] a, output [7:0] y);
        wire signed [3:0] signs = $signed(a) >>> 32'h8000_0001;
        wire [3:0] zeros = a << 32'hffff_ffff;
        assign y = {signs, zeros};
    endmodule";
    let harness = Harness::new(read(text).unwrap(), 1);
    let mut engine = EngineKind::Lanes.start(&harness.design).unwrap();
    harness.drive(&mut *engine, 0, &[0b1010]);
    engine.clock().unwrap();
    assert_eq!(harness.sampled(&*engine, 0), [0xf0]);
}
