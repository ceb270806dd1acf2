//! The file that lists an `anynet`.

use crate::sandbox::{Run, Sandbox};
use serde_json::json;

const LINE: &str = "router 0 node 0 node 1 router 5 10\nrouter 5 router 9 3\nrouter 9 router 5 3\nnode 2 router 9\n";

fn with_listing(listing: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("study")).unwrap();
    sandbox.write("study/Links", listing);
    let keys = "topology = anynet; routing_function = min; network_file = Links; num_vcs = 2;";
    sandbox.write("study/net.cfg", keys);
    sandbox
}

fn import(listing: &str) -> Run {
    with_listing(listing).run("import study/net.cfg --json")
}

#[test]
fn a_latency_holds_in_one_direction() {
    let sandbox = with_listing(LINE);
    let report = sandbox.json("import study/net.cfg -o net.yaml");
    let network = &report["config"]["network"];
    assert_eq!(network["edges"], json!([[0, 1, 10], [1, 0, 1], [1, 2, 3]]));
    assert_eq!(network["terminals"], json!([0, 0, 2]));

    let latency = |ends| {
        sandbox.write(
            "one.csv",
            format!("cycle,source,destination,bytes\n10,{ends},4\n"),
        );
        let run = sandbox
            .run("sim net.yaml --set traffic.pattern=trace --set traffic.file=one.csv --json");
        run.json()["message_delay_cycles"]["mean"].as_f64().unwrap()
    };
    // 7 cycles through one router, and 4 and its link for each further one.
    assert_eq!(["0,1", "0,2", "2,0"].map(latency), [7.0, 28.0, 19.0]);
}

#[test]
fn one_router_is_a_crossbar() {
    let report = import("router 3 node 0 node 1 node 2").succeeds().json();
    assert_eq!(report["config"]["network"]["concentration"], 3);
}

#[test]
fn the_way_of_saving_makes_no_difference() {
    let clean = import(LINE).succeeds().stdout;
    for listing in [
        format!("\u{feff}{}", LINE.replace('\n', " \r\n\r\n")),
        LINE.replace(' ', "\t").to_uppercase(),
        format!("// A line.\n{}", LINE.trim_end()),
    ] {
        assert_eq!(import(&listing).succeeds().stdout, clean, "{listing}");
    }
}

#[test]
fn a_wrong_listing_is_refused_at_its_line() {
    for (line, phrase) in [
        ("switch 1 node 3", "expected `router` or `node`"),
        ("router 0 node", "expected a number"),
        ("router", "expected a number"),
        ("router 0 node three", "a whole number"),
        ("router 0 router 9 0", "1 to 1024 cycles"),
        ("router 0 router 9 2 2", "expected `router` or `node`"),
        ("router 0 router 0", "to itself"),
        ("node 3 node 0", "only to a router"),
        ("router 5 node 1", "already on router 0"),
    ] {
        import(&format!("{LINE}{line}")).fails(2, &["Links:5", phrase]);
    }
    import(&format!("{LINE}router 0 node 4")).fails(2, &["has no node 3"]);
    import("").fails(2, &["has no node 0"]);
    import(&format!("{LINE}router 7 node 3")).fails(2, &["no path from router 0 to router 7"]);
    import(&format!("{LINE}router 0 node 3 5")).warns_only(&["a link to a node takes one cycle"]);
    let lost = with_listing(LINE).run("import study/net.cfg network_file=lost");
    lost.fails(2, &["beside the configuration"]);
}
