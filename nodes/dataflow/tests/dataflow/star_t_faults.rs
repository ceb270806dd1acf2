//! What a *T program can do wrong, and machines that cannot run one.

use crate::support::{c, fails, is_refused, run};
use ocube::sim::Outcome;
use ocube::{Config, Result};

/// Node 1 runs `statements`, in which `cell` is a word of node 2.
fn doing(statements: &str, keys: &str) -> Result<Config> {
    let text = format!(
        "static uint32_t table[4]; static st_frame frame;
        static void consume(st_frame *it) {{ }}
        int main(void) {{
            st_address cell = st_at(2, &table[3]), slot = st_slot(&frame, 5);
            if (OCUBE_NODE == 1) {{ puts(\"begun\"); {statements} }}
        }}"
    );
    c(&text, keys)
}

#[test]
fn each_fault_names_its_cause_and_keeps_what_was_printed() {
    let cases = [
        (
            "st_write(cell, 1, 0); st_put(cell, 2, 0);",
            "from node 1, a `put` of `table+12` on node 2 found it full",
        ),
        (
            "st_read(cell, 0); st_take(cell, 0);",
            "would make reads and takes wait for one cell",
        ),
        (
            "st_take(cell, 0); st_rstore(cell, 1, 0);",
            "a `store` of `table+12` on node 2 would lose the reads",
        ),
        (
            "st_rload(cell, slot);",
            "a reply came for slot 5 of the frame `frame` on node 1, whose frame awaits none",
        ),
        (
            "st_rload(cell + 2, 0); st_run();",
            "which is not an aligned word of any node, or holds code, and then stopped in st_run, called from main (it.c:7)",
        ),
        (
            "st_rload(-4, 0);",
            "node 1 tried to send the address 0xfffffffc",
        ),
        (
            "st_start(st_here(&frame), 0);",
            "which is not a slot of a frame",
        ),
        (
            "st_rstore(st_at(2, NULL) + 4, 1, 0);",
            "the address 0x00200004",
        ),
        (
            "ocube_send(0, 1, table, 1);",
            "has a coprocessor in their place",
        ),
    ];
    for (statements, phrase) in cases {
        let witness = fails(doing(statements, ""), Outcome::Fault, &[phrase]);
        assert!(witness.printed.starts_with("begun\n"), "{statements}");
    }
}

#[test]
fn the_header_stops_a_frame_that_would_damage_the_queues() {
    for (statements, phrase) in [
        (
            "st_release(&frame);",
            "node 1 released a frame that no fork had taken",
        ),
        (
            "st_fork(1, NULL, 0, 0); st_frame *it = st_run(); st_release(it); st_release(it);",
            "released a frame twice",
        ),
        (
            "st_join((st_frame *)(table + 1), 1, consume);",
            "needs `aligned_alloc`",
        ),
        (
            "st_join(&frame, 0, consume); st_join(&frame, 0, consume);",
            "has not run yet",
        ),
        (
            "st_join(&frame, 1, NULL); st_rload(cell, slot); while (frame.count == 1) {} st_join(&frame, 1, NULL);",
            "has not run yet",
        ),
    ] {
        fails(
            doing(statements, ""),
            Outcome::Fault,
            &[phrase, "called from main (it.c:7)"],
        );
    }
    is_refused(doing("st_rload(&table[0], slot);", ""), "does not compile");
}

#[test]
fn threads_that_never_run_are_named() {
    let too_few = "st_join(&frame, 3, NULL); st_rload(cell, slot); st_fork(2, consume, 0, slot); st_fork(2, consume, 0, 0); st_run();";
    let named = "3 threads have not run:\n    the thread `consume` on node 2 is ready, and 1 like it\n    \
        the frame `frame` on node 1 awaits 2 more replies";
    fails(doing(too_few, ""), Outcome::Deadlock, &[named]);
}

#[test]
fn a_program_that_stops_early_names_the_reads_that_wait() {
    let reads = "st_join(&frame, 2, consume); st_read(cell, slot); st_read(cell - 4, slot);";
    let named = "2 reads still wait:\n    a `read` of `table+8` on node 2 for slot 5 of the thread `consume` on node 1, and 1 like it";
    fails(
        doing(&format!("{reads} st_run();"), ""),
        Outcome::Deadlock,
        &[
            "waits for a message, in st_run, called from main (it.c:7)",
            named,
        ],
    );
    fails(
        doing(
            &format!("{reads} for (;;) table[0] += ocube_cycles();"),
            "run.limit=9000 cycles",
        ),
        Outcome::Unfinished,
        &[named],
    );
    let (_, report) = run(&doing(reads, "").unwrap());
    let warnings = [
        "1 thread has not run:\n    the thread `consume` on node 1 awaits 2 more replies",
        named,
    ];
    assert_eq!(
        report.warnings,
        warnings.map(|it| format!("the program has ended, but {it}"))
    );
    assert_eq!(report.outcome, Outcome::Ok);
}

#[test]
fn a_fork_with_no_frame_left_names_the_key() {
    let forks = "for (int it = 0; it < 4; it++) st_fork(3, consume, it, 0);";
    let phrases = ["a fork of `consume` found all 3 frames of node 3 in use; raise `node.frames`"];
    fails(doing(forks, "node.frames=3"), Outcome::Exhausted, &phrases);
    assert_eq!(
        run(&doing(forks, "node.frames=4").unwrap()).1.figures["frames_left"],
        4.0
    );
}

#[test]
fn a_machine_that_cannot_carry_its_messages_is_refused() {
    for (keys, phrase) in [
        ("network.switching=circuit", "each message in one piece"),
        ("network.packet_bits=64", "at least 96"),
        ("network.nodes=8192", "at most 512 KiB, so that an address"),
        ("node.memory=64KiB", "and its coprocessor 65536"),
        ("node.deferred=0", "`node.deferred` cannot be `0`"),
    ] {
        is_refused(doing("", keys), phrase);
    }
}
