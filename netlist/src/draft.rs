//! A module under construction, in which a signal may be read before its driver is known.

use crate::Error;
use crate::builder::Builder;
use crate::ir::{Module, NodeId, Op};

/// Wires are inputs numbered from here, beyond any real port.
const FIRST_WIRE: usize = usize::MAX / 2;

#[derive(Default)]
pub(crate) struct Draft {
    pub builder: Builder,
    /// Everything but the nodes.
    pub module: Module,
    wires: Vec<(String, Option<NodeId>)>,
}

impl Draft {
    /// A stand-in for the signal at `path`, until [`Self::drive`] gives its value.
    pub fn wire(&mut self, path: String, width: u32) -> NodeId {
        self.wires.push((path, None));
        self.builder
            .intern(width, Op::Input(FIRST_WIRE + self.wires.len() - 1))
    }

    pub fn drive(&mut self, wire: NodeId, value: NodeId) {
        let index = self.wire_index(wire).expect("only wires are driven");
        self.wires[index].1 = Some(value);
    }

    fn wire_index(&self, id: NodeId) -> Option<usize> {
        match self.builder.nodes[id.index()].op {
            Op::Input(index) => index.checked_sub(FIRST_WIRE),
            _ => None,
        }
    }

    /// Replaces each wire by its driver and puts the nodes in order.
    pub fn finish(mut self) -> Result<Module, Error> {
        let mut module = std::mem::take(&mut self.module);
        let mut resolver = Resolver {
            resolved: vec![None; self.builder.nodes.len()],
            draft: &self,
            builder: Builder::default(),
            trail: Vec::new(),
        };
        for id in module.roots_mut() {
            *id = resolver.resolve(*id)?;
        }
        for (id, _) in &mut module.names {
            *id = resolver.resolve(*id)?;
        }
        // A note on a value that nothing uses must not bring it to life.
        module.notes = (module.notes.into_iter())
            .filter_map(|(id, note)| Some((resolver.resolved[id.index()]?, note)))
            .collect();
        module.nodes = resolver.builder.nodes;
        Ok(module)
    }
}

struct Resolver<'a> {
    draft: &'a Draft,
    builder: Builder,
    resolved: Vec<Option<NodeId>>,
    /// The wires being resolved, each waiting for the next.
    trail: Vec<usize>,
}

impl Resolver<'_> {
    /// It keeps a stack of its own, since a chain of logic can be thousands of nodes long.
    fn resolve(&mut self, root: NodeId) -> Result<NodeId, Error> {
        // A node is met a second time with its operands, once those are resolved.
        let mut pending = vec![(root, None::<Vec<NodeId>>)];
        while let Some((id, operands)) = pending.pop() {
            if self.resolved[id.index()].is_some() {
                continue;
            }
            let (node, wire) = (
                &self.draft.builder.nodes[id.index()],
                self.draft.wire_index(id),
            );
            let Some(mut operands) = operands else {
                let operands = match wire {
                    Some(wire) => vec![self.follow(wire)?],
                    None => node.op.operands(),
                };
                let place = pending.len();
                pending.push((id, None));
                pending.extend(operands.iter().rev().map(|&operand| (operand, None)));
                pending[place].1 = Some(operands);
                continue;
            };
            operands.iter_mut().for_each(|it| *it = self.value(*it));
            self.resolved[id.index()] = Some(match wire {
                Some(_) => {
                    self.trail.pop();
                    operands[0]
                }
                None => self.builder.copy(node, &operands),
            });
        }
        Ok(self.value(root))
    }

    fn value(&self, id: NodeId) -> NodeId {
        self.resolved[id.index()].expect("it has been resolved")
    }

    /// Puts a wire on the trail, and gives its driver.
    fn follow(&mut self, wire: usize) -> Result<NodeId, Error> {
        let path = |&wire: &usize| self.draft.wires[wire].0.clone();
        if let Some(start) = self.trail.iter().position(|&waiting| waiting == wire) {
            let signals = self.trail[start..]
                .iter()
                .chain([&wire])
                .map(path)
                .collect();
            return Err(Error::Loop { signals });
        }
        let driver = self.draft.wires[wire].1.ok_or_else(|| Error::Undriven {
            signal: path(&wire),
        })?;
        self.trail.push(wire);
        Ok(driver)
    }
}
