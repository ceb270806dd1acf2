//! One core of several, with the devices that it has to itself.

use super::atomics::Atomics;
use super::device_map::DeviceMap;
use super::{Blueprint, DataPort, FetchPort, HartPins};
use crate::cells::constant;
use crate::construct;
use crate::nodes::processor::activity::Activity;
use crate::nodes::processor::core::Core;
use crate::nodes::processor::guard::Guard;
use crate::nodes::processor::printer::Printer;
use crate::nodes::processor::timer::Timer;
use ocube_netlist::prelude::*;

/// An RV32IMA core that waits for its memory, with its own console line, timer, guard and interrupts.
#[derive(LogicBlock, Documented)]
pub struct Hart {
    pub clock: Signal<In, ClockReset>,
    /// To be passed on by a field of the same name.
    pub pins: HartPins,
    /// The way to its instructions.
    pub fetch: FetchPort,
    /// The way to its data, and to the node's shared devices.
    pub data: DataPort,
    core: Core,
    atomics: Atomics,
    map: DeviceMap,
    printer: Printer,
    timer: Timer,
    guard: Vec<Guard>,
    activity: Activity,
    is_stopped: Register<Bit>,
    is_halted: Register<Bit>,
    halt_status: Register<Bits<32>>,
    interrupt_mask: Register<Bits<8>>,
    is_woken: Register<Bit>,
    /// The access is to a device that answers at once.
    is_local: Register<Bit>,
    events: Signal<Local, Bits<8>>,
    instruction: Signal<Local, Bits<32>>,
    is_atomic: Signal<Local, Bit>,
    has_debug_port: Constant<Bit>,
    #[radix(16)]
    entry: Constant<Bits<32>>,
    origin: Origin,
}

impl Hart {
    pub(super) fn new(blueprint: &Blueprint) -> Self {
        let processor = &blueprint.processor;
        construct! {
            core: Core::new(processor),
            map: DeviceMap::new(blueprint),
            guard: Vec::from_iter(processor.guard.map(|it| Guard::new(processor.memory, it))),
            has_debug_port: Constant::new(processor.has_debug_port),
            entry: constant(processor.entry),
            origin: Origin::documented::<Self>("An RV32IMA core that waits for its memory, with its own devices."),
            ..clock, pins, fetch, data, atomics, printer, timer, activity, is_stopped, is_halted,
            halt_status, interrupt_mask, is_woken, is_local, events, instruction, is_atomic,
        }
    }
}

impl Logic for Hart {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            is_stopped,
            is_halted,
            halt_status,
            interrupt_mask,
            is_woken,
            is_local
        );
        clock!(self, clock, core, printer, timer, activity);
        self.pins.stopped.next = self.is_stopped.q.val();
        self.pins.halted.next = self.is_halted.q.val();
        self.pins.status.next = self.halt_status.q.val();
        self.is_stopped.d.next = self.core.is_stopped.val();
        self.core.halt.next = self.is_halted.q.val();
        self.core.hold.next = self.has_debug_port.val() && self.pins.debug_0_hold.val();
        self.core.entry.next = self.entry.val();
        if self.core.hold.val() {
            self.core.entry.next = self.pins.debug_0_resume_at.val();
        }
        self.core.sharing[0].hart_id.next = bit_cast::<32, 4>(self.pins.hart_id.val());

        self.fetch.read.next = self.core.read.val() && !self.core.sharing[0].begins_access.val();
        self.fetch.address.next = self.core.read_address.val();
        self.fetch.waits.next = self.core.sharing[0].awaits_instruction.val();
        self.fetch.flush.next = self.core.sharing[0].fences.val();
        self.core.sharing[0].has_instruction.next = self.fetch.is_ready.val();
        self.core.read_data.next = self.fetch.word.val();
        if self.core.sharing[0].is_accessing.val() {
            self.core.read_data.next = self.data.word.val();
        }

        // The core has refused any other word with these opcodes.
        self.instruction.next = self.core.sharing[0].instruction.val();
        self.is_atomic.next = (self.instruction.val() & 0x0c) == 0x0c;
        self.data.address.next = self.core.address.val();
        self.data.stores.next = self.core.is_store.val();
        self.data.reserves.next = self.is_atomic.val() && !self.core.is_store.val();
        self.data.is_conditional.next =
            self.is_atomic.val() && self.instruction.val().get_bits::<2>(27).all();
        self.data.is_device.next = self.core.is_store.val() && self.map.is_shared.val();
        self.data.cache_command.next = 0.into();
        if (self.instruction.val() & 0x0c) == 0x08 {
            self.data.cache_command.next = self.instruction.val().get_bits::<2>(12);
        }
        self.atomics.funct5.next = self.instruction.val().get_bits::<5>(27);
        self.atomics.old.next = self.data.word.val();
        self.atomics.operand.next = self.core.device_value.val();
        self.data.stored.next = self.core.write_data.val();
        if self.is_atomic.val() {
            self.data.stored.next = self.atomics.result.val();
        } else if self.data.is_device.val() {
            self.data.stored.next = self.core.device_value.val();
        }
        self.is_local.d.next = self.core.sharing[0].begins_access.val()
            && self.core.is_device.val()
            && !self.data.is_device.val();
        self.data.begin.next = self.core.sharing[0].begins_access.val() && !self.is_local.d.val();
        self.core.sharing[0].has_data.next = self.is_local.q.val() || self.data.done.val();

        self.events.next = bit_cast::<8, 6>(self.pins.events.val())
            .replace_bit(6, self.timer.is_due.val())
            .replace_bit(7, self.is_woken.q.val());
        self.core.interrupt.next = (self.events.val() & self.interrupt_mask.q.val()).any();
        self.map.address.next = self.core.address.val();
        self.map.value.next = self.core.device_value.val();
        self.map.node.next = self.pins.node.val();
        self.map.events.next = self.events.val();
        self.map.mask.next = self.interrupt_mask.q.val();
        self.map.rings.next = self.pins.rings.val();
        self.timer.address.next = self.core.address.val();
        self.timer.set.next = self.core.device_write.val();
        self.timer.value.next = self.core.device_value.val();
        self.timer.cycle.next = self.core.cycle.val();
        self.core.is_device.next = self.map.is_addressed.val() || self.timer.is_addressed.val();
        self.core.device_data.next = self.map.contents.val();
        if self.timer.is_addressed.val() {
            self.core.device_data.next = self.timer.contents.val();
        }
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
                self.core.is_device.next = true;
                self.core.device_data.next = self.guard[g].contents.val();
            }
        }
        self.core.device_refuses.next = self.map.refuses.val()
            || self.is_atomic.val()
            || self.core.address.val().get_bits::<2>(0).any();
        self.core.device_is_busy.next =
            self.map.is_busy.val() || (self.map.is_console.val() && self.printer.is_busy.val());

        if self.core.device_write.val() {
            if self.map.is_halt.val() {
                self.is_halted.d.next = true;
                self.halt_status.d.next = self.core.device_value.val();
            } else if self.map.is_mask.val() {
                self.interrupt_mask.d.next = self.core.device_value.val().get_bits::<8>(0);
            } else if self.map.is_acknowledgement.val() {
                self.is_woken.d.next = false;
            }
        }
        if (self.pins.wakes.val() >> self.pins.hart_id.val()).get_bit(0) {
            self.is_woken.d.next = true;
        }

        self.printer.print.next = self.core.device_write.val() && self.map.is_console.val();
        self.printer.character.next = self.core.device_value.val().get_bits::<8>(0);
        self.printer.is_stopped.next = self.is_stopped.q.val();
        self.printer.has_failed.next =
            self.is_stopped.q.val() && (!self.is_halted.q.val() || self.halt_status.q.val().any());
        self.printer.up.data.next = self.pins.up_data.val();
        self.printer.up.valid.next = self.pins.up_valid.val();
        self.printer.up.running.next = self.pins.up_running.val();
        self.printer.up.failed.next = self.pins.up_failed.val();
        self.printer.down.ready.next = self.pins.down_ready.val();
        self.pins.up_ready.next = self.printer.up.ready.val();
        self.pins.down_data.next = self.printer.down.data.val();
        self.pins.down_valid.next = self.printer.down.valid.val();
        self.pins.down_running.next = self.printer.down.running.val();
        self.pins.down_failed.next = self.printer.down.failed.val();

        self.activity.is_asleep.next = self.core.is_asleep.val();
        self.activity.expects_event.next = (self.interrupt_mask.q.val() & 0xbf).any();
        self.activity.is_stopped.next = self.core.is_stopped.val();
        self.activity.is_stalled.next = self.core.is_stalled.val();
        self.activity.polls.next = self.core.device_read.val() && self.map.is_polled.val();
        self.activity.stores.next = self.core.write.val() || self.core.device_write.val();
        self.activity.events.next = self.events.val().get_bits::<7>(0);
        self.pins.waiting.next = self.activity.waiting.val();
        self.pins.sleeping.next = self.activity.sleeping.val();
    }
}
