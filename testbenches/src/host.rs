//! A host for the stream ports that shares nothing with the simulator's, and stalls on both sides.

use ocube_engine::{Engine, EngineKind};
use ocube_hw::{Machine, StreamPort};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use std::collections::{BTreeMap, VecDeque};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Word {
    data: u32,
    tag: u32,
    pub last: bool,
}

/// The words that travel from each source to each destination.
type Streams = BTreeMap<(u32, u32), Vec<Word>>;

/// One message class.
pub struct Class {
    port: StreamPort,
    /// For each node, the words still to send with their destination.
    outbox: Vec<VecDeque<(u32, Word)>>,
    offering: Vec<bool>,
    /// The beat that each node was shown and did not take.
    refused: Vec<Option<(u32, Word)>>,
    /// Senders and receivers each stall in this many of 16 cycles.
    pub stalls: [u32; 2],
    pub sent: Streams,
    pub received: Streams,
    pub dropped: u32,
    /// For each node, the source and tag of the last word that it took, unless that ended a message.
    unfinished: Vec<Option<(u32, u32)>>,
    /// The words that came in the middle of another message.
    pub interleaved: u32,
}

pub struct Host {
    pub engine: Box<dyn Engine>,
    pub classes: Vec<Class>,
    random: TestRng,
    tag: u32,
    /// Any word gets across in this many cycles, if it ever does.
    patience: u64,
}

impl Host {
    pub fn new(machine: &Machine) -> Self {
        let (network, nodes) = (machine.network(), machine.network().nodes as usize);
        let class = |class| Class {
            port: machine.stream_port(class),
            outbox: vec![VecDeque::new(); nodes],
            offering: vec![false; nodes],
            refused: vec![None; nodes],
            stalls: [0, 0],
            sent: Streams::new(),
            received: Streams::new(),
            dropped: 0,
            unfinished: vec![None; nodes],
            interleaved: 0,
        };
        Self {
            engine: EngineKind::Lanes.start(machine.design()).unwrap(),
            classes: (0..network.classes).map(class).collect(),
            random: TestRng::deterministic_rng(RngAlgorithm::ChaCha),
            tag: 0,
            patience: 8 * u64::from(
                (machine.graph().diameter() + 2) * (network.frame_cycles() + 64),
            ),
        }
    }

    pub fn send(&mut self, class: usize, source: u32, destination: u32, words: u32) {
        // An odd step gives every message a tag of its own, and uses all the bits.
        self.tag = (self.tag + 0x9e37) & 0xffff;
        let (class, tag) = (&mut self.classes[class], self.tag);
        for index in 1..=words {
            let word = Word {
                data: self.random.next_u32(),
                tag,
                last: index == words,
            };
            class.outbox[source as usize].push_back((destination, word));
            if (destination as usize) < class.outbox.len() {
                class
                    .sent
                    .entry((source, destination))
                    .or_default()
                    .push(word);
            }
        }
    }

    pub fn step(&mut self) {
        for class in &mut self.classes {
            for node in 0..class.outbox.len() as u32 {
                let [may_send, may_receive] = class
                    .stalls
                    .map(|stalls| self.random.next_u32() % 16 >= stalls);
                class.offer(self.engine.as_mut(), node, may_send);
                class.take(self.engine.as_mut(), node, may_receive);
            }
        }
        self.engine.clock().unwrap();
    }

    /// Runs until nothing has been sent or received for a long time.
    pub fn drain(&mut self) {
        let progress = |host: &Self| {
            let received: usize = host
                .classes
                .iter()
                .flat_map(|class| class.received.values())
                .map(Vec::len)
                .sum();
            let unsent: usize = host
                .classes
                .iter()
                .flat_map(|class| &class.outbox)
                .map(VecDeque::len)
                .sum();
            (received, unsent)
        };
        let mut before = None;
        while before.replace(progress(self)) != Some(progress(self)) {
            (0..self.patience).for_each(|_| self.step());
        }
    }
}

impl Class {
    /// Puts what was sent and received in order of the tags. A message's words keep their order.
    pub fn forget_order(&mut self) {
        let streams = self.sent.values_mut().chain(self.received.values_mut());
        streams.for_each(|words| words.sort_by_key(|word| word.tag));
    }

    fn offer(&mut self, engine: &mut dyn Engine, node: u32, may_send: bool) {
        let (port, index) = (self.port, node as usize);
        let next = self.outbox[index]
            .front()
            .filter(|_| may_send || self.offering[index]);
        engine.drive(port.s_valid, node, next.is_some().into());
        if let Some(&(destination, word)) = next {
            engine.drive(port.s_destination, node, destination);
            engine.drive(port.s_data, node, word.data);
            engine.drive(port.s_user, node, word.tag);
            engine.drive(port.s_last, node, word.last.into());
            self.offering[index] = engine.read(port.s_ready, node) == 0;
            if !self.offering[index] {
                self.outbox[index].pop_front();
            }
        }
        self.dropped += engine.read(port.s_dropped, node);
    }

    fn take(&mut self, engine: &mut dyn Engine, node: u32, may_receive: bool) {
        let (port, refused) = (self.port, &mut self.refused[node as usize]);
        engine.drive(port.m_ready, node, may_receive.into());
        let read = |signal| engine.read(signal, node);
        let shown = (read(port.m_valid) == 1).then(|| {
            let word = Word {
                data: read(port.m_data),
                tag: read(port.m_user) & 0xffff,
                last: read(port.m_last) == 1,
            };
            (read(port.m_source), word)
        });
        assert!(
            refused.is_none_or(|refused| shown == Some(refused)),
            "a beat changed before it was taken"
        );
        *refused = shown.filter(|_| !may_receive);
        if let Some((source, word)) = shown.filter(|_| may_receive) {
            let (unfinished, message) = (&mut self.unfinished[node as usize], (source, word.tag));
            self.interleaved += u32::from(unfinished.is_some_and(|it| it != message));
            *unfinished = (!word.last).then_some(message);
            self.received.entry((source, node)).or_default().push(word);
        }
    }
}
