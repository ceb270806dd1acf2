//! A queue of slots that holds each at most once.

use crate::heap::Slot;
use alloc::collections::VecDeque;
use alloc::vec;
use alloc::vec::Vec;

pub(crate) struct Line {
    order: VecDeque<u16>,
    holds: Vec<bool>,
}

impl Line {
    pub fn new(slots: usize) -> Self {
        Self {
            order: VecDeque::with_capacity(slots),
            holds: vec![false; slots],
        }
    }

    pub fn push(&mut self, slot: Slot) {
        if !core::mem::replace(&mut self.holds[slot], true) {
            self.order.push_back(slot as u16);
        }
    }

    pub fn pop(&mut self) -> Option<Slot> {
        let slot = Slot::from(self.order.pop_front()?);
        self.holds[slot] = false;
        Some(slot)
    }

    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = Slot> {
        self.order.iter().map(|&slot| slot.into())
    }
}
