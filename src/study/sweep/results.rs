//! What is stored for each point of a study, and the means over its seeds.

use super::store::{Key, Record, Store};
use super::work::{Planned, Work};
use crate::area::Area;
use crate::figures::{self, AREA, SPEEDUP, is_of_router, soundness};
use crate::fpga::Cost;
use crate::study::Study;
use ocube_config::{Diagnostic, Result, Status};
use ocube_sim::{Backlog, Estimate, Figure, Outcome};
use serde::de::DeserializeOwned;
use serde_json::json;

/// Of a part's figures, only its first few lead. `results.csv` has them all.
const MOST_OWN_FIGURES: usize = 8;

pub struct Results<'a> {
    pub study: &'a Study,
    pub rows: Vec<Row<'a>>,
    /// Those that any run has.
    pub figures: Vec<Figure>,
}

pub struct Row<'a> {
    pub planned: &'a Planned<'a>,
    /// One for each seed. Their figures include the router's.
    pub records: Vec<Record>,
}

impl<'a> Results<'a> {
    pub fn gather(work: &'a Work, store: &Store) -> Result<Self> {
        let mut rows = Vec::new();
        for planned in &work.points {
            let runs = planned.runs.iter().map(|(_, key)| stored(store, key));
            let mut records: Vec<Record> = runs.collect::<Result<_>>()?;
            if let Some(key) = &planned.cost {
                let cost = json!(stored::<Cost>(store, key)?);
                let cost = cost.as_object().into_iter().flatten();
                let cost = cost.filter_map(|(key, value)| Some((key.clone(), value.as_f64()?)));
                (records.iter_mut()).for_each(|record| record.figures.extend(cost.clone()));
            }
            if let Some(key) = &planned.area {
                let area = stored::<Area>(store, key)?.area_um2;
                for record in &mut records {
                    record.figures.insert(AREA.key.into(), area);
                }
            }
            rows.push(Row { planned, records });
        }
        let series = |row: &Row| row.planned.point.series.name.clone();
        (rows.chunk_by_mut(|one, next| series(one) == series(next))).for_each(add_speedups);
        let records = || rows.iter().flat_map(|row| &row.records);
        let is_known = |it: &Figure| records().any(|record| record.figures.contains_key(it.key));
        Ok(Self {
            study: work.study,
            figures: figures::all(&work.study.figures)
                .into_iter()
                .filter(is_known)
                .collect(),
            rows,
        })
    }

    pub fn figure(&self, key: &str) -> Option<Figure> {
        self.figures.iter().copied().find(|it| it.key == key)
    }

    /// The leading ones, and those that the study plots.
    pub fn tabled_figures(&self) -> Vec<Figure> {
        let mut figures = self.leading_figures();
        for request in &self.study.plots {
            if figures.iter().all(|it| it.key != request.y.key) {
                figures.extend(self.figure(request.y.key));
            }
        }
        figures
    }

    /// The few that say most about this kind of study.
    pub fn leading_figures(&self) -> Vec<Figure> {
        let is_set =
            |key| (self.rows.iter()).any(|it| it.planned.config["traffic"].get(key).is_some());
        let delay = match self.study.outside.is_empty() {
            true => "message_delay_us",
            false => "message_delay_cycles",
        };
        // Its own figures are predictions and bounds, which must not pass for the result.
        let is_schedule = self.figure("predicted_cycles").is_some();
        let keys: &[&str] = match () {
            _ if self.study.searches_saturation => &["saturation_load", "ideal_load"],
            _ if self.figure("utilisation_pct").is_some() => {
                &["run_time_us", "speedup", "mean_hops"]
            }
            _ if self.figure("program_result").is_some() => &["completion_cycles", "speedup"],
            _ if self.figure("cycle_us").is_some() => &["cycle_us", "repetitions"],
            _ if is_schedule => &["completion_cycles", "predicted_cycles", delay],
            _ if self.figure("completion_cycles").is_some() => &["completion_cycles", delay],
            _ if is_set("interval") => &[delay, "processor_active_pct"],
            _ if is_set("load") => &[delay, "throughput"],
            _ if is_set("scale") => &[delay, "weighted_hops"],
            _ => &[delay, "run_time_us", "speedup"],
        };
        let own = (self.study.figures.iter())
            .filter(|it| !is_schedule && self.figure(it.key).is_some())
            .take(MOST_OWN_FIGURES);
        let keys = own.map(|figure| &figure.key).chain(keys).chain(&[
            "pj_per_bit",
            "luts",
            "fmax_mhz",
            AREA.key,
        ]);
        keys.filter_map(|key| self.figure(key)).collect()
    }
}

impl Row<'_> {
    /// The worst of its seeds'.
    pub fn outcome(&self) -> Outcome {
        let outcomes = self.records.iter().map(|record| record.outcome);
        let worst = outcomes.min_by_key(|&it| (it != Outcome::Fault, soundness(it)));
        worst.expect("there is at least one seed")
    }

    /// Undecided if that of any seed is.
    pub fn backlog(&self) -> Option<Backlog> {
        let backlogs = self.records.iter().filter_map(|record| record.backlog);
        backlogs.max_by_key(|&it| it == Backlog::Undecided)
    }

    /// Over the seeds that ran to their end. A router costs the same however they ended.
    pub fn mean(&self, figure: Figure) -> Option<Estimate> {
        let records = self.records.iter();
        let whole = records.filter(|it| is_of_router(&figure) || soundness(it.outcome).is_some());
        Estimate::of(whole.filter_map(|record| record.figures.get(figure.key).copied()))
    }
}

fn add_speedups(series: &mut [Row]) {
    let run_time = |record: &Record| {
        let is_program = ["utilisation_pct", "computing_pct", "program_result"]
            .iter()
            .any(|it| record.figures.contains_key(*it));
        (is_program && record.outcome == Outcome::Ok).then(|| record.figures["run_time_us"])
    };
    let firsts: Vec<_> = series[0].records.iter().map(run_time).collect();
    for (record, first) in series
        .iter_mut()
        .flat_map(|row| row.records.iter_mut().zip(&firsts))
    {
        let speedup = first.zip(run_time(record)).map(|(first, own)| first / own);
        record
            .figures
            .extend(speedup.map(|it| (SPEEDUP.key.into(), it)));
    }
}

fn stored<T: DeserializeOwned>(store: &Store, key: &Key) -> Result<T> {
    store.get(key).ok_or_else(|| {
        let title = format!("`{}` has gone from the sweep's folder", key.path());
        Diagnostic::new(Status::Outside, title).help("run the sweep again")
    })
}
