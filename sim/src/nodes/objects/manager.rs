//! Leads the survivors past each death. It knows only which nodes have fallen silent, and what the
//! others have acknowledged.

use ocube_runtime::{Node, Recovery};
use std::collections::BTreeSet;

pub struct Manager {
    survivors: BTreeSet<Node>,
    /// Oldest first, and how many of them have been announced, and excused.
    silent: Vec<Node>,
    announced: usize,
    excused: usize,
    /// The step that is under way, and the survivors that have yet to acknowledge it.
    step: Option<Recovery>,
    awaited: BTreeSet<Node>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Show every survivor this step.
    Announce(Recovery),
    /// No survivor heeds this node any more, so what it held is lost.
    WriteOff(Node),
    /// The signal tree can go on without these.
    Excuse(Vec<Node>),
}

impl Manager {
    pub fn new(nodes: u32) -> Self {
        Self {
            survivors: (0..nodes).map(|node| node as Node).collect(),
            silent: Vec::new(),
            announced: 0,
            excused: 0,
            step: None,
            awaited: BTreeSet::new(),
        }
    }

    pub fn hear_silence(&mut self, node: Node) {
        if self.survivors.remove(&node) {
            self.awaited.remove(&node);
            self.silent.push(node);
        }
    }

    pub fn hear_acknowledgement(&mut self, node: Node, step: Recovery) {
        if self.step == Some(step) {
            self.awaited.remove(&node);
        }
    }

    /// Ask until it gives `None`.
    pub fn decide(&mut self) -> Option<Decision> {
        let news = self.silent.get(self.announced).copied();
        let next = match (self.step, news) {
            // No survivor may miss a death, and none needs another node to acknowledge one.
            (Some(Recovery::Died(node)), _) => {
                self.step.take_if(|_| self.awaited.is_empty())?;
                return Some(Decision::WriteOff(node));
            }
            // Any other step may be waiting for the node that has just died.
            (_, Some(node)) => {
                self.announced += 1;
                Recovery::Died(node)
            }
            _ if !self.awaited.is_empty() || self.excused == self.announced => return None,
            (None, _) => Recovery::Settle,
            (Some(Recovery::Settle), _) => Recovery::RollCall,
            (Some(Recovery::RollCall), _) => Recovery::Resume,
            (Some(Recovery::Resume), _) => {
                let first = std::mem::replace(&mut self.excused, self.announced);
                return Some(Decision::Excuse(self.silent[first..].to_vec()));
            }
        };
        (self.step, self.awaited) = (Some(next), self.survivors.clone());
        Some(Decision::Announce(next))
    }
}

#[cfg(test)]
mod tests {
    use super::{Decision::*, Recovery::*, *};

    fn decisions(manager: &mut Manager, acknowledging: &[Node], step: Recovery) -> Vec<Decision> {
        for &node in acknowledging {
            manager.hear_acknowledgement(node, step);
        }
        std::iter::from_fn(|| manager.decide()).collect()
    }

    #[test]
    fn each_step_waits_for_every_survivor_and_a_second_death_starts_them_again() {
        let manager = &mut Manager::new(4);
        assert_eq!(manager.decide(), None);
        manager.hear_silence(3);
        assert_eq!(decisions(manager, &[], Settle), [Announce(Died(3))]);
        assert_eq!(decisions(manager, &[0, 1], Died(3)), []);
        let settle = [WriteOff(3), Announce(Settle)];
        assert_eq!(decisions(manager, &[2], Died(3)), settle);
        manager.hear_silence(2);
        assert_eq!(decisions(manager, &[0], Settle), [Announce(Died(2))]);
        assert_eq!(decisions(manager, &[0, 1], Settle), []);
        let settle = [WriteOff(2), Announce(Settle)];
        assert_eq!(decisions(manager, &[0, 1], Died(2)), settle);
        assert_eq!(decisions(manager, &[0, 1], Settle), [Announce(RollCall)]);
        assert_eq!(decisions(manager, &[0, 1], RollCall), [Announce(Resume)]);
        assert_eq!(decisions(manager, &[1], Resume), []);
        assert_eq!(decisions(manager, &[0], Resume), [Excuse(vec![3, 2])]);
    }
}
