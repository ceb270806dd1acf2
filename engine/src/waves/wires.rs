//! The wires of a user's Verilog. No engine keeps them, so they are worked out from its state.

use super::Probe;
use crate::Engine;
use ocube_netlist::ir::{Module, NodeId, Op, Wire, mask};
use ocube_netlist::{Design, KindId, Place, RamId, SignalId};
use std::collections::BTreeMap;
use std::rc::Rc;

/// One of a module's wires.
#[derive(Clone)]
pub struct WireOf {
    module: Rc<Module>,
    index: usize,
}

impl WireOf {
    fn wire(&self) -> &Wire {
        &self.module.wires[self.index]
    }
}

/// Adds a probe for each wire that has none. It replaces those of the registers behind the wire, if
/// the wire is wider than a word or has an asynchronous reset in front of it.
pub fn add_wires(design: &Design, probes: &mut Vec<Probe>) {
    for (kind, _) in design.kinds() {
        let Some(module) = design.with_wires(kind).map(Rc::new) else {
            continue;
        };
        let wires = module.wires.iter().enumerate().map(|(index, wire)| {
            let width = wire.words.iter().map(|&word| module[word].width).sum();
            let module = module.clone();
            let probe = Probe {
                wire: Some(WireOf { module, index }),
                ..Probe::blank(kind, wire.path.clone(), width)
            };
            (&*wire.path, (probe, wire))
        });
        let mut wires = BTreeMap::from_iter(wires);
        let is_register = |wire: &Wire| matches!(wire.words[..], [word] if matches!(module[word].op, Op::Register(_)));
        probes.retain(|probe| {
            if probe.kind != kind {
                return true;
            }
            let is_state = matches!(
                probe.depends_on[..],
                [SignalId {
                    place: Place::Register(_),
                    ..
                }]
            );
            let path = if wires.contains_key(&*probe.path) {
                &probe.path
            } else {
                whole_of(&probe.path)
            };
            match wires.get_mut(path) {
                Some((whole, wire)) if is_state && !is_register(wire) => {
                    whole.by_default |= probe.by_default;
                    false
                }
                _ => {
                    wires.remove(&*probe.path);
                    true
                }
            }
        });
        probes.extend(wires.into_values().map(|(probe, _)| probe));
    }
}

/// `total` for `total_63_32`, and nothing for a path that has no such range.
fn whole_of(path: &str) -> &str {
    let is_number = |part: &str| part.parse::<u32>().is_ok();
    match Vec::from_iter(path.rsplitn(3, '_'))[..] {
        [low, high, whole] if is_number(low) && is_number(high) => whole,
        _ => "",
    }
}

/// The logic behind some wires of one kind.
pub(super) struct Cone {
    kind: KindId,
    wires: Vec<WireOf>,
    /// Each after those that it needs.
    order: Vec<NodeId>,
    values: Vec<u32>,
}

impl Cone {
    /// There is at least one wire.
    pub fn new(kind: KindId, wires: Vec<WireOf>) -> Self {
        let module = &*wires[0].module;
        let (mut order, mut is_listed) = (Vec::new(), vec![false; module.nodes.len()]);
        let mut pending = Vec::from_iter(wires.iter().flat_map(|it| it.wire().words.clone()));
        while let Some(&node) = pending.last() {
            let needed = match module[node].op {
                Op::RamData(ram) if module.rams[ram].shape.reads_at_once => {
                    vec![module.rams[ram].read_address]
                }
                ref op => op.operands(),
            };
            match needed.into_iter().find(|it| !is_listed[it.index()]) {
                Some(operand) => pending.push(operand),
                None if std::mem::replace(&mut is_listed[node.index()], true) => _ = pending.pop(),
                None => order.extend(pending.pop()),
            }
        }
        let values = vec![0; module.nodes.len()];
        Self {
            kind,
            wires,
            order,
            values,
        }
    }

    /// The words of each wire, in one instance.
    pub fn evaluate(
        &mut self,
        engine: &dyn Engine,
        instance: u32,
    ) -> impl Iterator<Item = Vec<u32>> {
        let (kind, module, values) = (self.kind, &*self.wires[0].module, &mut self.values);
        let read = |place| engine.read(SignalId { kind, place }, instance);
        for &node in &self.order {
            let of = |operand: NodeId| values[operand.index()];
            let value = match module[node].op {
                Op::Const(value) => value,
                Op::Input(index) => read(Place::Input(index)),
                Op::Register(index) => read(Place::Register(index)),
                Op::RamData(index) => match &module.rams[index] {
                    ram if ram.shape.reads_at_once => {
                        engine.read_ram(RamId { kind, index }, instance, of(ram.read_address))
                    }
                    _ => read(Place::RamData(index)),
                },
                // Waves begin after it.
                Op::Reset => 0,
                Op::Not(a) => !of(a),
                Op::Parity(a) => of(a).count_ones(),
                Op::Binary(op, a, b) => op.apply(of(a), of(b)),
                Op::Slice { of: whole, offset } => of(whole) >> offset,
                Op::Concat(ref parts) => (parts.iter().rev()).fold(0, |high: u32, &part| {
                    high.unbounded_shl(module[part].width) | of(part)
                }),
                Op::Mux {
                    condition,
                    then,
                    otherwise,
                } => of(if of(condition) == 1 { then } else { otherwise }),
                Op::ChildOutput { .. } => unreachable!("the module is flat"),
            };
            values[node.index()] = value & mask(module[node].width);
        }
        let words = |wire: &WireOf| {
            wire.wire()
                .words
                .iter()
                .map(|it| self.values[it.index()])
                .collect()
        };
        self.wires.iter().map(words)
    }
}
