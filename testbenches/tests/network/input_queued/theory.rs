//! Latencies and throughputs that can be worked out beforehand.

use super::stepper;
use ocube_hw::{Allocator, Network, OwnLink, Routing, Terminals, Waypoint};
use ocube_testbenches::{dragonfly, input_queued, lattice, short_or_long, single_switch};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

#[test]
fn a_message_alone_takes_the_cycles_of_its_routers_and_links() {
    const LATENCY: u32 = 7;
    const PHITS: u32 = 4;
    let pipelines = [
        (0, 1),
        (1, 1),
        (3, 1),
        (7, 1),
        (6, 3),
        (2, 1),
        (4, 1),
        (5, 2),
    ];
    for &(flags, traversal) in &pipelines[..short_or_long(5, pipelines.len())] {
        let [look_ahead, speculation, bypass] = [1, 2, 4].map(|bit| flags & bit != 0);
        // From node 1 to node 0 the link is plain, to node 2 long, and from there on narrow.
        let mut stepper = stepper(&input_queued(lattice(&[4], false), |it, router| {
            it.own_links = vec![
                OwnLink::new(1, 2, Some(LATENCY), None),
                OwnLink::new(2, 3, None, Some(32 / PHITS)),
            ];
            (router.look_ahead, router.speculation, router.bypass) =
                (look_ahead, speculation, bypass);
            router.traversal_cycles = traversal;
        }));
        // No port is ready in the cycle after the reset.
        stepper.advance(1).unwrap();
        let set_up = u32::from(!look_ahead) + u32::from(!speculation);
        let hop = set_up + u32::from(!bypass) + traversal + 1;
        // A cycle in each interface, and a hop for each router.
        let through = |routers| 2 + routers * hop;
        for (source, destination, flits, expected) in [
            (1, 1, 1, through(1)),
            (1, 0, 1, through(2)),
            (3, 0, 1, through(4)),
            (3, 0, 8, through(4) + 7),
            (1, 2, 1, through(2) + LATENCY - 1),
            (2, 3, 1, through(2) + PHITS + 1),
            // The tail comes so late that it does not wait behind its head at the last router.
            (2, 3, 8, through(2) + PHITS + 1 + 7 * PHITS - set_up),
        ] {
            stepper.offer(source, destination, 32 * flits).unwrap();
            stepper.advance(200).unwrap();
            let delivery = stepper.take()[0];
            assert_eq!(
                delivery.arrived - delivery.created,
                u64::from(expected),
                "{flits} flits from {source} to {destination}, with {hop} cycles a hop"
            );
        }
    }
}

/// The flits that arrive in a cycle for each node, when each always has a packet of one flit.
/// `destination` is given the source and a random number.
fn throughput(network: &Network, cycles: u32, destination: impl Fn(u32, u32) -> u32) -> f64 {
    const WARMUP: u32 = 500;
    let (mut stepper, mut random) = (
        stepper(network),
        TestRng::deterministic_rng(RngAlgorithm::ChaCha),
    );
    for source in (0..WARMUP + cycles).flat_map(|_| 0..network.nodes) {
        stepper
            .offer(source, destination(source, random.next_u32()), 32)
            .unwrap();
    }
    let [_, arrived] = [WARMUP, cycles].map(|cycles| {
        assert_eq!(stepper.advance(cycles.into()).unwrap(), None);
        stepper.take().len()
    });
    arrived as f64 / f64::from(cycles * network.nodes)
}

/// Of a switch in which a packet can leave a channel in every cycle, under uniform traffic.
fn switch_throughput(ports: u32, channels: u32, allocator: Allocator, speedup: u32) -> f64 {
    let network = input_queued(single_switch(ports), |it, router| {
        (it.virtual_channels, router.input_speedup) = (Some(channels), speedup);
        (router.look_ahead, router.speculation) = (true, true);
        (router.switch_allocator, router.channel_allocator) = (allocator, allocator);
    });
    // Only the limit of one channel is to be met closely.
    let cycles = if channels == 1 { 15_000 } else { 3000 };
    throughput(&network, cycles, |_, random| random % ports)
}

/// The limits are those of Karol, Hluchyj and Morgan.
#[test]
fn one_channel_is_held_to_the_head_of_line_limit() {
    for (ports, limit) in [(2, 0.75), (4, 0.6553), (8, 0.6184)] {
        let found = switch_throughput(ports, 1, Allocator::SeparableInputFirst, 1);
        assert!((found - limit).abs() < 0.006, "{found} with {ports} ports");
    }
}

#[test]
fn channels_with_a_better_allocator_or_a_speedup_pass_that_limit() {
    let [separable, islip, wavefront, sped_up] = [
        (Allocator::SeparableInputFirst, 1),
        (Allocator::Islip { iterations: 3 }, 1),
        (Allocator::Wavefront, 1),
        (Allocator::SeparableInputFirst, 4),
    ]
    .map(|(allocator, speedup)| switch_throughput(4, 4, allocator, speedup));
    let found = format!("{separable}, {islip}, {wavefront} and {sped_up}");
    assert!(separable > 0.6553, "{found}");
    assert!(
        [islip, wavefront, sped_up]
            .iter()
            .all(|&it| it > separable + 0.03),
        "{found}"
    );
}

#[test]
fn ugal_spreads_what_minimal_routing_puts_on_one_global_link() {
    const GROUP: u32 = 8;
    let ugal = Routing::Ugal {
        waypoint: Waypoint::Group,
        threshold: 2,
    };
    let [minimal, ugal] = [Routing::Minimal, ugal].map(|routing| {
        let network = input_queued(dragonfly(4, 2, 2), |it, router| {
            (it.terminals, it.routing) = (Terminals::Each(2), routing);
            // Enough for packets of one flit to fill a link in each phase.
            it.virtual_channels = Some(6);
            router.look_ahead = true;
        });
        let in_next_group = |source, random| (source / GROUP + 1) * GROUP + random % GROUP;
        throughput(&network, 1000, |source, random| {
            in_next_group(source, random) % network.nodes
        })
    });
    assert!((minimal * f64::from(GROUP) - 1.0).abs() < 0.02, "{minimal}");
    assert!(ugal > 1.5 * minimal, "{ugal}");
}
