//! Runs the managers and subordinates until every transaction is done, and reports on them.

use super::channel::{Pins, Port};
use super::manager::{Manager, Totals};
use super::scoreboard::Scoreboard;
use super::subordinate::Subordinate;
use super::transactions::Transactions;
use crate::draw::stream;
use crate::{
    Beat, Controls, Driver, Ending, Error, Figure, Outcome, Profile, Report, Running, Setup,
    Source, Workload,
};
use ocube_engine::Engine;
use rand_pcg::Pcg64Mcg;

const LATENCIES: [Figure; 2] = [
    Figure::new("axi_read_cycles", "Read latency", "cycles"),
    Figure::new("axi_write_cycles", "Write latency", "cycles"),
];
const THROUGHPUTS: [Figure; 2] = [
    Figure::new("axi_read_beats", "Read throughput", "beats/cycle/manager"),
    Figure::new("axi_write_beats", "Write throughput", "beats/cycle/manager"),
];
const LONGEST: Figure = Figure::new("axi_longest_cycles", "Longest transaction", "cycles");
const DONE: Figure = Figure::new("axi_transactions", "Transactions", "");
const REFUSED: Figure = Figure::new("axi_refused", "Refused by a bridge", "");

pub const FIGURES: &[Figure] = &[
    DONE,
    REFUSED,
    LATENCIES[0],
    LATENCIES[1],
    LONGEST,
    THROUGHPUTS[0],
    THROUGHPUTS[1],
];

/// Beyond the network's own delays, no bridge that works is silent for this long.
const STUCK_AFTER: u64 = 1 << 14;

struct Node {
    manager: Option<Manager>,
    subordinate: Subordinate,
    random: Pcg64Mcg,
}

struct Host<'a> {
    traffic: &'a Transactions,
    managers: Port,
    subordinates: Port,
    nodes: Vec<Node>,
    scoreboard: Scoreboard,
    totals: Totals,
    manager_count: u64,
    timeout: u64,
    /// The last cycle in which anything passed an AXI4 port or left the network.
    moved: u64,
    cycle: u64,
}

impl Workload for Transactions {
    fn profile(&self) -> Profile {
        Profile {
            has_seed: true,
            ..Profile::default()
        }
    }

    fn start<'a>(&'a self, Setup { machine, seed, .. }: Setup<'a>) -> Result<Running<'a>, Error> {
        let count = machine.network().nodes;
        let managers = self.axi.managers(count);
        let node = |node| Node {
            manager: managers.binary_search(&node).is_ok().then(Manager::default),
            subordinate: Subordinate::default(),
            random: stream(node, seed),
        };
        let hops = u64::from(machine.graph().diameter()) + 8;
        let hop_cycles =
            machine.network().frame_cycles() + machine.plan().fabric().longest_link_delay();
        Ok(Running::Driver(Box::new(Host {
            traffic: self,
            managers: Port::find(machine, "s")?,
            subordinates: Port::find(machine, "m")?,
            nodes: (0..count).map(node).collect(),
            scoreboard: Scoreboard::new(&self.axi, count),
            totals: Totals::default(),
            manager_count: managers.len() as u64,
            timeout: STUCK_AFTER + 16 * hops * u64::from(hop_cycles),
            moved: 0,
            cycle: 0,
        })))
    }
}

impl Host<'_> {
    fn transactions(&self) -> u64 {
        self.manager_count * u64::from(self.traffic.count)
    }

    /// The error is a breach of AXI4 or a wrong value.
    fn step(&mut self, engine: &mut dyn Engine) -> Result<(), String> {
        let (scoreboard, cycle, mut has_moved) = (&mut self.scoreboard, self.cycle, false);
        for (node, it) in (0..).zip(&mut self.nodes) {
            let pins = &mut Pins {
                engine,
                node,
                random: &mut it.random,
                stalls: self.traffic.stalls,
                has_moved: &mut has_moved,
            };
            // Neither end may act on what passes at the coming edge.
            it.subordinate.answer(&self.subordinates, pins, scoreboard);
            it.subordinate
                .listen(&self.subordinates, pins, scoreboard)?;
            if let Some(manager) = &mut it.manager {
                manager.begin(self.traffic, pins, scoreboard);
                manager.ask(&self.managers, pins, scoreboard, cycle);
                manager.listen(&self.managers, pins, scoreboard, (&mut self.totals, cycle))?;
            }
        }
        if has_moved {
            self.moved = cycle;
        }
        Ok(())
    }
}

impl Source for Host<'_> {
    fn next_due(&self) -> Option<u64> {
        (self.totals.transactions() < self.transactions()).then_some(self.cycle)
    }

    fn progress(&self, _cycle: u64) -> f64 {
        self.totals.transactions() as f64 / self.transactions() as f64
    }

    fn add_to(&self, report: &mut Report) {
        let mut put = |figure: Figure, value| report.figures.insert(figure.key.into(), value);
        put(DONE, self.totals.transactions() as f64);
        put(REFUSED, self.totals.refused as f64);
        let manager_cycles = (self.manager_count * (self.cycle + 1)) as f64;
        for (direction, tally) in self.totals.served.iter().enumerate() {
            put(THROUGHPUTS[direction], tally.beats as f64 / manager_cycles);
            if tally.transactions > 0 {
                put(
                    LATENCIES[direction],
                    tally.latency as f64 / tally.transactions as f64,
                );
                put(LONGEST, self.totals.longest_latency as f64);
            }
        }
    }
}

impl Driver for Host<'_> {
    fn act(&mut self, controls: Controls) -> Result<Option<Ending>, Error> {
        self.cycle = controls.cycle;
        if let Err(problem) = self.step(controls.engine) {
            let problem = format!("in cycle {}, {problem}", self.cycle);
            return Ok(Some(Ending::new(Outcome::Fault, problem)));
        }
        Ok((self.cycle - self.moved > self.timeout).then(|| {
            let oldest = self
                .scoreboard
                .oldest()
                .map(|it| format!(", and {} is waiting", it.burst.describe()));
            let problem = format!(
                "no AXI4 port has moved since cycle {}{}",
                self.moved,
                oldest.unwrap_or_default()
            );
            Ending::new(Outcome::Deadlock, problem)
        }))
    }

    fn heard(&mut self, _class: usize, _beat: Beat, cycle: u64) {
        self.moved = self.moved.max(cycle);
    }
}
