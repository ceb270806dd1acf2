//! Every engine and instruction set gives the same report, digest included.

use ocube_engine::EngineKind;
use ocube_hw::{Network, Routing};
use ocube_sim::Outcome;
use ocube_testbenches::networks::{loads, networks};
use ocube_testbenches::{all_engines, heavy_traffic, network, run_on, seeded, short_or_long};
use proptest::prelude::*;

fn assert_engines_agree(network: &Network, frames: u64) {
    let (machine, experiment) = (network.build().unwrap(), heavy_traffic(network, frames, 7));
    let mut reports = all_engines(machine.design())
        .into_iter()
        .map(|(name, mut engine)| {
            (
                name,
                ocube_sim::run(&machine, &experiment, engine.as_mut(), &mut ()).unwrap(),
            )
        });
    let (_, reference) = reports.next().unwrap();
    assert_eq!(reference.outcome, Outcome::Ok, "{network:?}");
    assert!(
        reference.messages.delivered >= u64::from(network.nodes),
        "{network:?}"
    );
    for (name, report) in reports {
        assert_eq!(report, reference, "{name} on {network:?}");
    }
}

#[test]
fn at_small_sizes() {
    // The reference is slow, so the larger machines get wider links, which take fewer cycles.
    for (nodes, link_width) in [(1, 1), (2, 1), (3, 4), (5, 8), (16, 16)] {
        let link_width = short_or_long(link_width, 1);
        let network = network(|it| (it.nodes, it.link_width) = (nodes, link_width));
        assert_engines_agree(&network, 3);
    }
}

#[test]
fn at_64_nodes() {
    assert_engines_agree(&network(|it| it.link_width = short_or_long(32, 8)), 2);
}

#[test]
fn at_the_extremes_of_width_and_depth() {
    let extremes = [(1, 16), (32, 1), (1, 1), (32, 16)];
    for &(link_width, queue) in &extremes[..short_or_long(2, 4)] {
        let network = network(|network| {
            (network.nodes, network.routing) = (short_or_long(3, 5), Routing::Adaptive);
            (network.link_width, network.queue) = (link_width, queue);
        });
        assert_engines_agree(&network, 2 * u64::from(link_width));
    }
}

proptest! {
    #![proptest_config(seeded(short_or_long(16, 40)))]

    #[test]
    fn the_lanes_agree_with_the_reference_on_any_network(
        mut network in networks(),
        load in loads(3),
    ) {
        // The reference is slow, so wide links keep the runs short.
        network.link_width = network.link_width.max(16);
        prop_assume!(
            network.nodes <= 9
                && network
                    .virtual_channels
                    .is_none_or(|channels| channels <= 3)
        );
        let (machine, experiment) = (network.build().unwrap(), load.on(&network));
        let lanes = run_on(EngineKind::Lanes, &machine, &experiment);
        prop_assert_eq!(run_on(EngineKind::RustHdl, &machine, &experiment), lanes);
    }
}
