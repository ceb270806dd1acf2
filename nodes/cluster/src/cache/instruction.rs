//! A direct-mapped instruction cache. It does not snoop, so `fence.i` empties it.
//!
//! A tag is the address's upper bits above a valid bit.

use super::sweeper::Sweeper;
use crate::bus::{Command, Snoop};
use crate::shape::Shape;
use ocube_hw::cells::constant;
use ocube_hw::multicore::FetchServer;
use ocube_netlist::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Step {
    Looking,
    Requesting,
    OnBus,
}

#[derive(LogicBlock, Documented)]
pub struct InstructionCache {
    pub clock: Signal<In, ClockReset>,
    /// The core.
    pub port: FetchServer,
    /// The bus.
    pub bus: Snoop,
    /// Asks for the bus.
    pub request: Signal<Out, Bit>,
    /// The bus is this core's.
    pub is_granted: Signal<In, Bit>,
    /// The transaction's code for one cycle, and otherwise 0.
    pub command: Signal<Out, Bits<4>>,
    /// Likewise its address, in words.
    pub word: Signal<Out, Bits<32>>,
    tags: Ram<32>,
    words: Ram<32>,
    sweeper: Sweeper,
    step: Register<Step>,
    address: Register<Bits<32>>,
    /// The RAMs show what they hold for `address`.
    is_fresh: Register<Bit>,
    tag: Signal<Local, Bits<32>>,
    looks: Signal<Local, Bit>,
    peek: Constant<Bits<4>>,
    offset_bits: Constant<Bits<5>>,
    size_bits: Constant<Bits<5>>,
    tag_mask: Constant<Bits<32>>,
    origin: Origin,
}

impl InstructionCache {
    pub fn new(shape: Shape) -> Self {
        let columns = shape.instruction_words / shape.block_words;
        construct! {
            tags: Ram::new(columns.ilog2(), &[]),
            words: Ram::new(shape.instruction_words.ilog2(), &[]),
            sweeper: Sweeper::new(columns),
            address: shape.address_register(),
            peek: Command::Peek.constant(),
            offset_bits: shape.offset_bits(),
            size_bits: constant(shape.instruction_words.ilog2()),
            tag_mask: constant((shape.memory_words - 1) / shape.instruction_words * 2 + 1),
            origin: Origin::documented::<Self>("A direct-mapped instruction cache."),
            ..clock, port, bus, request, is_granted, command, word, step, is_fresh, tag, looks,
        }
    }
}

impl Logic for InstructionCache {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, address, is_fresh);
        clock!(self, clock, tags, words, sweeper);
        self.sweeper.restart.next = self.port.flush.val();
        self.looks.next =
            self.port.waits.val() && self.step.q.val() == Step::Looking && !self.is_fresh.q.val();
        if self.port.read.val() {
            self.address.d.next = self.port.address.val() >> 2;
            self.looks.next = true;
        }
        if self.looks.val() {
            self.is_fresh.d.next = !self.sweeper.is_sweeping.val() && !self.port.flush.val();
        }
        self.tags.read.next = self.looks.val();
        self.tags.read_address.next = self.address.d.val() >> self.offset_bits.val();
        self.words.read.next = self.looks.val();
        self.words.read_address.next = self.address.d.val();
        self.tag.next = ((self.address.q.val() >> self.size_bits.val()) << 1) | 1;
        self.port.is_ready.next = self.is_fresh.q.val()
            && (self.tags.read_data.val() & self.tag_mask.val()) == self.tag.val();
        self.port.word.next = self.words.read_data.val();

        self.command.next = 0.into();
        self.word.next = 0.into();
        self.words.write.next = false;
        self.words.write_address.next = self.bus.address.val();
        self.words.write_data.next = self.bus.data.val();
        self.tags.write.next = self.sweeper.is_sweeping.val();
        self.tags.write_address.next = self.address.q.val() >> self.offset_bits.val();
        self.tags.write_data.next = 0.into();
        if self.sweeper.is_sweeping.val() {
            self.tags.write_address.next = self.sweeper.column.val();
        }
        match self.step.q.val() {
            Step::Looking => {
                if self.port.waits.val() && self.is_fresh.q.val() && !self.port.is_ready.val() {
                    self.is_fresh.d.next = false;
                    self.step.d.next = Step::Requesting;
                }
            }
            Step::Requesting => {
                if self.is_granted.val() {
                    self.command.next = self.peek.val();
                    self.word.next = self.address.q.val();
                    self.tags.write.next = true;
                    self.step.d.next = Step::OnBus;
                }
            }
            Step::OnBus => {
                self.words.write.next = self.bus.has_data.val();
                if self.bus.is_done.val() {
                    self.tags.write.next = true;
                    self.tags.write_data.next = self.tag.val();
                    self.step.d.next = Step::Looking;
                }
            }
        }
        self.request.next = self.step.d.val() == Step::Requesting;
    }
}
