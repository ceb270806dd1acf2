//! Serves GDB's remote protocol. It is an engine round another, and stops the clock to talk.

mod cores;
mod link;
mod program_file;
mod target;

use crate::Outcome;
use crate::nodes::program::cpus::Cpus;
use cores::{Cores, Reason};
use gdbstub::common::Signal;
use gdbstub::stub::state_machine::GdbStubStateMachine as State;
use gdbstub::stub::{DisconnectReason, GdbStub};
use link::Link;
use ocube_engine::{Engine, Error};
use ocube_hw::Machine;
use ocube_netlist::{RamId, SignalId};
use std::net::TcpStream;

/// The socket is read once in so many cycles of a core, for an interrupt from the user.
const CORE_CYCLES_PER_POLL: u32 = 1 << 14;

pub struct Debugger<'a> {
    cores: Cores<'a>,
    /// `None` once GDB has left.
    session: Option<State<'static, Cores<'a>, Link>>,
    until_poll: u32,
    /// Why the session broke, if it did. The run then goes on by itself.
    pub breakdown: Option<String>,
}

impl<'a> Debugger<'a> {
    /// `machine` must be of processors with debug ports. The first edge waits for GDB's word.
    pub fn new(machine: &'a Machine, engine: Box<dyn Engine>, gdb: TcpStream) -> Self {
        let mut cores = Cores::new(Cpus::of(machine).expect("the nodes are processors"), engine);
        let session = GdbStub::new(Link::new(gdb)).run_state_machine(&mut cores);
        Self {
            cores,
            until_poll: 0,
            breakdown: session.as_ref().err().map(ToString::to_string),
            session: session.ok(),
        }
    }

    /// Tells GDB how the run has ended. If cores were left running, it may first look at them,
    /// which `announce` is told.
    pub fn conclude(&mut self, outcome: Outcome, announce: impl FnOnce()) {
        // The run is over, so it matters no more if GDB kills it.
        if matches!(outcome, Outcome::Deadlock | Outcome::Unfinished) && self.session.is_some() {
            announce();
            _ = self.converse(Some(self.cores.pause(Signal::SIGINT)));
        }
        _ = self.converse(Some(Reason::Exited(if outcome == Outcome::Ok {
            0
        } else {
            3
        })));
    }

    /// Reports a stop, if there is one, and serves GDB until that lets the cores run.
    fn converse(&mut self, mut stop: Option<Reason>) -> Result<(), Error> {
        while let Some(state) = self.session.take() {
            let cores = &mut self.cores;
            let next = match state {
                State::Idle(mut it) => match it.borrow_conn().read() {
                    Ok(byte) => it.incoming_data(cores, byte),
                    Err(_) => break,
                },
                State::Running(mut it) => match (stop.take(), it.borrow_conn().has_news()) {
                    (Some(stop), _) => it.report_stop(cores, stop),
                    (None, false) => {
                        self.session = Some(it.into());
                        return Ok(());
                    }
                    (None, true) => match it.borrow_conn().read() {
                        Ok(byte) => it.incoming_data(cores, byte),
                        Err(_) => break,
                    },
                },
                State::CtrlCInterrupt(it) => {
                    let pause = cores.pause(Signal::SIGINT);
                    it.interrupt_handled(cores, Some(pause))
                }
                State::Disconnected(mut it) if it.get_reason() == DisconnectReason::Kill => {
                    it.borrow_conn().confirm();
                    return Err(Error::Killed);
                }
                State::Disconnected(_) => break,
            };
            self.breakdown = next.as_ref().err().map(ToString::to_string);
            self.session = next.ok();
        }
        self.cores.release();
        Ok(())
    }
}

impl Engine for Debugger<'_> {
    fn clock(&mut self) -> Result<(), Error> {
        self.until_poll = self.until_poll.saturating_sub(self.cores.cpus.count);
        // Before the first edge no core has its first address yet.
        if self.until_poll == 0 && self.cores.have_started() {
            self.until_poll = CORE_CYCLES_PER_POLL;
            self.converse(None)?;
        }
        while let Some(stop) = self.session.as_ref().and_then(|_| self.cores.next_stop()) {
            self.converse(Some(stop))?;
        }
        self.cores.clock()
    }

    fn reset(&mut self) -> Result<(), Error> {
        self.cores.engine.reset()
    }

    fn drive(&mut self, input: SignalId, instance: u32, value: u32) {
        self.cores.engine.drive(input, instance, value);
    }

    fn read(&self, signal: SignalId, instance: u32) -> u32 {
        self.cores.engine.read(signal, instance)
    }

    fn read_all(&self, output: SignalId, bits: &mut [u64]) {
        self.cores.engine.read_all(output, bits);
    }

    fn read_ram(&self, ram: RamId, instance: u32, address: u32) -> u32 {
        self.cores.engine.read_ram(ram, instance, address)
    }

    fn write_ram(&mut self, ram: RamId, instance: u32, address: u32, value: u32) {
        self.cores.engine.write_ram(ram, instance, address, value);
    }
}
