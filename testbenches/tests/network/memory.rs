//! A longer run needs no more memory.

use ocube_engine::EngineKind;
use ocube_hw::{Collector, Network};
use ocube_sim::{Experiment, Length, Objects, Outcome, Traffic};
use ocube_testbenches::{heavy_traffic, network, scube};

/// A table may still double once, as a longer run meets a fuller network.
const SLACK: u64 = 32 << 10;

fn assert_bounded(network: &Network, experiment: impl Fn(u32) -> Experiment) {
    let machine = network.build().unwrap();
    let [short, long] = [1, 8].map(|length| {
        let mut engine = EngineKind::Lanes.start(machine.design()).unwrap();
        let (experiment, mut messages) = (experiment(length), 0);
        let allocations = allocation_counter::measure(|| {
            let report = ocube_sim::run(&machine, &experiment, &mut *engine, &mut ()).unwrap();
            assert_eq!(report.outcome, Outcome::Ok);
            messages = report.messages.delivered;
        });
        (allocations.bytes_max, messages)
    });
    // Four bytes left behind by each message would show.
    assert!(4 * (long.1 - short.1) > 2 * SLACK, "{short:?}, {long:?}");
    assert!(long.0 <= short.0 + SLACK, "{short:?}, {long:?}");
}

fn small(network: &mut Network) {
    (network.nodes, network.link_width) = (8, 32);
}

#[test]
fn packets_and_circuits_leave_nothing_behind() {
    for network in [network(small), scube(small)] {
        assert_bounded(&network, |length| {
            heavy_traffic(&network, 2000 * u64::from(length), 1)
        });
    }
}

#[test]
fn objects_and_their_checker_leave_nothing_behind() {
    let network = network(|network| {
        small(network);
        (network.classes, network.collector) = (2, Some(Collector::new(100)));
    });
    assert_bounded(&network, |length| {
        let mut objects = Objects::default();
        (objects.per_node, objects.speedup) = (8, 200);
        (objects.slice.mean, objects.slice.sd) = (200.0, 100.0);
        objects.length = Length::Cycles(30_000 * u64::from(length));
        Experiment::new(25e6, 1, Traffic::Objects(objects))
    });
}
