//! Gathers the words of one message, and holds them until it has been dealt with.

use ocube_hw::cells::StreamReceiver;
use ocube_netlist::prelude::*;

/// A message that has arrived whole.
#[derive(Default, LogicInterface, Documented)]
pub struct Delivery {
    /// A message is here, and stays until `done`.
    pub valid: Signal<Out, Bit>,
    /// The message is given up at this edge.
    pub done: Signal<In, Bit>,
    /// Where a request's reply is to go, or which reply this is.
    pub continuation: Signal<Out, Bits<32>>,
    /// What is to be stored, or what was read.
    pub value: Signal<Out, Bits<32>>,
    /// A request's address within this node.
    pub address: Signal<Out, Bits<32>>,
}

#[derive(LogicBlock, Documented)]
pub struct Receiver {
    pub clock: Signal<In, ClockReset>,
    /// The router's port.
    pub s_axis: StreamReceiver,
    /// What has arrived.
    pub message: Delivery,
    /// What it asks for.
    pub operation: Signal<Out, Bits<4>>,
    has_room: Register<Bit>,
    position: Register<Bits<2>>,
    code: Register<Bits<4>>,
    continuation: Register<Bits<32>>,
    value: Register<Bits<32>>,
    address: Register<Bits<32>>,
    origin: Origin,
}

impl Default for Receiver {
    fn default() -> Self {
        construct! {
            has_room: Register::new(true),
            origin: Origin::documented::<Self>("Receives one request or reply."),
            ..clock, s_axis, message, operation, position, code, continuation, value, address,
        }
    }
}

impl Logic for Receiver {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            has_room,
            position,
            code,
            continuation,
            value,
            address
        );
        self.s_axis.tready.next = self.has_room.q.val();
        self.message.valid.next = !self.has_room.q.val();
        self.message.continuation.next = self.continuation.q.val();
        self.message.value.next = self.value.q.val();
        self.message.address.next = self.address.q.val();
        self.operation.next = self.code.q.val();

        if self.has_room.q.val() && self.s_axis.tvalid.val() {
            if self.position.q.val() == 0 {
                self.continuation.d.next = self.s_axis.tdata.val();
                self.code.d.next = self.s_axis.tuser.val().get_bits::<4>(0);
            } else if self.position.q.val() == 1 {
                self.value.d.next = self.s_axis.tdata.val();
            } else {
                self.address.d.next = self.s_axis.tdata.val();
            }
            self.position.d.next = self.position.q.val() + 1;
            if self.s_axis.tlast.val() {
                self.position.d.next = 0.into();
                self.has_room.d.next = false;
            }
        } else if self.message.done.val() {
            self.has_room.d.next = true;
        }
    }
}
