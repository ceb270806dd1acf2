//! Makes room in a heap that is nearly full. The objects that were used least recently go to a
//! disk, or else to a neighbour.

use super::Reason;
use crate::heap::{Object, Place, Slot};
use crate::{Activity, Node, Platform, Runtime, Safeguard, Work};

/// In 32nds of the heap's words or of its slots.
pub(super) const HIGH: usize = 26;

/// In times that a refused letter rests: between tries that come to nothing, and for an object to
/// count as idle, so that one in steady use is not stored between its letters.
const PAUSE: u64 = 8;
const IDLE: u32 = 16;

#[derive(Default)]
pub(crate) struct Relief {
    /// The words for which there was no room.
    pub shortage: usize,
    pub(super) port: u32,
    next_try: u64,
}

impl<P: Platform> Runtime<P> {
    pub(crate) fn want_room(&mut self, words: usize) {
        self.relief.shortage = self.relief.shortage.max(words);
    }

    /// An object has left the heap.
    pub(crate) fn offer_room(&mut self) {
        if self.policies.make_room() {
            self.relief.next_try = 0;
            self.wake_held();
        }
    }

    pub(crate) fn pause_relief(&mut self) {
        let backoff = u64::from(self.scheduler.schedule.backoff);
        self.relief.next_try = self.platform.now() + 1 + PAUSE * backoff;
    }

    pub(crate) fn relief_due(&self) -> Option<u64> {
        let is_full = P::HAS_POLICIES
            && self.policies.make_room()
            && self.fullness(self.relief.shortage, 0) > HIGH;
        is_full.then_some(self.relief.next_try)
    }

    /// Whether it is worth waiting here for room, rather than trying another node.
    pub(crate) fn can_make_room(&self) -> bool {
        let may_go =
            |it: &Object| it.place != Place::Free && !it.is_pinned && it.activity == Activity::Idle;
        self.policies.disk_every.is_some()
            && self.locator.has_names()
            && self.heap.objects[..self.heap.reach].iter().any(may_go)
    }

    pub(crate) fn relieve(&mut self) -> bool {
        if self
            .relief_due()
            .is_none_or(|due| self.platform.now() < due)
            || self.disk_is_busy()
        {
            return false;
        }
        let (mut going_words, mut going) = (0, 0);
        for slot in 0..self.heap.reach {
            if self.is_going(slot) {
                (going_words, going) = (going_words + self.heap.bodies[slot].len(), going + 1);
            }
        }
        self.platform.charge(Work::Word, 8 * self.heap.reach);
        let words = self.heap.bodies.used() + self.relief.shortage - going_words;
        if self.share_of(words, self.heap.len() - going) <= HIGH
            || !(self.swap_out() || self.shed())
        {
            self.pause_relief();
        }
        true
    }

    /// A white object without letters may be garbage, and never move. A disk need not wait to see.
    fn is_going(&self, slot: Slot) -> bool {
        let object = &self.heap.objects[slot];
        let is_stranded = || {
            self.disk.is_some()
                && self.is_dormant(slot)
                && !self.may_act(slot, Safeguard::OnlyBlackMove)
        };
        matches!(object.place, Place::Leaving(_)) || object.wish.is_some() && !is_stranded()
    }

    /// With so many more words and objects.
    pub(super) fn fullness(&self, words: usize, objects: usize) -> usize {
        self.share_of(self.heap.bodies.used() + words, self.heap.len() + objects)
    }

    fn share_of(&self, words: usize, objects: usize) -> usize {
        (32 * words / self.limits.heap_words.max(1)).max(32 * objects / self.limits.objects)
    }

    fn swap_out(&mut self) -> bool {
        let Some(every) = self.policies.disk_every else {
            return false;
        };
        let disk_node = (u32::from(self.node) & !(every - 1)) as Node;
        let idle_for = IDLE.saturating_mul(self.scheduler.schedule.backoff);
        let slot = self.least_recently_used(|slot, object| {
            self.is_dormant(slot)
                && self.stamp().wrapping_sub(object.used_at) >= idle_for
                && match disk_node == self.node {
                    true => self.can_store(slot),
                    false => self.may_act(slot, Safeguard::OnlyBlackMove),
                }
        });
        match slot {
            Some(slot) if disk_node == self.node => self.store(slot),
            Some(slot) => self.wish(slot, disk_node, Reason::Store),
            None => return false,
        }
        true
    }

    fn shed(&mut self) -> bool {
        let may_go = |slot, object: &_| {
            self.is_movable(object) && self.may_act(slot, Safeguard::OnlyBlackMove)
        };
        let slot = self
            .policies
            .locality
            .and_then(|_| self.least_recently_used(may_go));
        let Some((slot, node)) = slot.and_then(|slot| Some(slot).zip(self.next_neighbour())) else {
            return false;
        };
        self.wish(slot, node, Reason::Shed);
        true
    }

    fn least_recently_used(&self, may_go: impl Fn(Slot, &Object) -> bool) -> Option<Slot> {
        let objects = self.heap.objects[..self.heap.reach].iter().enumerate();
        let candidates = objects.filter(|&(slot, object)| {
            object.place == Place::Resident
                && !object.is_pinned
                && !self.is_going(slot)
                && may_go(slot, object)
        });
        Some(
            candidates
                .max_by_key(|(_, it)| self.stamp().wrapping_sub(it.used_at))?
                .0,
        )
    }
}
