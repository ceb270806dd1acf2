//! Makes a packet's route and waypoint words, with whatever the routing draws for it.

use super::locator::Locator;
use super::random::Xorshift;
use crate::Routing;
use crate::cells::{constant, repeated, signals};
use crate::routers::input_queued::header::Digit;
use crate::routers::input_queued::layout::{Layout, Rule};
use crate::routing::{Draw, Scheme};
use crate::topology::Geometry;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Addresser {
    pub clock: Signal<In, ClockReset>,
    /// The position of this node's router.
    pub position: Signal<In, Bits<32>>,
    /// One for each generator of random numbers.
    pub seed: Vec<Signal<In, Bits<32>>>,
    /// The node to reach.
    pub destination: Signal<In, Bits<16>>,
    /// The packet ends, so draw anew.
    pub advance: Signal<In, Bit>,
    /// The route word, without its count of data words.
    pub route: Signal<Out, Bits<32>>,
    /// The waypoint word.
    pub waypoint: Signal<Out, Bits<32>>,
    locator: Locator,
    /// On a fat tree, where the destination fixes the way up.
    way_up_: Vec<Locator>,
    /// One for each coordinate that is drawn, and last one for ties and the order.
    random: Vec<Xorshift>,
    here: Signal<Local, Bits<16>>,
    there: Signal<Local, Bits<16>>,
    /// A coordinate is drawn from `span` values, starting with `low`.
    low: Signal<Local, Bits<16>>,
    span: Signal<Local, Bits<16>>,
    scaled: Signal<Local, Bits<32>>,
    #[radix(10)]
    size: Vec<Constant<Bits<16>>>,
    shift: Vec<Constant<Bits<5>>>,
    coordinate_mask: Vec<Constant<Bits<16>>>,
    stays_between: Constant<Bit>,
    keeps_equals: Constant<Bit>,
    position_shift: Constant<Bits<5>>,
    terminal_shift: Constant<Bits<5>>,
    terminal_mask: Constant<Bits<32>>,
    tie_shift: Constant<Bits<5>>,
    tie_mask: Constant<Bits<32>>,
    /// The phase's bit, where that is drawn.
    order_bit: Constant<Bits<32>>,
    origin: Origin,
}

/// The coordinates that are drawn for each packet.
fn drawn_coordinates(layout: &Layout) -> usize {
    let is_drawn = layout.fabric.draws_paths() && layout.header.waypoint.bits > 0;
    if is_drawn {
        layout.header.coordinates.len()
    } else {
        0
    }
}

/// The generators of random numbers in one addresser.
pub fn seeds(layout: &Layout) -> usize {
    drawn_coordinates(layout) + usize::from(layout.fabric.scheme.phases().is_some())
}

impl Addresser {
    pub fn new(layout: &Layout) -> Self {
        let (fabric, header) = (&layout.fabric, &layout.header);
        let (drawn, draw) = (
            &header.coordinates[..drawn_coordinates(layout)],
            fabric.scheme.phases().map(|it| it.draw),
        );
        let fixes_way_up = header.waypoint.bits > 0 && matches!(fabric.scheme, Scheme::BuiltIn(_));
        let way_up = Vec::from_iter(header.coordinates.iter().copied().map(Digit::Coordinate));
        // A detour in a dimension that is right already would only add to UGAL's hops.
        let keeps_equals = matches!(fabric.routing(), Routing::Ugal { .. })
            && matches!(layout.rule, Rule::Formula(Geometry::Flattened(_)));
        Self {
            clock: Signal::default(),
            position: Signal::default(),
            destination: Signal::default(),
            advance: Signal::default(),
            route: Signal::default(),
            waypoint: Signal::default(),
            here: Signal::default(),
            there: Signal::default(),
            low: Signal::default(),
            span: Signal::default(),
            scaled: Signal::default(),
            seed: signals(seeds(layout)),
            locator: Locator::new(&header.digits, fabric.nodes()),
            way_up_: repeated(fixes_way_up.into(), || {
                Locator::new(&way_up, fabric.nodes())
            }),
            random: signals(seeds(layout)),
            size: drawn
                .iter()
                .map(|it| constant(it.size.min(u16::MAX.into())))
                .collect(),
            shift: drawn.iter().map(|it| constant(it.field.shift())).collect(),
            coordinate_mask: drawn.iter().map(|it| constant(it.field.mask())).collect(),
            stays_between: Constant::new(draw == Some(Draw::Between)),
            keeps_equals: Constant::new(keeps_equals),
            position_shift: constant(header.position.shift()),
            terminal_shift: constant(header.terminal.shift()),
            terminal_mask: constant(header.terminal.mask()),
            tie_shift: constant(header.ties.shift()),
            tie_mask: constant(header.ties.mask()),
            order_bit: constant(if draw == Some(Draw::Order) {
                header.phase.in_place()
            } else {
                0
            }),
            origin: Origin::documented::<Self>("The header by which routers find a packet's way."),
        }
    }
}

impl Logic for Addresser {
    #[hdl_gen]
    fn update(&mut self) {
        self.locator.node.next = self.destination.val();
        self.route.next = (self.locator.position.val() << self.position_shift.val())
            | ((self.locator.terminal.val() & self.terminal_mask.val())
                << self.terminal_shift.val());
        self.waypoint.next = 0.into();
        for i in 0..self.way_up_.len() {
            self.way_up_[i].node.next = self.destination.val();
            self.waypoint.next = self.way_up_[i].position.val();
        }
        for r in 0..self.random.len() {
            self.random[r].clock.next = self.clock.val();
            self.random[r].seed.next = self.seed[r].val();
            self.random[r].advance.next = self.advance.val();
        }

        self.here.next = 0.into();
        self.there.next = 0.into();
        self.low.next = 0.into();
        self.span.next = 0.into();
        self.scaled.next = 0.into();
        for d in 0..self.size.len() {
            self.here.next = (self.position.val() >> self.shift[d].val()).get_bits::<16>(0)
                & self.coordinate_mask[d].val();
            self.there.next = (self.locator.position.val() >> self.shift[d].val())
                .get_bits::<16>(0)
                & self.coordinate_mask[d].val();
            self.low.next = 0.into();
            self.span.next = self.size[d].val();
            if self.stays_between.val() {
                self.low.next = self.here.val();
                self.span.next = self.there.val() - self.here.val();
                if self.there.val() < self.here.val() {
                    self.low.next = self.there.val();
                    self.span.next = self.here.val() - self.there.val();
                }
                self.span.next = (self.span.val() & self.coordinate_mask[d].val()) + 1;
            }
            self.scaled.next = self.random[d].value.val().get_bits::<16>(16) * self.span.val();
            self.low.next = (self.low.val() + self.scaled.val().get_bits::<16>(16))
                & self.coordinate_mask[d].val();
            if self.keeps_equals.val() && self.here.val() == self.there.val() {
                self.low.next = self.here.val();
            }
            self.waypoint.next =
                self.waypoint.val() | (bit_cast::<32, 16>(self.low.val()) << self.shift[d].val());
        }
        for r in self.size.len()..self.random.len() {
            self.route.next = self.route.val()
                | ((self.random[r].value.val() & self.tie_mask.val()) << self.tie_shift.val());
            if self.random[r].value.val().get_bit(31) {
                self.waypoint.next = self.waypoint.val() | self.order_bit.val();
            }
        }
    }
}
