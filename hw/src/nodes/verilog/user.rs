//! The block whose body is the user's module. Its fields are the ports that a module may have.

use super::pinout::Pinout;
use crate::cells::{repeated, signals};
use ocube_netlist::Imported;
use ocube_netlist::prelude::*;
use std::sync::Arc;

/// A module's two streams of one class, but for `tdata` and `tkeep`.
#[derive(LogicInterface, Documented)]
#[join = "HandshakesMet"]
pub struct Handshakes {
    /// The module offers a beat.
    pub m_tvalid: Signal<Out, Bit>,
    /// The beat is taken at this edge.
    pub m_tready: Signal<In, Bit>,
    /// The beat ends its message.
    pub m_tlast: Signal<Out, Bit>,
    /// The destination node.
    pub m_tdest: Signal<Out, Bits<32>>,
    /// The message's tag.
    pub m_tuser: Signal<Out, Bits<16>>,
    /// The module is offered a beat.
    pub s_tvalid: Signal<In, Bit>,
    /// It takes the beat at this edge.
    pub s_tready: Signal<Out, Bit>,
    /// The beat ends its message.
    pub s_tlast: Signal<In, Bit>,
    /// The source node.
    pub s_tid: Signal<In, Bits<16>>,
    /// The packet's number above the sender's tag.
    pub s_tuser: Signal<In, Bits<24>>,
}

#[derive(Default, LogicInterface, Documented)]
#[join = "Handshakes"]
#[documented_as(Handshakes)]
pub struct HandshakesMet {
    pub m_tvalid: Signal<In, Bit>,
    pub m_tready: Signal<Out, Bit>,
    pub m_tlast: Signal<In, Bit>,
    pub m_tdest: Signal<In, Bits<32>>,
    pub m_tuser: Signal<In, Bits<16>>,
    pub s_tvalid: Signal<Out, Bit>,
    pub s_tready: Signal<In, Bit>,
    pub s_tlast: Signal<Out, Bit>,
    pub s_tid: Signal<Out, Bits<16>>,
    pub s_tuser: Signal<Out, Bits<24>>,
}

impl Default for Handshakes {
    /// The values of absent ports are AXI4-Stream's.
    fn default() -> Self {
        Self {
            m_tvalid: Signal::default(),
            m_tready: Signal::default(),
            m_tlast: Signal::new_with_default(true),
            m_tdest: Signal::default(),
            m_tuser: Signal::default(),
            s_tvalid: Signal::default(),
            s_tready: Signal::new_with_default(true),
            s_tlast: Signal::default(),
            s_tid: Signal::default(),
            s_tuser: Signal::default(),
        }
    }
}

/// Word `w` of class `c` is entry `2 * w + c` of the lists of data and of `tkeep`.
#[derive(LogicBlock, Documented)]
pub struct User {
    pub clock: Signal<In, ClockReset>,
    /// This node's number.
    pub address: Signal<In, Bits<16>>,
    /// How many nodes there are.
    pub nodes: Signal<In, Bits<17>>,
    /// The streams of one message class.
    pub class: Vec<Handshakes>,
    /// A word of the beat that the module offers.
    pub m_tdata: Vec<Signal<Out, Bits<32>>>,
    /// Which bytes of that beat are in use.
    pub m_tkeep: Vec<Signal<Out, Bits<32>>>,
    /// A word of the beat that the module is offered.
    pub s_tdata: Vec<Signal<In, Bits<32>>>,
    /// Which bytes of that beat are in use.
    pub s_tkeep: Vec<Signal<In, Bits<32>>>,
    /// The signal tree asks whether the node has finished marking.
    pub gc_poll: Signal<In, Bit>,
    /// The signal tree tells the node to sweep.
    pub gc_sweep: Signal<In, Bit>,
    /// The module has acted on either.
    pub gc_answer: Signal<Out, Bit>,
    /// Sampled with the answer to a poll: nothing is left to mark.
    pub gc_done: Signal<Out, Bit>,
    /// A byte to print.
    pub console_data: Signal<Out, Bits<8>>,
    /// The module offers that byte.
    pub console_valid: Signal<Out, Bit>,
    /// The byte is taken at this edge.
    pub console_ready: Signal<In, Bit>,
    /// The module has no more to do.
    pub done: Signal<Out, Bit>,
    /// The module has found a fault.
    pub failed: Signal<Out, Bit>,
    /// A word of the module's further outputs.
    pub result: Vec<Signal<Out, Bits<32>>>,
    body: Foreign,
    origin: Origin,
}

impl User {
    /// `is_done` is the value of an absent `done`.
    pub fn new(module: &Arc<Imported>, pinout: &Pinout, classes: u32, is_done: bool) -> Self {
        let (words, keep_words) = (2 * pinout.data_words(), 2 * pinout.keep_words());
        Self {
            clock: Signal::default(),
            address: Signal::default(),
            nodes: Signal::default(),
            class: signals(classes as usize),
            m_tdata: signals(words),
            m_tkeep: repeated(keep_words, || Signal::new_with_default(u32::MAX.to_bits())),
            s_tdata: signals(words),
            s_tkeep: signals(keep_words),
            gc_poll: Signal::default(),
            gc_sweep: Signal::default(),
            gc_answer: Signal::new_with_default(true),
            gc_done: Signal::new_with_default(true),
            console_data: Signal::default(),
            console_valid: Signal::default(),
            console_ready: Signal::default(),
            done: Signal::new_with_default(is_done),
            failed: Signal::default(),
            result: signals(pinout.result_widths().count()),
            body: Foreign::new(module.clone(), pinout.joins.clone()),
            origin: Origin::documented::<Self>("Your module, with its ports cut into words."),
        }
    }
}

impl Logic for User {
    fn update(&mut self) {}
}
