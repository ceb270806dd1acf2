//! Watches what a user's module sends, and names the rule of AXI4-Stream that it breaks.

use crate::cells::{constant, signals};
use ocube_netlist::prelude::*;

/// Why a tile has failed.
#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
pub enum Rule {
    Kept,
    /// The module has raised `failed`.
    Failed,
    Withdrawn,
    ChangedInStall,
    ChangedInMessage,
    NoSuchNode,
    BadKeep,
    TooLong,
}

impl Rule {
    /// By the value of a signal that holds one.
    pub const ALL: [Self; 8] = [
        Self::Kept,
        Self::Failed,
        Self::Withdrawn,
        Self::ChangedInStall,
        Self::ChangedInMessage,
        Self::NoSuchNode,
        Self::BadKeep,
        Self::TooLong,
    ];
}

#[derive(LogicBlock, Documented)]
pub struct StreamChecker {
    pub clock: Signal<In, ClockReset>,
    /// The module offers a beat.
    pub tvalid: Signal<In, Bit>,
    /// The beat is taken at this edge.
    pub tready: Signal<In, Bit>,
    /// The beat ends its message.
    pub tlast: Signal<In, Bit>,
    /// The destination node.
    pub tdest: Signal<In, Bits<32>>,
    /// The message's tag.
    pub tuser: Signal<In, Bits<16>>,
    /// A word of the beat.
    pub tdata: Vec<Signal<In, Bits<32>>>,
    /// Which of its bytes are in use.
    pub tkeep: Vec<Signal<In, Bits<32>>>,
    /// The `tdest` that was last on offer.
    pub last_destination: Signal<Out, Bits<32>>,
    /// The rule that is broken in this cycle.
    pub broken: Signal<Out, Rule>,
    /// A message has begun and not ended.
    pub is_in_message: Signal<Out, Bit>,
    was_stalled: Register<Bit>,
    has_begun: Register<Bit>,
    /// These hold what was last on offer.
    last: Register<Bit>,
    destination: Register<Bits<32>>,
    tag: Register<Bits<16>>,
    word: Vec<Register<Bits<32>>>,
    keep: Vec<Register<Bits<32>>>,
    route_differs: Signal<Local, Bit>,
    beat_differs: Signal<Local, Bit>,
    #[radix(10)]
    nodes: Constant<Bits<32>>,
    origin: Origin,
}

impl StreamChecker {
    pub fn new(nodes: u32, data_words: usize, keep_words: usize) -> Self {
        Self {
            clock: Signal::default(),
            tvalid: Signal::default(),
            tready: Signal::default(),
            tlast: Signal::default(),
            tdest: Signal::default(),
            tuser: Signal::default(),
            tdata: signals(data_words),
            tkeep: signals(keep_words),
            last_destination: Signal::default(),
            broken: Signal::default(),
            is_in_message: Signal::default(),
            was_stalled: Register::default(),
            has_begun: Register::default(),
            last: Register::default(),
            destination: Register::default(),
            tag: Register::default(),
            word: signals(data_words),
            keep: signals(keep_words),
            route_differs: Signal::default(),
            beat_differs: Signal::default(),
            nodes: constant(nodes),
            origin: Origin::documented::<Self>(
                "Checks that the stream which a module sends keeps to AXI4-Stream.",
            ),
        }
    }
}

impl Logic for StreamChecker {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, was_stalled, has_begun, last, destination, tag);
        self.is_in_message.next = self.has_begun.q.val();
        self.last_destination.next = self.destination.q.val();
        self.was_stalled.d.next = self.tvalid.val() && !self.tready.val();
        self.last.d.next = self.tlast.val();
        if self.tvalid.val() {
            self.destination.d.next = self.tdest.val();
            self.tag.d.next = self.tuser.val();
            if self.tready.val() {
                self.has_begun.d.next = !self.tlast.val();
            }
        }
        self.route_differs.next =
            self.tdest.val() != self.destination.q.val() || self.tuser.val() != self.tag.q.val();
        self.beat_differs.next = self.route_differs.val() || self.tlast.val() != self.last.q.val();
        for w in 0..self.word.len() {
            self.word[w].clock.next = self.clock.val();
            self.word[w].d.next = self.tdata[w].val();
            self.beat_differs.next =
                self.beat_differs.val() || self.tdata[w].val() != self.word[w].q.val();
        }
        for w in 0..self.keep.len() {
            self.keep[w].clock.next = self.clock.val();
            self.keep[w].d.next = self.tkeep[w].val();
            self.beat_differs.next =
                self.beat_differs.val() || self.tkeep[w].val() != self.keep[w].q.val();
        }

        self.broken.next = Rule::Kept;
        if !self.tvalid.val() {
            if self.was_stalled.q.val() {
                self.broken.next = Rule::Withdrawn;
            }
        } else if self.was_stalled.q.val() && self.beat_differs.val() {
            self.broken.next = Rule::ChangedInStall;
        } else if self.has_begun.q.val() && self.route_differs.val() {
            self.broken.next = Rule::ChangedInMessage;
        } else if self.tdest.val() >= self.nodes.val() {
            self.broken.next = Rule::NoSuchNode;
        }
    }
}
