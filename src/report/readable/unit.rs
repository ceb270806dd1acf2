//! The unit in which a time reads best.

use ocube_sim::Report;

#[derive(Clone, Copy)]
pub struct TimeUnit {
    pub name: &'static str,
    pub per_microsecond: f64,
    clock_hz: f64,
}

impl TimeUnit {
    /// Microseconds, unless the mean delay would then begin with a zero or have five digits.
    pub fn for_delays(report: &Report) -> Self {
        let (name, per_microsecond) = match report.message_delay_us.map_or(1.0, |it| it.mean) {
            ..1.0 => ("ns", 1e3),
            ..1e4 => ("us", 1.0),
            ..1e7 => ("ms", 1e-3),
            _ => ("s", 1e-6),
        };
        Self {
            name,
            per_microsecond,
            clock_hz: report.clock_hz,
        }
    }

    pub fn of(self, cycles: f64) -> f64 {
        cycles / (self.clock_hz / 1e6) * self.per_microsecond
    }

    /// For a page, which need not keep to ASCII.
    pub fn symbol(self) -> String {
        self.name.replace('u', "µ")
    }
}
