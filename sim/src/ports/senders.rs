//! Offers each node's messages on its stream port, one beat at a time.

use crate::Message;
use crate::measure::scoreboard::Scoreboard;
use crate::node_set::NodeSet;
use ocube_engine::Engine;
use ocube_hw::{Extent, StreamPort, WidePort};
use std::collections::VecDeque;

/// The message that a node has on offer, in few bytes since it is looked at for each word.
#[derive(Clone, Copy, Default)]
struct Offer {
    id: u64,
    words: u32,
    accepted: u32,
}

pub(crate) struct Senders {
    port: StreamPort,
    wide: Option<WidePort>,
    beat_words: u32,
    /// The first of a node's messages is the one being handed over.
    messages: Vec<VecDeque<Message>>,
    /// Of no words until that message has a tag.
    offers: Vec<Offer>,
    /// The cycle in which each was made.
    offered: Vec<u64>,
    /// The messages that a processor can leave behind its port and go on computing.
    depth: usize,
    /// Nodes with a word on offer, and the others that have a message.
    offering: NodeSet,
    waiting: NodeSet,
    /// The nodes in either set.
    busy: u32,
    held_up: u32,
    ready: NodeSet,
    /// Nodes whose word is taken at the coming edge.
    transferring: Vec<u32>,
    /// What follows those words: nodes, each with its `tdata`, `tlast` or `tvalid`.
    changes: [Vec<(u32, u32)>; 3],
    /// On a wide port, the nodes whose beat has been followed by another.
    going_on: Vec<u32>,
}

impl Senders {
    pub fn new(port: StreamPort, wide: Option<WidePort>, nodes: u32, depth: u32) -> Self {
        Self {
            port,
            beat_words: wide.as_ref().map_or(1, |it| it.s_upper.len() as u32 + 1),
            wide,
            going_on: Vec::new(),
            messages: vec![VecDeque::new(); nodes as usize],
            offers: vec![Offer::default(); nodes as usize],
            offered: vec![0; nodes as usize],
            depth: depth as usize,
            offering: NodeSet::empty(nodes),
            waiting: NodeSet::empty(nodes),
            busy: 0,
            held_up: 0,
            ready: NodeSet::empty(nodes),
            transferring: Vec::new(),
            changes: Default::default(),
        }
    }

    /// The processors that are held up by the network.
    pub fn held_up(&self) -> u32 {
        self.held_up
    }

    /// No word is taken at the coming edge.
    pub fn is_idle(&self) -> bool {
        self.transferring.is_empty()
    }

    /// Starts a cycle: follows each word that was taken with the next, and looks at `tready`.
    /// `left_port` hears of each message that the port is done with, and the cycles that it took.
    pub fn advance(
        &mut self,
        engine: &mut dyn Engine,
        scoreboard: &mut Scoreboard,
        cycle: u64,
        mut handed_over: impl FnMut(u32),
        mut left_port: impl FnMut(&Message, u64),
    ) {
        if self.busy == 0 {
            return;
        }
        let inputs = [self.port.s_data, self.port.s_last, self.port.s_valid];
        for (input, changes) in inputs.into_iter().zip(&mut self.changes) {
            if !changes.is_empty() {
                engine.drive_each(input, changes);
                changes.clear();
            }
        }
        while let Some(node) = self.going_on.pop() {
            self.drive_upper_words(node, engine, scoreboard);
        }
        let mut ready = std::mem::take(&mut self.ready);
        ready.sample(engine, self.port.s_ready);
        (ready.common(&self.offering)).for_each(|node| self.transferring.push(node));
        ready.intersect(&self.waiting);
        for node in ready.iter() {
            let messages = &mut self.messages[node as usize];
            // `tready` returns after the last word once the last packet has been given its output.
            if std::mem::take(&mut self.offers[node as usize]).words > 0 {
                let message = messages.pop_front().expect("it was on offer");
                left_port(&message, cycle - self.offered[node as usize]);
                if messages.len() >= self.depth {
                    handed_over(node);
                    self.held_up -= u32::from(messages.len() == self.depth);
                }
                if messages.is_empty() {
                    self.waiting.set(node, false);
                    self.busy -= 1;
                    continue;
                }
            }
            if self.begin(node, engine, scoreboard, cycle) {
                self.transferring.push(node);
            }
        }
        self.ready = ready;
    }

    /// Adds a message that is created in this cycle, after [`Self::advance`]. Tells whether its
    /// processor is free of it at once.
    pub fn push(
        &mut self,
        message: Message,
        engine: &mut dyn Engine,
        scoreboard: &mut Scoreboard,
        cycle: u64,
    ) -> bool {
        let (node, messages) = (message.source, &mut self.messages[message.source as usize]);
        messages.push_back(message);
        let queued = messages.len();
        if queued == 1 {
            self.waiting.set(node, true);
            self.busy += 1;
            if self.begin(node, engine, scoreboard, cycle)
                && engine.read(self.port.s_ready, node) == 1
            {
                self.transferring.push(node);
            }
        }
        self.held_up += u32::from(queued == self.depth + 1);
        queued <= self.depth
    }

    /// Ends a cycle by working out what follows each word that is taken. Tells whether any is.
    pub fn prepare(&mut self, scoreboard: &Scoreboard) -> bool {
        if self.busy == 0 {
            return false;
        }
        let [data, last, valid] = &mut self.changes;
        // In a loop of their own, the misses in the cache overlap.

        (self.transferring.iter())
            .for_each(|&node| self.offers[node as usize].accepted += self.beat_words);
        for &node in &self.transferring {
            let offer = self.offers[node as usize];
            if offer.accepted >= offer.words {
                valid.push((node, 0));
                self.offering.set(node, false);
                self.waiting.set(node, true);
                continue;
            }
            data.push((node, scoreboard.payload(offer.id, offer.accepted)));
            if offer.accepted + self.beat_words >= offer.words {
                last.push((node, 1));
            }
            if self.beat_words > 1 {
                self.going_on.push(node);
            }
        }
        self.transferring.drain(..).len() > 0
    }

    /// Offers a node's first message, unless it must wait for a tag.
    fn begin(
        &mut self,
        node: u32,
        engine: &mut dyn Engine,
        scoreboard: &mut Scoreboard,
        cycle: u64,
    ) -> bool {
        let (message, port) = (self.messages[node as usize][0], &self.port);
        let Some(tag) = scoreboard.enter(message, cycle) else {
            return false;
        };
        self.offers[node as usize] = Offer {
            id: message.id,
            words: message.words,
            accepted: 0,
        };
        self.offered[node as usize] = cycle;
        self.waiting.set(node, false);
        self.offering.set(node, true);
        engine.drive(port.s_destination, node, message.destination);
        engine.drive(port.s_user, node, tag);
        engine.drive(port.s_valid, node, 1);
        engine.drive(port.s_data, node, scoreboard.payload(message.id, 0));
        engine.drive(port.s_last, node, (message.words <= self.beat_words).into());
        self.drive_upper_words(node, engine, scoreboard);
        true
    }

    fn drive_upper_words(&self, node: u32, engine: &mut dyn Engine, scoreboard: &Scoreboard) {
        let Some(wide) = &self.wide else { return };
        let Offer {
            id,
            words,
            accepted,
        } = self.offers[node as usize];
        let indices = accepted + 1..words.min(accepted + self.beat_words);
        match &wide.s_extent {
            Extent::UpperWords(input) => engine.drive(*input, node, indices.len() as u32),
            Extent::Keep(inputs) => {
                for (word, &input) in inputs.iter().enumerate() {
                    engine.drive(input, node, if word <= indices.len() { 0xf } else { 0 });
                }
            }
        }
        for (&input, index) in wide.s_upper.iter().zip(indices) {
            engine.drive(input, node, scoreboard.payload(id, index));
        }
    }
}
