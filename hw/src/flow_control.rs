//! When data may advance, and what it holds while it cannot.

/// When data may advance to the next link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Switching {
    /// Once the whole packet has arrived and the next queue has a place for it.
    StoreForward,
    /// Once the header has arrived and the next queue has a place for the whole packet.
    CutThrough,
    /// Word by word.
    Wormhole,
    /// Once every link to the destination is reserved: the S-cube.
    Circuit,
}

/// What a packet holds while it waits, which decides how a network can deadlock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blocking {
    /// A place in one buffer, which has room for all of it.
    Packets,
    /// Buffers in several routers at once.
    Worms,
    /// Nothing waits in the network for a link, so no channel depends on another.
    Never,
}
