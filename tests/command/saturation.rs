//! The verdict on saturation, the search for it, and the theory beside both.

use crate::sandbox::{Sandbox, sets};
use serde_json::Value;

/// Two nodes with 32 wires between them, at 1 GHz.
const PAIR: &str = "\
network: {nodes: 2, link_width: 32, clock: 1 GHz}
traffic: {pattern: uniform, load: 0.9, message_bits: 256}
run: {warmup: 2 us, measure: 100 us}
";

fn with_pair() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pair.yaml", PAIR);
    sandbox
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// Each node has its own link, so this is an M/D/1 queue in front of a fixed delay.
#[test]
fn a_lone_flow_waits_as_pollaczek_and_khinchine_say() {
    let report = with_pair().json("sim pair.yaml --set traffic.load=0.8 --set run.measure=500us");
    assert_eq!(
        [
            &report["outcome"],
            &report["backlog"],
            &report["bottleneck"]
        ],
        ["ok", "steady", "link node_0 -> node_1"]
    );
    assert_eq!([&report["ideal_load"], &report["mean_hops"]], [1.0, 1.0]);
    let delay = &report["message_delay_cycles"];
    let wait = number(&delay["mean"]) - number(&delay["min"]);
    assert!((wait / (10.0 * 0.8 / 0.4) - 1.0).abs() < 0.05, "{wait}");
    assert_eq!(report["packet_delay_cycles"], *delay);
}

#[test]
fn the_readable_report_suits_its_unit_and_rows_to_the_run() {
    let sandbox = with_pair();
    let open = sandbox.run("sim pair.yaml").succeeds().prints(&[
        "Ideal load 1.000 fills the link node_0 -> node_1",
        "Source throughput",
        "Message, ns",
        "Message, cycles",
    ]);
    for meaningless in ["Processor active", "Packet delay"] {
        assert!(!open.stdout.contains(meaningless), "{}", open.stdout);
    }
    let closed = sandbox.run("sim small.yaml --set network.clock=1MHz");
    let closed = closed
        .succeeds()
        .prints(&["Processor active", "Packet, us"]);
    assert!(!closed.stdout.contains("Offered load"), "{}", closed.stdout);
}

#[test]
fn a_setting_that_cannot_fill_a_link_gives_its_ceiling() {
    let sandbox = with_pair();
    for (keys, cause) in [
        (
            "network.link_width=16 network.ram_width=16",
            "`network.ram_width` is 16",
        ),
        ("network.input_buffer=1", "`network.input_buffer`"),
        (
            "network.switching=wormhole network.queue_words=2",
            "`network.queue_words` is too small to keep it busy; 6 is enough",
        ),
        ("network.switching=circuit", "set up its circuit"),
    ] {
        let sim = format!("sim pair.yaml --set traffic.load=2 {} --json", sets(keys));
        let report = sandbox.run(&sim).warns_only(&[cause]).json();
        let warning = report["warnings"][0].as_str().unwrap();
        let ceiling: f64 = (warning.split(' ').find_map(|it| it.parse().ok())).unwrap();
        let reached = number(&report["throughput"]);
        assert!(
            (reached / ceiling - 1.0).abs() < 0.01,
            "{reached}: {warning}"
        );
    }
}

/// A packet of 10 cycles is held up for 12 more. A circuit takes 16 cycles beside its 8 words.
#[test]
fn slow_receivers_and_circuits_lower_the_ideal_load() {
    for (keys, ideal, bottleneck) in [
        (
            "traffic.stall.fraction=0.6 traffic.stall.nodes=[1]",
            10.0 / 22.0,
            "ejection port of node_1",
        ),
        (
            "network.switching=circuit",
            8.0 / 24.0,
            "injection port of node_0",
        ),
    ] {
        let sim = format!("sim pair.yaml --set traffic.load=1 {} --json", sets(keys));
        let report = with_pair().run(&sim).json();
        assert_eq!(report["bottleneck"], bottleneck);
        assert!((number(&report["ideal_load"]) - ideal).abs() < 1e-9);
        let reached = number(&report["source_throughput"]["min"]);
        assert!((reached / ideal - 1.0).abs() < 0.02, "{keys}: {reached}");
    }
}

#[test]
fn hops_are_those_of_packets_and_a_trace_is_told_of_a_unit_in_its_comment() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "trace.csv",
        "# sizes in flits\ncycle,src,dst,size\n0,0,1,288\n0,0,7,32\n",
    );
    let keys = sets("network.nodes=8 traffic.pattern=trace traffic.file=trace.csv");
    let run = sandbox.run(&format!("sim ecube --json {keys}"));
    let report = run.warns_only(&["the unit `flits` is not used"]).json();
    assert_eq!([&report["mean_distance"], &report["mean_hops"]], [2.0, 1.2]);
}

#[test]
fn a_sweep_marks_the_points_that_are_undecided() {
    let sandbox = with_pair();
    let study = "base: pair.yaml\nset: {traffic.load: 0.5}\nvary: {run.measure: [100 ns, 20 us]}";
    sandbox.write("study.yaml", study);
    let run = sandbox.run("sweep study.yaml -o out");
    run.warns_only(&["too short to tell"])
        .prints(&["undecided"]);
    let table = sandbox.read("out/results.csv");
    let last_column = table.lines().map(|row| row.rsplit(',').next().unwrap());
    assert!(
        last_column.eq(["backlog", "undecided", "steady"]),
        "{table}"
    );
    assert!(sandbox.read("out/index.html").contains(">undecided</td>"));
    let plot = sandbox.read("out/message_delay_us-by-measure.svg");
    assert!(plot.contains("undecided"));
}

#[test]
fn a_window_that_cannot_tell_names_its_key() {
    let sandbox = with_pair();
    let short = sandbox.run("sim pair.yaml --set run.measure=100ns --json");
    let short = short
        .warns_only(&["too short to tell"])
        .warns("`run.measure`");
    assert_eq!(short.json()["backlog"], "undecided");

    sandbox.write("tiny.txt", "0 1 0.002\n");
    let tasks = sets("network.nodes=2 traffic.pattern=tasks traffic.file=tiny.txt");
    (sandbox.run(&format!("sim ecube {tasks}")))
        .warns_only(&["no message was created"])
        .warns("lengthen `run.measure` or raise `traffic.scale`");
}

#[test]
fn the_search_lengthens_a_window_that_is_too_short() {
    let keys = sets("run.warmup=0 run.measure=10ns traffic.message_bits=1024");
    let search = with_pair().json(&format!("saturation pair.yaml {keys}"));
    let load = number(&search["saturation_load"]);
    assert!((0.96..1.0).contains(&load), "{search}");
    assert_eq!(search["ideal_load"], 1.0);
    let trials = search["trials"].as_array().unwrap();
    let found = trials.iter().find(|it| it["load"] == load).unwrap();
    assert!((number(&found["throughput"]) / load - 1.0).abs() < 0.02);
}

#[test]
fn ordered_routing_on_a_graph_shows_its_detours_and_their_cost() {
    let sandbox = with_pair();
    let edges = (0..64).map(|node| {
        let (east, north) = (node / 8 * 8 + (node + 1) % 8, (node + 8) % 64);
        format!("{node} {east}\n{node} {north}\n")
    });
    sandbox.write("torus.txt", edges.collect::<String>());
    let keys = "network.nodes=64 network.topology=graph network.edges_file=torus.txt \
        traffic.load=0.05 run.measure=20us";
    let sim = format!("sim pair.yaml {} --json", sets(keys));
    let report = (sandbox.run(&sim).warns_only(&["crowds this graph"])).json();
    let [distance, hops] = ["mean_distance", "mean_hops"].map(|key| number(&report[key]));
    assert!((distance - 256.0 / 63.0).abs() < 0.06 && hops > distance + 0.4);

    let escape = sandbox.run(&format!("{sim} --set network.routing=escape"));
    let escape = escape.succeeds().json();
    assert!(escape["ideal_load"].is_null() && number(&escape["mean_hops"]) < distance + 0.1);
}

/// A link has 32,000 Mbit/s, of which headers take a fifth.
#[test]
fn a_task_graph_is_saturated_once_its_headroom_is_spent() {
    let sandbox = with_pair();
    sandbox.write("flows.txt", "0 1 6400\n1 0 100\n");
    let keys = "network.nodes=2 network.link_width=32 network.clock=1GHz traffic.pattern=tasks \
        traffic.file=flows.txt traffic.message_bits=256 run.warmup=2us run.measure=50us";
    for (scale, headroom, outcome) in [(1, 4.0, "ok"), (5, 0.8, "saturated")] {
        let sim = format!("sim ecube {} --set traffic.scale={scale}", sets(keys));
        let report = sandbox.json(&sim);
        assert!((number(&report["tasks"]["headroom"]) - headroom).abs() < 1e-9);
        assert_eq!(report["outcome"], outcome);
    }
}
