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
        let wires = module.wires.iter_mut().flat_map(|wire| &mut wire.words);
        for id in module.names.iter_mut().map(|(id, _)| id).chain(wires) {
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
    /// Depth first, on a stack of its own, since a chain of logic can be of any length.
    fn resolve(&mut self, root: NodeId) -> Result<NodeId, Error> {
        let mut pending = vec![(root, None)];
        while let Some((id, sources)) = pending.pop() {
            match sources {
                None if self.resolved[id.index()].is_some() => {}
                None => {
                    let sources = self.enter(id)?;
                    pending.push((id, Some(sources.clone())));
                    pending.extend(sources.into_iter().rev().map(|it| (it, None)));
                }
                Some(sources) => self.leave(id, sources),
            }
        }
        Ok(self.value(root))
    }

    /// What must be resolved before `id`: a wire's driver, or a node's operands.
    fn enter(&mut self, id: NodeId) -> Result<Vec<NodeId>, Error> {
        let Some(wire) = self.draft.wire_index(id) else {
            return Ok(self.draft.builder.nodes[id.index()].op.operands());
        };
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
        Ok(vec![driver])
    }

    fn leave(&mut self, id: NodeId, mut sources: Vec<NodeId>) {
        sources.iter_mut().for_each(|it| *it = self.value(*it));
        let value = if self.draft.wire_index(id).is_some() {
            self.trail.pop();
            sources[0]
        } else {
            (self.builder).copy(&self.draft.builder.nodes[id.index()], &sources)
        };
        self.resolved[id.index()] = Some(value);
    }

    fn value(&self, id: NodeId) -> NodeId {
        self.resolved[id.index()].expect("it has been left")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::BinaryOp;

    #[test]
    fn a_long_chain_of_logic_needs_no_deep_stack() {
        const LENGTH: usize = 100_000;
        let mut draft = Draft::default();
        let mut end = draft.builder.intern(1, Op::Input(0));
        for input in 1..=LENGTH {
            let next = draft.builder.intern(1, Op::Input(input));
            end = draft
                .builder
                .intern(1, Op::Binary(BinaryOp::Xor, end, next));
        }
        draft.module.names.push((end, "parity".into()));
        assert!(draft.finish().unwrap().nodes.len() > LENGTH);
    }
}
