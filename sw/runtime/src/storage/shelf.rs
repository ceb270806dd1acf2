//! The table of the objects on a node's disk. Each place in it has a fixed stretch of the disk, long
//! enough for any object, so that free space needs no table.

use crate::{Id, Node};
use alloc::vec;
use alloc::vec::Vec;

#[derive(Clone, Copy, Default)]
pub(crate) struct Stored {
    /// `NONE` in a free place.
    pub id: Id,
    pub words: u32,
    pub references: u16,
    /// Where it goes back to.
    pub origin: Node,
    pub mark: bool,
    pub is_grey: bool,
    /// Without any, it need not be read to be scanned.
    pub has_references: bool,
}

pub(crate) struct Shelf {
    pub places: Vec<Stored>,
    /// No place from here on has been used.
    pub reach: usize,
    /// The places in use, sorted by name, and then the free ones.
    order: Vec<u16>,
    len: usize,
}

impl Shelf {
    pub fn new(places: usize) -> Self {
        Self {
            places: vec![Stored::default(); places],
            reach: 0,
            order: (0..places as u16).collect(),
            len: 0,
        }
    }

    pub fn free(&self) -> usize {
        self.places.len() - self.len
    }

    pub fn find(&self, id: Id) -> Option<usize> {
        Some(self.order[self.search(id).ok()?].into())
    }

    /// A place must be free.
    pub fn insert(&mut self, stored: Stored) -> usize {
        let (Ok(rank) | Err(rank), place) = (self.search(stored.id), self.order[self.len]);
        self.order.copy_within(rank..self.len, rank + 1);
        (self.order[rank], self.len) = (place, self.len + 1);
        self.places[usize::from(place)] = stored;
        self.reach = self.reach.max(usize::from(place) + 1);
        place.into()
    }

    pub fn remove(&mut self, place: usize) -> Stored {
        let rank = self
            .search(self.places[place].id)
            .expect("the place is in use");
        self.order.copy_within(rank + 1..self.len, rank);
        self.len -= 1;
        self.order[self.len] = place as u16;
        core::mem::take(&mut self.places[place])
    }

    fn search(&self, id: Id) -> Result<usize, usize> {
        self.order[..self.len]
            .binary_search_by_key(&id, |&place| self.places[usize::from(place)].id)
    }
}
