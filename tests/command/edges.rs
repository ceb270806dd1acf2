//! A graph's edges, in the YAML and in a CSV file.

use crate::sandbox::{Run, Sandbox, sets};

const CLEAN: &str = "0,1\n1,2\n2,3\n3,0\n3,4\n";

/// Holds `study/machine.yaml`, with `edges` beside it.
fn study(edges: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "study/machine.yaml",
        "network: {topology: graph, edges_file: edges.csv}\n",
    );
    sandbox.write("study/edges.csv", edges);
    sandbox
}

/// Every dependency between channels, which tells one graph from another.
#[track_caller]
fn drawing(sandbox: &Sandbox, machine: &str, warnings: &[&str]) -> String {
    sandbox
        .run(&format!("check {machine} --dot graph.dot"))
        .warns_only(warnings);
    sandbox.read("graph.dot")
}

/// [`CLEAN`], with each edge written as `row`, whose `A` and `B` stand for its ends.
fn each(row: &str) -> String {
    named(row, ["0", "1", "2", "3", "4"])
}

fn named(row: &str, names: [&str; 5]) -> String {
    let name = |node: &str| names[node.parse::<usize>().unwrap()];
    let rows = CLEAN.lines().map(|line| line.split_once(',').unwrap());
    rows.map(|(from, to)| row.replace('A', name(from)).replace('B', name(to)))
        .collect()
}

fn clean_drawing() -> String {
    let inline =
        "ecube --set network.topology=graph --set network.edges=[[0,1],[1,2],[2,3],[3,0],[3,4]]";
    drawing(&Sandbox::new(), inline, &[])
}

#[test]
fn a_file_gives_the_same_graph_however_it_was_saved() {
    let expected = clean_drawing();
    let utf16 = format!("\u{feff}{}", each("A\tB\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        CLEAN.into(),
        CLEAN.trim_end().into(),
        CLEAN.to_owned() + &each("B,A\n"),
        format!("\u{feff}{}", each("A,B\r\n")),
        each("A,B\r"),
        each("A;B;\n;;\n"),
        each("  A \t  B\n\n"),
        each("A\t\tB\n"),
        each("A B {}\n"),
        format!("```\n{CLEAN}```\n"),
        each("A.0, B.0\n"),
        each(",A,,B\n   \n"),
        each("# 7,8\nA,B # a 19\" rack\n"),
        each("% the \"big one\nA B#short\n"),
        format!("Our network, second try\n\nFrom,To\n{CLEAN}"),
        format!("sep=;\nKnoten 1;Knoten 2\n{}", each("A;B\n")),
        format!("| to | from |\n|---|---|\n{}", each("| B | A |\n")),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        println!("{}", bytes.escape_ascii());
        assert_eq!(drawing(&study(&bytes), "study/machine.yaml", &[]), expected);
    }
}

#[test]
fn what_is_not_used_draws_a_warning() {
    let expected = clean_drawing();
    let below = |top: &str, row: &str| format!("{top}\n{}", each(row));
    for (text, warnings) in [
        (each("A;B;2,5\n"), &["not used: column 3 (with `2,5`)"][..]),
        (CLEAN.replace("1,2", "1,2,3"), &["column 3 (with `3`)"]),
        (each("A B 1\n"), &["column 3 (with `1`)"]),
        (each("A B {'weight': 3}\n"), &["(with `{'weight': 3}`)"]),
        (
            each("\"A\",\"B\",\"a note, in\ntwo lines\"\n"),
            &["column 3", "joins several lines"],
        ),
        (
            below("source,destination,latency,width", "A,B,20,8\n"),
            &["latency and width have no effect"],
        ),
        (
            below("from,to,latency,width", "A,B,slow,1.5\n"),
            &["not used: `latency`, `width`"],
        ),
        (
            below("from,to,delay (ns),wires,width", "A,B,1,2,3\n"),
            &["`delay (ns)`, `wires`, `width`"],
        ),
        (
            below("weight,Target,Source", "7,B,A\n"),
            &["used: `weight`"],
        ),
        (below("# weight to from", "7 B A\n"), &["used: `weight`"]),
        (below(",left,right", "7,A,B\n"), &["column 1 (with `7`)"]),
        (below("#,from,to", "7,A,B\n"), &["used: `#`"]),
        (below("from (1-based),to", "A,B\n"), &["the unit `1-based`"]),
        (below("Links from A to B", "A B\n"), &["skipped as a title"]),
        (below("5", "A B\n"), &["`5` on line 1 of `edges.csv`"]),
        (below("5 5", "A B\n"), &["taken to count the others"]),
        (below("5 5", "A B\nB A\n"), &["taken to count the others"]),
        (
            below("from,to\n#0,2", "A,B\n"),
            &["comment: `#0,2` on line 2"],
        ),
        (below("3,4", "A,B\n"), &["adds no link: `3,4` on line 6"]),
    ] {
        println!("{text}");
        assert_eq!(
            drawing(&study(&text), "study/machine.yaml", warnings),
            expected
        );
    }
}

#[test]
fn nodes_may_have_names_or_numbers_from_one() {
    let expected = clean_drawing();
    let words = ["cpu", "mem", "io#1", "io#2", "Köln"];
    let by_mention = "`cpu` is 0, `mem` is 1, `io#1` is 2, `io#2` is 3, `Köln` is 4";
    let from_one = named("A B {}\n", ["1", "2", "3", "4", "5"]);
    let tuples = ["(0, 0)", "(0, 1)", "(1, 1)", "(1, 0)", "(2, 0)"];
    let cities = ["San Jose", "Dallas", "New York", "Los Angeles", "Austin"];
    for (text, warnings) in [
        (from_one.clone(), &["its node 1 is node 0"][..]),
        (
            format!("%%MatrixMarket matrix coordinate\n5 5 5\n{from_one}"),
            &["its node 1 is node 0", "count the others"],
        ),
        (named("A B {}\n", words), &[by_mention]),
        (named("A, B\n", words) + "MEM,CPU\n", &[by_mention]),
        (
            format!("Our own\nto;from\n{}", named("B;A\n", words)),
            &[by_mention],
        ),
        (
            format!("node1,node2\n{}", named("A,B\n", words)),
            &[by_mention],
        ),
        (named("A B 1 32\n", words), &[by_mention, "column 4"]),
        (named("A,B\n", ["a", "b", "c", "d", "e"]), &["`a` is 0"]),
        (named("A,B\n", cities), &["`New York` is 2"]),
        (
            named("A B\n", ["0,0", "0,1", "1,1", "1,0", "2,0"]),
            &["`1,0` is 3"],
        ),
        (named("A B {}\n", tuples), &["`(1, 0)` is 3"]),
    ] {
        println!("{text}");
        assert_eq!(
            drawing(&study(&text), "study/machine.yaml", warnings),
            expected
        );
    }
}

#[test]
fn a_count_line_adds_no_node_and_a_header_makes_it_an_edge() {
    let nodes = |text: &str, warnings| {
        let run = study(text).run("show study/machine.yaml --json");
        run.warns_only(warnings).json()["network"]["nodes"].clone()
    };
    assert_eq!(nodes("4 3\n0 1\n1 2\n2 3\n", &["count the others"]), 4);
    assert_eq!(nodes("from to\n4 3\n0 1\n1 2\n2 3\n", &[]), 5);
    assert_eq!(nodes("4 2\n0 1\n1 2\n2 3\n", &[]), 5);
    assert_eq!(nodes("4,2\n0,1\n1,2\n2,3\n3,0\n", &[]), 5);
    assert_eq!(nodes("3 2\n0 1\n1 0\n1 2\n2 1\n", &["to count the"]), 3);
    assert_eq!(nodes("3,2\n2,1\n1,0\n", &["read as an edge"]), 4);
    let named = "3 2\ncpu mem\nmem io\n";
    assert_eq!(nodes(named, &["to count the", "`io` is 2"]), 3);
}

#[test]
fn other_ways_to_write_a_graph_are_refused_as_what_they_are() {
    for (text, shape) in [
        ("0 1 2 3\n1 0 2 3\n2 0 1 3\n3 0 1 2\n", "list"),
        ("0 1 2\n1 2\n2\n", "list"),
        ("0 1 2 3\n1 2 3\n2 3\n", "list"),
        ("0:1,2\n1:0\n2:0\n", "list"),
        ("a: b, c\nb: a\nc: a\n", "list"),
        ("node,neighbours\n0,1 2\n1,0\n2,0\n", "list"),
        ("% METIS\n5 5\n2 5\n1 3\n2 4\n3 5\n1 4\n", "list"),
        ("0 1 1\n1 0 0\n1 0 0\n", "matrix"),
        ("3\n0 4 0\n4 0 2\n0 2 0\n", "matrix"),
        ("0,1,2\n0,1,1\n1,0,0\n1,0,0\n", "matrix"),
        (",a,b,c\na,0,1,1\nb,1,0,0\nc,1,0,0\n", "matrix"),
    ] {
        let cause = format!("`edges.csv` looks like an adjacency {shape}");
        (study(text).run("show study/machine.yaml")).fails(2, &[&cause]);
    }
    let headed = study("source target weight\n0 1 2\n1 2 0\n2 0 1\n");
    headed.run("show study/machine.yaml").warns("`weight`");
}

#[test]
fn a_bad_file_is_told_its_line_and_the_cause() {
    for (text, line, cause) in [
        (
            "from,to\r\n\r\n0,1\r\n# c\r\n1,1\r\n",
            ":5:1",
            "the edge [1, 1] joins a node to itself",
        ),
        ("0,l\n1,2\n", ":1:1", "the node `l` must be a whole number"),
        (
            "0,1\n1,2.5\n",
            ":2:1",
            "the node `2.5` must be a whole number",
        ),
        ("0,1\n#REF!,2\n1,2\n", ":2:1", "the node `#REF!`"),
        (",1\n1,2\n", ":1:1", "column 1 must hold a node"),
        ("0,1\n-1,0\n", ":2:1", "zero or more"),
        ("0,1,5\n1,,5\n", ":2:1", "column 2 must hold a node"),
        ("0 1\n1,2\n2,0\n", ":1:1", "the same separator"),
        ("0,1\n1,2,\"note\n2,3\n", ":2:1", "a quote is never closed"),
        ("0,1\n1,70000\n", ":2:1", "at most 4096 in a graph"),
        (
            "0,1\n1,99999999999\n",
            ":2:1",
            "there can be no node 99999999999",
        ),
        ("2,3\n3,4\n", ":2:1", "numbered from 0 or 1"),
        ("1,2\n3,4\n", ":2:1", "from node 1 to node 3"),
        ("x,y\ny,Y\n", ":2:1", "[`y`, `y`] joins a node to itself"),
        ("x,y\ny,2\n", ":2:1", "since other nodes have names"),
        ("left,right\nx,y\n", ":1:1", "a header says `source`"),
        ("from,to\n", "", "holds no edges"),
        ("", "", "holds no edges"),
        ("PK\u{3}\u{4}\0\0", "", "save it as CSV"),
        (&"0,1\n".repeat((2 << 20) + 1), "", "is over 8.00 MiB"),
    ] {
        study(text)
            .run("show study/machine.yaml")
            .fails(2, &[&format!("edges.csv{line}"), cause]);
    }
}

#[test]
fn a_bad_edge_in_the_yaml_is_shown_in_place() {
    let sandbox = Sandbox::new();
    let show = |edge: &str| -> Run {
        let text = format!(
            "network:\n  topology: graph\n  nodes: 3\n  edges:\n    - [0, 1]\n    - {edge}\n"
        );
        sandbox.write("machine.yaml", text);
        sandbox.run("show machine.yaml")
    };
    let expected = "\
error: the edge [1, 3] names node 3, but the nodes are 0 to 2
 --> machine.yaml:6:7
  |
6 |     - [1, 3]
  |       ^^^^^^ this edge
";
    assert_eq!(show("[1, 3]").fails(2, &[]).stderr, expected);
    show("[1]").fails(2, &["machine.yaml:6:7", "`[1]` is not an edge"]);
    show("[1, 0]").fails(2, &["no path leads from node 0 to node 2"]);
}

#[test]
fn tables_too_large_to_build_are_blamed_on_the_size() {
    let ring: String = (0..2000)
        .map(|node| format!("{node},{}\n", (node + 1) % 2000))
        .collect();
    let dense = ring
        + &(2..60)
            .map(|node| format!("0,{node}\n"))
            .collect::<String>();
    let sandbox = study(dense);
    for command in ["sim", "gen -o rtl"] {
        sandbox.run(&format!("{command} study/machine.yaml")).fails(
            2,
            &["`network.nodes` cannot be `2000`", "tables are too large"],
        );
    }
}

#[test]
fn the_file_is_an_input_like_any_other() {
    let sandbox = study(CLEAN);
    sandbox.write("edges.csv", "0,1\n");
    let nodes = |options| {
        sandbox.json(&format!("show study/machine.yaml {options}"))["network"]["nodes"].clone()
    };
    assert_eq!(
        [nodes(""), nodes("--set network.edges_file=edges.csv")],
        [5, 2]
    );
    sandbox
        .run("show study/machine.yaml --set network.edges=[[0,1]]")
        .fails(2, &["are both set"]);
    for command in ["check --dot", "sim --vcd"] {
        sandbox
            .run(&format!("{command} study/edges.csv study/machine.yaml"))
            .fails(2, &["this command reads it"]);
    }
    assert_eq!(sandbox.read("study/edges.csv"), CLEAN);
}

/// On input-queued routers, with more `keys`.
fn with_flits(sandbox: &Sandbox, command: &str, keys: &str) -> Run {
    let keys = sets(&format!("network.router=input-queued {keys}"));
    sandbox.run(&format!("{command} study/machine.yaml {keys}"))
}

#[test]
fn columns_give_a_link_its_latency_and_width() {
    // The cycles of one flit from 0 to 3, over three links.
    let cycles = |text: &str| {
        let sandbox = study(text);
        sandbox.write("trace.csv", "cycle,source,destination,bytes\n0,0,3,4\n");
        let keys = "network.link_latency=2cycles traffic.pattern=trace traffic.file=trace.csv";
        let report = with_flits(&sandbox, "sim --json", keys).ends(0, &[]).json();
        report["message_delay_cycles"]["mean"].as_f64().unwrap()
    };
    let plain = cycles("0,1\n1,2\n2,3\n");
    for text in [
        "from,to,latency,width\n0,1,7,\n2,1,,8\n2,3\n",
        "Wires;Delay (cycles);u;v\nnan;7 cycles;a;b\n8.0;-;b;c\n32 bits;2;c;d\n",
    ] {
        // The first link takes 5 cycles more, and the second 1 more than its 4 phits.
        assert_eq!(cycles(text), plain + 5.0 + 5.0, "{text}");
    }
}

#[test]
fn a_bad_latency_or_width_is_an_error_only_where_it_would_have_an_effect() {
    for (text, line, cause) in [
        ("from,to,latency\n0,1,4 ns\n", 2, "a whole number of cycles"),
        ("from,to,latency\n0,1,0\n", 2, "must take from 1 to 1024"),
        ("from,to,width\n0,1,wide\n", 2, "a whole number of wires"),
        ("from,to,width\n0,1,64\n", 2, "the `link_width` of 32"),
        ("from,to,latency (ns)\n0,1,4\n", 1, "it must be in cycles"),
        ("from,to,latency,delay\n0,1,4,5\n", 1, "two columns give"),
        ("from,to,latency\n0,1,4\n0,1,5\n", 3, "different latencies"),
        ("from,to,width\n0,1,8\n0,1,\n", 3, "different latencies"),
    ] {
        let sandbox = study(text);
        with_flits(&sandbox, "show", "").fails(2, &[&format!("edges.csv:{line}:1"), cause]);
        sandbox.run("show study/machine.yaml").warns("edges.csv");
    }
    with_flits(&study("from,to,latency\n0,1,4\n1,0,4\n"), "show", "").succeeds();
    with_flits(&study("from,to,latency\n0,1,4\n1,0,5\n"), "show", "")
        .warns_only(&["two directions are given different latencies or widths: `1,0,5`"]);
}

#[test]
fn keys_for_terminals_are_checked_against_the_routers_of_the_file() {
    let sandbox = study("1,2\n2,3\n2,4\n");
    for (keys, cause) in [
        ("switches=4", "of the routers 0 to 3"),
        ("terminals=[1,4]", "among the routers 0 to 3"),
        ("switches=1 network.concentration=0", "from 1 to 128"),
        ("concentration=2 network.nodes=4", "8, or 2 on each of 4"),
        (
            "switches=1 network.router=output-queued",
            "`network.switches` cannot be",
        ),
    ] {
        with_flits(&sandbox, "show", &format!("network.{keys}"))
            .fails(2, &[cause, "its node 1 is node 0"]);
    }
    let run = with_flits(&sandbox, "show --json", "network.switches=1");
    assert_eq!(
        run.warns("which are the routers'").json()["network"]["nodes"],
        3
    );
}

#[test]
fn a_task_goes_to_the_first_terminal_of_the_router_of_its_name() {
    let sandbox = study("hub,mem\nhub,io\nhub,cpu\n");
    sandbox.write("tasks.csv", "source,destination,bandwidth\nmem,cpu,1\n");
    let keys = "network.switches=0 network.concentration=2 traffic.pattern=tasks \
                traffic.file=tasks.csv run.warmup=0 run.measure=1ms";
    let report = with_flits(&sandbox, "sim --json", keys).ends(0, &[]).json();
    let expected = serde_json::json!([{"task": "cpu", "node": 4}, {"task": "mem", "node": 0}]);
    assert_eq!(report["tasks"]["placement"], expected);
}
