//! With the channels that a routing needs there is no deadlock. Without one, it is found.

use super::saturating;
use ocube_hw::{Channel, Network, Plan, Routing, Topology, Verdict, Waypoint};
use ocube_sim::{Deadlock, Outcome, Pattern, StuckQueue};
use ocube_testbenches::flit_networks::{routings, with_spare_channels};
use ocube_testbenches::networks::loads;
use ocube_testbenches::{Host, dragonfly, input_queued, lattice, run, seeded, short_or_long};
use proptest::prelude::*;
use proptest::test_runner::{Config, TestError, TestRunner};

/// Each queue waits for a rival in its own router, or for a buffer that its packet is allowed.
pub fn assert_is_a_cycle(plan: &Plan, Deadlock { queues, .. }: &Deadlock) {
    let graph = plan.graph();
    let locate = |queue: &StuckQueue| {
        let (name, _) = queue.scope.split_once('.').unwrap();
        let router = (0..graph.routers()).find(|&it| graph.name(it) == name);
        (
            router.unwrap(),
            Channel {
                link: queue.link,
                virtual_channel: queue.virtual_channel,
            },
        )
    };
    let mut links = 0;
    for (queue, awaited) in queues.iter().zip(queues.iter().cycle().skip(1)) {
        let ((router, input), (next, next_input)) = (locate(queue), locate(awaited));
        if next != router {
            let end = graph.far_end(next, next_input.link).unwrap();
            let output = Channel {
                link: end.link,
                ..next_input
            };
            assert_eq!(end.router, router, "{queues:#?}");
            assert!(
                plan.allows(router, queue.destination.unwrap(), Some(input), output),
                "{queues:#?}"
            );
            links += 1;
        }
    }
    assert!(links >= 2, "{queues:#?}");
}

fn flattened(side: u32) -> (Topology, u32) {
    let sides = vec![side; 2];
    (
        Topology::FlattenedButterfly {
            sides,
            span_latency: 0,
        },
        side * side,
    )
}

#[test]
fn each_routing_that_a_topology_takes_is_certified_but_for_adaptive() {
    for (shape, expected) in [
        (lattice(&[5, 4], false), 14),
        (lattice(&[3, 4, 2], false), 11),
        (lattice(&[6, 5], true), 9),
        (lattice(&[4, 3, 4], true), 9),
        (flattened(4), 9),
        ((Topology::Cube, 16), 9),
        (dragonfly(4, 2, 1), 8),
    ] {
        let plan = |routing| {
            input_queued(shape.clone(), |it, _| it.routing = routing)
                .plan()
                .ok()
        };
        let plans = Vec::from_iter(routings().into_iter().filter_map(plan));
        assert_eq!(plans.len(), expected, "{shape:?}");
        for plan in plans {
            let is_safe = !matches!(plan.network().routing, Routing::Adaptive);
            let found = [
                plan.check().unwrap().is_deadlock_free(),
                plan.is_safe_by_design(),
            ];
            assert_eq!(found, [is_safe; 2], "{:?}", plan.network());
        }
    }
}

#[test]
fn taking_a_needed_channel_away_brings_a_cycle_and_a_deadlock() {
    let ugal = Routing::Ugal {
        waypoint: Waypoint::Group,
        threshold: 0,
    };
    let cases = [
        (lattice(&[8], true), Routing::Minimal),
        (lattice(&[4, 4], false), Routing::O1Turn),
        (dragonfly(3, 1, 1), Routing::Minimal),
        (lattice(&[6, 6], true), Routing::Ordered),
        (lattice(&[4, 4], false), Routing::Romm),
        (lattice(&[4, 4], false), Routing::Valiant(Waypoint::Router)),
        (lattice(&[8], true), Routing::Valiant(Waypoint::Router)),
        (flattened(3), Routing::Valiant(Waypoint::Router)),
        (dragonfly(3, 1, 1), ugal),
    ];
    for (shape, routing) in &cases[..short_or_long(3, cases.len())] {
        let mut network = input_queued(shape.clone(), |it, router| {
            (it.routing, router.buffer_flits) = (routing.clone(), 2);
        });
        let experiment = |cycles| saturating(Pattern::Uniform, 256, [0, cycles]);
        let sound = run(&network, &experiment(short_or_long(3000, 20_000)));
        assert_eq!(sound.outcome, Outcome::Ok, "{network:?}");
        network.virtual_channels = Some(network.plan().unwrap().needed_channels() - 1);
        let plan = network.plan().unwrap();
        assert!(
            matches!(plan.check().unwrap().verdict, Verdict::Cycle(_)),
            "{network:?}"
        );
        let report = run(&network, &experiment(2_000_000));
        assert_eq!(report.outcome, Outcome::Deadlock, "{network:?}");
        assert_is_a_cycle(&plan, &report.deadlock.unwrap());
    }
}

#[test]
fn the_generator_deadlocks_a_network_that_lacks_a_channel() {
    let has_lost_its_certificate = |network: &Network| {
        let plan = network.plan().unwrap();
        plan.needed_channels() > 1 && !plan.check().unwrap().is_deadlock_free()
    };
    let spoiled =
        with_spare_channels(Just(-1)).prop_filter("it needs no channel", has_lost_its_certificate);
    let config = Config {
        cases: 100,
        max_shrink_iters: 0,
        ..seeded(0)
    };
    let result = TestRunner::new(config).run(&(spoiled, loads(2000)), |(network, load)| {
        let deadlock = run(&network, &load.on(&network)).deadlock;
        deadlock.map_or(Ok(()), |deadlock| {
            assert_is_a_cycle(&network.plan().unwrap(), &deadlock);
            Err(TestCaseError::fail("deadlock"))
        })
    });
    assert!(
        matches!(&result, Err(TestError::Fail(reason, _)) if reason.message() == "deadlock"),
        "{result:?}"
    );
}

#[test]
fn replies_pass_requests_that_nobody_takes() {
    let network = input_queued(lattice(&[3], false), |it, router| {
        (it.classes, router.buffer_flits) = (2, 2)
    });
    let mut host = Host::new(&network.build().unwrap());
    host.classes[0].stalls = [0, 16];
    for class in 0..2 {
        (0..9).for_each(|pair| host.send(class, pair / 3, pair % 3, 40));
        host.drain();
    }
    assert!(host.classes[0].received.is_empty());
    assert_eq!(host.classes[1].received, host.classes[1].sent);
}
