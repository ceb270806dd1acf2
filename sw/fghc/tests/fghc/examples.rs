//! The examples' answers, and the storage that the MRB saves.

use crate::cluster::{cluster, example};

/// A name, short arguments, and the answer, which is worked out here.
pub fn short_examples() -> [(&'static str, &'static str, String); 5] {
    let list = |numbers: Vec<u32>| format!("{numbers:?}\n").replace(' ', "");
    let primes = (2..=90).filter(|n| (2..*n).all(|divisor| n % divisor != 0));
    [
        ("parser", "3 5", list(vec![catalan(4); 3])),
        ("reverse", "12 7", list((1..=12).rev().collect())),
        ("stream", "150", format!("{}\n", 150 * 151 / 2)),
        ("primes", "90", list(primes.collect())),
        ("queens", "5", "solutions(5,10)\n".into()),
    ]
}

fn catalan(n: u32) -> u32 {
    (0..n).fold(1, |count, k| count * 2 * (2 * k + 1) / (k + 2))
}

#[test]
fn each_example_runs_without_arguments() {
    let cluster = cluster(4).with(|it| it.memory_bytes = 4 << 20);
    let answer = |name| cluster.run(&example(name)).answer().to_string();
    assert_eq!(
        answer("parser"),
        "[132,132,132,132,132,132,132,132,132,132]\n"
    );
    assert_eq!(answer("stream"), "50005000\n");
    assert_eq!(answer("queens"), "solutions(6,4)\n");
    assert!(answer("primes").ends_with(",281,283,293]\n"));
}

#[test]
fn four_cores_need_only_128_kib() {
    for (name, arguments, answer) in short_examples() {
        let cluster = cluster(4)
            .arguments(arguments)
            .with(|it| it.memory_bytes = 128 << 10);
        assert_eq!(cluster.run(&example(name)).answer(), answer);
    }
}

#[test]
fn naive_reversal_needs_under_500_words_with_the_mrb_and_over_90000_without() {
    let [on, off] =
        [true, false].map(|mrb| cluster(1).with(|it| it.mrb = mrb).run(&example("reverse")));
    assert!(on.answer().starts_with("[1,2,3,"));
    assert_eq!(on.answer(), off.answer());
    let (on, off) = (on.outcome, off.outcome);
    assert!(
        on.storage_words < 500 && off.storage_words > 90_000,
        "{on:?} {off:?}"
    );
    assert!(on.collections == 0 && off.collections > 0);
    assert!(on.freed_words > 90_000 && off.freed_words == 0);
    // A reversal of n elements takes (n + 1)(n + 2) / 2.
    assert_eq!(on.reductions, 2 + 31 + 101 + 100 * 31 * 32 / 2);
}

#[test]
fn a_run_that_is_cut_short_has_counts_and_no_problem() {
    for accesses in [0, 10, 1000, 30_000] {
        let mut cluster = cluster(3);
        cluster.most_accesses = accesses;
        let outcome = cluster.run(&example("parser")).outcome;
        assert!(!outcome.is_finished && outcome.problem.is_none());
        assert!(accesses < 30_000 || outcome.reductions > 100);
    }
}
