//! The points of a study, and the machine at each.

use super::vary::MOST_POINTS;
use super::{Level, Series, Study, plots};
use crate::config::Config;
use crate::run::saturation::require_drawn_traffic;
use ocube_config::text::Grouped;
use ocube_config::yaml::Content;
use ocube_config::{Diagnostic, Result};

use std::sync::Arc;

const MOST_RUNS: u64 = 100_000;

pub struct Point<'a> {
    pub series: &'a Series,
    /// One for each of [`Study::varied`], unless this series does not vary it.
    pub levels: Vec<Option<Arc<Level>>>,
}

impl Series {
    fn size(&self) -> u64 {
        let sizes = self.axes.iter().map(|axis| axis.levels.len() as u64);
        sizes.fold(1, u64::saturating_mul)
    }
}

impl Study {
    pub(super) fn check_size(&self) -> Result<()> {
        let points = (self.series.iter().map(Series::size)).fold(0, u64::saturating_add);
        let runs = points.saturating_mul(self.seeds.into());
        for (count, what, most) in [(points, "points", MOST_POINTS), (runs, "runs", MOST_RUNS)] {
            if count > most {
                let [count, most] = [count, most].map(Grouped);
                let title = format!("the study has {count} {what}, and the limit is {most}");
                return Err(Diagnostic::bad_input(title).help("divide it into several studies"));
            }
        }
        let mut axes = self.series.iter().flat_map(|series| &series.axes);
        match axes.find(|axis| axis.path == plots::LOAD) {
            Some(load) if self.searches_saturation => Err(Diagnostic::bad_input(
                "a saturation search chooses its own loads",
            )
            .at(&load.place, "remove this, or `saturation`")),
            _ => Ok(()),
        }
    }

    /// Series by series, and the last key varies fastest.
    pub(crate) fn points(&self) -> Vec<Point<'_>> {
        let mut points = Vec::new();
        for series in &self.series {
            for mut index in 0..series.size() as usize {
                let mut levels = vec![None; self.varied.len()];
                for (level, path) in levels.iter_mut().zip(&self.varied).rev() {
                    if let Some(axis) = series.axes.iter().find(|axis| axis.path == *path) {
                        *level = Some(axis.levels[index % axis.levels.len()].clone());
                        index /= axis.levels.len();
                    }
                }
                points.push(Point { series, levels });
            }
        }
        points
    }

    /// The machine at `point`.
    pub(crate) fn config(&self, point: &Point) -> Result<Config> {
        let config = || {
            let mut draft = point.series.draft.clone();
            for (path, level) in self.varied.iter().zip(&point.levels) {
                level
                    .as_ref()
                    .map_or(Ok(()), |it| draft.apply(path, &it.node))?;
            }
            let mut draft = draft.set_all(&self.assignments)?;
            if self.searches_saturation {
                draft.open_loop()?;
            }
            let config = draft.finish()?;
            if self.searches_saturation {
                require_drawn_traffic(&config)?;
            }
            if config.is_self_test() {
                return Err(Diagnostic::bad_input("a self-test has no figures to study")
                    .help("set `node.kind: port`"));
            }
            Ok(config)
        };
        config().map_err(|error| self.blame(point, error))
    }

    /// Adds to `error` which point it is about.
    pub(crate) fn blame(&self, point: &Point, error: Diagnostic) -> Diagnostic {
        match self.describe(point).as_str() {
            "" => error,
            point => error.note(format!("at the point {point}")),
        }
    }

    pub(crate) fn describe(&self, point: &Point) -> String {
        let levels = self.varied.iter().zip(&point.levels);
        let levels = levels.filter_map(|(path, level)| Some(level.as_ref()?.describe(path)));
        let name = Some(point.series.name.clone()).filter(|name| !name.is_empty());
        name.into_iter()
            .chain(levels)
            .collect::<Vec<_>>()
            .join(", ")
    }
}

impl Level {
    /// With the name of what it sets, which a section's level holds already.
    pub(crate) fn describe(&self, path: &str) -> String {
        match self.node.content {
            Content::Map(_) => self.label.clone(),
            _ => format!(
                "{}: {}",
                path.split_once('.').map_or(path, |it| it.1),
                self.label
            ),
        }
    }
}
