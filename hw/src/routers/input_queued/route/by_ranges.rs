//! Routes down a tree or through a butterfly by the range that the destination is in, or else up.

use super::bounds;
use crate::cells::{constant, signals};
use crate::routers::input_queued::layout::Layout;
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct ByRanges {
    /// The node to reach.
    pub destination: Signal<In, Bits<17>>,
    /// The links to take up, the next in the lowest bits.
    pub way_up: Signal<In, Bits<32>>,
    /// Port `p` leads to the nodes from bound `p` up to bound `p + 1`.
    pub bound: Vec<Signal<In, Bits<17>>>,
    /// The ports that the packet may take.
    pub allowed: Signal<Out, Bits<32>>,
    /// `way_up` for the next router.
    pub next_way_up: Signal<Out, Bits<32>>,
    node: Signal<Local, Bits<17>>,
    bound_mask: Constant<Bits<17>>,
    digit_bits: Constant<Bits<5>>,
    digit_mask: Constant<Bits<32>>,
    way_mask: Constant<Bits<32>>,
    #[radix(2)]
    first_up: Constant<Bits<32>>,
    #[radix(2)]
    all_up: Constant<Bits<32>>,
    adapts: Constant<Bit>,
    _ranges: usize,
    origin: Origin,
}

impl ByRanges {
    pub fn new(layout: &Layout) -> Self {
        let (ranges, way) = (bounds(layout) - 1, layout.header.waypoint);
        let digit_bits = way.bits.min(width_of(ranges as u32 - 1));
        Self {
            node: Signal::default(),
            way_up: Signal::default(),
            destination: Signal::default(),
            allowed: Signal::default(),
            next_way_up: Signal::default(),
            bound: signals(ranges + 1),
            bound_mask: constant(mask(width_of(layout.fabric.nodes()))),
            digit_bits: constant(digit_bits),
            digit_mask: constant(mask(digit_bits)),
            way_mask: constant(way.mask()),
            first_up: constant(1 << ranges),
            all_up: constant(mask(layout.ports() as u32) & !mask(ranges as u32)),
            adapts: Constant::new(layout.adapts()),
            _ranges: ranges,
            origin: Origin::documented::<Self>(
                "The port whose range of nodes has the destination, or else one that leads up.",
            ),
        }
    }
}

impl Logic for ByRanges {
    #[hdl_gen]
    fn update(&mut self) {
        self.next_way_up.next = (self.way_up.val() & self.way_mask.val()) >> self.digit_bits.val();
        self.node.next = self.destination.val() & self.bound_mask.val();
        self.allowed.next = 0.into();
        for p in 0..self._ranges {
            self.allowed.next = self.allowed.val().replace_bit(
                p,
                self.node.val() >= self.bound[p].val() & self.bound_mask.val()
                    && self.node.val() < self.bound[p + 1].val() & self.bound_mask.val(),
            );
        }
        if !self.allowed.val().any() {
            self.allowed.next =
                self.first_up.val() << (self.way_up.val() & self.digit_mask.val()).get_bits::<5>(0);
            if self.adapts.val() {
                self.allowed.next = self.all_up.val();
            }
        }
    }
}
