//! A graph's edges, in the YAML and in a CSV file.

use crate::sandbox::{Run, Sandbox};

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
fn drawing(sandbox: &Sandbox, machine: &str) -> String {
    sandbox
        .run(&format!("check {machine} --dot graph.dot"))
        .succeeds();
    sandbox.read("graph.dot")
}

#[test]
fn a_file_gives_the_same_graph_however_it_was_saved() {
    let inline =
        "ecube --set network.topology=graph --set network.edges=[[0,1],[1,2],[2,3],[3,0],[3,4]]";
    let expected = drawing(&Sandbox::new(), inline);
    let each = |row: &str| -> String {
        let rows = CLEAN.lines().map(|line| line.split_once(',').unwrap());
        rows.map(|(from, to)| row.replace('A', from).replace('B', to))
            .collect()
    };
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
        each("A;B;2,5\n;;\n"),
        each("  A \t  B\n\n"),
        each("A\t\tB\n"),
        each("A B {'weight': 3}\n"),
        each("\"A\",\"B\",\"a note, in\ntwo lines\"\n"),
        each("A.0, B.0\n"),
        each(",A,,B\n   \n"),
        each("# 7,8\nA,B # a 19\" rack\n"),
        format!("Links from A to B\n{}", each("A B\n")),
        format!("Our network, second try\n\nFrom,To\n{CLEAN}"),
        format!("sep=;\nKnoten 1;Knoten 2\n{}", each("A;B\n")),
        format!("weight,Target,Source\n{}", each("7,B,A\n")),
        format!(",left,right\n{}", each("7,A,B\n")),
        format!("#,from,to\n{}", each("7,A,B\n")),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        println!("{}", bytes.escape_ascii());
        assert_eq!(drawing(&study(&bytes), "study/machine.yaml"), expected);
    }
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
        ("1,2\n2,3\n", "", "nodes are numbered from 0"),
        ("a,b\nb,c\n", "", "holds no edges"),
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
    show("[1, 2, 0]").fails(2, &["machine.yaml:6:7", "`[1, 2, 0]` is not an edge"]);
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
