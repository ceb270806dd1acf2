//! Noisy links, dead links and dead nodes: how they are injected, and the hardware that survives them.
//!
//! ```text
//! router <-> link end <=== line ===> link end <-> router
//!    ^          ^   flip, cut           |
//!    +----------+---- manager <--- up, down
//! ```
//!
//! A router keeps its channels and credits. The ends between two routers hide the errors of the line.

mod cells;
mod coded_end;
mod column_sum;
mod coverage;
mod ends;
pub mod keys;
mod line;
mod outages;
mod schedule;
mod spares;

pub use cells::{Cable, CellFormat};
pub(crate) use coded_end::CODED_STAGES;
pub(crate) use coverage::protection;
pub(crate) use ends::LinkWires;
pub use ends::{Attachment, LinkEnds, Status};
pub use outages::Outages;
pub use schedule::{DeadLink, Death, Faults};
pub use spares::ServicePorts;
pub(crate) use spares::{Diversion, SpareTables};
