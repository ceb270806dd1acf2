//! A stack of the parts of terms that are still to be visited, which stands in for recursion.

use crate::layout::{boot, private, shared};
use crate::term::{self, LIST, address, tag};
use crate::{Core, Fault, Memory, Running};

/// Corresponding parts of two terms, `depth` lists or structures down.
#[derive(Clone, Copy)]
pub(crate) struct Pair {
    pub left: u32,
    pub right: u32,
    pub depth: u32,
}

pub(crate) struct Walk<M> {
    core: Core<M>,
    bytes: u32,
    /// The instruction or call to blame.
    place: u32,
}

impl<M: Memory> Walk<M> {
    pub fn new(core: Core<M>, place: u32) -> Self {
        Self {
            core,
            bytes: 0,
            place,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.bytes == 0
    }

    pub fn push(&mut self, pair: Pair) -> Running {
        if self.bytes + 12 > self.core.load(boot::WALK_BYTES) {
            return Err(self.core.fail(Fault::TooDeep, self.place, pair.left, 0));
        }
        let top = private::WALK + self.bytes;
        self.core.set(top, pair.left);
        self.core.set(top + 4, pair.right);
        self.core.set(top + 8, pair.depth);
        self.bytes += 12;
        Ok(())
    }

    pub fn pop(&mut self) -> Option<Pair> {
        self.bytes = self.bytes.checked_sub(12)?;
        let top = private::WALK + self.bytes;
        Some(Pair {
            left: self.core.get(top),
            right: self.core.get(top + 4),
            depth: self.core.get(top + 8),
        })
    }

    /// Pushes the arguments of two lists, or of two structures with one functor, so that the first
    /// is popped first. Returns the bytes in either.
    #[inline(never)]
    pub fn descend(&mut self, Pair { left, right, depth }: Pair) -> Running<u32> {
        let core = self.core;
        // A path with more steps than the heap has cells must have passed one of them twice.
        if depth % 256 == 255
            && depth > (core.load(shared::NEXT_PAGE) - core.load(shared::SEMISPACE)) / 8
        {
            return Err(core.fail(Fault::Cyclic, self.place, left, 0));
        }
        let (first, bytes) = match tag(left) {
            LIST => (0, 8),
            _ => (4, 4 + 4 * term::arity(core.load(address(left)))),
        };
        let mut offset = bytes;
        while offset != first {
            offset -= 4;
            self.push(Pair {
                left: core.part(left, offset),
                right: core.part(right, offset),
                depth: depth + 1,
            })?;
        }
        Ok(bytes)
    }
}
