//! Finds when each read of a memory matters. Verilog does not say, and the lanes pay for every read.

use crate::builder::Builder;
use crate::ir::BinaryOp::{And, Or};
use crate::ir::{Module, NodeId, Op};

/// A read is enabled when the multiplexers after it let its data through to an output or to state.
/// Conditions that depend on a read themselves are taken to let everything through.
pub(super) fn add(module: &mut Module) {
    let (mut builder, mut follows_read) = (Builder::default(), Vec::new());
    for node in &module.nodes {
        builder.intern(node.width, node.op.clone());
        let inherits = node.op.operands().iter().any(|it| follows_read[it.index()]);
        follows_read.push(inherits || matches!(node.op, Op::RamData(_)));
    }
    let (never, always) = (builder.constant(1, 0), builder.constant(1, 1));
    let mut needs = Needs {
        builder,
        when: vec![never; follows_read.len()],
        follows_read,
    };
    let outputs = module.outputs.iter().map(|it| it.value);
    for root in outputs.chain(module.registers.iter().map(|it| it.next)) {
        needs.add(root, always);
    }
    for ram in &module.rams {
        needs.add(ram.read_address, always);
        needs.add(ram.write, always);
        let writes = if needs.follows_read[ram.write.index()] {
            always
        } else {
            ram.write
        };
        for port in [ram.write_address, ram.write_data]
            .into_iter()
            .chain(ram.shape.write_mask)
        {
            needs.add(port, writes);
        }
    }
    for id in module.node_ids().rev() {
        let when = needs.when[id.index()];
        match module[id].op {
            _ if when == never => {}
            Op::RamData(ram) => module.rams[ram].read = when,
            Op::Mux {
                condition,
                then,
                otherwise,
            } if !needs.follows_read[condition.index()] => {
                for (branch, taken) in
                    [(then, condition), (otherwise, needs.builder.not(condition))]
                {
                    let when = needs.builder.binary(And, when, taken);
                    needs.add(branch, when);
                }
            }
            ref op => op.operands().into_iter().for_each(|it| needs.add(it, when)),
        }
    }
    module.nodes = needs.builder.nodes;
}

struct Needs {
    builder: Builder,
    follows_read: Vec<bool>,
    /// For each of those nodes, the condition under which its value is used.
    when: Vec<NodeId>,
}

impl Needs {
    fn add(&mut self, node: NodeId, when: NodeId) {
        if self.follows_read[node.index()] {
            self.when[node.index()] = self.builder.binary(Or, self.when[node.index()], when);
        }
    }
}
