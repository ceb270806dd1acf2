//! Turns cycles into the whole ticks that a wave file counts.

/// Edges are placed to this fraction of a period or better.
const TICKS_PER_PERIOD: f64 = 1_000.0;

#[derive(Clone, Copy)]
pub(super) struct Timescale {
    /// A tick is a second divided by 1,000 this many times.
    pub thousandths: u8,
    /// Ticks in half a period, as an exact fraction, so that no error builds up.
    numerator: u128,
    denominator: u128,
}

impl Timescale {
    /// The longest tick on which every edge falls, or else that is short against the period.
    pub fn new(clock_hz: f64) -> Self {
        assert!(
            (1.0..=1e12).contains(&clock_hz),
            "waves need a clock from 1 Hz to 1 THz"
        );
        let makes_whole = f64::from(f64::MANTISSA_DIGITS).exp2() / clock_hz.log2().floor().exp2();
        let mut scale = Self {
            thousandths: 0,
            numerator: makes_whole as u128,
            denominator: 2 * (clock_hz * makes_whole) as u128,
        };
        while !scale.numerator.is_multiple_of(scale.denominator)
            && 1e3_f64.powi(scale.thousandths.into()) < clock_hz * TICKS_PER_PERIOD
        {
            scale.thousandths += 1;
            scale.numerator *= 1_000;
        }
        scale
    }

    /// When `cycle` starts.
    pub fn rise(self, cycle: u64) -> u64 {
        self.edge(2 * u128::from(cycle))
    }

    pub fn fall(self, cycle: u64) -> u64 {
        self.edge(2 * u128::from(cycle) + 1)
    }

    fn edge(self, half_periods: u128) -> u64 {
        ((half_periods * self.numerator + self.denominator / 2) / self.denominator) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_clock_gets_a_long_tick() {
        let scale = Timescale::new(25e6);
        assert_eq!(
            (scale.thousandths, scale.rise(3), scale.fall(3)),
            (3, 120, 140)
        );
    }

    #[test]
    fn an_awkward_clock_does_not_drift() {
        let scale = Timescale::new(3e6);
        assert_eq!(
            (scale.thousandths, scale.rise(1), scale.rise(2)),
            (4, 333_333, 666_667)
        );
        assert_eq!(scale.rise(999_999_999_999), 333_333_333_333_000_000);
    }

    #[test]
    fn the_extreme_clocks_fit() {
        assert_eq!(
            Timescale::new(1.0).rise(1_000_000_000_000),
            1_000_000_000_000_000
        );
        let fastest = Timescale::new(1e12);
        assert_eq!((fastest.thousandths, fastest.fall(0)), (5, 500));
    }
}
