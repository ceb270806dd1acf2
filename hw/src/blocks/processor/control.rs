//! The machine-mode registers: traps, one external interrupt and the cycle counter.

use ocube_netlist::prelude::*;

#[derive(LogicBlock)]
pub struct ControlRegisters {
    pub clock: Signal<In, ClockReset>,
    pub number: Signal<In, Bits<12>>,
    pub exists: Signal<Out, Bit>,
    pub value: Signal<Out, Bits<32>>,
    pub write: Signal<In, Bit>,
    pub written: Signal<In, Bits<32>>,
    pub interrupt: Signal<In, Bit>,
    /// The interrupt is raised and enabled in `mie`; and in `mstatus` too.
    pub wakes: Signal<Out, Bit>,
    pub interrupts: Signal<Out, Bit>,
    pub trap: Signal<In, Bit>,
    /// Bit 4 marks an interrupt.
    pub trap_cause: Signal<In, Bits<5>>,
    pub trap_pc: Signal<In, Bits<32>>,
    pub trap_value: Signal<In, Bits<32>>,
    pub returns: Signal<In, Bit>,
    pub handler: Signal<Out, Bits<32>>,
    pub return_pc: Signal<Out, Bits<32>>,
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
    origin: Origin,
}

impl Default for ControlRegisters {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            number: Signal::default(),
            exists: Signal::default(),
            value: Signal::default(),
            write: Signal::default(),
            written: Signal::default(),
            interrupt: Signal::default(),
            wakes: Signal::default(),
            interrupts: Signal::default(),
            trap: Signal::default(),
            trap_cause: Signal::default(),
            trap_pc: Signal::default(),
            trap_value: Signal::default(),
            returns: Signal::default(),
            handler: Signal::default(),
            return_pc: Signal::default(),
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
            origin: Origin::of::<Self>("Machine-mode control and status registers."),
        }
    }
}

impl Logic for ControlRegisters {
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
            cycleh
        );
        self.cycle.d.next = self.cycle.q.val() + 1;
        if self.cycle.q.val().all() {
            self.cycleh.d.next = self.cycleh.q.val() + 1;
        }
        self.wakes.next = self.interrupt.val() && self.is_unmasked.q.val();
        self.interrupts.next = self.wakes.val() && self.is_enabled.q.val();
        self.handler.next = bit_cast::<32, 30>(self.mtvec.q.val()) << 2;
        self.return_pc.next = bit_cast::<32, 30>(self.mepc.q.val()) << 2;

        self.exists.next = true;
        self.value.next = 0.into();
        if self.number.val() == 0x300 {
            self.value.next = bits::<32>(0x1800)
                .replace_bit(3, self.is_enabled.q.val())
                .replace_bit(7, self.was_enabled.q.val());
        } else if self.number.val() == 0x304 {
            self.value.next = bits::<32>(0).replace_bit(11, self.is_unmasked.q.val());
        } else if self.number.val() == 0x305 {
            self.value.next = self.handler.val();
        } else if self.number.val() == 0x340 {
            self.value.next = self.mscratch.q.val();
        } else if self.number.val() == 0x341 {
            self.value.next = self.return_pc.val();
        } else if self.number.val() == 0x342 {
            self.value.next = bit_cast::<32, 4>(self.mcause.q.val().get_bits::<4>(0))
                .replace_bit(31, self.mcause.q.val().get_bit(4));
        } else if self.number.val() == 0x343 {
            self.value.next = self.mtval.q.val();
        } else if self.number.val() == 0x344 {
            self.value.next = bits::<32>(0).replace_bit(11, self.interrupt.val());
        } else if self.number.val() == 0xb00 || self.number.val() == 0xc00 {
            self.value.next = self.cycle.q.val();
        } else if self.number.val() == 0xb80 || self.number.val() == 0xc80 {
            self.value.next = self.cycleh.q.val();
        } else {
            // `misa` and `mhartid` read as zero.
            self.exists.next = self.number.val() == 0x301 || self.number.val() == 0xf14;
        }

        if self.trap.val() {
            self.was_enabled.d.next = self.is_enabled.q.val();
            self.is_enabled.d.next = false;
            self.mepc.d.next = self.trap_pc.val().get_bits::<30>(2);
            self.mcause.d.next = self.trap_cause.val();
            self.mtval.d.next = self.trap_value.val();
        } else if self.returns.val() {
            self.is_enabled.d.next = self.was_enabled.q.val();
            self.was_enabled.d.next = true;
        } else if self.write.val() {
            if self.number.val() == 0x300 {
                self.is_enabled.d.next = self.written.val().get_bit(3);
                self.was_enabled.d.next = self.written.val().get_bit(7);
            } else if self.number.val() == 0x304 {
                self.is_unmasked.d.next = self.written.val().get_bit(11);
            } else if self.number.val() == 0x305 {
                self.mtvec.d.next = self.written.val().get_bits::<30>(2);
            } else if self.number.val() == 0x340 {
                self.mscratch.d.next = self.written.val();
            } else if self.number.val() == 0x341 {
                self.mepc.d.next = self.written.val().get_bits::<30>(2);
            } else if self.number.val() == 0x342 {
                self.mcause.d.next = (self.written.val().get_bits::<5>(0))
                    .replace_bit(4, self.written.val().get_bit(31));
            } else if self.number.val() == 0x343 {
                self.mtval.d.next = self.written.val();
            }
        }
    }
}
