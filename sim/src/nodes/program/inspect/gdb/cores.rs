//! Runs, holds and steps the cores, and finds why they should stop.
//!
//! A stop freezes the whole machine, so it costs no cycle. Only when GDB runs some cores without the
//! others, as it does to pass a breakpoint, are those others held.

use crate::nodes::program::cpus::Cpus;
use crate::nodes::program::stops::Stop;
use gdbstub::common::{Signal, Tid};
use gdbstub::stub::MultiThreadStopReason;
use gdbstub::target::ext::breakpoints::WatchKind;
use ocube_engine::{Engine, Error};
use ocube_netlist::SignalId;
use std::ops::Range;

pub(super) type Reason = MultiThreadStopReason<u32>;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Order {
    /// It runs, unless [`Cores::is_locked`].
    #[default]
    None,
    Run,
    Step,
    /// It has begun the instruction of its step.
    Stepping,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Core {
    pub order: Order,
    /// Where GDB has put the program counter, until the core is there.
    pub moved_to: Option<u32>,
    is_held: bool,
    has_told_of_stop: bool,
}

pub(super) struct Cores<'a> {
    pub cpus: Cpus<'a>,
    pub engine: Box<dyn Engine>,
    pub cores: Vec<Core>,
    /// Only the cores with orders may run.
    pub is_locked: bool,
    pub breakpoints: Vec<u32>,
    pub watchpoints: Vec<(Range<u32>, WatchKind)>,
    hold: SignalId,
    resume_at: SignalId,
    has_clocked: bool,
}

/// GDB counts threads from 1.
pub(super) fn thread(node: u32) -> Tid {
    Tid::MIN.saturating_add(node as usize)
}

impl<'a> Cores<'a> {
    pub fn new(cpus: Cpus<'a>, engine: Box<dyn Engine>) -> Self {
        Self {
            cpus,
            engine,
            cores: vec![Core::default(); cpus.count as usize],
            is_locked: false,
            breakpoints: Vec::new(),
            watchpoints: Vec::new(),
            hold: cpus.signal("debug_0_hold"),
            resume_at: cpus.signal("debug_0_resume_at"),
            has_clocked: false,
        }
    }

    pub fn have_started(&self) -> bool {
        self.has_clocked
    }

    /// Lets every core run by itself.
    pub fn release(&mut self) {
        self.is_locked = false;
    }

    pub fn pc(&self, node: u32) -> u32 {
        let core = self.cores[node as usize];
        let held_at = core.is_held.then(|| self.engine.read(self.resume_at, node));
        (core.moved_to.or(held_at)).unwrap_or_else(|| self.cpus.pc(&*self.engine, node))
    }

    pub fn is_between_instructions(&self, node: u32) -> bool {
        self.cores[node as usize].is_held || self.cpus.is_decoding(&*self.engine, node)
    }

    fn may_run(&self, node: u32) -> bool {
        !self.is_locked || self.cores[node as usize].order != Order::None
    }

    fn running(&self) -> impl Iterator<Item = u32> {
        (0..self.cpus.count)
            .filter(|&node| self.may_run(node) && !self.cpus.has_stopped(&*self.engine, node))
    }

    /// A stop for no core's sake, in one that runs if there is any.
    pub fn pause(&self, signal: Signal) -> Reason {
        let first = || (0..self.cpus.count).find(|&node| self.may_run(node));
        let tid = thread(self.running().next().or_else(first).unwrap_or(0));
        Reason::SignalWithThread { tid, signal }
    }

    /// As with a breakpoint in memory, the reason stands until GDB has taken the core past it.
    pub fn next_stop(&mut self) -> Option<Reason> {
        for node in 0..self.cpus.count {
            if let Some(reason) = self.may_run(node).then(|| self.stop_of(node)).flatten() {
                return Some(reason);
            }
        }
        // The cores that are held would wait for ever for those that have halted.
        (self.is_locked && self.running().next().is_none()).then(|| self.pause(Signal::SIGINT))
    }

    fn stop_of(&mut self, node: u32) -> Option<Reason> {
        let (cpus, engine, tid) = (self.cpus, &*self.engine, thread(node));
        let core = &mut self.cores[node as usize];
        let signal = |signal| Some(Reason::SignalWithThread { tid, signal });
        if cpus.has_stopped(engine, node) {
            let is_news = !std::mem::replace(&mut core.has_told_of_stop, true);
            let has_trapped = is_news && Stop::of(cpus, engine, node) == Stop::Trapped;
            return signal(
                match has_trapped.then(|| cpus.read(engine, node, "core.control.mcause"))? {
                    0 | 4 | 6 => Signal::SIGBUS,
                    1 | 5 | 7 => Signal::SIGSEGV,
                    3 => Signal::SIGABRT,
                    _ => Signal::SIGILL,
                },
            );
        }
        if !cpus.is_decoding(engine, node) || core.moved_to.is_some() {
            return None;
        }
        if core.order == Order::Stepping {
            return signal(Signal::SIGTRAP);
        }
        if self.breakpoints.contains(&cpus.pc(engine, node)) {
            return Some(Reason::SwBreak(tid));
        }
        // On RISC-V, GDB expects a watchpoint to stop the core before the access.
        self.watchpoints.iter().find_map(|(bytes, kind)| {
            let access = cpus.access(engine, node)?;
            let other = if access.is_store {
                WatchKind::Read
            } else {
                WatchKind::Write
            };
            let addr = bytes.start.max(access.bytes.start);
            let is_hit = *kind != other && addr < bytes.end.min(access.bytes.end);
            is_hit.then_some(Reason::Watch {
                tid,
                kind: *kind,
                addr,
            })
        })
    }

    pub fn clock(&mut self) -> Result<(), Error> {
        for node in 0..self.cpus.count {
            if !self.cpus.is_decoding(&*self.engine, node) {
                continue;
            }
            let (pc, may_run) = (self.pc(node), self.may_run(node));
            let core = &mut self.cores[node as usize];
            let holds = core.moved_to.take().is_some() || !may_run;
            if !holds && core.order == Order::Step {
                core.order = Order::Stepping;
            }
            if holds | std::mem::replace(&mut core.is_held, holds) {
                self.engine.drive(self.hold, node, holds.into());
                self.engine.drive(self.resume_at, node, pc);
            }
        }
        self.has_clocked = true;
        self.engine.clock()
    }
}
