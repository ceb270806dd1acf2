//! Collects several transfers in registers, and offers them as one.

use crate::cells::{constant, counter, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Gather {
    pub clock: Signal<In, ClockReset>,
    /// Store `part`. Only while there is room.
    pub push: Signal<In, Bit>,
    /// The whole is not complete, or leaves at this edge.
    pub has_room: Signal<Out, Bit>,
    /// The words of a transfer.
    pub part: Vec<Signal<In, Bits<32>>>,
    /// The next part begins a whole.
    pub is_first: Signal<Out, Bit>,
    /// The next part completes it.
    pub is_last: Signal<Out, Bit>,
    /// The whole is complete.
    pub valid: Signal<Out, Bit>,
    /// It is taken at this edge.
    pub pop: Signal<In, Bit>,
    /// Its words, which stay until others replace them.
    pub whole: Vec<Signal<Out, Bits<32>>>,
    stored: Vec<Register<Bits<32>>>,
    position: Register<Bits<4>>,
    complete: Register<Bit>,
    last_position: Constant<Bits<4>>,
    _parts: usize,
    _words: usize,
    origin: Origin,
}

impl Gather {
    /// `widths` has the bits of each word of a part.
    pub fn new(parts: u32, widths: &[u32]) -> Self {
        let all = widths.repeat(parts as usize);
        Self {
            clock: Signal::default(),
            push: Signal::default(),
            has_room: Signal::default(),
            is_first: Signal::default(),
            is_last: Signal::default(),
            valid: Signal::default(),
            pop: Signal::default(),
            complete: Register::default(),
            part: signals(widths.len()),
            whole: signals(all.len()),
            stored: all.iter().map(|&it| Register::narrow(it, 0)).collect(),
            position: counter(parts - 1),
            last_position: constant(parts - 1),
            _parts: parts as usize,
            _words: widths.len(),
            origin: Origin::documented::<Self>("Collects transfers, and offers them as one."),
        }
    }
}

impl Logic for Gather {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, position, complete);
        self.valid.next = self.complete.q.val();
        self.has_room.next = !self.complete.q.val() || self.pop.val();
        self.is_first.next = self.position.q.val() == 0;
        self.is_last.next = self.position.q.val() == self.last_position.val();
        if self.pop.val() {
            self.complete.d.next = false;
        }
        if self.push.val() {
            self.position.d.next = self.position.q.val() + 1;
            if self.is_last.val() {
                self.position.d.next = 0.into();
                self.complete.d.next = true;
            }
        }
        for words in self._words..(self._words + 1) {
            for p in 0..self._parts {
                for w in 0..self._words {
                    self.whole[p * words + w].next = self.stored[p * words + w].q.val();
                    self.stored[p * words + w].clock.next = self.clock.val();
                    self.stored[p * words + w].d.next = self.stored[p * words + w].q.val();
                    if self.push.val() && self.position.q.val().index() == p {
                        self.stored[p * words + w].d.next = self.part[w].val();
                    }
                }
            }
        }
    }
}
