//! Each curve's colour and symbol, and the key to them.

use super::canvas::{Area, Drawn, font};
use super::{Curve, Mark, Plot, Stroke, shortened};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// Okabe and Ito's, which the colour-blind can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(60, 60, 60),
];

const SYMBOLS: [&[(i32, i32)]; 3] = [
    &[],
    &[(-3, -3), (3, -3), (3, 3), (-3, 3)],
    &[(0, -5), (5, 0), (0, 5), (-5, 0)],
];

const LINE: i32 = 20;
const LONGEST_NAME: usize = 36;

pub fn colour(curve: usize) -> RGBColor {
    COLOURS[curve % COLOURS.len()]
}

pub fn draw_symbol(area: &Area, curve: usize, (x, y): (i32, i32)) -> Drawn {
    let style = colour(curve).filled();
    match SYMBOLS[curve % SYMBOLS.len()] {
        [] => area.draw(&Circle::new((x, y), 4, style)),
        corners => {
            let corners = corners.iter().map(|(right, down)| (x + right, y + down));
            area.draw(&Polygon::new(corners.collect::<Vec<_>>(), style))
        }
    }
}

pub fn draw_mark(area: &Area, mark: &Mark, colour: RGBColor, at: (i32, i32)) -> Drawn {
    match mark {
        Mark::Saturated => area.draw(&TriangleMarker::new(at, 5, colour.filled())),
        Mark::Undecided => area.draw(&Circle::new(at, 4, colour.stroke_width(1))),
        Mark::Stopped(_) => area.draw(&Cross::new(at, 4, colour.stroke_width(2))),
    }
}

pub fn draw_line(area: &Area, curve: usize, stroke: Stroke, path: Vec<(i32, i32)>) -> Drawn {
    let style = colour(curve).stroke_width(2);
    match stroke {
        Stroke::None | Stroke::Bars => Ok(()),
        Stroke::Thin => area.draw(&PathElement::new(path, colour(curve))),
        Stroke::Dashed => area.draw(&plotters::element::DashedPathElement::new(
            path, 6, 4, style,
        )),
        Stroke::Solid => area.draw(&PathElement::new(path, style)),
    }
}

enum Sample<'a> {
    Curve(usize, &'a Curve),
    Mark(&'a Mark),
    Interval,
}

pub struct Legend<'a>(Vec<(Sample<'a>, String)>);

impl<'a> Legend<'a> {
    pub fn of(plot: &'a Plot) -> Self {
        let named = plot
            .curves
            .iter()
            .enumerate()
            .filter(|it| !it.1.name.is_empty());
        let entry = |(index, it): (_, &'a Curve)| {
            (Sample::Curve(index, it), shortened(&it.name, LONGEST_NAME))
        };
        let mut entries: Vec<_> = named.map(entry).collect();
        let dots = || plot.curves.iter().flat_map(|curve| &curve.dots);
        if dots().any(|dot| dot.ci95.is_some_and(|half| half > 0.0)) {
            entries.push((Sample::Interval, "95% interval".into()));
        }
        let mut marks = Vec::new();
        for mark in dots().filter_map(|dot| dot.mark.as_ref()) {
            if !marks.contains(&mark) {
                marks.push(mark);
            }
        }
        entries.extend(marks.into_iter().map(|mark| match mark {
            Mark::Saturated => (Sample::Mark(mark), "saturated".into()),
            Mark::Undecided => (Sample::Mark(mark), "undecided".into()),
            Mark::Stopped(outcome) => (Sample::Mark(mark), outcome.clone()),
        }));
        Self(entries)
    }

    /// Its width and height, going by a generous width for a character.
    pub fn size(&self) -> (u32, u32) {
        let longest = self.0.iter().map(|(_, name)| name.chars().count()).max();
        let width = longest.map_or(0, |characters| 44 + characters as u32 * 15 / 2);
        (width, self.0.len() as u32 * LINE as u32)
    }

    pub fn draw(&self, area: &Area, (left, top): (i32, i32)) -> Drawn {
        let text = font(13).pos(Pos::new(HPos::Left, VPos::Center));
        for ((sample, name), y) in self.0.iter().zip((top + LINE / 2..).step_by(LINE as usize)) {
            let (middle, grey) = ((left + 13, y), RGBColor(110, 110, 110));
            match *sample {
                Sample::Curve(index, curve) => {
                    draw_line(area, index, curve.stroke, vec![(left, y), (left + 26, y)])?;
                    if curve.has_symbols() {
                        draw_symbol(area, index, middle)?;
                    }
                }
                Sample::Mark(mark) => draw_mark(area, mark, grey, middle)?,
                Sample::Interval => draw_interval(area, grey, middle.0, [y - 6, y + 6])?,
            }
            area.draw_text(name, &text, (left + 33, y))?;
        }
        Ok(())
    }
}

pub fn draw_interval(area: &Area, colour: RGBColor, x: i32, [low, high]: [i32; 2]) -> Drawn {
    let cap = |y| [(x, y), (x - 4, y), (x + 4, y), (x, y)];
    area.draw(&PathElement::new([cap(low), cap(high)].concat(), colour))
}
