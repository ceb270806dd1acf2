//! Every machine in `examples/` does what its comment says.

use crate::sandbox::{Sandbox, sets};
use serde_json::{Value, json};

/// The report of an example that delivers all it sends and starves nobody.
#[track_caller]
fn healthy(arguments: &str) -> Value {
    let report = Sandbox::with_examples().json(&format!("sim examples/{arguments}"));
    let messages = &report["messages"];
    assert_eq!(
        (&report["outcome"], &report["starved"]),
        (&json!("ok"), &json!([]))
    );
    assert!(messages["measured"].as_u64() > Some(50), "{messages}");
    assert_eq!(messages["delivered"], messages["sent"]);
    report
}

#[test]
fn every_example_is_tested_here() {
    let files = Sandbox::with_examples().files().into_keys();
    for name in files.filter(|name| name.ends_with(".yaml")) {
        let example = name.strip_prefix("examples/");
        assert!(
            example.is_none_or(|name| include_str!("examples.rs").contains(name)),
            "{name}"
        );
    }
}

#[test]
fn the_ring_deadlocks_until_it_has_a_second_channel() {
    let sandbox = Sandbox::with_examples();
    for command in ["check", "sim"] {
        sandbox
            .run(&format!("{command} examples/ring-deadlock.yaml"))
            .ends(3, &["needs 2 virtual channels", "deadlock: "]);
    }
    let cured = "ring-deadlock.yaml --set network.virtual_channels=2";
    assert_eq!(
        sandbox.json(&format!("check examples/{cured}"))["deadlock_free"],
        true
    );
    healthy(cured);
}

#[test]
fn the_factorisation_is_shorter_on_four_nodes_than_its_work() {
    let report = Sandbox::with_examples().json("sim examples/cholesky.yaml");
    let [path, work] =
        ["critical_path_cycles", "work_cycles"].map(|it| report["figures"][it].as_f64().unwrap());
    assert!((path..0.6 * work).contains(&report["completion_cycles"].as_f64().unwrap()));
}

#[test]
fn the_axi_managers_finish_all_their_transactions() {
    assert_eq!(healthy("axi.yaml")["figures"]["axi_transactions"], 800.0);
}

#[test]
fn the_s_cube_starves_a_sender_until_age_decides() {
    let sandbox = Sandbox::with_examples();
    let starved = &sandbox.json("sim examples/starvation.yaml")["starved"];
    let first = starved[0].as_u64().unwrap();
    let run = sandbox.run("sim examples/starvation.yaml").succeeds();
    let line = run
        .stdout
        .lines()
        .find(|line| line.starts_with("Starved: node"))
        .unwrap();
    assert!(line.contains(&format!(" {first}")), "{line}");
    run.prints(&["--set network.priority=age"]);
    healthy("starvation.yaml --set network.priority=age");
}

#[test]
fn the_graph_is_petersens() {
    let ordered = Sandbox::with_examples().run("sim examples/graph.yaml");
    ordered.warns_only(&["crowds this graph"]);
    let report = healthy("graph.yaml --set network.routing=escape");
    assert_eq!(report["config"]["network"]["nodes"], 10);
    // Three nodes are one link away, and the other six are two.
    assert!((report["mean_distance"].as_f64().unwrap() - 15.0 / 9.0).abs() < 0.06);
}

#[test]
fn the_wormhole_mesh_carries_its_load_but_not_much_more() {
    let report = healthy("wormhole-mesh.yaml");
    assert!((report["throughput"].as_f64().unwrap() - 0.2).abs() < 0.01);
    let heavy =
        Sandbox::with_examples().json("sim examples/wormhole-mesh.yaml --set traffic.load=0.9");
    assert_eq!(heavy["outcome"], "saturated");
}

#[test]
fn escape_routing_carries_what_ordered_routing_cannot() {
    let sandbox = Sandbox::with_examples();
    assert_eq!(
        sandbox.json("check examples/escape.yaml")["verdict"],
        "escape"
    );
    healthy("escape.yaml");
    let ordered = sandbox.json("sim examples/escape.yaml --set network.routing=ordered");
    assert_eq!(ordered["outcome"], "saturated");
}

#[test]
fn the_small_collection_is_safe_until_a_rule_is_left_out() {
    assert_eq!(healthy("collection.yaml")["collector"]["freed_live"], 0);
    Sandbox::with_examples()
        .run("sim examples/collection.yaml --set collector.omit=dirty --set run.collections=50")
        .ends(3, &["was freed alive"]);
}

#[test]
fn the_camera_fits_its_mesh_but_not_three_times_over() {
    let short = "pipeline.yaml --set run.measure=100us";
    let placement = &healthy(short)["tasks"]["placement"];
    assert_eq!(placement.as_array().unwrap().len(), 16);
    let heavy =
        Sandbox::with_examples().json(&format!("sim examples/{short} --set traffic.scale=3"));
    assert_eq!(heavy["outcome"], "saturated");
}

#[test]
fn under_a_steady_load_gossip_converges_as_mos_derives() {
    let report = Sandbox::with_examples().json("sim examples/gossip.yaml");
    let rounds = &report["objects"]["gossip"];
    let of_round = |round: usize, field: &str| rounds[round][field].as_f64().unwrap();
    let factor = (of_round(12, "variance") / of_round(0, "variance")).powf(1.0 / 12.0);
    assert!((factor - 0.632).abs() < 0.05, "{factor}");
    assert!((of_round(12, "mean_estimate") - of_round(12, "mean_load")).abs() < 0.2);
    for reports in [2.0, 4.0, 8.0, 16.0, 32.0] {
        let round = (1.71 * f64::log2(reports)) as usize;
        assert!(of_round(round, "mean_reports") >= reports, "{reports}");
    }
}

#[test]
fn the_dateline_keeps_the_one_way_ring_from_deadlock() {
    let sandbox = Sandbox::with_examples();
    sandbox.run("check examples/dateline.yaml").succeeds();
    healthy("dateline.yaml");
    let table = sandbox.read("examples/dateline.csv");
    let (rest, _) = table.trim_end().rsplit_once('\n').unwrap();
    sandbox.write("examples/dateline.csv", rest);
    (sandbox.run("check examples/dateline.yaml")).ends(3, &["deadlock"]);
}

#[test]
fn the_chiplets_are_as_slow_as_their_links_make_them() {
    let sandbox = Sandbox::with_examples();
    sandbox.run("check examples/chiplets.yaml").succeeds();
    let sim = |keys: &str| {
        let run = sandbox.run(&format!("sim examples/chiplets.yaml --json {}", sets(keys)));
        run.ends(0, &[]).json()
    };
    let (hop, latency, phits) = (5.0, 4.0, 128.0 / 32.0);

    // Three flits, far apart: over 1 link, over 3 of which 1 is slow, and over 14 of which 2 are.
    let trace = "cycle,source,destination,bytes\n100,0,1,16\n300,2,5,16\n500,63,0,16\n";
    sandbox.write("trace.csv", trace);
    let alone = &sim("traffic.pattern=trace traffic.file=trace.csv")["message_delay_cycles"];
    let [near, across, far] = ["min", "p50", "max"].map(|it| alone[it].as_f64().unwrap());
    assert_eq!(across - near, 2.0 * hop + (latency + phits));
    assert_eq!(far - near, 13.0 * hop + 2.0 * (latency + phits));

    // Each of 32 nodes sends 32 of its 63 flits to the other half, over 8 links.
    let limit = 8.0 / phits / (32.0 * 32.0 / 63.0);
    let full = sim("traffic.load=0.2");
    assert_eq!(full["outcome"], "saturated");
    for figure in ["ideal_load", "throughput"] {
        let share = full[figure].as_f64().unwrap() / limit;
        assert!((share - 1.0).abs() < 0.03, "{figure}: {share}");
    }
}

#[test]
fn the_network_on_chip_carries_its_load_in_flits() {
    let report = healthy("noc.yaml --set run.measure=2000cycles");
    assert!((report["throughput"].as_f64().unwrap() - 0.3).abs() < 0.01);
    // Half of all traffic crosses the middle, which 8 links of the 64 nodes do each way.
    assert_eq!(report["ideal_load"], 0.5 * 63.0 / 64.0);
    // Two routers of 3 cycles, 4 flits and the interface.
    assert_eq!(report["message_delay_cycles"]["min"], 11.0);
}

#[test]
fn the_dragonfly_is_free_of_deadlock_and_mostly_goes_directly() {
    let small = "dragonfly.yaml --set network.concentration=2 --set run.warmup=500cycles";
    let verdict = Sandbox::with_examples().json(&format!("check examples/{small}"));
    assert_eq!(verdict["deadlock_free"], true);
    let report = healthy(small);
    let [hops, distance] = ["mean_hops", "mean_distance"].map(|it| report[it].as_f64().unwrap());
    assert!((distance..1.2 * distance).contains(&hops), "{hops}");
}

#[test]
fn the_accelerators_find_the_known_records_of_collatz_steps() {
    let sandbox = Sandbox::with_examples();
    // OEIS A006877 and A006878.
    for (nodes, number, steps) in [(4, 54, 112), (64, 871, 178)] {
        let report = sandbox.json(&format!(
            "sim examples/collatz.yaml --set network.nodes={nodes}"
        ));
        let last = |name| &report["node_outputs"][name][nodes - 1];
        assert_eq!([last("number"), last("steps")], [number, steps]);
        assert_eq!(report["messages"]["delivered"], nodes - 1);
    }
    let many = sandbox.run("sim examples/collatz.yaml --set network.nodes=64");
    many.prints(&["27 on node 1, ..., 871 on node 63"]);
    let run = sandbox.run("sim examples/collatz.yaml").succeeds();
    run.prints(&["from `collatz`", "27 on node 2, 54 on node 3"]);
}

#[test]
fn the_wide_ports_deliver_every_message_in_order() {
    assert_eq!(healthy("soc.yaml")["messages"]["out_of_order"], 0);
}

#[test]
fn the_noisy_cube_loses_a_link_and_no_message() {
    let faults = &healthy("noisy.yaml")["faults"];
    assert_eq!(faults["down_links"], json!([[0, 1]]));
    assert!(faults["replays"].as_u64() > Some(1000), "{faults}");
}

#[test]
fn the_halves_pass_their_self_test_as_one_machine() {
    let run = Sandbox::with_examples().run("sim examples/halves.yaml");
    run.succeeds().prints(&["messages 32", "PASS"]);
}
