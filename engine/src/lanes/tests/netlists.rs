//! Random netlists, wired at random. They lean to what the compiler treats specially: registers that
//! hold their value, data that passes between RAMs, and wiring in patterns.

use crate::lanes::Part;
use fastrand::Rng;
use ocube_netlist::ir::{BinaryOp, Input, Module, Node, NodeId, Op, Output, Ram, Register, mask};
use ocube_netlist::{Bundle, Driver, KindId};

pub struct RandomKind {
    pub count: u32,
    pub module: Module,
    pub drivers: Vec<Driver>,
}

impl RandomKind {
    pub fn part(&self) -> Part<'_> {
        Part {
            count: self.count,
            module: &self.module,
            drivers: &self.drivers,
        }
    }
}

pub fn design(random: &mut Rng) -> Vec<RandomKind> {
    let kinds = (0..random.usize(1..=2)).map(|_| RandomKind {
        // On both sides of each width of row, and several blocks.
        count: [1, 3, 4, 7, 19, 64, 65, 128, 200, 300, 1100][random.usize(..11)],
        module: Maker::module(random, false),
        drivers: Vec::new(),
    });
    wired(kinds.collect(), random)
}

/// Small, and with registers that mostly count or hold.
pub fn counters(random: &mut Rng) -> Vec<RandomKind> {
    let kinds = (0..random.usize(1..=2)).map(|_| RandomKind {
        count: random.u32(1..3),
        module: Maker::module(random, true),
        drivers: Vec::new(),
    });
    wired(kinds.collect(), random)
}

fn wired(mut kinds: Vec<RandomKind>, random: &mut Rng) -> Vec<RandomKind> {
    for own in 0..kinds.len() {
        let drivers = (kinds[own].module.inputs.iter()).map(|_| driver(random, &kinds, own));
        kinds[own].drivers = drivers.collect();
    }
    kinds
}

fn driver(random: &mut Rng, kinds: &[RandomKind], own: usize) -> Driver {
    let count = kinds[own].count;
    match random.u8(..5) {
        0 | 1 => Driver::External,
        2 => {
            let (common, varying) = (random.u32(..), random.u32(..));
            Driver::Constants(
                (0..count)
                    .map(|_| common ^ random.u32(..) & varying)
                    .collect(),
            )
        }
        _ => {
            let (bundles, run) = (random.u32(..3), random.u32(1..100));
            let bundle = |share: u32| {
                let kind = random.usize(..kinds.len());
                let (from, pattern, distance) = (&kinds[kind], random.u8(..3), random.u32(..600));
                let distance = distance >> (4 * random.u8(..2));
                let source = |instance: u32| {
                    let source = match pattern {
                        0 => instance ^ distance,
                        1 => (instance + distance) % from.count,
                        _ => random.u32(..=from.count),
                    };
                    (source < from.count && instance / run % bundles == share).then_some(source)
                };
                Bundle {
                    kind: KindId(kind),
                    sources: (0..count).map(source).collect(),
                    output: random.usize(..from.module.outputs.len()),
                }
            };
            Driver::Wires((0..bundles).map(bundle).collect())
        }
    }
}

struct Maker<'a> {
    random: &'a mut Rng,
    module: Module,
    /// The inputs, and then the registers and read registers.
    state: Vec<NodeId>,
    conditions: Vec<NodeId>,
    counts: bool,
}

impl<'a> Maker<'a> {
    fn module(random: &'a mut Rng, counts: bool) -> Module {
        let (inputs, registers, rams) =
            (random.usize(1..6), random.usize(1..12), random.usize(..4));
        // Now and then the rows outrun what a short displacement reaches.
        let registers = match random.u8(..25) {
            _ if counts => registers.div_ceil(2) + 1,
            0 => 150,
            _ => registers,
        };
        let mut maker = Self {
            random,
            module: Module::default(),
            state: Vec::new(),
            conditions: Vec::new(),
            counts,
        };
        let ops = (0..inputs).map(Op::Input);
        for op in (ops.chain((0..registers).map(Op::Register))).chain((0..rams).map(Op::RamData)) {
            let width = maker.width();
            let node = maker.add(width, op);
            maker.state.push(node);
        }
        for _ in 0..maker.random.usize(..60) {
            maker.operation();
        }
        maker.conditions = (0..4).map(|_| maker.condition()).collect();
        maker
            .state
            .clone()
            .into_iter()
            .for_each(|it| maker.declare(it));
        for _ in 0..maker.random.usize(1..if counts { 2 } else { 5 }) {
            let [low, high] =
                [(); 2].map(|()| maker.state[maker.random.usize(inputs..maker.state.len())]);
            let (width, is_whole) = (maker.width(), maker.random.bool());
            let value = match maker.module[low].width + maker.module[high].width {
                _ if is_whole => low,
                both @ ..=32 => maker.add(both, Op::Concat(vec![low, high])),
                _ => maker.fitted(low, width),
            };
            maker.module.outputs.push(Output {
                name: String::new(),
                value,
                declared_width: 32,
            });
        }
        maker.module
    }

    fn declare(&mut self, node: NodeId) {
        let blocks = ["", "a.", "a.b.", "a.c.", "d.", "d.e.f."];
        let (name, width) = (
            blocks[self.random.usize(..6)].into(),
            self.module[node].width,
        );
        match self.module[node].op {
            Op::Input(_) => self.module.inputs.push(Input {
                name,
                width,
                declared_width: 32,
            }),
            Op::Register(_) => {
                let next = match self.random.u8(..3) {
                    0 => self.holding(width, node),
                    _ if self.counts => self.counting(width, node),
                    _ => self.choice(width, node, 3),
                };
                let register = Register {
                    obeys_reset: true,
                    name,
                    width,
                    reset: self.random.u32(..) & mask(width),
                    next,
                    states: Vec::new(),
                };
                self.module.registers.push(register);
            }
            _ => {
                let address_bits = [1, 3, 9][self.random.usize(..3)];
                let filled = self.random.usize(..=1 << address_bits);
                let ram = Ram {
                    shape: Default::default(),
                    name,
                    width,
                    address_bits,
                    contents: (0..filled)
                        .map(|_| self.random.u32(..) & mask(width))
                        .collect(),
                    read: self.condition(),
                    read_address: self.any(address_bits),
                    write: self.condition(),
                    write_address: self.any(address_bits),
                    write_data: self.choice(width, node, 3),
                };
                self.module.rams.push(ram);
            }
        }
    }

    fn add(&mut self, width: u32, op: Op) -> NodeId {
        self.module.nodes.push(Node { width, op });
        self.module.node_ids().next_back().unwrap()
    }

    fn width(&mut self) -> u32 {
        [1, 2, 8, 32, 32, self.random.u32(1..=32)][self.random.usize(..6)]
    }

    fn fitted(&mut self, node: NodeId, width: u32) -> NodeId {
        match self.module[node].width {
            own if own == width => node,
            own if own > width => {
                let offset = self.random.u32(..=own - width);
                self.add(width, Op::Slice { of: node, offset })
            }
            own => {
                let zeros = self.add(width - own, Op::Const(0));
                self.add(width, Op::Concat(vec![node, zeros]))
            }
        }
    }

    fn any(&mut self, width: u32) -> NodeId {
        let index = self.random.usize(..self.module.nodes.len());
        self.fitted(self.module.node_ids().nth(index).unwrap(), width)
    }

    fn condition(&mut self) -> NodeId {
        match self.random.u8(..8) {
            0..4 if let Some(&known) = self.random.choice(&self.conditions) => known,
            // This is often off in every lane.
            4 => {
                let (any, value) = (self.any(6), self.random.u32(..2));
                let value = self.add(6, Op::Const(value));
                self.add(1, Op::Binary(BinaryOp::Eq, any, value))
            }
            _ => self.any(1),
        }
    }

    /// A tree of multiplexers, some of whose leaves are `own`.
    fn choice(&mut self, width: u32, own: NodeId, depth: u32) -> NodeId {
        match self.random.u32(..6 + 3 * depth) {
            0 | 1 => own,
            2 | 3 => {
                let state = self.state[self.random.usize(..self.state.len())];
                self.fitted(state, width)
            }
            4 => self.any(width),
            5 => {
                let fresh = self.operation();
                self.fitted(fresh, width)
            }
            _ => {
                let [then, otherwise] = [(); 2].map(|()| self.choice(width, own, depth - 1));
                self.mux(width, then, otherwise)
            }
        }
    }

    /// `own`, or else part of one of several registers: often only read registers, which are words.
    fn holding(&mut self, width: u32, own: NodeId) -> NodeId {
        let is_read = |&node: &NodeId| matches!(self.module[node].op, Op::RamData(_));
        let first_read = self.state.iter().position(is_read);
        let first = first_read.filter(|_| self.random.bool()).unwrap_or(0);
        (0..self.random.u8(1..9)).fold(own, |otherwise, _| {
            let state = self.state[self.random.usize(first..self.state.len())];
            let then = self.fitted(state, width);
            self.mux(width, then, otherwise)
        })
    }

    /// `own`, or a step from it.
    fn counting(&mut self, width: u32, own: NodeId) -> NodeId {
        let step = [1, mask(width)][self.random.usize(..2)];
        let (step, op) = (
            self.add(width, Op::Const(step)),
            [BinaryOp::Add, BinaryOp::Sub][self.random.usize(..2)],
        );
        let stepped = self.add(width, Op::Binary(op, own, step));
        self.mux(width, stepped, own)
    }

    fn mux(&mut self, width: u32, then: NodeId, otherwise: NodeId) -> NodeId {
        let op = Op::Mux {
            condition: self.condition(),
            then,
            otherwise,
        };
        self.add(width, op)
    }

    fn operation(&mut self) -> NodeId {
        use BinaryOp::*;
        let (width, other_width) = (self.width(), self.width());
        let (a, b) = (self.any(width), self.any(width));
        match self.random.u8(..14) {
            0 => {
                let value = self.random.u32(..) & mask(width);
                self.add(width, Op::Const(value))
            }
            1 => self.add(width, Op::Not(a)),
            2 => self.add(1, Op::Parity(a)),
            3 => self.mux(width, a, b),
            4 if width + other_width <= 32 => {
                let high = self.any(other_width);
                self.add(width + other_width, Op::Concat(vec![a, high]))
            }
            5 | 6 => {
                let (op, distance) = ([Shl, Shr][self.random.usize(..2)], self.any(other_width));
                self.add(width, Op::Binary(op, a, distance))
            }
            7 => self.add(1, Op::Binary(Eq, a, b)),
            8 => self.add(1, Op::Binary(Lt, a, b)),
            _ => {
                let op = [And, Or, Xor, Add, Sub, Mul][self.random.usize(..6)];
                self.add(width, Op::Binary(op, a, b))
            }
        }
    }
}
