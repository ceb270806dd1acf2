//! Counts the bus's transactions and their cycles from its wires, by type and by address.

use crate::assembly::{CORE, HUB};
use crate::bus::Command;
use crate::figures::{self, TrafficFigures};
use crate::shape::Shape;
use ocube_engine::Engine;
use ocube_hw::{Error, Machine};
use ocube_netlist::SignalId;
use ocube_sim::{Monitor, ProgramView, Report, Standing};
use std::ops::Range;

/// No counter of a core wraps within so many cycles.
const PERIOD: u64 = 1 << 15;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Transaction {
    SwapIn,
    SwapOut,
    Transfer,
    Invalidation,
    Claim,
    InstructionMiss,
    Dma,
    Device,
}

const OF_DATA: [Transaction; 5] = {
    use Transaction::*;
    [SwapIn, SwapOut, Transfer, Invalidation, Claim]
};

/// By type of transaction.
#[derive(Default)]
struct Tally {
    counts: [u64; 8],
    cycles: [u64; 8],
}

impl Tally {
    fn add(&mut self, transaction: Transaction, cycles: u32) {
        self.counts[transaction as usize] += 1;
        self.cycles[transaction as usize] += u64::from(cycles);
    }

    fn count(&self, transaction: Transaction) -> u64 {
        self.counts[transaction as usize]
    }

    fn add_to(&self, report: &mut Report, figures: &TrafficFigures) {
        let cycles = |transaction| self.cycles[transaction as usize];
        let counts = [
            (figures.swap_ins, self.count(Transaction::SwapIn)),
            (figures.swap_outs, self.count(Transaction::SwapOut)),
            (figures.transfers, self.count(Transaction::Transfer)),
            (figures.invalidations, self.count(Transaction::Invalidation)),
            (figures.cycles, OF_DATA.map(cycles).iter().sum()),
            (figures.swap_out_cycles, cycles(Transaction::SwapOut)),
            (figures.transfer_cycles, cycles(Transaction::Transfer)),
        ];
        figures::add(report, counts);
    }
}

/// Sums an output of every core that wraps.
struct Counter {
    output: SignalId,
    /// By core, at the last sample.
    seen: Vec<u16>,
    total: u64,
}

impl Counter {
    fn sample(&mut self, engine: &dyn Engine) {
        for (core, seen) in (0..).zip(&mut self.seen) {
            let count = engine.read(self.output, core) as u16;
            self.total += u64::from(count.wrapping_sub(std::mem::replace(seen, count)));
        }
    }
}

pub struct BusMonitor {
    is_done: SignalId,
    command: SignalId,
    address: SignalId,
    is_shared: SignalId,
    grant: SignalId,
    length: SignalId,

    nodes: u32,
    classes: u32,
    block_bytes: u32,
    /// A bit for each node.
    done: Vec<u64>,
    all: Tally,
    /// Of the blocks that reach into these bytes.
    range: Option<(Range<u32>, Tally)>,
    accesses: Counter,
    stalls: Counter,
    due: u64,
}

impl BusMonitor {
    pub fn new(machine: &Machine, shape: Shape, range: Option<Range<u32>>) -> Result<Self, Error> {
        let (nodes, hub) = (machine.network().nodes, |path| machine.probe(HUB, path));
        let counter = |path| {
            let seen = vec![0; (nodes * shape.cores) as usize];
            (machine.probe(CORE, path)).map(|output| Counter {
                output,
                seen,
                total: 0,
            })
        };
        Ok(Self {
            is_done: hub("bus_is_done")?,
            command: hub("bus_command")?,
            address: hub("bus_address")?,
            is_shared: hub("bus_is_shared")?,
            grant: hub("grant")?,
            length: hub("length")?,

            nodes,
            classes: machine.network().classes,
            block_bytes: 4 * shape.block_words,
            done: vec![0; nodes.div_ceil(64) as usize],
            all: Tally::default(),
            range: range.map(|it| (it, Tally::default())),
            accesses: counter("accesses")?,
            stalls: counter("stalls")?,
            due: PERIOD,
        })
    }

    fn note_transaction(&mut self, engine: &dyn Engine, node: u32) {
        let read = |signal| engine.read(signal, node);
        let transaction = match Command::ALL[read(self.command) as usize - 1] {
            Command::Read | Command::ReadExclusive if read(self.is_shared) == 1 => {
                Transaction::Transfer
            }
            Command::Read | Command::ReadExclusive => Transaction::SwapIn,
            Command::Invalidate => Transaction::Invalidation,
            Command::Claim => Transaction::Claim,
            Command::WriteBack => Transaction::SwapOut,
            Command::Peek if read(self.grant) >> self.classes != 0 => Transaction::InstructionMiss,
            Command::Peek | Command::Inject => Transaction::Dma,
            Command::Device => Transaction::Device,
        };
        let cycles = read(self.length);
        self.all.add(transaction, cycles);
        if let Some((range, tally)) = &mut self.range {
            let start = 4 * read(self.address) / self.block_bytes * self.block_bytes;
            if start < range.end && range.start < start + self.block_bytes {
                tally.add(transaction, cycles);
            }
        }
    }

    fn sample_counters(&mut self, engine: &dyn Engine) {
        self.accesses.sample(engine);
        self.stalls.sample(engine);
    }
}

impl Monitor for BusMonitor {
    fn watch(&mut self, engine: &dyn Engine, cycle: u64) -> Standing {
        engine.read_all(self.is_done, &mut self.done);
        for word in 0..self.done.len() {
            while self.done[word] != 0 {
                self.note_transaction(engine, 64 * word as u32 + self.done[word].trailing_zeros());
                self.done[word] &= self.done[word] - 1;
            }
        }
        if cycle >= self.due {
            self.sample_counters(engine);
            self.due = cycle + PERIOD;
        }
        Standing::Idle
    }

    fn wakers(&self) -> Vec<SignalId> {
        vec![self.is_done]
    }

    fn idle_until(&self) -> u64 {
        self.due
    }

    fn conclude(&mut self, program: &ProgramView) {
        self.sample_counters(program.engine());
    }

    fn add_to(&self, report: &mut Report) {
        let count = |transaction| self.all.count(transaction);
        // An access that misses ends with one transaction, and a swap-out may come before that.
        let misses = OF_DATA.map(count).iter().sum::<u64>() - count(Transaction::SwapOut);
        let counts = [
            (figures::ACCESSES, self.accesses.total),
            (figures::STALLS, self.stalls.total),
            (figures::HITS, self.accesses.total.saturating_sub(misses)),
            (figures::CLAIMS, count(Transaction::Claim)),
            (
                figures::INSTRUCTION_MISSES,
                count(Transaction::InstructionMiss),
            ),
            (figures::DMA_TRANSACTIONS, count(Transaction::Dma)),
        ];
        figures::add(report, counts);
        self.all.add_to(report, &figures::OF_MEMORY);
        if let Some((_, tally)) = &self.range {
            tally.add_to(report, &figures::OF_RANGE);
        }
        let [busy, all] = [
            self.all.cycles.iter().sum(),
            report.cycles.max(1) * u64::from(self.nodes),
        ];
        (report.figures).insert(
            figures::BUS_UTILISATION.key.into(),
            busy as f64 / all as f64,
        );
    }
}
