//! Takes a byte or a half word out of a word of memory, and puts one into it.

use ocube_netlist::prelude::*;

#[derive(LogicBlock)]
pub struct Bytes {
    /// The `funct3` of a load or a store, and the end of its address.
    pub form: Signal<In, Bits<3>>,
    pub place: Signal<In, Bits<2>>,
    pub word: Signal<In, Bits<32>>,
    pub value: Signal<In, Bits<32>>,
    pub is_misaligned: Signal<Out, Bit>,
    pub loaded: Signal<Out, Bits<32>>,
    /// `word`, with `value` stored in it.
    pub merged: Signal<Out, Bits<32>>,
    half: Signal<Local, Bits<16>>,
    part: Signal<Local, Bits<32>>,
    spread: Signal<Local, Bits<32>>,
    mask: Signal<Local, Bits<32>>,
    origin: Origin,
}

impl Default for Bytes {
    fn default() -> Self {
        Self {
            form: Signal::default(),
            place: Signal::default(),
            word: Signal::default(),
            value: Signal::default(),
            is_misaligned: Signal::default(),
            loaded: Signal::default(),
            merged: Signal::default(),
            half: Signal::default(),
            part: Signal::default(),
            spread: Signal::default(),
            mask: Signal::default(),
            origin: Origin::of::<Self>("Aligns the bytes of loads and stores."),
        }
    }
}

impl Logic for Bytes {
    #[hdl_gen]
    fn update(&mut self) {
        self.half.next = self.word.val().get_bits::<16>(0);
        self.mask.next = 0xffff.into();
        if self.place.val().get_bit(1) {
            self.half.next = self.word.val().get_bits::<16>(16);
            self.mask.next = 0xffff_0000_u64.into();
        }
        if self.form.val().get_bit(1) {
            self.is_misaligned.next = self.place.val().any();
            self.part.next = 0.into();
            self.spread.next = self.value.val();
            self.loaded.next = self.word.val();
            self.merged.next = self.spread.val();
        } else {
            if self.form.val().get_bit(0) {
                self.is_misaligned.next = self.place.val().get_bit(0);
                self.part.next = bit_cast::<32, 16>(self.half.val());
                if self.half.val().get_bit(15) && !self.form.val().get_bit(2) {
                    self.part.next = self.part.val() | 0xffff_0000_u64;
                }
                self.spread.next = (self.value.val() << 16) | (self.value.val() & 0xffff);
            } else {
                self.is_misaligned.next = false;
                if self.place.val().get_bit(0) {
                    self.part.next = bit_cast::<32, 16>(self.half.val() >> 8);
                    self.mask.next = self.mask.val() & 0xff00_ff00_u64;
                } else {
                    self.part.next = bit_cast::<32, 16>(self.half.val() & 0xff);
                    self.mask.next = self.mask.val() & 0x00ff_00ff;
                }
                if self.part.val().get_bit(7) && !self.form.val().get_bit(2) {
                    self.part.next = self.part.val() | 0xffff_ff00_u64;
                }
                self.spread.next = self.value.val() & 0xff;
                self.spread.next = self.spread.val() | (self.spread.val() << 8);
                self.spread.next = self.spread.val() | (self.spread.val() << 16);
            }
            self.loaded.next = self.part.val();
            self.merged.next =
                (self.word.val() & !self.mask.val()) | (self.spread.val() & self.mask.val());
        }
    }
}
