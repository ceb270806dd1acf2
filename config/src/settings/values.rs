//! Reads each key's value as its kind.

use super::Settings;
use crate::{Key, Named, Record, Result, Value};
use std::ops::RangeInclusive;
use std::path::Path;

impl Settings {
    pub fn word(&self, key: &Key) -> &'static str {
        match self.get(key) {
            Some(Value::Word(word)) => word,
            Some(Value::Flag(true)) => "true",
            Some(Value::Flag(false)) => "false",
            _ => self.misread(key, "word"),
        }
    }

    pub fn flag(&self, key: &Key) -> bool {
        match self.get(key) {
            Some(&Value::Flag(flag)) => flag,
            _ => self.misread(key, "flag"),
        }
    }

    pub fn whole(&self, key: &Key) -> u64 {
        match self.get(key) {
            Some(&Value::Whole(whole) | &Value::Bytes(whole)) => whole,
            _ => self.misread(key, "whole number"),
        }
    }

    /// Whatever overflows is beyond every limit, which the check that follows then names.
    pub fn count(&self, key: &Key) -> u32 {
        u32::try_from(self.whole(key)).unwrap_or(u32::MAX)
    }

    /// As [`Self::count`], for a list that need not be set.
    pub fn counts(&self, key: &Key) -> Option<Vec<u32>> {
        let count = |&whole: &u64| u32::try_from(whole).unwrap_or(u32::MAX);
        match self.get(key)? {
            Value::Wholes(wholes) => Some(wholes.iter().map(count).collect()),
            _ => self.misread(key, "list"),
        }
    }

    pub fn file(&self, key: &Key) -> Option<&Path> {
        match self.get(key)? {
            Value::File(path) => Some(path.as_ref()),
            _ => self.misread(key, "file"),
        }
    }

    /// Each key that names a file, with that file.
    #[doc(hidden)]
    pub fn files(&self) -> impl Iterator<Item = (&'static Key, &Path)> {
        self.keys.all().filter_map(|key| match self.get(key)? {
            Value::File(path) => Some((key, path.as_ref())),
            _ => None,
        })
    }

    /// Empty if it is not set.
    #[doc(hidden)]
    pub fn file_list(&self, key: &Key) -> Vec<&Path> {
        match self.get(key) {
            Some(Value::Files(paths)) => paths.iter().map(Path::new).collect(),
            None => Vec::new(),
            _ => self.misread(key, "list of files"),
        }
    }

    pub fn text(&self, key: &Key) -> Option<&str> {
        match self.get(key)? {
            Value::Text(text) => Some(text),
            _ => self.misread(key, "text"),
        }
    }

    /// Empty if it is not set.
    #[doc(hidden)]
    pub fn named(&self, key: &Key) -> &[Named] {
        match self.get(key) {
            Some(Value::Named(entries)) => entries,
            None => &[],
            _ => self.misread(key, "map"),
        }
    }

    /// Empty if it is not set.
    #[doc(hidden)]
    pub fn records(&self, key: &Key) -> &[Record] {
        match self.get(key) {
            Some(Value::Records(records)) => records,
            None => &[],
            _ => self.misread(key, "list of records"),
        }
    }

    pub fn number(&self, key: &Key) -> f64 {
        match self.get(key) {
            Some(&Value::Number(number) | &Value::Rate(number, _)) => number,
            _ => self.misread(key, "number"),
        }
    }

    /// A time, in cycles of a clock.
    pub fn cycles(&self, key: &Key, clock_hz: f64) -> f64 {
        match self.get(key) {
            Some(&Value::Time(time)) => time.cycles(clock_hz),
            _ => self.misread(key, "time"),
        }
    }

    fn misread(&self, key: &Key, kind: &str) -> ! {
        match self.keys.key(key.path) {
            Some(_) => panic!("`{}` holds no {kind}", key.path),
            None => panic!(
                "a part reads `{}`, but does not list it among its keys",
                key.path
            ),
        }
    }

    pub fn is_set(&self, key: &Key) -> bool {
        self.get(key).is_some()
    }

    /// A whole number, or the error that it is outside `range`.
    pub fn within(&self, key: &Key, range: RangeInclusive<u32>) -> Result<u32> {
        match u32::try_from(self.whole(key)) {
            Ok(count) if range.contains(&count) => Ok(count),
            _ => Err(self.refuse(key, &format!("from {} to {}", range.start(), range.end()))),
        }
    }

    pub fn count_unless_auto(&self, key: &Key) -> Option<u32> {
        matches!(self.get(key), Some(Value::Whole(_))).then(|| self.count(key))
    }
}
