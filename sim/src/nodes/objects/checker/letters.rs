//! Follows each letter until its target has taken it and its sender knows of its arrival.

use crate::nodes::objects::Record;
use ocube_runtime::{Envelope, Event, Id, REPLY, Stage};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) const LOST: &str = "that was lost";

struct Flight {
    envelope: Envelope,
    words: Vec<u32>,
    is_queued: bool,
    is_acknowledged: bool,
    is_taken: bool,
}

#[derive(Default)]
pub(super) struct Letters {
    /// By sender, oldest first.
    flights: FxHashMap<Id, Vec<Flight>>,
    awaiting_reply: FxHashSet<Id>,
    /// The senders that have been refused since any letter last got further.
    refused: FxHashSet<Id>,
}

impl Letters {
    pub fn note_refusal(&mut self, record: &Record) {
        match *record {
            Record::Event(Event::Refused(sender)) => _ = self.refused.insert(sender),
            Record::Letter(..) => self.refused.clear(),
            _ => {}
        }
    }

    /// Each letter in flight, and whether it is a call that its sender keeps trying.
    pub fn with_retries(&self) -> impl Iterator<Item = (Envelope, bool)> {
        self.flights.values().flatten().map(|flight| {
            let Envelope {
                sender, attribute, ..
            } = flight.envelope;
            let is_retried =
                !flight.is_queued && attribute != REPLY && self.refused.contains(&sender);
            (flight.envelope, is_retried)
        })
    }

    /// The error ends the sentence "a sent b a letter".
    pub fn record(
        &mut self,
        stage: Stage,
        envelope: Envelope,
        words: &[u32],
    ) -> Result<(), &'static str> {
        let flights = self.flights.entry(envelope.sender).or_default();
        let is_due = |flight: &Flight| match stage {
            Stage::Posted => false,
            Stage::Queued(_) => !flight.is_queued,
            Stage::Acknowledged | Stage::Dropped => !flight.is_acknowledged,
            Stage::Taken => !flight.is_taken,
        };
        if stage == Stage::Posted {
            self.awaiting_reply
                .extend(envelope.wants_reply.then_some(envelope.sender));
            flights.push(Flight {
                envelope,
                words: words.to_vec(),
                is_queued: false,
                is_acknowledged: false,
                is_taken: false,
            });
            return Ok(());
        }
        let is_same = |flight: &Flight| flight.envelope == envelope && flight.words == words;
        let place = (flights.iter()).position(|flight| is_due(flight) && is_same(flight));
        let place = place.ok_or("that came twice or was changed on its way")?;
        // Calls are queued in order, and taken in order from each attribute's queue.
        let must_precede = |earlier: &Envelope| match stage {
            _ if earlier.target != envelope.target => false,
            Stage::Queued(_) => earlier.attribute != REPLY && envelope.attribute != REPLY,
            Stage::Taken => earlier.attribute == envelope.attribute,
            _ => false,
        };
        if (flights[..place].iter()).any(|flight| is_due(flight) && must_precede(&flight.envelope))
        {
            return Err("that overtook an earlier one");
        }
        let flight = &mut flights[place];
        match stage {
            Stage::Queued(_) => flight.is_queued = true,
            Stage::Dropped => (flight.is_taken, flight.is_acknowledged) = (true, true),
            _ if !flight.is_queued => return Err("that was never queued"),
            Stage::Taken => flight.is_taken = true,
            _ => flight.is_acknowledged = true,
        }
        if (stage, envelope.attribute) == (Stage::Taken, REPLY) {
            self.awaiting_reply.remove(&envelope.target);
        } else if stage == Stage::Dropped && envelope.wants_reply {
            self.awaiting_reply.remove(&envelope.sender);
        }
        if flight.is_taken && flight.is_acknowledged {
            flights.remove(place);
            if flights.is_empty() {
                self.flights.remove(&envelope.sender);
            }
        }
        Ok(())
    }

    pub fn stop_waiting(&mut self, caller: Id) {
        self.awaiting_reply.remove(&caller);
    }

    /// A lost object will take no letter, and send none that has not been queued.
    pub fn lose(&mut self, id: Id) {
        self.stop_waiting(id);
        self.flights.retain(|&sender, flights| {
            flights.retain_mut(|flight| {
                flight.is_taken |=
                    flight.envelope.target == id || sender == id && !flight.is_queued;
                flight.is_acknowledged |= sender == id;
                !(flight.is_taken && flight.is_acknowledged)
            });
            !flights.is_empty()
        });
    }

    pub fn in_flight(&self) -> impl Iterator<Item = Envelope> {
        self.flights
            .values()
            .flatten()
            .map(|flight| flight.envelope)
    }

    /// The objects that letters keep alive, and why.
    pub fn roots(&self) -> impl Iterator<Item = (Id, &'static str)> {
        let of_flight = |flight: &Flight| {
            let Envelope { sender, target, .. } = flight.envelope;
            let named = flight.words[..flight.envelope.references.into()].iter();
            (named.map(|&word| (Id(word), "is named in a letter on its way")))
                .chain([(target, "has a letter on its way")])
                .chain((!flight.is_acknowledged).then_some((sender, "awaits an acknowledgement")))
                .collect::<Vec<_>>()
        };
        let waiting = self.awaiting_reply.iter().map(|&id| (id, "awaits a reply"));
        self.flights
            .values()
            .flatten()
            .flat_map(of_flight)
            .chain(waiting)
    }
}
