//! A letter that a dead node has not answered is sent again. It would arrive twice if that node had
//! queued it, and its target had then moved away. So a target stays until it has a receipt, which
//! says that the sender has the answer.

use crate::heap::Slot;
use crate::packet::{Header, Kind, Packet};
use crate::{Class, Id, Node, Platform, Runtime, Safeguard, Work};

impl<P: Platform> Runtime<P> {
    /// A letter from `source` has been queued.
    pub(crate) fn await_receipt(&mut self, slot: Slot, source: Node) {
        if self.survivor().is_some() && source != self.node && self.keeps(Safeguard::AwaitReceipt) {
            self.heap.objects[slot].awaited_receipts += 1;
        }
    }

    /// No letter leaves while one is owed, so there is a place for each open ticket.
    pub(crate) fn owe_receipt(&mut self, target: Id, node: Node) {
        let is_remote = node != self.node;
        if let Some(survivor) = self.survivor_mut().filter(|_| is_remote) {
            survivor.receipts.push((target, node));
        }
    }

    pub(crate) fn owes_receipts(&self) -> bool {
        self.survivor().is_some_and(|it| !it.receipts.is_empty())
    }

    pub(super) fn send_receipt(&mut self) -> bool {
        let can_send = self.platform.can_send(Class::Request);
        let survivor = self.survivor_mut().filter(|_| can_send);
        let Some(((target, node), era)) =
            survivor.and_then(|it| Some((it.receipts.pop()?, it.era)))
        else {
            return false;
        };
        let header = Header {
            references: era,
            ..Header::new(Kind::Receipt, self.collector.epoch, 0)
        };
        self.send(
            Class::Request,
            node,
            &Packet::new([header.word(), target.0]),
        );
        true
    }

    pub(crate) fn receive_receipt(&mut self, header: Header, target: Id) {
        if self
            .survivor()
            .is_some_and(|it| it.era == header.references)
            && let Some(slot) = self.find(target)
        {
            let awaited = &mut self.heap.objects[slot].awaited_receipts;
            *awaited = awaited.saturating_sub(1);
            self.review(slot);
        }
    }

    /// Every survivor has settled, and so has all its answers. The dead will send no receipts.
    pub(super) fn forget_receipts(&mut self) {
        if let Some(survivor) = self.survivor_mut() {
            survivor.receipts.clear();
            survivor.era = survivor.dead.len() as u16;
        }
        for slot in 0..self.heap.reach {
            if core::mem::take(&mut self.heap.objects[slot].awaited_receipts) > 0 {
                self.review(slot);
            }
        }
        self.platform.charge(Work::Word, self.heap.reach);
    }
}
