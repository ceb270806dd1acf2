//! The loop that clocks a machine under its traffic.

use crate::ledger::{Beat, Ledger};
use crate::node_set::NodeSet;
use crate::senders::Senders;
use crate::statistics::Statistics;
use crate::workload::{self, Workload};
use crate::{Error, Experiment, Observer, Outcome, Report};
use ocube_engine::{Engine, Stillness};
use ocube_hw::{Machine, Routing, StreamPort};
use ocube_netlist::SignalId;

/// A healthy network that holds a packet shows it on a link or a port well within this many
/// cycles: the longest silence is a packet's 130 words crossing a switch a few times.
const STUCK_AFTER: u64 = 1024;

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
    let (network, port) = (machine.network(), machine.stream_port());
    let workload = workload::start(experiment, machine.cube())?;
    (0..network.nodes).for_each(|node| engine.drive(port.m_ready, node, 1));
    let mut run = Run {
        machine,
        engine,
        observer,
        port,
        links: machine.link_activity(),
        senders: Senders::new(port, network.nodes),
        ledger: Ledger::new(network),
        statistics: Statistics::new(machine, workload.window()),
        workload,
        sampled: NodeSet::empty(network.nodes),
        cycle: 0,
        quiet_since: 0,
        problem: None,
    };
    run.until_drained()?;
    let mut report = run
        .statistics
        .report(run.cycle, experiment.clock_hz, run.ledger.digest());
    if let Some((outcome, problem)) = run.damage().or(run.problem) {
        (report.outcome, report.problem) = (outcome, Some(problem));
    }
    Ok(report)
}

type Problem = (Outcome, String);

struct Run<'a> {
    machine: &'a Machine,
    engine: &'a mut dyn Engine,
    observer: &'a mut dyn Observer,
    port: StreamPort,
    links: Vec<SignalId>,
    workload: Box<dyn Workload>,
    senders: Senders,
    ledger: Ledger,
    statistics: Statistics,
    sampled: NodeSet,
    cycle: u64,
    /// The first of the latest cycles in which no link or port was active.
    quiet_since: u64,
    problem: Option<Problem>,
}

impl Run<'_> {
    fn until_drained(&mut self) -> Result<(), Error> {
        let progress_period = NODE_CYCLES_PER_PROGRESS
            .div_ceil(self.machine.network().nodes.into())
            .next_power_of_two();
        let mut stillness = Stillness::default();
        while self.problem.is_none() {
            let (quiet, empty) = (
                self.cycle - self.quiet_since,
                self.statistics.undelivered() == 0,
            );
            match self.workload.next_due() {
                None if empty => break,
                Some(due)
                    if empty
                        && quiet >= SETTLED_AFTER
                        && due > self.cycle + WORTH_A_JUMP
                        && stillness.holds(self.machine.design(), self.engine, self.cycle) =>
                {
                    self.engine.skip(due - 1 - self.cycle);
                    self.cycle = due - 1;
                }
                _ if empty || quiet < STUCK_AFTER => {}
                _ if stillness.holds(self.machine.design(), self.engine, self.cycle) => {
                    self.problem = Some(self.frozen())
                }
                _ if quiet > 2 * STUCK_AFTER => {
                    self.problem = Some((
                        Outcome::Fault,
                        format!(
                            "no packet has moved since cycle {}, yet state keeps changing",
                            self.quiet_since
                        ),
                    ));
                }
                _ => {}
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
        self.senders
            .advance(self.engine, &mut self.ledger, self.workload.as_mut(), cycle);
        while let Some(message) = self.workload.create(cycle)? {
            self.statistics.messages.sent += 1;
            self.senders
                .push(message, self.engine, &mut self.ledger, cycle);
        }
        let received = self.receive();
        let busy_links = self
            .links
            .iter()
            .map(|&link| self.sampled.sample(self.engine, link).len())
            .sum();
        self.statistics
            .count_activity(cycle, self.senders.waiting(), busy_links);
        self.observer
            .observe(cycle, self.engine)
            .map_err(Error::Observer)?;
        self.engine.clock()?;
        self.cycle += 1;
        if received || busy_links > 0 || self.senders.is_transferring() {
            self.quiet_since = self.cycle;
        }
        Ok(())
    }

    /// Takes every word on offer, and tells whether there was one.
    fn receive(&mut self) -> bool {
        let mut received = false;
        for node in self.sampled.sample(self.engine, self.port.m_valid).iter() {
            received = true;
            let read = |signal| self.engine.read(signal, node);
            let port = &self.port;
            let beat = Beat {
                node,
                source: read(port.m_source),
                user: read(port.m_user),
                data: read(port.m_data),
                last: read(port.m_last) == 1,
            };
            match self.ledger.receive(beat, self.cycle) {
                Ok(None) => {}
                Ok(Some(arrival)) => {
                    self.statistics.count_packet(self.cycle, &arrival);
                    if let Some((delivery, verdict)) = arrival.whole {
                        self.statistics.count_message(&delivery, verdict);
                        self.workload.delivered(delivery.id, self.cycle);
                        self.observer.delivered(&delivery);
                    }
                }
                Err(stray) => self.problem = Some((Outcome::Fault, stray)),
            }
        }
        received
    }

    /// Explains a machine that has undelivered messages and will never change again.
    fn frozen(&self) -> Problem {
        let (engine, messages, since) = (
            &*self.engine,
            self.statistics.undelivered(),
            self.quiet_since,
        );
        let held = self.machine.queues().into_iter().flat_map(|queue| {
            (0..self.machine.network().nodes).map(move |node| {
                queue
                    .state(
                        |signal| engine.read(signal, node),
                        |ram, address| engine.read_ram(ram, node, address),
                    )
                    .packets
            })
        });
        match held.fold((0, 0), |(packets, queues), held| {
            (packets + held, queues + u32::from(held > 0))
        }) {
            (0, _) => (
                Outcome::Fault,
                format!("every queue is empty, but {messages} messages have not arrived"),
            ),
            (packets, queues) => (
                Outcome::Deadlock,
                format!(
                    "nothing has moved since cycle {since}: {packets} packets of {messages} messages are stuck in {queues} queues"
                ),
            ),
        }
    }

    fn damage(&self) -> Option<Problem> {
        let promises_order = self.machine.network().routing == Routing::Ordered;
        match (self.statistics.messages.corrupt, self.statistics.overtaken) {
            (corrupt @ 1.., _) => Some((
                Outcome::Fault,
                format!("{corrupt} messages arrived corrupt"),
            )),
            (_, overtaken @ 1..) if promises_order => Some((
                Outcome::Fault,
                format!("{overtaken} messages arrived out of order under ordered routing"),
            )),
            _ => None,
        }
    }
}
