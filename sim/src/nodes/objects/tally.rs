//! Sums up observations in fixed space.

use crate::{Count, Summary};

const BINS: usize = 24;

#[derive(Default)]
pub(super) struct Tally {
    observations: u64,
    mean: f64,
    /// The sum of squared deviations, by Welford's method.
    scatter: f64,
    extremes: Option<(f64, f64)>,
    /// Their width is this power of two, which grows until the greatest observation fits.
    scale: i32,
    bins: [u64; BINS],
}

impl Tally {
    /// `value` is finite and not negative.
    pub fn record(&mut self, value: f64) {
        self.observations += 1;
        let deviation = value - self.mean;
        self.mean += deviation / self.observations as f64;
        self.scatter += deviation * (value - self.mean);
        let (min, max) = self.extremes.unwrap_or((value, value));
        self.extremes = Some((min.min(value), max.max(value)));
        while value >= self.width() * BINS as f64 {
            let pair = |bin: usize| self.bins.iter().skip(2 * bin).take(2).sum();
            self.bins = std::array::from_fn(pair);
            self.scale += 1;
        }
        self.bins[(value / self.width()) as usize] += 1;
    }

    pub fn summary(&self) -> Option<Summary> {
        self.extremes.map(|(min, max)| Summary {
            observations: self.observations,
            mean: self.mean,
            sd: (self.scatter / (self.observations - 1).max(1) as f64).sqrt(),
            min,
            max,
        })
    }

    /// From zero to the last bin that holds anything.
    pub fn histogram(&self) -> Vec<Count> {
        let used = (self.bins.iter().rposition(|&count| count > 0)).map_or(0, |last| last + 1);
        let bin = |(index, &count)| Count {
            from: f64::from(index) * self.width(),
            to: f64::from(index + 1) * self.width(),
            count,
        };
        (0..).zip(&self.bins[..used]).map(bin).collect()
    }

    fn width(&self) -> f64 {
        2f64.powi(self.scale)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tally_gives_the_moments_and_widens_its_bins_to_fit() {
        let mut tally = Tally::default();
        assert_eq!((tally.summary(), tally.histogram()), (None, Vec::new()));
        [3.0, 0.0, 5.0, 92.0]
            .into_iter()
            .for_each(|value| tally.record(value));
        let summary = tally.summary().unwrap();
        assert_eq!((summary.mean, summary.min, summary.max), (25.0, 0.0, 92.0));
        assert!((summary.sd.powi(2) - 5998.0 / 3.0).abs() < 1e-9);
        let filled = tally.histogram().into_iter().filter(|bin| bin.count > 0);
        let filled: Vec<_> = filled.map(|bin| (bin.from, bin.to, bin.count)).collect();
        assert_eq!(filled, [(0.0, 4.0, 2), (4.0, 8.0, 1), (92.0, 96.0, 1)]);
    }
}
