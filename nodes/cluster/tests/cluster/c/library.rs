//! Start-up, the end, the heap, the console and `cluster.h`, from every core at once.

use super::{lines_of, program};
use crate::support::{c, fails, run};
use ocube::sim::Outcome;
use ocube_testbenches::short_or_long;

const CASES: &str = include_str!("library.c");

#[track_caller]
fn case(name: &str, keys: &str) -> Vec<String> {
    lines_of(CASES, &format!("traffic.arguments={name}; {keys}"))
}

#[test]
fn constructors_run_once_before_every_main_and_handlers_once_after() {
    assert_eq!(
        case("start", "node.cores=5"),
        ["handler after 5 cores", "destructor on core 0"]
    );
}

#[test]
fn each_core_has_its_own_thread_locals_and_errno() {
    case("locals", "node.cores=16");
}

#[test]
fn cores_free_each_others_blocks() {
    case("heap", short_or_long("node.cores=4", "node.cores=16"));
}

#[test]
fn the_heap_stops_short_of_the_stacks() {
    let keys = "node.cores=2; node.memory=64KiB; traffic.arguments=full";
    let (_, report) = run(&c(CASES, keys).unwrap());
    assert_eq!(report.problem, None);
    assert_eq!(
        report.warnings,
        ["`malloc` found no room; raise `node.memory`"]
    );
}

#[test]
fn lines_of_different_cores_never_mix() {
    let mut printed = case("lines", "network.nodes=2; node.cores=3");
    let mut expected = Vec::new();
    for writer in 0..6 {
        expected.extend((0..3).map(|line| format!("writer {writer}, line {line}")));
        expected.push(char::from(b'a' + writer).to_string().repeat(600));
        expected.push("between".into());
    }
    printed.sort();
    expected.sort();
    assert_eq!(printed, expected);
}

#[test]
fn a_wake_up_is_kept_until_it_is_awaited_and_is_used_once() {
    assert_eq!(case("wake", "node.cores=4"), ["20 passes"]);
    assert_eq!(case("wake", "node.kind=processor"), ["5 passes"]);
}

#[test]
fn no_core_leaves_a_barrier_before_the_last_has_come() {
    case("barriers", short_or_long("node.cores=5", "node.cores=16"));
}

#[test]
fn the_header_tells_a_cluster_from_a_processor() {
    let text = program(
        "if (core == ocube_cores() - 1) printf(\"%d %d %d\\n\", ocube_is_cluster(), core, ocube_block_bytes());",
    );
    assert_eq!(
        lines_of(&text, "node.cores=3; node.block_words=8"),
        ["1 2 32"]
    );
    assert_eq!(lines_of(&text, "node.kind=processor"), ["0 0 4"]);
}

#[test]
fn each_stack_is_guarded_and_a_program_can_set_their_size() {
    let text = |core: u32, stack_bytes: u32| {
        format!(
            "#include <cluster.h>
            const uint32_t ocube_stack_bytes = {stack_bytes};
            int down(int depth) {{ volatile char frame[1000]; frame[0] = 0; return depth ? down(depth - 1) + frame[0] : 0; }}
            int main(void) {{ return ocube_core() == {core} ? down(8) : 0; }}"
        )
    };
    for core in [0, 2] {
        lines_of(&text(core, 10_000), "");
        let phrase = format!("core 0.{core} had a stack overflow");
        fails(c(&text(core, 8000), ""), Outcome::Fault, &[&phrase]);
    }
    let phrase = "has no room for 4 stacks of 300000 bytes";
    fails(
        c(&text(0, 300_000), "node.memory=1MiB"),
        Outcome::Fault,
        &[phrase],
    );
}

#[test]
fn the_manuals_program_prints_what_the_manual_says() {
    let manual = include_str!("../../../../../docs/cluster-programs.md");
    let listing = manual.split("```").find_map(|it| it.strip_prefix("c\n"));
    assert!(manual.contains("node.cores=8    # prints 28"));
    assert_eq!(lines_of(listing.unwrap(), "node.cores=8"), ["28"]);
}
