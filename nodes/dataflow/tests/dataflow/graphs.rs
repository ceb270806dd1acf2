//! Random programs give what a plain evaluator does, and leave no token or frame behind.

use crate::support::{Witness, graphs};
use ocube::engine::EngineKind;
use ocube::sim::Outcome;
use ocube_testbenches::seeded;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

/// Each adds one value to those in scope, which an index chooses among.
#[derive(Clone, Debug)]
enum Step {
    Number(i32),
    Operation(&'static str, [Index; 2]),
    /// A value goes through a cell, whose read comes first.
    Cell(Index),
    Call([Index; 2]),
    Barrier,
    Choice(Index, [Body; 2]),
    Loop {
        iterations: i32,
        bound: u32,
        spreads: bool,
        first: Index,
        test: Vec<Step>,
        body: Body,
    },
}

/// Its steps and its result.
type Body = (Vec<Step>, Index);

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let operators = select(&["add", "sub", "mul", "xor", "gt", "gate"][..]);
    let plain = prop_oneof![
        (-2..3).prop_map(Step::Number),
        (operators, any::<[Index; 2]>())
            .prop_map(|(name, operands)| Step::Operation(name, operands)),
        any::<Index>().prop_map(Step::Cell),
        any::<[Index; 2]>().prop_map(Step::Call),
        Just(Step::Barrier),
    ];
    let step = plain.prop_recursive(3, 40, 4, |step| {
        let body = || (vec(step.clone(), 0..4), any::<Index>());
        let looped = (
            0..5,
            1..4_u32,
            any::<bool>(),
            any::<Index>(),
            vec(step.clone(), 0..2),
            body(),
        );
        prop_oneof![
            (any::<Index>(), [body(), body()])
                .prop_map(|(test, bodies)| Step::Choice(test, bodies)),
            looped.prop_map(
                |(iterations, bound, spreads, first, test, body)| Step::Loop {
                    iterations,
                    bound,
                    spreads,
                    first,
                    test,
                    body
                }
            ),
        ]
    });
    vec(step, 1..6)
}

/// It ignores its second argument unless the first is odd.
const CALLEE: &str =
    "graph f a b\nodd = and a 1\nr = if odd\nyield b\nelse\nyield 7\nend\nreturn r\nend\n";

fn evaluate(steps: &[Step], scope: &mut Vec<i32>) {
    for step in steps {
        let within = |(steps, result): &Body, mut scope: Vec<i32>| {
            evaluate(steps, &mut scope);
            *result.get(&scope)
        };
        let value = match step {
            Step::Number(number) => *number,
            Step::Barrier => 0,
            Step::Cell(value) => *value.get(scope),
            Step::Call([a, b]) => {
                if a.get(scope) & 1 == 1 {
                    *b.get(scope)
                } else {
                    7
                }
            }
            Step::Operation(name, operands) => {
                let [a, b] = operands.map(|it| *it.get(scope));
                match *name {
                    "add" => a.wrapping_add(b),
                    "sub" => a.wrapping_sub(b),
                    "mul" => a.wrapping_mul(b),
                    "xor" => a ^ b,
                    "gt" => (a > b).into(),
                    _ => a,
                }
            }
            Step::Choice(test, bodies) => {
                within(&bodies[usize::from(*test.get(scope) == 0)], scope.clone())
            }
            Step::Loop {
                iterations,
                first,
                test,
                body,
                ..
            } => (0..*iterations).fold(*first.get(scope), |carried, count| {
                let mut inner = [&scope[..], &[count, carried]].concat();
                evaluate(test, &mut inner);
                within(body, inner)
            }),
        };
        scope.push(value);
    }
}

/// A scope holds operands as they are written. Sibling blocks reuse names.
fn write(steps: &[Step], scope: &mut Vec<String>, text: &mut String) {
    for step in steps {
        let name = format!("v{}", scope.len());
        let mut operand = name.clone();
        match step {
            Step::Number(number) => operand = number.to_string(),
            Step::Barrier => (operand, _) = ("0".into(), text.push_str("---\n")),
            Step::Cell(value) => {
                *text += &format!(
                    "cell = allocate 1\n{name} = read cell\nwrite cell {}\n",
                    value.get(scope)
                )
            }
            Step::Call([a, b]) => {
                *text += &format!("{name} = call f {} {}\n", a.get(scope), b.get(scope))
            }
            Step::Operation(operator, [a, b]) => {
                *text += &format!("{name} = {operator} {} {}\n", a.get(scope), b.get(scope))
            }
            Step::Choice(test, bodies) => {
                *text += &format!("{name} = if {}\n", test.get(scope));
                for ((steps, result), closing) in bodies.iter().zip(["else", "end"]) {
                    let mut inner = scope.clone();
                    write(steps, &mut inner, text);
                    *text += &format!("yield {}\n{closing}\n", result.get(&inner));
                }
            }
            Step::Loop {
                iterations,
                bound,
                spreads,
                first,
                test,
                body,
            } => {
                let (count, spread) = (format!("i{name}"), if *spreads { "spread" } else { "" });
                *text += &format!(
                    "loop {count} = 0, {name} = {} bound {bound} {spread}\n",
                    first.get(scope)
                );
                let mut inner = [&scope[..], &[count.clone(), name.clone()]].concat();
                write(test, &mut inner, text);
                *text += &format!("more = lt {count} {iterations}\nwhile more\n");
                write(&body.0, &mut inner, text);
                *text += &format!(
                    "later = add {count} 1\nnext later, {}\nend\n",
                    body.1.get(&inner)
                );
            }
        }
        scope.push(operand);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn random_programs_agree_with_an_evaluator_and_leave_their_frames_empty(steps in steps(), nodes in select(&[1, 2, 4][..])) {
        let (mut values, mut scope, mut text) = (vec![3], vec!["v0".to_string()], format!("{CALLEE}graph main\nv0 = copy 3\n"));
        evaluate(&steps, &mut values);
        write(&steps, &mut scope, &mut text);
        text += &format!("return {}\nend\n", scope.last().unwrap());

        let config = graphs(&text, &format!("network.nodes={nodes}; node.frames=512; node.memory=16KiB; run.limit=20ms")).unwrap();
        let (machine, mut witness) = (config.build().unwrap(), Witness::default());
        let mut engine = EngineKind::Lanes.start(machine.design()).unwrap();
        let report = ocube::sim::run(&machine, config.experiment(), &mut *engine, &mut witness).unwrap();
        prop_assert_eq!((report.outcome, report.problem), (Outcome::Ok, None), "{}", text);
        prop_assert_eq!((witness.printed, report.figures["frames_left"]), (format!("{}\n", values.last().unwrap()), 0.0), "{}", text);

        let presence = machine.ram("monsoon", "pipeline.matcher.presence.bits").unwrap();
        let mark = machine.probe("monsoon", "pipeline.matcher.presence.mark").unwrap();
        for node in 0..nodes {
            prop_assert!((0..=engine.read(mark, node)).all(|slot| engine.read_ram(presence, node, slot) == 0), "{}", text);
        }
    }
}
