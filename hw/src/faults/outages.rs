//! The faults of one machine, placed on its graph: which ends of links are cut, and when.

use super::{DeadLink, Death, Faults};
use crate::error::require;
use crate::routing::{BAD_CELLS_TO_GO_DOWN, Detours, DownLinks};
use crate::{End, Error, Fabric};
use std::collections::{BTreeMap, BTreeSet};
use xxhash_rust::xxh3::xxh3_64;

/// What injection follows. The manager must find it out from the links.
#[derive(Clone, Debug, Default)]
pub struct Outages {
    /// In order of time, each end of a link with the cycle in which it is cut.
    pub cuts: Vec<(u64, End)>,
    /// The cycle in which each dead router dies.
    pub dead_routers: BTreeMap<u32, u64>,
    /// Likewise for each node that dies with its router or alone.
    pub dead_nodes: BTreeMap<u32, u64>,
    /// The cycles for which no further link must go down before the manager acts. Links that fail
    /// together go down within this time, and so take only one spare.
    pub settling_cycles: u64,
}

impl Outages {
    pub(crate) fn new(faults: &Faults, fabric: &Fabric) -> Result<Self, Error> {
        let (graph, mut outages) = (&**fabric.graph(), Self::default());
        let cells = BAD_CELLS_TO_GO_DOWN * fabric.protection().cell_cycles;
        outages.settling_cycles = u64::from(cells) + u64::from(faults.manager_delay);
        let mut cuts = BTreeMap::new();
        let mut cut = |router, link, at| {
            let far = graph.far_end(router, link).expect("it is a link");
            for end in [(router, link), (far.router, far.link)] {
                keep_earliest(&mut cuts, end, at);
            }
        };
        require_once(faults)?;
        for dead in &faults.links {
            let (router, links) = links_between(dead.between, fabric)?;
            links
                .into_iter()
                .for_each(|link| cut(router, link, dead.at));
        }
        require_nodes("faults.nodes", &faults.nodes, fabric)?;
        require_nodes("faults.processors", &faults.processors, fabric)?;
        for &Death { node, at } in &faults.nodes {
            let router = fabric.router_of(node);
            keep_earliest(&mut outages.dead_routers, router, at);
            outer_links(fabric, router).for_each(|link| cut(router, link, at));
        }
        let with_routers = (0..graph.nodes())
            .filter_map(|node| Some((node, *outages.dead_routers.get(&fabric.router_of(node))?)));
        let alone = faults.processors.iter().map(|it| (it.node, it.at));
        for (node, at) in Vec::from_iter(with_routers.chain(alone)) {
            keep_earliest(&mut outages.dead_nodes, node, at);
        }

        let end = |((router, link), at)| (at, End { router, link });
        outages.cuts = cuts.into_iter().map(end).collect();
        outages.draw_links(faults, fabric)?;
        outages.cuts.sort_by_key(|&(at, _)| at);
        Ok(outages)
    }

    /// For each time that the manager acts: when the first of those links was cut, and all that are down.
    pub(crate) fn stages(&self, fabric: &Fabric) -> Vec<(u64, DownLinks)> {
        let mut down = DownLinks::none(&**fabric.graph());
        let stage = |cuts: &[(u64, End)]| {
            cuts.iter().for_each(|&(_, end)| down.add(end));
            (cuts[0].0, down.clone())
        };
        let are_together = |&(a, _): &(u64, End), &(b, _): &(u64, End)| {
            a == b || (a > 0 && b - a <= self.settling_cycles)
        };
        self.cuts.chunk_by(are_together).map(stage).collect()
    }

    pub fn is_router_dead(&self, router: u32, cycle: u64) -> bool {
        self.dead_routers
            .get(&router)
            .is_some_and(|&at| at <= cycle)
    }

    pub fn is_node_dead(&self, node: u32, cycle: u64) -> bool {
        self.dead_nodes.get(&node).is_some_and(|&at| at <= cycle)
    }

    /// For each node, a number that it shares with those that it can reach in the end. `None` if it dies.
    pub fn islands(&self, fabric: &Fabric) -> Vec<Option<u32>> {
        let search = || Detours::islands(&**fabric.graph(), &self.in_the_end(fabric));
        let islands = (!self.cuts.is_empty()).then(search);
        let root = |node| islands.as_ref().map_or(0, |it| it[node as usize]);
        let island = |node| (!self.dead_nodes.contains_key(&node)).then(|| root(node));
        (0..fabric.nodes()).map(island).collect()
    }

    fn in_the_end(&self, fabric: &Fabric) -> DownLinks {
        let mut down = DownLinks::none(&**fabric.graph());
        self.cuts.iter().for_each(|&(_, end)| down.add(end));
        down
    }

    /// The order does not depend on the count, so a larger count keeps the links of a smaller one.
    fn draw_links(&mut self, faults: &Faults, fabric: &Fabric) -> Result<(), Error> {
        if faults.random_links == 0 {
            return Ok(());
        }
        let (graph, mut down) = (&**fabric.graph(), self.in_the_end(fabric));
        let ends = (0..graph.routers())
            .flat_map(|router| outer_links(fabric, router).map(move |link| End { router, link }));
        let links = ends.filter_map(|end| Some([end, graph.far_end(end.router, end.link)?]));
        let mut links = Vec::from_iter(links.filter(|[a, b]| a.router < b.router && !down.has(*a)));
        links.sort_by_cached_key(|[end, _]| {
            // As the hash's own seed, neighbouring seeds would give some links each other's places.
            let name = [end.router.into(), end.link.into(), faults.seed].map(u64::to_le_bytes);
            xxh3_64(name.as_flattened())
        });
        let mut drawn = 0;
        for ends in links {
            let mut fewer = down.clone();
            ends.into_iter().for_each(|end| fewer.add(end));
            let islands = Detours::islands(graph, &fewer);
            if islands[ends[0].router as usize] == islands[ends[1].router as usize] {
                self.cuts.extend(ends.map(|end| (0, end)));
                (down, drawn) = (fewer, drawn + 1);
            }
            if drawn == faults.random_links {
                return Ok(());
            }
        }
        let most = format!(
            "at most {drawn}, since one more would disconnect the network once all its listed links and nodes are dead"
        );
        require(false, "faults.random_links", faults.random_links, most)
    }
}

/// A second entry would take a spare, and is probably a slip.
fn require_once(faults: &Faults) -> Result<(), Error> {
    let (mut links, mut nodes) = (BTreeSet::new(), BTreeSet::new());
    for &DeadLink {
        between: [a, b], ..
    } in &faults.links
    {
        let expected = format!(
            "a list that has the link between {a} and {b} once: it dies in both directions"
        );
        require(
            links.insert([a.min(b), a.max(b)]),
            "faults.links",
            "set",
            expected,
        )?;
    }
    for (key, deaths) in [
        ("faults.nodes", &faults.nodes),
        ("faults.processors", &faults.processors),
    ] {
        for &Death { node, .. } in deaths {
            let expected = format!("without node {node}, which is listed as dead already");
            require(nodes.insert(node), key, "set", expected)?;
        }
    }
    Ok(())
}

fn keep_earliest<K: Ord>(times: &mut BTreeMap<K, u64>, key: K, at: u64) {
    let time = times.entry(key).or_insert(at);
    *time = at.min(*time);
}

fn outer_links(fabric: &Fabric, router: u32) -> impl Iterator<Item = u32> {
    (0..fabric.graph().links(router)).filter(move |&link| fabric.joins_routers(router, link))
}

/// The first router, and its links to the second. A ring or torus of two has two.
fn links_between([a, b]: [u32; 2], fabric: &Fabric) -> Result<(u32, Vec<u32>), Error> {
    let refuse = |holds, problem| {
        require(
            holds,
            "faults.links",
            format!("[{a}, {b}]"),
            format!("links that exist, but {problem}"),
        )
    };
    let last = fabric.core().routers() - 1;
    refuse(a.max(b) <= last, format!("the routers are 0 to {last}"))?;
    let [from, to] = [a, b].map(|router| router + fabric.first_of_core());
    let leads_there = |&link: &u32| {
        fabric
            .graph()
            .far_end(from, link)
            .is_some_and(|it| it.router == to)
    };
    let links = Vec::from_iter(outer_links(fabric, from).filter(leads_there));
    refuse(
        !links.is_empty(),
        format!("none between routers joins {a} and {b}"),
    )?;
    Ok((from, links))
}

fn require_nodes(key: &'static str, deaths: &[Death], fabric: &Fabric) -> Result<(), Error> {
    let (last, highest) = (
        fabric.nodes() - 1,
        deaths.iter().fold(0, |most, it| it.node.max(most)),
    );
    require(
        highest <= last,
        key,
        highest,
        format!("among the nodes 0 to {last}"),
    )
}
