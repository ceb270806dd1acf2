//! The kinds of value that a key can take.

use super::quantity::{self, Time, Units};
use super::spelling;
use crate::diagnostic::{Diagnostic, Place, Result, one_of, quoted};
use serde_json::json;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub enum Kind {
    /// One of these.
    Word(&'static [&'static str]),
    Whole,
    Number,
    Bits,
    Time,
    Rate(&'static Units),
    /// Relative to the file that names it.
    File,
}

#[derive(Clone)]
pub enum Value {
    Word(&'static str),
    Whole(u64),
    Number(f64),
    Time(Time),
    Rate(f64, &'static Units),
    /// Absolute, so that it means the same from every directory.
    File(String),
}

impl Kind {
    /// Reads `text`, which the user gave for the key `name` at `place`.
    pub fn read(&self, name: &str, text: &str, place: &Place) -> Result<Value> {
        let value = match *self {
            Self::Word(words) => return word(name, text, place, words),
            Self::File => return file(name, text, place),
            Self::Whole => quantity::whole(text).map(Value::Whole),
            Self::Number => quantity::number(text).map(Value::Number),
            Self::Bits => quantity::amount(text).map(Value::Number),
            Self::Time => text.parse().map(Value::Time),
            Self::Rate(units) => units.parse(text).map(|rate| Value::Rate(rate, units)),
        };
        value.map_err(|expected| refusal(name, text, place, &expected))
    }
}

impl Value {
    /// What [`Kind::read`] would turn into this value again.
    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Word(word) => word
                .parse::<u64>()
                .map_or(json!(word), |count| json!(count)),
            Self::Whole(whole) => json!(whole),
            Self::Number(number) if *number == f64::from(*number as u32) => json!(*number as u32),
            Self::Number(number) => json!(number),
            Self::Time(time) => json!(time.to_string()),
            Self::Rate(rate, units) => json!(units.format(*rate)),
            Self::File(path) => json!(path),
        }
    }
}

pub fn refusal(name: &str, text: &str, place: &Place, expected: &str) -> Diagnostic {
    Diagnostic::bad_input(format!("`{name}` cannot be {}", quoted(text)))
        .at(place, format!("must be {expected}"))
}

fn word(name: &str, text: &str, place: &Place, words: &[&'static str]) -> Result<Value> {
    let words = words.iter().copied();
    // A count is compared by its value: `-1` has the letters of `1`, and `1.0` has not.
    let is_meant = |word: &&str| match word.parse::<u64>() {
        Ok(count) => quantity::whole(text) == Ok(count),
        Err(_) => spelling::same(text, word),
    };
    words
        .clone()
        .find(is_meant)
        .map(Value::Word)
        .ok_or_else(|| {
            let refusal = refusal(name, text, place, &one_of(words.clone()));
            match spelling::nearest(text, words.filter(|word| word.parse::<u64>().is_err())) {
                Some(near) => refusal.help(format!("did you mean `{near}`?")),
                None => refusal,
            }
        })
}

fn file(name: &str, text: &str, place: &Place) -> Result<Value> {
    let directory = place.source.file.as_deref().and_then(Path::parent);
    let path = directory.map_or(PathBuf::from(text), |directory| directory.join(text));
    let refuse = |expected| refusal(name, text, place, expected);
    let absolute = match path.metadata() {
        Ok(found) if found.is_dir() => return Err(refuse("a file, not a directory")),
        Ok(found) if found.is_file() => path.canonicalize(),
        // A pipe has no canonical name.
        Ok(_) => std::path::absolute(&path),
        Err(error) => Err(error),
    };
    match absolute.map(|path| path.into_os_string().into_string()) {
        Ok(Ok(path)) => Ok(Value::File(path)),
        Ok(Err(_)) => Err(refuse("a file whose whole path is valid Unicode")),
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            Err(Diagnostic::file_system("read", &path, error).at(place, "named here"))
        }
        Err(_) => Err(refuse("a file that exists").help(match directory {
            Some(_) => "a relative path starts from the directory of the machine's file",
            None => "a relative path starts from the working directory",
        })),
    }
}
