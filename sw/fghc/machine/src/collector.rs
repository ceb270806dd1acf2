//! The global collector. All cores stop between reductions, and the last to arrive copies the
//! heap by Cheney's method. It also returns every core's spare records to the pool.

use crate::code;
use crate::layout::{MOST_ARGUMENTS, PAGE_BYTES, RECORD_BATCH, boot, private, record, shared};
use crate::term::{self, BLACK, INTEGER, LIST, VARIABLE, address, tag};
use crate::{Core, Fault, Memory, Running, Stopped};

impl<M: Memory> Core<M> {
    /// `call` made the goal in the registers, or is 0.
    pub(crate) fn stop_for_collection(self, call: u32) -> Running {
        self.set(private::STOPPED_CALL, call);
        let collections = self.load(shared::COLLECTIONS);
        if self.memory.fetch_add(shared::ARRIVED, 1) + 1 == self.load(boot::CORES) {
            self.collect()?;
            self.store(shared::ARRIVED, 0);
            self.store(shared::CONTROL, 0);
            self.store(shared::COLLECTIONS, collections.wrapping_add(1));
        }
        while self.load(shared::COLLECTIONS) == collections {
            if self.load(shared::CONTROL) & shared::STOP != 0 {
                return Err(Stopped);
            }
            self.memory.at_rest(call);
            self.memory.spin();
        }
        Ok(())
    }

    #[inline(never)]
    fn collect(self) -> Running {
        let (heap, bytes) = (self.load(boot::HEAP), self.load(boot::SEMISPACE_BYTES));
        let from = self.load(shared::SEMISPACE);
        let to = if from == heap { heap + bytes } else { heap };
        let mut copier = Copier {
            core: self,
            from,
            to,
            bytes,
            end: to,
        };
        for number in 0..self.load(boot::CORES) {
            let core = self.core(number);
            match core.get(private::STOPPED_CALL) {
                0 => {}
                call => copier.arguments(call, core.base + private::REGISTERS),
            }
            core.forget_free_space();
        }
        self.each_record(|goal, kind| {
            if record::is_goal(kind) {
                copier.arguments(kind, goal + record::ARGUMENTS);
            }
        });
        let mut scan = to;
        while scan != copier.end {
            copier.update(scan);
            scan += 4;
        }

        let live_bytes = copier.end - to;
        self.store(shared::SEMISPACE, to);
        self.store(shared::NEXT_PAGE, copier.end.next_multiple_of(PAGE_BYTES));
        let (low, carry) = self
            .load(shared::COPIED_WORDS)
            .overflowing_add(live_bytes / 4);
        self.store(shared::COPIED_WORDS, low);
        self.memory
            .fetch_add(shared::COPIED_WORDS + 4, carry.into());
        let live_records = self.sweep_records();

        // With less than an eighth free, the run would do little but collect.
        let is_full = |live, unit, usable: u32| live + unit > usable - usable / 8;
        if is_full(live_bytes, PAGE_BYTES, self.usable_heap_bytes()) {
            Err(self.fail(Fault::HeapFull, 0, live_bytes, 0))
        } else if is_full(live_records, RECORD_BATCH, self.usable_records()) {
            Err(self.fail(Fault::RecordsFull, 0, live_records, 0))
        } else {
            Ok(())
        }
    }

    fn forget_free_space(self) {
        for words in 1..=MOST_ARGUMENTS + 1 {
            self.set(private::FREE_LISTS + 4 * words, 0);
        }
        self.set(private::PAGE_NEXT, 0);
        self.set(private::PAGE_END, 0);
        self.set(private::FREE_RECORDS, 0);
    }

    /// Gives the address and kind of each record that has ever been used.
    fn each_record(self, mut visit: impl FnMut(u32, u32)) {
        let (mut next, end) = (self.load(boot::RECORDS), self.load(shared::NEXT_RECORD));
        while next != end {
            visit(next, self.load(next + record::KIND));
            next += self.load(boot::RECORD_BYTES);
        }
    }

    /// Whether it is a hook or flag whose goal has been woken through another variable.
    fn is_spent(self, waiter: u32, kind: u32) -> bool {
        let flag = match kind {
            record::HOOK => self.load(waiter + record::HOOK_FLAG),
            record::FLAG => waiter,
            _ => return false,
        };
        // The sweep may have freed the flag already.
        self.load(flag + record::KIND) == record::FREE
            || self.load(flag + record::FLAG_GOAL) == record::WOKEN
    }

    /// Returns the number in use.
    fn sweep_records(self) -> u32 {
        let (mut pool, mut live) = (0, 0);
        self.each_record(|old, kind| {
            if kind == record::FREE || self.is_spent(old, kind) {
                self.store(old + record::KIND, record::FREE);
                self.store(old + record::LINK, pool);
                pool = old;
            } else {
                live += 1;
            }
        });
        self.store(shared::POOL, pool);
        self.store(shared::RECORDS_TAKEN, live);
        live
    }
}

struct Copier<M> {
    core: Core<M>,
    from: u32,
    to: u32,
    /// In a semispace.
    bytes: u32,
    /// Of the copies so far.
    end: u32,
}

impl<M: Memory> Copier<M> {
    fn points_into(&self, space: u32, term: u32) -> bool {
        tag(term) != INTEGER && address(term).wrapping_sub(space) < self.bytes
    }

    fn arguments(&mut self, call: u32, first: u32) {
        for index in 0..code::arguments(self.core.load(call)) {
            self.update(first + 4 * index);
        }
    }

    /// Makes the term at `place` point at a copy. Bound variables are skipped, and colours kept.
    #[inline(never)]
    fn update(&mut self, place: u32) {
        let core = self.core;
        let mut term = core.load(place);
        while self.points_into(self.from, term) {
            let cell = address(term);
            let first = core.load(cell);
            // Only a cell that has been copied starts with a pointer into the new semispace.
            if self.points_into(self.to, first) {
                term = first | term & (BLACK | 3);
            } else if tag(term) == VARIABLE && !core.is_unbound(first) {
                term = core.through(term, first);
            } else {
                term = self.copy(cell, tag(term), first) | term & (BLACK | 3);
            }
        }
        core.store(place, term);
    }

    fn copy(&mut self, cell: u32, tag: u32, first: u32) -> u32 {
        let (core, copy) = (self.core, self.end);
        let words = match tag {
            VARIABLE => 1,
            LIST => 2,
            _ => 1 + term::arity(first),
        };
        for index in 0..words {
            core.store(copy + 4 * index, core.load(cell + 4 * index));
        }
        if tag == VARIABLE {
            self.unlink_spent_hooks(copy);
        }
        core.store(cell, copy);
        self.end += 4 * words;
        copy
    }

    fn unlink_spent_hooks(&self, mut link: u32) {
        let core = self.core;
        loop {
            let waiter = core.load(link);
            if waiter == 0 {
                return;
            } else if core.is_spent(waiter, core.load(waiter + record::KIND)) {
                core.store(link, core.load(waiter + record::LINK));
            } else {
                link = waiter + record::LINK;
            }
        }
    }
}
