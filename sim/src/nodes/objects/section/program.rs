//! A Simula program's figures.

use crate::ProgramFigures;
use ocube_config::text::{Grouped, figure, table};

/// The nodes whose utilisation is listed one by one.
const LISTED_NODES: usize = 64;

pub fn times(program: &ProgramFigures) -> Vec<String> {
    let shares = &program.utilisation_pct;
    let mean = shares.iter().sum::<f64>() / shares.len() as f64;
    let most = shares.iter().copied().fold(0.0, f64::max);
    let rows = (0..)
        .step_by(16)
        .zip(shares.chunks(16))
        .map(|(first, row)| {
            let cells: String = row.iter().map(|share| format!("{share:>4.0}")).collect();
            format!("{:>11} {cells}", format!("from {first}"))
        });
    let totals = [
        format!(
            "Run time    {} us, for {} instructions",
            figure(program.run_time_us),
            Grouped(program.instructions)
        ),
        format!("Nodes busy  {mean:.1}% on average, and {most:.1}% at most"),
    ];
    (totals
        .into_iter()
        .chain(rows.filter(|_| shares.len() <= LISTED_NODES)))
    .collect()
}

pub fn classes(program: &ProgramFigures) -> Vec<String> {
    let line = |name: &str, [objects, messages, time]: [&str; 3]| {
        format!("{name:<24} {objects:>10} {messages:>10} {time:>12}")
    };
    let count = |count| Grouped(count).to_string();
    let rows = program.classes.iter().flat_map(|class| {
        let attributes = class.attributes.iter().map(|it| {
            line(
                &format!("  {}", it.attribute),
                ["", &count(it.messages), &figure(it.time_us)],
            )
        });
        let cells = [
            count(class.objects),
            count(class.messages),
            figure(class.time_us),
        ];
        [line(&class.class, cells.each_ref().map(String::as_str))]
            .into_iter()
            .chain(attributes)
    });
    table(
        line("Class and attribute", ["objects", "messages", "time, us"]),
        rows,
    )
}
