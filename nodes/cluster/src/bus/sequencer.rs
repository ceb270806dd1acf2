//! Takes one transaction at a time through its phases, and holds memory.
//!
//! | Cycle | Phase | |
//! | --- | --- | --- |
//! | 1, 2 | `Grant` | The master chooses its transaction |
//! | 3 | `Announce` | The caches read their second copy of the tags |
//! | 4 | `Snoop` | They compare. It lasts while one defers |
//! | 5 | `Reply` | Those that hold the block say so |
//! | | `Wait` | Memory's wait states, if none does |
//! | 6 on | `Data` | The words arrive, and go out a cycle later |
//! | last | `Done` | The last word goes out, and every tag changes |

use super::burst::Burst;
use super::wires::{Broadcast, CommandDecoder};
use crate::shape::Shape;
use ocube_hw::cells::{constant, counter};
use ocube_netlist::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    Grant,
    Announce,
    Snoop,
    Reply,
    Wait,
    Data,
    Done,
}

#[derive(LogicBlock, Documented)]
pub struct Sequencer {
    pub clock: Signal<In, ClockReset>,
    /// The bus.
    pub bus: Broadcast,
    /// The bus can be granted at this edge.
    pub is_free: Signal<Out, Bit>,
    /// It is granted.
    pub grants: Signal<In, Bit>,
    /// The master has yet to give its command.
    pub awaits_command: Signal<Out, Bit>,
    /// This and the next four are the OR of the masters' wires of the same names.
    pub given_command: Signal<In, Bits<4>>,
    /// An address, and later data.
    pub word: Signal<In, Bits<32>>,
    /// `word` is data.
    pub has_word: Signal<In, Bit>,
    /// A cache puts off its snoop.
    pub defers: Signal<In, Bit>,
    /// A cache holds the block.
    pub holds: Signal<In, Bit>,
    /// The word that a DMA engine stores.
    pub injected: Signal<In, Bits<32>>,
    /// `word` is stored to a shared device.
    pub device_store: Signal<Out, Bit>,
    /// That device's address, in words.
    pub device_address: Signal<Out, Bits<32>>,
    /// It cannot take the store.
    pub device_is_busy: Signal<In, Bit>,
    /// The cycles of the transaction so far.
    pub length: Signal<Out, Bits<16>>,
    memory: Ram<32>,
    burst: Burst,
    decoder: CommandDecoder,
    phase: Register<Phase>,
    command: Register<Bits<4>>,
    address: Register<Bits<32>>,
    /// Of the word that the master has named, and of the next to arrive.
    named_offset: Register<Bits<32>>,
    next_offset: Register<Bits<32>>,
    waits_left: Register<Bits<8>>,
    cycles: Register<Bits<16>>,
    data: Register<Bits<32>>,
    has_data: Register<Bit>,
    is_announced: Register<Bit>,
    is_done: Register<Bit>,
    is_shared: Register<Bit>,
    is_refused: Register<Bit>,
    block: Signal<Local, Bits<32>>,
    offset_mask: Constant<Bits<32>>,
    latency: Constant<Bits<8>>,
    origin: Origin,
}

impl Sequencer {
    /// Memory starts with `image`.
    pub fn new(shape: Shape, image: &[u32]) -> Self {
        let image = Vec::from_iter(image.iter().map(|word| word.to_bits()));
        construct! {
            memory: Ram::new(shape.memory_words.ilog2(), &image),
            burst: Burst::new(shape),
            address: shape.address_register(),
            named_offset: shape.offset_register(),
            next_offset: shape.offset_register(),
            waits_left: counter(shape.memory_latency.max(1)),
            cycles: Register::narrow(9, 0),
            offset_mask: shape.offset_mask(),
            latency: constant(shape.memory_latency),
            origin: Origin::documented::<Self>("Runs the bus's transactions, and holds memory."),
            ..clock, bus, is_free, grants, awaits_command, given_command, word, has_word, defers, holds,
            injected, device_store, device_address, device_is_busy, length, decoder, phase, command,
            data, has_data, is_announced, is_done, is_shared, is_refused, block,
        }
    }
}

impl Logic for Sequencer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            phase,
            command,
            address,
            named_offset,
            next_offset,
            waits_left,
            cycles,
            data,
            has_data,
            is_announced,
            is_done,
            is_shared,
            is_refused
        );
        clock!(self, clock, memory, burst);
        self.bus.is_announced.next = self.is_announced.q.val();
        self.bus.command.next = self.command.q.val();
        self.bus.address.next = self.address.q.val();
        self.bus.has_data.next = self.has_data.q.val();
        self.bus.data.next = self.data.q.val();
        self.bus.is_done.next = self.is_done.q.val();
        self.bus.is_shared.next = self.is_shared.q.val();
        self.bus.is_refused.next = self.is_refused.q.val();
        self.length.next = self.cycles.q.val();
        self.decoder.code.next = self.command.q.val();
        self.block.next = self.address.q.val() & !self.offset_mask.val();
        self.is_free.next = self.phase.q.val() == Phase::Idle || self.phase.q.val() == Phase::Done;
        self.awaits_command.next = self.phase.q.val() == Phase::Grant;
        self.device_address.next = self.block.val() | self.named_offset.q.val();
        self.device_store.next = self.has_word.val() && self.decoder.is_device.val();
        self.is_refused.d.next = self.device_store.val() && self.device_is_busy.val();
        self.cycles.d.next = self.cycles.q.val() + 1;
        if self.is_free.val() {
            self.cycles.d.next = 1.into();
        }

        self.burst.start.next = false;
        self.has_data.d.next = false;
        match self.phase.q.val() {
            Phase::Grant => {
                if self.given_command.val().any() {
                    self.command.d.next = self.given_command.val();
                    self.address.d.next = self.word.val() & !self.offset_mask.val();
                    self.named_offset.d.next = self.word.val() & self.offset_mask.val();
                    self.next_offset.d.next = 0.into();
                    self.is_shared.d.next = false;
                    self.phase.d.next = Phase::Announce;
                }
            }
            Phase::Announce => {
                self.phase.d.next = Phase::Data;
                if self.decoder.is_snooped.val() {
                    self.phase.d.next = Phase::Snoop;
                }
            }
            Phase::Snoop => {
                if !self.defers.val() {
                    self.phase.d.next = Phase::Reply;
                }
            }
            Phase::Reply => {
                self.is_shared.d.next = self.holds.val();
                self.burst.start.next = self.decoder.is_claim.val();
                if self.decoder.is_invalidate.val() {
                    self.phase.d.next = Phase::Done;
                } else if self.holds.val() || self.decoder.is_claim.val() {
                    self.phase.d.next = Phase::Data;
                } else if self.decoder.is_inject.val() {
                    self.address.d.next = self.device_address.val();
                    self.data.d.next = self.injected.val();
                    self.has_data.d.next = true;
                    self.phase.d.next = Phase::Done;
                } else {
                    self.waits_left.d.next = self.latency.val();
                    self.phase.d.next = Phase::Wait;
                }
            }
            Phase::Wait => {
                if self.waits_left.q.val().any() {
                    self.waits_left.d.next = self.waits_left.q.val() - 1;
                } else {
                    self.burst.start.next = true;
                    self.phase.d.next = Phase::Data;
                }
            }
            Phase::Data => {
                if self.has_word.val() || self.burst.has_read.val() {
                    self.data.d.next = self.word.val();
                    if self.burst.has_read.val() && !self.decoder.is_claim.val() {
                        self.data.d.next = self.memory.read_data.val();
                    } else if self.decoder.is_inject.val()
                        && self.next_offset.q.val() == self.named_offset.q.val()
                    {
                        self.data.d.next = self.injected.val();
                    }
                    self.has_data.d.next = true;
                    self.address.d.next = self.block.val() | self.next_offset.q.val();
                    self.next_offset.d.next = self.next_offset.q.val() + 1;
                    if self.next_offset.q.val() == self.offset_mask.val()
                        || self.decoder.is_device.val()
                    {
                        self.phase.d.next = Phase::Done;
                    }
                }
            }
            _ => {
                self.phase.d.next = Phase::Idle;
                if self.grants.val() {
                    self.phase.d.next = Phase::Grant;
                }
            }
        }
        self.is_announced.d.next = self.phase.d.val() == Phase::Announce;
        self.is_done.d.next = self.phase.d.val() == Phase::Done;

        self.burst.block.next = self.block.val();
        self.memory.read.next = self.burst.reads.val() && !self.decoder.is_claim.val();
        self.memory.read_address.next = self.burst.address.val();
        self.memory.write.next = self.has_data.q.val() && self.decoder.writes_memory.val();
        self.memory.write_address.next = self.address.q.val();
        self.memory.write_data.next = self.data.q.val();
    }
}
