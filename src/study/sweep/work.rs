//! All that a study needs done, with every point checked before anything runs.

use super::store::{Key, Record, Store};
use crate::area::{Area, AreaFlow, MEMORIES};
use crate::fpga::Cost;
use ocube_config::{Diagnostic, Result};

use crate::config::memory;
use crate::fpga;
use crate::report::warnings;
use crate::run::seeds;
use crate::study::{Point, Study};
use ocube_sim::{Traffic, check_trace};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;

pub struct Work<'a> {
    pub study: &'a Study,
    pub points: Vec<Planned<'a>>,
    /// Points that come to the same machine share their tasks.
    pub tasks: Vec<Task>,
    /// Every file that is read.
    pub inputs: Vec<PathBuf>,
    /// The study's, and those of its machines, each once.
    pub warnings: Vec<Diagnostic>,
}

pub struct Planned<'a> {
    pub point: Point<'a>,
    pub config: Value,
    /// The configuration's.
    pub warnings: Vec<String>,
    pub nodes: u32,
    /// The memory to allow for one run.
    pub bytes: u64,
    /// Each seed with its run.
    pub runs: Vec<(u64, Key)>,
    pub cost: Option<Key>,
    pub area: Option<Key>,
}

/// What makes one file of the store.
pub struct Task {
    pub key: Key,
    /// The first point that needs it.
    pub point: usize,
    /// `None` for the synthesis of a router.
    pub seed: Option<u64>,
}

impl<'a> Work<'a> {
    pub fn plan(study: &'a Study, store: &mut Store) -> Result<Self> {
        study.cost.map_or(Ok(()), fpga::check_tools)?;
        let mut work = Self {
            study,
            points: Vec::new(),
            tasks: Vec::new(),
            inputs: study.inputs.clone(),
            warnings: study.warnings.clone(),
        };

        let mut known = HashSet::new();
        for point in study.points() {
            let config = study.config(&point)?;
            let blame = |error| study.blame(&point, error);
            let bytes = memory::allowance(&config).map_err(blame)?;
            for warning in &config.warnings {
                if work.warnings.iter().all(|it| it.title() != warning.title()) {
                    work.warnings.push(warning.clone());
                }
            }
            work.inputs.extend_from_slice(&config.inputs);
            work.inputs.sort_unstable();
            work.inputs.dedup();
            let mut identity = store.identity(&config).map_err(blame)?;
            if let Traffic::Trace(path) = &config.experiment.traffic {
                let checked = check_trace(path, config.plan.network().nodes);
                checked.map_err(|error| blame(Diagnostic::from(error)))?;
            }
            // An added part may keep its keys in another section.
            let parts = &config.parts;
            let of_parts = [parts.topology.keys, parts.routing.keys, parts.router.keys].concat();
            let value = |key: &&ocube_config::Key| {
                identity.pointer(&format!("/{}", key.path.replace('.', "/")))
            };
            let network = json!([
                identity["network"],
                Vec::from_iter(of_parts.iter().map(value))
            ]);
            let cost = (study.cost).map(|board| store.key(&json!([board.name, network])));
            let area = (study.liberty.as_ref()).map(|it| store.key(&json!([it.hash, network])));
            if let Some(liberty) = study.liberty.as_ref().filter(|_| work.points.is_empty()) {
                let (config, threads) = (&config, NonZeroUsize::MIN);
                AreaFlow {
                    liberty,
                    config,
                    threads,
                }
                .try_out()?;
                (work.warnings).push(Diagnostic::bad_input(format!("in `area_um2`, {MEMORIES}")));
            }
            let count = if config.has_seed() { study.seeds } else { 1 };
            let runs: Vec<_> = (seeds::consecutive(&config, count).map_err(blame)?)
                .map(|seed| {
                    identity["run"]["seed"] = seed.into();
                    (
                        seed,
                        store.key(&json!([study.searches_saturation, identity])),
                    )
                })
                .collect();
            let needed = runs.iter().map(|(seed, key)| (Some(*seed), key));
            for (seed, key) in needed.chain(cost.iter().chain(&area).map(|key| (None, key))) {
                if known.insert(key.clone()) {
                    let (key, point) = (key.clone(), work.points.len());
                    work.tasks.push(Task { key, point, seed });
                }
            }
            work.points.push(Planned {
                point,
                nodes: config.plan.network().nodes,
                bytes,
                warnings: warnings::texts(&config.warnings),
                config: config.complete,
                runs,
                cost,
                area,
            });
        }
        Ok(work)
    }

    /// The task synthesises a router to standard cells, and not for an FPGA.
    pub fn is_for_area(&self, task: &Task) -> bool {
        self.points[task.point].area.as_ref() == Some(&task.key)
    }

    /// The tasks that are not stored, each with its place among all.
    pub fn missing(&self, store: &Store) -> Vec<(usize, &Task)> {
        let listed = store.listed();
        let is_stored = |task: &Task| {
            listed.contains(&task.key)
                && match task.seed {
                    Some(_) => store.get::<Record>(&task.key).is_some(),
                    None if self.is_for_area(task) => store.get::<Area>(&task.key).is_some(),
                    None => store.get::<Cost>(&task.key).is_some(),
                }
        };
        let tasks = self.tasks.iter().enumerate();
        tasks.filter(|(_, task)| !is_stored(task)).collect()
    }
}
