//! A reorder buffer: room is reserved for each burst, its data come in any order, and they leave in
//! the order of the reservations.
//!
//! A burst whose transfers come in order starts to leave at once. Any other waits until it is whole.

use crate::cells::{constant, counter, repeated, signals};
use crate::nodes::axi::channels::ArrivalIn;
use crate::nodes::axi::layout::Layout;
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Inbox {
    pub clock: Signal<In, ClockReset>,
    /// The transfers of the next burst, less one.
    pub extent: Signal<In, Bits<16>>,
    /// No data will come for it. It takes no room, and leaves as zeros.
    pub is_void: Signal<In, Bit>,
    /// There is a slot and room for it.
    pub can_reserve: Signal<Out, Bit>,
    /// Give it those. Only while `can_reserve`.
    pub reserve: Signal<In, Bit>,
    /// The slot that it gets.
    pub slot: Signal<Out, Bits<4>>,
    /// A transfer from the network.
    pub arrival: ArrivalIn,
    /// Its words.
    pub arriving: Vec<Signal<In, Bits<32>>>,
    /// A transfer is ready to leave.
    pub valid: Signal<Out, Bit>,
    /// It leaves at this edge.
    pub pop: Signal<In, Bit>,
    /// Its words.
    pub words: Vec<Signal<Out, Bits<32>>>,
    /// The response that came with it.
    pub resp: Signal<Out, Bits<2>>,
    /// It ends its burst.
    pub last: Signal<Out, Bit>,
    /// Every burst has left.
    pub is_empty: Signal<Out, Bit>,
    data: Vec<Ram<32>>,
    responses: Ram<2>,
    /// For each slot: its first address, its extent, and the transfers that have come.
    base: Vec<Register<Bits<16>>>,
    limit: Vec<Register<Bits<16>>>,
    arrived: Vec<Register<Bits<16>>>,
    /// Likewise: it is void, and its transfers have come out of order.
    unfilled: Vec<Register<Bit>>,
    disordered: Vec<Register<Bit>>,
    /// Both count to twice the slots, which tells full from empty.
    opened: Register<Bits<5>>,
    closed: Register<Bits<5>>,
    next_base: Register<Bits<16>>,
    free: Register<Bits<16>>,
    /// The next address to read, and which transfer of its burst is there.
    read_address: Register<Bits<16>>,
    fetched: Register<Bits<16>>,
    /// Of the transfer in the RAMs' read registers.
    loaded: Register<Bit>,
    loaded_last: Register<Bit>,
    loaded_void: Register<Bit>,
    oldest: Signal<Local, Bits<4>>,
    oldest_limit: Signal<Local, Bits<16>>,
    oldest_arrived: Signal<Local, Bits<16>>,
    oldest_void: Signal<Local, Bit>,
    oldest_disordered: Signal<Local, Bit>,
    arrival_base: Signal<Local, Bits<16>>,
    arrived_before: Signal<Local, Bits<16>>,
    room_taken: Signal<Local, Bits<16>>,
    fetches: Signal<Local, Bit>,
    slots: Constant<Bits<5>>,
    slot_mask: Constant<Bits<4>>,
    reorders: Constant<Bit>,
    origin: Origin,
}

impl Inbox {
    /// `transfers` is the most that a burst has, void or not.
    pub fn new(layout: &Layout, transfers: u32) -> Self {
        let (slots, address_bits) = (layout.axi.in_flight, layout.buffer_address_bits());
        let for_each_slot = |largest| repeated(slots as usize, || counter(largest));
        Self {
            clock: Signal::default(),
            extent: Signal::default(),
            is_void: Signal::default(),
            can_reserve: Signal::default(),
            reserve: Signal::default(),
            slot: Signal::default(),
            arrival: ArrivalIn::default(),
            valid: Signal::default(),
            pop: Signal::default(),
            resp: Signal::default(),
            last: Signal::default(),
            is_empty: Signal::default(),
            loaded: Register::default(),
            loaded_last: Register::default(),
            loaded_void: Register::default(),
            oldest: Signal::default(),
            oldest_limit: Signal::default(),
            oldest_arrived: Signal::default(),
            oldest_void: Signal::default(),
            oldest_disordered: Signal::default(),
            arrival_base: Signal::default(),
            arrived_before: Signal::default(),
            room_taken: Signal::default(),
            fetches: Signal::default(),
            arriving: signals(layout.lanes),
            words: signals(layout.lanes),
            data: repeated(layout.lanes, || Ram::new(address_bits, &[])),
            responses: Ram::new(address_bits, &[]),
            base: for_each_slot(mask(address_bits)),
            limit: for_each_slot(transfers - 1),
            arrived: for_each_slot(transfers),
            unfilled: repeated(slots as usize, Register::default),
            disordered: repeated(slots as usize, Register::default),
            opened: counter(slots),
            closed: counter(slots),
            next_base: Register::narrow(address_bits, 0),
            free: Register::narrow(address_bits + 1, 1 << address_bits),
            read_address: Register::narrow(address_bits, 0),
            fetched: counter(transfers - 1),
            slots: constant(slots),
            slot_mask: constant(slots - 1),
            reorders: Constant::new(!layout.keeps_order),
            origin: Origin::documented::<Self>(
                "Reorder buffer. Bursts leave in the order in which they were given room.",
            ),
        }
    }
}

impl Logic for Inbox {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, opened, closed, next_base, free);
        dff_setup!(
            self,
            clock,
            read_address,
            fetched,
            loaded,
            loaded_last,
            loaded_void
        );
        clock!(self, clock, responses);
        self.slot.next = self.opened.q.val().get_bits::<4>(0) & self.slot_mask.val();
        self.oldest.next = self.closed.q.val().get_bits::<4>(0) & self.slot_mask.val();
        self.is_empty.next = self.opened.q.val() == self.closed.q.val() && !self.loaded.q.val();
        self.can_reserve.next = (self.opened.q.val() ^ self.closed.q.val()) != self.slots.val()
            && (self.is_void.val() || self.extent.val() < self.free.q.val());

        self.oldest_limit.next = self.limit[0].q.val();
        self.oldest_arrived.next = self.arrived[0].q.val();
        self.oldest_void.next = self.unfilled[0].q.val();
        self.oldest_disordered.next = self.disordered[0].q.val();
        self.arrival_base.next = self.base[0].q.val();
        self.arrived_before.next = self.arrived[0].q.val();
        for s in 1..self.base.len() {
            if self.oldest.val().index() == s {
                self.oldest_limit.next = self.limit[s].q.val();
                self.oldest_arrived.next = self.arrived[s].q.val();
                self.oldest_void.next = self.unfilled[s].q.val();
                self.oldest_disordered.next = self.disordered[s].q.val();
            }
            if self.arrival.slot.val().index() == s {
                self.arrival_base.next = self.base[s].q.val();
                self.arrived_before.next = self.arrived[s].q.val();
            }
        }
        for s in 0..self.base.len() {
            self.unfilled[s].clock.next = self.clock.val();
            self.unfilled[s].d.next = self.unfilled[s].q.val();
            self.disordered[s].clock.next = self.clock.val();
            self.disordered[s].d.next = self.disordered[s].q.val();
            self.base[s].clock.next = self.clock.val();
            self.limit[s].clock.next = self.clock.val();
            self.arrived[s].clock.next = self.clock.val();
            self.base[s].d.next = self.base[s].q.val();
            self.limit[s].d.next = self.limit[s].q.val();
            self.arrived[s].d.next = self.arrived[s].q.val();
            if self.arrival.valid.val() && self.arrival.slot.val().index() == s {
                self.arrived[s].d.next = self.arrived_before.val() + 1;
                if self.arrival.offset.val() != self.arrived_before.val() {
                    self.disordered[s].d.next = true;
                }
            }
            if self.reserve.val() && self.slot.val().index() == s {
                self.base[s].d.next = self.next_base.q.val();
                self.limit[s].d.next = self.extent.val();
                self.arrived[s].d.next = 0.into();
                self.unfilled[s].d.next = self.is_void.val();
                self.disordered[s].d.next = false;
            }
        }

        self.fetches.next = self.oldest_arrived.val() != self.fetched.q.val();
        if self.reorders.val() && self.oldest_disordered.val() {
            self.fetches.next = self.oldest_arrived.val() > self.oldest_limit.val();
        }
        self.fetches.next = (self.fetches.val() || self.oldest_void.val())
            && self.opened.q.val() != self.closed.q.val()
            && (!self.loaded.q.val() || self.pop.val());
        self.loaded.d.next = self.fetches.val() || (self.loaded.q.val() && !self.pop.val());
        if self.fetches.val() {
            self.loaded_void.d.next = self.oldest_void.val();
            self.loaded_last.d.next = self.fetched.q.val() == self.oldest_limit.val();
            self.fetched.d.next = self.fetched.q.val() + 1;
            if self.loaded_last.d.val() {
                self.fetched.d.next = 0.into();
                self.closed.d.next = self.closed.q.val() + 1;
            }
        }

        self.room_taken.next = 0.into();
        if self.reserve.val() {
            self.opened.d.next = self.opened.q.val() + 1;
            if !self.is_void.val() {
                self.room_taken.next = self.extent.val() + 1;
            }
        }
        self.next_base.d.next = self.next_base.q.val() + self.room_taken.val();
        self.free.d.next = self.free.q.val() - self.room_taken.val();
        if self.fetches.val() && !self.oldest_void.val() {
            self.free.d.next = self.free.q.val() - self.room_taken.val() + 1;
            self.read_address.d.next = self.read_address.q.val() + 1;
        }

        self.responses.write.next = self.arrival.valid.val();
        self.responses.write_address.next =
            bit_cast::<32, 16>(self.arrival_base.val() + self.arrival.offset.val());
        self.responses.write_data.next = self.arrival.resp.val();
        self.responses.read.next = self.fetches.val();
        self.responses.read_address.next = bit_cast::<32, 16>(self.read_address.q.val());
        self.valid.next = self.loaded.q.val();
        self.last.next = self.loaded_last.q.val();
        self.resp.next = self.responses.read_data.val();
        for w in 0..self.data.len() {
            self.data[w].clock.next = self.clock.val();
            self.data[w].write.next = self.arrival.valid.val();
            self.data[w].write_address.next = self.responses.write_address.val();
            self.data[w].write_data.next = self.arriving[w].val();
            self.data[w].read.next = self.fetches.val();
            self.data[w].read_address.next = self.responses.read_address.val();
            self.words[w].next = self.data[w].read_data.val();
            if self.loaded_void.q.val() {
                self.words[w].next = 0.into();
            }
        }
    }
}
