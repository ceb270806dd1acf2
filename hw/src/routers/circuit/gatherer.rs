//! Makes beats of the words of a circuit that ends here. The first word is the tag.
//!
//! A message ends when its circuit is let go. So a word is offered only once the next phit, or the
//! end, has told whether it is the last.

use super::interfaces::Beat;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Gatherer {
    pub clock: Signal<In, ClockReset>,
    /// The register that phits are shifted into, which is whole in the cycle after `word_ends`.
    pub word: Signal<In, Bits<32>>,
    /// A word's last phit is shifted in at this edge.
    pub word_ends: Signal<In, Bit>,
    /// The node that the circuit comes from.
    pub source: Signal<In, Bits<16>>,
    /// Another phit has arrived, so this word is not the last.
    pub phit_waits: Signal<In, Bit>,
    /// There is a circuit, or the last of its phits.
    pub open: Signal<In, Bit>,
    /// The register may shift in this cycle.
    pub has_room: Signal<Out, Bit>,
    /// `word` is whole and has not been taken.
    pub holds_word: Signal<Out, Bit>,
    /// The words after the tag, for the processor.
    pub beat: Beat,
    whole: Register<Bit>,
    tagged: Register<Bit>,
    tag: Register<Bits<16>>,
    origin: Origin,
}

impl Default for Gatherer {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            word: Signal::default(),
            word_ends: Signal::default(),
            source: Signal::default(),
            phit_waits: Signal::default(),
            open: Signal::default(),
            has_room: Signal::default(),
            holds_word: Signal::default(),
            beat: Beat::default(),
            whole: Register::default(),
            tagged: Register::default(),
            tag: Register::default(),
            origin: Origin::documented::<Self>(
                "Keeps the tag of a circuit that ends here, and offers its words.",
            ),
        }
    }
}

impl Logic for Gatherer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, whole, tagged, tag);
        self.beat.valid.next = self.whole.q.val()
            && self.tagged.q.val()
            && (self.phit_waits.val() || !self.open.val());
        self.beat.last.next = !self.open.val();
        self.beat.word.next = self.word.val();
        self.beat.source.next = self.source.val();
        self.beat.tag.next = self.tag.q.val();
        if self.beat.taken.val() {
            self.tagged.d.next = self.open.val();
        } else if self.whole.q.val() && !self.tagged.q.val() {
            self.tag.d.next = bit_cast::<16, 32>(self.word.val());
            self.tagged.d.next = true;
        }
        self.has_room.next = !self.whole.q.val() || !self.tagged.q.val() || self.beat.taken.val();
        self.holds_word.next = self.whole.q.val();
        self.whole.d.next = self.word_ends.val() || !self.has_room.val();
    }
}
