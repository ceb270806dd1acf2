//! Splits a node's number into the coordinates of its router and its terminal there. It has no state.

use crate::cells::constant;
use crate::routers::input_queued::header::Digit;
use crate::routers::input_queued::route::Divider;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Locator {
    /// A node's number.
    pub node: Signal<In, Bits<16>>,
    /// Its router's coordinates, each in its field.
    pub position: Signal<Out, Bits<32>>,
    /// Which of that router's terminals it is.
    pub terminal: Signal<Out, Bits<32>>,
    digit: Vec<Divider>,
    rest: Signal<Local, Bits<16>>,
    value: Signal<Local, Bits<16>>,
    /// For each digit: its weight in `terminal`, or else 0 and its place in `position`.
    weight: Vec<Constant<Bits<16>>>,
    shift: Vec<Constant<Bits<5>>>,
    origin: Origin,
}

impl Locator {
    pub fn new(digits: &[Digit], nodes: u32) -> Self {
        let parts = digits.iter().map(|digit| match *digit {
            Digit::Coordinate(it) => (it.size, 0, it.field.shift()),
            Digit::Terminal { size, weight } => (size, weight, 0),
        });
        let mut largest = nodes - 1;
        let divider = |(size, ..): (u32, u32, u32)| {
            let divider = Divider::new(size, largest);
            largest /= size;
            divider
        };
        Self {
            node: Signal::default(),
            position: Signal::default(),
            terminal: Signal::default(),
            rest: Signal::default(),
            value: Signal::default(),
            digit: parts.clone().map(divider).collect(),
            weight: parts.clone().map(|it| constant(it.1)).collect(),
            shift: parts.map(|it| constant(it.2)).collect(),
            origin: Origin::documented::<Self>("The digits of a node's number."),
        }
    }
}

impl Logic for Locator {
    #[hdl_gen]
    fn update(&mut self) {
        self.rest.next = self.node.val();
        self.position.next = 0.into();
        self.terminal.next = 0.into();
        for d in 0..self.digit.len() {
            self.digit[d].dividend.next = self.rest.val();
            self.rest.next = self.digit[d].quotient.val();
            self.value.next = self.digit[d].remainder.val();
            if self.weight[d].val().any() {
                self.terminal.next = self.terminal.val() + self.value.val() * self.weight[d].val();
            } else {
                self.position.next = self.position.val()
                    | (bit_cast::<32, 16>(self.value.val()) << self.shift[d].val());
            }
        }
    }
}
