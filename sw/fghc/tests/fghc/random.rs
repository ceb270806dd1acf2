//! Random networks of goals over trees, whose answers are also worked out directly.

use crate::cluster::{Random, cluster, compile};
use proptest::prelude::*;
use std::fmt::{self, Display};

/// They take apart, pass on, share and drop their arguments in different ways.
const LIBRARY: &str = "
    mirror([A|B], Out) :- Out = [D|C], mirror(A, C), mirror(B, D).
    mirror(n(A, B), Out) :- mirror(A, C), mirror(B, D), join(D, C, Out).
    mirror(N, Out) :- integer(N) | N = Out.
    join(A, B, Out) :- Out = n(A, B).
    total([A|B], Out) :- total(n(A, B), Out).
    total(n(A, B), Out) :- Out := (C + D) mod 1000, total(A, C), total(B, D).
    total(N, Out) :- otherwise | Out := N.
    left(T, Out) :- T = [A|_] | Out = n(A, T).
    left(T, Out) :- T = n(A, _), T = n(B, _) | Out = [A|B].
    left(T, Out) :- T \\= [_|_], T \\= n(_, _) | Out = T.
    choose(A, A, Out) :- Out = A.
    choose(_, B, Out) :- otherwise | Out = [0|B].
    either(A, _, T, Out) :- wait(A) | Out = T.
    either(_, B, T, Out) :- wait(B) | Out = T.
    twice(T, Out) :- mirror(T, A), mirror(A, Out), Out = T.
    split(T, Out) :- n(A, [B|0]) = n(T, [C|_]), Out = [A|B], total(T, C).";

#[derive(Clone, PartialEq)]
enum Tree {
    Leaf(usize),
    /// Whether it is a list, or else `n/2`.
    Pair(bool, Box<[Tree; 2]>),
}

fn pair(is_list: bool, left: &Tree, right: &Tree) -> Tree {
    Tree::Pair(is_list, Box::new([left.clone(), right.clone()]))
}

impl Tree {
    fn mirror(&self) -> Tree {
        match self {
            Tree::Leaf(_) => self.clone(),
            Tree::Pair(is_list, parts) => pair(*is_list, &parts[1].mirror(), &parts[0].mirror()),
        }
    }

    fn total(&self) -> usize {
        match self {
            Tree::Leaf(value) => *value,
            Tree::Pair(_, parts) => (parts[0].total() + parts[1].total()) % 1000,
        }
    }
}

impl Display for Tree {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Tree::Leaf(value) => write!(formatter, "{value}"),
            Tree::Pair(false, parts) => write!(formatter, "n({},{})", parts[0], parts[1]),
            Tree::Pair(true, parts) => match parts[1].to_string().strip_prefix('[') {
                Some(rest) => write!(formatter, "[{},{rest}", parts[0]),
                None => write!(formatter, "[{}|{}]", parts[0], parts[1]),
            },
        }
    }
}

/// Returns a program that repeats a network, and the line that each round prints.
fn network(random: &mut Random, rounds: usize) -> (String, String) {
    let mut values = vec![Tree::Leaf(random.below(9))];
    let mut goals = vec![format!("V0 = {}", values[0])];
    for out in 1..5 + random.below(12) {
        let [a, b] = [out - 1, out.saturating_sub(1 + random.below(4))];
        let (left, right) = (&values[a], &values[b]);
        let choice = if left.to_string().len() > 120 {
            0
        } else {
            random.below(10)
        };
        let (goal, value) = match choice {
            0 => (format!("total(V{a}, V{out})"), Tree::Leaf(left.total())),
            1 => (format!("mirror(V{a}, V{out})"), left.mirror()),
            2 => (
                format!("join(V{a}, V{b}, V{out})"),
                pair(false, left, right),
            ),
            3 | 4 => (
                format!("V{out} = [{out}|V{a}]"),
                pair(true, &Tree::Leaf(out), left),
            ),
            5 => {
                let value = match left {
                    Tree::Pair(true, parts) => pair(false, &parts[0], left),
                    Tree::Pair(false, parts) => pair(true, &parts[0], &parts[0]),
                    Tree::Leaf(_) => left.clone(),
                };
                (format!("left(V{a}, V{out})"), value)
            }
            6 if left == right => (format!("choose(V{a}, V{b}, V{out})"), left.clone()),
            6 => (
                format!("choose(V{a}, V{b}, V{out})"),
                pair(true, &Tree::Leaf(0), right),
            ),
            7 => (
                format!("either(V{b}, V{}, V{a}, V{out})", random.below(out)),
                left.clone(),
            ),
            8 => (format!("twice(V{a}, V{out})"), left.clone()),
            _ => (
                format!("split(V{a}, V{out})"),
                pair(true, left, &Tree::Leaf(left.total())),
            ),
        };
        goals.insert(random.below(out + 1), goal);
        values.push(value);
    }
    let (goals, last) = (goals.join(", "), values.len() - 1);
    let text = format!(
        "main :- rounds({rounds}, 0).  rounds(0, _).
         rounds(N, Go) :- N > 0, wait(Go) | M := N - 1, round(V), print(V), total(V, Next), rounds(M, Next).
         round(V{last}) :- {goals}. {LIBRARY}"
    );
    (text, format!("{}\n", values[last]))
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn random_programs_give_their_answers_on_random_clusters(seed: u64) {
        const ROUNDS: usize = 8;
        let mut random = Random::new(seed);
        let (text, line) = network(&mut random, ROUNDS);
        let program = compile(&text).unwrap();
        let cluster = cluster(random.pick(&[1, 2, 2, 3, 4, 7, 16])).seeded(seed).with(|it| {
            (it.mrb, it.cache_commands) = (random.below(4) > 0, random.below(2) > 0);
            it.block_words = 1 << random.below(5);
        });
        let run = |spare_kib| cluster.clone().cramped(&program, spare_kib).traced(100).run(&program);
        let mut runs = [2, 8, 64].into_iter().map(run);
        let run = runs.find(|run| !run.outcome.problem.as_ref().is_some_and(|it| it.1.title().starts_with("the heap is full")));
        let run = run.unwrap();
        prop_assert_eq!(run.answer(), line.repeat(ROUNDS), "{}", text);
    }
}
