//! Lowers rust-hdl blocks to one word-level netlist, with the meaning their Rust code has.
//!
//! A block is written against [`prelude`], keeping its state in [`prelude::Register`] and
//! [`prelude::Ram`]. A [`Design`] is then some kinds of block, a number of instances of each,
//! and the wires between them.

mod builder;
mod design;
mod documented;
mod draft;
mod edits;
mod error;
mod flatten;
mod foreign;
mod imported;
#[doc(hidden)]
pub mod ir;
mod lower;
mod model;
mod optimise;
mod part;
mod pins;
mod preload;
mod primitives;
mod scope;
#[doc(hidden)]
pub mod yosys;

#[doc(hidden)]
pub use design::{Bundle, Driver, Kind, Place};
pub use design::{Design, KindId, RamId, SignalId};
pub use error::Error;
#[doc(hidden)]
pub use model::Model;
pub use pins::Inputs;
#[doc(hidden)]
pub use pins::Pin;
#[doc(hidden)]
pub use {
    edits::Edits,
    foreign::{Join, Wrapping},
    imported::{Imported, ImportedMemory, ImportedPort, Remark, Sources},
    part::{Part, Terminal},
    preload::{Image, Preload},
};

/// rust-hdl's prelude, with the primitives that can be lowered.
pub mod prelude {
    pub use crate::documented::Documented;
    pub use crate::inputs;
    pub use crate::primitives::{ClockReset, Origin, Ram, Register};
    pub use ocube_netlist_macros::{Documented, keep_radix};
    pub use rust_hdl::prelude::*;

    #[doc(hidden)]
    pub use crate::foreign::Foreign;

    // What the derive expands to.
    #[doc(hidden)]
    pub use crate::{documented::FieldDoc, ir::Radix as FieldRadix};
}
