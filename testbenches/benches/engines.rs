//! Times engines on the same machine and traffic, over a window in which the load is steady.
//!
//! Arguments choose rows by name, as in `ecube-1024` or `ecube`. `--only=avx512,verilator` chooses
//! engines, and `--rounds=N` sets the rounds. `--activity` times nothing, and shows how steady the
//! window is.

use ocube_engine::{Engine, EngineKind, InstructionSet, Lanes};
use ocube_hw::{Collector, Machine, Network, NodeKind};
use ocube_netlist::{Design, Place, SignalId};
use ocube_sim::{Delivery, Error, Experiment, Length, Normal, Objects, Observer, Pattern, Traffic};
use ocube_testbenches::{network, scube, thesis_traffic};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::ops::Range;
use std::time::{Duration, Instant};

struct Row {
    preset: &'static str,
    nodes: u32,
    /// The cycles that are timed.
    window: Range<u64>,
    /// The engines take turns, and the fastest run of each counts.
    rounds: u32,
}

const fn row(preset: &'static str, nodes: u32, window: Range<u64>, rounds: u32) -> Row {
    Row {
        preset,
        nodes,
        window,
        rounds,
    }
}

/// From this size on, two threads are timed too. At this size, that is all.
const THREADED: u32 = 4096;

/// The thesis's traffic settles within 2,000 cycles, and the firmware boots in 60,000.
const ROWS: &[Row] = &[
    row("ecube", 64, 5000..80_000, 5),
    row("ecube", 1024, 3000..11_000, 3),
    row("ecube", THREADED, 2000..5000, 10),
    row("ecube", 65_536, 1900..2100, 1),
    row("scube", 1024, 3000..7000, 3),
    row("computer", 256, 70_000..90_000, 1),
];

enum Contender {
    Lanes { set: InstructionSet, threads: usize },
    Verilator,
}

impl Contender {
    /// Two threads come just before the one that they are compared with, and Verilator comes last.
    fn all(nodes: u32) -> Vec<Self> {
        let sets = InstructionSet::offered();
        let two = (nodes >= THREADED).then_some((sets[0], 2));
        let lanes = two.into_iter().chain(sets.iter().map(|&set| (set, 1)));
        let lanes = lanes.map(|(set, threads)| Self::Lanes { set, threads });
        let count = if nodes == THREADED { 2 } else { usize::MAX };
        lanes.chain([Self::Verilator]).take(count).collect()
    }

    fn name(&self) -> &'static str {
        match self {
            Self::Lanes { set, threads: 1 } => set.name(),
            Self::Lanes { .. } => "two-threads",
            Self::Verilator => "verilator",
        }
    }

    fn start(&self, design: &Design) -> Box<dyn Engine> {
        match *self {
            Self::Lanes { set, threads } => Box::new(Lanes::new(design, set, threads)),
            Self::Verilator => {
                (EngineKind::Verilator.start(design)).unwrap_or_else(|error| panic!("{error}"))
            }
        }
    }
}

impl Row {
    fn name(&self) -> String {
        format!("{}-{}", self.preset, self.nodes)
    }

    fn build(&self) -> (Machine, Experiment) {
        let size = |network: &mut Network| network.nodes = self.nodes;
        let network = match self.preset {
            "computer" => return computer(network(size)),
            "scube" => scube(size),
            _ => network(size),
        };
        let experiment = thesis_traffic(&network, Pattern::Locality { alpha: 8.0 }, 1);
        (network.build().unwrap(), experiment)
    }
}

/// The preset, but with few objects on a node, since making them is most of a boot.
fn computer(mut network: Network) -> (Machine, Experiment) {
    (network.classes, network.collector) = (2, Some(Collector::new(50_000)));
    let mut objects = Objects::default();
    (objects.per_node, objects.length) = (8, Length::Collections(u32::MAX));
    objects.slice = Normal {
        mean: 41_750.0,
        sd: 20_000.0,
    };
    let processor = ocube_sim::firmware(&network.plan().unwrap(), &objects, 1, 256 << 10);
    network.node = NodeKind::Processor(processor.unwrap());
    let experiment = Experiment::new(25e6, 1, Traffic::Objects(objects));
    (network.build().unwrap(), experiment)
}

/// An observer's error is the one way to end a run before its traffic has drained.
fn end_run() -> io::Result<()> {
    Err(io::ErrorKind::Interrupted.into())
}

fn run(setup: &(Machine, Experiment), contender: &Contender, observer: &mut dyn Observer) {
    let mut engine = contender.start(setup.0.design());
    match ocube_sim::run(&setup.0, &setup.1, engine.as_mut(), observer) {
        Err(Error::Observer(_)) => {}
        other => panic!("the run ended before the window did: {other:?}"),
    }
}

struct Stopwatch<'a> {
    design: &'a Design,
    window: Range<u64>,
    started: Option<Instant>,
    elapsed: Duration,
    /// Of every delivery, and of every output as the window ends.
    work: DefaultHasher,
}

impl Observer for Stopwatch<'_> {
    fn observe(&mut self, cycle: u64, engine: &dyn Engine) -> io::Result<()> {
        if cycle == self.window.start {
            self.started = Some(Instant::now());
        }
        if cycle < self.window.end {
            return Ok(());
        }
        self.elapsed = self.started.expect("no cycle is skipped").elapsed();
        for (id, kind) in self.design.kinds() {
            let is_output = |signal: &SignalId| matches!(signal.place, Place::Output(_));
            for output in self.design.signals(id).filter(is_output) {
                (0..kind.count)
                    .for_each(|instance| engine.read(output, instance).hash(&mut self.work));
            }
        }
        end_run()
    }

    fn delivered(&mut self, delivery: &Delivery) {
        (delivery.id, delivery.destination, delivery.arrived).hash(&mut self.work);
    }
}

/// Each contender's best rate, in millions of node cycles a second.
fn rates(row: &Row, contenders: &[Contender], rounds: u32) -> Vec<f64> {
    let setup = row.build();
    let node_cycles = (row.window.end - row.window.start) as f64 * f64::from(row.nodes);
    let (mut best, mut expected) = (vec![0.0; contenders.len()], None);
    for _ in 0..rounds {
        for (contender, best) in contenders.iter().zip(&mut best) {
            let mut stopwatch = Stopwatch {
                design: setup.0.design(),
                window: row.window.clone(),
                started: None,
                elapsed: Duration::ZERO,
                work: DefaultHasher::new(),
            };
            run(&setup, contender, &mut stopwatch);
            let (work, name) = (stopwatch.work.finish(), contender.name());
            assert_eq!(work, *expected.get_or_insert(work), "{name} did other work");
            *best = (node_cycles / stopwatch.elapsed.as_secs_f64() / 1e6).max(*best);
        }
    }
    best
}

/// The links that are sending in each cycle, up to `end`.
struct Activity {
    links: Vec<SignalId>,
    sending: Vec<u64>,
    busy: Vec<u32>,
    end: u64,
}

impl Observer for Activity {
    fn observe(&mut self, cycle: u64, engine: &dyn Engine) -> io::Result<()> {
        self.busy.resize(cycle as usize + 1, 0);
        for &link in &self.links {
            engine.read_all(link, &mut self.sending);
            let counts = self.sending.iter().map(|word| word.count_ones());
            self.busy[cycle as usize] += counts.sum::<u32>();
        }
        if cycle < self.end { Ok(()) } else { end_run() }
    }
}

fn show_activity(row: &Row) {
    let (setup, Range { start, end }) = (row.build(), row.window.clone());
    let mut activity = Activity {
        links: setup
            .0
            .probes()
            .links
            .iter()
            .map(|link| link.valid)
            .collect(),
        sending: vec![0; row.nodes.div_ceil(u64::BITS) as usize],
        busy: Vec::new(),
        end: 3 * end,
    };
    run(&setup, &Contender::all(row.nodes)[0], &mut activity);
    let [within, after] = [start..end, end..3 * end].map(|Range { start, end }| {
        let busy = activity.busy[start as usize..end as usize].iter();
        busy.map(|&links| f64::from(links)).sum::<f64>()
            / (end - start) as f64
            / f64::from(row.nodes)
    });
    let (name, last) = (row.name(), activity.end);
    println!(
        "{name}: {within:.3} busy links a node in the window, and {after:.3} from there to cycle {last}"
    );
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let option = |name| arguments.iter().find_map(|word| word.strip_prefix(name));
    let names: Vec<_> = (arguments.iter().filter(|word| !word.starts_with("--"))).collect();
    let rows = ROWS.iter().filter(|row| {
        names.is_empty() || (names.iter()).any(|&name| name == row.preset || *name == row.name())
    });
    if option("--activity").is_some() {
        return rows.for_each(show_activity);
    }
    let rounds = option("--rounds=").map(|rounds| rounds.parse().expect("a number of rounds"));

    println!("Million node cycles a second\n");
    println!("| Machine | Cycles | Engine | Rate | Ratio |\n| --- | --- | --- | --- | --- |");
    for row in rows {
        let mut contenders = Contender::all(row.nodes);
        if let Some(names) = option("--only=") {
            contenders.retain(|contender| names.split(',').any(|name| name == contender.name()));
        }
        let rates = rates(row, &contenders, rounds.unwrap_or(row.rounds));
        for (place, (contender, rate)) in contenders.iter().zip(&rates).enumerate() {
            let last = rates.len() - 1;
            let other = match contender {
                Contender::Lanes { threads: 2, .. } => last.min(place + 1),
                _ => last,
            };
            let (Range { start, end }, ratio) = (&row.window, rate / rates[other]);
            let (machine, engine, other) = (row.name(), contender.name(), contenders[other].name());
            println!(
                "| {machine} | {start} to {end} | {engine} | {rate:.2} | {ratio:.2} of {other} |"
            );
        }
    }
}
