//! The objects on one node.

use crate::arena::Arena;
use crate::mailbox::Mail;
use crate::placement::Reason;
use crate::{Id, Limits, Node, Resource};
use alloc::vec::Vec;

/// An object's place in this node's tables.
pub(crate) type Slot = usize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Activity {
    /// Until a letter comes.
    #[default]
    Idle,
    Executable,
    /// Until a sweep makes room for what it would create, or a letter comes.
    Held,
    /// Until a letter comes, or its own call is queued. Unlike an idle object, it is a root.
    Blocked,
}

impl Activity {
    pub const ALL: [Self; 4] = [Self::Idle, Self::Executable, Self::Held, Self::Blocked];

    /// It will run again though no letter comes.
    pub fn can_run(self) -> bool {
        matches!(self, Self::Executable | Self::Held)
    }
}

/// Its first byte numbers the variant, for a checker that reads memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Place {
    #[default]
    Free,
    /// Room has been kept, and its words are on their way.
    Arriving,
    Resident = Self::FIRST_PRESENT,
    /// Frozen until that node has taken it or refused it.
    Leaving(Node),
}

impl Place {
    pub const FIRST_PRESENT: u8 = 2;
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Object {
    pub id: Id,
    pub place: Place,
    pub activity: Activity,
    /// So many of its body's first words are references.
    pub references: u16,
    pub mark: bool,
    pub is_grey: bool,
    /// Its home has not yet acknowledged that it is here.
    pub is_unsettled: bool,
    pub wish: Option<Node>,
    pub reason: Reason,
    /// No policy moves it.
    pub is_pinned: bool,
    /// It has been fetched for a letter that has yet to come again.
    pub is_expected: bool,
    /// The node that sent it to this one's disk.
    pub origin: Option<Node>,
    /// Letters that it has queued, whose senders may not know of that.
    pub awaited_receipts: u16,
    /// It answers a call that was made to its creator, and stays with that until it has.
    pub owes_reply: bool,
    pub used_at: u32,
    pub moved_at: u32,
}

/// What an outside checker may know of an object.
#[derive(Clone, Copy, Debug)]
pub struct ObjectView<'a> {
    pub id: Id,
    pub activity: Activity,
    pub references: &'a [u32],
    pub data: &'a [u32],
}

pub(crate) struct Heap {
    pub objects: Vec<Object>,
    pub bodies: Arena,
    pub mail: Mail,
    /// No slot from here on has been used, so the collector need not look at those.
    pub reach: usize,
    /// Sorted.
    index: Vec<(Id, u16)>,
    free: Vec<u16>,
}

impl Heap {
    pub fn new(limits: &Limits) -> Self {
        Self {
            objects: alloc::vec![Object::default(); limits.objects],
            bodies: Arena::new(limits.objects, limits.heap_words),
            mail: Mail::new(limits.objects, limits.letters, limits.letter_words),
            reach: limits.first_slots.min(limits.objects),
            index: Vec::with_capacity(limits.objects),
            free: (0..limits.objects as u16).rev().collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.index.len()
    }

    pub fn has_room(&self, body_words: usize) -> bool {
        !self.free.is_empty() && body_words <= self.bodies.free()
    }

    /// What is missing for an object of this size.
    pub fn lack(&self, body_words: usize) -> Option<Resource> {
        match self.free.is_empty() {
            true => Some(Resource::Slot),
            false => (!self.has_room(body_words)).then_some(Resource::Words(body_words as u32)),
        }
    }

    pub fn find(&self, id: Id) -> Option<Slot> {
        let place = self.search(id).ok()?;
        Some(self.index[place].1.into())
    }

    /// There must be room, and no object of that name.
    pub fn insert(&mut self, object: Object, body_words: usize) -> Slot {
        let number = self.free.pop().expect("there is room");
        let (Ok(place) | Err(place)) = self.search(object.id);
        self.index.insert(place, (object.id, number));
        let slot = Slot::from(number);
        self.reach = self.reach.max(slot + 1);
        self.objects[slot] = object;
        self.bodies.grow(slot, body_words);
        slot
    }

    pub fn remove(&mut self, slot: Slot) {
        let object = core::mem::take(&mut self.objects[slot]);
        if let Ok(place) = self.search(object.id) {
            self.free.push(self.index.remove(place).1);
        }
        self.bodies.clear(slot);
        self.mail.0.clear(slot);
    }

    /// Gives an object so many references and words of data, which must fit. Each part changes at
    /// its end, but for its last `kept` words, which stay the last.
    pub fn reshape(&mut self, slot: Slot, references: u16, data: usize, kept: [usize; 2]) {
        let old = usize::from(core::mem::replace(
            &mut self.objects[slot].references,
            references,
        ));
        let old_data = self.bodies[slot].len() - old;
        let mut parts = [
            (old, usize::from(references), kept[0]),
            (old_data, data, kept[1]),
        ];
        // What shrinks goes first, since the other part may need its words.
        let order = if data < old_data { [1, 0] } else { [0, 1] };
        for index in order {
            let ((old, new, kept), start) = (parts[index], index * parts[0].0);
            match new.checked_sub(old) {
                Some(0) => {}
                Some(more) => self.bodies.insert(slot, start + old - kept, more),
                None => self
                    .bodies
                    .cut(slot, start + new - kept..start + old - kept),
            }
            parts[index].0 = new;
        }
    }

    pub fn references(&self, slot: Slot) -> &[u32] {
        &self.bodies[slot][..self.objects[slot].references.into()]
    }

    /// Counts through the references in an object's letters, and the targets of those it sends.
    /// A reply address is left out, since an object that awaits a reply is a root.
    pub fn reference_in_mail(&self, slot: Slot, mut index: usize) -> Option<Id> {
        for entry in self.mail.entries(slot) {
            let references = usize::from(entry.references);
            if index < references {
                return Some(Id(self.mail.words(slot, &entry)[index]));
            }
            if index == references && entry.state.is_outgoing() {
                return Some(entry.peer);
            }
            index -= references + usize::from(entry.state.is_outgoing());
        }
        None
    }

    /// An object that is leaving may already have arrived elsewhere.
    pub fn views(&self) -> impl Iterator<Item = ObjectView<'_>> {
        (self.objects[..self.reach].iter().enumerate())
            .filter(|(_, object)| matches!(object.place, Place::Resident | Place::Leaving(_)))
            .map(|(slot, _)| self.view(slot))
    }

    pub fn view(&self, slot: Slot) -> ObjectView<'_> {
        let object = &self.objects[slot];
        let (references, data) = self.bodies[slot].split_at(object.references.into());
        ObjectView {
            id: object.id,
            activity: object.activity,
            references,
            data,
        }
    }

    fn search(&self, id: Id) -> Result<usize, usize> {
        self.index.binary_search_by_key(&id, |&(id, _)| id)
    }
}
