//! Clusters and FGHC from the command. `nodes/cluster` has the tests of the node itself.

use crate::sandbox::Sandbox;

fn with_the_manuals_programs() -> Sandbox {
    let listing = |page: &'static str, start| {
        page[page.find(start).unwrap()..]
            .split("```")
            .next()
            .unwrap()
    };
    let sandbox = Sandbox::new();
    sandbox.write(
        "total.c",
        listing(
            include_str!("../../docs/cluster-programs.md"),
            "#include <cluster.h>",
        ),
    );
    sandbox.write(
        "squares.ghc",
        listing(include_str!("../../docs/fghc.md"), "% One goal sends"),
    );
    sandbox
}

#[test]
fn run_chooses_one_cluster_for_fghc() {
    let sandbox = with_the_manuals_programs();
    for machine in ["", "--machine ecube"] {
        let run = sandbox.run(&format!("run squares.ghc {machine} --report r.json -- 10"));
        assert_eq!(run.warns_only(&[]).stdout, "385\n");
        let report: serde_json::Value = serde_json::from_str(&sandbox.read("r.json")).unwrap();
        assert_eq!(report["figures"]["reductions"], 23.0);
    }
    sandbox
        .run("run squares.ghc -- ten")
        .fails(3, &["the goal `squares(ten, _)` fails", "squares.ghc:2"]);
    sandbox.write("it.ghc", "main :- p(Result), print(Reslt).\np(done).");
    sandbox
        .run("run it.ghc")
        .fails(3, &["`Reslt` occurs only once", "a head never binds"]);
    sandbox.write("it.ghc", "main :-\n  X is 1.");
    sandbox.run("run it.ghc").fails(2, &["it.ghc:2", ":="]);
}

#[test]
fn a_trace_and_a_profile_cover_every_core() {
    let sandbox = with_the_manuals_programs();
    let run = sandbox.run("run total.c --machine cluster --set node.cores=8 --trace t.tsv --profile p.csv --vcd w.vcd");
    assert_eq!(run.warns_only(&[]).stdout, "28\n");
    let trace = sandbox.read("t.tsv");
    let adders = trace.lines().filter(|it| it.contains("\tmain\tamoadd.w"));
    let mut cores = Vec::from_iter(adders.map(|it| it.split('\t').nth(1).unwrap()));
    cores.sort();
    assert_eq!(
        cores,
        ["0.0", "0.1", "0.2", "0.3", "0.4", "0.5", "0.6", "0.7"]
    );
    let profile = sandbox.read("p.csv");
    let main = profile
        .lines()
        .find_map(|it| it.strip_prefix("main,"))
        .unwrap();
    assert_eq!(main.split(',').nth(4), Some("8"));
    assert!(sandbox.read("w.vcd").contains("bus_command"));
}

#[test]
fn the_generated_verilog_prints_what_the_program_does() {
    let sandbox = with_the_manuals_programs();
    let keys = "--set node.cores=2 --set node.memory=64KiB --set node.instruction_cache=2KiB --set traffic.arguments=2";
    sandbox
        .run(&format!("gen cluster --program squares.ghc {keys} -o rtl"))
        .succeeds();
    sandbox
        .shell("cd rtl && verilator --lint-only -Wall -f ocube_machine.f")
        .warns_only(&[]);
    let bench = sandbox.shell("make -s -C rtl/tb icarus").succeeds();
    assert!(bench.stdout.lines().any(|it| it == "5"), "{}", bench.stdout);
}
