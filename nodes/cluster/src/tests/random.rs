//! Random requests from every cache and from DMA, against a flat memory.

use super::rig::{rig, small};
use crate::shape::Shape;
use crate::view::CacheView;
use ocube_engine::{Engine, EngineKind};
use ocube_hw::multicore::{RamWord, SharedMemory};
use ocube_netlist::SignalId;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::collections::HashSet;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operation {
    Load,
    Store,
    Modify,
    Reserve,
    Conditional,
    DirectWrite,
    ReadInvalidate,
    ReadPurge,
    ExclusiveRead,
}

use Operation::*;

const MIX: [Operation; 20] = [
    Load,
    Load,
    Load,
    Load,
    Load,
    Load,
    Load,
    Load,
    Load,
    Load,
    Store,
    Store,
    Store,
    Modify,
    Reserve,
    Conditional,
    DirectWrite,
    ReadInvalidate,
    ReadPurge,
    ExclusiveRead,
];

#[derive(Clone, Copy, Debug)]
struct Request {
    operation: Operation,
    /// In words.
    address: u32,
    operand: u32,
    cycle: u64,
}

/// What the machine must behave as. Its last master is the DMA engine.
struct FlatMemory {
    /// A purge leaves words unknown until they are next read.
    words: Vec<Option<u32>>,
    /// By master: the block that it has reserved, until another writes there.
    reserved: Vec<Option<u32>>,
    block_words: u32,
    conditional_stores: u64,
}

impl FlatMemory {
    fn complete(&mut self, master: usize, request: Request, word: u32) {
        let Request {
            operation,
            address,
            operand,
            ..
        } = request;
        let (block, offset) = (address / self.block_words, address % self.block_words);
        let whole = (address - offset) as usize..(address - offset + self.block_words) as usize;
        if ![Store, Conditional, DirectWrite].contains(&operation) {
            assert_eq!(
                word,
                *self.words[address as usize].get_or_insert(word),
                "{request:?}"
            );
        }
        let stored = match operation {
            Store | DirectWrite => Some(operand),
            Modify => Some(operand ^ word),
            Conditional => (word == 0).then_some(operand),
            _ => None,
        };
        match operation {
            Reserve => self.reserved[master] = Some(block),
            Conditional => {
                let was_reserved = self.reserved[master].take() == Some(block);
                assert!(word == 1 || (word == 0 && was_reserved), "{request:?}");
                self.conditional_stores += u64::from(word == 0);
            }
            DirectWrite if offset == 0 => self.words[whole].fill(Some(0)),
            ReadPurge => self.words[whole].fill(None),
            ExclusiveRead if offset == self.block_words - 1 => self.words[whole].fill(None),
            _ => {}
        }
        if stored.is_some() {
            self.words[address as usize] = stored;
            let others = self
                .reserved
                .iter_mut()
                .enumerate()
                .filter(|it| it.0 != master);
            others.for_each(|(_, it)| _ = it.take_if(|it| *it == block));
        }
    }
}

struct Trial {
    shape: Shape,
    engine: Box<dyn Engine>,
    view: CacheView,
    /// `done` and `word`, and then the inputs.
    core: [SignalId; 10],
    dma: [SignalId; 7],
    flat: FlatMemory,
    pending: Vec<Option<Request>>,
    random: Xoshiro256PlusPlus,
    /// The states that one block has had in all the caches at once.
    combinations: HashSet<Vec<u32>>,
}

impl Trial {
    fn new(shape: Shape, engine: EngineKind) -> Self {
        let (design, kinds @ [cores, hub]) = rig(shape);
        let masters = shape.cores as usize + 1;
        let of_core = [
            "done",
            "word",
            "begins",
            "address",
            "operand",
            "stores",
            "modifies",
            "reserves",
            "is_conditional",
            "cache_command",
        ];
        let of_dma = [
            "done",
            "word",
            "is_set",
            "address",
            "operand",
            "would_write",
            "would_read",
        ];
        Self {
            shape,
            engine: engine.start(&design).unwrap(),
            view: CacheView::new(&design, kinds, shape, 1),
            core: of_core.map(|it| design.signal(cores, it).unwrap()),
            dma: of_dma.map(|it| design.signal(hub, it).unwrap()),
            flat: FlatMemory {
                words: vec![Some(0); shape.memory_words as usize],
                reserved: vec![None; masters],
                block_words: shape.block_words,
                conditional_stores: 0,
            },
            pending: vec![None; masters],
            random: Xoshiro256PlusPlus::seed_from_u64(1),
            combinations: HashSet::new(),
        }
    }

    fn draw(&mut self, master: usize, cycle: u64) -> Request {
        let mut operation = MIX[self.random.random_range(..MIX.len())];
        let mut address = self.random.random_range(..self.shape.memory_words);
        if master == self.shape.cores as usize {
            operation = [Load, Store][self.random.random_range(..2_usize)];
        } else if let Some(block) = self.flat.reserved[master].filter(|_| self.random.random()) {
            (operation, address) = (Conditional, block * self.shape.block_words);
        }
        Request {
            operation,
            address,
            operand: self.random.random(),
            cycle,
        }
    }

    fn drive(&mut self, master: usize, request: Option<Request>) {
        let is = |operations: &[Operation]| {
            u32::from(request.is_some_and(|it| operations.contains(&it.operation)))
        };
        let (address, operand) = request.map_or((0, 0), |it| (it.address, it.operand));
        if master == self.shape.cores as usize {
            // Between requests it forgets its buffer, as it does between messages.
            let values = [
                request.is_none().into(),
                address,
                operand,
                is(&[Store]),
                is(&[Load]),
            ];
            (self.dma[2..].iter().zip(values))
                .for_each(|(&it, value)| self.engine.drive(it, 0, value));
            return;
        }
        let values = [
            request.is_some().into(),
            4 * address,
            operand,
            is(&[Store, Modify, Conditional, DirectWrite]),
            is(&[Modify]),
            is(&[Reserve]),
            is(&[Conditional]),
            is(&[ReadInvalidate, ExclusiveRead]) + 2 * is(&[ReadPurge, ExclusiveRead, DirectWrite]),
        ];
        (self.core[2..].iter().zip(values))
            .for_each(|(&it, value)| self.engine.drive(it, master as u32, value));
    }

    /// Notes a block's states, and checks what a simulator would see of the word.
    fn inspect(&mut self, address: u32) {
        let read = |it: RamWord| self.engine.read_ram(it.ram, it.instance, it.address);
        let mut states = vec![0; self.shape.cores as usize];
        for (place, state) in self.view.states(&read, 0, address) {
            assert_eq!(
                std::mem::replace(&mut states[place.instance as usize], state),
                0
            );
        }
        self.combinations.insert(states);
        let is_being_zeroed = self.pending.iter().flatten().any(|it| {
            it.operation == DirectWrite && it.address == address - address % self.shape.block_words
        });
        if let Some(word) = self.flat.words[address as usize].filter(|_| !is_being_zeroed) {
            assert_eq!(
                read(self.view.latest(&read, 0, address)),
                word,
                "at {address}"
            );
        }
    }

    fn run(mut self, operations: u64) -> Self {
        // Every other master may have the bus twice first, and be held off by a reservation each time.
        let patience = 2 * u64::from(
            (self.shape.cores + 1) * (64 + self.shape.block_words + self.shape.memory_latency),
        );
        let (mut completed, dma) = (0, self.shape.cores as usize);
        for cycle in 0.. {
            // The engine's word was read a cycle before those of the cores.
            for master in (0..=dma).rev() {
                let ([done, word], instance) = match master == dma {
                    true => ([self.dma[0], self.dma[1]], 0),
                    false => ([self.core[0], self.core[1]], master as u32),
                };
                match self.pending[master] {
                    Some(request) if self.engine.read(done, instance) == 1 => {
                        self.flat
                            .complete(master, request, self.engine.read(word, instance));
                        (self.pending[master], completed) = (None, completed + 1);
                        self.drive(master, None);
                    }
                    Some(request) => {
                        assert!(cycle < request.cycle + patience, "{request:?} has starved");
                        if cycle == request.cycle + 1 && master != dma {
                            self.engine.drive(self.core[2], instance, 0);
                        }
                        continue;
                    }
                    None if master == dma && self.random.random_ratio(1, 64) => {
                        self.pending[master] = Some(self.draw(master, cycle));
                        self.drive(master, self.pending[master]);
                    }
                    None => {}
                }
                if master != dma && self.random.random_ratio(1, 3) {
                    self.pending[master] = Some(self.draw(master, cycle));
                    self.drive(master, self.pending[master]);
                }
            }
            if cycle % 16 == 0 {
                let address = self.random.random_range(..self.shape.memory_words);
                self.inspect(address);
            }
            if completed >= operations {
                break;
            }
            self.engine.clock().unwrap();
        }
        assert!(self.flat.conditional_stores > operations / 1000);
        self
    }
}

#[test]
fn a_million_operations_agree_with_a_flat_memory_and_show_every_legal_combination_of_states() {
    const SHARED: u32 = 0b001;
    const OWNED: u32 = 0b101;
    let trial = Trial::new(small(3, 2, 4), EngineKind::Lanes).run(1_000_000);
    for states in &trial.combinations {
        let count = |wanted: &[u32]| states.iter().filter(|it| wanted.contains(it)).count();
        let is_shared = count(&[0, SHARED, OWNED]) == 3 && count(&[OWNED]) <= 1;
        assert!(is_shared || count(&[0]) == 2, "{states:?}");
    }
    // None holds it, 6 with one Exclusive or Modified, 7 only Shared, and 12 with an owner.
    assert_eq!(trial.combinations.len(), 26);
}

#[test]
fn that_holds_for_other_sizes_and_engines() {
    let operations = ocube_testbenches::short_or_long(20_000, 1_000_000);
    let slow = Shape {
        memory_latency: 5,
        ..small(2, 3, 2)
    };
    for shape in [small(1, 1, 1), small(16, 8, 1), small(5, 4, 16), slow] {
        Trial::new(shape, EngineKind::Lanes).run(operations);
    }
    Trial::new(slow, EngineKind::RustHdl).run(operations / 40);
}
