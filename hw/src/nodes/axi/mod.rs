//! AXI4 bridges: at each node, a port for a manager and a port for a subordinate.
//!
//! ```text
//! s_ar, s_r       <-> reader -+-> merger -> class 0 -> dispatcher -> m_ar, m_aw, m_w
//! s_aw, s_w, s_b  <-> writer -+
//! reader, writer  <-- sorter <-- class 1 <-- merger <-- responder <-- m_r, m_b
//! ```
//!
//! Nothing in class 1 is sent before its receiver has made room for it, so that class always
//! drains. A write enters the network only once all its data are in a buffer. So the network never
//! waits for a manager, and a request waits only for its subordinate.

mod assembly;
mod bridge;
mod cells;
mod channels;
mod format;
pub mod keys;
mod layout;
mod manager;
mod map;
mod map_entries;
mod parameters;
mod sorter;
mod subordinate;

pub use assembly::KIND;
pub use format::{DECERR, SLVERR};
pub use map::{AddressMap, PAGE_BYTES, Region};
pub use parameters::{Axi, MAX_BURST};
