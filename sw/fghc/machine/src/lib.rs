//! The parallel interpreter of Flat GHC. Every core calls [`run`] on one shared [`Memory`].
//!
//! All lasting state is in that memory, where [`layout`] says, so a host can read it at any time.
//! Nothing recurses. This crate serves `ocube` and has no stable interface.

#![no_std]

mod arithmetic;
pub mod code;
mod collector;
mod execute;
mod heap;
pub mod layout;
mod print;
mod records;
mod scheduler;
mod suspension;
pub mod term;
mod unify;
mod walk;

use layout::{boot, private, shared};

/// Sequentially consistent words at byte addresses, as one core sees them.
/// The atomic operations return the old word.
pub trait Memory: Copy {
    fn load(self, address: u32) -> u32;
    fn store(self, address: u32, word: u32);
    fn compare_and_swap(self, address: u32, expected: u32, word: u32) -> u32;
    fn swap(self, address: u32, word: u32) -> u32;
    fn fetch_add(self, address: u32, word: u32) -> u32;
    fn fetch_and(self, address: u32, word: u32) -> u32;
    fn fetch_or(self, address: u32, word: u32) -> u32;

    /// A store that, at a block's first word, zeroes the block instead of fetching it.
    fn direct_write(self, address: u32, word: u32);
    /// A load after which the block's words are undefined.
    fn read_purge(self, address: u32) -> u32;
    /// A read-purge at a block's last word, and elsewhere a load that takes the only copy.
    fn exclusive_read(self, address: u32) -> u32;

    fn print(self, byte: u8);

    /// The core is between reductions, and its registers hold the arguments of `call`, or nothing if that is 0.
    fn at_rest(self, _call: u32) {}

    /// Called on each turn of a loop that waits for another core.
    fn spin(self) {}

    /// Tests turn rule 3 of the MRB off, to show that their tracer notices.
    fn inherits_black(self) -> bool {
        true
    }
}

/// Why a run failed. The failing core leaves it in [`private::FAULT`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    NoClause = 1,
    Mismatch,
    Overflow,
    DivisionByZero,
    Cyclic,
    TooDeep,
    TooManyWaits,
    HeapFull,
    RecordsFull,
}

impl Fault {
    pub fn from_word(word: u32) -> Option<Self> {
        use Fault::*;
        [
            NoClause,
            Mismatch,
            Overflow,
            DivisionByZero,
            Cyclic,
            TooDeep,
            TooManyWaits,
            HeapFull,
            RecordsFull,
        ]
        .into_iter()
        .find(|&fault| fault as u32 == word)
    }
}

/// The run is over, whether it failed or finished.
struct Stopped;

type Running<T = ()> = Result<T, Stopped>;

/// It is passed by value, so that `base` stays in a machine register.
#[derive(Clone, Copy)]
struct Core<M> {
    memory: M,
    /// The address of its [`private`] words.
    base: u32,
}

/// Runs core `number` until no goal can run or some core has failed.
pub fn run(memory: impl Memory, number: u32) {
    let core = Core::numbered(memory, number);
    core.set(private::NUMBER, number);
    core.set(private::NEWEST_GOAL, core.base + private::SENTINEL);
    let Err(Stopped) = core.execute();
}

impl<M: Memory> Core<M> {
    fn numbered(memory: M, number: u32) -> Self {
        let base = memory.load(boot::FIRST_CORE) + number * memory.load(boot::CORE_BYTES);
        Self { memory, base }
    }

    fn load(self, address: u32) -> u32 {
        self.memory.load(address)
    }

    fn store(self, address: u32, word: u32) {
        self.memory.store(address, word);
    }

    /// Reads one of this core's private words.
    fn get(self, offset: u32) -> u32 {
        self.load(self.base + offset)
    }

    fn set(self, offset: u32, word: u32) {
        self.store(self.base + offset, word);
    }

    fn count(self, offset: u32, amount: u32) {
        self.set(offset, self.get(offset).wrapping_add(amount));
    }

    /// `offset` is four times the register's number.
    fn register(self, offset: u32) -> u32 {
        self.load(self.base + offset + private::REGISTERS)
    }

    fn set_register(self, offset: u32, term: u32) {
        self.store(self.base + offset + private::REGISTERS, term);
    }

    fn lock(self, lock: u32) {
        while self.memory.swap(lock, 1) != 0 {
            while self.load(lock) != 0 {
                self.memory.spin();
            }
        }
    }

    fn unlock(self, lock: u32) {
        self.store(lock, 0);
    }

    /// Stops every core. `place` is the instruction or call to blame. The first fault is the one reported.
    #[cold]
    #[inline(never)]
    fn fail(self, fault: Fault, place: u32, left: u32, right: u32) -> Stopped {
        self.set(private::FAULT, fault as u32);
        self.set(private::FAULT_PLACE, place);
        self.set(private::FAULT_LEFT, left);
        self.set(private::FAULT_RIGHT, right);
        self.memory
            .compare_and_swap(shared::FAILED_CORE, 0, self.base);
        self.memory.fetch_or(shared::CONTROL, shared::STOP);
        Stopped
    }
}
