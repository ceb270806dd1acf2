//! Collects the objects on a disk where they lie. Their marks are in the shelf, and only the
//! references of a grey one are read, a block at a time.

use super::{Disk, Job};
use crate::{BLOCK_WORDS, Event, Id, Platform, Runtime, Safeguard};
use core::ops::Range;

pub(super) struct Scan {
    pub place: usize,
    /// The references that have been asked of the disk.
    read: usize,
    /// In the latest block.
    pub unmarked: Range<usize>,
}

impl Disk {
    pub fn is_marking(&self) -> bool {
        self.scan.is_some() || !self.grey.is_empty()
    }

    pub fn has_references_at_hand(&self) -> bool {
        self.scan
            .as_ref()
            .is_some_and(|scan| !scan.unmarked.is_empty())
    }

    /// The next that is not empty, in the block at hand.
    pub fn next_reference(&mut self) -> Option<Id> {
        let unmarked = &mut self.scan.as_mut()?.unmarked;
        unmarked
            .map(|at| Id(self.block[at]))
            .find(|&id| id != Id::NONE)
    }
}

impl<P: Platform> Runtime<P> {
    /// Tells whether the object is on this node's disk.
    pub(crate) fn shade_stored(&mut self, id: Id) -> bool {
        let Some((place, disk)) = self.find_stored(id).zip(self.disk.as_mut()) else {
            return false;
        };
        let stored = &mut disk.shelf.places[place];
        if stored.mark != self.collector.epoch && !core::mem::replace(&mut stored.is_grey, true) {
            self.platform.note(Event::Shaded(id));
            match stored.has_references {
                true => disk.grey.push(place),
                false => self.blacken_stored(place),
            }
        }
        true
    }

    /// Frees the object in this place if it is white. It is false beyond the last place.
    pub(crate) fn sweep_stored(&mut self, place: usize) -> bool {
        let Some(disk) = self
            .disk
            .as_mut()
            .filter(|disk| P::HAS_POLICIES && place < disk.shelf.reach)
        else {
            return false;
        };
        let stored = disk.shelf.places[place];
        let is_fetched = matches!(disk.job, Some(Job::Fetch(fetched, _)) if fetched == place);
        if stored.id != Id::NONE && stored.mark != self.collector.epoch && !is_fetched {
            if !self.platform.omits(Safeguard::RemoveFreed) {
                disk.shelf.remove(place);
            }
            self.release(stored.id);
        }
        true
    }

    /// Takes the next step of a scan, unless it has references at hand. The disk is not busy.
    pub(super) fn read_for_scan(&mut self) -> bool {
        let Some(disk) = self
            .disk
            .as_mut()
            .filter(|disk| !disk.has_references_at_hand())
        else {
            return false;
        };
        let next = || {
            disk.grey.pop().map(|place| Scan {
                place,
                read: 0,
                unmarked: 0..0,
            })
        };
        let Some(mut scan) = disk.scan.take().or_else(next) else {
            return false;
        };
        let stored = disk.shelf.places[scan.place];
        match usize::from(stored.references)
            .saturating_sub(scan.read)
            .min(BLOCK_WORDS)
        {
            // It has been fetched since it was shaded.
            _ if !stored.is_grey => {}
            0 => self.blacken_stored(scan.place),
            count => {
                let block = disk.first_block(scan.place) + (scan.read / BLOCK_WORDS) as u32;
                self.platform.read_disk(block, count);
                scan.read += count;
                (disk.scan, disk.job, disk.has_scanned_last) =
                    (Some(scan), Some(Job::Scan(count)), true);
            }
        }
        true
    }

    fn blacken_stored(&mut self, place: usize) {
        let Some(disk) = &mut self.disk else { return };
        let stored = &mut disk.shelf.places[place];
        (stored.mark, stored.is_grey) = (self.collector.epoch, false);
        self.platform.note(Event::Scanned(stored.id));
    }
}
