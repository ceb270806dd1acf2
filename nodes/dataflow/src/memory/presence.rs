//! A RAM of presence bits, which is all zeros again some time after a reset.
//!
//! A reset leaves RAM alone, so a second RAM keeps a high-water mark of the words that were written.
//! At power-on that is zero, and clearing takes three cycles.

use super::address_bits;
use ocube_hw::cells::counter;
use ocube_netlist::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    ReadingMark,
    LoadingMark,
    Clearing,
    Ready,
}

#[derive(LogicBlock, Documented)]
pub struct PresenceBits<const WIDTH: usize> {
    pub clock: Signal<In, ClockReset>,
    /// It has been cleared since the reset, and may be used.
    pub is_ready: Signal<Out, Bit>,
    /// Read the word at `read_address`.
    pub read: Signal<In, Bit>,
    /// In words.
    pub read_address: Signal<In, Bits<32>>,
    /// That word, from the next cycle on. It is the old one if it was written at the same edge.
    pub read_data: Signal<Out, Bits<WIDTH>>,
    /// Store `write_data`.
    pub write: Signal<In, Bit>,
    /// In words.
    pub write_address: Signal<In, Bits<32>>,
    /// The bits to store.
    pub write_data: Signal<In, Bits<WIDTH>>,
    bits: Ram<WIDTH>,
    kept_mark: Ram<24>,
    /// No higher word has been written.
    mark: Register<Bits<24>>,
    phase: Register<Phase>,
    origin: Origin,
}

impl<const WIDTH: usize> PresenceBits<WIDTH> {
    pub fn new(words: u32) -> Self {
        construct! {
            bits: Ram::new(address_bits(words), &[]),
            kept_mark: Ram::new(1, &[]),
            mark: counter(words.max(2) - 1),
            origin: Origin::documented::<Self>("Presence bits, which are cleared after a reset."),
            ..clock, is_ready, read, read_address, read_data, write, write_address, write_data, phase,
        }
    }
}

impl<const WIDTH: usize> Logic for PresenceBits<WIDTH> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, mark, phase);
        clock!(self, clock, bits, kept_mark);
        self.is_ready.next = self.phase.q.val() == Phase::Ready;
        self.bits.read.next = self.read.val();
        self.bits.read_address.next = self.read_address.val();
        self.read_data.next = self.bits.read_data.val();
        self.bits.write.next = self.write.val();
        self.bits.write_address.next = self.write_address.val();
        self.bits.write_data.next = self.write_data.val();

        self.kept_mark.read.next = false;
        self.kept_mark.write.next = false;
        match self.phase.q.val() {
            Phase::ReadingMark => {
                self.kept_mark.read.next = true;
                self.phase.d.next = Phase::LoadingMark;
            }
            Phase::LoadingMark => {
                self.mark.d.next = self.kept_mark.read_data.val();
                self.phase.d.next = Phase::Clearing;
            }
            Phase::Clearing => {
                self.bits.write.next = true;
                self.bits.write_address.next = bit_cast::<32, 24>(self.mark.q.val());
                self.bits.write_data.next = 0.into();
                self.kept_mark.write.next = true;
                if self.mark.q.val().any() {
                    self.mark.d.next = self.mark.q.val() - 1;
                } else {
                    self.phase.d.next = Phase::Ready;
                }
            }
            Phase::Ready => {
                if self.write.val()
                    && self.write_address.val().get_bits::<24>(0) > self.mark.q.val()
                {
                    self.mark.d.next = self.write_address.val().get_bits::<24>(0);
                    self.kept_mark.write.next = true;
                }
            }
        }
        self.kept_mark.read_address.next = 0.into();
        self.kept_mark.write_address.next = 0.into();
        self.kept_mark.write_data.next = self.mark.d.val();
    }
}
