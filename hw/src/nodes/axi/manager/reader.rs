//! A manager's AR and R channels. A read is sent only once there is room for all its data.

use super::requester::Requester;
use crate::cells::signals;
use crate::nodes::axi::cells::{Gather, Inbox};
use crate::nodes::axi::channels::{AddressIn, ArrivalIn, MessageOut, ReadOut};
use crate::nodes::axi::layout::Layout;
use crate::nodes::axi::parameters::MAX_BURST;
use crate::packet::WORD_BITS;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Reader {
    pub clock: Signal<In, ClockReset>,
    /// The manager's read addresses.
    pub ar: AddressIn,
    /// Its read data.
    pub r: ReadOut,
    /// A word of that.
    pub r_data: Vec<Signal<Out, Bits<32>>>,
    /// Requests for class 0.
    pub request: MessageOut,
    /// A word of the request's transfer.
    pub request_words: Vec<Signal<Out, Bits<32>>>,
    /// Read data from the network.
    pub arrival: ArrivalIn,
    /// A word of that.
    pub arriving: Vec<Signal<In, Bits<32>>>,
    requester: Requester,
    inbox: Inbox,
    beat: Gather,
    id: Register<Bits<16>>,
    resp: Register<Bits<2>>,
    last: Register<Bit>,
    moves: Signal<Local, Bit>,
    origin: Origin,
}

impl Reader {
    pub fn new(layout: &Layout) -> Self {
        Self {
            clock: Signal::default(),
            ar: AddressIn::default(),
            r: ReadOut::default(),
            request: MessageOut::default(),
            arrival: ArrivalIn::default(),
            resp: Register::default(),
            last: Register::default(),
            moves: Signal::default(),
            r_data: signals(layout.beat_words()),
            request_words: signals(layout.lanes),
            arriving: signals(layout.lanes),
            requester: Requester::new(layout),
            inbox: Inbox::new(layout, MAX_BURST * layout.parts),
            beat: Gather::new(layout.parts, &vec![WORD_BITS; layout.lanes]),
            id: Register::narrow(layout.axi.id_bits, 0),
            origin: Origin::documented::<Self>(
                "Sends a manager's reads, and returns their data in order.",
            ),
        }
    }
}

impl Logic for Reader {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, id, resp, last);
        clock!(self, clock, requester, inbox, beat);
        AddressIn::link(&mut self.ar, &mut self.requester.address);
        MessageOut::link(&mut self.request, &mut self.requester.header);
        ArrivalIn::link(&mut self.arrival, &mut self.requester.answer);
        ArrivalIn::link(&mut self.arrival, &mut self.inbox.arrival);
        // The requester and the inbox give out their slots in step.
        self.inbox.extent.next = self.requester.extent.val();
        self.inbox.is_void.next = self.requester.refuses.val();
        self.inbox.reserve.next = self.requester.issues.val();
        self.requester.may_issue.next = self.inbox.can_reserve.val();

        self.moves.next = self.inbox.valid.val() && self.beat.has_room.val();
        self.inbox.pop.next = self.moves.val();
        self.beat.push.next = self.moves.val();
        self.requester.close.next = self.moves.val() && self.inbox.last.val();
        if self.moves.val() {
            self.id.d.next = self.requester.oldest_id.val();
            self.last.d.next = self.inbox.last.val();
            self.resp.d.next = self.inbox.resp.val();
            if self.requester.is_refused.val() {
                self.resp.d.next = self.requester.oldest_resp.val();
            }
        }
        for w in 0..self.arriving.len() {
            self.request_words[w].next = self.requester.words[w].val();
            self.inbox.arriving[w].next = self.arriving[w].val();
            self.beat.part[w].next = self.inbox.words[w].val();
        }

        self.r.valid.next = self.beat.valid.val();
        self.r.id.next = bit_cast::<32, 16>(self.id.q.val());
        self.r.resp.next = self.resp.q.val();
        self.r.last.next = self.last.q.val();
        self.beat.pop.next = self.r.ready.val();
        for w in 0..self.r_data.len() {
            self.r_data[w].next = self.beat.whole[w].val();
        }
    }
}
