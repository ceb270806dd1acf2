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
    fn resolve(&mut self, id: NodeId) -> Result<NodeId, Error> {
        if let Some(done) = self.resolved[id.index()] {
            return Ok(done);
        }
        let value = if let Some(wire) = self.draft.wire_index(id) {
            self.follow(wire)?
        } else {
            let node = &self.draft.builder.nodes[id.index()];
            let operands = node
                .op
                .operands()
                .into_iter()
                .map(|operand| self.resolve(operand));
            let operands = operands.collect::<Result<Vec<_>, _>>()?;
            self.builder.copy(node, &operands)
        };
        self.resolved[id.index()] = Some(value);
        Ok(value)
    }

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
        let value = self.resolve(driver)?;
        self.trail.pop();
        Ok(value)
    }
}
