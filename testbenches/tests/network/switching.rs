//! When data advances, seen through one followed message, and what unused channels cost.

use ocube_hw::{Channel, Channels, Network, Routing, RoutingRelation, Switching, Topology};
use ocube_sim::{Journey, Pattern};
use ocube_testbenches::{network, open_loop, run};
use std::sync::Arc;

/// The first message of a nearly idle 16-node cube, which crosses four links.
fn journey(switching: Switching) -> Journey {
    let network = network(|network| (network.nodes, network.switching) = (16, switching));
    let mut experiment = open_loop(&network, Pattern::BitComplement, 0.0005, 400);
    experiment.follow = Some(0);
    let journey = run(&network, &experiment).follow.unwrap();
    let path: Vec<_> = journey
        .hops
        .iter()
        .map(|hop| [hop.from.clone(), hop.to.clone()])
        .collect();
    let expected = [[0, 8], [8, 12], [12, 14], [14, 15]]
        .map(|ends| ends.map(|flipped| format!("node_{}", journey.source ^ flipped)));
    assert_eq!(path, expected, "{switching:?}");
    assert!(
        journey.hops[1..]
            .iter()
            .all(|hop| hop.waited < 10 && !hop.broken),
        "{journey:?}"
    );
    journey
}

fn hop_cycles(journey: &Journey) -> u64 {
    journey.hops[2].start - journey.hops[1].start
}

#[test]
fn a_hop_takes_a_frame_a_word_or_a_probe() {
    for (switching, bits) in [
        (Switching::StoreForward, 320),
        (Switching::CutThrough, 32),
        (Switching::Wormhole, 32),
        (Switching::Circuit, 64),
    ] {
        let cycles = hop_cycles(&journey(switching));
        assert!(
            (bits..bits + 10).contains(&cycles),
            "{switching:?} takes {cycles}"
        );
    }
}

#[derive(Debug)]
struct Clockwise;

impl RoutingRelation for Clockwise {
    fn route(&self, _: u32, _: u32, _: Option<Channel>, allowed: &mut Channels) {
        allowed.allow(Channel {
            link: 0,
            virtual_channel: 0,
        });
    }
}

#[test]
fn a_channel_that_no_packet_takes_is_not_built() {
    let rams = |network: Network| {
        network
            .build()
            .unwrap()
            .design()
            .kinds()
            .map(|(_, kind)| kind.flat.rams.len())
            .sum::<usize>()
    };
    let one_way_ring = network(|network| {
        (network.topology, network.nodes) = (Topology::Ring { chord: None }, 9);
        (network.routing, network.virtual_channels) =
            (Routing::Custom(Arc::new(Clockwise)), Some(8));
    });
    // The processor's queue, and a FIFO and a buffer for each channel in use.
    assert_eq!(rams(one_way_ring), 1 + 2);
    let line = network(|network| {
        (network.topology, network.nodes) = (
            Topology::Mesh {
                shape: Some([5, 1]),
            },
            5,
        )
    });
    assert_eq!(rams(line), 1 + 2 * 2);
}
