//! Plots as SVG.

mod canvas;
mod draw;
mod legend;
mod scale;

pub struct Plot {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub curves: Vec<Curve>,
}

pub struct Axis {
    pub label: String,
    /// If there are any, they stand at 0, 1, 2 and so on, in place of numbers.
    pub names: Vec<String>,
}

pub struct Curve {
    /// Empty for one that needs no legend.
    pub name: String,
    pub stroke: Stroke,
    pub dots: Vec<Dot>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stroke {
    Solid,
    Dashed,
    /// Without symbols.
    Thin,
    /// The dots alone.
    None,
    /// Each two dots are the top of a bar.
    Bars,
}

pub struct Dot {
    pub x: f64,
    /// `None` leaves a gap in the curve.
    pub y: Option<f64>,
    /// Half the height of its confidence interval.
    pub ci95: Option<f64>,
    /// Drawn above the plot, since such a point may have no value.
    pub mark: Option<Mark>,
    pub note: Option<String>,
}

#[derive(PartialEq)]
pub enum Mark {
    Saturated,
    /// The window was too short to tell whether it saturates.
    Undecided,
    /// With the outcome's name.
    Stopped(String),
}

impl Axis {
    pub fn new(name: &str, unit: &str) -> Self {
        let label = match unit {
            "" => name.into(),
            _ => format!("{name} ({unit})"),
        };
        let names = Vec::new();
        Self { label, names }
    }
}

impl Dot {
    pub fn at(x: f64, y: f64) -> Self {
        Self {
            x,
            y: Some(y),
            ci95: None,
            mark: None,
            note: None,
        }
    }
}

/// Cut to `most` characters.
fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
