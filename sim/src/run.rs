//! The loop that clocks a machine under its traffic.

use crate::follow::Follower;
use crate::links::Links;
use crate::ports::Ports;
use crate::statistics::Statistics;
use crate::watchdog::{Ending, Situation, Watchdog};
use crate::workload::{self, Message, Workload};
use crate::{Error, Experiment, Observer, Outcome, Pace, Report, Synthetic, Traffic};
use ocube_engine::{Engine, Stillness};
use ocube_hw::Machine;
use ocube_hw::packet::{NUMBER_BITS, WORD_BITS};

/// Proving that an empty network is still costs about as much as clocking it for this long.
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
    let workload = workload::start(experiment, machine)?;
    let mut run = Run {
        machine,
        classes: Ports::of(machine, experiment, engine)?,
        engine,
        observer,
        links: Links::new(machine),
        statistics: Statistics::new(machine, workload.window()),
        workload,
        reply_words: experiment
            .reply_bits
            .map(|bits| bits.div_ceil(WORD_BITS).max(1)),
        replies: Vec::new(),
        watchdog: Watchdog::new(machine),
        follower: experiment.follow.map(|id| Follower::new(machine, id)),
        cycle: 0,
        ending: None,
    };
    run.until_drained()?;
    let digest = run
        .classes
        .iter()
        .fold(0, |digest, class| digest ^ class.ledger.digest());
    let mut report = run
        .statistics
        .report(run.cycle, experiment.clock_hz, digest);
    let is_open_loop = matches!(
        experiment.traffic,
        Traffic::Synthetic(Synthetic {
            pace: Pace::Load(_),
            ..
        })
    );
    report.offered = report.offered.filter(|_| run.ending.is_none());
    if let Some(ending) = run.damage().or(run.ending) {
        (report.outcome, report.problem, report.deadlock) =
            (ending.outcome, Some(ending.problem), ending.deadlock);
    } else if is_open_loop && run.statistics.is_saturated() {
        report.outcome = Outcome::Saturated;
    }
    run.workload.add_to(&mut report);
    report.follow = run.follower.and_then(Follower::journey);
    Ok(report)
}

struct Run<'a> {
    machine: &'a Machine,
    engine: &'a mut dyn Engine,
    observer: &'a mut dyn Observer,
    /// Requests, and then replies if there are any.
    classes: Vec<Ports>,
    links: Links,
    workload: Box<dyn Workload + 'a>,
    reply_words: Option<u32>,
    /// The answers to what arrived in the last cycle.
    replies: Vec<Message>,
    statistics: Statistics<'a>,
    watchdog: Watchdog<'a>,
    follower: Option<Follower<'a>>,
    cycle: u64,
    ending: Option<Ending>,
}

impl Run<'_> {
    fn until_drained(&mut self) -> Result<(), Error> {
        let progress_period = NODE_CYCLES_PER_PROGRESS
            .div_ceil(self.machine.network().nodes.into())
            .next_power_of_two();
        let mut stillness = Stillness::default();
        while self.ending.is_none() && !self.workload.is_over() {
            if self.statistics.undelivered() == 0 {
                let Some(due) = self.workload.next_due() else {
                    break;
                };
                if self.cycle - self.watchdog.quiet_since >= SETTLED_AFTER
                    && due > self.cycle + WORTH_A_JUMP
                    && stillness.holds(self.machine.design(), self.engine, self.cycle)
                {
                    self.engine.skip(due - 1 - self.cycle);
                    self.cycle = due - 1;
                }
                self.watchdog.fruitless_since = self.cycle;
            } else {
                let situation = || Situation {
                    undelivered: self.statistics.undelivered(),
                    next_due: self.workload.next_due(),
                    stopped_receiver: self.classes[0].receivers.stopped,
                };
                self.ending =
                    self.watchdog
                        .examine(self.engine, &self.links, situation, self.cycle);
            }
            if self.cycle & (progress_period - 1) == 0 {
                self.observer.progress(self.workload.progress(self.cycle));
            }
            self.step()?;
        }
        Ok(())
    }

    fn step(&mut self) -> Result<(), Error> {
        let cycle = self.cycle;
        let ending = (self.workload).act(cycle, self.engine, &mut self.classes, self.observer)?;
        self.ending = self.ending.take().or(ending);
        self.send()?;
        let received =
            (0..self.classes.len()).fold(false, |received, class| self.receive(class) | received);
        let busy_links = self.links.sample(self.engine, cycle);
        self.statistics
            .count_activity(cycle, self.classes[0].senders.held_up(), busy_links);
        if let Some(follower) = &mut self.follower {
            follower.observe(self.engine, &self.classes[0].ledger, cycle);
        }
        self.observer
            .observe(cycle, self.engine)
            .map_err(Error::Observer)?;
        self.engine.clock()?;
        self.cycle += 1;
        if received {
            self.watchdog.fruitless_since = self.cycle;
        }
        if received
            || busy_links > 0
            || self
                .classes
                .iter()
                .any(|class| class.senders.is_transferring())
        {
            self.watchdog.quiet_since = self.cycle;
        }
        Ok(())
    }

    fn send(&mut self) -> Result<(), Error> {
        let (
            cycle,
            Ports {
                senders, ledger, ..
            },
        ) = (self.cycle, &mut self.classes[0]);
        senders.advance(self.engine, ledger, cycle, |node| {
            self.workload.handed_over(node, cycle)
        });
        while let Some(message) = self.workload.create(cycle)? {
            self.statistics.count_sent(&message);
            self.follower
                .iter_mut()
                .for_each(|follower| follower.created(&message));
            if senders.push(message, self.engine, ledger, cycle) {
                self.workload.handed_over(message.source, cycle);
            }
        }
        if let Some(Ports {
            senders, ledger, ..
        }) = self.classes.get_mut(1)
        {
            senders.advance(self.engine, ledger, cycle, |node| {
                self.workload.reply_handed_over(node, cycle)
            });
            while let Some(reply) = self.workload.create_reply() {
                self.statistics.count_sent(&reply);
                self.replies.push(reply);
            }
            for reply in self.replies.drain(..) {
                if senders.push(reply, self.engine, ledger, cycle) {
                    self.workload.reply_handed_over(reply.source, cycle);
                }
            }
        }
        Ok(())
    }

    /// Takes the words on offer, and tells whether a receiver that has not stopped saw one.
    fn receive(&mut self, class: usize) -> bool {
        let (
            cycle,
            Ports {
                receivers, ledger, ..
            },
        ) = (self.cycle, &mut self.classes[class]);
        receivers.take(self.engine, cycle);
        for &beat in &receivers.beats {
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
            self.statistics.count_packet(cycle, &arrival);
            let Some((delivery, verdict)) = arrival.whole else {
                continue;
            };
            self.statistics.count_message(&delivery, verdict);
            self.observer.delivered(&delivery);
            self.follower
                .iter_mut()
                .for_each(|follower| follower.delivered(&delivery));
            if !delivery.is_reply {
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
                    self.replies.push(reply);
                }
            }
        }
        receivers.is_lingering || !receivers.beats.is_empty()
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
