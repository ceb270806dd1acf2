//! Rebuilds `if` and `case` from trees of multiplexers.

use super::notation::Notation;
use super::statement::{Arm, Statement, Target, merge, tidy};
use ocube_netlist::ir::{BinaryOp, Module, NodeId, Note, Op};

pub(super) struct Unfolder<'a> {
    module: &'a Module,
    uses: Vec<usize>,
    /// The nodes that have a name in the source, which stay whole.
    named: Vec<bool>,
}

impl<'a> Unfolder<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut uses = vec![0; module.nodes.len()];
        module.roots().for_each(|root| uses[root.index()] += 1);
        for id in module.node_ids().rev() {
            if uses[id.index()] > 0 {
                (module[id].op.operands().iter()).for_each(|operand| uses[operand.index()] += 1);
            }
        }
        let mut named = vec![false; module.nodes.len()];
        (module.names.iter()).for_each(|(id, _)| named[id.index()] = true);
        Self {
            module,
            uses,
            named,
        }
    }

    /// What happens to the registers at a clock edge without reset.
    pub fn clocked(&self) -> Vec<Statement> {
        let mut block = Vec::new();
        for (index, register) in self.module.registers.iter().enumerate() {
            let held = self.module.find(&Op::Register(index));
            let target = Target::Register(index);
            merge(&mut block, self.value(target, register.next, 1, held));
        }
        tidy(block)
    }

    /// The body of an `always @*` for a multiplexer, if it needs a `case` or a default. A plain
    /// chain stays an expression, which a simulator need only evaluate where it is used.
    pub fn combinational(&self, id: NodeId) -> Option<Vec<Statement>> {
        if !matches!(self.module[id].op, Op::Mux { .. }) {
            return None;
        }
        let block = tidy(self.tree(Target::Node(id), id, None));
        let has_case = (block.iter().flat_map(Statement::descendants))
            .any(|statement| matches!(statement, Statement::Case { .. }));
        (has_case || block.len() > 1).then_some(block)
    }

    /// Whether `id` is a multiplexer that nothing needs beyond these `uses` of it.
    fn is_private(&self, id: NodeId, uses: usize) -> bool {
        matches!(self.module[id].op, Op::Mux { .. })
            && self.uses[id.index()] == uses
            && !self.named[id.index()]
    }

    /// Statements that give `id` to a target that is `held` without them.
    fn value(
        &self,
        target: Target,
        id: NodeId,
        uses: usize,
        held: Option<NodeId>,
    ) -> Vec<Statement> {
        if Some(id) == held {
            Vec::new()
        } else if self.is_private(id, uses) {
            self.tree(target, id, held)
        } else {
            vec![Statement::Assign(target, id)]
        }
    }

    /// A value that several branches end in is assigned first, as it was in the source.
    fn tree(&self, target: Target, root: NodeId, held: Option<NodeId>) -> Vec<Statement> {
        let leaves = self.leaves(root);
        let count = |leaf: NodeId| leaves.iter().filter(|&&other| other == leaf).count();
        let commonest = leaves.iter().copied().max_by_key(|&leaf| count(leaf));
        match commonest.filter(|&leaf| count(leaf) > 1 && held.is_none_or(|id| count(id) == 0)) {
            Some(default) => {
                let mut block = self.value(target, default, count(default), held);
                block.push(self.branches(target, root, Some(default)));
                block
            }
            None => vec![self.branches(target, root, held)],
        }
    }

    fn leaves(&self, mux: NodeId) -> Vec<NodeId> {
        let choices = self.module[mux].op.operands().into_iter().skip(1);
        let leaves = choices.flat_map(|choice| match self.is_private(choice, 1) {
            true => self.leaves(choice),
            false => vec![choice],
        });
        leaves.collect()
    }

    fn branches(&self, target: Target, mux: NodeId, held: Option<NodeId>) -> Statement {
        let operands = self.module[mux].op.operands();
        let branch = |choice: usize| self.value(target, operands[choice], 1, held);
        self.choose(operands[0], branch(1), branch(2))
    }

    /// Whether a test has a name that it should go by. A state's own name does as well.
    fn stays_whole(&self, test: NodeId) -> bool {
        let module = self.module;
        match module[test].op {
            Op::Binary(BinaryOp::Eq, subject, _) => {
                self.named[test.index()]
                    && !matches!(Notation::of(module, subject), Notation::States(_))
            }
            _ if self.named[test.index()] => true,
            Op::Binary(BinaryOp::And, ..) => {
                let is_version = module
                    .notes_on(test)
                    .any(|note| matches!(note, Note::Version(_)));
                let is_output = module.outputs.iter().any(|output| output.value == test);
                is_output || (is_version && self.uses[test.index()] > 1)
            }
            _ => false,
        }
    }

    /// Breaks a condition into its smallest tests, so that targets can share them.
    fn choose(&self, test: NodeId, then: Vec<Statement>, otherwise: Vec<Statement>) -> Statement {
        match self.module[test].op {
            _ if self.stays_whole(test) => Statement::test(test, then, otherwise),
            Op::Not(inner) => self.choose(inner, otherwise, then),
            Op::Binary(BinaryOp::And, outer, inner) if otherwise.is_empty() => {
                self.choose(outer, vec![self.choose(inner, then, Vec::new())], otherwise)
            }
            Op::Binary(BinaryOp::Eq, subject, label)
                if matches!(self.module[label].op, Op::Const(_)) =>
            {
                let first = Arm {
                    label,
                    test,
                    body: then,
                };
                case(subject, first, otherwise)
            }
            _ => Statement::test(test, then, otherwise),
        }
    }
}

/// A `case` that starts with `first` and, if `rest` is one on the same subject, goes on with it.
fn case(subject: NodeId, first: Arm, mut rest: Vec<Statement>) -> Statement {
    let mut arms = vec![first];
    if let [
        Statement::Case {
            subject: same,
            arms: more,
            default,
        },
    ] = &mut rest[..]
        && *same == subject
        && more.iter().all(|arm| arm.label != arms[0].label)
    {
        arms.append(more);
        rest = std::mem::take(default);
    }
    Statement::Case {
        subject,
        arms,
        default: rest,
    }
}
