//! Chooses the output for the packet at the head of one input. It has no state.
//!
//! A link is useful if it exists and corrects a bit of the address. Among the useful links with
//! the most free places, the highest dimension wins. Ordered routing is given no view of the
//! queues, so it always takes the highest useful link; on an incomplete cube that is Katseff's rule.

use super::{constant, repeated};
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

#[derive(LogicBlock)]
pub struct Route {
    pub header: Signal<In, Bits<32>>,
    pub address: Signal<In, Bits<16>>,
    /// The dimensions in which this node has a link.
    pub links: Signal<In, Bits<16>>,
    /// Element `k` is the mask of links whose FIFO has more than `k` free places.
    pub spare: Vec<Signal<In, Bits<16>>>,
    /// One bit: 0 for the processor, or `d + 1` for the link in dimension `d`.
    pub choice: Signal<Out, Bits<32>>,
    difference: Signal<Local, Bits<16>>,
    useful: Signal<Local, Bits<16>>,
    best: Signal<Local, Bits<16>>,
    address_mask: Constant<Bits<16>>,
    _dimensions: usize,
    _levels: usize,
    origin: Origin,
}

impl Route {
    pub fn new(dimensions: u32, levels: usize) -> Self {
        Self {
            header: Signal::default(),
            address: Signal::default(),
            links: Signal::default(),
            spare: repeated(levels, Signal::default),
            choice: Signal::default(),
            difference: Signal::default(),
            useful: Signal::default(),
            best: Signal::default(),
            address_mask: constant(mask(dimensions)),
            _dimensions: dimensions as usize,
            _levels: levels,
            origin: Origin::of::<Self>(
                "Chooses a packet's output: bit 0 of the choice is the processor, and bit d + 1 is
                 the link in dimension d.",
            ),
        }
    }
}

impl Logic for Route {
    #[hdl_gen]
    fn update(&mut self) {
        self.difference.next =
            (bit_cast::<16, 32>(self.header.val()) ^ self.address.val()) & self.address_mask.val();
        self.useful.next = self.difference.val() & self.links.val();

        self.best.next = self.useful.val();
        for k in 0..self._levels {
            if (self.useful.val() & self.spare[k].val()).any() {
                self.best.next = self.useful.val() & self.spare[k].val();
            }
        }

        self.choice.next = bits::<32>(0).replace_bit(0, self.difference.val() == 0);
        for d in 0..self._dimensions {
            self.choice.next = self
                .choice
                .val()
                .replace_bit(d + 1, self.best.val().get_bits::<16>(d) == 1);
        }
    }
}
