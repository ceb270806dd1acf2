//! What the source calls each net, and where it wrote each cell.

use super::json::{Attributes, Bit, Module, Wire};
use crate::Remark;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Names<'a> {
    /// The wire that best names each net, and the net's place in it.
    wires: FxHashMap<u32, (&'a str, &'a Wire, u32)>,
    ones_at_first: FxHashSet<u32>,
    taken: FxHashSet<String>,
}

impl<'a> Names<'a> {
    pub fn of(module: &'a Module) -> Self {
        let mut all = Vec::from_iter(&module.netnames);
        // A register goes by the name under which it is assigned, and a wire by its outermost one.
        all.sort_by_key(|(name, wire)| {
            let is_alias = wire.attributes.ocube_register.is_none();
            (wire.hide_name, is_alias, name.matches('.').count())
        });
        let (mut wires, mut ones_at_first) = (FxHashMap::default(), FxHashSet::default());
        for (name, wire) in all {
            for (bit, place) in wire.bits.iter().zip(0..) {
                if let (&Bit::Net(net), 0) = (bit, wire.hide_name) {
                    wires.entry(net).or_insert((name.as_str(), wire, place));
                }
            }
            let digits = wire.attributes.init.iter().flat_map(|it| it.bytes().rev());
            let ones = digits.zip(&wire.bits).filter(|&(digit, _)| digit == b'1');
            ones_at_first.extend(ones.filter_map(|(_, bit)| bit.net()));
        }
        Self {
            wires,
            ones_at_first,
            taken: FxHashSet::default(),
        }
    }

    pub fn wire(&self, bit: Bit) -> Option<(&'a str, &'a Wire, u32)> {
        self.wires.get(&bit.net()?).copied()
    }

    /// For a message.
    pub fn quoted(&self, bits: &[Bit]) -> String {
        let wire = bits.iter().find_map(|&bit| self.wire(bit));
        wire.map_or("a signal".into(), |(name, ..)| format!("`{name}`"))
    }

    pub fn initial_value(&self, bits: &[Bit]) -> u32 {
        let is_one = |bit: &Bit| bit.net().is_some_and(|it| self.ones_at_first.contains(&it));
        (bits.iter().rev()).fold(0, |above, bit| above << 1 | u32::from(is_one(bit)))
    }

    /// The path of a register that holds `bits`, which are neighbours in one wire.
    pub fn register(&mut self, bits: &[Bit]) -> String {
        match self.wire(bits[0]) {
            Some((name, wire, _)) if wire.bits.len() == bits.len() => self.claim(name),
            Some((name, wire, place)) => {
                let low = i64::from(wire.offset) + i64::from(place);
                self.claim(&format!("{name}_{}_{low}", low + bits.len() as i64 - 1))
            }
            None => self.claim("register"),
        }
    }

    /// A free path near `name`.
    pub fn claim(&mut self, name: &str) -> String {
        let stem = path(name);
        let (mut path, mut rivals) = (stem.clone(), self.taken.len());
        while !self.taken.insert(path.clone()) {
            (path, rivals) = (format!("{stem}_{rivals}"), rivals + 1);
        }
        path
    }
}

/// An index becomes `_3`, since a probe's glob would misread `[3]`.
pub(super) fn path(name: &str) -> String {
    let is_odd = |letter: char| !letter.is_ascii_alphanumeric() && letter != '.';
    name.replace(']', "").replace(is_odd, "_")
}

/// The file, line and column in attributes such as `tile.v:8.3-8.68|tile.v:7.1-9.4`.
pub(super) fn position(attributes: &Attributes) -> Option<(&str, u32, u32)> {
    let mut places = attributes.ocube_source.iter().flat_map(|it| it.split('|'));
    places.find_map(|place| {
        let (file, span) = place.rsplit_once(':')?;
        let mut numbers = span.split(['.', '-']).flat_map(str::parse);
        Some((
            file,
            numbers.next().filter(|&line| line > 0)?,
            numbers.next().unwrap_or(0),
        ))
    })
}

pub(super) fn remark(attributes: &Attributes, message: impl Into<String>) -> Remark {
    Remark {
        place: position(attributes).map(|(file, line, _)| (file.into(), line)),
        ..Remark::new(message)
    }
}
