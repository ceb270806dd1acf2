//! Keeps rows in registers. When none is free, the row whose next use is furthest off gives way.

use super::encoder::{Encoder, Operand, Register};
use crate::lanes::operation::Operation;
use crate::lanes::table::{INPUTS, compose};
use crate::lanes::tape::{Row, Step, Tape};

const NEVER: usize = usize::MAX;

/// A row that is next needed more steps ahead than this would lose its register before then.
const SOON: usize = 96;

/// About as many as the processor has in flight.
const STORE_STEPS: usize = 400;

/// Encodes the stages, and gives where each starts.
pub(super) fn allocate(tape: &Tape, encoder: &mut dyn Encoder) -> Vec<usize> {
    let next_uses = next_uses(tape);
    let mut allocator = Allocator {
        held: vec![None; encoder.registers()],
        encoder,
        state_end: tape.state_end,
        section_end: 0,
        now: 0,
        settled_at: vec![0; tape.end.index() + 1],
    };
    let entries = tape.stages.iter().map(|sections| {
        let entry = allocator.encoder.begin();
        for section in sections {
            // No register is held across the edge of a section, so it can be skipped.
            let jump = section.guard.map(|row| allocator.encoder.jump_if_zero(row));
            allocator.section_end = allocator.now + section.steps.len();
            for step in &section.steps {
                allocator.step(step, next_uses[allocator.now]);
                allocator.now += 1;
            }
            jump.into_iter().for_each(|it| allocator.encoder.land(it));
        }
        allocator.encoder.end();
        entry
    });
    entries.collect()
}

/// For each step, when the values of its three inputs and of its result are next read.
fn next_uses(tape: &Tape) -> Vec<[usize; 4]> {
    let mut now = tape.steps();
    let (mut uses, mut next) = (vec![[NEVER; 4]; now], vec![NEVER; tape.end.index()]);
    for (sections, read) in tape.stages.iter().zip(&tape.read_after).rev() {
        read.iter().for_each(|row| next[row.index()] = now);
        for section in sections.iter().rev() {
            for step in section.steps.iter().rev() {
                now -= 1;
                let result = std::mem::replace(&mut next[step.to.index()], NEVER);
                let [a, b, c] = step.inputs.map(|row| next[row.index()]);
                uses[now] = [a, b, c, result];
                for place in (0..3).filter(|&place| step.operation.reads(place)) {
                    next[step.inputs[place].index()] = now;
                }
            }
            section.guard.iter().for_each(|row| next[row.index()] = now);
        }
    }
    uses
}

#[derive(Clone, Copy)]
struct Held {
    row: Row,
    next_use: usize,
    /// The row itself does not have the value.
    is_unsaved: bool,
}

struct Allocator<'a> {
    encoder: &'a mut dyn Encoder,
    /// For each register.
    held: Vec<Option<Held>>,
    state_end: Row,
    section_end: usize,
    /// The step that is being encoded.
    now: usize,
    /// By row, the step from which its latest store has surely reached the cache.
    settled_at: Vec<usize>,
}

impl Allocator<'_> {
    fn step(&mut self, step: &Step, next_uses: [usize; 4]) {
        let mut inputs: Vec<(Row, usize)> = Vec::new();
        for place in (0..3).filter(|&place| step.operation.reads(place)) {
            if inputs.iter().all(|input| input.0 != step.inputs[place]) {
                inputs.push((step.inputs[place], next_uses[place]));
            }
        }
        let soon = self.section_end.min(self.now + SOON);
        for &(row, next_use) in &inputs {
            if next_use < soon {
                self.load(row);
            }
        }
        let [a, b, c] = step.inputs;
        let to = match step.operation {
            Operation::COPY => {
                let register = self.load(a);
                self.store(step.to, register);
                return self.move_on(&inputs);
            }
            Operation::Gate(table) => self.gate(table, step.inputs, inputs),
            Operation::Select => {
                let (condition, otherwise) = (self.load(a), self.load(c));
                let (then, to) = (self.operand(b), self.for_result(&inputs));
                self.encoder.select(to, condition, then, otherwise);
                to
            }
            Operation::Arithmetic(operation) => {
                let (a, b, to) = (self.load(a), self.operand(b), self.for_result(&inputs));
                self.encoder.arithmetic(operation, to, a, b);
                to
            }
            Operation::Shift(shift, places) => {
                let (from, to) = (self.load(a), self.for_result(&inputs));
                self.encoder.shift(shift, places, to, from);
                to
            }
        };
        let is_state = step.to < self.state_end;
        if is_state {
            self.store(step.to, to);
        }
        self.held[to] = Some(Held {
            row: step.to,
            next_use: self.now,
            is_unsaved: !is_state,
        });
        self.move_on(&[(step.to, next_uses[3])]);
    }

    /// `inputs` are the distinct ones of `rows`, with their next uses. It gives the result's register.
    fn gate(&mut self, table: u8, rows: [Row; 3], mut inputs: Vec<(Row, usize)>) -> Register {
        // The first is overwritten if there are three, and the last may be read from memory.
        inputs.sort_by_key(|&(row, next_use)| match self.find(row) {
            Some(_) if next_use >= self.section_end => 0,
            Some(_) => 2,
            None => 1,
        });
        let first = (inputs.len() == 3).then(|| inputs.remove(0));
        inputs.sort_by_key(|&(row, _)| self.find(row).is_none());
        let zeros = (Row::ZEROS, NEVER);
        let mut pair = [inputs.first(), inputs.last()].map(|input| *input.unwrap_or(&zeros));
        let table = |pair: &[(Row, usize); 2]| {
            let place = |row| match first {
                Some((first, _)) if first == row => INPUTS[0],
                _ if row == pair[0].0 => INPUTS[1],
                _ => INPUTS[2],
            };
            compose(table, rows.map(place))
        };
        if !self.encoder.has(table(&pair)) {
            pair.reverse();
        }
        let second = self.load(pair[0].0);
        let third = self.operand(pair[1].0);

        let to = match first {
            Some(first) => self.copy_of(first),
            None => self.for_result(&pair),
        };
        self.encoder.gate(table(&pair), to, second, third);
        if first.is_some() {
            self.move_on(&pair);
        }
        to
    }

    fn store(&mut self, row: Row, register: Register) {
        self.settled_at[row.index()] = self.now + STORE_STEPS;
        self.encoder.store(row, register);
    }

    /// An operand that spans two rows would wait for a recent store to either, where a load would not.
    fn operand(&mut self, row: Row) -> Operand {
        let is_recent = |at: &usize| self.now < *at;
        if self.encoder.operand_spans_two_rows()
            && self.settled_at[row.index()..][..2].iter().any(is_recent)
        {
            return Operand::Register(self.load(row));
        }
        self.find(row)
            .map_or(Operand::Memory(row), Operand::Register)
    }

    /// A free register, which may be one that held an input.
    fn for_result(&mut self, inputs: &[(Row, usize)]) -> Register {
        let own = Vec::from_iter(inputs.iter().filter_map(|it| self.find(it.0)));
        self.move_on(inputs);
        // Some instructions are shorter in place.
        let freed = own.into_iter().filter(|&it| self.held[it].is_none()).min();
        freed.unwrap_or_else(|| self.vacate())
    }

    fn find(&self, row: Row) -> Option<Register> {
        (self.held.iter()).position(|held| held.is_some_and(|held| held.row == row))
    }

    fn load(&mut self, row: Row) -> Register {
        self.find(row).unwrap_or_else(|| {
            let register = self.vacate();
            self.encoder.load(register, Operand::Memory(row));
            self.held[register] = Some(Held {
                row,
                next_use: self.now,
                is_unsaved: false,
            });
            register
        })
    }

    /// A free register with an input's value: its own, if this section has no more use for that.
    fn copy_of(&mut self, (row, next_use): (Row, usize)) -> Register {
        let own = self.find(row);
        if let Some(own) = own.filter(|_| next_use >= self.section_end) {
            self.move_on(&[(row, next_use)]);
            return own;
        }
        let register = self.vacate();
        (self.encoder).load(
            register,
            own.map_or(Operand::Memory(row), Operand::Register),
        );
        self.move_on(&[(row, next_use)]);
        register
    }

    /// Notes when rows are next used, and frees the registers of those that this section is done with.
    fn move_on(&mut self, rows: &[(Row, usize)]) {
        for &(row, next_use) in rows {
            if let Some(register) = self.find(row) {
                self.held[register] = self.held[register].map(|held| Held { next_use, ..held });
                if next_use >= self.section_end {
                    self.free(register);
                }
            }
        }
    }

    fn vacate(&mut self) -> Register {
        let next_use = |&register: &usize| self.held[register].map_or(NEVER, |held| held.next_use);
        // Among equals it is the lowest, which is the shortest to name.
        let register = (0..self.held.len()).rev().max_by_key(next_use);
        let register = register.expect("there are registers");
        self.free(register);
        register
    }

    fn free(&mut self, register: Register) {
        let held = self.held[register].take();
        if let Some(held) = held.filter(|held| held.is_unsaved && held.next_use != NEVER) {
            self.store(held.row, register);
        }
    }
}
