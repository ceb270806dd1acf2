//! The loop that clocks a machine under its traffic.

use crate::assessment::Assessment;
use crate::backlog::Backlogs;
use crate::follow::Follower;
use crate::links::Links;
use crate::ports::Ports;
use crate::statistics::Statistics;
use crate::watchdog::{Ending, Situation, Watchdog};
use crate::workload::{self, Message, Workload};
use crate::{Backlog, Error, Experiment, Observer, Outcome, Report, Traffic};
use ocube_engine::{Engine, Stillness};
use ocube_hw::Machine;
use ocube_hw::packet::{NUMBER_BITS, WORD_BITS};

/// Proving that an empty network is still may cost as much as clocking it for this long.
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
    let mut run = Run::start(machine, experiment, engine)?;
    observer.measures(run.workload.window());
    while run.begin_cycle(engine, observer)? {
        engine.clock_during(&mut || run.end_cycle(observer))?;
    }
    Ok(run.report())
}

/// Each cycle has two parts. The first reads and drives the engine, and does as little else as it
/// can, because the second can overlap the clock edge.
pub(crate) struct Run<'a> {
    machine: &'a Machine,
    experiment: &'a Experiment,
    /// Requests, and then replies if there are any.
    classes: Vec<Ports>,
    links: Links,
    workload: Box<dyn Workload + 'a>,
    reply_words: Option<u32>,
    /// The answers to what arrived in the last cycle.
    replies: Vec<Message>,
    statistics: Statistics<'a>,
    /// Kept in an open loop.
    backlogs: Option<Backlogs>,
    watchdog: Watchdog<'a>,
    stillness: Stillness,
    follower: Option<Follower<'a>>,
    /// A power of two.
    progress_period: u64,
    cycle: u64,
    ending: Option<Ending>,
}

impl<'a> Run<'a> {
    pub fn start(
        machine: &'a Machine,
        experiment: &'a Experiment,
        engine: &mut dyn Engine,
    ) -> Result<Self, Error> {
        let workload = workload::start(experiment, machine)?;
        let (classes, nodes) = (
            Ports::of(machine, experiment, engine)?,
            machine.network().nodes,
        );
        Ok(Self {
            machine,
            experiment,
            backlogs: (experiment.traffic.is_open_loop())
                .then(|| Backlogs::new(workload.window(), nodes, classes.len())),
            classes,
            links: Links::new(machine),
            statistics: Statistics::new(machine, &*workload),
            workload,
            reply_words: experiment
                .reply_bits
                .map(|bits| bits.div_ceil(WORD_BITS).max(1)),
            replies: Vec::new(),
            watchdog: Watchdog::new(machine),
            stillness: Stillness::default(),
            follower: experiment.follow.map(|id| Follower::new(machine, id)),
            progress_period: NODE_CYCLES_PER_PROGRESS
                .div_ceil(nodes.into())
                .next_power_of_two(),
            cycle: 0,
            ending: None,
        })
    }

    /// Tells whether there is another cycle. If so, an edge and [`Self::end_cycle`] must follow.
    pub fn begin_cycle(
        &mut self,
        engine: &mut dyn Engine,
        observer: &mut dyn Observer,
    ) -> Result<bool, Error> {
        if self.ending.is_some() || self.workload.is_over() {
            return Ok(false);
        }
        if self.statistics.undelivered() == 0 {
            let Some(due) = self.workload.next_due() else {
                return Ok(false);
            };
            self.jump_toward(due, engine);
            self.watchdog.fruitless_since = self.cycle;
        } else {
            let situation = || Situation {
                undelivered: self.statistics.undelivered(),
                next_due: self.workload.next_due(),
                stopped_receiver: self.classes[0].receivers.stopped,
            };
            self.ending = (self.watchdog).examine(engine, &self.links, situation, self.cycle);
        }
        let cycle = self.cycle;
        if cycle & (self.progress_period - 1) == 0 {
            observer.progress(self.progress());
        }
        let ending = (self.workload).act(cycle, engine, &mut self.classes, observer)?;
        self.ending = self.ending.take().or(ending);
        self.send(engine, observer)?;
        for ports in &mut self.classes {
            ports.receivers.take(engine, cycle);
            if ports.receivers.has_seen_word() {
                (self.watchdog.fruitless_since, self.watchdog.quiet_since) = (cycle + 1, cycle + 1);
            }
        }
        self.links.sample(engine);
        // A follower must know of its message's arrival before it looks at the links.
        if self.follower.is_some() {
            self.receive(0, observer);
        }
        if let Some(follower) = &mut self.follower {
            follower.observe(engine, &self.classes[0].ledger, cycle);
        }
        observer.observe(cycle, engine).map_err(Error::Observer)?;
        Ok(true)
    }

    pub fn end_cycle(&mut self, observer: &mut dyn Observer) {
        let busy_links = self.links.tally(self.cycle, |_, _, _| {});
        (self.statistics).count_activity(self.cycle, self.classes[0].held_up(), busy_links);
        let mut is_active = busy_links > 0;
        for class in 0..self.classes.len() {
            is_active |= self.classes[class].prepare();
            self.receive(class, observer);
        }
        self.cycle += 1;
        if is_active {
            self.watchdog.quiet_since = self.cycle;
        }
        self.workload.prepare(self.cycle);
    }

    pub fn progress(&self) -> f64 {
        self.workload.progress(self.cycle)
    }

    pub fn report(mut self) -> Report {
        let digests = self.classes.iter().map(|class| class.ledger.digest());
        let digest = digests.fold(0, |all, one| all ^ one);
        let abandoned = self.workload.abandoned_words();
        self.statistics.count_abandoned(abandoned);
        let mut report = (self.statistics).report(self.cycle, self.experiment.clock_hz, digest);
        report.offered = report.offered.filter(|_| self.ending.is_none());
        if let Some(ending) = self.damage().or(self.ending.take()) {
            (report.outcome, report.problem, report.deadlock) =
                (ending.outcome, Some(ending.problem), ending.deadlock);
        } else if let Some(backlogs) = &self.backlogs {
            report.backlog = Some(match abandoned {
                0 => backlogs.verdict(|node| self.workload.word_rate(node)),
                _ => Backlog::Growing,
            });
        }
        if report.backlog == Some(Backlog::Growing) {
            report.outcome = Outcome::Saturated;
        }
        let assessment = Assessment {
            plan: self.machine.plan(),
            experiment: self.experiment,
            workload: &*self.workload,
            reply_words: self.reply_words,
        };
        self.workload.add_to(&mut report);
        assessment.add_to(&mut report);
        report.follow = self.follower.and_then(Follower::journey);
        report
    }

    /// The network is empty, and nothing is to be done before `due`.
    fn jump_toward(&mut self, due: u64, engine: &mut dyn Engine) {
        if self.cycle - self.watchdog.quiet_since >= SETTLED_AFTER
            && due > self.cycle + WORTH_A_JUMP
            // Objects pause often and briefly, which only an engine that keeps track can use.
            && (!matches!(self.experiment.traffic, Traffic::Objects(_)) || engine.is_still().is_some())
            && (self.stillness).holds(self.machine.design(), engine, self.cycle)
        {
            engine.skip(due - 1 - self.cycle);
            self.cycle = due - 1;
        }
    }

    fn send(&mut self, engine: &mut dyn Engine, observer: &mut dyn Observer) -> Result<(), Error> {
        let (cycle, requests) = (self.cycle, &mut self.classes[0]);
        let mut left_port = |class, message: &Message, cycles| {
            if let Some(backlogs) = &mut self.backlogs {
                backlogs.count_handed_over(class, message, cycles);
            }
        };
        requests.advance(
            engine,
            cycle,
            |node| self.workload.handed_over(node, cycle),
            |message, cycles| left_port(0, message, cycles),
        );
        while let Some(message) = self.workload.create(cycle)? {
            self.statistics.count_sent(&message);
            observer.created(&message, false);
            self.follower
                .iter_mut()
                .for_each(|follower| follower.created(&message));
            if requests.push(message, engine, cycle) {
                self.workload.handed_over(message.source, cycle);
            }
        }
        if let Some(replies) = self.classes.get_mut(1) {
            replies.advance(
                engine,
                cycle,
                |node| self.workload.reply_handed_over(node, cycle),
                |message, cycles| left_port(1, message, cycles),
            );
            while let Some(reply) = self.workload.create_reply() {
                self.statistics.count_sent(&reply);
                observer.created(&reply, true);
                self.replies.push(reply);
            }
            for reply in self.replies.drain(..) {
                if replies.push(reply, engine, cycle) {
                    self.workload.reply_handed_over(reply.source, cycle);
                }
            }
        }
        Ok(())
    }

    /// Checks and counts the words that have been taken.
    fn receive(&mut self, class: usize, observer: &mut dyn Observer) {
        let (
            cycle,
            Ports {
                receivers, ledger, ..
            },
        ) = (self.cycle, &mut self.classes[class]);
        ledger.fetch(receivers.beats());
        for beat in receivers.beats() {
            let arrival = match ledger.receive(beat, cycle) {
                Ok(arrival) => arrival,
                Err(stray) => {
                    self.ending = Some(Ending::new(Outcome::Fault, stray));
                    continue;
                }
            };
            self.workload.heard(class, beat, cycle);
            let Some(arrival) = arrival else {
                continue;
            };
            self.statistics.count_packet(cycle, beat.source, &arrival);
            let Some((delivery, verdict)) = arrival.whole else {
                continue;
            };
            self.statistics.count_message(&delivery, verdict);
            if let Some(backlogs) = &mut self.backlogs {
                backlogs.count_delivered(&delivery);
            }
            observer.delivered(&delivery);
            self.follower
                .iter_mut()
                .for_each(|follower| follower.delivered(&delivery));
            if delivery.is_reply {
                self.workload.reply_delivered(delivery.id, cycle);
            } else {
                self.workload.delivered(delivery.id, cycle);
                if let Some(words) = self.reply_words {
                    let reply = Message {
                        id: delivery.id,
                        source: delivery.destination,
                        destination: delivery.source,
                        words,
                        created: cycle + 1,
                    };
                    self.statistics.count_sent(&reply);
                    observer.created(&reply, true);
                    self.replies.push(reply);
                }
            }
        }
        receivers.forget_beats();
    }

    fn damage(&self) -> Option<Ending> {
        let problem = match (self.statistics.messages.corrupt, self.statistics.overtaken) {
            _ if self.statistics.misnumbered > 0 => format!(
                "{} messages cannot be reassembled, because packet numbers wrap at {} and a packet \
                 overtook one that far ahead; use shorter messages, longer packets or ordered routing",
                self.statistics.misnumbered,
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
