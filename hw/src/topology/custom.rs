//! Checks a user's graph, so that the rest can trust it as it trusts the built-in ones.

use super::{End, Graph, MAX_TABLE_NODES};
use crate::Error;
use crate::error::require;
use std::collections::{HashSet, VecDeque};

pub(super) fn validate(graph: &dyn Graph, nodes: u32) -> Result<(), Error> {
    let terminals = (0..graph.nodes()).fold(0, |all, it| graph.terminals(it).saturating_add(all));
    let built = format!("the {terminals} of the topology's graph");
    require(nodes == terminals, "nodes", nodes, built)?;
    let most = format!("at most {MAX_TABLE_NODES} with a routing table");
    require(nodes <= MAX_TABLE_NODES, "nodes", nodes, most)?;
    let mut taken = HashSet::new();
    for router in 0..graph.routers() {
        let refuse = |problem: String| Error::Edges {
            edge: None,
            problem: format!("{} {problem}", graph.name(router)),
        };
        let terminals = graph.terminals(router);
        if router >= graph.nodes() && terminals > 0 {
            return Err(refuse(format!(
                "has {terminals} terminals, but a switch has none"
            )));
        }
        for link in 0..graph.links(router) {
            let Some(End {
                router: far,
                link: far_link,
            }) = graph.far_end(router, link)
            else {
                continue;
            };
            let problem = if far >= graph.routers() || far_link >= graph.links(far) {
                format!("leads to link {far_link} of router {far}, which does not exist")
            } else if !taken.insert((far, far_link)) {
                format!(
                    "leads to link {far_link} of {}, as another does",
                    graph.name(far)
                )
            } else {
                continue;
            };
            return Err(refuse(format!("has a link {link} that {problem}")));
        }
    }
    validate_paths(graph)
}

/// Figures are reckoned from the distances, so a wrong one would go unnoticed.
fn validate_paths(graph: &dyn Graph) -> Result<(), Error> {
    let refuse = |problem| {
        Err(Error::Edges {
            edge: None,
            problem,
        })
    };
    let far_routers = |router| {
        (0..graph.links(router)).filter_map(move |link| Some(graph.far_end(router, link)?.router))
    };
    let neighbours: Vec<Vec<u32>> = (0..graph.routers())
        .map(|it| far_routers(it).collect())
        .collect();
    let diameter = graph.diameter();
    for from in 0..graph.nodes() {
        let (mut hops, mut frontier) = (vec![None; neighbours.len()], VecDeque::from([(from, 0)]));
        hops[from as usize] = Some(0);
        while let Some((router, distance)) = frontier.pop_front() {
            for &next in &neighbours[router as usize] {
                if hops[next as usize].is_none() {
                    hops[next as usize] = Some(distance + 1);
                    frontier.push_back((next, distance + 1));
                }
            }
        }
        for to in 0..graph.nodes() {
            let Some(hops) = hops[to as usize] else {
                return refuse(format!("no path leads from node {from} to node {to}"));
            };
            let stated = graph.distance(from, to);
            if stated != hops || hops > diameter {
                return refuse(format!(
                    "the shortest path from node {from} to node {to} has {hops} links, but the \
                     graph gives a `distance` of {stated} and a `diameter` of {diameter}"
                ));
            }
        }
        for router in (0..graph.routers()).filter(|&router| router != from) {
            let link = graph.ordered(router, from).link;
            if link >= graph.links(router) || graph.far_end(router, link).is_none() {
                let name = graph.name(router);
                return refuse(format!(
                    "the `ordered` path from {name} to node {from} takes link {link}, which is not there"
                ));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::topology::Step;

    /// Two nodes, where node 0's link is as the fields say.
    struct Pair {
        far_end: End,
        terminals: u32,
        distance: u32,
        ordered: u32,
    }

    impl Graph for Pair {
        fn nodes(&self) -> u32 {
            2
        }

        fn node_links(&self) -> u32 {
            1
        }

        fn far_end(&self, router: u32, link: u32) -> Option<End> {
            Some([self.far_end, End { router: 0, link }][router as usize])
        }

        fn terminals(&self, _router: u32) -> u32 {
            self.terminals
        }

        fn distance(&self, from: u32, to: u32) -> u32 {
            (from ^ to) * self.distance
        }

        fn ordered(&self, _router: u32, _destination: u32) -> Step {
            Step::along(self.ordered)
        }
    }

    #[test]
    fn wrong_distances_and_paths_are_refused() {
        let problem = |distance, ordered| {
            let far_end = End { router: 1, link: 0 };
            let pair = Pair {
                far_end,
                terminals: 1,
                distance,
                ordered,
            };
            validate(&pair, 2).unwrap_err().to_string()
        };
        assert!(problem(0, 0).contains("has 1 links, but the graph gives a `distance` of 0"));
        assert!(problem(2, 0).contains("`distance` of 2"));
        assert!(problem(1, 6).contains("takes link 6, which is not there"));
    }

    #[test]
    fn a_graph_that_cannot_be_built_is_refused_with_the_place() {
        let problem = |router, link, terminals, nodes| {
            let pair = Pair {
                far_end: End { router, link },
                terminals,
                distance: 1,
                ordered: 0,
            };
            validate(&pair, nodes).map_or_else(|error| error.to_string(), |()| "none".into())
        };
        assert_eq!(problem(1, 0, 1, 2), "none");
        assert!(problem(1, 0, 1, 3).contains("must be the 2 of the topology's graph"));
        assert!(problem(2, 0, 1, 2).contains("router 2, which does not exist"));
        assert!(problem(1, 1, 1, 2).contains("link 1 of router 1, which does not exist"));
        assert!(problem(0, 0, 1, 2).contains("node_1 has a link 0 that leads to link 0 of node_0"));
        assert!(problem(1, 0, 4, 2).contains("must be the 8 of the topology's graph"));
    }
}
