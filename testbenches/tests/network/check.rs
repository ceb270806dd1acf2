//! The static check for deadlock.

use ocube_hw::{
    Channel, Channels, Network, Routing, RoutingRelation, Switching, Topology, Verdict,
};
use ocube_testbenches::network;
use std::sync::Arc;

fn verdict(change: impl FnOnce(&mut Network)) -> Verdict {
    network(change).plan().unwrap().check().unwrap().verdict
}

fn topologies() -> [Topology; 7] {
    let edges = (0..64)
        .flat_map(|node| [[node, (node + 1) % 64], [node, (node * 5 + 3) % 64]])
        .collect();
    [
        Topology::Cube,
        Topology::Ring { chord: None },
        Topology::Torus { shape: None },
        Topology::Mesh { shape: None },
        Topology::Graph { edges },
        Topology::Tree { branching: 4 },
        Topology::Butterfly { radix: 2 },
    ]
}

#[test]
fn ordered_and_escape_routing_are_certified_everywhere() {
    for (index, topology) in topologies().into_iter().enumerate() {
        for switching in [Switching::StoreForward, Switching::Wormhole] {
            let with = |routing| {
                verdict(|network| {
                    (network.topology, network.routing, network.switching) =
                        (topology.clone(), routing, switching)
                })
            };
            assert_eq!(with(Routing::Ordered), Verdict::Acyclic, "{topology:?}");
            let has_cycles = index < 5;
            assert_eq!(
                with(Routing::Escape),
                if has_cycles {
                    Verdict::Escapes
                } else {
                    Verdict::Acyclic
                },
                "{topology:?}"
            );
            assert_eq!(
                matches!(with(Routing::Adaptive), Verdict::Cycle(_)),
                has_cycles,
                "{topology:?}"
            );
        }
    }
}

#[test]
fn every_cube_and_ring_up_to_128_nodes_is_certified() {
    for nodes in 1..=128 {
        for topology in [Topology::Cube, Topology::Ring { chord: None }] {
            assert_eq!(
                verdict(|network| (network.topology, network.nodes) = (topology, nodes)),
                Verdict::Acyclic,
                "{nodes} nodes"
            );
        }
    }
}

#[test]
fn the_cycle_is_a_shortest_one_and_its_flows_close_it() {
    for (topology, routing, length) in [
        (Topology::Cube, Routing::Adaptive, 4),
        (Topology::Torus { shape: None }, Routing::Adaptive, 2),
        (
            Topology::Torus {
                shape: Some([4, 16]),
            },
            Routing::Ordered,
            4,
        ),
        (Topology::Ring { chord: Some(0) }, Routing::Ordered, 64),
    ] {
        let plan = network(|network| {
            (network.topology, network.routing, network.virtual_channels) =
                (topology, routing, Some(1))
        })
        .plan()
        .unwrap();
        let Verdict::Cycle(cycle) = plan.check().unwrap().verdict else {
            panic!("{:?} was certified", plan.network());
        };
        assert_eq!(cycle.len(), length, "{:?}", plan.network());
        for (held, asked) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
            let end = plan
                .graph()
                .far_end(held.router, held.channel.link)
                .unwrap();
            assert_eq!(end.router, asked.router);
            assert!(plan.allows(
                end.router,
                held.destination,
                Some(Channel {
                    link: end.link,
                    ..held.channel
                }),
                asked.channel
            ));
        }
    }
}

/// A relation on a 2-node cube with two virtual channels, the first an escape.
#[derive(Debug)]
struct Always(Option<Channel>);

impl RoutingRelation for Always {
    fn route(&self, _: u32, _: u32, _: Option<Channel>, allowed: &mut Channels) {
        self.0
            .into_iter()
            .for_each(|channel| allowed.allow(channel));
    }

    fn virtual_channels(&self) -> u32 {
        2
    }

    fn escape_channels(&self) -> u32 {
        1
    }
}

#[test]
fn a_relation_that_strands_a_packet_is_refused_by_check_and_by_build() {
    let channel = |link, virtual_channel| {
        Some(Channel {
            link,
            virtual_channel,
        })
    };
    for (allowed, problem) in [
        (None, "allows no channel"),
        (channel(0, 1), "allows no escape channel"),
        (
            channel(3, 0),
            "allows virtual channel 0 of link 3, which is not there",
        ),
    ] {
        let network = network(|network| {
            (network.nodes, network.routing) = (2, Routing::Custom(Arc::new(Always(allowed))))
        });
        let error = network.plan().unwrap().check().unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("at node_1, for a packet to node 0, the routing {problem}")
        );
        assert_eq!(network.build().err(), Some(error));
    }
}
