//! Small networks that between them have every topology, routing, switching and priority.

use ocube_hw::{Collector, Machine, Network, Priority, Routing, Switching, Topology};
use ocube_testbenches::network;

fn shaped(topology: Topology, nodes: u32, change: impl FnOnce(&mut Network)) -> Machine {
    let network = network(|it| {
        (it.topology, it.nodes, it.link_width) = (topology, nodes, 8);
        change(it);
    });
    network.build().unwrap()
}

pub fn scube() -> Machine {
    shaped(Topology::Cube, 8, |it| {
        (it.switching, it.routing) = (Switching::Circuit, Routing::Adaptive);
        it.link_width = 1;
    })
}

pub fn scube_by_age_with_replies() -> Machine {
    shaped(Topology::Cube, 3, |it| {
        (it.switching, it.priority) = (Switching::Circuit, Priority::Age);
        (it.classes, it.link_width) = (2, 32);
    })
}

/// It is not full, so some links of its switches lead nowhere.
pub fn tree() -> Machine {
    shaped(Topology::Tree { branching: 4 }, 6, |_| {})
}

/// The signal tree's kinds come after those of both nodes and switches.
pub fn tree_with_collector() -> Machine {
    shaped(Topology::Tree { branching: 4 }, 6, |it| {
        it.collector = Some(Collector::new(20));
    })
}

pub fn ring() -> Machine {
    shaped(Topology::Ring { chord: None }, 8, |it| {
        it.routing = Routing::Adaptive;
    })
}

pub fn array() -> Machine {
    shaped(Topology::Torus { shape: None }, 9, |it| {
        it.routing = Routing::Adaptive;
    })
}

pub fn wormhole_mesh_with_escapes() -> Machine {
    shaped(
        Topology::Mesh {
            shape: Some([3, 2]),
        },
        6,
        |it| {
            (it.switching, it.routing) = (Switching::Wormhole, Routing::Escape);
            it.queue_words = 3;
        },
    )
}

pub fn cut_through_butterfly_with_replies() -> Machine {
    shaped(Topology::Butterfly { radix: 2 }, 3, |it| {
        (it.switching, it.classes) = (Switching::CutThrough, 2);
    })
}

pub fn graph_with_tables() -> Machine {
    let edges = vec![[0, 1], [1, 2], [2, 3], [3, 4], [4, 0], [1, 5]];
    shaped(Topology::Graph { edges }, 6, |it| it.queue = 1)
}

/// Four links of eight channels and the processor's port need masks of two words.
pub fn switch_of_thirty_three_ports() -> Machine {
    let edges = vec![[0, 1], [0, 2], [0, 3], [0, 4]];
    shaped(Topology::Graph { edges }, 5, |it| {
        (it.virtual_channels, it.link_width) = (Some(8), 32);
    })
}

/// Makes a module of tests, one for each network, that give it to `$check`.
macro_rules! test_every_network {
    ($module:ident, $check:ident) => {
        crate::networks::test_every_network!(
            $module, $check: scube, scube_by_age_with_replies, tree, ring, array,
            wormhole_mesh_with_escapes, cut_through_butterfly_with_replies, graph_with_tables,
            switch_of_thirty_three_ports, tree_with_collector
        );
    };
    ($module:ident, $check:ident: $($network:ident),*) => {
        mod $module {$(
            #[test]
            fn $network() {
                super::$check(&crate::networks::$network());
            }
        )*}
    };
}
pub(crate) use test_every_network;
