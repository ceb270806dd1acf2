//! `sim --seeds`.

use crate::sandbox::Sandbox;
use serde_json::Value;
use std::collections::BTreeSet;

/// Gives the JSON of the seeds together, having found each report equal to that of its own run.
fn compared(sandbox: &Sandbox, machine: &str, seeds: u64) -> Value {
    let all = sandbox
        .run(&format!(
            "sim {machine} --set run.seed=7 --seeds {seeds} --json"
        ))
        .json();
    let runs = all["runs"].as_array().unwrap();
    assert_eq!(runs.len() as u64, seeds);
    // The first and the last few show any fault in dealing them out to threads.
    for (seed, run) in (7..)
        .zip(runs)
        .filter(|&(seed, _)| seed < 11 || seed >= 5 + seeds)
    {
        let mut alone = sandbox
            .run(&format!("sim {machine} --set run.seed={seed} --json"))
            .json();
        (alone.as_object_mut().unwrap()).retain(|key, _| key != "format" && key != "config");
        assert_eq!((&run["seed"], &run["report"]), (&seed.into(), &alone));
    }
    assert_eq!(distinct(&all, "digest"), runs.len());
    all
}

fn distinct(all: &Value, field: &str) -> usize {
    let runs = all["runs"].as_array().unwrap().iter();
    let values: BTreeSet<_> = runs.map(|run| run["report"][field].to_string()).collect();
    values.len()
}

#[test]
fn each_seed_gives_the_report_of_its_own_run() {
    let sandbox = Sandbox::new();
    let all = compared(&sandbox, "small.yaml --set network.nodes=3", 130);
    assert!(distinct(&all, "cycles") > 1);
    let tree = "--set network.topology=tree --set network.nodes=70 --set run.measure=100cycles";
    compared(&sandbox, &format!("small.yaml {tree}"), 3);
    compared(
        &sandbox,
        "small.yaml --engine rust-hdl --set run.measure=100cycles",
        2,
    );
}

#[test]
fn seeds_jump_over_idle_time_each_by_its_own_clock() {
    let sparse = "small.yaml --set traffic.interval.mean=1s --set traffic.interval.sd=500ms";
    compared(
        &Sandbox::new(),
        &format!("{sparse} --set run.measure=10s"),
        3,
    );
}

#[test]
fn objects_take_seeds_whether_hosted_or_as_firmware() {
    let sandbox = Sandbox::with_objects();
    let all = compared(&sandbox, "objects.yaml", 3);
    assert_eq!(all["means"]["cycle_us"]["runs"], 3);
    let few = "--set network.nodes=2 --set objects.per_node=3 --set collector.pause=10us";
    compared(
        &sandbox,
        &format!("computer {few} --set run.collections=1"),
        2,
    );
}

#[test]
fn a_seed_that_deadlocks_fails_the_command_but_not_the_others() {
    let sandbox = Sandbox::with_examples();
    let machine = "examples/ring-deadlock.yaml --set run.warmup=0us --set run.measure=160us";
    let all = compared(&sandbox, machine, 6);
    let runs = all["runs"].as_array().unwrap();
    let (sound, stuck): (Vec<_>, Vec<_>) =
        (runs.iter()).partition(|run| run["report"]["outcome"] == "ok");
    assert!(!sound.is_empty() && !stuck.is_empty());
    assert_eq!(all["outcome"], "deadlock");
    assert_eq!(all["means"]["throughput"]["runs"], sound.len());
    sandbox
        .run(&format!("sim {machine} --set run.seed=7 --seeds 6"))
        .ends(3, &[&format!("deadlock: with seed {},", stuck[0]["seed"])])
        .prints(&["deadlock", "ok"]);
}

#[test]
fn the_means_are_those_of_the_runs() {
    let sandbox = Sandbox::new();
    let all = sandbox.json("sim small.yaml --seeds 2");
    let [a, b] = [0, 1].map(|run| {
        all["runs"][run]["report"]["port_active_pct"]
            .as_f64()
            .unwrap()
    });
    let [mean, ci95] =
        ["mean", "ci95"].map(|it| all["means"]["port_active_pct"][it].as_f64().unwrap());
    assert!((mean - (a + b) / 2.0).abs() < 1e-9);
    assert!((ci95 / ((a - b).abs() / 2.0) - 12.706).abs() < 1e-3);
    (sandbox.run("sim small.yaml --seeds 2").succeeds())
        .prints(&["95% interval", &format!("Port active, % {mean:.2} +/-")]);
    let one = sandbox.json("sim small.yaml --seeds 1");
    assert_eq!(one["means"]["port_active_pct"]["ci95"], Value::Null);
}

#[test]
fn what_cannot_be_combined_is_refused() {
    let sandbox = Sandbox::new();
    for (arguments, phrase) in [
        ("--seeds 0", "1..=1000"),
        ("--seeds 1001", "1..=1000"),
        ("--seeds 2 --follow 1", "--follow"),
        ("--seeds 2 --vcd run.vcd", "--vcd"),
        ("--seeds 2 --fst run.fst", "--fst"),
        ("--seeds 2 --gc-log gc.log", "--gc-log"),
        ("--seeds 2 --set node.kind=generator", "self-test"),
        ("--seeds 2 --set run.seed=18446744073709551615", "run.seed"),
    ] {
        (sandbox.run(&format!("sim ecube {arguments}"))).fails(2, &[phrase]);
    }
}
