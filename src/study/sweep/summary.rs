//! What a sweep has done, and its leading figures.

use super::{Published, Results, Row};
use crate::figures;
use crate::report::readable::{estimate, verdict};
use ocube_config::text::page;

/// A longer table would only scroll away.
const MOST_ROWS: usize = 60;

/// Counts of runs.
pub struct Tally {
    pub all: usize,
    /// Those that were stored before this command began.
    pub found: usize,
    pub ran: usize,
    pub left: usize,
}

pub fn shard(Tally { all, ran, left, .. }: &Tally) -> String {
    format!(
        "Ran {ran} of {all} runs. The results are written once the {left} of other shards are stored.\n"
    )
}

pub fn sweep(results: &Results, tally: &Tally, published: &Published) -> String {
    let Tally {
        all, found, ran, ..
    } = tally;
    let closing = vec![
        format!("Ran {ran} of {all} runs, and found {found} stored."),
        format!(
            "Wrote results.csv, results.json, {} {} and {}",
            published.plots,
            if published.plots == 1 {
                "plot"
            } else {
                "plots"
            },
            published.page.display()
        ),
    ];
    page(&[vec![results.study.title.clone()], table(results), closing])
}

fn table(results: &Results) -> Vec<String> {
    let figures = results.tabled_figures();
    let mut headings = vec!["Point".to_owned(), "Outcome".into()];
    headings.extend(figures.iter().map(figures::terse_heading));
    let cells = |row: &Row| {
        let point = results.study.describe(&row.planned.point);
        let means = figures
            .iter()
            .map(|&it| row.mean(it).map_or("-".into(), estimate));
        [point, verdict(row.outcome(), row.backlog())]
            .into_iter()
            .chain(means)
            .collect()
    };
    let rows = results.rows.iter().take(MOST_ROWS).map(cells);
    let rows: Vec<Vec<String>> = [headings].into_iter().chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            match (column, width(column).unwrap_or(0)) {
                (0 | 1, width) => format!("{cell:<width$}"),
                (_, width) => format!("{cell:>width$}"),
            }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().into()
    };
    let more = results.rows.len().saturating_sub(MOST_ROWS);
    let more = (more > 0).then(|| format!("and {more} more points"));
    rows.iter().map(line).chain(more).collect()
}
