//! Evaluates the combinational cells, each after those that it reads.

use super::arithmetic::Value;
use super::json::{Bit, Cell};
use super::memories::Memory;
use super::names::remark;
use super::operators;
use super::reader::Reader;
use super::registers::{Registers, forcing_ports};
use crate::Remark;
use crate::ir::MAX_WIDTH;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

impl Reader<'_> {
    pub(super) fn evaluate_logic(
        &mut self,
        cells: &[&Cell],
        registers: &Registers,
        memories: &[Memory],
    ) -> Result<(), Remark> {
        let graph = dependencies(cells);
        for group in petgraph::algo::kosaraju_scc(&graph) {
            if let &[only] = &group[..]
                && !graph.contains_edge(only, only)
            {
                let value = self.evaluate(cells, only.index(), (registers, memories), MAX_WIDTH)?;
                self.define(cells[only.index()].output(), &value);
                continue;
            }
            // A loop of words, as in `carry[4:1] = made | passed & carry[3:0]`, may be none of bits.
            let mut stand_ins = Vec::new();
            for member in &group {
                let output = cells[member.index()].output();
                let path = |bit: &Bit| bit.net().unwrap_or_default().to_string();
                let wires = Vec::from_iter(output.iter().map(|it| self.draft.wire(path(it), 1)));
                self.define(output, &wires);
                stand_ins.push(wires);
            }
            for (member, wires) in group.iter().zip(stand_ins) {
                let bits = self.evaluate(cells, member.index(), (registers, memories), 1)?;
                (wires.into_iter().zip(bits)).for_each(|(wire, bit)| self.draft.drive(wire, bit));
            }
        }
        Ok(())
    }

    fn evaluate(
        &mut self,
        cells: &[&Cell],
        index: usize,
        (registers, memories): (&Registers, &[Memory]),
        limb: u32,
    ) -> Result<Value, Remark> {
        let cell = cells[index];
        if let Some(state) = registers.state(index) {
            let state = self.wide(limb).pack(state);
            return Ok(self.forced(cell, state, limb));
        }
        if cell.kind.starts_with("$mem") {
            let data = memories.iter().find_map(|memory| memory.read_data(index));
            return Ok(self.wide(limb).pack(data.unwrap_or_default()));
        }
        let operands = ["A", "B", "S"].map(|port| self.signal(cell.port(port), limb));
        operators::evaluate(&mut self.wide(limb), cell, &operands).ok_or_else(|| {
            let message = format!(
                "Yosys has made a `{}` cell, which cannot be simulated",
                cell.kind
            );
            remark(&cell.attributes, message)
        })
    }

    /// `paths` are those of the stand-ins round the loop.
    pub(super) fn explain_loop(&self, cells: &[&Cell], paths: &[String]) -> Remark {
        let bits = Vec::from_iter(paths.iter().flat_map(|it| it.parse().map(Bit::Net)));
        let wires = bits[1..].iter().filter_map(|&bit| self.names.wire(bit));
        let mut names = Vec::from_iter(wires.map(|(name, ..)| format!("`{name}`")));
        names.dedup();
        let message = format!("there is a combinational loop through {}", names.join(", "));
        let on_loop = cells
            .iter()
            .filter(|cell| cell.output().iter().any(|it| bits.contains(it)));
        let remarks = on_loop.map(|cell| remark(&cell.attributes, &message));
        let first = remarks.min_by_key(|it| (it.place.is_none(), it.place.clone()));
        first
            .expect("a loop has a cell")
            .help("put a register in the loop")
    }
}

/// An edge runs from each cell to those whose outputs it needs within a cycle.
fn dependencies(cells: &[&Cell]) -> DiGraph<(), ()> {
    let (mut graph, mut drivers) = (DiGraph::new(), FxHashMap::default());
    for cell in cells {
        let node = graph.add_node(());
        drivers.extend(
            cell.output()
                .iter()
                .filter_map(|bit| Some((bit.net()?, node))),
        );
    }
    for (index, cell) in cells.iter().enumerate() {
        let needed: Vec<&Bit> = match forcing_ports(cell) {
            Some(ports) => ports.iter().flat_map(|port| cell.port(port)).collect(),
            None if cell.kind.starts_with("$mem") => Vec::new(),
            None => cell.inputs().collect(),
        };
        let mut sources = Vec::from_iter(needed.iter().filter_map(|bit| drivers.get(&bit.net()?)));
        sources.dedup();
        for &source in sources {
            graph.add_edge(NodeIndex::new(index), source, ());
        }
    }
    graph
}
