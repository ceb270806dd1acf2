//! Records the hops of one message.

use crate::Message;
use crate::link_monitor::{Crossing, LinkMonitor};
use crate::{Delivery, Error, Hop, Journey};
use ocube_engine::Engine;
use ocube_hw::Machine;
use ocube_hw::packet::WORD_BITS;
use rustc_hash::FxHashMap;

pub(crate) struct Follower {
    machine: Machine,
    monitor: LinkMonitor,
    id: u64,
    message: Option<Message>,
    /// Its tag, and the cycle in which it was offered.
    offer: Option<(u32, u64)>,
    arrived: Option<u64>,
    crossings: Vec<Crossing>,
}

impl Follower {
    pub fn new(machine: &Machine, id: u64) -> Result<Self, Error> {
        if machine.has_handshakes() {
            let needs = "ports that need no requests and grants, to follow a message, since those \
                         change its tag; see `ports.whole_messages`";
            return Err(Error::Misfit {
                needs: needs.into(),
            });
        }
        let monitor = LinkMonitor::new(machine).ok_or_else(|| Error::Misfit {
            needs: "a router that says what its links carry, to follow a message".into(),
        })?;
        Ok(Self {
            machine: machine.clone(),
            monitor,
            id,
            message: None,
            offer: None,
            arrived: None,
            crossings: Vec::new(),
        })
    }

    /// A message whose length is unknown comes first with no words, and again once it has ended.
    pub fn created(&mut self, message: &Message) {
        if message.id == self.id && self.message.is_none_or(|it| it.words == 0) {
            self.message = Some(*message);
        }
    }

    pub fn delivered(&mut self, delivery: &Delivery) {
        if delivery.id == self.id && !delivery.is_reply {
            self.arrived = Some(delivery.arrived);
        }
    }

    /// `find` gives the tag of a source's request, and the cycle in which it was offered.
    pub fn observe(
        &mut self,
        engine: &dyn Engine,
        find: impl Fn(u32, u64) -> Option<(u32, u64)>,
        cycle: u64,
    ) {
        if self.arrived.is_some() {
            return;
        }
        self.offer = self.offer.or_else(|| find(self.message?.source, self.id));
        let wanted = self.message.zip(self.offer);
        self.monitor.observe(engine, cycle, |crossing| {
            if wanted.is_some_and(|wanted| is_of(wanted, &crossing, &self.crossings)) {
                self.crossings.push(crossing);
            }
        });
    }

    pub fn journey(mut self) -> Option<Journey> {
        let wanted @ (message, (_, offered)) = self.message.zip(self.offer)?;
        if self.arrived.is_none() {
            let stuck = self.monitor.unfinished();
            self.crossings
                .extend(stuck.filter(|it| is_of(wanted, it, &[])));
        }
        let (graph, header) = (self.machine.graph(), self.machine.probes().header);
        let is_whole = self.machine.plan().contract().packet_words.is_none();
        self.crossings.sort_by_key(|crossing| crossing.start);
        // For each router and packet number, the packets there and the cycles in which they came.
        let mut present = FxHashMap::<(u32, u32), Vec<(u32, u64)>>::default();
        let (mut hops, mut started) = (Vec::new(), 0);
        for crossing in &self.crossings {
            let here = present
                .entry((crossing.router, crossing.number))
                .or_default();
            let (packet, came) = match (here.is_empty(), is_whole) {
                (true, _) => {
                    started += 1;
                    (started - 1, offered)
                }
                // Earlier attempts that ended here were broken.
                (false, true) => here.pop().expect("it is not empty"),
                (false, false) => here.remove(0),
            };
            let to = graph
                .far_end(crossing.router, crossing.channel.link)?
                .router;
            let comes = if header.is_some_and(|it| it.is_stored_whole) {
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

/// Whether `crossing` belongs to the message that was offered with this tag in this cycle.
fn is_of(
    (message, (tag, offered)): (Message, (u32, u64)),
    crossing: &Crossing,
    earlier: &[Crossing],
) -> bool {
    // A broken circuit has no tag. It is this message's until this message's has completed.
    let is_tagged = match crossing.tag {
        Some(its) => its == tag,
        None => !(earlier.iter()).any(|it| it.tag.is_some() && it.end <= crossing.start),
    };
    let ends = (crossing.class, crossing.source, crossing.destination);
    is_tagged && crossing.start >= offered && ends == (0, message.source, message.destination)
}
