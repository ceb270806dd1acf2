//! Finds a column by what its heading may be.

use super::Row;
use crate::{Diagnostic, Result, quoted};

pub const SOURCE: Column = Column::named(&[
    "source",
    "src",
    "from",
    "sender",
    "source node",
    "source task",
    "src node",
]);
pub const DESTINATION: Column = Column::named(&[
    "destination",
    "dst",
    "dest",
    "to",
    "target",
    "receiver",
    "destination node",
    "destination task",
    "dst node",
]);

pub struct Column {
    /// The usual one first. An earlier name is preferred to a later one.
    pub names: &'static [&'static str],
    /// What a heading may have in brackets, the usual first. If there are none, brackets are ignored.
    pub units: &'static [&'static str],
}

impl Column {
    pub const fn named(names: &'static [&'static str]) -> Self {
        Self { names, units: &[] }
    }

    pub const fn measured_in(self, units: &'static [&'static str]) -> Self {
        Self { units, ..self }
    }

    pub fn is_called(&self, heading: &str) -> bool {
        self.names.iter().any(|name| is_called(name, heading))
    }

    pub fn is_in(&self, header: &Row) -> bool {
        header.values().any(|heading| self.is_called(heading))
    }

    /// A warning, if the heading of `column` has a unit that is ignored or could be another.
    pub(super) fn doubt(&self, header: &Row, column: usize) -> Option<Diagnostic> {
        let heading = header.cell(column);
        let unit = name_and_unit(heading).1;
        let is_in_name = self
            .names
            .iter()
            .any(|name| letters(name) == letters(heading));
        let may_be_bits_or_bytes = unit == Some("b") || ends_with(heading, ["BPS", "BS"]);
        let (heading, file) = (quoted(heading), header.place.file_name());
        let title = match (self.units.first(), unit) {
            (None, Some(unit)) if !is_in_name => {
                format!(
                    "the unit {} of the column {heading} of {file} is not used",
                    quoted(unit)
                )
            }
            (Some(usual), _) if may_be_bits_or_bytes => {
                format!("the column {heading} of {file} is taken to be in {usual}")
            }
            _ => return None,
        };
        Some(Diagnostic::bad_input(title))
    }

    fn has_unit_of(&self, heading: &str) -> bool {
        // Only the capital tells `MBps` from `Mbps`.
        let is_in_bytes_a_second = ends_with(heading, ["Bps", "Bs"]);
        let is_usual = |unit| self.units.iter().any(|it| letters(it) == letters(unit));
        self.units.is_empty()
            || (!is_in_bytes_a_second && name_and_unit(heading).1.is_none_or(is_usual))
    }

    /// Also takes the heading.
    pub(super) fn find(&self, header: &Row) -> Result<Option<usize>> {
        let called = |name: &&str| {
            let columns = header
                .filled()
                .filter(|&it| is_called(name, header.cell(it)));
            columns.collect::<Vec<_>>()
        };
        let Some(columns) = self.names.iter().map(called).find(|it| !it.is_empty()) else {
            return Ok(None);
        };
        let heading = header.take(columns[0]);
        let fitting = (columns.iter().copied()).filter(|&it| self.has_unit_of(header.cell(it)));
        let (title, label) = match fitting.collect::<Vec<_>>()[..] {
            [column] => return Ok(Some(column)),
            [] => (
                format!("the column {} is in the wrong unit", quoted(heading)),
                format!("it must be in {}", self.units[0]),
            ),
            _ => (
                format!("two columns are called {}", quoted(heading)),
                "rename or remove one".into(),
            ),
        };
        Err(Diagnostic::bad_input(title).at(&header.place, label))
    }
}

/// `time (us)` is called both `time` and `time us`, but `timestamps` is not called `timestamp s`.
fn is_called(name: &str, heading: &str) -> bool {
    let is_plural = name.ends_with(" s") && name.replace(' ', "").eq_ignore_ascii_case(heading);
    let name = letters(name);
    !is_plural && (letters(heading) == name || letters(name_and_unit(heading).0) == name)
}

fn name_and_unit(heading: &str) -> (&str, Option<&str>) {
    match heading.split_once(['(', '[']) {
        Some((name, unit)) => (name, Some(unit.trim_end_matches([')', ']']).trim())),
        None => (heading, heading.contains('%').then_some("%")),
    }
}

/// In this letter case, whatever marks stand between the letters.
fn ends_with(heading: &str, endings: [&str; 2]) -> bool {
    let letters: String = heading.chars().filter(|c| c.is_alphanumeric()).collect();
    endings.iter().any(|ending| letters.ends_with(ending))
}

fn letters(name: &str) -> String {
    let name = name.to_lowercase().replace(['µ', 'μ'], "u");
    name.chars().filter(|c| c.is_alphanumeric()).collect()
}
