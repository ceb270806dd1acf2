//! Records the signals of any design as VCD or FST, with a GTKWave view of them.
//!
//! Globs pick a [`Selection`] from a list of [`Probe`]s, and a [`Recorder`] samples it.

mod formats;
mod gtkwave;
mod probe;
mod recorder;
mod sampler;
mod select;
mod timescale;
mod wires;

pub use formats::Format;
pub use gtkwave::VIEW_HEADING;
pub use probe::{Probe, Radix};
pub use recorder::Recorder;
pub use select::{MAX_SIGNALS, SelectError, Selection};
pub use wires::add_wires;

/// The scope around all instances.
const TOP: &str = "ocube_machine";
const CLOCK: &str = "clock";
