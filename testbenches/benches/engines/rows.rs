//! The machines that are timed, each with its traffic.

use crate::mesh::Mesh;
use ocube_hw::{Collector, Machine, Network, NodeKind};
use ocube_sim::{Experiment, Length, Normal, Objects, Pattern, Traffic};
use ocube_testbenches::{network, scube, thesis_traffic};
use std::ops::Range;

pub struct Row {
    pub preset: &'static str,
    pub nodes: u32,
    /// The cycles that are timed.
    pub window: Range<u64>,
    /// The engines take turns, and the fastest run of each counts.
    pub rounds: u32,
}

const fn row(preset: &'static str, nodes: u32, window: Range<u64>, rounds: u32) -> Row {
    Row {
        preset,
        nodes,
        window,
        rounds,
    }
}

const TILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/engines/tile.yaml");

/// From this size on, two threads are timed too. At this size, that is all.
pub const THREADED: u32 = 4096;

/// The thesis's traffic settles within 2,000 cycles, and the firmware boots in 60,000.
pub const ROWS: &[Row] = &[
    row("ecube", 64, 5000..80_000, 5),
    row("ecube", 1024, 3000..11_000, 3),
    row("ecube", THREADED, 2000..5000, 10),
    row("ecube", 65_536, 1900..2100, 1),
    row("scube", 1024, 3000..7000, 3),
    row("computer", 256, 70_000..90_000, 1),
    row("mesh", 64, 2000..8000, 5),
    row("mesh", 1024, 500..2000, 2),
    row("worms", 64, 2000..8000, 5),
    row("worms", 1024, 500..2000, 2),
    row("tile", 64, 2000..20_000, 3),
    row("tile", 1024, 2000..6000, 3),
];

impl Row {
    /// A machine's file, at 1,024 nodes. It must keep busy for the window.
    pub fn of_file(path: String) -> Self {
        row(path.leak(), 1024, 2000..6000, 3)
    }

    pub fn name(&self) -> String {
        format!("{}-{}", self.preset, self.nodes)
    }

    /// `mesh` has packets of one flit, and `worms` of eight.
    pub fn mesh(&self) -> Option<Mesh> {
        let packet_flits = match self.preset {
            "mesh" => 1,
            "worms" => 8,
            _ => return None,
        };
        Some(Mesh {
            side: self.nodes.isqrt(),
            packet_flits,
        })
    }

    pub fn build(&self) -> (Machine, Experiment) {
        if let Some(mesh) = self.mesh() {
            return mesh.build();
        }
        let size = |network: &mut Network| network.nodes = self.nodes;
        let network = match self.preset {
            "tile" => return from_file(TILE, self.nodes),
            path if path.ends_with(".yaml") => return from_file(path, self.nodes),
            "computer" => return computer(network(size)),
            "scube" => scube(size),
            _ => network(size),
        };
        let experiment = thesis_traffic(&network, Pattern::Locality { alpha: 8.0 }, 1);
        (network.build().unwrap(), experiment)
    }
}

fn from_file(path: &str, nodes: u32) -> (Machine, Experiment) {
    let load = || {
        let draft = ocube::Parts::built_in().file(path)?;
        let config = draft.set(&format!("network.nodes={nodes}"))?.finish()?;
        Ok((config.build()?, config.experiment().clone()))
    };
    load().unwrap_or_else(|error: ocube::Diagnostic| panic!("{error}"))
}

/// The preset, but with few objects on a node, since making them is most of a boot.
fn computer(mut network: Network) -> (Machine, Experiment) {
    (network.classes, network.collector) = (2, Some(Collector::new(50_000)));
    let mut objects = Objects::default();
    (objects.per_node, objects.length) = (8, Length::Collections(u32::MAX));
    objects.slice = Normal {
        mean: 41_750.0,
        sd: 20_000.0,
    };
    let processor = ocube_sim::firmware(&network.plan().unwrap(), &objects, 1, 256 << 10);
    network.node = NodeKind::Processor(processor.unwrap());
    let experiment = Experiment::new(25e6, 1, Traffic::Objects(objects));
    (network.build().unwrap(), experiment)
}
