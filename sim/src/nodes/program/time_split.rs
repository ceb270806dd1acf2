//! Counts the cycles in which each core computes, waits and sleeps.

use super::cpus::Cpus;
use super::naming::Naming;
use crate::keys::NODES;
use crate::node_set::NodeSet;
use crate::{ProcessorTime, Report};
use ocube_config::Settings;
use ocube_config::text::{Grouped, table};
use ocube_engine::Engine;
use ocube_netlist::SignalId;

/// The time for which a one-bit output is high.
struct Stopwatch {
    output: SignalId,
    /// Now, and at the last sample.
    high: [NodeSet; 2],
    /// By node. It lacks the present cycle while the output is high.
    cycles: Vec<i64>,
}

impl Stopwatch {
    fn sample(&mut self, engine: &dyn Engine, cycle: u64) {
        self.high.swap(0, 1);
        let [now, before] = &mut self.high;
        if now.sample(engine, self.output).differs_from(before) {
            (now.without(before)).for_each(|node| self.cycles[node as usize] -= cycle as i64);
            (before.without(now)).for_each(|node| self.cycles[node as usize] += cycle as i64);
        }
    }

    fn total(&self, node: u32, end: u64) -> u64 {
        let open = if self.high[0].contains(node) { end } else { 0 };
        open.strict_add_signed(self.cycles[node as usize])
    }
}

pub(super) struct TimeSplit([Stopwatch; 2]);

impl TimeSplit {
    pub fn new(cpus: Cpus) -> Self {
        Self(["waiting", "sleeping"].map(|output| Stopwatch {
            output: cpus.signal(output),
            high: [(); 2].map(|()| NodeSet::empty(cpus.count)),
            cycles: vec![0; cpus.count as usize],
        }))
    }

    /// Call this in each cycle in which one of [`Self::wakers`] has changed.
    pub fn sample(&mut self, engine: &dyn Engine, cycle: u64) {
        self.0.iter_mut().for_each(|it| it.sample(engine, cycle));
    }

    pub fn wakers(&self) -> [SignalId; 2] {
        self.0.each_ref().map(|it| it.output)
    }

    pub fn add_to(&self, report: &mut Report) {
        let time = |node| {
            let [waiting_cycles, sleeping_cycles] =
                self.0.each_ref().map(|it| it.total(node, report.cycles));
            ProcessorTime {
                computing_cycles: report.cycles - waiting_cycles - sleeping_cycles,
                waiting_cycles,
                sleeping_cycles,
            }
        };
        report.processors = (0..self.0[0].cycles.len() as u32).map(time).collect();
    }
}

/// What the readable report says of it.
pub fn section(settings: &Settings, report: &Report) -> Vec<String> {
    const SHOWN: usize = 16;
    let naming = Naming {
        nodes: Some(settings.count(&NODES)).filter(|&it| (it as usize) < report.processors.len()),
    };
    let row = |(node, time): (usize, &ProcessorTime)| {
        let shares = [
            time.computing_cycles,
            time.waiting_cycles,
            time.sleeping_cycles,
        ]
        .map(|cycles| format!("{:>10.1}%", 100.0 * cycles as f64 / report.cycles as f64));
        format!("  {:<11}{}", naming.name(node as u32), shares.concat())
    };
    let more = report.processors.len().saturating_sub(SHOWN) as u64;
    let more = (more > 0).then(|| format!("  and {} more, which `--json` lists", Grouped(more)));
    let rows = report.processors.iter().take(SHOWN).enumerate().map(row);
    table(
        "Time           computing    waiting   sleeping".into(),
        rows.chain(more),
    )
}
