//! The way from a processor to its disk: a stream of words each way, with a buffer of one word.
//!
//! Every processor of a machine with disks has a [`DiskDevice`]. Only some have a [`DiskPort`] at
//! its other end, and those ports are the machine's.

use ocube_netlist::prelude::*;

#[derive(Default, LogicInterface, Documented)]
pub struct DiskWires {
    /// High for one cycle: `word` is to go out.
    pub put: Signal<Out, Bit>,
    /// High for one cycle: `reply` has been used.
    pub take: Signal<Out, Bit>,
    /// A word for the disk.
    pub word: Signal<Out, Bits<32>>,
    /// A word from the disk.
    pub reply: Signal<In, Bits<32>>,
    /// A word can be put (bit 0), and there is a reply (bit 1).
    pub status: Signal<In, Bits<2>>,
}
inputs!(DiskWires: reply, status);

#[derive(LogicBlock, Documented)]
pub struct DiskDevice {
    pub clock: Signal<In, ClockReset>,
    /// To the disk's port.
    pub wires: DiskWires,
    /// That of the core's load or store, in bytes.
    pub address: Signal<In, Bits<32>>,
    /// The core stores to a device in this cycle.
    pub set: Signal<In, Bit>,
    /// What it stores.
    pub value: Signal<In, Bits<32>>,
    /// `address` is one of this device's words.
    pub is_addressed: Signal<Out, Bit>,
    /// What a load from that word gives.
    pub contents: Signal<Out, Bits<32>>,
    is_putting: Register<Bit>,
    is_taking: Register<Bit>,
    word: Register<Bits<32>>,
    origin: Origin,
}

inputs!(DiskDevice: clock, wires, address, set, value);

impl Default for DiskDevice {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            wires: DiskWires::default(),
            address: Signal::default(),
            set: Signal::default(),
            value: Signal::default(),
            is_addressed: Signal::default(),
            contents: Signal::default(),
            is_putting: Register::default(),
            is_taking: Register::default(),
            word: Register::default(),
            origin: Origin::documented::<Self>(
                "The device words by which a processor reaches its disk.",
            ),
        }
    }
}

impl Logic for DiskDevice {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, is_putting, is_taking, word);
        self.wires.put.next = self.is_putting.q.val();
        self.wires.take.next = self.is_taking.q.val();
        self.wires.word.next = self.word.q.val();
        self.is_addressed.next = (self.address.val() & 0xffff_fff0_u64) == 0xf000_0060_u64;
        self.contents.next = self.wires.reply.val();
        if self.address.val().get_bit(3) {
            self.contents.next = bit_cast::<32, 2>(self.wires.status.val());
        }
        self.is_putting.d.next = self.set.val() && self.address.val() == 0xf000_0060_u64;
        self.is_taking.d.next = self.set.val() && self.address.val() == 0xf000_0064_u64;
        if self.is_putting.d.val() {
            self.word.d.next = self.value.val();
        }
    }
}

#[derive(LogicBlock, Documented)]
pub struct DiskPort {
    pub clock: Signal<In, ClockReset>,
    /// High for one cycle: `word` is to go out.
    pub put: Signal<In, Bit>,
    /// High for one cycle: `reply` has been used.
    pub take: Signal<In, Bit>,
    /// The processor's word for the disk.
    pub word: Signal<In, Bits<32>>,
    /// The disk's word for the processor.
    pub reply: Signal<Out, Bits<32>>,
    /// A word can be put (bit 0), and there is a reply (bit 1).
    pub status: Signal<Out, Bits<2>>,
    /// A word for the disk.
    pub out_data: Signal<Out, Bits<32>>,
    /// `out_data` holds a word, which stays until it is taken.
    pub out_valid: Signal<Out, Bit>,
    /// The disk takes it at this edge.
    pub out_ready: Signal<In, Bit>,
    /// A word from the disk.
    pub in_data: Signal<In, Bits<32>>,
    /// `in_data` holds a word.
    pub in_valid: Signal<In, Bit>,
    /// The machine takes it at this edge.
    pub in_ready: Signal<Out, Bit>,
    outgoing: Register<Bits<32>>,
    has_outgoing: Register<Bit>,
    incoming: Register<Bits<32>>,
    lacks_incoming: Register<Bit>,
    flags: Register<Bits<2>>,
    origin: Origin,
}

inputs!(DiskPort: clock, put, take, word, out_ready, in_data, in_valid);

impl Default for DiskPort {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            put: Signal::default(),
            take: Signal::default(),
            word: Signal::default(),
            reply: Signal::default(),
            status: Signal::default(),
            out_data: Signal::default(),
            out_valid: Signal::default(),
            out_ready: Signal::default(),
            in_data: Signal::default(),
            in_valid: Signal::default(),
            in_ready: Signal::default(),
            outgoing: Register::default(),
            has_outgoing: Register::default(),
            incoming: Register::default(),
            lacks_incoming: Register::default(),
            flags: Register::default(),
            origin: Origin::documented::<Self>(
                "Offers one processor's words to a disk at the top.",
            ),
        }
    }
}

impl Logic for DiskPort {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            outgoing,
            has_outgoing,
            incoming,
            lacks_incoming,
            flags
        );
        self.out_data.next = self.outgoing.q.val();
        self.out_valid.next = self.has_outgoing.q.val();
        self.in_ready.next = self.lacks_incoming.q.val();
        self.reply.next = self.incoming.q.val();
        self.status.next = self.flags.q.val();
        if self.has_outgoing.q.val() {
            self.has_outgoing.d.next = !self.out_ready.val();
        } else if self.put.val() {
            self.outgoing.d.next = self.word.val();
            self.has_outgoing.d.next = true;
        }
        self.lacks_incoming.d.next = !self.flags.q.val().get_bit(1) || self.take.val();
        if self.lacks_incoming.q.val() && self.in_valid.val() {
            self.incoming.d.next = self.in_data.val();
            self.lacks_incoming.d.next = false;
        }
        self.flags.d.next = bits::<2>(0)
            .replace_bit(0, !self.has_outgoing.d.val())
            .replace_bit(1, !self.lacks_incoming.d.val());
    }
}
