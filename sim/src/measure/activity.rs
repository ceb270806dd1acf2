//! Records where and when a machine was busy: each link's load, its queues, and the collector.

use crate::measure::links::Links;
use crate::state::EngineState;
use ocube_engine::Engine;
use ocube_hw::{CollectorWires, Machine, Place, Role};
use ocube_netlist::SignalId;
use std::collections::BTreeMap;
use std::ops::Range;

/// On reaching this many samples, every other one is dropped and the period doubles.
const MOST_SAMPLES: usize = 512;
const FIRST_PERIOD: u64 = 16;
const MOST_PHASES: usize = 2000;

pub struct Activity<'a> {
    machine: &'a Machine,
    links: Links,
    /// The measured cycles.
    pub window: Range<u64>,
    /// For each watched wire and instance.
    carried: Vec<Vec<Carried>>,
    busy_link_cycles: u64,
    /// Each output queue's count of its contents, with the instances that have the link.
    queues: Vec<(SignalId, Vec<u32>)>,
    period: u64,
    samples: Vec<Sample>,
    collector: Option<CollectorWires>,
    commands: (bool, bool),
    phases: Vec<(u64, Phase)>,
    cycles: u64,
}

#[derive(Clone, Copy, Default)]
struct Carried {
    cycles: u64,
    in_window: u64,
}

/// One direction of a link.
pub struct LinkLoad {
    pub from: u32,
    pub to: u32,
    /// The cycles in which it carried data, and the packets that those make, over the whole run.
    pub busy_cycles: u64,
    pub packets: Option<u64>,
    /// Of the measured window.
    pub busy_share: f64,
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub cycle: u64,
    /// Up to this cycle, over all links.
    pub busy_link_cycles: u64,
    /// The mean and the most that an output queue holds, or a buffer of flits. `None` if routers have none.
    pub queued: Option<(f64, u32)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Pause,
    /// Each poll begins one.
    Mark,
    Sweep,
}

impl<'a> Activity<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        let (links, graph) = (Links::new(machine), machine.graph());
        let count = |kind| machine.design().kind(kind).count;
        let buffers = machine.probes().buffers.iter().flat_map(|it| it.all());
        let queues = buffers.filter_map(|queue| {
            let Role::Output(channel) = queue.role else {
                return None;
            };
            let has_link = |&it: &u32| {
                graph
                    .far_end(machine.plan().fabric().router(queue.kind, it), channel.link)
                    .is_some()
            };
            Some((
                queue.occupancy?,
                (0..count(queue.kind)).filter(has_link).collect(),
            ))
        });
        let wires = links.watched.iter().map(|it| it.wire.valid.kind);
        Self {
            machine,
            carried: wires
                .map(|kind| vec![Carried::default(); count(kind) as usize])
                .collect(),
            links,
            window: 0..u64::MAX,
            busy_link_cycles: 0,
            queues: queues.collect(),
            period: FIRST_PERIOD,
            samples: Vec::new(),
            collector: machine.collector_wires(),
            commands: (false, false),
            phases: Vec::new(),
            cycles: 0,
        }
    }

    /// It must see every cycle in which a link is active.
    pub fn observe(&mut self, cycle: u64, engine: &dyn Engine) {
        self.cycles = cycle + 1;
        // A jump changes nothing that is sampled, so the samples are the same with and without it.
        while self.next_sample() <= cycle {
            self.sample(self.next_sample(), engine);
        }
        self.links.sample(engine);
        self.busy_link_cycles += self.links.tally(cycle, |wire, instance, burst| {
            self.carried[wire][instance as usize].add(burst, &self.window);
        });
        self.busy_link_cycles += self.links.serialising();
        if let Some(wires) = self.collector.filter(|_| self.phases.len() < MOST_PHASES) {
            let now = (
                engine.read(wires.poll, 0) == 1,
                engine.read(wires.sweep, 0) == 1,
            );
            let began = match (std::mem::replace(&mut self.commands, now), now) {
                ((false, _), (true, _)) => Some(Phase::Mark),
                ((_, false), (_, true)) => Some(Phase::Sweep),
                ((_, true), (_, false)) => Some(Phase::Pause),
                _ => self.phases.is_empty().then_some(Phase::Pause),
            };
            self.phases.extend(began.map(|phase| (cycle, phase)));
        }
    }

    fn next_sample(&self) -> u64 {
        (self.samples.last()).map_or(0, |last| last.cycle + self.period)
    }

    fn sample(&mut self, cycle: u64, engine: &dyn Engine) {
        if self.samples.len() == MOST_SAMPLES {
            self.samples = self.samples.iter().copied().step_by(2).collect();
            self.period *= 2;
        }
        let (mut total, mut fullest, mut queues, mut values) = (0, 0, 0, Vec::new());
        for (occupancy, instances) in &self.queues {
            values.resize(instances.len(), 0);
            engine.read_each(*occupancy, instances, &mut values);
            total += values.iter().copied().map(u64::from).sum::<u64>();
            fullest = values.iter().copied().fold(fullest, u32::max);
            queues += values.len();
        }
        for flits in self.input_occupancies(engine) {
            (total, fullest, queues) = (total + u64::from(flits), fullest.max(flits), queues + 1);
        }
        self.samples.push(Sample {
            cycle,
            busy_link_cycles: self.busy_link_cycles,
            queued: (queues > 0).then(|| (total as f64 / queues as f64, fullest)),
        });
    }

    /// What each input buffer holds, where routers queue flits there.
    fn input_occupancies(&self, engine: &dyn Engine) -> Vec<u32> {
        let (plan, mut all) = (self.machine.plan(), Vec::new());
        let Some(probes) = self
            .machine
            .probes()
            .buffers
            .as_ref()
            .filter(|_| plan.contract().carries_flits)
        else {
            return all;
        };
        for (buffer, probe) in probes.all().into_iter().enumerate() {
            let Role::Input(channel) = probe.role else {
                continue;
            };
            let routers = plan.graph().nodes()..plan.graph().routers();
            let routers = routers.filter(|&it| plan.graph().far_end(it, channel.link).is_some());
            all.extend(routers.map(|router| {
                probes
                    .contents(&EngineState(engine), Place { router, buffer })
                    .packets
            }));
        }
        all
    }

    pub fn cycles(&self) -> u64 {
        self.cycles
    }

    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// When each began, as node 0 heard of it, and the cycle up to which that is known.
    pub fn phases(&self) -> (&[(u64, Phase)], u64) {
        let cut = self.phases.get(MOST_PHASES - 1);
        (&self.phases, cut.map_or(self.cycles, |last| last.0))
    }

    /// Every link, in order of its router and number.
    pub fn link_loads(&self) -> Vec<LinkLoad> {
        let (graph, contract) = (self.machine.graph(), self.machine.plan().contract());
        let mut totals = BTreeMap::<(u32, u32), Carried>::new();
        for (watched, carried) in self.links.watched.iter().zip(&self.carried) {
            for (instance, carried) in (0..).zip(carried) {
                let router = self
                    .machine
                    .plan()
                    .fabric()
                    .router(watched.wire.valid.kind, instance);
                let total = totals
                    .entry((router, watched.wire.channel.link))
                    .or_default();
                total.cycles += carried.cycles;
                total.in_window += carried.in_window;
                if let Some(since) = watched.sending_since(instance) {
                    total.add(since..self.cycles, &self.window);
                }
            }
        }
        let measured = self
            .window
            .end
            .min(self.cycles)
            .saturating_sub(self.window.start);
        let has_packets = contract.packet_words.is_some();
        let load = |((from, link), total): ((u32, u32), Carried)| {
            let slowness = u64::from(self.machine.link_slowness(from, link));
            Some(LinkLoad {
                from,
                to: graph.far_end(from, link)?.router,
                busy_cycles: total.cycles * slowness,
                packets: has_packets
                    .then(|| total.cycles * slowness / u64::from(contract.unit_cycles())),
                busy_share: (total.in_window * slowness) as f64 / measured.max(1) as f64,
            })
        };
        totals.into_iter().filter_map(load).collect()
    }
}

impl Carried {
    fn add(&mut self, burst: Range<u64>, window: &Range<u64>) {
        self.cycles += burst.end - burst.start;
        self.in_window += (burst.end.min(window.end)).saturating_sub(burst.start.max(window.start));
    }
}
