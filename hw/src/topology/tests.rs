//! Every closed form against a plain search of the links.

use super::*;

fn samples() -> impl Iterator<Item = (String, Arc<dyn Graph>)> {
    (1..=37u32).flat_map(|nodes| {
        let shapes = (1..=nodes)
            .filter(move |columns| nodes % columns == 0)
            .map(move |columns| Some([columns, nodes / columns]));
        let edges = (1..nodes)
            .flat_map(|node| [[node, node / 3], [node, node * 7 % 11 % node]])
            .collect();
        let others = [
            Topology::Cube,
            Topology::Tree { branching: 2 },
            Topology::Tree { branching: 5 },
            Topology::Ring { chord: None },
            Topology::Ring { chord: Some(0) },
            Topology::Butterfly { radix: 2 },
            Topology::Butterfly { radix: 3 },
            Topology::Graph { edges },
        ];
        let grids = shapes.flat_map(|shape| [Topology::Torus { shape }, Topology::Mesh { shape }]);
        let sides = || match nodes {
            _ if nodes % 6 == 0 => vec![2, 3, nodes / 6],
            _ if nodes % 4 == 0 => vec![nodes / 4, 1, 4],
            _ => vec![nodes],
        };
        let sized = [
            Topology::Lattice {
                sides: sides(),
                wraps: false,
            },
            Topology::Lattice {
                sides: sides(),
                wraps: true,
            },
            Topology::FlattenedButterfly {
                sides: sides(),
                span_latency: 0,
            },
            Topology::FatTree { branching: 2 },
            Topology::FatTree { branching: 3 },
            Topology::Fly { radix: 3 },
            // With one global link a router, no path over two of them is shorter.
            Topology::Dragonfly {
                group_size: 5,
                global_links: 1,
                global_latency: 1,
            },
        ];
        let sized = sized.into_iter().filter(move |it| it.graph(nodes).is_ok());
        grids.chain(others).chain(sized).map(move |topology| {
            (
                format!("{nodes} nodes, {topology:?}"),
                topology.graph(nodes).unwrap(),
            )
        })
    })
}

fn search(graph: &dyn Graph, from: u32) -> Vec<u32> {
    let mut distances = vec![u32::MAX; graph.routers() as usize];
    let mut frontier = std::collections::VecDeque::from([(from, 0)]);
    while let Some((router, distance)) = frontier.pop_front() {
        if distances[router as usize] == u32::MAX {
            distances[router as usize] = distance;
            let ends = (0..graph.links(router)).filter_map(|link| graph.far_end(router, link));
            frontier.extend(ends.map(|end| (end.router, distance + 1)));
        }
    }
    distances.truncate(graph.nodes() as usize);
    distances
}

#[test]
fn distances_and_ranks_match_a_search() {
    for (name, graph) in samples() {
        for node in 0..graph.nodes() {
            let searched = search(&*graph, node);
            let computed: Vec<_> = (0..graph.nodes())
                .map(|other| graph.distance(node, other))
                .collect();
            assert_eq!(computed, searched, "{name}");
            assert!(
                searched
                    .iter()
                    .all(|&distance| distance <= graph.diameter()),
                "{name}"
            );
            for distance in 0..=graph.diameter() {
                let mut ranked: Vec<_> = (0..graph.count_at(node, distance))
                    .map(|rank| graph.nth_at(node, distance, rank))
                    .collect();
                ranked.sort_unstable();
                let expected: Vec<_> = (0..graph.nodes())
                    .filter(|&other| searched[other as usize] == distance)
                    .collect();
                assert_eq!(ranked, expected, "{name}, node {node}, distance {distance}");
            }
        }
    }
}

#[test]
fn ordered_paths_arrive_by_the_turns_that_are_built() {
    for (name, graph) in samples() {
        for (source, destination) in (0..graph.nodes())
            .flat_map(|source| (0..graph.nodes()).map(move |destination| (source, destination)))
        {
            let (mut router, mut turns, mut hops) = (source, u128::MAX, 0);
            while router != destination {
                let link = graph.ordered(router, destination).link;
                let end = graph.far_end(router, link).expect(&name);
                assert!(turns >> link & 1 == 1 && hops < graph.routers(), "{name}");
                (router, turns, hops) = (
                    end.router,
                    graph.ordered_turns(end.router, end.link),
                    hops + 1,
                );
            }
            let may_be_longer = name.contains("Ring") || name.contains("Graph");
            assert!(
                may_be_longer || hops == graph.distance(source, destination),
                "{name}"
            );
        }
    }
}

#[test]
fn the_largest_machines_count_without_overflow() {
    let cube = Topology::Cube.graph(65_536).unwrap();
    assert_eq!(cube.count_at(12_345, 8), 12_870);
    assert_eq!(cube.nth_at(12_345, 16, 0), 12_345 ^ 0xffff);
    let tree = Topology::Tree { branching: 127 }.graph(65_536).unwrap();
    assert_eq!(tree.count_at(0, 6), 65_536 - 127 * 127);
    assert_eq!(tree.bound(tree.routers() - 1, 127), 65_536);
}
