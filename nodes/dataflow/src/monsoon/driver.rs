//! The host's side of Monsoon: it loads any store, ends the run, prints the result, and reports in the terms of MIT's report.

use super::hardware::{COUNTERS, KIND, Layout};
use super::loading::{Answer, Loaded};
use super::problems::Problems;
use crate::figures::{
    self, DEFERRED_READS, FRAMES_LEFT, FRAMES_TAKEN, Flag, Gauge, MOST_DEFERRED, MOST_FRAMES,
    REQUESTS, Tally,
};
use ocube_engine::Engine;
use ocube_hw::Machine;
use ocube_netlist::SignalId;
use ocube_sim::{
    Beat, Controls, Driver, Ending, Error, Figure, Message, Outcome, Report, Running, Setup,
    Source, Workload,
};
use std::sync::Arc;

/// By this cycle the reset has cleared the presence bits, and no instruction has yet fired.
const PRESENCE_CLEARED: u64 = 4;

const RESULT: Figure = Figure::new("program_result", "Result", "");
const FIRED: Figure = Figure::new("instructions_fired", "Instructions fired", "");
const ISSUED: Figure = Figure::new("instructions_issued", "Instructions issued", "");
const BUBBLES: Figure = Figure::new("bubbles_pct", "Bubbles, of issued", "%");
const IDLE: Figure = Figure::new("idle_pct", "Idle cycles", "%");
const FROZEN: Figure = Figure::new("frozen_pct", "Frozen cycles", "%");
const CPI: Figure = Figure::new(
    "cycles_per_instruction",
    "CPI",
    "cycles for each instruction issued",
);
const INTEGER: Figure = Figure::new("mix_integer_pct", "Mix: integer", "%");
const FLOAT: Figure = Figure::new("mix_float_pct", "Mix: floating point", "%");
const FETCH: Figure = Figure::new("mix_fetch_pct", "Mix: fetch", "%");
const STORE: Figure = Figure::new("mix_store_pct", "Mix: store", "%");
const SWITCH: Figure = Figure::new("mix_switch_pct", "Mix: switch", "%");
const IDENTITY: Figure = Figure::new("mix_identity_pct", "Mix: identity", "%");
const LINKAGE: Figure = Figure::new("mix_linkage_pct", "Mix: linkage", "%");

const MOST_TOKENS: Figure = Figure::new("most_tokens", "Tokens, queue peak", "");

pub const FIGURES: &[Figure] = &[
    RESULT,
    FIRED,
    ISSUED,
    BUBBLES,
    IDLE,
    FROZEN,
    CPI,
    INTEGER,
    FLOAT,
    FETCH,
    STORE,
    SWITCH,
    IDENTITY,
    LINKAGE,
    REQUESTS,
    DEFERRED_READS,
    MOST_DEFERRED,
    FRAMES_TAKEN,
    MOST_FRAMES,
    FRAMES_LEFT,
    MOST_TOKENS,
];

/// The classes of instruction that have counters. The rest are linkage.
const MIX: [(Figure, &str); 6] = [
    (INTEGER, "integer"),
    (FLOAT, "float"),
    (FETCH, "fetch"),
    (STORE, "store"),
    (SWITCH, "switch"),
    (IDENTITY, "identity"),
];

/// A program that runs until its tokens stop, or for `limit` cycles.
#[derive(Debug)]
pub struct Graphs {
    pub loaded: Arc<Loaded>,
    pub layout: Layout,
    pub limit: u64,
}

impl Workload for Graphs {
    fn start<'a>(&'a self, setup: Setup<'a>) -> Result<Running<'a>, Error> {
        let machine = setup.machine;
        Ok(Running::Driver(Box::new(Run {
            graphs: self,
            machine,
            problems: Problems::new(machine, &self.loaded.program, &self.layout)?,
            tally: Tally::new(machine, KIND, COUNTERS)?,
            failed: Flag::new(machine, KIND, "failed")?,
            busy: Flag::new(machine, KIND, "busy")?,
            in_flight: 0,
            load_at: self.loaded.has_store().then_some(PRESENCE_CLEARED),
            answer: None,
            last_figures: Vec::new(),
            waiting_reads: None,
        })))
    }
}

struct Run<'a> {
    graphs: &'a Graphs,
    machine: &'a Machine,
    problems: Problems<'a>,
    tally: Tally,
    failed: Flag,
    busy: Flag,
    in_flight: u64,
    /// The cycle in which the stored objects are still to be loaded.
    load_at: Option<u64>,
    /// That of `main`, once it has finished.
    answer: Option<Answer>,
    /// These two are known once the run has ended.
    last_figures: Vec<(Figure, f64)>,
    waiting_reads: Option<String>,
}

impl Run<'_> {
    fn gauge(&self, path: &str) -> Gauge {
        Gauge::new(self.machine, KIND, path).expect("a node has it")
    }

    /// The node that has an address, and its cell there.
    fn home(&self, address: u32) -> (u32, u32) {
        (
            address % self.graphs.layout.nodes,
            address / self.graphs.layout.nodes,
        )
    }

    fn load_store(&self, engine: &mut dyn Engine) {
        for (address, value) in self.graphs.loaded.stored() {
            let (node, cell) = self.home(address);
            engine.write_ram(self.problems.heap, node, cell, value);
            self.problems.memory.mark_full(engine, node, cell);
        }
    }
}

struct Cells<'a> {
    run: &'a Run<'a>,
    engine: &'a dyn Engine,
}

impl ocube_id::Heap for Cells<'_> {
    fn cell(&self, address: u32) -> Option<u32> {
        let (
            Run {
                graphs, problems, ..
            },
            (node, cell),
        ) = (self.run, self.run.home(address));
        (cell < graphs.layout.heap_words && problems.memory.is_full(self.engine, node, cell))
            .then(|| self.engine.read_ram(problems.heap, node, cell))
    }
}

impl Source for Run<'_> {
    fn next_due(&self) -> Option<u64> {
        Some(0)
    }

    fn progress(&self, cycle: u64) -> f64 {
        cycle as f64 / self.graphs.limit.max(1) as f64
    }

    fn add_to(&self, report: &mut Report) {
        let total = |name| self.tally.total(name);
        let (fired, bubbles) = (total("fired"), total("bubbles"));
        let (issued, cycles) = (
            fired + bubbles,
            report.cycles as f64 * f64::from(self.graphs.layout.nodes),
        );
        let mix = MIX.map(|(figure, name)| (figure, 100.0 * total(name) / fired));
        let counted = [
            (FIRED, fired),
            (ISSUED, issued),
            (BUBBLES, 100.0 * bubbles / issued),
            (IDLE, 100.0 * (cycles - issued) / cycles),
            (FROZEN, 100.0 * total("frozen") / cycles),
            (CPI, cycles / issued),
            (
                LINKAGE,
                100.0 * (fired - MIX.iter().map(|it| total(it.1)).sum::<f64>()) / fired,
            ),
            (REQUESTS, total("requests")),
            (DEFERRED_READS, total("deferred")),
            (FRAMES_TAKEN, total("frames")),
        ];
        figures::add(
            report,
            counted
                .into_iter()
                .chain(mix)
                .chain(self.last_figures.clone()),
        );
        figures::add_undone(report, self.waiting_reads.as_slice());
        report.completion_cycles = self.answer.as_ref().map(|_| report.cycles);
        if let Some(answer) = &self.answer {
            figures::add(report, answer.number.map(|it| (RESULT, it)));
            report.warnings.extend(answer.warning.clone());
        } else if self.graphs.loaded.has_store() {
            report.warnings.push("nothing was committed".into());
        }
    }
}

impl Driver for Run<'_> {
    fn act(&mut self, controls: Controls) -> Result<Option<Ending>, Error> {
        if self.load_at.take_if(|it| controls.cycle >= *it).is_some() {
            self.load_store(controls.engine);
        }
        let (engine, cycle) = (&*controls.engine, controls.cycle);
        self.tally.keep_up(engine, cycle);
        if let Some(node) = self.failed.first(engine) {
            return Ok(Some(self.problems.failure(engine, node)));
        }
        if self.in_flight > 0 || self.busy.first(engine).is_some() {
            let problem = || format!("`main` has not finished by cycle {cycle}");
            return Ok(
                (cycle >= self.graphs.limit).then(|| Ending::new(Outcome::Unfinished, problem()))
            );
        }
        if self.gauge("finished").of(engine, 0) == 0 {
            let problem = format!(
                "the tokens have stopped in cycle {cycle}, before `main` has finished. {}",
                self.graphs.loaded.deadlock_causes()
            );
            return Ok(Some(Ending::new(Outcome::Deadlock, problem)));
        }
        let (loaded, heap) = (&self.graphs.loaded, Cells { run: self, engine });
        let answer = loaded.answer(self.gauge("result").of(engine, 0), &heap);
        if let Err(problem) = loaded.commit(&heap) {
            return Ok(Some(Ending::new(Outcome::Fault, problem)));
        }
        let line = &self.answer.insert(answer).line;
        controls
            .observer
            .printed(line.as_bytes())
            .map_err(Error::Observer)?;
        Ok(None)
    }

    fn is_over(&self) -> bool {
        self.answer.is_some()
    }

    fn conclude(&mut self, engine: &dyn Engine) {
        self.tally.sample(engine);
        let used = self.gauge("frames.fresh");
        self.last_figures = vec![
            (MOST_DEFERRED, self.problems.memory.fresh.most(engine)),
            (MOST_FRAMES, used.most(engine)),
            (
                FRAMES_LEFT,
                used.sum(engine) - self.gauge("frames.returned.depth").sum(engine),
            ),
            (MOST_TOKENS, self.gauge("most_tokens").most(engine)),
        ];
        self.waiting_reads = self.problems.waiting_reads(engine);
    }

    fn wakers(&self) -> Vec<SignalId> {
        vec![self.failed.output, self.busy.output]
    }

    fn idle_until(&self) -> u64 {
        self.tally
            .due()
            .min(self.load_at.unwrap_or(self.graphs.limit))
    }

    fn sent(&mut self, _message: &Message, _first_word: u32) {
        self.in_flight += 1;
    }

    fn heard(&mut self, _class: usize, beat: Beat, _cycle: u64) {
        self.in_flight -= u64::from(beat.last);
    }
}
