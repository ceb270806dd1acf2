//! What can be recorded.

use super::wires::WireOf;
use crate::Engine;
use ocube_netlist::{Design, KindId, Place, SignalId};
use std::rc::Rc;

/// How a viewer should show a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Radix {
    Decimal,
    Hexadecimal,
    /// A name for each value. The file holds the name in ASCII, padded with spaces, so that it
    /// needs no table beside it.
    Names(Vec<String>),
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
    /// A view lists the sections in order, and within one, instance by instance. Kinds that share
    /// a section therefore have their instances side by side.
    pub section: usize,
    /// The value is read again only when one of these has changed.
    pub depends_on: Vec<SignalId>,
    pub read: Rc<Reader>,
    /// A wire of a user's Verilog, which may have any width, in place of those two.
    pub wire: Option<WireOf>,
}

impl Probe {
    /// A port or register as it is.
    pub fn of(design: &Design, signal: SignalId) -> Self {
        Self {
            depends_on: vec![signal],
            read: Rc::new(move |engine, instance| Some(engine.read(signal, instance))),
            ..Self::blank(signal.kind, design.path(signal), design.width(signal))
        }
    }

    /// One that never has a value.
    pub(super) fn blank(kind: KindId, path: String, width: u32) -> Self {
        Self {
            kind,
            path,
            width,
            // Narrow values are counts and addresses; wide ones are data.
            radix: if width <= 16 {
                Radix::Decimal
            } else {
                Radix::Hexadecimal
            },
            by_default: false,
            section: kind.0,
            depends_on: Vec::new(),
            read: Rc::new(|_, _| None),
            wire: None,
        }
    }

    /// The name of the state in a register, as `<register>_name`. `None` unless it holds an enum.
    pub fn state_name(design: &Design, signal: SignalId) -> Option<Self> {
        let Place::Register(index) = signal.place else {
            return None;
        };
        let names = &design.kind(signal.kind).flat.registers[index].states;
        Some(Self {
            path: format!("{}_name", design.path(signal)),
            width: u8::BITS * names.iter().map(String::len).max()? as u32,
            radix: Radix::Names(names.clone()),
            ..Self::of(design, signal)
        })
    }

    /// Puts in `bits` what a file holds for `value`: a character for each bit, highest first.
    /// `upper` has the words above it.
    pub(super) fn spell(&self, value: Option<u32>, upper: &[u32], bits: &mut Vec<u8>) {
        let digits = |word: u32, width| {
            (0..width)
                .rev()
                .map(move |at| b'0' + (word >> at & 1) as u8)
        };
        bits.clear();
        match (value, &self.radix) {
            // Viewers draw `z` as an idle bus, and `x` as a fault.
            (None, _) => bits.resize(self.width as usize, b'z'),
            (Some(value), Radix::Names(names)) => {
                let name = names.get(value as usize).map_or("?", String::as_str);
                let letters = name.bytes().chain(std::iter::repeat(b' '));
                let spelt = letters.flat_map(|letter| digits(letter.into(), u8::BITS));
                bits.extend(spelt.take(self.width as usize));
            }
            (Some(value), _) => {
                let words = upper.iter().rev().chain([&value]);
                let all = words.flat_map(|&word| digits(word, u32::BITS));
                bits.extend(
                    all.skip((self.width.next_multiple_of(u32::BITS) - self.width) as usize),
                );
            }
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
