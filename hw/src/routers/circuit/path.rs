//! The circuit that comes in by one input: who it is, where it goes, and how far it has got.
//!
//! A circuit's rank reaches its links one hop at a time. If it took a link on the strength of a
//! length that they did not know yet, two circuits could break each other for ever. So after each
//! gain it waits, for as long as news takes to reach its source and come back, before it is
//! `settled`. An age needs no wait: each router counts on from the value that it was sent.

use super::gatherer::Gatherer;
use super::interfaces::{Beat, Claim, Flow, FlowReader};
use super::sizes::{Priority, Sizes};
use crate::cells::CubeLinks;
use crate::cells::{constant, counter};
use crate::packet::WORD_BITS;
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Stage {
    Idle,
    /// Taking in the probe.
    Listening,
    Seeking,
    /// Sending the probe on.
    Probing,
    Linked,
    Completed,
    /// Completed, and at its destination.
    Delivering,
    Broken,
}

#[derive(LogicBlock, Documented)]
pub struct Path {
    pub clock: Signal<In, ClockReset>,
    /// This node's number.
    pub address: Signal<In, Bits<16>>,
    /// A mask of the dimensions in which this node has a link.
    pub links: Signal<In, Bits<16>>,
    /// Where the processor's message goes. A link's circuit says so in its probe.
    pub first_destination: Signal<In, Bits<16>>,
    /// The phits from this input.
    pub incoming: FlowReader,
    /// The phits for the output that it was granted.
    pub outgoing: Flow,
    /// To the allocator.
    pub claim: Claim,
    /// The words for the processor, if the circuit ends here.
    pub beat: Beat,
    /// It still has the output that it was granted.
    pub owns: Signal<In, Bit>,
    /// The circuit has gained a link beyond that output.
    pub next_grown: Signal<In, Bit>,
    /// The circuit is complete beyond that output.
    pub next_completed: Signal<In, Bit>,
    /// Back to the sender: this input has not finished with the circuit.
    pub busy: Signal<Out, Bit>,
    /// Back to the sender: high for one cycle for each link gained.
    pub grown: Signal<Out, Bit>,
    /// Back to the sender: the circuit has reached its destination.
    pub completed: Signal<Out, Bit>,
    /// Back to the sender: the circuit has lost its output.
    pub broken: Signal<Out, Bit>,
    cube: CubeLinks,
    gatherer: Gatherer,
    stage: Register<Stage>,
    rank: Register<Bits<32>>,
    source: Register<Bits<16>>,
    destination: Register<Bits<16>>,
    /// Phits enter at the top and leave at the bottom.
    word: Register<Bits<32>>,
    phit: Register<Bits<5>>,
    second_word: Register<Bit>,
    waited: Register<Bits<7>>,
    is_busy: Register<Bit>,
    has_grown: Register<Bit>,
    is_completed: Register<Bit>,
    is_broken: Register<Bit>,

    shifts: Signal<Local, Bit>,
    shifted: Signal<Local, Bits<32>>,
    word_ends: Signal<Local, Bit>,
    ranked: Signal<Local, Bits<32>>,
    at_source: Constant<Bit>,
    ages: Constant<Bit>,
    adapts: Constant<Bit>,
    settling_cycles: Constant<Bits<7>>,
    /// The cycles that an age spends on a link, beyond the first.
    link_age: Constant<Bits<32>>,

    address_mask: Constant<Bits<16>>,
    phit_mask: Constant<Bits<32>>,
    rank_mask: Constant<Bits<32>>,
    width: Constant<Bits<6>>,
    top_offset: Constant<Bits<6>>,
    last_phit: Constant<Bits<5>>,
    origin: Origin,
}

pub(super) fn highest_rank(sizes: &Sizes) -> u32 {
    match sizes.priority {
        Priority::Age => u32::MAX,
        Priority::Length => sizes.dimensions(),
    }
}

impl Path {
    pub fn new(sizes: &Sizes, at_source: bool) -> Self {
        let (dimensions, ages) = (sizes.dimensions(), sizes.priority == Priority::Age);
        // Growth goes back a hop in one cycle, and a break comes forward a hop in two, on plain links.
        let settling_cycles = if ages || at_source {
            0
        } else {
            (3 + 2 * sizes.link_stages) * dimensions + 4
        };
        let highest_rank = highest_rank(sizes);
        Self {
            clock: Signal::default(),
            address: Signal::default(),
            links: Signal::default(),
            first_destination: Signal::default(),
            incoming: FlowReader::default(),
            outgoing: Flow::default(),
            claim: Claim::default(),
            beat: Beat::default(),
            gatherer: Gatherer::default(),
            owns: Signal::default(),
            next_grown: Signal::default(),
            next_completed: Signal::default(),
            busy: Signal::default(),
            grown: Signal::default(),
            completed: Signal::default(),
            broken: Signal::default(),
            cube: CubeLinks::new(dimensions),
            stage: Register::default(),
            rank: counter(highest_rank),
            source: Register::narrow(dimensions, 0),
            destination: Register::narrow(dimensions, 0),
            word: Register::default(),
            phit: counter(sizes.phits_per_word() - 1),
            second_word: Register::default(),
            waited: counter(settling_cycles),
            is_busy: Register::default(),
            has_grown: Register::default(),
            is_completed: Register::default(),
            is_broken: Register::default(),
            shifts: Signal::default(),
            shifted: Signal::default(),
            word_ends: Signal::default(),
            ranked: Signal::default(),
            at_source: Constant::new(at_source),
            ages: Constant::new(ages),
            adapts: Constant::new(sizes.adapts),
            settling_cycles: constant(settling_cycles),
            link_age: constant(u32::from(ages) * sizes.link_stages),
            address_mask: constant(mask(dimensions)),
            phit_mask: constant(mask(sizes.link_width)),
            rank_mask: constant(mask(width_of(highest_rank))),
            width: constant(sizes.link_width),
            top_offset: constant(WORD_BITS - sizes.link_width),
            last_phit: constant(sizes.phits_per_word() - 1),
            origin: Origin::documented::<Self>(
                "The circuit at one input. It takes in a probe, claims an output and sends
                 the probe on. Once completed it passes data through.",
            ),
        }
    }
}

impl Logic for Path {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            stage,
            rank,
            source,
            destination,
            word,
            phit,
            second_word,
            waited,
            is_busy,
            has_grown,
            is_completed,
            is_broken
        );

        self.cube.destination.next = self.destination.q.val();
        self.cube.position.next = self.address.val();
        self.cube.links.next = self.links.val();
        self.claim.arrived.next =
            self.destination.q.val() == self.address.val() & self.address_mask.val();
        if self.adapts.val() {
            self.claim.wanted.next = self.cube.nearer.val();
        } else {
            self.claim.wanted.next = self.cube.ordered.val();
        }
        self.claim.seeking.next = self.stage.q.val() == Stage::Seeking;
        self.claim.delivering.next = self.stage.q.val() == Stage::Delivering;
        self.claim.settled.next = self.waited.q.val() == self.settling_cycles.val();
        self.claim.rank.next = self.rank.q.val();
        self.claim.source.next = self.source.q.val();

        self.outgoing.open.next = self.stage.q.val() == Stage::Probing
            || self.stage.q.val() == Stage::Linked
            || self.stage.q.val() == Stage::Completed;
        if self.stage.q.val() == Stage::Completed {
            self.outgoing.valid.next = self.incoming.valid.val();
            self.outgoing.phit.next = self.incoming.phit.val() & self.phit_mask.val();
            self.incoming.pop.next = self.outgoing.pop.val();
            self.shifts.next = false;
        } else {
            self.outgoing.valid.next = self.stage.q.val() == Stage::Probing;
            self.outgoing.phit.next = self.word.q.val() & self.phit_mask.val();
            self.incoming.pop.next = self.incoming.valid.val()
                && (self.stage.q.val() == Stage::Listening
                    || (self.claim.delivering.val() && self.gatherer.has_room.val()));
            self.shifts.next = self.incoming.pop.val() || self.outgoing.pop.val();
        }
        self.shifted.next = (self.word.q.val() >> self.width.val())
            | (self.incoming.phit.val() << self.top_offset.val());
        self.word_ends.next = self.shifts.val() && self.phit.q.val() == self.last_phit.val();
        if self.shifts.val() {
            self.word.d.next = self.shifted.val();
            self.phit.d.next = self.phit.q.val() + 1;
        }
        self.second_word.d.next = self.second_word.q.val() ^ self.word_ends.val();

        clock!(self, clock, gatherer);
        self.gatherer.word.next = self.word.q.val();
        self.gatherer.word_ends.next = self.claim.delivering.val() && self.word_ends.val();
        self.gatherer.source.next = self.source.q.val();
        self.gatherer.phit_waits.next = self.incoming.valid.val();
        self.gatherer.open.next = self.incoming.open.val();
        Beat::link(&mut self.beat, &mut self.gatherer.beat);

        self.has_grown.d.next = !self.ages.val()
            && (self.next_grown.val() || (self.claim.granted.val() && !self.claim.arrived.val()));
        self.ranked.next = self.rank.q.val();
        if self.has_grown.d.val() || (self.ages.val() && !self.is_completed.q.val()) {
            self.ranked.next = (self.rank.q.val() + 1) & self.rank_mask.val();
        }
        self.rank.d.next = self.ranked.val();
        if !self.claim.settled.val() {
            self.waited.d.next = self.waited.q.val() + 1;
        }

        match self.stage.q.val() {
            Stage::Idle => {
                // An age that was sent when `hold` rose is one cycle old by now.
                self.rank.d.next =
                    bits::<32>(0).replace_bit(0, self.ages.val() && self.incoming.open.val());
                self.waited.d.next = 0.into();
                self.phit.d.next = 0.into();
                self.second_word.d.next = false;
                self.stage.d.next = Stage::Listening;
                if self.at_source.val() {
                    self.source.d.next = self.address.val();
                    self.destination.d.next = self.first_destination.val();
                    self.stage.d.next = Stage::Seeking;
                }
            }
            Stage::Listening => {
                if self.word_ends.val() && self.second_word.q.val() {
                    self.source.d.next = self.shifted.val().get_bits::<16>(16);
                    self.destination.d.next = self.shifted.val().get_bits::<16>(0);
                    self.stage.d.next = Stage::Seeking;
                } else if self.word_ends.val() {
                    self.rank.d.next = self.ranked.val() + self.shifted.val() + self.link_age.val();
                }
            }
            Stage::Seeking => {
                if self.claim.granted.val() {
                    self.word.d.next = self.ranked.val();
                    self.stage.d.next = Stage::Probing;
                    if self.claim.arrived.val() {
                        self.stage.d.next = Stage::Delivering;
                    }
                }
            }
            Stage::Probing => {
                if self.word_ends.val() {
                    self.word.d.next = (bit_cast::<32, 16>(self.source.q.val()) << 16)
                        | bit_cast::<32, 16>(self.destination.q.val());
                }
                if !self.owns.val() {
                    self.stage.d.next = Stage::Broken;
                } else if self.word_ends.val() && self.second_word.q.val() {
                    self.stage.d.next = Stage::Linked;
                }
            }
            Stage::Linked => {
                if !self.owns.val() {
                    self.stage.d.next = Stage::Broken;
                } else if self.next_completed.val() {
                    self.stage.d.next = Stage::Completed;
                }
            }
            Stage::Completed => {}
            Stage::Delivering => {}
            Stage::Broken => {
                if self.at_source.val() {
                    self.phit.d.next = 0.into();
                    self.second_word.d.next = false;
                    self.stage.d.next = Stage::Seeking;
                    if !self.ages.val() {
                        self.rank.d.next = 0.into();
                    }
                }
            }
        }
        self.is_busy.d.next = self.incoming.open.val() || self.gatherer.holds_word.val();
        if !self.is_busy.d.val() {
            self.stage.d.next = Stage::Idle;
        }

        self.is_completed.d.next =
            self.stage.d.val() == Stage::Completed || self.stage.d.val() == Stage::Delivering;
        self.is_broken.d.next = self.stage.d.val() == Stage::Broken;
        self.busy.next = self.is_busy.q.val();
        self.grown.next = self.has_grown.q.val();
        self.completed.next = self.is_completed.q.val();
        self.broken.next = self.is_broken.q.val();
    }
}
