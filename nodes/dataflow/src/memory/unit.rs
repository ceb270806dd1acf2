//! The memory unit: it serves one request at a time, and keeps the reads that came too early.
//!
//! A cell's presence bits are 0 if it is empty, 1 if it is full, 2 if readers wait for it and 3 if
//! takers do. A cell that is awaited holds the place of its newest waiter, whose link leads to the
//! oldest. A request waits for nothing but memory and room for its replies.

use super::address_bits;
use super::operation::OperationDecoder;
use super::presence::PresenceBits;
use ocube_hw::cells::{MemoryPort, constant, counter};
use ocube_netlist::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
pub enum Step {
    Idle,
    Fetch,
    /// These four put a read on its cell's list.
    Allocate,
    Enter,
    Link,
    Append,
    /// These four take the oldest off it.
    FindOldest,
    FetchOldest,
    Answer,
    Recycle,
    Store,
    Acknowledge,
    /// The rest are for ever: a full cell was filled again.
    Refilled,
    /// A read and a take would wait for one cell.
    Mixed,
    /// A `store` or a `clear` would lose a list.
    Overwritten,
    /// A list is longer than all lists together, so something has written past this unit.
    Damaged,
    Exhausted,
}

impl Step {
    pub const FAULTS: [Self; 5] = [
        Self::Refilled,
        Self::Mixed,
        Self::Overwritten,
        Self::Damaged,
        Self::Exhausted,
    ];
}

#[derive(LogicBlock, Documented)]
pub struct MemoryUnit {
    pub clock: Signal<In, ClockReset>,
    /// A request is here. It stays as it is until `done`.
    pub request: Signal<In, Bit>,
    /// What it asks for.
    pub operation: Signal<In, Bits<4>>,
    /// Its cell, in words.
    pub address: Signal<In, Bits<32>>,
    /// Where its reply is to go.
    pub continuation: Signal<In, Bits<32>>,
    /// What it stores.
    pub value: Signal<In, Bits<32>>,
    /// The request has been served, or deferred, at this edge.
    pub done: Signal<Out, Bit>,
    /// A read or a take is deferred in this cycle.
    pub defers: Signal<Out, Bit>,
    /// A reply is on offer, and stays until `reply_ready`.
    pub reply_valid: Signal<Out, Bit>,
    /// The reply is taken at this edge.
    pub reply_ready: Signal<In, Bit>,
    /// Where it goes.
    pub reply_continuation: Signal<Out, Bits<32>>,
    /// The cell's word.
    pub reply_value: Signal<Out, Bits<32>>,
    /// The words of the cells.
    pub memory: MemoryPort,
    /// It has met a fault, and serves no more.
    pub has_failed: Signal<Out, Bit>,
    step: Register<Step>,
    decoder: OperationDecoder,
    presence: PresenceBits<2>,
    /// The pool of deferred reads. Those places that are free form one more list.
    continuations: Ram<32>,
    links: Ram<32>,
    first_free: Register<Bits<32>>,
    /// The places from this one on have never been used.
    fresh: Register<Bits<32>>,
    waiting: Register<Bits<32>>,
    place: Register<Bits<32>>,
    newest: Register<Bits<32>>,
    is_reading: Register<Bit>,
    is_writing: Register<Bit>,
    cell: Register<Bits<32>>,
    word: Register<Bits<32>>,
    /// What the cell was as the request began.
    was_full: Signal<Local, Bit>,
    was_awaited: Signal<Local, Bit>,
    had_takers: Signal<Local, Bit>,
    has_free: Signal<Local, Bit>,
    #[radix(10)]
    places: Constant<Bits<32>>,
    origin: Origin,
}

impl MemoryUnit {
    pub fn new(words: u32, places: u32) -> Self {
        let place = || Register::narrow(address_bits(places), 0);
        construct! {
            presence: PresenceBits::new(words),
            continuations: Ram::new(address_bits(places), &[]),
            links: Ram::new(address_bits(places), &[]),
            first_free: place(),
            fresh: counter(places),
            waiting: counter(places),
            place: place(),
            newest: place(),
            cell: Register::narrow(address_bits(words), 0),
            places: constant(places),
            origin: Origin::documented::<Self>(
                "Serves loads and stores, I-structures and M-structures. Early reads wait in a list for each cell.",
            ),
            ..clock, request, operation, address, continuation, value, done, defers, reply_valid, reply_ready,
            reply_continuation, reply_value, memory, has_failed, step, decoder, is_reading, is_writing, word,
            was_full, was_awaited, had_takers, has_free,
        }
    }
}

impl Logic for MemoryUnit {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self, clock, step, first_free, fresh, waiting, place, newest, is_reading, is_writing,
            cell, word
        );
        clock!(self, clock, presence, continuations, links);
        self.memory.read.next = self.is_reading.q.val();
        self.memory.write.next = self.is_writing.q.val();
        self.memory.address.next = self.cell.q.val();
        self.memory.write_data.next = self.word.q.val();
        self.decoder.code.next = self.operation.val();

        self.presence.read.next = self.is_reading.q.val();
        self.presence.read_address.next = self.cell.q.val();
        self.was_full.next = self.presence.read_data.val() == 1;
        self.was_awaited.next = self.presence.read_data.val().get_bit(1);
        self.had_takers.next = self.presence.read_data.val() == 3;
        self.presence.write.next = false;
        self.presence.write_address.next = self.cell.q.val();
        self.presence.write_data.next = 0.into();

        self.has_free.next = self.waiting.q.val() != self.fresh.q.val();
        self.links.read.next = false;
        self.links.read_address.next = self.newest.q.val();
        self.links.write.next = false;
        self.links.write_address.next = self.place.q.val();
        self.links.write_data.next = self.links.read_data.val();
        self.continuations.read.next = false;
        self.continuations.read_address.next = self.links.read_data.val();
        self.continuations.write.next = false;
        self.continuations.write_address.next = self.place.q.val();
        self.continuations.write_data.next = self.continuation.val();

        self.done.next = false;
        self.defers.next = false;
        self.has_failed.next = false;
        self.reply_valid.next = false;
        self.reply_continuation.next = self.continuation.val();
        self.reply_value.next = self.word.q.val();

        match self.step.q.val() {
            Step::Idle => {
                if self.request.val() && self.presence.is_ready.val() {
                    self.cell.d.next = self.address.val();
                    self.is_reading.d.next = true;
                    self.step.d.next = Step::Fetch;
                }
            }
            Step::Fetch => {
                if self.memory.done.val() {
                    self.is_reading.d.next = false;
                    self.newest.d.next = self.memory.read_data.val();
                    self.word.d.next = self.memory.read_data.val();
                    if self.decoder.fills.val() || self.decoder.is_store.val() {
                        self.word.d.next = self.value.val();
                    }
                    self.step.d.next = Step::Acknowledge;
                    if self.decoder.gets.val() {
                        if self.was_full.val() {
                            self.presence.write.next = self.decoder.is_take.val();
                        } else if self.was_awaited.val()
                            && self.had_takers.val() != self.decoder.is_take.val()
                        {
                            self.step.d.next = Step::Mixed;
                        } else {
                            self.step.d.next = Step::Allocate;
                        }
                    } else if self.decoder.fills.val() {
                        if self.was_full.val() {
                            self.step.d.next = Step::Refilled;
                        } else if self.was_awaited.val() {
                            self.step.d.next = Step::FindOldest;
                        } else {
                            self.presence.write.next = true;
                            self.presence.write_data.next = 1.into();
                            self.step.d.next = Step::Store;
                        }
                    } else if !self.decoder.is_load.val() {
                        if self.was_awaited.val() {
                            self.step.d.next = Step::Overwritten;
                        } else if self.decoder.is_store.val() {
                            self.step.d.next = Step::Store;
                        } else {
                            self.presence.write.next = true;
                        }
                    }
                }
            }
            Step::Allocate => {
                self.place.d.next = self.fresh.q.val();
                if self.has_free.val() {
                    self.place.d.next = self.first_free.q.val();
                }
                self.links.read.next = true;
                self.links.read_address.next = self.first_free.q.val();
                self.step.d.next = Step::Enter;
                if self.waiting.q.val() == self.places.val() {
                    self.step.d.next = Step::Exhausted;
                }
            }
            Step::Enter => {
                if self.has_free.val() {
                    self.first_free.d.next = self.links.read_data.val();
                } else {
                    self.fresh.d.next = self.fresh.q.val() + 1;
                }
                self.waiting.d.next = self.waiting.q.val() + 1;
                self.defers.next = true;
                self.continuations.write.next = true;
                self.links.read.next = true;
                self.step.d.next = Step::Link;
            }
            Step::Link => {
                self.links.write.next = true;
                if !self.was_awaited.val() {
                    self.links.write_data.next = self.place.q.val();
                }
                self.step.d.next = Step::Append;
            }
            Step::Append => {
                self.links.write.next = self.was_awaited.val();
                self.links.write_address.next = self.newest.q.val();
                self.links.write_data.next = self.place.q.val();
                self.presence.write.next = true;
                self.presence.write_data.next =
                    bits::<2>(2).replace_bit(0, self.decoder.is_take.val());
                self.word.d.next = self.place.q.val();
                self.step.d.next = Step::Store;
            }
            Step::FindOldest => {
                self.links.read.next = true;
                self.step.d.next = Step::FetchOldest;
                if !self.waiting.q.val().any() {
                    self.step.d.next = Step::Damaged;
                }
            }
            Step::FetchOldest => {
                self.place.d.next = self.links.read_data.val();
                self.links.read.next = true;
                self.links.read_address.next = self.links.read_data.val();
                self.continuations.read.next = true;
                self.step.d.next = Step::Answer;
            }
            Step::Answer => {
                self.reply_valid.next = true;
                self.reply_continuation.next = self.continuations.read_data.val();
                self.links.write.next = true;
                self.links.write_address.next = self.newest.q.val();
                if self.reply_ready.val() {
                    self.step.d.next = Step::Recycle;
                }
            }
            Step::Recycle => {
                self.links.write.next = true;
                self.links.write_data.next = self.first_free.q.val();
                self.first_free.d.next = self.place.q.val();
                self.waiting.d.next = self.waiting.q.val() - 1;
                self.presence.write.next = self.place.q.val() == self.newest.q.val();
                if self.had_takers.val() {
                    self.step.d.next = Step::Acknowledge;
                } else if self.presence.write.val() {
                    self.presence.write_data.next = 1.into();
                    self.step.d.next = Step::Store;
                } else {
                    self.step.d.next = Step::FindOldest;
                }
            }
            Step::Store => {
                if self.memory.done.val() {
                    self.done.next = self.decoder.gets.val();
                    self.step.d.next = Step::Acknowledge;
                }
            }
            Step::Acknowledge => {
                self.reply_valid.next = true;
                self.done.next = self.reply_ready.val();
            }
            _ => {
                self.has_failed.next = true;
            }
        }
        if self.done.val() {
            self.step.d.next = Step::Idle;
        }
        self.is_writing.d.next = self.step.d.val() == Step::Store;
    }
}
