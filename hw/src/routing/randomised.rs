//! The routings that draw something for each packet: a way round a ring, an order, or a waypoint.
//!
//! A path is one or two legs in dimension order. Each phase has channels of its own, and two sets of
//! them where a leg needs two. The relation allows whatever any draw could make a packet do.

use super::{Channel, Channels, RoutingRelation, Waypoint, ones};
use crate::topology::Geometry;
use crate::{Graph, Routing};
use std::fmt;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Draw {
    /// Only which way to go from halfway round a ring.
    Ties,
    /// The phase, which stays. In the second, the dimensions come in reverse.
    Order,
    /// A waypoint on a shortest path. The second phase starts there.
    Between,
    /// Any waypoint.
    Anywhere,
}

/// How the channels are shared among the phases.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Phases {
    pub draw: Draw,
    /// The first phase ends in the waypoint's group of a dragonfly.
    pub ends_in_group: bool,
    /// The channels that each phase needs.
    needs: [u32; 2],
}

impl Phases {
    /// `None` if the routing draws nothing.
    pub fn of(routing: &Routing, graph: &dyn Graph, geometry: Option<&Geometry>) -> Option<Self> {
        let (draw, waypoint) = match *routing {
            Routing::Minimal if matches!(geometry?, Geometry::Lattice(it) if it.wraps) => {
                (Draw::Ties, None)
            }
            Routing::O1Turn => (Draw::Order, None),
            Routing::Romm => (Draw::Between, None),
            Routing::Valiant(waypoint) | Routing::Ugal { waypoint, .. } => {
                (Draw::Anywhere, Some(waypoint))
            }
            _ => return None,
        };
        let ends_in_group =
            waypoint == Some(Waypoint::Group) && matches!(geometry, Some(Geometry::Dragonfly(_)));
        let leg = 1 + u32::from(graph.has_datelines());
        let first = match draw {
            Draw::Ties => 0,
            _ if ends_in_group => 1,
            _ => leg,
        };
        Some(Self {
            draw,
            ends_in_group,
            needs: [first, leg],
        })
    }

    pub fn needed_channels(&self) -> u32 {
        self.needs[0] + self.needs[1]
    }

    pub fn has_waypoint(&self) -> bool {
        matches!(self.draw, Draw::Between | Draw::Anywhere)
    }

    /// With fewer `channels` than it needs, neighbouring stages share one.
    pub fn channel(&self, stage: Stage, channels: u32) -> u32 {
        let [first, last] = self.needs;
        let needed = match stage.is_last_phase || first == 0 {
            true => first + u32::from(stage.is_upper).min(last - 1),
            false => u32::from(stage.is_upper).min(first - 1),
        };
        needed * channels / self.needed_channels()
    }
}

/// How far a packet has come, as far as its channel shows that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stage {
    pub is_last_phase: bool,
    /// On a ring it set out for a lower coordinate; on a dragonfly it is past its first group's links.
    pub is_upper: bool,
}

impl Stage {
    pub const ALL: [Self; 4] = [
        Self {
            is_last_phase: false,
            is_upper: false,
        },
        Self {
            is_last_phase: false,
            is_upper: true,
        },
        Self {
            is_last_phase: true,
            is_upper: false,
        },
        Self {
            is_last_phase: true,
            is_upper: true,
        },
    ];
}

/// A link, and whether a packet is on its upper channel.
type Hop = (u32, bool);

pub(crate) struct Randomised {
    pub phases: Phases,
    graph: Arc<dyn Graph>,
    geometry: Geometry,
    channels: u32,
    /// For each router and input of [`Self::input`], the hops that lead on to some waypoint.
    first_legs: OnceLock<Vec<u128>>,
}

impl Randomised {
    pub fn new(phases: Phases, graph: Arc<dyn Graph>, geometry: Geometry, channels: u32) -> Self {
        Self {
            phases,
            graph,
            geometry,
            channels,
            first_legs: OnceLock::new(),
        }
    }

    /// The hops toward `target`, as a mask of `2 * link + is_upper`. `came_by` is of the same leg.
    fn leg(&self, router: u32, target: u32, is_reversed: bool, came_by: Option<Hop>) -> u128 {
        let bit = |(link, is_upper): Hop| 1u128 << (2 * link + u32::from(is_upper));
        let next = |sides: &crate::topology::Sides, is_reversed: bool| {
            let mut differences = sides.differences(router, target);
            if is_reversed {
                differences.last()
            } else {
                differences.next()
            }
        };
        let hops = match &self.geometry {
            _ if router == target => None,
            Geometry::Lattice(it) => {
                next(&it.sides, is_reversed).map(|(dimension, here, there)| {
                    let links = ones(it.line(dimension).nearer(here, there) << (2 * dimension));
                    let hop = |link: u32| match came_by {
                        Some((input, is_upper)) if input ^ 1 == link => (link, is_upper),
                        _ => (link, it.wraps && there < here),
                    };
                    links.map(hop).map(bit).sum()
                })
            }
            Geometry::Flattened(it) => {
                next(&it.sides, is_reversed).map(|to| bit((it.link(to), false)))
            }
            Geometry::Cube(it) => next(&it.sides, !is_reversed).map(|to| bit((it.link(to), false))),
            _ => {
                let step = self.graph.ordered(router, target);
                Some(bit((step.link, !step.before_dateline)))
            }
        };
        hops.unwrap_or(0)
    }

    fn input(&self, router: u32, came_by: Option<Hop>) -> usize {
        let own = came_by.map_or(0, |(link, is_upper)| 1 + 2 * link + u32::from(is_upper));
        router as usize * (1 + 2 * self.graph.node_links() as usize) + own as usize
    }

    fn has_reached(&self, router: u32, waypoint: u32) -> bool {
        match &self.geometry {
            Geometry::Dragonfly(it) if self.phases.ends_in_group => {
                it.group_of(router) == it.group_of(waypoint)
            }
            _ => router == waypoint,
        }
    }

    /// Follows the first leg from every router to every waypoint.
    fn walk_first_legs(&self) -> Vec<u128> {
        let routers = self.graph.nodes();
        let mut onward = vec![0; self.input(routers, None)];
        for waypoint in 0..routers {
            let mut taken = vec![0; routers as usize];
            let mut pending: Vec<_> = (0..routers).map(|router| (router, None)).collect();
            while let Some((router, came_by)) = pending.pop() {
                if self.has_reached(router, waypoint) {
                    continue;
                }
                let hops = self.leg(router, waypoint, false, came_by);
                onward[self.input(router, came_by)] |= hops;
                for hop in ones(hops & !taken[router as usize]) {
                    let end = self
                        .graph
                        .far_end(router, hop / 2)
                        .expect("it leads nearer");
                    pending.push((end.router, Some((end.link, hop % 2 == 1))));
                }
                taken[router as usize] |= hops;
            }
        }
        onward
    }

    /// The hops of each phase, for a packet that came by a hop of one phase or is at its source.
    fn hops(&self, router: u32, destination: u32, came: Option<(bool, Hop)>) -> [u128; 2] {
        let leg = |is_reversed, came_by| self.leg(router, destination, is_reversed, came_by);
        let came_by = came.map(|(_, hop)| hop);
        match (
            self.phases.draw,
            came.map(|(is_last_phase, _)| is_last_phase),
        ) {
            (Draw::Order, None) => [leg(false, None), leg(true, None)],
            (Draw::Order, Some(false)) => [leg(false, came_by), 0],
            (Draw::Order, Some(true)) => [0, leg(true, came_by)],
            (Draw::Ties, _) | (_, Some(true)) => [0, leg(false, came_by)],
            (draw, _) => {
                let all = self.first_legs.get_or_init(|| self.walk_first_legs());
                let mut first = all[self.input(router, came_by)];
                if draw == Draw::Between {
                    first &= ones(self.graph.nearer(router, destination))
                        .map(|link| 3 << (2 * link))
                        .sum::<u128>();
                }
                [first, leg(false, None)]
            }
        }
    }
}

impl RoutingRelation for Randomised {
    fn route(&self, router: u32, destination: u32, input: Option<Channel>, allowed: &mut Channels) {
        let channel = |stage| self.phases.channel(stage, self.channels);
        let mut allow = |came| {
            for (is_last_phase, hops) in
                [false, true]
                    .into_iter()
                    .zip(self.hops(router, destination, came))
            {
                for hop in ones(hops) {
                    let virtual_channel = channel(Stage {
                        is_last_phase,
                        is_upper: hop % 2 == 1,
                    });
                    allowed.allow(Channel {
                        link: hop / 2,
                        virtual_channel,
                    });
                }
            }
        };
        let Some(input) = input else {
            return allow(None);
        };
        for stage in Stage::ALL
            .into_iter()
            .filter(|&it| channel(it) == input.virtual_channel)
        {
            allow(Some((stage.is_last_phase, (input.link, stage.is_upper))));
        }
    }

    fn offers_a_choice(&self) -> bool {
        false
    }
}

impl fmt::Debug for Randomised {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} on {} channels", self.phases, self.channels)
    }
}
