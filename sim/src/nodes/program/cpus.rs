//! The processors' signals and memories, by name.

use super::boot::Boot;
use super::instruction::{Access, Instruction};
use crate::node_set::NodeSet;
use ocube_engine::Engine;
use ocube_hw::{Machine, NodeKind, Processor};
use ocube_netlist::{Design, KindId, RamId, SignalId};

pub(super) const DEVICES: u32 = 0xf000_0000;

/// Registers.
pub(super) const RA: usize = 1;
pub(super) const SP: usize = 2;

/// Values of `core.stage`.
const DECODE: u32 = 1;
const STOPPED: u32 = 4;

const LINE_BYTES: u32 = 512;

/// What waves show of a core unless the user chooses.
const USUAL_SIGNALS: [&str; 5] = [
    "core.pc",
    "core.instruction",
    "waiting",
    "sleeping",
    "stopped",
];

#[derive(Clone, Copy)]
pub(crate) struct Cpus<'a> {
    design: &'a Design,
    kind: KindId,
    memory: RamId,
    /// The two copies of the registers.
    registers: [RamId; 2],
    stage: SignalId,
    pc: SignalId,
    pub processor: &'a Processor,
    pub are_all_nodes: bool,
    pub bytes: u32,
    pub nodes: u32,
    /// Those that have DMA engines.
    pub classes: u32,
}

impl<'a> Cpus<'a> {
    pub fn of(machine: &'a Machine) -> Option<Self> {
        let NodeKind::Processor(processor) = &machine.network().node else {
            return None;
        };
        Self::among(machine, processor)
    }

    /// Where other kinds of node are there too, its methods take instances in place of nodes.
    pub fn among(machine: &'a Machine, processor: &'a Processor) -> Option<Self> {
        let design = machine.design();
        let (kind, cpus) = design.kinds().find(|(_, kind)| kind.name == "cpu")?;
        let memory = design.ram(kind, "memory")?;
        Some(Self {
            design,
            kind,
            memory,
            registers: [
                design.ram(kind, "core.first")?,
                design.ram(kind, "core.second")?,
            ],
            stage: design.signal(kind, "core.stage")?,
            pc: design.signal(kind, "core.pc")?,
            processor,
            are_all_nodes: cpus.count == machine.network().nodes,
            bytes: 4 * design.kind(kind).flat.rams[memory.index].words() as u32,
            nodes: cpus.count,
            classes: processor
                .coprocessor
                .as_ref()
                .map_or(machine.network().classes, |_| 0),
        })
    }

    pub fn signal(&self, path: &str) -> SignalId {
        (self.design.signal(self.kind, path)).unwrap_or_else(|| panic!("a processor has `{path}`"))
    }

    /// It looks for the signal, and so is too slow for every cycle.
    pub fn read(&self, engine: &dyn Engine, node: u32, path: &str) -> u32 {
        engine.read(self.signal(path), node)
    }

    pub fn read_all(&self, engine: &dyn Engine, path: &str) -> Vec<u32> {
        let mut values = vec![0; self.nodes as usize];
        engine.read_range(self.signal(path), 0, &mut values);
        values
    }

    /// The instruction at `pc` is about to begin, and all before it have had their effect.
    pub fn is_decoding(&self, engine: &dyn Engine, node: u32) -> bool {
        engine.read(self.stage, node) == DECODE
    }

    pub fn has_stopped(&self, engine: &dyn Engine, node: u32) -> bool {
        engine.read(self.stage, node) == STOPPED
    }

    /// The address of the first instruction that has not ended.
    pub fn pc(&self, engine: &dyn Engine, node: u32) -> u32 {
        engine.read(self.pc, node)
    }

    pub(super) fn instruction(&self, engine: &dyn Engine, node: u32) -> Instruction {
        Instruction(self.word(engine, node, self.pc(engine, node)))
    }

    /// That of the instruction at `pc`.
    pub(super) fn access(&self, engine: &dyn Engine, node: u32) -> Option<Access> {
        (self.instruction(engine, node)).access(|number| self.register(engine, node, number))
    }

    pub fn register(&self, engine: &dyn Engine, node: u32, number: u32) -> u32 {
        engine.read_ram(self.registers[0], node, number)
    }

    pub fn registers(&self, engine: &dyn Engine, node: u32) -> [u32; 32] {
        std::array::from_fn(|number| self.register(engine, node, number as u32))
    }

    pub fn set_registers(&self, engine: &mut dyn Engine, node: u32, values: &[u32; 32]) {
        for (number, &value) in (0..).zip(values).skip(1) {
            for copy in self.registers {
                engine.write_ram(copy, node, number, value);
            }
        }
    }

    /// The lines, whole or not, that are still in the nodes' buffers. Each has a line feed.
    pub fn buffered_lines(&self, engine: &dyn Engine) -> Vec<Vec<u8>> {
        let buffer = self
            .design
            .ram(self.kind, "printer.line")
            .expect("a processor has a printer");
        let [lengths, are_whole] =
            ["printer.place", "printer.is_whole"].map(|path| self.read_all(engine, path));
        let line = |(node, (length, is_whole))| {
            let bytes = (0..if is_whole == 1 { LINE_BYTES } else { length })
                .map(|index| engine.read_ram(buffer, node, index) as u8);
            (length | is_whole > 0)
                .then(|| bytes.take_while(|&it| it != b'\n').chain(*b"\n").collect())
        };
        (0..)
            .zip(lengths.into_iter().zip(are_whole))
            .filter_map(line)
            .collect()
    }

    pub(super) fn boot(&self) -> Option<Boot> {
        Boot::of(&self.processor.image)
    }

    /// What the C library says of a node, as predicates.
    pub fn notes(&self, engine: &dyn Engine, node: u32) -> Vec<String> {
        (self.boot()).map_or_else(Vec::new, |boot| {
            boot.notes(|address| self.word(engine, node, address))
        })
    }

    pub(super) fn watch(&self, output: &str) -> Flag {
        Flag(self.signal(output), NodeSet::empty(self.nodes))
    }

    /// Addresses wrap, as they do in the memory.
    pub fn word(&self, engine: &dyn Engine, node: u32, address: u32) -> u32 {
        engine.read_ram(self.memory, node, address % self.bytes / 4)
    }

    pub fn set_word(&self, engine: &mut dyn Engine, node: u32, address: u32, value: u32) {
        engine.write_ram(self.memory, node, address % self.bytes / 4, value);
    }

    pub fn words(
        self,
        engine: &dyn Engine,
        node: u32,
        [address, len]: [u32; 2],
    ) -> impl Iterator<Item = u32> {
        (0..len).map(move |index| self.word(engine, node, address.wrapping_add(4 * index)))
    }
}

/// None if the machine has no processors.
pub(crate) fn usual_signals(machine: &Machine) -> impl Iterator<Item = SignalId> {
    USUAL_SIGNALS
        .into_iter()
        .filter_map(|path| machine.probe("cpu", path).ok())
}

/// A one-bit output of every processor.
pub(super) struct Flag(SignalId, NodeSet);

impl Flag {
    pub fn sample(&mut self, engine: &dyn Engine) -> &NodeSet {
        self.1.sample(engine, self.0)
    }

    pub fn signal(&self) -> SignalId {
        self.0
    }

    /// In any processor, when it was last sampled.
    pub fn was_high(&self) -> bool {
        !self.1.is_empty()
    }
}
