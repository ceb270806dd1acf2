//! Flip-flops. Enables and synchronous resets are already multiplexers in front of them.

use super::arithmetic::Value;
use super::json::{Bit, Cell};
use super::reader::Reader;
use crate::ir::BinaryOp::{And, Or};
use crate::ir::{MAX_WIDTH, NodeId, Op, Register};
use std::collections::BTreeMap;

/// By cell: the first of its registers, and the node of each.
pub(super) struct Registers(BTreeMap<usize, (usize, Vec<NodeId>)>);

impl Registers {
    pub fn state(&self, cell: usize) -> Option<&[NodeId]> {
        self.0.get(&cell).map(|(_, nodes)| &nodes[..])
    }
}

/// The ports that change a flip-flop between edges. `None` if the cell is not one.
pub(super) fn forcing_ports(cell: &Cell) -> Option<&'static [&'static str]> {
    Some(match &*cell.kind {
        "$dff" => &[],
        "$adff" => &["ARST"],
        "$aldff" => &["ALOAD", "AD"],
        "$dffsr" => &["SET", "CLR"],
        _ => return None,
    })
}

impl Reader<'_> {
    pub(super) fn declare_registers(&mut self, cells: &[&Cell]) -> Registers {
        let flip_flops = (cells.iter().enumerate()).filter(|(_, it)| forcing_ports(it).is_some());
        let declared = flip_flops.map(|(index, cell)| {
            let home = |&bit: &Bit| self.names.wire(bit).map(|(name, _, place)| (name, place));
            let are_neighbours = |low: &Bit, high: &Bit| {
                home(low).map(|(name, place)| (name, place + 1)) == home(high)
            };
            let runs = cell.output().chunk_by(are_neighbours);
            let pieces = Vec::from_iter(runs.flat_map(|run| run.chunks(MAX_WIDTH as usize)));
            let first = self.draft.module.registers.len();
            let nodes = pieces.into_iter().map(|bits| self.add_register(bits));
            (index, (first, nodes.collect()))
        });
        Registers(declared.collect())
    }

    fn add_register(&mut self, bits: &[Bit]) -> NodeId {
        let (registers, width) = (&mut self.draft.module.registers, bits.len() as u32);
        let node = (self.draft.builder).intern(width, Op::Register(registers.len()));
        registers.push(Register {
            name: self.names.register(bits),
            width,
            reset: self.names.initial_value(bits),
            obeys_reset: false,
            next: node,
            states: Vec::new(),
        });
        node
    }

    pub(super) fn drive_registers(&mut self, cells: &[&Cell], registers: &Registers) {
        for (&cell, (first, nodes)) in &registers.0 {
            let data = self.signal(cells[cell].port("D"), MAX_WIDTH);
            let (next, mut offset) = (self.forced(cells[cell], data, MAX_WIDTH), 0);
            for index in *first..first + nodes.len() {
                let width = self.draft.module.registers[index].width;
                let piece = self.wide(MAX_WIDTH).slice(&next, offset, width);
                self.draft.module.registers[index].next = piece[0];
                offset += width;
            }
        }
    }

    /// `value`, unless an asynchronous port overrides it. That holds both for what the flip-flop
    /// shows during a cycle, and for what it takes at the edge.
    pub(super) fn forced(&mut self, cell: &Cell, value: Value, limb: u32) -> Value {
        let mut active = |port: &str| match self.signal(cell.port(port), limb) {
            level if cell.flag(&format!("{port}_POLARITY")) => level,
            level => self.wide(limb).not(&level),
        };
        let (is_forced, forced) = match &*cell.kind {
            "$adff" => (active("ARST"), cell.constant("ARST_VALUE")),
            "$aldff" => (active("ALOAD"), cell.port("AD").into()),
            "$dffsr" => {
                let (set, cleared, mut wide) = (active("SET"), active("CLR"), self.wide(limb));
                let (raised, kept) = (wide.bitwise(Or, &value, &set), wide.not(&cleared));
                return wide.bitwise(And, &raised, &kept);
            }
            _ => return value,
        };
        let forced = self.signal(&forced, limb);
        self.wide(limb).mux(is_forced[0], &forced, &value)
    }
}
