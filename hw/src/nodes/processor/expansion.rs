//! The processor's side of a coprocessor: it registers the core's stores, and lends memory's spare cycles.

use crate::cells::{DevicePort, MemoryPort, signals};
use ocube_netlist::prelude::*;

/// What a processor must know of its coprocessor.
#[derive(Clone, Copy)]
pub struct Fittings {
    pub words: usize,
    pub memory_ports: usize,
}

#[derive(Default, LogicInterface, Documented)]
#[documented_as(DevicePort)]
pub struct DeviceWires {
    pub stored: Signal<Out, Bit>,
    pub word: Signal<Out, Bits<5>>,
    pub value: Signal<Out, Bits<32>>,
    pub busy: Signal<In, Bit>,
    pub events: Signal<In, Bits<4>>,
}

inputs!(DeviceWires: busy, events);

#[derive(Default, LogicInterface, Documented)]
#[documented_as(MemoryPort)]
pub struct MemoryWires {
    pub read: Signal<In, Bit>,
    pub write: Signal<In, Bit>,
    pub address: Signal<In, Bits<32>>,
    pub write_data: Signal<In, Bits<32>>,
    pub done: Signal<Out, Bit>,
    pub read_data: Signal<Out, Bits<32>>,
}

inputs!(MemoryWires: read, write, address, write_data);

#[derive(LogicBlock, Documented)]
pub struct Expansion {
    pub clock: Signal<In, ClockReset>,
    /// The core's stores to the coprocessor.
    pub device: DeviceWires,
    /// What loads from the coprocessor's first words give.
    pub words: Vec<Signal<In, Bits<32>>>,
    /// The coprocessor's ways into memory. The first has priority.
    pub port: Vec<MemoryWires>,
    /// That of the core's load or store, in bytes.
    pub address: Signal<In, Bits<32>>,
    /// The core stores to a device in this cycle.
    pub set: Signal<In, Bit>,
    /// What it stores.
    pub value: Signal<In, Bits<32>>,
    /// `address` is one of the coprocessor's words.
    pub is_addressed: Signal<Out, Bit>,
    /// What a load from that word gives.
    pub contents: Signal<Out, Bits<32>>,
    /// Its share of the events' word.
    pub events: Signal<Out, Bits<7>>,
    /// The core leaves memory's read port free in this cycle.
    pub may_read: Signal<In, Bit>,
    /// The coprocessor uses that port.
    pub reads: Signal<Out, Bit>,
    /// In words.
    pub read_address: Signal<Out, Bits<32>>,
    /// The word, a cycle later.
    pub read_data: Signal<In, Bits<32>>,
    /// The core leaves memory's write port free in this cycle.
    pub may_write: Signal<In, Bit>,
    /// The coprocessor uses that port.
    pub writes: Signal<Out, Bit>,
    /// In words.
    pub write_address: Signal<Out, Bits<32>>,
    /// The word to write.
    pub write_data: Signal<Out, Bits<32>>,
    has_stored: Register<Bit>,
    stored_word: Register<Bits<5>>,
    stored_value: Register<Bits<32>>,
    is_fetching: Vec<Register<Bit>>,
    is_done: Vec<Register<Bit>>,
    fetched: Register<Bits<32>>,
    origin: Origin,
}

impl Expansion {
    pub fn new(fittings: Fittings) -> Self {
        Self {
            clock: Signal::default(),
            device: DeviceWires::default(),
            words: signals(fittings.words),
            port: signals(fittings.memory_ports),
            address: Signal::default(),
            set: Signal::default(),
            value: Signal::default(),
            is_addressed: Signal::default(),
            contents: Signal::default(),
            events: Signal::default(),
            may_read: Signal::default(),
            reads: Signal::default(),
            read_address: Signal::default(),
            read_data: Signal::default(),
            may_write: Signal::default(),
            writes: Signal::default(),
            write_address: Signal::default(),
            write_data: Signal::default(),
            has_stored: Register::default(),
            stored_word: Register::default(),
            stored_value: Register::default(),
            is_fetching: signals(fittings.memory_ports),
            is_done: signals(fittings.memory_ports),
            fetched: Register::default(),
            origin: Origin::documented::<Self>(
                "Gives a coprocessor the core's stores to its words, and the cycles of memory that the core leaves free.",
            ),
        }
    }
}

impl Logic for Expansion {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, has_stored, stored_word, stored_value, fetched);
        self.device.stored.next = self.has_stored.q.val();
        self.device.word.next = self.stored_word.q.val();
        self.device.value.next = self.stored_value.q.val();
        self.events.next = bit_cast::<7, 4>(self.device.events.val());

        self.is_addressed.next = (self.address.val() & 0xffff_ff80_u64) == 0xf000_0080_u64;
        self.has_stored.d.next = self.set.val() && self.is_addressed.val();
        if self.has_stored.d.val() {
            self.stored_word.d.next = self.address.val().get_bits::<5>(2);
            self.stored_value.d.next = self.value.val();
        }
        self.contents.next = 0.into();
        for w in 0..self.words.len() {
            if self.address.val().get_bits::<5>(2).index() == w {
                self.contents.next = self.words[w].val();
            }
        }

        self.reads.next = false;
        self.read_address.next = 0.into();
        self.writes.next = false;
        self.write_address.next = 0.into();
        self.write_data.next = 0.into();
        for p in 0..self.port.len() {
            self.is_fetching[p].clock.next = self.clock.val();
            self.is_done[p].clock.next = self.clock.val();
            self.port[p].done.next = self.is_done[p].q.val();
            self.port[p].read_data.next = self.fetched.q.val();

            self.is_fetching[p].d.next = false;
            self.is_done[p].d.next = self.is_fetching[p].q.val();
            if self.is_fetching[p].q.val() {
                self.fetched.d.next = self.read_data.val();
            } else if !self.is_done[p].q.val() {
                if self.port[p].read.val() && self.may_read.val() && !self.reads.val() {
                    self.reads.next = true;
                    self.read_address.next = self.port[p].address.val();
                    self.is_fetching[p].d.next = true;
                }
                if self.port[p].write.val() && self.may_write.val() && !self.writes.val() {
                    self.writes.next = true;
                    self.write_address.next = self.port[p].address.val();
                    self.write_data.next = self.port[p].write_data.val();
                    self.is_done[p].d.next = true;
                }
            }
        }
    }
}
