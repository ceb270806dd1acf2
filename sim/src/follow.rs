//! Records the hops of one message.

use crate::ledger::Ledger;
use crate::snooper::{Crossing, Snooper};
use crate::workload::Message;
use crate::{Delivery, Hop, Journey};
use ocube_engine::Engine;
use ocube_hw::packet::WORD_BITS;
use ocube_hw::{Machine, Switching};
use rustc_hash::FxHashMap;

pub(crate) struct Follower<'a> {
    machine: &'a Machine,
    snooper: Snooper<'a>,
    id: u64,
    message: Option<Message>,
    /// Its tag, and the cycle in which it was offered.
    offer: Option<(u32, u64)>,
    arrived: Option<u64>,
    crossings: Vec<Crossing>,
}

impl<'a> Follower<'a> {
    pub fn new(machine: &'a Machine, id: u64) -> Self {
        Self {
            machine,
            snooper: Snooper::new(machine),
            id,
            message: None,
            offer: None,
            arrived: None,
            crossings: Vec::new(),
        }
    }

    pub fn created(&mut self, message: &Message) {
        self.message = self
            .message
            .or(Some(*message).filter(|message| message.id == self.id));
    }

    pub fn delivered(&mut self, delivery: &Delivery) {
        if delivery.id == self.id && !delivery.is_reply {
            self.arrived = Some(delivery.arrived);
        }
    }

    pub fn observe(&mut self, engine: &dyn Engine, requests: &Ledger, cycle: u64) {
        if self.arrived.is_some() {
            return;
        }
        self.offer = self
            .offer
            .or_else(|| requests.find(self.message?.source, self.id));
        let wanted = self.message.zip(self.offer);
        self.snooper.observe(engine, cycle, |crossing| {
            let Some((message, (tag, offered))) = wanted else {
                return;
            };
            // A broken circuit has no tag. It is this message's until this message's has completed.
            let is_tagged = match crossing.tag {
                Some(its) => its == tag,
                None => !self
                    .crossings
                    .iter()
                    .any(|earlier| earlier.tag.is_some() && earlier.end <= crossing.start),
            };
            let ends = (crossing.class, crossing.source, crossing.destination);
            if is_tagged
                && crossing.start >= offered
                && ends == (0, message.source, message.destination)
            {
                self.crossings.push(crossing);
            }
        });
    }

    pub fn journey(mut self) -> Option<Journey> {
        let (message, (_, offered)) = self.message.zip(self.offer)?;
        let (graph, switching) = (self.machine.graph(), self.machine.network().switching);
        self.crossings.sort_by_key(|crossing| crossing.start);
        // For each router and packet number, the packets there and the cycles in which they came.
        let mut present = FxHashMap::<(u32, u32), Vec<(u32, u64)>>::default();
        let (mut hops, mut started) = (Vec::new(), 0);
        for crossing in &self.crossings {
            let here = present
                .entry((crossing.router, crossing.number))
                .or_default();
            let (packet, came) = match (here.is_empty(), switching) {
                (true, _) => {
                    started += 1;
                    (started - 1, offered)
                }
                // Earlier attempts that ended here were broken.
                (false, Switching::Circuit) => here.pop().expect("it is not empty"),
                (false, _) => here.remove(0),
            };
            let to = graph
                .far_end(crossing.router, crossing.channel.link)?
                .router;
            let comes = if switching == Switching::StoreForward {
                crossing.end
            } else {
                crossing.addressed
            };
            present
                .entry((to, crossing.number))
                .or_default()
                .push((packet, comes));
            hops.push(Hop {
                packet,
                from: graph.name(crossing.router),
                to: graph.name(to),
                virtual_channel: crossing.channel.virtual_channel,
                start: crossing.start,
                end: crossing.end,
                waited: crossing.start.saturating_sub(came),
                broken: crossing.tag.is_none(),
            });
        }
        hops.sort_by_key(|hop| hop.packet);
        let Message {
            id,
            source,
            destination,
            words,
            created,
        } = message;
        Some(Journey {
            id,
            source,
            destination,
            bits: words * WORD_BITS,
            created,
            offered,
            arrived: self.arrived,
            hops,
        })
    }
}
