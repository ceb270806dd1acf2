//! FGHC on the hardware. `sw/fghc` tests the language itself, natively.

use crate::support::{example, fails, run_on, succeeds, with_file};
use ocube::engine::EngineKind;
use ocube::sim::Outcome;
use ocube_testbenches::short_or_long;
use std::collections::BTreeMap;

/// The figures of a program that prints `answer`.
#[track_caller]
fn figures(name: &str, keys: &str, answer: &str) -> BTreeMap<String, f64> {
    let (printed, report) = succeeds(&example(&format!("fghc/{name}.ghc"), keys));
    assert_eq!((&*printed, report.warnings), (answer, Vec::new()), "{keys}");
    report.figures.into_iter().collect()
}

#[test]
fn answers_agree_on_any_number_of_cores_with_the_bit_on_or_off() {
    for cores in short_or_long(vec![1, 3, 16], (1..=16).collect()) {
        for (mrb, block_words) in [(true, 4), (false, 1 << (cores % 5))] {
            let keys = format!(
                "node.cores={cores}; fghc.mrb={mrb}; node.block_words={block_words}; node.cache_columns=16; \
                 fghc.cache_commands={}; traffic.arguments=2 5",
                cores % 2 == 1
            );
            let figures = figures("bup", &keys, "[14,14]");
            assert_eq!(figures["freed_words"] > 0.0, mrb);
            assert_eq!(figures["steals"] > 0.0, cores > 1);
        }
    }
}

#[test]
fn the_global_collector_runs_on_several_cores_and_less_often_with_the_bit() {
    let collections = |mrb| {
        let keys = format!(
            "fghc.heap=24KiB; fghc.cache_commands=true; fghc.mrb={mrb}; traffic.arguments=16 5"
        );
        figures("bup", &keys, &format!("[{}]", ["14"; 16].join(",")))["global_collections"]
    };
    let [on, off] = [true, false].map(collections);
    assert!(0.0 < on && on < off, "{on} and {off}");
}

#[test]
fn naive_reverse_needs_little_storage_with_the_bit() {
    let times = short_or_long(5, 100);
    let storage = |mrb| {
        let keys = format!("node.cores=1; fghc.mrb={mrb}; traffic.arguments=30 {times}");
        succeeds(&example("fghc/reverse.ghc", &keys)).1.figures["storage_words"]
    };
    assert!(storage(true) < 500.0);
    assert!(storage(false) > f64::from(900 * times));
}

#[test]
fn the_bit_moves_the_heaps_bus_traffic_as_the_paper_says() {
    let sentences = short_or_long(1, 10);
    let answer = format!("[{}]", vec!["132"; sentences].join(","));
    let ratios = |keys: &str| {
        let [on, off] = [true, false].map(|mrb| {
            let keys = format!("{keys}; fghc.mrb={mrb}; traffic.arguments={sentences} 7");
            let mut figures = figures("bup", &keys, &answer);
            // The paper leaves swap-outs out.
            figures.insert(
                "bus".into(),
                figures["range_bus_cycles"] - figures["range_swap_out_cycles"],
            );
            figures
        });
        move |key: &str| on[key] / off[key]
    };
    let one = ratios("node.cores=1");
    let sixteen = ratios("node.cores=16");
    let single_words = ratios("node.cores=16; node.block_words=1; node.cache_columns=16384");
    assert!(
        (0.2..0.5).contains(&one("storage_words")),
        "{}",
        one("storage_words")
    );
    assert!(
        one("bus") < 0.5 && one("bus") < sixteen("bus"),
        "{} and {}",
        one("bus"),
        sixteen("bus")
    );
    assert!(sixteen("range_invalidations") > 1.5);
    assert!(sixteen("range_transfers") > single_words("range_transfers"));
}

#[test]
fn each_fresh_word_is_swapped_in_once_unless_it_is_written_directly() {
    let keys = "node.cores=1; node.block_words=1; node.cache_columns=16384; traffic.arguments=1 5";
    let plain = figures("bup", keys, "[14]");
    assert_eq!(plain["range_swap_ins"], plain["storage_words"]);
    // Eleven cycles of the protocol with a block of four, three fewer with one, and memory's eight.
    assert_eq!(plain["range_bus_cycles"], 16.0 * plain["range_swap_ins"]);
    // One core waits only for its own transactions, and for a cycle before each.
    assert!(plain["stall_cycles"] > plain["bus_cycles"] + plain["swap_ins"]);
    assert!(
        plain["stall_cycles"] < 17.0 * (plain["swap_ins"] + plain["instruction_misses"]) + 100.0
    );
    let direct = figures("bup", &format!("{keys}; fghc.cache_commands=true"), "[14]");
    assert_eq!(direct["range_swap_ins"], 0.0);
    assert!(direct["claims"] >= direct["storage_words"]);
}

#[test]
fn what_goes_wrong_names_the_goal_and_its_line() {
    let cases = [
        (
            "main :- p(1).\np(N) :-\n q(N).\nq(2).",
            Outcome::Fault,
            "the goal `q(1)` fails",
            "it.ghc:3",
        ),
        (
            "main :- p(0).\np(N) :- X := 1 / N, print(X).",
            Outcome::Fault,
            "by zero",
            "it.ghc:2",
        ),
        (
            "main :-\n p(_).\np(1).",
            Outcome::Deadlock,
            "perpetual suspension of `p(_)`",
            "it.ghc:2",
        ),
        (
            "main :- p([]).\np(L) :- p([a|L]).",
            Outcome::Exhausted,
            "the heap is full",
            "`fghc.heap`",
        ),
    ];
    for (text, outcome, what, place) in cases {
        fails(
            with_file("it.ghc", text.as_bytes(), "fghc.heap=16KiB"),
            outcome,
            &[what, place],
        );
    }
    let endless = with_file("it.ghc", b"main :- main.", "run.limit=1ms");
    fails(
        endless,
        Outcome::Unfinished,
        &["has not ended after", "reductions"],
    );
}

#[test]
#[ignore = "long: `make soak` runs it"]
fn verilator_gives_the_same_report() {
    let config = example(
        "fghc/queens.ghc",
        "node.memory=256KiB; fghc.cache_commands=true",
    );
    assert_eq!(
        run_on(EngineKind::Verilator, &config),
        run_on(EngineKind::Lanes, &config)
    );
}

#[test]
fn a_heap_with_fewer_free_pages_than_cores_is_warned_of() {
    let warnings = |heap, queens| {
        let keys =
            format!("node.cores=8; fghc.heap={heap}; fghc.mrb=false; traffic.arguments={queens}");
        let (_, report) = succeeds(&example("fghc/queens.ghc", &keys));
        assert!(report.figures["global_collections"] > 1.0, "{heap}");
        report.warnings.concat()
    };
    assert!(warnings("14KiB", 5).contains("free pages for 8 cores"));
    assert_eq!(warnings("24KiB", 6), "");
}
