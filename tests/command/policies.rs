//! Objects find their places, are found there, and outgrow the memory.

use crate::answers;
use crate::sandbox::{Run, Sandbox, sets};
use crate::simula_examples::{BRISK, run, run_time};
use ocube_testbenches::short_or_long;
use serde_json::Value;

/// The policies' times, shortened as [`BRISK`] shortens the others.
const LOCALITY: &str = "objects.migration=locality objects.inertia=50us";
const BALANCE: &str = "objects.migration=balance objects.inertia=50us objects.gossip.period=100us";
const DISKS: &str = "storage.latency=20us storage.bandwidth=1Gbps";

fn brisk(assignments: &str) -> String {
    format!("{BRISK}{}", sets(assignments))
}

fn number(report: &Value, pointer: &str) -> f64 {
    let field = report.pointer(&format!("/objects/{pointer}"));
    field.and_then(Value::as_f64).expect(pointer)
}

fn last_move_us(report: &Value) -> f64 {
    let bins = report["objects"]["migration_histogram_us"].as_array();
    bins.unwrap().last().unwrap()["to"].as_f64().unwrap()
}

#[test]
fn locality_halves_the_hops_of_scattered_teams_shortens_the_run_and_settles() {
    let [still, drawn] = ["", LOCALITY].map(|policy| {
        let machine = brisk(&format!("network.nodes=64 {policy}"));
        run("teams", &machine, &answers::teams())
    });
    assert!(number(&still, "mean_hops") > 2.5, "they start scattered");
    assert!(2.0 * number(&drawn, "mean_hops") < number(&still, "mean_hops"));
    assert!(run_time(&drawn) < run_time(&still));
    assert!(last_move_us(&drawn) < 0.75 * run_time(&drawn));
}

#[test]
fn balance_makes_one_nodes_pile_six_times_faster_on_sixteen() {
    let [piled, spread] = ["", BALANCE].map(|policy| {
        let machine = brisk(&format!("objects.placement=local {policy}"));
        run_time(&run("pile", &machine, &answers::pile()))
    });
    assert!(piled >= 6.0 * spread, "{piled} and {spread}");
}

#[test]
fn live_objects_of_four_times_the_memory_need_a_disk() {
    let machine = "network.nodes=4 node.memory=64KiB";
    let (sandbox, hoard) = (
        Sandbox::new(),
        include_str!("../../examples/simula/hoard.sim"),
    );
    sandbox.write("it.sim", hoard);
    let without = sandbox.run(&format!("run it.sim {}", brisk(machine)));
    without.fails(
        3,
        &[
            "has no room for the stack and arrays of Page",
            "set `storage.disk_every`",
        ],
    );
    for others in [
        format!("storage.disk_every=1 objects.homes=2 {LOCALITY}"),
        format!("storage.disk_every=4 objects.locate=broadcast {BALANCE}"),
    ] {
        let options = brisk(&format!("{machine} {DISKS} {others}"));
        let report = run("hoard", &options, &answers::hoard());
        assert!(number(&report, "swapped_in") > 2.0 * 200.0, "{others}");
    }
}

/// A ring of pages that is dropped once it is whole, each time before a new one is made.
const RINGS: &str = "BEGIN
  CLASS Page(before); REF(Page) before;
  BEGIN
    INTEGER ARRAY cells[1:500];
    PROCEDURE Follow(other); REF(Page) other; before :- other;
  END;
  REF(Page) first, last;
  INTEGER ring, i;
  FOR ring := 1 STEP 1 UNTIL 12 DO
  BEGIN
    first :- last :- NEW Page(NONE);
    FOR i := 1 STEP 1 UNTIL 40 DO last :- NEW Page(last);
    first.Follow(last)
  END
END";

fn report_of(source: &str, options: &str) -> Value {
    let sandbox = Sandbox::new();
    sandbox.write("it.sim", source);
    let command = format!("run it.sim --report it.json {options}");
    sandbox.run(&command).succeeds();
    serde_json::from_str(&sandbox.read("it.json")).unwrap()
}

#[test]
fn garbage_on_a_disk_is_collected_without_being_fetched() {
    let machine = format!("network.nodes=1 node.memory=64KiB storage.disk_every=1 {DISKS}");
    let report = report_of(RINGS, &brisk(&machine));
    assert!(number(&report, "swapped_out") > 400.0, "{report}");
    assert!(number(&report, "swapped_in") <= 12.0, "{report}");
    assert!(report["collector"]["collected"].as_u64() >= Some(10 * 41));
}

#[test]
fn a_full_disk_names_the_line_that_waits_for_room() {
    let sandbox = Sandbox::new();
    let endless = "BEGIN CLASS Link(before); REF(Link) before; BEGIN END; REF(Link) last;
        WHILE TRUE DO last :- NEW Link(last) END";
    sandbox.write("it.sim", endless);
    let machine = format!("network.nodes=2 node.memory=32KiB storage.disk_every=2 {DISKS}");
    let phrases = [
        "The disk of node 0 is full",
        "main 0.1a on node 0 waits for a new object",
        "lower `storage.disk_every`",
    ];
    sandbox
        .run(&format!("run it.sim {}", brisk(&machine)))
        .fails(3, &phrases);
}

#[test]
fn the_policies_tables_leave_room_for_objects_or_are_named() {
    let all = "objects.homes=8 storage.disk_every=1 objects.migration=locality";
    let source = "BEGIN INTEGER ARRAY cells[1:2500]; cells[1] := 1 END";
    report_of(source, &brisk(&format!("node.memory=64KiB {all}")));
    let sandbox = Sandbox::new();
    sandbox.write("it.sim", source);
    for machine in ["--machine computer", "--set node.memory=256KiB"] {
        let command = format!("run it.sim {machine} --set objects.table=65536");
        sandbox
            .run(&command)
            .fails(2, &["`objects.table` takes 512 KiB"]);
    }
}

#[test]
fn a_slower_disk_makes_a_longer_run() {
    let time = |disk: &str| {
        let machine = format!("network.nodes=1 node.memory=64KiB storage.disk_every=1 {DISKS}");
        run_time(&report_of(RINGS, &brisk(&format!("{machine} {disk}"))))
    };
    // Each of at least 400 writes takes 100 us more.
    let least = time("") + 400.0 * 100.0;
    assert!(time("storage.latency=120us") > least);
    assert!(time("storage.bandwidth=130Mbps") > least);
}

#[test]
fn a_full_heap_sheds_each_object_about_once() {
    let chain = RINGS
        .replace("UNTIL 12", "UNTIL 1")
        .replace("UNTIL 40", "UNTIL 24");
    let machine = format!("node.memory=64KiB objects.placement=local {LOCALITY}");
    let moves = number(&report_of(&chain, &brisk(&machine)), "migrations");
    assert!((15.0..=40.0).contains(&moves), "{moves}");
}

#[test]
fn each_way_of_finding_objects_reports_what_it_costs() {
    let [one, four, broadcast] = ["homes=1", "homes=4", "locate=broadcast"].map(|way| {
        let command = format!("sim objects --set run.collections=3 --set objects.{way}");
        Sandbox::new().json(&command)
    });
    let cost = |report, field| number(report, &format!("location/{field}"));
    for report in [&one, &four, &broadcast] {
        assert!(cost(report, "hits") >= number(report, "remote_messages"));
        // There and back, on a cube of four dimensions.
        assert!((2.0..8.0).contains(&(cost(report, "hit_hops") / cost(report, "hits"))));
        assert!(cost(report, "refusal_hops") > cost(report, "refusals"));
    }
    let news = |report| cost(report, "update_hops") / number(report, "migrations");
    assert!(news(&four) > 2.0 * news(&one) && news(&broadcast) == 0.0);
    assert_eq!(cost(&one, "broadcasts") + cost(&four, "broadcasts"), 0.0);
    // Each of the other 15 nodes is asked once at most, and answers.
    let hops = cost(&broadcast, "broadcast_hops") / cost(&broadcast, "broadcasts");
    assert!((2.0..=30.0).contains(&hops), "{hops}");
}

/// In the short form, the examples take the policies in turn.
fn every_example(policies: &[&str]) {
    let examples = answers::all().into_iter().chain(answers::of_policies());
    for ((name, answer), due) in examples.zip(policies.chunks(1).cycle()) {
        for policy in short_or_long(due, policies) {
            run(name, &brisk(policy), &answer);
        }
    }
}

#[test]
fn every_example_gives_its_answer_under_every_way_of_moving() {
    let both = format!("{BALANCE} objects.migration=locality+balance objects.placement=local");
    every_example(&[LOCALITY, BALANCE, &both]);
}

#[test]
fn every_example_gives_its_answer_under_every_way_of_finding_and_storing() {
    let moving = "network.nodes=6 objects.migration=random objects.move=0.005 objects.table=16";
    every_example(&[
        &format!("{moving} objects.locate=broadcast"),
        &format!("{moving} objects.homes=3 storage.disk_every=4 {DISKS}"),
    ]);
}

#[test]
fn processors_follow_the_policies() {
    let machine = "sim computer --set run.collections=3";
    let policies = "objects.per_node=8 objects.capacity=8 objects.finish=0.3 objects.communicate=1 \
        objects.migration=locality+balance objects.locate=broadcast storage.disk_every=2";
    let report = Sandbox::new().json(&format!("{machine}{}", sets(policies)));
    for field in [
        "migrations",
        "gossip_hops",
        "location/broadcasts",
        "swapped_in",
    ] {
        assert!(number(&report, field) > 0.0, "{field}");
    }
}

#[test]
fn generated_verilog_holds_the_program_and_its_bench_gives_it_a_disk() {
    let source = r#"BEGIN
  CLASS Page(before, number); REF(Page) before; INTEGER number;
  BEGIN
    INTEGER ARRAY cells[1:1500];
    INTEGER PROCEDURE Sum; Sum := cells[number];
    REF(Page) PROCEDURE Previous; Previous :- before;
    cells[number] := number * number
  END;
  REF(Page) p;
  INTEGER i, total;
  FOR i := 1 STEP 1 UNTIL 6 DO p :- NEW Page(p, i);
  WHILE p =/= NONE DO BEGIN total := total + p.Sum; p :- p.Previous END;
  OutText("größe "); OutInt(total, 0); OutImage
END"#;
    let machine = sets("network.nodes=2 storage.disk_every=2");
    let report = report_of(source, &format!("--machine computer{machine}"));
    assert!(number(&report, "swapped_in") > 0.0);
    let sandbox = Sandbox::new();
    sandbox.write("it.sim", source);
    let command = format!("gen ecube --program it.sim -o rtl{machine}");
    sandbox.run(&command).succeeds();
    let mut make = std::process::Command::new("make");
    let bench = make.arg("-C").arg(sandbox.path("rtl/tb"));
    Run::of(bench.args(["verilator", "QUIET=10000"]))
        .prints(&["größe 91", "PASS"])
        .ends(0, &[]);
}
