//! The virtual-channel router: wormhole switching, a buffer for each input channel, and credits.
//!
//! ```text
//! s_axis -> interface -> rx -> route[p] -> input[x] ---------> outlet[p] -> tx -> link -> rx
//! m_axis <-    |                            |     ^ allocators    |
//!              +<- tx                       v     |               v
//!                                       requests -+- output[p] (credits)
//! ```
//!
//! A flit is a list of words: see [`header`]. A set of ports, or of a link's channels, is a mask in
//! one word. Channel `c` of a link is virtual channel `c % V` of class `c / V`.

mod allocator;
mod assembly;
mod ends;
mod header;
mod input;
mod interface;
mod joins;
pub(crate) mod keys;
mod layout;
mod link;
mod output;
mod parameters;
mod probes;
mod rate;
mod route;
mod router;
mod wires;

pub use parameters::{Allocator, InputQueued};
