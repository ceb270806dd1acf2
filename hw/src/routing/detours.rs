//! Up*/down* routes on what is left of a graph.
//!
//! Each island's root is its lowest router that has a dead link. From there the detours on both
//! sides of that link are legal, where a distant root would crowd them all on one side.

use crate::topology::{Ties, up_then_down};
use crate::{End, Graph};

/// For each router, a mask of its links that are down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DownLinks(Vec<u32>);

impl DownLinks {
    pub fn none(graph: &dyn Graph) -> Self {
        Self(vec![0; graph.routers() as usize])
    }

    pub fn add(&mut self, end: End) {
        self.0[end.router as usize] |= 1 << end.link;
    }

    pub fn of(&self, router: u32) -> u32 {
        self.0[router as usize]
    }

    pub fn has(&self, end: End) -> bool {
        self.of(end.router).unbounded_shr(end.link) & 1 == 1
    }
}

#[derive(Debug)]
pub struct Detours {
    /// By destination, then router.
    links: Vec<Vec<u8>>,
}

impl Detours {
    /// A destination that cannot be reached gets the router's first dead link, which drops its packets.
    pub fn new(graph: &dyn Graph, down: &DownLinks) -> Self {
        let neighbours = neighbours(graph, down);
        let damaged = (0..neighbours.len()).filter(|&router| down.0[router] != 0);
        let (ranked, islands) = search(&neighbours, damaged);
        let toward = |destination: usize| {
            let mut links = up_then_down(destination, Ties::ByLength, &ranked, &neighbours);
            for (router, link) in links.iter_mut().enumerate() {
                if islands[router] != islands[destination] {
                    *link = (down.0[router].trailing_zeros() % u32::BITS) as u8;
                }
            }
            links
        };
        Self {
            links: (0..graph.nodes() as usize).map(toward).collect(),
        }
    }

    /// For each router, the lowest that it can reach.
    pub fn islands(graph: &dyn Graph, down: &DownLinks) -> Vec<u32> {
        search(&neighbours(graph, down), std::iter::empty()).1
    }

    pub fn link(&self, router: u32, destination: u32) -> u32 {
        self.links[destination as usize][router as usize].into()
    }
}

/// A link that is absent or down leads to its own router, and so is on no path.
fn neighbours(graph: &dyn Graph, down: &DownLinks) -> Vec<Vec<u32>> {
    let beyond = |router, link| {
        let end = graph
            .far_end(router, link)
            .filter(|_| !down.has(End { router, link }));
        end.map_or(router, |end| end.router)
    };
    let of_router = |router| {
        (0..graph.links(router))
            .map(|link| beyond(router, link))
            .collect()
    };
    (0..graph.routers()).map(of_router).collect()
}

/// The routers in breadth-first order, and each one's root. The `preferred` are tried as roots first.
fn search(
    neighbours: &[Vec<u32>],
    preferred: impl Iterator<Item = usize>,
) -> (Vec<usize>, Vec<u32>) {
    let (mut ranked, mut roots) = (Vec::new(), vec![None; neighbours.len()]);
    for root in preferred.chain(0..neighbours.len()) {
        let mut next = ranked.len();
        ranked.extend(roots[root].is_none().then_some(root));
        roots[root].get_or_insert(root as u32);
        while let Some(&router) = ranked.get(next) {
            for &other in &neighbours[router] {
                ranked.extend(roots[other as usize].is_none().then_some(other as usize));
                roots[other as usize].get_or_insert(root as u32);
            }
            next += 1;
        }
    }
    (ranked, roots.into_iter().flatten().collect())
}
