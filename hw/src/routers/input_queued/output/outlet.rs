//! One output of the crossbar, and the registers that drive its link.
//!
//! A flit wins the switch in one cycle, crosses it in the next, and is on the link in the third.

use crate::cells::signals;
use crate::routers::input_queued::layout::Layout;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Outlet {
    pub clock: Signal<In, ClockReset>,
    /// For each crossbar input: it has won this output.
    pub wins: Vec<Signal<In, Bit>>,
    /// For each, the output channel of its flit.
    pub channels: Vec<Signal<In, Bits<32>>>,
    /// For each, whether that is a tail.
    pub tails: Vec<Signal<In, Bit>>,
    /// The words of each one's flit, a cycle later.
    pub flits: Vec<Signal<In, Bits<32>>>,
    /// The channel to which a flit is committed in this cycle, if any.
    pub sent: Signal<Out, Bits<32>>,
    /// That flit is a tail.
    pub sent_tail: Signal<Out, Bit>,
    /// The channel of the flit on the link, if there is one.
    pub tx_valid: Signal<Out, Bits<32>>,
    /// That flit is a tail.
    pub tx_tail: Signal<Out, Bit>,
    /// Its words.
    pub tx_flit: Vec<Signal<Out, Bits<32>>>,
    /// These three are of the flit that is crossing.
    selected: Vec<Register<Bit>>,
    crossing: Register<Bits<32>>,
    crossing_tail: Register<Bit>,
    valid: Register<Bits<32>>,
    tail: Register<Bit>,
    word: Vec<Register<Bits<32>>>,
    /// For each crossbar input: its packets can leave here.
    joined: Vec<Constant<Bit>>,
    origin: Origin,
}

impl Outlet {
    pub fn new(layout: &Layout, port: usize) -> Self {
        let (inputs, widths) = (layout.crossbar_inputs(), layout.flit_widths());
        let joins = |input: usize| layout.turns[input % layout.ports()] >> port & 1 == 1;
        Self {
            clock: Signal::default(),
            sent: Signal::default(),
            sent_tail: Signal::default(),
            tx_valid: Signal::default(),
            tx_tail: Signal::default(),
            crossing_tail: Register::default(),
            tail: Register::default(),
            wins: signals(inputs),
            channels: signals(inputs),
            tails: signals(inputs),
            flits: signals(inputs * widths.len()),
            tx_flit: signals(widths.len()),
            selected: signals(inputs),
            crossing: Register::narrow(layout.channels() as u32, 0),
            valid: Register::narrow(layout.channels() as u32, 0),
            word: widths
                .iter()
                .map(|&width| Register::narrow(width, 0))
                .collect(),
            joined: (0..inputs).map(joins).map(Constant::new).collect(),
            origin: Origin::documented::<Self>(
                "One output of the crossbar, with the registers of its link.",
            ),
        }
    }
}

impl Logic for Outlet {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, crossing, crossing_tail, valid, tail);
        for w in 0..self.word.len() {
            self.word[w].clock.next = self.clock.val();
            self.word[w].d.next = self.word[w].q.val();
            self.tx_flit[w].next = self.word[w].q.val();
        }
        self.sent.next = 0.into();
        self.sent_tail.next = false;
        for words in self.word.len()..(self.word.len() + 1) {
            for x in 0..self.selected.len() {
                self.selected[x].clock.next = self.clock.val();
                self.selected[x].d.next = self.wins[x].val();
                if self.joined[x].val() && self.wins[x].val() {
                    self.sent.next = self.channels[x].val();
                    self.sent_tail.next = self.tails[x].val();
                }
                if self.joined[x].val() && self.selected[x].q.val() {
                    for w in 0..self.word.len() {
                        self.word[w].d.next = self.flits[x * words + w].val();
                    }
                }
            }
        }
        self.crossing.d.next = self.sent.val();
        self.crossing_tail.d.next = self.sent_tail.val();
        self.valid.d.next = self.crossing.q.val();
        self.tail.d.next = self.crossing_tail.q.val();
        self.tx_valid.next = self.valid.q.val();
        self.tx_tail.next = self.tail.q.val();
    }
}
