//! Times the lane engine beside Verilator: one thread, the same machine and the same traffic.

use ocube_engine::{EngineKind, InstructionSet};
use ocube_hw::Machine;
use ocube_sim::{Experiment, Pattern, Report, Traffic};
use ocube_testbenches::{network, thesis_traffic};
use std::time::{Duration, Instant};

/// The engines take turns, and the fastest run of each counts.
const ROUNDS: usize = 3;

/// Nodes, and the cycles for which they create messages.
const MACHINES: [(u32, u64); 2] = [(64, 100_000), (1024, 10_000)];

/// Starting the engine, which is where Verilator builds, is left out.
fn timed(kind: EngineKind, machine: &Machine, experiment: &Experiment) -> (Duration, Report) {
    let mut engine = kind
        .start(machine.design())
        .unwrap_or_else(|error| panic!("{error}"));
    let start = Instant::now();
    let report = ocube_sim::run(machine, experiment, engine.as_mut(), &mut ()).unwrap();
    (start.elapsed(), report)
}

fn main() {
    let instructions = InstructionSet::chosen().unwrap_or_else(|error| panic!("{error}"));
    println!(
        "Million router cycles a second, with lanes on {}\n",
        instructions.name()
    );
    println!("| Machine | Cycles | lanes | verilator | Ratio |\n| --- | --- | --- | --- | --- |");
    for (nodes, cycles) in MACHINES {
        let network = network(|network| network.nodes = nodes);
        let machine = network.build().unwrap();
        let mut experiment = thesis_traffic(&network, Pattern::Locality { alpha: 8.0 }, 1);
        if let Traffic::Synthetic(traffic) = &mut experiment.traffic {
            (traffic.warmup, traffic.measure) = (0, cycles);
        }
        let (mut best, mut clocked) = ([Duration::MAX; 2], 0);
        for _ in 0..ROUNDS {
            let [lanes, verilator] = [EngineKind::Lanes, EngineKind::Verilator]
                .map(|kind| timed(kind, &machine, &experiment));
            assert_eq!(
                lanes.1, verilator.1,
                "the engines must have done the same work"
            );
            (best, clocked) = (
                [best[0].min(lanes.0), best[1].min(verilator.0)],
                lanes.1.cycles,
            );
        }
        let [lanes, verilator] =
            best.map(|time| clocked as f64 * f64::from(nodes) / time.as_secs_f64() / 1e6);
        println!(
            "| ecube, {nodes} nodes | {clocked} | {lanes:.1} | {verilator:.2} | {:.1} |",
            lanes / verilator
        );
    }
}
