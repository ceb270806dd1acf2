//! Delays wide data by a number of cycles, in a RAM if that is more than one. Idle, it is still.

use crate::cells::{Delay, FlitRam, repeated, signals};

use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct WordDelay {
    pub clock: Signal<In, ClockReset>,
    /// `early` holds something.
    pub valid: Signal<In, Bit>,
    /// The words.
    pub early: Vec<Signal<In, Bits<32>>>,
    /// Those that were valid so many cycles ago. At other times, anything.
    pub late: Vec<Signal<Out, Bits<32>>>,
    /// It has one of these two, unless there is no delay.
    word: Vec<Register<Bits<32>>>,
    ram_: Vec<FlitRam>,
    /// `valid`, in time to read the RAM.
    due: Delay,
    written: Register<Bits<32>>,
    fetched: Register<Bits<32>>,
    origin: Origin,
}

impl WordDelay {
    pub fn new(widths: &[u32], cycles: u32) -> Self {
        let registers = widths.iter().filter(|_| cycles == 1);
        let masks = Vec::from_iter(widths.iter().copied().map(mask));
        let address_bits = width_of(cycles.saturating_sub(1));
        Self {
            clock: Signal::default(),
            valid: Signal::default(),
            early: signals(widths.len()),
            late: signals(widths.len()),
            word: registers.map(|&width| Register::narrow(width, 0)).collect(),
            ram_: repeated((cycles > 1).into(), || FlitRam::new(address_bits, &masks)),
            due: Delay::new(1, cycles.saturating_sub(1)),
            written: Register::narrow(address_bits, 0),
            fetched: Register::narrow(address_bits, 0),
            origin: Origin::documented::<Self>("A delay line for a flit's words."),
        }
    }
}

impl Logic for WordDelay {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, written, fetched);
        clock!(self, clock, due);
        self.due.early.next = bits::<32>(0).replace_bit(0, self.valid.val());
        if self.valid.val() {
            self.written.d.next = self.written.q.val() + 1;
        }
        if self.due.late.val().get_bit(0) {
            self.fetched.d.next = self.fetched.q.val() + 1;
        }

        for w in 0..self.late.len() {
            self.late[w].next = self.early[w].val();
        }
        for w in 0..self.word.len() {
            self.word[w].clock.next = self.clock.val();
            self.word[w].d.next = self.word[w].q.val();
            if self.valid.val() {
                self.word[w].d.next = self.early[w].val();
            }
            self.late[w].next = self.word[w].q.val();
        }
        for r in 0..self.ram_.len() {
            self.ram_[r].clock.next = self.clock.val();
            self.ram_[r].write.next = self.valid.val();
            self.ram_[r].write_address.next = self.written.q.val();
            self.ram_[r].read.next = self.due.late.val().get_bit(0);
            self.ram_[r].read_address.next = self.fetched.q.val();
            for w in 0..self.late.len() {
                self.ram_[r].write_data[w].next = self.early[w].val();
                self.late[w].next = self.ram_[r].read_data[w].val();
            }
        }
    }
}
