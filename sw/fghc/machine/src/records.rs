//! Records for goals and suspensions: each core's free list, and the pool that refills it.

use crate::layout::{RECORD_BATCH, boot, private, record, shared};
use crate::{Core, Memory};

impl<M: Memory> Core<M> {
    /// Like a heap cell, it comes from a reserve if need be.
    #[inline(always)]
    pub(crate) fn new_record(self, kind: u32) -> u32 {
        let mut new = self.get(private::FREE_RECORDS);
        if new == 0 {
            new = self.take_batch();
        }
        self.set(private::FREE_RECORDS, self.load(new + record::LINK));
        self.store(new + record::KIND, kind);
        new
    }

    pub(crate) fn free_record(self, old: u32) {
        self.store(old + record::KIND, record::FREE);
        self.store(old + record::LINK, self.get(private::FREE_RECORDS));
        self.set(private::FREE_RECORDS, old);
    }

    /// Returns a list of free records.
    #[cold]
    #[inline(never)]
    fn take_batch(self) -> u32 {
        self.lock(shared::POOL_LOCK);
        let mut batch = 0;
        for _ in 0..RECORD_BATCH {
            let mut free = self.load(shared::POOL);
            if free == 0 {
                free = self.load(shared::NEXT_RECORD);
                self.store(shared::NEXT_RECORD, free + self.load(boot::RECORD_BYTES));
            } else {
                self.store(shared::POOL, self.load(free + record::LINK));
            }
            self.store(free + record::LINK, batch);
            batch = free;
        }
        let taken = self.load(shared::RECORDS_TAKEN) + RECORD_BATCH;
        self.store(shared::RECORDS_TAKEN, taken);
        self.unlock(shared::POOL_LOCK);
        if taken > self.usable_records() {
            self.memory.fetch_or(shared::CONTROL, shared::COLLECT);
        }
        batch
    }

    pub(crate) fn usable_records(self) -> u32 {
        self.load(boot::RECORD_COUNT) - self.load(boot::RECORD_RESERVE)
    }
}
