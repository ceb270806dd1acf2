//! What the compiler refuses, and what ends a run.

use super::{id, ideal};
use crate::support::{fails, is_refused};
use ocube::sim::Outcome::{Deadlock, Exhausted, Fault};
use ocube_dataflow::{Ideal, Loaded, Schedule::Eager};
use ocube_testbenches::seeded;
use proptest::prelude::*;
use proptest::sample::Index;

#[test]
fn a_run_that_fails_names_its_line_on_both_machines() {
    for (line, outcome, phrase) in [
        ("a[1] = 1; a[1] = 1", Fault, "`a[1] = 1`, found it full"),
        (
            "a[4] = 1",
            Fault,
            "`a[4] = 1`, has an index outside its bounds, 3 above the lowest",
        ),
        (
            "{for i <- 1 to 3 do a[i - 1] = i}",
            Fault,
            "`a[i - 1] = i`, has an index outside its bounds, 1 below",
        ),
        ("x = a[2] + 1", Deadlock, "`a[2]`"),
        ("x = x + 1", Deadlock, "`x`"),
        ("x = 1 / length Nil", Fault, "divides by zero"),
        ("x = hd Nil", Fault, "`hd Nil`, has an empty list"),
        (
            "x = {case 1 : Nil of Nil = 0}",
            Fault,
            "has no clause that matches",
        ),
        (
            "{for i <- 1 to 2 bound length Nil do a[i] = 0}",
            Fault,
            "has a bound below 1",
        ),
        ("x = I_array (1, 2000000000)", Exhausted, "too few are left"),
    ] {
        let config = || {
            id(
                &format!("def main = {{ a = I_array (1, 3);\n{line}\nin 0 }};"),
                "",
            )
        };
        fails(config(), outcome, &["line 2 of `it.id`", phrase]);
        let ending = ideal(&config().unwrap(), Eager).result.unwrap_err();
        assert_eq!(ending.outcome, outcome);
        assert!(
            ending.problem.contains("line 2 of `it.id`") && ending.problem.contains(phrase),
            "{}",
            ending.problem
        );
    }
}

#[test]
fn a_mistake_is_refused_with_its_mend() {
    for (text, phrase) in [
        ("def main n = n + 1.0;", "write a float with a point"),
        ("def main n = if n = 1 then 2 else 3;", "compare with `==`"),
        ("def main n = n % 2;", "`mod a b` is the remainder"),
        (
            "def main n = {a = I_array (1, 1); if n > 0 then a[1] = 1};",
            "`if p then {a[i] = x}`",
        ),
        (
            "def f 0 = 1; def f n = n; def main n = f n;",
            "clauses with `|`",
        ),
        ("def main n = lenght Nil;", "did you mean `length`?"),
        ("def main n = if n > 0 then 1 else Nil;", "list"),
        ("def main n = {f = {fun x = x x} in n};", "type"),
        ("def mian = 1;", "no `main`"),
    ] {
        is_refused(id(text, "traffic.arguments=1"), phrase);
    }
}

#[test]
fn endless_recursion_runs_out_of_frames() {
    let config = || id("def f n = n * f (n - 1); def main = f 3;", "");
    fails(config(), Exhausted, &["`f (n - 1)`", "recursion"]);
    assert_eq!(
        ideal(&config().unwrap(), Eager).result.unwrap_err().outcome,
        Exhausted
    );
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let nested = |count| format!("def main = {}1{};", "(".repeat(count), ")".repeat(count));
    is_refused(id(&nested(100_000), ""), "60");
    is_refused(
        id(&format!("def main = 1{};", " + 1".repeat(100_000)), ""),
        "250",
    );
    is_refused(
        id(&format!("def main = {}Nil;", "1 : ".repeat(100_000)), ""),
        "250",
    );
    is_refused(id(&format!("def main = f{};", " 1".repeat(65)), ""), "64");
    let many = String::from_iter((0..9000).map(|it| format!("def x{it} = f {it} (1, 2);")));
    is_refused(
        id(&format!("def f a b = a; {many} def main = 0;"), ""),
        "32768 instructions",
    );
    // Each of these has a type twice as deep as the last.
    let doubled =
        String::from_iter((1..40).map(|it| format!("def f{it} x = f{0} (f{0} x);", it - 1)));
    is_refused(
        id(
            &format!("def f0 x = (x, x); {doubled} def main = f39 1;"),
            "",
        ),
        "type",
    );
}

const EXAMPLES: [&str; 3] = [
    include_str!("../../../../../examples/id/paraffins.id"),
    include_str!("../../../../../examples/id/tally.id"),
    include_str!("../../../../../examples/id/matrix.id"),
];

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn random_changes_to_a_program_give_a_run_or_an_error_with_a_place(example: Index, swaps in proptest::collection::vec(any::<[Index; 2]>(), 1..3)) {
        let code = String::from_iter(example.get(&EXAMPLES).lines().filter(|it| !it.starts_with('%')));
        let words = code.split_inclusive(|it: char| it.is_ascii_punctuation() && it != '_' || it == ' ');
        let mut words = Vec::from_iter(words.filter(|it| *it != " "));
        for [to, from] in swaps {
            let place = to.index(words.len());
            words[place] = *from.get(&words);
        }
        match id(&words.concat(), "traffic.arguments=4") {
            Err(error) => prop_assert!(format!("{error:?}").contains("it.id") && !error.title().contains("too large"), "{error:?}"),
            Ok(config) => {
                let run = Ideal::run(Loaded::of(config.settings()).unwrap(), Eager, 100_000);
                prop_assert!(run.result.is_err() || run.left == 0);
            }
        }
    }
}
