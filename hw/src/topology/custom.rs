//! Checks a user's graph, so that the rest can trust it as it trusts the built-in ones.

use super::{End, Graph, MAX_TABLE_NODES};
use crate::Error;
use crate::error::require;
use std::collections::HashSet;

pub(super) fn validate(graph: &dyn Graph, nodes: u32) -> Result<(), Error> {
    let built = format!("the {} of the topology's graph", graph.nodes());
    require(nodes == graph.nodes(), "nodes", nodes, built)?;
    let most = format!("at most {MAX_TABLE_NODES} with a routing table");
    require(nodes <= MAX_TABLE_NODES, "nodes", nodes, most)?;
    let mut taken = HashSet::new();
    for router in 0..graph.routers() {
        let refuse = |problem: String| Error::Edges {
            edge: None,
            problem: format!("{} {problem}", graph.name(router)),
        };
        let terminals = graph.terminals(router);
        if terminals != u32::from(router < nodes) {
            return Err(refuse(format!(
                "has {terminals} terminals, but a router takes one at a node and none at a switch"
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
            } else if graph.latency(router, link) != 1 || graph.width(router, link).is_some() {
                "has a latency or width of its own, which no router takes".into()
            } else {
                continue;
            };
            return Err(refuse(format!("has a link {link} that {problem}")));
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
        latency: u32,
        terminals: u32,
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

        fn latency(&self, _router: u32, _link: u32) -> u32 {
            self.latency
        }

        fn distance(&self, from: u32, to: u32) -> u32 {
            from ^ to
        }

        fn ordered(&self, _router: u32, _destination: u32) -> Step {
            Step::along(0)
        }
    }

    #[test]
    fn a_graph_that_cannot_be_built_is_refused_with_the_place() {
        let problem = |router, link, latency, terminals, nodes| {
            let pair = Pair {
                far_end: End { router, link },
                latency,
                terminals,
            };
            validate(&pair, nodes).map_or_else(|error| error.to_string(), |()| "none".into())
        };
        assert_eq!(problem(1, 0, 1, 1, 2), "none");
        assert!(problem(1, 0, 1, 1, 3).contains("must be the 2 of the topology's graph"));
        assert!(problem(2, 0, 1, 1, 2).contains("router 2, which does not exist"));
        assert!(problem(1, 1, 1, 1, 2).contains("link 1 of router 1, which does not exist"));
        assert!(
            problem(0, 0, 1, 1, 2).contains("node_1 has a link 0 that leads to link 0 of node_0")
        );
        assert!(problem(1, 0, 3, 1, 2).contains("latency or width"));
        assert!(problem(1, 0, 1, 4, 2).contains("node_0 has 4 terminals"));
    }
}
