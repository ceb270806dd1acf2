//! The mean of independent runs, and how far it can be trusted.

use distrs::StudentsT;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    pub mean: f64,
    /// Half the width of the 95% confidence interval, by Student's t. One run gives none.
    pub ci95: Option<f64>,
    pub runs: usize,
}

impl Estimate {
    /// Takes one value from each run, and gives `None` if there are none.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values: Vec<f64> = values.into_iter().collect();
        let (runs, first) = (values.len() as f64, *values.first()?);
        // Measured from the first, equal values have exactly their own mean and no spread.
        let mean = first + values.iter().map(|value| value - first).sum::<f64>() / runs;
        let scatter: f64 = values.iter().map(|it| (it - mean) * (it - mean)).sum();
        let ci95 = (runs > 1.0)
            .then(|| StudentsT::ppf(0.975, runs - 1.0) * (scatter / (runs - 1.0) / runs).sqrt());
        Some(Self {
            mean,
            ci95,
            runs: values.len(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_that_of_the_tables() {
        // The numbers 1 to n have a variance of n (n + 1) / 12.
        for (runs, t) in [
            (2, 12.706),
            (3, 4.303),
            (5, 2.776),
            (31, 2.042),
            (1001, 1.962),
        ] {
            let estimate = Estimate::of((1..=runs).map(f64::from)).unwrap();
            let error = (f64::from(runs + 1) / 12.0).sqrt();
            assert_eq!(estimate.mean, f64::from(runs + 1) / 2.0);
            assert!(
                (estimate.ci95.unwrap() / error - t).abs() < 6e-4,
                "{estimate:?}"
            );
        }
    }

    #[test]
    fn few_or_equal_values_have_no_spread() {
        let figures = |values: &[f64]| Estimate::of(values.to_vec()).map(|it| (it.mean, it.ci95));
        assert_eq!(figures(&[]), None);
        assert_eq!(figures(&[0.1]), Some((0.1, None)));
        assert_eq!(figures(&[0.1; 3]), Some((0.1, Some(0.0))));
    }
}
