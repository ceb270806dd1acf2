//! One core's two caches, and their registers toward the hub.
//!
//! The core waits for each miss, so at most one of the two wants the bus.

mod access;
mod arrays;
mod data;
mod instruction;
mod recency;
mod reservation;
mod snooper;
mod sweeper;

use crate::bus::{Master, Snoop};
use crate::shape::Shape;
use data::DataCache;
use instruction::InstructionCache;
use ocube_hw::multicore::{DataServer, FetchServer};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Caches {
    pub clock: Signal<In, ClockReset>,
    /// The core's way to its instructions.
    pub fetch: FetchServer,
    /// The core's way to its data.
    pub port: DataServer,
    /// From the hub.
    pub bus: Snoop,
    /// Toward the hub.
    pub master: Master,
    /// For a simulator: a count of the accesses to data, which wraps.
    pub accesses: Signal<Out, Bits<16>>,
    /// For a simulator: a count of the cycles in which the core waits for the bus or has it, which wraps.
    pub stalls: Signal<Out, Bits<16>>,
    instructions: InstructionCache,
    data: DataCache,
    request: Register<Bit>,
    command: Register<Bits<4>>,
    word: Register<Bits<32>>,
    has_word: Register<Bit>,
    access_count: Register<Bits<16>>,
    stall_count: Register<Bits<16>>,
    origin: Origin,
}

impl Caches {
    pub fn new(shape: Shape) -> Self {
        construct! {
            instructions: InstructionCache::new(shape),
            data: DataCache::new(shape),
            origin: Origin::documented::<Self>("A core's instruction cache and data cache."),
            ..clock, fetch, port, bus, master, accesses, stalls, request, command, word, has_word, access_count, stall_count,
        }
    }
}

impl Logic for Caches {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            request,
            command,
            word,
            has_word,
            access_count,
            stall_count
        );
        clock!(self, clock, instructions, data);
        FetchServer::link(&mut self.fetch, &mut self.instructions.port);
        DataServer::link(&mut self.port, &mut self.data.port);
        Snoop::link(&mut self.bus, &mut self.instructions.bus);
        Snoop::link(&mut self.bus, &mut self.data.bus);
        self.instructions.is_granted.next = self.master.is_granted.val();
        self.data.master.is_granted.next = self.master.is_granted.val();
        self.request.d.next = self.data.master.request.val() || self.instructions.request.val();
        self.command.d.next = self.data.master.command.val() | self.instructions.command.val();
        self.word.d.next = self.data.master.word.val() | self.instructions.word.val();
        self.has_word.d.next = self.data.master.has_word.val();
        self.master.request.next = self.request.q.val();
        self.master.command.next = self.command.q.val();
        self.master.word.next = self.word.q.val();
        self.master.has_word.next = self.has_word.q.val();
        self.master.defers.next = self.data.master.defers.val();
        self.master.holds.next = self.data.master.holds.val();
        if self.data.completes.val() {
            self.access_count.d.next = self.access_count.q.val() + 1;
        }
        if self.request.q.val() || self.master.is_granted.val() {
            self.stall_count.d.next = self.stall_count.q.val() + 1;
        }
        self.accesses.next = self.access_count.q.val();
        self.stalls.next = self.stall_count.q.val();
    }
}
