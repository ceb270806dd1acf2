//! What a core needs in order to share memory: it waits for its caches, and has more instructions.
//!
//! Those are RV32A and the cache commands. The rest of the core sees each as `lw` or `sw`.

use crate::construct;
use ocube_netlist::prelude::*;

/// The core's further ports.
#[derive(Default, LogicInterface, Documented)]
pub struct SharingWires {
    /// The value of `mhartid`.
    pub hart_id: Signal<In, Bits<32>>,
    /// `read_data` is the instruction that was asked for. If not, the core waits for it.
    pub has_instruction: Signal<In, Bit>,
    /// The core has missed its instruction, and waits.
    pub awaits_instruction: Signal<Out, Bit>,
    /// `fence.i` ends at this edge.
    pub fences: Signal<Out, Bit>,
    /// A load or a store begins, and `read` is not for an instruction.
    pub begins_access: Signal<Out, Bit>,
    /// The core waits for that access.
    pub is_accessing: Signal<Out, Bit>,
    /// The access ends at this edge, and `read_data` is its word.
    pub has_data: Signal<In, Bit>,
    /// The instruction being executed.
    pub instruction: Signal<Out, Bits<32>>,
}

#[derive(LogicBlock, Documented)]
pub struct Sharing {
    /// The instruction that arrives from memory.
    pub fetched: Signal<In, Bits<32>>,
    /// A plain instruction with the same immediate.
    pub fetched_as_plain: Signal<Out, Bits<32>>,
    /// The instruction being executed.
    pub word: Signal<In, Bits<32>>,
    /// `lw` or `sw` if it is one of the further instructions, and otherwise itself.
    pub word_as_plain: Signal<Out, Bits<32>>,
    /// It is of RV32A, so it has a result even if it stores.
    pub is_atomic: Signal<Out, Bit>,
    /// As a CSR instruction, it names `mhartid`.
    pub names_hart_id: Signal<Out, Bit>,
    /// It is `fence.i`.
    pub is_fence_i: Signal<Out, Bit>,
    is_reserving: Signal<Local, Bit>,
    origin: Origin,
}

impl Default for Sharing {
    fn default() -> Self {
        construct! {
            origin: Origin::documented::<Self>("Shows RV32A and the cache commands to the core as loads and stores."),
            ..fetched, fetched_as_plain, word, word_as_plain, is_atomic, names_hart_id, is_fence_i, is_reserving,
        }
    }
}

impl Logic for Sharing {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        // The opcodes custom-0 and custom-1 are those of a load and a store, with bit 3 set.
        self.fetched_as_plain.next = self.fetched.val();
        if (self.fetched.val() & 0x7f) == 0x2f {
            self.fetched_as_plain.next = 0.into();
        } else if !self.fetched.val().get_bit(6) {
            self.fetched_as_plain.next = self.fetched.val().replace_bit(3, false);
        }

        self.is_reserving.next = (self.word.val() & 0xf9f0_707f_u64) == 0x1000_202f;
        // `sc.w` and `amoswap.w`, and then the eight that compute.
        self.is_atomic.next = self.is_reserving.val()
            || (self.word.val() & 0xe800_707f_u64) == 0x0800_202f
            || (self.word.val() & 0x1800_707f) == 0x0000_202f;
        self.word_as_plain.next = self.word.val();
        if self.is_reserving.val()
            || ((self.word.val() & 0x407f) == 0x000b && (self.word.val() & 0x3000).any())
        {
            self.word_as_plain.next = (self.word.val() & 0xffff_8f80_u64) | 0x2003;
        } else if self.is_atomic.val() || (self.word.val() & 0x707f) == 0x202b {
            self.word_as_plain.next = (self.word.val() & 0xffff_8f80_u64) | 0x2023;
        }
        self.names_hart_id.next = self.word.val().get_bits::<12>(20) == 0xf14;
        self.is_fence_i.next = (self.word.val() & 0x707f) == 0x100f;
    }
}
