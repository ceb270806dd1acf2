//! Logic on single bits, as gates of up to three inputs. Equal gates are made only once.

use crate::lanes::table::{INPUTS, compose, depends_on};
use rustc_hash::FxHashMap;
use std::ops::Not;

const A: u8 = INPUTS[0];
const B: u8 = INPUTS[1];
const C: u8 = INPUTS[2];

/// A node or its complement. Node 0 is false; then come the bits of state, and then the gates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Bit(u32);

impl Bit {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn of(node: usize) -> Self {
        Self((node as u32) << 1)
    }

    pub fn in_word(constant: u32, place: u32) -> Self {
        Self(constant >> place & 1)
    }

    pub fn node(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn is_inverted(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn flip_if(self, flip: bool) -> Self {
        Self(self.0 ^ u32::from(flip))
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        self.flip_if(true)
    }
}

/// Its inputs are nodes, latest first. Those that make no difference are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Gate {
    pub inputs: [u32; 3],
    pub table: u8,
}

impl Gate {
    /// The gate that only passes `bit` on.
    pub fn passing(bit: Bit) -> Self {
        let table = if bit.node() == 0 { 0 } else { A };
        Self {
            inputs: [bit.node() as u32, 0, 0],
            table: if bit.is_inverted() { !table } else { table },
        }
    }

    pub fn nodes(&self) -> impl Iterator<Item = usize> + use<> {
        let inputs = self.inputs.into_iter();
        inputs.filter(|&node| node != 0).map(|node| node as usize)
    }

    /// `table` of three gates as a single gate, if they have at most three inputs between them.
    pub fn merged(table: u8, parts: [&Self; 3]) -> Option<Self> {
        let mut inputs = [0; 3];
        for node in parts.iter().flat_map(|part| part.inputs) {
            if node != 0 && !inputs.contains(&node) {
                *inputs.iter_mut().find(|input| **input == 0)? = node;
            }
        }
        let mut merged = Self::sorted(inputs);
        merged.table = compose(table, parts.map(|part| part.table_over(merged.inputs)));
        let needed = [0, 1, 2].map(|place| match depends_on(merged.table, place) {
            true => merged.inputs[place],
            false => 0,
        });
        let mut gate = Self::sorted(needed);
        gate.table = merged.table_over(gate.inputs);
        Some(gate)
    }

    fn sorted(mut inputs: [u32; 3]) -> Self {
        inputs.sort_unstable_by(|a, b| b.cmp(a));
        Self { inputs, table: 0 }
    }

    fn table_over(&self, inputs: [u32; 3]) -> u8 {
        let place = |node| inputs.iter().position(|&input| input == node && node != 0);
        let own = self
            .inputs
            .map(|node| place(node).map_or(0, |at| INPUTS[at]));
        compose(self.table, own)
    }
}

pub(super) struct Graph {
    /// One for each node. A bit of state has a gate with no inputs.
    pub gates: Vec<Gate>,
    pub first_gate: usize,
    known: FxHashMap<Gate, Bit>,
}

impl Graph {
    pub fn new(first_gate: usize) -> Self {
        Self {
            gates: vec![Gate::default(); first_gate],
            first_gate,
            known: FxHashMap::default(),
        }
    }

    pub fn gate(&mut self, table: u8, inputs: [Bit; 3]) -> Bit {
        let mut gate = Gate::merged(table, inputs.map(Gate::passing).each_ref())
            .expect("three bits are at most three nodes");
        // A gate and its complement share a node.
        let is_inverted = gate.table & 1 == 1;
        if is_inverted {
            gate.table = !gate.table;
        }
        let bit = match gate.inputs {
            [only, 0, _] => Bit::of(only as usize),
            _ => *self.known.entry(gate).or_insert_with(|| {
                self.gates.push(gate);
                Bit::of(self.gates.len() - 1)
            }),
        };
        bit.flip_if(is_inverted)
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        self.gate(A & B, [a, b, Bit::FALSE])
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        self.gate(A ^ B, [a, b, Bit::FALSE])
    }

    pub fn mux(&mut self, condition: Bit, then: Bit, otherwise: Bit) -> Bit {
        self.gate(A & B | !A & C, [condition, then, otherwise])
    }

    pub fn majority(&mut self, inputs: [Bit; 3]) -> Bit {
        self.gate(A & B | A & C | B & C, inputs)
    }

    /// The value of each node that can have only one. Each of `registers` is a bit of state, what it
    /// becomes, and what it starts as.
    pub fn constants(&self, registers: &[(Bit, Bit, bool)]) -> Vec<Option<bool>> {
        let mut values = vec![None; self.gates.len()];
        values[0] = Some(false);
        (registers.iter()).for_each(|&(now, _, first)| values[now.node()] = Some(first));
        loop {
            for (node, gate) in self.gates.iter().enumerate().skip(self.first_gate) {
                let inputs = [0, 1, 2].map(|place| match values[gate.inputs[place] as usize] {
                    Some(value) => 0u8.wrapping_sub(value.into()),
                    None => INPUTS[place],
                });
                let table = compose(gate.table, inputs);
                values[node] = matches!(table, 0 | u8::MAX).then_some(table != 0);
            }
            let mut has_settled = true;
            for &(now, next, first) in registers {
                if values[next.node()] != Some(first != next.is_inverted()) {
                    has_settled &= values[now.node()].take().is_none();
                }
            }
            if has_settled {
                return values;
            }
        }
    }

    /// How often each node is used by `roots` and by the gates that they need.
    pub fn uses(gates: &[Gate], roots: impl IntoIterator<Item = Bit>) -> Vec<u32> {
        let mut uses = vec![0; gates.len()];
        roots.into_iter().for_each(|root| uses[root.node()] += 1);
        for (node, gate) in gates.iter().enumerate().rev() {
            if uses[node] > 0 {
                gate.nodes().for_each(|input| uses[input] += 1);
            }
        }
        uses
    }
}
