//! The input-queued router through the command: its keys, and the tools that look into a run.

use crate::sandbox::{Sandbox, sets};
use serde_json::json;

const SMALL: &str = "network: {router: input-queued, topology: mesh, nodes: 4, clock: 1 GHz}
traffic: {pattern: uniform, message_bits: 64, load: 0.2}
run: {warmup: 100 cycles, measure: 1500 cycles}";

fn small() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("small.yaml", SMALL);
    sandbox.write("bare.yaml", SMALL.lines().next().unwrap());
    sandbox
}

#[test]
fn what_cannot_be_built_is_refused_with_its_key() {
    let sandbox = small();
    for (assignments, key, expected) in [
        (
            "link_width=48",
            "link_width",
            "a multiple of 32 from 32 to 512",
        ),
        ("virtual_channels=17", "virtual_channels", "from 1 to 16"),
        ("buffer_flits=0", "buffer_flits", "from 1 to 1024"),
        (
            "input_speedup=3",
            "input_speedup",
            "a divisor of the 4 virtual channels",
        ),
        ("allocator_iterations=2", "allocator_iterations", "`islip`"),
        ("link_latency=0cycles", "link_latency", "from 1 to 1024"),
        (
            "link_latency=1.5cycles",
            "link_latency",
            "a whole number of cycles",
        ),
        ("concentration=3", "nodes", "a multiple of the 3 terminals"),
        ("concentration=0", "concentration", "from 1 to"),
        ("concentration=2", "nodes", "2 times the number of routers"),
        ("shape=[2,2,2]", "shape", "whose product is the 4 routers"),
        (
            "nodes=8 concentration=2 shape=[3,2]",
            "shape",
            "the 4 routers",
        ),
        ("nodes=112 concentration=28", "concentration", "32 ports"),
        ("tile=[4]", "tile", "one number for each dimension"),
        (
            "topology=fat-tree branching=3",
            "nodes",
            "a power of the branching 3",
        ),
        (
            "topology=flattened-butterfly nodes=1024",
            "nodes",
            "63 ports",
        ),
        (
            "topology=flattened-butterfly nodes=65536 shape=[65536]",
            "nodes",
            "65535 links",
        ),
        (
            "topology=dragonfly nodes=70",
            "nodes",
            "of the 8 nodes of a group, up to 72",
        ),
        (
            "topology=torus routing=odd-even",
            "routing",
            "a mesh of two dimensions",
        ),
        ("topology=torus routing=romm", "routing", "needs a mesh"),
        ("topology=ring routing=valiant", "routing", "a dragonfly"),
        (
            "router=output-queued routing=ugal",
            "routing",
            "`network.router: input-queued`",
        ),
        (
            "router=output-queued concentration=4",
            "concentration",
            "`input-queued`",
        ),
    ] {
        let keys = assignments.split(' ').map(|it| format!("network.{it}"));
        let run = sandbox.run(&format!(
            "show small.yaml {}",
            sets(&Vec::from_iter(keys).join(" "))
        ));
        run.fails(2, &[&format!("`network.{key}` cannot be"), expected]);
    }
}

#[test]
fn what_needs_this_router_chooses_it_and_show_gives_the_same_machine() {
    let sandbox = Sandbox::new();
    for (assignments, nodes) in [
        ("network.topology=dragonfly", 72),
        ("network.topology=dragonfly network.concentration=4", 1056),
        ("network.topology=dragonfly network.nodes=342", 342),
        (
            "network.topology=mesh network.shape=[2,3,2] network.concentration=2",
            24,
        ),
        ("network.topology=mesh network.routing=valiant", 64),
    ] {
        let shown = sandbox
            .run(&format!("show ecube {}", sets(assignments)))
            .succeeds();
        sandbox.write("shown.yaml", &shown.stdout);
        assert_eq!(
            sandbox.run("show shown.yaml").succeeds().stdout,
            shown.stdout
        );
        shown.prints(&[&format!("nodes: {nodes} "), "router: input-queued"]);
    }
}

#[test]
fn a_followed_message_shows_each_link_between_routers() {
    let sandbox = small();
    sandbox.write("one.csv", "cycle,source,destination,bytes\n100,0,7,12\n");
    let machine = "network.nodes=8 network.concentration=2 network.link_latency=3cycles traffic.pattern=trace traffic.file=one.csv";
    let report = sandbox.json(&format!("sim bare.yaml --follow 0 {}", sets(machine)));
    let hops = report["follow"]["hops"].as_array().unwrap().iter();
    let hops: Vec<_> = hops
        .map(|it| json!([it["from"], it["to"], it["start"], it["end"]]))
        .collect();
    // The interface's link and a router take 6 cycles, and a long link and a router 7.
    assert_eq!(
        hops,
        [
            json!(["router_0", "router_1", 106, 108]),
            json!(["router_1", "router_3", 113, 115])
        ]
    );
    assert_eq!(
        (
            &report["mean_hops"],
            &report["message_delay_cycles"]["mean"]
        ),
        (&json!(2.0), &json!(23.0))
    );
}

#[test]
fn a_deadlock_is_certified_found_and_recorded() {
    let (sandbox, ring) = (
        small(),
        "network.topology=torus network.nodes=8 network.shape=[8] network.virtual_channels=1",
    );
    let machine = format!(
        "small.yaml {}",
        sets(&format!(
            "{ring} network.buffer_flits=2 traffic.message_bits=512 traffic.load=1"
        ))
    );
    sandbox
        .run(&format!("check {machine}"))
        .ends(3, &["needs 2 virtual channels"])
        .prints(&["router_0"]);
    let run = sandbox
        .run(&format!("sim {machine}"))
        .ends(3, &["deadlock: "]);
    let options = run
        .stdout
        .lines()
        .find(|line| line.contains("--vcd deadlock.vcd"))
        .unwrap();
    sandbox
        .run(&format!(
            "sim {machine} {}",
            options.trim().replace('\'', "")
        ))
        .ends(3, &["deadlock: "]);
    let waves = sandbox.read("deadlock.vcd");
    assert!(waves.contains("head_destination") && waves.contains("occupancy"));

    // Each of eight packets holds its first link, and waits for its neighbour's.
    let rows = (0..8).map(|node| format!("0,{node},{},64\n", (node + 3) % 8));
    sandbox.write(
        "ring.csv",
        "cycle,source,destination,bytes\n".to_owned() + &rows.collect::<String>(),
    );
    let trace = sets(&format!(
        "{ring} network.buffer_flits=2 traffic.pattern=trace traffic.file=ring.csv"
    ));
    let run = sandbox.run(&format!(
        "sim bare.yaml {trace} --follow 0 --html ring.html"
    ));
    run.ends(3, &["deadlock: "])
        .prints(&["never arrived", "router_0 router_1"]);
    assert_eq!(sandbox.read("ring.html").matches("#8ec5ff").count(), 8);
}

#[test]
fn waves_and_the_page_show_routers_and_their_buffers() {
    let sandbox = small();
    let cube = sets("network.nodes=16 network.shape=[2,2,2] network.concentration=2");
    sandbox
        .run(&format!(
            "sim small.yaml {cube} --vcd run.vcd --to 50cycles --html run.html"
        ))
        .succeeds();
    let (waves, page) = (sandbox.read("run.vcd"), sandbox.read("run.html"));
    for name in [
        "node_15",
        "router_7",
        "s_axis_tvalid",
        "credits",
        "occupancy",
        "active",
    ] {
        assert!(waves.contains(name), "{name}");
    }
    assert_eq!(
        page.matches("<title>router_").count(),
        8 + 24,
        "routers and links"
    );
    assert!(page.contains("Occupancy of the input buffers") && !page.contains("node_"));
}

#[test]
fn limits_that_would_mislead_are_warned_of() {
    let sandbox = small();
    for (assignments, warning) in [
        (
            "network.virtual_channels=1 traffic.load=0.1",
            "at most 0.500 of a link's rate",
        ),
        (
            "network.link_latency=50cycles traffic.load=0.1",
            "raise `network.buffer_flits` to 105",
        ),
    ] {
        sandbox
            .run(&format!("sim small.yaml {}", sets(assignments)))
            .warns(warning);
    }
    let wide = sets("network.router=input-queued network.link_width=64");
    sandbox
        .run(&format!("show computer {wide}"))
        .warns_only(&["each flit of 64 bits carries one word"]);
    let mixed = sets("network.router=input-queued network.interleave=true");
    for preset in ["computer", "objects"] {
        sandbox
            .run(&format!("sim {preset} {mixed}"))
            .fails(2, &["`network.interleave`"]);
    }
}

#[test]
fn a_load_brings_windows_in_cycles_and_the_first_cycle_is_as_any_other() {
    let sandbox = small();
    let short = sets("network.router=input-queued traffic.load=0.1 run.warmup=5cycles");
    let shown = sandbox.run(&format!("show ecube {short}"));
    shown.prints(&["warmup: 5", "measure: 10000 cycles"]);

    sandbox.write(
        "two.csv",
        "cycle,source,destination,bytes\n0,0,1,4\n100,0,1,4\n",
    );
    let trace = sets("traffic.pattern=trace traffic.file=two.csv");
    let delays = &sandbox.json(&format!("sim bare.yaml {trace}"))["message_delay_cycles"];
    assert_eq!([&delays["mean"], &delays["max"]], [12.0, 12.0]);
}

#[test]
fn a_narrow_link_is_busy_for_every_phit() {
    let pair = "network.topology=graph network.nodes=2 network.edges=[[0,1,1,8]] traffic.load=0.1";
    let report = small().json(&format!("sim small.yaml {}", sets(pair)));
    let [busy, flits] = ["port_active_pct", "throughput"].map(|it| report[it].as_f64().unwrap());
    assert!((busy / 100.0 - 4.0 * flits).abs() < 0.02, "{busy}, {flits}");
    assert_eq!(
        (&report["ideal_load"], &report["mean_hops"]),
        (&json!(0.25), &json!(1.0))
    );
}

#[test]
fn a_message_to_its_sender_loads_a_butterfly() {
    let fly = "network.topology=fly network.nodes=8 traffic.pattern=bit-reverse traffic.load=0.8";
    let report = small().json(&format!("sim small.yaml {}", sets(fly)));
    assert_eq!(report["ideal_load"], 0.5);
    assert!((report["throughput"].as_f64().unwrap() - 0.5).abs() < 0.01);
}

#[test]
fn generators_send_a_word_in_each_wide_flit() {
    let keys = "network.router=input-queued network.nodes=4 network.link_width=128 node.kind=generator generator.messages=15";
    let run = Sandbox::new().run(&format!("sim ecube {}", sets(keys)));
    run.warns_only(&["carries one word"])
        .prints(&["PASS", "156.25 kHz"]);
}
