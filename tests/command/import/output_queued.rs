//! `ocube import --router output-queued`.

use super::MESH;
use crate::sandbox::{Run, Sandbox};
use serde_json::{Value, json};

fn import(file: &str, arguments: &str) -> Run {
    super::import(file, &format!("--router output-queued {arguments}"))
}

/// The report for [`MESH`] with `overrides`.
#[track_caller]
fn report(overrides: &str) -> Value {
    import(MESH, &format!("{overrides} --json"))
        .ends(0, &[])
        .json()
}

#[test]
fn the_machine_runs_at_booksim_s_rate_of_packets() {
    let sandbox = Sandbox::new();
    sandbox.write("net.cfg", MESH);
    let printed = sandbox
        .run("import --router output-queued net.cfg")
        .succeeds()
        .stdout;
    sandbox
        .run("import --router output-queued net.cfg -o net.yaml")
        .succeeds();
    assert_eq!(sandbox.read("net.yaml"), printed);
    let report = sandbox.json("sim net.yaml");
    assert_eq!(
        report["config"],
        sandbox.json("import --router output-queued net.cfg")["config"]
    );
    // 16 nodes, and BookSim's default of 7 periods after the warm-up.
    let rate = report["messages"]["measured"].as_f64().unwrap() / (16.0 * 1400.0);
    assert!((rate - 0.05).abs() < 0.005, "{rate}");
    sandbox
        .run("import --router output-queued net.cfg -o net.cfg")
        .fails(2, &["this command reads it"]);
}

#[test]
fn the_study_s_mesh_is_the_imported_one() {
    let study = include_str!("../../../examples/booksim/output-queued/study.yaml");
    let (sandbox, study) = (
        Sandbox::new(),
        serde_saphyr::from_str::<Value>(study).unwrap(),
    );
    sandbox.write("base.yaml", study["base"].to_string());
    let imported = import(include_str!("../../../examples/booksim/mesh.cfg"), "--json");
    let shown = sandbox.json("show base.yaml --set traffic.load=0.2");
    assert_eq!(imported.succeeds().json()["config"], shown);
}

#[test]
fn each_key_finds_its_counterpart() {
    let replies = "use_read_write=1 read_request_size=4 write_request_size=4 read_reply_size=8";
    for (overrides, key, expected) in [
        ("", "/network/shape", json!([4, 4])),
        ("", "/network/queue_words", json!(8)),
        ("", "/network/packet_bits", json!(128)),
        ("", "/traffic/load", json!(0.3)),
        ("", "/run/warmup", json!("600 cycles")),
        (
            "n=1 topology=torus routing_function=dim_order",
            "/network/shape",
            json!([4, 1]),
        ),
        ("k=2 n=5", "/network/topology", json!("cube")),
        (
            "topology=fly routing_function=dest_tag n=3",
            "/network/nodes",
            json!(64),
        ),
        (
            "topology=qtree routing_function=nca n=3",
            "/network/branching",
            json!(4),
        ),
        (
            "routing_function=min_adapt",
            "/network/routing",
            json!("escape"),
        ),
        ("injection_rate_uses_flits=1", "/traffic/load", json!(0.05)),
        (
            "injection_rate={0.1,0.5} classes=2",
            "/traffic/load",
            json!(0.6),
        ),
        (
            "packet_size={{2,10}} packet_size_rate={{3,1}}",
            "/traffic/load",
            json!(0.2),
        ),
        ("traffic=bitrev", "/traffic/pattern", json!("bit-reverse")),
        (
            "traffic=hotspot({{3,5},{1,1}})",
            "/traffic/hotspot/nodes",
            json!([3, 5]),
        ),
        (
            &format!("{replies} write_reply_size=8"),
            "/traffic/reply_bits",
            json!(128),
        ),
        (replies, "/network/virtual_channels", json!(1)),
        ("seed=7", "/run/seed", json!(7)),
    ] {
        assert_eq!(
            report(overrides)["config"].pointer(key),
            Some(&expected),
            "{overrides}"
        );
    }
}

#[test]
fn what_the_machine_does_not_follow_is_listed() {
    let file = "routing_function = dim_order; sw_allocator = islip; num_vc = 4;";
    let lines = [
        "num_vcs = 16: the machine has 8",
        "packet_size = 1: every packet has 3 flits",
        "num_vc = 4: not a key of BookSim 2; did you mean `num_vcs`?",
        "sw_allocator = islip: no counterpart",
    ];
    let run = import(file, "").ends(0, &lines).prints(&lines);
    run.prints(&["topology: torus nodes: 64", "load: 0.1"]);
    assert_eq!(
        report("sim_type=batch")["unmatched"],
        json!([{"key": "sim_type", "value": "batch", "reason": "the load is steady"}])
    );
}

#[test]
fn other_paths_are_listed_only_where_they_load_the_links_differently() {
    let fly = "topology=fly routing_function=dest_tag";
    let torus = "topology=torus routing_function=dim_order";
    let tree = "topology=qtree routing_function=nca n=3";
    for (network, different, cause) in [
        ("k=2 n=6", "shuffle", "highest dimension first"),
        (
            &format!("{fly} n=3"),
            "bitcomp bitrev shuffle transpose",
            "highest digit",
        ),
        (&format!("{fly} n=1"), "", ""),
        (torus, "bitrev shuffle transpose", "halfway round"),
        (tree, "", ""),
        ("k=8", "", ""),
    ] {
        for pattern in [
            "uniform",
            "bitcomp",
            "bitrev",
            "shuffle",
            "transpose",
            "hotspot(1)",
        ] {
            let warnings = report(&format!("{network} traffic={pattern}"))["warnings"].clone();
            let warnings = warnings.as_array().unwrap();
            let count = usize::from(different.contains(pattern));
            assert_eq!(warnings.len(), count, "{network} {pattern}");
            assert!(warnings.iter().all(|it| it.to_string().contains(cause)));
        }
    }
    import(MESH, &format!("{torus} k=10")).warns("halfway round");
}

#[test]
fn what_has_no_counterpart_is_refused_with_what_has() {
    for (overrides, phrase) in [
        ("topology=flatfly", "`mesh`, `torus`, `fly` or `qtree`"),
        ("routing_function=valiant", "`min_adapt` on a `mesh`"),
        ("n=3", "1 or 2"),
        ("k=1000", "from 1 to 1"),
        ("k=-4", "from 2 to"),
        ("traffic=diagonal", "`bitcomp`"),
        ("k=2 n=4 traffic=tornado", "one or two axes"),
        ("k=3 traffic=shuffle", "power of two"),
        ("traffic=hotspot(16)", "below 16"),
        ("injection_rate=0", "more than 0"),
        ("injection_rate=0,1", "a number"),
        ("packet_size={}", "1 or more"),
        ("k", "expected `=`"),
    ] {
        import(MESH, overrides).fails(2, &[phrase]);
    }
    import("k = 4;", "").fails(2, &["BookSim's default routing_function = none"]);
    import("k = 4;\nn = 2\nc = 1;", "").fails(2, &["net.cfg:2", "expected `;`"]);
    import("# title\nk = 4;", "").fails(2, &["net.cfg:1", "`//`"]);
    import("// nothing", "").fails(2, &["sets no key"]);
}
