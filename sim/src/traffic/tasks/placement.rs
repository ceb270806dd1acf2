//! Gives each task a node.

use super::cluster;
use super::graph::{Flow, Placement, Tasks, hops};
use crate::Error;
use crate::draw::stream;
use ocube_hw::Graph;
use rand::seq::SliceRandom;

pub(super) fn place(tasks: &Tasks, graph: &dyn Graph, seed: u64) -> Result<Vec<u32>, Error> {
    let count = tasks.names.len();
    match &tasks.placement {
        Placement::Given(nodes) => match nodes.iter().find(|&&node| node >= graph.nodes()) {
            Some(node) => Err(Error::Misfit {
                needs: format!("a node {node}"),
            }),
            None => Ok(nodes.clone()),
        },
        Placement::Random => {
            // No node has this stream.
            let mut random = stream(u32::MAX, seed);
            let mut nodes: Vec<_> = (0..graph.nodes()).collect();
            nodes.shuffle(&mut random);
            let mut places: Vec<_> = nodes.into_iter().cycle().take(count).collect();
            places.shuffle(&mut random);
            Ok(places)
        }
        Placement::Cluster => Ok(cluster::place(count, &tasks.flows, graph)),
    }
}

pub(super) fn weighted_hops(flows: &[Flow], nodes: &[u32], graph: &dyn Graph) -> f64 {
    let hops = |flow: &Flow| hops(graph, nodes[flow.from as usize], nodes[flow.to as usize]);
    let weighted: f64 = flows
        .iter()
        .map(|it| it.bits_per_second * f64::from(hops(it)))
        .sum();
    weighted / flows.iter().map(|it| it.bits_per_second).sum::<f64>()
}
