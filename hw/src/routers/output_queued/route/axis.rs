//! The way along one line or ring of nodes. It has no state.

use crate::cells::constant;
use crate::topology::Line;
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Axis {
    /// This node's coordinate.
    pub here: Signal<In, Bits<17>>,
    /// The destination's coordinate.
    pub there: Signal<In, Bits<17>>,
    /// Halfway round a ring, `ordered` goes forward.
    pub ties_go_forward: Signal<In, Bit>,
    /// Steps forward round the ring, where `here` and `there` differ.
    pub ahead: Signal<Out, Bits<17>>,
    /// Steps back round the ring, where they differ.
    pub behind: Signal<Out, Bits<17>>,
    /// The directions that lead nearer: bit 0 is forward and bit 1 back. Halfway round a ring, both
    /// do.
    pub nearer: Signal<Out, Bits<2>>,
    /// The one of them that dimension-order routing takes.
    pub ordered: Signal<Out, Bits<2>>,
    /// That path has yet to cross the ring's dateline.
    pub before_dateline: Signal<Out, Bit>,
    /// `here` and `there`, cut to the bits that a coordinate has.
    start: Signal<Local, Bits<17>>,
    goal: Signal<Local, Bits<17>>,
    differs: Signal<Local, Bit>,
    below: Signal<Local, Bit>,
    forward: Signal<Local, Bit>,
    size: Constant<Bits<17>>,
    size_mask: Constant<Bits<17>>,
    coordinate_mask: Constant<Bits<17>>,
    wraps: Constant<Bit>,
    origin: Origin,
}

impl Axis {
    pub fn new(line: Line) -> Self {
        Self {
            here: Signal::default(),
            there: Signal::default(),
            ties_go_forward: Signal::default(),
            ahead: Signal::default(),
            behind: Signal::default(),
            nearer: Signal::default(),
            ordered: Signal::default(),
            before_dateline: Signal::default(),
            start: Signal::default(),
            goal: Signal::default(),
            differs: Signal::default(),
            below: Signal::default(),
            forward: Signal::default(),
            size: constant(line.size),
            size_mask: constant(mask(width_of(line.size))),
            coordinate_mask: constant(mask(width_of(line.size - 1))),
            wraps: Constant::new(line.wraps),
            origin: Origin::documented::<Self>(
                "The shorter way along a line or ring, and whether it crosses the dateline.",
            ),
        }
    }
}

impl Logic for Axis {
    #[hdl_gen]
    fn update(&mut self) {
        self.start.next = self.here.val() & self.coordinate_mask.val();
        self.goal.next = self.there.val() & self.coordinate_mask.val();
        self.differs.next = self.start.val() != self.goal.val();
        self.below.next = self.goal.val() < self.start.val();
        self.ahead.next = (self.goal.val() - self.start.val()) & self.size_mask.val();
        self.behind.next = (self.start.val() - self.goal.val()) & self.size_mask.val();
        if self.below.val() {
            self.ahead.next = (self.ahead.val() + self.size.val()) & self.size_mask.val();
        } else {
            self.behind.next = (self.behind.val() + self.size.val()) & self.size_mask.val();
        }

        self.nearer.next = bits::<2>(0)
            .replace_bit(0, self.differs.val() && !self.below.val())
            .replace_bit(1, self.below.val());
        if self.wraps.val() {
            self.nearer.next = bits::<2>(0)
                .replace_bit(
                    0,
                    self.differs.val() && self.ahead.val() <= self.behind.val(),
                )
                .replace_bit(
                    1,
                    self.differs.val() && self.behind.val() <= self.ahead.val(),
                );
        }
        self.forward.next = self.nearer.val().get_bit(0)
            && (!self.nearer.val().get_bit(1) || self.ties_go_forward.val());
        self.ordered.next = bits::<2>(0)
            .replace_bit(0, self.forward.val())
            .replace_bit(1, self.differs.val() && !self.forward.val());
        self.before_dateline.next = self.wraps.val() && self.forward.val() == self.below.val();
    }
}
