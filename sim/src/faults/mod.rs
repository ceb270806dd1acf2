//! The host's side of faults: it injects them, plays the manager, and counts what they cost.

pub(crate) mod bench;
mod manager;
mod noise;

use crate::link_monitor::{Crossing, LinkMonitor};
use crate::{Ending, Error, FaultFigures, Outcome};
use manager::Manager;
use noise::Noise;
use ocube_engine::Engine;
use ocube_hw::Machine;
use ocube_hw::survival::{Outages, Status};
use ocube_netlist::SignalId;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

pub(crate) struct FaultHost {
    machine: Machine,
    noise: Option<Noise>,
    /// The cuts that are still to come, the next last: a cycle, and an end.
    cuts: Vec<(u64, u32)>,
    manager: Option<Manager>,
    /// Watches the spare channels, once some node cannot be reached.
    drops: Option<LinkMonitor>,
    /// Those of the dead links, before the run began.
    earlier_bad_cells: u64,

    is_fatal: bool,
    pub unreachable: u64,
    pub lost: u64,
}

/// The cuts of a machine in order of time, each with the instance of its link end.
fn cuts(machine: &Machine) -> Vec<(u64, u32)> {
    let attachments = machine
        .probes()
        .link_ends
        .iter()
        .flat_map(|it| &it.attachments);
    let ends: FxHashMap<_, _> = attachments
        .map(|it| (it.port().router, it.port().link))
        .zip(0..)
        .collect();
    let cuts = machine.plan().outages().cuts.iter();
    cuts.map(|(at, end)| (*at, ends[&(end.router, end.link)]))
        .collect()
}

impl FaultHost {
    /// `None` if the machine has neither faults nor spares.
    pub fn of(machine: &Machine) -> Option<Self> {
        let has_deaths = !machine.plan().outages().dead_nodes.is_empty();
        (machine.plan().fabric().protection().needs_host() || has_deaths).then(|| Self {
            machine: machine.clone(),
            noise: Noise::of(machine),
            cuts: cuts(machine).into_iter().rev().collect(),
            manager: Manager::of(machine),
            drops: None,
            earlier_bad_cells: 0,

            is_fatal: false,
            unreachable: 0,
            lost: 0,
        })
    }

    /// Clocks the machine until the manager has opened the routers. The run's cycle 0 follows.
    pub fn boot(&mut self, engine: &mut dyn Engine) -> Result<Option<Ending>, Error> {
        self.cut(engine, 0);
        if let Some(manager) = &mut self.manager {
            let mut cycle = 0;
            while manager.is_opening() {
                if let Some(ending) = manager.act(engine, cycle) {
                    self.is_fatal = true;
                    return Ok(Some(ending));
                }
                engine.clock()?;
                cycle += 1;
            }
            manager.restart_clock();
        }
        self.earlier_bad_cells = self.counts(engine)[0];
        Ok(None)
    }

    /// The first cycle from `cycle` on in which [`Self::act`] has anything to do.
    pub fn next_due(&self, cycle: u64) -> u64 {
        let due = [
            self.noise.as_ref().map(Noise::next_due),
            self.cuts.last().map(|&(at, _)| at),
            self.manager.as_ref().map(Manager::next_due),
            self.drops.as_ref().map(|_| 0),
        ];
        due.into_iter()
            .flatten()
            .min()
            .unwrap_or(u64::MAX)
            .max(cycle)
    }

    /// Starts a cycle.
    pub fn act(&mut self, engine: &mut dyn Engine, cycle: u64) -> Option<Ending> {
        self.cut(engine, cycle);
        let uncorrected = self.noise.as_mut().and_then(|it| it.act(engine, cycle));
        let ending = uncorrected.or_else(|| self.manager.as_mut()?.act(engine, cycle));
        self.is_fatal |= ending.is_some();
        ending
    }

    fn cut(&mut self, engine: &mut dyn Engine, cycle: u64) {
        while let Some((_, end)) = self.cuts.pop_if(|(at, _)| *at <= cycle) {
            if let Some(Status::Cells {
                injected: Some([cut, ..]),
                ..
            }) = self.status()
            {
                engine.drive(cut, end, 1);
            }
        }
    }

    /// The packets that a dead link has finished taking in this cycle, only to drop them.
    pub fn dropped(&mut self, engine: &dyn Engine, cycle: u64) -> Vec<Crossing> {
        let mut dropped = Vec::new();
        if let Some(manager) = self.manager.as_ref().filter(|it| it.has_islands()) {
            let first_spare = self.machine.plan().virtual_channels();
            let watch =
                || LinkMonitor::of_channels(&self.machine, |it| it.virtual_channel >= first_spare);
            self.drops = self.drops.take().or_else(watch);
            if let Some(monitor) = &mut self.drops {
                monitor.observe(engine, cycle, |it| {
                    dropped.extend(manager.drops(it.router, it.channel).then_some(it))
                });
            }
        }
        dropped
    }

    pub fn outages(&self) -> &Outages {
        self.machine.plan().outages()
    }

    fn status(&self) -> Option<Status> {
        Some(self.machine.probes().link_ends.as_ref()?.status)
    }

    /// Bad cells, replays and corrections, over all ends.
    fn counts(&self, engine: &dyn Engine) -> [u64; 3] {
        let total = |counter: SignalId| {
            let ends = 0..self.machine.design().kind(counter.kind).count;
            ends.map(|end| u64::from(engine.read(counter, end))).sum()
        };
        match self.status() {
            Some(Status::Cells {
                injected: Some([_, bad_cells, replays]),
                ..
            }) => [total(bad_cells), total(replays), 0],
            Some(Status::Coded { corrected, .. }) => [0, 0, total(corrected)],
            _ => [0; 3],
        }
    }

    /// Of a run that ended in `cycle`.
    pub fn figures(&self, engine: &dyn Engine, cycle: u64) -> FaultFigures {
        let ([bad_cells, replays, corrected], plan) = (self.counts(engine), self.machine.plan());
        let down_links = self
            .manager
            .as_ref()
            .map_or(Vec::new(), |it| it.down_links(engine));
        let outages = plan.outages();
        let has_dead_router = |node| outages.is_router_dead(plan.fabric().router_of(node), cycle);
        let dead = outages
            .dead_nodes
            .keys()
            .filter(|&&it| outages.is_node_dead(it, cycle));
        let dead_nodes = dead.clone().filter(|&&it| has_dead_router(it)).count() as u64;
        FaultFigures {
            bit_errors: self.noise.as_ref().map_or(0, Noise::errors),
            bad_cells: bad_cells - self.earlier_bad_cells,
            replays,
            corrected,
            dead_links: down_links.len() as u64,
            down_links,
            dead_nodes,
            dead_processors: dead.count() as u64 - dead_nodes,
            unreachable: self.unreachable,
            lost: self.lost,
            unsent: 0,
            is_fatal: self.is_fatal,
        }
    }

    /// What the `figures` alone would not tell, of a run that ended in `cycle`.
    pub fn warnings(&self, figures: &FaultFigures, cycle: u64) -> Vec<String> {
        let outages = self.outages();
        let times =
            (outages.cuts.iter().map(|&(at, _)| at)).chain(outages.dead_nodes.values().copied());
        let missed = times.filter(|&at| at > cycle).min().map(|at| {
            format!("the run ended in cycle {cycle}, before the failure in cycle {at}; lengthen it, or make `at` earlier")
        });

        let cuts = cuts(&self.machine)
            .into_iter()
            .filter(|&(at, _)| at <= cycle);
        let cut = BTreeSet::from_iter(
            cuts.filter_map(|(_, end)| Some(self.manager.as_ref()?.routers(end))),
        );
        let down = BTreeSet::from_iter(figures.down_links.iter().copied());
        let unnoticed = cut.difference(&down).next().map(|[a, b]| {
            format!("the run ended before the link between {a} and {b} noticed its cut; lengthen it, or make `at` earlier")
        });
        let drowned = down.difference(&cut).count();
        let drowned = (drowned > 0 && !self.is_fatal)
            .then(|| format!("noise took down {drowned} of the links, and they stayed down"));

        let casualties = figures
            .casualties()
            .map(|it| format!("{it}; the delays leave them out"));
        [missed, unnoticed, drowned, casualties]
            .into_iter()
            .flatten()
            .collect()
    }

    /// Adds the likely cause to what has gone wrong on links that have no protection.
    pub fn explain(&self, ending: &mut Ending) {
        let errors = self.noise.as_ref().map_or(0, Noise::errors);
        if errors > 0 && matches!(self.status(), Some(Status::Unprotected)) {
            ending.outcome = Outcome::Fault;
            ending.problem += &format!(
                ", after {errors} bit errors on unprotected links; set `network.reliable`"
            );
        }
    }
}
