//! The way along one dimension of a mesh, a torus or a flattened butterfly. It has no state.

use crate::cells::constant;
use crate::routers::input_queued::header::Coordinate;
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

/// How the routers along a dimension are linked.
#[derive(Clone, Copy, PartialEq)]
pub enum Linked {
    Line,
    Ring,
    AllToAll,
}

#[derive(LogicBlock, Documented)]
pub struct Axis {
    /// This router's position.
    pub position: Signal<In, Bits<32>>,
    /// The position to reach.
    pub target: Signal<In, Bits<32>>,
    /// From halfway round a ring, go up.
    pub tie_goes_up: Signal<In, Bit>,
    /// The two differ in this coordinate.
    pub differs: Signal<Out, Bit>,
    /// The target's is the lower.
    pub is_below: Signal<Out, Bit>,
    /// The way there leads over the link that closes the ring.
    pub wraps_round: Signal<Out, Bit>,
    /// The port to take, if they differ.
    pub port: Signal<Out, Bits<32>>,
    /// All that lead nearer.
    pub nearer: Signal<Out, Bits<32>>,
    /// The links to cross in this dimension.
    pub hops: Signal<Out, Bits<16>>,
    here: Signal<Local, Bits<16>>,
    there: Signal<Local, Bits<16>>,
    is_tie: Signal<Local, Bit>,
    shift: Constant<Bits<5>>,
    coordinate_mask: Constant<Bits<16>>,
    #[radix(10)]
    last: Constant<Bits<16>>,
    #[radix(10)]
    half: Constant<Bits<16>>,
    is_ring: Constant<Bit>,
    has_ties: Constant<Bit>,
    is_all_to_all: Constant<Bit>,
    first_port: Constant<Bits<5>>,
    port_mask: Constant<Bits<32>>,
    origin: Origin,
}

impl Axis {
    pub fn new(Coordinate { size, field }: Coordinate, linked: Linked, first_port: u32) -> Self {
        Self {
            position: Signal::default(),
            target: Signal::default(),
            tie_goes_up: Signal::default(),
            differs: Signal::default(),
            is_below: Signal::default(),
            wraps_round: Signal::default(),
            port: Signal::default(),
            nearer: Signal::default(),
            hops: Signal::default(),
            here: Signal::default(),
            there: Signal::default(),
            is_tie: Signal::default(),
            shift: constant(field.shift()),
            coordinate_mask: constant(field.mask()),
            last: constant(size - 1),
            half: constant(size / 2),
            is_ring: Constant::new(linked == Linked::Ring),
            has_ties: Constant::new(linked == Linked::Ring && size.is_multiple_of(2)),
            is_all_to_all: Constant::new(linked == Linked::AllToAll),
            first_port: constant(first_port),
            port_mask: constant(mask(if linked == Linked::AllToAll {
                size - 1
            } else {
                2
            })),
            origin: Origin::documented::<Self>("The ports that lead nearer in one dimension."),
        }
    }
}

impl Logic for Axis {
    #[hdl_gen]
    fn update(&mut self) {
        self.here.next = bit_cast::<16, 32>(self.position.val() >> self.shift.val())
            & self.coordinate_mask.val();
        self.there.next =
            bit_cast::<16, 32>(self.target.val() >> self.shift.val()) & self.coordinate_mask.val();
        self.differs.next = self.here.val() != self.there.val();
        self.is_below.next = self.there.val() < self.here.val();
        self.hops.next = (self.there.val() - self.here.val()) & self.coordinate_mask.val();
        if self.is_below.val() {
            self.hops.next = (self.here.val() - self.there.val()) & self.coordinate_mask.val();
        }

        self.is_tie.next = self.has_ties.val() && self.hops.val() == self.half.val();
        self.wraps_round.next = self.is_ring.val() && self.hops.val() > self.half.val();
        if self.wraps_round.val() {
            self.hops.next = (self.last.val() - self.hops.val() + 1) & self.coordinate_mask.val();
        }
        if self.is_tie.val() {
            self.wraps_round.next = self.tie_goes_up.val() == self.is_below.val();
        }
        self.port.next = 2.into();
        if self.wraps_round.val() == self.is_below.val() {
            self.port.next = 1.into();
        }

        if self.is_all_to_all.val() {
            self.hops.next = bits::<16>(0).replace_bit(0, self.differs.val());
            self.port.next = bits::<32>(1) << self.there.val().get_bits::<5>(0);
            if !self.is_below.val() {
                self.port.next = self.port.val() >> 1;
            }
        }
        self.nearer.next = self.port.val();
        if self.is_tie.val() {
            self.nearer.next = 3.into();
        }
        if !self.differs.val() {
            self.nearer.next = 0.into();
        }
        self.port.next = (self.port.val() & self.port_mask.val()) << self.first_port.val();
        self.nearer.next = (self.nearer.val() & self.port_mask.val()) << self.first_port.val();
    }
}
