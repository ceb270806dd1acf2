//! Two classes keep requests and replies from deadlocking on any network that is free of deadlock itself.

use crate::support::{c, run};
use ocube::Config;
use ocube::hw::Network;
use ocube::sim::Outcome;
use ocube_testbenches::flit_networks::flit_networks;
use ocube_testbenches::networks::packet_networks;
use ocube_testbenches::seeded;
use proptest::prelude::*;
use std::sync::LazyLock;

const REQUESTS: &str = include_str!("requests.c");
const SMALL: &str = "node.memory=64KiB; node.frames=128; node.deferred=256";

static PROGRAM: LazyLock<Config> = LazyLock::new(|| c(REQUESTS, SMALL).unwrap());

fn finishes(mut network: Network) -> Result<(), TestCaseError> {
    (network.classes, network.node) = (2, PROGRAM.plan().network().node.clone());
    let is_certified = network
        .plan()
        .is_ok_and(|it| it.check().unwrap().is_deadlock_free());
    prop_assume!(is_certified && network.nodes <= 32);
    let report = ocube_testbenches::run(&network, PROGRAM.experiment());
    prop_assert_eq!((report.outcome, report.problem), (Outcome::Ok, None));
    prop_assert_eq!(
        report.figures["memory_requests"],
        f64::from(network.nodes * (6 * 29 + 2))
    );
    Ok(())
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn random_requests_finish_on_every_certified_network_with_queues_of_one_packet(mut network in packet_networks()) {
        (network.queue, network.input_buffer, network.source_queue) = (1, 1, 0);
        (network.packet_bits, network.link_width) = (96, network.link_width.max(8));
        finishes(network)?;
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn random_requests_finish_on_input_queued_routers(network in flit_networks()) {
        finishes(network)?;
    }
}

#[test]
fn with_the_classes_merged_they_deadlock() {
    let outcomes = [2, 1].map(|classes| {
        let queues = "network.queue=1; network.input_buffer=1; network.source_queue=0";
        let config = c(
            REQUESTS,
            &format!("{SMALL}; {queues}; network.nodes=8; network.classes={classes}"),
        )
        .unwrap();
        assert!(config.check().unwrap().is_deadlock_free());
        (
            run(&config).1.outcome,
            config
                .warnings()
                .iter()
                .any(|it| it.title().contains("can deadlock")),
        )
    });
    assert_eq!(outcomes, [(Outcome::Ok, false), (Outcome::Deadlock, true)]);
}
