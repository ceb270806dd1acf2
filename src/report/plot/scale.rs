//! Chooses an axis's range and ticks, and whether it is logarithmic.

use super::shortened;
use ocube_config::quantity::tidy;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use std::ops::Range;

const TICKS: usize = 9;

/// Values that differ by this factor would flatten the smaller ones on a linear axis.
const WIDE: f64 = 25.0;

/// The characters of all the names along an axis.
const ROOM_FOR_NAMES: usize = 70;

#[derive(Clone)]
pub struct Scale {
    range: Range<f64>,
    is_logarithmic: bool,
    ticks: Vec<f64>,
    names: Vec<String>,
}

impl Scale {
    pub fn of_names(names: &[String]) -> Self {
        let every = names.len().div_ceil(2 * TICKS);
        let room = ROOM_FOR_NAMES * every / names.len();
        Self {
            range: -0.5..names.len() as f64 - 0.5,
            is_logarithmic: false,
            ticks: (0..names.len())
                .step_by(every)
                .map(|it| it as f64)
                .collect(),
            names: names.iter().map(|name| shortened(name, room)).collect(),
        }
    }

    /// Logarithmic if that spreads the values clearly more evenly.
    pub fn horizontal(mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        values.dedup();
        let (low, high) = ends(&values);
        let widest_gap = |warp: fn(f64) -> f64| {
            let gaps = values.windows(2).map(|pair| warp(pair[1]) - warp(pair[0]));
            gaps.fold(0.0, f64::max) / (warp(high) - warp(low))
        };
        if low > 0.0 && high >= 8.0 * low && widest_gap(f64::ln) < 0.8 * widest_gap(|it| it) {
            let mut scale = Self::logarithmic(low, high);
            if values.len() <= TICKS && values.iter().all(|it| it.fract() == 0.0) {
                scale.ticks = values;
            }
            return scale;
        }
        let start = if low < high / 4.0 { 0.0 } else { low };
        let mut scale = Self::linear(start, high, start > 0.0);
        if values.iter().all(|it| it.fract() == 0.0) {
            scale.ticks.retain(|tick| tick.fract() == 0.0);
        }
        scale
    }

    /// From zero, unless the values are far apart. `reach` is the top of the highest interval.
    pub fn vertical(values: &[f64], reach: f64, may_be_logarithmic: bool) -> Self {
        match ends(values) {
            (low, high) if may_be_logarithmic && low > 0.0 && high > WIDE * low => {
                Self::logarithmic(low, high)
            }
            // Two seeds can give an interval that would dwarf every mean.
            (_, high) => Self::linear(0.0, reach.min(1.5 * high).max(high), false),
        }
    }

    fn linear(low: f64, high: f64, has_low_margin: bool) -> Self {
        let margin = if high > low {
            (high - low) * 0.04
        } else {
            high.max(1.0) / 2.0
        };
        let range = (low - if has_low_margin { margin } else { 0.0 }).max(0.0)..high + margin;
        Self {
            ticks: RangedCoordf64::from(range.clone()).key_points(TICKS),
            range,
            is_logarithmic: false,
            names: Vec::new(),
        }
    }

    fn logarithmic(low: f64, high: f64) -> Self {
        let margin = (high / low).powf(0.04);
        let range = low / margin..high * margin;
        let steps: &[f64] = if high / low > 2000.0 {
            &[1.0]
        } else {
            &[1.0, 2.0, 5.0]
        };
        let decades = range.start.log10().floor() as i32..=range.end.log10() as i32;
        let ticks = decades.flat_map(|power| steps.iter().map(move |it| it * 10f64.powi(power)));
        Self {
            ticks: ticks.filter(|tick| range.contains(tick)).collect(),
            range,
            is_logarithmic: true,
            names: Vec::new(),
        }
    }
}

fn ends(values: &[f64]) -> (f64, f64) {
    let extreme = |pick| values.iter().copied().reduce(pick).unwrap_or(0.0);
    (extreme(f64::min as fn(f64, f64) -> f64), extreme(f64::max))
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (first, last): (i32, i32)) -> i32 {
        let Range { start, end } = self.range;
        let warp = |it: f64| if self.is_logarithmic { it.ln() } else { it };
        let share = (warp(value.clamp(start, end)) - warp(start)) / (warp(end) - warp(start));
        first + (share * f64::from(last - first)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        match hint.weight().allow_light_points() {
            true => Vec::new(),
            false => self.ticks.clone(),
        }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, value: &f64) -> String {
        let rounded = tidy(*value);
        match self.names.get(*value as usize) {
            Some(name) => name.clone(),
            None if rounded >= 1e7 => format!("{rounded:e}"),
            None => rounded.to_string(),
        }
    }
}
