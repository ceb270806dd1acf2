//! Delivers calls and replies. A letter stays with its sender until it has been queued, and a
//! sender has one call out at most, so calls arrive once and in order wherever their target goes.

use crate::heap::{Place, Slot};
use crate::mailbox::{Claim, Entry, Mail, State};
use crate::packet::{Header, Kind, Packet, Verdict};
use crate::placement::Reason;
use crate::{
    Activity, Envelope, Event, Id, Letter, Node, Platform, Purpose, REPLY, Resource, Runtime,
    Safeguard, Stage, Work,
};

fn envelope_of([header, sender, target, _]: [u32; 4]) -> Envelope {
    let header = Header::of(header);
    Envelope {
        sender: Id(sender),
        target: Id(target),
        attribute: header.tag,
        wants_reply: header.flag,
        references: header.references,
    }
}

impl<P: Platform> Runtime<P> {
    pub(crate) fn send_letter(&mut self) -> bool {
        while !self.sending.is_empty()
            && !self.holds_letters()
            && let Some(ticket) = self.free_ticket()
            && let Some(slot) = self.sending.pop()
        {
            if self.may_act(slot, Safeguard::OnlyBlackRun)
                && let Some(entry) = self.heap.mail.next_to_send(slot)
            {
                match self.find(entry.peer) {
                    Some(target) if self.heap.objects[target].place == Place::Resident => {
                        self.send_locally(slot, &entry, ticket);
                    }
                    // Its own node refuses it, and fetches its target.
                    _ if self.find_stored(entry.peer).is_some() => {
                        self.send_locally(slot, &entry, ticket)
                    }
                    _ => self.send_away(slot, &entry, ticket),
                }
                self.review(slot);
                return true;
            }
        }
        false
    }

    pub(crate) fn wake_letters(&mut self) {
        while let Some(slot) = self.resting.pop() {
            if self.heap.objects[slot].place == Place::Resident {
                while let Some(entry) = self.heap.mail.find(slot, State::Resting) {
                    self.heap.mail.set_state(slot, &entry, State::Unsent);
                }
                self.review(slot);
            }
        }
    }

    pub(crate) fn words_of_sent_letter(&self, slot: Slot, ticket: u8) -> &[u32] {
        self.heap.mail.words(slot, &self.sent_letter(slot, ticket))
    }

    pub(crate) fn settle_sent_letter(
        &mut self,
        slot: Slot,
        ticket: u8,
        asked: Node,
        verdict: Verdict,
    ) {
        let entry = self.sent_letter(slot, ticket);
        if P::SURVIVES
            && entry.attribute == REPLY
            && matches!(verdict, Verdict::Accepted | Verdict::Lost)
        {
            self.heap.objects[slot].owes_reply = false;
        }
        match verdict {
            Verdict::Lost if P::SURVIVES => self.lose_letter(slot, &entry),
            _ if verdict.is_miss() => {
                self.locator.follow(entry.peer, asked, verdict);
                self.heap.mail.set_state(slot, &entry, State::Unsent);
            }
            Verdict::Accepted => {
                self.locator.confirm(entry.peer);
                self.owe_receipt(entry.peer, asked);
                self.remove_letter(slot, &entry, Stage::Acknowledged);
                if entry.attribute != REPLY {
                    self.wake(slot, Activity::Blocked);
                }
            }
            _ if !self.keeps(Safeguard::RetryLetters) => self.heap.mail.remove(slot, &entry),
            _ => {
                if verdict == Verdict::Unknown {
                    self.platform.note(Event::Dangling(entry.peer));
                }
                self.heap.mail.set_state(slot, &entry, State::Resting);
            }
        }
        self.review(slot);
    }

    pub(crate) fn resend_letter(&mut self, slot: Slot, ticket: u8) {
        let entry = self.sent_letter(slot, ticket);
        self.heap.mail.set_state(slot, &entry, State::Unsent);
        self.review(slot);
    }

    pub(crate) fn remove_letter(&mut self, slot: Slot, entry: &Entry, stage: Stage) {
        let owner = self.heap.objects[slot].id;
        let letter = self.heap.mail.letter(slot, owner, entry);
        self.platform.note_letter(stage, letter);
        self.remove_entry(slot, entry);
    }

    pub(crate) fn remove_entry(&mut self, slot: Slot, entry: &Entry) {
        self.heap.mail.remove(slot, entry);
        self.restart_scan_of_mail(slot);
        self.wake_crowded();
    }

    /// Answers the offer of a long letter. Its place in the queue is decided once it is whole.
    pub(crate) fn weigh_letter(&mut self, source: Node, offer: [u32; 4]) -> Verdict {
        let len = offer[3] as usize;
        match self.find_room(envelope_of(offer), len) {
            Err(refusal) => refusal,
            Ok(_) if !self.transport.can_grant(len) => Verdict::Later,
            Ok(_) => {
                self.transport.grant(source, offer, None, len);
                Verdict::Granted
            }
        }
    }

    pub(crate) fn receive_letter(
        &mut self,
        source: Node,
        offer: [u32; 4],
        words: &[u32],
    ) -> Verdict {
        let (envelope, colour) = (envelope_of(offer), Header::of(offer[0]).colour);
        self.meet_colour(colour, source);
        if envelope.wants_reply && !self.locator.has_homes() {
            self.locator.remember(envelope.sender, source);
        }
        self.queue(Letter { envelope, words }, colour, source)
    }

    fn sent_letter(&self, slot: Slot, ticket: u8) -> Entry {
        (self.heap.mail.find(slot, State::Sent(ticket))).expect("a sender keeps its letter")
    }

    fn send_locally(&mut self, slot: Slot, entry: &Entry, ticket: u8) {
        // Queueing may shift the entry, if an object writes to itself. The ticket finds it again.
        self.heap.mail.set_state(slot, entry, State::Sent(ticket));
        let sender = self.heap.objects[slot].id;
        let Letter { envelope, words } = self.heap.mail.letter(slot, sender, entry);
        let mut copy = core::mem::take(&mut self.scratch);
        copy.clear();
        copy.extend(words);
        let words = &copy;
        let verdict = self.queue(Letter { envelope, words }, self.collector.epoch, self.node);
        self.scratch = copy;
        self.settle_sent_letter(slot, ticket, self.node, verdict);
    }

    fn send_away(&mut self, slot: Slot, entry: &Entry, ticket: u8) {
        let Some(node) = self.locator.guess(entry.peer) else {
            self.heap.mail.set_state(slot, entry, State::Resting);
            return self.seek(entry.peer);
        };
        let node = self.among_survivors(entry.peer, node);
        let sender = self.heap.objects[slot].id;
        let Letter { envelope, words } = self.heap.mail.letter(slot, sender, entry);
        let length = [words.len() as u32];
        let (kind, rest) = match 3 + words.len() <= self.limits.packet_words {
            true => (Kind::Letter, words),
            false => (Kind::LongLetter, &length[..]),
        };
        let header = Header {
            flag: envelope.wants_reply,
            tag: envelope.attribute,
            references: envelope.references,
            ..Header::new(kind, self.collector.epoch, ticket)
        };
        let mut packet = Packet::new([header.word(), sender.0, envelope.target.0]);
        rest.iter().for_each(|&word| packet.push(word));
        self.heap.mail.set_state(slot, entry, State::Sent(ticket));
        self.open(slot, node, &packet);
    }

    /// The target's slot, and the room that it has kept if the letter is a reply.
    fn find_room(
        &mut self,
        envelope: Envelope,
        len: usize,
    ) -> Result<(Slot, Option<Entry>), Verdict> {
        let slot = match self.find(envelope.target) {
            Some(slot) if self.heap.objects[slot].place == Place::Resident => slot,
            slot => {
                return Err(match self.want_stored(envelope.target) {
                    Some(Ok(())) => Verdict::Later,
                    Some(Err(lack)) => self.refuse(envelope, Some(lack)),
                    None => self.redirect(envelope.target, slot),
                });
            }
        };
        let (mail, size) = (&self.heap.mail, Mail::size(len));
        let kept = (mail.find(slot, State::Reserved)).filter(|_| envelope.attribute == REPLY);
        let is_ahead =
            |entry: &Entry| (entry.state, entry.attribute) == (State::Queued, envelope.attribute);
        let fits = match kept {
            Some(kept) => mail.has_room(Claim::Reply, size.saturating_sub(kept.size())),
            None if mail.entries(slot).filter(is_ahead).count() >= self.limits.queue => {
                return Err(self.refuse(envelope, None));
            }
            None => mail.has_room(Claim::Incoming, size),
        };
        fits.then_some((slot, kept))
            .ok_or_else(|| self.refuse(envelope, Some(Resource::Mail)))
    }

    /// Without a `lack`, the target's queue is full.
    fn refuse(&mut self, envelope: Envelope, lack: Option<Resource>) -> Verdict {
        self.platform.note(Event::Refused(envelope.sender));
        if let Some(resource) = lack {
            let purpose = Purpose::Deliver(envelope.target);
            (self.platform).note(Event::Lacks(envelope.sender, purpose, resource));
        }
        Verdict::Later
    }

    fn queue(&mut self, letter: Letter, colour: bool, source: Node) -> Verdict {
        let Letter { envelope, words } = letter;
        let (slot, kept) = match self.find_room(envelope, words.len()) {
            Ok(room) => room,
            Err(refusal) => return refusal,
        };
        if let Some(kept) = kept {
            self.heap.mail.remove(slot, &kept);
        }
        (self
            .heap
            .mail
            .add(slot, State::Queued, envelope, words.len()))
        .copy_from_slice(words);
        let (now, object) = (self.stamp(), &mut self.heap.objects[slot]);
        (object.activity, object.used_at) = (Activity::Executable, now);
        object.is_expected = false;
        let origin = object.origin.take();
        self.platform.charge(Work::Word, Mail::size(words.len()));
        self.platform.note_letter(Stage::Queued(source), letter);
        self.accept_colour(slot, colour);
        self.await_receipt(slot, source);
        origin
            .into_iter()
            .for_each(|node| self.wish(slot, node, Reason::Return));
        self.count_letter(slot, letter, source);
        self.review(slot);
        Verdict::Accepted
    }
}
