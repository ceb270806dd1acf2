//! The `network` keys: what they build, and what is said of those that do not go together.

use crate::sandbox::Sandbox;
use serde_json::{Value, json};

/// A short run of light traffic on eight nodes, unless a shape or edges say otherwise.
const BRIEF: &str = "\
network: {clock: 100 MHz, link_width: 8}
traffic: {pattern: uniform, message_bits: 300, interval: {mean: 600 cycles, sd: 200 cycles}}
run: {warmup: 0, measure: 3000 cycles}
";

fn with_keys(keys: &str) -> String {
    let sets = keys
        .split_whitespace()
        .map(|key| format!(" --set network.{key}"));
    sets.collect()
}

#[test]
fn each_preset_is_its_network_of_the_thesis() {
    for (preset, expected) in [
        (
            "scube",
            json!({"topology": "cube", "routing": "adaptive", "switching": "circuit", "priority": "length", "source_queue": 4, "queue": null}),
        ),
        (
            "tree",
            json!({"topology": "tree", "branching": 4, "source_queue": 0}),
        ),
        (
            "ring",
            json!({"topology": "ring", "chord": "auto", "routing": "adaptive"}),
        ),
        (
            "array",
            json!({"topology": "torus", "nodes": 64, "routing": "adaptive"}),
        ),
    ] {
        let config = Sandbox::new().json(&format!("show {preset}"));
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&config["network"][key], value, "{preset}: {key}");
        }
    }
}

#[test]
fn each_network_is_described_and_runs_the_same_once_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("brief.yaml", BRIEF);
    for (keys, heading) in [
        (
            "nodes=9 topology=tree branching=3",
            "9-node 3-ary tree, ordered routing",
        ),
        (
            "nodes=9 topology=ring",
            "9-node ring with chords of 3, ordered routing, store-forward switching, 2 virtual \
             channels",
        ),
        (
            "nodes=5 topology=ring chord=0 switching=cut-through",
            "5-node ring, ordered routing, cut-through",
        ),
        (
            "topology=torus shape=[2,3] routing=escape",
            "6-node 2 x 3 torus, escape routing",
        ),
        (
            "nodes=4 topology=mesh switching=wormhole queue_words=3 classes=2",
            "4-node 2 x 2 mesh, ordered routing, wormhole switching, 2 classes",
        ),
        (
            "nodes=9 topology=butterfly radix=3",
            "9-node radix-3 butterfly",
        ),
        (
            "topology=graph edges=[[0,1],[1,2],[2,1]] virtual_channels=3",
            "3-node graph of 2 links, ordered routing, store-forward switching, 3 virtual",
        ),
        (
            "nodes=4 switching=circuit priority=age source_queue=0",
            "4-node cube, ordered routing, circuit switching, priority by age",
        ),
    ] {
        let machine = format!("brief.yaml{}", with_keys(keys));
        sandbox.write(
            "shown.yaml",
            sandbox.run(&format!("show {machine}")).succeeds().stdout,
        );
        let report = sandbox.json(&format!("sim {machine}"));
        assert!(report["messages"]["delivered"].as_u64() > Some(5), "{keys}");
        assert_eq!(sandbox.json("sim shown.yaml"), report, "{keys}");
        sandbox
            .run("check shown.yaml")
            .succeeds()
            .prints(&[heading]);
    }
}

#[test]
fn a_combination_that_cannot_be_built_names_one_that_can() {
    for (preset, keys, title, remedy) in [
        (
            "array",
            "nodes=50",
            "`network.nodes` cannot be `50`",
            "such as 49 or 64, unless `shape`",
        ),
        (
            "array",
            "nodes=16 shape=[4,8]",
            "`network.shape` cannot be `[4, 8]`",
            "product is the 16 nodes",
        ),
        (
            "array",
            "shape=[0,8]",
            "`network.shape` cannot be",
            "from 1 to 65536",
        ),
        (
            "array",
            "shape=[70000,70000]",
            "`network.shape` cannot be",
            "from 1 to 65536",
        ),
        (
            "array",
            "shape=[4,0,4]",
            "`network.shape` cannot be",
            "sides whose product is from 1",
        ),
        (
            "ring",
            "chord=32",
            "`network.chord` cannot be",
            "0 for none, or from 2 to 31",
        ),
        (
            "tree",
            "branching=1",
            "`network.branching` cannot be",
            "from 2 to",
        ),
        (
            "ecube",
            "topology=butterfly radix=17",
            "`network.radix` cannot be",
            "from 2 to 16",
        ),
        (
            "ecube",
            "switching=wormhole queue_words=0",
            "`network.queue_words` cannot be",
            "from 1 to",
        ),
        (
            "scube",
            "topology=mesh",
            "`network.switching` cannot be `circuit`",
            "`wormhole` unless the topology is `cube`",
        ),
        (
            "scube",
            "routing=escape",
            "`network.routing` cannot be `escape`",
            "`ordered` or `adaptive`",
        ),
        (
            "scube",
            "virtual_channels=2",
            "`network.virtual_channels` cannot be",
            "`auto` or 1",
        ),
        (
            "ecube",
            "topology=graph",
            "needs `network.edges` or `network.edges_file`",
            "[[0, 1], [1, 2]]",
        ),
    ] {
        Sandbox::new()
            .run(&format!("show {preset}{}", with_keys(keys)))
            .fails(2, &[title, remedy]);
    }
}

#[test]
fn a_key_of_another_mode_warns_and_changes_nothing() {
    let sandbox = Sandbox::new();
    for (preset, key, mode) in [
        ("ecube", "shape=[2,2]", "topology: cube"),
        ("ecube", "edges=[[0,1]]", "topology: cube"),
        ("tree", "chord=3", "topology: tree"),
        ("ring", "radix=4", "topology: ring"),
        ("array", "branching=2", "topology: torus"),
        ("ecube", "priority=age", "switching: store-forward"),
        ("ecube", "queue_words=4", "switching: store-forward"),
        ("scube", "packet_bits=64", "switching: circuit"),
        (
            "ecube --set network.switching=wormhole",
            "queue=2",
            "switching: wormhole",
        ),
    ] {
        let name = key.split_once('=').unwrap().0;
        let shown: Value = sandbox
            .run(&format!("show {preset} --json{}", with_keys(key)))
            .warns(&format!(
                "`network.{name}` has no effect with `network.{mode}`"
            ))
            .json();
        assert_eq!(shown, sandbox.json(&format!("show {preset}")));
    }
    sandbox
        .run("show tree --set network.routing=adaptive")
        .warns("only one path");
}

#[test]
fn too_few_channels_build_with_a_warning_that_names_the_cure() {
    for (keys, consequence, cure) in [
        (
            "routing=ordered virtual_channels=1",
            "can deadlock",
            "to `auto` or 2",
        ),
        (
            "routing=escape virtual_channels=2",
            "keep to the ordered path",
            "to `auto` or 3",
        ),
    ] {
        Sandbox::new()
            .run(&format!("show array{}", with_keys(keys)))
            .warns(consequence)
            .warns(cure);
    }
}
