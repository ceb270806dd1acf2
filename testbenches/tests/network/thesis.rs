//! The figures of the thesis's Appendix B, and of an independent event model of its chapter 4.

use ocube_hw::{Network, Routing, Topology};
use ocube_sim::{Outcome, Pattern, Report, Traffic};
use ocube_testbenches::{network, run, scube, thesis_traffic};
use std::process::Command;

// The event model's figures here and below are those that `make validation` prints.
const MODEL_SCUBE: [(f64, f64); 3] = [(179.0, 69.9), (202.0, 63.7), (269.0, 50.0)];
const MODEL_TREE: [(f64, f64); 2] = [(275.0, 32.8), (567.0, 16.7)];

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
    assert_agrees_with_the_event_model(&ncube(), 8.0, &[(49.9, 85.7), (54.8, 88.3), (86.0, 92.9)]);
}

#[test]
fn ecube_agrees_with_the_event_model() {
    assert_agrees_with_the_event_model(
        &Network::default(),
        8.0,
        &[(52.5, 84.3), (66.7, 81.0), (142.0, 65.8)],
    );
}

#[test]
fn scube_agrees_with_the_event_model() {
    assert_agrees_with_the_event_model(&scube(|_| {}), 25.0, &MODEL_SCUBE);
}

#[test]
fn the_tree_agrees_with_the_event_model() {
    assert_agrees_with_the_event_model(&tree(), 10.0, &MODEL_TREE);
}

/// One point of circuits and one of packets, since all of them take a minute.
#[test]
fn the_event_model_gives_the_figures_that_are_quoted() {
    for (network, (delay, active)) in [("scube", MODEL_SCUBE[1]), ("tree", MODEL_TREE[1])] {
        let script = format!(
            "from event_model.validation import *\n\
             print(delay_and_activity(run_model(Config(network='{network}', alpha=8))))"
        );
        let mut python = Command::new("python3");
        python.current_dir(env!("CARGO_MANIFEST_DIR"));
        let output = python.args(["-c", &script]).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert_eq!(printed.trim(), format!("{delay} / {active}"), "{output:?}");
    }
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
