//! What the host must know of an instruction that a core is about to execute.

use std::ops::Range;

const LOAD: u32 = 0x03;
const STORE: u32 = 0x23;
const BRANCH: u32 = 0x63;
const JALR: u32 = 0x67;
const JAL: u32 = 0x6f;
const SYSTEM: u32 = 0x73;
const FENCE: u32 = 0x0f;
const ATOMIC: u32 = 0x2f;
/// The cache commands.
const CACHE_LOAD: u32 = 0x0b;
const CACHE_STORE: u32 = 0x2b;

/// The `funct5` of `lr.w`.
const RESERVE: u32 = 2;

/// `ra`, and `t0` for the routines that save registers.
const LINKS: [u32; 2] = [1, 5];

#[derive(Clone, Copy)]
pub(super) struct Instruction(pub u32);

pub(super) struct Access {
    pub bytes: Range<u32>,
    pub is_store: bool,
}

impl Instruction {
    fn field(self, first: u32, width: u32) -> u32 {
        self.0 >> first & ((1 << width) - 1)
    }

    fn opcode(self) -> u32 {
        self.field(0, 7)
    }

    /// The register that it writes.
    pub fn target(self) -> Option<u32> {
        Some(self.field(7, 5))
            .filter(|&it| it != 0 && ![STORE, CACHE_STORE, BRANCH, FENCE].contains(&self.opcode()))
    }

    pub fn access(self, register: impl Fn(u32) -> u32) -> Option<Access> {
        let upper = (self.0 as i32 >> 20) as u32;
        let (offset, is_store) = match self.opcode() {
            LOAD | CACHE_LOAD => (upper, false),
            STORE | CACHE_STORE => (upper & !31 | self.field(7, 5), true),
            ATOMIC => (0, self.field(27, 5) != RESERVE),
            _ => return None,
        };
        let bytes = if self.opcode() == CACHE_LOAD {
            4
        } else {
            1 << self.field(12, 2)
        };
        let address = register(self.field(15, 5)).wrapping_add(offset);
        Some(Access {
            bytes: address..address.saturating_add(bytes),
            is_store,
        })
    }

    /// The register whose value it stores.
    pub fn stored_register(self) -> Option<u32> {
        [STORE, CACHE_STORE]
            .contains(&self.opcode())
            .then(|| self.field(20, 5))
    }

    pub fn is_atomic(self) -> bool {
        self.opcode() == ATOMIC
    }

    pub fn needs_shared_memory(self) -> bool {
        self.as_shared().is_some()
    }

    /// In assembly, if it is of RV32A or a cache command.
    pub fn as_shared(self) -> Option<String> {
        const AMOS: [&str; 8] = ["add", "xor", "or", "and", "min", "max", "minu", "maxu"];
        const LOADS: [&str; 3] = ["read_invalidate", "read_purge", "exclusive_read"];
        let [rd, rs1, rs2] = [7, 15, 20].map(|first| self.field(first, 5));
        let offset = || self.access(|_| 0).map_or(0, |it| it.bytes.start as i32);
        Some(
            match (self.opcode(), self.field(12, 3), self.field(27, 5)) {
                (ATOMIC, 2, 1) => format!("amoswap.w x{rd}, x{rs2}, (x{rs1})"),
                (ATOMIC, 2, RESERVE) if rs2 == 0 => format!("lr.w x{rd}, (x{rs1})"),
                (ATOMIC, 2, 3) => format!("sc.w x{rd}, x{rs2}, (x{rs1})"),
                (ATOMIC, 2, code) if code % 4 == 0 => {
                    format!("amo{}.w x{rd}, x{rs2}, (x{rs1})", AMOS[code as usize / 4])
                }
                (CACHE_LOAD, kind @ 1..=3, _) => {
                    format!("{} x{rd}, {}(x{rs1})", LOADS[kind as usize - 1], offset())
                }
                (CACHE_STORE, 2, _) => format!("direct_write x{rs2}, {}(x{rs1})", offset()),
                _ => return None,
            },
        )
    }

    pub fn is_call(self) -> bool {
        [JAL, JALR].contains(&self.opcode()) && LINKS.contains(&self.field(7, 5))
    }

    pub fn is_return(self) -> bool {
        self.opcode() == JALR && self.target().is_none() && LINKS.contains(&self.field(15, 5))
    }

    /// The counters' numbers begin with these digits.
    pub fn reads_counter(self) -> bool {
        self.opcode() == SYSTEM && [0xb, 0xc].contains(&self.field(28, 4))
    }

    /// In assembly, if it is one of those that have no place in the unprivileged specification.
    pub fn as_privileged(self) -> Option<String> {
        let (number, source, kind) = (self.field(20, 12), self.field(15, 5), self.field(12, 3));
        let name = ["", "csrrw", "csrrs", "csrrc"][kind as usize % 4];
        Some(match (self.opcode(), kind, number) {
            (SYSTEM, 0, 0x000) => "ecall".into(),
            (SYSTEM, 0, 0x001) => "ebreak".into(),
            (SYSTEM, 0, 0x105) => "wfi".into(),
            (SYSTEM, 0, 0x302) => "mret".into(),
            (SYSTEM, 1..=3, _) => format!("{name} x{}, {number:#x}, x{source}", self.field(7, 5)),
            (SYSTEM, 5.., _) => format!("{name}i x{}, {number:#x}, {source}", self.field(7, 5)),
            _ => return None,
        })
    }
}
