//! Rewrites a tape for a processor whose logic takes two inputs: and, or, exclusive-or and and-not.

use crate::lanes::operation::Operation;
use crate::lanes::table::{INPUTS, compose, depends_on};
use crate::lanes::tape::{Row, Step, Tape};
use std::sync::LazyLock;

const A: u8 = INPUTS[0];
const B: u8 = INPUTS[1];
const OPERATIONS: [u8; 4] = [A & B, A | B, A ^ B, !A & B];

/// An operation on two simpler tables.
#[derive(Clone, Copy)]
struct Formula {
    operation: u8,
    operands: [u8; 2],
}

/// The shortest for each table that is neither an input nor a constant.
static FORMULAS: LazyLock<[Option<Formula>; 256]> = LazyLock::new(|| {
    let mut formulas = [None; 256];
    let mut by_length = vec![[&INPUTS[..], &[0, u8::MAX]].concat()];
    while by_length.iter().map(Vec::len).sum::<usize>() < formulas.len() {
        let mut found = Vec::new();
        for (lefts, rights) in by_length.iter().zip(by_length.iter().rev()) {
            for (&left, &right) in lefts
                .iter()
                .flat_map(|it| std::iter::repeat(it).zip(rights))
            {
                for operation in OPERATIONS {
                    let table = compose(operation, [left, right, 0]);
                    if formulas[usize::from(table)].is_none() && !by_length[0].contains(&table) {
                        formulas[usize::from(table)] = Some(Formula {
                            operation,
                            operands: [left, right],
                        });
                        found.push(table);
                    }
                }
            }
        }
        by_length.push(found);
    }
    formulas
});

/// Whether it is a gate of three inputs that the processor `has`, in some order of those.
fn is_one_step(table: u8, has: impl Fn(u8) -> bool) -> bool {
    let orders = [[0, 1, 2], [0, 2, 1]].map(|order| order.map(|place| INPUTS[place]));
    (0..3).all(|place| depends_on(table, place)) && orders.iter().any(|&it| has(compose(table, it)))
}

/// How many steps a gate becomes.
pub(super) fn steps(table: u8, has: impl Fn(u8) -> bool) -> u8 {
    fn length(table: u8) -> u8 {
        FORMULAS[usize::from(table)]
            .map_or(0, |it| 1 + length(it.operands[0]) + length(it.operands[1]))
    }
    if is_one_step(table, has) {
        1
    } else {
        length(table)
    }
}

/// It leaves the gates that are one step already.
pub(super) fn in_pairs(tape: &Tape, has: impl Fn(u8) -> bool) -> Tape {
    let mut result = tape.clone();
    for section in result.stages.iter_mut().flatten() {
        for step in std::mem::take(&mut section.steps) {
            let Operation::Gate(table) = step.operation else {
                section.steps.push(step);
                continue;
            };
            if is_one_step(table, &has) {
                section.steps.push(step);
                continue;
            }
            let mut expansion = Expansion {
                step,
                steps: &mut section.steps,
                spare: tape.end,
                width: tape.width,
            };
            let row = expansion.value(table, Some(step.to));
            result.end = result.end.max(expansion.spare);
            if FORMULAS[usize::from(table)].is_none() {
                section.steps.push(Step {
                    to: step.to,
                    inputs: [row; 3],
                    operation: Operation::COPY,
                });
            }
        }
    }
    result
}

struct Expansion<'a> {
    step: Step,
    steps: &'a mut Vec<Step>,
    /// The next row for a partial result.
    spare: Row,
    width: usize,
}

impl Expansion<'_> {
    /// The row that holds `table` of the step's inputs. If it has to be computed, that is `to`.
    fn value(&mut self, table: u8, to: Option<Row>) -> Row {
        let Some(formula) = FORMULAS[usize::from(table)] else {
            return match INPUTS.iter().position(|&input| input == table) {
                Some(place) => self.step.inputs[place],
                None if table == 0 => Row::ZEROS,
                None => Row::ones(self.width),
            };
        };
        let [left, right] = formula.operands.map(|operand| self.value(operand, None));
        let to = to.unwrap_or_else(|| {
            let next = Row(self.spare.0 + self.width as u32);
            std::mem::replace(&mut self.spare, next)
        });
        self.steps.push(Step {
            to,
            inputs: [left, right, Row::ZEROS],
            operation: Operation::Gate(formula.operation),
        });
        to
    }
}
