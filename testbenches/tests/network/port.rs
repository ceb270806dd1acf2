//! The stream ports, driven by a host that stalls on both sides.

use ocube_hw::{Network, Routing, Switching};
use ocube_testbenches::networks::networks;
use ocube_testbenches::{Host, network, scube, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

pub type Messages = Vec<([Index; 2], u32)>;

pub fn messages() -> impl Strategy<Value = Messages> {
    vec((any::<[Index; 2]>(), 1..=30u32), 1..60)
}

pub fn send_all(host: &mut Host, class: usize, nodes: u32, messages: &Messages) {
    for &(ends, words) in messages {
        let [source, destination] = ends.map(|node| node.index(nodes as usize) as u32);
        host.send(class, source, destination, words);
    }
}

fn is_certified(network: &Network) -> bool {
    network
        .plan()
        .is_ok_and(|plan| plan.check().unwrap().is_deadlock_free())
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn random_traffic_arrives_once_and_in_order_under_back_pressure(
        mut network in networks(),
        messages in messages(),
        stalls in [0..14u32, 0..14u32],
    ) {
        if network.switching != Switching::Circuit {
            network.routing = Routing::Ordered;
        }
        prop_assume!(is_certified(&network));
        let mut host = Host::new(&network.build().unwrap());
        for class in 0..host.classes.len() {
            host.classes[class].stalls = stalls;
            send_all(&mut host, class, network.nodes, &messages);
        }
        host.drain();
        for class in host.classes {
            prop_assert_eq!(class.received, class.sent);
        }
    }

    #[test]
    fn random_replies_pass_requests_that_nobody_takes(
        mut network in networks(),
        replies in messages(),
    ) {
        (network.classes, network.link_width) = (2, network.link_width.max(4));
        prop_assume!(is_certified(&network));
        let (mut host, nodes) = (Host::new(&network.build().unwrap()), network.nodes);
        host.classes[0].stalls = [0, 16];
        for (source, ahead) in
            (0..nodes).flat_map(|source| (1..=nodes).map(move |ahead| (source, ahead)))
        {
            host.send(0, source, (source + ahead) % nodes, 40);
        }
        host.drain();
        send_all(&mut host, 1, nodes, &replies);
        host.drain();
        prop_assert!(host.classes[0].received.is_empty());
        // Adaptive routing may reorder packets, so this counts words.
        let counts = |streams: &std::collections::BTreeMap<_, Vec<_>>| {
            streams
                .iter()
                .map(|(&ends, words)| (ends, words.len()))
                .collect::<Vec<((u32, u32), _)>>()
        };
        prop_assert_eq!(
            counts(&host.classes[1].received),
            counts(&host.classes[1].sent)
        );
    }
}

#[test]
fn a_frame_for_no_node_is_dropped_and_flagged() {
    for network in [
        network(|network| network.nodes = 5),
        scube(|network| network.nodes = 5),
    ] {
        let mut host = Host::new(&network.build().unwrap());
        host.classes[0].stalls = [4, 4];
        for (destination, words) in [(4, 9), (5, 20), (3, 1), (8, 1), (65_535, 3), (4, 2)] {
            host.send(0, 1, destination, words);
        }
        host.drain();
        assert_eq!(host.classes[0].dropped, 3);
        assert_eq!(host.classes[0].received, host.classes[0].sent);
    }
}

#[test]
fn a_reset_in_mid_traffic_leaves_an_empty_network_that_works() {
    let shrink = |network: &mut Network| (network.nodes, network.link_width) = (8, 4);
    for machine in [network(shrink), scube(shrink)].map(|network| network.build().unwrap()) {
        let mut before = Host::new(&machine);
        (0..8).for_each(|node| before.send(0, node, 7 - node, 100));
        (0..333).for_each(|_| before.step());
        let requests = &before.classes[0];
        assert!(!requests.received.is_empty() && requests.received != requests.sent);

        let mut after = Host::new(&machine);
        after.engine = before.engine;
        after.engine.reset().unwrap();
        (0..8).for_each(|node| after.send(0, node, node ^ 5, 100));
        after.drain();
        assert_eq!(after.classes[0].received, after.classes[0].sent);
    }
}
