//! Stores the data of a manager's writes as they will be sent: a transfer of strobes before every
//! eight of data. Writing that transfer takes a cycle of its own.

use crate::cells::{constant, counter, repeated, signals};
use crate::nodes::axi::cells::{Queue, Scatter, strobed};
use crate::nodes::axi::channels::WriteIn;
use crate::nodes::axi::format::STROBE_GROUP;
use crate::nodes::axi::layout::Layout;
use crate::nodes::axi::parameters::MAX_BURST;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct WriteBuffer {
    pub clock: Signal<In, ClockReset>,
    /// The manager's write data. `last` is not read, since the burst's length is known.
    pub w: WriteIn,
    /// A word of the beat.
    pub w_data: Vec<Signal<In, Bits<32>>>,
    /// That word's strobes.
    pub w_strb: Vec<Signal<In, Bits<4>>>,
    /// The address of a burst has come.
    pub expects: Signal<In, Bit>,
    /// The transfers of its data, less one.
    pub extent: Signal<In, Bits<16>>,
    /// They are to be taken and thrown away.
    pub discards: Signal<In, Bit>,
    /// All of them have been taken.
    pub is_whole: Signal<Out, Bit>,
    /// Go on to the next burst.
    pub proceed: Signal<In, Bit>,
    /// A transfer is ready to leave.
    pub valid: Signal<Out, Bit>,
    /// It leaves at this edge.
    pub pop: Signal<In, Bit>,
    /// Its words.
    pub words: Vec<Signal<Out, Bits<32>>>,
    beats: Queue,
    scatter: Scatter,
    data: Vec<Ram<32>>,
    /// Eight for each word of a transfer.
    strobes: Vec<Register<Bits<4>>>,
    taken: Register<Bits<16>>,
    /// The group's strobes are to be stored now, and that completes the burst.
    closing: Register<Bit>,
    ending: Register<Bit>,
    whole: Register<Bit>,
    /// These three count to twice the RAM's size. The first is where the group's strobes go.
    group: Register<Bits<16>>,
    tail: Register<Bits<16>>,
    fetched: Register<Bits<16>>,
    loaded: Register<Bit>,
    takes: Signal<Local, Bit>,
    fetches: Signal<Local, Bit>,
    is_last: Signal<Local, Bit>,
    write_address: Signal<Local, Bits<16>>,
    nibble: Signal<Local, Bits<4>>,
    packed: Signal<Local, Bits<32>>,
    capacity: Constant<Bits<16>>,
    origin: Origin,
}

impl WriteBuffer {
    pub fn new(layout: &Layout) -> Self {
        let address_bits = layout.buffer_address_bits();
        Self {
            clock: Signal::default(),
            w: WriteIn::default(),
            expects: Signal::default(),
            extent: Signal::default(),
            discards: Signal::default(),
            is_whole: Signal::default(),
            proceed: Signal::default(),
            valid: Signal::default(),
            pop: Signal::default(),
            closing: Register::default(),
            ending: Register::default(),
            whole: Register::default(),
            loaded: Register::default(),
            takes: Signal::default(),
            fetches: Signal::default(),
            is_last: Signal::default(),
            write_address: Signal::default(),
            nibble: Signal::default(),
            packed: Signal::default(),
            w_data: signals(layout.beat_words()),
            w_strb: signals(layout.beat_words()),
            words: signals(layout.lanes),
            beats: Queue::new(2, &strobed(layout.beat_words())),
            scatter: Scatter::new(layout.parts, 2 * layout.lanes),
            data: repeated(layout.lanes, || Ram::new(address_bits, &[])),
            strobes: repeated(layout.lanes * STROBE_GROUP as usize, Register::default),
            taken: counter(MAX_BURST * layout.parts - 1),
            group: Register::narrow(address_bits + 1, 0),
            tail: Register::narrow(address_bits + 1, 1),
            fetched: Register::narrow(address_bits + 1, 0),
            capacity: constant(1 << address_bits),
            origin: Origin::documented::<Self>(
                "FIFO of write data, with the strobes of every eight before them.",
            ),
        }
    }
}

impl Logic for WriteBuffer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self, clock, taken, closing, ending, whole, group, tail, fetched, loaded
        );
        clock!(self, clock, beats, scatter);
        self.beats.offer.next = self.w.valid.val();
        self.w.ready.next = self.beats.has_room.val();
        for i in 0..self.w_data.len() {
            self.beats.entry[2 * i].next = self.w_data[i].val();
            self.nibble.next = self.w_strb[i].val();
            self.beats.entry[2 * i + 1].next = bit_cast::<32, 4>(self.nibble.val());
            self.scatter.whole[2 * i].next = self.beats.head[2 * i].val();
            self.scatter.whole[2 * i + 1].next = self.beats.head[2 * i + 1].val();
        }

        self.takes.next = self.expects.val()
            && self.beats.valid.val()
            && !self.whole.q.val()
            && !self.closing.q.val()
            && !((self.tail.q.val() - self.fetched.q.val()) & self.capacity.val()).any();
        self.scatter.advance.next = self.takes.val();
        self.beats.pop.next = self.takes.val() && self.scatter.is_last.val();
        self.is_last.next = self.taken.q.val() == self.extent.val();
        self.write_address.next = self.tail.q.val();
        if self.takes.val() {
            self.taken.d.next = self.taken.q.val() + 1;
            if self.is_last.val() {
                self.taken.d.next = 0.into();
            }
            if self.discards.val() {
                self.whole.d.next = self.is_last.val();
            } else {
                self.tail.d.next = self.tail.q.val() + 1;
                self.closing.d.next =
                    self.is_last.val() || self.taken.q.val().get_bits::<3>(0).all();
                self.ending.d.next = self.is_last.val();
            }
        }
        if self.closing.q.val() {
            self.write_address.next = self.group.q.val();
            self.group.d.next = self.tail.q.val();
            self.tail.d.next = self.tail.q.val() + 1;
            self.closing.d.next = false;
            self.whole.d.next = self.ending.q.val();
        }
        if self.proceed.val() {
            self.whole.d.next = false;
        }
        self.is_whole.next = self.whole.q.val();

        self.fetches.next =
            self.fetched.q.val() != self.group.q.val() && (!self.loaded.q.val() || self.pop.val());
        if self.fetches.val() {
            self.fetched.d.next = self.fetched.q.val() + 1;
        }
        self.loaded.d.next = self.fetches.val() || (self.loaded.q.val() && !self.pop.val());
        self.valid.next = self.loaded.q.val();

        for i in 0..self.data.len() {
            self.packed.next = 0.into();
            for n in 0..8 {
                self.strobes[8 * i + n].clock.next = self.clock.val();
                self.strobes[8 * i + n].d.next = self.strobes[8 * i + n].q.val();
                if self.takes.val() && self.taken.q.val().get_bits::<3>(0).index() == n {
                    self.strobes[8 * i + n].d.next =
                        self.scatter.part[2 * i + 1].val().get_bits::<4>(0);
                }
                self.nibble.next = self.strobes[8 * i + n].q.val();
                self.packed.next =
                    (self.packed.val() >> 4) | (bit_cast::<32, 4>(self.nibble.val()) << 28);
            }
            self.data[i].clock.next = self.clock.val();
            self.data[i].write.next = self.takes.val() || self.closing.q.val();
            self.data[i].write_address.next = bit_cast::<32, 16>(self.write_address.val());
            self.data[i].write_data.next = self.scatter.part[2 * i].val();
            if self.closing.q.val() {
                self.data[i].write_data.next = self.packed.val();
            }
            self.data[i].read.next = self.fetches.val();
            self.data[i].read_address.next = bit_cast::<32, 16>(self.fetched.q.val());
            self.words[i].next = self.data[i].read_data.val();
        }
    }
}
