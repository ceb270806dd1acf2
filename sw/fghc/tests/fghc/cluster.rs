//! A cluster without timing. Each core is a coroutine, and a seed chooses which makes the next access.

use crate::memory::{Pause, Port, Shared};
use crate::tracer;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use ocube_config::{Place, Result, Severity};
use ocube_fghc::{Options, Outcome, Program};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub fn compile(text: &str) -> Result<Program> {
    ocube_fghc::compile_source(&Place::whole(Some("test.ghc".into()), text.into()))
}

pub fn example_text(name: &str) -> String {
    std::fs::read_to_string(format!(
        "{}/../../examples/fghc/{name}.ghc",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

pub fn example(name: &str) -> Program {
    compile(&example_text(name)).unwrap()
}

/// Xorshift, so that a seed means the same everywhere.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 32) as usize % bound
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

#[derive(Clone, Debug)]
pub struct Cluster {
    pub options: Options,
    pub seed: u64,
    /// Runs the tracer after every so many turns.
    pub trace_every: Option<u64>,
    pub omits_rule_3: bool,
    /// The run is cut short after so many accesses.
    pub most_accesses: u64,
}

pub struct Run {
    pub output: String,
    pub outcome: Outcome,
    /// The tracer's first objection, which ends the run.
    pub objection: Option<String>,
    /// Free cells that the tracer has looked at.
    pub traced_cells: usize,
    pub cache_commands: u64,
}

impl Run {
    /// What it printed, which must have ended well.
    #[track_caller]
    pub fn answer(&self) -> &str {
        assert_eq!(self.objection, None);
        assert!(
            self.outcome.is_finished && self.outcome.problem.is_none(),
            "{:?}",
            self.outcome
        );
        &self.output
    }

    #[track_caller]
    pub fn problem(&self) -> &str {
        self.outcome.problem.as_ref().expect("a problem").1.title()
    }

    #[track_caller]
    pub fn rendered_problem(&self) -> String {
        self.outcome
            .problem
            .as_ref()
            .expect("a problem")
            .1
            .render(Severity::Error, false)
    }
}

pub fn cluster(cores: u32) -> Cluster {
    let options = Options {
        cores,
        memory_bytes: 512 << 10,
        heap_bytes: None,
        mrb: true,
        cache_commands: false,
        block_words: 4,
        arguments: Vec::new(),
    };
    Cluster {
        options,
        seed: 0,
        trace_every: None,
        omits_rule_3: false,
        most_accesses: 200_000_000,
    }
}

impl Cluster {
    pub fn with(mut self, change: impl FnOnce(&mut Options)) -> Self {
        change(&mut self.options);
        self
    }

    pub fn arguments(self, arguments: &str) -> Self {
        self.with(|it| it.arguments = arguments.split_whitespace().map(String::from).collect())
    }

    pub fn seeded(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub fn traced(self, every: u64) -> Self {
        Self {
            trace_every: Some(every),
            ..self
        }
    }

    /// Gives it the smallest heap with which `program` starts, and `spare_kib` more.
    pub fn cramped(self, program: &Program, spare_kib: u32) -> Self {
        let sized = |kib: u32| self.clone().with(|it| it.heap_bytes = Some(kib << 10));
        let least = (1..200).find(|&kib| program.image(&sized(kib).options).is_ok());
        sized(least.unwrap() + spare_kib)
    }

    #[track_caller]
    pub fn run_text(&self, text: &str) -> Run {
        self.run(&compile(text).unwrap())
    }

    #[track_caller]
    pub fn run(&self, program: &Program) -> Run {
        let image = program.image(&self.options).unwrap();
        let mut words = Vec::from_iter(image.words.iter().map(|&it| Cell::new(Some(it))));
        words.resize(self.options.memory_bytes as usize / 4, Cell::new(Some(0)));
        let shared = Rc::new(Shared {
            words,
            cluster: self.clone(),
            output: RefCell::default(),
            accesses: Cell::new(0),
            accesses_left: Cell::new(0),
            is_settling: Cell::new(false),
            cache_commands: Cell::new(0),
        });
        let start = |number| {
            let shared = shared.clone();
            let run = move |yielder: &Yielder<(), Pause>, ()| {
                ocube_fghc_machine::run(
                    Port {
                        shared: &shared,
                        yielder,
                    },
                    number,
                )
            };
            Coroutine::new(run)
        };
        let mut cores = Vec::from_iter((0..self.options.cores).map(start));
        let read = |address: u32| {
            shared.words[address as usize / 4]
                .get()
                .unwrap_or(0xdead_beec)
        };
        let mut random = Random::new(self.seed);
        let (mut turns, mut traced_cells, mut objection) = (0, 0, None);
        while !shared.is_cut_short() && objection.is_none() && cores.iter().any(|it| !it.done()) {
            // Short turns split single operations, and long ones leave the others stalled in the middle of theirs.
            let longest = random.pick(&[2, 2, 8, 8, 50, 50, 50, 1000]);
            // A trace after every turn is meant to see every reduction.
            let longest = if self.trace_every == Some(1) {
                8
            } else {
                longest
            };
            let length = 1 + random.below(longest) as u64;
            shared.accesses_left.set(length);
            let core = &mut cores[random.below(self.options.cores as usize)];
            if !core.done() {
                core.resume(());
            }
            turns += 1;
            if self.trace_every.is_some_and(|every| turns % every == 0)
                && let Some(calls) = settle(&shared, &mut cores)
            {
                match tracer::trace(&read, &calls) {
                    Ok(cells) => traced_cells += cells,
                    Err(found) => objection = Some(found),
                }
            }
        }
        Run {
            output: String::from_utf8_lossy(&shared.output.borrow()).into(),
            outcome: image.outcome(program, &read),
            objection,
            traced_cells,
            cache_commands: shared.cache_commands.get(),
        }
    }
}

/// Runs each core to the end of its reduction. Returns their calls, or `None` if the run is ending.
fn settle(shared: &Shared, cores: &mut [Coroutine<(), Pause, ()>]) -> Option<Vec<u32>> {
    let mut calls = vec![None; cores.len()];
    shared.is_settling.set(true);
    while calls.contains(&None) && !shared.is_cut_short() && !cores.iter().any(Coroutine::done) {
        for (core, slot) in cores.iter_mut().zip(&mut calls).filter(|it| it.1.is_none()) {
            shared.accesses_left.set(20);
            if let CoroutineResult::Yield(Pause::AtRest { call }) = core.resume(()) {
                *slot = Some(call);
            }
        }
    }
    shared.is_settling.set(false);
    calls.into_iter().collect()
}
