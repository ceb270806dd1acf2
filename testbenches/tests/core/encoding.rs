//! The instructions as the RISC-V manual lists them, and an assembler for one at a time.

/// Which operands an instruction has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Register,
    Multiply,
    Shift,
    Immediate,
    Load,
    Store,
    Branch,
    Upper,
    Jump,
    JumpRegister,
    Fence,
    Csr,
    Bare,
}
use Format::*;

#[derive(Clone, Copy, Debug)]
pub struct Kind {
    pub name: &'static str,
    pub format: Format,
    /// The word when all operands are zero.
    pub bits: u32,
}

/// The kinds of one format, each with its `funct3` and the bits above that.
type Family = (Format, u32, &'static [(&'static str, u32)]);

#[rustfmt::skip]
const FAMILIES: [Family; 14] = [
    (Register, 0x33, &[
        ("add", 0), ("sll", 1), ("slt", 2), ("sltu", 3), ("xor", 4), ("srl", 5), ("or", 6),
        ("and", 7), ("sub", 0x4_0000), ("sra", 0x4_0005),
    ]),
    (Multiply, 0x0200_0033, &[
        ("mul", 0), ("mulh", 1), ("mulhsu", 2), ("mulhu", 3), ("div", 4), ("divu", 5), ("rem", 6),
        ("remu", 7),
    ]),
    (Shift, 0x13, &[("slli", 1), ("srli", 5), ("srai", 0x4_0005)]),
    (Immediate, 0x13, &[
        ("addi", 0), ("slti", 2), ("sltiu", 3), ("xori", 4), ("ori", 6), ("andi", 7),
    ]),
    (Load, 0x03, &[("lb", 0), ("lh", 1), ("lw", 2), ("lbu", 4), ("lhu", 5)]),
    (Store, 0x23, &[("sb", 0), ("sh", 1), ("sw", 2)]),
    (Branch, 0x63, &[("beq", 0), ("bne", 1), ("blt", 4), ("bge", 5), ("bltu", 6), ("bgeu", 7)]),
    (Upper, 0x37, &[("lui", 0)]),
    (Upper, 0x17, &[("auipc", 0)]),
    (Jump, 0x6f, &[("jal", 0)]),
    (JumpRegister, 0x67, &[("jalr", 0)]),
    (Fence, 0x0f, &[("fence", 0), ("fence.i", 1)]),
    (Csr, 0x73, &[
        ("csrrw", 1), ("csrrs", 2), ("csrrc", 3), ("csrrwi", 5), ("csrrsi", 6), ("csrrci", 7),
    ]),
    (Bare, 0x73, &[("ecall", 0), ("ebreak", 0x100), ("mret", 0x3_0200), ("wfi", 0x1_0500)]),
];

impl Kind {
    pub fn all() -> impl Iterator<Item = Self> {
        FAMILIES.into_iter().flat_map(|(format, common, members)| {
            members.iter().map(move |&(name, own)| Self {
                name,
                format,
                bits: common | own << 12,
            })
        })
    }

    pub fn named(name: &str) -> Self {
        Self::all().find(|kind| kind.name == name).expect(name)
    }

    pub fn of(word: u32) -> Option<Self> {
        Self::all().find(|kind| word & kind.fixed_bits() == kind.bits)
    }

    pub fn fixed_bits(self) -> u32 {
        match self.format {
            Register | Multiply | Shift => 0xfe00_707f,
            Immediate | Load | Store | Branch | JumpRegister | Fence | Csr => 0x707f,
            Upper | Jump => 0x7f,
            Bare => u32::MAX,
        }
    }

    /// Leaves out the operands, and the bits of `immediate`, for which the format has no room.
    pub fn encode(self, rd: u32, rs1: u32, rs2: u32, immediate: i32) -> u32 {
        let part = |high: u32, low: u32, place: u32| {
            (immediate.cast_unsigned() << (31 - high) >> (31 - high + low)) << place
        };
        let (rd, rs1, rs2) = (rd << 7, rs1 << 15, rs2 << 20);
        let operands = match self.format {
            Register | Multiply => rd | rs1 | rs2,
            Shift => rd | rs1 | part(4, 0, 20),
            Immediate | Load | JumpRegister | Fence | Csr => rd | rs1 | part(11, 0, 20),
            Store => rs1 | rs2 | part(11, 5, 25) | part(4, 0, 7),
            Branch => {
                rs1 | rs2 | part(12, 12, 31) | part(10, 5, 25) | part(4, 1, 8) | part(11, 11, 7)
            }
            Upper => rd | part(31, 12, 12),
            Jump => rd | part(20, 20, 31) | part(10, 1, 21) | part(11, 11, 20) | part(19, 12, 12),
            Bare => 0,
        };
        self.bits | operands
    }
}

pub const NOP: u32 = 0x13;

pub const MSTATUS: i32 = 0x300;
pub const MISA: i32 = 0x301;
pub const MIE: i32 = 0x304;
pub const MTVEC: i32 = 0x305;
pub const MSCRATCH: i32 = 0x340;
pub const MEPC: i32 = 0x341;
pub const MCAUSE: i32 = 0x342;
pub const MTVAL: i32 = 0x343;
pub const MIP: i32 = 0x344;
pub const MCYCLE: i32 = 0xb00;
pub const MCYCLEH: i32 = 0xb80;
pub const CYCLE: i32 = 0xc00;
pub const CYCLEH: i32 = 0xc80;
pub const MINSTRET: i32 = 0xb02;
pub const MINSTRETH: i32 = 0xb82;
pub const INSTRET: i32 = 0xc02;
pub const INSTRETH: i32 = 0xc82;
/// `mvendorid`, `marchid`, `mimpid`, `mhartid` and `mconfigptr`, which can only be read.
pub const IDENTITIES: [i32; 5] = [0xf11, 0xf12, 0xf13, 0xf14, 0xf15];

/// `mstatush`, `mcountinhibit`, and each event counter's selector and halves. All ignore writes.
pub fn always_zero() -> impl Iterator<Item = i32> {
    let events = (3..32).flat_map(|number| [0x320, 0xb00, 0xb80].map(|first| first + number));
    [0x310, 0x320].into_iter().chain(events)
}

/// The values of `mcause`.
pub mod cause {
    pub const MISALIGNED_JUMP: u32 = 0;
    pub const FETCH_FAULT: u32 = 1;
    pub const ILLEGAL: u32 = 2;
    pub const BREAKPOINT: u32 = 3;
    pub const MISALIGNED_LOAD: u32 = 4;
    pub const LOAD_FAULT: u32 = 5;
    pub const MISALIGNED_STORE: u32 = 6;
    pub const STORE_FAULT: u32 = 7;
    pub const ENVIRONMENT_CALL: u32 = 11;
    pub const EXTERNAL_INTERRUPT: u32 = 1 << 31 | 11;
}

/// Any instruction without an `rs2`.
pub fn op(name: &str, rd: u32, rs1: u32, immediate: i32) -> u32 {
    Kind::named(name).encode(rd, rs1, 0, immediate)
}

/// A store or a branch.
pub fn op_without_result(name: &str, rs1: u32, rs2: u32, immediate: i32) -> u32 {
    Kind::named(name).encode(0, rs1, rs2, immediate)
}

pub fn bare(name: &str) -> u32 {
    Kind::named(name).bits
}

pub fn set_register(rd: u32, value: u32) -> [u32; 2] {
    let upper = value.wrapping_add(0x800).cast_signed();
    [
        op("lui", rd, 0, upper),
        op("addi", rd, rd, value.cast_signed()),
    ]
}

/// By way of register 31.
pub fn set_csr(number: i32, value: u32) -> [u32; 3] {
    let [upper, lower] = set_register(31, value);
    [upper, lower, op("csrrw", 0, 31, number)]
}

/// By way of registers 30 and 31.
pub fn set_word(address: u32, value: u32) -> Vec<u32> {
    let store = op_without_result("sw", 30, 31, 0);
    let (address, value) = (set_register(30, address), set_register(31, value));
    [&address[..], &value, &[store]].concat()
}
