//! What a plot and its legend are drawn on, and in which letters.

use plotters::coord::Shift;
use plotters::prelude::*;

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub fn font(pixels: u32) -> TextStyle<'static> {
    // The SVG back end divides sizes by this.
    ("sans-serif", f64::from(pixels) * 1.24)
        .into_font()
        .color(&RGBColor(34, 34, 34))
}
