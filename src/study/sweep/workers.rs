//! Performs tasks on all cores, and stores each as it ends.

use super::store::{Record, Store};
use super::work::{Task, Work};
use crate::area::AreaFlow;
use crate::config::Config;
use crate::figures::{self, SATURATION};
use ocube_config::Result;

use crate::config::memory;
use crate::fpga;
use crate::report::{json, warnings};
use crate::run::abandon::abandon;
use crate::run::saturation;
use crate::run::seeds::{self, Failure};
use ocube_engine::EngineKind;
use ocube_gen::DEFAULT_PREFIX;
use ocube_hw::Plan;
use ocube_sim::{Figure, Report};
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// A worker also learns this often whether anyone still waits for it.
const PROGRESS_EVERY: Duration = Duration::from_millis(50);

/// More would share the building of their machine, but wait longer to be stored.
const MOST_IN_A_BATCH: usize = 8;

/// Seeds of one point that run in turn on one machine.
struct Batch {
    plan: Plan,
    runs: Vec<seeds::Seeded>,
    figures: Vec<Figure>,
    searches_saturation: bool,
    threads: NonZeroUsize,
}

/// Each run's record, and its details.
type Outcomes = std::result::Result<Vec<(Record, Value)>, Failure>;

enum News {
    Progress(f64),
    Done(thread::Result<Outcomes>),
}

struct Running {
    config: Config,
    bytes: u64,
    fraction: f64,
}

pub fn perform(
    work: &Work,
    tasks: &[&Task],
    store: &Store,
    threads: NonZeroUsize,
    progress: &mut dyn FnMut(f64),
) -> Result<()> {
    let threads = threads.min(thread::available_parallelism().unwrap_or(NonZeroUsize::MIN));
    let (mut runs, routers): (Vec<&Task>, Vec<_>) = tasks.iter().partition(|it| it.seed.is_some());
    // A large machine that started last would leave the other cores idle.
    runs.sort_by_key(|task| Reverse(work.points[task.point].nodes));
    simulate(work, &runs, store, threads, progress)?;
    progress(1.0);
    (routers.into_iter()).try_for_each(|task| synthesise(work, task, store, threads))
}

fn synthesise(work: &Work, task: &Task, store: &Store, threads: NonZeroUsize) -> Result<()> {
    let (study, point) = (work.study, &work.points[task.point].point);
    let config = &study.config(point)?;
    let (machine, network) = (config.build()?, &config.complete["network"]);
    let blame = |error| study.blame(point, error);
    if let Some(liberty) = study.liberty.as_ref().filter(|_| work.is_for_area(task)) {
        let flow = AreaFlow {
            liberty,
            config,
            threads,
        };
        let area = flow.router(&machine, DEFAULT_PREFIX, None).map_err(blame)?;
        return store.put(&task.key, &area, json!({"network": network}));
    }
    let board = study.cost.expect("it has this task");
    let cost = fpga::router_cost(config, &machine, board, threads).map_err(blame)?;
    let details = json!({"board": board.name, "network": network});
    store.put(&task.key, &cost, details)
}

fn simulate(
    work: &Work,
    runs: &[&Task],
    store: &Store,
    threads: NonZeroUsize,
    progress: &mut dyn FnMut(f64),
) -> Result<()> {
    let point = |batch: &[&Task]| &work.points[batch[0].point];
    let batches: Vec<_> = (runs.chunk_by(|one, other| one.point == other.point))
        .flat_map(|seeds| {
            let together = match work.study.searches_saturation {
                true => 1,
                false => MOST_IN_A_BATCH,
            };
            seeds.chunks(together.min(runs.len().div_ceil(threads.get())))
        })
        .collect();
    let each = NonZeroUsize::new(threads.get() / batches.len().max(1)).unwrap_or(NonZeroUsize::MIN);
    let weight = |batch: &[&Task]| f64::from(point(batch).nodes) * batch.len() as f64;
    let total: f64 = batches.iter().map(|batch| weight(batch)).sum();
    let room = memory::available().unwrap_or(u64::MAX);
    let (sender, news) = mpsc::channel();
    let mut running = HashMap::<usize, Running>::new();
    let (mut next, mut done, mut ending) = (0, 0.0, Ok(()));
    loop {
        // After a failure nothing more starts, but what is under way is still stored.
        while ending.is_ok() && next < batches.len() && running.len() < threads.get() {
            let (tasks, taken) = (
                batches[next],
                running.values().map(|it| it.bytes).sum::<u64>(),
            );
            let bytes = point(tasks).bytes;
            if !running.is_empty() && taken + bytes > room {
                break;
            }
            ending = Batch::new(work, tasks, each).map(|(batch, config)| {
                batch.spawn(next, sender.clone());
                let fraction = 0.0;
                running.insert(
                    next,
                    Running {
                        config,
                        bytes,
                        fraction,
                    },
                );
            });
            next += 1;
        }
        if running.is_empty() {
            return ending;
        }
        let (index, news) = news.recv().expect("this thread holds a sender too");
        match news {
            News::Progress(now) => _ = running.entry(index).and_modify(|it| it.fraction = now),
            News::Done(outcomes) => {
                let outcomes = outcomes.unwrap_or_else(|cause| panic::resume_unwind(cause));
                let config = running.remove(&index).expect("it was started").config;
                let stored = keep(outcomes, batches[index], &config, store);
                let point = &point(batches[index]).point;
                ending = ending.and(stored.map_err(|error| work.study.blame(point, error)));
                done += weight(batches[index]);
            }
        }
        let partly = (running.iter()).map(|(&index, it)| it.fraction * weight(batches[index]));
        progress((done + partly.sum::<f64>()) / total);
    }
}

fn keep(outcomes: Outcomes, tasks: &[&Task], config: &Config, store: &Store) -> Result<()> {
    let outcomes = outcomes.map_err(|failure| failure.explain(config))?;
    let shared = warnings::texts(&config.warnings);
    for (task, (record, mut details)) in tasks.iter().zip(outcomes) {
        details["report"] = warnings::merged(&shared, details["report"].take());
        details["config"] = config.complete.clone();
        if let Some(seed) = details["config"]["run"].get_mut("seed") {
            *seed = json!(task.seed);
        }
        store.put(&task.key, &record, details)?;
    }
    Ok(())
}

impl Batch {
    fn new(work: &Work, tasks: &[&Task], threads: NonZeroUsize) -> Result<(Self, Config)> {
        let config = work.study.config(&work.points[tasks[0].point].point)?;
        let seeds = tasks.iter().filter_map(|task| task.seed);
        let batch = Self {
            plan: config.plan.clone(),
            runs: (seeds.map(|seed| config.with_seed(seed))).collect::<Result<_>>()?,
            figures: config.parts.figures(),
            searches_saturation: work.study.searches_saturation,
            threads,
        };
        Ok((batch, config))
    }

    fn spawn(self, index: usize, sender: mpsc::Sender<(usize, News)>) {
        thread::spawn(move || {
            let tell = |news| sender.send((index, news));
            let mut told = Instant::now();
            let progress = |fraction: f64| {
                if told.elapsed() > PROGRESS_EVERY {
                    told = Instant::now();
                    tell(News::Progress(fraction)).unwrap_or_else(|_| abandon());
                }
            };
            let outcomes = panic::catch_unwind(AssertUnwindSafe(|| self.run(progress)));
            _ = tell(News::Done(outcomes));
        });
    }

    fn run(&self, mut progress: impl FnMut(f64)) -> Outcomes {
        if self.searches_saturation {
            let (own, experiment) = &self.runs[0];
            let machine = own
                .as_ref()
                .unwrap_or(&self.plan)
                .build()
                .map_err(Failure::Build)?;
            let search = saturation::search(&machine, experiment, self.threads, progress);
            let search = search.map_err(Failure::Run)?;
            let (mut record, mut details) = summary(&search.result().report, &self.figures);
            let load = search
                .highest_sustained()
                .map(|trial| (SATURATION.key.into(), trial.load));
            record.figures.extend(load);
            details["search"] = saturation::to_json(&search);
            record.warnings = warnings::of(&details["search"]).map(String::from).collect();
            return Ok(vec![(record, details)]);
        }
        let shared = self.plan.build().map_err(Failure::Build)?;
        let summaries = self.runs.iter().enumerate().map(|(done, seeded)| {
            let progress = |fraction| progress((done as f64 + fraction) / self.runs.len() as f64);
            let report = seeds::run(&shared, seeded, (EngineKind::Lanes, self.threads), progress)?;
            Ok(summary(&report, &self.figures))
        });
        summaries.collect()
    }
}

fn summary(report: &Report, of_parts: &[Figure]) -> (Record, Value) {
    let figures = figures::read(report, of_parts).into_iter();
    let figures = figures.map(|(figure, value)| (figure.key.into(), value));
    let body = json::body(report);
    let record = Record {
        outcome: report.outcome,
        backlog: report.backlog,
        problem: report.problem.clone(),
        figures: figures.collect(),
        warnings: warnings::of(&body).map(String::from).collect(),
    };
    (record, json!({"report": body}))
}
