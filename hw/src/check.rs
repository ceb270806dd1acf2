//! Builds the channel dependency graph of a routing relation, and looks for a shortest cycle.
//!
//! One channel depends on another if a packet in the first can be allowed the second. Without a
//! cycle there is no deadlock (Dally and Seitz). Where every packet always has an escape channel,
//! only those need be free of cycles (Duato).

use crate::routing::{Hop, Walker, ones};
use crate::{Blocking, Channel, Error, Fabric};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use std::collections::{HashMap, VecDeque};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU32, Ordering};

/// What [`Plan::check`](crate::Plan::check) found. Message classes have separate, equal channels; this counts one's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis {
    pub verdict: Verdict,
    /// The size of the graph that was searched.
    pub channels: usize,
    pub dependencies: usize,
    graph: Dependencies,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The channels have no cycle.
    Acyclic,
    /// Every packet always has an escape channel, and those have no cycle.
    Escapes,
    /// Nothing waits in a queue for a link, as with circuits, so there is no graph to check.
    Circuits,
    /// A shortest cycle: each channel depends on the next, and the last on the first.
    Cycle(Vec<Dependency>),
}

/// An output of a router, and a flow that can hold it while asking for the next of the cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dependency {
    pub router: u32,
    pub channel: Channel,
    pub source: u32,
    pub destination: u32,
}

/// Each vertex is a router and one of its outputs.
type Dependencies = DiGraph<(u32, Channel), ()>;

impl Analysis {
    pub fn is_deadlock_free(&self) -> bool {
        !matches!(self.verdict, Verdict::Cycle(_))
    }

    /// Each dependency that was searched, as the outputs that are held and asked for.
    #[doc(hidden)]
    pub fn edges(&self) -> impl Iterator<Item = [(u32, Channel); 2]> {
        let edges = self.graph.raw_edges().iter();
        edges.map(|edge| [edge.source(), edge.target()].map(|vertex| self.graph[vertex]))
    }
}

pub(crate) fn analyse(
    fabric: &Fabric,
    threads: NonZeroUsize,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<Analysis, Error> {
    let (graph, verdict) = match fabric.blocking {
        Blocking::Never => (Dependencies::new(), Verdict::Circuits),
        blocking => {
            let walker = Walker::new(fabric);
            let mut graph = dependencies(
                fabric,
                &walker,
                &requests(fabric, &walker, threads, progress)?,
            );
            let escapes = fabric.relation.escape_channels();
            let is_escape = |graph: &Dependencies, vertex: NodeIndex| {
                fabric.is_escape(graph[vertex].1.virtual_channel)
            };
            // A worm that leaves the escape channels still holds them, so then all channels count.
            let leaves = |edge: &petgraph::graph::Edge<()>| {
                is_escape(&graph, edge.source()) && !is_escape(&graph, edge.target())
            };
            let by_escape = escapes > 0
                && !(blocking == Blocking::Worms && graph.raw_edges().iter().any(leaves));
            if by_escape {
                graph = graph.filter_map(
                    |vertex, &output| is_escape(&graph, vertex).then_some(output),
                    |_, _| Some(()),
                );
            }
            let verdict = match shortest_cycle(&graph) {
                Some(cycle) => Verdict::Cycle(with_flows(fabric, &walker, &cycle)?),
                None if by_escape => Verdict::Escapes,
                None => Verdict::Acyclic,
            };
            (graph, verdict)
        }
    };
    let graph = graph.map(
        |_, &(router, it)| (router, first_member(fabric, it)),
        |_, _| (),
    );
    Ok(Analysis {
        verdict,
        channels: graph.node_count(),
        dependencies: graph.edge_count(),
        graph,
    })
}

/// The virtual channel that stands for those which the relation sees as `channel`.
fn first_member(fabric: &Fabric, channel: Channel) -> Channel {
    Channel {
        virtual_channel: fabric.members(channel.virtual_channel).start,
        ..channel
    }
}

/// For each output, the outputs of the next router that a packet in it can be allowed.
fn requests(
    fabric: &Fabric,
    walker: &Walker,
    threads: NonZeroUsize,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<Vec<u128>, Error> {
    let (nodes, next) = (fabric.nodes(), AtomicU32::new(0));
    let work = || {
        let mut requests = vec![0; walker.outputs()];
        while let destination = next.fetch_add(1, Ordering::Relaxed)
            && destination < nodes
        {
            let record = |hop: &Hop| {
                if let Some((router, index)) = hop.came_from {
                    requests[walker.output(router, index)] |= hop.allowed;
                }
            };
            walker
                .walk(destination, record)
                .map_err(|error| (destination, error))?;
            progress(f64::from(destination + 1) / f64::from(nodes));
        }
        Ok(requests)
    };
    let threads = std::thread::available_parallelism()
        .map_or(1, |all| all.min(threads).get())
        .min(nodes.div_ceil(256) as usize);
    let shares: Vec<Result<Vec<u128>, (u32, Error)>> = std::thread::scope(|scope| {
        let workers: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
        let own = work();
        let joined = workers.into_iter().map(|worker| worker.join());
        joined
            .map(|share| share.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .chain([own])
            .collect()
    });
    // Whichever thread met it, the error is that of the first destination that has one.
    let errors = shares.iter().filter_map(|share| share.as_ref().err());
    if let Some((_, error)) = errors.min_by_key(|(destination, _)| destination) {
        return Err(error.clone());
    }
    Ok((0..walker.outputs())
        .map(|output| {
            shares
                .iter()
                .flatten()
                .fold(0, |all, share| all | share[output])
        })
        .collect())
}

fn dependencies(fabric: &Fabric, walker: &Walker, requests: &[u128]) -> Dependencies {
    let (mut graph, mut vertices) = (Dependencies::new(), Vec::new());
    for router in 0..fabric.graph().routers() {
        let channels = fabric.no_channels(router);
        vertices.extend((0..channels.count()).map(|index| {
            let far = walker.far_router(walker.output(router, index));
            // A terminal passes nothing on, so its channels are in no cycle.
            far.filter(|&far| !fabric.has_terminals || router.min(far) >= fabric.nodes())
                .map(|_| graph.add_node((router, channels.channel(index))))
        }));
    }
    for (output, &requested) in requests.iter().enumerate() {
        if let (Some(held), Some(next)) = (vertices[output], walker.far_router(output)) {
            for asked in ones(requested).filter_map(|index| vertices[walker.output(next, index)]) {
                graph.add_edge(held, asked, ());
            }
        }
    }
    graph
}

fn shortest_cycle(graph: &Dependencies) -> Option<Vec<(u32, Channel)>> {
    let mut shortest: Option<Vec<NodeIndex>> = None;
    let mut open = vec![false; graph.node_count()];
    for mut component in kosaraju_scc(graph)
        .into_iter()
        .filter(|component| component.len() > 1)
    {
        component.sort_unstable();
        component
            .iter()
            .for_each(|vertex| open[vertex.index()] = true);
        let is_one_cycle = component.iter().all(|&vertex| {
            graph
                .neighbors(vertex)
                .filter(|next| open[next.index()])
                .count()
                == 1
        });
        for (place, &start) in component.iter().enumerate() {
            if place == 0 || !is_one_cycle {
                let limit = shortest.as_ref().map_or(usize::MAX, Vec::len);
                shortest = cycle_through(graph, start, &open, limit).or(shortest);
            }
            // Every cycle through it has been considered.
            open[start.index()] = false;
        }
    }
    Some(shortest?.into_iter().map(|vertex| graph[vertex]).collect())
}

/// A shortest cycle through `start` among the open vertices, if one is shorter than `limit`.
fn cycle_through(
    graph: &Dependencies,
    start: NodeIndex,
    open: &[bool],
    limit: usize,
) -> Option<Vec<NodeIndex>> {
    let (mut previous, mut frontier) = (HashMap::new(), VecDeque::from([(start, 1)]));
    while let Some((vertex, length)) = frontier.pop_front() {
        if graph.contains_edge(vertex, start) {
            let mut cycle: Vec<_> =
                std::iter::successors(Some(vertex), |vertex| previous.get(vertex).copied())
                    .collect();
            cycle.reverse();
            return Some(cycle).filter(|_| length < limit);
        }
        for next in graph
            .neighbors(vertex)
            .filter(|next| open[next.index()] && length + 1 < limit)
        {
            previous.entry(next).or_insert_with(|| {
                frontier.push_back((next, length + 1));
                vertex
            });
        }
    }
    None
}

/// Walks again until each dependency of the cycle has a flow that causes it.
fn with_flows(
    fabric: &Fabric,
    walker: &Walker,
    cycle: &[(u32, Channel)],
) -> Result<Vec<Dependency>, Error> {
    let index = |&(router, channel): &(u32, Channel)| fabric.no_channels(router).index(channel);
    let mut places = vec![None; walker.outputs()];
    for (place, output) in cycle.iter().enumerate() {
        places[walker.output(output.0, index(output))] = Some(place);
    }
    let mut flows = vec![None; cycle.len()];
    for destination in 0..fabric.nodes() {
        walker.walk(destination, |hop| {
            if let Some(place) = hop
                .came_from
                .and_then(|(router, index)| places[walker.output(router, index)])
                && hop.allowed >> index(&cycle[(place + 1) % cycle.len()]) & 1 == 1
            {
                let (router, channel) = cycle[place];
                flows[place].get_or_insert(Dependency {
                    router,
                    channel: first_member(fabric, channel),
                    source: hop.source,
                    destination,
                });
            }
        })?;
        if flows.iter().all(Option::is_some) {
            break;
        }
    }
    Ok(flows.into_iter().flatten().collect())
}
