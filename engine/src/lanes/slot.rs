//! Where a value of 64 instances lives within their block of memory.

use ocube_netlist::Place;
use ocube_netlist::ir::{Module, Op};

/// The instances in one block.
pub(super) const LANES: usize = 64;

/// The size of one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Size {
    Bit,
    U8,
    U16,
    U32,
}

impl Size {
    pub fn holding(width: u32) -> Self {
        match width {
            0..=1 => Self::Bit,
            2..=8 => Self::U8,
            9..=16 => Self::U16,
            _ => Self::U32,
        }
    }

    pub fn bits(self) -> u32 {
        [1, 8, 16, 32][self as usize]
    }

    /// The bytes that all 64 lanes take.
    pub fn bytes(self) -> u32 {
        self.bits() * (LANES as u32 / 8)
    }
}

/// Bits of a lane above `width` are always zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Slot {
    /// In bytes from the start of the block.
    pub offset: u32,
    pub size: Size,
    pub width: u32,
}

/// Hands out space in a block. Vectors are aligned to cache lines, and bits share lines.
#[derive(Default)]
pub(super) struct Allocator {
    pub end: u32,
    next_bit: u32,
}

impl Allocator {
    pub const LINE: u32 = 64;

    pub fn reserve(&mut self, size: Size) -> u32 {
        if size != Size::Bit {
            self.end += size.bytes();
            return self.end - size.bytes();
        }
        if self.next_bit.is_multiple_of(Self::LINE) {
            self.next_bit = self.end;
            self.end += Self::LINE;
        }
        self.next_bit += size.bytes();
        self.next_bit - size.bytes()
    }

    fn slot(&mut self, size: Size, width: u32) -> Slot {
        Slot {
            offset: self.reserve(size),
            size,
            width,
        }
    }
}

/// The slots that last from one cycle to the next.
pub(super) struct State {
    /// Indexed by the variant of [`Place`], so that a lookup has no branch.
    slots: [Vec<Slot>; 4],
}

impl State {
    pub fn new(module: &Module, allocator: &mut Allocator) -> Self {
        let mut fitted = |width| allocator.slot(Size::holding(width), width);
        let inputs = module
            .inputs
            .iter()
            .map(|input| fitted(input.width))
            .collect();
        let registers: Vec<Slot> = module
            .registers
            .iter()
            .map(|register| fitted(register.width))
            .collect();
        let outputs = module
            .outputs
            .iter()
            .map(|output| match &module[output.value] {
                node if let Op::Register(index) = node.op => registers[index],
                node => fitted(node.width),
            });
        let outputs = outputs.collect();
        let ram_data = module
            .rams
            .iter()
            .map(|ram| allocator.slot(Size::U32, ram.width))
            .collect();
        Self {
            slots: [inputs, outputs, registers, ram_data],
        }
    }

    #[inline]
    pub fn slot(&self, place: Place) -> Slot {
        match place {
            Place::Input(index) => self.slots[0][index],
            Place::Output(index) => self.slots[1][index],
            Place::Register(index) => self.slots[2][index],
            Place::RamData(index) => self.slots[3][index],
        }
    }
}
