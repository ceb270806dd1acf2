//! Moves an object with its mail. The new node tells the home, and the object moves no further
//! until the home has answered, so that a home never hears of moves out of order.

use crate::heap::{Object, Place, Slot};
use crate::mailbox::{Claim, State};
use crate::packet::{Header, Kind, Packet, Verdict};
use crate::placement::Reason;
use crate::transport::Exchange;
use crate::{Activity, Event, Id, Node, Platform, Runtime, Safeguard};

impl<P: Platform> Runtime<P> {
    /// Asks for an object to be moved as soon as it may be. If `node` has no room then, it stays.
    pub fn relocate(&mut self, id: Id, node: Node) {
        if let Some(slot) = self.find(id) {
            self.wish(slot, node, Reason::Asked);
        }
    }

    pub(crate) fn send_object(&mut self) -> bool {
        while !self.leaving.is_empty()
            && !self.holds_objects()
            && let Some(ticket) = self.free_ticket()
            && let Some(slot) = self.leaving.pop()
        {
            if self.may_leave(slot)
                && let Some(node) = self.heap.objects[slot].wish.take()
                && let reason = self.heap.objects[slot].reason
                && (reason != Reason::Store || self.is_dormant(slot))
            {
                if self.is_dead(node) {
                    self.pause_relief();
                    continue;
                }
                let plea = self.plea(reason);
                self.gossip.present = self
                    .gossip
                    .present
                    .saturating_sub((reason == Reason::Balance).into());
                let object = &mut self.heap.objects[slot];
                object.place = Place::Leaving(node);
                let header = Header {
                    flag: object.mark,
                    // One that was held here comes as executable, to try again.
                    tag: match object.activity {
                        Activity::Held => Activity::Executable as u8,
                        activity => activity as u8,
                    },
                    references: object.references,
                    ..Header::new(Kind::Object, self.collector.epoch, ticket)
                };
                let (id, body, mail) = (
                    object.id,
                    (reason as u32) << 24 | self.heap.bodies[slot].len() as u32,
                    u32::from(plea) << 24 | self.heap.mail.0[slot].len() as u32,
                );
                self.platform.note(Event::Leaving(id, node));
                self.open(slot, node, &Packet::new([header.word(), id.0, body, mail]));
                return true;
            }
        }
        false
    }

    /// Answers the offer of an object.
    pub(crate) fn weigh_object(&mut self, source: Node, offer: [u32; 4]) -> Verdict {
        let (header, id) = (Header::of(offer[0]), Id(offer[1]));
        let [body, mail] = [offer[2], offer[3]].map(|word| word as usize % Header::OFFSETS);
        let (reason, plea) = (Reason::ALL[offer[2] as usize >> 24], (offer[3] >> 24) as u8);
        // An object that comes straight back may find that its old copy is still here.
        if self.find(id).is_some()
            || !self.welcomes(reason, plea, body)
            || !self.heap.has_room(body)
            || !self.heap.mail.has_room(Claim::Outgoing, mail)
            || !self.notices.has_room_for_arrival()
            || !self.transport.can_grant(0)
        {
            return Verdict::Later;
        }
        let object = Object {
            id,
            place: Place::Arriving,
            activity: Activity::ALL[usize::from(header.tag)],
            references: header.references,
            mark: header.flag,
            origin: (reason == Reason::Store).then_some(source),
            ..Object::default()
        };
        let slot = self.heap.insert(object, body);
        self.heap.mail.0.grow(slot, mail);
        self.notices.arrivals += 1;
        self.gossip.present += usize::from(reason == Reason::Balance);
        if body + mail == 0 {
            return self.install(slot, source, header);
        }
        self.transport.grant(source, offer, Some(slot), body + mail);
        Verdict::Granted
    }

    pub(crate) fn install(&mut self, slot: Slot, source: Node, header: Header) -> Verdict {
        self.meet_colour(header.colour, source);
        if !self.keeps(Safeguard::KeepMark) {
            self.heap.objects[slot].mark = self.collector.epoch;
        }
        let (now, object) = (self.stamp(), &mut self.heap.objects[slot]);
        let id = object.id;
        (object.place, object.is_unsettled) = (Place::Resident, true);
        // One that has come for the disk is the first to go there.
        (object.used_at, object.moved_at) =
            (now.wrapping_sub(object.origin.map_or(0, |_| 1 << 30)), now);
        self.counts
            .get_mut(slot)
            .into_iter()
            .for_each(|counts| counts.fill(0));
        self.platform.note(Event::Arrived(id));
        if P::HAS_POLICIES {
            self.tell_further_homes(id);
        }
        let home = self.acting_home(id);
        if home == self.node || !self.locator.has_homes() {
            self.hear_from(Kind::Moved, id, self.node);
            self.settle_arrival(id);
        } else {
            self.notices.add(Kind::Moved, id, home);
            self.review(slot);
        }
        Verdict::Accepted
    }

    /// The home knows that the object is here.
    pub(crate) fn settle_arrival(&mut self, id: Id) {
        self.notices.arrivals -= 1;
        if let Some(slot) = self.find(id) {
            self.heap.objects[slot].is_unsettled = false;
            self.review(slot);
        }
    }

    pub(crate) fn settle_object(&mut self, exchange: &Exchange, verdict: Verdict) {
        let object = &mut self.heap.objects[exchange.slot];
        if verdict == Verdict::Accepted {
            self.locator.remember(object.id, exchange.node);
            self.vacate(exchange.slot);
        } else {
            object.place = Place::Resident;
            self.platform.note(Event::Stayed(object.id));
            if matches!(object.reason, Reason::Shed | Reason::Store) {
                self.pause_relief();
            }
            self.review(exchange.slot);
        }
    }

    /// A node that had all of an object may have run it, or passed it on, before it died.
    pub(crate) fn settle_unanswered_object(&mut self, exchange: &Exchange) {
        let slot = exchange.slot;
        let words = self.heap.bodies[slot].len() + self.heap.mail.0[slot].len();
        if exchange.next_part < words || !self.keeps(Safeguard::GiveUpSent) {
            return self.settle_object(exchange, Verdict::Later);
        }
        let id = self.heap.objects[slot].id;
        self.platform.note(Event::GaveUp(id, exchange.node));
        self.vacate(slot);
    }

    /// The rest of the object will never come.
    pub(crate) fn cancel_arrival(&mut self, slot: Slot) {
        self.notices.arrivals -= 1;
        self.vacate(slot);
    }

    fn vacate(&mut self, slot: Slot) {
        self.heap.remove(slot);
        self.wake_crowded();
        self.offer_room();
    }

    /// The answer to a letter comes to the node that sent it.
    fn may_leave(&self, slot: Slot) -> bool {
        let mut entries = self.heap.mail.entries(slot);
        let object = &self.heap.objects[slot];
        self.may_act(slot, Safeguard::OnlyBlackMove)
            && !(P::SURVIVES && (object.awaited_receipts > 0 || object.owes_reply))
            && !(object.is_unsettled && self.keeps(Safeguard::WaitForHome))
            && !entries.any(|entry| matches!(entry.state, State::Sent(_)))
    }
}
