//! Machines of input-queued routers, in every engine and every tool.

use crate::bench::{make, passes_in_icarus, verdict};
use crate::engine::state;
use crate::generators::{on_lanes, with_generators};
use crate::support::Folder;
use crate::tools::{draws_no_warning, synthesises_without_a_latch};
use ocube_engine::Engine;
use ocube_hw::{
    Allocator, Machine, Network, OwnLink, Routing, Terminals, Topology, TurnModel, Waypoint,
};
use ocube_sim::{Observer, Outcome, Stall};
use ocube_testbenches::flit_networks::flit_networks;
use ocube_testbenches::{
    all_engines, dragonfly, heavy_traffic, input_queued, lattice, seeded, short_or_long,
};
use proptest::prelude::*;
use std::collections::BTreeMap;

/// Wide flits, two classes, interleaving, the shortest pipeline, and a long, narrow link.
fn pair() -> Network {
    input_queued(lattice(&[2], false), |it, router| {
        (it.link_width, it.classes, it.virtual_channels) = (64, 2, Some(2));
        it.own_links = vec![OwnLink::new(0, 1, Some(3), Some(16))];
        (router.look_ahead, router.speculation, router.bypass) = (true, true, true);
        (router.buffer_flits, router.interleave) = (3, true);
        router.switch_allocator = Allocator::Wavefront;
    })
}

fn small_dragonfly() -> Network {
    input_queued(dragonfly(2, 1, 1), |it, router| {
        it.routing = Routing::Ugal {
            waypoint: Waypoint::Group,
            threshold: 0,
        };
        (router.buffer_flits, router.credit_cycles) = (2, 1);
        router.switch_allocator = Allocator::Islip { iterations: 2 };
    })
}

/// Small networks that between them have every block. The short form of a test takes the first.
pub fn networks() -> Vec<Network> {
    let edges = vec![[0, 1], [1, 2], [2, 0], [2, 3]];
    let sides = vec![3, 2];
    let all = [
        pair(),
        small_dragonfly(),
        input_queued(lattice(&[3, 2], false), |it, router| {
            (it.routing, it.link_latency) = (Routing::Turns(TurnModel::OddEven), 2);
            (router.buffer_flits, router.wait_for_tail_credit) = (1, true);
        }),
        input_queued((Topology::FatTree { branching: 2 }, 8), |it, router| {
            (it.routing, it.virtual_channels) = (Routing::Minimal, Some(2));
            (router.input_speedup, router.speculation) = (2, true);
            router.switch_allocator = Allocator::SeparableOutputFirst;
        }),
        input_queued((Topology::Graph { edges }, 3), |it, router| {
            (it.routing, it.terminals) = (Routing::Escape, Terminals::At(vec![0, 3, 3]));
            (it.link_width, it.own_links) = (96, vec![OwnLink::new(2, 3, None, Some(32))]);
            (router.channel_allocator, router.traversal_cycles) = (Allocator::Wavefront, 2);
        }),
        input_queued(lattice(&[6], true), |it, router| {
            (it.routing, router.bypass) = (Routing::Minimal, true)
        }),
        input_queued(lattice(&[3, 2], false), |it, _| it.routing = Routing::Romm),
        input_queued(
            (
                Topology::FlattenedButterfly {
                    sides,
                    span_latency: 1,
                },
                12,
            ),
            |it, _| {
                (it.routing, it.terminals) = (Routing::O1Turn, Terminals::Tiles(vec![1, 2]));
            },
        ),
        input_queued((Topology::FatTree { branching: 3 }, 9), |_, _| {}),
        input_queued((Topology::Fly { radix: 2 }, 4), |_, router| {
            router.look_ahead = true
        }),
    ];
    all[..short_or_long(1, all.len())].into()
}

#[test]
fn each_draws_no_warning_and_passes_its_bench_in_icarus() {
    for network in networks() {
        let machine = network.build().unwrap();
        draws_no_warning(machine.design());
        passes_in_icarus(&machine);
    }
}

/// Every signal and word of RAM, in each cycle that is clocked.
struct Trace<'a>(&'a Machine, BTreeMap<u64, Vec<u32>>);

impl Observer for Trace<'_> {
    fn observe(&mut self, cycle: u64, engine: &dyn Engine) -> std::io::Result<()> {
        self.1.insert(cycle, state(self.0.design(), engine));
        Ok(())
    }
}

#[test]
fn every_engine_has_the_same_state_in_every_cycle() {
    for network in &networks() {
        let (machine, mut experiment) = (
            network.build().unwrap(),
            heavy_traffic(network, short_or_long(6, 12), 7),
        );
        experiment.stall = Some(Stall {
            nodes: None,
            fraction: 0.3,
            from: 0,
        });
        experiment.reply_bits = (network.classes == 2).then_some(96);
        let mut runs = all_engines(machine.design())
            .into_iter()
            .map(|(name, mut engine)| {
                let mut trace = Trace(&machine, BTreeMap::new());
                let report = ocube_sim::run(&machine, &experiment, &mut *engine, &mut trace);
                (name, report.unwrap(), trace.1)
            });
        let (_, expected, states) = runs.next().unwrap();
        assert_eq!(expected.outcome, Outcome::Ok, "{network:?}");
        assert!(expected.messages.delivered > u64::from(network.nodes));
        for (name, report, trace) in runs {
            let difference = trace.iter().find(|&(cycle, state)| *state != states[cycle]);
            assert_eq!(difference.map(|it| it.0), None, "{name} on {network:?}");
            assert_eq!(report, expected, "{name} on {network:?}");
        }
    }
}

#[test]
#[ignore = "long: `make soak` runs it"]
fn the_bench_passes_in_the_same_cycle_in_verilator_and_yosys_finds_no_latch() {
    for network in [pair(), small_dragonfly()] {
        let machine = network.build().unwrap();
        let folder = Folder::of(&machine);
        assert_eq!(
            verdict(make(&folder, "verilator")),
            verdict(make(&folder, "icarus"))
        );
        synthesises_without_a_latch(&machine);
    }
}

#[test]
fn generators_pass_on_flits_that_are_wider_than_their_ports() {
    let network = input_queued(lattice(&[3], false), |it, _| {
        (it.link_width, it.virtual_channels) = (64, Some(2))
    });
    let result = on_lanes(&with_generators(network, 20, 7), &mut ());
    assert!(result.passed, "{}", result.console);
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    #[ignore = "long: `make soak` runs it"]
    fn generators_pass_on_random_networks_that_cannot_deadlock(
        network in flit_networks(),
        messages in 1..30u32,
        words in 1..12u32,
    ) {
        let plan = network.plan().unwrap();
        prop_assume!(plan.is_safe_by_design() && !plan.contract().interleaves);
        let result = on_lanes(&with_generators(network, messages, words), &mut ());
        prop_assert!(result.passed, "{}", result.console);
    }
}
