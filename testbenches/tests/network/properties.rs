//! Random networks under random traffic.

use ocube_hw::{Network, Routing, Topology};
use ocube_sim::{Outcome, Report};
use ocube_testbenches::networks::{Load, loads, networks, packet_networks};
use ocube_testbenches::{run_audited, seeded};
use proptest::prelude::*;
use proptest::test_runner::{Config, TestError, TestRunner};

/// Every hop is checked against the relation as well.
fn drains(network: &Network, load: &Load) -> Result<(), TestCaseError> {
    let (report, hops) = run_audited(&network.build().unwrap(), &load.on(network));
    has_drained(&report, hops)
}

pub fn has_drained(report: &Report, hops: u64) -> Result<(), TestCaseError> {
    let has_cycle_of_queues = report.deadlock.is_some();
    prop_assert!(
        matches!(report.outcome, Outcome::Ok | Outcome::Saturated),
        "{:?}, cycle of queues: {has_cycle_of_queues}, {:?}",
        report.outcome,
        report.problem
    );
    prop_assert_eq!(
        (report.messages.delivered, report.messages.corrupt),
        (report.messages.sent, 0)
    );
    prop_assert!(
        hops as f64 + 0.5 > report.mean_distance.unwrap_or(0.0) * report.messages.measured as f64
    );
    Ok(())
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn random_networks_drain_if_certified_and_take_only_allowed_hops(
        network in networks(),
        load in loads(40),
    ) {
        prop_assume!(network.plan().is_ok(), "too many channels");
        let plan = network.plan().unwrap();
        let is_certified = plan.check().unwrap().is_deadlock_free();
        prop_assert!(is_certified || !plan.is_safe_by_design());
        match drains(&network, &load) {
            // Nothing but a deadlock may go wrong, and it must be found in the queues.
            Err(failure)
                if !is_certified && failure.to_string().contains("cycle of queues: true") => {}
            result => result?,
        }
    }
}

/// Lets the property that everything drains loose on networks that `unsafely` has spoiled.
fn assert_finds_and_shrinks_a_deadlock(unsafely: fn(&mut Network)) {
    let spoiled = packet_networks().prop_map(move |mut network| {
        unsafely(&mut network);
        network
    });
    let config = Config {
        cases: 400,
        max_shrink_iters: 60,
        ..seeded(0)
    };
    let failures = std::cell::RefCell::new(Vec::new());
    let result = TestRunner::new(config).run(&(spoiled, loads(400)), |(network, load)| {
        drains(&network, &load)
            .inspect_err(|_| failures.borrow_mut().push(format!("{network:?} {load:?}")))
    });
    let Err(TestError::Fail(reason, (network, load))) = result else {
        panic!("no deadlock was found: {result:?}");
    };
    assert!(
        reason.message().contains("Deadlock, cycle of queues: true"),
        "{reason}"
    );
    assert!(!network.plan().unwrap().check().unwrap().is_deadlock_free());
    assert_ne!(
        failures.borrow()[0],
        format!("{network:?} {load:?}"),
        "it did not shrink"
    );
}

#[test]
fn the_generator_deadlocks_the_array() {
    assert_finds_and_shrinks_a_deadlock(|network| {
        (network.topology, network.nodes) = (
            Topology::Torus { shape: None },
            network.nodes.isqrt().pow(2),
        );
        (network.routing, network.virtual_channels) = (Routing::Adaptive, None);
    });
}

#[test]
fn the_generator_deadlocks_the_ncube() {
    assert_finds_and_shrinks_a_deadlock(|network| {
        (network.topology, network.routing, network.virtual_channels) =
            (Topology::Cube, Routing::Adaptive, None);
    });
}

#[test]
fn the_generator_deadlocks_a_torus_without_its_dateline() {
    assert_finds_and_shrinks_a_deadlock(|network| {
        (network.topology, network.nodes) = (
            Topology::Torus { shape: None },
            network.nodes.isqrt().pow(2),
        );
        (network.routing, network.virtual_channels) = (Routing::Ordered, Some(1));
    });
}
