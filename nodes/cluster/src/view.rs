//! Finds a word among a cluster's caches and memory, for a simulator.

use crate::shape::Shape;
use ocube_hw::multicore::{RamWord, SharedMemory};
use ocube_netlist::{Design, KindId, RamId, SignalId};

/// The tags and the words of one way.
#[derive(Clone, Copy)]
struct Way {
    tags: RamId,
    words: RamId,
    size: u32,
    state_bits: u32,
}

pub struct CacheView {
    shape: Shape,
    nodes: u32,
    memory: RamId,
    data: Vec<Way>,
    instructions: Way,
    grant: SignalId,
    bus_address: SignalId,
}

impl CacheView {
    pub fn new(design: &Design, [cores, hub]: [KindId; 2], shape: Shape, nodes: u32) -> Self {
        let ram = |kind, path: &str| design.ram(kind, path).expect("a cluster has this RAM");
        let signal = |path| design.signal(hub, path).expect("a hub has this output");
        let way = |way| Way {
            tags: ram(cores, &format!("caches.data.arrays.tags_{way}")),
            words: ram(cores, &format!("caches.data.arrays.words_{way}")),
            size: shape.way_words(),
            state_bits: 3,
        };
        Self {
            shape,
            nodes,
            memory: ram(hub, "backplane.sequencer.memory"),
            data: (0..shape.ways).map(way).collect(),
            instructions: Way {
                tags: ram(cores, "caches.instructions.tags"),
                words: ram(cores, "caches.instructions.words"),
                size: shape.instruction_words,
                state_bits: 1,
            },
            grant: signal("grant"),
            bus_address: signal("bus_address"),
        }
    }

    /// Each of `ways` that holds the word, in any core of the node, with its state.
    fn holders<'a>(
        &'a self,
        ways: &'a [Way],
        read: &'a dyn Fn(RamWord) -> u32,
        node: u32,
        address: u32,
    ) -> impl Iterator<Item = (RamWord, u32)> {
        let Shape {
            cores, block_words, ..
        } = self.shape;
        let look = move |instance, way: &Way| {
            let place = |ram, address| RamWord {
                ram,
                instance,
                address,
            };
            let tag = read(place(way.tags, address % way.size / block_words));
            (tag & 1 == 1 && tag >> way.state_bits == address / way.size).then(|| {
                (
                    place(way.words, address % way.size),
                    tag % (1 << way.state_bits),
                )
            })
        };
        (0..cores)
            .map(move |core| core * self.nodes + node)
            .flat_map(move |core| ways.iter().filter_map(move |way| look(core, way)))
    }

    /// The data caches that hold the word, each with its three bits of state.
    pub fn states<'a>(
        &'a self,
        read: &'a dyn Fn(RamWord) -> u32,
        node: u32,
        address: u32,
    ) -> impl Iterator<Item = (RamWord, u32)> {
        self.holders(&self.data, read, node, address)
    }
}

impl SharedMemory for CacheView {
    fn home(&self, node: u32, address: u32) -> RamWord {
        RamWord {
            ram: self.memory,
            instance: node,
            address,
        }
    }

    fn latest(&self, read: &dyn Fn(RamWord) -> u32, node: u32, address: u32) -> RamWord {
        let cached = self.states(read, node, address).next();
        cached.map_or(self.home(node, address), |it| it.0)
    }

    fn copies(&self, read: &dyn Fn(RamWord) -> u32, node: u32, address: u32) -> Vec<RamWord> {
        let code = self.holders(
            std::slice::from_ref(&self.instructions),
            read,
            node,
            address,
        );
        self.states(read, node, address)
            .chain(code)
            .map(|it| it.0)
            .collect()
    }

    fn is_moving(&self, read: &dyn Fn(SignalId, u32) -> u32, node: u32, address: u32) -> bool {
        let block = |address| address / self.shape.block_words;
        read(self.grant, node) != 0 && block(read(self.bus_address, node)) == block(address)
    }
}
