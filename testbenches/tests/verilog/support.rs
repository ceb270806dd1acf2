//! Cubes of a few sizes.

use ocube_hw::{Machine, Network, Routing};
pub use ocube_testbenches::Folder;

pub fn machine(nodes: u32, routing: Routing, link_width: u32, queue: u32) -> Machine {
    let mut network = Network::default();
    (network.nodes, network.routing) = (nodes, routing);
    (network.link_width, network.queue) = (link_width, queue);
    network.build().unwrap()
}

/// The machine that tests use unless they need another, so that they share its Verilator build.
pub fn small_machine() -> Machine {
    machine(3, Routing::Ordered, 32, 1)
}
