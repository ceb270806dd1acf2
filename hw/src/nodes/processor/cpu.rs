//! Joins the core to its memory and its devices.

use super::activity::Activity;
use super::core::Core;
use super::disk::{DiskDevice, DiskWires};
use super::dma::{Dma, Reach, Streams};
use super::expansion::{DeviceWires, Expansion, Fittings, MemoryWires};
use super::guard::Guard;
use super::lifeline::Lifeline;
use super::parameters::Processor;
use super::printer::{ChainIn, ChainOut, Printer};
use super::timer::Timer;
use crate::cells::{constant, repeated, signals};
use ocube_netlist::prelude::*;

#[derive(Default, LogicInterface, Documented)]
pub struct DebugWires {
    /// The core begins no instruction. It may fall only in a cycle in which the core decodes.
    pub hold: Signal<In, Bit>,
    /// Where a core that is held will go on.
    pub resume_at: Signal<In, Bits<32>>,
}
inputs!(DebugWires: hold, resume_at);

#[derive(LogicBlock, Documented)]
pub struct Cpu {
    pub clock: Signal<In, ClockReset>,
    /// This node's number.
    pub address: Signal<In, Bits<16>>,
    /// The router's stream ports for one message class.
    pub class: Vec<Streams>,
    /// The signal tree asks whether the node has finished marking.
    pub poll: Signal<In, Bit>,
    /// The signal tree tells the node to sweep.
    pub sweep: Signal<In, Bit>,
    /// High for one cycle when the program has acted on either.
    pub answer: Signal<Out, Bit>,
    /// Sampled with the answer to a poll: nothing is left to mark.
    pub done: Signal<Out, Bit>,
    /// The console's chain, from the next node.
    pub up: ChainIn,
    /// The console's chain, toward node 0.
    pub down: ChainOut,
    /// The way to this node's disk, if the machine has disks.
    pub disk: Vec<DiskWires>,
    disk_device: Vec<DiskDevice>,
    /// The core's stores to the coprocessor, if there is one.
    pub device_: Vec<DeviceWires>,
    /// What loads from the coprocessor's words give.
    pub words: Vec<Signal<In, Bits<32>>>,
    /// The coprocessor's ways into memory.
    pub lent: Vec<MemoryWires>,
    expansion_: Vec<Expansion>,
    /// The way in for a debugger, if there is one.
    pub debug: Vec<DebugWires>,
    /// The signal tree's watchdog has halted the processor.
    pub watchdog_halted_: Vec<Signal<In, Bit>>,
    /// The program is running, or has stopped by itself.
    pub watchdog_heartbeat_: Vec<Signal<Out, Bit>>,
    /// The manager's step in the recovery from a death, or 0.
    pub recovery_: Vec<Signal<In, Bits<19>>>,
    /// The latest step that this node has done.
    pub acknowledged_: Vec<Signal<Out, Bits<19>>>,
    lifeline_: Vec<Lifeline>,
    /// For a simulator: the core has stopped, by halting or by a trap.
    pub stopped: Signal<Out, Bit>,
    /// For a simulator: the program has asked to halt.
    pub halted: Signal<Out, Bit>,
    /// For a simulator: the status that it gave.
    pub status: Signal<Out, Bits<32>>,
    /// For a simulator: high for one cycle after a store to the trace word.
    pub traced: Signal<Out, Bit>,
    /// For a simulator: the value stored.
    pub trace: Signal<Out, Bits<32>>,
    /// For a simulator: the core waits for a device.
    pub waiting: Signal<Out, Bit>,
    /// For a simulator: the core has stopped, or only the timer can wake it.
    pub sleeping: Signal<Out, Bit>,
    core: Core,
    memory: Ram<32>,
    dma: Vec<Dma>,
    printer: Printer,
    timer: Timer,
    guard: Vec<Guard>,
    activity: Activity,
    is_stopped: Register<Bit>,
    is_halted: Register<Bit>,
    halt_status: Register<Bits<32>>,
    is_tracing: Register<Bit>,
    trace_word: Register<Bits<32>>,
    is_answering: Register<Bit>,
    is_done: Register<Bit>,
    interrupt_mask: Register<Bits<7>>,
    events: Signal<Local, Bits<7>>,
    /// The address is that of the timer, the guard, the disk or the coprocessor, and a load would give this.
    is_outlying: Signal<Local, Bit>,
    outlying_data: Signal<Local, Bits<32>>,
    /// Of the addressed device word: its group of eight, and its place there.
    group: Signal<Local, Bits<2>>,
    field: Signal<Local, Bits<3>>,
    /// Memory's ports have been claimed: by the core first, and then by each class.
    reads: Signal<Local, Bit>,
    writes: Signal<Local, Bit>,
    sets_own: Signal<Local, Bit>,
    is_outside_memory: Signal<Local, Bit>,
    #[radix(10)]
    nodes: Constant<Bits<32>>,
    classes: Constant<Bits<2>>,
    beyond: Constant<Bits<32>>,
    #[radix(16)]
    entry: Constant<Bits<32>>,
    origin: Origin,
}

inputs!(Cpu: clock, address, class, poll, sweep, up, down, disk, device_, words, lent, debug, watchdog_halted_, recovery_);

impl Cpu {
    pub fn new(network: Reach, processor: &Processor, coprocessor: Option<Fittings>) -> Self {
        let words = processor.memory / 4;
        let disks = processor.disk_every.iter().count();
        let lifelines = network.is_mortal.into();
        let image: Vec<_> = processor.image.iter().map(|word| word.to_bits()).collect();
        Self {
            clock: Signal::default(),
            address: Signal::default(),
            class: signals(network.classes as usize),
            poll: Signal::default(),
            sweep: Signal::default(),
            answer: Signal::default(),
            done: Signal::default(),
            up: ChainIn::default(),
            down: ChainOut::default(),
            disk: signals(disks),
            disk_device: repeated(disks, DiskDevice::default),
            device_: signals(coprocessor.iter().count()),
            words: signals(coprocessor.map_or(0, |it| it.words)),
            lent: signals(coprocessor.map_or(0, |it| it.memory_ports)),
            expansion_: Vec::from_iter(coprocessor.map(Expansion::new)),
            debug: signals(processor.has_debug_port.into()),
            watchdog_halted_: signals(lifelines),
            watchdog_heartbeat_: signals(lifelines),
            recovery_: signals(lifelines),
            acknowledged_: signals(lifelines),
            lifeline_: repeated(lifelines, Lifeline::default),
            stopped: Signal::default(),
            halted: Signal::default(),
            status: Signal::default(),
            traced: Signal::default(),
            trace: Signal::default(),
            waiting: Signal::default(),
            sleeping: Signal::default(),
            core: Core::new(processor),
            memory: Ram::new(words.ilog2(), &image),
            dma: repeated(network.classes as usize, || Dma::new(network, words)),
            printer: Printer::default(),
            timer: Timer::default(),
            guard: Vec::from_iter(processor.guard.map(|it| Guard::new(processor.memory, it))),
            activity: Activity::default(),
            is_stopped: Register::default(),
            is_halted: Register::default(),
            halt_status: Register::default(),
            is_tracing: Register::default(),
            trace_word: Register::default(),
            is_answering: Register::default(),
            is_done: Register::default(),
            interrupt_mask: Register::default(),
            events: Signal::default(),
            is_outlying: Signal::default(),
            outlying_data: Signal::default(),
            group: Signal::default(),
            field: Signal::default(),
            reads: Signal::default(),
            writes: Signal::default(),
            sets_own: Signal::default(),
            is_outside_memory: Signal::default(),
            nodes: constant(network.nodes),
            classes: constant(network.classes),
            beyond: constant(!(processor.memory - 1)),
            entry: constant(processor.entry),
            origin: Origin::documented::<Self>(
                "A node's processor: an RV32 core, its memory, direct memory access and a console.",
            ),
        }
    }
}

impl Logic for Cpu {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            is_stopped,
            is_halted,
            halt_status,
            is_tracing,
            trace_word,
            is_answering,
            is_done,
            interrupt_mask
        );
        clock!(self, clock, core, memory, printer, timer, activity);
        ChainIn::link(&mut self.up, &mut self.printer.up);
        ChainOut::link(&mut self.down, &mut self.printer.down);
        self.answer.next = self.is_answering.q.val();
        self.done.next = self.is_done.q.val();
        self.stopped.next = self.is_stopped.q.val();
        self.halted.next = self.is_halted.q.val();
        self.status.next = self.halt_status.q.val();
        self.traced.next = self.is_tracing.q.val();
        self.trace.next = self.trace_word.q.val();

        self.is_stopped.d.next = self.core.is_stopped.val();
        self.core.halt.next = self.is_halted.q.val();
        self.core.hold.next = false;
        self.core.entry.next = self.entry.val();
        for d in 0..self.debug.len() {
            self.core.hold.next = self.debug[d].hold.val();
            if self.debug[d].hold.val() {
                self.core.entry.next = self.debug[d].resume_at.val();
            }
        }
        self.printer.is_stopped.next = self.is_stopped.q.val();
        self.printer.has_failed.next =
            self.is_stopped.q.val() && (!self.is_halted.q.val() || self.halt_status.q.val().any());

        self.group.next = self.core.address.val().get_bits::<2>(5);
        self.field.next = self.core.address.val().get_bits::<3>(2);
        self.core.is_device.next = (self.core.address.val() & 0xffff_ff80_u64) == 0xf000_0000_u64
            && self.group.val() <= self.classes.val();
        self.timer.address.next = self.core.address.val();
        self.timer.set.next = self.core.device_write.val();
        self.timer.value.next = self.core.device_value.val();
        self.timer.cycle.next = self.core.cycle.val();
        self.is_outlying.next = self.timer.is_addressed.val();
        self.outlying_data.next = self.timer.contents.val();
        self.core.is_barred.next = false;
        for g in 0..self.guard.len() {
            self.guard[g].clock.next = self.clock.val();
            self.guard[g].address.next = self.core.address.val();
            self.guard[g].is_store.next = self.core.is_store.val();
            self.guard[g].set.next = self.core.device_write.val();
            self.guard[g].value.next = self.core.device_value.val();
            self.guard[g].moves_stack.next = self.core.moves_stack.val();
            self.guard[g].result.next = self.core.result.val();
            self.core.is_barred.next = self.guard[g].bars.val();
            if self.guard[g].is_addressed.val() {
                self.is_outlying.next = true;
                self.outlying_data.next = self.guard[g].contents.val();
            }
        }
        for d in 0..self.disk_device.len() {
            self.disk_device[d].clock.next = self.clock.val();
            DiskWires::link(&mut self.disk[d], &mut self.disk_device[d].wires);
            self.disk_device[d].address.next = self.core.address.val();
            self.disk_device[d].set.next = self.core.device_write.val();
            self.disk_device[d].value.next = self.core.device_value.val();
            if self.disk_device[d].is_addressed.val() {
                self.is_outlying.next = true;
                self.outlying_data.next = self.disk_device[d].contents.val();
            }
        }
        for l in 0..self.lifeline_.len() {
            self.lifeline_[l].clock.next = self.clock.val();
            self.lifeline_[l].address.next = self.core.address.val();
            self.lifeline_[l].get.next = self.core.device_read.val();
            self.lifeline_[l].set.next = self.core.device_write.val();
            self.lifeline_[l].value.next = self.core.device_value.val();
            self.lifeline_[l].recovery.next = self.recovery_[l].val();
            self.lifeline_[l].is_alive.next = self.is_tracing.q.val() || self.is_stopped.q.val();
            self.watchdog_heartbeat_[l].next = self.lifeline_[l].heartbeat.val();
            self.acknowledged_[l].next = self.lifeline_[l].acknowledged.val();
            if self.lifeline_[l].is_addressed.val() {
                self.is_outlying.next = true;
                self.outlying_data.next = self.lifeline_[l].contents.val();
            }
            // The printer outlives the core, and goes on passing other nodes' lines.
            if self.watchdog_halted_[l].val() {
                self.core.halt.next = true;
                self.printer.has_failed.next = false;
            }
            for c in 0..self.dma.len() {
                self.dma[c].discards_[l].next = self.watchdog_halted_[l].val();
            }
        }
        for e in 0..self.expansion_.len() {
            self.expansion_[e].clock.next = self.clock.val();
            DeviceWires::link(&mut self.device_[e], &mut self.expansion_[e].device);
            for w in 0..self.words.len() {
                self.expansion_[e].words[w].next = self.words[w].val();
            }
            for p in 0..self.lent.len() {
                MemoryWires::link(&mut self.lent[p], &mut self.expansion_[e].port[p]);
            }
            self.expansion_[e].address.next = self.core.address.val();
            self.expansion_[e].set.next = self.core.device_write.val();
            self.expansion_[e].value.next = self.core.device_value.val();
            if self.expansion_[e].is_addressed.val() {
                self.is_outlying.next = true;
                self.outlying_data.next = self.expansion_[e].contents.val();
            }
        }
        // To the other devices it passes for the events' word, which ignores stores.
        if self.is_outlying.val() {
            self.core.is_device.next = true;
            self.group.next = 0.into();
            self.field.next = 4.into();
        }
        self.is_outside_memory.next = (self.core.device_value.val() & self.beyond.val()).any();
        self.core.device_refuses.next = self.core.address.val().get_bits::<2>(0).any();
        self.core.device_is_busy.next =
            self.group.val() == 0 && self.field.val() == 0 && self.printer.is_busy.val();
        self.core.device_data.next = 0.into();

        self.core.read_data.next = self.memory.read_data.val();
        self.reads.next = self.core.read.val();
        self.memory.read_address.next = self.core.read_address.val() >> 2;
        self.writes.next = self.core.write.val();
        self.memory.write_address.next = self.core.address.val() >> 2;
        self.memory.write_data.next = self.core.write_data.val();

        self.events.next = bits::<7>(0)
            .replace_bit(4, self.poll.val())
            .replace_bit(5, self.sweep.val())
            .replace_bit(6, self.timer.is_due.val());
        for c in 0..self.dma.len() {
            self.dma[c].clock.next = self.clock.val();
            Streams::link(&mut self.class[c], &mut self.dma[c].streams);
            self.events.next = (self.events.val().replace_bit(c, self.dma[c].has_part.val()))
                .replace_bit(c + 2, !self.dma[c].is_sending.val());

            self.dma[c].read_data.next = self.memory.read_data.val();
            self.dma[c].may_read.next = !self.reads.val();
            if self.dma[c].would_read.val() && !self.reads.val() {
                self.reads.next = true;
                self.memory.read_address.next = self.dma[c].read_address.val();
            }
            self.dma[c].may_write.next = !self.writes.val();
            if self.dma[c].would_write.val() && !self.writes.val() {
                self.writes.next = true;
                self.memory.write_address.next = self.dma[c].write_address.val();
                self.memory.write_data.next = self.dma[c].write_data.val();
            }

            self.dma[c].field.next = self.field.val();
            self.dma[c].value.next = self.core.device_value.val();
            self.dma[c].set.next = false;
            if self.group.val().get_bit(c) {
                self.dma[c].set.next = self.core.device_write.val();
                self.core.device_data.next = self.dma[c].contents.val();
                self.core.device_is_busy.next =
                    self.field.val() < 3 && self.dma[c].is_sending.val();
            }
        }
        for e in 0..self.expansion_.len() {
            self.events.next = self.events.val() | self.expansion_[e].events.val();
            if self.expansion_[e].is_addressed.val() {
                self.core.device_is_busy.next = self.device_[e].busy.val();
            }
            self.expansion_[e].read_data.next = self.memory.read_data.val();
            self.expansion_[e].may_read.next = !self.core.read.val();
            if self.expansion_[e].reads.val() {
                self.reads.next = true;
                self.memory.read_address.next = self.expansion_[e].read_address.val();
            }
            self.expansion_[e].may_write.next = !self.core.write.val();
            if self.expansion_[e].writes.val() {
                self.writes.next = true;
                self.memory.write_address.next = self.expansion_[e].write_address.val();
                self.memory.write_data.next = self.expansion_[e].write_data.val();
            }
        }
        self.memory.read.next = self.reads.val();
        self.memory.write.next = self.writes.val();
        if self.group.val().any()
            && ((self.field.val() == 0
                && (self.is_outside_memory.val() || (self.core.device_value.val() & 3).any()))
                || (self.field.val() == 1 && self.core.device_value.val() >= self.nodes.val())
                || (self.field.val() == 2 && (self.core.device_value.val() >> 16).any())
                || (self.field.val() == 3
                    && (self.is_outside_memory.val()
                        || (self.core.device_value.val() & 0x3ff).any())))
        {
            self.core.device_refuses.next = true;
        }
        self.core.interrupt.next = (self.events.val() & self.interrupt_mask.q.val()).any();

        self.sets_own.next = self.core.device_write.val() && self.group.val() == 0;
        self.printer.print.next = self.sets_own.val() && self.field.val() == 0;
        self.printer.character.next = self.core.device_value.val().get_bits::<8>(0);
        self.is_answering.d.next = self.sets_own.val() && self.field.val() == 6;
        self.is_tracing.d.next = self.sets_own.val() && self.field.val() == 7;
        if self.sets_own.val() {
            if self.field.val() == 1 {
                self.is_halted.d.next = true;
                self.halt_status.d.next = self.core.device_value.val();
            } else if self.field.val() == 5 {
                self.interrupt_mask.d.next = self.core.device_value.val().get_bits::<7>(0);
            } else if self.field.val() == 6 {
                self.is_done.d.next = self.core.device_value.val().get_bit(0);
            } else if self.field.val() == 7 {
                self.trace_word.d.next = self.core.device_value.val();
            }
        }
        if self.group.val() == 0 {
            if self.field.val() == 2 {
                self.core.device_data.next = bit_cast::<32, 16>(self.address.val());
            } else if self.field.val() == 3 {
                self.core.device_data.next = self.nodes.val();
            } else if self.field.val() == 4 {
                self.core.device_data.next = bit_cast::<32, 7>(self.events.val());
            } else if self.field.val() == 5 {
                self.core.device_data.next = bit_cast::<32, 7>(self.interrupt_mask.q.val());
            }
        }
        if self.is_outlying.val() {
            self.core.device_data.next = self.outlying_data.val();
        }

        self.activity.is_asleep.next = self.core.is_asleep.val();
        self.activity.expects_event.next = self.interrupt_mask.q.val().get_bits::<6>(0).any();
        self.activity.is_stopped.next = self.core.is_stopped.val();
        self.activity.is_stalled.next = self.core.is_stalled.val();
        // The events' word and each ring's head have the same place in their groups.
        self.activity.polls.next = self.core.device_read.val() && self.field.val() == 4;
        self.activity.stores.next = self.core.write.val() || self.core.device_write.val();
        self.activity.events.next = self.events.val();
        self.waiting.next = self.activity.waiting.val();
        self.sleeping.next = self.activity.sleeping.val();
    }
}
