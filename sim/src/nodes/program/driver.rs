//! Reads the console, serves the disks, and decides when the processors are done.

use crate::nodes::console::Console;
use crate::nodes::objects::{Deaths, Overseer, Wires};

use super::attachment::{Attachment, Attendant};
use super::coprocessor::{ProgramView, Standing};
use super::cpus::{Cpus, Flag};
use super::disks::Disks;
use super::image;
use super::standstill::Standstill;
use super::stops::{Scene, Stop};
use super::streams::Streams;
use super::time_split::TimeSplit;
use super::tracer::Tracer;
use super::verdict;
use crate::{
    Beat, Controls, DiskTiming, Driver, Ending, Error, Message, Objects, Observer, Profile, Report,
    Running, Setup, Source, Workload,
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
    pub attachment: Option<Attachment>,
}

/// Objects, on processors that hold the runtime for them.
#[derive(Debug)]
pub(crate) struct Firmware(pub Objects);

impl Workload for Program {
    fn start<'a>(&'a self, setup: Setup<'a>) -> Result<Running<'a>, Error> {
        let mut processors = Processors::new(setup.machine, DiskTiming::default())?;
        processors.limit = self.limit;
        let attendant = self
            .attachment
            .as_ref()
            .map(|it| it.attendant(setup.machine));
        processors.attendant = attendant.transpose()?;
        processors.bare = Some(Bare {
            standstill: Standstill::new(processors.cpus, setup.machine),
            time_split: TimeSplit::new(processors.cpus),
        });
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
        let wires = (machine.collector_wires()).map(|wires| Wires::new(wires, cpus.count));
        processors.tracer = Some(Tracer::new(cpus, overseer, wires, Deaths::of(machine)));
        Ok(Running::Driver(Box::new(processors)))
    }
}

/// What watches a user's program.
struct Bare<'a> {
    standstill: Standstill<'a>,
    time_split: TimeSplit,
}

struct Processors<'a> {
    cpus: Cpus<'a>,
    console: Console,
    streams: Streams,
    disks: Option<Disks>,

    stopped: Flag,
    /// How each core has stopped.
    stops: Vec<Option<Stop>>,
    stop_count: u64,
    /// Present if the program is the firmware.
    tracer: Option<Tracer<'a>>,
    /// Present if it is not.
    bare: Option<Bare<'a>>,
    /// Present if they have coprocessors, or several cores each.
    attendant: Option<Attendant<'a>>,
    /// No core can go on.
    is_stuck: bool,
    limit: u64,
    /// After a trap or a standstill: its cycle, or that of the latest line since. The console is left to drain.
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
            streams: Streams::of(Some(cpus.processor)),
            disks: Disks::of(machine.design(), timing),
            stopped: cpus.watch("stopped"),
            stops: vec![None; cpus.count as usize],
            stop_count: 0,
            tracer: None,
            bare: None,
            attendant: None,
            is_stuck: false,
            limit: u64::MAX,
            last_sign: None,
            program_end: None,
            is_over: false,
        })
    }

    fn note_stops(&mut self, engine: &dyn Engine, cycle: u64) -> Result<(), Error> {
        let latest_end = self.latest_end(cycle);
        let stopped = self.stopped.sample(engine);
        if stopped.len() == std::mem::replace(&mut self.stop_count, stopped.len()) {
            return Ok(());
        }
        for node in stopped.iter() {
            let stop = &mut self.stops[node as usize];
            if self.tracer.as_ref().is_some_and(|it| it.is_dead(node)) {
                stop.get_or_insert(Stop::Halted(0));
            }
            match (
                *stop.get_or_insert_with(|| Stop::of(self.cpus, engine, node)),
                &self.tracer,
            ) {
                (Stop::Halted(OUT_OF_MEMORY), Some(_)) => {
                    return Err(image::too_small(self.cpus.bytes));
                }
                // The others may be waiting for this node, and so would never stop.
                (Stop::Trapped, _) | (Stop::Halted(1..), Some(_)) => {
                    self.limit = latest_end;
                    self.last_sign.get_or_insert(cycle);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// After a failure in `cycle`, the console has until then to bring what was printed before.
    fn latest_end(&self, cycle: u64) -> u64 {
        let every_line = LINE_CYCLES * u64::from(self.cpus.count);
        self.limit.min(cycle + self.silence() + 2 * every_line)
    }

    /// Tells whether the coprocessors have anything left to do.
    fn attend(&mut self, engine: &dyn Engine, cycle: u64) -> bool {
        let latest_end = self.latest_end(cycle);
        let Some(attendant) = &mut self.attendant else {
            return false;
        };
        let standing = attendant.monitor.watch(engine, cycle);
        if standing == Standing::Failed && !attendant.has_failed {
            (attendant.has_failed, self.limit, self.last_sign) = (true, latest_end, Some(cycle));
        }
        !attendant.has_failed && (attendant.in_flight > Some(0) || standing == Standing::Busy)
    }

    /// A console that gives no line for so long has none on its way.
    fn silence(&self) -> u64 {
        LINE_CYCLES + 8 * u64::from(self.cpus.count)
    }

    /// Shows what the nodes have printed that the console has not brought.
    fn show_unfinished_lines(
        &mut self,
        engine: &dyn Engine,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        for line in self.cpus.buffered_lines(engine) {
            self.streams.pass(&line, observer)?;
        }
        self.streams.finish(observer)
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
            None => (self.stop_count as f64 / f64::from(self.cpus.count))
                .max(cycle as f64 / self.limit.max(1) as f64),
        }
    }

    fn add_to(&self, report: &mut Report) {
        if let Some(tracer) = &self.tracer {
            tracer.overseer.add_to(report);
        }
        if let Some(bare) = &self.bare {
            bare.time_split.add_to(report);
        }
        report.warnings.extend_from_slice(&self.streams.warnings);
        if let Some(attendant) = &self.attendant {
            attendant.monitor.add_to(report);
        }
    }
}

impl Driver for Processors<'_> {
    fn act(&mut self, controls: Controls) -> Result<Option<Ending>, Error> {
        if let Some(bare) = &mut self.bare {
            bare.time_split.sample(controls.engine, controls.cycle);
            let is_disturbed = self.console.is_talking
                || self.last_sign.is_some()
                || self
                    .disks
                    .as_ref()
                    .is_some_and(|it| it.idle_until() != u64::MAX);
            if bare.standstill.is_reached(&controls, is_disturbed) {
                (self.is_stuck, self.last_sign) = (true, Some(controls.cycle));
            }
        }
        let Controls {
            cycle,
            engine,
            observer,
            ending,
            ..
        } = controls;
        if let Some(line) = self.console.read_line(engine) {
            self.last_sign = self.last_sign.and(Some(cycle));
            self.streams.pass(&line, observer)?;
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
        let is_finished = !self.attend(engine, cycle) && self.console.is_finished(engine);
        let has_ended = has_drained || cycle >= self.limit || is_finished;
        self.is_over |= has_ended;
        if self.bare.is_some() && (has_ended || ending.is_some()) {
            self.show_unfinished_lines(engine, observer)?;
        }
        if let Some(attendant) = self.attendant.as_ref().filter(|it| it.has_failed) {
            // A failed coprocessor may hold up the network, but that is not the news.
            let failure = || {
                attendant
                    .monitor
                    .failure(&ProgramView::new(self.cpus, engine))
            };
            return Ok(match ending {
                Some(ending) => {
                    *ending = failure();
                    None
                }
                None => has_ended.then(failure),
            });
        }
        if !has_ended {
            return Ok(None);
        }
        let ending = verdict::judge(
            &Scene::new(self.cpus, engine),
            &self.stops,
            self.is_stuck,
            cycle,
        );
        Ok(match &self.attendant {
            Some(it) => it
                .monitor
                .explain(&ProgramView::new(self.cpus, engine), ending),
            None => ending,
        })
    }

    fn is_over(&self) -> bool {
        self.is_over
    }

    fn conclude(&mut self, engine: &dyn Engine) {
        if let Some(attendant) = &mut self.attendant {
            attendant
                .monitor
                .conclude(&ProgramView::new(self.cpus, engine));
        }
    }

    fn wakers(&self) -> Vec<SignalId> {
        let mut wakers = Vec::from(self.console.wakers());
        wakers.push(self.stopped.signal());
        wakers.extend(self.bare.iter().flat_map(|it| it.time_split.wakers()));
        wakers.extend(self.attendant.iter().flat_map(|it| it.monitor.wakers()));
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
            self.attendant.as_ref().map(|it| it.monitor.idle_until()),
            self.bare.as_ref().map(|it| it.standstill.idle_until()),
        ];
        dues.into_iter().flatten().fold(self.limit, u64::min)
    }

    fn sent(&mut self, message: &Message, first_word: u32) {
        if let Some(tracer) = &mut self.tracer {
            tracer.overseer.count_frame(message, first_word);
        }
        if let Some(bare) = &mut self.bare {
            bare.standstill.last_traffic = message.created;
        }
        if let Some(attendant) = &mut self.attendant {
            attendant.in_flight = attendant.in_flight.map(|it| it + 1);
            attendant.monitor.sent(message, first_word);
        }
    }

    fn heard(&mut self, class: usize, beat: Beat, cycle: u64) {
        if let Some(bare) = &mut self.bare {
            bare.standstill.last_traffic = cycle;
        }
        if let Some(attendant) = &mut self.attendant {
            attendant.in_flight = attendant.in_flight.map(|it| it - u64::from(beat.last));
            attendant.monitor.heard(class, beat, cycle);
        }
    }
}
