//! Procedural statements, and the merging of those that make the same test.

use ocube_netlist::ir::NodeId;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    Register(usize),
    /// A combinational value.
    Node(NodeId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Test {
    pub node: NodeId,
    pub negated: bool,
}

pub(super) struct Arm {
    /// The constant that the subject is compared with, and that comparison.
    pub label: NodeId,
    pub test: NodeId,
    pub body: Vec<Statement>,
}

pub(super) enum Statement {
    Assign(Target, NodeId),
    If {
        /// All must hold.
        tests: Vec<Test>,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    Case {
        subject: NodeId,
        arms: Vec<Arm>,
        default: Vec<Statement>,
    },
}

impl Statement {
    pub fn test(node: NodeId, then: Vec<Self>, otherwise: Vec<Self>) -> Self {
        let negated = false;
        Self::If {
            tests: vec![Test { node, negated }],
            then,
            otherwise,
        }
    }

    /// This statement and all those inside it.
    pub fn descendants(&self) -> Vec<&Self> {
        let inner: Vec<&Self> = match self {
            Self::Assign(..) => Vec::new(),
            Self::If {
                then, otherwise, ..
            } => then.iter().chain(otherwise).collect(),
            Self::Case { arms, default, .. } => {
                (arms.iter().flat_map(|arm| &arm.body).chain(default)).collect()
            }
        };
        let below = inner.into_iter().flat_map(Self::descendants);
        [self].into_iter().chain(below).collect()
    }

    pub fn targets(&self) -> impl Iterator<Item = Target> {
        (self.descendants().into_iter()).filter_map(|statement| match *statement {
            Self::Assign(target, _) => Some(target),
            _ => None,
        })
    }

    /// The nodes that this statement itself reads.
    pub fn reads(&self) -> Vec<NodeId> {
        match self {
            Self::Assign(_, node) | Self::Case { subject: node, .. } => vec![*node],
            Self::If { tests, .. } => tests.iter().map(|test| test.node).collect(),
        }
    }

    /// Takes in a later statement that makes the same test, or else hands it back.
    fn absorb(&mut self, later: Self) -> Option<Self> {
        match (self, later) {
            (
                Self::If {
                    tests,
                    then,
                    otherwise,
                },
                Self::If {
                    tests: same,
                    then: more,
                    otherwise: more_otherwise,
                },
            ) if *tests == same => {
                merge(then, more);
                merge(otherwise, more_otherwise);
            }
            (
                Self::Case {
                    subject,
                    arms,
                    default,
                },
                Self::Case {
                    subject: same,
                    arms: more,
                    default: more_default,
                },
            ) if *subject == same
                && keeps_default(arms, default, &more)
                && keeps_default(&more, &more_default, arms) =>
            {
                for arm in more {
                    match arms.iter_mut().find(|known| known.label == arm.label) {
                        Some(known) => merge(&mut known.body, arm.body),
                        None => arms.push(arm),
                    }
                }
                merge(default, more_default);
            }
            (_, later) => return Some(later),
        }
        None
    }
}

/// Whether a `case` can gain the labels of `others` without its default losing any value.
fn keeps_default(arms: &[Arm], default: &[Statement], others: &[Arm]) -> bool {
    let known = |other: &Arm| arms.iter().any(|arm| arm.label == other.label);
    default.is_empty() || others.iter().all(known)
}

/// Appends `later` to `block`, each statement inside an earlier one with the same test if it can
/// get there without passing an assignment to one of its own targets.
pub(super) fn merge(block: &mut Vec<Statement>, later: Vec<Statement>) {
    for statement in later {
        let targets: Vec<Target> = statement.targets().collect();
        let barrier = (block.iter())
            .rposition(|earlier| earlier.targets().any(|target| targets.contains(&target)));
        let left_over = (block[barrier.unwrap_or(0)..].iter_mut())
            .try_fold(statement, |statement, earlier| earlier.absorb(statement));
        block.extend(left_over);
    }
}

/// Gives merged statements their shortest form.
pub(super) fn tidy(block: Vec<Statement>) -> Vec<Statement> {
    block.into_iter().map(tidy_statement).collect()
}

fn tidy_statement(statement: Statement) -> Statement {
    match statement {
        Statement::Assign(..) => statement,
        Statement::Case {
            subject,
            mut arms,
            default,
        } => {
            arms.retain(|arm| !(arm.body.is_empty() && default.is_empty()));
            if arms.len() == 1 {
                let only = arms.remove(0);
                return tidy_statement(Statement::test(only.test, only.body, default));
            }
            for arm in &mut arms {
                arm.body = tidy(std::mem::take(&mut arm.body));
            }
            Statement::Case {
                subject,
                arms,
                default: tidy(default),
            }
        }
        Statement::If {
            mut tests,
            then,
            otherwise,
        } => {
            let (mut then, mut otherwise) = (tidy(then), tidy(otherwise));
            if then.is_empty() {
                // Tests are joined only below, so there is just one to negate.
                tests[0].negated = true;
                std::mem::swap(&mut then, &mut otherwise);
            }
            if let [
                Statement::If {
                    tests: inner,
                    then: body,
                    otherwise: inner_otherwise,
                },
            ] = &mut then[..]
                && otherwise.is_empty()
                && inner_otherwise.is_empty()
            {
                tests.append(inner);
                then = std::mem::take(body);
            }
            Statement::If {
                tests,
                then,
                otherwise,
            }
        }
    }
}
