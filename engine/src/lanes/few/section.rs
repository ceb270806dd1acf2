//! Turns what a cluster computes and stores into steps, which also flag those who read the changes.

use crate::lanes::operation::Operation;
use crate::lanes::tape::{Row, Section, Step, Tape};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Value {
    /// As it was before the cluster ran.
    Row(Row),
    /// That of an action.
    Result(usize),
}

const ZEROS: Value = Value::Row(Row::ZEROS);

#[derive(Clone, Copy)]
struct Action {
    operation: Operation,
    inputs: [Value; 3],
    /// Only a store has one.
    to: Option<Row>,
}

#[derive(Default)]
pub(super) struct Plan {
    actions: Vec<Action>,
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.actions.is_empty()
    }

    pub fn compute(&mut self, operation: Operation, inputs: [Value; 3]) -> Value {
        self.actions.push(Action {
            operation,
            inputs,
            to: None,
        });
        Value::Result(self.actions.len() - 1)
    }

    pub fn store(&mut self, value: Value, to: Row) {
        if value != Value::Row(to) {
            self.actions.push(Action {
                operation: Operation::COPY,
                inputs: [value, ZEROS, ZEROS],
                to: Some(to),
            });
        }
    }

    pub fn rows_read(&self) -> impl Iterator<Item = Row> {
        let inputs = self.actions.iter().flat_map(|action| action.inputs);
        inputs.filter_map(|input| match input {
            Value::Row(row) => Some(row),
            Value::Result(_) => None,
        })
    }

    /// `flag` is its own, and `readers` has those to set when each row changes. The tape grows by
    /// any rows that it needs for partial results.
    pub fn into_section(
        self,
        flag: Row,
        readers: &FxHashMap<Row, Vec<Row>>,
        tape: &mut Tape,
    ) -> Section {
        let flagging = self.flagging(flag, readers);
        Section {
            guard: Some(flag),
            steps: flagging.steps(tape),
        }
    }

    fn either(&mut self, a: Value, b: Value) -> Value {
        match (a, b) {
            (ZEROS, only) | (only, ZEROS) => only,
            _ => self.compute(Operation::OR, [a, b, ZEROS]),
        }
    }

    fn flagging(self, own_flag: Row, readers: &FxHashMap<Row, Vec<Row>>) -> Self {
        let stored = BTreeSet::from_iter(self.actions.iter().filter_map(|action| action.to));
        let (mut plan, mut results) = (Self::default(), Vec::new());
        // For each set of readers, the bits that have changed in any of its rows.
        let mut changes = BTreeMap::<&[Row], Value>::new();
        for Action {
            operation,
            inputs,
            to,
        } in self.actions
        {
            let inputs = inputs.map(|input| match input {
                Value::Result(action) => results[action],
                row => row,
            });
            results.push(match inputs[0] {
                // The row may have been replaced by the time of the store.
                Value::Row(row) if to.is_some() && stored.contains(&row) => {
                    plan.compute(operation, inputs)
                }
                value if to.is_some() => value,
                _ => plan.compute(operation, inputs),
            });
            let (Some(to), Some(&value)) = (to, results.last()) else {
                continue;
            };
            if let Some(readers) = readers.get(&to) {
                let change = match value {
                    ZEROS => plan.compute(Operation::COPY, [Value::Row(to), ZEROS, ZEROS]),
                    _ => plan.compute(Operation::XOR, [value, Value::Row(to), ZEROS]),
                };
                let all = changes.entry(readers).or_insert(ZEROS);
                *all = plan.either(*all, change);
            }
            plan.store(value, to);
        }
        let mut flags = BTreeMap::from([(own_flag, ZEROS)]);
        for (readers, change) in changes {
            for &flag in readers {
                let value = flags.entry(flag).or_insert(Value::Row(flag));
                *value = plan.either(*value, change);
            }
        }
        flags
            .into_iter()
            .for_each(|(flag, value)| plan.store(value, flag));
        plan
    }

    /// Each store waits for the last reader of the value that it replaces.
    fn steps(self, tape: &mut Tape) -> Vec<Step> {
        let (mut last_reads, mut uses) = (FxHashMap::default(), vec![0; self.actions.len()]);
        for (index, action) in self.actions.iter().enumerate() {
            for input in action.inputs {
                match input {
                    Value::Row(row) => _ = last_reads.insert(row, index),
                    Value::Result(action) => uses[action] += 1,
                }
            }
        }
        let mut order = Vec::from_iter(0..self.actions.len());
        order.sort_by_key(|&index| {
            let last_read = self.actions[index].to.and_then(|row| last_reads.get(&row));
            last_read.map_or((index, false), |&read| (read.max(index), true))
        });
        let (mut rows, mut free, mut end) =
            (vec![Row::ZEROS; order.len()], Vec::new(), tape.state_end);
        let steps = order.into_iter().map(|index| {
            let Action {
                operation,
                inputs,
                to,
            } = self.actions[index];
            let inputs = inputs.map(|input| match input {
                Value::Row(row) => row,
                Value::Result(action) => {
                    uses[action] -= 1;
                    free.extend((uses[action] == 0).then_some(rows[action]));
                    rows[action]
                }
            });
            rows[index] = to.or_else(|| free.pop()).unwrap_or_else(|| {
                let next = Row(end.0 + tape.width as u32);
                std::mem::replace(&mut end, next)
            });
            Step {
                to: rows[index],
                inputs,
                operation,
            }
        });
        let steps = steps.collect();
        tape.end = tape.end.max(end);
        steps
    }
}
