//! `ocube check`, and the warning that `ocube gen` takes from it.

use crate::sandbox::Sandbox;
use serde_json::{Value, json};

const ASSUMPTION: &str = "assumes that receivers eventually take what arrives";
const RING: &str =
    "ring --set network.nodes=4 --set network.routing=ordered --set network.virtual_channels=1";

fn arrows(drawing: &str) -> Vec<&str> {
    drawing
        .lines()
        .filter(|line| line.contains(" -> "))
        .collect()
}

#[test]
fn an_ordered_cube_is_certified_with_the_size_of_its_graph() {
    let sandbox = Sandbox::new();
    // Each of 64 nodes has 6 outputs, and a turn for each pair of dimensions.
    sandbox
        .run("check ecube --dot cube.dot")
        .succeeds()
        .prints(&[
            "Cannot deadlock, by Dally and Seitz's condition",
            "384 channels and 960 dependencies",
            ASSUMPTION,
        ]);
    assert_eq!(arrows(&sandbox.read("cube.dot")).len(), 960);
    let report = sandbox.json("check ecube");
    assert_eq!(
        ["verdict", "deadlock_free", "channels", "dependencies"].map(|field| &report[field]),
        [&json!("acyclic"), &json!(true), &json!(384), &json!(960)]
    );
}

#[test]
fn escape_routing_is_certified_by_its_own_condition() {
    Sandbox::new()
        .run("check array --set network.routing=escape --set network.classes=2")
        .succeeds()
        .prints(&[
            "3 virtual channels",
            "Duato's condition",
            "for one class",
            ASSUMPTION,
        ]);
}

#[test]
fn a_cycle_closes_and_is_printed_and_drawn_with_its_flows() {
    let sandbox = Sandbox::new();
    let report = (sandbox
        .run(&format!("check {RING} --json"))
        .ends(3, &["possible deadlock: 4 channels"]))
    .json();
    let mut text = sandbox
        .run(&format!("check {RING} --dot ring.dot"))
        .ends(3, &[]);
    let (cycle, drawing) = (
        report["cycle"].as_array().unwrap(),
        sandbox.read("ring.dot"),
    );
    assert_eq!(
        (
            &report["deadlock_free"],
            cycle.len(),
            arrows(&drawing).len()
        ),
        (&json!(false), 4, 4)
    );
    for (index, step) in cycle.iter().enumerate() {
        let next = &cycle[(index + 1) % 4];
        assert_eq!(step["to"], next["from"]);
        // On four nodes, a flow that takes two links takes no others.
        assert_eq!(step["from"], format!("node_{}", step["source"]));
        assert_eq!(next["to"], format!("node_{}", step["destination"]));
        let flow = format!("{} to {}", step["source"], step["destination"]);
        let [from, to] = ["from", "to"].map(|end| step[end].as_str().unwrap());
        text = text.prints(&[&format!("{from} {to} {} 0 {flow}", step["link"])]);
        let arrow = arrows(&drawing)[index];
        assert!(
            arrow.starts_with(&format!("  \"{from} to {to}")) && arrow.contains(&flow),
            "{arrow}"
        );
    }
}

#[test]
fn every_cure_cures() {
    let sandbox = Sandbox::new();
    for machine in [
        RING,
        "ncube",
        "ring",
        "array",
        "array --set network.virtual_channels=1",
    ] {
        let report = sandbox
            .run(&format!("check {machine} --json"))
            .ends(3, &[])
            .json();
        let cures: Vec<_> = report["cures"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(Value::as_str)
            .collect();
        assert!(!cures.is_empty(), "{machine}");
        sandbox.run(&format!("check {machine}")).prints(&cures);
        for cure in cures {
            assert_eq!(
                sandbox.json(&format!("check {machine} {cure}"))["deadlock_free"],
                true
            );
        }
    }
}

#[test]
fn the_s_cube_is_told_what_is_and_is_not_established() {
    let sandbox = Sandbox::new();
    sandbox.run("check scube").succeeds().prints(&[
        "there is no channel graph",
        "not by this check",
        "COMPLETED link",
        "`length` can starve a sender",
        "keeps its circuit",
        ASSUMPTION,
    ]);
    let report = sandbox.json("check scube");
    assert_eq!(
        (&report["verdict"], &report["deadlock_free"]),
        (&json!("circuits"), &Value::Null)
    );
}

#[test]
fn a_drawing_that_cannot_be_made_says_why() {
    let sandbox = Sandbox::new();
    for (machine, why) in [
        ("scube", "no channel graph"),
        (
            "ecube --set network.nodes=256",
            "7168 dependencies, and at most 5000",
        ),
    ] {
        sandbox
            .run(&format!("check {machine} --dot graph.dot"))
            .warns(why);
        let drawing = sandbox.read("graph.dot");
        assert!(
            drawing.contains(why) && arrows(&drawing).is_empty(),
            "{drawing}"
        );
    }
    sandbox
        .run("check small.yaml --dot small.yaml")
        .fails(2, &["this command reads it"]);
}

#[test]
fn gen_warns_only_of_a_machine_that_can_deadlock() {
    let sandbox = Sandbox::new();
    let generate = |nodes| sandbox.run(&format!("gen ncube -o rtl --set network.nodes={nodes}"));
    // Two nodes have no cycle, whatever the routing.
    generate(2).succeeds();
    generate(4)
        .warns("this machine can deadlock")
        .warns("`--set network.routing=ordered`");
    generate(1025).warns("routing is one that can deadlock");
}
