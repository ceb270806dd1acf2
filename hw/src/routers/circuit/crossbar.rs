//! Joins each link to the input that owns it: phits go forward, and news goes back. It has no
//! state.

use super::interfaces::{Flow, FlowReader};
use crate::cells::signals;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Crossbar {
    /// For one output, the bit of the input that has it, or none.
    pub owner: Vec<Signal<In, Bits<32>>>,
    /// The phits at one input.
    pub from: Vec<FlowReader>,
    /// The phits for one output.
    pub to: Vec<Flow>,
    /// A mask of the outputs whose circuit has gained a link further on.
    pub outputs_grown: Signal<In, Bits<32>>,
    /// A mask of the outputs whose circuit is complete.
    pub outputs_completed: Signal<In, Bits<32>>,
    /// A mask of the inputs that have an output.
    pub owning: Signal<Out, Bits<32>>,
    /// `outputs_grown`, as a mask of the owners.
    pub inputs_grown: Signal<Out, Bits<32>>,
    /// `outputs_completed`, as a mask of the owners.
    pub inputs_completed: Signal<Out, Bits<32>>,
    popped: Signal<Local, Bits<32>>,
    open: Signal<Local, Bits<32>>,
    valid: Signal<Local, Bits<32>>,
    origin: Origin,
}

impl Crossbar {
    pub fn new(ports: usize) -> Self {
        Self {
            owner: signals(ports - 1),
            from: signals(ports),
            to: signals(ports - 1),
            outputs_grown: Signal::default(),
            outputs_completed: Signal::default(),
            owning: Signal::default(),
            inputs_grown: Signal::default(),
            inputs_completed: Signal::default(),
            popped: Signal::default(),
            open: Signal::default(),
            valid: Signal::default(),
            origin: Origin::documented::<Self>(
                "The S-cube's crossbar. Port d is the link in dimension d, and the last input
                 is the processor's.",
            ),
        }
    }
}

impl Logic for Crossbar {
    #[hdl_gen]
    fn update(&mut self) {
        self.open.next = 0.into();
        self.valid.next = 0.into();
        for i in 0..self.from.len() {
            self.open.next = self.open.val().replace_bit(i, self.from[i].open.val());
            self.valid.next = self.valid.val().replace_bit(i, self.from[i].valid.val());
        }

        self.owning.next = 0.into();
        self.inputs_grown.next = 0.into();
        self.inputs_completed.next = 0.into();
        self.popped.next = 0.into();
        for o in 0..self.to.len() {
            self.to[o].open.next = (self.open.val() & self.owner[o].val()).any();
            self.to[o].valid.next = (self.valid.val() & self.owner[o].val()).any();
            self.to[o].phit.next = self.from[0].phit.val();
            for i in 1..self.from.len() {
                if self.owner[o].val().get_bit(i) {
                    self.to[o].phit.next = self.from[i].phit.val();
                }
            }

            self.owning.next = self.owning.val() | self.owner[o].val();
            if self.outputs_grown.val().get_bit(o) {
                self.inputs_grown.next = self.inputs_grown.val() | self.owner[o].val();
            }
            if self.outputs_completed.val().get_bit(o) {
                self.inputs_completed.next = self.inputs_completed.val() | self.owner[o].val();
            }
            if self.to[o].pop.val() {
                self.popped.next = self.popped.val() | self.owner[o].val();
            }
        }
        for i in 0..self.from.len() {
            self.from[i].pop.next = self.popped.val().get_bit(i);
        }
    }
}
