//! The parallelism profile of a run on the ideal dataflow machine.

use super::plot::{Axis, Curve, Dot, Plot, Stroke};
use ocube_dataflow::{Ideal, Steps};

const COLUMNS: usize = 64;
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

pub fn summary(ideal: &Ideal) -> String {
    let columns = ideal
        .profile
        .chunks(ideal.profile.len().div_ceil(COLUMNS).max(1));
    let means = Vec::from_iter(
        columns.map(|it| it.iter().map(|it| it.fired).sum::<f64>() / it.len() as f64),
    );
    let tallest = means.iter().copied().fold(1.0, f64::max);
    let bars = String::from_iter(
        means
            .iter()
            .map(|it| BARS[(it / tallest * 7.0).round() as usize]),
    );
    let Ideal {
        fired,
        steps,
        most_fired,
        ..
    } = *ideal;
    let mean = fired as f64 / steps.max(1) as f64;
    format!(
        "{fired} firings in {steps} steps: {mean:.1} a step, and at most {most_fired}\n{bars}\n"
    )
}

pub fn csv(ideal: &Ideal) -> String {
    let row = |it: &Steps| format!("{},{},{},{}\n", it.first, it.fired, it.waiting, it.frames);
    format!(
        "step,firings,waiting_tokens,frames\n{}",
        String::from_iter(ideal.profile.iter().map(row))
    )
}

pub fn plot(ideal: &Ideal) -> Plot {
    let curve = |name: &str, count: fn(&Steps) -> f64| Curve {
        name: name.into(),
        stroke: Stroke::Thin,
        dots: ideal
            .profile
            .iter()
            .map(|it| Dot::at(it.first as f64, count(it)))
            .collect(),
    };
    Plot {
        title: "Parallelism on unlimited processors".into(),
        x: Axis::new("Step", ""),
        y: Axis::new("Count", ""),
        curves: vec![
            curve("Firings", |it| it.fired),
            curve("Waiting tokens", |it| it.waiting),
            curve("Frames", |it| it.frames),
        ],
    }
}
