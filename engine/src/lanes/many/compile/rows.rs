//! Gives each node a row of a block, and so turns ordered gates into a tape.

use super::graph::Bit;
use super::order::{Action, Order};
use crate::lanes::operation::Operation;
use crate::lanes::tape::{Row, Section, Step, Tape};

pub(super) struct Rows {
    /// The 64-bit words in a row.
    width: u32,
    of_node: Vec<Option<Row>>,
}

impl Rows {
    /// State gets rows in the order of its first use, which the processor can prefetch. `kept` is
    /// state that needs a row even if no gate touches it, and `for_ports` what the ports read after each stage.
    /// Rows of one word are copied several at a time, so there the `exported` bits come first, in order.
    pub fn assign(
        order: &Order,
        exported: &[Bit],
        kept: &[Bit],
        for_ports: &[Vec<Bit>],
        width: usize,
    ) -> (Self, Tape) {
        let mut rows = Self {
            width: width as u32,
            of_node: vec![None; order.gates.len()],
        };
        rows.of_node[0] = Some(Row::ZEROS);
        let mut count = Row::RESERVED;
        let sections = || order.stages.iter().flatten();
        let reads = |action: &Action| match *action {
            Action::Compute(node) => order.gates[node].inputs.map(|input| input as usize),
            Action::Store { node, target } => [node, target, 0],
        };
        let actions = sections().flat_map(|section| &section.actions);
        let others = kept
            .iter()
            .chain(for_ports.iter().flatten())
            .map(|bit| bit.node());
        let mut uses = vec![0u32; order.gates.len()];
        let first = exported.iter().map(|bit| bit.node()).filter(|_| width == 1);
        let guards = sections().flat_map(|it| it.guard);
        for node in first
            .chain(actions.flat_map(reads))
            .chain(others)
            .chain(guards)
        {
            uses[node] += 1;
            if node < order.first_gate && rows.of_node[node].is_none() {
                rows.of_node[node] = Some(Row(count * rows.width));
                count += 1;
            }
        }
        let mut writer = Writer {
            order,
            state_end: Row(count * rows.width),
            rows,
            uses,
            free: Vec::new(),
            count,
        };
        let (mut stages, mut read_after) = (Vec::new(), Vec::new());
        for stage in 0..order.stages.len() {
            stages.push(writer.stage(stage));
            let read = for_ports.get(stage).map_or(&[][..], Vec::as_slice);
            read.iter().for_each(|bit| writer.used(bit.node()));
            read_after.push(read.iter().map(|&bit| writer.rows.of(bit)).collect());
        }
        let tape = Tape {
            stages,
            read_after,
            state_end: writer.state_end,
            end: Row(writer.count * writer.rows.width),
            width,
        };
        (writer.rows, tape)
    }

    pub fn width(&self) -> usize {
        self.width as usize
    }

    /// The row of a bit of state, if anything reads it.
    pub fn find(&self, bit: Bit) -> Option<Row> {
        match bit {
            Bit::TRUE => Some(Row::ones(self.width())),
            _ => self.of_node[bit.node()],
        }
    }

    pub fn of(&self, bit: Bit) -> Row {
        self.find(bit).expect("it was given a row")
    }
}

struct Writer<'a> {
    order: &'a Order,
    rows: Rows,
    /// Those still to come.
    uses: Vec<u32>,
    /// Temporary rows. The last is the likeliest to be in the cache.
    free: Vec<Row>,
    count: u32,
    state_end: Row,
}

impl Writer<'_> {
    fn stage(&mut self, stage: usize) -> Vec<Section> {
        let sections = self.order.stages[stage].iter().map(|section| {
            let guard = section.guard.map(|guard| self.read(guard));
            let (mut steps, mut actions) = (Vec::new(), section.actions.iter().peekable());
            while let Some(&action) = actions.next() {
                steps.push(match action {
                    Action::Compute(node) => {
                        let stores_it =
                            |next: &&Action| matches!(next, Action::Store { node: it, .. } if *it == node);
                        self.compute(node, actions.next_if(stores_it))
                    }
                    Action::Store { node, target } => Step {
                        inputs: [self.read(node), Row::ZEROS, Row::ZEROS],
                        to: self.read(target),
                        operation: Operation::COPY,
                    },
                });
            }
            Section { guard, steps }
        });
        sections.collect()
    }

    fn compute(&mut self, node: usize, store: Option<&Action>) -> Step {
        let gate = self.order.gates[node];
        let inputs = gate.inputs.map(|input| self.read(input as usize));
        let to = match store {
            Some(&Action::Store { target, .. }) => self.read(target),
            _ => self.free.pop().unwrap_or_else(|| {
                self.count += 1;
                Row((self.count - 1) * self.rows.width)
            }),
        };
        self.rows.of_node[node] = Some(to);
        Step {
            to,
            inputs,
            operation: Operation::Gate(gate.table),
        }
    }

    fn read(&mut self, node: usize) -> Row {
        self.used(node);
        self.rows.of(Bit::of(node))
    }

    fn used(&mut self, node: usize) {
        self.uses[node] -= 1;
        let row = self.rows.of(Bit::of(node));
        if self.uses[node] == 0 && row >= self.state_end {
            self.free.push(row);
        }
    }
}
