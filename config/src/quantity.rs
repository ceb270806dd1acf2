//! Numbers, times and rates, as people write them. An error says what the text must be.

use std::fmt;
use std::str::FromStr;

type Parsed<T> = Result<T, String>;

/// Units from the smallest up, each with its power of ten.
pub struct Units {
    scales: &'static [(&'static str, i32)],
    expected: &'static str,
}

const TIME: Units = Units {
    scales: &[("ns", 0), ("us", 3), ("ms", 6), ("s", 9)],
    expected: "a time such as `30 us`, in ns, us, ms, s or cycles",
};
pub const BIT_RATE: Units = Units {
    scales: &[("bit/s", 0), ("kbit/s", 3), ("Mbit/s", 6), ("Gbit/s", 9)],
    expected: "a rate such as `20 Mbit/s`, in bit/s, kbit/s, Mbit/s or Gbit/s",
};
pub const FREQUENCY: Units = Units {
    scales: &[("Hz", 0), ("kHz", 3), ("MHz", 6), ("GHz", 9)],
    expected: "a frequency such as `25 MHz`, in Hz, kHz, MHz or GHz",
};

impl Units {
    /// The value in the smallest unit.
    pub fn parse(&self, text: &str) -> Parsed<f64> {
        let (number, unit) = split_unit(text);
        let unit = usual_spelling(unit);
        let scale = (self.scales.iter()).find(|(name, _)| name.eq_ignore_ascii_case(&unit));
        let (_, power) = scale.ok_or(self.expected)?;
        scaled(number, *power, self.expected)
    }

    /// The name of a million of the smallest unit.
    pub fn mega(&self) -> &'static str {
        self.scales[2].0
    }

    /// In the largest unit that leaves a digit before the point and reads back exactly.
    pub fn format(&self, value: f64) -> String {
        let larger = self.scales.iter().rev().find_map(|&(unit, power)| {
            let number = value / 10f64.powi(power);
            let text = format!("{number} {unit}");
            (number >= 1.0 && self.parse(&text) == Ok(value)).then_some(text)
        });
        larger.unwrap_or_else(|| format!("{value} {}", self.scales[0].0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Time {
    Nanoseconds(f64),
    Cycles(f64),
}

impl Time {
    pub fn cycles(self, clock_hz: f64) -> f64 {
        match self {
            Self::Nanoseconds(time) => time * clock_hz / 1e9,
            Self::Cycles(cycles) => cycles,
        }
    }
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Parsed<Self> {
        match split_unit(text) {
            (count, unit) if usual_spelling(unit) == "cycles" => amount(count).map(Self::Cycles),
            (zero, "") if number(zero) == Ok(0.0) => Ok(Self::Nanoseconds(0.0)),
            _ => TIME.parse(text).map(Self::Nanoseconds),
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Nanoseconds(time) => formatter.write_str(&TIME.format(time)),
            Self::Cycles(cycles) => write!(formatter, "{cycles} cycles"),
        }
    }
}

/// To twelve digits, which drops what binary fractions add to 0.1 + 0.2.
pub fn tidy(value: f64) -> f64 {
    format!("{value:.11e}").parse().expect("it is a number")
}

/// Finite and not negative.
pub fn number(text: &str) -> Parsed<f64> {
    scaled(text, 0, "a number")
}

/// A number of things that are too small to come in thousandths, so that a comma groups digits.
pub fn amount(text: &str) -> Parsed<f64> {
    number(&ungrouped(text, &[',']))
}

pub fn whole(text: &str) -> Parsed<u64> {
    const EXPECTED: &str = "a whole number";
    let text = ungrouped(&ungrouped(text, GROUP_MARKS), &[',']).to_lowercase();
    let exact = match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => text.strip_suffix(".0").unwrap_or(&text).parse(),
    };
    exact.or_else(|_| match scaled(&text, 0, EXPECTED)? {
        // 1.000 is one to some and a thousand to others.
        value if value.fract() != 0.0 || ungrouped(&text, &['.']) != text => {
            Err(format!("{EXPECTED}, written without a point"))
        }
        value if value >= (1u64 << f64::MANTISSA_DIGITS) as f64 => {
            Err(format!("at most {}, written in full", u64::MAX))
        }
        value => Ok(value as u64),
    })
}

/// Marks that nobody uses as a decimal point.
const GROUP_MARKS: &[char] = &['_', ' ', '\'', '’', '\u{a0}', '\u{202f}'];

/// Drops `marks` if they stand between groups of three digits.
fn ungrouped(text: &str, marks: &[char]) -> String {
    let groups: Vec<_> = text.trim().split(marks).collect();
    let digits = |group: &str| group.bytes().take_while(u8::is_ascii_digit).count();
    let is_grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| digits(group) == 3);
    match is_grouped {
        true => groups.concat(),
        false => text.trim().into(),
    }
}

/// Scales in decimal, so that `0.03 ms` is exactly `30 us`.
fn scaled(text: &str, power: i32, expected: &str) -> Parsed<f64> {
    let text = ungrouped(text, GROUP_MARKS).replace('−', "-");
    if text.contains(',') {
        return Err("written with a point for decimals, and no comma".into());
    }
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let exponent: i32 = exponent.parse().map_err(|_| expected)?;
    match format!("{digits}e{}", exponent.saturating_add(power)).parse::<f64>() {
        Ok(value) if value < 0.0 => Err("zero or more".into()),
        Ok(value) if value.is_finite() => Ok(value.abs()),
        Ok(_) => Err("far smaller".into()),
        Err(_) => Err(expected.into()),
    }
}

fn split_unit(text: &str) -> (&str, &str) {
    let number = text.trim_end_matches(|c: char| !c.is_ascii_digit() && c != '.');
    (number, text[number.len()..].trim())
}

fn usual_spelling(unit: &str) -> String {
    // A capital B means bytes, so these two are told apart by their case.
    let unit = unit.replace("bps", "bit/s").replace("b/s", "bit/s");
    match unit.to_lowercase().replace(['µ', 'μ'], "u") {
        unit if unit == "cycle" => "cycles".into(),
        unit => unit.replace("bits", "bit").replace("sec", "s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_are_read_in_every_clear_spelling() {
        for text in [
            "65536", "65,536", "65_536", "65 536", "65536.00", "6.5536E4", "+65536", "0x10000",
        ] {
            assert_eq!(whole(text), Ok(65_536), "{text}");
        }
        assert_eq!(whole("18446744073709551615"), Ok(u64::MAX));
    }

    #[test]
    fn doubtful_whole_numbers_are_refused() {
        for text in [
            "",
            "1.000",
            "6,4",
            "0,064",
            "6 4",
            "1.5",
            "-1",
            "nan",
            "inf",
            "1e999",
            "1e17",
            "18446744073709551616",
        ] {
            assert!(whole(text).is_err(), "{text}");
        }
    }

    #[test]
    fn one_time_has_many_spellings() {
        for text in [
            "30us",
            "30 µs",
            "30 μs",
            "30\u{a0}US",
            "0.03 ms",
            "3e-5 s",
            "30 000 ns",
            "30 usec",
        ] {
            assert_eq!(text.parse(), Ok(Time::Nanoseconds(30_000.0)), "{text}");
        }
        assert_eq!("1,000 Cycles".parse(), Ok(Time::Cycles(1_000.0)));
    }

    #[test]
    fn ambiguous_quantities_are_refused() {
        for text in ["30", "1,500 ms", "1,5 ms", "ms", "3 m"] {
            assert!(text.parse::<Time>().is_err(), "{text}");
        }
        assert_eq!(BIT_RATE.parse("20 Mbps"), Ok(20e6));
        assert!(BIT_RATE.parse("20 MB/s").is_err());
    }

    #[test]
    fn what_is_formatted_reads_back_exactly() {
        for value in (0..2_000).map(|step| 1.013_f64.powi(step) / 7.0) {
            assert_eq!(FREQUENCY.parse(&FREQUENCY.format(value)), Ok(value));
        }
        assert_eq!(FREQUENCY.format(33.3e6), "33.3 MHz");
    }
}
