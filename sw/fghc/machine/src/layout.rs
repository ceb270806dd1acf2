//! Where everything is in memory. Addresses and offsets count bytes.
//!
//! In order: boot parameters, shared words, firmware, bytecode, an area for each core, records,
//! and the heap's two semispaces. The first two are low enough for one RV32 instruction to reach.

/// The firmware's first instruction. `link.ld` repeats this and [`CODE`].
pub const FIRMWARE: u32 = 0x400;
pub const CODE: u32 = 0x4000;

/// No cache block is larger, so words this far apart never share one.
pub const LARGEST_BLOCK: u32 = 64;
pub const MOST_CORES: u32 = 16;
pub const MOST_ARGUMENTS: u32 = 31;
pub const MOST_REGISTERS: u32 = 256;
/// The variables that one goal may wait for.
pub const MOST_WAITS: u32 = 32;
pub const PAGE_BYTES: u32 = 512;
/// A core takes so many records from the pool at once.
pub const RECORD_BATCH: u32 = 8;

/// Written by the host, and constant during a run.
pub mod boot {
    /// The address of core 0's private words.
    pub const FIRST_CORE: u32 = 0x40;
    pub const CORE_BYTES: u32 = 0x44;
    pub const CORES: u32 = 0x48;
    /// The call, without arguments, with which core 0 starts.
    pub const START: u32 = 0x4c;
    pub const MRB: u32 = 0x50;
    pub const CACHE_COMMANDS: u32 = 0x54;
    pub const BLOCK_BYTES: u32 = 0x58;
    pub const WALK_BYTES: u32 = 0x5c;
    pub const HEAP: u32 = 0x60;
    pub const SEMISPACE_BYTES: u32 = 0x64;
    /// The bytes of a semispace that are kept back, so that every core can finish its reduction.
    pub const HEAP_RESERVE: u32 = 0x68;
    pub const RECORDS: u32 = 0x6c;
    pub const RECORD_BYTES: u32 = 0x70;
    pub const RECORD_COUNT: u32 = 0x74;
    /// The records that are kept back for the same purpose.
    pub const RECORD_RESERVE: u32 = 0x78;
}

/// Words that several cores write, grouped into blocks by who reads them.
pub mod shared {
    /// Holds [`STOP`] and [`COLLECT`]. Every core reads it before each reduction.
    pub const CONTROL: u32 = 0x80;
    pub const STOP: u32 = 1;
    pub const COLLECT: u32 = 2;
    pub const COLLECTIONS: u32 = 0x84;
    /// The start of the semispace in use.
    pub const SEMISPACE: u32 = 0x88;
    /// The address of the private words of the first core to fail, or 0.
    pub const FAILED_CORE: u32 = 0x8c;

    /// A bit for each core that is asking for a goal.
    pub const IDLE: u32 = 0xc0;

    pub const NEXT_PAGE: u32 = 0x100;

    pub const POOL_LOCK: u32 = 0x140;
    /// A list of the free records that the last collection found.
    pub const POOL: u32 = 0x144;
    /// The first record that has never been used.
    pub const NEXT_RECORD: u32 = 0x148;
    pub const RECORDS_TAKEN: u32 = 0x14c;

    pub const PRINT_LOCK: u32 = 0x180;

    /// The number of cores that have stopped for a collection.
    pub const ARRIVED: u32 = 0x1c0;
    /// 64 bits, low word first.
    pub const COPIED_WORDS: u32 = 0x1c4;
}

/// Offsets in a core's area. The firmware's stack grows down from offset 0.
pub mod private {
    pub const STACK_BYTES: u32 = 512;

    /// A stolen goal arrives here. It is the only word that another core writes outside a collection.
    pub const MAILBOX: u32 = 0;

    pub const NEWEST_GOAL: u32 = 0x40;
    /// The header of a record that lies beneath the oldest goal.
    pub const SENTINEL: u32 = 0x44;
    pub const REDUCTIONS: u32 = 0x50;
    pub const FREED_WORDS: u32 = 0x54;
    pub const WAIT_BYTES: u32 = 0x58;
    pub const FREE_RECORDS: u32 = 0x5c;
    pub const PAGE_NEXT: u32 = 0x60;
    pub const PAGE_END: u32 = 0x64;
    pub const STORAGE_WORDS: u32 = 0x68;
    pub const SUSPENSIONS: u32 = 0x6c;
    pub const STEALS: u32 = 0x70;
    pub const NUMBER: u32 = 0x74;
    /// Whether a test has met an unbound variable since the last `NEGATE`.
    pub const UNDECIDED: u32 = 0x78;
    /// During a collection: the call whose arguments are in the registers, or 0.
    pub const STOPPED_CALL: u32 = 0x7c;
    pub const FAULT: u32 = 0x80;
    pub const FAULT_PLACE: u32 = 0x84;
    pub const FAULT_LEFT: u32 = 0x88;
    pub const FAULT_RIGHT: u32 = 0x8c;
    /// The list of free cells of `n` bytes starts at `FREE_LISTS + n`. Each cell's first word is the link.
    pub const FREE_LISTS: u32 = 0x90;
    /// The cells of the variables that the current goal needs.
    pub const WAITS: u32 = 0x140;
    pub const REGISTERS: u32 = WAITS + 4 * super::MOST_WAITS;
    /// The stack for walking terms, of `boot::WALK_BYTES`.
    pub const WALK: u32 = REGISTERS + 4 * super::MOST_REGISTERS;
}

/// Offsets in a record. Goals, hooks and flags all have one size, so the collector can sweep them.
pub mod record {
    /// [`FREE`], [`HOOK`], [`FLAG`], or for a goal the address of the instruction that called it.
    pub const KIND: u32 = 0;
    pub const FREE: u32 = 0;
    pub const HOOK: u32 = 1;
    pub const FLAG: u32 = 2;

    /// The next record on a free list, down a goal stack, or waiting for the same variable.
    pub const LINK: u32 = 4;
    /// In a goal: the next one up the stack.
    pub const NEWER: u32 = 8;
    pub const ARGUMENTS: u32 = 12;

    /// In a hook: the flag of the goal that it wakes.
    pub const HOOK_FLAG: u32 = 8;

    /// In a flag: the goal, [`HOOKING`] or [`WOKEN`].
    pub const FLAG_GOAL: u32 = 4;
    pub const WOKEN: u32 = 0;
    pub const HOOKING: u32 = 1;
    /// In a flag: how many hooks and cores still refer to it.
    pub const FLAG_USERS: u32 = 8;

    pub fn is_goal(kind: u32) -> bool {
        kind > FLAG
    }
}
