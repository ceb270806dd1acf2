//! Heap cells: pages, free lists, and the multiple reference bit's rules for reading and freeing.

use crate::layout::{PAGE_BYTES, boot, private, shared};
use crate::term::{self, BLACK, VARIABLE, address, is_white, tag};
use crate::{Core, Memory};

impl<M: Memory> Core<M> {
    /// It cannot fail: a collection is called for while the reserve still covers this reduction.
    #[inline(always)]
    pub(crate) fn allocate(self, bytes: u32) -> u32 {
        let cell = self.get(private::FREE_LISTS + bytes);
        if cell == 0 {
            return self.allocate_fresh(bytes);
        }
        self.set(private::FREE_LISTS + bytes, self.load(cell));
        cell
    }

    #[inline(never)]
    fn allocate_fresh(self, bytes: u32) -> u32 {
        let mut cell = self.get(private::PAGE_NEXT);
        if cell + bytes > self.get(private::PAGE_END) {
            cell = self.memory.fetch_add(shared::NEXT_PAGE, PAGE_BYTES);
            self.set(private::PAGE_END, cell + PAGE_BYTES);
            if cell + PAGE_BYTES > self.load(shared::SEMISPACE) + self.usable_heap_bytes() {
                self.memory.fetch_or(shared::CONTROL, shared::COLLECT);
            }
        }
        self.set(private::PAGE_NEXT, cell + bytes);
        self.count(private::STORAGE_WORDS, bytes / 4);
        if self.load(boot::CACHE_COMMANDS) != 0 {
            // A page fills upwards, so nothing lives in a block that starts within this cell.
            let block_bytes = self.load(boot::BLOCK_BYTES);
            let mut block = (cell + block_bytes - 1) & block_bytes.wrapping_neg();
            while block < cell + bytes {
                self.memory.direct_write(block, 0);
                block += block_bytes;
            }
        }
        cell
    }

    pub(crate) fn usable_heap_bytes(self) -> u32 {
        self.load(boot::SEMISPACE_BYTES) - self.load(boot::HEAP_RESERVE)
    }

    /// Frees what `pointer` points at if it is white.
    #[inline(always)]
    pub(crate) fn free(self, pointer: u32, bytes: u32) {
        if is_white(pointer) && self.load(boot::MRB) != 0 {
            let cell = pointer & !3;
            self.store(cell, self.get(private::FREE_LISTS + bytes));
            self.set(private::FREE_LISTS + bytes, cell);
            self.count(private::FREED_WORDS, bytes / 4);
        }
    }

    /// Rule 3: a term that is read or bound through a black pointer becomes black.
    pub(crate) fn through(self, pointer: u32, term: u32) -> u32 {
        match self.memory.inherits_black() {
            true => term | pointer & BLACK,
            false => term,
        }
    }

    /// The word at `offset` in a list or structure.
    pub(crate) fn part(self, pointer: u32, offset: u32) -> u32 {
        self.through(pointer, self.load(address(pointer) + offset))
    }

    pub(crate) fn is_unbound(self, content: u32) -> bool {
        tag(content) == VARIABLE && term::is_unbound(content, self.load(boot::HEAP))
    }

    /// Follows bound variables. The result is a variable only if that was unbound.
    #[inline(always)]
    pub(crate) fn dereference(self, mut term: u32) -> u32 {
        while tag(term) == VARIABLE {
            let content = self.load(address(term));
            if self.is_unbound(content) {
                break;
            }
            term = self.through(term, content);
        }
        term
    }

    /// Dereferences a term that is being given up for the result.
    #[inline(always)]
    pub(crate) fn consume(self, mut term: u32) -> u32 {
        while tag(term) == VARIABLE {
            let content = self.load(address(term));
            if self.is_unbound(content) {
                break;
            }
            // Rule 5: a black value may have come from a writer that has other readers.
            self.free(term | content & BLACK, 4);
            term = self.through(term, content);
        }
        term
    }
}
