//! Marks and sweeps one node's objects, a little at a time, in step with the signal tree.
//! `docs/collector.md` gives the protocol and the reason for each rule.

use crate::heap::{Place, Slot};
use crate::line::Line;
use crate::packet::{Kind, Verdict};
use crate::storage::Disk;
use crate::{Activity, Command, Event, Id, Node, Platform, Runtime, Safeguard, Work};
use alloc::vec;
use alloc::vec::Vec;

/// The references or slots that one step looks at.
const STRIDE: usize = 16;

const MARKED: u32 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Marking,
    /// With the next slot.
    Sweeping(Slot),
    /// With the next place. It comes second, since white objects may go to the disk meanwhile.
    SweepingDisk(usize),
    Swept,
}

pub(crate) struct Collector {
    /// Objects with this mark are black.
    pub epoch: bool,
    /// As last seen on the wires.
    pub command: Option<Command>,
    /// A death may have cut marking short, so the next sweep must free nothing; and this one is such.
    pub spares_next_sweep: bool,
    is_sparing: bool,
    phase: Phase,
    /// The node has been busy since its last answer.
    is_dirty: bool,
    /// Letters and objects that have not been acknowledged, by colour.
    out: [u8; 2],
    scans: Line,
    /// The object under way, and the number of its next reference.
    scanning: Option<(Slot, usize)>,
    /// Some of the remote objects that have been sent a mark in this epoch.
    marked: Vec<Id>,
}

impl Collector {
    pub fn new(slots: usize) -> Self {
        Self {
            epoch: false,
            command: None,
            spares_next_sweep: false,
            is_sparing: false,
            phase: Phase::Swept,
            is_dirty: false,
            out: [0; 2],
            scans: Line::new(slots),
            scanning: None,
            marked: vec![Id::NONE; MARKED as usize],
        }
    }

    pub fn is_scanning(&self, slot: Slot) -> bool {
        self.scanning.is_some_and(|(scanned, _)| scanned == slot)
    }

    fn has_scans(&self) -> bool {
        self.scanning.is_some() || !self.scans.is_empty()
    }
}

/// What the rest of the runtime must tell the collector, and ask it.
impl<P: Platform> Runtime<P> {
    /// Only a black object runs, sends or moves; `rule` is the one that says so.
    pub(crate) fn may_act(&self, slot: Slot, rule: Safeguard) -> bool {
        self.heap.objects[slot].place == Place::Resident
            && (self.is_black(slot) || !self.keeps(rule))
    }

    pub(crate) fn colour_of_new_objects(&self) -> bool {
        let is_white = self.collector.phase == Phase::Marking && !self.keeps(Safeguard::NewBlack);
        self.collector.epoch ^ is_white
    }

    /// A letter or an object of this colour has left, or has been answered.
    pub(crate) fn count_out(&mut self, kind: Kind, colour: bool, change: i8) {
        if self.keeps(match kind {
            Kind::Object => Safeguard::CountTransfers,
            _ => Safeguard::CountMessages,
        }) {
            let out = &mut self.collector.out[usize::from(colour)];
            *out = out.wrapping_add_signed(change);
        }
    }

    /// Nothing of the last epoch outlives its marking. So after a sweep the other colour comes from
    /// a node that has seen the next poll, and this one need not wait to see it too.
    pub(crate) fn meet_colour(&mut self, colour: bool, source: Node) {
        if self.collector.phase == Phase::Swept
            && colour != self.collector.epoch
            && self.keeps(Safeguard::EarlyFlip)
        {
            self.begin_marking(Some(source));
        }
    }

    /// A letter of this colour has been queued. One of the last epoch holds references that nobody
    /// may have marked.
    pub(crate) fn accept_colour(&mut self, slot: Slot, colour: bool) {
        if colour != self.collector.epoch && self.is_black(slot) && self.keeps(Safeguard::Rescan) {
            let object = &mut self.heap.objects[slot];
            (object.mark, object.is_grey) = (colour, true);
            self.platform.note(Event::Whitened(object.id));
        }
    }

    /// Removing a letter renumbers the references of those after it.
    pub(crate) fn restart_scan_of_mail(&mut self, slot: Slot) {
        if let Some((scanned, next)) = &mut self.collector.scanning
            && *scanned == slot
        {
            *next = self.heap.references(slot).len().min(*next);
        }
    }

    pub(crate) fn queue_scan(&mut self, slot: Slot) {
        if self.needs_scan(slot) {
            self.collector.scans.push(slot);
        }
    }

    pub(crate) fn receive_mark(&mut self, id: Id) -> Verdict {
        if self.shade_stored(id) {
            return Verdict::Accepted;
        }
        match self.find(id) {
            Some(slot) if self.shade(slot) => Verdict::Accepted,
            slot => self.redirect(id, slot),
        }
    }

    pub(crate) fn note_if_busy(&mut self) {
        self.collector.is_dirty |= self.is_busy();
    }

    /// A poll is answered only once the node has nothing left to do, which saves idle rounds.
    pub(crate) fn watch_wires(&mut self) -> bool {
        match (self.collector.command, self.collector.phase) {
            (Some(Command::Poll), Phase::Swept) => self.begin_marking(None),
            (Some(Command::Poll), Phase::Marking) if !self.is_busy() => {
                let done = !self.collector.is_dirty || !self.keeps(Safeguard::Dirty);
                self.platform.note(Event::Answered { done });
                self.answer(done);
            }
            (Some(Command::Sweep), Phase::Marking) => {
                self.collector.phase = Phase::Sweeping(0);
                if self.survivor().is_some() {
                    self.collector.is_sparing =
                        core::mem::take(&mut self.collector.spares_next_sweep);
                    // Resumed in the next epoch, a scan would miss its first references.
                    self.collector.scanning = None;
                }
                self.platform.note(Event::Sweeping);
            }
            _ => return false,
        }
        true
    }

    pub(crate) fn can_collect(&self) -> bool {
        self.notices.has_room()
            && match self.collector.phase {
                Phase::Marking => {
                    self.collector.has_scans()
                        || self
                            .disk
                            .as_deref()
                            .is_some_and(Disk::has_references_at_hand)
                }
                Phase::SweepingDisk(_) => true,
                Phase::Sweeping(slot) => !self.delays_sweep(slot),
                Phase::Swept => false,
            }
    }

    pub(crate) fn collect(&mut self) {
        for _ in 0..STRIDE {
            if !self.can_collect() {
                break;
            }
            self.platform.charge(Work::Visit, 1);
            match self.collector.phase {
                Phase::Sweeping(slot) => self.sweep(slot),
                Phase::SweepingDisk(place) => self.sweep_disk(place),
                _ if self.collector.has_scans() => self.scan(),
                _ => {
                    let reference = self.disk.as_deref_mut().and_then(Disk::next_reference);
                    reference.into_iter().for_each(|id| self.mark(id));
                }
            }
        }
    }
}

impl<P: Platform> Runtime<P> {
    fn is_black(&self, slot: Slot) -> bool {
        self.heap.objects[slot].mark == self.collector.epoch
    }

    fn is_root(&self, slot: Slot) -> bool {
        self.heap.objects[slot].activity != Activity::Idle
            || !self.heap.mail.0[slot].is_empty() && self.keeps(Safeguard::MailIsRoot)
    }

    fn needs_scan(&self, slot: Slot) -> bool {
        let object = &self.heap.objects[slot];
        object.place == Place::Resident
            && !self.is_black(slot)
            && (object.is_grey || self.is_root(slot))
    }

    fn is_busy(&self) -> bool {
        let collector = &self.collector;
        collector.phase == Phase::Marking
            && (collector.has_scans()
                || self.disk.as_deref().is_some_and(Disk::is_marking)
                || self.notices.has_marks() && self.keeps(Safeguard::CountMarks)
                || collector.out[usize::from(!collector.epoch)] != 0)
    }

    fn answer(&mut self, done: bool) {
        self.platform.answer(done);
        self.collector.command = None;
        self.collector.is_dirty = false;
    }

    fn begin_marking(&mut self, prompted_by: Option<Node>) {
        self.collector.epoch ^= true;
        self.collector.phase = Phase::Marking;
        self.collector.is_dirty = true;
        if self.keeps(Safeguard::ForgetMarks) {
            self.collector.marked.fill(Id::NONE);
        }
        // Scanned in the order in which they would have run, objects keep their turns.
        for slot in self.scheduler.ready.iter() {
            self.collector.scans.push(slot);
        }
        (0..self.heap.reach).for_each(|slot| self.queue_scan(slot));
        self.platform
            .charge(Work::Word, self.collector.marked.len());
        self.platform.charge(Work::Word, self.heap.reach);
        self.platform.note(Event::Marking { prompted_by });
    }

    /// Fails for a white object that is between nodes.
    fn shade(&mut self, slot: Slot) -> bool {
        if self.is_black(slot) {
            return true;
        }
        let object = &mut self.heap.objects[slot];
        if object.place != Place::Resident {
            return false;
        }
        if !core::mem::replace(&mut object.is_grey, true) {
            self.platform.note(Event::Shaded(object.id));
        }
        self.queue_scan(slot);
        true
    }

    /// Looks at one reference, after any empty variables. An object turns black only after its last.
    fn scan(&mut self) {
        let Some((slot, next)) = self.collector.scanning.take() else {
            let slot = self.collector.scans.pop();
            self.collector.scanning = slot.filter(|&slot| self.needs_scan(slot)).zip(Some(0));
            return;
        };
        let in_body = self.heap.references(slot);
        let rest = in_body.get(next..).unwrap_or_default();
        let empty = rest
            .iter()
            .take_while(|&&word| Id(word) == Id::NONE)
            .count();
        let next = next + empty;
        self.platform.charge(Work::Word, empty);
        let reference = match in_body.get(next) {
            Some(&word) => Some(Id(word)),
            None if !self.keeps(Safeguard::ScanMail) => None,
            None => self.heap.reference_in_mail(slot, next - in_body.len()),
        };
        if let Some(id) = reference {
            self.collector.scanning = Some((slot, next + 1));
            self.mark(id);
        } else {
            let object = &mut self.heap.objects[slot];
            (object.mark, object.is_grey) = (self.collector.epoch, false);
            self.platform.note(Event::Scanned(object.id));
            self.review(slot);
        }
    }

    fn mark(&mut self, id: Id) {
        if id == Id::NONE
            || self.shade_stored(id)
            || self.find(id).is_some_and(|slot| self.shade(slot))
        {
            return;
        }
        if core::mem::replace(&mut self.collector.marked[id.hashed_below(MARKED)], id) != id {
            self.add_mark(id);
        }
    }

    fn is_garbage(&self, slot: Slot) -> bool {
        self.heap.objects[slot].place == Place::Resident && !self.is_black(slot)
    }

    fn is_sparing(&self) -> bool {
        P::SURVIVES && self.collector.is_sparing
    }

    /// A release must not overtake the news of the object's last move. Marks that a death has left
    /// under way must not outlive their collection, or they would keep garbage through the next.
    fn delays_sweep(&self, slot: Slot) -> bool {
        if self.is_sparing() {
            return slot == self.heap.reach && self.notices.has_marks();
        }
        slot < self.heap.reach && self.is_garbage(slot) && self.heap.objects[slot].is_unsettled
    }

    fn sweep(&mut self, slot: Slot) {
        if slot == self.heap.reach {
            return self.sweep_disk(0);
        }
        self.collector.phase = Phase::Sweeping(slot + 1);
        if self.is_sparing() && self.is_garbage(slot) {
            let object = &mut self.heap.objects[slot];
            (object.mark, object.is_grey) = (self.collector.epoch, false);
            self.review(slot);
        } else if self.is_garbage(slot) {
            let id = self.heap.objects[slot].id;
            if self.keeps(Safeguard::RemoveFreed) {
                self.heap.remove(slot);
            }
            self.release(id);
        }
    }

    fn sweep_disk(&mut self, place: usize) {
        match self.sweep_stored(place) {
            true => self.collector.phase = Phase::SweepingDisk(place + 1),
            false => self.end_sweep(),
        }
    }

    /// The object has been freed, and its name can be used again.
    pub(crate) fn release(&mut self, id: Id) {
        self.platform.charge(Work::Lookup, 1);
        self.platform.note(Event::Freed(id));
        match id.home() {
            home if home == self.node => self.release_name(id),
            home if self.is_dead(home) => {}
            home => self.notices.add(Kind::Release, id, home),
        }
    }

    fn end_sweep(&mut self) {
        self.wake_held();
        self.collector.phase = Phase::Swept;
        self.platform.note(Event::Swept);
        self.answer(true);
    }
}
