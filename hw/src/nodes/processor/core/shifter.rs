//! A barrel shifter. It shifts left by shifting a mirror image right, to need only one barrel.

use super::mirror::Mirror;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Shifter {
    /// The word to shift.
    pub word: Signal<In, Bits<32>>,
    /// By how many bits.
    pub distance: Signal<In, Bits<5>>,
    /// Shift left.
    pub goes_left: Signal<In, Bit>,
    /// Shift right.
    pub goes_right: Signal<In, Bit>,
    /// Fill with ones, as an arithmetic shift of a negative word does.
    pub brings_in_ones: Signal<In, Bit>,
    /// The result, or zero if neither direction is chosen.
    pub shifted: Signal<Out, Bits<32>>,
    inward: Mirror,
    outward: Mirror,
    fill: Signal<Local, Bits<32>>,
    barrel: Signal<Local, Bits<32>>,
    origin: Origin,
}

impl Default for Shifter {
    fn default() -> Self {
        Self {
            word: Signal::default(),
            distance: Signal::default(),
            goes_left: Signal::default(),
            goes_right: Signal::default(),
            brings_in_ones: Signal::default(),
            shifted: Signal::default(),
            inward: Mirror::default(),
            outward: Mirror::default(),
            fill: Signal::default(),
            barrel: Signal::default(),
            origin: Origin::documented::<Self>("A barrel shifter for both directions."),
        }
    }
}

impl Logic for Shifter {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        self.inward.word.next = self.word.val();
        self.barrel.next = self.word.val();
        if self.goes_left.val() {
            self.barrel.next = self.inward.image.val();
        }
        self.fill.next = 0.into();
        if self.brings_in_ones.val() {
            self.fill.next = 0xffff_ffff_u64.into();
        }
        if self.distance.val().get_bit(0) {
            self.barrel.next = (self.fill.val() << 31) | (self.barrel.val() >> 1);
        }
        if self.distance.val().get_bit(1) {
            self.barrel.next = (self.fill.val() << 30) | (self.barrel.val() >> 2);
        }
        if self.distance.val().get_bit(2) {
            self.barrel.next = (self.fill.val() << 28) | (self.barrel.val() >> 4);
        }
        if self.distance.val().get_bit(3) {
            self.barrel.next = (self.fill.val() << 24) | (self.barrel.val() >> 8);
        }
        if self.distance.val().get_bit(4) {
            self.barrel.next = (self.fill.val() << 16) | (self.barrel.val() >> 16);
        }
        self.outward.word.next = self.barrel.val();
        self.shifted.next = 0.into();
        if self.goes_left.val() {
            self.shifted.next = self.outward.image.val();
        }
        if self.goes_right.val() {
            self.shifted.next = self.shifted.val() | self.barrel.val();
        }
    }
}
