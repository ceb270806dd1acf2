//! Each form of the language, and random programs against a plain evaluator.

use super::generator::program;
use super::{id, ideal, printed};
use crate::support::{run, succeeds};
use ocube_dataflow::Schedule::{Eager, Random};
use ocube_testbenches::seeded;
use proptest::prelude::*;

#[test]
fn each_form_has_its_value() {
    for (text, value) in [
        ("def twice f x = f (f x); def main = (twice twice {fun x = x + 1} 0, twice not true);", "(4, true)"),
        ("def main = {xs = 1 : 2 : xs in hd (tl (tl (tl xs)))};", "2"),
        ("def main = {(a, b) = (1, a + 1); c = b * d; d = 5 in c};", "10"),
        (
            "type tree a = Leaf | Node (tree a) a (tree a);
             def add Leaf x = Node Leaf x Leaf | add (Node l y r) x = if x < y then Node (add l x) y r else Node l y (add r x);
             def main = {t = Leaf in {for x <- 2 : -1 : 3 : Nil do next t = add t x finally t}};",
            "Node (Node Leaf -1 Leaf) 2 (Node Leaf 3 Leaf)",
        ),
        ("def map f xs = {: f x || x <- xs}; def main = map (Cons 0) (map {fun x = x : Nil} (1 : 2 : Nil));", "[[0, 1], [0, 2]]"),
        ("def main = {: (x, y) || x <- 3 downto 1 when x <> 2 & y <- 1 to x when y > 1 or x == 1};", "[(3, 2), (3, 3), (1, 1)]"),
        ("def main = {f = {array (0, 6) of [0] = 0 | [1] = 1 | [i] = f[i - 1] + f[i - 2] || i <- 2 to 6} in f};", "[0, 1, 1, 2, 3, 5, 8]"),
        ("def main = {a = I_matrix ((0, 1), (5, 6)); a[1, 5] = 0.5 in (a, matrix_bounds a)};", "([[_, _], [0.5, _]], ((0, 1), (5, 6)))"),
        ("def main = {n = 27; steps = 0 in {while n > 1 do next n = if mod n 2 == 0 then n / 2 else 3 * n + 1; next steps = steps + 1 finally steps}};", "111"),
        ("def main = (-7 / 2, mod (-7) 2, truncate (-2.5), abs (-1.5), max 1 2, length Nil);", "(-3, -1, -2, 1.5, 2, 0)"),
        ("def main = {a = I_array (1, 0); {for i <- 1 to 0 do a[i] = 1} in a};", "[]"),
        ("def even 0 = true | even n = odd (n - 1); def odd 0 = false | odd n = even (n - 1); def main = even 7;", "false"),
        (
            "type t = A int | B (array int);
             def main = {x = A 99999999; s = 0 in {for i <- 1 to 2 do next s = {case x of A n = n | B a = a[1]} finally s}};",
            "99999999",
        ),
    ] {
        let config = id(text, "").unwrap();
        assert_eq!(succeeds(&config).0, value, "{text}");
        assert_eq!(printed(&ideal(&config, Random(1))), value, "{text}");
    }
}

#[test]
fn a_circular_result_is_cut_short_with_a_warning() {
    let (witness, report) = run(&id("def main = {xs = 1 : xs in xs};", "network.nodes=1").unwrap());
    assert!(witness.printed.starts_with("[1, 1, ") && witness.printed.ends_with("...]\n"));
    assert!(report.warnings[0].contains("too long"));
}

#[test]
fn line_ends_and_tabs_do_not_matter() {
    let text = include_str!("../../../../../examples/id/tally.id");
    let saved = format!(
        "\u{feff}{}",
        text.replace('\n', "\r\n\r\n").replace(' ', "\t")
    );
    let run = |text| succeeds(&id(text, "traffic.arguments=9").unwrap());
    assert_eq!(run(&saved), run(text));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn random_programs_agree_with_a_plain_evaluator(seed: u64, nodes in 0..3_u32) {
        let (text, value) = program(seed);
        let config = id(&text, &format!("network.nodes={}; node.memory=64KiB", 1 << nodes));
        let config = config.unwrap_or_else(|error| panic!("{}\n{text}", error.title()));
        let (line, report) = succeeds(&config);
        prop_assert_eq!(&line, &value, "{}", text);
        for schedule in [Eager, Random(seed)] {
            let run = ideal(&config, schedule);
            prop_assert_eq!((printed(&run), run.fired as f64), (&*value, report.figures["instructions_fired"]), "{}", text);
        }
    }
}
