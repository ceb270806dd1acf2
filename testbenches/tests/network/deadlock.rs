//! A network that cannot drain ends the run, and one that can is never given up.

use ocube_engine::{Engine, EngineKind};
use ocube_hw::{
    Channel, Channels, EAST, LinkWire, NORTH, Network, Routing, RoutingRelation, Switching,
    Topology,
};
use ocube_sim::{Observer, Outcome, Pattern, Stall, Traffic};
use ocube_testbenches::{heavy_traffic, network, run, scube};
use std::sync::Arc;

#[test]
fn overload_deadlocks_the_adaptive_cube_but_not_the_ordered_one() {
    let outcome = |routing| {
        let network = network(|network| {
            (network.nodes, network.routing, network.link_width) = (48, routing, 8);
            (network.queue, network.input_buffer) = (1, 1);
        });
        run(&network, &heavy_traffic(&network, 1000, 1))
    };
    let (adaptive, ordered) = (outcome(Routing::Adaptive), outcome(Routing::Ordered));
    assert_eq!(adaptive.outcome, Outcome::Deadlock);
    assert!(adaptive.messages.delivered < adaptive.messages.sent);
    assert_eq!(ordered.outcome, Outcome::Ok);
    assert_eq!(ordered.messages.delivered, ordered.messages.sent);
}

/// On a torus of 9 × 2, row 0 goes east without a dateline and row 1 with one.
#[derive(Debug)]
struct OneSafeRow;

impl RoutingRelation for OneSafeRow {
    fn route(&self, node: u32, destination: u32, _: Option<Channel>, allowed: &mut Channels) {
        let link = if node / 9 == destination / 9 {
            EAST
        } else {
            NORTH
        };
        allowed.allow(Channel {
            link,
            virtual_channel: (node >= 9 && destination < node).into(),
        });
    }

    fn virtual_channels(&self) -> u32 {
        2
    }
}

/// The last cycle in which each node sent east.
struct LastSent(Vec<LinkWire>, [u64; 18]);

impl Observer for LastSent {
    fn observe(&mut self, cycle: u64, engine: &dyn Engine) -> std::io::Result<()> {
        for wire in self.0.iter().filter(|wire| wire.channel.link == EAST) {
            (0..18)
                .filter(|&node| engine.read(wire.valid, node) == 1)
                .for_each(|node| self.1[node as usize] = cycle);
        }
        Ok(())
    }
}

#[test]
fn a_deadlock_is_found_while_other_traffic_moves() {
    for switching in [
        Switching::StoreForward,
        Switching::CutThrough,
        Switching::Wormhole,
    ] {
        let network = network(|network| {
            (network.topology, network.nodes) = (
                Topology::Torus {
                    shape: Some([9, 2]),
                },
                18,
            );
            (network.routing, network.switching, network.link_width) =
                (Routing::Custom(Arc::new(OneSafeRow)), switching, 8);
        });
        let (machine, mut experiment) =
            (network.build().unwrap(), heavy_traffic(&network, 3000, 1));
        if let Traffic::Synthetic(traffic) = &mut experiment.traffic {
            traffic.pattern = Pattern::Tornado;
        }
        let (mut engine, mut last_sent) = (
            EngineKind::Lanes.start(machine.design()).unwrap(),
            LastSent(machine.probes().links.clone(), [0; 18]),
        );
        let report =
            ocube_sim::run(&machine, &experiment, engine.as_mut(), &mut last_sent).unwrap();
        let (deadlock, (frozen_row, moving_row)) =
            (report.deadlock.unwrap(), last_sent.1.split_at(9));
        let scopes: Vec<_> = deadlock
            .queues
            .into_iter()
            .map(|queue| queue.scope)
            .collect();
        let round_the_row = (0..9).flat_map(|node| {
            [
                format!("node_{node}.queue_0"),
                format!("node_{}.buffer_1", (node + 1) % 9),
            ]
        });
        assert_eq!(scopes, round_the_row.collect::<Vec<_>>(), "{switching:?}");
        assert_eq!(Some(&deadlock.frozen_at), frozen_row.iter().max());
        assert!(
            moving_row
                .iter()
                .all(|&cycle| cycle > deadlock.frozen_at + 500),
            "{switching:?}"
        );
    }
}

#[test]
fn a_slow_receiver_is_waited_for_and_a_stopped_one_blocks() {
    let shrink = |network: &mut Network| (network.nodes, network.link_width) = (8, 16);
    let worms = network(|network| {
        shrink(network);
        (network.switching, network.routing) = (Switching::Wormhole, Routing::Escape);
    });
    for network in [network(shrink), scube(shrink), worms] {
        let outcomes = [0.9997, 1.0].map(|fraction| {
            let mut experiment = heavy_traffic(&network, 30, 1);
            experiment.stall = Some(Stall {
                nodes: Some(vec![3]),
                fraction,
                from: 100,
            });
            run(&network, &experiment).outcome
        });
        assert_eq!(outcomes, [Outcome::Ok, Outcome::Blocked], "{network:?}");
    }
}

#[test]
fn worms_that_wait_for_their_first_choice_are_found_in_their_cycle() {
    let mut found = 0;
    for topology in [
        Topology::Torus {
            shape: Some([5, 2]),
        },
        Topology::Ring { chord: Some(3) },
    ] {
        let network = network(|it| {
            (it.topology, it.nodes, it.routing) = (topology, 10, Routing::Adaptive);
            (it.switching, it.link_width, it.queue_words) = (Switching::Wormhole, 16, 3);
        });
        let runs = (0..4).map(|seed| run(&network, &heavy_traffic(&network, 1000, seed)));
        for report in runs.filter(|it| it.outcome != Outcome::Ok) {
            assert!(report.deadlock.is_some(), "{:?}", report.problem);
            found += 1;
        }
    }
    assert!(found >= 3, "{found}");
}
