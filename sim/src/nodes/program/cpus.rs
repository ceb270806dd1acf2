//! The processors' signals and memories, by name.

use super::boot::Boot;
use super::instruction::{Access, Instruction};
use super::naming::Naming;
use crate::node_set::NodeSet;
use ocube_engine::Engine;
use ocube_hw::multicore::{MulticoreKinds, RamWord};
use ocube_hw::{Machine, NodeKind, Processor};
use ocube_netlist::{Design, KindId, RamId, SignalId};

pub(super) const DEVICES: u32 = 0xf000_0000;

/// The offset of the first class's three, and the distance to the second's.
const SEND_REGISTERS: u32 = 0x20;

/// Registers.
pub(super) const RA: usize = 1;
pub(super) const SP: usize = 2;

/// Values of `core.stage`.
const DECODE: u32 = 1;
const ACCESS: u32 = 3;
const STOPPED: u32 = 4;
const REFILL: u32 = 6;

const LINE_BYTES: u32 = 512;

/// What waves show of a core unless the user chooses.
const USUAL_SIGNALS: [&str; 5] = [
    "core.pc",
    "core.instruction",
    "waiting",
    "sleeping",
    "stopped",
];

/// Its methods take a core's number, which is that of its node unless nodes have several.
/// Then each node's first core has the node's number, and the second cores follow.
#[derive(Clone, Copy)]
pub(crate) struct Cpus<'a> {
    design: &'a Design,
    kind: KindId,
    memory: Memory<'a>,
    /// The two copies of the registers.
    registers: [RamId; 2],
    stage: SignalId,
    pc: SignalId,
    pub processor: &'a Processor,
    pub are_all_nodes: bool,
    pub bytes: u32,
    /// The cores in all.
    pub count: u32,
    /// Those on each node.
    pub cores: u32,
    /// Those that have DMA engines.
    pub classes: u32,
}

#[derive(Clone, Copy)]
enum Memory<'a> {
    Private(RamId),
    Shared(&'a MulticoreKinds),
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
        let (kind, memory, core) = match machine.multicore() {
            Some(kinds) => (kinds.cores, Memory::Shared(kinds), "hart.core"),
            None => {
                let (kind, _) = design.kinds().find(|(_, kind)| kind.name == "cpu")?;
                (kind, Memory::Private(design.ram(kind, "memory")?), "core")
            }
        };
        let count = design.kind(kind).count;
        let cores = processor.multicore.as_ref().map_or(1, |it| it.cores());
        Some(Self {
            design,
            kind,
            memory,
            registers: [
                design.ram(kind, &format!("{core}.first"))?,
                design.ram(kind, &format!("{core}.second"))?,
            ],
            stage: design.signal(kind, &format!("{core}.stage"))?,
            pc: design.signal(kind, &format!("{core}.pc"))?,
            processor,
            are_all_nodes: count == machine.network().nodes * cores,
            bytes: processor.memory,
            count,
            cores,
            classes: processor
                .coprocessor
                .as_ref()
                .map_or(machine.network().classes, |_| 0),
        })
    }

    pub fn share_memory(&self) -> bool {
        matches!(self.memory, Memory::Shared(_))
    }

    pub fn node_of(&self, core: u32) -> u32 {
        core % (self.count / self.cores)
    }

    pub fn naming(&self) -> Naming {
        Naming {
            nodes: (self.cores > 1).then(|| self.count / self.cores),
        }
    }

    /// `path` is the signal's in a processor of one core. Cores that share memory have it in their
    /// hart, or else share it too.
    pub fn signal(&self, path: &str) -> SignalId {
        let find = |kind, prefixes: [&str; 2]| {
            (prefixes.iter()).find_map(|it| self.design.signal(kind, &format!("{it}{path}")))
        };
        let found = match self.memory {
            Memory::Private(_) => self.design.signal(self.kind, path),
            Memory::Shared(kinds) => find(self.kind, ["pins_", "hart."])
                .or_else(|| find(kinds.hub, ["pins_", "devices."]))
                .or_else(|| self.design.signal(kinds.hub, path)),
        };
        found.unwrap_or_else(|| panic!("a processor has `{path}`"))
    }

    /// It looks for the signal, and so is too slow for every cycle.
    pub fn read(&self, engine: &dyn Engine, core: u32, path: &str) -> u32 {
        let signal = self.signal(path);
        let is_own = signal.kind == self.kind;
        engine.read(signal, if is_own { core } else { self.node_of(core) })
    }

    /// By core, or by node if its cores share the signal.
    pub fn read_all(&self, engine: &dyn Engine, path: &str) -> Vec<u32> {
        let signal = self.signal(path);
        let mut values = vec![0; self.design.kind(signal.kind).count as usize];
        engine.read_range(signal, 0, &mut values);
        values
    }

    /// The instruction at `pc` is about to begin, and all before it have had their effect.
    pub fn is_decoding(&self, engine: &dyn Engine, node: u32) -> bool {
        engine.read(self.stage, node) == DECODE
    }

    /// It will go on by itself, however long that takes.
    pub fn awaits_cache(&self, engine: &dyn Engine, node: u32) -> bool {
        [ACCESS, REFILL].contains(&engine.read(self.stage, node))
            && !(0..self.classes).any(|class| self.is_refused_a_send(engine, node, class))
    }

    /// It found the DMA engine free, but another core's store got there first. So the bus retries its own.
    pub(super) fn is_refused_a_send(&self, engine: &dyn Engine, core: u32, class: u32) -> bool {
        let first = DEVICES + SEND_REGISTERS * (class + 1);
        let starts_send = |it: Access| it.is_store && (first..first + 12).contains(&it.bytes.start);
        engine.read(self.stage, core) == ACCESS
            && self.access(engine, core).is_some_and(starts_send)
            && self.read(engine, core, &format!("dma_{class}.valid")) == 1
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
        let buffer = (["printer.line", "hart.printer.line"].iter())
            .find_map(|path| self.design.ram(self.kind, path))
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
        Flag(self.signal(output), NodeSet::empty(self.count))
    }

    /// Addresses wrap, as they do in the memory.
    pub fn word(&self, engine: &dyn Engine, core: u32, address: u32) -> u32 {
        let address = address % self.bytes / 4;
        match self.memory {
            Memory::Private(ram) => engine.read_ram(ram, core, address),
            Memory::Shared(kinds) => {
                let read = |it: RamWord| engine.read_ram(it.ram, it.instance, it.address);
                let node = self.node_of(core);
                // Asking every cache for each instruction would slow a profile severalfold.
                read(match 4 * address < self.processor.read_only {
                    true => kinds.memory.home(node, address),
                    false => kinds.memory.latest(&read, node, address),
                })
            }
        }
    }

    /// Whether a bus carries the word in this cycle, so that [`Self::set_word`] could miss it.
    pub fn is_moving(&self, engine: &dyn Engine, core: u32, address: u32) -> bool {
        let read = |signal, instance| engine.read(signal, instance);
        matches!(self.memory, Memory::Shared(kinds)
            if kinds.memory.is_moving(&read, self.node_of(core), address % self.bytes / 4))
    }

    pub fn set_word(&self, engine: &mut dyn Engine, core: u32, address: u32, value: u32) {
        let address = address % self.bytes / 4;
        match self.memory {
            Memory::Private(ram) => engine.write_ram(ram, core, address, value),
            Memory::Shared(kinds) => {
                let read = |it: RamWord| engine.read_ram(it.ram, it.instance, it.address);
                let node = self.node_of(core);
                let cached = kinds.memory.copies(&read, node, address);
                for it in cached.into_iter().chain([kinds.memory.home(node, address)]) {
                    engine.write_ram(it.ram, it.instance, it.address, value);
                }
            }
        }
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
