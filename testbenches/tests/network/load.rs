//! Open-loop traffic against the bounds that follow from counting paths.

use ocube_hw::{Network, Topology};
use ocube_sim::{Backlog, Outcome, Pattern, Stall, Traffic};
use ocube_testbenches::{network, open_loop, run, thesis_traffic};

const TORUS: Topology = Topology::Torus { shape: None };
const MESH: Topology = Topology::Mesh { shape: None };

fn deep_queues(topology: &Topology, link_width: u32) -> Network {
    network(|network| {
        (network.topology, network.queue, network.link_width) = (topology.clone(), 8, link_width)
    })
}

/// The mean distance, and the load at which the busiest link fills, on 64 nodes.
#[test]
fn distances_match_and_no_load_past_the_limit_is_sustained() {
    for (topology, bounds) in [
        (Topology::Cube, [(3.05, 1.97), (3.0, 0.25), (6.0, 1.0)]),
        (TORUS, [(4.06, 0.984), (4.0, 0.25), (4.0, 0.5)]),
        (MESH, [(5.33, 0.492), (5.25, 0.143), (8.0, 0.25)]),
    ] {
        let network = deep_queues(&topology, 8);
        for (pattern, (distance, limit)) in
            [Pattern::Uniform, Pattern::Transpose, Pattern::BitComplement]
                .into_iter()
                .zip(bounds)
        {
            let [below, above] = [0.4, 1.2].map(|share| {
                run(
                    &network,
                    &open_loop(&network, pattern.clone(), share * limit, 400),
                )
            });
            let name = format!("{topology:?}, {pattern:?}");
            assert!(
                (below.mean_distance.unwrap() / distance - 1.0).abs() < 0.02,
                "{name}"
            );
            assert!(
                (below.throughput.unwrap() / (0.4 * limit) - 1.0).abs() < 0.04,
                "{name}"
            );
            assert!(
                (below.ideal_load.unwrap() / limit - 1.0).abs() < 0.02,
                "{name}: {:?}",
                below.ideal_load
            );
            assert_eq!(
                [below.backlog, above.backlog],
                [Backlog::Steady, Backlog::Growing].map(Some),
                "{name}"
            );
            assert_eq!(above.messages.delivered, above.messages.sent, "{name}");
        }
    }
}

#[test]
fn queues_of_eight_sustain_the_documented_loads_on_one_wire() {
    for (topology, load) in [(Topology::Cube, 0.9), (TORUS, 0.55), (MESH, 0.38)] {
        let network = deep_queues(&topology, 1);
        let report = run(&network, &open_loop(&network, Pattern::Uniform, load, 156));
        assert_eq!(report.outcome, Outcome::Ok, "{topology:?}");
        assert!(report.throughput.unwrap() > 0.98 * load, "{topology:?}");
    }
}

#[test]
fn a_run_that_ends_early_does_not_claim_to_know_its_load() {
    let network = network(|network| (network.nodes, network.link_width) = (16, 32));
    let mut experiment = open_loop(&network, Pattern::Uniform, 0.3, 200);
    experiment.stall = Some(Stall {
        nodes: Some(vec![3]),
        fraction: 1.0,
        from: 0,
    });
    let report = run(&network, &experiment);
    assert_eq!((report.outcome, report.offered), (Outcome::Blocked, None));
}

#[test]
fn a_short_window_starves_nobody() {
    let network = Network::default();
    let mut experiment = thesis_traffic(&network, Pattern::Uniform, 1);
    if let Traffic::Synthetic(traffic) = &mut experiment.traffic {
        traffic.measure = 5000;
    }
    assert_eq!(run(&network, &experiment).starved, [0; 0]);
}

#[test]
fn links_that_lead_to_no_node_do_not_count_as_idle() {
    let [whole, incomplete] = [16, 17].map(|nodes| {
        let network = network(|network| {
            (network.topology, network.nodes, network.link_width) =
                (Topology::Butterfly { radix: 16 }, nodes, 32)
        });
        run(&network, &open_loop(&network, Pattern::Uniform, 0.3, 200))
            .port_active_pct
            .unwrap()
    });
    // 17 nodes have 66 links, of which a message crosses 3.
    assert!(
        (whole - 30.0).abs() < 2.0 && (incomplete - 30.0 * 17.0 * 3.0 / 66.0).abs() < 2.0,
        "{whole} {incomplete}"
    );
}

#[test]
fn a_pattern_that_does_not_fit_says_what_would() {
    let plan = network(|network| network.nodes = 100).plan().unwrap();
    let needs = Pattern::BitReverse.misfit(&plan).unwrap();
    assert_eq!(
        needs,
        "a number of nodes that is a power of two, such as 64 or 128, not 100"
    );
    assert_eq!(Pattern::Transpose.misfit(&plan), None);
}
