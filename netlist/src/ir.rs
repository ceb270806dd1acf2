//! The word-level netlist.
//!
//! Every value is unsigned and 1 to 32 bits wide. Widths are exact: nothing is extended or cut
//! except by [`Op::Concat`] and [`Op::Slice`]. There is one clock and one synchronous reset. Only
//! a user's Verilog reads the reset as a value.

use crate::Wrapping;
use std::ops::Index;
use std::sync::Arc;

/// The widest value, so that any signal fits a `u32`.
pub const MAX_WIDTH: u32 = u32::BITS;

/// A word whose low `width` bits are set.
pub const fn mask(width: u32) -> u32 {
    ((1u64 << width) - 1) as u32
}

/// The number of bits up to and including the highest set bit.
pub const fn width_of(value: u32) -> u32 {
    u32::BITS - value.leading_zeros()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub width: u32,
    pub op: Op,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Const(u32),
    Input(usize),
    Register(usize),
    /// What a RAM has read.
    RamData(usize),
    /// High at an edge at which the reset is held.
    Reset,
    ChildOutput {
        child: usize,
        output: usize,
    },
    Not(NodeId),
    /// The exclusive-or of all bits.
    Parity(NodeId),
    Binary(BinaryOp, NodeId, NodeId),
    Slice {
        of: NodeId,
        offset: u32,
    },
    /// Least significant part first.
    Concat(Vec<NodeId>),
    Mux {
        condition: NodeId,
        then: NodeId,
        otherwise: NodeId,
    },
}

/// Both operands have the result's width, except that comparisons yield one bit and a shift
/// distance may have any width. Arithmetic wraps; a shift by the width or more gives zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    And,
    Or,
    Xor,
    Add,
    Sub,
    Mul,
    Shl,
    Shr,
    Eq,
    Lt,
}

impl BinaryOp {
    /// The result before it is cut to the node's width.
    #[inline(always)]
    pub fn apply(self, a: u32, b: u32) -> u32 {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Shl => a.unbounded_shl(b),
            Self::Shr => a.unbounded_shr(b),
            Self::Eq => u32::from(a == b),
            Self::Lt => u32::from(a < b),
        }
    }
}

impl Op {
    pub fn operands(&self) -> Vec<NodeId> {
        match *self {
            Self::Const(_)
            | Self::Input(_)
            | Self::Register(_)
            | Self::RamData(_)
            | Self::Reset
            | Self::ChildOutput { .. } => Vec::new(),
            Self::Not(a) | Self::Parity(a) | Self::Slice { of: a, .. } => vec![a],
            Self::Binary(_, a, b) => vec![a, b],
            Self::Concat(ref parts) => parts.clone(),
            Self::Mux {
                condition,
                then,
                otherwise,
            } => vec![condition, then, otherwise],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Input {
    pub name: String,
    /// The low bits that the module uses; 0 if it uses none.
    pub width: u32,
    pub declared_width: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Output {
    pub name: String,
    /// Declared bits above this node's width are always zero.
    pub value: NodeId,
    pub declared_width: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Register {
    pub name: String,
    pub width: u32,
    /// The value at power-on and after a reset.
    pub reset: u32,
    /// If not, `reset` is only its value at power-on.
    pub obeys_reset: bool,
    pub next: NodeId,
    /// The name of each value, if the register holds an enum.
    pub states: Vec<String>,
}

/// A RAM with one write port and one registered read port. Reading a word while it is written
/// gives the old value. Reset affects neither the words nor the read register.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ram {
    pub name: String,
    pub width: u32,
    /// The width of both addresses; at least 1.
    pub address_bits: u32,
    /// The first words at power-on. The rest are zero.
    pub contents: Vec<u32>,
    pub read: NodeId,
    pub read_address: NodeId,
    pub write: NodeId,
    pub write_address: NodeId,
    pub write_data: NodeId,
    pub shape: RamShape,
}

/// How a RAM of a user's Verilog may differ from the others.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct RamShape {
    /// Its data follows the address within the cycle. While `read` is low, nothing uses the data.
    pub reads_at_once: bool,
    /// The bits that a write changes, if not all.
    pub write_mask: Option<NodeId>,
    /// Unless this is zero, it is only two more ports on the words of the RAM that stands so many
    /// places before it. No two ports write the same bit at one edge.
    pub words_before: usize,
}

impl Ram {
    pub fn words(&self) -> usize {
        1 << self.address_bits
    }

    /// Zero if the words are another's.
    pub fn own_words(&self) -> usize {
        match self.shape.words_before {
            0 => self.words(),
            _ => 0,
        }
    }

    pub fn ports(&self) -> impl Iterator<Item = NodeId> + use<> {
        let ports = [
            self.read,
            self.read_address,
            self.write,
            self.write_address,
            self.write_data,
        ];
        ports.into_iter().chain(self.shape.write_mask)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Child {
    pub name: String,
    pub module: Arc<Module>,
    /// The driver of each of the module's inputs; `None` where it uses no bit.
    pub inputs: Vec<Option<NodeId>>,
}

/// An index into a module's inputs or outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Input(usize),
    Output(usize),
}

/// How the source presents a port. A comment is empty if it has none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Port {
    pub side: Side,
    pub comment: &'static str,
    pub interface: Option<Interface>,
}

/// A field that bundles several ports.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Interface {
    pub name: String,
    pub comment: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Radix {
    Binary,
    Decimal,
    Hexadecimal,
}

/// What the source says of a node. It changes how the node is written, and never its value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Note {
    /// The base of the constants that the node is made of or compared with.
    Radix(Radix),
    /// The signal of this name held the node, and was assigned again afterwards.
    Version(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Wire {
    pub path: String,
    /// Lowest first. All but the last have 32 bits.
    pub words: Vec<NodeId>,
}

/// One block. Two blocks are the same hardware exactly when their modules are equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Module {
    /// The block's type in snake case, or its field's name if it has no `Origin`.
    pub name: String,
    /// Lines that say what the block does and where it is described.
    pub about: Vec<String>,
    /// Operands come before their users.
    pub nodes: Vec<Node>,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    /// Both of those, in the order of the source. A flat module has none.
    pub ports: Vec<Port>,
    pub registers: Vec<Register>,
    pub rams: Vec<Ram>,
    pub children: Vec<Child>,
    /// The source's names for intermediate values.
    pub names: Vec<(NodeId, String)>,
    /// At most one of each sort for a node, in the order of the nodes.
    pub notes: Vec<(NodeId, Note)>,
    /// The user's Verilog that all of the logic was read from, and that stands for it in other tools.
    pub foreign: Option<Arc<Wrapping>>,
    /// What a user's Verilog has names for. A flat module has none, since they would hinder its
    /// optimisation.
    pub wires: Vec<Wire>,
}

impl Index<NodeId> for Module {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl Module {
    pub fn node_ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    /// Every node that an output, a register, a RAM or a child reads, once for each use.
    pub fn roots(&self) -> impl Iterator<Item = NodeId> {
        let outputs = self.outputs.iter().map(|output| output.value);
        let registers = self.registers.iter().map(|register| register.next);
        let rams = self.rams.iter().flat_map(Ram::ports);
        let children = self
            .children
            .iter()
            .flat_map(|child| child.inputs.iter().flatten().copied());
        outputs.chain(registers).chain(rams).chain(children)
    }

    pub(crate) fn roots_mut(&mut self) -> impl Iterator<Item = &mut NodeId> {
        let outputs = self.outputs.iter_mut().map(|output| &mut output.value);
        let registers = self.registers.iter_mut().map(|register| &mut register.next);
        let rams = self.rams.iter_mut().flat_map(|ram| {
            [
                &mut ram.read,
                &mut ram.read_address,
                &mut ram.write,
                &mut ram.write_address,
                &mut ram.write_data,
            ]
            .into_iter()
            .chain(&mut ram.shape.write_mask)
        });
        let children = self
            .children
            .iter_mut()
            .flat_map(|child| child.inputs.iter_mut().flatten());
        outputs.chain(registers).chain(rams).chain(children)
    }

    /// The nodes that have a name or a note, once for each.
    pub(crate) fn annotated_mut(&mut self) -> impl Iterator<Item = &mut NodeId> {
        let named = self.names.iter_mut().map(|(id, _)| id);
        named.chain(self.notes.iter_mut().map(|(id, _)| id))
    }

    pub fn notes_on(&self, id: NodeId) -> impl Iterator<Item = &Note> {
        let start = self.notes.partition_point(|&(noted, _)| noted < id);
        let rest = self.notes[start..].iter();
        rest.map_while(move |(noted, note)| (*noted == id).then_some(note))
    }

    pub fn radix(&self, id: NodeId) -> Option<Radix> {
        self.notes_on(id).find_map(|note| match note {
            Note::Radix(radix) => Some(*radix),
            Note::Version(_) => None,
        })
    }

    pub fn input_radix(&self, input: usize) -> Option<Radix> {
        self.radix(self.find(&Op::Input(input))?)
    }

    /// The node that has this operation, if anything reads it.
    pub fn find(&self, op: &Op) -> Option<NodeId> {
        self.node_ids().find(|&id| self[id].op == *op)
    }

    /// The user's modules in it, however deep.
    pub fn wrappings(&self) -> Vec<&Wrapping> {
        let within = self.children.iter().flat_map(|it| it.module.wrappings());
        self.foreign.as_deref().into_iter().chain(within).collect()
    }

    /// For each RAM that [reads at once](RamShape::reads_at_once), how many such reads must follow
    /// one another before its own can begin. The error is a RAM whose read waits for a loop.
    pub fn read_levels(&self) -> Result<Vec<Option<usize>>, usize> {
        let at_first = |ram: &Ram| ram.shape.reads_at_once.then_some(0);
        let mut levels = Vec::from_iter(self.rams.iter().map(at_first));
        let mut has_grown = levels.iter().any(Option::is_some);
        while std::mem::take(&mut has_grown) {
            let mut depths = Vec::new();
            for node in &self.nodes {
                let depth = match node.op {
                    Op::RamData(ram) => levels[ram].map(|level| level + 1),
                    ref op => op.operands().iter().map(|it| depths[it.index()]).max(),
                };
                depths.push(depth.unwrap_or(0));
            }
            for (index, (ram, level)) in self.rams.iter().zip(&mut levels).enumerate() {
                let Some(level) = level else { continue };
                let depth = depths[ram.read.index()].max(depths[ram.read_address.index()]);
                if depth >= self.rams.len() {
                    return Err(index);
                }
                has_grown |= std::mem::replace(level, depth) != depth;
            }
        }
        Ok(levels)
    }

    pub fn output_width(&self, output: usize) -> u32 {
        self[self.outputs[output].value].width
    }
}
