//! An RV32IM core that takes two cycles for most instructions.
//!
//! In `Decode` an instruction arrives from memory and its registers are read. `Execute` ends it and
//! fetches the next. A load, or a store of less than a word, has an `Access` cycle between the two.
//! So memory's read port is free in every `Decode`, and direct memory access never stalls the core.
//!
//! A core that shares memory has `Access` cycles for every load and store, as many as its cache
//! needs. If its instruction does not arrive in `Decode`, it waits in `Refill`.
//!
//! The wide choices here and in the parts are ORs of values that are zero unless chosen, which take
//! fewer gates than a chain of `else`.

mod alu;
mod bytes;
mod control;
mod decoder;
mod exceptions;
mod flow;
mod immediate;
mod mirror;
mod multiplier;
mod sharing;
mod shifter;

use crate::cells::{constant, signals};
use crate::nodes::processor::parameters::Processor;
use alu::Alu;
use bytes::Bytes;
use control::ControlRegisters;
use decoder::Decoder;
use exceptions::Exceptions;
use flow::Flow;
use immediate::Immediate;
use multiplier::Multiplier;
use ocube_netlist::prelude::*;
use sharing::{Sharing, SharingWires};

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Stage {
    /// After a reset, or while a debugger holds the core.
    Fetch,
    Decode,
    Execute,
    Access,
    /// Halted, or trapped with no handler.
    Stopped,
    /// Fetches the first instruction of the handler.
    Trap,
    Refill,
}

#[derive(LogicBlock, Documented)]
pub struct Core {
    pub clock: Signal<In, ClockReset>,
    /// Read a word of memory.
    pub read: Signal<Out, Bit>,
    /// Its address, in bytes.
    pub read_address: Signal<Out, Bits<32>>,
    /// The word, which must follow `read` by one cycle.
    pub read_data: Signal<In, Bits<32>>,
    /// Write a word of memory, at `address`.
    pub write: Signal<Out, Bit>,
    /// That of a load or a store, to memory or a device, in bytes.
    pub address: Signal<Out, Bits<32>>,
    /// The whole word to write.
    pub write_data: Signal<Out, Bits<32>>,
    /// A store to a device is made in this cycle.
    pub device_write: Signal<Out, Bit>,
    /// What it stores.
    pub device_value: Signal<Out, Bits<32>>,
    /// What a load from the device at `address` gives.
    pub device_data: Signal<In, Bits<32>>,
    /// `address` is a device's.
    pub is_device: Signal<In, Bit>,
    /// A store to that device must trap.
    pub device_refuses: Signal<In, Bit>,
    /// A store to that device must wait.
    pub device_is_busy: Signal<In, Bit>,
    /// A load or a store at `address` must trap, if that is in memory.
    pub is_barred: Signal<In, Bit>,
    /// The instruction is a store.
    pub is_store: Signal<Out, Bit>,
    /// A load from a device ends in this cycle.
    pub device_read: Signal<Out, Bit>,
    /// `sp` is written at this edge.
    pub moves_stack: Signal<Out, Bit>,
    /// What an instruction writes to its register.
    pub result: Signal<Out, Bits<32>>,
    /// The lower half of `mcycle`.
    pub cycle: Signal<Out, Bits<32>>,
    /// The external interrupt, as a level.
    pub interrupt: Signal<In, Bit>,
    /// Stop before the next instruction.
    pub halt: Signal<In, Bit>,
    /// Drop the instruction that is being decoded, and fetch the one at `entry`.
    pub hold: Signal<In, Bit>,
    /// The address that is fetched after a reset or a hold.
    pub entry: Signal<In, Bits<32>>,
    /// The core is in `wfi`.
    pub is_asleep: Signal<Out, Bit>,
    /// A store waits for its device.
    pub is_stalled: Signal<Out, Bit>,
    /// The core has halted, or has trapped with no handler.
    pub is_stopped: Signal<Out, Bit>,
    /// Present if the core shares memory.
    pub sharing: Vec<SharingWires>,
    extension: Vec<Sharing>,
    stage: Register<Stage>,
    #[radix(16)]
    pc: Register<Bits<32>>,
    instruction: Register<Bits<32>>,
    immediate: Register<Bits<32>>,
    /// Two copies of the registers, for two reads at once.
    first: Ram<32>,
    second: Ram<32>,
    decoder: Decoder,
    gatherer: Immediate,
    alu: Alu,
    bytes: Bytes,
    control: ControlRegisters,
    flow: Flow,
    exceptions: Exceptions,
    multiplier_: Vec<Multiplier>,

    is_executing: Signal<Local, Bit>,
    /// A `jal`, or a branch whose condition holds.
    is_taken: Signal<Local, Bit>,
    /// An `Access` cycle is next, unless the instruction traps.
    accesses: Signal<Local, Bit>,
    is_waiting: Signal<Local, Bit>,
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
            is_barred: Signal::default(),
            is_store: Signal::default(),
            device_read: Signal::default(),
            moves_stack: Signal::default(),
            result: Signal::default(),
            cycle: Signal::default(),
            interrupt: Signal::default(),
            halt: Signal::default(),
            hold: Signal::default(),
            entry: Signal::default(),
            is_asleep: Signal::default(),
            is_stalled: Signal::default(),
            is_stopped: Signal::default(),
            sharing: signals(processor.multicore.iter().count()),
            extension: signals(processor.multicore.iter().count()),
            stage: Register::default(),
            pc: Register::narrow(32, processor.entry),
            instruction: Register::default(),
            immediate: Register::default(),
            first: Ram::new(5, &[]),
            second: Ram::new(5, &[]),
            decoder: Decoder::new(processor),
            gatherer: Immediate::default(),
            alu: Alu::default(),
            bytes: Bytes::default(),
            control: ControlRegisters::new(processor),
            flow: Flow::default(),
            exceptions: Exceptions::new(processor),
            multiplier_: signals(processor.multiplies.into()),

            is_executing: Signal::default(),
            is_taken: Signal::default(),
            accesses: Signal::default(),
            is_waiting: Signal::default(),
            retires: Signal::default(),
            beyond: constant(!(processor.memory - 1)),
            origin: Origin::documented::<Self>(
                "An RV32 core with machine-mode traps. Most instructions take two cycles.",
            ),
        }
    }
}

impl Logic for Core {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, stage, pc, instruction, immediate);
        clock!(self, clock, first, second, control);
        self.is_stopped.next = self.stage.q.val() == Stage::Stopped;
        self.is_executing.next = self.stage.q.val() == Stage::Execute;
        self.gatherer.word.next = self.read_data.val();
        self.decoder.word.next = self.instruction.q.val();
        self.first.read.next = self.stage.q.val() == Stage::Decode;
        self.second.read.next = self.stage.q.val() == Stage::Decode;
        for s in 0..self.sharing.len() {
            self.extension[s].fetched.next = self.read_data.val();
            self.extension[s].word.next = self.instruction.q.val();
            self.gatherer.word.next = self.extension[s].fetched_as_plain.val();
            self.decoder.word.next = self.extension[s].word_as_plain.val();
            if self.stage.q.val() == Stage::Refill {
                self.first.read.next = true;
                self.second.read.next = true;
            }
        }
        self.first.read_address.next = (self.read_data.val() >> 15) & 31;
        self.second.read_address.next = (self.read_data.val() >> 20) & 31;
        // `lui`, and a CSR instruction with an immediate, add that to register 0.
        if (self.read_data.val() & 0x14) == 0x14 || (self.read_data.val() & 0x4050) == 0x4050 {
            self.first.read_address.next = 0.into();
        }

        self.alu.a.next = self.first.read_data.val();
        self.alu.b.next = self.immediate.q.val();
        if self.decoder.is_register.val() || self.decoder.is_branch.val() {
            self.alu.b.next = self.second.read_data.val();
        }
        self.alu.funct3.next = self.decoder.funct3.val();
        if self.decoder.is_lui.val() {
            self.alu.funct3.next = 0.into();
        }
        self.alu.is_second_form.next = self.instruction.q.val().get_bit(30)
            && (self.decoder.is_register.val() || self.alu.funct3.val() == 0b101);
        self.alu.computes.next = self.decoder.is_register.val()
            || self.decoder.is_immediate.val()
            || self.decoder.is_lui.val();
        self.alu.compares.next = self.decoder.is_branch.val();

        self.address.next = self.alu.sum.val();
        self.is_store.next = self.decoder.is_store.val();
        self.bytes.form.next = self.decoder.funct3.val();
        self.bytes.place.next = self.alu.sum.val().get_bits::<2>(0);
        self.bytes.value.next = self.second.read_data.val();
        self.bytes.word.next = self.read_data.val();
        if self.is_device.val() {
            self.bytes.word.next = self.device_data.val();
        }
        self.write_data.next = self.bytes.merged.val();
        self.device_value.next = self.second.read_data.val();
        self.accesses.next = self.is_executing.val()
            && (self.decoder.is_load.val()
                || (self.decoder.is_store.val()
                    && !self.is_device.val()
                    && !self.decoder.funct3.val().get_bit(1)));

        for _s in 0..self.sharing.len() {
            self.accesses.next = self.is_executing.val()
                && (self.decoder.is_load.val()
                    || (self.decoder.is_store.val()
                        && !(self.is_device.val() && self.device_is_busy.val())));
        }

        self.control.instruction.next = self.instruction.q.val();
        self.control.operand.next = self.alu.sum.val();
        self.control.reads.next = self.decoder.is_csr.val();
        self.control.interrupt.next = self.interrupt.val();
        self.cycle.next = self.control.now.val();

        self.is_taken.next =
            self.decoder.is_jal.val() || (self.decoder.is_branch.val() && self.alu.holds.val());
        self.flow.pc.next = self.pc.q.val();
        self.flow.offset.next = self.immediate.q.val();
        self.flow.sum.next = self.alu.sum.val();
        self.flow.entry.next = self.entry.val();
        self.flow.handler.next = self.control.handler.val();
        self.flow.return_pc.next = self.control.return_pc.val();
        self.flow.to_entry.next = self.stage.q.val() == Stage::Fetch;
        self.flow.to_handler.next = self.stage.q.val() == Stage::Trap;
        self.flow.to_target.next = self.is_executing.val() && self.is_taken.val();
        self.flow.to_sum.next =
            self.accesses.val() || (self.is_executing.val() && self.decoder.is_jalr.val());
        self.flow.to_return_pc.next = self.is_executing.val() && self.decoder.is_mret.val();
        self.read_address.next = self.flow.address.val();

        self.result.next = self.alu.result.val() | self.control.value.val();
        if self.decoder.is_auipc.val() {
            self.result.next = self.result.val() | self.flow.target.val();
        }
        if self.decoder.is_jal.val() || self.decoder.is_jalr.val() {
            self.result.next = self.result.val() | self.flow.following.val();
        }
        if self.decoder.is_load.val() {
            self.result.next = self.result.val() | self.bytes.loaded.val();
        }
        for s in 0..self.sharing.len() {
            if self.extension[s].is_atomic.val() {
                self.result.next = self.read_data.val();
            } else if self.decoder.is_csr.val() && self.extension[s].names_hart_id.val() {
                self.result.next = self.sharing[s].hart_id.val();
            }
        }
        self.is_stalled.next = self.is_executing.val()
            && self.decoder.is_store.val()
            && self.is_device.val()
            && self.device_is_busy.val();
        self.is_asleep.next =
            self.is_executing.val() && self.decoder.is_wfi.val() && !self.control.wakes.val();
        self.is_waiting.next = self.is_stalled.val() || self.is_asleep.val();
        for i in 0..self.multiplier_.len() {
            self.multiplier_[i].clock.next = self.clock.val();
            self.multiplier_[i].run.next =
                self.is_executing.val() && self.decoder.is_multiply.val();
            self.multiplier_[i].operation.next = self.decoder.funct3.val();
            self.multiplier_[i].a.next = self.first.read_data.val();
            self.multiplier_[i].b.next = self.second.read_data.val();
            if self.decoder.is_multiply.val() {
                self.result.next = self.multiplier_[i].result.val();
                self.is_waiting.next = !self.multiplier_[i].is_done.val();
            }
        }

        self.exceptions.is_refused.next = !self.decoder.is_known.val()
            || (self.decoder.is_csr.val() && !self.control.is_legal.val());
        self.exceptions.is_ecall.next = self.decoder.is_ecall.val();
        self.exceptions.is_ebreak.next = self.decoder.is_ebreak.val();
        self.exceptions.jumps_to_half_word.next = (self.is_taken.val()
            && self.flow.target.val().get_bit(1))
            || (self.decoder.is_jalr.val() && self.alu.sum.val().get_bit(1));
        self.exceptions.is_load.next = self.decoder.is_load.val();
        self.exceptions.is_store.next = self.decoder.is_store.val();
        self.exceptions.address.next = self.alu.sum.val();
        self.exceptions.is_misaligned.next = self.bytes.is_misaligned.val();
        self.exceptions.is_device.next = self.is_device.val();
        self.exceptions.device_refuses.next = self.device_refuses.val();
        self.exceptions.is_barred.next = self.is_barred.val();

        self.read.next = false;
        self.retires.next = false;
        self.control.trap.next = false;
        self.control.trap_cause.next = bit_cast::<5, 4>(self.exceptions.cause.val());
        self.control.trap_pc.next = self.pc.q.val();
        self.control.is_address.next = self.is_executing.val() && self.exceptions.has_address.val();
        match self.stage.q.val() {
            Stage::Decode => {
                self.instruction.d.next = self.read_data.val();
                self.immediate.d.next = self.gatherer.value.val();
                self.stage.d.next = Stage::Execute;
                if self.halt.val() {
                    self.stage.d.next = Stage::Stopped;
                } else if self.hold.val() {
                    self.stage.d.next = Stage::Fetch;
                } else {
                    self.control.trap.next = self.control.interrupts.val()
                        || (self.pc.q.val() & self.beyond.val()).any();
                }
                self.control.trap_cause.next = 1.into();
                if self.control.interrupts.val() {
                    self.control.trap_cause.next = 0x1b.into();
                }
            }
            Stage::Execute => {
                if self.exceptions.is_raised.val() {
                    self.control.trap.next = true;
                } else if self.accesses.val() {
                    self.read.next = true;
                    self.stage.d.next = Stage::Access;
                } else {
                    self.retires.next = !self.is_waiting.val();
                }
            }
            Stage::Access => {
                self.retires.next = true;
            }
            _ => {}
        }

        for s in 0..self.sharing.len() {
            self.sharing[s].instruction.next = self.instruction.q.val();
            self.sharing[s].begins_access.next = self.read.val();
            self.sharing[s].is_accessing.next = self.stage.q.val() == Stage::Access;
            self.sharing[s].awaits_instruction.next = self.stage.q.val() == Stage::Refill;
            if self.stage.q.val() == Stage::Access {
                self.retires.next = self.sharing[s].has_data.val();
            } else if self.stage.q.val() == Stage::Refill {
                self.instruction.d.next = self.read_data.val();
                self.immediate.d.next = self.gatherer.value.val();
                if self.sharing[s].has_instruction.val() {
                    self.stage.d.next = Stage::Execute;
                }
            } else if self.stage.q.val() == Stage::Decode
                && !(self.sharing[s].has_instruction.val() || self.halt.val() || self.hold.val())
            {
                self.stage.d.next = Stage::Refill;
            }
            self.sharing[s].fences.next = self.retires.val() && self.extension[s].is_fence_i.val();
        }

        if self.retires.val() || self.flow.to_entry.val() || self.flow.to_handler.val() {
            self.read.next = true;
            self.pc.d.next = self.read_address.val() & 0xffff_fffc_u64;
            self.stage.d.next = Stage::Decode;
        } else if self.control.trap.val() {
            self.stage.d.next = Stage::Trap;
            if !self.control.handler.val().any() {
                self.stage.d.next = Stage::Stopped;
            }
        }
        self.write.next =
            self.retires.val() && self.decoder.is_store.val() && !self.is_device.val();
        self.device_write.next =
            self.retires.val() && self.decoder.is_store.val() && self.is_device.val();
        self.device_read.next =
            self.retires.val() && self.decoder.is_load.val() && self.is_device.val();
        self.control.executes.next = self.is_executing.val()
            && self.decoder.is_csr.val()
            && !self.exceptions.is_refused.val();
        self.control.retires.next = self.retires.val();
        self.control.returns.next = self.retires.val() && self.decoder.is_mret.val();
        self.first.write.next = self.retires.val()
            && self.decoder.has_result.val()
            && self.instruction.q.val().get_bits::<5>(7).any();
        for s in 0..self.sharing.len() {
            if self.extension[s].is_atomic.val() {
                self.first.write.next =
                    self.retires.val() && self.instruction.q.val().get_bits::<5>(7).any();
            }
        }
        self.first.write_address.next = (self.instruction.q.val() >> 7) & 31;
        self.first.write_data.next = self.result.val();
        self.moves_stack.next = self.first.write.val() && self.first.write_address.val() == 2;
        self.second.write.next = self.first.write.val();
        self.second.write_address.next = self.first.write_address.val();
        self.second.write_data.next = self.result.val();
    }
}
