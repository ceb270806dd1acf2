//! The figures that both nodes report, and the sums of the hardware's counters.

use ocube_engine::Engine;
use ocube_hw::{Error, Machine};
use ocube_netlist::SignalId;
use ocube_sim::{Figure, Report};

pub const REQUESTS: Figure = Figure::new("memory_requests", "Memory requests", "");
pub const DEFERRED_READS: Figure = Figure::new("deferred_reads", "Deferred reads", "");
pub const MOST_DEFERRED: Figure = Figure::new("most_deferred", "Deferred, node peak", "");
pub const FRAMES_TAKEN: Figure = Figure::new("frames_taken", "Frames taken", "");
pub const MOST_FRAMES: Figure = Figure::new("most_frames", "Frames, node peak", "");
pub const FRAMES_LEFT: Figure = Figure::new("frames_left", "Frames never freed", "");

/// No counter wraps within so many cycles.
const PERIOD: u64 = 1 << 14;

/// A figure that is not a number, such as the mean of nothing, is left out.
pub fn add(report: &mut Report, figures: impl IntoIterator<Item = (Figure, f64)>) {
    let numbers = figures.into_iter().filter(|it| it.1.is_finite());
    (report.figures).extend(numbers.map(|(figure, value)| (figure.key.into(), value)));
}

/// These listings end the problem, or else are warnings.
pub fn add_undone(report: &mut Report, listings: &[String]) {
    for listing in listings {
        match &mut report.problem {
            Some(problem) => *problem += &format!("\n  {listing}"),
            None => report
                .warnings
                .push(format!("the program has ended, but {listing}")),
        }
    }
}

/// Sums outputs that wrap, over all nodes and the whole run.
pub struct Tally {
    counters: Vec<Counter>,
    due: u64,
}

struct Counter {
    name: &'static str,
    output: SignalId,
    mask: u32,
    /// By node, at the last sample.
    seen: Vec<u32>,
    total: u64,
}

impl Tally {
    /// Each of `names` is that of an output, after `count_`.
    pub fn new(machine: &Machine, kind: &str, names: &[&'static str]) -> Result<Self, Error> {
        let counter = |&name| {
            let output = machine.probe(kind, &format!("count_{name}"))?;
            Ok(Counter {
                name,
                output,
                mask: ((1_u64 << machine.design().width(output)) - 1) as u32,
                seen: vec![0; machine.network().nodes as usize],
                total: 0,
            })
        };
        let counters = names.iter().map(counter).collect::<Result<_, Error>>()?;
        Ok(Self {
            counters,
            due: PERIOD,
        })
    }

    /// The last cycle in which [`Self::keep_up`] may be called next.
    pub fn due(&self) -> u64 {
        self.due
    }

    pub fn keep_up(&mut self, engine: &dyn Engine, cycle: u64) {
        if cycle >= self.due {
            self.due = cycle + PERIOD;
            self.sample(engine);
        }
    }

    pub fn sample(&mut self, engine: &dyn Engine) {
        for counter in &mut self.counters {
            for (node, seen) in (0..).zip(&mut counter.seen) {
                let before = std::mem::replace(seen, engine.read(counter.output, node));
                counter.total += u64::from(seen.wrapping_sub(before) & counter.mask);
            }
        }
    }

    pub fn total(&self, name: &str) -> f64 {
        let counter = self.counters.iter().find(|it| it.name == name);
        counter.expect("it was named").total as f64
    }
}

/// A signal of every node.
#[derive(Clone, Copy)]
pub struct Gauge {
    pub signal: SignalId,
    nodes: u32,
}

impl Gauge {
    pub fn new(machine: &Machine, kind: &str, path: &str) -> Result<Self, Error> {
        let (signal, nodes) = (machine.probe(kind, path)?, machine.network().nodes);
        Ok(Self { signal, nodes })
    }

    pub fn of(self, engine: &dyn Engine, node: u32) -> u32 {
        engine.read(self.signal, node)
    }

    pub fn most(self, engine: &dyn Engine) -> f64 {
        (0..self.nodes)
            .map(|node| self.of(engine, node))
            .fold(0, u32::max)
            .into()
    }

    pub fn sum(self, engine: &dyn Engine) -> f64 {
        (0..self.nodes)
            .map(|node| f64::from(self.of(engine, node)))
            .sum()
    }
}

/// A one-bit output of every node, which is cheap to read in every cycle.
pub struct Flag {
    pub output: SignalId,
    bits: Vec<u64>,
}

impl Flag {
    pub fn new(machine: &Machine, kind: &str, output: &str) -> Result<Self, Error> {
        let bits = vec![0; machine.network().nodes.div_ceil(u64::BITS) as usize];
        Ok(Self {
            output: machine.probe(kind, output)?,
            bits,
        })
    }

    /// The lowest node in which it is high.
    pub fn first(&mut self, engine: &dyn Engine) -> Option<u32> {
        engine.read_all(self.output, &mut self.bits);
        let (index, word) = (0..).zip(&self.bits).find(|it| *it.1 != 0)?;
        Some(index * u64::BITS + word.trailing_zeros())
    }
}
