//! The routing relation: the one definition from which routers are built and deadlock is checked.

use std::fmt::Debug;
use std::sync::Arc;

/// Which channels a packet may take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Routing {
    /// One path for each pair of nodes. On a built-in topology it cannot deadlock, given the virtual
    /// channels it needs.
    Ordered,
    /// The thesis's rules. Packets can overtake each other, and the network can deadlock.
    Adaptive,
    /// Any link that leads nearer, with the ordered path kept free as a way out.
    Escape,
    /// A relation of your own, built as a table in each router.
    Custom(Arc<dyn RoutingRelation>),
}

/// Says which channels a packet may take next.
///
/// Among the allowed channels that have room, a router prefers one that is not an escape channel,
/// and then the least full.
pub trait RoutingRelation: Debug + Send + Sync {
    /// Adds to `allowed` the channels by which a packet for `destination` may leave `router`.
    ///
    /// `input` is the channel by which it came in, named by this router's link, or `None` at its
    /// source. `router` is a node other than `destination`, or a switch: those are numbered after
    /// the nodes. The answer must depend on nothing else.
    fn route(&self, router: u32, destination: u32, input: Option<Channel>, allowed: &mut Channels);

    /// The fewest virtual channels that it needs.
    fn virtual_channels(&self) -> u32 {
        1
    }

    /// How many of the first virtual channels are escape channels. If there are any, every packet
    /// must always be allowed one, and only they need be free of cycles. The check then says
    /// nothing about the others: if those can lead a packet away, it may go round for ever.
    fn escape_channels(&self) -> u32 {
        0
    }
}

/// One virtual channel of one of a router's links.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Channel {
    pub link: u32,
    pub virtual_channel: u32,
}

/// A set of one router's channels.
#[derive(Clone, Copy, Debug)]
pub struct Channels {
    /// Channel `virtual_channel * links + link`, which is also its port on the switch.
    pub(crate) bits: u128,
    links: u32,
    virtual_channels: u32,
    /// A channel that was asked for, and that no router of this kind has.
    pub(crate) stray: Option<Channel>,
}

impl Channels {
    pub(crate) fn none(links: u32, virtual_channels: u32) -> Self {
        Self {
            bits: 0,
            links,
            virtual_channels,
            stray: None,
        }
    }

    pub fn allow(&mut self, channel: Channel) {
        match channel.link < self.links && channel.virtual_channel < self.virtual_channels {
            true => self.bits |= 1 << self.index(channel),
            false => self.stray = Some(channel),
        }
    }

    /// Allows every virtual channel of `link`.
    pub fn allow_link(&mut self, link: u32) {
        (0..self.virtual_channels).for_each(|virtual_channel| {
            self.allow(Channel {
                link,
                virtual_channel,
            })
        });
    }

    pub fn iter(self) -> impl Iterator<Item = Channel> {
        ones(self.bits).map(move |index| self.channel(index))
    }

    /// The mask `links` on each of `virtual_channels`.
    pub(crate) fn spread(self, links: u128, virtual_channels: impl Iterator<Item = u32>) -> u128 {
        let links = links & low_bits(self.links);
        virtual_channels.fold(0, |bits, channel| bits | links << (channel * self.links))
    }

    pub(crate) fn count(self) -> u32 {
        self.links * self.virtual_channels
    }

    pub(crate) fn index(self, channel: Channel) -> u32 {
        channel.virtual_channel * self.links + channel.link
    }

    pub(crate) fn channel(self, index: u32) -> Channel {
        Channel {
            link: index % self.links,
            virtual_channel: index / self.links,
        }
    }
}

pub(crate) fn low_bits(count: u32) -> u128 {
    !u128::MAX.unbounded_shl(count)
}

/// The positions of the set bits, lowest first.
pub(crate) fn ones(bits: u128) -> impl Iterator<Item = u32> {
    let rests = std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
    rests
        .take_while(|&rest| rest != 0)
        .map(u128::trailing_zeros)
}
