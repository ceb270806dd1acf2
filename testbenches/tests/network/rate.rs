//! Packets follow each other without a gap, and where they cannot the ceiling is the one stated.

use ocube_hw::{Ceiling, Network, Switching, Topology};
use ocube_sim::{Experiment, Normal, Pace, Pattern, Synthetic, Traffic};
use ocube_testbenches::{network, packet_cycles, run, scube};

const SWITCHINGS: [Switching; 3] = [
    Switching::StoreForward,
    Switching::CutThrough,
    Switching::Wormhole,
];
const WIDTHS: [u32; 6] = [1, 2, 4, 8, 16, 32];
const SIZES: [u32; 5] = [32, 64, 96, 256, 1024];

/// The window's two ends each cut a packet, which is 0.5% of this many.
const PACKETS: u64 = 400;

/// What each node gets through when it always has a packet to send.
fn throughput(network: &Network, pattern: Pattern) -> f64 {
    let exactly = |mean: u32| Normal {
        mean: mean.into(),
        sd: 0.0,
    };
    let traffic = Synthetic {
        pattern,
        message_bits: exactly(network.packet_bits),
        pace: Pace::Interval(exactly(0)),
        warmup: 20 * packet_cycles(network) + 100,
        measure: PACKETS * (packet_cycles(network) + 16),
    };
    let report = run(
        network,
        &Experiment::new(1e6, 1, Traffic::Synthetic(traffic)),
    );
    report.throughput.unwrap()
}

fn pair(switching: Switching, link_width: u32, packet_bits: u32) -> Network {
    network(|it| {
        (it.nodes, it.switching) = (2, switching);
        (it.link_width, it.packet_bits) = (link_width, packet_bits);
    })
}

fn ceiling(network: &Network) -> Option<Ceiling> {
    let words = f64::from(network.packet_bits / 32);
    network
        .plan()
        .unwrap()
        .router()
        .ceiling(network.link_width, Some(words))
}

/// With each buffer that is too short deepened as its ceiling advises.
fn deepened(mut network: Network) -> Network {
    while let Some((key, advised)) = ceiling(&network).and_then(|it| it.cure) {
        let depth = match key {
            "input_buffer" => &mut network.input_buffer,
            "queue" => &mut network.queue,
            "queue_words" => &mut network.queue_words,
            _ => panic!("{key} is no buffer"),
        };
        assert!(advised > *depth);
        *depth = advised;
    }
    network
}

/// Every pair of a switching and a width, of a switching and a size, and of a width and a size.
fn pairwise() -> impl Iterator<Item = Network> {
    (0..WIDTHS.len()).flat_map(|width| {
        (0..SIZES.len()).map(move |size| {
            let switching = SWITCHINGS[(width + size) % SWITCHINGS.len()];
            pair(switching, WIDTHS[width], SIZES[size])
        })
    })
}

#[test]
fn two_nodes_fill_their_link() {
    let widest = SWITCHINGS.map(|switching| SIZES.map(|bits| pair(switching, 32, bits)));
    for network in pairwise().chain(widest.into_iter().flatten()).map(deepened) {
        let rate = throughput(&network, Pattern::Uniform);
        assert!((rate - 1.0).abs() < 0.01, "{rate} on {network:?}");
    }
}

#[test]
fn the_default_buffers_suffice_for_the_default_packet_and_for_worms() {
    for width in WIDTHS {
        let worms = SIZES.map(|bits| pair(Switching::Wormhole, width, bits));
        let defaults = SWITCHINGS.map(|switching| pair(switching, width, 256));
        for network in worms.into_iter().chain(defaults) {
            assert_eq!(ceiling(&network), None, "{network:?}");
        }
    }
}

#[test]
fn neighbours_on_a_torus_fill_every_link_that_they_use() {
    for mut network in pairwise().filter(|it| it.link_width >= 16 || it.packet_bits == 32) {
        (network.topology, network.nodes) = (Topology::Torus { shape: None }, 9);
        let rate = throughput(&deepened(network.clone()), Pattern::Neighbor);
        assert!((rate - 1.0).abs() < 0.01, "{rate} on {network:?}");
    }
}

#[test]
fn two_flows_keep_a_shared_link_busy() {
    for mut network in pairwise().filter(|it| it.link_width >= 16) {
        let shape = Some([4, 1]);
        (network.topology, network.nodes) = (Topology::Mesh { shape }, 4);
        let busy = 2.0 * throughput(&deepened(network.clone()), Pattern::BitComplement);
        assert!((busy - 1.0).abs() < 0.01, "{busy} on {network:?}");
    }
}

#[test]
fn a_port_carries_a_word_in_every_cycle_whatever_the_links() {
    for (width, bits, source_queue) in [(32, 32, 0), (32, 256, 3), (8, 32, 1), (4, 64, 0)] {
        let mut alone = pair(Switching::StoreForward, width, bits);
        (alone.nodes, alone.source_queue) = (1, source_queue);
        let words = throughput(&alone, Pattern::Uniform) * f64::from(width) / 32.0;
        assert!((words - 1.0).abs() < 0.01, "{words} on {alone:?}");
    }
}

#[test]
fn a_setting_that_cannot_fill_a_link_reaches_the_ceiling_that_it_states() {
    let changes: [fn(&mut Network); 6] = [
        |_| {},
        |it| (it.input_buffer, it.queue_words) = (1, 1),
        |it| (it.queue, it.queue_words) = (1, 2),
        |it| it.ram_width = it.link_width.max(16),
        |it| (it.ram_width, it.input_buffer, it.queue_words) = (it.link_width.max(16), 1, 2),
        |it| (it.ram_width, it.queue, it.queue_words) = (it.link_width.max(16), 1, 1),
    ];
    let mut networks = Vec::new();
    for (width, bits) in [(32, 32), (32, 256), (16, 64), (4, 32)] {
        networks.push(scube(|it| {
            (it.nodes, it.link_width, it.packet_bits) = (2, width, bits)
        }));
        for (switching, change) in SWITCHINGS.iter().flat_map(|&it| changes.map(|c| (it, c))) {
            networks.push(pair(switching, width, bits));
            change(networks.last_mut().unwrap());
        }
    }
    let misses = networks.iter().filter_map(|network| {
        let ceiling = ceiling(network);
        let stated = ceiling.as_ref().map_or(1.0, |it| it.share);
        let rate = throughput(network, Pattern::Uniform);
        ((rate / stated - 1.0).abs() > 0.02).then(|| format!("{rate}, {ceiling:?}, {network:?}"))
    });
    assert_eq!(misses.collect::<Vec<_>>().join("\n"), "");
}
