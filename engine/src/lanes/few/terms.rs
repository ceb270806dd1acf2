//! Turns the nodes of a netlist into operations on lanes of 32 bits.
//!
//! A value of one bit fills its lane, so that it can select. A wider one has zeros above it.

use crate::lanes::Part;
use crate::lanes::operation::{Arithmetic, Operation, Shift};
use ocube_netlist::ir::{BinaryOp, Module, NodeId, Op, mask};
use ocube_netlist::{Driver, Place};
use rustc_hash::FxHashMap;

pub(super) type TermId = usize;

/// The inputs that an operation does not read are this.
const ZERO: TermId = 0;
const ONES: TermId = 1;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Term {
    Constant(u32),
    State(Place),
    Apply(Operation, [TermId; 3]),
}

/// A value as a lane holds it.
pub(super) fn in_lane(value: u32, width: u32) -> u32 {
    (value & mask(width)).wrapping_mul(if width == 1 { u32::MAX } else { 1 })
}

/// The bits `kept` of a term that has been moved `up` some places.
struct Piece {
    term: TermId,
    up: i32,
    kept: u32,
    /// Those that the moved term may have.
    possible: u32,
}

pub(super) struct Terms {
    /// Operands come before their users.
    pub list: Vec<Term>,
    known: FxHashMap<Term, TermId>,
    of_node: Vec<TermId>,
}

impl Terms {
    pub fn new(part: &Part) -> Self {
        let (list, known, of_node) = Default::default();
        let mut terms = Self {
            list,
            known,
            of_node,
        };
        assert_eq!([0, u32::MAX].map(|it| terms.constant(it)), [ZERO, ONES]);
        for node in part.module.node_ids() {
            let term = terms.lower(part, node);
            terms.of_node.push(term);
        }
        terms
    }

    pub fn of(&self, node: NodeId) -> TermId {
        self.of_node[node.index()]
    }

    fn lower(&mut self, part: &Part, node: NodeId) -> TermId {
        let (module, width) = (part.module, part.module[node].width);
        match module[node].op {
            Op::Const(value) => self.constant(in_lane(value, width)),
            Op::Input(index) => match &part.drivers[index] {
                Driver::Wires(bundles) if bundles.is_empty() => ZERO,
                Driver::Constants(values) if values.iter().all(|&it| it == values[0]) => {
                    self.constant(in_lane(values[0], width))
                }
                _ => self.add(Term::State(Place::Input(index))),
            },
            Op::Register(index) => self.add(Term::State(Place::Register(index))),
            Op::RamData(index) => self.add(Term::State(Place::RamData(index))),
            Op::Not(a) => self.with(Operation::XOR, self.of(a), in_lane(u32::MAX, width)),
            Op::Parity(a) => {
                let (mut folded, width) = (self.of(a), module[a].width);
                for places in [16, 8, 4, 2, 1].into_iter().filter(|&it| it < width) {
                    let upper = self.shift(Shift::Right, folded, places);
                    folded = self.apply(Operation::XOR, folded, upper);
                }
                self.bit(folded, 0, width)
            }
            Op::Slice { of, offset } if width == 1 => {
                self.bit(self.of(of), offset, module[of].width)
            }
            Op::Slice { .. } => self.concatenate(module, &[node]),
            Op::Concat(ref parts) if width == 1 => self.of(parts[0]),
            Op::Concat(ref parts) => self.concatenate(module, parts),
            Op::Mux {
                condition,
                then,
                otherwise,
            } => self.select([condition, then, otherwise].map(|it| self.of(it))),
            Op::Binary(op, a, b) if module[a].width == 1 => {
                self.on_bits(op, self.of(a), self.of(b))
            }
            Op::Binary(op, a, b) => {
                let low = self.with(
                    Operation::AND,
                    self.of(b),
                    if module[b].width == 1 { 1 } else { u32::MAX },
                );
                self.on_words(op, self.of(a), low, module[a].width)
            }
            ref op => unreachable!("a flat module has no {op:?}"),
        }
    }

    /// Only a distance may be wider than one bit.
    fn on_bits(&mut self, op: BinaryOp, a: TermId, b: TermId) -> TermId {
        let equal = Operation::Arithmetic(Arithmetic::Equal);
        match op {
            BinaryOp::And | BinaryOp::Mul => self.apply(Operation::AND, a, b),
            BinaryOp::Or => self.apply(Operation::OR, a, b),
            BinaryOp::Xor | BinaryOp::Add | BinaryOp::Sub => self.apply(Operation::XOR, a, b),
            BinaryOp::Eq => self.apply(equal, a, b),
            BinaryOp::Lt => self.apply(Operation::AND_NOT, a, b),
            BinaryOp::Shl | BinaryOp::Shr => {
                let stays = self.apply(equal, b, ZERO);
                self.apply(Operation::AND, a, stays)
            }
        }
    }

    fn on_words(&mut self, op: BinaryOp, a: TermId, b: TermId, width: u32) -> TermId {
        let (operation, may_overflow) = match op {
            BinaryOp::And => return self.apply(Operation::AND, a, b),
            BinaryOp::Or => return self.apply(Operation::OR, a, b),
            BinaryOp::Xor => return self.apply(Operation::XOR, a, b),
            BinaryOp::Lt => {
                let sign = if width == u32::BITS { 1 << 31 } else { 0 };
                let [a, b] = [a, b].map(|it| self.with(Operation::XOR, it, sign));
                return self.apply(Operation::Arithmetic(Arithmetic::SignedGreater), b, a);
            }
            BinaryOp::Eq => (Arithmetic::Equal, false),
            BinaryOp::Shr => (Arithmetic::ShiftRight, false),
            BinaryOp::Shl => (Arithmetic::ShiftLeft, true),
            BinaryOp::Add => (Arithmetic::Add, true),
            BinaryOp::Sub => (Arithmetic::Subtract, true),
            BinaryOp::Mul => (Arithmetic::Multiply, true),
        };
        let result = self.apply(Operation::Arithmetic(operation), a, b);
        self.with(
            Operation::AND,
            result,
            if may_overflow { mask(width) } else { u32::MAX },
        )
    }

    fn bit(&mut self, term: TermId, offset: u32, width: u32) -> TermId {
        match width {
            1 => term,
            ..32 if offset + 1 == width && offset > 0 => self.with(
                Operation::Arithmetic(Arithmetic::SignedGreater),
                term,
                mask(offset),
            ),
            _ => {
                let at_top = self.shift(Shift::Left, term, 31 - offset);
                self.shift(Shift::SignedRight, at_top, 31)
            }
        }
    }

    /// Parts that move equally far from one value are moved together.
    fn concatenate(&mut self, module: &Module, parts: &[NodeId]) -> TermId {
        let (mut pieces, mut place) = (Vec::<Piece>::new(), 0);
        for &part in parts {
            let (source, offset) = match module[part].op {
                Op::Slice { of, offset } => (of, offset),
                _ => (part, 0),
            };
            let (term, kept) = (self.of(source), mask(module[part].width) << place);
            let (up, possible) = match module[source].width {
                1 => (0, u32::MAX),
                width => (
                    place as i32 - offset as i32,
                    (u64::from(mask(width)) << place >> offset) as u32,
                ),
            };
            match pieces.iter_mut().find(|it| (it.term, it.up) == (term, up)) {
                Some(piece) => {
                    (piece.kept, piece.possible) = (piece.kept | kept, piece.possible | possible)
                }
                None => pieces.push(Piece {
                    term,
                    up,
                    kept,
                    possible,
                }),
            }
            place += module[part].width;
        }
        pieces.into_iter().fold(ZERO, |whole, piece| {
            let direction = if piece.up < 0 {
                Shift::Right
            } else {
                Shift::Left
            };
            let moved = self.shift(direction, piece.term, piece.up.unsigned_abs());
            let is_clean = piece.possible & !piece.kept == 0;
            let cut = self.with(
                Operation::AND,
                moved,
                if is_clean { u32::MAX } else { piece.kept },
            );
            self.apply(Operation::OR, whole, cut)
        })
    }

    fn select(&mut self, [condition, then, otherwise]: [TermId; 3]) -> TermId {
        if let Some(inverse) = self.inverse(condition) {
            return self.select([inverse, otherwise, then]);
        }
        match [condition, then, otherwise] {
            [ONES, ..] => then,
            [ZERO, ..] => otherwise,
            _ if then == otherwise => then,
            [_, _, ZERO] => self.apply(Operation::AND, condition, then),
            [_, ZERO, _] => self.apply(Operation::AND_NOT, condition, otherwise),
            [_, ONES, _] => self.apply(Operation::OR, condition, otherwise),
            inputs => self.add(Term::Apply(Operation::Select, inputs)),
        }
    }

    fn shift(&mut self, shift: Shift, term: TermId, places: u32) -> TermId {
        match places {
            0 => term,
            _ => self.apply(Operation::Shift(shift, places as u8), term, ZERO),
        }
    }

    fn with(&mut self, operation: Operation, term: TermId, constant: u32) -> TermId {
        let constant = self.constant(constant);
        self.apply(operation, term, constant)
    }

    fn apply(&mut self, operation: Operation, a: TermId, b: TermId) -> TermId {
        use Operation as Is;
        if let [Term::Constant(a), Term::Constant(b)] = [a, b].map(|it| self.list[it]) {
            return self.constant(operation.apply([a, b, 0]));
        }
        match (operation, a, b) {
            (Is::AND | Is::OR | Is::XOR, ..) if a > b => self.apply(operation, b, a),
            (Is::AND, ZERO, _) | (Is::AND_NOT, ONES, _) | (Is::AND_NOT, _, ZERO) => ZERO,
            (Is::AND, ONES, _) | (Is::OR | Is::XOR | Is::AND_NOT, ZERO, _) => b,
            (Is::OR, ONES, _) => ONES,
            (Is::AND | Is::OR, ..) if a == b => a,
            (Is::XOR | Is::AND_NOT, ..) if a == b => ZERO,
            (Is::AND_NOT, _, ONES) => self.apply(Is::XOR, ONES, a),
            (Is::XOR, ONES, _) if let Some(b) = self.inverse(b) => b,
            (Is::AND, ..) if let Some(a) = self.inverse(a) => self.apply(Is::AND_NOT, a, b),
            (Is::AND, ..) if let Some(b) = self.inverse(b) => self.apply(Is::AND_NOT, b, a),
            (Is::AND_NOT, ..) if let Some(a) = self.inverse(a) => self.apply(Is::AND, a, b),
            _ => self.add(Term::Apply(operation, [a, b, ZERO])),
        }
    }

    /// What a term is the inverse of.
    fn inverse(&self, term: TermId) -> Option<TermId> {
        match self.list[term] {
            Term::Apply(Operation::XOR, [ONES, of, _]) => Some(of),
            _ => None,
        }
    }

    fn constant(&mut self, value: u32) -> TermId {
        self.add(Term::Constant(value))
    }

    fn add(&mut self, term: Term) -> TermId {
        *self.known.entry(term).or_insert_with(|| {
            self.list.push(term);
            self.list.len() - 1
        })
    }
}
