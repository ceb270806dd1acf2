//! The loop that clocks a machine under its traffic.

mod arrivals;
mod failures;
mod idling;

use super::assessment::Assessment;
use super::sending::{Intake, Records};
use crate::FaultFigures;
use crate::debug::follow::Follower;
use crate::debug::watchdog::{Situation, Watchdog};
use crate::energy::Meter;
use crate::faults::FaultHost;
use crate::measure::backlog::Backlogs;
use crate::measure::links::Links;
use crate::measure::scoreboard::Arrival;
use crate::measure::statistics::Statistics;
use crate::ports::Ports;
use crate::{
    Backlog, Beat, Controls, Ending, Error, Experiment, Observer, Outcome, Profile, Report,
    Running, Traffic, Workload,
};
use idling::Lookout;
use ocube_engine::{Engine, Quiescence};
use ocube_hw::Machine;
use ocube_hw::packet::{NUMBER_BITS, WORD_BITS};

/// Proving that an empty network is quiescent may cost as much as clocking it for this long.
const WORTH_A_JUMP: u64 = 256;

/// The last credits are back within this many quiet cycles, unless packets are long.
const SETTLED_AFTER: u64 = 12;

const NODE_CYCLES_PER_PROGRESS: u64 = 1 << 14;

/// Runs `experiment` until its traffic has drained or cannot. `engine` must be new, and made from
/// the design of `machine`.
pub fn run(
    machine: &Machine,
    experiment: &Experiment,
    engine: &mut dyn Engine,
    observer: &mut dyn Observer,
) -> Result<Report, Error> {
    let workload = experiment.traffic.workload(&machine.network().node);
    let mut run = Run::start(machine, experiment, &*workload, engine)?;
    observer.measures(run.workload.source().window());
    let mut lookout = Lookout::new(machine, &run.workload);
    while run.begin_cycle(engine, observer)? {
        if run.may_idle(observer) {
            run.end_cycle(observer);
            run.idle(&mut lookout, engine, observer)?;
        } else {
            engine.clock_during(&mut || run.end_cycle(observer))?;
        }
    }
    Ok(run.report(engine))
}

/// Each cycle has two parts. The first reads and drives the engine, and does as little else as it
/// can, because the second can overlap the clock edge.
pub(super) struct Run<'a> {
    machine: Machine,
    experiment: Experiment,
    profile: Profile,
    workload: Running<'a>,
    /// Requests, and then replies if there are any.
    classes: Vec<Ports>,
    intake: Intake,
    links: Links,
    meter: Option<Meter>,
    faults: Option<FaultHost>,
    /// The words of one cycle that someone must hear of, with what each completes.
    arrivals: Vec<(Beat, Option<Arrival>)>,
    reply_words: Option<u32>,
    records: Records,
    watchdog: Watchdog,
    quiescence: Quiescence,
    /// The cycle in which the observer next hears of the progress.
    progress_due: u64,
    limit: u64,
    pub cycle: u64,
    pub ending: Option<Ending>,
}

impl<'a> Run<'a> {
    pub fn start(
        machine: &'a Machine,
        experiment: &Experiment,
        workload: &'a dyn Workload,
        engine: &mut dyn Engine,
    ) -> Result<Self, Error> {
        let running = workload.start(experiment.setup(machine))?;
        Self::of(machine, experiment, (running, workload.profile()), engine)
    }

    pub fn of(
        machine: &Machine,
        experiment: &Experiment,
        (workload, profile): (Running<'a>, Profile),
        engine: &mut dyn Engine,
    ) -> Result<Self, Error> {
        let (source, nodes) = (workload.source(), machine.network().nodes);
        let count = classes_in_use(machine, experiment, &workload, profile)?;
        let is_users = matches!(experiment.traffic, Traffic::Custom(_));
        let has_rates = || (0..nodes).any(|node| source.word_rate(node) > 0.0);
        if profile.is_open_loop && is_users && (source.window().end == u64::MAX || !has_rates()) {
            let needs = "a `window` that ends and a `word_rate`, since it is an open loop".into();
            return Err(Error::Misfit { needs });
        }
        // Nodes with hardware or a driver start at reset, so for them the links are found during the run.
        let mut faults = FaultHost::of(machine);
        let booting = faults
            .as_mut()
            .filter(|_| matches!(workload, Running::Source(_)));
        let ending = booting.map(|it| it.boot(engine)).transpose()?.flatten();

        let meter = (experiment.energy).map(|it| Meter::new(machine, it, source.window(), engine));
        let ports = |class| {
            let stall = experiment.stall.as_ref().filter(|_| class == 0);
            Ports::new(machine, class, (stall, experiment.seed), engine)
        };
        let follower = experiment.follow.map(|id| Follower::new(machine, id));
        let records = Records {
            statistics: Statistics::new(machine, source.window(), |it| source.word_rate(it) > 0.0),
            backlogs: (profile.is_open_loop)
                .then(|| Backlogs::new(source.window(), nodes, count as usize)),
            follower: follower.transpose()?,
        };
        Ok(Self {
            machine: machine.clone(),
            experiment: experiment.clone(),
            profile,
            workload,
            classes: (0..count).map(ports).collect(),
            intake: Intake::new(machine, is_users),
            links: Links::new(machine),
            meter: meter.transpose()?,
            faults,
            arrivals: Vec::new(),
            reply_words: (experiment.reply_bits).map(|bits| bits.div_ceil(WORD_BITS).max(1)),
            records,
            watchdog: Watchdog::new(machine),
            quiescence: Quiescence::default(),
            progress_due: 0,
            limit: experiment.limit.unwrap_or(u64::MAX / 2),
            cycle: 0,
            ending,
        })
    }

    /// Tells whether there is another cycle. If so, an edge and [`Self::end_cycle`] must follow.
    pub fn begin_cycle(
        &mut self,
        engine: &mut dyn Engine,
        observer: &mut dyn Observer,
    ) -> Result<bool, Error> {
        if self.ending.is_some() || self.workload.driver().is_some_and(|it| it.is_over()) {
            return Ok(false);
        }
        if self.undelivered() == 0 {
            let Some(due) = self.next_due() else {
                let undone = self.workload.source().unfinished();
                let problem = undone.map(|it| format!("nothing more is due, but {it}"));
                self.ending = problem.map(|it| Ending::new(Outcome::Unfinished, it));
                return Ok(false);
            };
            self.jump_toward(due.min(self.limit).min(self.faults_due()), engine);
            self.watchdog.fruitless_since = self.cycle;
        } else {
            let situation = || Situation {
                undelivered: self.undelivered(),
                next_due: self.workload.source().next_due(),
                stopped_receiver: self.classes[0].receivers.stopped,
            };
            self.ending = (self.watchdog).examine(engine, &self.links, situation, self.cycle);
        }
        let cycle = self.cycle;
        if cycle >= self.limit && self.ending.is_none() {
            let undone = self.workload.source().unfinished();
            let undone = undone.as_deref().unwrap_or("the traffic has not ended");
            self.ending = Some(Ending::new(
                Outcome::Unfinished,
                format!("at the limit of {cycle} cycles, {undone}"),
            ));
            return Ok(false);
        }
        if cycle >= self.progress_due {
            self.progress_due =
                cycle + NODE_CYCLES_PER_PROGRESS.div_ceil(self.machine.network().nodes.into());
            observer.progress(self.progress());
        }
        self.inject_faults(engine);
        if let Some(driver) = self.workload.driver() {
            let ports = &mut self.classes;
            let ending = driver.act(Controls {
                cycle,
                engine,
                observer,
                ports,
                are_links_busy: self.links.busy() > 0,
                ending: self.ending.as_mut(),
            })?;
            self.ending = self.ending.take().or(ending);
        }
        let now = (cycle, &mut self.workload);
        self.intake
            .send(now, &mut self.classes, &mut self.records, engine, observer)?;
        for ports in &mut self.classes {
            ports.take(engine, cycle);
            if ports.receivers.has_seen_word() || ports.has_pausing_sender() {
                (self.watchdog.fruitless_since, self.watchdog.quiet_since) = (cycle + 1, cycle + 1);
            }
        }
        self.links.sample(engine);
        self.sample_energy(engine);
        // A follower must know of its message's arrival before it looks at the links.
        if self.records.follower.is_some() {
            self.receive(0, observer);
        }
        if let Some(follower) = &mut self.records.follower {
            follower.observe(engine, |source, id| self.classes[0].find(source, id), cycle);
        }
        observer.observe(cycle, engine).map_err(Error::Observer)?;
        Ok(true)
    }

    pub fn end_cycle(&mut self, observer: &mut dyn Observer) {
        let mut is_active = self.links.tally(self.cycle, |_, _, _| {}) > 0;
        self.count_activity();
        for class in 0..self.classes.len() {
            is_active |= self.classes[class].prepare();
            self.receive(class, observer);
        }
        self.cycle += 1;
        if is_active {
            self.watchdog.quiet_since = self.cycle;
        }
        self.workload.source_mut().prepare(self.cycle);
    }

    #[inline]
    fn count_activity(&mut self) {
        let held_up = self.classes[0].held_up().unwrap_or(0);
        let links = [self.links.busy(), self.links.serialising()];
        (self.records.statistics).count_activity(self.cycle, held_up, links);
    }

    #[inline]
    fn sample_energy(&mut self, engine: &dyn Engine) {
        if let Some(meter) = &mut self.meter {
            meter.sample(self.cycle, engine);
        }
    }

    pub fn progress(&self) -> f64 {
        self.workload.source().progress(self.cycle)
    }

    pub fn report(mut self, engine: &dyn Engine) -> Report {
        if let Some(driver) = self.workload.driver() {
            driver.conclude(engine);
        }
        let digests = self.classes.iter().map(Ports::digest);
        let digest = digests.fold(0, |all, one| all ^ one);
        let abandoned = self.workload.source().abandoned_words();
        self.records.statistics.count_abandoned(abandoned);
        let mut report =
            (self.records.statistics).report(self.cycle, self.experiment.clock_hz, digest);
        report.processor_active_pct = self.classes[0].held_up().and(report.processor_active_pct);
        report.energy = (self.meter.as_ref()).map(|it| it.report(self.cycle, report.clock_hz));
        report.offered = report.offered.filter(|_| self.ending.is_none());
        if let Some(faults) = &self.faults {
            let figures = FaultFigures {
                unsent: self.intake.unsent,
                ..faults.figures(engine, self.cycle)
            };
            report
                .warnings
                .extend(faults.warnings(&figures, self.cycle));
            report.faults = Some(figures);
        }
        if let Some(mut ending) = self.damage().or(self.ending.take()) {
            self.faults.iter().for_each(|it| it.explain(&mut ending));
            (report.outcome, report.problem, report.deadlock) =
                (ending.outcome, Some(ending.problem), ending.deadlock);
        } else if let Some(backlogs) = &self.records.backlogs {
            report.backlog = Some(match abandoned {
                0 => backlogs.verdict(|node| self.workload.source().word_rate(node)),
                _ => Backlog::Growing,
            });
        }
        if report.backlog == Some(Backlog::Growing) {
            report.outcome = Outcome::Saturated;
        }
        let assessment = Assessment {
            plan: self.machine.plan(),
            experiment: &self.experiment,
            profile: self.profile,
            source: self.workload.source(),
            reply_words: self.reply_words,
        };
        self.workload.source().add_to(&mut report);
        assessment.add_to(&mut report);
        report.follow = self.records.follower.and_then(Follower::journey);
        if report.follow.is_some() && self.classes[0].matcher().is_some() {
            let doubt = "links show only a packet's ends and tag, so if the sender repeats its tags, \
                         the hops may include those of its other messages";
            report.warnings.push(doubt.into());
        }
        report
    }

    /// The statistics hear of a tapped message only once it has ended.
    fn undelivered(&self) -> u64 {
        let tapped = self.classes.iter().map(|it| Some(it.matcher()?.in_flight));
        (tapped.sum::<Option<u64>>()).unwrap_or_else(|| self.records.statistics.undelivered())
    }

    /// An open loop lasts to the end of its window, or its rates would be over too few cycles.
    fn next_due(&self) -> Option<u64> {
        let source = self.workload.source();
        let last_cycle = || {
            let end = source.window().end;
            (self.profile.is_open_loop && self.cycle < end).then(|| end - 1)
        };
        source.next_due().or_else(last_cycle)
    }

    fn is_settled(&self) -> bool {
        self.cycle >= self.watchdog.quiet_since + SETTLED_AFTER
    }

    /// The network is empty, and nothing is to be done before `due`.
    fn jump_toward(&mut self, due: u64, engine: &mut dyn Engine) {
        if self.is_settled() && due > self.cycle + WORTH_A_JUMP
            // Nodes pause often and briefly, which only an engine that keeps track can use.
            && (self.workload.driver().is_none() || engine.is_quiescent().is_some())
            && (self.quiescence).holds(self.machine.design(), engine, self.cycle)
        {
            engine.skip(due - 1 - self.cycle);
            self.cycle = due - 1;
        }
    }

    fn damage(&self) -> Option<Ending> {
        let problem = match (
            self.records.statistics.messages.corrupt,
            self.records.statistics.overtaken,
        ) {
            _ if self.records.statistics.misnumbered > 0 => format!(
                "{} messages cannot be reassembled, because packet numbers wrap at {} and a packet \
                 overtook one that far ahead; use shorter messages, longer packets or ordered routing",
                self.records.statistics.misnumbered,
                1 << NUMBER_BITS
            ),
            (corrupt @ 1.., _) => format!("{corrupt} messages arrived corrupt"),
            (_, overtaken @ 1..) if self.machine.keeps_order() => {
                format!("{overtaken} messages arrived out of order on a network that keeps order")
            }
            _ => return None,
        };
        Some(Ending::new(Outcome::Fault, problem))
    }
}

/// Refuses what does not suit the machine.
fn classes_in_use(
    machine: &Machine,
    experiment: &Experiment,
    workload: &Running,
    profile: Profile,
) -> Result<u32, Error> {
    let misfit = |needs: &str| {
        Err(Error::Misfit {
            needs: needs.into(),
        })
    };
    let (network, has_set_replies) = (machine.network(), experiment.reply_bits.is_some());
    if let Running::Driver(_) = workload {
        if machine.plan().contract().mixes_messages {
            return misfit("messages that arrive whole; set `network.interleave` to `false`");
        }
        return match experiment.stall.is_some() || has_set_replies {
            true => misfit("no stalls and no set replies, since it makes its own"),
            false => Ok(network.classes),
        };
    }
    experiment.setup(machine).require_ports()?;
    let classes = 1 + u32::from(profile.has_replies || has_set_replies);
    if classes > network.classes {
        return misfit("two message classes, since it has replies");
    }
    let mut stalling = (experiment.stall.iter()).flat_map(|stall| stall.nodes.iter().flatten());
    match stalling.find(|&&node| node >= network.nodes) {
        Some(node) => misfit(&format!("a node {node} to stall")),
        None => Ok(classes),
    }
}
