//! A relation with spare channels: all that a packet may do before, between and after the outages.
//!
//! A packet moves only to a later spare, and each spare's routes are up*/down*, so the spares add
//! no cycle. A packet that a dead link gives back is routed as if it had never entered that link.

use super::detours::{Detours, DownLinks};
use super::{Channel, Channels, RoutingRelation};
use crate::{End, Graph};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(super) struct WithSpares {
    native: Arc<dyn RoutingRelation>,
    /// The channels that it sees, which come before the spares.
    native_channels: u32,
    /// Of the channels that it allows, a packet may have drawn only one.
    draws_paths: bool,
    /// For each spare in use, the links that were down when its table was written.
    outages: Vec<Arc<(DownLinks, Detours)>>,
    /// The first outage comes before any packet.
    starts_degraded: bool,
}

impl WithSpares {
    pub fn new(native: Arc<dyn RoutingRelation>, native_channels: u32, draws_paths: bool) -> Self {
        Self {
            native,
            native_channels,
            draws_paths,
            outages: Vec::new(),
            starts_degraded: false,
        }
    }

    /// Each stage is a cycle, and the links that are down from then on.
    pub fn through(&self, graph: &dyn Graph, stages: Vec<(u64, DownLinks)>) -> Self {
        let outage = |(_, down)| {
            let detours = Detours::new(graph, &down);
            Arc::new((down, detours))
        };
        Self {
            starts_degraded: stages.first().is_some_and(|&(at, _)| at == 0),
            outages: stages.into_iter().map(outage).collect(),
            ..self.clone()
        }
    }

    fn detour(&self, spare: usize, router: u32, destination: u32) -> Channel {
        Channel {
            link: self.outages[spare].1.link(router, destination),
            virtual_channel: self.native_channels + spare as u32,
        }
    }

    fn spare_of(&self, channel: Channel) -> Option<usize> {
        Some(channel.virtual_channel.checked_sub(self.native_channels)? as usize)
    }

    fn is_down(&self, outage: usize, router: u32, link: u32) -> bool {
        self.outages
            .get(outage)
            .is_some_and(|it| it.0.has(End { router, link }))
    }
}

impl RoutingRelation for WithSpares {
    fn route(&self, router: u32, destination: u32, input: Option<Channel>, allowed: &mut Channels) {
        let (mut wanted, spare) = (*allowed, input.and_then(|it| self.spare_of(it)));
        match spare {
            Some(spare) if spare >= self.outages.len() => return,
            Some(spare) => wanted.allow(self.detour(spare, router, destination)),
            None => {
                let mut own = allowed.with_virtual_channels(self.native_channels);
                self.native.route(router, destination, input, &mut own);
                (wanted.bits, allowed.stray) = (own.bits, own.stray);
            }
        }
        let earliest = spare.or(self.starts_degraded.then_some(0));
        let is_usable =
            |it: &Channel| earliest.is_none_or(|outage| !self.is_down(outage, router, it.link));
        wanted
            .iter()
            .filter(is_usable)
            .for_each(|it| allowed.allow(it));

        let escapes = self.escape_channels();
        let is_dependable =
            |it: &Channel| escapes == 0 || spare.is_some() || it.virtual_channel < escapes;
        for outage in spare.map_or(0, |it| it + 1)..self.outages.len() {
            let is_down = |it: &Channel| self.is_down(outage, router, it.link);
            let is_blocked = wanted.iter().filter(is_dependable).all(|it| is_down(&it));
            let may_have_taken = |it: &Channel| self.draws_paths || is_usable(it);
            if is_blocked
                || input.iter().any(is_down)
                || wanted.iter().filter(may_have_taken).any(|it| is_down(&it))
            {
                allowed.allow(self.detour(outage, router, destination));
            }
        }
    }

    fn escape_channels(&self) -> u32 {
        self.native.escape_channels()
    }

    fn offers_a_choice(&self) -> bool {
        self.native.offers_a_choice()
    }

    fn drops(&self, router: u32, channel: Channel) -> bool {
        self.spare_of(channel)
            .is_some_and(|spare| self.is_down(spare, router, channel.link))
    }
}
