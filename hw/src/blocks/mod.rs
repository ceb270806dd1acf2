//! The communication processor, one rust-hdl block to a file.
//!
//! ```text
//! s_axis -> injector --+               +-> ejector -> m_axis
//!                      +-> switch -----+
//! rx[d] -> receiver[d] +      ^        +-> sender[d] -> tx[d]
//!                          route[i]
//! ```
//!
//! Signals are declared at the widest size that any machine needs; the netlist trims them.

mod arbiter;
mod ejector;
mod fifo;
mod injector;
mod interfaces;
mod receiver;
mod route;
mod router;
mod sender;
mod switch;

pub use arbiter::Arbiter;
pub use fifo::{Commit, PacketFifo};
pub use interfaces::Head;
pub(crate) use router::Router;

use ocube_netlist::ir::width_of;
use ocube_netlist::prelude::*;

fn constant<const N: usize>(value: u32) -> Constant<Bits<N>> {
    Constant::new(value.to_bits())
}

/// A register that starts at zero and is just wide enough for `largest`.
fn counter<const N: usize>(largest: u32) -> Register<Bits<N>> {
    Register::narrow(width_of(largest), 0)
}

fn repeated<T>(count: usize, make: impl FnMut() -> T) -> Vec<T> {
    std::iter::repeat_with(make).take(count).collect()
}
