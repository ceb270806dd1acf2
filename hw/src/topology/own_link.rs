//! A link that differs from the others.

/// One direction of a link that has a latency or width of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OwnLink {
    /// Routers, as the topology numbers them.
    pub from: u32,
    pub to: u32,
    /// In cycles.
    pub latency: Option<u32>,
    /// Data wires. A flit crosses a narrower link in several cycles.
    pub width: Option<u32>,
}

impl OwnLink {
    pub fn new(from: u32, to: u32, latency: Option<u32>, width: Option<u32>) -> Self {
        Self {
            from,
            to,
            latency,
            width,
        }
    }
}
