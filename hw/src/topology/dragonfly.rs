//! The dragonfly: groups in which all routers are linked, and one global link between any two groups.
//!
//! A router's local links come first. A group's global links are numbered through its routers, in
//! the order of the groups that they lead to.

use super::flattened::{end_among_all, link_among_all};
use super::{End, Graph, MAX_CHANNELS, Step};
use crate::Error;
use crate::error::{require, within};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dragonfly {
    pub group_size: u32,
    /// Of each router.
    pub global_links: u32,
    pub groups: u32,
    global_latency: u32,
}

impl Dragonfly {
    pub(super) fn new(
        routers: u32,
        [group_size, global_links, global_latency]: [u32; 3],
    ) -> Result<Self, Error> {
        within(1..=MAX_CHANNELS / 2, "group_size", group_size)?;
        within(1..=MAX_CHANNELS / 2, "global_links", global_links)?;
        let (groups, most) = (routers / group_size, group_size * global_links + 1);
        let fits = routers.is_multiple_of(group_size) && groups <= most;
        let expected =
            format!("a multiple of the {group_size} routers of a group, for at most {most} groups");
        require(fits, "nodes", routers, expected)?;
        Ok(Self {
            group_size,
            global_links,
            groups,
            global_latency,
        })
    }

    pub fn local_links(&self) -> u32 {
        self.group_size - 1
    }

    pub fn group_of(&self, router: u32) -> u32 {
        router / self.group_size
    }

    /// Where the global link from one group to another starts.
    fn gateway(&self, from: u32, to: u32) -> End {
        let number = link_among_all(from, to);
        End {
            router: from * self.group_size + number / self.global_links,
            link: self.local_links() + number % self.global_links,
        }
    }

    fn local_link(&self, from: u32, to: u32) -> u32 {
        link_among_all(from % self.group_size, to % self.group_size)
    }
}

impl Graph for Dragonfly {
    fn nodes(&self) -> u32 {
        self.groups * self.group_size
    }

    fn node_links(&self) -> u32 {
        self.local_links() + self.global_links
    }

    fn far_end(&self, router: u32, link: u32) -> Option<End> {
        let (group, member) = (self.group_of(router), router % self.group_size);
        let Some(global) = link.checked_sub(self.local_links()) else {
            let other = router - member + end_among_all(member, link);
            return Some(End {
                router: other,
                link: self.local_link(other, router),
            });
        };
        let other = end_among_all(group, member * self.global_links + global);
        (other < self.groups).then(|| self.gateway(other, group))
    }

    fn latency(&self, _router: u32, link: u32) -> u32 {
        if link < self.local_links() {
            1
        } else {
            self.global_latency
        }
    }

    /// By one global link, as minimal routing goes. Two global links can be a link fewer.
    fn distance(&self, from: u32, to: u32) -> u32 {
        let (own, other) = (self.group_of(from), self.group_of(to));
        if own == other {
            return (from != to).into();
        }
        let (out, into) = (self.gateway(own, other), self.gateway(other, own));
        u32::from(out.router != from) + 1 + u32::from(into.router != to)
    }

    fn diameter(&self) -> u32 {
        let local = u32::from(self.group_size > 1);
        if self.groups > 1 {
            2 * local + 1
        } else {
            local
        }
    }

    /// The global link is the dateline.
    fn ordered(&self, router: u32, destination: u32) -> Step {
        let (own, other) = (self.group_of(router), self.group_of(destination));
        if own == other {
            return Step::along(self.local_link(router, destination));
        }
        match self.gateway(own, other) {
            gateway if gateway.router == router => Step::along(gateway.link),
            gateway => Step {
                link: self.local_link(router, gateway.router),
                before_dateline: true,
            },
        }
    }

    fn has_datelines(&self) -> bool {
        self.group_size > 1 && self.groups > 1
    }

    fn ordered_turns(&self, _router: u32, arrived_by: u32) -> u128 {
        let global = u128::MAX << self.local_links();
        if arrived_by < self.local_links() {
            global
        } else {
            !global
        }
    }

    /// Each group is a small circle on a large one.
    fn drawn_at(&self, router: u32) -> Option<[f64; 2]> {
        let turn = |index: u32, count: u32| {
            (std::f64::consts::TAU * f64::from(index) / f64::from(count)).sin_cos()
        };
        let small = (1.0 / f64::from(self.groups)).min(0.15);
        let (group, member) = (
            turn(self.group_of(router), self.groups),
            turn(router, self.group_size),
        );
        let large = 0.49 - small;
        Some([
            0.5 + large * group.0 + small * member.0,
            0.5 - large * group.1 - small * member.1,
        ])
    }
}
