//! A distribution of delays in bounded memory.

use crate::{Bin, Delay};
use hdrhistogram::Histogram;

/// Percentiles are exact below 32,768 cycles and within 0.01% above.
const SIGNIFICANT_DIGITS: u8 = 4;
const MAX_BINS: f64 = 16.0;

pub(crate) struct Delays {
    histogram: Histogram<u64>,
    total: u128,
    min: u64,
    max: u64,
}

impl Default for Delays {
    fn default() -> Self {
        let histogram = Histogram::new(SIGNIFICANT_DIGITS).expect("the precision is supported");
        Self {
            histogram,
            total: 0,
            min: u64::MAX,
            max: 0,
        }
    }
}

impl Delays {
    pub fn record(&mut self, cycles: u64) {
        self.histogram
            .record(cycles)
            .expect("the histogram grows as needed");
        self.total += u128::from(cycles);
        (self.min, self.max) = (self.min.min(cycles), self.max.max(cycles));
    }

    /// In units of `cycles_per_unit` cycles.
    pub fn summary(&self, cycles_per_unit: f64) -> Option<Delay> {
        let unit = |cycles: u64| cycles as f64 / cycles_per_unit;
        let quantile = |quantile| unit(self.histogram.value_at_quantile(quantile).min(self.max));
        (!self.histogram.is_empty()).then(|| Delay {
            mean: self.total as f64 / self.histogram.len() as f64 / cycles_per_unit,
            min: unit(self.min),
            p50: quantile(0.5),
            p99: quantile(0.99),
            max: unit(self.max),
        })
    }

    /// Bins of a round width that reach the 99th percentile; the last also holds what lies beyond.
    pub fn bins(&self, cycles_per_us: f64) -> Vec<Bin> {
        let Some(summary) = self.summary(cycles_per_us) else {
            return Vec::new();
        };
        let (digit, exponent) = round_up(summary.p99.max(1.0 / cycles_per_us) / MAX_BINS);
        // Dividing by a power of ten, where multiplying by its inverse would not, keeps edges short
        // in print.
        let edge = |index: usize| match index as f64 * digit {
            units if exponent < 0.0 => units / libm::exp10(-exponent),
            units => units * libm::exp10(exponent),
        };
        let count = (1..)
            .find(|&count| edge(count) > summary.p99)
            .expect("edges grow");
        let last_edge = count.max((summary.max / edge(1)).round() as usize + 1);
        let bin = |index: usize| {
            let next = if index + 1 == count {
                last_edge
            } else {
                index + 1
            };
            Bin {
                from_us: edge(index),
                to_us: edge(next),
                from_cycles: edge(index) * cycles_per_us,
                to_cycles: edge(next) * cycles_per_us,
                messages: 0,
            }
        };
        let mut bins: Vec<_> = (0..count).map(bin).collect();
        for step in self.histogram.iter_recorded() {
            let delay = step.value_iterated_to().min(self.max) as f64 / cycles_per_us;
            let index = bins
                .partition_point(|bin| bin.to_us <= delay)
                .min(count - 1);
            bins[index].messages += step.count_at_value();
        }
        bins
    }
}

/// The least `digit * 10^exponent` that reaches `width`, with a digit of 1, 2 or 5.
fn round_up(width: f64) -> (f64, f64) {
    let exponent = libm::log10(width).floor();
    let digit = [1.0, 2.0, 5.0]
        .into_iter()
        .find(|digit| digit * libm::exp10(exponent) >= width);
    digit.map_or((1.0, exponent + 1.0), |digit| (digit, exponent))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(cycles: impl IntoIterator<Item = u64>) -> Delays {
        let mut delays = Delays::default();
        cycles.into_iter().for_each(|cycles| delays.record(cycles));
        delays
    }

    #[test]
    fn summarises_in_the_given_unit() {
        let expected = Delay {
            mean: 25.25,
            min: 0.5,
            p50: 25.0,
            p99: 49.5,
            max: 50.0,
        };
        assert_eq!(of(1..=100).summary(2.0), Some(expected));
        assert_eq!(of([]).summary(2.0), None);
    }

    #[test]
    fn the_last_bin_holds_the_outliers() {
        let bins = of((0..1000).chain([1_000_000_000_000])).bins(1000.0);
        assert_eq!(bins.len(), 10);
        assert_eq!(
            bins[3],
            Bin {
                from_us: 0.3,
                to_us: 0.4,
                from_cycles: 300.0,
                to_cycles: 400.0,
                messages: 100
            }
        );
        assert_eq!(
            bins[9],
            Bin {
                from_us: 0.9,
                to_us: 1_000_000_000.1,
                from_cycles: 900.0,
                to_cycles: 1_000_000_000_100.0,
                messages: 101
            }
        );
    }
}
