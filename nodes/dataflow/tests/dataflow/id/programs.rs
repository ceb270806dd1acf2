//! The programs of MIT's report.

use super::{id, ideal, printed};
use crate::support::{example, fails, succeeds};
use ocube::sim::Outcome;
use ocube_dataflow::Schedule::{Eager, Random};

fn wave(range: &str, n: u32) -> ocube::Result<ocube::Config> {
    let text = format!(
        "def main n = {{ a = I_matrix ((1, n), (1, n));
           {{for i <- {range} do {{for j <- {range} do
             a[i, j] = if i == 1 or j == 1 then 1 else a[i - 1, j] + a[i, j - 1] + a[i - 1, j - 1]}}}}
           in a[n, n] }};"
    );
    id(&text, &format!("traffic.arguments={n}"))
}

/// That is the ninth central Delannoy number.
#[test]
fn a_reversed_wavefront_needs_unbounded_loops() {
    for range in ["1 to n", "n downto 1 unbounded"] {
        assert_eq!(succeeds(&wave(range, 10).unwrap()).0, "1462563");
    }
    let bounded = || wave("n downto 1 bound 2", 10);
    fails(
        bounded(),
        Outcome::Deadlock,
        &["line 3 of `it.id`, `a[i - 1, j]`"],
    );
    let ending = ideal(&bounded().unwrap(), Eager).result.unwrap_err();
    assert!(
        ending.problem.contains("line 3 of `it.id`, `a[i - 1, j]`"),
        "{}",
        ending.problem
    );
}

#[test]
fn a_wavefronts_work_grows_with_its_area_and_its_steps_with_its_side() {
    let [small, large] = [16, 32].map(|n| ideal(&wave("1 to n unbounded", n).unwrap(), Eager));
    let (work, steps) = (
        large.fired as f64 / small.fired as f64,
        large.steps as f64 / small.steps as f64,
    );
    assert!(
        (3.6..4.3).contains(&work) && (1.5..2.3).contains(&steps),
        "{work} {steps}"
    );
}

#[test]
fn a_long_profile_has_every_firing() {
    let run = ideal(&example("id/paraffins.id", "traffic.arguments=12"), Eager);
    let ends = run
        .profile
        .iter()
        .skip(1)
        .map(|it| it.first)
        .chain([run.steps]);
    let fired: f64 = run
        .profile
        .iter()
        .zip(ends)
        .map(|(it, end)| it.fired * (end - it.first) as f64)
        .sum();
    assert!(run.steps > 4 * run.profile.len() as u64 / 2);
    assert_eq!(fired.round() as u64, run.fired);
}

#[test]
fn answers_and_firings_do_not_depend_on_the_schedule_or_the_nodes() {
    for (program, arguments, answer) in [
        (
            "paraffins",
            "12",
            "[1, 1, 1, 2, 3, 5, 9, 18, 35, 75, 159, 355]",
        ),
        ("wavefront", "10 3", "1462563"),
        // n² times the sum of the squares, less n times the square of the sum.
        ("matrix", "8", "2688.0"),
    ] {
        let config = |nodes| {
            example(
                &format!("id/{program}.id"),
                &format!("traffic.arguments={arguments}; network.nodes={nodes}"),
            )
        };
        let fired = ideal(&config(1), Eager).fired;
        for schedule in [Eager, Random(1), Random(2), Random(3)] {
            let run = ideal(&config(1), schedule);
            assert_eq!((printed(&run), run.fired), (answer, fired));
        }
        for nodes in [1, 2, 8] {
            let (line, report) = succeeds(&config(nodes));
            assert_eq!(
                (&*line, report.figures["instructions_fired"]),
                (answer, fired as f64)
            );
        }
    }
}

#[test]
fn takes_and_puts_count_atomically() {
    let (config, counts) = (
        example("id/tally.id", "traffic.arguments=100"),
        "[14, 29, 28, 0, 29, 0, 0]",
    );
    assert_eq!(succeeds(&config).0, counts);
    (0..20).for_each(|seed| assert_eq!(printed(&ideal(&config, Random(seed))), counts));
}

#[test]
fn hoisting_removes_most_of_the_cost_of_checks() {
    for (program, arguments) in [("matrix", "32"), ("wavefront", "64 12")] {
        let [none, hoisted, each] = ["none", "hoisted", "each"].map(|checks| {
            let keys = format!("traffic.arguments={arguments}; traffic.bounds_checks={checks}");
            ideal(&example(&format!("id/{program}.id"), &keys), Eager).fired
        });
        assert!(
            none < hoisted && 5 * (hoisted - none) < each - none,
            "{none} {hoisted} {each}"
        );
    }
}

#[test]
fn the_product_keeps_one_node_busy_and_is_five_times_as_fast_on_eight() {
    let [one, eight] = [1, 8].map(|nodes| {
        let keys =
            format!("traffic.arguments=32; traffic.bounds_checks=none; network.nodes={nodes}");
        succeeds(&example("id/matrix.id", &keys)).1
    });
    assert!(one.figures["instructions_issued"] <= 57.0 * 32.0 * 32.0 * 32.0);
    assert!(one.figures["idle_pct"] < 15.0);
    assert!(
        one.cycles >= 5 * eight.cycles,
        "{} {}",
        one.cycles,
        eight.cycles
    );
}

#[test]
fn the_comparisons_programs_give_the_sums_of_plain_loops() {
    let all = || {
        (1..=24).flat_map(|i| (1..=24).flat_map(move |j| (1..=24).map(move |k| (i + k) * (k - j))))
    };
    let mut row = [1; 48];
    for _ in 1..48 {
        let above = row;
        (1..48).for_each(|j| row[j] = (above[j] + row[j - 1] + above[j - 1]) % 10007);
    }
    for (name, answer) in [("matrix", all().sum::<i32>()), ("wavefront", row[47])] {
        for file in [".id", "-star-t.c"] {
            assert_eq!(
                succeeds(&example(&format!("comparison/{name}{file}"), "")).0,
                answer.to_string()
            );
        }
    }
}
