//! Slow runs of objects end well. Those that lack room say what for, and their advice works.

use crate::sandbox::{Run, Sandbox, sets};
use crate::simula_examples::BRISK;

const DISKS: &str = "storage.latency=20us storage.bandwidth=1Gbps";

/// The run is exhausted and says all of `phrases`. Each cure is advice that it gives, and the
/// assignments that follow that advice. It names no other key.
#[track_caller]
fn assert_cured(run: impl Fn(&str) -> Run, phrases: &[&str], cures: &[(&str, &str)]) {
    let failed = run("").ends(3, &["exhausted: node "]).ends(3, phrases);
    let (_, help) = failed.stderr.rsplit_once("help: ").unwrap();
    let mut rest = help.to_string();
    for (advice, assignments) in cures {
        assert!(help.contains(advice), "{advice:?} is not in {help:?}");
        run(assignments).ends(0, &[]);
        rest = rest.replace(advice, "");
    }
    assert!(!rest.contains('`') && !rest.contains("nodes"), "{help}");
}

/// The assignment `no_disks` leaves out the `storage` keys.
fn options(machine: &str, cure: &str) -> String {
    match cure {
        "no_disks" => {
            let kept = machine
                .split_whitespace()
                .filter(|it| !it.starts_with("storage."));
            sets(&Vec::from_iter(kept).join(" "))
        }
        _ => sets(&format!("{machine} {cure}")),
    }
}

fn random_objects(machine: &str) -> impl Fn(&str) -> Run {
    move |cure| Sandbox::new().run(&format!("sim objects{}", options(machine, cure)))
}

fn program(source: &str, machine: &str) -> impl Fn(&str) -> Run {
    move |cure| {
        let sandbox = Sandbox::new();
        sandbox.write("it.sim", source);
        sandbox.run(&format!("run it.sim {BRISK}{}", options(machine, cure)))
    }
}

/// A list of so many objects, each with an array of so many integers.
fn list(objects: u32, integers: u32) -> String {
    format!(
        "BEGIN CLASS Link(before); REF(Link) before; BEGIN INTEGER ARRAY cells[1:{integers}]; END;
           REF(Link) last; INTEGER i;
           FOR i := 1 STEP 1 UNTIL {objects} DO last :- NEW Link(last) END"
    )
}

#[test]
fn a_collector_whose_marks_chase_moving_objects_on_slow_nodes_is_not_deadlocked() {
    let machine = "network.nodes=3 network.link_width=8 run.seed=0 run.collections=3 node.speedup=1 \
        collector.pause=0 objects.move=0.5 objects.table=17 objects.slice.sd=0 objects.per_node=20 \
        objects.references.mean=60 objects.references.sd=0 objects.communicate=1 objects.data_words=30";
    random_objects(machine)("").succeeds();
}

#[test]
fn objects_that_wait_to_create_stop_at_the_end_and_so_make_room_for_a_fetch() {
    let machine = "network.nodes=6 network.link_width=16 run.seed=18446744073709551615 \
        run.collections=5 node.speedup=100 collector.response=polling collector.share=0.1 \
        storage.disk_every=1 storage.latency=20us objects.slice.sd=0 objects.per_node=8 \
        objects.capacity=9 objects.references.mean=1 objects.references.sd=0 \
        objects.executable=0.5 objects.finish=0";
    random_objects(machine)("").succeeds();
}

/// Small heaps with disks, whose objects call and move in every turn.
const CROWDED: &str = "network.nodes=3 network.link_width=32 node.speedup=400 collector.pause=0 \
    objects.slice.mean=2us objects.slice.sd=1us objects.references.mean=8 objects.references.sd=1 \
    objects.executable=0.6 objects.finish=0.1 objects.create=1 objects.communicate=1 \
    objects.pass=0.6 objects.move=1 storage.disk_every=1 storage.latency=2us";

/// These runs stop in every phase of a collection, and the checker judges each standstill.
#[test]
fn crowded_heaps_end_well_or_exhausted_and_more_room_cures_them() {
    let mut exhausted = 0;
    for seed in 0..40 {
        let length = 300 + 17 * seed;
        let machine = format!(
            "{CROWDED} objects.per_node=2 objects.capacity=2 run.seed={seed} run.measure={length}us"
        );
        let run = random_objects(&machine);
        if run("").status != Some(0) {
            exhausted += 1;
            let phrases = [
                "no room to fetch object ",
                "for a call from object ",
                "capacity of 2",
            ];
            let cures = [
                ("raise `objects.capacity`", "objects.capacity=16"),
                ("leave out `storage.disk_every`", "no_disks"),
            ];
            assert_cured(run, &phrases, &cures);
        }
    }
    assert!((1..20).contains(&exhausted), "{exhausted}");
}

#[test]
fn random_objects_that_never_die_fill_a_node() {
    let immortal = "network.nodes=2 network.link_width=8 objects.per_node=3 objects.slice=20us \
        objects.executable=1 objects.finish=0";
    assert_cured(
        random_objects(&format!("{immortal} collector.enabled=false")),
        &["to create an object", "holds fewer than 4", "no collector"],
        &[
            (
                "set `collector.enabled: true`",
                "collector.enabled=true run.collections=3",
            ),
            ("raise `objects.capacity`", "objects.capacity=1000"),
            ("lower `objects.create`", "objects.create=0.0001"),
            ("`run.measure`", "run.measure=40us"),
        ],
    );
    assert_cured(
        random_objects(&format!("{immortal} collector.pause=0 run.collections=100")),
        &["holds fewer than 3", "32 collections in a row"],
        &[
            ("raise `objects.finish`", "objects.finish=0.5"),
            ("set `objects.create: 0`", "objects.create=0"),
        ],
    );
}

#[test]
fn without_a_collector_a_disk_is_given_time_to_make_room() {
    let machine = "network.nodes=1 collector.enabled=false objects.per_node=8 objects.capacity=8 \
        objects.executable=0.3 objects.create=0.3 objects.finish=0.3 objects.slice=20us \
        run.measure=3ms storage.disk_every=1 storage.latency=20us";
    random_objects(machine)("").succeeds();
    random_objects(machine)("no_disks").ends(3, &["exhausted"]);
}

#[test]
fn a_heap_that_the_disks_tables_made_too_small_says_what_they_took() {
    let source = include_str!("../../examples/simula/garbage.sim").replace("UNTIL 120", "UNTIL 6");
    let machine = format!("network.nodes=1 node.memory=64KiB storage.disk_every=1 {DISKS}");
    assert_cured(
        program(&source, &machine),
        &[
            "node 0 has no room to fetch Link 0.4a from its disk for a call from Link 0.3a",
            "of the 13176 for objects are in use",
            "65536 bytes, buffers for messages take 16456, and tables 35904, of which 7488 are for a disk",
        ],
        &[
            ("raise `node.memory`", "node.memory=128KiB"),
            ("add nodes", "network.nodes=4"),
            ("leave out `storage.disk_every`", "no_disks"),
        ],
    );
}

#[test]
fn large_objects_that_fill_a_heap_can_be_spread_or_stored() {
    let disks = format!("storage.disk_every=1 {DISKS}");
    assert_cured(
        program(
            &list(8, 1000),
            "network.nodes=4 node.memory=64KiB objects.placement=local",
        ),
        &[
            "no room for the stack and arrays of Link 0.6a",
            "of the 18872 for objects",
        ],
        &[
            ("raise `node.memory`", "node.memory=128KiB"),
            (
                "set `objects.placement: spread`",
                "objects.placement=spread",
            ),
            ("set `storage.disk_every`", &disks),
        ],
    );
}

#[test]
fn a_full_disk_is_named_and_more_disks_cure_it() {
    let machine = format!("network.nodes=2 node.memory=32KiB storage.disk_every=2 {DISKS}");
    assert_cured(
        program(&list(160, 1), &machine),
        &["The disk of node 0 is full"],
        &[
            ("raise `node.memory`", "node.memory=64KiB"),
            ("add nodes", "network.nodes=4"),
            ("lower `storage.disk_every`", "storage.disk_every=1"),
        ],
    );
}

#[test]
fn a_node_that_has_used_all_its_names_is_not_told_to_add_disks() {
    let machine = format!("network.nodes=1 node.memory=32KiB storage.disk_every=1 {DISKS}");
    assert_cured(
        program(&list(120, 1), &machine),
        &["for main 0.1a to create an object", "no more names"],
        &[
            ("raise `node.memory`", "node.memory=64KiB"),
            ("add nodes", "network.nodes=2"),
        ],
    );
}

#[test]
fn more_memory_is_not_advised_where_it_gives_no_more_places() {
    let disks = format!("storage.disk_every=1 {DISKS}");
    let source = list(900, 1);
    let run = program(&source, "network.nodes=1 collector.pause=5ms");
    run("node.memory=2MiB").ends(3, &["exhausted"]);
    let cures = [
        ("add nodes", "network.nodes=2"),
        ("set `storage.disk_every`", &disks),
    ];
    assert_cured(run, &["holds fewer than 896"], &cures);
}

#[test]
fn calls_that_fill_the_buffers_need_more_memory() {
    let source = "BEGIN CLASS Sink; BEGIN PROCEDURE Take(a); INTEGER ARRAY a; SELECT FALSE; ; END;
        INTEGER ARRAY cells[1:40]; INTEGER i;
        FOR i := 1 STEP 1 UNTIL 16 DO NEW Sink.Take(cells) END";
    assert_cured(
        program(source, "network.nodes=1 node.memory=32KiB"),
        &[
            "for a message from main 0.1a",
            "its buffers for messages are full",
        ],
        &[("raise `node.memory`", "node.memory=128KiB")],
    );
}

#[test]
fn processors_name_the_limit_and_what_their_code_takes() {
    let sandbox = Sandbox::new();
    sandbox.write("it.sim", list(3, 2500));
    let run = |cure: &str| {
        let machine = options("network.nodes=1 collector.pause=1ms", cure);
        sandbox.run(&format!("run it.sim --machine computer{machine}"))
    };
    assert_cured(
        run,
        &[
            "for the stack and arrays of Link 0.4a",
            "262144 bytes, code takes ",
        ],
        &[
            ("raise `node.memory`", "node.memory=512KiB"),
            ("add nodes", "network.nodes=2"),
            ("set `storage.disk_every`", "storage.disk_every=1"),
        ],
    );
}
