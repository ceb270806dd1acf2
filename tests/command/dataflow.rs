//! *T and Monsoon from the command. `nodes/dataflow` has the tests of the nodes themselves.

use crate::sandbox::Sandbox;

fn with_programs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("fib.dfg", include_str!("../../examples/graphs/fib.dfg"));
    sandbox.write("fib.c", include_str!("../../examples/star-t/fib.c"));
    sandbox
}

#[test]
fn run_chooses_monsoon_for_graphs_and_keeps_the_network_that_it_is_given() {
    let sandbox = with_programs();
    let run = |options| sandbox.run(&format!("run fib.dfg --report r.json {options} -- 10"));
    let config = || {
        serde_json::from_str::<serde_json::Value>(&sandbox.read("r.json")).unwrap()["config"].take()
    };
    assert_eq!(run("").warns_only(&[]).stdout, "55\n");
    assert_eq!(config()["network"]["nodes"], 8);
    assert_eq!(
        run("--machine tree --set network.nodes=4")
            .succeeds()
            .stdout,
        "55\n"
    );
    assert_eq!(
        [&config()["network"]["topology"], &config()["node"]["kind"]],
        ["tree", "monsoon"]
    );
    run("--set node.frames=2").fails(3, &["exhausted", "raise `node.frames`"]);
    run("--profile p.csv").fails(2, &["needs a C or ELF program"]);
}

#[test]
fn cc_finds_the_header_of_star_t_whose_program_has_a_profile_and_needs_its_machine() {
    let sandbox = with_programs();
    sandbox
        .run("cc -Wall -Wextra -Werror fib.c -o fib.elf")
        .succeeds();
    let run = sandbox.run("run fib.elf --machine star-t --profile p.csv -- 10");
    assert_eq!(run.warns_only(&[]).stdout, "55\n");
    let calls = |name| {
        let profile = sandbox.read("p.csv");
        let row = profile
            .lines()
            .find_map(|it| it.strip_prefix(name))
            .unwrap();
        row.split(',').nth(4).unwrap().to_owned()
    };
    assert_eq!([calls("fib,"), calls("sum,")], ["177", "88"]);
    sandbox
        .run("run fib.elf")
        .fails(3, &["used a coprocessor, but has none"]);
}

#[test]
fn the_presets_need_no_program_to_be_shown_checked_and_generated_but_say_that_they_have_none() {
    for preset in ["star-t", "monsoon", "cluster"] {
        let sandbox = Sandbox::new();
        sandbox.write(
            "it.yaml",
            sandbox
                .run(&format!("show {preset}"))
                .warns("have no program")
                .stdout,
        );
        for command in [
            "check it.yaml",
            "sim it.yaml",
            "gen it.yaml --board ulx3s --set network.nodes=2 -o rtl",
        ] {
            sandbox.run(command).warns("have no program");
        }
    }
}

#[test]
fn waves_show_monsoons_last_stage_unless_the_user_chooses() {
    let sandbox = with_programs();
    sandbox
        .run("run fib.dfg --set network.nodes=2 --vcd w.vcd -- 3")
        .succeeds();
    assert!(sandbox.read("w.vcd").contains("opcode_2"));
}

#[test]
fn the_programs_in_the_manual_run() {
    let sandbox = Sandbox::new();
    let listing = |page: &'static str, start| {
        page[page.find(start).unwrap()..]
            .split("```")
            .next()
            .unwrap()
    };
    sandbox.write(
        "it.c",
        listing(include_str!("../../docs/star-t.md"), "#include <star_t.h>"),
    );
    sandbox.write(
        "it.dfg",
        listing(include_str!("../../docs/graphs.md"), "# The sum of"),
    );
    assert_eq!(
        sandbox
            .run("run it.c --machine star-t")
            .warns_only(&[])
            .stdout,
        "30\n"
    );
    assert_eq!(
        sandbox.run("run it.dfg -- 100").warns_only(&[]).stdout,
        "328350\n"
    );
}

#[test]
fn a_study_of_graphs_has_their_results_and_speed_ups() {
    let sandbox = with_programs();
    let study = "base: monsoon\nset: {traffic.file: fib.dfg, traffic.arguments: 12}\nvary: {network.nodes: [1, 4]}";
    sandbox.write("study.yaml", study);
    sandbox.run("sweep study.yaml -o out").succeeds();
    let table = sandbox.read("out/results.csv");
    let rows = Vec::from_iter(table.lines().map(|it| Vec::from_iter(it.split(','))));
    let cell = |row: usize, key| {
        rows[row][rows[0].iter().position(|&it| it == key).unwrap()]
            .parse::<f64>()
            .unwrap()
    };
    assert_eq!([1, 2].map(|row| cell(row, "program_result")), [144.0; 2]);
    let ratio = cell(1, "completion_cycles") / cell(2, "completion_cycles");
    assert!(ratio > 1.0 && (cell(2, "speedup") - ratio).abs() < 1e-6);
}
