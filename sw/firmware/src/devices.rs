//! The node's device words, as `docs/processor.md` maps them.

use core::arch::asm;
use ocube_runtime::Class;

const BASE: usize = 0xf000_0000;

#[derive(Clone, Copy)]
pub struct Word(usize);

pub const CONSOLE: Word = Word(0);
const HALT: Word = Word(1);
pub const NODE: Word = Word(2);
pub const NODES: Word = Word(3);
pub const EVENTS: Word = Word(4);
pub const ANSWER: Word = Word(6);
pub const TRACE: Word = Word(7);
pub const DISK_OUT: Word = Word(24);
pub const DISK_IN: Word = Word(25);
pub const DISK_STATUS: Word = Word(26);
pub const RECOVERY: Word = Word(29);

/// The bits of [`EVENTS`]. The second class's are the next ones up.
pub const HAS_PART: u32 = 1;
pub const CAN_SEND: u32 = 4;
pub const POLL: u32 = 16;
pub const SWEEP: u32 = 32;

#[derive(Clone, Copy)]
pub enum Dma {
    Address,
    Destination,
    Count,
    Ring,
    Head,
    Tail,
}

impl Dma {
    pub fn of(self, class: Class) -> Word {
        Word(8 * (1 + class as usize) + self as usize)
    }
}

/// Assembly, not volatile access, so that the compiler orders all of memory around them.
impl Word {
    pub fn read(self) -> u32 {
        let value;
        // SAFETY: the address is a device's, and reading changes nothing.
        unsafe { asm!("lw {}, 0({})", out(reg) value, in(reg) BASE + 4 * self.0, options(nostack)) }
        value
    }

    pub fn write(self, value: u32) {
        // SAFETY: the address is a device's. Only a ring is written by one, and its owner expects it.
        unsafe { asm!("sw {}, 0({})", in(reg) value, in(reg) BASE + 4 * self.0, options(nostack)) }
    }

    pub fn point_at<T: ?Sized>(self, target: *const T) {
        self.write(target.expose_provenance() as u32);
    }
}

pub fn cycles() -> u64 {
    loop {
        let (high, low, again): (u32, u32, u32);
        // SAFETY: it only reads the counter.
        unsafe {
            asm!("rdcycleh {}", "rdcycle {}", "rdcycleh {}", out(reg) high, out(reg) low, out(reg) again);
        }
        if high == again {
            return u64::from(high) << 32 | u64::from(low);
        }
    }
}

pub fn halt(status: u32) -> ! {
    loop {
        HALT.write(status);
    }
}
