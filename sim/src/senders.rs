//! Offers each node's messages on its stream port, one word at a time.

use crate::ledger::Ledger;
use crate::node_set::NodeSet;
use crate::workload::Message;
use ocube_engine::Engine;
use ocube_hw::StreamPort;
use std::collections::VecDeque;

#[derive(Clone, Default)]
struct Sender {
    /// The first is the one being handed over.
    messages: VecDeque<Message>,
    accepted_words: u32,
    /// The first message has a tag and is on offer.
    has_begun: bool,
}

pub(crate) struct Senders {
    port: StreamPort,
    nodes: Vec<Sender>,
    /// The messages that a processor can leave behind its port and go on computing.
    depth: usize,
    /// Nodes with a message that the network has not taken.
    waiting: NodeSet,
    waiting_count: u32,
    held_up: u32,
    /// Those of them whose `tready` is high in this cycle.
    ready: NodeSet,
    /// Nodes whose word is taken at the coming edge.
    transferring: Vec<u32>,
    /// A node that sends by itself has begun a message in this cycle.
    saw_one_begin: bool,
}

impl Senders {
    pub fn new(port: StreamPort, nodes: u32, depth: u32) -> Self {
        Self {
            port,
            nodes: vec![Sender::default(); nodes as usize],
            waiting: NodeSet::empty(nodes),
            depth: depth as usize,
            waiting_count: 0,
            held_up: 0,
            ready: NodeSet::empty(nodes),
            transferring: Vec::new(),
            saw_one_begin: false,
        }
    }

    /// For nodes that send by themselves, whose messages are only entered in the ledger.
    pub fn watching(port: StreamPort) -> Self {
        Self::new(port, 0, 0)
    }

    /// The processors that are held up by the network.
    pub fn held_up(&self) -> u32 {
        self.held_up
    }

    pub fn is_transferring(&self) -> bool {
        !self.transferring.is_empty() || self.saw_one_begin
    }

    /// Starts a cycle: follows each word that was taken with the next, and looks at `tready`.
    pub fn advance(
        &mut self,
        engine: &mut dyn Engine,
        ledger: &mut Ledger,
        cycle: u64,
        mut handed_over: impl FnMut(u32),
    ) {
        self.saw_one_begin = false;
        for node in self.transferring.drain(..) {
            let sender = &mut self.nodes[node as usize];
            sender.accepted_words += 1;
            sender.offer_word(engine, &self.port, ledger);
        }
        if self.waiting_count == 0 {
            return;
        }
        self.ready
            .sample(engine, self.port.s_ready)
            .intersect(&self.waiting);
        for node in self.ready.iter() {
            let sender = &mut self.nodes[node as usize];
            // `tready` returns after the last word once the last packet has its place in a queue.
            if sender.accepted_words == sender.messages[0].words {
                sender.messages.pop_front();
                (sender.accepted_words, sender.has_begun) = (0, false);
                if sender.messages.len() >= self.depth {
                    handed_over(node);
                    self.held_up -= u32::from(sender.messages.len() == self.depth);
                }
                if sender.messages.is_empty() {
                    self.waiting.set(node, false);
                    self.waiting_count -= 1;
                    continue;
                }
            }
            if sender.has_begun || sender.begin(engine, &self.port, ledger, cycle) {
                self.transferring.push(node);
            }
        }
    }

    /// Adds a message that is created in this cycle, after [`Self::advance`]. Tells whether its
    /// processor is free of it at once.
    pub fn push(
        &mut self,
        message: Message,
        engine: &mut dyn Engine,
        ledger: &mut Ledger,
        cycle: u64,
    ) -> bool {
        let Some(sender) = self.nodes.get_mut(message.source as usize) else {
            self.saw_one_begin = true;
            return ledger.enter(message, cycle).is_some();
        };
        sender.messages.push_back(message);
        if sender.messages.len() == 1 {
            self.waiting.set(message.source, true);
            self.waiting_count += 1;
            if sender.begin(engine, &self.port, ledger, cycle)
                && engine.read(self.port.s_ready, message.source) == 1
            {
                self.transferring.push(message.source);
            }
        }
        self.held_up += u32::from(sender.messages.len() == self.depth + 1);
        sender.messages.len() <= self.depth
    }
}

impl Sender {
    /// Offers the first message, unless it must wait for a tag.
    fn begin(
        &mut self,
        engine: &mut dyn Engine,
        port: &StreamPort,
        ledger: &mut Ledger,
        cycle: u64,
    ) -> bool {
        let message = self.messages[0];
        let Some(tag) = ledger.enter(message, cycle) else {
            return false;
        };
        self.has_begun = true;
        engine.drive(port.s_destination, message.source, message.destination);
        engine.drive(port.s_user, message.source, tag);
        engine.drive(port.s_valid, message.source, 1);
        self.offer_word(engine, port, ledger);
        true
    }

    fn offer_word(&self, engine: &mut dyn Engine, port: &StreamPort, ledger: &Ledger) {
        let (message, index) = (&self.messages[0], self.accepted_words);
        if index == message.words {
            engine.drive(port.s_valid, message.source, 0);
        } else {
            engine.drive(port.s_data, message.source, ledger.payload(message, index));
            engine.drive(
                port.s_last,
                message.source,
                (index + 1 == message.words).into(),
            );
        }
    }
}
