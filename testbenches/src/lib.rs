//! What the tests and benchmarks share.

pub mod flit_networks;
mod folder;
mod hops;
mod host;
mod long;
pub mod networks;

pub use folder::Folder;
pub use hops::run_audited;
pub use host::Host;
pub use long::short_or_long;

use ocube_engine::{Engine, EngineKind, InstructionSet, Lanes};
use ocube_hw::{Collector, InputQueued, Machine, Network, Routing, Switching, Topology};
use ocube_netlist::Design;
use ocube_sim::{Experiment, Normal, Pace, Pattern, Report, Synthetic, Traffic};
use proptest::test_runner::{Config, RngSeed};
use std::sync::Arc;

/// The thesis's ECUBE with some parameters changed.
pub fn network(change: impl FnOnce(&mut Network)) -> Network {
    let mut network = Network::default();
    change(&mut network);
    network
}

/// The thesis's SCUBE, likewise.
pub fn scube(change: impl FnOnce(&mut Network)) -> Network {
    network(|network| {
        (network.switching, network.routing) = (Switching::Circuit, Routing::Adaptive);
        network.source_queue = 4;
        change(network);
    })
}

/// Input-queued routers with flits of one word, likewise.
pub fn input_queued(
    (topology, nodes): (Topology, u32),
    change: impl FnOnce(&mut Network, &mut InputQueued),
) -> Network {
    network(|network| {
        let mut router = InputQueued::default();
        (network.topology, network.nodes, network.link_width) = (topology, nodes, 32);
        change(network, &mut router);
        network.router = Some(Arc::new(router));
    })
}

/// A mesh, or a torus if it `wraps`, with a node on each router.
pub fn lattice(sides: &[u32], wraps: bool) -> (Topology, u32) {
    let nodes = sides.iter().product();
    let sides = sides.into();
    (Topology::Lattice { sides, wraps }, nodes)
}

/// A dragonfly with all its groups, and so many nodes on each router.
pub fn dragonfly(group_size: u32, global_links: u32, each: u32) -> (Topology, u32) {
    let topology = Topology::Dragonfly {
        group_size,
        global_links,
        global_latency: 1,
    };
    (
        topology,
        (group_size * global_links + 1) * group_size * each,
    )
}

/// One router, with a node on each port.
pub fn single_switch(ports: u32) -> (Topology, u32) {
    (Topology::FatTree { branching: ports }, ports)
}

/// A row of the smallest routers, for tests in which only the collector's signal tree matters.
pub fn with_signal_tree(nodes: u32, pause: u32) -> Machine {
    with_collector(nodes, Collector::new(pause))
}

pub fn with_collector(nodes: u32, collector: Collector) -> Machine {
    let network = network(|it| {
        (it.nodes, it.collector) = (nodes, Some(collector));
        it.topology = Topology::Mesh {
            shape: Some([nodes, 1]),
        };
        (it.link_width, it.packet_bits) = (32, 32);
        (it.queue, it.input_buffer) = (1, 1);
    });
    network.build().unwrap()
}

/// The thesis's traffic for 2 ms and 8 ms, on links of 20 Mbit/s.
pub fn thesis_traffic(network: &Network, pattern: Pattern, seed: u64) -> Experiment {
    let clock_hz = 20e6 * f64::from(network.frame_cycles()) / f64::from(network.frame_bits());
    let cycles = |microseconds: f64| microseconds * clock_hz / 1e6;
    let traffic = Synthetic {
        pattern,
        message_bits: Normal {
            mean: 768.0,
            sd: 256.0,
        },
        pace: Pace::Interval(Normal {
            mean: cycles(30.0),
            sd: cycles(15.0),
        }),
        warmup: cycles(2e3) as u64,
        measure: cycles(8e3) as u64,
    };
    Experiment::new(clock_hz, seed, Traffic::Synthetic(traffic))
}

/// The time that `packet_bits` take on a link, whatever the switching.
pub fn packet_cycles(network: &Network) -> u64 {
    (network.frame_cycles() * network.packet_bits / network.frame_bits()).into()
}

/// Uniform traffic that keeps every processor sending for `frames` packet times.
pub fn heavy_traffic(network: &Network, frames: u64, seed: u64) -> Experiment {
    let bits = f64::from(network.packet_bits);
    let traffic = Synthetic {
        pattern: Pattern::Uniform,
        message_bits: Normal {
            mean: 2.0 * bits,
            sd: bits,
        },
        pace: Pace::Interval(Normal { mean: 4.0, sd: 4.0 }),
        warmup: 0,
        measure: frames * packet_cycles(network),
    };
    Experiment::new(1e6, seed, Traffic::Synthetic(traffic))
}

/// Messages of one packet, all measured after the first `frames` packet times, for four times that.
pub fn open_loop(network: &Network, pattern: Pattern, load: f64, frames: u64) -> Experiment {
    let traffic = Synthetic {
        pattern,
        message_bits: Normal {
            mean: network.packet_bits.into(),
            sd: 0.0,
        },
        pace: Pace::Load(load),
        warmup: frames * packet_cycles(network),
        measure: 4 * frames * packet_cycles(network),
    };
    Experiment::new(1e6, 1, Traffic::Synthetic(traffic))
}

pub fn run_on(engine: EngineKind, machine: &Machine, experiment: &Experiment) -> Report {
    let mut engine = engine.start(machine.design()).unwrap();
    ocube_sim::run(machine, experiment, engine.as_mut(), &mut ()).unwrap()
}

pub fn run(network: &Network, experiment: &Experiment) -> Report {
    run_on(EngineKind::Lanes, &network.build().unwrap(), experiment)
}

/// The reference first, then Verilator and both sorts of lanes on each instruction set of this processor.
pub fn all_engines(design: &Design) -> Vec<(String, Box<dyn Engine>)> {
    let mut engines = vec![
        (
            "rust-hdl".into(),
            EngineKind::RustHdl.start(design).unwrap(),
        ),
        (
            "verilator".into(),
            EngineKind::Verilator.start(design).unwrap(),
        ),
    ];
    for instructions in InstructionSet::offered() {
        for lanes in [Lanes::Few, Lanes::Many] {
            engines.push((
                format!("{lanes:?} {}", instructions.name()),
                lanes.start(design, instructions, 1),
            ));
        }
    }
    engines
}

/// A fixed seed and `cases` cases, unless `PROPTEST_CASES` asks for a soak.
pub fn seeded(cases: u32) -> Config {
    let soak = std::env::var_os("PROPTEST_CASES").is_some();
    let defaults = Config::default();
    Config {
        cases: if soak { defaults.cases } else { cases },
        rng_seed: RngSeed::Fixed(1982),
        failure_persistence: None,
        max_global_rejects: 100_000,
        ..defaults
    }
}
