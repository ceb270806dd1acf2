//! The signals through which a simulator watches routers. Watching costs them no logic.

use super::events::Events;
use crate::Channel;
use crate::faults::{LinkEnds, ServicePorts};
use ocube_netlist::{KindId, RamId, SignalId};
use std::sync::Arc;

/// What [`Router::build`](super::Router::build) tells of the routers that it has built.
#[derive(Clone)]
#[non_exhaustive]
pub struct Probes {
    /// What one node sends to another, in one class, always arrives in order. Otherwise
    /// `m_axis.tuser` must number a message's packets, above the tag.
    pub keeps_order: bool,
    /// Every output channel that can carry anything.
    pub links: Vec<LinkWire>,
    /// Without it, no message can be followed from hop to hop.
    pub header: Option<Header>,
    /// It takes the place of `header` where that travels beside the data.
    #[doc(hidden)]
    pub flits: Option<Arc<dyn Flits>>,
    /// Without them, a deadlock is found only by its silence, and its cycle is not shown.
    pub buffers: Option<Arc<dyn Buffers>>,
    /// Without them, energy cannot be measured.
    pub events: Option<Events>,
    /// What waves show unless the user chooses, beside the stream ports and the buffers.
    pub usual_signals: Vec<SignalId>,
    /// Present if links are reliable or noisy. `links` then shows what enters their ends.
    #[doc(hidden)]
    pub link_ends: Option<LinkEnds>,
    /// Present if there are spare channels.
    #[doc(hidden)]
    pub service: Option<ServicePorts>,
    /// The phits that `links` shows in one cycle. A reliable link's end takes a whole word.
    #[doc(hidden)]
    pub phits_at_once: u32,
}

impl Probes {
    /// For routers that keep order, and show only their links.
    pub fn new(links: Vec<LinkWire>) -> Self {
        Self {
            keeps_order: true,
            links,
            header: None,
            flits: None,
            buffers: None,
            events: None,
            usual_signals: Vec::new(),
            link_ends: None,
            service: None,
            phits_at_once: 1,
        }
    }
}

/// One output channel of every router of a kind.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct LinkWire {
    pub class: u32,
    pub channel: Channel,
    /// High while the link's data wires hold a phit of this channel.
    pub valid: SignalId,
    pub data: SignalId,
    /// Where messages cross whole: high while one has the link, or has reserved it.
    pub hold: Option<SignalId>,
}

/// Says that links carry the route and label words of [`packet`](crate::packet), low bits first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The words that come before those two.
    pub route_word: u32,
    /// A packet is routed only once all of it has arrived.
    pub is_stored_whole: bool,
}

/// Reads the wires that run beside a link's data.
pub trait Flits: Send + Sync {
    /// The flit that is on `link` of `router` in this cycle.
    fn read(&self, state: &dyn State, router: u32, link: u32) -> Flit;
}

#[derive(Clone, Copy, Debug)]
pub struct Flit {
    pub source: u32,
    pub destination: u32,
    pub tag: u32,
    pub is_tail: bool,
}

/// The registers and memories of a machine in one cycle.
pub trait State {
    fn read(&self, signal: SignalId, instance: u32) -> u32;

    fn read_ram(&self, ram: RamId, instance: u32, address: u32) -> u32;
}

/// The buffers in which packets wait, and who waits for whom.
pub trait Buffers: Send + Sync {
    fn all(&self) -> Vec<&Buffer>;

    fn contents(&self, state: &dyn State, place: Place) -> Contents;

    /// `None` if the buffer is empty or can move.
    fn waits(&self, state: &dyn State, place: Place) -> Option<Waits>;
}

/// One buffer of one router.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub router: u32,
    /// An index into [`Buffers::all`].
    pub buffer: usize,
}

/// For each way on from a buffer, the buffers of which any one bars it while it is stuck.
pub type Waits = Vec<Vec<Place>>;

/// One buffer of every router of a kind.
#[derive(Clone, Debug)]
pub struct Buffer {
    /// The block that holds it, such as `queue_2`.
    pub block: String,
    pub kind: KindId,
    pub class: u32,
    pub role: Role,
    /// Registers of an output buffer. They count packets, or words where those are worms.
    pub occupancy: Option<SignalId>,
    /// A search for deadlock starts at the output buffers that have run out of these.
    pub credits: Option<SignalId>,
    /// Its [`Contents`] change only when one of these does.
    pub registers: Vec<SignalId>,
    pub most_packets: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// The node's outgoing queue.
    Source,
    Output(Channel),
    Input(Channel),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contents {
    /// Packets of which the reader can see a part, or has taken only a part.
    pub packets: u32,
    /// The source and destination of the oldest, while the buffer has its header.
    pub head: Option<(u32, u32)>,
}
