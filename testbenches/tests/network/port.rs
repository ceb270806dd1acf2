//! The stream port, driven by a host of its own that stalls on both sides.

use ocube_engine::{Engine, EngineKind};
use ocube_hw::{Machine, Network, StreamPort};
use ocube_testbenches::{network, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngAlgorithm, TestRng};
use std::collections::{BTreeMap, VecDeque};

#[derive(Clone, Copy, Debug, PartialEq)]
struct Word {
    data: u32,
    tag: u32,
    last: bool,
}

/// The words that travel from each source to each destination.
type Streams = BTreeMap<(u32, u32), Vec<Word>>;

struct Host {
    engine: Box<dyn Engine>,
    port: StreamPort,
    /// For each node, the words still to send with their destination.
    outbox: Vec<VecDeque<(u32, Word)>>,
    offering: Vec<bool>,
    /// The beat that each node was shown and did not take.
    refused: Vec<Option<(u32, Word)>>,
    sent: Streams,
    received: Streams,
    dropped: u32,
    random: TestRng,
}

impl Host {
    fn new(machine: &Machine) -> Self {
        let nodes = machine.network().nodes as usize;
        Self {
            engine: EngineKind::Lanes.start(machine.design()).unwrap(),
            port: machine.stream_port(0),
            outbox: vec![VecDeque::new(); nodes],
            offering: vec![false; nodes],
            refused: vec![None; nodes],
            sent: Streams::new(),
            received: Streams::new(),
            dropped: 0,
            random: TestRng::deterministic_rng(RngAlgorithm::ChaCha),
        }
    }

    fn send(&mut self, source: u32, destination: u32, words: u32) {
        let tag = self.random.next_u32() & 0xffff;
        for index in 1..=words {
            let word = Word {
                data: self.random.next_u32(),
                tag,
                last: index == words,
            };
            self.outbox[source as usize].push_back((destination, word));
            if (destination as usize) < self.outbox.len() {
                self.sent
                    .entry((source, destination))
                    .or_default()
                    .push(word);
            }
        }
    }

    /// Senders and receivers each stall in `stalls` of 16 cycles.
    fn step(&mut self, stalls: [u32; 2]) {
        let (engine, port) = (&mut self.engine, self.port);
        for (node, index) in (0..).zip(0..self.outbox.len()) {
            let [may_send, may_receive] =
                stalls.map(|stalls| self.random.next_u32() % 16 >= stalls);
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

            engine.drive(port.m_ready, node, may_receive.into());
            let read = |signal| engine.read(signal, node);
            let shown = (read(port.m_valid) == 1).then(|| {
                let word = Word {
                    data: read(port.m_data),
                    tag: read(port.m_user),
                    last: read(port.m_last) == 1,
                };
                (read(port.m_source), word)
            });
            assert!(
                self.refused[index].is_none_or(|refused| shown == Some(refused)),
                "a beat changed before it was taken"
            );
            self.refused[index] = shown.filter(|_| !may_receive);
            if let Some((source, word)) = shown.filter(|_| may_receive) {
                self.received.entry((source, node)).or_default().push(word);
            }
            self.dropped += read(port.s_dropped);
        }
        engine.clock().unwrap();
    }

    /// Runs until nothing has been sent or received for a long time.
    fn drain(&mut self, network: &Network, stalls: [u32; 2]) {
        let progress = |host: &Self| {
            let received: usize = host.received.values().map(Vec::len).sum();
            (
                received,
                host.outbox.iter().map(VecDeque::len).sum::<usize>(),
            )
        };
        let mut before = None;
        while before.replace(progress(self)) != Some(progress(self)) {
            (0..200 + 12 * network.frame_cycles()).for_each(|_| self.step(stalls));
        }
    }
}

prop_compose! {
    fn ordered_networks()(
        nodes in select(&[1, 2, 3, 4, 5, 6, 7, 8, 11, 16][..]),
        link_width in select(&[1, 2, 4, 8, 16, 32][..]),
        payload_words in 1..=9u32,
        queue in select(&[1, 2, 4, 16][..]),
        input_buffer in 1..=3u32,
        source_queue in select(&[0, 1, 4][..]),
    ) -> Network {
        network(|network| {
            (network.nodes, network.link_width, network.packet_bits) = (nodes, link_width, 32 * payload_words);
            (network.queue, network.input_buffer, network.source_queue) = (queue, input_buffer, source_queue);
        })
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn random_traffic_arrives_once_and_in_order_under_back_pressure(
        network in ordered_networks(),
        messages in vec((any::<Index>(), any::<Index>(), 1..=30u32), 1..60),
        stalls in [0..14u32, 0..14u32],
    ) {
        let mut host = Host::new(&network.build().unwrap());
        for (source, destination, words) in messages {
            let [source, destination] = [source, destination].map(|node| node.index(network.nodes as usize) as u32);
            host.send(source, destination, words);
        }
        host.drain(&network, stalls);
        prop_assert_eq!(host.received, host.sent);
    }
}

#[test]
fn a_frame_for_no_node_is_dropped_and_flagged() {
    let network = network(|network| network.nodes = 5);
    let mut host = Host::new(&network.build().unwrap());
    for (destination, words) in [(4, 9), (5, 20), (3, 1), (8, 1), (65_535, 3), (4, 2)] {
        host.send(1, destination, words);
    }
    host.drain(&network, [4, 4]);
    assert_eq!(host.dropped, 3);
    assert_eq!(host.received, host.sent);
}

#[test]
fn a_reset_in_mid_traffic_leaves_an_empty_network_that_works() {
    let network = network(|network| (network.nodes, network.link_width) = (8, 4));
    let machine = network.build().unwrap();
    let mut host = Host::new(&machine);
    (0..8).for_each(|node| host.send(node, 7 - node, 100));
    (0..333).for_each(|_| host.step([0, 8]));
    assert!(!host.received.is_empty() && host.received != host.sent);

    host.engine.reset().unwrap();
    let mut host = Host {
        engine: host.engine,
        ..Host::new(&machine)
    };
    (0..8).for_each(|node| host.send(node, node ^ 5, 100));
    host.drain(&network, [0, 8]);
    assert_eq!(host.received, host.sent);
}
