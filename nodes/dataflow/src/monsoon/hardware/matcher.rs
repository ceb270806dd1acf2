//! The first four stages: fetch, slot address, presence bits and frame store.
//!
//! They turn a token into an instruction with both its operands, or into a bubble if it must wait.

use super::Layout;
use crate::memory::{PresenceBits, address_bits};
use crate::monsoon::code::{Instruction, OpcodeDecoder};
use ocube_hw::cells::constant;
use ocube_netlist::prelude::*;
use std::iter::repeat_with;

/// The registers before each stage, and those after the last.
const RANKS: usize = 5;

/// A RAM with one word of each instruction.
pub fn code_store(layout: &Layout, word: fn(&Instruction) -> u32) -> Ram<32> {
    let words = Vec::from_iter(layout.code.instructions.iter().map(|it| word(it).to_bits()));
    Ram::new(address_bits(words.len() as u32), &words)
}

#[derive(LogicBlock, Documented)]
pub struct Matcher {
    pub clock: Signal<In, ClockReset>,
    /// Every token moves on by a stage at this edge.
    pub advance: Signal<In, Bit>,
    /// The presence bits have been cleared since the reset.
    pub is_ready: Signal<Out, Bit>,
    /// Some stage holds a token.
    pub is_busy: Signal<Out, Bit>,
    /// A token enters.
    pub token_valid: Signal<In, Bit>,
    /// Its frame, instruction and port.
    pub token_tag: Signal<In, Bits<32>>,
    /// Its value.
    pub token_value: Signal<In, Bits<32>>,
    /// An instruction leaves, with the outputs below.
    pub fires: Signal<Out, Bit>,
    /// A token has stayed in its slot instead.
    pub is_bubble: Signal<Out, Bit>,
    /// That of the token.
    pub fired_tag: Signal<Out, Bits<32>>,
    /// What the instruction does.
    pub opcode: Signal<Out, Bits<6>>,
    /// Its first operand.
    pub left: Signal<Out, Bits<32>>,
    /// Its second.
    pub right: Signal<Out, Bits<32>>,
    valid: Vec<Register<Bit>>,
    tag: Vec<Register<Bits<32>>>,
    value: Vec<Register<Bits<32>>>,
    /// The opcode and the mode, before the presence stage and after it, and after the frame stage.
    control: Vec<Register<Bits<8>>>,
    /// Before the presence stage, and before the frame stage.
    presence_slot: Register<Bits<32>>,
    frame_slot: Register<Bits<32>>,
    /// The token is the first of a pair: before the frame stage, and after it.
    waits: Register<Bit>,
    has_waited: Register<Bit>,
    controls: Ram<32>,
    literals: Ram<32>,
    presence: PresenceBits<1>,
    slots: Ram<32>,
    decoder: OpcodeDecoder,
    slot: Signal<Local, Bits<32>>,
    is_present: Signal<Local, Bit>,
    other: Signal<Local, Bits<32>>,
    destination_bits: Constant<Bits<5>>,
    slot_bits: Constant<Bits<5>>,
    #[radix(16)]
    slot_mask: Constant<Bits<32>>,
    origin: Origin,
}

impl Matcher {
    pub fn new(layout: &Layout) -> Self {
        let words = layout.frame_words() as u32;
        construct! {
            valid: repeat_with(Register::default).take(RANKS).collect(),
            tag: repeat_with(|| Register::narrow(layout.tag_bits(), 0)).take(RANKS).collect(),
            value: repeat_with(Register::default).take(RANKS).collect(),
            control: repeat_with(Register::default).take(RANKS - 2).collect(),
            presence_slot: Register::narrow(address_bits(words), 0),
            frame_slot: Register::narrow(address_bits(words), 0),
            controls: code_store(layout, Instruction::control_word),
            literals: code_store(layout, |it| it.literal),
            presence: PresenceBits::new(words),
            slots: Ram::new(address_bits(words), &[]),
            destination_bits: constant(layout.code.destination_bits()),
            slot_bits: constant(layout.code.slots.ilog2()),
            slot_mask: constant(layout.code.slots - 1),
            origin: Origin::documented::<Self>(
                "The explicit token store: fetches a token's instruction, and finds its other operand.",
            ),
            ..clock, advance, is_ready, is_busy, token_valid, token_tag, token_value, fires, is_bubble, fired_tag,
            opcode, left, right, waits, has_waited, decoder, slot, is_present, other,
        }
    }
}

impl Logic for Matcher {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, presence_slot, frame_slot, waits, has_waited);
        clock!(self, clock, controls, literals, presence, slots);
        self.is_ready.next = self.presence.is_ready.val();
        self.is_busy.next = false;
        for r in 0..self.valid.len() {
            self.valid[r].clock.next = self.clock.val();
            self.tag[r].clock.next = self.clock.val();
            self.value[r].clock.next = self.clock.val();
            self.valid[r].d.next = self.valid[r].q.val();
            self.tag[r].d.next = self.tag[r].q.val();
            self.value[r].d.next = self.value[r].q.val();
            self.is_busy.next = self.is_busy.val() || self.valid[r].q.val();
        }
        for r in 0..self.control.len() {
            self.control[r].clock.next = self.clock.val();
            self.control[r].d.next = self.control[r].q.val();
        }

        // Fetch.
        self.controls.read.next = self.advance.val() && self.valid[0].q.val();
        self.controls.read_address.next = self.tag[0].q.val() >> 1;

        // Slot address. Bit 6 of a control word marks a pair, and bit 7 a kept operand.
        self.slot.next = ((self.tag[1].q.val() >> self.destination_bits.val())
            << self.slot_bits.val())
            | ((self.controls.read_data.val() >> 8) & self.slot_mask.val());
        self.presence.read.next =
            self.advance.val() && self.valid[1].q.val() && self.controls.read_data.val().get_bit(6);
        self.presence.read_address.next = self.slot.val();

        // Presence. A partner in the next stage has written the bit too late for the read.
        self.is_present.next = self.presence.read_data.val().any();
        if self.valid[3].q.val()
            && self.control[1].q.val().get_bit(6)
            && self.frame_slot.q.val() == self.presence_slot.q.val()
        {
            self.is_present.next = self.waits.q.val();
        }
        self.presence.write.next =
            self.advance.val() && self.valid[2].q.val() && self.control[0].q.val().get_bit(6);
        self.presence.write_address.next = self.presence_slot.q.val();
        self.presence.write_data.next = bits::<1>(0).replace_bit(0, !self.is_present.val());

        // Frame store.
        self.decoder.code.next = self.control[1].q.val().get_bits::<6>(0);
        self.slots.write.next = self.advance.val()
            && self.valid[3].q.val()
            && (self.waits.q.val() || self.decoder.is_keep.val());
        self.slots.write_address.next = self.frame_slot.q.val();
        self.slots.write_data.next = self.value[3].q.val();
        self.slots.read.next = self.advance.val()
            && self.valid[3].q.val()
            && !self.waits.q.val()
            && self.control[1].q.val().get_bits::<2>(6).any();
        self.slots.read_address.next = self.frame_slot.q.val();
        self.literals.read.next = self.advance.val()
            && self.valid[3].q.val()
            && !self.control[1].q.val().get_bits::<2>(6).any();
        self.literals.read_address.next = self.tag[3].q.val() >> 1;

        self.controls.write.next = false;
        self.controls.write_address.next = 0.into();
        self.controls.write_data.next = 0.into();
        self.literals.write.next = false;
        self.literals.write_address.next = 0.into();
        self.literals.write_data.next = 0.into();

        if self.advance.val() {
            self.valid[0].d.next = self.token_valid.val();
            if self.token_valid.val() {
                self.tag[0].d.next = self.token_tag.val();
                self.value[0].d.next = self.token_value.val();
            }
            for r in 1..self.valid.len() {
                self.valid[r].d.next = self.valid[r - 1].q.val();
                self.tag[r].d.next = self.tag[r - 1].q.val();
                self.value[r].d.next = self.value[r - 1].q.val();
            }
            self.control[0].d.next = self.controls.read_data.val().get_bits::<8>(0);
            for r in 1..self.control.len() {
                self.control[r].d.next = self.control[r - 1].q.val();
            }
            self.presence_slot.d.next = self.slot.val();
            self.frame_slot.d.next = self.presence_slot.q.val();
            self.waits.d.next = self.presence.write.val() && !self.is_present.val();
            self.has_waited.d.next = self.waits.q.val();
        }

        self.fires.next = self.valid[4].q.val() && !self.has_waited.q.val();
        self.is_bubble.next = self.has_waited.q.val();
        self.fired_tag.next = self.tag[4].q.val();
        self.opcode.next = self.control[2].q.val().get_bits::<6>(0);
        self.other.next = self.literals.read_data.val();
        if self.control[2].q.val().get_bits::<2>(6).any() {
            self.other.next = self.slots.read_data.val();
        }
        self.left.next = self.value[4].q.val();
        self.right.next = self.other.val();
        if self.tag[4].q.val().get_bit(0) {
            self.left.next = self.other.val();
            self.right.next = self.value[4].q.val();
        }
    }
}
