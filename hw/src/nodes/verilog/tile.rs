//! A user's module, with the registers that let it meet other blocks.

use super::checker::Rule;
use super::console::ConsoleBranch;
use super::stream::{Sizes, TileStream};
use super::user::{Handshakes, User};
use crate::adapter::Layout;
use crate::cells::{constant, signals};
use crate::nodes::processor::StreamWires;
use crate::nodes::processor::printer::{ChainIn, ChainOut};
use ocube_netlist::prelude::*;

/// Word `w` of class `c` is entry `2 * w + c` of the lists of further words.
#[derive(LogicBlock, Documented)]
pub struct Tile {
    pub clock: Signal<In, ClockReset>,
    /// This node's number.
    pub address: Signal<In, Bits<16>>,
    /// The router's stream ports for one message class.
    pub class: Vec<StreamWires>,
    /// A further word of a beat for the router.
    pub out_upper: Vec<Signal<Out, Bits<32>>>,
    /// How many of a class's are in use.
    pub out_upper_words: Vec<Signal<Out, Bits<4>>>,
    /// A further word of a beat from the router.
    pub in_upper: Vec<Signal<In, Bits<32>>>,
    /// How many of a class's are in use.
    pub in_upper_words: Vec<Signal<In, Bits<4>>>,
    /// The signal tree asks whether the node has finished marking.
    pub gc_poll: Signal<In, Bit>,
    /// The signal tree tells the node to sweep.
    pub gc_sweep: Signal<In, Bit>,
    /// High for one cycle when the module has acted on either.
    pub gc_answer: Signal<Out, Bit>,
    /// Sampled with the answer to a poll: nothing is left to mark.
    pub gc_done: Signal<Out, Bit>,
    /// The console's tree, from the near and the far tile.
    pub up: Vec<ChainIn>,
    /// That link's `ready` is for the other.
    pub passes_over: Vec<Signal<Out, Bit>>,
    /// The console's tree, toward its root.
    pub down: ChainOut,
    /// `down_ready` is for another tile.
    pub is_passed_over: Signal<In, Bit>,
    /// A word of the module's further outputs, one cycle late.
    pub result: Vec<Signal<Out, Bits<32>>>,
    /// For a simulator: the module is done, and the tile holds no word.
    pub is_finished: Signal<Out, Bit>,
    /// For a simulator: the module has failed or has broken a rule, since reset.
    pub has_failed: Signal<Out, Bit>,
    /// For a simulator: the first such rule.
    pub broken_rule: Signal<Out, Rule>,
    /// For a simulator: the class in which it was broken.
    pub broken_class: Signal<Out, Bits<1>>,
    /// For a simulator: the `tdest` that the module last offered in a class.
    pub destination: Vec<Signal<Out, Bits<32>>>,
    /// For a simulator: the module's `done`.
    pub is_done: Signal<Out, Bit>,
    /// For a simulator: that has been high since reset.
    pub was_done: Signal<Out, Bit>,
    /// For a simulator: the module does not take a beat that it is offered.
    pub is_refusing: Signal<Out, Bit>,
    /// For a simulator: a beat that it offers is not taken.
    pub is_stalled: Signal<Out, Bit>,
    /// For a simulator: it has begun a message and not ended it.
    pub is_in_message: Signal<Out, Bit>,
    /// For a simulator: it has printed without waiting for room.
    pub has_lost_byte: Signal<Out, Bit>,
    user: User,
    stream: Vec<TileStream>,
    console: ConsoleBranch,
    answer: Register<Bit>,
    said_done: Register<Bit>,
    output: Vec<Register<Bits<32>>>,
    finished: Register<Bit>,
    failed: Register<Bit>,
    rule: Register<Rule>,
    rule_class: Register<Bits<1>>,
    done: Register<Bit>,
    ever_done: Register<Bit>,
    refusing: Register<Bit>,
    stalled: Register<Bit>,
    in_message: Register<Bit>,
    lost_byte: Register<Bit>,
    class_number: Vec<Constant<Bits<1>>>,
    #[radix(10)]
    nodes: Constant<Bits<17>>,
    lacks_done: Constant<Bit>,
    lacks_console_ready: Constant<Bit>,
    _sizes: Sizes,
    origin: Origin,
}

inputs!(Tile: clock, address, class, in_upper, in_upper_words, gc_poll, gc_sweep, up, down, is_passed_over);

/// What a tile is made of, but for its own registers.
pub struct Contents {
    pub user: User,
    pub console: ConsoleBranch,
    /// By class.
    pub layouts: Vec<Layout>,
    pub sizes: Sizes,
    pub result_widths: Vec<u32>,
    pub lacks_done: bool,
    pub lacks_console_ready: bool,
}

impl Tile {
    pub fn new(contents: Contents) -> Self {
        let (sizes, classes) = (contents.sizes, contents.layouts.len());
        let widths = contents.result_widths.iter();
        Self {
            clock: Signal::default(),
            address: Signal::default(),
            class: signals(classes),
            out_upper: signals(2 * sizes.upper_words),
            out_upper_words: signals(classes),
            in_upper: signals(2 * sizes.upper_words),
            in_upper_words: signals(classes),
            gc_poll: Signal::default(),
            gc_sweep: Signal::default(),
            gc_answer: Signal::default(),
            gc_done: Signal::default(),
            up: signals(2),
            passes_over: signals(2),
            down: ChainOut::default(),
            is_passed_over: Signal::default(),
            result: signals(widths.len()),
            is_finished: Signal::default(),
            has_failed: Signal::default(),
            broken_rule: Signal::default(),
            broken_class: Signal::default(),
            destination: signals(classes),
            is_done: Signal::default(),
            was_done: Signal::default(),
            is_refusing: Signal::default(),
            is_stalled: Signal::default(),
            is_in_message: Signal::default(),
            has_lost_byte: Signal::default(),
            user: contents.user,
            stream: (contents.layouts.iter())
                .map(|it| TileStream::new(it, sizes))
                .collect(),
            console: contents.console,
            answer: Register::default(),
            said_done: Register::default(),
            output: widths.map(|&width| Register::narrow(width, 0)).collect(),
            finished: Register::default(),
            failed: Register::default(),
            rule: Register::default(),
            rule_class: Register::default(),
            done: Register::default(),
            ever_done: Register::default(),
            refusing: Register::default(),
            stalled: Register::default(),
            in_message: Register::default(),
            lost_byte: Register::default(),
            class_number: (0..classes as u32).map(constant).collect(),
            nodes: constant(sizes.nodes),
            lacks_done: Constant::new(contents.lacks_done),
            lacks_console_ready: Constant::new(contents.lacks_console_ready),
            _sizes: sizes,
            origin: Origin::documented::<Self>(
                "A node: your module, with its streams, its console and a watch on its faults.",
            ),
        }
    }
}

impl Logic for Tile {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self, clock, answer, said_done, finished, failed, rule, rule_class, done, ever_done,
            refusing, stalled, in_message, lost_byte
        );
        clock!(self, clock, user, console);
        self.user.address.next = self.address.val();
        self.user.nodes.next = self.nodes.val();
        self.is_finished.next = self.finished.q.val();
        self.has_failed.next = self.failed.q.val();
        self.broken_rule.next = self.rule.q.val();
        self.broken_class.next = self.rule_class.q.val();
        self.is_done.next = self.done.q.val();
        self.was_done.next = self.ever_done.q.val();
        self.is_refusing.next = self.refusing.q.val();
        self.is_stalled.next = self.stalled.q.val();
        self.is_in_message.next = self.in_message.q.val();
        self.has_lost_byte.next = self.lost_byte.q.val();
        for w in 0..self.output.len() {
            self.output[w].clock.next = self.clock.val();
            self.output[w].d.next = self.user.result[w].val();
            self.result[w].next = self.output[w].q.val();
        }
        self.done.d.next = self.user.done.val();
        self.ever_done.d.next = self.ever_done.q.val() || self.done.q.val();
        self.finished.d.next = self.user.done.val() && !self.user.console_valid.val();
        if self.user.failed.val() && !self.failed.q.val() {
            self.failed.d.next = true;
            self.rule.d.next = Rule::Failed;
        }

        // The answer reaches the agent a cycle late, and the command must not seem to outlast it.
        self.user.gc_poll.next = self.gc_poll.val() && !self.answer.q.val();
        self.user.gc_sweep.next = self.gc_sweep.val() && !self.answer.q.val();
        self.answer.d.next = self.user.gc_answer.val()
            && (self.gc_poll.val() || self.gc_sweep.val())
            && !self.answer.q.val();
        self.said_done.d.next = self.user.gc_done.val();
        self.gc_answer.next = self.answer.q.val();
        self.gc_done.next = self.said_done.q.val();

        for w in 0..self.user.s_tdata.len() {
            self.user.s_tdata[w].next = 0.into();
        }
        for w in 0..self.user.s_tkeep.len() {
            self.user.s_tkeep[w].next = 0.into();
        }
        for w in 0..self.out_upper.len() {
            self.out_upper[w].next = 0.into();
        }
        self.refusing.d.next = false;
        self.stalled.d.next = false;
        self.in_message.d.next = false;
        for c in 0..self.stream.len() {
            self.stream[c].clock.next = self.clock.val();
            Handshakes::join(&mut self.user.class[c], &mut self.stream[c].user);
            StreamWires::link(&mut self.class[c], &mut self.stream[c].router);
            for w in 0..self._sizes.data_words {
                self.stream[c].m_tdata[w].next = self.user.m_tdata[2 * w + c].val();
                self.user.s_tdata[2 * w + c].next = self.stream[c].s_tdata[w].val();
            }
            for w in 0..self._sizes.keep_words {
                self.stream[c].m_tkeep[w].next = self.user.m_tkeep[2 * w + c].val();
                self.user.s_tkeep[2 * w + c].next = self.stream[c].s_tkeep[w].val();
            }
            for w in 0..self._sizes.upper_words {
                self.stream[c].in_upper[w].next = self.in_upper[2 * w + c].val();
                self.out_upper[2 * w + c].next = self.stream[c].out_upper[w].val();
            }
            self.stream[c].in_upper_words.next = self.in_upper_words[c].val();
            self.out_upper_words[c].next = self.stream[c].out_upper_words.val();
            self.destination[c].next = self.stream[c].destination.val();

            if self.stream[c].is_busy.val() {
                self.finished.d.next = false;
            }
            if self.stream[c].user.s_tvalid.val() && !self.user.class[c].s_tready.val() {
                self.refusing.d.next = true;
            }
            if self.user.class[c].m_tvalid.val() && !self.stream[c].user.m_tready.val() {
                self.stalled.d.next = true;
            }
            if self.stream[c].is_in_message.val() {
                self.in_message.d.next = true;
            }
            if self.stream[c].broken.val() != Rule::Kept && !self.failed.q.val() {
                self.failed.d.next = true;
                self.rule.d.next = self.stream[c].broken.val();
                self.rule_class.d.next = self.class_number[c].val();
            }
        }

        ChainOut::link(&mut self.down, &mut self.console.down);
        for k in 0..self.up.len() {
            ChainIn::link(&mut self.up[k], &mut self.console.up[k]);
            self.passes_over[k].next = self.console.passes_over[k].val();
        }
        self.console.is_passed_over.next = self.is_passed_over.val();
        self.console.character.next = self.user.console_data.val();
        self.console.print.next = self.user.console_valid.val();
        self.user.console_ready.next = self.console.has_room.val();
        self.console.is_resting.next =
            self.done.q.val() || self.failed.q.val() || self.lacks_done.val();
        self.console.is_finished.next = self.finished.q.val();
        self.console.has_failed.next = self.failed.q.val();
        if self.lacks_console_ready.val()
            && self.user.console_valid.val()
            && !self.console.has_room.val()
        {
            self.lost_byte.d.next = true;
        }
    }
}
