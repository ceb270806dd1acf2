//! The firmware of the stochastic program, with policies.

#![no_std]
#![no_main]

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    ocube_firmware::model::run::<ocube_firmware::edition::WithPolicies>()
}
