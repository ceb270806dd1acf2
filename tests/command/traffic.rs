//! The `traffic` keys: patterns, load, stalls and replies.

use crate::sandbox::{Sandbox, sets};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// A row of `--export`.
#[derive(Deserialize)]
pub struct Sent {
    cycle: u64,
    pub source: u32,
    pub destination: u32,
}

/// The messages in `all.csv`.
pub fn exported(sandbox: &Sandbox) -> Vec<Sent> {
    let mut reader = csv::Reader::from_path(sandbox.path("all.csv")).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

/// The report and the messages of 1,000 cycles on a row of four routers, with packets of one flit.
fn on_a_row(assignments: &str) -> (Value, Vec<Sent>) {
    let sandbox = Sandbox::new();
    sandbox.write(
        "row.yaml",
        "network: {router: input-queued, topology: mesh, shape: [4, 1]}\n\
         traffic: {pattern: uniform, load: 0.5, message_bits: 32}\n\
         run: {warmup: 0 cycles, measure: 1000 cycles}",
    );
    let run = sandbox.run(&format!(
        "sim row.yaml --export all.csv --json{}",
        sets(assignments)
    ));
    (run.ends(0, &[]).json(), exported(&sandbox))
}

fn flows(messages: &[Sent]) -> Vec<[u32; 2]> {
    let all = BTreeSet::from_iter(messages.iter().map(|it| [it.source, it.destination]));
    all.into_iter().collect()
}

#[test]
fn bernoulli_arrivals_share_a_cycle_only_if_the_load_needs_that() {
    // The arrivals, the load, and the share of cycles in which a node makes a message.
    for (arrivals, load, busy) in [
        ("poisson", 0.5, 1.0 - (-0.5f64).exp()),
        ("bernoulli", 0.5, 0.5),
        ("bernoulli", 1.0, 1.0),
        ("bernoulli", 1.5, 1.0 - 0.25 * 0.25),
    ] {
        let (_, messages) = on_a_row(&format!("traffic.arrivals={arrivals} traffic.load={load}"));
        let cycles = BTreeSet::from_iter(messages.iter().map(|it| (it.source, it.cycle)));
        for (count, expected) in [(messages.len(), load), (cycles.len(), busy)] {
            let rate = count as f64 / 4000.0;
            assert!(
                (rate - expected).abs() < 0.03,
                "{arrivals} at {load}: {rate}"
            );
        }
    }
}

#[test]
fn including_the_sender_takes_load_off_the_links() {
    // Two nodes send to the two beyond the middle link.
    for (flag, pairs, ideal) in [(false, 12, 0.75), (true, 16, 1.0)] {
        let (report, messages) = on_a_row(&format!("traffic.include_sender={flag}"));
        assert_eq!(flows(&messages).len(), pairs);
        assert!((report["ideal_load"].as_f64().unwrap() - ideal).abs() < 1e-9);
    }
}

#[test]
fn a_map_adds_an_offset_to_each_sender_s_base() {
    let (report, messages) =
        on_a_row("traffic.pattern=map traffic.map.bases=[3,3,3,1] traffic.map.offsets=[0,1]");
    let expected = [
        [0, 0],
        [0, 3],
        [1, 0],
        [1, 3],
        [2, 0],
        [2, 3],
        [3, 1],
        [3, 2],
    ];
    assert_eq!(flows(&messages), expected);
    // Node 3 gets half of what three nodes send.
    assert!((report["ideal_load"].as_f64().unwrap() - 2.0 / 3.0).abs() < 1e-9);
}

#[test]
fn a_random_permutation_depends_only_on_its_own_seed() {
    let drawn = |seeds| flows(&on_a_row(&format!("traffic.pattern=random-permutation {seeds}")).1);
    let first = drawn("");
    let destinations = BTreeSet::from_iter(first.iter().map(|[_, to]| to));
    assert_eq!((first.len(), destinations.len()), (4, 4));
    assert_eq!(drawn("run.seed=2"), first);
    assert_ne!(drawn("traffic.permutation_seed=1"), first);
}

#[test]
fn each_pattern_sends_where_its_name_says() {
    let sandbox = Sandbox::new();
    type Rule = fn(u64) -> u64;
    let rules: [(&str, Rule); 7] = [
        ("transpose", |node| node / 4 + node % 4 * 4),
        ("bit-complement", |node| 15 - node),
        ("bit-reverse", |node| node.reverse_bits() >> 60),
        ("shuffle", |node| node * 2 % 16 + node / 8),
        ("tornado", |node| (node + 7) % 16),
        ("neighbor", |node| (node + 1) % 16),
        (
            "hotspot --set traffic.hotspot.nodes=15 --set traffic.hotspot.share=1",
            |_| 15,
        ),
    ];
    for (pattern, rule) in rules {
        // At a fixed interval, message 1 is node 1's first.
        let report = sandbox.json(&format!(
            "sim small.yaml --set network.nodes=16 --set traffic.interval=900cycles --follow 1 \
             --set traffic.pattern={pattern}"
        ));
        assert_eq!(report["follow"]["source"], 1);
        assert_eq!(report["follow"]["destination"], rule(1), "{pattern}");
    }
}

#[test]
fn traffic_that_does_not_fit_is_refused_at_its_key() {
    for (options, phrases) in [
        (
            "ecube --set network.nodes=100 --set traffic.pattern=bit-reverse",
            [
                "`traffic.pattern: bit-reverse` does not fit",
                "^ needs a number of nodes that is a power of two, such as 64 or 128",
            ],
        ),
        (
            "array --set network.shape=[2,8] --set traffic.pattern=transpose",
            ["--set traffic.pattern=transpose", "as many rows as columns"],
        ),
        (
            "small.yaml --set traffic.pattern=hotspot --set traffic.hotspot.nodes=[1,4]",
            [
                "`traffic.hotspot.nodes` cannot be `[1, 4]`",
                "among the nodes 0 to 3",
            ],
        ),
        (
            "small.yaml --set traffic.pattern=map --set traffic.map.bases=[1,2]",
            ["`traffic.map.bases` cannot be", "a list of 4 nodes"],
        ),
        (
            "ecube --set traffic.arrivals=bernoulli",
            ["needs `traffic.load`", "only an open loop"],
        ),
        (
            "ecube --set traffic.reply_bits=64",
            ["needs two message classes", "set `network.classes: 2`"],
        ),
        (
            "ecube --set traffic.stall.from=1ms",
            ["`traffic.stall` needs", "`fraction` or `nodes`"],
        ),
        (
            "small.yaml --set traffic.load=0.1",
            ["and `traffic.load` are both set", "small.yaml:9:"],
        ),
    ] {
        Sandbox::new()
            .run(&format!("show {options}"))
            .fails(2, &phrases);
    }
}

#[test]
fn a_load_replaces_the_presets_interval() {
    let traffic = &Sandbox::new().json("show ecube --set traffic.load=0.3")["traffic"];
    assert_eq!(
        (&traffic["load"], traffic.get("interval")),
        (&json!(0.3), None)
    );
}

#[test]
fn a_stall_is_a_fraction_or_the_nodes_that_stop() {
    let sandbox = Sandbox::new();
    let stall =
        |key| sandbox.json(&format!("show ecube --set traffic.{key}"))["traffic"]["stall"].clone();
    assert_eq!(stall("stall=0.5"), json!({"fraction": 0.5}));
    assert_eq!(stall("stall.nodes=3"), json!({"fraction": 1, "nodes": [3]}));
}

#[test]
fn slow_receivers_add_delay_and_lose_nothing() {
    let sandbox = Sandbox::new();
    let [prompt, slow, late] = [
        "",
        "--set traffic.stall=0.9",
        "--set traffic.stall=0.9 --set traffic.stall.from=1s",
    ]
    .map(|options| sandbox.json(&format!("sim small.yaml {options}")));
    assert_eq!(
        (&slow["outcome"], &slow["messages"]["delivered"]),
        (&json!("ok"), &slow["messages"]["sent"])
    );
    assert!(
        slow["message_delay_us"]["mean"].as_f64() > prompt["message_delay_us"]["mean"].as_f64()
    );
    assert_eq!(late["digest"], prompt["digest"]);
}

#[test]
fn every_request_gets_a_reply() {
    let sandbox = Sandbox::new();
    let delivered = |options| {
        let report = sandbox.json(&format!(
            "sim small.yaml --set network.classes=2 --set traffic.interval=900cycles {options}"
        ));
        report["messages"]["delivered"].as_u64().unwrap()
    };
    assert_eq!(
        [delivered(""), delivered("--set traffic.reply_bits=64")],
        [8, 16]
    );
}
