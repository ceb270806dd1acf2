//! The devices that a node's cores share: DMA engines, the signal tree's answer and wake-ups.

use super::{Blueprint, DevicePins, DmaPort};
use crate::cells::{constant, repeated, signals};
use crate::construct;
use crate::nodes::processor::dma::{Dma, Streams};
use ocube_netlist::prelude::*;

/// The devices that a node's harts share. Their stores must be brought here; their loads need nothing.
#[derive(LogicBlock, Documented)]
pub struct SharedDevices {
    pub clock: Signal<In, ClockReset>,
    /// To be passed on by a field of the same name.
    pub pins: DevicePins,
    /// The router's stream ports for one message class, to be passed on likewise.
    pub class: Vec<Streams>,
    /// The way to memory of one class's DMA engine.
    pub memory: Vec<DmaPort>,
    /// A hart's store arrives. The hart must not go on until the cycle after it.
    pub store: Signal<In, Bit>,
    /// Its address, in words.
    pub address: Signal<In, Bits<32>>,
    /// What it stores.
    pub value: Signal<In, Bits<32>>,
    /// Another core has just begun a message, so the store has no effect and must be made again.
    pub is_busy: Signal<Out, Bit>,
    dma: Vec<Dma>,
    events: Register<Bits<6>>,
    rings: Register<Bits<32>>,
    wakes: Register<Bits<16>>,
    is_answering: Register<Bit>,
    is_done: Register<Bit>,
    new_events: Signal<Local, Bits<6>>,
    new_rings: Signal<Local, Bits<32>>,
    word: Signal<Local, Bits<6>>,
    ring_place: Vec<Constant<Bits<5>>>,
    origin: Origin,
}

impl SharedDevices {
    pub(super) fn new(blueprint: &Blueprint) -> Self {
        let (reach, words) = (blueprint.reach, blueprint.processor.memory / 4);
        let classes = reach.classes as usize;
        construct! {
            class: signals(classes),
            memory: signals(classes),
            dma: repeated(classes, || Dma::new(reach, words).showing_its_ring()),
            wakes: Register::narrow(blueprint.cores, 0),
            ring_place: (0..reach.classes).map(|class| constant(16 * class)).collect(),
            origin: Origin::documented::<Self>("The DMA engines and other devices that a node's cores share."),
            ..clock, pins, store, address, value, is_busy, events, rings, is_answering, is_done, word,
            new_events, new_rings,
        }
    }
}

impl Logic for SharedDevices {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, events, rings, wakes, is_answering, is_done);
        self.pins.events.next = self.events.q.val();
        self.pins.rings.next = self.rings.q.val();
        self.pins.wakes.next = self.wakes.q.val();
        self.pins.answer.next = self.is_answering.q.val();
        self.pins.done.next = self.is_done.q.val();

        self.word.next = self.address.val().get_bits::<6>(0);
        self.is_answering.d.next = self.store.val() && self.word.val() == 6;
        if self.is_answering.d.val() {
            self.is_done.d.next = self.value.val().get_bit(0);
        }
        self.wakes.d.next = 0.into();
        if self.store.val() && self.word.val() == 0x21 {
            self.wakes.d.next = self.value.val().get_bits::<16>(0);
        }

        self.is_busy.next = false;
        self.new_rings.next = 0.into();
        self.new_events.next = bits::<6>(0)
            .replace_bit(4, self.pins.poll.val())
            .replace_bit(5, self.pins.sweep.val());
        for c in 0..self.dma.len() {
            self.dma[c].clock.next = self.clock.val();
            Streams::link(&mut self.class[c], &mut self.dma[c].streams);
            self.new_events.next = (self
                .new_events
                .val()
                .replace_bit(c, self.dma[c].has_part.val()))
            .replace_bit(c + 2, !self.dma[c].is_sending.val());
            self.new_rings.next =
                self.new_rings.val() | (self.dma[c].ends[0].val() << self.ring_place[c].val());

            self.dma[c].field.next = self.word.val().get_bits::<3>(0);
            self.dma[c].value.next = self.value.val();
            self.dma[c].set.next = false;
            if self.word.val().get_bit(c + 3) {
                self.is_busy.next = self.dma[c].field.val() < 3 && self.dma[c].is_sending.val();
                self.dma[c].set.next = self.store.val() && !self.is_busy.val();
            }

            self.memory[c].is_set.next = self.dma[c].set.val();
            self.memory[c].would_read.next = self.dma[c].would_read.val();
            self.memory[c].read_address.next = self.dma[c].read_address.val();
            self.dma[c].may_read.next = self.memory[c].may_read.val();
            self.dma[c].read_data.next = self.memory[c].read_data.val();
            self.memory[c].would_write.next = self.dma[c].would_write.val();
            self.memory[c].write_address.next = self.dma[c].write_address.val();
            self.memory[c].write_data.next = self.dma[c].write_data.val();
            self.dma[c].may_write.next = self.memory[c].may_write.val();
        }
        self.events.d.next = self.new_events.val();
        self.rings.d.next = self.new_rings.val();
    }
}
