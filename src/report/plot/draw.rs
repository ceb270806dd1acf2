//! Draws a plot.

use super::canvas::{Area, Drawn, font};
use super::legend::{self, Legend};
use super::scale::Scale;
use super::{Curve, Dot, Plot, Stroke, shortened};
use ocube_gen::GENERATED;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// Without the legend and the marks.
const SIZE: (u32, u32) = (560, 390);
const TITLE_HEIGHT: u32 = 38;
const LONGEST_TITLE: usize = 64;

/// The height of one curve's row of marks.
const MARK_ROW: u32 = 11;

/// More symbols than this would hide the line.
const MOST_SYMBOLS: usize = 60;

impl Curve {
    pub(super) fn has_symbols(&self) -> bool {
        match self.stroke {
            Stroke::Solid | Stroke::Dashed => self.dots.len() <= MOST_SYMBOLS,
            stroke => stroke == Stroke::None,
        }
    }

    fn has_marks(&self) -> bool {
        self.dots.iter().any(|dot| dot.mark.is_some())
    }
}

impl Plot {
    pub fn svg(&self) -> String {
        let mut svg = format!("<!-- {GENERATED} -->\n");
        self.draw(&mut svg).expect("a string can be written");
        svg
    }

    fn draw(&self, svg: &mut String) -> Drawn {
        let legend = Legend::of(self);
        let (legend_width, legend_height) = legend.size();
        let marked = self.curves.iter().filter(|it| it.has_marks()).count() as u32;
        let top = TITLE_HEIGHT + marked * MARK_ROW;
        let height = (SIZE.1 + marked * MARK_ROW).max(top + legend_height);
        let area =
            SVGBackend::with_string(svg, (SIZE.0 + legend_width, height)).into_drawing_area();
        area.fill(&WHITE)?;
        let title = font(15).pos(Pos::new(HPos::Left, VPos::Center));
        area.draw_text(&shortened(&self.title, LONGEST_TITLE), &title, (12, 17))?;
        legend.draw(&area, (SIZE.0 as i32, top as i32))?;

        let (x, y) = self.scales();
        let mut chart = ChartBuilder::on(&area)
            .margin_top(top)
            .margin_right(legend_width + 20)
            .x_label_area_size(48)
            .margin_left(8)
            .y_label_area_size(68)
            .build_cartesian_2d(x, y)?;
        (chart.configure_mesh())
            .x_desc(&self.x.label)
            .y_desc(&self.y.label)
            .label_style(font(12))
            .axis_desc_style(font(13))
            .bold_line_style(RGBColor(228, 228, 228))
            .axis_style(RGBColor(120, 120, 120))
            .draw()?;
        let mut mark_row = TITLE_HEIGHT as i32;
        for (index, curve) in self.curves.iter().enumerate() {
            draw_curve(&area, index, curve, mark_row, |x, y| {
                chart.backend_coord(&(x, y))
            })?;
            mark_row += i32::from(curve.has_marks()) * MARK_ROW as i32;
        }
        area.present()
    }

    fn scales(&self) -> (Scale, Scale) {
        let dots = || self.curves.iter().flat_map(|curve| &curve.dots);
        let x = match &self.x.names[..] {
            [] => Scale::horizontal(dots().map(|dot| dot.x).collect()),
            names => Scale::of_names(names),
        };
        if !self.y.names.is_empty() {
            return (x, Scale::of_names(&self.y.names));
        }
        let values: Vec<_> = dots().filter_map(|dot| dot.y).collect();
        let tops = dots().filter_map(|dot| Some(dot.y? + dot.ci95?));
        let is_time = ["(µs)", "(cycles)"]
            .iter()
            .any(|unit| self.y.label.ends_with(unit));
        (
            x,
            Scale::vertical(&values, tops.fold(0.0, f64::max), is_time),
        )
    }
}

fn draw_curve(
    area: &Area,
    index: usize,
    curve: &Curve,
    mark_row: i32,
    pixel: impl Fn(f64, f64) -> (i32, i32),
) -> Drawn {
    let (colour, place) = (legend::colour(index), |dot: &Dot| {
        Some(pixel(dot.x, dot.y?))
    });
    for stretch in curve
        .dots
        .split(|dot| dot.y.is_none())
        .filter(|it| it.len() > 1)
    {
        legend::draw_line(
            area,
            index,
            curve.stroke,
            stretch.iter().filter_map(place).collect(),
        )?;
    }
    if curve.stroke == Stroke::Bars {
        for [left, right] in curve.dots.as_chunks().0 {
            let (top, (x, y)) = (pixel(left.x, left.y.unwrap_or(0.0)), pixel(right.x, 0.0));
            area.draw(&Rectangle::new([top, (x - 1, y)], colour.filled()))?;
        }
    }
    for dot in &curve.dots {
        if let Some(mark) = &dot.mark {
            legend::draw_mark(area, mark, colour, (pixel(dot.x, 0.0).0, mark_row))?;
        }
        let Some((y, at)) = dot.y.zip(place(dot)).filter(|_| curve.has_symbols()) else {
            continue;
        };
        if let Some(half) = dot.ci95.filter(|&half| half > 0.0) {
            let ends = [y - half, y + half].map(|y| pixel(dot.x, y).1);
            legend::draw_interval(area, colour, at.0, ends)?;
        }
        legend::draw_symbol(area, index, at)?;
        if let Some(note) = &dot.note {
            let style = font(11).pos(Pos::new(HPos::Center, VPos::Top));
            area.draw_text(&shortened(note, 20), &style, (at.0, at.1 + 8))?;
        }
    }
    Ok(())
}
