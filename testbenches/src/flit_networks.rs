//! Random networks of input-queued routers, for property tests.

use crate::networks::shapes;
use crate::{input_queued, lattice};
use ocube_hw::{
    Allocator, InputQueued, Network, OwnLink, Routing, Terminals, Topology, TurnModel, Waypoint,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use std::sync::Arc;

/// The time to build a router grows with the square of its channels, over all ports and classes.
const MOST_CHANNELS: u32 = 48;
const MOST_NODES: u32 = 64;

pub const ALLOCATORS: [Allocator; 5] = [
    Allocator::SeparableInputFirst,
    Allocator::SeparableOutputFirst,
    Allocator::Islip { iterations: 1 },
    Allocator::Islip { iterations: 3 },
    Allocator::Wavefront,
];

/// Every routing that has a name. Few topologies take them all.
pub fn routings() -> Vec<Routing> {
    let ugal = |waypoint, threshold| Routing::Ugal {
        waypoint,
        threshold,
    };
    vec![
        Routing::Ordered,
        Routing::Minimal,
        Routing::Escape,
        Routing::Adaptive,
        Routing::Turns(TurnModel::WestFirst),
        Routing::Turns(TurnModel::NorthLast),
        Routing::Turns(TurnModel::NegativeFirst),
        Routing::Turns(TurnModel::OddEven),
        Routing::O1Turn,
        Routing::Romm,
        Routing::Valiant(Waypoint::Group),
        Routing::Valiant(Waypoint::Router),
        ugal(Waypoint::Group, 0),
        ugal(Waypoint::Router, 2),
    ]
}

fn sides() -> impl Strategy<Value = Vec<u32>> {
    prop_oneof![3 => vec(1..=5u32, 2), 1 => vec(1..=9u32, 1), 1 => vec(1..=4u32, 3), 1 => vec(1..=2u32, 4)]
}

/// A topology with its number of routers that can have terminals.
fn topologies() -> impl Strategy<Value = (Topology, u32)> {
    let powers = || (2..=4u32, 1..=3u32).prop_map(|(base, power)| (base, base.pow(power)));
    prop_oneof![
        7 => shapes(),
        3 => sides().prop_map(|sides| lattice(&sides, false)),
        2 => sides().prop_map(|sides| lattice(&sides, true)),
        2 => (sides(), 0..=2u32).prop_map(|(sides, span_latency)| {
            let routers = sides.iter().product();
            (Topology::FlattenedButterfly { sides, span_latency }, routers)
        }),
        3 => (1..=4u32, 1..=3u32, 1..=5u32, any::<Index>()).prop_map(|(group_size, global_links, global_latency, absent)| {
            let most = group_size * global_links + 1;
            let groups = most - absent.index(most as usize) as u32;
            (Topology::Dragonfly { group_size, global_links, global_latency }, groups * group_size)
        }),
        2 => powers().prop_map(|(branching, nodes)| (Topology::FatTree { branching }, nodes)),
        1 => powers().prop_map(|(radix, nodes)| (Topology::Fly { radix }, nodes)),
    ]
}

prop_compose! {
    /// A topology with its terminals: so many on each router, in tiles, or anywhere on a graph.
    fn populated()(
        (topology, routers) in topologies(),
        each in select(&[1, 1, 1, 2, 3][..]),
        tile in proptest::option::weighted(0.3, vec(1..=2u32, 4)),
        homes in proptest::option::of(vec(any::<Index>(), 1..10)),
    ) -> Network {
        let (terminals, nodes) = match (&topology, tile, homes) {
            (Topology::Lattice { sides, .. } | Topology::FlattenedButterfly { sides, .. }, Some(tile), _) => {
                let tile = tile[..sides.len()].to_vec();
                let nodes = routers * tile.iter().product::<u32>();
                (Terminals::Tiles(tile), nodes)
            }
            (Topology::Graph { .. }, _, Some(homes)) => {
                let homes = Vec::from_iter(homes.iter().map(|it| it.index(routers as usize) as u32));
                let nodes = homes.len() as u32;
                (Terminals::At(homes), nodes)
            }
            (Topology::Tree { .. } | Topology::FatTree { .. } | Topology::Butterfly { .. } | Topology::Fly { .. }, ..) => {
                (Terminals::Each(1), routers)
            }
            _ => (Terminals::Each(each), routers * each),
        };
        input_queued((topology, nodes), |network, _| network.terminals = terminals)
    }
}

/// Gives one direction of some links between routers a latency and a width of its own.
fn own_links(network: &Network, links: &[(Index, u32, u32)]) -> Vec<OwnLink> {
    let plan = network.plan().unwrap();
    let (fabric, graph) = (plan.fabric(), plan.graph());
    let ends = (graph.nodes()..graph.routers()).flat_map(|router| {
        (0..graph.links(router))
            .filter_map(move |link| Some([router, graph.far_end(router, link)?.router]))
    });
    let ends = Vec::from_iter(ends.filter(|&[_, to]| to >= graph.nodes()));
    let own = |&(link, latency, width): &(Index, u32, u32)| {
        let [from, to] = link.get(&ends).map(|it| it - fabric.first_of_core());
        let width = Some(width).filter(|&it| network.link_width.is_multiple_of(it));
        OwnLink::new(from, to, Some(latency), width)
    };
    links.iter().filter(|_| !ends.is_empty()).map(own).collect()
}

prop_compose! {
    /// Everything but the router and the number of channels.
    fn fabrics()(
        mut network in populated().prop_filter("too large", |it| it.nodes <= MOST_NODES),
        routing in any::<Index>(),
        link_width in select(&[32, 32, 32, 32, 64, 96, 128, 512][..]),
        flits in select(&[1, 1, 2][..]),
        link_latency in select(&[1, 1, 1, 1, 2, 3, 9][..]),
        links in prop_oneof![
            2 => Just(Vec::new()),
            1 => vec((any::<Index>(), 1..=12u32, select(&[32, 16, 8, 64, 512][..])), 1..4),
        ],
        classes in select(&[1, 1, 1, 2][..]),
    ) -> Network {
        // Traffic is measured in packets of this size.
        (network.link_width, network.packet_bits) = (link_width, flits * link_width);
        (network.link_latency, network.classes) = (link_latency, classes);
        network.own_links = own_links(&network, &links);
        let mut fitting = routings();
        fitting.retain(|it| {
            network.routing = it.clone();
            network.plan().is_ok()
        });
        network.routing = routing.get(&fitting).clone();
        network
    }
}

prop_compose! {
    fn routers()(
        buffer_flits in select(&[8, 4, 3, 2, 2, 1, 1, 5, 17][..]),
        allocators in [select(&ALLOCATORS[..]), select(&ALLOCATORS[..])],
        pipeline in any::<[bool; 3]>(),
        traversal_cycles in select(&[1, 1, 1, 2, 4][..]),
        credit_cycles in select(&[0, 0, 1, 3][..]),
        wait_for_tail_credit in proptest::bool::weighted(0.25),
        interleave in proptest::bool::weighted(0.3),
    ) -> InputQueued {
        let mut router = InputQueued::default();
        [router.switch_allocator, router.channel_allocator] = allocators;
        [router.look_ahead, router.speculation, router.bypass] = pipeline;
        (router.traversal_cycles, router.credit_cycles) = (traversal_cycles, credit_cycles);
        (router.buffer_flits, router.interleave) = (buffer_flits, interleave);
        router.wait_for_tail_credit = wait_for_tail_credit;
        router
    }
}

/// With so many more virtual channels than the routing needs, or fewer, but from 1 to 16.
pub fn with_spare_channels(spare: impl Strategy<Value = i32>) -> impl Strategy<Value = Network> {
    let joined = |(mut network, mut router, spare, speedup): (Network, InputQueued, i32, Index)| {
        let plan = network.plan().unwrap();
        let channels = plan
            .needed_channels()
            .saturating_add_signed(spare)
            .clamp(1, 16);
        let speedups = Vec::from_iter((1..=4).filter(|&it| channels.is_multiple_of(it)));
        router.input_speedup = *speedup.get(&speedups);
        network.virtual_channels = Some(channels);
        network.router = Some(Arc::new(router));
        (plan.graph().switch_links() * network.classes * channels <= MOST_CHANNELS)
            .then_some(network)
    };
    (fabrics(), routers(), spare, any::<Index>()).prop_filter_map("too many channels", joined)
}

pub fn flit_networks() -> impl Strategy<Value = Network> {
    with_spare_channels(prop_oneof![8 => Just(0), 8 => 1..=3, 2 => 4..=15, 1 => Just(-1)])
}
