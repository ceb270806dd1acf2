//! Describes a node's ports as channels with `valid` and `ready`, from which a top module is written.
//!
//! A block's ports have at most 32 bits, and the machine packs those of all instances together. The top
//! module gives each node ports of its own, of any width.

use ocube_netlist::KindId;

/// The outside ports of one kind of block.
#[derive(Clone, Debug)]
pub struct SocPort {
    pub kind: KindId,
    /// Each node that has these ports, with its instance. The inputs of other instances are zero.
    pub instances: Vec<(u32, u32)>,
    pub channels: Vec<Channel>,
    /// Outputs of one bit that seldom change.
    pub flags: Vec<Field>,
    /// Each node has a clock and a reset of its own.
    pub crosses_clocks: bool,
}

/// Of `valid` and the payload, as the machine sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
}

#[derive(Clone, Debug)]
pub struct Channel {
    pub direction: Direction,
    pub valid: Field,
    pub ready: Field,
    pub payload: Vec<Field>,
}

/// One port of each node.
#[derive(Clone, Debug)]
pub struct Field {
    /// `s_axis_tdata` becomes node 3's port `n3_s_axis_tdata`.
    pub name: String,
    /// Ports of the block, lowest first, each with how many of its low bits are used.
    pub parts: Vec<(String, u32)>,
}

impl Field {
    pub fn new(name: impl Into<String>, port: impl Into<String>, bits: u32) -> Self {
        Self::joined(name, [port.into()], bits, bits)
    }

    /// Named as the block's port is.
    pub fn same(name: impl Into<String>, bits: u32) -> Self {
        let name = name.into();
        Self::new(name.clone(), name, bits)
    }

    /// The low `bits` of `ports`, each of which gives `bits_each`.
    pub fn joined(
        name: impl Into<String>,
        ports: impl IntoIterator<Item = String>,
        bits_each: u32,
        bits: u32,
    ) -> Self {
        let shares = (0..bits).step_by(bits_each.max(1) as usize);
        Self {
            name: name.into(),
            parts: (ports.into_iter().zip(shares))
                .map(|(port, low)| (port, bits_each.min(bits - low)))
                .collect(),
        }
    }

    pub fn bits(&self) -> u32 {
        self.parts.iter().map(|(_, bits)| bits).sum()
    }
}
