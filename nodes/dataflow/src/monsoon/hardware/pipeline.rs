//! The ring of eight stages, with the two queues of tokens that wait to enter it.
//!
//! An instruction's first token takes the place that it leaves, and its second goes on the stack. A
//! free place goes to an arrival, or else to the top of the stack. A division, a message that cannot
//! leave and a fault each freeze all stages, but tokens still arrive.

use super::Layout;
use super::alu::Alu;
use super::arrivals::Arrivals;
use super::former::{Fault, Former, Message};
use super::matcher::{Matcher, code_store};
use super::stack::Stack;
use crate::monsoon::code::Instruction;
use ocube_hw::cells::counter;
use ocube_netlist::prelude::*;
use std::iter::repeat_with;

/// The registers after each stage of arithmetic.
const RANKS: usize = 3;

#[derive(LogicBlock, Documented)]
pub struct Pipeline {
    pub clock: Signal<In, ClockReset>,
    /// This node's number.
    pub address: Signal<In, Bits<16>>,
    /// A token arrives at this edge.
    pub arrives: Signal<In, Bit>,
    /// Its frame and destination.
    pub arrival_tag: Signal<In, Bits<32>>,
    /// Its value.
    pub arrival_value: Signal<In, Bits<32>>,
    /// What the last stage sends.
    pub message: Message,
    /// A message with that operation would be taken at this edge.
    pub may_send: Signal<In, Bit>,
    /// The stages move at this edge.
    pub advances: Signal<Out, Bit>,
    /// The last stage holds an instruction.
    pub is_ending: Signal<Out, Bit>,
    /// That ends at this edge.
    pub retires: Signal<Out, Bit>,
    /// What it did.
    pub retired_opcode: Signal<Out, Bits<6>>,
    /// That of its token.
    pub retired_tag: Signal<Out, Bits<32>>,
    /// Its result.
    pub result: Signal<Out, Bits<32>>,
    /// A token that must wait leaves a bubble at this edge.
    pub bubbles: Signal<Out, Bit>,
    /// A stage or a queue holds a token.
    pub is_busy: Signal<Out, Bit>,
    /// It has met a fault, and moves no more.
    pub has_failed: Signal<Out, Bit>,
    /// For a simulator: the most tokens that either queue has held.
    pub most_tokens: Signal<Out, Bits<32>>,
    matcher: Matcher,
    alu: Alu,
    former: Former,
    stack: Stack,
    arrivals: Arrivals,
    destinations: Ram<32>,
    fires: Vec<Register<Bit>>,
    opcode: Vec<Register<Bits<6>>>,
    tag: Vec<Register<Bits<32>>>,
    right: Vec<Register<Bits<32>>>,
    fault: Register<Fault>,
    deepest: Register<Bits<32>>,
    /// The fault that would come of advancing.
    trouble: Signal<Local, Fault>,
    origin: Origin,
}

impl Pipeline {
    pub fn new(layout: &Layout) -> Self {
        construct! {
            matcher: Matcher::new(layout),
            former: Former::new(layout),
            stack: Stack::new(layout.tokens, &[layout.tag_bits(), 32]),
            arrivals: Arrivals::new(layout),
            destinations: code_store(layout, Instruction::destinations_word),
            fires: repeat_with(Register::default).take(RANKS).collect(),
            opcode: repeat_with(Register::default).take(RANKS).collect(),
            tag: repeat_with(|| Register::narrow(layout.tag_bits(), 0)).take(RANKS).collect(),
            right: repeat_with(Register::default).take(RANKS).collect(),
            deepest: counter(layout.tokens),
            origin: Origin::documented::<Self>("Monsoon's pipeline of eight stages, and its queues of tokens."),
            ..clock, address, arrives, arrival_tag, arrival_value, message, may_send, advances, is_ending, retires, retired_opcode,
            retired_tag, result, bubbles, is_busy, has_failed, most_tokens, alu, fault, trouble,
        }
    }
}

impl Logic for Pipeline {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, fault, deepest);
        clock!(
            self,
            clock,
            matcher,
            alu,
            former,
            stack,
            arrivals,
            destinations
        );
        self.has_failed.next = self.fault.q.val() != Fault::Absent;
        self.trouble.next = self.former.fault.val();
        if self.former.has_second.val() && self.stack.is_full.val() {
            self.trouble.next = Fault::StackFull;
        }
        if !self.has_failed.val() {
            self.fault.d.next = self.trouble.val();
            if self.arrives.val() && self.arrivals.is_full.val() {
                self.fault.d.next = Fault::ArrivalsFull;
            }
        }
        self.advances.next = self.matcher.is_ready.val()
            && !self.alu.is_dividing.val()
            && (self.may_send.val() || !self.former.message.valid.val())
            && !self.has_failed.val()
            && self.trouble.val() == Fault::Absent;
        self.matcher.advance.next = self.advances.val();
        self.alu.advance.next = self.advances.val();
        self.former.advance.next = self.advances.val();

        self.alu.valid.next = self.matcher.fires.val();
        self.alu.opcode.next = self.matcher.opcode.val();
        self.alu.left.next = self.matcher.left.val();
        self.alu.right.next = self.matcher.right.val();
        self.is_busy.next = self.matcher.is_busy.val()
            || self.stack.has_top.val()
            || self.arrivals.count.val().any();
        for r in 0..self.fires.len() {
            self.fires[r].clock.next = self.clock.val();
            self.opcode[r].clock.next = self.clock.val();
            self.tag[r].clock.next = self.clock.val();
            self.right[r].clock.next = self.clock.val();
            self.fires[r].d.next = self.fires[r].q.val();
            self.opcode[r].d.next = self.opcode[r].q.val();
            self.tag[r].d.next = self.tag[r].q.val();
            self.right[r].d.next = self.right[r].q.val();
            self.is_busy.next = self.is_busy.val() || self.fires[r].q.val();
        }
        if self.advances.val() {
            self.fires[0].d.next = self.matcher.fires.val();
            self.opcode[0].d.next = self.matcher.opcode.val();
            self.tag[0].d.next = self.matcher.fired_tag.val();
            self.right[0].d.next = self.matcher.right.val();
            for r in 1..self.fires.len() {
                self.fires[r].d.next = self.fires[r - 1].q.val();
                self.opcode[r].d.next = self.opcode[r - 1].q.val();
                self.tag[r].d.next = self.tag[r - 1].q.val();
                self.right[r].d.next = self.right[r - 1].q.val();
            }
        }
        self.destinations.read.next = self.advances.val() && self.fires[1].q.val();
        self.destinations.read_address.next = self.tag[1].q.val() >> 1;
        self.destinations.write.next = false;
        self.destinations.write_address.next = 0.into();
        self.destinations.write_data.next = 0.into();

        self.former.address.next = self.address.val();
        self.former.fires.next = self.fires[2].q.val();
        self.former.opcode.next = self.opcode[2].q.val();
        self.former.tag.next = self.tag[2].q.val();
        self.former.destinations.next = self.destinations.read_data.val();
        self.former.result.next = self.alu.result.val();
        self.former.right.next = self.right[2].q.val();
        Message::link(&mut self.message, &mut self.former.message);
        self.is_ending.next = self.fires[2].q.val();
        self.retires.next = self.advances.val() && self.fires[2].q.val();
        self.retired_opcode.next = self.opcode[2].q.val();
        self.retired_tag.next = self.tag[2].q.val();
        self.result.next = self.alu.result.val();
        self.bubbles.next = self.advances.val() && self.matcher.is_bubble.val();

        self.arrivals.push.next = self.arrives.val() && !self.arrivals.is_full.val();
        self.arrivals.tag.next = self.arrival_tag.val();
        self.arrivals.value.next = self.arrival_value.val();
        self.stack.push.next = self.advances.val() && self.former.has_second.val();
        self.stack.entry[0].next = self.former.second_tag.val();
        self.stack.entry[1].next = self.former.value.val();
        self.arrivals.pop.next = false;
        self.stack.pop.next = false;
        self.matcher.token_valid.next = true;
        if self.former.has_first.val() {
            self.matcher.token_tag.next = self.former.first_tag.val();
            self.matcher.token_value.next = self.former.value.val();
        } else if self.arrivals.has_head.val() {
            self.matcher.token_tag.next = self.arrivals.head_tag.val();
            self.matcher.token_value.next = self.arrivals.head_value.val();
            self.arrivals.pop.next = self.advances.val();
        } else {
            self.matcher.token_valid.next = self.stack.has_top.val();
            self.matcher.token_tag.next = self.stack.top[0].val();
            self.matcher.token_value.next = self.stack.top[1].val();
            self.stack.pop.next = self.advances.val() && self.stack.has_top.val();
        }

        // A count rises by one at a time.
        if self.stack.count.val() > self.deepest.q.val()
            || self.arrivals.count.val() > self.deepest.q.val()
        {
            self.deepest.d.next = self.deepest.q.val() + 1;
        }
        self.most_tokens.next = self.deepest.q.val();
    }
}
