//! The paths of least latency on any graph, one for each pair of routers.

use super::{Channel, Channels, RoutingRelation};
use crate::Graph;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Debug)]
pub(super) struct Shortest {
    /// By router, then destination.
    links: Vec<Vec<u8>>,
}

impl Shortest {
    pub fn new(graph: &dyn Graph, latency: impl Fn(u32, u32) -> u32) -> Self {
        let onward = |router| {
            let link = |link| {
                Some((
                    link as u8,
                    graph.far_end(router, link)?.router,
                    latency(router, link),
                ))
            };
            (0..graph.links(router)).filter_map(link).collect()
        };
        let onward: Vec<_> = (0..graph.routers()).map(onward).collect();
        Self {
            links: (0..graph.routers())
                .map(|it| first_links(&onward, it))
                .collect(),
        }
    }
}

/// Dijkstra's search. Of two equal paths, the one through the nearer and then the lower router wins.
fn first_links(onward: &[Vec<(u8, u32, u32)>], start: u32) -> Vec<u8> {
    let (mut costs, mut firsts) = (vec![u32::MAX; onward.len()], vec![0; onward.len()]);
    let mut frontier = BinaryHeap::from([Reverse((0, start))]);
    costs[start as usize] = 0;
    while let Some(Reverse((cost, router))) = frontier.pop() {
        for &(link, next, latency) in &onward[router as usize] {
            if cost + latency < costs[next as usize] {
                costs[next as usize] = cost + latency;
                firsts[next as usize] = if router == start {
                    link
                } else {
                    firsts[router as usize]
                };
                frontier.push(Reverse((cost + latency, next)));
            }
        }
    }
    firsts
}

impl RoutingRelation for Shortest {
    fn route(
        &self,
        router: u32,
        destination: u32,
        _input: Option<Channel>,
        allowed: &mut Channels,
    ) {
        allowed.allow_link(self.links[router as usize][destination as usize].into());
    }

    fn offers_a_choice(&self) -> bool {
        false
    }
}
