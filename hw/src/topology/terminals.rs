//! Nodes as terminals, each on a link of its own to a router.

use super::{End, Graph, MAX_CHANNELS, Step};
use crate::Error;
use crate::error::{require, within};
use std::sync::Arc;

/// Which router each node is attached to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Terminals {
    /// So many consecutive nodes for each router: the concentration.
    Each(u32),
    /// The nodes form a grid too, and each router serves a tile of it with these sides.
    Tiles(Vec<u32>),
    /// The router of each node, on a [`Topology::Graph`](super::Topology::Graph). A router that is
    /// not listed is a switch.
    At(Vec<u32>),
}

impl Terminals {
    /// The nodes on each router, if that is the same everywhere.
    pub(crate) fn concentration(&self) -> Option<u32> {
        match self {
            Self::Each(count) => Some(*count),
            Self::Tiles(sides) => {
                Some((sides.iter()).fold(1, |all, &it| u32::saturating_mul(all, it)))
            }
            Self::At(_) => None,
        }
    }

    /// The key that gives it.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Each(_) => "concentration",
            Self::Tiles(_) => "tile",
            Self::At(_) => "terminals",
        }
    }

    /// The router of each node.
    fn routers(&self, core: &dyn Graph) -> Result<Vec<u32>, Error> {
        Ok(match self {
            Self::Each(count) => {
                within(1..=MAX_CHANNELS, self.name(), *count)?;
                let own = |it| core.terminals(it).min(MAX_CHANNELS) * count;
                (0..core.nodes())
                    .flat_map(|it| vec![it; own(it) as usize])
                    .collect()
            }
            Self::Tiles(tile) => {
                let sides = core.sides().filter(|sides| sides.len() == tile.len());
                let expected = "one number for each dimension of the routers' grid";
                require(sides.is_some(), self.name(), format!("{tile:?}"), expected)?;
                let sides = sides.unwrap_or_default();
                let router = |mut node: u32| {
                    let (mut router, mut stride) = (0, 1);
                    for (side, tile) in sides.iter().zip(tile) {
                        router += node / tile % side * stride;
                        (node, stride) = (node / tile / side, stride * side);
                    }
                    router
                };
                (0..core.nodes() * tile.iter().product::<u32>())
                    .map(router)
                    .collect()
            }
            Self::At(routers) => {
                let expected = format!("among the routers 0 to {}", core.nodes() - 1);
                let are_there = routers.iter().all(|&router| router < core.nodes());
                require(are_there, self.name(), format!("{routers:?}"), expected)?;
                routers.clone()
            }
        })
    }
}

/// A graph whose nodes are terminals, and whose switches are the routers of `core`. A router's
/// links to its terminals follow its others, and count in no distance.
pub(crate) struct Attached {
    pub core: Arc<dyn Graph>,
    /// For each node, its router in `core` and the link of that which leads to it.
    homes: Vec<End>,
    /// For each router of `core`, its nodes.
    members: Vec<Vec<u32>>,
    /// The first link to a terminal.
    pub core_links: u32,
    most_members: u32,
    is_even: bool,
    sides: Option<Vec<u32>>,
}

impl Attached {
    pub fn new(core: Arc<dyn Graph>, terminals: &Terminals, nodes: u32) -> Result<Self, Error> {
        let routers = terminals.routers(&*core)?;
        let expected = format!("the {} terminals that the routers have", routers.len());
        require(routers.len() == nodes as usize, "nodes", nodes, expected)?;
        let core_links = core.node_links().max(core.switch_links());
        let mut members = vec![Vec::new(); core.routers() as usize];
        let homes = (0..).zip(routers).map(|(node, router)| {
            let own = &mut members[router as usize];
            own.push(node);
            End {
                router,
                link: core_links + own.len() as u32 - 1,
            }
        });
        let homes = homes.collect();
        let most_members = members.iter().map(Vec::len).fold(0, usize::max);
        let sides = core.sides().and_then(|sides| match terminals {
            Terminals::Tiles(tile) => Some(sides.iter().zip(tile).map(|(a, b)| a * b).collect()),
            _ => (nodes == core.nodes()).then_some(sides),
        });
        Ok(Self {
            is_even: most_members * core.nodes() as usize == nodes as usize,
            most_members: most_members as u32,
            core,
            homes,
            members,
            core_links,
            sides,
        })
    }

    pub fn home(&self, node: u32) -> End {
        self.homes[node as usize]
    }

    /// The router of `core` that has this link, unless it is a terminal's.
    fn in_core(&self, router: u32, link: u32) -> Option<u32> {
        router
            .checked_sub(self.nodes())
            .filter(|&it| link < self.core.links(it))
    }

    /// The nodes of each router at `distance` from that of `node`.
    fn members_at(&self, node: u32, distance: u32) -> impl Iterator<Item = &Vec<u32>> {
        let home = self.home(node).router;
        let ranks = 0..self.core.count_at(home, distance);
        ranks.map(move |rank| &self.members[self.core.nth_at(home, distance, rank) as usize])
    }
}

impl Graph for Attached {
    fn nodes(&self) -> u32 {
        self.homes.len() as u32
    }

    fn switches(&self) -> u32 {
        self.members.len() as u32
    }

    fn node_links(&self) -> u32 {
        1
    }

    fn switch_links(&self) -> u32 {
        self.core_links + self.most_members
    }

    fn far_end(&self, router: u32, link: u32) -> Option<End> {
        let end = match router.checked_sub(self.nodes()) {
            None => self.home(router),
            Some(own) => match link.checked_sub(self.core_links) {
                None => self.core.far_end(self.in_core(router, link)?, link)?,
                Some(place) => {
                    let &router = self.members[own as usize].get(place as usize)?;
                    return Some(End { router, link: 0 });
                }
            },
        };
        Some(End {
            router: self.nodes() + end.router,
            ..end
        })
    }

    fn latency(&self, router: u32, link: u32) -> u32 {
        self.in_core(router, link)
            .map_or(1, |it| self.core.latency(it, link))
    }

    fn width(&self, router: u32, link: u32) -> Option<u32> {
        self.core.width(self.in_core(router, link)?, link)
    }

    fn distance(&self, from: u32, to: u32) -> u32 {
        self.core
            .distance(self.home(from).router, self.home(to).router)
    }

    fn diameter(&self) -> u32 {
        self.core.diameter()
    }

    fn count_at(&self, node: u32, distance: u32) -> u32 {
        match self.is_even {
            true => self.core.count_at(self.home(node).router, distance) * self.most_members,
            false => self
                .members_at(node, distance)
                .map(|it| it.len() as u32)
                .sum(),
        }
    }

    fn nth_at(&self, node: u32, distance: u32, rank: u32) -> u32 {
        let End { router, link } = self.home(node);
        if distance == 0 {
            let own = &self.members[router as usize];
            return own[(link - self.core_links + rank) as usize % own.len()];
        }
        if self.is_even {
            let router = self.core.nth_at(router, distance, rank / self.most_members);
            return self.members[router as usize][(rank % self.most_members) as usize];
        }
        let found = self.members_at(node, distance).flatten().nth(rank as usize);
        *found.expect("the rank is below the count")
    }

    fn shape(&self) -> Option<[u32; 2]> {
        self.sides.as_deref()?.try_into().ok()
    }

    fn sides(&self) -> Option<Vec<u32>> {
        self.sides.clone()
    }

    fn ordered(&self, router: u32, destination: u32) -> Step {
        let home = self.home(destination);
        match router.checked_sub(self.nodes()) {
            None => Step::along(0),
            Some(own) if own == home.router => Step::along(home.link),
            Some(own) => self.core.ordered(own, home.router),
        }
    }

    fn name(&self, router: u32) -> String {
        match router.checked_sub(self.nodes()) {
            None => format!("node_{router}"),
            Some(own) => format!("router_{own}"),
        }
    }
}
