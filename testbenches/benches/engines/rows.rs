//! The machines that are timed, each with its traffic.

use crate::mesh::Mesh;
use ocube::{Diagnostic, Draft, Parts};
use ocube_hw::Machine;
use ocube_sim::Experiment;
use std::ops::Range;

pub struct Row {
    pub preset: &'static str,
    pub nodes: u32,
    /// The cycles that are timed.
    pub window: Range<u64>,
    /// The engines take turns, and the fastest run of each is shown.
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

const LOADS: &str = concat!(
    "traffic.file=",
    env!("CARGO_MANIFEST_DIR"),
    "/../examples/star-t/latency.c"
);
const PRODUCTS: &str = concat!(
    "traffic.file=",
    env!("CARGO_MANIFEST_DIR"),
    "/benches/engines/products.dfg"
);

const SHARING: &str = concat!(
    "traffic.file=",
    env!("CARGO_MANIFEST_DIR"),
    "/../examples/cluster/bench.c"
);

/// From this size on, two threads are timed too. At this size, that is all.
pub const THREADED: u32 = 4096;

/// The thesis's traffic settles within 2,000 cycles, and the firmware boots in 60,000 if it has few
/// objects to make.
pub const ROWS: &[Row] = &[
    row("ecube", 2, 5000..400_000, 5),
    row("ecube", 4, 5000..300_000, 5),
    row("ecube", 16, 5000..100_000, 5),
    row("ecube", 64, 5000..40_000, 5),
    row("ecube", 1024, 3000..8000, 3),
    row("ecube", THREADED, 2000..5000, 11),
    row("ecube", 65_536, 1900..2100, 1),
    row("scube", 4, 5000..200_000, 3),
    row("scube", 1024, 3000..7000, 3),
    row("objects", 1, 100_000..1_000_000, 3),
    row("objects", 16, 50_000..330_000, 2),
    row("computer", 1, 500_000..1_500_000, 3),
    row("computer", 4, 500_000..1_000_000, 2),
    row("computer", 256, 70_000..90_000, 1),
    row("busy", 4, 2000..100_000, 3),
    row("busy", 64, 2000..10_000, 5),
    row("busy", 1024, 500..2500, 3),
    row("mesh", 4, 2000..50_000, 3),
    row("mesh", 64, 2000..8000, 5),
    row("mesh", 1024, 500..2000, 2),
    row("worms", 64, 2000..8000, 5),
    row("worms", 1024, 500..2000, 2),
    row("tile", 1, 2000..500_000, 3),
    row("tile", 4, 2000..200_000, 3),
    row("tile", 64, 2000..20_000, 3),
    row("tile", 1024, 2000..6000, 3),
    row("star-t", 64, 5000..35_000, 3),
    row("monsoon", 64, 30_000..50_000, 3),
    row("cluster", 1, 20_000..300_000, 3),
    row("cluster", 16, 20_000..50_000, 3),
];

impl Row {
    /// A machine's file. It must keep busy for the window.
    pub fn of_file(path: String, nodes: u32) -> Self {
        let cycles = 4_000_000 / u64::from(nodes.max(8));
        row(path.leak(), nodes, 2000..2000 + cycles, 3)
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
        let load = || {
            let sized = self
                .draft()?
                .set(&format!("network.nodes={}", self.nodes))?;
            let config = sized.finish()?;
            Ok((config.build()?, config.experiment().clone()))
        };
        load().unwrap_or_else(|error: Diagnostic| panic!("{error}"))
    }

    fn draft(&self) -> Result<Draft, Diagnostic> {
        let parts = Parts::built_in();
        let (preset, keys): (_, &[&str]) = match (self.preset, self.nodes) {
            ("tile", _) => return parts.file(TILE),
            (path, _) if path.ends_with(".yaml") => return parts.file(path),
            ("busy", ..=64) => return parts.text(&busy_mesh(4, 0.3)),
            ("busy", _) => return parts.text(&busy_mesh(2, 0.07)),
            // Making objects is most of a boot.
            ("computer", 256) => ("computer", &["objects.per_node=8"]),
            (preset @ ("computer" | "objects"), _) => (preset, &["run.collections=1000"]),
            ("star-t", _) => ("star-t", &[LOADS, "traffic.arguments=8 100000"]),
            ("monsoon", _) => ("monsoon", &[PRODUCTS, "traffic.arguments=64"]),
            ("cluster", _) => ("cluster", &[SHARING]),
            (preset, _) => (preset, &["run.warmup=0ms", "run.measure=1000ms"]),
        };
        (keys.iter()).try_fold(parts.preset(preset)?, |draft, key| draft.set(key))
    }
}

/// Of output-queued routers.
fn busy_mesh(channels: u32, load: f64) -> String {
    format!(
        "network: {{topology: mesh, switching: wormhole, link_width: 32, virtual_channels: {channels}}}\n\
         traffic: {{pattern: uniform, message_bits: 256, load: {load}}}\n\
         run: {{warmup: 0 cycles, measure: 1000000 cycles}}"
    )
}
