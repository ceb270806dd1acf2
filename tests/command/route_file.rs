//! `routing: table`, and the file that it reads.

use crate::sandbox::{Run, Sandbox, sets};
use serde_json::Value;

const MESH: &str = "network.topology=mesh network.shape=[3,2]";
const RING: &str = "network.topology=ring network.chord=0 network.nodes=4";
const INPUT_QUEUED: &str = "network.router=input-queued";
const HEADER: &str = "router,destination,next\n";
const MACHINE: &str = "\
network: {routing: table, routing_file: routes.csv, link_width: 32, clock: 100 MHz}
traffic: {pattern: uniform, load: 0.05, message_bits: 64}
run: {warmup: 200 cycles, measure: 2000 cycles}
";

/// Holds [`MACHINE`] and its table.
fn table(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("machine.yaml", MACHINE);
    sandbox.write("routes.csv", text);
    sandbox
}

fn run(sandbox: &Sandbox, command: &str, keys: &str) -> Run {
    sandbox.run(&format!("{command} machine.yaml {}", sets(keys)))
}

/// Dimension order on [`MESH`], with each route written by `row` from the router, the destination,
/// the next router and the link.
fn dimension_order(row: impl Fn([usize; 4]) -> String) -> String {
    let pairs = (0..6).flat_map(|router| (0..6).map(move |to| (router, to)));
    let route = |(router, to): (usize, usize)| match (to % 3).cmp(&(router % 3)) {
        std::cmp::Ordering::Greater => [router, to, router + 1, 0],
        std::cmp::Ordering::Less => [router, to, router - 1, 1],
        _ if to > router => [router, to, router + 3, 2],
        _ => [router, to, router - 3, 3],
    };
    pairs
        .filter(|(router, to)| router != to)
        .map(route)
        .map(row)
        .collect()
}

fn plain() -> String {
    dimension_order(|[router, to, next, _]| format!("{router},{to},{next}\n"))
}

/// Every dependency between channels, which tells one routing from another.
#[track_caller]
fn drawing(text: &str, keys: &str) -> String {
    let sandbox = table(text);
    run(&sandbox, "check --dot graph.dot", keys).ends(0, &[]);
    let drawing = sandbox.read("graph.dot");
    drawing.lines().filter(|line| line.contains("->")).collect()
}

#[track_caller]
fn delivered(sandbox: &Sandbox, keys: &str) -> Value {
    let report = run(sandbox, "sim --json", keys).ends(0, &[]).json();
    assert_eq!(report["messages"]["delivered"], report["messages"]["sent"]);
    assert!(report["messages"]["measured"].as_u64() > Some(50));
    report
}

#[test]
fn a_table_of_dimension_order_runs_as_ordered_routing_does_on_both_routers() {
    let sandbox = table(&plain());
    for router in ["", INPUT_QUEUED] {
        let [own, built_in] = ["table", "ordered"].map(|routing| {
            delivered(
                &sandbox,
                &format!("{MESH} {router} network.routing={routing}"),
            )
        });
        assert!(own["message_delay_cycles"].is_object());
        assert_eq!(
            own["message_delay_cycles"], built_in["message_delay_cycles"],
            "{router}"
        );
    }
}

#[test]
fn a_table_gives_the_same_routing_however_it_is_written() {
    let expected = drawing("", &format!("{MESH} network.routing=ordered"));
    assert!(expected.contains("->"));
    let below =
        |header: &str, row: fn([usize; 4]) -> String| format!("{header}\n{}", dimension_order(row));
    fn place(router: usize) -> String {
        format!("\"({}, {})\"", router % 3, router / 3)
    }
    for text in [
        plain(),
        format!(
            "\u{feff}XY routing, for a mesh\r\n\r\n{HEADER}0,0,-1\n1,1,\n{}",
            plain()
        ),
        format!("Knoten,Ziel,Weiter\n{}", plain()),
        below(
            "Routes of 6 routers\nNext Hop;Dest;Current",
            |[r, d, n, _]| format!("{n}.0;{d};{r}\n"),
        ),
        below("# router destination port", |[r, d, _, l]| {
            format!("{r} {d} {l}.000000e+00\n")
        }),
        below(",from,to,next_hop", |[r, d, n, _]| {
            format!("{},{r},{d},[{n}]\n", 6 * r + d)
        }),
        below("node\tdst\tdirection", |[r, d, _, l]| {
            format!("{r}\t{d}\t{}\n", ["E", "west", "+y", "South"][l])
        }),
        below("router,destination,next,link,vc", |[r, d, n, l]| {
            format!("{r},{d},{n},{l},nan\n")
        }),
        below(HEADER, |[r, d, n, _]| {
            format!("{},{},{}\n", place(r), place(d), place(n))
        }),
        format!(
            "{HEADER}*,*,east\n*,0 3,west\n2 5,0 to 5,west\n0,3,3\n1,4,4\n2,5,5\n3,0,0\n4,1,1\n5,2,2\n"
        ),
    ] {
        println!("{text}");
        assert_eq!(drawing(&text, MESH), expected);
    }
}

#[test]
fn several_rows_or_a_list_give_a_choice() {
    let square = "network.topology=mesh network.shape=[2,2]";
    let fixed = "0,*,1\n0,2,2\n1,*,0\n1,3,3\n2,*,3\n2,0,0\n3,*,2\n3,1,1\n";
    let [rows, list] = ["0,3,1\n0,3,2\n", "0,3,\"[1, 2]\"\n"].map(|more| format!("{fixed}{more}"));
    assert_eq!(drawing(&rows, square), drawing(&list, square));
    let turns = |text: &str| drawing(text, square).matches("->").count();
    assert_eq!((turns(fixed), turns(&rows)), (4, 5));
    delivered(&table(&rows), &format!("{square} {INPUT_QUEUED}"));
}

#[test]
fn a_table_that_can_deadlock_is_run_and_its_cycle_is_printed() {
    let sandbox = table("router,destination,link\n*,*,0\n");
    run(&sandbox, "check", RING)
        .ends(3, &["deadlock"])
        .prints(&["cycle"]);
    // One way round a ring of four, the others are 1, 2 and 3 links away.
    let hops = delivered(&sandbox, RING)["mean_hops"].as_f64().unwrap();
    assert!((hops - 2.0).abs() < 0.2, "{hops}");
}

#[test]
fn a_row_can_depend_on_how_the_packet_came() {
    let by_router = "router,destination,from,link,vc\n*,*,,0,1\n*,*,local,0,0\n";
    run(&table(by_router), "check", RING).ends(3, &["deadlock"]);
    let dateline = "router,destination,in_vc,link,vc\n*,*,,0,0\n*,*,1,0,1\n3,*,,0,1\n";
    let by_neighbour = "router,destination,from,next,vc\n\
                        0,*,local,1,0\n0,*,3,1,1\n1,*,,2,0\n1,2,0,2,1\n2,*,,3,0\n3,*,,0,1\n";
    for text in [dateline, by_neighbour] {
        for router in ["", INPUT_QUEUED] {
            run(&table(text), "check", &format!("{RING} {router}")).succeeds();
        }
    }
    let keys = format!("{RING} network.virtual_channels=1");
    run(&table(dateline), "check", &keys).fails(2, &["at least 2", "routes.csv:3:1"]);
}

#[test]
fn only_the_escape_channels_need_be_free_of_cycles() {
    // Channel 0 keeps to the line from 0 to 3, and channel 1 goes forwards round the ring.
    let escapes = "0,1-3,1,0\n1,0,0,0\n1,2-3,2,0\n2,0-1,1,0\n2,3,3,0\n3,0-2,2,0\n";
    let shortcuts = "0,2,1,0 1,local\n1,3,2,0 1,local\n2,0,1,0,local\n2,0,3,1,local\n3,0,0,1,2\n\
                     3,0,2,0,2\n3,1,2,0,local\n3,1,0,1,local\n0,1,1,0 1,3\n1,2,2,0 1,0\n2,3,3,0 1,1\n";
    let text = format!("router,destination,next,vc,from\n{escapes}{shortcuts}");
    let with_escape = format!("{RING} network.escape_channels=1");
    run(&table(&text), "check", RING).ends(3, &["deadlock"]);
    let verdict = run(&table(&text), "check --json", &with_escape)
        .succeeds()
        .json();
    assert_eq!(verdict["verdict"], "escape");
    let trapped = table(&text.replace("3,0,2,0,2\n", ""));
    run(&trapped, "check", &with_escape).fails(2, &["router 3 for 0 is allowed no escape channel"]);
    let all = format!("{RING} network.escape_channels=2");
    run(&table(&text), "check", &all).fails(2, &["must be less than 2"]);
}

#[test]
fn routers_may_be_named_and_only_those_with_terminals_are_destinations() {
    let sandbox =
        table("router,destination,next\n*,*,hub\nhub,CPU,cpu\nhub,main memory,main memory\n");
    sandbox.write("edges.csv", "cpu,hub\nhub,main memory\n");
    let graph = "network.topology=graph network.edges_file=edges.csv";
    delivered(
        &sandbox,
        &format!("{graph} network.switches=1 network.concentration=2"),
    );
    sandbox.write("routes.csv", "*,*,hub\nhub,cpu,cpu\n");
    run(&sandbox, "check", graph).fails(2, &["at router 1 (`hub`) for 2 (`main memory`)"]);
}

#[test]
fn a_tree_needs_rows_only_for_its_switches() {
    let tree = "network.topology=tree network.branching=2 network.nodes=4";
    let text =
        "router,destination,link\n*,*,2\n4,0,0\n4,1,1\nswitch_1,2,0\n5,3,1\n6,0-1,0\n6,2-3,1\n";
    for router in ["", INPUT_QUEUED] {
        delivered(&table(text), &format!("{tree} {router}"));
    }
    let astray = table(&text.replace("5,3,1", "5,3,0"));
    run(&astray, "sim", tree).fails(
        2,
        &["routes.csv:6:1", "sent to node 2, which passes nothing on"],
    );
}

#[test]
fn a_bad_table_is_told_its_line_and_the_cause() {
    let with = |old: &str, new: &str| format!("{HEADER}{}", plain().replacen(old, new, 1));
    let first = |row: &str| with("0,1,1\n", &format!("{row}\n"));
    for (text, line, cause) in [
        (
            with("1,2,2\n", ""),
            ":3:1",
            "no row for a packet at router 1 for 2",
        ),
        (
            first("0,1,4"),
            ":2:1",
            "router 0 has no link to 4, only to 1, 3",
        ),
        (
            first("0,1,west"),
            ":2:1",
            "router 0 has no link 1, only 0, 2",
        ),
        (first("0,1,0"), ":2:1", "must leave router 0"),
        (first("0,1,"), ":2:1", "which way a packet leaves"),
        (
            first("6,1,1"),
            ":2:1",
            "below 6, since numbers start from 0",
        ),
        (
            first("0,4-Jul,1"),
            ":2:1",
            "a range such as `4-7` or `4 to 7`",
        ),
        (first("0,5-1,1"), ":2:1", "a range that rises"),
        (first("0,\"1,0\",1"), ":2:1", "without a comma"),
        (first("0,\"(3, 0)\",1"), ":2:1", "within the grid of [3, 2]"),
        (
            first("cpu,1,1"),
            ":2:1",
            "a name that the graph's edge list has",
        ),
        (
            with("1,2,2", "1,2,0"),
            ":3:1",
            "for 2 can go round for ever: 1 -> 0 -> 1",
        ),
        (
            format!("{HEADER}*,*,east\n"),
            ":2:1",
            "router 2 has no link 0",
        ),
        (
            format!("{HEADER}*,0,west\n1,*,north\n"),
            ":2:1",
            "two rows disagree about a packet at router 1 for 0",
        ),
        (
            "router,destination,hop\n0,1,1\n".into(),
            ":1:1",
            "`next` or `link` is missing",
        ),
        (
            "router,0,1,2\n0,0,1,1\n".into(),
            ":1:1",
            "a matrix needs a row for each",
        ),
        ("router,dest,next,vc\n0,1,1,16\n".into(), ":2:1", "below 16"),
        (
            "router,dest,next,from\n0,1,1,5\n".into(),
            ":2:1",
            "no link from 5",
        ),
        (
            "router,dest,next,port\n0,1,1,2\n".into(),
            ":2:1",
            "does not lead to this next",
        ),
        (
            "router,dest,next,vchan\n0,1,1,1\n".into(),
            "",
            "is not used: `vchan`",
        ),
        ("*,*,east\n".repeat(1025), ":1025:1", "at most 1024 rows"),
        (HEADER.into(), "", "holds no routes"),
        ("\n".repeat((32 << 20) + 1), "", "is over 32.00 MiB"),
    ] {
        run(&table(&text), "sim", MESH).fails(2, &[&format!("routes.csv{line}"), cause]);
    }
}

#[test]
fn a_machine_that_cannot_have_a_table_is_told_why() {
    let sandbox = table(&plain());
    (sandbox.run("sim ecube --set network.routing=table"))
        .fails(2, &["needs `network.routing_file`"]);
    for (keys, cause) in [
        ("network.nodes=8192", "at most 4096 routers"),
        ("network.nodes=0", "`network.nodes` cannot be `0`"),
        (
            "network.topology=ring network.chord=99",
            "`network.chord` cannot be `99`",
        ),
    ] {
        run(&sandbox, "check", keys).fails(2, &[cause]);
    }
}
