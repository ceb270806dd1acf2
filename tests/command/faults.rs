//! Noisy links and dead ones, from a machine's file to the report and the bench.

use crate::sandbox::{Run, Sandbox, sets};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const NOISY: &str = "
network: {nodes: 4, link_width: 32, packet_bits: 64}
traffic: {pattern: uniform, load: 0.1}
run: {warmup: 0, measure: 3000 cycles}
faults:
  bit_error_rate: 3e-4
  links: [{between: [0, 1], at: 100 cycles}]
";

fn noisy() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("noisy.yaml", NOISY);
    sandbox
}

#[test]
fn what_show_prints_is_the_same_machine() {
    let sandbox = noisy();
    let report = sandbox.run("sim noisy.yaml --json").ends(0, &[]).json();
    assert_eq!(report["faults"]["down_links"], json!([[0, 1]]));
    sandbox.write("shown.yaml", sandbox.run("show noisy.yaml").stdout);
    assert_eq!(sandbox.run("sim shown.yaml --json").json(), report);
}

#[test]
fn queens_finds_92_solutions_across_a_link_that_is_cut() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "queens.sim",
        include_str!("../../examples/simula/queens.sim"),
    );
    let mut command =
        sandbox.command("run queens.sim --report it.json --set network.nodes=4 --set");
    command.arg("faults.links=[{between: [0, 1], at: 2 ms}]");
    assert_eq!(Run::of(&mut command).succeeds().stdout, "92 solutions\n");
    let report: Value = serde_json::from_str(&sandbox.read("it.json")).unwrap();
    assert_eq!(report["faults"]["down_links"], json!([[0, 1]]));
}

#[test]
fn the_bench_injects_the_faults_and_plays_the_manager() {
    let sandbox = noisy();
    let dies = "network: {nodes: 4, link_width: 16}\nfaults: {nodes: [{node: 2, at: 60 cycles}]}";
    sandbox.write("dead.yaml", dies);
    sandbox.run("gen noisy.yaml -o cut").succeeds();
    sandbox.run("gen dead.yaml -o dead").succeeds();
    for folder in ["cut", "dead"] {
        let bench = sandbox.shell(&format!("make -s -C {folder}/tb icarus"));
        bench.succeeds().prints(&["PASS"]);
    }
    let lint = "cd cut && verilator --lint-only -Wall -f ocube_machine.f";
    sandbox.shell(lint).succeeds();
}

#[test]
fn a_dead_node_and_a_fault_that_never_comes_are_warned_of() {
    let sandbox = noisy();
    let dead = sandbox.run("sim small.yaml --set faults.nodes=[3] --json");
    let report = dead.warns("for dead or unreachable nodes").json();
    let [sent, delivered] =
        ["sent", "delivered"].map(|it| report["messages"][it].as_u64().unwrap());
    assert_eq!(report["faults"]["unreachable"], sent - delivered);

    sandbox.write("late.yaml", NOISY.replace("100 cycles", "1 s"));
    sandbox.run("sim late.yaml").warns("before the failure");
    sandbox.write("late.yaml", NOISY.replace("100 cycles", "2990 cycles"));
    let idle = sandbox.run("sim late.yaml --set traffic.load=0.005");
    idle.warns("noticed its cut");
}

#[test]
fn a_link_that_noise_takes_down_needs_a_spare() {
    let loud = sets("network.reliable=true faults.bit_error_rate=0.05");
    let run = Sandbox::new().run(&format!("sim small.yaml{loud}"));
    run.ends(3, &["32 bad cells in a row", "network.spares"]);
}

#[test]
fn what_a_machine_could_not_survive_is_refused() {
    let sandbox = noisy();
    for (settings, phrase) in [
        ("network.switching=wormhole", "would cut a worm"),
        ("network.switching=circuit", "no other route"),
        ("network.topology=butterfly", "one way"),
        ("network.nodes=2048", "at most 1024"),
        ("network.spares=8", "0 to 7"),
        ("network.reliable=false", "only a reliable link"),
        ("faults.bit_error_rate=0.5", "from 0 to 0.1"),
        ("faults.links=[[0,3]]", "0 and 3"),
        ("faults.links=[[0,1,2]]", "between two routers"),
        ("faults.links=[[0,1],[1,0]]", "both directions"),
        ("faults.nodes=[2] faults.processors=[2]", "dead already"),
        ("network.virtual_channels=8", "`network.spares` takes 1"),
        (
            "node.kind=generator network.nodes=1 network.spares=1",
            "one node",
        ),
        ("faults.nodes=[4]", "faults.nodes"),
        ("faults.random_links=4", "faults.random_links"),
        ("node.kind=generator faults.nodes=[2]", "cannot go on"),
        ("node.kind=generator faults.links=[[0,1],[0,2]]", "cut node"),
    ] {
        let machine = match settings.contains("generator") {
            true => "ecube --set network.nodes=4",
            false => "noisy.yaml",
        };
        let run = sandbox.run(&format!("sim {machine}{}", sets(settings)));
        run.fails(2, &[phrase]);
    }
}

#[test]
fn noise_that_splits_the_network_ends_any_run_and_is_named() {
    let sandbox = Sandbox::with_objects();
    let loud = sets("network.spares=2 faults.bit_error_rate=0.05");
    for machine in ["small.yaml", "objects.yaml"] {
        let run = sandbox.run(&format!("sim {machine}{loud}"));
        let run = run.ends(3, &["noise had taken down links that cut node"]);
        assert!(!run.stderr.contains("help"), "{}", run.stderr);
    }
}

#[test]
fn a_workload_that_loses_messages_to_a_death_has_no_completion_time() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "trace.csv",
        "cycle,source,destination,bytes\n0,3,1,8\n0,0,1,8\n",
    );
    for pattern in ["collective", "batch", "trace traffic.file=trace.csv"] {
        let dead = sets(&format!(
            "network.nodes=4 network.link_width=32 faults.nodes=[3] traffic.pattern={pattern}"
        ));
        let run = sandbox.run(&format!("sim ecube{dead} --json"));
        let report = run.ends(3, &["due from dead nodes"]).json();
        assert_eq!(report["outcome"], "unfinished");
        assert_eq!(report["completion_cycles"], Value::Null);
    }
}

#[test]
fn objects_go_on_without_a_node_that_is_dead_from_the_start() {
    let sandbox = Sandbox::with_objects();
    let run = sandbox.run("sim objects.yaml --set faults.nodes=[3] --json");
    let report = run.ends(0, &[]).json();
    assert_eq!(report["faults"]["down_links"], json!([[1, 3], [2, 3]]));
    assert_eq!(report["collector"]["freed_live"], 0);

    let mut later = sandbox.command("sim objects.yaml --set");
    Run::of(later.arg("faults.nodes=[{node: 3, at: 1 ms}]")).fails(2, &["dies in mid-run"]);
}

#[test]
fn each_seed_draws_other_links() {
    let three = sets("network.nodes=16 network.link_width=32 faults.random_links=3");
    let run = Sandbox::new().run(&format!("sim small.yaml{three} --seeds 8 --json"));
    let report = run.ends(0, &[]).json();
    let runs = report["runs"].as_array().unwrap().iter();
    let drawn =
        BTreeSet::from_iter(runs.map(|it| it["report"]["faults"]["down_links"].to_string()));
    assert_eq!(drawn.len(), 8, "{drawn:?}");
}

#[test]
#[ignore = "long: `make soak` runs it"]
fn a_study_s_search_for_saturation_has_the_links_of_its_seed() {
    let sandbox = Sandbox::new();
    let study = "set:
  network: {nodes: 8, link_width: 32, packet_bits: 32}
  traffic: {pattern: uniform, message_bits: 32}
  faults: {random_links: 3}
seeds: 2
saturation: true";
    sandbox.write("study.yaml", study);
    sandbox.run("sweep study.yaml -o results").ends(0, &[]);
    let points = sandbox
        .files()
        .into_iter()
        .filter(|it| it.0.contains("points/"));
    let drawn = BTreeSet::from_iter(points.map(|(_, text)| {
        let text = String::from_utf8(text).unwrap();
        let (_, rest) = text.split_once("down_links").unwrap();
        rest.split_once("dead_nodes").unwrap().0.to_owned()
    }));
    assert_eq!(drawn.len(), 2, "{drawn:?}");
}
