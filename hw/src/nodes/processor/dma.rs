//! Direct memory access for one message class: a message out of memory, and a ring into it.
//!
//! What arrives is stored in parts, since messages from different sources interleave. A part is two
//! header words and then consecutive words of one packet, or of one circuit. The ring's `head`
//! passes it once it is whole.

use crate::Site;
use crate::cells::{constant, counter, signals};

use ocube_netlist::prelude::*;

/// The words that are stored together, where the network does not cut messages into packets.
const LONGEST_PART: u32 = 32;

/// What a processor must know of its network.
#[derive(Clone, Copy)]
pub struct Reach {
    pub nodes: u32,
    pub classes: u32,
    pub packet_words: Option<u32>,
    /// The signal tree's agents have watchdogs.
    pub is_mortal: bool,
}

impl Reach {
    pub fn of(site: &Site) -> Self {
        Self {
            nodes: site.fabric.nodes(),
            classes: site.fabric.classes(),
            packet_words: site.contract.packet_words,
            is_mortal: site.collector.is_some_and(|it| it.heartbeat.is_some()),
        }
    }
}

/// The processor's side of a router's `StreamIn` and `StreamOut`.
#[derive(Default, LogicInterface, Documented)]
pub struct Streams {
    /// A word of the message being sent.
    pub out_tdata: Signal<Out, Bits<32>>,
    /// The processor offers that word.
    pub out_tvalid: Signal<Out, Bit>,
    /// The network takes it at this edge.
    pub out_tready: Signal<In, Bit>,
    /// The word ends its message.
    pub out_tlast: Signal<Out, Bit>,
    /// The destination node.
    pub out_tdest: Signal<Out, Bits<16>>,
    /// The message's tag.
    pub out_tuser: Signal<Out, Bits<16>>,
    /// A word that has arrived.
    pub in_tdata: Signal<In, Bits<32>>,
    /// The network offers that word.
    pub in_tvalid: Signal<In, Bit>,
    /// The processor takes it at this edge.
    pub in_tready: Signal<Out, Bit>,
    /// The word ends its message.
    pub in_tlast: Signal<In, Bit>,
    /// The source node.
    pub in_tid: Signal<In, Bits<16>>,
    /// The packet's number above the sender's tag.
    pub in_tuser: Signal<In, Bits<24>>,
}
inputs!(Streams: out_tready, in_tdata, in_tvalid, in_tlast, in_tid, in_tuser);

/// What is written to the ring next.
#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Storing {
    /// Nothing, until the ring has been placed.
    Off,
    Word,
    Summary,
    Label,
}

#[derive(LogicBlock, Documented)]
pub struct Dma {
    pub clock: Signal<In, ClockReset>,
    /// The router's stream ports.
    pub streams: Streams,
    /// A store to one of the class's eight device words.
    pub set: Signal<In, Bit>,
    /// Which word is stored to or loaded from.
    pub field: Signal<In, Bits<3>>,
    /// What is stored.
    pub value: Signal<In, Bits<32>>,
    /// What a load gives.
    pub contents: Signal<Out, Bits<32>>,
    /// Some of a message has yet to enter the network.
    pub is_sending: Signal<Out, Bit>,
    /// The ring holds a whole part.
    pub has_part: Signal<Out, Bit>,
    /// It asks for memory's read port.
    pub would_read: Signal<Out, Bit>,
    /// The port is free in this cycle.
    pub may_read: Signal<In, Bit>,
    /// In words.
    pub read_address: Signal<Out, Bits<32>>,
    /// The word, a cycle later.
    pub read_data: Signal<In, Bits<32>>,
    /// It asks for memory's write port.
    pub would_write: Signal<Out, Bit>,
    /// The port is free in this cycle.
    pub may_write: Signal<In, Bit>,
    /// In words.
    pub write_address: Signal<Out, Bits<32>>,
    /// The word to write.
    pub write_data: Signal<Out, Bits<32>>,
    /// The processor is dead, so what arrives is taken and not stored.
    pub discards_: Vec<Signal<In, Bit>>,
    /// The ring's tail above its head, for cores that cannot ask by `field`.
    pub ends: Vec<Signal<Out, Bits<32>>>,
    next_word: Register<Bits<32>>,
    unread: Register<Bits<16>>,
    destination: Register<Bits<16>>,
    tag: Register<Bits<16>>,
    is_fetching: Register<Bit>,
    data: Register<Bits<32>>,
    valid: Register<Bit>,
    last: Register<Bit>,
    storing: Register<Storing>,
    /// The ring's address, in rings.
    ring: Register<Bits<32>>,
    head: Register<Bits<8>>,
    tail: Register<Bits<8>>,
    /// Of the part that is open.
    words: Register<Bits<8>>,
    source: Register<Bits<16>>,
    label: Register<Bits<24>>,
    ends_message: Register<Bit>,
    /// A word is taken in the cycle after it has been stored.
    ready: Register<Bit>,
    place: Signal<Local, Bits<8>>,
    longest_part: Constant<Bits<8>>,
    origin: Origin,
}

impl Dma {
    pub fn new(network: Reach, memory_words: u32) -> Self {
        Self {
            clock: Signal::default(),
            streams: Streams::default(),
            set: Signal::default(),
            field: Signal::default(),
            value: Signal::default(),
            contents: Signal::default(),
            is_sending: Signal::default(),
            has_part: Signal::default(),
            would_read: Signal::default(),
            may_read: Signal::default(),
            read_address: Signal::default(),
            read_data: Signal::default(),
            would_write: Signal::default(),
            may_write: Signal::default(),
            write_address: Signal::default(),
            write_data: Signal::default(),
            discards_: signals(network.is_mortal.into()),
            ends: Vec::new(),
            next_word: counter(memory_words - 1),
            unread: Register::default(),
            destination: counter(network.nodes - 1),
            tag: Register::default(),
            is_fetching: Register::default(),
            data: Register::default(),
            valid: Register::default(),
            last: Register::default(),
            storing: Register::default(),
            ring: counter((memory_words - 1) >> 8),
            head: Register::default(),
            tail: Register::default(),
            words: Register::default(),
            source: counter(network.nodes - 1),
            label: Register::default(),
            ends_message: Register::default(),
            ready: Register::default(),
            place: Signal::default(),
            longest_part: constant(network.packet_words.unwrap_or(LONGEST_PART)),
            origin: Origin::documented::<Self>(
                "Sends a message from memory, and stores what arrives in a ring of 256 words.",
            ),
        }
    }

    pub fn showing_its_ring(self) -> Self {
        Self {
            ends: signals(1),
            ..self
        }
    }
}

impl Logic for Dma {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            next_word,
            unread,
            destination,
            tag,
            is_fetching,
            data,
            valid,
            last,
            storing,
            ring,
            head,
            tail,
            words,
            source,
            label,
            ends_message,
            ready
        );
        self.streams.out_tdata.next = self.data.q.val();
        self.streams.out_tvalid.next = self.valid.q.val();
        self.streams.out_tlast.next = self.last.q.val();
        self.streams.out_tdest.next = self.destination.q.val();
        self.streams.out_tuser.next = self.tag.q.val();
        self.streams.in_tready.next = self.ready.q.val();
        self.is_sending.next =
            self.unread.q.val().any() || self.is_fetching.q.val() || self.valid.q.val();
        self.has_part.next = self.head.q.val() != self.tail.q.val();

        self.would_read.next =
            self.unread.q.val().any() && !self.is_fetching.q.val() && !self.valid.q.val();
        self.read_address.next = self.next_word.q.val();
        self.is_fetching.d.next = self.would_read.val() && self.may_read.val();
        if self.is_fetching.q.val() {
            self.next_word.d.next = self.next_word.q.val() + 1;
            self.unread.d.next = self.unread.q.val() - 1;
            self.data.d.next = self.read_data.val();
            self.last.d.next = self.unread.q.val() == 1;
            self.valid.d.next = true;
        } else if self.valid.q.val() && self.streams.out_tready.val() {
            self.valid.d.next = false;
            if self.last.q.val() {
                self.tag.d.next = self.tag.q.val() + 1;
            }
        }

        self.ready.d.next = false;
        self.would_write.next = false;
        self.place.next = self.head.q.val() + self.words.q.val() + 2;
        self.write_data.next = self.streams.in_tdata.val();
        match self.storing.q.val() {
            Storing::Off => {}
            Storing::Word => {
                if self.streams.in_tvalid.val() && !self.ready.q.val() {
                    if self.words.q.val().any()
                        && (self.streams.in_tid.val() != self.source.q.val()
                            || self.streams.in_tuser.val() != self.label.q.val())
                    {
                        self.storing.d.next = Storing::Summary;
                    } else if self.head.q.val() - self.tail.q.val() < !self.words.q.val() - 2 {
                        self.would_write.next = true;
                        if self.may_write.val() {
                            self.ready.d.next = true;
                            self.words.d.next = self.words.q.val() + 1;
                            self.source.d.next = self.streams.in_tid.val();
                            self.label.d.next = self.streams.in_tuser.val();
                            self.ends_message.d.next = self.streams.in_tlast.val();
                            if self.streams.in_tlast.val()
                                || self.words.q.val() + 1 == self.longest_part.val()
                            {
                                self.storing.d.next = Storing::Summary;
                            }
                        }
                    }
                }
            }
            Storing::Summary => {
                self.would_write.next = true;
                self.place.next = self.head.q.val();
                self.write_data.next = ((bit_cast::<32, 8>(self.words.q.val()) << 16)
                    | bit_cast::<32, 16>(self.source.q.val()))
                .replace_bit(31, self.ends_message.q.val());
                if self.may_write.val() {
                    self.storing.d.next = Storing::Label;
                }
            }
            Storing::Label => {
                self.would_write.next = true;
                self.place.next = self.head.q.val() + 1;
                self.write_data.next = bit_cast::<32, 24>(self.label.q.val());
                if self.may_write.val() {
                    self.head.d.next = self.head.q.val() + self.words.q.val() + 2;
                    self.words.d.next = 0.into();
                    self.storing.d.next = Storing::Word;
                }
            }
        }
        self.write_address.next = (self.ring.q.val() << 8) | bit_cast::<32, 8>(self.place.val());

        for e in 0..self.ends.len() {
            self.ends[e].next =
                (bit_cast::<32, 8>(self.tail.q.val()) << 8) | bit_cast::<32, 8>(self.head.q.val());
        }
        self.contents.next = 0.into();
        if self.field.val() == 4 {
            self.contents.next = bit_cast::<32, 8>(self.head.q.val());
        } else if self.field.val() == 5 {
            self.contents.next = bit_cast::<32, 8>(self.tail.q.val());
        }
        if self.set.val() {
            if self.field.val() == 0 {
                self.next_word.d.next = self.value.val() >> 2;
            } else if self.field.val() == 1 {
                self.destination.d.next = self.value.val().get_bits::<16>(0);
            } else if self.field.val() == 2 {
                self.unread.d.next = self.value.val().get_bits::<16>(0);
            } else if self.field.val() == 3 {
                self.ring.d.next = self.value.val() >> 10;
                if self.storing.q.val() == Storing::Off {
                    self.storing.d.next = Storing::Word;
                }
            } else if self.field.val() == 5 {
                self.tail.d.next = self.value.val().get_bits::<8>(0);
            }
        }
        for d in 0..self.discards_.len() {
            if self.discards_[d].val() {
                self.storing.d.next = Storing::Off;
                self.ready.d.next = true;
            }
        }
    }
}
