//! The links of a cube that lead toward a destination. It has no state.

use super::constant;
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct CubeLinks {
    /// The address to reach.
    pub destination: Signal<In, Bits<16>>,
    /// This node's address.
    pub position: Signal<In, Bits<16>>,
    /// A mask of the dimensions in which this node has a link.
    pub links: Signal<In, Bits<16>>,
    /// A mask of the links that exist and correct a bit of the address.
    pub nearer: Signal<Out, Bits<32>>,
    /// The highest of them, which dimension-order routing takes.
    pub ordered: Signal<Out, Bits<32>>,
    address_mask: Constant<Bits<16>>,
    _dimensions: usize,
    origin: Origin,
}

impl CubeLinks {
    pub fn new(dimensions: u32) -> Self {
        Self {
            destination: Signal::default(),
            position: Signal::default(),
            links: Signal::default(),
            nearer: Signal::default(),
            ordered: Signal::default(),
            address_mask: constant(mask(dimensions)),
            _dimensions: dimensions as usize,
            origin: Origin::documented::<Self>(
                "The links of a cube that correct a bit of the address, and the highest of
                 them.",
            ),
        }
    }
}

impl Logic for CubeLinks {
    #[hdl_gen]
    fn update(&mut self) {
        self.nearer.next = bit_cast::<32, 16>(
            (self.destination.val() ^ self.position.val())
                & self.links.val()
                & self.address_mask.val(),
        );
        self.ordered.next = 0.into();
        for d in 0..self._dimensions {
            self.ordered.next = self
                .ordered
                .val()
                .replace_bit(d, self.nearer.val().get_bits::<16>(d) == 1);
        }
    }
}
