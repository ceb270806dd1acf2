//! Id and AGNA from the command. `nodes/dataflow` has the tests of the language.

use crate::sandbox::Sandbox;
use std::process::Stdio;

fn with_wavefront() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("wave.id", include_str!("../../examples/id/wavefront.id"));
    sandbox
}

#[test]
fn the_ideal_machine_prints_the_same_and_its_profile_has_the_hardwares_firings() {
    let sandbox = with_wavefront();
    assert_eq!(
        sandbox
            .run("run wave.id --report r.json -- 10 4")
            .warns_only(&[])
            .stdout,
        "1462563\n"
    );
    let run = sandbox
        .run("run wave.id --ideal --profile p.csv --plot p.svg -- 10 4")
        .ends(0, &[]);
    assert_eq!(run.stdout, "1462563\n");
    let profile = sandbox.read("p.csv");
    let fired: u64 = profile
        .lines()
        .skip(1)
        .map(|it| it.split(',').nth(1).unwrap().parse::<u64>().unwrap())
        .sum();
    let report: serde_json::Value = serde_json::from_str(&sandbox.read("r.json")).unwrap();
    assert_eq!(
        report["figures"]["instructions_fired"].as_f64(),
        Some(fired as f64)
    );
    assert!(run.stderr.starts_with(&format!(
        "{fired} firings in {} steps",
        profile.lines().count() - 1
    )));
    assert!(sandbox.read("p.svg").contains("Waiting tokens"));
}

#[test]
fn the_graphs_can_be_written_run_and_drawn() {
    let sandbox = with_wavefront();
    sandbox
        .run("run wave.id --graphs wave.dfg --dot wave.dot -- 10 4")
        .succeeds();
    assert_eq!(
        sandbox.run("run wave.dfg -- 0").succeeds().stdout,
        "1462563\n"
    );
    let drawing = sandbox.read("wave.dot");
    assert_eq!(drawing.matches("label=\"loop\"").count(), 4);
    assert_eq!(drawing.matches('{').count(), drawing.matches('}').count());
    sandbox
        .run("run wave.id --dot wave.id -- 10 4")
        .fails(2, &["wave.id"]);
    sandbox.write(
        "it.sim",
        include_str!("../../examples/comparison/matrix.sim"),
    );
    sandbox
        .run("run it.sim --ideal")
        .fails(2, &["needs a dataflow program"]);
}

#[test]
fn a_transaction_that_aborts_says_so_and_one_that_is_killed_leaves_a_whole_store() {
    let sandbox = Sandbox::new();
    let program =
        |main: &str| format!("object it = {{n: int}}; root count: int; def main = {main};");
    sandbox.write(
        "add.id",
        program("{count := count + 300; {for i <- 1 to 300 do (new it).n := i}}"),
    );
    sandbox.write(
        "check.id",
        program("count == length (all it) and count > 0"),
    );
    sandbox.write("twice.id", program("{count := 1; count := 2}"));
    let run = |name| format!("run {name}.id --set traffic.store=s.db --set network.nodes=1");
    sandbox.run(&run("add")).succeeds();
    sandbox
        .run(&run("twice"))
        .fails(3, &["nothing was committed", "found it full"]);
    sandbox
        .run(&format!("{} --report s.db", run("check")))
        .fails(2, &["this command reads it"]);
    let generate = "gen monsoon --program add.id --set traffic.store=s.db --output v";
    sandbox.run(generate).warns("has no store");

    let modified = || sandbox.path("s.db").metadata().unwrap().modified().unwrap();
    for changes in 1..6 {
        let mut child = sandbox
            .command(&run("add"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        for _ in 0..changes {
            let before = modified();
            while modified() == before && child.try_wait().unwrap().is_none() {}
        }
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(sandbox.run(&run("check")).succeeds().stdout, "true\n");
    }
}
