//! The blocks and bundles of signals from which routers and nodes are made, one to a file.
//!
//! Signals are declared at the widest size that any machine needs; the netlist trims them. A mask
//! of ports is a list of 32-bit words. An array index can hold only loop variables, so a loop of
//! one turn gives a name to a size that an index needs.

mod arbiter;
mod channel;
mod coprocessor_ports;
mod cube_links;
mod delay;
mod fifo;
mod flit_ram;
mod half_ram;
mod head;
mod lookup;
mod node_stream;
mod stream;

pub(crate) use arbiter::Arbiter;
pub(crate) use channel::{ChannelIn, ChannelOut};
pub use coprocessor_ports::{DevicePort, MemoryPort};
pub(crate) use cube_links::CubeLinks;
pub(crate) use delay::Delay;
#[doc(hidden)]
pub use fifo::{Commit, PacketFifo};
pub(crate) use flit_ram::FlitRam;
pub(crate) use head::{Head, HeadReader};
pub(crate) use lookup::Lookup;
pub use node_stream::{StreamReceiver, StreamSender};
pub use stream::{StreamIn, StreamOut};

use ocube_netlist::ir::width_of;
use ocube_netlist::prelude::*;

/// A fixed value, which a block's `update` cannot take from a Rust `const`.
pub fn constant<const N: usize>(value: u32) -> Constant<Bits<N>> {
    Constant::new(value.to_bits())
}

/// A register that starts at zero and is just wide enough for `largest`.
pub fn counter<const N: usize>(largest: u32) -> Register<Bits<N>> {
    Register::narrow(width_of(largest), 0)
}

pub(crate) fn repeated<T>(count: usize, make: impl FnMut() -> T) -> Vec<T> {
    std::iter::repeat_with(make).take(count).collect()
}

pub(crate) fn signals<T: Default>(count: usize) -> Vec<T> {
    repeated(count, T::default)
}

/// A mask of `ports` bits, as words.
pub(crate) fn mask_of(ports: usize, member: impl Fn(usize) -> bool) -> Vec<u32> {
    let mut words = vec![0; ports.div_ceil(32)];
    (0..ports).for_each(|port| words[port / 32] |= u32::from(member(port)) << (port % 32));
    words
}

pub(crate) fn constants(words: &[u32]) -> Vec<Constant<Bits<32>>> {
    words.iter().copied().map(constant).collect()
}
