//! The way along one line or ring of nodes. It has no state.

use crate::cells::constant;
use crate::topology::Line;
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

#[derive(LogicBlock)]
pub struct Axis {
    pub here: Signal<In, Bits<17>>,
    pub there: Signal<In, Bits<17>>,
    pub ties_go_forward: Signal<In, Bit>,
    /// Steps round the ring in each direction, where `here` and `there` differ.
    pub ahead: Signal<Out, Bits<17>>,
    pub behind: Signal<Out, Bits<17>>,
    /// Bit 0 is forward and bit 1 back. Halfway round a ring, both lead nearer.
    pub nearer: Signal<Out, Bits<2>>,
    pub ordered: Signal<Out, Bits<2>>,
    pub before_dateline: Signal<Out, Bit>,
    differs: Signal<Local, Bit>,
    below: Signal<Local, Bit>,
    forward: Signal<Local, Bit>,
    size: Constant<Bits<17>>,
    size_mask: Constant<Bits<17>>,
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
            differs: Signal::default(),
            below: Signal::default(),
            forward: Signal::default(),
            size: constant(line.size),
            size_mask: constant(mask(width_of(line.size))),
            wraps: Constant::new(line.wraps),
            origin: Origin::of::<Self>(
                "The shorter way along a line or ring, and whether it crosses the dateline.",
            ),
        }
    }
}

impl Logic for Axis {
    #[hdl_gen]
    fn update(&mut self) {
        self.differs.next = self.here.val() != self.there.val();
        self.below.next = self.there.val() < self.here.val();
        self.ahead.next = (self.there.val() - self.here.val()) & self.size_mask.val();
        self.behind.next = (self.here.val() - self.there.val()) & self.size_mask.val();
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
