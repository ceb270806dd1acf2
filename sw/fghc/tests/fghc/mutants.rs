//! Damaged programs are refused, or run without harm to the interpreter.

use crate::cluster::{Random, cluster, compile, example_text};
use crate::examples::short_examples;
use ocube_config::Severity;
use proptest::prelude::*;

const STRAYS: [&str; 24] = [
    "(",
    ")",
    "[",
    "]",
    "|",
    ",",
    ".",
    ":-",
    ":=",
    "=",
    "\\=",
    "-",
    "'",
    "/*",
    "%",
    "_",
    "0",
    "268435455",
    "[]",
    "é",
    "\u{a0}",
    "\\",
    "otherwise",
    "print",
];

/// Names and numbers, and single characters between them.
fn pieces(text: &str) -> Vec<&str> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric();
    let chunks = text
        .as_bytes()
        .chunk_by(|left, right| is_word(left) && is_word(right));
    chunks.map(|it| str::from_utf8(it).unwrap()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn random_damage_is_refused_or_runs_safely(seed: u64) {
        let mut random = Random::new(seed);
        let (name, arguments, _) = random.pick(&short_examples());
        let text = example_text(name);
        let text = Vec::from_iter(text.lines().filter(|it| !it.starts_with('%'))).join("\n");
        let original = pieces(&text);
        let is_variable = |piece: &str| piece.starts_with(char::is_uppercase);
        let variables = Vec::from_iter((0..original.len()).filter(|&it| is_variable(original[it])));
        // Exchanging variables mostly still compiles, and changes who shares and binds what.
        for keeps_syntax in [false, false, false, true] {
            let mut pieces = original.clone();
            for _ in 0..=random.below(3) {
                if keeps_syntax {
                    let index = random.below(variables.len());
                    let near = (index + random.below(9)).saturating_sub(4).min(variables.len() - 1);
                    pieces[variables[index]] = original[variables[near]];
                } else {
                    let choices = ["", random.pick(&STRAYS), random.pick(&original)];
                    pieces[random.below(original.len())] = random.pick(&choices);
                }
            }
            let text = pieces.concat();
            let mut cluster = cluster(1 + random.below(4) as u32).arguments(arguments).seeded(seed).traced(100);
            (cluster.most_accesses, cluster.options.memory_bytes) = (200_000, 64 << 10);
            let problem = match compile(&text) {
                Err(error) => Some(error),
                Ok(program) if program.image(&cluster.options).is_ok() => {
                    let run = cluster.run(&program);
                    prop_assert_eq!(run.objection, None, "{}", text);
                    run.outcome.problem.map(|it| it.1)
                }
                Ok(_) => None,
            };
            if let Some(message) = problem.map(|it| it.render(Severity::Error, false)) {
                prop_assert!(message.contains("test.ghc:") || message.contains("`node.memory`"), "{}", message);
            }
        }
    }
}
