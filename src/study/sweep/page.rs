//! A sweep's `index.html`.

use super::{Results, Row};
use crate::figures;
use crate::report::{html, readable};
use maud::{Markup, html};

/// A browser lays out this many rows at once; `results.csv` has the rest.
const MOST_ROWS: usize = 2000;

/// `plots` are the name and text of each SVG file.
pub fn page(results: &Results, plots: &[(String, String)]) -> String {
    let study = results.study;
    let runs: usize = results.rows.iter().map(|row| row.records.len()).sum();
    let content = html! {
        p {
            (results.rows.len()) " points in " (runs) " runs. "
            @if study.seeds > 1 {
                "Each figure is the mean over " (study.seeds) " seeds, with its 95% confidence interval. "
            }
            "Marks above a plot are points that saturated, whose window was too short to tell, or that did not run to their end. "
            a href="results.csv" { "results.csv" } " has a row for each run, and "
            a href="results.json" { "results.json" } " each point's machine."
        }
        div.plots {
            @for (name, svg) in plots {
                figure { (html::svg(svg)) figcaption { a href=(name) { (name) } } }
            }
        }
        h2 { "Points" }
        (table(results))
        @if results.rows.len() > MOST_ROWS { p { "These are the first " (MOST_ROWS) "." } }
    };
    html::page(&study.title, content)
}

fn table(results: &Results) -> Markup {
    let (study, figures) = (results.study, results.tabled_figures());
    let has_series = study.series.iter().any(|series| !series.name.is_empty());
    let row = |row: &Row| {
        let (point, outcome) = (
            &row.planned.point,
            readable::verdict(row.outcome(), row.backlog()),
        );
        let problem = row.records.iter().find_map(|it| it.problem.as_ref());
        html! { tr {
            @if has_series { td.text { (point.series.name) } }
            @for level in &point.levels { td { @if let Some(level) = level { (level.label) } } }
            td.text.(outcome) title=[problem] { (outcome) }
            @for &figure in &figures { td { (row.mean(figure).map(readable::estimate).unwrap_or_default().replace("+/-", "±")) } }
        } }
    };
    html! { table {
        tr {
            @if has_series { th.text { "Series" } }
            @for path in &study.varied { th { (path) } }
            th.text { "Outcome" }
            @for figure in &figures { th { (figures::heading(figure)) } }
        }
        @for each in results.rows.iter().take(MOST_ROWS) { (row(each)) }
    } }
}
