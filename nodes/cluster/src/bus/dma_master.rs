//! Puts a DMA engine on the bus. It reads a block at a time, and writes a word at a time.

use super::wires::{Command, CommandDecoder, Snoop};
use crate::shape::Shape;
use ocube_hw::multicore::DmaServer;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct DmaMaster {
    pub clock: Signal<In, ClockReset>,
    /// The engine.
    pub engine: DmaServer,
    /// The bus.
    pub bus: Snoop,
    /// Asks for the bus.
    pub request: Signal<Out, Bit>,
    /// The bus is this master's.
    pub is_granted: Signal<In, Bit>,
    /// The transaction that it would begin.
    pub command: Signal<Out, Bits<4>>,
    /// In words.
    pub address: Signal<Out, Bits<32>>,
    decoder: CommandDecoder,
    buffer: Ram<32>,
    block: Register<Bits<32>>,
    is_buffered: Register<Bit>,
    peek: Constant<Bits<4>>,
    inject: Constant<Bits<4>>,
    offset_mask: Constant<Bits<32>>,
    origin: Origin,
}

impl DmaMaster {
    pub fn new(shape: Shape) -> Self {
        construct! {
            buffer: Ram::new(shape.block_words.ilog2().max(1), &[]),
            block: shape.address_register(),
            peek: Command::Peek.constant(),
            inject: Command::Inject.constant(),
            offset_mask: shape.offset_mask(),
            origin: Origin::documented::<Self>("Makes a DMA engine a snooped master of the bus."),
            ..clock, engine, bus, request, is_granted, command, address, decoder, is_buffered,
        }
    }
}

impl Logic for DmaMaster {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, block, is_buffered);
        clock!(self, clock, buffer);
        self.decoder.code.next = self.bus.command.val();
        self.engine.may_read.next = self.is_buffered.q.val()
            && (self.engine.read_address.val() & !self.offset_mask.val()) == self.block.q.val();
        self.buffer.read.next = self.engine.would_read.val() && self.engine.may_read.val();
        self.buffer.read_address.next = self.engine.read_address.val();
        self.engine.read_data.next = self.buffer.read_data.val();

        self.request.next = self.engine.would_write.val()
            || (self.engine.would_read.val() && !self.engine.may_read.val());
        self.command.next = self.peek.val();
        self.address.next = self.engine.read_address.val();
        if self.engine.would_write.val() {
            self.command.next = self.inject.val();
            self.address.next = self.engine.write_address.val();
        }

        self.engine.may_write.next =
            self.is_granted.val() && self.bus.is_done.val() && self.decoder.is_inject.val();
        self.buffer.write.next =
            self.is_granted.val() && self.bus.has_data.val() && self.decoder.is_peek.val();
        self.buffer.write_address.next = self.bus.address.val();
        self.buffer.write_data.next = self.bus.data.val();
        if self.buffer.write.val() {
            self.block.d.next = self.bus.address.val() & !self.offset_mask.val();
            self.is_buffered.d.next = self.bus.is_done.val();
        } else if self.engine.is_set.val() {
            self.is_buffered.d.next = false;
        }
    }
}
