//! Marks, releases, news of moves, and what survivors tell and ask homes. Each is one name, so those
//! for one node share a packet.

use crate::packet::{Header, Kind, Packet, TICKETS, Verdict};
use crate::{Account, Class, Event, Id, Node, Platform, Runtime, Safeguard, Work};
use alloc::vec::Vec;

/// For marks and releases.
const ROOM: usize = 64;

/// News of moves has room of its own, since a mark may be waiting for it.
const ARRIVALS: usize = 8;

/// So have keep-alives, and the roll call and inquiries, for which a mark may be waiting too.
const KEEP_ALIVES: usize = 32;
const QUESTIONS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unsent,
    Resting,
    /// A mark that waits for a search.
    Lost,
    /// With its ticket.
    Sent(u8),
}

#[derive(Clone, Copy)]
struct Notice {
    kind: Kind,
    id: Id,
    node: Node,
    state: State,
}

pub(crate) struct Notices {
    /// Oldest first.
    table: Vec<Notice>,
    /// One bit for each ticket.
    tickets_in_use: u16,
    unsent: usize,
    marks: usize,
    releases: usize,
    keep_alives: usize,
    questions: usize,
    /// Objects that are arriving, or whose homes have yet to acknowledge that they have.
    pub arrivals: usize,
}

impl Notices {
    pub fn new(survives: bool) -> Self {
        let for_survival = usize::from(survives) * (KEEP_ALIVES + QUESTIONS);
        Self {
            table: Vec::with_capacity(ROOM + ARRIVALS + for_survival),
            tickets_in_use: 0,
            unsent: 0,
            marks: 0,
            releases: 0,
            keep_alives: 0,
            questions: 0,
            arrivals: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.table.is_empty()
    }

    pub fn has_marks(&self) -> bool {
        self.marks > 0
    }

    pub fn has_room(&self) -> bool {
        self.marks + self.releases < ROOM
    }

    pub fn has_room_for_arrival(&self) -> bool {
        self.arrivals < ARRIVALS
    }

    pub fn has_room_for_keep_alive(&self) -> bool {
        self.keep_alives < KEEP_ALIVES
    }

    pub fn has_room_for_question(&self) -> bool {
        self.questions < QUESTIONS
    }

    pub fn has_questions(&self) -> bool {
        self.questions > 0
    }

    /// For any kind but a mark.
    pub fn add(&mut self, kind: Kind, id: Id, node: Node) {
        self.releases += usize::from(kind == Kind::Release);
        self.keep_alives += usize::from(kind == Kind::KeepAlive);
        self.questions += usize::from(matches!(kind, Kind::RollCall | Kind::Inquiry));
        self.unsent += 1;
        self.table.push(Notice {
            kind,
            id,
            node,
            state: State::Unsent,
        });
    }

    pub fn redirect_lost(&mut self, id: Id, node: Node) {
        for notice in self
            .table
            .iter_mut()
            .filter(|it| (it.id, it.state) == (id, State::Lost))
        {
            (notice.node, notice.state) = (node, State::Unsent);
            self.unsent += 1;
        }
    }
}

impl<P: Platform> Runtime<P> {
    pub(crate) fn add_mark(&mut self, id: Id) {
        self.notices.marks += 1;
        let node = self.locator.guess(id);
        self.aim_mark(id, node);
    }

    pub(crate) fn wake_notices(&mut self) {
        for place in 0..self.notices.table.len() {
            let Notice {
                id, node, state, ..
            } = self.notices.table[place];
            let node = match state {
                State::Resting => Some(node),
                State::Lost => self.locator.guess(id),
                _ => continue,
            };
            self.notices.table[place].state = self.state_for(id, node);
            self.notices.table[place].node = node.unwrap_or_default();
        }
    }

    pub(crate) fn send_notices(&mut self) -> Option<Account> {
        if self.notices.unsent == 0 {
            return None;
        }
        let ticket = self.notices.tickets_in_use.trailing_ones() as u8;
        // While the collector is adding to the table, packets would leave half empty.
        if usize::from(ticket) == TICKETS
            || !self.platform.can_send(Class::Request)
            || self.is_collecting()
        {
            return None;
        }
        let is_unsent = |notice: &&mut Notice| notice.state == State::Unsent;
        let mut unsent = self.notices.table.iter_mut().filter(is_unsent).peekable();
        let Notice { kind, node, .. } = **unsent.peek()?;
        let mut packet = Packet::new([Header::new(kind, self.collector.epoch, ticket).word()]);
        let alike = unsent.filter(|notice| (notice.kind, notice.node) == (kind, node));
        for notice in alike.take(self.limits.packet_words - 1) {
            notice.state = State::Sent(ticket);
            self.notices.unsent -= 1;
            packet.push(notice.id.0);
            if kind == Kind::Mark {
                self.platform.note(Event::MarkSent(notice.id, node));
            }
        }
        self.notices.tickets_in_use |= 1 << ticket;
        self.platform.charge(Work::Word, self.notices.table.len());
        self.send(Class::Request, node, &packet);
        Some(kind.account())
    }

    pub(crate) fn receive_notice(&mut self, header: Header, source: Node, id: Id) -> Verdict {
        match header.kind {
            Kind::Mark => {
                self.meet_colour(header.colour, source);
                return self.receive_mark(id);
            }
            Kind::Inquiry if P::SURVIVES => return self.receive_inquiry(id),
            Kind::Release => self.release_name(id),
            kind => self.hear_from(kind, id, source),
        }
        self.platform.charge(Work::Visit, 1);
        Verdict::Accepted
    }

    /// The verdicts are in the order of the names, which is still their order in the table.
    pub(crate) fn settle_notices(&mut self, ticket: u8, verdicts: &[u32]) {
        self.notices.tickets_in_use &= !(1 << ticket);
        self.platform.charge(Work::Word, self.notices.table.len());
        for &verdict in verdicts {
            let table = &mut self.notices.table;
            let place = (table.iter()).position(|notice| notice.state == State::Sent(ticket));
            let notice = table.remove(place.expect("an answer has a verdict for each name"));
            self.platform.charge(Work::Visit, 1);
            self.settle_notice(notice, Verdict::of(verdict));
        }
    }

    /// Marks go elsewhere. The roll call will tell the homes all that the rest would have.
    pub(crate) fn close_notices_to(&mut self, dead: Node) {
        while let Some(place) = self.notices.table.iter().position(|it| it.node == dead) {
            let notice = self.notices.table.remove(place);
            match notice.state {
                State::Sent(ticket) => self.notices.tickets_in_use &= !(1 << ticket),
                State::Unsent => self.notices.unsent -= 1,
                State::Resting | State::Lost => {}
            }
            self.platform.charge(Work::Visit, 1);
            match notice.kind {
                Kind::Mark => self.aim_mark(notice.id, Some(dead)),
                _ => self.settle_notice(notice, Verdict::Accepted),
            }
        }
    }

    fn settle_notice(&mut self, notice: Notice, verdict: Verdict) {
        match notice.kind {
            Kind::Mark => self.settle_mark(notice, verdict),
            Kind::Release => self.notices.releases -= 1,
            Kind::KeepAlive if P::SURVIVES => self.notices.keep_alives -= 1,
            Kind::RollCall | Kind::Inquiry if P::SURVIVES => self.settle_question(notice, verdict),
            _ => self.settle_arrival(notice.id),
        }
    }

    /// After another death, no home answers an inquiry until the roll call that it would hold up.
    fn settle_question(&mut self, mut notice: Notice, verdict: Verdict) {
        if verdict == Verdict::Later && !self.is_recovering() {
            notice.state = State::Resting;
            self.notices.table.push(notice);
            return self.retry_later();
        }
        self.notices.questions -= 1;
        if verdict == Verdict::Lost {
            self.release_callers_of(notice.id);
        }
    }

    fn settle_mark(&mut self, mut notice: Notice, verdict: Verdict) {
        let retries = self.keeps(Safeguard::RetryMarks);
        match verdict {
            _ if retries && verdict.is_miss() => {
                let node = self.locator.follow(notice.id, notice.node, verdict);
                return self.aim_mark(notice.id, node);
            }
            Verdict::Later if retries => {
                notice.state = State::Resting;
                self.retry_later();
            }
            _ => {
                if verdict == Verdict::Unknown {
                    self.platform.note(Event::Dangling(notice.id));
                } else if P::SURVIVES && verdict == Verdict::Lost {
                    self.platform.note(Event::MarkedLost(notice.id));
                }
                self.locator.confirm(notice.id);
                self.notices.marks -= 1;
                return;
            }
        }
        self.notices.table.push(notice);
    }

    fn aim_mark(&mut self, id: Id, node: Option<Node>) {
        let node = node.map(|node| self.among_survivors(id, node));
        let (state, node) = (self.state_for(id, node), node.unwrap_or_default());
        self.notices.table.push(Notice {
            kind: Kind::Mark,
            id,
            node,
            state,
        });
    }

    /// Counts a notice as unsent if it has a node to go to, and otherwise seeks one.
    fn state_for(&mut self, id: Id, node: Option<Node>) -> State {
        if node.is_some() {
            self.notices.unsent += 1;
            return State::Unsent;
        }
        self.seek(id);
        self.retry_later();
        State::Lost
    }
}
