//! A node's part in the steps by which the manager leads the survivors past a death.

use crate::heap::{Place, Slot};
use crate::packet::Kind;
use crate::{Event, Node, Platform, Runtime, Safeguard, Work};

/// The slots that one step of the runtime looks at.
pub(super) const STRIDE: usize = 16;

/// Each begins once every survivor has acknowledged the one before. Another death starts them again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recovery {
    /// Close all business with this node, and let no more letters or objects leave.
    Died(Node),
    /// Wait for the answers to those that have left.
    Settle,
    /// Tell the home of each object that it is here. Those of which no home hears are lost.
    RollCall,
    /// Find out which callers wait for lost objects, and go on.
    Resume,
}

impl Recovery {
    /// As it is on a processor's wires, where 0 is no step.
    pub fn word(self) -> u32 {
        match self {
            Self::Died(node) => 1 << 16 | u32::from(node),
            Self::Settle => 2 << 16,
            Self::RollCall => 3 << 16,
            Self::Resume => 4 << 16,
        }
    }

    pub fn of(word: u32) -> Option<Self> {
        Some(match word >> 16 {
            1 => Self::Died(word as Node),
            2 => Self::Settle,
            3 => Self::RollCall,
            4 => Self::Resume,
            _ => return None,
        })
    }
}

impl<P: Platform> Runtime<P> {
    pub(super) fn recover(&mut self) -> bool {
        let Some((step, survivor)) = self.platform.recovery().zip(self.survivor_mut()) else {
            return false;
        };
        if survivor.step.replace(step) != Some(step) {
            (survivor.is_acknowledged, survivor.cursor) = (false, 0);
            match step {
                Recovery::Died(node) => self.close_business_with(node),
                Recovery::RollCall => self.forget_receipts(),
                Recovery::Settle | Recovery::Resume => {}
            }
            return true;
        } else if survivor.is_acknowledged {
            return false;
        }
        let cursor = survivor.cursor;
        let is_done = match step {
            Recovery::Died(_) => true,
            Recovery::Settle => self.transport.is_idle(),
            _ if cursor < self.heap.reach => return self.visit_slots(step, cursor),
            _ => !self.notices.has_questions(),
        };
        if let Some(survivor) = self.survivor_mut().filter(|_| is_done) {
            survivor.is_acknowledged = true;
            self.platform.acknowledge(step);
        }
        is_done
    }

    fn close_business_with(&mut self, node: Node) {
        if let Some(survivor) = self.survivor_mut() {
            survivor.dead.push(node);
            let entries = survivor.register.doubt_all();
            self.platform.charge(Work::Word, entries);
        }
        self.platform.note(Event::Bereaved(node));
        self.collector.spares_next_sweep = self.keeps(Safeguard::SpareSweep);
        self.close_exchanges_with(node);
        self.close_notices_to(node);
        self.gossip.forget(node);
    }

    fn visit_slots(&mut self, step: Recovery, first: Slot) -> bool {
        let mut slot = first;
        while slot < self.heap.reach.min(first + STRIDE) && self.notices.has_room_for_question() {
            let object = self.heap.objects[slot];
            match step {
                _ if object.place != Place::Resident => {}
                Recovery::RollCall => self.tell_home(Kind::RollCall, object.id),
                _ => self.inquire_after_callee(slot),
            }
            self.platform.charge(Work::Visit, 1);
            slot += 1;
        }
        self.survivor_mut()
            .into_iter()
            .for_each(|it| it.cursor = slot);
        slot > first
    }
}
