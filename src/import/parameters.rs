//! The value of each of BookSim's keys, and which of them the machine has followed.

use super::syntax::{Statement, items};
use super::{Unmatched, names};
use ocube_config::spelling;
use ocube_config::{Diagnostic, Place, Result, quoted};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::RangeInclusive;

/// Beyond the length of any key, so that no time goes on the spelling of a longer one.
const LONGEST_SLIP: usize = 40;

pub struct Parameters {
    written: BTreeMap<String, Place>,
    followed: BTreeSet<&'static str>,
    /// How the machine differs from these keys, whether they were written or not.
    differences: BTreeMap<&'static str, String>,
}

impl Parameters {
    /// The last statement of a key wins.
    pub fn new(statements: Vec<Statement>) -> Self {
        Self {
            written: (statements.into_iter().map(|it| (it.key, it.value))).collect(),
            followed: BTreeSet::new(),
            differences: BTreeMap::new(),
        }
    }

    /// The value for the first class of traffic, if there is a list.
    pub fn word(&mut self, key: &'static str) -> String {
        self.followed.insert(key);
        items(self.place(key).text())[0].to_lowercase()
    }

    /// As it was written.
    pub fn text(&mut self, key: &'static str) -> String {
        self.followed.insert(key);
        self.place(key).text().into()
    }

    /// For keys that have no effect on this configuration in BookSim either.
    pub fn pass_over(&mut self, keys: &'static str) {
        self.followed.extend(keys.split(' '));
    }

    /// The nearest in `range` to what the file asks for.
    pub fn nearest(&mut self, key: &'static str, range: RangeInclusive<u32>) -> Result<u32> {
        let wanted = self.whole(key, *range.start()..=u32::MAX)?;
        if wanted > *range.end() {
            self.differs(key, format!("the machine has {}", range.end()));
        }
        Ok(wanted.min(*range.end()))
    }

    pub fn whole(&mut self, key: &'static str, range: RangeInclusive<u32>) -> Result<u32> {
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        let whole = self.word(key).parse().ok().filter(|it| range.contains(it));
        whole.ok_or_else(|| self.refuse(key, expected))
    }

    pub fn flag(&mut self, key: &'static str) -> Result<bool> {
        Ok(self.whole(key, 0..=1)? == 1)
    }

    pub fn number(&mut self, key: &'static str, most: f64) -> Result<f64> {
        let number = (self.word(key).parse().ok()).filter(|it| (0.0..=most).contains(it));
        number.ok_or_else(|| self.refuse(key, format!("a number from 0 to {most}")))
    }

    /// For a key of which only the `usual` values have a counterpart.
    pub fn expect(&mut self, key: &'static str, usual: &[&str], otherwise: &str) {
        if !usual.contains(&self.word(key).as_str()) {
            self.differs(key, otherwise);
        }
    }

    /// For keys of which only the default has a counterpart.
    pub fn expect_defaults(&mut self, keys: &'static str, otherwise: &str) {
        for key in keys.split(' ') {
            self.expect(key, &[names::default(key)], otherwise);
        }
    }

    pub fn differs(&mut self, key: &'static str, how: impl Display) {
        self.differences.insert(key, how.to_string());
    }

    pub fn refuse(&self, key: &str, expected: impl Display) -> Diagnostic {
        let place = self.place(key);
        Diagnostic::bad_input(format!("cannot import `{key}` of {}", quoted(place.text())))
            .at(&place, format!("must be {expected}"))
            .help(format!("`{key}=VALUE` after the file's name overrides it"))
    }

    /// The differences, and then the keys that nothing has read.
    pub fn unmatched(&self) -> Vec<Unmatched> {
        let unread = (self.written.keys()).filter(|key| !self.followed.contains(key.as_str()));
        (self
            .differences
            .iter()
            .map(|(key, how)| (*key, how.clone())))
        .chain(unread.map(|key| (key.as_str(), why_unread(key))))
        .map(|(key, reason)| Unmatched {
            key: key.into(),
            value: self.place(key).text().into(),
            reason,
        })
        .collect()
    }

    fn place(&self, key: &str) -> Place {
        self.written.get(key).cloned().unwrap_or_else(|| {
            let value = names::default(key);
            let origin = format!("BookSim's default {key} = ");
            Place::whole(None, format!("{origin}{value}")).part(origin.len()..usize::MAX)
        })
    }
}

fn why_unread(key: &str) -> String {
    if names::all().any(|name| name == key) {
        return "no counterpart".into();
    }
    let near = (key.len() <= LONGEST_SLIP).then(|| spelling::nearest(key, names::all()));
    match near.flatten() {
        Some(near) => format!("not a key of BookSim 2; did you mean `{near}`?"),
        None => "not a key of BookSim 2".into(),
    }
}
