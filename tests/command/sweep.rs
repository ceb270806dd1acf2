//! `ocube sweep`: the grid, its results, and what is kept between commands.

use crate::sandbox::{Run, Sandbox};
use serde_json::json;
use std::collections::BTreeMap;
use std::fs;
use std::process::Stdio;

pub const STUDY: &str = "\
base: small.yaml
series:
  shallow: {network.queue: 2}
  deep: {network.queue: 8}
vary:
  traffic.interval.mean: {from: 40 cycles, to: 80 cycles, step: 20 cycles}
seeds: 2
";

pub fn with_study(study: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("study.yaml", study);
    sandbox
}

pub fn rows(sandbox: &Sandbox, file: &str) -> Vec<BTreeMap<String, String>> {
    let mut table = csv::Reader::from_path(sandbox.path(file)).unwrap();
    table.deserialize().map(Result::unwrap).collect()
}

pub fn column(sandbox: &Sandbox, name: &str) -> Vec<String> {
    let rows = rows(sandbox, "out/results.csv");
    rows.iter().map(|row| row[name].clone()).collect()
}

pub fn stored(sandbox: &Sandbox, folder: &str) -> Vec<std::path::PathBuf> {
    let entries = fs::read_dir(sandbox.path(folder).join("points"));
    let paths = entries.into_iter().flatten().map(|it| it.unwrap().path());
    paths
        .filter(|it| it.extension() == Some("json".as_ref()))
        .collect()
}

fn sweep(sandbox: &Sandbox) -> Run {
    sandbox.run("sweep study.yaml -o out").succeeds()
}

#[test]
fn each_row_is_the_run_that_sim_makes() {
    let sandbox = with_study(STUDY);
    let results = sandbox.json("sweep study.yaml -o out");
    assert_eq!(
        results.to_string(),
        sandbox
            .read("out/results.json")
            .parse::<serde_json::Value>()
            .unwrap()
            .to_string()
    );
    let rows = rows(&sandbox, "out/results.csv");
    assert_eq!(rows.len(), 12);
    let row = &rows[9];
    let point = ["series", "traffic.interval.mean", "seed"].map(|key| &row[key]);
    assert_eq!(point, ["deep", "60 cycles", "2"]);
    let alone = sandbox.json("sim small.yaml --set network.queue=8 --set run.seed=2");
    assert_eq!(
        row["message_delay_us"],
        alone["message_delay_us"]["mean"].to_string()
    );

    let point = &results["points"][4];
    let file = sandbox.read(&format!(
        "out/{}",
        point["runs"][1]["file"].as_str().unwrap()
    ));
    let file: serde_json::Value = file.parse().unwrap();
    assert_eq!(
        (&file["config"], &file["report"]["digest"]),
        (&alone["config"], &alone["digest"])
    );
    let means = &sandbox.json("sim small.yaml --set network.queue=8 --seeds 2")["means"];
    assert_eq!(point["means"], *means);
}

#[test]
fn killed_sharded_and_whole_sweeps_agree() {
    let sandbox =
        with_study(&STUDY.replace("seeds: 2", "seeds: 3\nset: {run.measure: 100000 cycles}"));
    sweep(&sandbox).prints(&["Ran 18 of 18 runs"]);

    let mut command = sandbox.command("sweep study.yaml -o killed --threads 1");
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    while stored(&sandbox, "killed").is_empty() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let kept = stored(&sandbox, "killed").len();
    assert!(!sandbox.path("killed/results.csv").exists() && (1..18).contains(&kept));
    let resumed = sandbox.run("sweep study.yaml -o killed").succeeds();
    resumed.prints(&[&format!(
        "Ran {} of 18 runs, and found {kept} stored",
        18 - kept
    )]);

    for (shard, left) in [(3, 14), (1, 9), (4, 5)] {
        let told = sandbox.json(&format!("sweep study.yaml -o shards --shard {shard}/4"));
        assert_eq!(told["left"], left);
        assert!(!sandbox.path("shards/results.csv").exists());
    }
    sandbox
        .run("sweep study.yaml -o shards --shard 2/4")
        .succeeds();
    for name in ["results.csv", "results.json", "index.html"] {
        let [whole, killed, shards] =
            ["out", "killed", "shards"].map(|it| sandbox.read(&format!("{it}/{name}")));
        assert!(whole == killed && whole == shards, "{name}");
    }
}

#[test]
fn only_what_has_changed_runs_again() {
    let sandbox = with_study(STUDY);
    sweep(&sandbox);
    let first = sandbox.read("out/results.csv");
    sandbox.write(
        "study.yaml",
        STUDY
            .replace("shallow", "renamed")
            .replace("queue: 8", "queue: 3"),
    );
    sweep(&sandbox).prints(&["Ran 6 of 12"]);
    sandbox.write(
        "small.yaml",
        sandbox.read("small.yaml").replace("sd: 32", "sd: 33"),
    );
    sweep(&sandbox).prints(&["Ran 12 of 12"]);

    sandbox.write("small.yaml", crate::sandbox::SMALL);
    sandbox.write("study.yaml", STUDY);
    let results = sandbox.json("sweep study.yaml -o out");
    let file = |run: usize| {
        format!(
            "out/{}",
            results["points"][0]["runs"][run]["file"].as_str().unwrap()
        )
    };
    sandbox.write(&file(0), &sandbox.read(&file(0))[..100]);
    sandbox.write(
        &file(1),
        sandbox
            .read(&file(1))
            .replace("\"build\":\"", "\"build\":\"older "),
    );
    sweep(&sandbox).prints(&["Ran 2 of 12"]);
    assert_eq!(sandbox.read("out/results.csv"), first);
}

#[cfg(target_os = "linux")]
#[test]
fn another_build_trusts_nothing_stored() {
    let sandbox = with_study("base: small.yaml");
    sweep(&sandbox);
    // Another process writes the copy, so that no child of this one can inherit it open.
    let script = "cp \"$0\" other && echo >> other && exec ./other sweep study.yaml -o out";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_ocube")]);
    Run::of(shell.current_dir(sandbox.path("")))
        .succeeds()
        .prints(&["Ran 1 of 1"]);
    assert_eq!(stored(&sandbox, "out").len(), 2);
}

#[test]
fn a_file_counts_by_its_contents() {
    let study = "base: small.yaml\nset: {network: {topology: graph, edges_file: edges.csv}}";
    let sandbox = with_study(study);
    sandbox.write("edges.csv", "0,1\n1,2\n2,3\n");
    sweep(&sandbox);
    let line = column(&sandbox, "mean_distance");
    sandbox.write("edges.csv", "0,1\n0,2\n0,3\n");
    sweep(&sandbox).prints(&["Ran 1 of 1"]);
    assert_ne!(column(&sandbox, "mean_distance"), line);
}

#[test]
fn deadlock_and_saturation_are_rows_and_marks() {
    let sandbox = Sandbox::with_examples();
    let study = "\
set: {network: {nodes: 8, topology: ring, chord: 0, link_width: 8, queue: 1}, traffic.pattern: tornado}
series:
  one channel: {network.virtual_channels: 1}
  two channels:
vary: {traffic.load: [0.02, 1]}
";
    sandbox.write("study.yaml", study);
    sandbox
        .run("sweep study.yaml -o out --set run.measure=2ms")
        .warns("virtual channels");
    assert_eq!(
        column(&sandbox, "outcome"),
        ["ok", "deadlock", "ok", "saturated"]
    );
    let plot = sandbox.read("out/message_delay_us-by-load.svg");
    for text in [
        "deadlock",
        "saturated",
        "two channels",
        "Message delay (µs)",
    ] {
        assert!(plot.contains(text), "{text}");
    }
}

#[test]
fn corrupt_data_ends_with_status_3_after_the_results() {
    let sandbox = Sandbox::with_objects();
    let study = "base: objects.yaml\nset: {run.collections: 50}\nvary: {collector.omit: [none, dirty]}\nseeds: 2";
    sandbox.write("study.yaml", study);
    let run = sandbox.run("sweep study.yaml -o out");
    run.ends(3, &["fault: with seed", "omit: dirty"]);
    assert_eq!(column(&sandbox, "outcome")[..2], ["ok", "ok"]);
}

#[test]
fn the_search_ends_between_a_load_that_is_sustained_and_one_that_is_not() {
    let sandbox =
        with_study("base: small.yaml\nsaturation: true\nvary: {network.topology: [cube, tree]}");
    let machine = "small.yaml --set run.measure=20000cycles --set traffic.pattern=bit-complement";
    let search = sandbox.json(&format!("saturation {machine}"));
    let load = search["saturation_load"].as_f64().unwrap();
    let trials = search["trials"].as_array().unwrap().iter();
    let failed = trials
        .filter(|it| it["outcome"] != "ok" || it["backlog"] != "steady")
        .map(|it| it["load"].as_f64().unwrap());
    let above = failed.fold(f64::MAX, f64::min);
    assert!(load < above && above <= 1.02 * load, "{search}");
    // Each link carries one node's messages, a fifth of whose packets' payload is padding.
    assert!((0.6..0.9).contains(&load), "{load}");
    sandbox.write("found.yaml", search["config"].to_string());
    assert_eq!(sandbox.json("sim found.yaml")["outcome"], "ok");

    let options = machine.trim_start_matches("small.yaml");
    sandbox
        .run(&format!("sweep study.yaml -o out {options}"))
        .succeeds();
    assert_eq!(column(&sandbox, "saturation_load")[0], load.to_string());
    sandbox.run("saturation objects").fails(2, &["has no load"]);
}

#[test]
fn outside_results_go_on_the_plot_of_delay_in_cycles() {
    let study = "set: {network.nodes: 4, run.measure: 8 ms}\nvary: {traffic.load: [0.1, 0.2]}\noutside: {Their tool: theirs.csv}";
    let sandbox = with_study(study);
    let plot = |table: &str, warnings: &[&str]| {
        sandbox.write("theirs.csv", table);
        sandbox.run("sweep study.yaml -o out").warns_only(warnings);
        sandbox.read("out/message_delay_cycles-by-load.svg")
    };
    let clean = plot("load,delay\n0.1,900\n0.25,1200.5\n", &[]);
    assert!(clean.contains("Their tool") && clean.contains("\nocube\n"));
    assert_eq!(
        plot(
            "\u{feff}Run 7\r\nLatency;Injection rate\r\n\r\n1200,5;0,25\r\n900;0,1\r\nnan;0,5\r\n",
            &["not drawn: `nan;0,5` on line 6"]
        ),
        clean
    );
    assert_ne!(
        plot(
            "load,delay,hops\n0.1,900,2\n0.25,2000,2\n",
            &["not used: `hops`"]
        ),
        clean
    );
    sandbox.write("theirs.csv", "load %,delay\n10,900\n");
    (sandbox.run("sweep study.yaml -o out")).fails(2, &["`load %` is in the wrong unit"]);
}

#[test]
fn a_router_is_synthesised_once_for_each_network() {
    let study = "\
base: small.yaml
set: {network: {nodes: 2, link_width: 1}}
vary: {traffic.interval.mean: [400 cycles, 800 cycles]}
cost: hx8k
";
    let sandbox = with_study(study);
    let results = sandbox.json("sweep study.yaml -o out");
    assert_eq!(stored(&sandbox, "out").len(), 3);
    let luts = column(&sandbox, "luts");
    assert!(luts[0] == luts[1] && luts[0].parse::<u32>().unwrap() > 100);
    assert!(results["points"][0]["means"]["fmax_mhz"]["mean"].as_f64() > Some(12.0));
    assert!(
        results["plots"]
            .as_array()
            .unwrap()
            .contains(&json!("fmax_mhz-by-luts.svg"))
    );
}

#[test]
fn only_its_own_files_are_replaced_or_removed() {
    let sandbox = with_study(STUDY);
    sandbox.write("mine/results.csv", "mine");
    sandbox
        .run("sweep study.yaml -o mine")
        .fails(2, &["results.csv", "in the way"]);
    assert!(!sandbox.path("mine/points").exists());

    sweep(&sandbox);
    let plot = "out/message_delay_us-by-mean.svg";
    sandbox.write("out/copy.svg", sandbox.read(plot));
    let before = sandbox.files();
    let refused = sandbox.run("sweep study.yaml -o out --set network.nodes=0");
    refused.fails(2, &["network.nodes"]);
    assert_eq!(sandbox.files(), before);
    sandbox.write("study.yaml", format!("{STUDY}plots: {{y: throughput}}"));
    sweep(&sandbox).prints(&["Ran 0 of 12", "1 plot and"]);
    sandbox.write("study.yaml", format!("{STUDY}plots: {{y: mean_hops}}"));
    sweep(&sandbox).prints(&["Mean hops"]);
    assert!(!sandbox.path(plot).exists() && sandbox.path("out/copy.svg").exists());
}
