//! How each value of a netlist goes on from cycle to cycle while only counters move.

use ocube_netlist::Place;
use ocube_netlist::ir::{BinaryOp, Module, Node, NodeId, Op, mask};

/// A value that changes by `step` at each edge, and does so for `cycles` cycles that begin with
/// this one. So of a value that does anything else, `cycles` is one.
#[derive(Clone, Copy)]
pub(super) struct Course {
    pub value: u32,
    pub step: i64,
    pub cycles: u64,
}

impl Course {
    /// It ends before it would wrap.
    pub fn new(value: u32, step: i64, width: u32) -> Self {
        let room = if step < 0 { value } else { mask(width) - value };
        let edges = u64::from(room).checked_div(step.unsigned_abs());
        let cycles = edges.map_or(u64::MAX, |edges| edges + 1);
        Self {
            value,
            step,
            cycles,
        }
    }

    /// The cycles for which it keeps its value.
    pub fn steady(self) -> u64 {
        if self.step == 0 { self.cycles } else { 1 }
    }

    fn within(self, cycles: u64) -> Self {
        Self {
            cycles: self.cycles.min(cycles),
            ..self
        }
    }
}

/// Replaces `courses` by those of the module's nodes.
pub(super) fn follow(module: &Module, state: impl Fn(Place) -> Course, courses: &mut Vec<Course>) {
    courses.clear();
    for node in &module.nodes {
        courses.push(course(module, node, &state, |id| courses[id.index()]));
    }
}

fn course(
    module: &Module,
    node: &Node,
    state: impl Fn(Place) -> Course,
    of: impl Fn(NodeId) -> Course,
) -> Course {
    let new = |value: u32, step| Course::new(value & mask(node.width), step, node.width);
    match node.op {
        Op::Const(value) => new(value, 0),
        Op::Reset => new(0, 0),
        Op::Input(index) => state(Place::Input(index)),
        Op::Register(index) => state(Place::Register(index)),
        Op::RamData(index) => state(Place::RamData(index)),
        Op::Not(a) => new(!of(a).value, -of(a).step).within(of(a).cycles),
        Op::Parity(a) => new(of(a).value.count_ones(), 0).within(of(a).steady()),
        Op::Slice { of: whole, offset } => {
            let whole = of(whole);
            let below = Course::new(whole.value & mask(offset), whole.step, offset);
            match offset {
                0 => new(whole.value, whole.step),
                _ => new(whole.value >> offset, 0).within(below.cycles),
            }
            .within(whole.cycles)
        }
        Op::Concat(ref parts) => parts.iter().rev().fold(new(0, 0), |high, &part| {
            let (low, places) = (of(part), module[part].width);
            Course {
                value: high.value.unbounded_shl(places) | low.value,
                step: (high.step << places).wrapping_add(low.step),
                cycles: high.cycles.min(low.cycles),
            }
        }),
        Op::Mux {
            condition,
            then,
            otherwise,
        } => {
            let condition = of(condition);
            of(if condition.value == 1 {
                then
            } else {
                otherwise
            })
            .within(condition.steady())
        }
        Op::Binary(op, a, b) => binary(op, of(a), of(b), node.width),
        Op::ChildOutput { .. } => unreachable!("the module is flat"),
    }
    .settled()
}

impl Course {
    /// The step of a course of one cycle means nothing, and sums of such steps could overflow.
    fn settled(self) -> Self {
        Self {
            step: if self.cycles == 1 { 0 } else { self.step },
            ..self
        }
    }
}

fn binary(op: BinaryOp, a: Course, b: Course, width: u32) -> Course {
    let new = |step| Course::new(op.apply(a.value, b.value) & mask(width), step, width);
    let (both, usual) = (
        a.cycles.min(b.cycles),
        new(0).within(a.steady().min(b.steady())),
    );
    match op {
        BinaryOp::Add => new(a.step + b.step).within(both),
        BinaryOp::Sub => new(a.step - b.step).within(both),
        BinaryOp::Eq | BinaryOp::Lt => {
            let (gap, closing) = (i64::from(a.value) - i64::from(b.value), b.step - a.step);
            new(0)
                .within(both)
                .within(match gap.signum() * closing.signum() {
                    1 => gap.unsigned_abs().div_ceil(closing.unsigned_abs()),
                    _ if gap == 0 && closing != 0 => 1,
                    _ => u64::MAX,
                })
        }
        BinaryOp::And | BinaryOp::Or => {
            let decisive = if op == BinaryOp::And { 0 } else { mask(width) };
            let given = |(one, other): (Course, Course)| match one.value {
                value if value == decisive => new(0).within(one.steady()),
                value if value == decisive ^ mask(width) => other.within(one.steady()),
                _ => usual,
            };
            let [first, second] = [(a, b), (b, a)].map(given);
            if first.cycles > second.cycles {
                first
            } else {
                second
            }
        }
        BinaryOp::Xor | BinaryOp::Mul | BinaryOp::Shl | BinaryOp::Shr => usual,
    }
}
