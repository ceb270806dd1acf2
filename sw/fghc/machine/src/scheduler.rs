//! Goal stacks, stealing, and the end of a run.
//!
//! A thief does not touch its victim's stack. It sets its bit in `IDLE` and spins on its mailbox,
//! and a core with goals to spare posts the oldest there. So pushing and popping need no atomic
//! operation, and waiting makes no bus traffic. A bit is cleared only by a busy core, so once all
//! are set no goal can ever run again.

use crate::code;
use crate::layout::{boot, private, record, shared};
use crate::{Core, Memory, Running, Stopped};

impl<M: Memory> Core<M> {
    fn sentinel(self) -> u32 {
        self.base + private::SENTINEL
    }

    pub(crate) fn push(self, goal: u32) {
        let newest = self.get(private::NEWEST_GOAL);
        self.store(goal + record::LINK, newest);
        self.store(newest + record::NEWER, goal);
        self.set(private::NEWEST_GOAL, goal);
    }

    /// Puts the next goal's arguments in the registers, and returns the address of its call.
    #[inline(always)]
    pub(crate) fn next_goal(self) -> Running<u32> {
        let goal = self.get(private::NEWEST_GOAL);
        if goal == self.sentinel() {
            return self.run_out_of_goals();
        }
        self.set(private::NEWEST_GOAL, self.load(goal + record::LINK));
        Ok(self.unpack(goal))
    }

    #[inline(always)]
    fn unpack(self, goal: u32) -> u32 {
        let call = self.load(goal + record::KIND);
        let mut from = goal + record::ARGUMENTS;
        let mut to = self.base + private::REGISTERS;
        let end = from + code::a(self.load(call));
        while from != end {
            self.store(to, self.load(from));
            (from, to) = (from + 4, to + 4);
        }
        self.free_record(goal);
        call
    }

    /// A stolen record is read once, so its blocks need be neither shared nor written back.
    fn unpack_and_purge(self, goal: u32) -> u32 {
        let call = self.memory.exclusive_read(goal + record::KIND);
        let bytes = code::a(self.load(call));
        for offset in (0..bytes).step_by(4) {
            let from = goal + record::ARGUMENTS + offset;
            let argument = match offset + 4 == bytes {
                true => self.memory.read_purge(from),
                false => self.memory.exclusive_read(from),
            };
            self.set_register(offset, argument);
        }
        self.memory.direct_write(goal + record::KIND, record::FREE);
        self.free_record(goal);
        call
    }

    #[inline(never)]
    fn run_out_of_goals(self) -> Running<u32> {
        let own = 1 << self.get(private::NUMBER);
        let all = (1 << self.load(boot::CORES)) - 1;
        if self.memory.fetch_or(shared::IDLE, own) | own == all {
            self.memory.fetch_or(shared::CONTROL, shared::STOP);
        }
        self.await_goal()
    }

    /// For a core whose bit in `IDLE` has been set.
    #[inline(never)]
    pub(crate) fn await_goal(self) -> Running<u32> {
        let goal = loop {
            self.memory.at_rest(0);
            if self.load(shared::CONTROL) != 0 {
                self.obey_control(0)?;
            }
            match self.get(private::MAILBOX) {
                0 => self.memory.spin(),
                goal => break goal,
            }
        };
        self.set(private::MAILBOX, 0);
        self.count(private::STEALS, 1);
        Ok(match self.load(boot::CACHE_COMMANDS) {
            0 => self.unpack(goal),
            _ => self.unpack_and_purge(goal),
        })
    }

    /// Attends to the other cores, before trying the goal that `call` made.
    #[inline(always)]
    pub(crate) fn between_reductions(self, call: u32) -> Running {
        self.memory.at_rest(call);
        if self.load(shared::CONTROL) != 0 {
            self.obey_control(call)?;
        }
        if self.get(private::NEWEST_GOAL) != self.sentinel() && self.load(shared::IDLE) != 0 {
            self.give_oldest_goal();
        }
        Ok(())
    }

    /// `call` made the goal in the registers, or is 0.
    #[cold]
    #[inline(never)]
    fn obey_control(self, call: u32) -> Running {
        // A core that slept through the end of one collection may find the next already called for.
        loop {
            match self.load(shared::CONTROL) {
                0 => return Ok(()),
                shared::COLLECT => self.stop_for_collection(call)?,
                _ => return Err(Stopped),
            }
        }
    }

    #[inline(never)]
    fn give_oldest_goal(self) {
        let idle = self.load(shared::IDLE);
        let bit = idle & idle.wrapping_neg();
        if bit == 0 || self.memory.fetch_and(shared::IDLE, !bit) & bit == 0 {
            return;
        }
        let oldest = self.load(self.sentinel() + record::NEWER);
        if oldest == self.get(private::NEWEST_GOAL) {
            self.set(private::NEWEST_GOAL, self.sentinel());
        } else {
            let next = self.load(oldest + record::NEWER);
            self.store(next + record::LINK, self.sentinel());
            self.store(self.sentinel() + record::NEWER, next);
        }
        let thief = self.core(bit.trailing_zeros());
        thief.set(private::MAILBOX, oldest);
    }

    pub(crate) fn core(self, number: u32) -> Self {
        Self::numbered(self.memory, number)
    }
}
