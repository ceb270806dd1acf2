//! What each of BookSim's keys becomes by default.

use super::{MESH, import};
use crate::sandbox::Sandbox;
use serde_json::{Value, json};
use std::collections::BTreeSet;

const CMESH: &str = "topology=cmesh c=4 xr=2 yr=2 x=4 y=4 routing_function=dor_no_express";
const FLATFLY: &str = "topology=flatfly c=4 xr=2 yr=2 x=4 y=4 routing_function=ran_min";
const DRAGONFLY: &str = "topology=dragonflynew k=2 n=1 routing_function=min";
const TORUS: &str = "topology=torus routing_function=dim_order";
const TREE: &str = "topology=fattree routing_function=nca";
const REPLIES: &str = "use_read_write=1 read_request_end_vc=0 write_request_begin_vc=0 \
    write_request_end_vc=0 read_reply_begin_vc=1 read_reply_end_vc=1 write_reply_begin_vc=-1 \
    write_reply_end_vc=-1";

/// `expected` has the values of some keys of one section.
#[track_caller]
fn assert_has(section: &Value, expected: &Value, overrides: &str) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&section[key], value, "`{key}` after {overrides}");
    }
}

/// Imports [`MESH`] and runs it for a moment. The sandbox then holds its messages as `all.csv`.
fn simulate(overrides: &str) -> (Sandbox, Value) {
    let sandbox = Sandbox::new();
    sandbox.write("net.cfg", MESH);
    let import = format!("import net.cfg warmup_periods=1 max_samples=2 {overrides} -o net.yaml");
    sandbox.run(&import).ends(0, &[]);
    let report = sandbox
        .run("sim net.yaml --export all.csv --json")
        .ends(0, &[])
        .json();
    (sandbox, report)
}

#[test]
fn a_key_that_is_followed_draws_no_warning() {
    for (overrides, expected) in [
        (
            "",
            json!({"router": "input-queued", "shape": [4, 4], "virtual_channels": 2, "buffer_flits": 8,
            "allocator": "islip", "look_ahead": false, "traversal_cycles": 1, "interleave": true}),
        ),
        (
            "n=3 routing_function=xy_yx",
            json!({"shape": [4, 4, 4], "routing": "o1turn"}),
        ),
        (
            "routing_function=valiant buf_size=12",
            json!({"routing": "valiant", "buffer_flits": 6}),
        ),
        (
            TORUS,
            json!({"routing": "minimal", "link_latency": "2 cycles"}),
        ),
        (
            &format!("{TORUS} n=1 use_noc_latency=0"),
            json!({"shape": [4], "link_latency": "1 cycles"}),
        ),
        (
            CMESH,
            json!({"topology": "mesh", "nodes": 64, "tile": [2, 2], "link_latency": "2 cycles"}),
        ),
        (
            &format!("{FLATFLY} routing_function=ugal"),
            json!({"tile": [2, 2], "span_latency": "2 cycles", "ugal_threshold": 2}),
        ),
        (
            &format!("{FLATFLY} n=1"),
            json!({"nodes": 16, "shape": [4, 1]}),
        ),
        (
            &format!("{TREE} k=3 n=3"),
            json!({"topology": "fat-tree", "nodes": 27, "branching": 3}),
        ),
        (
            DRAGONFLY,
            json!({"nodes": 72, "link_latency": "10 cycles", "global_latency": "100 cycles"}),
        ),
        (
            "topology=fly routing_function=dest_tag k=10 n=1",
            json!({"topology": "fly", "radix": 10}),
        ),
        (
            "routing_delay=0 speculative=1 st_prepare_delay=1 st_final_delay=2 credit_delay=2",
            json!({"look_ahead": true, "speculation": true, "traversal_cycles": 3, "credit_cycles": 2}),
        ),
        (
            "wait_for_tail_credit=1 input_speedup=2 output_speedup=1 internal_speedup=1.0 priority=none",
            json!({"wait_for_tail_credit": true, "input_speedup": 2}),
        ),
        (
            "sw_allocator=wavefront vc_allocator=islip(3)",
            json!({"allocator": "wavefront", "channel_allocator": "islip", "allocator_iterations": 3}),
        ),
        (
            "sw_allocator=separable_input_first vc_allocator=wavefront alloc_iters=2 batch_size=9",
            json!({"allocator": "separable-input-first", "allocator_iterations": 1}),
        ),
        (REPLIES, json!({"classes": 2, "virtual_channels": 1})),
    ] {
        let report = import(MESH, &format!("{overrides} --json"))
            .succeeds()
            .json();
        assert_has(&report["config"]["network"], &expected, overrides);
    }
}

#[test]
fn what_the_machine_lacks_becomes_the_nearest_thing_with_a_warning() {
    for (overrides, key, expected) in [
        ("num_vcs=20", "num_vcs", json!({"virtual_channels": 16})),
        (
            "num_vcs=3 routing_function=romm",
            "num_vcs",
            json!({"virtual_channels": 3}),
        ),
        (
            &format!("{DRAGONFLY} num_vcs=3"),
            "num_vcs",
            json!({"virtual_channels": 2}),
        ),
        (
            &format!("{DRAGONFLY} num_vcs=3 routing_function=ugal"),
            "num_vcs",
            json!({"virtual_channels": 4, "waypoint": "router", "ugal_threshold": 30}),
        ),
        (
            "vc_buf_size=5000",
            "vc_buf_size",
            json!({"buffer_flits": 1024}),
        ),
        (
            "internal_speedup=1.7",
            "internal_speedup",
            json!({"input_speedup": 2}),
        ),
        (
            "input_speedup=2 num_vcs=5",
            "input_speedup",
            json!({"input_speedup": 1}),
        ),
        (
            "sw_allocator=max_size",
            "sw_allocator",
            json!({"allocator": "wavefront"}),
        ),
        (
            "vc_allocator=islip(2)",
            "vc_allocator",
            json!({"allocator_iterations": 1}),
        ),
        (
            "routing_delay=3",
            "routing_delay",
            json!({"traversal_cycles": 3}),
        ),
        (
            "st_final_delay=0",
            "st_final_delay",
            json!({"traversal_cycles": 1}),
        ),
        (
            &format!("{CMESH} routing_function=dor"),
            "routing_function",
            json!({"routing": "ordered"}),
        ),
        (
            &format!("{FLATFLY} x=8 use_noc_latency=0"),
            "c",
            json!({"concentration": 4}),
        ),
        (
            "use_read_write=1 num_vcs=16",
            "read_request_end_vc",
            json!({"virtual_channels": 8}),
        ),
        (
            "hold_switch_for_packet=1",
            "hold_switch_for_packet",
            json!({}),
        ),
        ("packet_size={{1,4}}", "packet_size", json!({})),
        ("traffic=randperm", "traffic", json!({})),
        (
            "routing_function=min_adapt",
            "routing_function",
            json!({"routing": "escape"}),
        ),
        ("limit=64", "limit", json!({})),
    ] {
        let run = import(MESH, &format!("{overrides} --json"));
        let report = run
            .warns_only(&[&format!("does not follow {key} = ")])
            .json();
        assert_has(&report["config"]["network"], &expected, overrides);
    }
}

#[test]
fn the_load_is_in_flits() {
    let sizes = "read_request_size=2 write_request_size=2 read_reply_size=6 write_reply_size=6";
    for (overrides, expected) in [
        (
            "",
            json!({"load": 0.3, "arrivals": "bernoulli", "message_bits": {"mean": 192, "sd": 0}}),
        ),
        (
            "packet_size=1",
            json!({"load": 0.05, "message_bits": {"mean": 32, "sd": 0}}),
        ),
        ("injection_rate_uses_flits=1", json!({"load": 0.05})),
        (
            &format!("{REPLIES} {sizes} injection_rate_uses_flits=1"),
            json!({"load": 0.0125, "reply_bits": 192}),
        ),
    ] {
        let report = import(MESH, &format!("{overrides} --json"))
            .succeeds()
            .json();
        assert_has(&report["config"]["traffic"], &expected, overrides);
    }
}

#[test]
fn each_pattern_reaches_the_nodes_that_it_does_in_booksim() {
    let busy = "packet_size=1 injection_rate=0.3";
    for (overrides, source, expected) in [
        ("k=2", 1, vec![0, 1, 2, 3]),
        ("traffic=diagonal", 15, vec![0, 15]),
        ("traffic=asymmetric", 11, vec![3, 11]),
        ("k=2 traffic=background({{0,2}})", 1, vec![1, 3]),
        ("traffic=hotspot({{3,5},{1,2}})", 3, vec![3, 5]),
        ("traffic=badperm_yarc", 9, vec![2, 6, 10, 14]),
        ("traffic=bad_dragon(1)", 15, vec![0, 1]),
        ("traffic=tornado", 7, vec![8]),
        ("traffic=neighbor({2,4})", 5, vec![10]),
        (&format!("{TREE} traffic=neighbor"), 7, vec![8]),
        (&format!("{FLATFLY} n=1 traffic=transpose"), 7, vec![13]),
    ] {
        let (sandbox, _) = simulate(&format!("{busy} {overrides}"));
        let reached = crate::traffic::exported(&sandbox)
            .into_iter()
            .filter(|it| it.source == source);
        let reached = BTreeSet::from_iter(reached.map(|it| it.destination));
        assert_eq!(Vec::from_iter(reached), expected, "{overrides}");
    }
    let traffic =
        |overrides| import(MESH, overrides).succeeds().json()["config"]["traffic"].clone();
    assert_eq!(
        traffic("traffic=hotspot({{3,5},{1,2}}) --json")["hotspot"]["nodes"],
        json!([3, 5, 5])
    );
    let near = json!({"offsets": [0, 1, 7, 8, 9, 55, 56, 57, 63], "share": 0.5});
    assert_eq!(traffic("k=8 traffic=taper64 --json")["map"], near);
}

#[test]
fn every_topology_runs() {
    for overrides in [
        &format!("{CMESH} k=2 {REPLIES} traffic=bitcomp"),
        &format!("{DRAGONFLY} k=1 internal_speedup=1.7 alloc_iters=4"),
        "topology=fly routing_function=dest_tag k=10 n=1",
        "topology=qtree routing_function=nca",
        "topology=tree4 routing_function=nca n=3 num_vcs=1",
    ] {
        let (_, report) = simulate(&format!("{overrides} injection_rate=0.01"));
        let messages = &report["messages"];
        assert!(messages["sent"].as_u64() > Some(0), "{overrides}");
        assert_eq!(messages["delivered"], messages["sent"], "{overrides}");
    }
}

#[test]
fn what_booksim_cannot_run_is_refused_at_its_key() {
    for (overrides, phrase) in [
        ("topology=ring", "`dragonflynew` or `anynet`"),
        ("routing_function=ugal", "on a `mesh`"),
        ("k=1000", "from 1 to 1"),
        ("sw_allocator=fair", "`wavefront`"),
        ("sw_allocator=islip(0)", "1 to 8 iterations"),
        ("vc_alloc_delay=0", "from 1 to 64"),
        (&format!("{CMESH} c=3"), "`xr` times `yr`"),
        (&format!("{DRAGONFLY} n=2"), "1 on a `dragonflynew`"),
        ("traffic=zigzag", "`badperm_yarc`"),
        ("k=3 traffic=shuffle", "power of two"),
        ("traffic=taper64", "64 nodes"),
        ("traffic=tornado({5,2})", "needs a node"),
        ("traffic=tornado({65536,9,65536})", "nodes"),
        ("traffic=bad_dragon(65536)", "nodes"),
        ("traffic=hotspot(16)", "below 16"),
        ("traffic=hotspot({1,0})", "above 0"),
        ("k=2 n=1 traffic=background({{0,1}})", "not left out"),
    ] {
        import(MESH, overrides).fails(2, &[phrase]);
    }
}
