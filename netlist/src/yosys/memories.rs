//! Memories. Each becomes a RAM for every 32 bits of its width, with further ports as it needs them.

use super::arithmetic::Value;
use super::contents::initial_contents;
use super::json::{self, Cell};
use super::names::remark;
use super::reader::Reader;
use super::writes::{self, Write};
use crate::ir::{BinaryOp, MAX_WIDTH, NodeId, Op, Ram, RamShape, width_of};
use crate::{ImportedMemory, Remark};

const MOST_WORDS: u32 = 1 << 24;

pub(super) struct Memory {
    pub summary: ImportedMemory,
    /// Its RAMs follow from here: port after port, and column after column within a port.
    pub first_ram: usize,
    /// Each read port's cell and data.
    reads: Vec<(usize, Value)>,
    /// Their cells. Where two meet, the later wins.
    writes: Vec<usize>,
}

impl Memory {
    pub fn read_data(&self, cell: usize) -> Option<&[NodeId]> {
        let read = self.reads.iter().find(|read| read.0 == cell);
        read.map(|(_, data)| &data[..])
    }

    pub fn explain_loop(&self, cells: &[&Cell]) -> Remark {
        let name = &self.summary.name;
        let message = format!("there is a combinational loop through the address of `{name}`");
        remark(&cells[self.reads[0].0].attributes, message).help("put a register in the loop")
    }

    fn ram(&self, port: usize, column: usize) -> usize {
        self.first_ram + port * self.summary.columns.len() + column
    }
}

impl Reader<'_> {
    pub(super) fn declare_memories(&mut self, cells: &[&Cell]) -> Result<Vec<Memory>, Remark> {
        let memories = self.source.memories.iter();
        let declared = memories.map(|(name, shape)| self.declare_memory(name, shape, cells));
        declared.collect()
    }

    fn declare_memory(
        &mut self,
        name: &str,
        shape: &json::Memory,
        cells: &[&Cell],
    ) -> Result<Memory, Remark> {
        let own = |kind: &str, order: &str| {
            let is_own = |cell: &Cell| {
                cell.kind.starts_with(kind)
                    && cell.parameters["MEMID"].trim_start_matches('\\') == name
            };
            let mut found = Vec::from_iter((0..cells.len()).filter(|&it| is_own(cells[it])));
            found.sort_by_cached_key(|&it| cells[it].number(order));
            found
        };
        let (reads, writes) = (own("$memrd", ""), own("$memwr", "PORTID"));
        if let (true, Some(&read)) = (shape.size > MOST_WORDS, reads.first()) {
            let message = format!(
                "`{name}` has {} words, and the limit is {MOST_WORDS}",
                shape.size
            );
            return Err(remark(&cells[read].attributes, message));
        }
        let lows = (0..shape.width).step_by(MAX_WIDTH as usize);
        let spans = Vec::from_iter(lows.map(|low| (low, MAX_WIDTH.min(shape.width - low))));
        let columns = spans.iter().map(|&(low, width)| match spans.len() {
            1 => self.names.claim(name),
            _ => self
                .names
                .claim(&format!("{name}_{}_{low}", low + width - 1)),
        });
        let columns: Vec<_> = columns.collect();
        let initialisers = own("$meminit", "PRIORITY").into_iter().map(|it| cells[it]);
        let (mut contents, warning) =
            initial_contents((name, shape), initialisers.collect(), self.sources);
        self.warnings.extend(warning);
        let address_bits = width_of(shape.size.saturating_sub(1)).max(1);
        let (builder, rams) = (&mut self.draft.builder, &mut self.draft.module.rams);
        let (first_ram, mut data) = (rams.len(), Vec::new());
        for port in 0..reads.len().max(writes.len()).max(1) {
            for (column, &(_, width)) in spans.iter().enumerate() {
                data.push(builder.intern(width, Op::RamData(rams.len())));
                let (never, nowhere) = (builder.constant(1, 0), builder.constant(address_bits, 0));
                rams.push(Ram {
                    name: columns[column].clone(),
                    width,
                    address_bits,
                    contents: std::mem::take(&mut contents[column]),
                    read: never,
                    read_address: nowhere,
                    write: never,
                    write_address: nowhere,
                    write_data: builder.constant(width, 0),
                    shape: RamShape {
                        reads_at_once: true,
                        write_mask: None,
                        words_before: port * spans.len(),
                    },
                });
            }
        }
        Ok(Memory {
            first_ram,
            reads: reads
                .into_iter()
                .zip(data.chunks(spans.len()).map(Vec::from))
                .collect(),
            writes,
            summary: ImportedMemory {
                name: name.into(),
                width: shape.width,
                first_address: shape.start_offset as u32,
                words: shape.size,
                columns,
            },
        })
    }

    pub(super) fn drive_memories(&mut self, cells: &[&Cell], memories: &[Memory]) {
        for memory in memories {
            for (port, (cell, data)) in memory.reads.iter().enumerate() {
                let address = self.signal(cells[*cell].port("ADDR"), MAX_WIDTH);
                let index = self.index(memory, address[0]);
                for column in 0..data.len() {
                    self.draft.module.rams[memory.ram(port, column)].read_address = index;
                }
            }
            let writes = memory
                .writes
                .iter()
                .map(|&cell| self.write_of(memory, cells[cell]));
            let writes = writes.collect();
            for (port, write) in writes::without_conflicts(&mut self.wide(MAX_WIDTH), writes)
                .iter()
                .enumerate()
            {
                for (column, enables) in write.enables.chunks(MAX_WIDTH as usize).enumerate() {
                    let (enable, mask) =
                        writes::enable_and_mask(&mut self.wide(MAX_WIDTH), enables);
                    let ram = &mut self.draft.module.rams[memory.ram(port, column)];
                    (ram.write, ram.shape.write_mask) = (enable, mask);
                    (ram.write_address, ram.write_data) = (write.address, write.data[column]);
                }
            }
        }
    }

    fn write_of(&mut self, memory: &Memory, cell: &Cell) -> Write {
        let [address, data, mask] =
            ["ADDR", "DATA", "EN"].map(|it| self.signal(cell.port(it), MAX_WIDTH));
        let mut write = Write::new(&mut self.wide(MAX_WIDTH), address[0], &data, &mask);
        write.address = self.index(memory, write.address);
        let builder = &mut self.draft.builder;
        let last = builder.constant(builder.width(write.address), memory.summary.words - 1);
        let is_beyond = builder.binary(BinaryOp::Lt, last, write.address);
        let is_within = builder.not(is_beyond);
        for enable in &mut write.enables {
            *enable = builder.binary(BinaryOp::And, *enable, is_within);
        }
        write
    }

    /// Address bits beyond those that the memory needs are ignored, as they are in synthesis.
    fn index(&mut self, memory: &Memory, address: NodeId) -> NodeId {
        let (builder, rams) = (&mut self.draft.builder, &self.draft.module.rams);
        let bits = rams[memory.first_ram].address_bits;
        let (address, first) = (
            builder.fit(address, bits),
            builder.constant(bits, memory.summary.first_address),
        );
        builder.binary(BinaryOp::Sub, address, first)
    }
}
