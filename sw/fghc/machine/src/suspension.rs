//! Suspending goals on variables, and waking them when one is bound.
//!
//! A goal that waits for one variable is itself linked from that variable's cell. One that waits
//! for several has a hook on each, and the hooks share a flag that only one core can take.

use crate::code;
use crate::layout::{MOST_WAITS, private, record};
use crate::term::address;
use crate::{Core, Fault, Memory, Running};

impl<M: Memory> Core<M> {
    /// Notes that a test needs `variable`.
    #[inline(never)]
    pub(crate) fn wait_for(self, variable: u32) {
        self.set(private::UNDECIDED, 1);
        let (cell, bytes) = (address(variable), self.get(private::WAIT_BYTES));
        let mut offset = 0;
        while offset < bytes.min(4 * MOST_WAITS) {
            if self.get(private::WAITS + offset) == cell {
                return;
            }
            offset += 4;
        }
        // Too many is a fault only if no later clause commits.
        if bytes < 4 * MOST_WAITS {
            self.set(private::WAITS + bytes, cell);
        }
        self.set(private::WAIT_BYTES, bytes + 4);
    }

    /// For the goal in the registers, when none of its clauses has committed.
    #[inline(never)]
    pub(crate) fn suspend_or_fail(self, call: u32) -> Running {
        let wait_bytes = self.get(private::WAIT_BYTES);
        if wait_bytes == 0 {
            return Err(self.fail(Fault::NoClause, call, 0, 0));
        } else if wait_bytes > 4 * MOST_WAITS {
            return Err(self.fail(Fault::TooManyWaits, call, 0, 0));
        }
        let goal = self.new_record(call);
        let mut offset = code::a(self.load(call));
        while offset != 0 {
            offset -= 4;
            self.store(goal + record::ARGUMENTS + offset, self.register(offset));
        }
        let is_asleep = match wait_bytes {
            4 => self.attach(goal, self.get(private::WAITS)),
            _ => self.attach_hooks(goal, wait_bytes),
        };
        match is_asleep {
            true => self.count(private::SUSPENSIONS, 1),
            false => self.push(goal),
        }
        Ok(())
    }

    /// Returns false if the variable has been bound since it was tested.
    fn attach(self, waiter: u32, cell: u32) -> bool {
        loop {
            let first = self.load(cell);
            if !self.is_unbound(first) {
                return false;
            }
            self.store(waiter + record::LINK, first);
            if self.memory.compare_and_swap(cell, first, waiter) == first {
                return true;
            }
        }
    }

    /// The flag gets the goal last. Woken sooner, it could free a cell that is still to be hooked.
    #[inline(never)]
    fn attach_hooks(self, goal: u32, wait_bytes: u32) -> bool {
        let flag = self.new_record(record::FLAG);
        self.store(flag + record::FLAG_GOAL, record::HOOKING);
        self.store(flag + record::FLAG_USERS, wait_bytes / 4 + 1);
        for offset in (0..wait_bytes).step_by(4) {
            let hook = self.new_record(record::HOOK);
            self.store(hook + record::HOOK_FLAG, flag);
            if !self.attach(hook, self.get(private::WAITS + offset)) {
                self.pull(hook);
            }
        }
        let found = self
            .memory
            .compare_and_swap(flag + record::FLAG_GOAL, record::HOOKING, goal);
        self.leave(flag);
        found == record::HOOKING
    }

    /// Wakes the hook's goal, unless another hook has.
    fn pull(self, hook: u32) {
        let flag = self.load(hook + record::HOOK_FLAG);
        let goal = self.memory.swap(flag + record::FLAG_GOAL, record::WOKEN);
        if goal > record::HOOKING {
            self.push(goal);
        }
        self.leave(flag);
        self.free_record(hook);
    }

    fn leave(self, flag: u32) {
        if self.memory.fetch_add(flag + record::FLAG_USERS, u32::MAX) == 1 {
            self.free_record(flag);
        }
    }

    /// Binds `variable` and wakes its goals. Returns false if another core has bound it first.
    pub(crate) fn bind(self, variable: u32, term: u32) -> bool {
        let (cell, content) = (address(variable), self.through(variable, term));
        let mut waiter = loop {
            let first = self.load(cell);
            if !self.is_unbound(first) {
                return false;
            }
            if self.memory.compare_and_swap(cell, first, content) == first {
                break first;
            }
        };
        while waiter != 0 {
            let next = self.load(waiter + record::LINK);
            match self.load(waiter + record::KIND) {
                record::HOOK => self.pull(waiter),
                _ => self.push(waiter),
            }
            waiter = next;
        }
        true
    }
}
