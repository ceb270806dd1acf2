//! The interpreter of Flat GHC on a cluster: its first instructions, and memory as the cores see it.

#![no_std]
#![no_main]

use core::arch::{asm, global_asm};
use core::ptr::with_exposed_provenance_mut;
use ocube_fghc_machine::Memory;
use ocube_fghc_machine::layout::boot;

const CONSOLE: u32 = 0xF000_0000;
const HALT: u32 = 0xF000_0004;

// Each core's stack grows down from its private words.
global_asm!(
    ".section .text.start, \"ax\"",
    ".option push",
    ".option arch, +m",
    ".global _start",
    "_start: csrr a0, mhartid",
    "lw sp, {first_core}(zero)",
    "lw t0, {core_bytes}(zero)",
    "mul t0, t0, a0",
    "add sp, sp, t0",
    "j {main}",
    ".option pop",
    first_core = const boot::FIRST_CORE,
    core_bytes = const boot::CORE_BYTES,
    main = sym main,
);

extern "C" fn main(core: u32) -> ! {
    ocube_fghc_machine::run(Bus, core);
    halt(0)
}

fn halt(status: u32) -> ! {
    loop {
        Bus.store(HALT, status);
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    halt(1)
}

/// The hardware is sequentially consistent, and the compiler keeps volatile accesses and assembly
/// in order, so there are no fences.
#[derive(Clone, Copy)]
struct Bus;

/// The only target with RV32A also has compressed instructions, which the cores lack.
macro_rules! atomic {
    ($($name:ident $instruction:literal),*) => {$(
        fn $name(self, address: u32, word: u32) -> u32 {
            let old;
            unsafe {
                asm!(
                    ".option push",
                    ".option arch, +a",
                    concat!($instruction, " {}, {}, ({})"),
                    ".option pop",
                    lateout(reg) old, in(reg) word, in(reg) address,
                    options(nostack),
                );
            }
            old
        }
    )*};
}

// SAFETY, for every access: the interpreter uses only aligned addresses within the layout, which
// keeps them apart from the firmware and its stacks.
impl Memory for Bus {
    fn load(self, address: u32) -> u32 {
        unsafe { with_exposed_provenance_mut::<u32>(address as usize).read_volatile() }
    }

    fn store(self, address: u32, word: u32) {
        unsafe { with_exposed_provenance_mut::<u32>(address as usize).write_volatile(word) }
    }

    fn compare_and_swap(self, address: u32, expected: u32, word: u32) -> u32 {
        let old;
        unsafe {
            asm!(
                ".option push",
                ".option arch, +a",
                "1: lr.w {old}, ({address})",
                "bne {old}, {expected}, 2f",
                "sc.w {failed}, {word}, ({address})",
                "bnez {failed}, 1b",
                "2:",
                ".option pop",
                old = out(reg) old,
                failed = out(reg) _,
                address = in(reg) address,
                expected = in(reg) expected,
                word = in(reg) word,
                options(nostack),
            );
        }
        old
    }

    atomic!(swap "amoswap.w", fetch_add "amoadd.w", fetch_and "amoand.w", fetch_or "amoor.w");

    fn direct_write(self, address: u32, word: u32) {
        unsafe {
            asm!(".insn s 0x2b, 2, {}, 0({})", in(reg) word, in(reg) address, options(nostack))
        }
    }

    fn read_purge(self, address: u32) -> u32 {
        let word;
        unsafe {
            asm!(".insn i 0x0b, 2, {}, 0({})", lateout(reg) word, in(reg) address, options(nostack))
        }
        word
    }

    fn exclusive_read(self, address: u32) -> u32 {
        let word;
        unsafe {
            asm!(".insn i 0x0b, 3, {}, 0({})", lateout(reg) word, in(reg) address, options(nostack))
        }
        word
    }

    fn print(self, byte: u8) {
        self.store(CONSOLE, byte.into());
    }
}
