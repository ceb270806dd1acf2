//! The cores as `gdbstub` sees them: a thread for each, with its node's memory.

use super::cores::{Cores, Order, thread};
use gdbstub::common::{Signal, Tid};
use gdbstub::target::ext::base::BaseOps;
use gdbstub::target::ext::base::multithread::{
    MultiThreadBase, MultiThreadResume, MultiThreadResumeOps, MultiThreadSchedulerLocking,
    MultiThreadSchedulerLockingOps, MultiThreadSingleStep, MultiThreadSingleStepOps,
};
use gdbstub::target::ext::breakpoints::{
    Breakpoints, BreakpointsOps, HwBreakpoint, HwBreakpointOps, HwWatchpoint, HwWatchpointOps,
    SwBreakpoint, SwBreakpointOps, WatchKind,
};
use gdbstub::target::ext::exec_file::ExecFileOps;
use gdbstub::target::ext::host_io::HostIoOps;
use gdbstub::target::ext::thread_extra_info::{ThreadExtraInfo, ThreadExtraInfoOps};
use gdbstub::target::{Target, TargetError, TargetResult};
use gdbstub_arch::riscv::Riscv32;
use gdbstub_arch::riscv::reg::RiscvCoreRegs;
use std::convert::Infallible;
use std::io::Write;
use std::ops::Range;

impl Cores<'_> {
    fn node(&self, tid: Tid) -> TargetResult<u32, Self> {
        let node = u32::try_from(tid.get() - 1).ok();
        node.filter(|&it| it < self.cpus.count)
            .ok_or(TargetError::NonFatal)
    }

    /// As many of the bytes as are in memory, which must be some.
    fn within_memory(&self, start: u32, count: usize) -> TargetResult<Range<u32>, Self> {
        let end = start.saturating_add(count as u32).min(self.cpus.bytes);
        (start < self.cpus.bytes)
            .then_some(start..end)
            .ok_or(TargetError::NonFatal)
    }

    fn order(&mut self, tid: Tid, order: Order) -> Result<(), Infallible> {
        if let Ok(node) = self.node(tid) {
            // One that is in the middle of an instruction need only finish it.
            let has_begun = order == Order::Step && !self.is_between_instructions(node);
            self.cores[node as usize].order = if has_begun { Order::Stepping } else { order };
        }
        Ok(())
    }
}

impl Target for Cores<'_> {
    type Arch = Riscv32;
    type Error = Infallible;

    fn base_ops(&mut self) -> BaseOps<'_, Riscv32, Infallible> {
        BaseOps::MultiThread(self)
    }

    fn support_breakpoints(&mut self) -> Option<BreakpointsOps<'_, Self>> {
        Some(self)
    }

    fn support_exec_file(&mut self) -> Option<ExecFileOps<'_, Self>> {
        Some(self)
    }

    fn support_host_io(&mut self) -> Option<HostIoOps<'_, Self>> {
        Some(self)
    }
}

impl MultiThreadBase for Cores<'_> {
    fn read_registers(
        &mut self,
        registers: &mut RiscvCoreRegs<u32>,
        tid: Tid,
    ) -> TargetResult<(), Self> {
        let node = self.node(tid)?;
        (registers.x, registers.pc) = (self.cpus.registers(&*self.engine, node), self.pc(node));
        Ok(())
    }

    fn write_registers(
        &mut self,
        registers: &RiscvCoreRegs<u32>,
        tid: Tid,
    ) -> TargetResult<(), Self> {
        let node = self.node(tid)?;
        if registers.pc != self.pc(node) {
            if !self.is_between_instructions(node) || !registers.pc.is_multiple_of(4) {
                return Err(TargetError::NonFatal);
            }
            self.cores[node as usize].moved_to = Some(registers.pc);
        }
        self.cpus
            .set_registers(&mut *self.engine, node, &registers.x);
        Ok(())
    }

    fn read_addrs(&mut self, start: u32, bytes: &mut [u8], tid: Tid) -> TargetResult<usize, Self> {
        let (node, addresses) = (self.node(tid)?, self.within_memory(start, bytes.len())?);
        for (byte, address) in bytes.iter_mut().zip(addresses.clone()) {
            *byte =
                self.cpus.word(&*self.engine, node, address).to_le_bytes()[address as usize % 4];
        }
        Ok(addresses.len())
    }

    fn write_addrs(&mut self, start: u32, bytes: &[u8], tid: Tid) -> TargetResult<(), Self> {
        let (node, addresses) = (self.node(tid)?, self.within_memory(start, bytes.len())?);
        let is_moving = |address| self.cpus.is_moving(&*self.engine, node, address);
        if addresses.len() < bytes.len() || addresses.clone().any(is_moving) {
            return Err(TargetError::NonFatal);
        }
        for (&byte, address) in bytes.iter().zip(addresses) {
            let mut word = self.cpus.word(&*self.engine, node, address).to_le_bytes();
            word[address as usize % 4] = byte;
            self.cpus
                .set_word(&mut *self.engine, node, address, u32::from_le_bytes(word));
        }
        Ok(())
    }

    fn list_active_threads(&mut self, list: &mut dyn FnMut(Tid)) -> Result<(), Infallible> {
        (0..self.cpus.count).map(thread).for_each(list);
        Ok(())
    }

    fn is_thread_alive(&mut self, tid: Tid) -> Result<bool, Infallible> {
        Ok(self.node(tid).is_ok())
    }

    fn support_resume(&mut self) -> Option<MultiThreadResumeOps<'_, Self>> {
        Some(self)
    }

    fn support_thread_extra_info(&mut self) -> Option<ThreadExtraInfoOps<'_, Self>> {
        Some(self)
    }
}

impl ThreadExtraInfo for Cores<'_> {
    fn thread_extra_info(&self, tid: Tid, mut room: &mut [u8]) -> Result<usize, Infallible> {
        let Ok(node) = self.node(tid) else {
            return Ok(0);
        };
        let has_stopped = self.cpus.has_stopped(&*self.engine, node);
        let text = format!(
            "{}{}",
            self.cpus.naming().name(node),
            if has_stopped { ", stopped" } else { "" }
        );
        Ok(room.write(text.as_bytes()).unwrap_or(0))
    }
}

impl MultiThreadResume for Cores<'_> {
    fn resume(&mut self) -> Result<(), Infallible> {
        Ok(())
    }

    fn clear_resume_actions(&mut self) -> Result<(), Infallible> {
        self.cores.iter_mut().for_each(|it| it.order = Order::None);
        self.release();
        Ok(())
    }

    fn set_resume_action_continue(
        &mut self,
        tid: Tid,
        _: Option<Signal>,
    ) -> Result<(), Infallible> {
        self.order(tid, Order::Run)
    }

    fn support_single_step(&mut self) -> Option<MultiThreadSingleStepOps<'_, Self>> {
        Some(self)
    }

    fn support_scheduler_locking(&mut self) -> Option<MultiThreadSchedulerLockingOps<'_, Self>> {
        Some(self)
    }
}

impl MultiThreadSingleStep for Cores<'_> {
    fn set_resume_action_step(&mut self, tid: Tid, _: Option<Signal>) -> Result<(), Infallible> {
        self.order(tid, Order::Step)
    }
}

impl MultiThreadSchedulerLocking for Cores<'_> {
    fn set_resume_action_scheduler_lock(&mut self) -> Result<(), Infallible> {
        self.is_locked = true;
        Ok(())
    }
}

impl Breakpoints for Cores<'_> {
    fn support_sw_breakpoint(&mut self) -> Option<SwBreakpointOps<'_, Self>> {
        Some(self)
    }

    fn support_hw_breakpoint(&mut self) -> Option<HwBreakpointOps<'_, Self>> {
        Some(self)
    }

    fn support_hw_watchpoint(&mut self) -> Option<HwWatchpointOps<'_, Self>> {
        Some(self)
    }
}

impl SwBreakpoint for Cores<'_> {
    fn add_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        self.breakpoints.push(address);
        Ok(true)
    }

    fn remove_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        self.breakpoints.retain(|&it| it != address);
        Ok(true)
    }
}

impl HwBreakpoint for Cores<'_> {
    fn add_hw_breakpoint(&mut self, address: u32, kind: usize) -> TargetResult<bool, Self> {
        self.add_sw_breakpoint(address, kind)
    }

    fn remove_hw_breakpoint(&mut self, address: u32, kind: usize) -> TargetResult<bool, Self> {
        self.remove_sw_breakpoint(address, kind)
    }
}

impl HwWatchpoint for Cores<'_> {
    fn add_hw_watchpoint(
        &mut self,
        start: u32,
        bytes: u32,
        kind: WatchKind,
    ) -> TargetResult<bool, Self> {
        self.watchpoints
            .push((start..start.saturating_add(bytes), kind));
        Ok(true)
    }

    fn remove_hw_watchpoint(
        &mut self,
        start: u32,
        bytes: u32,
        kind: WatchKind,
    ) -> TargetResult<bool, Self> {
        self.watchpoints
            .retain(|it| *it != (start..start.saturating_add(bytes), kind));
        Ok(true)
    }
}
