//! `ocube schema` and `ocube completions`.

use crate::sandbox::{Run, Sandbox};
use serde_json::Value;
use std::process::Command;

/// Gives the schema's objections to a YAML text.
fn validator(format: &str) -> impl Fn(&str) -> Result<(), String> + use<> {
    let schema = Sandbox::new().run(&format!("schema {format}")).succeeds();
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:schema", schema.json()).unwrap();
    let index = compiler.compile("urn:schema", &mut schemas).unwrap();
    move |yaml| {
        let value: Value = serde_saphyr::from_str(yaml).unwrap();
        (schemas.validate(&value, index)).map_err(|error| format!("{yaml}\n{error:#}"))
    }
}

#[test]
fn every_preset_and_example_fits_the_schema() {
    let (sandbox, validate) = (Sandbox::with_examples(), validator("machine"));
    let files = sandbox.files().into_keys();
    let files: Vec<_> = files.filter(|name| name.ends_with(".yaml")).collect();
    let presets = "ecube ncube scube tree ring array objects computer".split(' ');
    for machine in presets.chain(files.iter().map(String::as_str)) {
        validate(&sandbox.run(&format!("show {machine}")).ends(0, &[]).stdout).unwrap();
    }
    for file in files {
        validate(&sandbox.read(&file)).unwrap();
    }
}

#[test]
fn the_schema_and_the_command_agree_on_short_forms_and_mistakes() {
    let (sandbox, validate) = (Sandbox::new(), validator("machine"));
    for (yaml, is_right) in [
        ("network.nodes: '1,024'", true),
        ("network: {link_rate: 1.5Gbps}\nrun:", true),
        (
            "traffic: {message_bits: 256, interval.mean: 3 µs, stall: 0.5}",
            true,
        ),
        ("run: {warmup: 0, measure: 10_000 cycles}", true),
        ("netwrok: {nodes: 4}", false),
        ("network: {load: 0.3}", false),
        ("network: {topology: hypercube}", false),
        ("network: {nodes: many}", false),
        ("network: {nodes: -4}", false),
        ("network: {shape: [4]}", true),
        ("network: {shape: []}", false),
        ("network: {shape: 4}", false),
        ("network: {link_rate: 20 MB/s}", false),
        ("run: {measure: 1000}", false),
        ("traffic: {stall: 50}", false),
        ("node: {parameters: {WORDS: 8}, defines.FAST: }", true),
        ("node.parameters.WORDS: 32'hff", true),
        ("node: {parameters: {WORDS: [8]}}", false),
    ] {
        sandbox.write("machine.yaml", yaml);
        let status = sandbox.run("show machine.yaml").status;
        assert_eq!(
            [validate(yaml).is_ok(), status == Some(0)],
            [is_right; 2],
            "{yaml}"
        );
    }
}

#[test]
fn a_study_s_schema_knows_the_keys_of_a_machine() {
    let validate = validator("study");
    validate(
        "title: All\nbase: {network: {nodes: 16}}\nset: {traffic.pattern: uniform}\n\
         series: {a: ncube, b: {network.queue: 8}, c: {base: array, network: {topology: mesh}}}\n\
         vary:\n  traffic.load: {from: 0.1, to: 0.9, step: 0.1}\n  network.link_width: [1, 8]\n  \
         traffic.message_bits: [256, {mean: 768, sd: 256}]\n\
         seeds: 3\nsaturation: true\ncost: hx8k\noutside: {BookSim: booksim.csv}\n\
         plots: [{x: traffic.load, y: [throughput], title: Load}]",
    )
    .unwrap();
    validate("series: {a: null, b: {vary: {network: {nodes: {from: 4, to: 64, times: 2}}}}}")
        .unwrap();
    validate(include_str!("../../examples/booksim/study.yaml")).unwrap();
    validate(
        "vary: {node.parameters.A: [1, 2], node: {parameters: {B: {from: 1, to: 4, step: 1}}}}",
    )
    .unwrap();
    for mistake in [
        "plots: {y: speed}",
        "vary: {network: {nodes: {from: 4, to: 64}}}",
        "seed: 3",
        "seeds: 0",
        "cost: arty",
        "vary: {network.node: [4]}",
        "vary: {network.routing: [ordered, xy]}",
        "vary: {traffic.load: {from: 0.1, until: 0.9}}",
        "series: {deep: {queue: 8}}",
    ] {
        assert!(validate(mistake).is_err(), "{mistake}");
    }
}

#[test]
fn bash_completes_commands_and_their_words() {
    let script = Sandbox::new().run("completions bash").succeeds().stdout;
    let sandbox = Sandbox::new();
    sandbox.write("ocube.bash", script);
    let line = "source ocube.bash; COMP_WORDS=(ocube synth --board hx); COMP_CWORD=3; \
        _ocube ocube hx --board; echo $COMPREPLY";
    let run = Run::of(
        Command::new("bash")
            .args(["-c", line])
            .current_dir(sandbox.path(".")),
    );
    assert_eq!(run.succeeds().stdout, "hx8k\n");
}
