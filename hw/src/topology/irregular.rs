//! Any connected graph, with up*/down* as its ordered routing.
//!
//! Nodes are ranked by their distance from a central one.

use super::MAX_CHANNELS;
use super::up_down::{Ties, UNREACHED, up_then_down};
use super::{End, Formula, Graph, MAX_TABLE_NODES, Step};
use crate::Error;
use crate::error::require;
use std::collections::VecDeque;

pub(super) struct Irregular {
    neighbours: Vec<Vec<u32>>,
    /// Both by destination, then by node.
    distances: Vec<Vec<u16>>,
    ordered_links: Vec<Vec<u8>>,
    most_links: u32,
    diameter: u32,
}

impl Irregular {
    pub fn new(nodes: u32, edges: &[[u32; 2]]) -> Result<Self, Error> {
        require(
            nodes <= MAX_TABLE_NODES,
            "nodes",
            nodes,
            format!("at most {MAX_TABLE_NODES} in a graph"),
        )?;
        let neighbours = neighbours(nodes, edges)?;
        if let Some(node) = distances_from(0, &neighbours)
            .iter()
            .position(|&distance| distance == UNREACHED)
        {
            let problem =
                format!("the graph is not connected: no path leads from node 0 to node {node}");
            return Err(Error::Edges {
                edge: None,
                problem,
            });
        }
        let distances: Vec<_> = (0..neighbours.len())
            .map(|node| distances_from(node, &neighbours))
            .collect();
        let farthest = |row: &Vec<u16>| row.iter().copied().max().unwrap_or(0);
        let depths = distances
            .iter()
            .min_by_key(|row| farthest(row))
            .expect("there is a node");
        let mut ranked: Vec<usize> = (0..neighbours.len()).collect();
        ranked.sort_by_key(|&node| depths[node]);
        Ok(Self {
            ordered_links: (0..neighbours.len())
                .map(|to| up_then_down(to, Ties::ByDestination, &ranked, &neighbours))
                .collect(),
            most_links: neighbours.iter().map(Vec::len).max().unwrap_or(0) as u32,
            diameter: distances.iter().map(farthest).max().unwrap_or(0).into(),
            neighbours,
            distances,
        })
    }

    fn at(&self, node: u32, distance: u32) -> impl Iterator<Item = u32> {
        let row = (0..).zip(&self.distances[node as usize]);
        row.filter_map(move |(other, &its)| (u32::from(its) == distance).then_some(other))
    }
}

/// An edge that is listed twice, either way round, is one link.
fn neighbours(nodes: u32, edges: &[[u32; 2]]) -> Result<Vec<Vec<u32>>, Error> {
    let mut neighbours = vec![Vec::new(); nodes as usize];
    for (index, &[a, b]) in edges.iter().enumerate() {
        let blame = |problem| Error::Edges {
            edge: Some(index),
            problem: format!("the edge [{a}, {b}] {problem}"),
        };
        if a.max(b) >= nodes {
            return Err(blame(format!(
                "names node {}, but the nodes are 0 to {}",
                a.max(b),
                nodes - 1
            )));
        }
        if a == b {
            return Err(blame("joins a node to itself".into()));
        }
        for (from, to) in [(a, b), (b, a)] {
            let list: &mut Vec<u32> = &mut neighbours[from as usize];
            if let Err(place) = list.binary_search(&to) {
                list.insert(place, to);
            }
            if list.len() > MAX_CHANNELS as usize {
                return Err(blame(format!(
                    "gives node {from} more than {MAX_CHANNELS} links"
                )));
            }
        }
    }
    Ok(neighbours)
}

fn distances_from(start: usize, neighbours: &[Vec<u32>]) -> Vec<u16> {
    let (mut distances, mut frontier) =
        (vec![UNREACHED; neighbours.len()], VecDeque::from([start]));
    distances[start] = 0;
    while let Some(node) = frontier.pop_front() {
        for next in neighbours[node].iter().map(|&next| next as usize) {
            if distances[next] == UNREACHED {
                distances[next] = distances[node] + 1;
                frontier.push_back(next);
            }
        }
    }
    distances
}

impl Graph for Irregular {
    fn nodes(&self) -> u32 {
        self.neighbours.len() as u32
    }

    fn node_links(&self) -> u32 {
        self.most_links
    }

    fn far_end(&self, router: u32, link: u32) -> Option<End> {
        let &other = self.neighbours[router as usize].get(link as usize)?;
        let back = self.neighbours[other as usize]
            .binary_search(&router)
            .expect("links run both ways");
        Some(End {
            router: other,
            link: back as u32,
        })
    }

    fn distance(&self, from: u32, to: u32) -> u32 {
        self.distances[to as usize][from as usize].into()
    }

    fn diameter(&self) -> u32 {
        self.diameter
    }

    fn count_at(&self, node: u32, distance: u32) -> u32 {
        self.at(node, distance).count() as u32
    }

    fn nth_at(&self, node: u32, distance: u32, rank: u32) -> u32 {
        self.at(node, distance)
            .nth(rank as usize)
            .expect("the rank is below the count")
    }

    fn ordered(&self, router: u32, destination: u32) -> Step {
        Step::along(self.ordered_links[destination as usize][router as usize].into())
    }

    fn nearer(&self, router: u32, destination: u32) -> u128 {
        let distances = &self.distances[destination as usize];
        let links = (0..).zip(&self.neighbours[router as usize]);
        links
            .map(|(link, &next)| {
                u128::from(distances[next as usize] < distances[router as usize]) << link
            })
            .sum()
    }

    fn formula(&self, _router: u32) -> Option<Formula> {
        None
    }
}
