//! The machine-mode registers: traps, one external interrupt and two counters.

use crate::cells::constant;
use crate::nodes::processor::parameters::Processor;
use ocube_netlist::prelude::*;

/// The bits of `misa`.
const RV32I: u32 = 1 << 30 | 1 << 8;
const M_EXTENSION: u32 = 1 << 12;
const A_EXTENSION: u32 = 1;

#[derive(LogicBlock, Documented)]
pub struct ControlRegisters {
    pub clock: Signal<In, ClockReset>,
    /// The instruction being executed.
    pub instruction: Signal<In, Bits<32>>,
    /// That of a CSR instruction, or the address of a load or a store.
    pub operand: Signal<In, Bits<32>>,
    /// As a CSR instruction, it names a register that exists and does not write a read-only one.
    pub is_legal: Signal<Out, Bit>,
    /// The register that it names, or zero unless `reads`.
    pub value: Signal<Out, Bits<32>>,
    /// It is a CSR instruction.
    pub reads: Signal<In, Bit>,
    /// That instruction takes effect at this edge.
    pub executes: Signal<In, Bit>,
    /// An instruction of any kind ends at this edge.
    pub retires: Signal<In, Bit>,
    /// The external interrupt, as a level.
    pub interrupt: Signal<In, Bit>,
    /// The interrupt is raised and enabled in `mie`.
    pub wakes: Signal<Out, Bit>,
    /// It is enabled in `mstatus` too.
    pub interrupts: Signal<Out, Bit>,
    /// A trap is taken at this edge.
    pub trap: Signal<In, Bit>,
    /// For `mcause`. Bit 4 marks an interrupt.
    pub trap_cause: Signal<In, Bits<5>>,
    /// For `mepc`.
    pub trap_pc: Signal<In, Bits<32>>,
    /// A trap would put `operand` in `mtval`, and not zero.
    pub is_address: Signal<In, Bit>,
    /// An `mret` ends at this edge.
    pub returns: Signal<In, Bit>,
    /// The address in `mtvec`.
    pub handler: Signal<Out, Bits<32>>,
    /// The address in `mepc`.
    pub return_pc: Signal<Out, Bits<32>>,
    /// The lower half of `mcycle`.
    pub now: Signal<Out, Bits<32>>,
    is_enabled: Register<Bit>,
    was_enabled: Register<Bit>,
    is_unmasked: Register<Bit>,
    mtvec: Register<Bits<30>>,
    mscratch: Register<Bits<32>>,
    mepc: Register<Bits<30>>,
    mcause: Register<Bits<5>>,
    mtval: Register<Bits<32>>,
    cycle: Register<Bits<32>>,
    cycleh: Register<Bits<32>>,
    instret: Register<Bits<32>>,
    instreth: Register<Bits<32>>,
    /// An instruction is counted a cycle late, which is before the next can read the count.
    has_retired: Register<Bit>,
    number: Signal<Local, Bits<12>>,
    /// The bits of the number that tell the registers apart. That is enough, as the rest trap.
    key: Signal<Local, Bits<12>>,
    exists: Signal<Local, Bit>,
    writes: Signal<Local, Bit>,
    /// What an instruction writes, or a trap writes to `mtval`.
    written: Signal<Local, Bits<32>>,
    #[radix(16)]
    misa: Constant<Bits<32>>,
    origin: Origin,
}

impl ControlRegisters {
    pub fn new(processor: &Processor) -> Self {
        Self {
            clock: Signal::default(),
            instruction: Signal::default(),
            operand: Signal::default(),
            is_legal: Signal::default(),
            value: Signal::default(),
            reads: Signal::default(),
            executes: Signal::default(),
            retires: Signal::default(),
            interrupt: Signal::default(),
            wakes: Signal::default(),
            interrupts: Signal::default(),
            trap: Signal::default(),
            trap_cause: Signal::default(),
            trap_pc: Signal::default(),
            is_address: Signal::default(),
            returns: Signal::default(),
            handler: Signal::default(),
            return_pc: Signal::default(),
            now: Signal::default(),
            is_enabled: Register::default(),
            was_enabled: Register::default(),
            is_unmasked: Register::default(),
            mtvec: Register::default(),
            mscratch: Register::default(),
            mepc: Register::default(),
            mcause: Register::default(),
            mtval: Register::default(),
            cycle: Register::default(),
            cycleh: Register::default(),
            instret: Register::default(),
            instreth: Register::default(),
            has_retired: Register::default(),
            number: Signal::default(),
            key: Signal::default(),
            exists: Signal::default(),
            writes: Signal::default(),
            written: Signal::default(),
            misa: constant(
                RV32I
                    | (M_EXTENSION * u32::from(processor.multiplies))
                    | (A_EXTENSION * u32::from(processor.multicore.is_some())),
            ),
            origin: Origin::documented::<Self>("Machine-mode control and status registers."),
        }
    }
}

impl Logic for ControlRegisters {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            is_enabled,
            was_enabled,
            is_unmasked,
            mtvec,
            mscratch,
            mepc,
            mcause,
            mtval,
            cycle,
            cycleh,
            instret,
            instreth,
            has_retired
        );
        self.cycle.d.next = self.cycle.q.val() + 1;
        if self.cycle.q.val().all() {
            self.cycleh.d.next = self.cycleh.q.val() + 1;
        }
        self.has_retired.d.next = self.retires.val();
        if self.has_retired.q.val() {
            self.instret.d.next = self.instret.q.val() + 1;
            if self.instret.q.val().all() {
                self.instreth.d.next = self.instreth.q.val() + 1;
            }
        }
        self.now.next = self.cycle.q.val();
        self.wakes.next = self.interrupt.val() && self.is_unmasked.q.val();
        self.interrupts.next = self.wakes.val() && self.is_enabled.q.val();
        self.handler.next = bit_cast::<32, 30>(self.mtvec.q.val()) << 2;
        self.return_pc.next = bit_cast::<32, 30>(self.mepc.q.val()) << 2;

        self.number.next = self.instruction.val().get_bits::<12>(20);
        self.exists.next = self.number.val() == 0x300
            || self.number.val() == 0x301
            || self.number.val() == 0x304
            || self.number.val() == 0x305
            || self.number.val() == 0x310
            // `mcountinhibit` and the event selectors, from `mhpmevent3`.
            || ((self.number.val() & 0xfe0) == 0x320
                && self.number.val().get_bits::<5>(0) != 1
                && self.number.val().get_bits::<5>(0) != 2)
            || (self.number.val() & 0xffc) == 0x340
            || self.number.val() == 0x344
            // Both halves of `mcycle`, `minstret` and the event counters, and the first two's shadows.
            || ((self.number.val() & 0xf60) == 0xb00 && self.number.val().get_bits::<5>(0) != 1)
            || (self.number.val() & 0xf7d) == 0xc00
            // From `mvendorid` to `mconfigptr`.
            || ((self.number.val() & 0xffc) == 0xf10 && self.number.val().get_bits::<2>(0).any())
            || (self.number.val() & 0xffe) == 0xf14;
        self.writes.next =
            !self.instruction.val().get_bit(13) || self.instruction.val().get_bits::<5>(15).any();
        // The numbers that begin with two ones are for reading only.
        self.is_legal.next =
            self.exists.val() && !(self.writes.val() && self.number.val().get_bits::<2>(10).all());

        self.key.next = self.number.val() & 0x8ff;
        // The registers that are not named below read as zero.
        self.value.next = 0.into();
        if self.reads.val() && self.key.val() == 0x000 {
            self.value.next = bits::<32>(0x1800)
                .replace_bit(3, self.is_enabled.q.val())
                .replace_bit(7, self.was_enabled.q.val());
        }
        if self.reads.val() && self.key.val() == 0x001 {
            self.value.next = self.value.val() | self.misa.val();
        }
        if self.reads.val() && self.key.val() == 0x004 {
            self.value.next =
                self.value.val() | bits::<32>(0).replace_bit(11, self.is_unmasked.q.val());
        }
        if self.reads.val() && self.key.val() == 0x005 {
            self.value.next = self.value.val() | self.handler.val();
        }
        if self.reads.val() && self.key.val() == 0x040 {
            self.value.next = self.value.val() | self.mscratch.q.val();
        }
        if self.reads.val() && self.key.val() == 0x041 {
            self.value.next = self.value.val() | self.return_pc.val();
        }
        if self.reads.val() && self.key.val() == 0x042 {
            self.value.next = self.value.val()
                | bit_cast::<32, 4>(self.mcause.q.val().get_bits::<4>(0))
                    .replace_bit(31, self.mcause.q.val().get_bit(4));
        }
        if self.reads.val() && self.key.val() == 0x043 {
            self.value.next = self.value.val() | self.mtval.q.val();
        }
        if self.reads.val() && self.key.val() == 0x044 {
            self.value.next =
                self.value.val() | bits::<32>(0).replace_bit(11, self.interrupt.val());
        }
        if self.reads.val() && self.key.val() == 0x800 {
            self.value.next = self.value.val() | self.cycle.q.val();
        }
        if self.reads.val() && self.key.val() == 0x880 {
            self.value.next = self.value.val() | self.cycleh.q.val();
        }
        if self.reads.val() && self.key.val() == 0x802 {
            self.value.next = self.value.val() | self.instret.q.val();
        }
        if self.reads.val() && self.key.val() == 0x882 {
            self.value.next = self.value.val() | self.instreth.q.val();
        }

        self.written.next = 0.into();
        if self.executes.val() && self.instruction.val().get_bit(13) {
            self.written.next = self.value.val() & !self.operand.val();
        }
        if self.is_address.val()
            || (self.executes.val() && !self.instruction.val().get_bits::<2>(12).all())
        {
            self.written.next = self.written.val() | self.operand.val();
        }

        // A write takes the place of the count.
        if self.executes.val() && self.writes.val() {
            if self.key.val() == 0x800 {
                self.cycle.d.next = self.written.val();
                self.cycleh.d.next = self.cycleh.q.val();
            } else if self.key.val() == 0x880 {
                self.cycleh.d.next = self.written.val();
            } else if self.key.val() == 0x802 {
                self.instret.d.next = self.written.val();
                self.has_retired.d.next = false;
            } else if self.key.val() == 0x882 {
                self.instreth.d.next = self.written.val();
                self.has_retired.d.next = false;
            }
        }

        if self.trap.val() {
            self.was_enabled.d.next = self.is_enabled.q.val();
            self.is_enabled.d.next = false;
            self.mepc.d.next = self.trap_pc.val().get_bits::<30>(2);
            self.mcause.d.next = self.trap_cause.val();
            self.mtval.d.next = self.written.val();
        } else if self.returns.val() {
            self.is_enabled.d.next = self.was_enabled.q.val();
            self.was_enabled.d.next = true;
        } else if self.executes.val() {
            if self.key.val() == 0x000 {
                self.is_enabled.d.next = self.written.val().get_bit(3);
                self.was_enabled.d.next = self.written.val().get_bit(7);
            } else if self.key.val() == 0x004 {
                self.is_unmasked.d.next = self.written.val().get_bit(11);
            } else if self.key.val() == 0x005 {
                self.mtvec.d.next = self.written.val().get_bits::<30>(2);
            } else if self.key.val() == 0x040 {
                self.mscratch.d.next = self.written.val();
            } else if self.key.val() == 0x041 {
                self.mepc.d.next = self.written.val().get_bits::<30>(2);
            } else if self.key.val() == 0x042 {
                self.mcause.d.next = (self.written.val().get_bits::<5>(0))
                    .replace_bit(4, self.written.val().get_bit(31));
            } else if self.key.val() == 0x043 {
                self.mtval.d.next = self.written.val();
            }
        }
    }
}
