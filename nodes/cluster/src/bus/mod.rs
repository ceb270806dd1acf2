//! The bus, with its arbiter, memory and the DMA engines' way onto it.

mod arbiter;
mod burst;
mod dma_master;
mod sequencer;
mod wires;

pub use burst::Burst;
pub use wires::{
    BROADCAST_WIRES, Broadcast, Command, CommandDecoder, MASTER_WIRES, Master, Slot, Snoop,
};

use crate::shape::Shape;
use arbiter::Arbiter;
use dma_master::DmaMaster;
use ocube_hw::multicore::DmaServer;
use ocube_netlist::prelude::*;
use sequencer::Sequencer;

#[derive(LogicBlock, Documented)]
pub struct Bus {
    pub clock: Signal<In, ClockReset>,
    /// To every cache.
    pub broadcast: Broadcast,
    /// From one core's caches.
    pub core: Vec<Slot>,
    /// From one class's DMA engine.
    pub dma: Vec<DmaServer>,
    /// A core stores to a shared device.
    pub device_store: Signal<Out, Bit>,
    /// That device's address, in words.
    pub device_address: Signal<Out, Bits<32>>,
    /// What is stored.
    pub device_value: Signal<Out, Bits<32>>,
    /// The device cannot take it.
    pub device_is_busy: Signal<In, Bit>,
    /// The bit of the master: the DMA engines' come first, and then the cores'.
    pub grant: Signal<Out, Bits<32>>,
    /// The cycles of the transaction so far.
    pub length: Signal<Out, Bits<16>>,
    arbiter: Arbiter,
    sequencer: Sequencer,
    dma_master: Vec<DmaMaster>,
    requests: Signal<Local, Bits<32>>,
    core_grants: Signal<Local, Bits<32>>,
    classes: Constant<Bits<5>>,
    origin: Origin,
}

impl Bus {
    /// Memory starts with `image`.
    pub fn new(shape: Shape, classes: u32, image: &[u32]) -> Self {
        construct! {
            core: (0..shape.cores).map(|_| Slot::default()).collect(),
            dma: (0..classes).map(|_| DmaServer::default()).collect(),
            arbiter: Arbiter::new(classes + shape.cores),
            sequencer: Sequencer::new(shape, image),
            dma_master: (0..classes).map(|_| DmaMaster::new(shape)).collect(),
            classes: ocube_hw::cells::constant(classes),
            origin: Origin::documented::<Self>("A snooped bus that does one transaction at a time, and memory."),
            ..clock, broadcast, device_store, device_address, device_value, device_is_busy, grant, length,
            requests, core_grants,
        }
    }
}

impl Logic for Bus {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, arbiter, sequencer);
        Broadcast::link(&mut self.broadcast, &mut self.sequencer.bus);
        self.arbiter.is_free.next = self.sequencer.is_free.val();
        self.sequencer.grants.next = self.arbiter.grants.val();
        self.grant.next = self.arbiter.grant.val();
        self.length.next = self.sequencer.length.val();

        self.core_grants.next = self.arbiter.grant.val() >> self.classes.val();
        self.requests.next = 0.into();
        self.device_value.next = 0.into();
        self.sequencer.given_command.next = 0.into();
        self.sequencer.has_word.next = false;
        self.sequencer.defers.next = false;
        self.sequencer.holds.next = false;
        // Caches that hold a block hold the same words, and give them in step.
        for c in 0..self.core.len() {
            self.core[c].is_granted.next = self.core_grants.val().get_bit(c);
            self.requests.next = self
                .requests
                .val()
                .replace_bit(c, self.core[c].request.val());
            self.device_value.next = self.device_value.val() | self.core[c].word.val();
            if self.core[c].command.val().any() {
                self.sequencer.given_command.next = self.core[c].command.val();
            }
            if self.core[c].has_word.val() {
                self.sequencer.has_word.next = true;
            }
            if self.core[c].defers.val() {
                self.sequencer.defers.next = true;
            }
            if self.core[c].holds.val() {
                self.sequencer.holds.next = true;
            }
        }
        self.sequencer.word.next = self.device_value.val();
        self.device_store.next = self.sequencer.device_store.val();
        self.device_address.next = self.sequencer.device_address.val();
        self.sequencer.device_is_busy.next = self.device_is_busy.val();

        self.requests.next = self.requests.val() << self.classes.val();
        self.sequencer.injected.next = 0.into();
        for d in 0..self.dma.len() {
            self.dma_master[d].clock.next = self.clock.val();
            DmaServer::link(&mut self.dma[d], &mut self.dma_master[d].engine);
            Broadcast::join(&mut self.sequencer.bus, &mut self.dma_master[d].bus);
            self.requests.next = self
                .requests
                .val()
                .replace_bit(d, self.dma_master[d].request.val());
            self.dma_master[d].is_granted.next = self.arbiter.grant.val().get_bit(d);
            if self.arbiter.grant.val().get_bit(d) {
                self.sequencer.injected.next = self.dma[d].write_data.val();
                if self.sequencer.awaits_command.val() {
                    self.sequencer.given_command.next = self.dma_master[d].command.val();
                    self.sequencer.word.next = self.dma_master[d].address.val();
                }
            }
        }
        self.arbiter.requests.next = self.requests.val();
    }
}
