//! Carries letters and objects between nodes. What does not fit one packet is first offered, so
//! that the receiver has kept room before any part is sent, and no packet ever waits for memory.

use crate::arena::Arena;
use crate::heap::{Place, Slot};
use crate::packet::{Header, Kind, Packet, TICKETS, Verdict};
use crate::{Account, Class, Id, Node, Platform, Runtime, Work};

/// The long letters and objects that can be arriving at once.
const INTAKES: usize = 8;

/// A letter or an object that this node has sent, until its last answer.
#[derive(Clone, Copy)]
pub(crate) struct Exchange {
    kind: Kind,
    pub slot: Slot,
    pub node: Node,
    colour: bool,
    /// The offset of the next part, while parts are to be sent.
    next_part: Option<usize>,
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
    intakes: [Option<Intake>; INTAKES],
    /// A block for each intake of a letter.
    assembly: Arena,
}

impl Transport {
    pub fn new(letter_words: usize) -> Self {
        Self {
            exchanges: [None; TICKETS],
            intakes: [None; INTAKES],
            assembly: Arena::new(INTAKES, 4 * letter_words),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.exchanges.iter().all(Option::is_none)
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
        let ticket = self.transport.exchanges.iter().position(Option::is_none)?;
        (self.platform.can_send(Class::Request)).then_some(ticket as u8)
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
            next_part: None,
        });
        self.count_out(kind, colour, 1);
        self.send(Class::Request, node, packet);
    }

    pub(crate) fn send(&mut self, class: Class, node: Node, packet: &Packet) {
        self.platform.charge(Work::Packet, 1);
        self.platform.charge(Work::Word, packet.len);
        self.platform.send(class, node, &packet.words[..packet.len]);
    }

    pub(crate) fn send_part(&mut self) -> bool {
        let mut exchanges = (0..).zip(self.transport.exchanges);
        let Some((ticket, exchange, offset)) = exchanges
            .find_map(|(ticket, exchange)| Some((ticket, exchange?, exchange?.next_part?)))
            .filter(|_| self.platform.can_send(Class::Request))
        else {
            return false;
        };
        let (first, second) = match exchange.kind {
            Kind::Object => (
                &self.heap.bodies[exchange.slot],
                &self.heap.mail.0[exchange.slot],
            ),
            _ => (self.words_of_sent_letter(exchange.slot, ticket), &[][..]),
        };
        let header = Header::new(Kind::Part, exchange.colour, ticket);
        let mut packet = Packet::new(&[header.word() | offset as u32]);
        let words = first.iter().chain(second).skip(offset);
        (words.take(self.limits.packet_words - 1)).for_each(|&word| packet.extend(&[word]));
        let next_part = Some(offset + packet.rest().len());
        self.transport.exchanges[usize::from(ticket)] = Some(Exchange {
            next_part: next_part.filter(|&next| next < first.len() + second.len()),
            ..exchange
        });
        self.send(Class::Request, exchange.node, &packet);
        true
    }

    /// An answer needs no room and causes no packet at once, so answers always drain.
    pub(crate) fn take_answer(&mut self) -> Option<Account> {
        let (_, packet) = self.receive(Class::Answer)?;
        let Header { kind, ticket, .. } = packet.header();
        if matches!(kind, Kind::Mark | Kind::Release | Kind::Moved) {
            self.settle_notices(ticket, packet.rest());
            return Some(kind.account());
        }
        let entry = &mut self.transport.exchanges[usize::from(ticket)];
        let mut exchange = entry.take().expect("an answer has its exchange");
        let verdict = Verdict::of(packet.words[1]);
        if verdict == Verdict::Granted {
            exchange.next_part = Some(0);
            *entry = Some(exchange);
            return Some(Account::Program);
        }
        self.count_out(exchange.kind, exchange.colour, -1);
        match exchange.kind {
            Kind::Object => self.settle_object(&exchange, verdict),
            _ => self.settle_sent_letter(exchange.slot, ticket, verdict),
        }
        Some(Account::Program)
    }

    /// A request is taken only when its answer can leave, and is refused rather than kept waiting.
    pub(crate) fn take_request(&mut self) -> Option<Account> {
        if !self.platform.can_send(Class::Answer) {
            return None;
        }
        let (source, packet) = self.receive(Class::Request)?;
        let header = packet.header();
        let [word, first, second, third, ..] = packet.words;
        let offer = [word, first, second, third];
        let mut answer = Packet::new(&[word]);
        match header.kind {
            Kind::Letter => {
                let verdict = self.receive_letter(source, offer, &packet.rest()[2..]);
                answer.extend(&[verdict.word()]);
            }
            Kind::LongLetter => answer.extend(&[self.weigh_letter(source, offer).word()]),
            Kind::Object => answer.extend(&[self.weigh_object(source, offer).word()]),
            Kind::Part => match self.receive_part(source, &packet) {
                Some(words) => answer = Packet::new(&words),
                None => return Some(Account::Program),
            },
            Kind::Mark | Kind::Release | Kind::Moved => {
                for &name in packet.rest() {
                    answer.extend(&[self.receive_notice(header, source, Id(name)).word()]);
                }
            }
        }
        self.send(Class::Answer, source, &answer);
        Some(header.kind.account())
    }

    /// Where to look for an object that is not resident. `slot` is its slot, if it has one.
    pub(crate) fn redirect(&self, id: Id, slot: Option<Slot>) -> Verdict {
        match slot.map(|slot| self.heap.objects[slot].place) {
            Some(Place::Leaving(node)) => Verdict::Try(node),
            Some(_) => Verdict::Later,
            None => self.locator.redirect(id),
        }
    }

    fn receive(&mut self, class: Class) -> Option<(Node, Packet)> {
        let mut packet = Packet::new(&[]);
        let source;
        (source, packet.len) = self.platform.receive(class, &mut packet.words)?;
        self.platform.charge(Work::Packet, 1);
        self.platform.charge(Work::Word, packet.len);
        Some((source, packet))
    }

    /// Gives the answer, after the last part.
    fn receive_part(&mut self, source: Node, packet: &Packet) -> Option<[u32; 2]> {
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
        Some([intake.offer[0], verdict.word()])
    }
}
