//! The last stage: it makes tokens and requests of an instruction's result.
//!
//! The heap's words are interleaved over the nodes, and each node allocates from its own range of addresses.

use super::Layout;
use crate::monsoon::code::OpcodeDecoder;
use ocube_hw::cells::{constant, counter};
use ocube_netlist::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
pub enum Fault {
    Absent,
    /// The instruction is `fault`.
    Raised,
    ZeroDivisor,
    BadAddress,
    NegativeSize,
    HeapFull,
    /// The pipeline finds these two.
    StackFull,
    ArrivalsFull,
}

impl Fault {
    pub const ALL: [Self; 7] = [
        Self::Raised,
        Self::ZeroDivisor,
        Self::BadAddress,
        Self::NegativeSize,
        Self::HeapFull,
        Self::StackFull,
        Self::ArrivalsFull,
    ];
}

/// A request, or a token for another node.
#[derive(Default, LogicInterface, Documented)]
pub struct Message {
    /// There is one, so the pipeline must not advance until it can leave.
    pub valid: Signal<Out, Bit>,
    /// What it asks for. 0 is a token.
    pub operation: Signal<Out, Bits<4>>,
    /// The node to which a request goes.
    pub destination: Signal<Out, Bits<16>>,
    /// Where the token goes, or the request's reply.
    pub continuation: Signal<Out, Bits<32>>,
    /// The token's, or what is to be stored.
    pub value: Signal<Out, Bits<32>>,
    /// A request's cell within its node.
    pub address: Signal<Out, Bits<32>>,
}

#[derive(LogicBlock, Documented)]
pub struct Former {
    pub clock: Signal<In, ClockReset>,
    /// This node's number.
    pub address: Signal<In, Bits<16>>,
    /// The instruction ends at this edge.
    pub advance: Signal<In, Bit>,
    /// There is an instruction.
    pub fires: Signal<In, Bit>,
    /// What it does.
    pub opcode: Signal<In, Bits<6>>,
    /// That of its token.
    pub tag: Signal<In, Bits<32>>,
    /// The second above the first.
    pub destinations: Signal<In, Bits<32>>,
    /// What the arithmetic has made of its operands, or else the left one.
    pub result: Signal<In, Bits<32>>,
    /// Its second operand.
    pub right: Signal<In, Bits<32>>,
    /// It makes a token for this node.
    pub has_first: Signal<Out, Bit>,
    /// That token's frame and destination.
    pub first_tag: Signal<Out, Bits<32>>,
    /// It makes another.
    pub has_second: Signal<Out, Bit>,
    /// That token's frame and destination.
    pub second_tag: Signal<Out, Bits<32>>,
    /// The value of both.
    pub value: Signal<Out, Bits<32>>,
    /// What it sends.
    pub message: Message,
    /// Why it cannot end.
    pub fault: Signal<Out, Fault>,
    decoder: OpcodeDecoder,
    allocated: Register<Bits<32>>,
    /// The frames that it has asked for in turn.
    turn: Register<Bits<32>>,
    node: Signal<Local, Bits<32>>,
    frame: Signal<Local, Bits<32>>,
    /// The continuation of this frame.
    home: Signal<Local, Bits<32>>,
    first: Signal<Local, Bits<32>>,
    second: Signal<Local, Bits<32>>,
    /// A cell of the heap, or a continuation.
    target: Signal<Local, Bits<32>>,
    #[radix(16)]
    destination_mask: Constant<Bits<32>>,
    #[radix(16)]
    last_node: Constant<Bits<32>>,
    #[radix(16)]
    heap_words: Constant<Bits<32>>,
    tag_bits: Constant<Bits<5>>,
    node_bits: Constant<Bits<5>>,
    heap_bits: Constant<Bits<5>>,
    origin: Origin,
}

impl Former {
    pub fn new(layout: &Layout) -> Self {
        construct! {
            allocated: counter(layout.heap_words),
            turn: counter(layout.nodes - 1),
            destination_mask: constant((1 << layout.code.destination_bits()) - 1),
            last_node: constant(layout.nodes - 1),
            heap_words: constant(layout.heap_words),
            tag_bits: constant(layout.tag_bits()),
            node_bits: constant(layout.nodes.ilog2()),
            heap_bits: constant(layout.heap_words.ilog2()),
            origin: Origin::documented::<Self>("Forms an instruction's tokens and requests."),
            ..clock, address, advance, fires, opcode, tag, destinations, result, right, has_first, first_tag, has_second,
            second_tag, value, message, fault, decoder, node, frame, home, first, second, target,
        }
    }
}

impl Logic for Former {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, allocated, turn);
        self.decoder.code.next = self.opcode.val();
        self.node.next = bit_cast::<32, 16>(self.address.val()) & self.last_node.val();
        self.frame.next = self.tag.val() & !self.destination_mask.val();
        self.home.next = (self.node.val() << self.tag_bits.val()) | self.frame.val();
        self.first.next = self.destinations.val() & self.destination_mask.val();
        self.second.next = self.destinations.val() >> 16;
        self.target.next = self.result.val() + self.second.val();

        self.has_first.next = self.first.val().any();
        self.first_tag.next = self.frame.val() | self.first.val();
        self.has_second.next = self.second.val().any();
        self.second_tag.next = self.frame.val() | self.second.val();
        self.value.next = self.result.val();
        self.fault.next = Fault::Absent;

        self.message.valid.next = self.decoder.fetches.val()
            || self.decoder.stores.val()
            || self.decoder.asks_for_frame.val();
        self.message.operation.next = self.opcode.val().get_bits::<4>(0);
        self.message.destination.next =
            (self.target.val() & self.last_node.val()).get_bits::<16>(0);
        self.message.address.next =
            (self.target.val() >> self.node_bits.val()) & (self.heap_words.val() - 1);
        self.message.value.next = self.right.val();
        self.message.continuation.next = 0.into();
        if self.first.val().any() {
            self.message.continuation.next = self.home.val() | self.first.val();
        }

        if self.message.valid.val() {
            self.has_first.next = false;
            self.has_second.next = false;
            if self.decoder.is_local_frame.val() {
                self.message.destination.next = self.node.val().get_bits::<16>(0);
            } else if self.decoder.is_frame.val() {
                // From 5n + 1, a chain of requests visits every node, and a tree of them spreads at once.
                self.message.destination.next =
                    (((self.node.val() << 2) + self.node.val() + 1 + self.turn.q.val())
                        & self.last_node.val())
                    .get_bits::<16>(0);
            } else if ((self.target.val() >> self.node_bits.val()) >> self.heap_bits.val()).any() {
                self.fault.next = Fault::BadAddress;
            }
        } else if self.decoder.is_send.val() {
            self.value.next = self.right.val();
            self.message.continuation.next = self.target.val();
            self.message.valid.next = (self.target.val() >> self.tag_bits.val()) != self.node.val();
            self.has_second.next = false;
            if !self.message.valid.val() {
                self.has_first.next = true;
                self.first_tag.next = self.target.val();
                self.has_second.next = self.first.val().any();
                self.second_tag.next = self.frame.val() | self.first.val();
            }
        } else if self.decoder.steers.val() {
            self.has_second.next = false;
            if (self.decoder.is_switch.val() && !self.right.val().any())
                || (self.decoder.is_split.val() && self.result.val().get_bit(31))
            {
                self.has_first.next = self.second.val().any();
                self.first_tag.next = self.frame.val() | self.second.val();
            }
        } else if self.decoder.is_continuation.val() {
            self.value.next = self.home.val() | self.result.val();
        } else if self.decoder.is_allocate.val() {
            self.value.next = (self.node.val() << self.heap_bits.val()) + self.allocated.q.val();
            if self.result.val().get_bit(31) {
                self.fault.next = Fault::NegativeSize;
            } else if self.result.val() > self.heap_words.val() - self.allocated.q.val() {
                self.fault.next = Fault::HeapFull;
            }
        } else if self.decoder.is_fault.val() {
            self.fault.next = Fault::Raised;
        } else if self.decoder.divides.val() && !self.right.val().any() {
            self.fault.next = Fault::ZeroDivisor;
        }

        if !self.fires.val() {
            self.has_first.next = false;
            self.has_second.next = false;
            self.message.valid.next = false;
            self.fault.next = Fault::Absent;
        } else if self.advance.val() && self.decoder.is_allocate.val() {
            self.allocated.d.next = self.allocated.q.val() + self.result.val();
        } else if self.advance.val() && self.decoder.is_frame.val() {
            self.turn.d.next = self.turn.q.val() + 1;
        }
    }
}
