//! MOS's timers, by which a home takes back the entries of lost objects.
//!
//! A keep-alive may only be late, so an entry that expires becomes a tombstone and still leads to
//! its object. It is taken back only if that has missed a roll call too.

use super::Survival;
use super::recovery::STRIDE;
use crate::heap::{Place, Slot};
use crate::packet::Kind;
use crate::{Event, Node, Platform, Runtime, Work};

pub(super) struct Timers {
    survival: Survival,
    next_round: u64,
    next_scan: u64,
    /// The next slot of the round of keep-alives that is under way.
    cursor: Option<Slot>,
}

impl Timers {
    /// The nodes take turns, so that the network sees no burst.
    pub fn new(survival: Survival, node: Node, nodes: usize) -> Self {
        let first = |period: u32| u64::from(period / nodes as u32) * (u64::from(node) + 1);
        Self {
            survival,
            next_round: first(survival.period),
            next_scan: first(survival.scan),
            cursor: None,
        }
    }
}

/// Whether `due` has come. It then moves on by `period`, and keeps its beat unless it has missed one.
fn has_come(due: &mut u64, period: u32, now: u64) -> bool {
    let has_come = *due <= now;
    if has_come {
        *due = (*due + u64::from(period)).max(now + 1);
    }
    has_come
}

impl<P: Platform> Runtime<P> {
    pub(crate) fn keep_alive_due(&self) -> impl Iterator<Item = u64> {
        let timers = self.survivor().map(|it| &it.timers);
        timers
            .into_iter()
            .flat_map(|it| [it.next_round, it.next_scan])
    }

    /// Nodes whose objects are ending send none, so that the machine can fall silent.
    pub(super) fn keep_alive(&mut self, is_ending: bool) -> bool {
        let now = self.platform.now();
        let Some(timers) = self.survivor_mut().map(|it| &mut it.timers) else {
            return false;
        };
        let survival = timers.survival;
        if has_come(&mut timers.next_scan, survival.scan, now) {
            self.scan_leases(survival.lifetime, is_ending);
            return true;
        }
        if timers.cursor.is_none() && has_come(&mut timers.next_round, survival.period, now) {
            timers.cursor = Some(0);
        }
        (timers.cursor.take().filter(|_| !is_ending))
            .is_some_and(|slot| self.send_keep_alives(slot))
    }

    fn send_keep_alives(&mut self, first: Slot) -> bool {
        let mut slot = first;
        while slot < self.heap.reach.min(first + STRIDE) && self.notices.has_room_for_keep_alive() {
            let object = self.heap.objects[slot];
            // A dead home's names are never issued again, so their entries need not expire.
            if object.place == Place::Resident && !self.is_dead(object.id.home()) {
                self.tell_home(Kind::KeepAlive, object.id);
            }
            self.platform.charge(Work::Visit, 1);
            slot += 1;
        }
        let next = Some(slot).filter(|&slot| slot < self.heap.reach);
        self.survivor_mut()
            .into_iter()
            .for_each(|it| it.timers.cursor = next);
        slot > first
    }

    fn scan_leases(&mut self, lifetime: u32, is_ending: bool) {
        let now = self.stamp();
        self.platform.charge(Work::Word, 2 * self.limits.names());
        for entry in 0..self.limits.names() {
            let Some(id) = self.locator.issued_at(entry) else {
                continue;
            };
            let is_lost = self.is_own_loss(id);
            let Some(survivor) = self.survivor.as_deref_mut() else {
                return;
            };
            let lease = &mut survivor.register.leases[entry];
            let is_overdue = now.wrapping_sub(lease.heard_at) > lifetime && (is_lost || !is_ending);
            if is_overdue && !core::mem::replace(&mut lease.is_tombstone, true) {
                self.platform.note(Event::Expired(id));
            }
            if lease.is_tombstone && is_lost {
                lease.retired |= 1 << id.generation();
                self.platform.note(Event::Reclaimed(id));
                self.release_name(id);
            }
        }
    }
}
