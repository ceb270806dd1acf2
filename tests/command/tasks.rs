//! Task graphs and their placement.

use crate::sandbox::{Sandbox, sets};
use serde_json::{Value, json};

const MACHINE: &str = "\
network: {nodes: 4, clock: 100 MHz, link_width: 32}
traffic: {pattern: tasks, file: app.tasks, message_bits: 256}
run: {warmup: 2 us, measure: 10 us}
";

const CLEAN: &str = "read filter 300\nfilter write 100\nread log 0.5\n";

fn study(graph: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("machine.yaml", MACHINE);
    sandbox.write("app.tasks", graph);
    sandbox
}

/// The window of [`MACHINE`] is long enough to show a placement, but no more.
const SHORT: &str = "lengthen `run.measure`";

/// `settings` have blanks between them.
#[track_caller]
fn sim(sandbox: &Sandbox, settings: &str) -> Value {
    let run = sandbox.run(&format!("sim machine.yaml --json {}", sets(settings)));
    run.warns_only(&[SHORT]).json()
}

fn nodes(report: &Value) -> Vec<u64> {
    let places = report["tasks"]["placement"].as_array().unwrap().iter();
    places.map(|it| it["node"].as_u64().unwrap()).collect()
}

fn hops(report: &Value) -> f64 {
    report["tasks"]["weighted_hops"].as_f64().unwrap()
}

/// Each task sends to the next, in an order that their numbers do not show.
fn chain(tasks: u32) -> String {
    let flow = |it: u32| format!("{} {} 10\n", it * 7 % tasks, (it + 1) * 7 % tasks);
    (0..tasks - 1).map(flow).collect()
}

#[test]
fn each_flow_offers_its_bandwidth_times_the_scale() {
    let sandbox = study("0 1 300\n0 3 100\n2 2 400\n");
    let long = "--set traffic.scale=2 --set run.measure=1ms --export out.csv";
    let report = sandbox.json(&format!("sim machine.yaml --set run.warmup=0 {long}"));
    assert_eq!(report["outcome"], "ok");
    assert_eq!(hops(&report), (300.0 + 2.0 * 100.0) / 800.0);
    let export = sandbox.read("out.csv");
    for (ends, mbits) in [(",0,1,32,", 600.0), (",0,3,32,", 200.0), (",2,2,32,", 0.0)] {
        let expected: f64 = mbits * 1e3 / 256.0;
        let sent = export.matches(ends).count() as f64;
        assert!(
            (sent - expected).abs() <= 4.0 * expected.sqrt(),
            "{ends}: {sent}"
        );
    }
}

#[test]
fn an_overload_of_any_size_ends_soon_and_names_the_cure() {
    let sandbox = study(CLEAN);
    let [report, vast] = ["1e3", "1e9"]
        .map(|it| sandbox.json(&format!("sim machine.yaml --set traffic.scale={it}")));
    for report in [&report, &vast] {
        assert_eq!(report["outcome"], "saturated");
        assert!(report["cycles"].as_u64() < Some(4 * 1200), "{report}");
    }
    let ratio = vast["offered"].as_f64().unwrap() / report["offered"].as_f64().unwrap();
    assert!((ratio / 1e6 - 1.0).abs() < 0.01, "{ratio}");
    (sandbox
        .run("sim machine.yaml --set traffic.scale=1e3")
        .succeeds())
    .prints(&["gave up", "raise `network.clock`,", "`traffic.scale`"]);
}

#[test]
fn clustering_lays_a_chain_along_neighbours() {
    let sandbox = study(&chain(16));
    for topology in ["cube", "mesh", "torus", "ring"] {
        let network = format!("network.nodes=16 network.topology={topology}");
        let placed = |how| {
            hops(&sim(
                &sandbox,
                &format!("{network} traffic.placement={how}"),
            ))
        };
        assert!(placed("cluster") < 1.1, "{topology}");
        assert!(placed("random") > 1.5, "{topology}");
    }
}

#[test]
fn more_tasks_than_nodes_are_shared_out_evenly() {
    let sandbox = study(&chain(18));
    for how in ["in-order", "random", "cluster"] {
        let report = sim(&sandbox, &format!("traffic.placement={how}"));
        let nodes = nodes(&report);
        let mut held = [0, 1, 2, 3].map(|node| nodes.iter().filter(|&&it| it == node).count());
        held.sort_unstable();
        assert_eq!(held, [4, 4, 5, 5], "{how}");
        assert_eq!(hops(&report) < 0.3, how == "cluster", "{how}");
    }
}

#[test]
fn each_seed_has_its_own_random_placement() {
    let sandbox = study(&chain(9));
    let run = sandbox.run("sim machine.yaml --set traffic.placement=random --seeds 2 --json");
    let runs = &run.warns(SHORT).json()["runs"];
    let alone = sim(&sandbox, "traffic.placement=random run.seed=2");
    assert_ne!(nodes(&runs[0]["report"]), nodes(&alone));
    assert_eq!(nodes(&runs[1]["report"]), nodes(&alone));
    assert_eq!(runs[1]["report"]["digest"], alone["digest"]);
}

#[test]
fn in_order_follows_numbers_or_else_first_mentions() {
    for (graph, expected) in [
        (CLEAN, &[1, 3, 0, 2][..]),
        ("3 1 5\n", &[1, 3]),
        ("# tasks\n4\n\n4 1 5\n", &[0, 1, 2, 3]),
        ("200 100 5\n", &[0, 1]),
        ("% src dst pir\n1 2 5\n%3 0 2\n", &[1, 2]),
        ("fft#2 fft#1 5 # both\n", &[1, 0]),
        ("from,to,bw\n# a,b,1\nfft#2,fft#1,5 # both\n", &[1, 0]),
    ] {
        assert_eq!(nodes(&sim(&study(graph), "")), expected, "{graph}");
    }
}

#[test]
fn a_graph_gives_the_same_run_however_it_was_saved() {
    let result = |graph: &str, warnings: &[&str]| {
        let run = study(graph).run("sim machine.yaml --set traffic.placement=cluster --json");
        let report = run.warns_only(&[warnings, &[SHORT]].concat()).json();
        json!([report["tasks"], report["digest"]])
    };
    let expected = result(CLEAN, &[]);
    for text in [
        format!("\u{feff}4\r\n{}", CLEAN.replace('\n', " # a flow\r\n")),
        format!("Our own filter\nsrc dst bandwidth (MBit/s)\n{CLEAN}"),
        format!(
            "From,To,Bandwidth (Mbit/s)\n,,\n{}",
            CLEAN.replace(' ', ", ")
        ),
        "read;log;0,5\nfilter;write;100\nREAD;Filter;0.3 Gbit/s\n".into(),
        "read filter 300\nﬁlter. write 100\nｒead log 0.5\n".into(),
        "Mbps,note,dst,src\n300,,filter,read\n100,,write,filter\n.5,,log,read\n".into(),
    ] {
        assert_eq!(result(&text, &[]), expected, "{text}");
    }
    for (top, tail, warning) in [
        ("Our own filter\n", "", "title: `Our own filter` on line 1"),
        ("3", "", "not used, since the flows name 4"),
        ("4 3", "", "taken to count the others"),
        ("src dst rate note", " x", "not used: `note`"),
        ("src dst rate kbit/s", "", "not used: `kbit/s`"),
        ("# all in MB/s", "", "the unit `MB/s` is not used"),
        ("# Gbps, not Mbps", "", "the unit `Gbps` is not used"),
        (
            "Load [flits/cycle]\nsrc dst bw",
            "",
            "the unit `flits/cycle`",
        ),
        (
            "# 4 MB of rgb/yuv, in Mbit/s",
            " # bytes per second",
            "`bytes`",
        ),
        ("SRC DST BANDWIDTH_MBPS", "", "taken to be in Mbit/s"),
    ] {
        let text = format!("{top}\n{}", CLEAN.replace('\n', &format!("{tail}\n")));
        assert_eq!(result(&text, &[warning]), expected, "{text}");
    }
}

#[test]
fn tasks_that_are_all_named_after_nodes_go_on_those() {
    let sandbox = study(CLEAN);
    let graph = sets("network.topology=graph network.edges_file=chip.csv");
    for (last, warning, expected) in [
        ("log", "`log` is 3", [2, 3, 1, 0]),
        ("disk", "no node is called `log`", [1, 3, 0, 2]),
    ] {
        sandbox.write(
            "chip.csv",
            format!("Write,read\nread,filter\nfilter,{last}\n"),
        );
        let run = sandbox.run(&format!("sim machine.yaml --json {graph}"));
        assert_eq!(nodes(&run.warns(warning).json()), expected);
    }
}

#[test]
fn a_stale_count_of_tasks_draws_a_warning() {
    let run = study("3\n1 2 4\n1 3 4\n1 4 4\n").run("sim machine.yaml --json");
    let report = run.warns_only(&["a flow names task 4", SHORT]).json();
    assert_eq!(nodes(&report), [0, 1, 2, 3]);
}

#[test]
fn names_that_another_encoding_may_have_merged_draw_a_warning() {
    let sandbox = study("");
    sandbox.write("app.tasks", b"K\xf6ln K\xe5ln 5\n");
    sandbox.run("show machine.yaml").warns_only(&["not UTF-8"]);
}

#[test]
fn a_bad_graph_is_told_its_line_and_the_cause() {
    for (graph, line, cause) in [
        ("0 1 5\n1 2\n", ":2:1", "needs 3 values, but has 2"),
        ("0,1,2,5\n", ":1:1", "needs 3 values, but has 4"),
        ("a b 3OO\nb c 1\n", ":1:1", "it needs a bandwidth"),
        ("0 1 5\n1 2 -5\n", ":2:1", "zero or more"),
        ("0 1 5\n1 2 inf\n", ":2:1", "must be a number"),
        ("0 1 5\nl 2 5\n", ":2:1", "`l` is unlike `0`"),
        ("0 5 3\n2 0 4\n1 1 0\n", ":1:1", "an adjacency matrix"),
        ("from,to,bandwidth_MBps\n0,1,5\n", ":1:1", "wrong unit"),
        ("from to bandwidth (MB/s)\n0 1 5\n", ":1:1", "wrong unit"),
        ("# from to bw [GB/s]\n0 1 5\n", ":1:3", "wrong unit"),
        ("from,to,bandwidth_Gbps\n0,1,5\n", ":1:1", "in Mbit/s"),
        ("99999999999\n0 2 5\n", ":1:1", "the limit is 65536"),
        ("from,to,bandwidth (MB/s)\n0,1,5\n", ":1:1", "in Mbit/s"),
        ("0 1 0\n", "", "holds no flow"),
        ("", "", "holds no flow"),
    ] {
        study(graph)
            .run("sim machine.yaml")
            .fails(2, &[&format!("app.tasks{line}"), cause]);
    }
}

#[test]
fn a_file_places_every_task_once() {
    const PLACES: &str = "read 3\nfilter 0\nwrite 0\nlog 2\n";
    let (sandbox, setting) = (study(CLEAN), "traffic.placement_file=places.csv");
    for text in [
        PLACES,
        "Plan B\r\nNode;Task\r\n2;LOG\r\n0;write\r\n0;filter\r\n3;read",
    ] {
        sandbox.write("places.csv", text);
        assert_eq!(nodes(&sim(&sandbox, setting)), [0, 2, 3, 0]);
    }
    sandbox.write(
        "places.csv",
        format!("task node x\n{}", PLACES.replace('\n', " 1\n")),
    );
    (sandbox.run(&format!("show machine.yaml --set {setting}")))
        .warns_only(&["a column of `places.csv` is not used: `x`"]);
    for (bad, cause) in [
        ("", "gives the task `log` no node"),
        ("lgo 2", "did you mean `log`?"),
        ("log 4", "below 4, which is `network.nodes`"),
        ("read 2", "`read` is placed twice"),
    ] {
        sandbox.write("places.csv", PLACES.replace("log 2", bad));
        sandbox
            .run(&format!("sim machine.yaml --set {setting}"))
            .fails(2, &["places.csv", cause]);
    }
}
