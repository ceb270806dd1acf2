//! The objects' sections of the readable report.

mod collector;
mod deaths;
mod program;

use crate::Report;
use ocube_config::Settings;

pub fn sections(settings: &Settings, report: &Report) -> Vec<Vec<String>> {
    let (Some(figures), Some(counts)) = (&report.collector, &report.objects) else {
        return Vec::new();
    };
    let mut sections = match &report.program {
        Some(program) => vec![program::times(program), program::classes(program)],
        None => vec![
            collector::summaries(figures),
            collector::freed_histogram(figures),
            collector::lifetime_histogram(figures),
        ],
    };
    sections.push(collector::totals(settings, figures, counts));
    sections.extend(counts.deaths.as_ref().map(deaths::totals));
    sections
}
