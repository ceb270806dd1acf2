//! A cluster whose cores and DMA engine are ports of the design.

use crate::assembly::join_bus;
use crate::bus::{Broadcast, Bus, Master, Slot, Snoop};
use crate::cache::Caches;
use crate::shape::Shape;
use ocube_netlist::prelude::*;
use ocube_netlist::{Design, KindId};

/// Its inputs are those of a hart's data port, and its outputs follow that port's by a cycle.
#[derive(LogicBlock)]
struct Requester {
    pub clock: Signal<In, ClockReset>,
    pub begins: Signal<In, Bit>,
    pub address: Signal<In, Bits<32>>,
    pub stores: Signal<In, Bit>,
    pub reserves: Signal<In, Bit>,
    pub is_conditional: Signal<In, Bit>,
    pub cache_command: Signal<In, Bits<2>>,
    pub operand: Signal<In, Bits<32>>,
    /// What is stored is the operand XOR the old word, as with an AMO.
    pub modifies: Signal<In, Bit>,
    pub done: Signal<Out, Bit>,
    pub word: Signal<Out, Bits<32>>,
    pub bus: Snoop,
    pub master: Master,
    caches: Caches,
    was_done: Register<Bit>,
    last_word: Register<Bits<32>>,
    origin: Origin,
}

inputs!(Requester: clock, begins, address, stores, reserves, is_conditional, cache_command, operand, modifies, bus, master);

impl Requester {
    fn new(shape: Shape) -> Self {
        construct! {
            caches: Caches::new(shape),
            origin: Origin::of::<Self>("A core's caches, with ports in place of the core."),
            ..clock, begins, address, stores, reserves, is_conditional, cache_command, operand, modifies,
            done, word, bus, master, was_done, last_word,
        }
    }
}

impl Logic for Requester {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, was_done, last_word);
        clock!(self, clock, caches);
        Snoop::link(&mut self.bus, &mut self.caches.bus);
        Master::link(&mut self.master, &mut self.caches.master);
        // It never fetches, but the design must keep its instruction cache for a view to be made.
        self.caches.fetch.read.next = self.begins.val() && self.address.val().get_bit(31);
        self.caches.fetch.address.next = self.address.val();
        self.caches.fetch.waits.next = false;
        self.caches.fetch.flush.next = false;
        self.caches.port.begin.next = self.begins.val();
        self.caches.port.address.next = self.address.val();
        self.caches.port.stores.next = self.stores.val();
        self.caches.port.reserves.next = self.reserves.val();
        self.caches.port.is_conditional.next = self.is_conditional.val();
        self.caches.port.is_device.next = false;
        self.caches.port.cache_command.next = self.cache_command.val();
        self.caches.port.stored.next = self.operand.val();
        if self.modifies.val() {
            self.caches.port.stored.next = self.operand.val() ^ self.caches.port.word.val();
        }
        self.was_done.d.next = self.caches.port.done.val();
        self.last_word.d.next = self.caches.port.word.val();
        if self.address.val().get_bit(31) && self.caches.fetch.is_ready.val() {
            self.last_word.d.next = self.caches.fetch.word.val();
        }
        self.done.next = self.was_done.q.val();
        self.word.next = self.last_word.q.val();
    }
}

/// Likewise, with the port of one DMA engine.
#[derive(LogicBlock)]
struct Centre {
    pub clock: Signal<In, ClockReset>,
    pub is_set: Signal<In, Bit>,
    pub would_read: Signal<In, Bit>,
    pub would_write: Signal<In, Bit>,
    pub address: Signal<In, Bits<32>>,
    pub operand: Signal<In, Bits<32>>,
    pub done: Signal<Out, Bit>,
    pub word: Signal<Out, Bits<32>>,
    pub grant: Signal<Out, Bits<32>>,
    pub bus: Broadcast,
    pub core: Vec<Slot>,
    backplane: Bus,
    was_done: Register<Bit>,
    origin: Origin,
}

inputs!(Centre: clock, is_set, would_read, would_write, address, operand, core);

impl Centre {
    fn new(shape: Shape) -> Self {
        construct! {
            core: (0..shape.cores).map(|_| Slot::default()).collect(),
            backplane: Bus::new(shape, 1, &[]),
            origin: Origin::of::<Self>("The bus, with ports in place of a DMA engine."),
            ..clock, is_set, would_read, would_write, address, operand, done, word, grant, bus, was_done,
        }
    }
}

impl Logic for Centre {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, was_done);
        clock!(self, clock, backplane);
        Broadcast::link(&mut self.bus, &mut self.backplane.broadcast);
        for c in 0..self.core.len() {
            Slot::link(&mut self.core[c], &mut self.backplane.core[c]);
        }
        self.backplane.device_is_busy.next = false;
        self.backplane.dma[0].is_set.next = self.is_set.val();
        self.backplane.dma[0].would_read.next = self.would_read.val();
        self.backplane.dma[0].read_address.next = self.address.val();
        self.backplane.dma[0].would_write.next = self.would_write.val();
        self.backplane.dma[0].write_address.next = self.address.val();
        self.backplane.dma[0].write_data.next = self.operand.val();
        self.was_done.d.next = self.backplane.dma[0].may_write.val()
            || (self.would_read.val() && self.backplane.dma[0].may_read.val());
        self.done.next = self.was_done.q.val();
        self.word.next = self.backplane.dma[0].read_data.val();
        self.grant.next = self.backplane.grant.val();
    }
}

/// The design, and the kinds of its cores and its hub.
pub fn rig(shape: Shape) -> (Design, [KindId; 2]) {
    let mut design = Design::default();
    let cores = design.add_kind("core", shape.cores, move || Requester::new(shape));
    let hub = design.add_kind("hub", 1, move || Centre::new(shape));
    let kinds = [cores.unwrap(), hub.unwrap()];
    join_bus(&mut design, kinds, shape, 1).unwrap();
    (design, kinds)
}

/// So small that blocks are evicted all the time.
pub fn small(cores: u32, ways: u32, block_words: u32) -> Shape {
    Shape {
        cores,
        ways,
        columns: 2,
        block_words,
        instruction_words: 2 * block_words,
        memory_words: 2 * block_words * (ways + 1).next_power_of_two(),
        memory_latency: 0,
    }
}
