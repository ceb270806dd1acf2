//! Judges a machine of generators by node 0's tally, and prints the verdict.
//!
//! A fault ends the test at once. Otherwise it ends when no word has arrived for a while: a short
//! while if nothing is missing, so that a late copy still shows, and a long one if something is.

use super::reciter::{Piece, Reciter};
use super::sweep_counter::MOST_SWEEPS;
use super::tally::TallyIn;
use super::word::Schedule;
use crate::cells::{constant, counter};
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

/// The verdicts, each a bit. The first three are the tally's faults.
const WRONG_WORD: u32 = 1;
const EXTRA_WORD: u32 = 2;
const EARLY_SWEEP: u32 = 4;
const STUCK: u32 = 8;
const PASS: u32 = 16;

#[derive(LogicBlock, Documented)]
pub struct GeneratorConsole {
    pub clock: Signal<In, ClockReset>,
    /// The next byte of the verdict's line.
    pub data: Signal<Out, Bits<8>>,
    /// `data` holds a byte, which stays until it is taken.
    pub valid: Signal<Out, Bit>,
    /// The byte is taken at this edge, if it is valid.
    pub ready: Signal<In, Bit>,
    /// The whole line has been taken.
    pub finished: Signal<Out, Bit>,
    /// The self-test has failed.
    pub failed: Signal<Out, Bit>,
    /// Node 0's, which covers the whole machine.
    pub tally: TallyIn,
    /// The collections that node 0 has seen.
    pub sweeps: Signal<In, Bits<16>>,
    reciter: Reciter,
    verdict: Register<Bits<5>>,
    has_failed: Register<Bit>,
    /// Enough bits of the count to show that it has grown.
    earlier_words: Register<Bits<32>>,
    was_busy: Register<Bit>,
    /// Cycles since either of those changed.
    quiet: Register<Bits<32>>,
    word_mask: Constant<Bits<32>>,
    #[radix(10)]
    epilogue: Constant<Bits<32>>,
    #[radix(10)]
    timeout: Constant<Bits<32>>,
    #[radix(2)]
    stuck: Constant<Bits<5>>,
    #[radix(2)]
    pass: Constant<Bits<5>>,
    origin: Origin,
}
inputs!(GeneratorConsole: clock, ready, tally, sweeps);

impl GeneratorConsole {
    /// `epilogue` and `timeout` are the short and the long while, in cycles.
    pub fn new(schedule: &Schedule, epilogue: u32, timeout: u32) -> Self {
        // A faulty machine can count as far as its registers go.
        let most = |each| mask(width_of(schedule.total(each)));
        let most_at_once = schedule.nodes * schedule.classes;
        let line = [
            Piece::Text(format!("nodes {}, messages ", schedule.nodes)),
            Piece::Count(most(schedule.messages)),
            Piece::Text(", words ".into()),
            Piece::Count(most(schedule.words)),
            Piece::Text(", collections ".into()),
            Piece::Count(MOST_SWEEPS),
            Piece::Text(": ".into()),
            Piece::Only(PASS, "PASS"),
            Piece::Only(PASS - 1, "FAIL, "),
            Piece::Only(WRONG_WORD, "wrong word"),
            Piece::Only(EXTRA_WORD, "extra word"),
            Piece::Only(EARLY_SWEEP, "early sweep"),
            Piece::Only(STUCK, "stuck"),
            Piece::Text("\n".into()),
        ];
        Self {
            clock: Signal::default(),
            data: Signal::default(),
            valid: Signal::default(),
            ready: Signal::default(),
            finished: Signal::default(),
            failed: Signal::default(),
            tally: TallyIn::default(),
            sweeps: Signal::default(),
            reciter: Reciter::new(&line),
            verdict: Register::default(),
            has_failed: Register::default(),
            earlier_words: counter(most_at_once),
            was_busy: Register::default(),
            quiet: counter(timeout.max(epilogue)),
            word_mask: constant(mask(width_of(most_at_once))),
            epilogue: constant(epilogue),
            timeout: constant(timeout),
            stuck: constant(STUCK),
            pass: constant(PASS),
            origin: Origin::documented::<Self>(
                "Waits for the generators to finish, fail or get stuck, and prints one line
                 with their counts and PASS or FAIL.",
            ),
        }
    }
}

impl Logic for GeneratorConsole {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            verdict,
            has_failed,
            earlier_words,
            was_busy,
            quiet
        );
        clock!(self, clock, reciter);
        self.data.next = self.reciter.data.val();
        self.valid.next = self.reciter.valid.val();
        self.finished.next = self.reciter.finished.val();
        self.failed.next = self.has_failed.q.val();
        self.reciter.ready.next = self.ready.val();
        self.reciter.verdict.next = self.verdict.q.val();
        self.reciter.counts[0].next = self.tally.messages.val();
        self.reciter.counts[1].next = self.tally.words.val();
        self.reciter.counts[2].next = bit_cast::<32, 16>(self.sweeps.val());

        if self.verdict.q.val() == 0 {
            self.earlier_words.d.next = self.tally.words.val();
            self.was_busy.d.next = self.tally.busy.val();
            self.quiet.d.next = self.quiet.q.val() + 1;
            if self.tally.faults.val().any() {
                self.verdict.d.next =
                    bit_cast::<5, 3>(self.tally.faults.val() & (0 - self.tally.faults.val()));
            } else if (self.tally.words.val() & self.word_mask.val()) != self.earlier_words.q.val()
                || self.tally.busy.val() != self.was_busy.q.val()
            {
                self.quiet.d.next = 0.into();
            } else if self.tally.busy.val() && self.quiet.q.val() == self.timeout.val() {
                self.verdict.d.next = self.stuck.val();
            } else if !self.tally.busy.val() && self.quiet.q.val() == self.epilogue.val() {
                self.verdict.d.next = self.pass.val();
            }
        }
        self.has_failed.d.next = (self.verdict.q.val() & !self.pass.val()).any();
    }
}
