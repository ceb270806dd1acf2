//! Lays the flows to one destination on the links that they cross.

use ocube_hw::{Channel, End, Fabric, Graph, Plan};
use std::cmp::Reverse;

/// How long each link is busy.
pub(super) struct LinkCycles<'a> {
    graph: &'a dyn Graph,
    /// By router, then link.
    cycles: Vec<f64>,
    stride: usize,
}

impl<'a> LinkCycles<'a> {
    pub fn new(graph: &'a dyn Graph) -> Self {
        let stride = graph.node_links().max(graph.switch_links()) as usize;
        Self {
            graph,
            cycles: vec![0.0; graph.routers() as usize * stride],
            stride,
        }
    }

    fn index(&self, router: u32, link: u32) -> usize {
        router as usize * self.stride + link as usize
    }

    /// Each link that exists, as the routers at its ends.
    pub fn iter(&self, fabric: &Fabric) -> impl Iterator<Item = ((u32, u32), f64)> {
        self.cycles
            .iter()
            .enumerate()
            .filter_map(|(index, &cycles)| {
                let (router, link) = ((index / self.stride) as u32, (index % self.stride) as u32);
                let end = (cycles > 0.0).then(|| self.graph.far_end(router, link))??;
                let share = match fabric.joins_routers(router, link) {
                    true => fabric.protection().payload_share(),
                    false => 1.0,
                };
                Some((
                    (router, end.router),
                    cycles * f64::from(fabric.slowness(router, link)) / share,
                ))
            })
    }
}

/// An output channel that some flow to the present destination takes.
struct Step {
    link: usize,
    /// Its place in [`FixedPaths::steps_by_channel`].
    channel: usize,
    next: Option<usize>,
    cycles: f64,
}

/// The paths to one destination merge, so each channel is visited once however many flows take it.
pub(super) struct FixedPaths<'a> {
    plan: &'a Plan,
    steps: Vec<Step>,
    /// Where each source's steps begin, up to the first that an earlier source took.
    starts: Vec<usize>,
    steps_by_channel: Vec<Option<u32>>,
}

impl<'a> FixedPaths<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            steps: Vec::new(),
            starts: Vec::new(),
            steps_by_channel: Vec::new(),
        }
    }

    /// `None` if a packet could leave some router by two links, or by none, or goes round.
    pub fn add(
        &mut self,
        destination: u32,
        flows: &[(u32, f64)],
        links: &mut LinkCycles,
    ) -> Option<()> {
        let channels = links.cycles.len() * self.plan.virtual_channels() as usize;
        self.steps_by_channel.resize(channels, None);
        let fabric = self.plan.fabric();
        for &(source, cycles) in flows
            .iter()
            .filter(|flow| !fabric.has_arrived(flow.0, destination, None))
        {
            let first = self.walk(source, destination, links)?;
            self.steps[first].cycles += cycles;
        }
        // A later source's steps lead only to an earlier one's.
        while let Some(start) = self.starts.pop() {
            for index in start..self.steps.len() {
                let Step {
                    link,
                    channel,
                    next,
                    cycles,
                } = self.steps[index];
                links.cycles[link] += cycles;
                self.steps_by_channel[channel] = None;
                if let Some(next) = next {
                    self.steps[next].cycles += cycles;
                }
            }
            self.steps.truncate(start);
        }
        Some(())
    }

    /// Adds the steps from `source` that are new, and gives its first.
    fn walk(&mut self, source: u32, destination: u32, links: &LinkCycles) -> Option<usize> {
        let (start, virtual_channels) = (self.steps.len(), self.plan.virtual_channels());
        self.starts.push(start);
        let (mut router, mut input) = (source, None);
        while !self.plan.fabric().has_arrived(router, destination, input) {
            let mut allowed = self
                .plan
                .fabric()
                .allowed(router, destination, input)
                .iter();
            let output = allowed.next()?;
            if allowed.any(|other| other.link != output.link) {
                return None;
            }
            let link = links.index(router, output.link);
            let channel = link * virtual_channels as usize + output.virtual_channel as usize;
            let known = self.steps_by_channel[channel].map(|step| step as usize);
            let step = known.unwrap_or(self.steps.len());
            match self.steps[start..].last_mut() {
                Some(last) => last.next = Some(step),
                None if known.is_some() => return known,
                None => {}
            }
            if known.is_some() {
                return (step < start).then_some(start);
            }
            self.steps_by_channel[channel] = Some(step as u32);
            self.steps.push(Step {
                link,
                channel,
                next: None,
                cycles: 0.0,
            });
            let End { router: next, link } = links.graph.far_end(router, output.link)?;
            (router, input) = (next, Some(Channel { link, ..output }));
        }
        Some(start)
    }
}

/// For a graph whose routers each serve the node of their own number.
pub(super) fn add_shortest(
    fabric: &Fabric,
    destination: u32,
    flows: &[(u32, f64)],
    links: &mut LinkCycles,
) {
    let graph = fabric.core();
    let mut passing = vec![0.0; graph.nodes() as usize];
    for &(source, cycles) in flows {
        passing[source as usize] += cycles;
    }
    let mut farthest_first: Vec<_> = (0..graph.nodes()).filter(|&it| it != destination).collect();
    farthest_first.sort_by_cached_key(|&node| Reverse(graph.distance(node, destination)));
    for node in farthest_first {
        let nearer = graph.nearer(node, destination);
        let each = passing[node as usize] / f64::from(nearer.count_ones());
        for link in (0..graph.node_links()).filter(|link| nearer >> link & 1 == 1) {
            let end = graph.far_end(node, link).expect("it leads nearer");
            let index = links.index(fabric.first_of_core() + node, link);
            links.cycles[index] += each;
            passing[end.router as usize] += each;
        }
    }
}
