//! A node's share of the console: a buffer for one line, and one link of the chain that carries
//! whole lines to node 0.

use ocube_netlist::prelude::*;

/// A link of the chain, at the end nearer to node 0.
#[derive(Default, LogicInterface, Documented)]
pub struct ChainIn {
    /// A byte of a line.
    pub data: Signal<In, Bits<8>>,
    /// `data` holds a byte, which stays until `ready`.
    pub valid: Signal<In, Bit>,
    /// High for one cycle once the byte has been copied.
    pub ready: Signal<Out, Bit>,
    /// Some node up the chain is running or has bytes left.
    pub running: Signal<In, Bit>,
    /// Some node up the chain has failed.
    pub failed: Signal<In, Bit>,
}
inputs!(ChainIn: data, valid, running, failed);

#[derive(Default, LogicInterface, Documented)]
#[documented_as(ChainIn)]
pub struct ChainOut {
    pub data: Signal<Out, Bits<8>>,
    pub valid: Signal<Out, Bit>,
    pub ready: Signal<In, Bit>,
    pub running: Signal<Out, Bit>,
    pub failed: Signal<Out, Bit>,
}
inputs!(ChainOut: ready);

/// Whose line is going down the chain.
#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Speaker {
    Nobody,
    Own,
    Other,
}

#[derive(LogicBlock, Documented)]
pub struct Printer {
    pub clock: Signal<In, ClockReset>,
    /// The chain, from the next node.
    pub up: ChainIn,
    /// The chain, toward node 0.
    pub down: ChainOut,
    /// Add `character` to the line. Only while not `is_busy`.
    pub print: Signal<In, Bit>,
    /// A byte from this node's program.
    pub character: Signal<In, Bits<8>>,
    /// The buffer can take no byte.
    pub is_busy: Signal<Out, Bit>,
    /// This node's core has stopped.
    pub is_stopped: Signal<In, Bit>,
    /// It stopped by a trap, or with a status other than zero.
    pub has_failed: Signal<In, Bit>,
    line: Ram<8>,
    /// Where the next byte is written, and then where the next is read.
    place: Register<Bits<9>>,
    is_whole: Register<Bit>,
    /// The last byte filled the buffer, so its line has had a line feed already.
    was_cut: Register<Bit>,
    is_fetching: Register<Bit>,
    speaker: Register<Speaker>,
    data: Register<Bits<8>>,
    valid: Register<Bit>,
    ready: Register<Bit>,
    running: Register<Bit>,
    failed: Register<Bit>,
    origin: Origin,
}

impl Default for Printer {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            up: ChainIn::default(),
            down: ChainOut::default(),
            print: Signal::default(),
            character: Signal::default(),
            is_busy: Signal::default(),
            is_stopped: Signal::default(),
            has_failed: Signal::default(),
            line: Ram::new(9, &[]),
            place: Register::default(),
            is_whole: Register::default(),
            was_cut: Register::default(),
            is_fetching: Register::default(),
            speaker: Register::default(),
            data: Register::default(),
            valid: Register::default(),
            ready: Register::default(),
            running: Register::new(true),
            failed: Register::default(),
            origin: Origin::documented::<Self>(
                "Gathers a line of console bytes, and passes whole lines on toward node 0.",
            ),
        }
    }
}

impl Logic for Printer {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            place,
            is_whole,
            was_cut,
            is_fetching,
            speaker,
            data,
            valid,
            ready,
            running,
            failed
        );
        clock!(self, clock, line);
        self.up.ready.next = self.ready.q.val();
        self.down.data.next = self.data.q.val();
        self.down.valid.next = self.valid.q.val();
        self.down.running.next = self.running.q.val();
        self.down.failed.next = self.failed.q.val();
        self.failed.d.next = self.up.failed.val() || self.has_failed.val();
        self.running.d.next = self.up.running.val()
            || !self.is_stopped.val()
            || self.is_whole.q.val()
            || self.place.q.val().any()
            || self.valid.q.val();

        // A line that fills the buffer, or that a stopped node has left open, is ended here.
        self.is_busy.next = self.is_whole.q.val() || self.place.q.val().all();
        self.line.write.next =
            self.print.val() && !(self.was_cut.q.val() && self.character.val() == 0x0a);
        if self.print.val() {
            self.was_cut.d.next = self.place.q.val() == 510 && self.character.val() != 0x0a;
        }
        self.line.write_address.next = bit_cast::<32, 9>(self.place.q.val());
        self.line.write_data.next = self.character.val();
        if !self.is_whole.q.val()
            && (self.place.q.val().all() || (self.is_stopped.val() && self.place.q.val().any()))
        {
            self.line.write.next = true;
            self.line.write_data.next = 0x0a.into();
        }
        if self.line.write.val() {
            self.place.d.next = self.place.q.val() + 1;
            if self.line.write_data.val() == 0x0a {
                self.place.d.next = 0.into();
                self.is_whole.d.next = true;
            }
        }

        if self.down.ready.val() {
            self.valid.d.next = false;
        }
        self.ready.d.next = false;
        self.line.read.next = false;
        self.line.read_address.next = bit_cast::<32, 9>(self.place.q.val());
        match self.speaker.q.val() {
            Speaker::Nobody => {
                if self.is_whole.q.val() {
                    self.speaker.d.next = Speaker::Own;
                } else if self.up.valid.val() && !self.ready.q.val() {
                    self.speaker.d.next = Speaker::Other;
                }
            }
            Speaker::Own => {
                if self.is_fetching.q.val() {
                    self.data.d.next = self.line.read_data.val();
                    self.valid.d.next = true;
                    self.place.d.next = self.place.q.val() + 1;
                    if self.line.read_data.val() == 0x0a {
                        self.place.d.next = 0.into();
                        self.is_whole.d.next = false;
                        self.speaker.d.next = Speaker::Nobody;
                    }
                } else {
                    self.line.read.next = !self.valid.q.val();
                }
            }
            Speaker::Other => {
                if self.up.valid.val() && !self.ready.q.val() && !self.valid.q.val() {
                    self.data.d.next = self.up.data.val();
                    self.valid.d.next = true;
                    self.ready.d.next = true;
                    if self.up.data.val() == 0x0a {
                        self.speaker.d.next = Speaker::Nobody;
                    }
                }
            }
        }
        self.is_fetching.d.next = self.line.read.val();
    }
}
