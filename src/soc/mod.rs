//! What an SoC needs beside the machine: a top module with each node's own ports, clock crossings,
//! and a bench for that module.

mod bench;
mod buses;
mod node;
mod top;

use ocube_gen::{File, GENERATED};
use ocube_hw::Machine;
use ocube_hw::axi::Axi;

/// A top module has up to a hundred ports for each node, and tools take minutes over more.
pub const MOST_NODES: usize = 1024;

const CROSSING_MODULES: [(&str, &str); 3] = [
    ("synchronizer", include_str!("synchronizer.v.in")),
    ("crossing_reset", include_str!("crossing_reset.v.in")),
    ("crossing_fifo", include_str!("crossing_fifo.v.in")),
];

pub struct Soc {
    pub top: String,
    /// The top module is the last.
    pub modules: Vec<File>,
    /// Shows how to instantiate it.
    pub template: File,
    /// With its Makefile.
    pub bench: Vec<File>,
}

impl Soc {
    /// `inner` is the machine's own top module. `None` if too many nodes have ports.
    pub fn new(machine: &Machine, axi: Option<&Axi>, prefix: &str, inner: &str) -> Option<Self> {
        let ports = machine.soc_ports();
        if ports.iter().any(|it| it.instances.len() > MOST_NODES) {
            return None;
        }
        let top = top::Top::new(machine, prefix, inner);
        let crosses_clocks = ports.iter().any(|it| it.crosses_clocks);
        let crossings = CROSSING_MODULES.iter().filter(|_| crosses_clocks);
        let crossings = crossings.map(|(name, template)| File {
            path: format!("{prefix}_{name}.v").into(),
            text: (template.replace("@GENERATED@", GENERATED)).replace("@PREFIX@", prefix),
        });
        Some(Self {
            modules: crossings.chain([top.file()]).collect(),
            template: top.template(),
            bench: bench::file(machine, axi, &top, inner)
                .map_or(Vec::new(), |bench| vec![bench, ocube_sim::bench_makefile()]),
            top: top.name,
        })
    }
}
