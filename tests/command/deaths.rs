//! Objects and Simula programs whose processors die, on the real network.

use crate::sandbox::{Sandbox, sets};
use serde_json::{Value, json};

/// Long enough for a recovery, and for the homes to scan their entries.
const RUN: &str = "sim objects.yaml --set faults.heartbeat=100us --set run.collections=20";

/// A few objects on three small computers.
const COMPUTERS: &str = "computer --set network.nodes=3 --set network.link_width=8 \
    --set objects.per_node=6 --set node.memory=128KiB --set faults.heartbeat=4ms --set run.collections=3";

/// The outermost block has a worker on each other node, and asks each in turn for ever.
const ASKER: &str = "BEGIN
  CLASS Worker; BEGIN INTEGER PROCEDURE Twice(n); INTEGER n; Twice := 2 * n; END;
  REF(Worker) ARRAY workers[1:3];
  INTEGER i, sum;
  FOR i := 1 STEP 1 UNTIL 3 DO workers[i] :- NEW Worker;
  WHILE TRUE DO FOR i := 1 STEP 1 UNTIL 3 DO
    sum := workers[i].Twice(i);
END
";

fn count(figure: &Value) -> u64 {
    figure.as_u64().unwrap()
}

/// The flag for these nodes and times.
fn dying(deaths: &[(u32, &str)]) -> String {
    let death = |(node, at): &(u32, &str)| match *at {
        "" => format!("{{\"node\":{node}}}"),
        at => format!("{{\"node\":{node},\"at\":\"{at}\"}}"),
    };
    let deaths = Vec::from_iter(deaths.iter().map(death));
    format!("--set faults.processors=[{}]", deaths.join(","))
}

fn assert_survived(report: &Value, deaths: usize) {
    let (collector, figures) = (&report["collector"], &report["objects"]["deaths"]);
    assert_eq!(report["outcome"], "ok");
    assert_eq!(report["warnings"], json!([]));
    assert_eq!(
        ["freed_live", "leaked"].map(|it| count(&collector[it])),
        [0, 0]
    );
    let [created, collected, live] =
        ["created", "collected", "live"].map(|it| count(&collector[it]));
    assert_eq!(created, collected + live + count(&figures["lost_objects"]));
    assert_eq!(report["faults"]["dead_processors"], deaths);
    assert_eq!(figures["processors"].as_array().unwrap().len(), deaths);
}

#[test]
fn objects_go_on_after_deaths_on_any_network_and_under_any_policy() {
    for (deaths, options) in [
        (&[(3, "1ms")][..], ""),
        (&[(1, "")], "collector.response=polling"),
        (&[(1, "1ms"), (2, "1ms"), (3, "1.15ms")], ""),
        (
            &[(2, "1ms")],
            "network.switching=circuit network.routing=adaptive",
        ),
        (
            &[(2, "1ms")],
            "objects.migration=locality+balance objects.homes=3",
        ),
    ] {
        let command = format!("{RUN} {} {}", dying(deaths), sets(options));
        let report = Sandbox::with_objects().json(&command);
        assert_survived(&report, deaths.len());
        assert_eq!(report["collector"]["cycles"], 20, "{command}");
        assert!(
            count(&report["objects"]["deaths"]["lost_objects"]) > 0,
            "{command}"
        );
    }
}

#[test]
fn the_manager_hears_of_a_death_only_after_the_watchdog_and_its_own_delay() {
    for (options, expected_us) in [
        ("", 100.0),
        ("faults.heartbeat=3ms", 3000.0),
        ("faults.manager_delay=1ms", 1100.0),
    ] {
        let command = format!("{RUN} {} {}", dying(&[(3, "1ms")]), sets(options));
        let death = &Sandbox::with_objects().json(&command)["objects"]["deaths"]["processors"][0];
        let [died, announced, recovered] =
            ["died_us", "announced_us", "recovered_us"].map(|it| death[it].as_f64().unwrap());
        assert!(
            (died - 1000.0).abs() < 0.1 && (announced - died - expected_us).abs() < 0.1,
            "{death}"
        );
        assert!(recovered > announced, "{death}");
    }
}

#[test]
fn the_report_and_the_log_tell_of_a_death_and_of_the_entries_that_were_reclaimed() {
    let sandbox = Sandbox::with_objects();
    let command = format!(
        "{RUN} {} --set objects.keep_alive.period=400us",
        dying(&[(3, "1ms")])
    );
    let figures = &sandbox.json(&command)["objects"]["deaths"];
    assert!(count(&figures["reclaimed"]) > 0);
    assert!(figures["reclaim_us"]["max"].as_f64().unwrap() <= 12.0 * 400.0);
    let run = sandbox
        .run(&format!("{command} --gc-log gc.log"))
        .succeeds();
    run.prints(&[
        "Death node 3 at 1000 us: announced after 100.0 us, recovered after",
        &format!(
            "Lost {} objects; {} calls",
            figures["lost_objects"], figures["lost_calls"]
        ),
        &format!("{} reclaimed", figures["reclaimed"]),
    ]);
    let log = sandbox.read("gc.log");
    let phrases = [
        " dies",
        "announces the death of node 3",
        "hears that node 3 is dead",
        "calls the roll",
        "goes on without node 3",
    ];
    let places = phrases.map(|phrase| log.find(phrase).expect(phrase));
    assert!(places.is_sorted());
}

/// Its hazard needs a worse network than a real one, so the collector's own tests show it.
#[test]
fn a_safeguard_of_recovery_can_be_left_out() {
    let sandbox = Sandbox::with_objects();
    let command = format!("{RUN} {} --set run.collections=1", dying(&[(3, "300us")]));
    let freed = |omit| {
        let run = sandbox.run(&format!("{command} --set collector.omit={omit} --json"));
        count(&run.json()["collector"]["collected"])
    };
    assert!(freed("none") == 0 && freed("spare-sweep") > 0);
}

#[test]
#[ignore = "builds a model with Verilator"]
fn the_engines_agree_on_a_run_with_a_death() {
    let command = format!("{RUN} {} --set run.collections=2", dying(&[(3, "300us")]));
    let [lanes, other] = ["lanes", "verilator"]
        .map(|engine| Sandbox::with_objects().json(&format!("{command} --engine {engine}")));
    assert_eq!(lanes["objects"], other["objects"]);
    assert_eq!(lanes["digest"], other["digest"]);
}

#[test]
fn a_program_makes_its_objects_on_the_nodes_that_are_alive() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "queens.sim",
        include_str!("../../examples/simula/queens.sim"),
    );
    let deaths = dying(&[(1, ""), (2, "")]);
    let run = sandbox.run(&format!("run queens.sim --set network.nodes=4 {deaths}"));
    run.succeeds().prints(&["92"]);
}

#[test]
fn a_call_on_a_lost_object_is_a_fault_of_the_program() {
    let sandbox = Sandbox::new();
    sandbox.write("asker.sim", ASKER);
    let deaths = dying(&[(2, "5ms")]);
    let run = sandbox.run(&format!("run asker.sim --set network.nodes=4 {deaths}"));
    run.ends(
        3,
        &[
            "a call on object 2.1a, which was lost when a processor died",
            "asker.sim:7:12",
            "dead processors took 1 of the program's objects",
        ],
    );
}

#[test]
fn processors_go_on_after_a_death_as_they_boot_or_later() {
    for at in ["", "14ms"] {
        let report = Sandbox::new().json(&format!("sim {COMPUTERS} {}", dying(&[(1, at)])));
        assert_survived(&report, 1);
        assert_eq!(
            count(&report["objects"]["deaths"]["lost_objects"]) > 0,
            !at.is_empty()
        );
    }
}

#[test]
fn a_watchdog_that_halts_a_busy_processor_ends_the_run() {
    let command = format!(
        "sim {COMPUTERS} {} --set faults.heartbeat=10us",
        dying(&[(1, "1s")])
    );
    Sandbox::new()
        .run(&command)
        .ends(3, &["raise `faults.heartbeat`"]);
}

/// The console's chain runs from node 2 through node 1.
#[test]
#[ignore = "builds three computers with Verilator"]
fn the_generated_bench_kills_a_processor_and_hears_the_others_finish() {
    let sandbox = Sandbox::new();
    let deaths = dying(&[(1, "14ms")]);
    sandbox
        .run(&format!("gen {COMPUTERS} {deaths} -o rtl"))
        .succeeds();
    let run = sandbox.shell("make -C rtl/tb verilator");
    let run = run.prints(&[
        "node 0 has stopped; collections: 3",
        "node 2 has stopped; collections: 3",
        "PASS",
    ]);
    assert!(!run.stdout.contains("node 1 has"));
}

#[test]
fn the_bench_of_processors_has_room_for_both_managers() {
    let (sandbox, deaths) = (Sandbox::new(), dying(&[(1, "14ms"), (2, "")]));
    let links = sets("network.nodes=4 faults.random_links=1 faults.manager_delay=1us");
    sandbox
        .run(&format!("gen {COMPUTERS} {deaths} {links} -o rtl"))
        .ends(0, &[]);
    let lint = "cd rtl/tb && verilator --lint-only --timing -y .. ocube_machine_tb.v";
    sandbox.shell(lint).succeeds();
}

#[test]
fn the_bench_of_hosted_nodes_ties_off_the_watchdogs() {
    let sandbox = Sandbox::with_objects();
    sandbox
        .run(&format!("gen objects.yaml {} -o rtl", dying(&[(1, "1ms")])))
        .succeeds();
    sandbox.shell("make -C rtl/tb icarus").prints(&["PASS"]);
}

#[test]
fn what_cannot_survive_a_death_is_refused_with_its_cause() {
    let (sandbox, death) = (Sandbox::with_objects(), dying(&[(1, "1ms")]));
    for (options, cause) in [
        ("objects.locate=broadcast", "only homes can tell"),
        ("storage.disk_every=2", "stored objects answer no roll call"),
        (
            "objects.keep_alive.period=1us",
            "at least `objects.slice.mean`",
        ),
        (
            "objects.keep_alive.lifetime=1us",
            "at least `objects.keep_alive.period`",
        ),
        ("objects.keep_alive.scan=1000s", "to 1073741824 cycles"),
    ] {
        let command = format!("sim objects.yaml {death} {}", sets(options));
        sandbox.run(&command).fails(2, &[cause]);
    }
    let crowd = Vec::from_iter((1..=65).map(|node| (node, "")));
    for (command, cause) in [
        (
            format!("sim objects {}", dying(&[(0, "")])),
            "node 0 must not die",
        ),
        (
            format!("sim objects --set network.nodes=128 {}", dying(&crowd)),
            "at most 64",
        ),
        (
            format!("sim objects --set collector.enabled=false {death}"),
            "only the signal tree notices",
        ),
        (
            format!("synth computer --board ulx3s -o out {death}"),
            "a board has no manager",
        ),
        (
            "sim objects --set collector.omit=spare-sweep".into(),
            "no processor dies",
        ),
    ] {
        sandbox.run(&command).fails(2, &[cause]);
    }
    let run = sandbox.run("sim objects.yaml --set objects.keep_alive.scan=1s");
    run.warns("has no effect without `faults.processors`");
}
