//! Reverses the order of a word's bits, which takes only wires.

use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Mirror {
    /// Any word.
    pub word: Signal<In, Bits<32>>,
    /// Bit `i` is bit `31 - i` of `word`.
    pub image: Signal<Out, Bits<32>>,
    /// The word with the order of these parts reversed.
    halves: Signal<Local, Bits<32>>,
    bytes: Signal<Local, Bits<32>>,
    nibbles: Signal<Local, Bits<32>>,
    pairs: Signal<Local, Bits<32>>,
    origin: Origin,
}

impl Default for Mirror {
    fn default() -> Self {
        Self {
            word: Signal::default(),
            image: Signal::default(),
            halves: Signal::default(),
            bytes: Signal::default(),
            nibbles: Signal::default(),
            pairs: Signal::default(),
            origin: Origin::documented::<Self>("Reverses the order of a word's bits."),
        }
    }
}

impl Logic for Mirror {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        self.halves.next = (self.word.val() >> 16) | (self.word.val() << 16);
        self.bytes.next =
            ((self.halves.val() >> 8) & 0x00ff_00ff) | ((self.halves.val() & 0x00ff_00ff) << 8);
        self.nibbles.next =
            ((self.bytes.val() >> 4) & 0x0f0f_0f0f) | ((self.bytes.val() & 0x0f0f_0f0f) << 4);
        self.pairs.next =
            ((self.nibbles.val() >> 2) & 0x3333_3333) | ((self.nibbles.val() & 0x3333_3333) << 2);
        self.image.next =
            ((self.pairs.val() >> 1) & 0x5555_5555) | ((self.pairs.val() & 0x5555_5555) << 1);
    }
}
