//! Covers logic with the cheapest three-input gates that it can, as an FPGA's mapper does with its tables.

use super::graph::{Bit, Gate, Graph};
use crate::lanes::table::Costs;

/// The ways of computing a node that are kept for its users to build on.
const CANDIDATES: usize = 5;

/// Each round finds constants and equal gates that the one before laid bare.
const ROUNDS: usize = 2;

/// A smaller graph with the same state. `roots` become their equals in it.
pub(super) fn minimise(mut graph: Graph, roots: &mut [&mut Bit], costs: Costs) -> Graph {
    for _ in 0..ROUNDS {
        let bits: Vec<Bit> = roots.iter().map(|root| **root).collect();
        let mut cover = Cover::by_shares(&graph, &bits, costs);
        cover.improve();
        cover.improve();

        graph = Graph::new(graph.first_gate);
        let mut equals: Vec<Bit> = (0..cover.chosen.len()).map(Bit::of).collect();
        for (node, gate) in cover.chosen.iter().enumerate().skip(graph.first_gate) {
            if cover.uses[node] > 0 {
                let inputs = gate.inputs.map(|input| equals[input as usize]);
                equals[node] = graph.gate(gate.table, inputs);
            }
        }
        for root in roots.iter_mut() {
            **root = equals[root.node()].flip_if(root.is_inverted());
        }
    }
    graph
}

struct Cover {
    /// For each node, single gates that compute it.
    candidates: Vec<Vec<Gate>>,
    chosen: Vec<Gate>,
    uses: Vec<u32>,
    costs: Costs,
}

/// The graph keeps whichever of a gate and its complement is false when its inputs are.
fn cost(costs: &Costs, gate: &Gate) -> i32 {
    let table = if gate.table & 1 == 1 {
        !gate.table
    } else {
        gate.table
    };
    if gate.inputs[1] == 0 {
        0
    } else {
        costs[usize::from(table)].into()
    }
}

impl Cover {
    /// A first cover, in which the users of a node share its cost.
    fn by_shares(graph: &Graph, roots: &[Bit], costs: Costs) -> Self {
        let uses = Graph::uses(&graph.gates, roots.iter().copied());
        let mut candidates: Vec<Vec<Gate>> = vec![Vec::new(); uses.len()];
        let (mut chosen, mut shares) = (graph.gates.clone(), vec![0f32; uses.len()]);
        for node in (graph.first_gate..uses.len()).filter(|&node| uses[node] > 0) {
            let mut found = Self::merges(&graph.gates[node], &candidates);
            let total = |gate: &Gate| {
                let inputs = gate.nodes().map(|input| shares[input] + 1e-3);
                cost(&costs, gate) as f32 + inputs.sum::<f32>()
            };
            found.sort_by(|a, b| total(a).total_cmp(&total(b)));
            found.truncate(CANDIDATES);
            (chosen[node], shares[node]) = (found[0], total(&found[0]) / uses[node] as f32);
            candidates[node] = found;
        }
        Self {
            uses: Graph::uses(&chosen, roots.iter().copied()),
            candidates,
            chosen,
            costs,
        }
    }

    /// `gate` with each input either left as it is or replaced by one of its candidates.
    fn merges(gate: &Gate, candidates: &[Vec<Gate>]) -> Vec<Gate> {
        let themselves = gate
            .inputs
            .map(|node| Gate::passing(Bit::of(node as usize)));
        let ways = |place: usize| {
            let others = &candidates[gate.inputs[place] as usize];
            std::iter::once(&themselves[place]).chain(others)
        };
        let mut found = Vec::new();
        for a in ways(0) {
            for b in ways(1) {
                for merged in ways(2).filter_map(|c| Gate::merged(gate.table, [a, b, c])) {
                    if !found.contains(&merged) {
                        found.push(merged);
                    }
                }
            }
        }
        found
    }

    /// Tries each candidate in turn, and keeps it unless the whole cover grows.
    fn improve(&mut self) {
        for node in 0..self.chosen.len() {
            for index in 0..self.candidates[node].len() {
                let (old, new) = (self.chosen[node], self.candidates[node][index]);
                if self.uses[node] > 0 && new != old && self.switch(node, new) > 0 {
                    self.switch(node, old);
                }
            }
        }
    }

    /// Gives the growth of the cover. Taking before releasing leaves what both need untouched.
    fn switch(&mut self, node: usize, gate: Gate) -> i32 {
        let old = std::mem::replace(&mut self.chosen[node], gate);
        self.take(gate) - self.release(old)
    }

    fn take(&mut self, gate: Gate) -> i32 {
        let mut total = cost(&self.costs, &gate);
        for input in gate.nodes() {
            self.uses[input] += 1;
            if self.uses[input] == 1 {
                total += self.take(self.chosen[input]);
            }
        }
        total
    }

    fn release(&mut self, gate: Gate) -> i32 {
        let mut total = cost(&self.costs, &gate);
        for input in gate.nodes() {
            self.uses[input] -= 1;
            if self.uses[input] == 0 {
                total += self.release(self.chosen[input]);
            }
        }
        total
    }
}
