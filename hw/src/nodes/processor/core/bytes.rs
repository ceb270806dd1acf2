//! Takes a byte or a half word out of a word of memory, and puts one into it.

use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Bytes {
    /// The `funct3` of a load or a store.
    pub form: Signal<In, Bits<3>>,
    /// The low bits of its address.
    pub place: Signal<In, Bits<2>>,
    /// The word of memory that holds that address.
    pub word: Signal<In, Bits<32>>,
    /// The register that a store takes its bytes from.
    pub value: Signal<In, Bits<32>>,
    /// The address is not a multiple of the size.
    pub is_misaligned: Signal<Out, Bit>,
    /// What a load gives, extended to a word.
    pub loaded: Signal<Out, Bits<32>>,
    /// `word`, with `value` stored in it.
    pub merged: Signal<Out, Bits<32>>,
    /// The addressed byte, and the addressed half or the lower half of a whole word.
    byte: Signal<Local, Bits<8>>,
    half: Signal<Local, Bits<16>>,
    sign: Signal<Local, Bits<32>>,
    /// `value` in every place that it could go, and the place that it does.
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
            byte: Signal::default(),
            half: Signal::default(),
            sign: Signal::default(),
            spread: Signal::default(),
            mask: Signal::default(),
            origin: Origin::documented::<Self>("Aligns the bytes of loads and stores."),
        }
    }
}

impl Logic for Bytes {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        self.half.next = self.word.val().get_bits::<16>(0);
        if self.place.val().get_bit(1) {
            self.half.next = self.word.val().get_bits::<16>(16);
        }
        self.byte.next = self.half.val().get_bits::<8>(0);
        if self.place.val().get_bit(0) {
            self.byte.next = self.half.val().get_bits::<8>(8);
        }
        self.sign.next = 0.into();
        if !self.form.val().get_bit(2)
            && ((self.form.val().get_bit(0) && self.half.val().get_bit(15))
                || (!self.form.val().get_bit(0) && self.byte.val().get_bit(7)))
        {
            self.sign.next = 0xffff_ffff_u64.into();
        }

        // A misaligned transfer traps, so the low bits of every size can come the same way.
        self.loaded.next = bit_cast::<32, 8>(self.byte.val());
        if self.form.val().get_bit(1) {
            self.is_misaligned.next = self.place.val().any();
            self.loaded.next = self.loaded.val()
                | (self.word.val() & 0xffff_0000_u64)
                | bit_cast::<32, 16>(self.half.val() & 0xff00);
            self.spread.next = self.value.val();
            self.mask.next = 0xffff_ffff_u64.into();
        } else if self.form.val().get_bit(0) {
            self.is_misaligned.next = self.place.val().get_bit(0);
            self.loaded.next = self.loaded.val()
                | (self.sign.val() << 16)
                | bit_cast::<32, 16>(self.half.val() & 0xff00);
            self.spread.next = (self.value.val() << 16) | (self.value.val() & 0xffff);
            self.mask.next = 0xffff.into();
            if self.place.val().get_bit(1) {
                self.mask.next = 0xffff_0000_u64.into();
            }
        } else {
            self.is_misaligned.next = false;
            self.loaded.next = self.loaded.val() | (self.sign.val() << 8);
            self.spread.next = self.value.val() & 0xff;
            self.spread.next = self.spread.val() | (self.spread.val() << 8);
            self.spread.next = self.spread.val() | (self.spread.val() << 16);
            self.mask.next = bits::<32>(0xff) << (bit_cast::<5, 2>(self.place.val()) << 3);
        }
        self.merged.next =
            (self.word.val() & !self.mask.val()) | (self.spread.val() & self.mask.val());
    }
}
