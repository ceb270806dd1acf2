//! Tells a hart which device a word is, what a load from it gives, and whether a store may go there.

use super::Blueprint;
use crate::cells::constant;
use crate::construct;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct DeviceMap {
    /// That of the core's load or store, in bytes.
    pub address: Signal<In, Bits<32>>,
    /// What the core would store.
    pub value: Signal<In, Bits<32>>,
    /// This node's number.
    pub node: Signal<In, Bits<16>>,
    /// The events' word.
    pub events: Signal<In, Bits<8>>,
    /// The interrupt mask.
    pub mask: Signal<In, Bits<8>>,
    /// The head and the tail of each class's ring, a byte each.
    pub rings: Signal<In, Bits<32>>,
    /// The address is a device's, other than the timer's and the guard's.
    pub is_addressed: Signal<Out, Bit>,
    /// A store there prints a character.
    pub is_console: Signal<Out, Bit>,
    /// A store there halts the core.
    pub is_halt: Signal<Out, Bit>,
    /// A store there sets the interrupt mask.
    pub is_mask: Signal<Out, Bit>,
    /// A store there lowers the event that another core raised.
    pub is_acknowledgement: Signal<Out, Bit>,
    /// A program that waits loads from there: it is the events' word, or a ring's head.
    pub is_polled: Signal<Out, Bit>,
    /// A store there goes to the node's shared devices.
    pub is_shared: Signal<Out, Bit>,
    /// What a load gives.
    pub contents: Signal<Out, Bits<32>>,
    /// A store must trap.
    pub refuses: Signal<Out, Bit>,
    /// A store must wait for a message to leave.
    pub is_busy: Signal<Out, Bit>,
    /// The offset among the devices, in words, or else 63.
    word: Signal<Local, Bits<6>>,
    /// Of a DMA engine's eight words.
    field: Signal<Local, Bits<3>>,
    is_dma: Signal<Local, Bit>,
    is_sending: Signal<Local, Bit>,
    ring: Signal<Local, Bits<16>>,
    #[radix(10)]
    nodes: Constant<Bits<32>>,
    cores: Constant<Bits<32>>,
    block_bytes: Constant<Bits<32>>,
    /// The first word after those of the last class.
    dma_end: Constant<Bits<6>>,
    beyond: Constant<Bits<32>>,
    origin: Origin,
}

impl DeviceMap {
    pub fn new(blueprint: &Blueprint) -> Self {
        construct! {
            nodes: constant(blueprint.reach.nodes),
            cores: constant(blueprint.cores),
            block_bytes: constant(blueprint.block_bytes),
            dma_end: constant(8 + 8 * blueprint.reach.classes),
            beyond: constant(!(blueprint.processor.memory - 1)),
            origin: Origin::documented::<Self>("Decodes the addresses of a hart's devices."),
            ..address, value, node, events, mask, rings, is_addressed, is_console, is_halt, is_mask,
            is_acknowledgement, is_polled, is_shared, contents, refuses, is_busy, word, field,
            is_dma, is_sending, ring,
        }
    }
}

impl Logic for DeviceMap {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        self.word.next = 63.into();
        if (self.address.val() & 0xffff_ff00_u64) == 0xf000_0000_u64 {
            self.word.next = self.address.val().get_bits::<6>(2);
        }
        self.field.next = self.address.val().get_bits::<3>(2);
        self.is_addressed.next =
            self.word.val() < self.dma_end.val() || (self.word.val() & 0x3c) == 0x20;
        self.is_dma.next = self.word.val() >= 8 && self.word.val() < self.dma_end.val();
        self.is_shared.next = self.is_dma.val() || self.word.val() == 6 || self.word.val() == 0x21;
        self.is_console.next = self.word.val() == 0;
        self.is_halt.next = self.word.val() == 1;
        self.is_mask.next = self.word.val() == 5;
        self.is_acknowledgement.next = self.word.val() == 0x22;
        self.is_polled.next = self.word.val().get_bits::<3>(0) == 4;

        self.ring.next = self.rings.val().get_bits::<16>(0);
        self.is_sending.next = !self.events.val().get_bit(2);
        if self.address.val().get_bit(6) {
            self.ring.next = self.rings.val().get_bits::<16>(16);
            self.is_sending.next = !self.events.val().get_bit(3);
        }
        self.is_busy.next = self.is_dma.val() && self.field.val() < 3 && self.is_sending.val();

        // In turn: where a message starts, its destination, its length, and where a ring is.
        self.refuses.next = false;
        if self.is_dma.val() {
            if self.field.val() == 0 {
                self.refuses.next = (self.value.val() & (self.beyond.val() | 3)).any();
            } else if self.field.val() == 1 {
                self.refuses.next = self.value.val() >= self.nodes.val();
            } else if self.field.val() == 2 {
                self.refuses.next = (self.value.val() >> 16).any();
            } else if self.field.val() == 3 {
                self.refuses.next = (self.value.val() & (self.beyond.val() | 0x3ff)).any();
            }
        }

        self.contents.next = 0.into();
        if self.word.val() == 2 {
            self.contents.next = bit_cast::<32, 16>(self.node.val());
        } else if self.word.val() == 3 {
            self.contents.next = self.nodes.val();
        } else if self.word.val() == 4 {
            self.contents.next = bit_cast::<32, 8>(self.events.val());
        } else if self.word.val() == 5 {
            self.contents.next = bit_cast::<32, 8>(self.mask.val());
        } else if self.word.val() == 0x20 {
            self.contents.next = self.cores.val();
        } else if self.word.val() == 0x23 {
            self.contents.next = self.block_bytes.val();
        } else if self.is_dma.val() && self.field.val() == 4 {
            self.contents.next = bit_cast::<32, 16>(self.ring.val() & 0xff);
        } else if self.is_dma.val() && self.field.val() == 5 {
            self.contents.next = bit_cast::<32, 16>(self.ring.val() >> 8);
        }
    }
}
