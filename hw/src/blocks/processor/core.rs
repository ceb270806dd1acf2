//! An RV32IM core that takes two cycles for most instructions.
//!
//! In `Decode` an instruction arrives from memory and its registers are read. `Execute` ends it and
//! fetches the next. A load, or a store of less than a word, has an `Access` cycle between the two.
//! So memory's read port is free in every `Decode`, and direct memory access never stalls the core.

use super::alu::Alu;
use super::bytes::Bytes;
use super::control::ControlRegisters;
use super::decoder::Decoder;
use super::multiplier::Multiplier;
use crate::Processor;
use crate::blocks::{constant, signals};
use ocube_netlist::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Stage {
    /// After a reset or a trap.
    Fetch,
    Decode,
    Execute,
    Access,
    /// Halted, or trapped with no handler.
    Stopped,
}

#[derive(LogicBlock)]
pub struct Core {
    pub clock: Signal<In, ClockReset>,
    /// Memory, whose `read_data` must follow `read` by one cycle. Addresses count bytes.
    pub read: Signal<Out, Bit>,
    pub read_address: Signal<Out, Bits<32>>,
    pub read_data: Signal<In, Bits<32>>,
    pub write: Signal<Out, Bit>,
    /// Of a load or a store, to memory or a device.
    pub address: Signal<Out, Bits<32>>,
    pub write_data: Signal<Out, Bits<32>>,
    /// A store to a device is made in the cycle in which `device_write` is high.
    pub device_write: Signal<Out, Bit>,
    pub device_value: Signal<Out, Bits<32>>,
    pub device_data: Signal<In, Bits<32>>,
    /// The address is a device's. That device must refuse a store, or have it wait.
    pub is_device: Signal<In, Bit>,
    pub device_refuses: Signal<In, Bit>,
    pub device_is_busy: Signal<In, Bit>,
    pub interrupt: Signal<In, Bit>,
    pub halt: Signal<In, Bit>,
    pub is_stopped: Signal<Out, Bit>,
    stage: Register<Stage>,
    pc: Register<Bits<32>>,
    instruction: Register<Bits<32>>,
    /// Two copies of the registers, for two reads at once.
    first: Ram<32>,
    second: Ram<32>,
    decoder: Decoder,
    alu: Alu,
    bytes: Bytes,
    control: ControlRegisters,
    multiplier_: Vec<Multiplier>,
    following: Signal<Local, Bits<32>>,
    target: Signal<Local, Bits<32>>,
    next_pc: Signal<Local, Bits<32>>,
    result: Signal<Local, Bits<32>>,
    has_result: Signal<Local, Bit>,
    is_legal: Signal<Local, Bit>,
    is_transfer: Signal<Local, Bit>,
    is_waiting: Signal<Local, Bit>,
    csr_operand: Signal<Local, Bits<32>>,
    writes_csr: Signal<Local, Bit>,
    retires: Signal<Local, Bit>,
    /// The address bits that must be zero in memory.
    beyond: Constant<Bits<32>>,
    origin: Origin,
}

impl Core {
    pub fn new(processor: &Processor) -> Self {
        Self {
            clock: Signal::default(),
            read: Signal::default(),
            read_address: Signal::default(),
            read_data: Signal::default(),
            write: Signal::default(),
            address: Signal::default(),
            write_data: Signal::default(),
            device_write: Signal::default(),
            device_value: Signal::default(),
            device_data: Signal::default(),
            is_device: Signal::default(),
            device_refuses: Signal::default(),
            device_is_busy: Signal::default(),
            interrupt: Signal::default(),
            halt: Signal::default(),
            is_stopped: Signal::default(),
            stage: Register::default(),
            pc: Register::narrow(32, processor.entry),
            instruction: Register::default(),
            first: Ram::new(5, &[]),
            second: Ram::new(5, &[]),
            decoder: Decoder::new(processor.multiplies),
            alu: Alu::default(),
            bytes: Bytes::default(),
            control: ControlRegisters::default(),
            multiplier_: signals(processor.multiplies.into()),
            following: Signal::default(),
            target: Signal::default(),
            next_pc: Signal::default(),
            result: Signal::default(),
            has_result: Signal::default(),
            is_legal: Signal::default(),
            is_transfer: Signal::default(),
            is_waiting: Signal::default(),
            csr_operand: Signal::default(),
            writes_csr: Signal::default(),
            retires: Signal::default(),
            beyond: constant(!(processor.memory - 1)),
            origin: Origin::of::<Self>(
                "An RV32 core with machine-mode traps. Most instructions take two cycles.",
            ),
        }
    }
}

impl Logic for Core {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, stage, pc, instruction);
        clock!(self, clock, first, second, control);
        self.is_stopped.next = self.stage.q.val() == Stage::Stopped;
        self.decoder.word.next = self.instruction.q.val();
        self.first.read.next = self.stage.q.val() == Stage::Decode;
        self.second.read.next = self.stage.q.val() == Stage::Decode;
        self.first.read_address.next = (self.read_data.val() >> 15) & 31;
        self.second.read_address.next = (self.read_data.val() >> 20) & 31;

        self.alu.a.next = self.first.read_data.val();
        self.alu.b.next = self.decoder.operand.val();
        if self.decoder.is_register.val() || self.decoder.is_branch.val() {
            self.alu.b.next = self.second.read_data.val();
        }
        self.alu.operation.next = self.decoder.funct3.val();
        self.alu.shifts_in_sign.next = self.instruction.q.val().get_bit(30);
        self.alu.subtracts.next = self.decoder.is_branch.val()
            || (self.decoder.is_register.val() && self.instruction.q.val().get_bit(30))
            || (self.instruction.q.val().get_bit(4) && self.decoder.funct3.val().get_bit(1));
        self.alu.is_unsigned.next = self.decoder.funct3.val().get_bit(0);
        if self.decoder.is_branch.val() {
            self.alu.is_unsigned.next = self.decoder.funct3.val().get_bit(1);
        }

        self.is_transfer.next = self.decoder.is_load.val() || self.decoder.is_store.val();
        self.address.next = self.alu.sum.val();
        self.bytes.form.next = self.decoder.funct3.val();
        self.bytes.place.next = self.alu.sum.val().get_bits::<2>(0);
        self.bytes.value.next = self.second.read_data.val();
        self.bytes.word.next = self.read_data.val();
        if self.is_device.val() {
            self.bytes.word.next = self.device_data.val();
        }
        self.write_data.next = self.bytes.merged.val();
        self.device_value.next = self.second.read_data.val();

        self.control.number.next = self.instruction.q.val().get_bits::<12>(20);
        self.control.interrupt.next = self.interrupt.val();
        self.csr_operand.next = self.first.read_data.val();
        if self.decoder.funct3.val().get_bit(2) {
            self.csr_operand.next = (self.instruction.q.val() >> 15) & 31;
        }
        self.writes_csr.next = self.decoder.is_csr.val()
            && (!self.decoder.funct3.val().get_bit(1)
                || self.instruction.q.val().get_bits::<5>(15).any());
        if !self.decoder.funct3.val().get_bit(1) {
            self.control.written.next = self.csr_operand.val();
        } else if self.decoder.funct3.val().get_bit(0) {
            self.control.written.next = self.control.value.val() & !self.csr_operand.val();
        } else {
            self.control.written.next = self.control.value.val() | self.csr_operand.val();
        }

        self.following.next = self.pc.q.val() + 4;
        self.target.next = self.pc.q.val() + self.decoder.offset.val();
        self.next_pc.next = self.following.val();
        self.result.next = self.alu.result.val();
        self.has_result.next = true;
        self.is_legal.next = true;
        self.is_waiting.next = false;
        if self.decoder.is_lui.val() {
            self.result.next = self.instruction.q.val() & 0xffff_f000_u64;
        } else if self.decoder.is_auipc.val() {
            self.result.next = self.target.val();
        } else if self.decoder.is_jal.val() {
            self.result.next = self.following.val();
            self.next_pc.next = self.target.val();
        } else if self.decoder.is_jalr.val() {
            self.result.next = self.following.val();
            self.next_pc.next = self.alu.sum.val() & 0xffff_fffe_u64;
        } else if self.decoder.is_load.val() {
            self.result.next = self.bytes.loaded.val();
        } else if self.decoder.is_csr.val() {
            self.result.next = self.control.value.val();
            // The numbers that begin with two ones are for reading only.
            self.is_legal.next = self.control.exists.val()
                && !(self.writes_csr.val() && self.instruction.q.val().get_bits::<2>(30).all());
        } else if !self.decoder.is_immediate.val()
            && !self.decoder.is_register.val()
            && !self.decoder.is_multiply.val()
        {
            self.has_result.next = false;
            if self.decoder.is_branch.val() {
                if ((self.decoder.funct3.val().get_bit(2) && self.alu.is_less.val())
                    || (!self.decoder.funct3.val().get_bit(2) && self.alu.is_equal.val()))
                    != self.decoder.funct3.val().get_bit(0)
                {
                    self.next_pc.next = self.target.val();
                }
            } else if self.decoder.is_store.val() {
                self.is_waiting.next = self.is_device.val() && self.device_is_busy.val();
            } else if self.decoder.is_mret.val() {
                self.next_pc.next = self.control.return_pc.val();
            } else if self.decoder.is_wfi.val() {
                self.is_waiting.next = !self.control.wakes.val();
            } else {
                self.is_legal.next = self.decoder.is_fence.val();
            }
        }
        for i in 0..self.multiplier_.len() {
            self.multiplier_[i].clock.next = self.clock.val();
            self.multiplier_[i].run.next =
                self.stage.q.val() == Stage::Execute && self.decoder.is_multiply.val();
            self.multiplier_[i].operation.next = self.decoder.funct3.val();
            self.multiplier_[i].a.next = self.first.read_data.val();
            self.multiplier_[i].b.next = self.second.read_data.val();
            if self.decoder.is_multiply.val() {
                self.result.next = self.multiplier_[i].result.val();
                self.is_waiting.next = !self.multiplier_[i].is_done.val();
            }
        }

        self.read.next = false;
        self.read_address.next = self.next_pc.val();
        self.retires.next = false;
        self.control.trap.next = false;
        self.control.trap_cause.next = 0.into();
        self.control.trap_pc.next = self.pc.q.val();
        self.control.trap_value.next = 0.into();
        match self.stage.q.val() {
            Stage::Fetch => {
                self.read.next = true;
                self.read_address.next = self.pc.q.val();
                self.stage.d.next = Stage::Decode;
            }
            Stage::Decode => {
                self.instruction.d.next = self.read_data.val();
                self.stage.d.next = Stage::Execute;
                if self.halt.val() {
                    self.stage.d.next = Stage::Stopped;
                } else if self.control.interrupts.val() {
                    self.control.trap.next = true;
                    self.control.trap_cause.next = 0x1b.into();
                } else if (self.pc.q.val() & self.beyond.val()).any() {
                    self.control.trap.next = true;
                    self.control.trap_cause.next = 1.into();
                }
            }
            Stage::Execute => {
                if !self.is_legal.val() {
                    self.control.trap.next = true;
                    self.control.trap_cause.next = 2.into();
                    if self.decoder.is_ecall.val() {
                        self.control.trap_cause.next = 11.into();
                    } else if self.decoder.is_ebreak.val() {
                        self.control.trap_cause.next = 3.into();
                    }
                } else if self.next_pc.val().get_bit(1) {
                    self.control.trap.next = true;
                } else if self.is_transfer.val()
                    && (self.bytes.is_misaligned.val()
                        || (!self.is_device.val()
                            && (self.alu.sum.val() & self.beyond.val()).any())
                        || (self.is_device.val()
                            && self.decoder.is_store.val()
                            && self.device_refuses.val()))
                {
                    self.control.trap.next = true;
                    self.control.trap_cause.next = bits::<5>(4)
                        .replace_bit(0, !self.bytes.is_misaligned.val())
                        .replace_bit(1, self.decoder.is_store.val());
                    self.control.trap_value.next = self.alu.sum.val();
                } else if self.decoder.is_load.val()
                    || (self.decoder.is_store.val()
                        && !self.is_device.val()
                        && !self.decoder.funct3.val().get_bit(1))
                {
                    self.read.next = true;
                    self.read_address.next = self.alu.sum.val();
                    self.stage.d.next = Stage::Access;
                } else {
                    self.retires.next = !self.is_waiting.val();
                }
            }
            Stage::Access => {
                self.retires.next = true;
            }
            Stage::Stopped => {}
        }

        if self.retires.val() {
            self.read.next = true;
            self.pc.d.next = self.next_pc.val() & 0xffff_fffc_u64;
            self.stage.d.next = Stage::Decode;
        } else if self.control.trap.val() {
            self.pc.d.next = self.control.handler.val();
            self.stage.d.next = Stage::Fetch;
            if !self.control.handler.val().any() {
                self.stage.d.next = Stage::Stopped;
            }
        }
        self.write.next =
            self.retires.val() && self.decoder.is_store.val() && !self.is_device.val();
        self.device_write.next =
            self.retires.val() && self.decoder.is_store.val() && self.is_device.val();
        self.control.write.next = self.retires.val() && self.writes_csr.val();
        self.control.returns.next = self.retires.val() && self.decoder.is_mret.val();
        self.first.write.next = self.retires.val()
            && self.has_result.val()
            && self.instruction.q.val().get_bits::<5>(7).any();
        self.first.write_address.next = (self.instruction.q.val() >> 7) & 31;
        self.first.write_data.next = self.result.val();
        self.second.write.next = self.first.write.val();
        self.second.write_address.next = self.first.write_address.val();
        self.second.write_data.next = self.result.val();
    }
}
