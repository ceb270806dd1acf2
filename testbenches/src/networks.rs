//! Random networks and traffic for property tests.

use crate::network;
use ocube_hw::{Network, Priority, Routing, Switching, Topology};
use ocube_sim::{Experiment, Normal, Pace, Pattern, Stall, Synthetic, Traffic};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

/// A topology with its number of nodes, awkward numbers included.
pub fn shapes() -> impl Strategy<Value = (Topology, u32)> {
    let sizes = || select(&[1u32, 2, 3, 4, 5, 6, 7, 8, 9, 11, 13, 16, 17, 24][..]);
    let grid = |topology: fn(Option<[u32; 2]>) -> Topology| {
        [1..=6u32, 1..=5].prop_map(move |shape| (topology(Some(shape)), shape[0] * shape[1]))
    };
    prop_oneof![
        sizes().prop_map(|nodes| (Topology::Cube, nodes)),
        (2..=5u32, sizes()).prop_map(|(branching, nodes)| (Topology::Tree { branching }, nodes)),
        (any::<Option<Index>>(), sizes()).prop_map(|(chord, nodes)| {
            let chord = chord.map(|chord| chord.index(nodes.div_ceil(2) as usize) as u32);
            (
                Topology::Ring {
                    chord: chord.map(|chord| if chord < 2 { 0 } else { chord }),
                },
                nodes,
            )
        }),
        grid(|shape| Topology::Torus { shape }),
        grid(|shape| Topology::Mesh { shape }),
        (2..=4u32, sizes()).prop_map(|(radix, nodes)| (Topology::Butterfly { radix }, nodes)),
        (vec(any::<Index>(), 0..12), vec(any::<[Index; 2]>(), 0..8)).prop_map(graph),
    ]
}

/// A tree in which each node hangs from an earlier one, and some further edges.
fn graph((parents, further): (Vec<Index>, Vec<[Index; 2]>)) -> (Topology, u32) {
    let nodes = parents.len() + 1;
    let tree = (1..)
        .zip(parents)
        .map(|(node, parent)| [node, parent.index(node)]);
    let further = further
        .into_iter()
        .map(|ends| ends.map(|end| end.index(nodes)));
    let edges = tree
        .chain(further)
        .filter(|[a, b]| a != b)
        .map(|ends| ends.map(|end| end as u32));
    (
        Topology::Graph {
            edges: edges.collect(),
        },
        nodes as u32,
    )
}

prop_compose! {
    /// Buffers, widths and classes, on the default topology.
    fn sizes()(
        link_width in select(&[32, 16, 8, 4, 2, 1][..]),
        payload_words in select(&[1, 2, 3, 8][..]),
        queue in select(&[1, 2, 4, 16][..]),
        input_buffer in 1..=3u32,
        queue_words in select(&[1, 2, 3, 7, 16][..]),
        source_queue in select(&[0, 1, 4][..]),
        classes in select(&[1, 1, 2][..]),
        ram_width in select(&[32, 32, 16][..]),
    ) -> Network {
        network(|network| {
            (network.link_width, network.packet_bits, network.classes) =
                (link_width, 32 * payload_words, classes);
            (network.queue, network.input_buffer) = (queue, input_buffer);
            (network.queue_words, network.source_queue) = (queue_words, source_queue);
            network.ram_width = link_width.max(ram_width);
        })
    }
}

prop_compose! {
    pub fn packet_networks()(
        mut network in sizes(),
        shape in shapes(),
        routing in select(vec![Routing::Ordered, Routing::Adaptive, Routing::Escape]),
        switching in select(&[Switching::StoreForward, Switching::CutThrough, Switching::Wormhole][..]),
        channels in prop_oneof![
            8 => Just(None),
            6 => (1..=4u32).prop_map(Some),
            1 => (5..=8u32).prop_map(Some),
        ],
    ) -> Network {
        (network.topology, network.nodes) = shape;
        (network.routing, network.switching, network.virtual_channels) =
            (routing, switching, channels);
        network
    }
}

prop_compose! {
    pub fn circuit_networks()(
        mut network in sizes(),
        nodes in 1..=20u32,
        routing in select(vec![Routing::Adaptive, Routing::Ordered]),
        priority in select(&[Priority::Length, Priority::Age][..]),
    ) -> Network {
        (network.nodes, network.routing) = (nodes, routing);
        (network.switching, network.priority) = (Switching::Circuit, priority);
        network
    }
}

pub fn networks() -> impl Strategy<Value = Network> {
    prop_oneof![5 => packet_networks(), 1 => circuit_networks()]
}

/// Not all of them fit every network.
pub fn patterns() -> impl Strategy<Value = Pattern> {
    select(vec![
        Pattern::Uniform,
        Pattern::Tornado,
        Pattern::Locality { alpha: 3.0 },
        Pattern::Hotspot {
            nodes: vec![0],
            share: 0.5,
        },
        Pattern::BitComplement,
        Pattern::Transpose,
    ])
}

/// Traffic that can be fitted to any network.
#[derive(Clone, Debug)]
pub struct Load {
    pattern: Pattern,
    mean_packets: f64,
    open_loop: Option<f64>,
    /// The packet times for which messages are created.
    frames: u64,
    stalls: Option<f64>,
    seed: u64,
}

prop_compose! {
    pub fn loads(frames: u64)(
        pattern in patterns(),
        mean_packets in 1..=4u8,
        open_loop in proptest::option::weighted(0.3, 0.1..1.0),
        stalls in proptest::option::weighted(0.4, 0.0..0.9),
        seed in 0..1000u64,
    ) -> Load {
        Load {
            pattern,
            mean_packets: mean_packets.into(),
            open_loop,
            frames,
            stalls,
            seed,
        }
    }
}

impl Load {
    /// A pattern that does not fit becomes uniform, and two classes bring replies.
    pub fn on(&self, network: &Network) -> Experiment {
        let fits = self.pattern.misfit(&network.plan().unwrap()).is_none();
        let bits = self.mean_packets * f64::from(network.packet_bits);
        let traffic = Synthetic {
            pattern: if fits {
                self.pattern.clone()
            } else {
                Pattern::Uniform
            },
            message_bits: Normal {
                mean: bits,
                sd: bits / 3.0,
            },
            pace: self
                .open_loop
                .map_or(Pace::Interval(Normal { mean: 2.0, sd: 2.0 }), Pace::Load),
            warmup: 0,
            measure: self.frames * crate::packet_cycles(network),
        };
        let mut experiment = Experiment::new(1e6, self.seed, Traffic::Synthetic(traffic));
        experiment.stall = self.stalls.map(|fraction| Stall {
            nodes: None,
            fraction,
            from: 0,
        });
        experiment.reply_bits = (network.classes == 2).then_some(48);
        experiment
    }
}
