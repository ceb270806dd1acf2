//! The processors' signals and memories, by name.

use crate::node_set::NodeSet;
use ocube_engine::Engine;
use ocube_hw::{Machine, NodeKind};
use ocube_netlist::{Design, KindId, RamId, SignalId};

#[derive(Clone, Copy)]
pub(crate) struct Cpus<'a> {
    design: &'a Design,
    kind: KindId,
    memory: RamId,
    pub bytes: u32,
    pub nodes: u32,
    pub classes: u32,
}

impl<'a> Cpus<'a> {
    pub fn of(machine: &'a Machine) -> Option<Self> {
        let NodeKind::Processor(_) = machine.network().node else {
            return None;
        };
        Self::among(machine)
    }

    /// Where other kinds of node are there too, its methods take instances in place of nodes.
    pub fn among(machine: &'a Machine) -> Option<Self> {
        let design = machine.design();
        let (kind, cpus) = design.kinds().find(|(_, kind)| kind.name == "cpu")?;
        let memory = design.ram(kind, "memory")?;
        Some(Self {
            design,
            kind,
            memory,
            bytes: 4 * design.kind(kind).flat.rams[memory.index].words() as u32,
            nodes: cpus.count,
            classes: machine.network().classes,
        })
    }

    pub fn signal(&self, path: &str) -> SignalId {
        (self.design.signal(self.kind, path)).unwrap_or_else(|| panic!("a processor has `{path}`"))
    }

    pub(super) fn watch(&self, output: &str) -> Flag {
        Flag(self.signal(output), NodeSet::empty(self.nodes))
    }

    /// Addresses wrap, as they do in the memory.
    pub fn word(&self, engine: &dyn Engine, node: u32, address: u32) -> u32 {
        engine.read_ram(self.memory, node, address % self.bytes / 4)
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
