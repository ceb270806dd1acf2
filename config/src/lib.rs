//! What lets each part of a machine own its keys: how a [`Key`] is declared, the [`Settings`] that
//! hold the values, and the [`Diagnostic`] that points at a wrong one.
//!
//! ```
//! use ocube_config::{Key, Kind, Result, Settings};
//!
//! static DEPTH: Key = Key::new("node.depth", Kind::Whole).or("4");
//!
//! fn depth(settings: &Settings) -> Result<u32> {
//!     settings.within(&DEPTH, 1..=16)
//! }
//! ```

mod diagnostic;
mod edge;
mod key;
mod keys;
mod named;
#[doc(hidden)]
pub mod names;
mod paths;
#[doc(hidden)]
pub mod quantity;

mod settings;
#[doc(hidden)]
pub mod spelling;
#[doc(hidden)]
pub mod table;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod text_file;
mod value;
#[doc(hidden)]
pub mod yaml;

pub use diagnostic::{Diagnostic, Place, Result, Severity, Status};
pub use key::Key;
pub use settings::Settings;
pub use spelling::nearest;
pub use text::quoted;
pub use text_file::read as read_text;
pub use value::Kind;

#[doc(hidden)]
pub use {
    edge::Edge,
    keys::{Keys, Need},
    named::Named,
    text::one_of,
    value::{Record, Value, refusal},
};
