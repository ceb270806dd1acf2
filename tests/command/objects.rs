//! Runs with objects, under every command.

use crate::sandbox::Sandbox;
use ocube_testbenches::short_or_long;
use serde_json::{Value, json};

fn count(figure: &Value) -> u64 {
    figure.as_u64().unwrap()
}

/// As the readable report groups digits.
fn grouped(figure: &Value) -> String {
    indicatif::HumanCount(count(figure)).to_string()
}

#[test]
fn objects_are_collected_safely_on_any_network() {
    for options in [
        "",
        "--set network.nodes=1",
        "--set network.nodes=3 --set collector.response=polling",
        "--set network.switching=circuit --set network.routing=adaptive",
        "--set network.topology=tree --set network.packet_bits=128",
    ] {
        let report = Sandbox::with_objects().json(&format!("sim objects.yaml {options}"));
        let collector = &report["collector"];
        assert_eq!(report["outcome"], "ok");
        assert_eq!(
            ["cycles", "freed_live", "leaked"].map(|name| count(&collector[name])),
            [2, 0, 0]
        );
        assert!(count(&collector["collected"]) > 0, "{options}");
    }
}

#[test]
fn the_readable_report_has_the_figures_of_the_json() {
    let sandbox = Sandbox::with_objects();
    let report = sandbox.json("sim objects.yaml");
    let (collector, objects) = (&report["collector"], &report["objects"]);
    let [created, freed, left, held] =
        ["created", "collected", "live", "held"].map(|name| grouped(&collector[name]));
    let [migrations, local, remote] =
        ["migrations", "local_messages", "remote_messages"].map(|name| grouped(&objects[name]));
    let run = sandbox.run("sim objects.yaml").succeeds().prints(&[
        "observations mean sd min max",
        &format!(
            "Objects in existence {}",
            grouped(&collector["existing"]["observations"])
        ),
        "Polls in a collection 2 ",
        &format!("Object lifetime, us {freed} "),
        &format!("{created} created, {freed} freed, {left} left; {held} creations held"),
        &format!("{migrations} migrations"),
        &format!("{local} local, {remote} remote"),
        "% of link traffic",
        "% of processor time",
        "0 freed alive, 0 leaked",
        &format!("Frames {} sent", grouped(&report["messages"]["sent"])),
    ]);
    assert!(!run.stdout.contains("Message") && !run.stdout.contains("Processor active"));
    for (heading, total) in [
        ("Objects freed", "cycles"),
        ("Object lifetime", "collected"),
    ] {
        let mut sections = run.stdout.split("\n\n");
        let chart = sections
            .find(|section| section.starts_with(heading))
            .unwrap();
        let bin = |row: &str| {
            let last = row.trim_end_matches('#').split_whitespace().last();
            last.unwrap().parse::<u64>().unwrap()
        };
        assert_eq!(
            chart.lines().skip(1).map(bin).sum::<u64>(),
            count(&collector[total])
        );
    }
}

#[test]
fn without_the_checker_the_run_is_the_same_and_claims_nothing() {
    let sandbox = Sandbox::with_objects();
    let unchecked = "sim objects.yaml --set collector.check=false";
    let report = sandbox.json(unchecked);
    assert_eq!(report["digest"], sandbox.json("sim objects.yaml")["digest"]);
    assert_eq!(report["collector"]["freed_live"], Value::Null);
    let run = sandbox.run(unchecked).succeeds().prints(&["not checked"]);
    assert!(!run.stdout.contains("freed alive"));
}

#[test]
fn a_violation_ends_with_the_objects_history() {
    let run = Sandbox::with_objects()
        .run("sim objects.yaml --set collector.omit=dirty --set run.collections=50 --json")
        .ends(3, &["the run is expected to fail", "error: fault: object "]);
    let report = run.json();
    assert_eq!(report["outcome"], "fault");
    assert!(count(&report["collector"]["freed_live"]) > 0);
    let history: Vec<_> = report["problem"]
        .as_str()
        .unwrap()
        .lines()
        .skip(1)
        .map(str::trim)
        .collect();
    let lines: Vec<_> = run.stderr.trim_end().lines().map(str::trim).collect();
    assert!(history.last().unwrap().contains(" frees "), "{history:?}");
    assert!(lines.ends_with(&history), "{}", run.stderr);
}

#[test]
fn the_engines_agree_with_objects_running() {
    let sandbox = Sandbox::with_objects();
    // The reference engine is slow.
    let pace = short_or_long("--set node.speedup=100 --set objects.slice=5us", "");
    let machine = format!(
        "objects.yaml --set network.nodes=2 --set objects.per_node=4 {pace} \
         --set collector.pause=20us --set run.collections=1 --set objects.move=1"
    );
    let report = sandbox.json(&format!("sim {machine}"));
    assert!(count(&report["messages"]["delivered"]) > 0);
    assert_eq!(
        sandbox.json(&format!("sim {machine} --engine rust-hdl")),
        report
    );
    let mut compared = sandbox.json(&format!("cosim {machine}"));
    let comparisons = compared.as_object_mut().unwrap().remove("comparisons");
    assert!(count(&comparisons.unwrap()) > count(&report["cycles"]));
    assert_eq!(compared, report);
}

#[test]
fn gen_writes_the_signal_tree_if_there_is_a_collector() {
    let sandbox = Sandbox::new();
    for (machine, has_tree, is_hosted) in [
        ("objects", true, true),
        ("objects --set collector.enabled=false", false, true),
        ("small.yaml --set collector.enabled=true", true, false),
        ("small.yaml", false, false),
    ] {
        let run = sandbox.run(&format!("gen {machine} -o rtl")).succeeds();
        assert_eq!(sandbox.path("rtl/ocube_gc_controller.v").exists(), has_tree);
        assert_eq!(run.stdout.contains("runtimes are not hardware"), is_hosted);
    }
}

#[test]
fn a_tree_that_nobody_answers_leaves_port_traffic_alone() {
    let sandbox = Sandbox::new();
    let with_tree = "sim small.yaml --set collector.enabled=true --set collector.pause=0";
    assert_eq!(
        sandbox.json(with_tree)["digest"],
        sandbox.json("sim small.yaml")["digest"]
    );
}

#[test]
fn the_preset_cannot_deadlock() {
    assert_eq!(
        Sandbox::new().json("check objects")["deadlock_free"],
        json!(true)
    );
}

#[test]
fn a_frame_can_be_followed() {
    let sandbox = Sandbox::with_objects();
    let run = sandbox.run("sim objects.yaml --follow 0").succeeds();
    run.prints(&["Frame 0: ", "arrived in"]);
    sandbox
        .run("sim objects.yaml --follow 99999999")
        .warns("no request has the id 99999999");
}
