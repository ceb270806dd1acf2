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
    /// Shortest paths. Where there are several, on a torus or a fat tree, the input-queued router
    /// draws one. On a graph they are those of least latency, and can deadlock.
    Minimal,
    /// A turn model: adaptive on a mesh, with one virtual channel.
    Turns(TurnModel),
    /// Dimension order or its reverse, drawn for each packet.
    O1Turn,
    /// Through a router drawn from those on shortest paths of a mesh.
    Romm,
    /// Through a waypoint drawn from all.
    Valiant(Waypoint),
    /// Directly or as Valiant's, whichever has the smaller product of hops and used credits at the
    /// first router. The direct way wins unless it is more than `threshold` worse.
    Ugal { waypoint: Waypoint, threshold: u32 },
    /// A relation of your own, built as a table in each router.
    Custom(Arc<dyn RoutingRelation>),
}

/// Which turns a packet may not take. Only negative-first works in more than two dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TurnModel {
    WestFirst,
    NorthLast,
    NegativeFirst,
    OddEven,
}

/// What a packet must reach before it turns to its destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Waypoint {
    /// On a dragonfly any router of a group, which saves a virtual channel. Elsewhere a router.
    Group,
    Router,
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

    /// Whether a router may give each of [`Self::virtual_channels`] a share of any further ones.
    #[doc(hidden)]
    fn shares_spare_channels(&self) -> bool {
        false
    }

    /// Whether a packet may ever be allowed several links.
    #[doc(hidden)]
    fn offers_a_choice(&self) -> bool {
        true
    }

    /// Whether a packet that leaves `router` by `channel` goes no further, and is dropped.
    #[doc(hidden)]
    fn drops(&self, _router: u32, _channel: Channel) -> bool {
        false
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

    /// An empty set for a router with so many links.
    pub(crate) fn with_links(self, links: u32) -> Self {
        Self::none(links, self.virtual_channels)
    }

    /// An empty set that has only the first of the virtual channels, which keep their numbers.
    pub(crate) fn with_virtual_channels(self, virtual_channels: u32) -> Self {
        Self::none(self.links, virtual_channels)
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
