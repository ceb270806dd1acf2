//! The sender's side of go-back-N: which cell goes next.
//!
//! A cell that holds neither beats nor credits takes no sequence number, so an acknowledgement can
//! always be sent. A replay runs to the newest cell, even if acknowledgements overtake it.

use super::format::{CellFormat, WINDOW};
use crate::cells::{constant, counter};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Window {
    pub clock: Signal<In, ClockReset>,
    /// A good cell has come.
    pub heard: Signal<In, Bit>,
    /// Its control word.
    pub control: Signal<In, Bits<32>>,
    /// The control word of the present cell has gone, so the next cell is chosen.
    pub turns: Signal<In, Bit>,
    /// The present cell holds beats or credits.
    pub is_sequenced: Signal<In, Bit>,
    /// The number of the present cell.
    pub sequence: Signal<Out, Bits<4>>,
    /// The number of the next, while `turns` is high.
    pub following: Signal<Out, Bits<4>>,
    /// The present cell has been sent before.
    pub is_replay: Signal<Out, Bit>,
    /// A new cell may take a number.
    pub has_room: Signal<Out, Bit>,
    /// The oldest cell that is not acknowledged, the present one, and the first never sent.
    oldest: Register<Bits<4>>,
    present: Register<Bits<4>>,
    fresh: Register<Bits<4>>,
    /// The far end's request bit as it was last heard, and whether it has changed since a turn.
    request: Register<Bit>,
    is_asked: Register<Bit>,
    /// Cells since the last acknowledgement or replay.
    waited: Register<Bits<8>>,
    goes_back: Signal<Local, Bit>,
    timeout: Constant<Bits<8>>,
    size: Constant<Bits<4>>,
    origin: Origin,
}

impl Window {
    pub fn new(format: &CellFormat) -> Self {
        Self {
            clock: Signal::default(),
            heard: Signal::default(),
            control: Signal::default(),
            turns: Signal::default(),
            is_sequenced: Signal::default(),
            sequence: Signal::default(),
            following: Signal::default(),
            is_replay: Signal::default(),
            has_room: Signal::default(),
            oldest: Register::default(),
            present: Register::default(),
            fresh: Register::default(),
            request: Register::default(),
            is_asked: Register::default(),
            waited: counter(format.timeout()),
            goes_back: Signal::default(),
            timeout: constant(format.timeout()),
            size: constant(WINDOW),
            origin: Origin::documented::<Self>(
                "Go-back-N window. It goes back to the oldest cell on a request or a time-out.",
            ),
        }
    }
}

impl Logic for Window {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self, clock, oldest, present, fresh, request, is_asked, waited
        );

        self.sequence.next = self.present.q.val();
        self.is_replay.next = self.present.q.val() != self.fresh.q.val();
        self.has_room.next = self.fresh.q.val() - self.oldest.q.val() != self.size.val();

        self.goes_back.next = self.oldest.q.val() != self.fresh.q.val()
            && (self.is_asked.q.val() || self.waited.q.val() == self.timeout.val());
        self.following.next = self.present.q.val();
        if self.goes_back.val() {
            self.following.next = self.oldest.q.val();
        } else if self.is_sequenced.val() {
            self.following.next = self.present.q.val() + 1;
        }

        if self.turns.val() {
            self.present.d.next = self.following.val();
            self.is_asked.d.next = false;
            if self.is_sequenced.val() && !self.is_replay.val() {
                self.fresh.d.next = self.fresh.q.val() + 1;
            }
            self.waited.d.next = self.waited.q.val() + 1;
            if self.goes_back.val() || self.oldest.q.val() == self.fresh.q.val() {
                self.waited.d.next = 0.into();
            }
        }
        if self.heard.val() {
            self.oldest.d.next = self.control.val().get_bits::<4>(4);
            self.request.d.next = self.control.val().get_bit(8);
            if self.control.val().get_bit(8) != self.request.q.val() {
                self.is_asked.d.next = true;
            }
            if self.control.val().get_bits::<4>(4) != self.oldest.q.val() {
                self.waited.d.next = 0.into();
            }
        }
    }
}
