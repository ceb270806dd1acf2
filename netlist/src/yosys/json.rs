//! The parts of Yosys's `write_json` format that are read.

use serde::Deserialize;
use serde::de::{self, Deserializer, Visitor};
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub(super) struct Netlist {
    pub modules: BTreeMap<String, Module>,
}

#[derive(Deserialize)]
pub(super) struct Module {
    pub ports: BTreeMap<String, Port>,
    #[serde(default)]
    pub cells: BTreeMap<String, Cell>,
    #[serde(default)]
    pub memories: BTreeMap<String, Memory>,
    #[serde(default)]
    pub netnames: BTreeMap<String, Wire>,
    pub attributes: Attributes,
}

#[derive(Deserialize)]
pub(super) struct Port {
    pub direction: Direction,
    pub bits: Vec<Bit>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Direction {
    Input,
    Output,
    Inout,
}

#[derive(Deserialize)]
pub(super) struct Cell {
    #[serde(rename = "type")]
    pub kind: String,
    /// Numbers are binary digits, highest first.
    pub parameters: BTreeMap<String, String>,
    pub attributes: Attributes,
    pub connections: BTreeMap<String, Vec<Bit>>,
}

#[derive(Deserialize)]
pub(super) struct Memory {
    pub width: u32,
    pub start_offset: i32,
    pub size: u32,
}

#[derive(Deserialize)]
pub(super) struct Wire {
    pub hide_name: u8,
    pub bits: Vec<Bit>,
    /// The declared index of its lowest bit.
    #[serde(default)]
    pub offset: i32,
    pub attributes: Attributes,
}

/// Those with `ocube` in their names are set by [`script`](super::script).
#[derive(Deserialize)]
pub(super) struct Attributes {
    pub init: Option<String>,
    pub blackbox: Option<String>,
    pub ocube_source: Option<String>,
    pub ocube_register: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bit {
    Net(u32),
    /// An `x` is false.
    Constant(bool),
    Floating,
}

impl Bit {
    pub fn net(self) -> Option<u32> {
        match self {
            Self::Net(net) => Some(net),
            _ => None,
        }
    }
}

impl Cell {
    /// Empty if the cell has no such port.
    pub fn port(&self, name: &str) -> &[Bit] {
        self.connections.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn output(&self) -> &[Bit] {
        self.port(self.output_name())
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Bit> {
        let ports = self.connections.iter();
        (ports.filter(|(name, _)| *name != self.output_name())).flat_map(|(_, bits)| bits)
    }

    fn output_name(&self) -> &'static str {
        match self.connections.contains_key("Q") {
            true => "Q",
            false if self.kind.starts_with("$memrd") => "DATA",
            false => "Y",
        }
    }

    /// Lowest first.
    pub fn constant(&self, name: &str) -> Vec<Bit> {
        let digits = self.parameters.get(name).map_or("", String::as_str).bytes();
        digits.rev().map(|it| Bit::Constant(it == b'1')).collect()
    }

    pub fn number(&self, name: &str) -> u32 {
        number(&self.constant(name))
    }

    pub fn flag(&self, name: &str) -> bool {
        self.number(name) != 0
    }
}

/// The low 32 bits of a constant.
pub(super) fn number(bits: &[Bit]) -> u32 {
    (bits.iter().rev()).fold(0, |above, &bit| {
        above << 1 | u32::from(bit == Bit::Constant(true))
    })
}

/// By hand, since a memory's contents are millions of these and an untagged enum would buffer each.
impl<'de> Deserialize<'de> for Bit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NetOrDigit;

        impl Visitor<'_> for NetOrDigit {
            type Value = Bit;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("the number of a net, or a digit")
            }

            fn visit_u64<E: de::Error>(self, net: u64) -> Result<Bit, E> {
                u32::try_from(net).map(Bit::Net).map_err(E::custom)
            }

            fn visit_str<E: de::Error>(self, digit: &str) -> Result<Bit, E> {
                Ok(match digit {
                    "z" => Bit::Floating,
                    _ => Bit::Constant(digit == "1"),
                })
            }
        }

        deserializer.deserialize_any(NetOrDigit)
    }
}
