//! What the links of a network are like: all of them, and those that differ.

use super::Protection;
use crate::error::within;
use crate::keys::MAX_LATENCY;
use crate::{Error, Graph, OwnLink};
use std::collections::HashMap;

/// What is asked of the links between routers.
#[derive(Clone)]
pub(crate) struct Links {
    pub width: u32,
    pub latency: u32,
    pub own: Vec<OwnLink>,
    pub classes: u32,
    /// `None` gives the fewest that the routing needs.
    pub virtual_channels: Option<u32>,
    pub protection: Protection,
}

/// How one direction of a link carries a flit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Timing {
    pub latency: u32,
    pub width: u32,
}

/// The links that take more than a cycle or are narrow, by router and link.
pub(crate) type Timings = HashMap<(u32, u32), Timing>;

impl Links {
    /// `ends_in_terminals` is whether the graph's nodes are terminals, whose links are all plain.
    pub fn timings(&self, graph: &dyn Graph, ends_in_terminals: bool) -> Result<Timings, Error> {
        within(1..=MAX_LATENCY, "link_latency", self.latency)?;
        let plain = Timing {
            latency: 1,
            width: self.width,
        };
        let mut unused: HashMap<_, _> = self.own.iter().map(|it| ((it.from, it.to), it)).collect();
        let (given, mut timings) = (unused.clone(), Timings::new());
        let first = if ends_in_terminals { graph.nodes() } else { 0 };
        for router in first..graph.routers() {
            for link in 0..graph.links(router) {
                let (latency, width) = (
                    graph.latency(router, link).max(self.latency),
                    graph.width(router, link),
                );
                if given.is_empty() && latency == 1 && width.is_none() {
                    continue;
                }
                let Some(end) = graph.far_end(router, link).filter(|it| it.router >= first) else {
                    continue;
                };
                let own = given.get(&(router, end.router));
                unused.remove(&(router, end.router));
                let timing = Timing {
                    latency: own.and_then(|it| it.latency).unwrap_or(latency),
                    width: own.and_then(|it| it.width).or(width).unwrap_or(self.width),
                };
                if timing != plain {
                    self.validate(timing)
                        .map_err(|problem| refusal(router, end.router, &problem))?;
                    timings.insert((router, link), timing);
                }
            }
        }
        match unused.into_keys().min() {
            Some((from, to)) => Err(refusal(from, to, "does not exist")),
            None => Ok(timings),
        }
    }

    fn validate(&self, Timing { latency, width }: Timing) -> Result<(), String> {
        let flit = self.width;
        if !(1..=MAX_LATENCY).contains(&latency) {
            return Err(format!(
                "takes {latency} cycles, but must take from 1 to {MAX_LATENCY}"
            ));
        }
        match width > 0
            && flit.is_multiple_of(width)
            && (width.is_power_of_two() || width.is_multiple_of(32))
        {
            true => Ok(()),
            false => Err(format!(
                "has {width} wires, but must have a power of two or a multiple of 32 that divides the `link_width` of {flit}"
            )),
        }
    }
}

fn refusal(from: u32, to: u32, problem: &str) -> Error {
    Error::Link {
        from,
        to,
        problem: problem.into(),
    }
}
