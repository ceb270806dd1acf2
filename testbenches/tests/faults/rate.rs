//! What a reliable link carries, beside the share of its cells that is payload.

use crate::support::{WIDTHS, cell_cycles, cut, flat_out, reliable};
use ocube_hw::{Ceiling, Network, Routing, Switching};
use ocube_sim::{Backlog, Pace, Traffic};
use ocube_testbenches::{input_queued, lattice, run, short_or_long};

fn throughput(network: &Network, bits: u32) -> f64 {
    let cell = cell_cycles(network);
    run(network, &flat_out(bits, [40 * cell, 1000 * cell]))
        .throughput
        .unwrap()
}

fn ceiling(network: &Network, bits: u32) -> Option<Ceiling> {
    let plan = network.plan().unwrap();
    (plan.router()).ceiling_on(plan.fabric(), plan.contract(), Some((bits / 32).into()))
}

#[test]
fn a_clean_link_carries_ten_twelfths_and_keeps_three_quarters_of_that_at_one_error_in_ten_thousand()
{
    for width in WIDTHS {
        let deep = |rate| {
            reliable(2, width, |it| {
                (it.input_buffer, it.faults.bit_error_rate) = (16, rate)
            })
        };
        let [clean, noisy] = [0.0, 1e-4].map(|rate| throughput(&deep(rate), 256));
        println!("{width} wires: {clean:.4}, {noisy:.4}");
        assert!(
            (clean / (10.0 / 12.0) - 1.0).abs() < 0.02,
            "{clean} on {width} wires"
        );
        // Each of the 3.8% of cells that are bad costs at least itself.
        assert!(
            (0.75..0.97).contains(&(noisy / clean)),
            "{noisy} on {width} wires"
        );
    }
}

#[test]
fn worms_and_flits_fill_their_cells() {
    for flits in [1, 4, 14] {
        let share = f64::from(flits) / f64::from(flits + 2);
        let worms = reliable(2, 8, |it| {
            (it.switching, it.cell_flits, it.queue_words) = (Switching::Wormhole, flits, 128)
        });
        let routers = input_queued(lattice(&[2], false), |it, router| {
            (
                it.reliable,
                it.cell_flits,
                it.virtual_channels,
                router.buffer_flits,
            ) = (true, flits, Some(2), 128);
        });
        for network in [worms, routers] {
            let rate = throughput(&network, 256);
            assert!((rate / share - 1.0).abs() < 0.02, "{rate} on {network:?}");
        }
    }
}

#[test]
fn a_buffer_that_is_too_short_is_warned_of_and_the_depth_that_is_advised_fills_the_link() {
    let mut misses = Vec::new();
    for (width, ram_width) in [(4, 16), (8, 32), (16, 16), (32, 32)] {
        for switching in crate::support::SWITCHINGS {
            let mut network = reliable(2, width, |it| {
                (it.switching, it.ram_width, it.input_buffer, it.queue_words) =
                    (switching, ram_width, 1, 4);
            });
            let (stated, rate) = (ceiling(&network, 256).unwrap(), throughput(&network, 256));
            (_, network.input_buffer) = stated.cure.unwrap();
            (network.queue_words, network.input_buffer) =
                (network.input_buffer, network.input_buffer.min(16));
            let full = network
                .plan()
                .unwrap()
                .fabric()
                .protection()
                .payload_share();
            let cured = throughput(&network, 256);
            println!(
                "{width} {switching:?}: {rate:.3}, said {:.3}; {cured:.3} with {}",
                stated.share, network.queue_words
            );
            assert_eq!(ceiling(&network, 256), None);
            if !(0.99..1.4).contains(&(rate / stated.share)) || cured < 0.98 * full {
                misses.push(format!(
                    "{rate} for {stated:?}, then {cured}, on {width} wires with {switching:?}"
                ));
            }
        }
    }
    assert_eq!(misses.join("\n"), "");
}

#[test]
fn any_one_dead_link_costs_a_mesh_with_escape_routing_under_a_quarter_of_its_saturation_load() {
    // The bisection of the whole mesh allows no more, whatever the routing.
    let bound = 0.5 * 63.0 / 64.0 * 10.0 / 12.0;
    let steps = (0..64).flat_map(|node| [[node, node + 1], [node, node + 8]]);
    let links = Vec::from_iter(steps.filter(|&[a, b]| b < 64 && (b == a + 8 || b % 8 > 0)));
    for link in short_or_long(vec![[31, 39]], links) {
        let network = reliable(64, 32, |it| {
            (it.topology, it.routing) = (lattice(&[8, 8], false).0, Routing::Escape);
            it.input_buffer = 6;
            cut(it, link, 0);
        });
        let backlog = |window| {
            let mut experiment = flat_out(256, [5000, window]);
            let Traffic::Synthetic(traffic) = &mut experiment.traffic else {
                unreachable!();
            };
            traffic.pace = Pace::Load(0.75 * bound);
            run(&network, &experiment).backlog
        };
        let mut verdicts = [30_000, 120_000, 480_000].into_iter().map(backlog);
        let decided = verdicts.find(|&it| it != Some(Backlog::Undecided));
        assert_eq!(decided, Some(Some(Backlog::Steady)), "{link:?}");
    }
}
