//! Reads the console, serves the disks, and decides when the processors are done.

use crate::nodes::console::Console;
use crate::nodes::objects::{Overseer, Wires};

use super::cpus::{Cpus, Flag};
use super::disks::Disks;
use super::image;
use super::stops::{Stop, list};
use super::tracer::Tracer;
use crate::Ending;
use crate::{
    Controls, DiskTiming, Driver, Error, Message, Objects, Outcome, Profile, Report, Running,
    Setup, Source, Workload,
};
use ocube_engine::Engine;
use ocube_hw::{Machine, NodeKind};
use ocube_netlist::SignalId;
use ocube_runtime::firmware::OUT_OF_MEMORY;
use std::ops::Range;

/// More than the console takes over its longest line.
const LINE_CYCLES: u64 = 4096;

/// Whatever the processors' memories hold, until all have halted or for `limit` cycles.
#[derive(Debug)]
pub(crate) struct Program {
    pub limit: u64,
}

/// Objects, on processors that hold the runtime for them.
#[derive(Debug)]
pub(crate) struct Firmware(pub Objects);

impl Workload for Program {
    fn start<'a>(&'a self, setup: Setup<'a>) -> Result<Running<'a>, Error> {
        let mut processors = Processors::new(setup.machine, DiskTiming::default())?;
        processors.limit = self.limit;
        Ok(Running::Driver(Box::new(processors)))
    }
}

impl Workload for Firmware {
    fn profile(&self) -> Profile {
        self.0.profile()
    }

    fn start<'a>(&'a self, setup: Setup<'a>) -> Result<Running<'a>, Error> {
        let (machine, objects) = (setup.machine, &self.0);
        let mut processors = Processors::new(machine, objects.disk)?;
        let cpus = processors.cpus;
        let (processor, limits) =
            image::with_limits(machine.plan(), objects, setup.seed, cpus.bytes)?;
        if !matches!(&machine.network().node, NodeKind::Processor(it)
            if (&it.image, it.disk_every) == (&processor.image, processor.disk_every))
        {
            let needs = "processors that hold the firmware for it".into();
            return Err(Error::Misfit { needs });
        }
        let overseer = Overseer::new(machine, objects, &limits, setup.clock_hz);
        let wires = (machine.collector_wires()).map(|wires| Wires::new(wires, cpus.nodes));
        processors.tracer = Some(Tracer::new(cpus, overseer, wires));
        Ok(Running::Driver(Box::new(processors)))
    }
}

struct Processors<'a> {
    cpus: Cpus<'a>,
    console: Console,
    disks: Option<Disks>,

    stopped: Flag,
    /// How each node has stopped.
    stops: Vec<Option<Stop>>,
    stop_count: u64,
    /// Present if the program is the firmware.
    tracer: Option<Tracer<'a>>,
    limit: u64,
    /// After a trap: its cycle, or that of the latest line since. The console is left to drain.
    last_sign: Option<u64>,
    /// A Simula program is over, but for what is in the console.
    program_end: Option<Option<Ending>>,
    is_over: bool,
}

impl<'a> Processors<'a> {
    fn new(machine: &'a Machine, timing: DiskTiming) -> Result<Self, Error> {
        let no_processors = || Error::Misfit {
            needs: "processors on the nodes".into(),
        };
        let cpus = Cpus::of(machine).ok_or_else(no_processors)?;
        Ok(Self {
            cpus,
            console: Console::of(machine.design()).ok_or_else(no_processors)?,

            disks: Disks::of(machine.design(), timing),

            stopped: cpus.watch("stopped"),
            stops: (0..cpus.nodes).map(|_| None).collect(),
            stop_count: 0,
            tracer: None,
            limit: u64::MAX,
            last_sign: None,
            program_end: None,
            is_over: false,
        })
    }

    fn note_stops(&mut self, engine: &dyn Engine, cycle: u64) -> Result<(), Error> {
        let silence = self.silence();
        let stopped = self.stopped.sample(engine);
        if stopped.len() == std::mem::replace(&mut self.stop_count, stopped.len()) {
            return Ok(());
        }
        for node in stopped.iter() {
            let stop = &mut self.stops[node as usize];
            match (
                stop.get_or_insert_with(|| Stop::of(self.cpus, engine, node)),
                &self.tracer,
            ) {
                (Stop::Halted(OUT_OF_MEMORY), Some(_)) => {
                    return Err(image::too_small(self.cpus.bytes));
                }
                // The others may be waiting for this node, and so would never stop.
                (Stop::Trapped(_), _) | (Stop::Halted(1..), Some(_)) => {
                    let every_line = LINE_CYCLES * u64::from(self.cpus.nodes);
                    self.limit = self.limit.min(cycle + silence + 2 * every_line);
                    self.last_sign.get_or_insert(cycle);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// A console that gives no line for so long has none on its way.
    fn silence(&self) -> u64 {
        LINE_CYCLES + 8 * u64::from(self.cpus.nodes)
    }

    /// What is wrong, once all nodes have stopped or time is up.
    fn verdict(&self, engine: &dyn Engine, cycle: u64) -> Option<Ending> {
        let nodes = |is_meant: fn(&Option<Stop>) -> bool| -> Vec<u32> {
            (0..self.cpus.nodes)
                .filter(|&node| is_meant(&self.stops[node as usize]))
                .collect()
        };
        let describe =
            |node: u32| Stop::describe(self.stops[node as usize].as_ref(), self.cpus, engine, node);
        let trapped = nodes(|stop| matches!(stop, Some(Stop::Trapped(_))));
        let failed = nodes(|stop| matches!(stop, Some(Stop::Halted(1..))));
        let running = nodes(Option::is_none);
        let (outcome, problem) = match (&trapped[..], &failed[..], &running[..]) {
            ([], [], []) => return None,
            ([], [], _) => {
                let nodes = list(&running, describe);
                let problem = format!("not every node has halted by cycle {cycle}: {nodes}");
                (Outcome::Unfinished, problem)
            }
            ([], ..) => (Outcome::Fault, list(&[failed, running].concat(), describe)),
            _ => (Outcome::Fault, list(&trapped, describe)),
        };
        Some(Ending::new(outcome, problem))
    }
}

impl Source for Processors<'_> {
    fn window(&self) -> Range<u64> {
        (self.tracer.as_ref()).map_or(0..u64::MAX, |tracer| tracer.overseer.window())
    }

    fn next_due(&self) -> Option<u64> {
        // A core counts cycles even while it sleeps, so the machine is never quiescent.
        Some(0)
    }

    fn progress(&self, cycle: u64) -> f64 {
        match &self.tracer {
            Some(tracer) => tracer.overseer.progress(cycle),
            None => self.stop_count as f64 / f64::from(self.cpus.nodes),
        }
    }

    fn add_to(&self, report: &mut Report) {
        if let Some(tracer) = &self.tracer {
            tracer.overseer.add_to(report);
        }
    }
}

impl Driver for Processors<'_> {
    fn act(&mut self, controls: Controls) -> Result<Option<Ending>, Error> {
        let Controls {
            cycle,
            engine,
            observer,
            ..
        } = controls;
        if let Some(line) = self.console.read_line(engine) {
            self.last_sign = self.last_sign.and(Some(cycle));
            observer.printed(&line).map_err(Error::Observer)?;
        }
        if let Some(disks) = &mut self.disks {
            disks.serve(engine, cycle);
        }

        let has_drained = (self.last_sign).is_some_and(|sign| cycle > sign + self.silence());
        if let Some(ending) = &mut self.program_end {
            self.is_over = has_drained;
            return Ok(ending.take_if(|_| has_drained));
        }
        self.note_stops(engine, cycle)?;
        if let Some(tracer) = &mut self.tracer {
            tracer.follow(engine, self.disks.as_ref(), cycle);
            let ending = tracer.overseer.conclude_cycle(observer)?;
            if tracer.overseer.is_over && tracer.overseer.has_program() {
                (self.program_end, self.last_sign) = (Some(ending), Some(cycle));
                return Ok(None);
            }
            self.is_over = tracer.overseer.is_over;
            if ending.is_some() {
                return Ok(ending);
            }
        }
        if has_drained || cycle >= self.limit || self.console.is_finished(engine) {
            self.is_over = true;
            return Ok(self.verdict(engine, cycle));
        }
        Ok(None)
    }

    fn is_over(&self) -> bool {
        self.is_over
    }

    fn wakers(&self) -> Vec<SignalId> {
        let mut wakers = Vec::from(self.console.wakers());
        wakers.push(self.stopped.signal());
        wakers.extend(self.disks.iter().map(Disks::waker));
        wakers.extend(self.tracer.iter().flat_map(Tracer::wakers));
        wakers
    }

    fn idle_until(&self) -> u64 {
        let tracer = self.tracer.as_ref().filter(|_| self.program_end.is_none());
        let dues = [
            self.console.is_talking.then_some(0),
            self.disks.as_ref().map(Disks::idle_until),
            self.last_sign.map(|sign| sign + self.silence() + 1),
            tracer.map(Tracer::idle_until),
        ];
        dues.into_iter().flatten().fold(self.limit, u64::min)
    }

    fn sent(&mut self, message: &Message, first_word: u32) {
        if let Some(tracer) = &mut self.tracer {
            tracer.overseer.count_frame(message, first_word);
        }
    }
}
