//! Times engines on the same machine and traffic, over a window in which the load is steady.
//!
//! Arguments choose rows by name, as in `ecube-1024` or `ecube`, or add one by the whole path of a
//! machine's `.yaml` file, at `--nodes=N` or else 1,024. `--only=avx512,verilator` chooses engines,
//! and `--rounds=N` sets the rounds. `--activity` times nothing, and shows how steady the
//! window is. If `BOOKSIM` names that program, it is timed on the meshes too.

mod mesh;
mod rows;

use ocube_engine::{Engine, EngineKind, InstructionSet, Lanes};
use ocube_hw::Machine;
use ocube_netlist::{Design, Place, SignalId};
use ocube_sim::{Delivery, Error, Experiment, Observer};
use rows::{ROWS, Row, THREADED};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::ops::Range;
use std::time::Instant;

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
            Self::Lanes { set, threads } => {
                Lanes::fastest_for(design, set).start(design, set, threads)
            }
            Self::Verilator => {
                (EngineKind::Verilator.start(design)).unwrap_or_else(|error| panic!("{error}"))
            }
        }
    }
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
    /// The first cycle that was observed in the window, since a run may jump over its ends.
    started: Option<(u64, Instant)>,
    cycles_a_second: f64,
    /// Of every delivery, and of every output as the window ends.
    work: DefaultHasher,
}

impl Observer for Stopwatch<'_> {
    fn observe(&mut self, cycle: u64, engine: &dyn Engine) -> io::Result<()> {
        if cycle >= self.window.start && self.started.is_none() {
            self.started = Some((cycle, Instant::now()));
        }
        if cycle < self.window.end {
            return Ok(());
        }
        let (first, started) = self.started.expect("the window has begun");
        self.cycles_a_second = (cycle - first) as f64 / started.elapsed().as_secs_f64();
        for (id, kind) in self.design.kinds() {
            let is_output = |signal: &SignalId| matches!(signal.place, Place::Output(_));
            for output in self.design.signals(id).filter(is_output) {
                (0..kind.count)
                    .for_each(|instance| engine.read(output, instance).hash(&mut self.work));
            }
        }
        end_run()
    }

    fn wanted_cycle(&self) -> u64 {
        self.started.map_or(self.window.start, |_| self.window.end)
    }

    fn delivered(&mut self, delivery: &Delivery) {
        (delivery.id, delivery.destination, delivery.arrived).hash(&mut self.work);
    }
}

/// Each contender's rate in each round and BookSim's best, in millions of node cycles a second.
fn rates(row: &Row, contenders: &[Contender], rounds: u32) -> (Vec<Vec<f64>>, Option<f64>) {
    let setup = row.build();
    let node_cycles = (row.window.end - row.window.start) as f64 * f64::from(row.nodes);
    let (mut rates, mut expected) = (vec![Vec::new(); contenders.len()], None);
    let mut booksim = row
        .mesh()
        .zip(std::env::var_os("BOOKSIM"))
        .map(|it| (it, 0.0));
    for _ in 0..rounds {
        if let Some(((mesh, program), best)) = &mut booksim {
            *best = (node_cycles / mesh.time_booksim(program, &row.window).as_secs_f64() / 1e6)
                .max(*best);
        }
        for (contender, rates) in contenders.iter().zip(&mut rates) {
            let mut stopwatch = Stopwatch {
                design: setup.0.design(),
                window: row.window.clone(),
                started: None,
                cycles_a_second: 0.0,
                work: DefaultHasher::new(),
            };
            run(&setup, contender, &mut stopwatch);
            let (work, name) = (stopwatch.work.finish(), contender.name());
            assert_eq!(work, *expected.get_or_insert(work), "{name} did other work");
            rates.push(stopwatch.cycles_a_second * f64::from(row.nodes) / 1e6);
        }
    }
    (rates, booksim.map(|it| it.1))
}

fn best(rates: &[f64]) -> f64 {
    rates.iter().copied().fold(0.0, f64::max)
}

/// Of the ratios within each round.
fn median_ratio(rates: &[f64], others: &[f64]) -> f64 {
    let mut ratios = Vec::from_iter(rates.iter().zip(others).map(|(rate, other)| rate / other));
    ratios.sort_by(f64::total_cmp);
    ratios[ratios.len() / 2]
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
    let files = names.iter().filter(|name| name.ends_with(".yaml"));
    let nodes = option("--nodes=").map_or(1024, |it| it.parse().expect("a number of nodes"));
    let files = Vec::from_iter(files.map(|&path| Row::of_file(path.clone(), nodes)));
    let rows = rows.chain(&files);
    if option("--activity").is_some() {
        return rows.for_each(show_activity);
    }
    let rounds = option("--rounds=").map(|rounds| rounds.parse().expect("a number of rounds"));

    println!("Million node cycles a second\n");
    println!(
        "| Machine | Cycles | Engine | Best rate | Ratio | Median round |\n| --- | --- | --- | --- | --- | --- |"
    );
    for row in rows {
        let mut contenders = Contender::all(row.nodes);
        if let Some(names) = option("--only=") {
            contenders.retain(|contender| names.split(',').any(|name| name == contender.name()));
        }
        let (rates, booksim) = rates(row, &contenders, rounds.unwrap_or(row.rounds));
        for (place, (contender, own)) in contenders.iter().zip(&rates).enumerate() {
            let last = rates.len() - 1;
            let other = match contender {
                Contender::Lanes { threads: 2, .. } => last.min(place + 1),
                _ => last,
            };
            let (Range { start, end }, rate) = (&row.window, best(own));
            let (ratio, median) = (rate / best(&rates[other]), median_ratio(own, &rates[other]));
            let (machine, engine, other) = (row.name(), contender.name(), contenders[other].name());
            let peer = booksim
                .map(|it| format!(", {:.1} of BookSim's {it:.3}", rate / it))
                .unwrap_or_default();
            println!(
                "| {machine} | {start} to {end} | {engine} | {rate:.2} | {ratio:.2} of {other}{peer} | {median:.2} |"
            );
        }
    }
}
