//! Finds a unit in a table's titles and comments, where it has no effect.

use super::{Layout, Lines, Table, row::COMMENT_MARKS};
use crate::{Diagnostic, Place, quoted};

#[rustfmt::skip]
const PREFIXES: [&str; 11] = ["", "k", "m", "g", "t", "ki", "mi", "gi", "kilo", "mega", "giga"];
const AMOUNTS: [&str; 7] = ["b", "bit", "byte", "word", "flit", "phit", "packet"];
const TIMES: [&str; 7] = ["ps", "ns", "us", "µs", "ms", "seconds", "cycles"];

impl Table {
    /// A warning of the first remark that speaks of a unit other than those `used`.
    pub fn foreign_unit<const N: usize>(
        &self,
        layout: &Layout<N>,
        used: &[&str],
        help: &str,
    ) -> Option<Diagnostic> {
        // Only a capital tells bytes from bits.
        let is_bytes = |unit: &str| unit.contains('B') && !unit.to_lowercase().contains("bit");
        let is_used = |unit: &str| {
            (used.iter()).any(|it| it.eq_ignore_ascii_case(unit) && is_bytes(it) == is_bytes(unit))
        };
        self.remarks(layout).find_map(|remark| {
            let unit = units(remark.text()).find(|unit| !is_used(unit))?;
            let what = format!("the unit {} is not used", quoted(unit));
            Lines::of(&remark).warning(&what, help)
        })
    }

    /// The header is none, since its units are read.
    fn remarks<const N: usize>(&self, layout: &Layout<N>) -> impl Iterator<Item = Place> {
        let header = layout.header.as_ref().map(|row| row.place.span.start);
        let lines = self.file.text().split_inclusive('\n');
        let lines = lines.scan(0, |end, line| {
            *end += line.len();
            Some((*end - line.len()..*end, line))
        });
        lines.filter_map(move |(span, line)| {
            let start = self.file.span.start + span.start;
            let is_header = header.is_some_and(|it| (start..start + line.len()).contains(&it));
            let is_whole = start < layout.body.span.start || line.starts_with(COMMENT_MARKS);
            let offset = if is_whole { 0 } else { line.find(" #")? + 1 };
            (!is_header).then(|| self.file.part(span.start + offset..span.end))
        })
    }
}

/// A rate is a unit wherever it stands. Any other is one only after `in`, or in brackets.
fn units(remark: &str) -> impl Iterator<Item = &str> {
    let words: Vec<_> = remark.split([' ', '\t', ',', ';', '\r', '\n']).collect();
    (0..words.len()).filter_map(move |index| {
        let word = words[index].trim_matches(|c: char| !c.is_alphabetic());
        let lower = word.to_lowercase();
        let numerator = lower.split_once('/').map(|it| it.0);
        let is_rate = (numerator.or(lower.strip_suffix("ps"))).is_some_and(is_amount)
            || (is_amount(&lower) && words.get(index + 1) == Some(&"per"));
        let is_announced = words[index].starts_with(['(', '['])
            || words[..index]
                .last()
                .is_some_and(|it| it.eq_ignore_ascii_case("in"));
        let is_unit = (is_amount(&lower) && lower != "b") || TIMES.contains(&&*lower);
        (is_rate || (is_announced && is_unit)).then_some(word)
    })
}

fn is_amount(word: &str) -> bool {
    let mut units = PREFIXES
        .iter()
        .filter_map(|prefix| word.strip_prefix(prefix));
    units.any(|unit| AMOUNTS.contains(&unit.strip_suffix('s').unwrap_or(unit)))
}
