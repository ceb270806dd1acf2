//! The virtual object space of the thesis's section 5.3. An object on a disk still resides in that
//! disk's node, as far as other nodes can tell. Only an idle one without letters is stored, so none
//! there is a root.

mod marking;
mod shelf;

use crate::heap::{Object, Place, Slot};
use crate::line::Line;
use crate::{
    Account, Activity, BLOCK_WORDS, Event, Id, Limits, Platform, Resource, Runtime, Safeguard, Work,
};
use alloc::boxed::Box;
use arrayvec::ArrayVec;
use marking::Scan;
use shelf::Shelf;
pub(crate) use shelf::Stored;

/// A letter for any other object is refused all the same, and asks again.
const WANTED: usize = 16;

#[derive(Clone, Copy)]
enum Job {
    Write,
    /// The place stays in use, and takes any mark, until the object is whole in its slot.
    Fetch(usize, Slot),
    /// With the number of references that are being read.
    Scan(usize),
}

/// Where a disk's directory says that an object lies.
#[derive(Clone, Copy, Debug)]
pub struct StoredView {
    pub id: Id,
    pub block: u32,
    pub words: u32,
    /// So many of the first words are references.
    pub references: u16,
}

pub(crate) struct Disk {
    shelf: Shelf,
    blocks_in_a_place: u32,
    job: Option<Job>,
    wanted: ArrayVec<Id, WANTED>,
    grey: Line,
    scan: Option<Scan>,
    block: [u32; BLOCK_WORDS],
    /// The collector and the program take turns.
    has_scanned_last: bool,
}

impl Disk {
    pub fn new(limits: &Limits) -> Box<Self> {
        let places = limits.disk_places();
        Box::new(Self {
            shelf: Shelf::new(places),
            blocks_in_a_place: limits.heap_words.div_ceil(BLOCK_WORDS) as u32,
            job: None,
            wanted: ArrayVec::new(),
            grey: Line::new(places),
            scan: None,
            block: [0; BLOCK_WORDS],
            has_scanned_last: false,
        })
    }

    /// The directory, and the blocks from one of its places to the next.
    pub fn directory(&self) -> (&[Stored], u32) {
        (&self.shelf.places, self.blocks_in_a_place)
    }

    fn first_block(&self, place: usize) -> u32 {
        place as u32 * self.blocks_in_a_place
    }
}

impl<P: Platform> Runtime<P> {
    /// The objects on this node's disk.
    pub fn stored(&self) -> impl Iterator<Item = StoredView> {
        self.disk.iter().flat_map(|disk| {
            let places = disk.shelf.places[..disk.shelf.reach].iter().enumerate();
            (places.filter(|(_, it)| it.id != Id::NONE)).map(|(place, it)| StoredView {
                id: it.id,
                block: disk.first_block(place),
                words: it.words,
                references: it.references,
            })
        })
    }

    pub(crate) fn find_stored(&mut self, id: Id) -> Option<usize> {
        let disk = self.disk.as_ref().filter(|_| P::HAS_POLICIES)?;
        self.platform.charge(Work::Lookup, 1);
        disk.shelf.find(id)
    }

    pub(crate) fn disk_is_busy(&self) -> bool {
        self.disk.as_ref().is_some_and(|disk| disk.job.is_some())
    }

    pub(crate) fn is_dormant(&self, slot: Slot) -> bool {
        let object = &self.heap.objects[slot];
        object.activity == Activity::Idle
            && !object.is_expected
            && self.heap.mail.0[slot].is_empty()
    }

    /// Asks for an object if it is on the disk, and tells what the heap is missing for it.
    pub(crate) fn want_stored(&mut self, id: Id) -> Option<Result<(), Resource>> {
        let (place, disk) = (self.find_stored(id)?, self.disk.as_mut()?);
        if matches!(disk.job, Some(Job::Fetch(fetched, _)) if fetched == place) {
            return Some(Ok(()));
        } else if !disk.wanted.contains(&id) {
            _ = disk.wanted.try_push(id);
        }
        let lack = self.heap.lack(disk.shelf.places[place].words as usize);
        Some(lack.map_or(Ok(()), Err))
    }

    pub(crate) fn welcomes_for_disk(&mut self, words: usize) -> bool {
        let has_places = (self.disk.as_ref())
            .is_some_and(|disk| disk.shelf.free() > self.limits.spare_disk_places());
        if has_places && !self.heap.has_room(words) {
            self.want_room(words);
        }
        has_places
    }

    pub(crate) fn can_store(&self, slot: Slot) -> bool {
        self.disk.as_ref().is_some_and(|disk| disk.shelf.free() > 0)
            && !self.heap.objects[slot].is_unsettled
            && !self.collector.is_scanning(slot)
    }

    /// Called only after [`Self::can_store`], while the disk is not busy.
    pub(crate) fn store(&mut self, slot: Slot) {
        let (object, view) = (self.heap.objects[slot], self.heap.view(slot));
        let disk = self.disk.as_mut().expect("it can store");
        let body = &self.heap.bodies[slot];
        let place = disk.shelf.insert(Stored {
            id: object.id,
            words: body.len() as u32,
            references: object.references,
            origin: object.origin.unwrap_or(self.node),
            mark: object.mark,
            is_grey: object.is_grey,
            has_references: view.references.iter().any(|&it| Id(it) != Id::NONE),
        });
        if object.is_grey {
            disk.grey.push(place);
        }
        disk.job = Some(Job::Write);
        let block = match self.platform.omits(Safeguard::WriteOwnBlocks) {
            true => 0,
            false => disk.first_block(place),
        };
        self.platform.write_disk(block, body);
        self.platform
            .note_stored(object.id, object.references, body);
        self.platform.charge(Work::Word, 4 * body.len());
        self.heap.remove(slot);
        self.offer_room();
    }

    pub(crate) fn tend_disk(&mut self) -> Option<Account> {
        let Disk {
            job,
            has_scanned_last,
            ..
        } = **self.disk.as_ref()?;
        match job {
            Some(job) => self.finish(job),
            None if !has_scanned_last && self.read_for_scan() => Some(Account::Collector),
            // A try that starts no job is a turn too, or a full heap would keep the collector out.
            None if self.begin_fetch() || self.relieve() => {
                self.disk.as_mut()?.has_scanned_last = false;
                Some(Account::Program)
            }
            None => self.read_for_scan().then_some(Account::Collector),
        }
    }

    fn begin_fetch(&mut self) -> bool {
        let Some(disk) = &mut self.disk else {
            return false;
        };
        let Some(id) = disk.wanted.pop_at(0) else {
            return false;
        };
        let Some(place) = disk.shelf.find(id) else {
            return true;
        };
        let (stored, block) = (disk.shelf.places[place], disk.first_block(place));
        if !self.heap.has_room(stored.words as usize) {
            self.want_room(stored.words as usize);
            self.relieve();
            return true;
        }
        let object = Object {
            id,
            place: Place::Arriving,
            references: stored.references,
            origin: Some(stored.origin),
            is_expected: true,
            ..Object::default()
        };
        let slot = self.heap.insert(object, stored.words as usize);
        disk.job = Some(Job::Fetch(place, slot));
        self.platform.read_disk(block, stored.words as usize);
        true
    }

    fn finish(&mut self, job: Job) -> Option<Account> {
        let (now, disk) = (self.stamp(), self.disk.as_mut()?);
        let words = match job {
            Job::Write => &mut [],
            Job::Fetch(_, slot) => &mut self.heap.bodies[slot],
            Job::Scan(count) => &mut disk.block[..count],
        };
        self.platform.finish_disk(words).then(|| disk.job = None)?;
        self.platform.charge(Work::Word, 4 * words.len());
        match job {
            Job::Write => {}
            Job::Scan(count) => {
                disk.scan
                    .iter_mut()
                    .for_each(|scan| scan.unmarked = 0..count);
                return Some(Account::Collector);
            }
            Job::Fetch(place, slot) => {
                // If it is grey, the heap's own scan starts it afresh.
                disk.scan.take_if(|scan| scan.place == place);
                let (stored, object) = (disk.shelf.remove(place), &mut self.heap.objects[slot]);
                (object.place, object.used_at) = (Place::Resident, now);
                (object.mark, object.is_grey) = (stored.mark, stored.is_grey);
                self.platform.note(Event::Fetched(stored.id));
                self.settle_in(slot);
            }
        }
        Some(Account::Program)
    }
}
