//! Monsoon's timing, its loops, the examples, and how its runs end.

use crate::support::{example, fails, graphs, is_refused, succeeds};
use ocube::sim::Outcome;
use ocube::{Config, Result};

/// Semicolons separate the lines of `main`.
pub fn main_of(lines: &str, keys: &str) -> Result<Config> {
    graphs(
        &format!("graph main\n{}\nend", lines.replace("; ", "\n")),
        keys,
    )
}

#[test]
fn eight_chains_of_instructions_take_as_long_as_one_and_sixteen_twice_that() {
    for (chains, expected) in [(1, 8000.0), (8, 8000.0), (16, 16_000.0)] {
        let chain = format!("x = copy 0; {}", "x = add x 1; ".repeat(1000));
        let (printed, report) = succeeds(
            &main_of(
                &format!("{}return x", chain.repeat(chains)),
                "network.nodes=1",
            )
            .unwrap(),
        );
        assert_eq!(printed, "1000");
        assert!(
            (1.0..1.03).contains(&(report.cycles as f64 / expected)),
            "{} for {chains}",
            report.cycles
        );
    }
}

#[test]
fn a_loop_of_1000_iterations_holds_one_frame_more_than_its_bound() {
    for bound in [1, 2, 8] {
        let lines = format!(
            "loop i = 0, s = 0 bound {bound}; more = lt i 1000; while more; s = add s i; i = add i 1; next i, s; end; return s"
        );
        let (printed, report) = succeeds(&main_of(&lines, "network.nodes=1").unwrap());
        // `main` has a frame too.
        let frames = [
            report.figures["most_frames"],
            report.figures["frames_taken"],
        ];
        assert_eq!((&*printed, frames), ("499500", [f64::from(bound + 2); 2]));
    }
}

#[test]
fn just_as_many_iterations_run_at_once_as_the_bound_allows() {
    // The first iteration waits for a write of the fourth.
    let lines = |bound| {
        format!(
            "a = allocate 8; write a 0 0; k = add {bound} 0; loop i = 0 bound k; more = lt i 4; while more; \
             if i; write a i 9; else; read a 3; end; i = add i 1; next i; end; return i"
        )
    };
    assert_eq!(succeeds(&main_of(&lines(4), "").unwrap()).0, "4");
    let phrases =
        ["1 read still waits:\n    the `read` of address 3 at line 11 of `it.dfg`, `read a 3`"];
    fails(main_of(&lines(3), ""), Outcome::Deadlock, &phrases);
    fails(
        main_of(&lines(0), ""),
        Outcome::Fault,
        &["line 5", "has a bound below 1"],
    );
}

#[test]
fn the_matrix_product_keeps_one_node_busy_and_is_five_times_as_fast_on_eight() {
    let n = 32;
    let exact: i64 = (0..n * n * n)
        .map(|it| (it / n / n + it % n) * (it % n - it / n % n))
        .sum();
    let [one, eight] = [1, 8].map(|nodes| {
        let (printed, report) = succeeds(&example(
            "graphs/matrix.dfg",
            &format!("network.nodes={nodes}; traffic.arguments={n}"),
        ));
        assert_eq!(printed, format!("{exact}.0"));
        report
    });
    assert!(one.figures["instructions_issued"] <= 57.0 * (n * n * n) as f64);
    assert!(one.figures["idle_pct"] < 15.0);
    assert!(
        one.cycles > 5 * eight.cycles,
        "{} and {}",
        one.cycles,
        eight.cycles
    );
    // Two reads and two operations on floats in the inner loop, and the rest once for each element.
    let count =
        |key: &str| (one.figures[key] / 100.0 * one.figures["instructions_fired"]).round() as i64;
    let mix = ["mix_fetch_pct", "mix_float_pct", "mix_store_pct"].map(count);
    assert_eq!(
        mix,
        [
            2 * n * n * n + n * n,
            2 * n * n * n + 3 * n * n + n,
            3 * n * n
        ]
    );
    assert_eq!(
        one.figures["instructions_fired"],
        eight.figures["instructions_fired"]
    );
}

#[test]
fn the_other_examples_give_their_numbers() {
    let (printed, report) = succeeds(&example("graphs/fib.dfg", "traffic.arguments=15"));
    assert_eq!(
        (&*printed, report.figures["frames_taken"]),
        ("610", 1973.0 + 1.0)
    );
    // The ninth central Delannoy number.
    assert_eq!(
        succeeds(&example("graphs/wavefront.dfg", "traffic.arguments=10 8")).0,
        "1462563"
    );
}

#[test]
fn takes_and_puts_make_an_increment_atomic_and_a_barrier_waits_for_them() {
    let lines = "a = allocate 1; put a 0; loop i = 0 bound 16 spread; more = lt i 200; while more; \
        x = take a; x = div x 1; x = div x 1; x = add x 1; put a x; i = add i 1; next i; end; ---; x = take a; \
        store a 5; ---; y = load a; clear a; x = mul x y; return x";
    let (printed, report) = succeeds(&main_of(lines, "").unwrap());
    assert_eq!(printed, "1000");
    assert!(report.figures["most_deferred"] > 1.0);
}

#[test]
fn a_fault_names_its_line() {
    for (lines, phrase) in [
        (
            "x = copy 0; y = rem 1 x",
            "line 3 of `it.dfg`, `y = rem 1 x`, divides by zero",
        ),
        (
            "a = allocate 2; write a 1 5; ---; write a 1 6",
            "the `write` of address 1 at line 5 of `it.dfg`, `write a 1 6`, found it full",
        ),
        ("read -1", "uses the address -1, which is outside the heap"),
        ("write 524287 1 0", "uses the address 524288"),
        ("allocate -3", "asks for -3 words"),
        (
            "if 1; fault Too Big, sorry; end",
            "`fault Too Big, sorry`, was reached",
        ),
    ] {
        fails(
            main_of(&format!("{lines}; return 0"), ""),
            Outcome::Fault,
            &[phrase],
        );
    }
    let endless = "read 0; loop i = 0; while 1; next i; end; return 0";
    fails(
        main_of(endless, "run.limit=5000 cycles"),
        Outcome::Unfinished,
        &["by cycle 5000", "`read 0`"],
    );
}

#[test]
fn what_runs_out_names_the_key_that_cures_it() {
    let reads = format!("a = allocate 20; {}", "read a; ".repeat(40));
    let lines = format!(
        "{reads}loop i = 0; more = lt i 50; while more; i = add i 1; next i; end; write a i; return i"
    );
    let (_, report) = succeeds(&main_of(&lines, "network.nodes=1").unwrap());
    let needs = [
        ("node.frames", "most_frames"),
        ("node.deferred", "most_deferred"),
        ("node.tokens", "most_tokens"),
    ];
    for (key, figure) in needs {
        let with = |places| main_of(&lines, &format!("network.nodes=1; {key}={places}"));
        succeeds(&with(report.figures[figure]).unwrap());
        fails(
            with(report.figures[figure] - 1.0),
            Outcome::Exhausted,
            &[&format!("raise `{key}`")],
        );
    }
    fails(
        main_of(&lines, "node.memory=64B"),
        Outcome::Exhausted,
        &["asks for 20 words", "raise `node.memory`"],
    );
}

#[test]
fn sizes_that_overflow_a_word_are_refused() {
    for (keys, phrase) in [
        ("network.nodes=6", "a power of two"),
        ("network.nodes=65536; node.memory=1MiB", "at most 128 KiB"),
        (
            "network.nodes=16384; node.frames=100000",
            "so that a continuation fits a word",
        ),
        ("node.memory=100KiB", "a power of two"),
        ("network.switching=circuit", "in one piece"),
        (
            "traffic.arguments=1",
            "`main` takes 0 arguments, but is given 1",
        ),
        ("traffic.arguments=one", "integers of 32 bits or floats"),
    ] {
        is_refused(main_of("return 1", keys), phrase);
    }
}
