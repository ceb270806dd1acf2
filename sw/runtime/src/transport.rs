//! Carries letters and objects between nodes. What does not fit one packet is first offered, so
//! that the receiver has kept room before any part is sent, and no packet ever waits for memory.

use crate::arena::Arena;
use crate::heap::{Place, Slot};
use crate::packet::{Header, Kind, Packet, TICKETS, Verdict};
use crate::{Account, Class, Event, Id, Node, Platform, Runtime, Work};

/// The long letters and objects that can be arriving at once.
const INTAKES: usize = 8;

/// A letter or an object that this node has sent, until its last answer.
#[derive(Clone, Copy)]
pub(crate) struct Exchange {
    kind: Kind,
    pub slot: Slot,
    pub node: Node,
    colour: bool,
    /// The words of its parts that have been sent, or more.
    pub next_part: usize,
}

/// A long letter or an object that this node has granted.
#[derive(Clone, Copy)]
struct Intake {
    source: Node,
    /// The words of the offer.
    offer: [u32; 4],
    /// An object is written straight into its slot.
    slot: Option<Slot>,
    missing: usize,
}

pub(crate) struct Transport {
    exchanges: [Option<Exchange>; TICKETS],
    /// One bit for each ticket that is in use, and for each that has parts to send.
    open: u16,
    granted: u16,
    intakes: [Option<Intake>; INTAKES],
    /// A block for each intake of a letter.
    assembly: Arena,
}

impl Transport {
    pub fn new(letter_words: usize) -> Self {
        Self {
            exchanges: [None; TICKETS],
            open: 0,
            granted: 0,
            intakes: [None; INTAKES],
            assembly: Arena::new(INTAKES, 4 * letter_words),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.open == 0
    }

    /// Parts of a long letter or an object are coming or going.
    pub fn has_parts(&self) -> bool {
        self.granted != 0 || self.intakes.iter().any(Option::is_some)
    }

    pub fn can_grant(&self, letter_words: usize) -> bool {
        self.intakes.iter().any(Option::is_none) && letter_words <= self.assembly.free()
    }

    /// Called only after [`Self::can_grant`].
    pub fn grant(&mut self, source: Node, offer: [u32; 4], slot: Option<Slot>, words: usize) {
        let place = self.intakes.iter().position(Option::is_none);
        let place = place.expect("there is an intake");
        if slot.is_none() {
            self.assembly.grow(place, words);
        }
        self.intakes[place] = Some(Intake {
            source,
            offer,
            slot,
            missing: words,
        });
    }
}

impl<P: Platform> Runtime<P> {
    /// A ticket for a letter or an object, if one can leave now.
    pub(crate) fn free_ticket(&self) -> Option<u8> {
        let ticket = self.transport.open.trailing_ones() as u8;
        (usize::from(ticket) < TICKETS && self.platform.can_send(Class::Request)).then_some(ticket)
    }

    /// Sends the packet that opens an exchange.
    pub(crate) fn open(&mut self, slot: Slot, node: Node, packet: &Packet) {
        let Header {
            kind,
            colour,
            ticket,
            ..
        } = packet.header();
        self.transport.exchanges[usize::from(ticket)] = Some(Exchange {
            kind,
            slot,
            node,
            colour,
            next_part: 0,
        });
        self.transport.open |= 1 << ticket;
        self.count_out(kind, colour, 1);
        self.send(Class::Request, node, packet);
    }

    pub(crate) fn send(&mut self, class: Class, node: Node, packet: &Packet) {
        if !self.is_dead(node) {
            self.platform.charge(Work::Word, packet.len);
            self.platform.send(class, node, &packet.words[..packet.len]);
        }
    }

    /// Ends what this node has sent to a dead one, and takes back the room that it has granted.
    pub(crate) fn close_exchanges_with(&mut self, dead: Node) {
        for ticket in 0..TICKETS as u8 {
            let exchange = self.transport.exchanges[usize::from(ticket)];
            if exchange.is_some_and(|it| it.node == dead) {
                self.transport.granted &= !(1 << ticket);
                let exchange = self.close(ticket);
                match exchange.kind {
                    Kind::Object => self.settle_unanswered_object(&exchange),
                    _ => self.resend_letter(exchange.slot, ticket),
                }
            }
        }
        for place in 0..INTAKES {
            match self.transport.intakes[place].take_if(|it| it.source == dead) {
                Some(Intake {
                    slot: Some(slot), ..
                }) => self.cancel_arrival(slot),
                Some(_) => self.transport.assembly.clear(place),
                None => {}
            }
        }
    }

    fn close(&mut self, ticket: u8) -> Exchange {
        let exchange = self.transport.exchanges[usize::from(ticket)].take();
        let exchange = exchange.expect("an answer has its exchange");
        self.transport.open &= !(1 << ticket);
        self.count_out(exchange.kind, exchange.colour, -1);
        exchange
    }

    pub(crate) fn send_part(&mut self) -> bool {
        if self.transport.granted == 0 || !self.platform.can_send(Class::Request) {
            return false;
        }
        let ticket = self.transport.granted.trailing_zeros() as u8;
        let entry = &mut self.transport.exchanges[usize::from(ticket)];
        let exchange = entry.as_mut().expect("a grant has its exchange");
        let offset = exchange.next_part;
        exchange.next_part += self.limits.packet_words - 1;
        let exchange = *exchange;
        let (first, second) = match exchange.kind {
            Kind::Object => (
                &self.heap.bodies[exchange.slot],
                &self.heap.mail.0[exchange.slot],
            ),
            _ => (self.words_of_sent_letter(exchange.slot, ticket), &[][..]),
        };
        let header = Header::new(Kind::Part, exchange.colour, ticket);
        let mut packet = Packet::new([header.word() | offset as u32]);
        let words = first.iter().chain(second).skip(offset);
        (words.take(self.limits.packet_words - 1)).for_each(|&word| packet.push(word));
        if exchange.next_part >= first.len() + second.len() {
            self.transport.granted &= !(1 << ticket);
        }
        self.send(Class::Request, exchange.node, &packet);
        true
    }

    /// An answer needs no room and causes no packet at once, so answers always drain.
    pub(crate) fn take_answer(&mut self) -> Option<Account> {
        if !self.platform.may_receive(Class::Answer) {
            return None;
        }
        let mut packet = Packet::new([]);
        let source = self.receive(Class::Answer, &mut packet)?;
        let Header { kind, ticket, .. } = packet.header();
        if self.is_dead(source) {
            return Some(Account::Program);
        } else if matches!(kind, Kind::Mark | Kind::Release | Kind::Moved)
            || P::SURVIVES && kind.is_for_survival()
        {
            if kind == Kind::Mark {
                self.note_answer(source, packet.rest());
            }
            self.settle_notices(ticket, packet.rest());
            return Some(kind.account());
        }
        let verdict = Verdict::of(packet.words[1]);
        if P::HAS_POLICIES && kind == Kind::Search {
            self.settle_search(packet.header(), verdict);
            return Some(Account::Program);
        } else if verdict == Verdict::Granted {
            self.transport.granted |= 1 << ticket;
            return Some(Account::Program);
        }
        let exchange = self.close(ticket);
        match exchange.kind {
            Kind::Object => self.settle_object(&exchange, verdict),
            _ => {
                self.note_answer(source, packet.rest());
                self.settle_sent_letter(exchange.slot, ticket, source, verdict);
            }
        }
        Some(Account::Program)
    }

    /// A request is taken only when its answer can leave, and is refused rather than kept waiting.
    pub(crate) fn take_request(&mut self) -> Option<Account> {
        if !self.platform.may_receive(Class::Request) || !self.platform.can_send(Class::Answer) {
            return None;
        }
        let mut packet = Packet::new([]);
        let source = self.receive(Class::Request, &mut packet)?;
        if self.is_dead(source) {
            return Some(Account::Program);
        }
        let header = packet.header();
        let [word, first, second, third, ..] = packet.words;
        let offer = [word, first, second, third];
        // The answer takes the request's place.
        let answer = match header.kind {
            Kind::Letter => Some((
                word,
                self.receive_letter(source, offer, &packet.rest()[2..]),
            )),
            Kind::LongLetter => Some((word, self.weigh_letter(source, offer))),
            Kind::Object => Some((word, self.weigh_object(source, offer))),
            Kind::Part => match self.receive_part(source, &packet) {
                None => return Some(Account::Program),
                answer => answer,
            },
            Kind::Search | Kind::Hint | Kind::Gossip if !P::HAS_POLICIES => {
                unreachable!("no node sends one")
            }
            Kind::Search => match self.receive_search(source, header, Id(first)) {
                None => return Some(Account::Program),
                verdict => Some(word).zip(verdict),
            },
            Kind::Hint => {
                self.receive_hint(source, Id(first));
                return Some(Account::Program);
            }
            Kind::Gossip => {
                self.receive_gossip(header, packet.rest());
                return Some(Account::Program);
            }
            Kind::Receipt => {
                self.receive_receipt(header, Id(first));
                return Some(Account::Program);
            }
            Kind::Mark
            | Kind::Release
            | Kind::Moved
            | Kind::KeepAlive
            | Kind::RollCall
            | Kind::Inquiry => {
                for name in &mut packet.words[1..packet.len] {
                    *name = self.receive_notice(header, source, Id(*name)).word();
                }
                None
            }
        };
        if let Some((header, verdict)) = answer {
            (packet.words[0], packet.words[1], packet.len) = (header, verdict.word(), 2);
        }
        self.send(Class::Answer, source, &packet);
        Some(header.kind.account())
    }

    /// Where to look for an object that is not resident. `slot` is its slot, if it has one.
    pub(crate) fn redirect(&mut self, id: Id, slot: Option<Slot>) -> Verdict {
        match slot.map(|slot| self.heap.objects[slot].place) {
            Some(Place::Leaving(node)) => Verdict::Try(node),
            Some(_) => Verdict::Later,
            None => (self.verdict_after_death(id)).unwrap_or_else(|| self.locator.redirect(id)),
        }
    }

    fn note_answer(&mut self, node: Node, verdicts: &[u32]) {
        let refusals = verdicts
            .iter()
            .filter(|&&it| Verdict::of(it).is_miss())
            .count() as u8;
        let hits = verdicts.len() as u8 - refusals;
        self.platform.note(Event::Asked {
            node,
            hits,
            refusals,
        });
    }

    /// Gives the source.
    fn receive(&mut self, class: Class, packet: &mut Packet) -> Option<Node> {
        let source;
        (source, packet.len) = self.platform.receive(class, &mut packet.words)?;
        self.platform.charge(Work::Word, packet.len);
        Some(source)
    }

    /// Gives the offer's header and the verdict, after the last part.
    fn receive_part(&mut self, source: Node, packet: &Packet) -> Option<(u32, Verdict)> {
        let key = (source, packet.header().ticket);
        let (place, intake) = (self.transport.intakes.iter_mut().enumerate())
            .filter_map(|(place, intake)| Some((place, intake.as_mut()?)))
            .find(|(_, intake)| (intake.source, Header::of(intake.offer[0]).ticket) == key)
            .expect("a part has been granted");
        let (first, second) = match intake.slot {
            Some(slot) => (&mut self.heap.bodies[slot], &mut self.heap.mail.0[slot]),
            None => (&mut self.transport.assembly[place], &mut [][..]),
        };
        let offset = packet.words[0] as usize % Header::OFFSETS;
        let room = first.iter_mut().chain(second).skip(offset);
        room.zip(packet.rest()).for_each(|(to, &word)| *to = word);
        intake.missing -= packet.rest().len();
        let intake = self.transport.intakes[place].take_if(|intake| intake.missing == 0)?;
        let verdict = match intake.slot {
            Some(slot) => self.install(slot, source, Header::of(intake.offer[0])),
            None => {
                let mut words = core::mem::take(&mut self.scratch);
                words.clear();
                words.extend(&self.transport.assembly[place]);
                self.transport.assembly.clear(place);
                let verdict = self.receive_letter(source, intake.offer, &words);
                self.scratch = words;
                verdict
            }
        };
        Some((intake.offer[0], verdict))
    }
}
