//! What one row of a table says.

use super::numbers::Numbers;
use super::routers::Routers;
use crate::Channel;
use crate::routing::ones;
use ocube_config::Place;
use std::sync::Arc;

/// No router has more virtual channels.
pub const MOST_CHANNELS: u32 = u16::BITS;

/// Some of a router's links, by their numbers or by the routers at their other ends.
pub struct Ways {
    pub neighbours: Numbers,
    pub links: u128,
    /// The router's own terminals.
    pub is_local: bool,
}

impl Ways {
    /// `ends` has the router at the other end of each link.
    pub fn among(&self, ends: &[Option<u32>]) -> u128 {
        let is_meant =
            |link: usize, end| self.links >> link & 1 == 1 || self.neighbours.contains(end);
        let meant = |(link, end): (usize, &Option<u32>)| is_meant(link, (*end)?).then(|| 1 << link);
        ends.iter().enumerate().filter_map(meant).sum()
    }

    /// The first of the neighbours that is not among `ends`, unless it is `router` itself.
    pub fn stranger(&self, router: u32, ends: &[Option<u32>]) -> Option<u32> {
        (self.neighbours.iter()).find(|&it| it != router && !ends.contains(&Some(it)))
    }
}

/// How a packet comes to a router, or how it leaves. What is not given may be anything.
pub struct Side {
    /// From the column of routers and that of links. A link must suit both.
    pub ways: [Option<Arc<Ways>>; 2],
    /// A bit for each virtual channel.
    pub channels: Option<u16>,
}

impl Side {
    pub fn given_ways(&self) -> impl Iterator<Item = &Ways> {
        self.ways.iter().filter_map(Option::as_deref)
    }

    pub fn links(&self, ends: &[Option<u32>]) -> u128 {
        (self.given_ways()).fold(u128::MAX, |links, ways| links & ways.among(ends))
    }

    /// The channels of `links`, where each link has `count`.
    pub fn channels_of(&self, links: u128, count: u32) -> impl Iterator<Item = Channel> {
        let named = self.channels.unwrap_or(u16::MAX);
        ones(links).flat_map(move |link| {
            let channels = ones(named.into()).take_while(move |&it| it < count);
            channels.map(move |virtual_channel| Channel {
                link,
                virtual_channel,
            })
        })
    }
}

pub struct Entry {
    pub routers: Arc<Numbers>,
    pub destinations: Arc<Numbers>,
    pub input: Side,
    pub output: Side,
    pub place: Place,
}

impl Entry {
    /// One more than the highest that it names.
    pub fn channels_named(&self) -> u32 {
        let named = self.input.channels.unwrap_or(0) | self.output.channels.unwrap_or(0);
        MOST_CHANNELS - named.leading_zeros()
    }

    /// The links by which it lets a packet leave `router`, or why there it makes no sense.
    pub fn links_out(&self, router: u32, routers: &Routers) -> Result<u128, String> {
        let (ahead, here) = (&routers.ahead[router as usize], || routers.label(router));
        for ways in self.output.given_ways() {
            if ways.is_local || ways.neighbours.contains(router) {
                let here = here();
                return Err(format!(
                    "a packet for another router must leave router {here}"
                ));
            } else if let Some(stranger) = ways.stranger(router, ahead) {
                let neighbours = ahead.iter().flatten().map(|&it| routers.label(it));
                return Err(format!(
                    "router {} has no link to {}, only to {}",
                    here(),
                    routers.label(stranger),
                    Vec::from_iter(neighbours).join(", ")
                ));
            } else if let Some(link) = ones(ways.links & !ways.among(ahead)).next() {
                let links = ones(routers.graph.existing_links(router)).map(|it| it.to_string());
                let (here, links) = (here(), Vec::from_iter(links).join(", "));
                return Err(format!("router {here} has no link {link}, only {links}"));
            }
        }
        match self.output.links(ahead) {
            0 => Err(format!(
                "at router {}, this link does not lead to this next router",
                here()
            )),
            links => Ok(links),
        }
    }

    /// Why no packet can come to `router` as it says, if none can.
    pub fn check_input(&self, router: u32, routers: &Routers) -> Result<(), String> {
        let behind = &routers.behind[router as usize];
        for ways in self.input.given_ways() {
            if let Some(stranger) = ways.stranger(router, behind) {
                let [here, stranger] = [router, stranger].map(|it| routers.label(it));
                return Err(format!("router {here} has no link from {stranger}"));
            } else if ones(ways.among(behind)).any(|link| routers.comes_from_leaf(router, link)) {
                return Err("a switch does not tell its nodes apart, so write `local`".into());
            }
        }
        Ok(())
    }
}
