//! The firmware of concurrent Simula, for a machine whose processors may die.

#![no_std]
#![no_main]

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    ocube_firmware::simula::run::<ocube_firmware::edition::Surviving>()
}
