//! Contention on the S-cube, where a circuit's priority reaches its links one hop at a time.

use ocube_hw::{Network, Priority, Routing};
use ocube_sim::{Outcome, Pattern, Traffic};
use ocube_testbenches::{Host, heavy_traffic, run, scube};

fn variants(nodes: u32) -> impl Iterator<Item = Network> {
    let rules = [Priority::Length, Priority::Age]
        .into_iter()
        .flat_map(|priority| {
            [Routing::Adaptive, Routing::Ordered].map(|routing| (priority, routing))
        });
    rules.flat_map(move |(priority, routing)| {
        [1, 8, 32].map(|width| {
            scube(|network| {
                (
                    network.nodes,
                    network.link_width,
                    network.priority,
                    network.routing,
                ) = (nodes, width, priority, routing.clone())
            })
        })
    })
}

/// Every node starts in the same cycle, so that any symmetry that can trap them does.
fn assert_all_arrive(network: &Network, destination: impl Fn(u32, u32) -> u32) {
    let mut host = Host::new(&network.build().unwrap());
    for (round, node) in (0..4).flat_map(|round| (0..network.nodes).map(move |node| (round, node)))
    {
        host.send(0, node, destination(round, node), 2);
    }
    host.drain();
    assert!(
        host.classes[0].received == host.classes[0].sent,
        "{network:?}"
    );
}

#[test]
fn head_on_circuits_all_get_through() {
    for network in variants(32) {
        assert_all_arrive(&network, |_, node| node ^ 31);
        assert_all_arrive(&network, |round, node| {
            (node.reverse_bits() >> 27) ^ (31 >> round)
        });
        assert_all_arrive(&network, |round, node| ((node * 33) >> (round + 1)) & 31);
    }
}

#[test]
fn circuits_from_all_to_one_all_get_through() {
    for network in variants(24) {
        assert_all_arrive(&network, |round, _| [0, 23, 9, 16][round as usize]);
    }
}

#[test]
fn length_starves_a_sender_and_age_does_not() {
    let starved = |nodes, priority| {
        let network = scube(|network| {
            (network.nodes, network.link_width, network.priority) = (nodes, 4, priority)
        });
        let mut experiment = heavy_traffic(&network, 2000, 1);
        if let Traffic::Synthetic(traffic) = &mut experiment.traffic {
            traffic.pattern = Pattern::Hotspot {
                nodes: vec![1],
                share: 1.0,
            };
            traffic.warmup = traffic.measure / 4;
        }
        let report = run(&network, &experiment);
        assert_eq!(report.outcome, Outcome::Ok);
        report.starved
    };
    for nodes in [8, 64] {
        assert!(
            starved(nodes, Priority::Length).contains(&0),
            "{nodes} nodes"
        );
        assert_eq!(starved(nodes, Priority::Age), [0; 0], "{nodes} nodes");
    }
}

#[test]
fn with_age_every_sender_to_one_node_gets_a_fair_share() {
    let network = scube(|network| {
        (network.nodes, network.link_width, network.priority) = (16, 32, Priority::Age)
    });
    let mut host = Host::new(&network.build().unwrap());
    (0..16 * 400).for_each(|message| host.send(0, message % 16, 5, 8));
    (0..20_000).for_each(|_| host.step());
    let words: Vec<_> = host.classes[0].received.values().map(Vec::len).collect();
    assert_eq!(words.len(), 16);
    assert!(words.iter().all(|&words| words >= 40 * 8), "{words:?}");
}
