//! The figures of the thesis's Appendix B, and of an independent event model of its chapter 4.

use ocube_hw::{Network, Routing, Topology};
use ocube_sim::{Outcome, Pattern, Report, Traffic};
use ocube_testbenches::{network, run, scube, thesis_traffic};

fn ncube() -> Network {
    network(|network| network.routing = Routing::Adaptive)
}

fn tree() -> Network {
    network(|network| network.topology = Topology::Tree { branching: 4 })
}

fn report(network: &Network, pattern: Pattern, seed: u64) -> Report {
    let report = run(network, &thesis_traffic(network, pattern, seed));
    assert_eq!(report.outcome, Outcome::Ok);
    report
}

#[track_caller]
fn assert_near(found: f64, expected: f64, percent: f64) {
    assert!(
        (found / expected - 1.0).abs() * 100.0 <= percent,
        "{found} is not within {percent}% of {expected}"
    );
}

#[test]
fn ncube_agrees_with_appendix_b() {
    let report = report(&ncube(), Pattern::Locality { alpha: 8.0 }, 1);
    assert_near(report.message_delay_us.unwrap().mean, 51.34, 10.0);
    assert_near(report.packet_delay_us.unwrap().mean, 38.96, 10.0);
    assert_near(report.processor_active_pct.unwrap(), 84.43, 10.0);
    assert_near(report.port_active_pct.unwrap(), 32.70, 10.0);
    assert_near(report.mean_distance.unwrap(), 1.560, 2.0);
}

/// Delay in microseconds and processor activity at alpha 3, alpha 8 and under uniform traffic.
fn assert_agrees_with_the_event_model(network: &Network, percent: f64, expected: &[(f64, f64)]) {
    let patterns = [
        Pattern::Locality { alpha: 3.0 },
        Pattern::Locality { alpha: 8.0 },
        Pattern::Uniform,
    ];
    for (pattern, &(delay, active)) in patterns.into_iter().zip(expected) {
        let reports = [1, 2, 3].map(|seed| report(network, pattern.clone(), seed));
        let mean = |figure: fn(&Report) -> f64| reports.iter().map(figure).sum::<f64>() / 3.0;
        assert_near(
            mean(|report| report.message_delay_us.unwrap().mean),
            delay,
            percent,
        );
        assert_near(
            mean(|report| report.processor_active_pct.unwrap()),
            active,
            percent,
        );
    }
}

#[test]
fn ncube_agrees_with_the_event_model() {
    assert_agrees_with_the_event_model(&ncube(), 8.0, &[(50.0, 85.6), (54.8, 88.1), (85.8, 92.6)]);
}

#[test]
fn ecube_agrees_with_the_event_model() {
    assert_agrees_with_the_event_model(
        &Network::default(),
        8.0,
        &[(52.9, 83.8), (66.7, 80.8), (141.0, 66.2)],
    );
}

#[test]
fn scube_agrees_with_the_event_model() {
    assert_agrees_with_the_event_model(
        &scube(|_| {}),
        25.0,
        &[(179.0, 69.9), (202.0, 63.7), (269.0, 50.0)],
    );
}

#[test]
fn the_tree_agrees_with_the_event_model() {
    assert_agrees_with_the_event_model(&tree(), 10.0, &[(281.0, 31.8), (566.0, 16.5)]);
}

#[test]
fn long_messages_on_96_nodes_deadlock_the_ncube_alone() {
    let outcomes = [ncube(), Network::default(), scube(|_| {}), tree()].map(|mut network| {
        network.nodes = 96;
        let mut experiment = thesis_traffic(&network, Pattern::Uniform, 1);
        if let Traffic::Synthetic(traffic) = &mut experiment.traffic {
            traffic.message_bits.mean = 2048.0;
        }
        run(&network, &experiment).outcome
    });
    assert_eq!(
        outcomes,
        [Outcome::Deadlock, Outcome::Ok, Outcome::Ok, Outcome::Ok]
    );
}
