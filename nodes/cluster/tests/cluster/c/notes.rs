//! What a run says when the cores of a cluster misuse the library.

use super::program;
use crate::support::{c, fails};
use ocube::sim::Outcome::{self, Deadlock, Fault};

#[track_caller]
fn ends(statements: &str, outcome: Outcome, phrases: &[&str]) {
    fails(c(&program(statements), "node.cores=3"), outcome, phrases);
}

#[test]
fn only_core_0_may_use_mpi_and_values() {
    for call in [
        "int rank; MPI_Comm_rank(MPI_COMM_WORLD, &rank);",
        "int flag; MPI_Test(&(MPI_Request){MPI_REQUEST_NULL}, &flag, 0);",
    ] {
        let statements = format!(
            "if (core == 0) MPI_Init(0, 0); ocube_sync_cores(); if (core == 1) {{ {call} }}"
        );
        ends(
            &statements,
            Fault,
            &["core 0.1 used MPI, which only core 0"],
        );
    }
    for call in ["ocube_send_value(0, 1);", "ocube_receive_value(0);"] {
        let phrase = "core 0.2 sent or awaited a value, which only core 0";
        ends(&format!("if (core == 2) {call}"), Fault, &[phrase]);
    }
}

#[test]
fn jobs_need_one_core() {
    let statements = "ocube_run_jobs((ocube_job[]){exit}, 1, OCUBE_GANG, 5000);";
    ends(
        statements,
        Fault,
        &["ran jobs, which need one core in each node, but has 3"],
    );
}

#[test]
fn cores_must_agree_about_loops_and_sums() {
    let statements = "if (core == 2) ocube_sum(1); else ocube_sync();";
    ends(
        statements,
        Fault,
        &["core 0.0 and core 2 are in different loops or sums"],
    );
    let statements = "ocube_loop loop = {.count = 5 + core}; while (ocube_loop_next(&loop)) {}";
    ends(
        statements,
        Fault,
        &["core 0.0 and core 1 are in different loops or sums"],
    );
    let statements = "ocube_loop loop = {.count = 5}; while (ocube_loop_next(&loop)) ocube_sync();";
    ends(
        statements,
        Fault,
        &["came to a barrier before its loop had ended"],
    );
}

#[test]
fn cores_cannot_share_one_loop_variable() {
    let statements =
        "static ocube_loop loop = {.count = 50}; while (ocube_loop_next(&loop)) usleep(9);";
    ends(statements, Fault, &["shares its `ocube_loop` with core"]);
}

#[test]
fn a_barrier_names_the_core_that_will_never_come() {
    let statements = "if (core == 2) usleep(100); else ocube_sync_cores();";
    ends(
        statements,
        Fault,
        &["core 0.0 waits at a barrier for core 2, which has ended"],
    );
}

#[test]
fn a_barrier_does_not_hide_the_status_of_the_core_that_has_ended() {
    let statements = "if (core == 2) return 7; ocube_sync_cores();";
    ends(
        statements,
        Fault,
        &["which has ended", "core 0.2 halted with status 7"],
    );
}

#[test]
fn misuse_of_locks_atomics_and_stacks_is_named() {
    for (statements, phrase) in [
        (
            "static ocube_lock lock; ocube_release(&lock);",
            "released a lock that nothing holds",
        ),
        (
            "static int words[2]; __sync_fetch_and_add((int *)((char *)words + 2), 1);",
            "an atomic instruction on the misaligned address",
        ),
        (
            "volatile char large[1 << 19]; large[0] = 1;",
            "raise `ocube_stack_bytes`",
        ),
    ] {
        ends(
            &format!("if (core == 1) {{ {statements} }}"),
            Fault,
            &["core 0.1", phrase],
        );
    }
}

#[test]
fn a_deadlock_says_what_core_0_waits_for() {
    ends(
        "ocube_await_wake();",
        Deadlock,
        &["core 0.0 waits for a wake-up"],
    );
    let phrase = "core 0.0 has ended, and waits for the other cores to end";
    ends("if (core == 1) ocube_await_wake();", Deadlock, &[phrase]);
}

#[test]
fn a_core_halts_with_its_own_status() {
    ends(
        "if (core == 1) exit(7);",
        Fault,
        &["core 0.1 halted with status 7"],
    );
    let statements = "if (core == 0) return 9; ocube_await_wake();";
    ends(statements, Fault, &["core 0.0 halted with status 9"]);
}

#[test]
fn a_failures_note_outlasts_the_waits_of_core_0() {
    for (failure, phrase) in [
        ("abort();", "core 0.2 aborted"),
        ("OCUBE_REQUIRE(0, \"gave up\");", "core 0.2 gave up"),
    ] {
        // The unfinished line keeps the run going after the failure, while the console drains.
        let statements = format!(
            "if (core == 2) {{ printf(\"%400d\", 0); {failure} }}
            for (;;) if (core == 0) ocube_await_wake(); else {{
                for (volatile int turn = 0; turn < 15; turn++) {{}}
                ocube_wake(1);
            }}"
        );
        ends(&statements, Fault, &[phrase]);
    }
}

#[test]
fn the_first_of_two_failures_keeps_its_note() {
    let statements = "if (core == 1) printf(\"%400d\", 0);
        ocube_sync_cores();
        if (core == 1) abort();
        if (core == 2) for (volatile int turn = 0; turn < 20; turn++) {}
        if (core == 2) MPI_Abort(MPI_COMM_WORLD, 5);";
    ends(statements, Fault, &["core 0.1 aborted, in abort"]);
}
