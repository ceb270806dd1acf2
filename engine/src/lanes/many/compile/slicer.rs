//! Turns the words of a netlist into gates on their bits.

use super::graph::{Bit, Graph};
use crate::lanes::Part;
use ocube_netlist::ir::{BinaryOp, Module, NodeId, Op};
use ocube_netlist::{Driver, Place};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Some neighbouring bits of a node, with zeros above them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct View {
    pub node: NodeId,
    pub offset: u32,
    pub width: u32,
}

/// The values that a tree of multiplexers may take. Exactly one condition holds.
pub(super) type Choices = Vec<(Bit, View)>;

pub(super) struct Slicer<'a> {
    pub module: &'a Module,
    pub graph: Graph,
    /// The bits of each input, register and read register, lowest first.
    pub state: FxHashMap<Place, Vec<Bit>>,
    sliced: Vec<Option<Rc<[Bit]>>>,
    users: Vec<u32>,
}

impl<'a> Slicer<'a> {
    pub fn new(part: &Part<'a>) -> Self {
        let mut first = Self::with(part, &vec![0; part.module.registers.len()]);
        let stuck = first.stuck_bits();
        match stuck.iter().all(|&bits| bits == 0) {
            true => first,
            false => Self::with(part, &stuck),
        }
    }

    /// `stuck` has the bits of each register that never leave their reset value.
    fn with(part: &Part<'a>, stuck: &[u32]) -> Self {
        let (module, mut nodes) = (part.module, 1);
        let mut fresh = || {
            nodes += 1;
            Bit::of(nodes - 1)
        };
        let mut state = FxHashMap::default();
        for (index, (input, driver)) in module.inputs.iter().zip(part.drivers).enumerate() {
            let bits = (0..input.width).map(|bit| fixed(driver, bit).unwrap_or_else(&mut fresh));
            state.insert(Place::Input(index), bits.collect());
        }
        for (index, (register, stuck)) in module.registers.iter().zip(stuck).enumerate() {
            let bits = (0..register.width).map(|bit| match stuck >> bit & 1 {
                1 => Bit::in_word(register.reset, bit),
                _ => fresh(),
            });
            state.insert(Place::Register(index), bits.collect());
        }
        for (index, ram) in module.rams.iter().enumerate() {
            let bits = (0..ram.width).map(|_| fresh());
            state.insert(Place::RamData(index), bits.collect());
        }
        let mut users = vec![0; module.nodes.len()];
        let operands = module.nodes.iter().flat_map(|node| node.op.operands());
        (operands.chain(module.roots())).for_each(|node| users[node.index()] += 1);
        Self {
            module,
            graph: Graph::new(nodes),
            state,
            sliced: vec![None; module.nodes.len()],
            users,
        }
    }

    fn stuck_bits(&mut self) -> Vec<u32> {
        let (registers, mut bits) = (&self.module.registers, Vec::new());
        for (index, register) in registers.iter().enumerate() {
            let nexts = self.bits(register.next);
            let own = self.state[&Place::Register(index)].iter().zip(&*nexts);
            let reset = |bit: u32| register.reset >> bit & 1 == 1;
            bits.extend(
                own.zip(0..)
                    .map(|((&now, &next), bit)| (now, next, reset(bit))),
            );
        }
        let values = self.graph.constants(&bits);
        let stuck = (0..registers.len()).map(|index| {
            let own = self.state[&Place::Register(index)].iter().rev();
            own.fold(0, |stuck, bit| {
                stuck << 1 | u32::from(values[bit.node()].is_some())
            })
        });
        stuck.collect()
    }

    /// The state that a node is, if it is any.
    pub fn place(&self, node: NodeId) -> Option<Place> {
        match self.module[node].op {
            Op::Input(index) => Some(Place::Input(index)),
            Op::Register(index) => Some(Place::Register(index)),
            Op::RamData(index) => Some(Place::RamData(index)),
            _ => None,
        }
    }

    pub fn bits(&mut self, node: NodeId) -> Rc<[Bit]> {
        if let Some(bits) = &self.sliced[node.index()] {
            return bits.clone();
        }
        // A chain of gates can be too long to recurse along. A multiplexer chooses what it slices.
        let mut pending = vec![node];
        while let Some(&next) = pending.last() {
            let operands = match &self.module[next].op {
                Op::Mux { .. } => Vec::new(),
                op => op.operands(),
            };
            match (operands.into_iter()).find(|it| self.sliced[it.index()].is_none()) {
                Some(operand) => pending.push(operand),
                None => {
                    self.sliced[next.index()] = Some(self.slice(next).into());
                    pending.pop();
                }
            }
        }
        self.bits(node)
    }

    fn slice(&mut self, node: NodeId) -> Vec<Bit> {
        let width = self.module[node].width as usize;
        match self.module[node].op {
            _ if let Some(place) = self.place(node) => self.state[&place].clone(),
            Op::Const(value) => (0..width)
                .map(|bit| Bit::in_word(value, bit as u32))
                .collect(),
            Op::Not(a) => self.bits(a).iter().map(|&bit| !bit).collect(),
            Op::Parity(a) => {
                let bits = self.bits(a);
                vec![(bits.iter()).fold(Bit::FALSE, |sum, &bit| self.graph.xor(sum, bit))]
            }
            Op::Slice { of, offset } => self.bits(of)[offset as usize..][..width].to_vec(),
            Op::Concat(ref parts) => (parts.iter())
                .flat_map(|&part| self.bits(part).to_vec())
                .collect(),
            Op::Mux { .. } => self.multiplexers(node),
            Op::Binary(op, a, b) => {
                let (a, b) = (self.bits(a), self.bits(b));
                binary(&mut self.graph, op, &a, &b)
            }
            ref op => unreachable!("a flat module has no {op:?}"),
        }
    }

    /// All of a node, traced back through slices and zero extensions.
    pub fn view(&self, node: NodeId) -> View {
        let (offset, width) = (0, self.module[node].width);
        self.traced(View {
            node,
            offset,
            width,
        })
    }

    fn traced(&self, view: View) -> View {
        match self.module[view.node].op {
            Op::Slice { of, offset } => self.traced(View {
                node: of,
                offset: view.offset + offset,
                ..view
            }),
            Op::Concat(ref parts) => {
                let (mut end, mut within) = (0, Vec::new());
                for &part in parts {
                    let start = end;
                    end += self.module[part].width;
                    let is_seen = start < view.offset + view.width && view.offset < end;
                    if is_seen && self.module[part].op != Op::Const(0) {
                        within.push((part, start, end));
                    }
                }
                match within[..] {
                    [(node, start, end)] if start <= view.offset => self.traced(View {
                        node,
                        offset: view.offset - start,
                        width: view.width.min(end - view.offset),
                    }),
                    _ => view,
                }
            }
            _ => view,
        }
    }

    pub fn choices(&mut self, node: NodeId) -> Choices {
        self.choices_through(node, |_, _| true).0
    }

    /// Opens the multiplexers that `opens` accepts, and counts them too.
    fn choices_through(
        &mut self,
        node: NodeId,
        opens: impl Fn(&Self, NodeId) -> bool,
    ) -> (Choices, usize) {
        let (mut choices, mut opened) = (Vec::new(), 0);
        // Users come after their operands, so the last has had all its conditions.
        let mut pending = BTreeMap::from([(self.view(node), Bit::TRUE)]);
        while let Some((view, taken)) = pending.pop_last() {
            match self.module[view.node].op {
                Op::Mux {
                    condition,
                    then,
                    otherwise,
                } if opens(self, view.node) => {
                    opened += 1;
                    let condition = self.bits(condition)[0];
                    for (node, condition) in [(then, condition), (otherwise, !condition)] {
                        let this_way = self.graph.and(taken, condition);
                        let branch = self.traced(View { node, ..view });
                        let any_way = pending.entry(branch).or_insert(Bit::FALSE);
                        *any_way = self.graph.or(*any_way, this_way);
                    }
                }
                _ => choices.push((taken, view)),
            }
        }
        (choices, opened)
    }

    /// The value that `choices` give wherever one of their conditions holds.
    pub fn chosen(&mut self, choices: &[(Bit, View)], width: u32) -> Vec<Bit> {
        let mut chosen = Vec::new();
        for &(condition, view) in choices {
            let mut bits =
                self.bits(view.node)[view.offset as usize..][..view.width as usize].to_vec();
            bits.resize(width as usize, Bit::FALSE);
            chosen = match chosen.is_empty() {
                true => bits,
                false => select(&mut self.graph, condition, &bits, &chosen),
            };
        }
        chosen
    }

    /// Nested `if`s name one value many times. For a wide one it pays to choose it just once.
    fn multiplexers(&mut self, root: NodeId) -> Vec<Bit> {
        let is_inner =
            |slicer: &Self, node: NodeId| node == root || slicer.users[node.index()] == 1;
        let width = self.module[root].width;
        if width > 2 {
            let (choices, opened) = self.choices_through(root, is_inner);
            let spared = (opened + 1).saturating_sub(choices.len()) * width as usize;
            if spared > opened + choices.len() {
                return self.chosen(&choices, width);
            }
        }
        self.nested(root)
    }

    fn nested(&mut self, node: NodeId) -> Vec<Bit> {
        let Op::Mux {
            condition,
            then,
            otherwise,
        } = self.module[node].op
        else {
            return self.bits(node).to_vec();
        };
        let [then, otherwise] = [then, otherwise].map(|branch| match self.users[branch.index()] {
            1 => self.nested(branch),
            _ => self.bits(branch).to_vec(),
        });
        let condition = self.bits(condition)[0];
        select(&mut self.graph, condition, &then, &otherwise)
    }
}

/// A bit of an input, if it is the same in every instance and cycle.
fn fixed(driver: &Driver, bit: u32) -> Option<Bit> {
    match driver {
        Driver::Wires(bundles) if bundles.is_empty() => Some(Bit::FALSE),
        Driver::Constants(values) if values.iter().all(|it| (it ^ values[0]) >> bit & 1 == 0) => {
            Some(Bit::in_word(values[0], bit))
        }
        _ => None,
    }
}

fn select(graph: &mut Graph, condition: Bit, then: &[Bit], otherwise: &[Bit]) -> Vec<Bit> {
    let pairs = then.iter().zip(otherwise);
    pairs.map(|(&a, &b)| graph.mux(condition, a, b)).collect()
}

fn sum(graph: &mut Graph, pairs: impl Iterator<Item = (Bit, Bit)>, mut carry: Bit) -> Vec<Bit> {
    let digits = pairs.map(|(a, b)| {
        let half = graph.xor(a, b);
        let digit = graph.xor(half, carry);
        carry = graph.majority([a, b, carry]);
        digit
    });
    digits.collect()
}

fn binary(graph: &mut Graph, op: BinaryOp, a: &[Bit], b: &[Bit]) -> Vec<Bit> {
    let pairs = a.iter().copied().zip(b.iter().copied());
    let at = |bits: &[Bit], index: Option<usize>| {
        (index.and_then(|index| bits.get(index)).copied()).unwrap_or(Bit::FALSE)
    };
    match op {
        BinaryOp::And => pairs.map(|(a, b)| graph.and(a, b)).collect(),
        BinaryOp::Or => pairs.map(|(a, b)| graph.or(a, b)).collect(),
        BinaryOp::Xor => pairs.map(|(a, b)| graph.xor(a, b)).collect(),
        BinaryOp::Add => sum(graph, pairs, Bit::FALSE),
        BinaryOp::Sub => sum(graph, pairs.map(|(a, b)| (a, !b)), Bit::TRUE),
        BinaryOp::Eq => vec![pairs.fold(Bit::TRUE, |equal, (a, b)| {
            let differs = graph.xor(a, b);
            graph.and(equal, !differs)
        })],
        BinaryOp::Lt => vec![pairs.fold(Bit::FALSE, |less, (a, b)| graph.majority([!a, b, less]))],
        BinaryOp::Mul => (0..b.len()).fold(vec![Bit::FALSE; a.len()], |product, row| {
            let partial: Vec<Bit> = (0..a.len())
                .map(|bit| graph.and(at(a, bit.checked_sub(row)), b[row]))
                .collect();
            sum(graph, product.into_iter().zip(partial), Bit::FALSE)
        }),
        BinaryOp::Shl | BinaryOp::Shr => (0..b.len()).fold(a.to_vec(), |value, stage| {
            let moved = (0..a.len()).map(|bit| match op {
                BinaryOp::Shl => at(&value, bit.checked_sub(1 << stage)),
                _ => at(&value, bit.checked_add(1 << stage)),
            });
            select(graph, b[stage], &moved.collect::<Vec<_>>(), &value)
        }),
    }
}
