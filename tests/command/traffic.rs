//! The `traffic` keys: patterns, load, stalls and replies.

use crate::sandbox::Sandbox;
use serde_json::json;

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
