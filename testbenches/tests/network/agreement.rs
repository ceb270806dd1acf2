//! Every engine and instruction set gives the same report, digest included.

use ocube_hw::{Network, Routing};
use ocube_sim::Outcome;
use ocube_testbenches::{all_engines, heavy_traffic, network};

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
    for nodes in [1, 2, 3, 5, 16] {
        assert_engines_agree(&network(|network| network.nodes = nodes), 3);
    }
}

#[test]
fn at_64_nodes() {
    assert_engines_agree(&network(|network| network.link_width = 8), 2);
}

#[test]
fn at_the_extremes_of_width_and_depth() {
    for (link_width, queue) in [(1, 1), (1, 16), (32, 1), (32, 16)] {
        let network = network(|network| {
            (network.nodes, network.routing) = (5, Routing::Adaptive);
            (network.link_width, network.queue) = (link_width, queue);
        });
        assert_engines_agree(&network, 2 * u64::from(link_width));
    }
}
