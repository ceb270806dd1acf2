//! What follows from counting paths: the load at which a link or a port must fill.
//!
//! Nothing here is clocked. It is the bound beside which the measured figures are read.

mod matrix;
mod paths;

pub(crate) use matrix::{MOST_SPREAD_NODES, Matrix};

use crate::draw::mean_over_lengths;
use crate::{Normal, Stall};
use ocube_hw::Plan;
use ocube_hw::packet::WORD_BITS;
use paths::{FixedPaths, LinkCycles};

/// Two loads that differ by less than this are equal but for rounding.
const ROUNDING: f64 = 1e-9;

/// Traffic as a distribution.
pub struct Demand<'a> {
    /// `None` if the machine is too large to count every pair of nodes.
    pub(crate) matrix: Option<Matrix<'a>>,
    pub(crate) message_bits: Normal,
}

/// The load that fills the busiest link or port.
pub(crate) struct Bound {
    pub load: f64,
    pub bottleneck: String,
}

impl Bound {
    /// A queue that is served only as fast as it is filled also grows without end.
    pub fn is_reached_by(&self, load: f64) -> bool {
        load >= self.load * (1.0 - ROUNDING)
    }
}

/// The cycles for which a message keeps each resource busy, on average.
#[derive(Clone, Copy, Default)]
struct Cost {
    link: f64,
    injection: f64,
    ejection: f64,
    words: f64,
}

impl Cost {
    fn of(plan: &Plan, bits: Normal) -> Self {
        let contract = plan.contract();
        Self {
            link: mean_over_lengths(bits, |words| contract.link_cycles(words)),
            injection: mean_over_lengths(bits, |words| contract.source_cycles(words)),
            ejection: mean_over_lengths(bits, |words| contract.port_cycles(words)),
            words: mean_over_lengths(bits, |words| contract.loaded_words(words)),
        }
    }
}

const PORTS: [&str; 4] = ["injection", "ejection", "reply injection", "reply ejection"];

/// A node's requests to others, from others and to itself, as shares of a [`Matrix`].
#[derive(Clone, Default)]
struct PortTraffic {
    sent: f64,
    received: f64,
    own: f64,
}

pub(crate) struct Theory<'a> {
    plan: &'a Plan,
    matrix: &'a Matrix<'a>,
    request: Cost,
    reply: Option<Cost>,
    /// For which each receiver holds up a request. Empty if none does.
    stalled_cycles: Vec<f64>,
}

impl<'a> Theory<'a> {
    /// `None` if links or nodes die, since paths and sources then change.
    pub fn new(
        plan: &'a Plan,
        demand: &'a Demand<'a>,
        reply_words: Option<u32>,
        stall: Option<&Stall>,
    ) -> Option<Self> {
        let exactly = |words: u32| Normal {
            mean: (words * WORD_BITS).into(),
            sd: 0.0,
        };
        let request = Cost::of(plan, demand.message_bits);
        let stalled_cycles = stall.map(|stall| {
            let beats = request.words / f64::from(plan.contract().beat_words);
            let cycles = beats * stall.fraction / (1.0 - stall.fraction);
            let mut each = vec![
                if stall.nodes.is_none() { cycles } else { 0.0 };
                plan.network().nodes as usize
            ];
            (stall.nodes.iter().flatten()).for_each(|&node| each[node as usize] = cycles);
            each
        });
        let outages = plan.outages();
        (outages.cuts.is_empty() && outages.dead_nodes.is_empty()).then_some(Self {
            plan,
            matrix: demand.matrix.as_ref()?,
            request,
            reply: reply_words.map(|words| Cost::of(plan, exactly(words))),
            stalled_cycles: stalled_cycles.unwrap_or_default(),
        })
    }

    /// `None` if the routing leaves any packet a choice of links, or nothing is sent.
    pub fn bound(&self) -> Option<Bound> {
        if self.plan.fabric().draws_paths() {
            return None;
        }
        let mut paths = FixedPaths::new(self.plan);
        self.bound_by(|destination, flows, links| paths.add(destination, flows, links))
    }

    /// As if each router of a graph shared a flow evenly among the links that lead nearer.
    pub fn bound_on_shortest_paths(&self) -> Option<Bound> {
        self.bound_by(|destination, flows, links| {
            paths::add_shortest(self.plan.fabric(), destination, flows, links);
            Some(())
        })
    }

    /// `route` adds the flows from each source to one destination to the links that they cross.
    fn bound_by(
        &self,
        mut route: impl FnMut(u32, &[(u32, f64)], &mut LinkCycles) -> Option<()>,
    ) -> Option<Bound> {
        let graph = &**self.plan.graph();
        let mut links = LinkCycles::new(graph);
        let mut ports = vec![PortTraffic::default(); graph.nodes() as usize];
        for node in 0..graph.nodes() {
            let mut flows = self.matrix.to(node);
            for (source, share) in &mut flows {
                if *source == node {
                    ports[node as usize].own += *share;
                } else {
                    ports[*source as usize].sent += *share;
                    ports[node as usize].received += *share;
                }
                *share *= self.request.link;
            }
            if let Some(reply) = self.reply {
                let asked = self.matrix.from(node).into_iter();
                flows.extend(asked.map(|(replier, share)| (replier, share * reply.link)));
            }
            route(node, &flows, &mut links)?;
        }

        let link = busiest(links.iter(self.plan.fabric())).map(|((from, to), cycles)| {
            let [from, to] = [from, to].map(|router| graph.name(router));
            (format!("link {from} -> {to}"), cycles)
        });
        let ports = PORTS.iter().enumerate().filter_map(|(index, port)| {
            let nodes = (0..).zip(&ports);
            let (node, cycles) =
                busiest(nodes.map(|(it, of)| (it, self.port_cycles(it, of)[index])))?;
            Some((format!("{port} port of {}", graph.name(node)), cycles))
        });
        let (bottleneck, cycles) = busiest(link.into_iter().chain(ports))?;
        let interval = self.request.words * self.plan.contract().payload_word_cycles();
        // Sums of thirds would otherwise show as 0.9999999999999998.
        let load = format!("{:.11e}", interval / cycles).parse().ok()?;
        Some(Bound { load, bottleneck })
    }

    /// In the order of [`PORTS`]. A circuit to a node's own port needs no set-up of links.
    fn port_cycles(&self, node: u32, traffic: &PortTraffic) -> [f64; 4] {
        let &PortTraffic {
            sent,
            received,
            own,
        } = traffic;
        let stalled = self.stalled_cycles.get(node as usize).unwrap_or(&0.0);
        let (request, reply) = (self.request, self.reply.unwrap_or_default());
        [
            sent * request.injection + own * request.ejection,
            (received + own) * (request.ejection + stalled),
            received * reply.injection + own * reply.ejection,
            (sent + own) * reply.ejection,
        ]
    }
}

/// The first of those that are busiest, if any is busy at all.
fn busiest<T>(resources: impl Iterator<Item = (T, f64)>) -> Option<(T, f64)> {
    let resources = resources.filter(|(_, cycles)| *cycles > 0.0);
    resources.reduce(|most, next| match next.1 > most.1 * (1.0 + ROUNDING) {
        true => next,
        false => most,
    })
}
