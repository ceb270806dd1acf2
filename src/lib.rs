//! Loads a machine from a preset, a file or text, and simulates, checks, generates and sweeps it.
//!
//! ```
//! let config = ocube::Parts::built_in()
//!     .preset("ncube")?
//!     .set("network.nodes=16")?
//!     .set("traffic.load=0.2")?
//!     .finish()?;
//! let report = config.simulate()?;
//! assert_eq!(report.outcome, ocube::sim::Outcome::Ok);
//! # Ok::<(), ocube::Diagnostic>(())
//! ```
//!
//! Nothing here prints or exits, except [`command`]. A program adds parts of its own with
//! [`Parts::with`], and gets the whole `ocube` command for them from [`command::main`].

mod area;
#[doc(hidden)]
pub mod bindings;
mod boards;
mod by_hand;
mod cabling;
pub mod command;
mod config;
mod failure;
mod figures;
mod files;
mod fpga;
mod fusesoc;
mod generate;
mod import;
mod own_program;
mod parts;
mod record;
mod report;
mod run;
mod schema;
mod soc;
mod study;

pub use config::{Config, Draft};
pub use generate::Sources;
pub use parts::{Part, Parts};
pub use study::{Study, Sweep, SweptPoint};

pub use ocube_config::{Diagnostic, Key, Kind, Result, Settings, Severity, Status};
pub use ocube_hw::{RouterPart, RoutingPart, TopologyPart};
pub use ocube_sim::{Figure, NodePart, TrafficPart, keys};

pub use {ocube_engine as engine, ocube_hw as hw, ocube_netlist as netlist, ocube_sim as sim};
