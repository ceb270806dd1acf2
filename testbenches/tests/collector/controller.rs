//! The signal tree's controller, with wires that take as long as their owner likes.

use ocube_runtime::{Command, Node};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Unaware,
    Shown,
    Answered { done: bool },
    Excused,
}

pub struct Controller {
    /// The command that is up, or the one that is next if no node has seen it yet.
    pub command: Command,
    pub collections: u64,
    is_collecting: bool,
    branches: Vec<Branch>,
}

/// The moments at which a checker looks at the heaps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Milestone {
    CollectionBegins,
    SweepBegins,
    CollectionEnds,
}

impl Controller {
    pub fn new(nodes: Node) -> Self {
        Self {
            command: Command::Poll,
            collections: 0,
            is_collecting: false,
            branches: vec![Branch::Unaware; nodes.into()],
        }
    }

    pub fn has_shown(&self, node: Node) -> bool {
        self.branches[usize::from(node)] != Branch::Unaware
    }

    pub fn show(&mut self, node: Node) -> Option<Milestone> {
        let is_new = (self.branches.iter())
            .all(|branch| matches!(branch, Branch::Unaware | Branch::Excused));
        self.branches[usize::from(node)] = Branch::Shown;
        if !std::mem::replace(&mut self.is_collecting, true) {
            return Some(Milestone::CollectionBegins);
        }
        (is_new && self.command == Command::Sweep).then_some(Milestone::SweepBegins)
    }

    pub fn hear(&mut self, node: Node, done: bool) -> Option<Milestone> {
        let branch = &mut self.branches[usize::from(node)];
        assert!(*branch == Branch::Shown, "node {node} answered unasked");
        *branch = Branch::Answered { done };
        self.end_round()
    }

    pub fn excuse(&mut self, node: Node) -> Option<Milestone> {
        self.branches[usize::from(node)] = Branch::Excused;
        self.end_round()
    }

    fn end_round(&mut self) -> Option<Milestone> {
        if (self.branches.iter()).any(|branch| matches!(branch, Branch::Unaware | Branch::Shown)) {
            return None;
        }
        let all_done = !self.branches.contains(&Branch::Answered { done: false });
        let present = self
            .branches
            .iter_mut()
            .filter(|it| **it != Branch::Excused);
        present.for_each(|branch| *branch = Branch::Unaware);
        match self.command {
            Command::Poll if all_done => self.command = Command::Sweep,
            Command::Poll => {}
            Command::Sweep => {
                (self.command, self.is_collecting) = (Command::Poll, false);
                self.collections += 1;
                return Some(Milestone::CollectionEnds);
            }
        }
        None
    }
}
