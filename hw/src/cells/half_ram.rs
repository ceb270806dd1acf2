//! A RAM of 32-bit words that is 16 bits wide, like an iCE40's block RAM.
//!
//! Each access takes two cycles, the lower half first. In the second, its address must stay and
//! no other of its sort may start.

use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct HalfRam {
    pub clock: Signal<In, ClockReset>,
    /// Start a write.
    pub write: Signal<In, Bit>,
    /// The word to write. It must stay for both cycles.
    pub write_address: Signal<In, Bits<16>>,
    /// Sampled with `write`.
    pub write_data: Signal<In, Bits<32>>,
    /// Start a read.
    pub read: Signal<In, Bit>,
    /// The word to read. It must stay for both cycles.
    pub read_address: Signal<In, Bits<16>>,
    /// Whole once `reading` has fallen, and then held.
    pub read_data: Signal<Out, Bits<32>>,
    /// This is the second cycle of a write.
    pub writing: Signal<Out, Bit>,
    /// This is the second cycle of a read.
    pub reading: Signal<Out, Bit>,
    halves: Ram<16>,
    writes_upper: Register<Bit>,
    upper: Register<Bits<16>>,
    reads_upper: Register<Bit>,
    lower: Register<Bits<16>>,
    origin: Origin,
}

impl HalfRam {
    pub fn new(address_bits: u32) -> Self {
        Self {
            clock: Signal::default(),
            write: Signal::default(),
            write_address: Signal::default(),
            write_data: Signal::default(),
            read: Signal::default(),
            read_address: Signal::default(),
            read_data: Signal::default(),
            writing: Signal::default(),
            reading: Signal::default(),
            halves: Ram::new(address_bits + 1, &[]),
            writes_upper: Register::default(),
            upper: Register::default(),
            reads_upper: Register::default(),
            lower: Register::default(),
            origin: Origin::documented::<Self>(
                "RAM of 32-bit words, 16 bits wide. A write or a read takes two cycles.",
            ),
        }
    }
}

impl Logic for HalfRam {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, writes_upper, upper, reads_upper, lower);
        clock!(self, clock, halves);

        self.writes_upper.d.next = self.write.val();
        self.writing.next = self.writes_upper.q.val();
        self.halves.write.next = self.write.val() || self.writes_upper.q.val();
        self.halves.write_address.next = (bit_cast::<32, 16>(self.write_address.val()) << 1)
            .replace_bit(0, self.writes_upper.q.val());
        self.halves.write_data.next = self.write_data.val().get_bits::<16>(0);
        if self.writes_upper.q.val() {
            self.halves.write_data.next = self.upper.q.val();
        }
        if self.write.val() {
            self.upper.d.next = self.write_data.val().get_bits::<16>(16);
        }

        self.reads_upper.d.next = self.read.val();
        self.reading.next = self.reads_upper.q.val();
        self.halves.read.next = self.read.val() || self.reads_upper.q.val();
        self.halves.read_address.next = (bit_cast::<32, 16>(self.read_address.val()) << 1)
            .replace_bit(0, self.reads_upper.q.val());
        if self.reads_upper.q.val() {
            self.lower.d.next = self.halves.read_data.val();
        }
        self.read_data.next = (bit_cast::<32, 16>(self.halves.read_data.val()) << 16)
            | bit_cast::<32, 16>(self.lower.q.val());
    }
}
