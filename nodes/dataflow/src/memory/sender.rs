//! Holds one message, and offers it to the network a word at a time.

use ocube_hw::cells::{StreamSender, counter};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Sender {
    pub clock: Signal<In, ClockReset>,
    /// The router's port.
    pub m_axis: StreamSender,
    /// It can take a message at this edge.
    pub is_free: Signal<Out, Bit>,
    /// Take one. Only while `is_free`.
    pub send: Signal<In, Bit>,
    /// What the message asks for. 0 is a reply, which has no address.
    pub operation: Signal<In, Bits<4>>,
    /// The node to which it goes.
    pub destination: Signal<In, Bits<16>>,
    /// Its first word.
    pub continuation: Signal<In, Bits<32>>,
    /// Its second word.
    pub value: Signal<In, Bits<32>>,
    /// Its third word.
    pub address: Signal<In, Bits<32>>,
    is_offering: Register<Bit>,
    is_last: Register<Bit>,
    words_left: Register<Bits<2>>,
    first: Register<Bits<32>>,
    second: Register<Bits<32>>,
    third: Register<Bits<32>>,
    node: Register<Bits<16>>,
    /// A serial number above the operation, since messages that may overtake need different tags.
    tag: Register<Bits<16>>,
    origin: Origin,
}

impl Sender {
    pub fn new(nodes: u32) -> Self {
        construct! {
            node: counter(nodes - 1),
            origin: Origin::documented::<Self>("Sends a request of three words, or a reply of two."),
            ..clock, m_axis, is_free, send, operation, destination, continuation, value, address,
            is_offering, is_last, words_left, first, second, third, tag,
        }
    }
}

impl Logic for Sender {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            is_offering,
            is_last,
            words_left,
            first,
            second,
            third,
            node,
            tag
        );
        self.m_axis.tvalid.next = self.is_offering.q.val();
        self.m_axis.tlast.next = self.is_last.q.val();
        self.m_axis.tdata.next = self.first.q.val();
        self.m_axis.tdest.next = self.node.q.val();
        self.m_axis.tuser.next = self.tag.q.val();
        self.is_free.next =
            !self.is_offering.q.val() || (self.is_last.q.val() && self.m_axis.tready.val());

        if self.send.val() {
            self.is_offering.d.next = true;
            self.is_last.d.next = false;
            self.words_left.d.next = 1.into();
            if self.operation.val().any() {
                self.words_left.d.next = 2.into();
            }
            self.first.d.next = self.continuation.val();
            self.second.d.next = self.value.val();
            self.third.d.next = self.address.val();
            self.node.d.next = self.destination.val();
            self.tag.d.next =
                ((self.tag.q.val() | 15) + 1) | bit_cast::<16, 4>(self.operation.val());
        } else if self.is_offering.q.val() && self.m_axis.tready.val() {
            self.is_offering.d.next = !self.is_last.q.val();
            self.is_last.d.next = self.words_left.q.val() == 1;
            self.words_left.d.next = self.words_left.q.val() - 1;
            self.first.d.next = self.second.q.val();
            self.second.d.next = self.third.q.val();
        }
    }
}
