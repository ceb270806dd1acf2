//! What can be recorded.

use crate::Engine;
use ocube_netlist::{Design, KindId, SignalId};
use std::rc::Rc;

/// How a viewer should show a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Radix {
    Decimal,
    Hexadecimal,
}

/// The value in one instance, or `None` while it has no meaning.
type Reader = dyn Fn(&dyn Engine, u32) -> Option<u32>;

/// A value that every instance of a kind has.
#[derive(Clone)]
pub struct Probe {
    pub kind: KindId,
    /// Dotted, within the instance.
    pub path: String,
    pub width: u32,
    pub radix: Radix,
    /// Whether it is recorded when no glob is given.
    pub by_default: bool,
    /// The value is read again only when one of these has changed.
    pub depends_on: Vec<SignalId>,
    pub read: Rc<Reader>,
}

impl Probe {
    /// A port or register as it is.
    pub fn of(design: &Design, signal: SignalId) -> Self {
        let width = design.width(signal);
        Self {
            kind: signal.kind,
            path: design.path(signal),
            width,
            // Narrow values are counts and addresses; wide ones are data.
            radix: if width <= 16 {
                Radix::Decimal
            } else {
                Radix::Hexadecimal
            },
            by_default: false,
            depends_on: vec![signal],
            read: Rc::new(move |engine, instance| Some(engine.read(signal, instance))),
        }
    }

    /// The scopes around it within the instance, outermost first.
    pub(super) fn scopes(&self) -> impl Iterator<Item = &str> {
        let depth = self.path.matches('.').count();
        self.path.split('.').take(depth)
    }

    pub(super) fn name(&self) -> &str {
        self.path
            .rsplit_once('.')
            .map_or(&self.path, |(_, name)| name)
    }

    pub(super) fn scope_paths(&self) -> impl Iterator<Item = &str> {
        self.path
            .match_indices('.')
            .map(|(end, _)| &self.path[..end])
    }

    /// The path of each scope around it, and then its own.
    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.scope_paths().chain([self.path.as_str()])
    }

    /// What follows the name of a vector in a wave file.
    pub(super) fn bit_range(&self) -> Option<String> {
        (self.width > 1).then(|| format!("[{}:0]", self.width - 1))
    }
}
