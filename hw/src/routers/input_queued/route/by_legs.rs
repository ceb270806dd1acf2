//! Routes by coordinates: in dimension order, by way of a waypoint, or adaptively. It has no state.

use super::leg::Leg;
use super::ugal::Ugal;
use crate::cells::{constant, constants, signals};
use crate::routers::input_queued::layout::Layout;
use crate::routing::{Scheme, Stage};
use crate::topology::Geometry;
use crate::{Routing, TurnModel, WEST};
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct ByLegs {
    /// The channel by which the flit arrives.
    pub channel: Signal<In, Bits<32>>,
    /// Its route word.
    pub route: Signal<In, Bits<32>>,
    /// The position in that.
    pub destination: Signal<In, Bits<32>>,
    /// Its waypoint word.
    pub waypoint: Signal<In, Bits<32>>,
    /// This router's position.
    pub position: Signal<In, Bits<32>>,
    /// For each output, the credits that are out.
    pub used_credits: Vec<Signal<In, Bits<16>>>,
    /// For each group of virtual channels, the ports that the packet may take.
    pub allowed: Vec<Signal<Out, Bits<32>>>,
    /// The waypoint word with which it goes on.
    pub next_waypoint: Signal<Out, Bits<32>>,
    leg: Leg,
    ugal_: Vec<Ugal>,
    ties: Signal<Local, Bits<32>>,
    was_last_phase: Signal<Local, Bit>,
    is_last_phase: Signal<Local, Bit>,
    is_upper: Signal<Local, Bit>,
    groups: Signal<Local, Bits<32>>,
    choices: Signal<Local, Bits<32>>,
    vertical: Signal<Local, Bits<32>>,
    /// The groups of the hop in dimension order, by phase and then set.
    #[radix(2)]
    stage_groups: Vec<Constant<Bits<32>>>,
    /// The groups that may take any of `choices`, and the channels whose packets may not.
    #[radix(2)]
    adaptive_groups: Constant<Bits<32>>,
    #[radix(2)]
    escape_channels: Constant<Bits<32>>,
    #[radix(2)]
    upper_channels: Constant<Bits<32>>,
    /// The port by which a packet stays on its ring, where it keeps its set of channels there.
    #[radix(2)]
    straight_on: Constant<Bits<32>>,
    /// The ports that a turn model takes first.
    #[radix(2)]
    first_ports: Constant<Bits<32>>,
    is_odd_even: Constant<Bit>,
    comes_from_west: Constant<Bit>,
    column_mask: Constant<Bits<32>>,
    /// The lowest bit of each coordinate.
    #[radix(2)]
    lowest_bits: Constant<Bits<32>>,
    tie_shift: Constant<Bits<5>>,
    tie_mask: Constant<Bits<32>>,
    has_waypoint: Constant<Bit>,
    waypoint_mask: Constant<Bits<32>>,
    /// The coordinates in which a packet must have reached its waypoint.
    reach_mask: Constant<Bits<32>>,
    phase_bit: Constant<Bits<32>>,
    terminal_shift: Constant<Bits<5>>,
    terminal_mask: Constant<Bits<32>>,
    first_terminal: Constant<Bits<32>>,
    position_mask: Constant<Bits<32>>,
    origin: Origin,
}

/// The groups of a hop in dimension order at each stage, and those that take any link that is allowed.
fn groups(layout: &Layout) -> ([u32; 4], u32) {
    let (fabric, all) = (&layout.fabric, mask(layout.fabric.native_groups()));
    match (&fabric.scheme, &fabric.built_in) {
        (Scheme::Randomised(phases, _), _) => (
            Stage::ALL.map(|it| 1 << phases.channel(it, fabric.native_groups())),
            0,
        ),
        (_, Some(built_in)) => {
            let group = |stage: Stage| {
                built_in
                    .ordered_channel(0, !stage.is_upper)
                    .map_or(0, |it| 1 << it)
            };
            (
                Stage::ALL.map(group),
                all & !mask(built_in.ordered_channels),
            )
        }
        _ => ([0; 4], all),
    }
}

impl ByLegs {
    pub fn new(layout: &Layout, geometry: &Geometry, port: usize) -> Self {
        let (fabric, header) = (&layout.fabric, &layout.header);
        let (phases, is_terminal) = (
            fabric.scheme.phases(),
            layout.terminal_ports >> port & 1 == 1,
        );
        let (stage_groups, adaptive_groups) = groups(layout);
        let model = match &fabric.scheme {
            Scheme::Turns(turns) => Some(turns.model),
            _ => None,
        };
        let ugal_ = match *fabric.routing() {
            Routing::Ugal { threshold, .. } if is_terminal => {
                vec![Ugal::new(layout, geometry, threshold)]
            }
            _ => Vec::new(),
        };
        let keeps_set = phases.is_some()
            && matches!(geometry, Geometry::Lattice(it) if it.wraps)
            && !is_terminal;
        let fields = || header.coordinates.iter().map(|it| it.field);
        let unchecked = usize::from(phases.is_some_and(|it| it.ends_in_group));
        let escape_groups = if is_terminal {
            0
        } else {
            mask(fabric.native_groups()) & !adaptive_groups
        };
        Self {
            channel: Signal::default(),
            route: Signal::default(),
            destination: Signal::default(),
            waypoint: Signal::default(),
            position: Signal::default(),
            next_waypoint: Signal::default(),
            ties: Signal::default(),
            was_last_phase: Signal::default(),
            is_last_phase: Signal::default(),
            is_upper: Signal::default(),
            groups: Signal::default(),
            choices: Signal::default(),
            vertical: Signal::default(),
            used_credits: signals(layout.ports()),
            allowed: signals(layout.groups()),
            leg: Leg::new(layout, geometry),
            ugal_,
            stage_groups: constants(&stage_groups),
            adaptive_groups: constant(adaptive_groups),
            escape_channels: constant(layout.channels_of(escape_groups)),
            upper_channels: constant(layout.channels_of(stage_groups[1] | stage_groups[3])),
            straight_on: constant(u32::from(keeps_set) << (port ^ 1)),
            first_ports: constant(model.map_or(0, TurnModel::first_links)),
            is_odd_even: Constant::new(model == Some(TurnModel::OddEven)),
            comes_from_west: Constant::new(port == WEST as usize),
            column_mask: constant(fields().next().map_or(0, |it| it.mask())),
            lowest_bits: constant(fields().map(|it| (it.mask() & 1) << it.shift()).sum()),
            tie_shift: constant(header.ties.shift()),
            tie_mask: constant(header.ties.mask()),
            has_waypoint: Constant::new(phases.is_some_and(|it| it.has_waypoint())),
            waypoint_mask: constant(header.waypoint.mask()),
            reach_mask: constant(fields().skip(unchecked).map(|it| it.in_place()).sum()),
            phase_bit: constant(header.phase.in_place()),
            terminal_shift: constant(header.terminal.shift()),
            terminal_mask: constant(header.terminal.mask()),
            first_terminal: constant(1 << layout.terminal_ports.trailing_zeros()),
            position_mask: constant(header.position.mask()),
            origin: Origin::documented::<Self>(
                "The ports and virtual channels that a packet may take, from coordinates.",
            ),
        }
    }
}

impl Logic for ByLegs {
    #[hdl_gen]
    fn update(&mut self) {
        // Where no ties are drawn, half the destinations go each way.
        self.ties.next = (self.route.val() >> self.tie_shift.val()) & self.tie_mask.val();
        if !self.tie_mask.val().any() && !(self.destination.val() & self.lowest_bits.val()).xor() {
            self.ties.next = 0xffff.into();
        }

        self.was_last_phase.next = (self.waypoint.val() & self.phase_bit.val()).any();
        self.is_last_phase.next = self.was_last_phase.val()
            || (self.has_waypoint.val()
                && !((self.waypoint.val() ^ self.position.val()) & self.reach_mask.val()).any());
        for i in 0..self.ugal_.len() {
            self.ugal_[i].position.next = self.position.val();
            self.ugal_[i].destination.next = self.destination.val();
            self.ugal_[i].waypoint.next = self.waypoint.val();
            self.ugal_[i].ties.next = self.ties.val();
            for o in 0..self.used_credits.len() {
                self.ugal_[i].used_credits[o].next = self.used_credits[o].val();
            }
            self.is_last_phase.next = self.is_last_phase.val() || self.ugal_[i].goes_directly.val();
        }
        self.next_waypoint.next = self.waypoint.val() & self.waypoint_mask.val();
        if self.is_last_phase.val() {
            self.next_waypoint.next = self.next_waypoint.val() | self.phase_bit.val();
        }

        self.leg.position.next = self.position.val();
        self.leg.ties.next = self.ties.val();
        self.leg.is_reversed.next = self.is_last_phase.val() && !self.has_waypoint.val();
        self.leg.target.next = self.destination.val();
        if self.has_waypoint.val() && !self.is_last_phase.val() {
            self.leg.target.next = self.waypoint.val();
        }
        self.is_upper.next = self.leg.is_upper.val();
        if (self.leg.port.val() & self.straight_on.val()).any()
            && self.is_last_phase.val() == self.was_last_phase.val()
        {
            self.is_upper.next = (self.channel.val() & self.upper_channels.val()).any();
        }
        self.groups.next = self.stage_groups[0].val();
        if self.is_upper.val() {
            self.groups.next = self.stage_groups[1].val();
        }
        if self.is_last_phase.val() {
            self.groups.next = self.stage_groups[2].val();
            if self.is_upper.val() {
                self.groups.next = self.stage_groups[3].val();
            }
        }

        self.choices.next = self.leg.nearer.val();
        if (self.leg.nearer.val() & self.first_ports.val()).any() {
            self.choices.next = self.leg.nearer.val() & self.first_ports.val();
        }
        // No packet turns from east in an even column, nor to west in an odd one.
        self.vertical.next = self.leg.nearer.val() & 0b1100;
        if self.is_odd_even.val() && self.vertical.val().any() {
            if self.position.val().get_bit(0) {
                if self.leg.nearer.val().get_bit(1) {
                    self.choices.next = 0b0010.into();
                } else if self.leg.nearer.val().get_bit(0)
                    && !(((self.position.val() + 1) ^ self.destination.val())
                        & self.column_mask.val())
                    .any()
                {
                    self.choices.next = self.vertical.val();
                }
            } else if self.comes_from_west.val() && self.leg.nearer.val().get_bit(0) {
                self.choices.next = 0b0001.into();
            }
        }
        if (self.channel.val() & self.escape_channels.val()).any() {
            self.choices.next = 0.into();
        }

        for g in 0..self.allowed.len() {
            self.allowed[g].next = 0.into();
            if self.adaptive_groups.val().get_bit(g) {
                self.allowed[g].next = self.choices.val();
            } else if self.groups.val().get_bit(g) {
                self.allowed[g].next = self.leg.port.val();
            }
            if (self.is_last_phase.val() || !self.has_waypoint.val())
                && self.destination.val() & self.position_mask.val()
                    == self.position.val() & self.position_mask.val()
            {
                self.allowed[g].next = self.first_terminal.val()
                    << ((self.route.val() >> self.terminal_shift.val()) & self.terminal_mask.val())
                        .get_bits::<5>(0);
            }
        }
    }
}
