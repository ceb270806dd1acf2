//! Runs Monsoon's code on unlimited processors, with memory that answers in one step.

mod cells;
mod interpreter;
mod profile;

pub use profile::Steps;

use super::loading::Loaded;

use interpreter::Interpreter;
use ocube_sim::{Ending, Outcome};
use profile::Profile;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

#[derive(Clone, Copy)]
pub enum Schedule {
    /// A step takes every token there is.
    Eager,
    /// A step takes one, which this seed draws.
    Random(u64),
}

pub struct Ideal {
    /// The line that the program prints, or why it has stopped.
    pub result: Result<String, Ending>,
    pub warning: Option<String>,
    pub fired: u64,
    pub steps: u64,
    pub most_fired: u64,
    pub profile: Vec<Steps>,
    /// Frames in use and tokens in them, at the end.
    pub left: u64,
}

impl Ideal {
    /// It gives up after `limit` firings, and commits nothing.
    pub fn run(loaded: &Loaded, schedule: Schedule, limit: u64) -> Self {
        let mut it = Interpreter::new(&loaded.program, loaded.stored());
        let mut profile = Profile::default();
        let answer = finish(loaded, &mut it, &mut profile, schedule, limit)
            .map(|result| loaded.answer(result, &it.cells));
        Self {
            warning: answer.as_ref().ok().and_then(|it| it.warning.clone()),
            result: answer.map(|it| it.line),
            fired: it.fired,
            steps: profile.steps,
            most_fired: profile.most_fired,
            profile: profile.stretches(),
            left: it.frames + it.waiting,
        }
    }
}

fn finish(
    loaded: &Loaded,
    it: &mut Interpreter,
    profile: &mut Profile,
    schedule: Schedule,
    limit: u64,
) -> Result<u32, Ending> {
    let mut random = match schedule {
        Schedule::Eager => None,
        Schedule::Random(seed) => Some(Xoshiro256PlusPlus::seed_from_u64(seed)),
    };
    let mut step = Vec::new();
    while !it.tokens.is_empty() {
        match &mut random {
            None => std::mem::swap(&mut step, &mut it.tokens),
            Some(random) => step.push(
                it.tokens
                    .swap_remove(random.random_range(0..it.tokens.len())),
            ),
        }
        let before = it.fired;
        step.drain(..).try_for_each(|token| it.take(token))?;
        profile.add([it.fired - before, it.waiting, it.frames]);
        if it.fired > limit {
            let problem = format!(
                "`main` has not finished after {limit} firings, which is all that the machine could make in `run.limit`"
            );
            return Err(Ending::new(Outcome::Unfinished, problem));
        }
    }
    it.result.ok_or_else(|| {
        let reads = it
            .waiting_reads()
            .map(|it| format!("; {it}"))
            .unwrap_or_default();
        let problem = format!(
            "the tokens have stopped in step {}, before `main` has finished. {}{reads}",
            profile.steps,
            loaded.deadlock_causes()
        );
        Ending::new(Outcome::Deadlock, problem)
    })
}
