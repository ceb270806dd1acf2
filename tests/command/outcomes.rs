//! What a report says of saturation, a stopped receiver, a deadlock and a followed message.

use crate::sandbox::Sandbox;
use crate::trace::{netrace, study};
use serde_json::Value;

#[test]
fn saturation_is_a_result_whose_delay_means_little() {
    let sandbox = Sandbox::new();
    let sim = |load| {
        format!(
            "sim ecube --set network.nodes=4 --set run.warmup=0 --set run.measure=8ms --set \
             traffic.load={load}"
        )
    };
    let report = sandbox.json(&sim(4.0));
    let [offered, accepted] =
        ["offered", "throughput"].map(|field| report[field].as_f64().unwrap());
    assert_eq!(report["outcome"], "saturated");
    sandbox.run(&sim(4.0)).succeeds().prints(&[
        &format!("offered a load of {offered:.3} and accepted {accepted:.3}"),
        "Delay means little",
        "Outcome saturated",
    ]);
    let light =
        sandbox
            .run(&sim(0.1))
            .succeeds()
            .prints(&["at load 0.1", "Offered load", "Outcome ok"]);
    assert!(!light.stdout.contains("Saturated"));
}

#[test]
fn a_stopped_receiver_is_a_result_and_no_deadlock() {
    let (sandbox, sim) = (
        Sandbox::new(),
        "sim small.yaml --set traffic.stall.nodes=[2]",
    );
    let report = sandbox.json(sim);
    assert_eq!(
        (report["outcome"].as_str(), report.get("deadlock")),
        (Some("blocked"), None)
    );
    sandbox
        .run(sim)
        .succeeds()
        .prints(&["Blocked: node 2 has stopped receiving", "is not deadlock"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_deadlock_names_its_queues_and_options_that_show_them() {
    use crate::waves::read;
    use std::collections::BTreeSet;

    let (sandbox, sim) = (Sandbox::with_examples(), "sim examples/ring-deadlock.yaml");
    let report = sandbox.run(&format!("{sim} --json")).ends(3, &[]).json();
    let deadlock = &report["deadlock"];
    let queues = deadlock["queues"].as_array().unwrap().iter();
    let scopes: Vec<_> = queues
        .map(|queue| queue["scope"].as_str().unwrap())
        .collect();
    let frozen_at = deadlock["frozen_at"].as_u64().unwrap();
    let text = sandbox
        .run(sim)
        .ends(3, &[&format!("since cycle {frozen_at}")])
        .prints(&scopes);
    let text = text.prints(&[
        "8 full queues froze in cycle",
        "--set network.virtual_channels=auto",
    ]);

    let pasted = text
        .stdout
        .lines()
        .find(|line| line.contains("--vcd"))
        .unwrap();
    let arguments = deadlock["wave_arguments"].as_array().unwrap().iter();
    let arguments: Vec<_> = arguments.filter_map(Value::as_str).collect();
    assert_eq!(pasted.trim().replace('\'', ""), arguments.join(" "));
    sandbox
        .run_limited(":", &format!("{sim} {pasted}"))
        .ends(3, &[]);
    let waves = read(&sandbox, "deadlock.vcd");
    let recorded = waves
        .keys()
        .filter_map(|name| name.strip_suffix(".occupancy"));
    assert_eq!(
        recorded.collect::<BTreeSet<_>>(),
        scopes.iter().copied().collect()
    );
    for scope in scopes {
        let changes = &waves[&format!("{scope}.occupancy")];
        // An output FIFO counts its two words, and an input buffer its one packet.
        let full = if scope.contains(".queue_") { 2 } else { 1 };
        assert_eq!(changes.last().unwrap().1, Some(full), "{scope}");
        assert!(
            changes.len() > 1,
            "the waves start after {scope} has filled"
        );
    }
}

#[test]
fn a_followed_message_shows_each_hop() {
    let sandbox = study(&netrace(&[(0, 0, 0), (100, 1, 2)]));
    for (options, labels) in [
        ("", ["Packet From", "Message delay"]),
        (
            "--set network.switching=circuit",
            ["Attempt From", "First word delay"],
        ),
    ] {
        let sim = format!("sim study/machine.yaml --follow 1 {options}");
        let journey = &sandbox.json(&sim)["follow"];
        let row = |index: usize, ends: &str| {
            let hop = &journey["hops"][index];
            format!(
                "0 {ends} 0 {} {} {}",
                hop["waited"], hop["start"], hop["end"]
            )
        };
        sandbox.run(&sim).succeeds().prints(&labels).prints(&[
            "Message 1: 64 bits from node 1 to node 2 Created in cycle 100",
            &format!("arrived in {}", journey["arrived"]),
            &format!("{} {}", row(0, "node_1 node_3"), row(1, "node_3 node_2")),
        ]);
    }
    sandbox
        .run("sim study/machine.yaml --follow 0")
        .succeeds()
        .prints(&["It crossed no link"]);
}

#[test]
fn following_a_message_that_never_was_says_so() {
    let run = Sandbox::new().run("sim small.yaml --follow 9999 --json");
    let run = run
        .warns("no message 9999 was offered")
        .warns("ids count from 0");
    assert_eq!(run.json().get("follow"), None);
}
