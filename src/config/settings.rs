//! The value of each key: defaults, then a preset or a file, then each `--set`.

use super::keys::{ALL, Key, Need, PATTERN};
use super::paths;
use super::quantity::Time;
use super::value::{self, Kind, Value};
use super::yaml::{self, Content, Node};
use crate::diagnostic::{Diagnostic, Place, Result, one_of, quoted};
use serde_json::json;
use std::collections::HashMap;
use std::fmt::Display;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Author {
    Preset,
    User,
}

#[derive(Clone)]
struct Setting {
    value: Value,
    /// The key and the value as they were written, and where.
    name: String,
    text: String,
    place: Place,
    author: Author,
    layer: u32,
}

#[derive(Clone)]
pub struct Settings {
    by_path: HashMap<&'static str, Setting>,
    /// Counts the files, parts of a study and assignments. Each may override those before it.
    layer: u32,
    /// The warnings that reading the keys and their files has given so far.
    warnings: Vec<Diagnostic>,
}

impl Settings {
    pub fn defaults() -> Result<Self> {
        let mut settings = Self {
            by_path: HashMap::new(),
            layer: 0,
            warnings: Vec::new(),
        };
        for key in ALL {
            if let Some(default) = key.default {
                settings.assign(
                    "the default ",
                    &format!("{}={default}", key.path),
                    Author::Preset,
                )?;
            }
        }
        Ok(settings)
    }

    pub fn apply_preset(&mut self, assignments: &[&str]) -> Result<()> {
        (assignments.iter())
            .try_for_each(|assignment| self.assign("the preset's ", assignment, Author::Preset))
    }

    /// `node` is what a file gives for the key or section at `path`.
    pub fn apply_file(&mut self, path: &str, node: &Node) -> Result<()> {
        self.layer += 1;
        self.apply(path, node, Author::User)
    }

    /// Gives `key` a default that follows from other keys, unless the user has set it or an
    /// alternative.
    pub fn imply(&mut self, key: &Key, value: impl Display) -> Result<()> {
        match self.is_users(key) || alternatives(key).any(|other| self.is_users(other)) {
            true => Ok(()),
            false => self.assign(
                "the implied ",
                &format!("{}={value}", key.path),
                Author::Preset,
            ),
        }
    }

    /// Leaves `key` without a value, whoever gave it one.
    pub fn forget(&mut self, key: &Key) {
        self.by_path.remove(key.path);
    }

    /// Applies the argument of one `--set`.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        self.assign("--set ", assignment, Author::User)
    }

    fn assign(&mut self, origin: &str, assignment: &str, author: Author) -> Result<()> {
        let argument = Place::whole(None, format!("{origin}{assignment}"));
        let argument = argument.part(origin.len()..usize::MAX);
        let Some((typed, text)) = assignment.split_once('=') else {
            return Err(Diagnostic::bad_input("`--set` takes KEY=VALUE")
                .at(&argument, "write it like `network.nodes=16`"));
        };
        let path = paths::find("", typed, &argument.part(0..typed.len()))?;
        let place = argument.part(typed.len() + 1..usize::MAX);
        // Only what looks like YAML is read as YAML, so that a file's name may hold `#` or `: `.
        let content = match text.trim() {
            "" => Content::Empty,
            text if text.starts_with(['{', '[', '"', '\'']) => yaml::parse(&place)?.content,
            text => Content::Text(text.into()),
        };
        self.layer += 1;
        self.apply(&path, &Node { place, content }, author)
    }

    /// Sets the key at `path`, or the keys that `node` names in the section at `path`.
    fn apply(&mut self, path: &str, node: &Node, author: Author) -> Result<()> {
        let place = &node.place;
        if let Some(key) = paths::key(path) {
            let title = match node.content {
                Content::Text(_) => return self.store(key, path, node, author),
                Content::List(_) | Content::Map(_) if key.kind.takes_list() => {
                    return self.store(key, path, node, author);
                }
                Content::Empty => format!("`{path}` has no value"),
                Content::List(_) => format!("`{path}` takes one value, not a list"),
                Content::Map(_) => format!("`{path}` takes one value, not keys"),
            };
            let example = key.default.map(|default| format!(", such as `{default}`"));
            let label = format!("write one here{}", example.unwrap_or_default());
            return Err(Diagnostic::bad_input(title).at(place, label));
        }
        let sd = paths::key(&format!("{path}.sd"));
        match (&node.content, [paths::main_key_in(path), sd]) {
            (Content::Map(entries), _) => entries.iter().try_for_each(|entry| {
                let path = paths::find(path, &entry.key, &entry.place)?;
                self.apply(&path, &entry.value, author)
            }),
            (Content::Text(_), [Some(main), sd]) => {
                self.store(main, path, node, author)?;
                let zero = Node {
                    place: place.clone(),
                    content: Content::Text("0".into()),
                };
                sd.map_or(Ok(()), |sd| self.store(sd, path, &zero, author))
            }
            // A section of a file may have all its keys commented out.
            (Content::Empty, [_, None]) if place.source.file.is_some() => Ok(()),
            _ => Err(not_a_section(path, node)),
        }
    }

    fn store(&mut self, key: &'static Key, name: &str, node: &Node, author: Author) -> Result<()> {
        let (value, place) = (key.kind.read(name, node)?, &node.place);
        if let Some(earlier) = self.by_path.get(key.path)
            && earlier.layer == self.layer
        {
            return Err(Diagnostic::bad_input(format!("`{name}` is set twice"))
                .at(&earlier.place, "first here")
                .at(place, "and again here"));
        }
        for other in alternatives(key) {
            if let Some(earlier) = self.by_path.remove(other.path)
                && earlier.author == Author::User
            {
                let title = format!("`{}` and `{name}` are both set", earlier.name);
                return Err(Diagnostic::bad_input(title)
                    .at(&earlier.place, "one here")
                    .at(place, "and the other here")
                    .help("they are alternatives, so remove one"));
            }
        }
        let setting = Setting {
            value,
            name: name.into(),
            text: node.text(),
            place: place.clone(),
            author,
            layer: self.layer,
        };
        self.by_path.insert(key.path, setting);
        Ok(())
    }

    pub fn warn(&mut self, warnings: impl IntoIterator<Item = Diagnostic>) {
        self.warnings.extend(warnings);
    }

    /// Those of [`Self::warn`], and one for each key that the user set and the chosen mode ignores.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        // A program borrows the machine of a file, whatever traffic that was written for.
        let is_borrowed = |setting: &Setting| {
            matches!(self.word(&PATTERN), "program" | "simula")
                && setting.place.source.file.is_some()
        };
        let mut ignored: Vec<_> = (ALL.iter())
            .filter_map(|key| Some((self.by_path.get(key.path)?, self.unmet_need(key)?)))
            .filter(|(setting, _)| setting.author == Author::User && !is_borrowed(setting))
            .collect();
        ignored.dedup_by_key(|(setting, _)| setting.name.clone());
        let warning = |(setting, (mode, words)): (&Setting, Need)| {
            let (name, word) = (&setting.name, self.word(mode));
            let users = one_of(words.iter().copied());
            Diagnostic::bad_input(format!(
                "`{name}` has no effect with `{}: {word}`",
                mode.path
            ))
            .at(
                &setting.place,
                match mode.kind {
                    Kind::Flag => format!("used only if that is {users}"),
                    _ => format!("used only by {users}"),
                },
            )
        };
        let ignored = ignored.into_iter().map(warning);
        self.warnings.iter().cloned().chain(ignored).collect()
    }

    /// Every key that has an effect, in its section.
    pub fn to_json(&self) -> serde_json::Value {
        let mut root = json!({});
        for key in ALL.iter().filter(|key| self.has_effect(key)) {
            if let Some(value) = self.get(key) {
                *key.path
                    .split('.')
                    .fold(&mut root, |section, name| &mut section[name]) = value.to_json();
            }
        }
        root
    }

    pub fn is_users(&self, key: &Key) -> bool {
        (self.by_path.get(key.path)).is_some_and(|setting| setting.author == Author::User)
    }

    pub fn has_effect(&self, key: &Key) -> bool {
        self.unmet_need(key).is_none()
    }

    fn unmet_need(&self, key: &Key) -> Option<Need> {
        let is_met = |(mode, words): &Need| words.contains(&self.word(mode));
        let mut needs = key.needs.into_iter().flatten();
        needs.find(|need| !is_met(need) && !key.unless.iter().any(is_met))
    }

    /// An error at the place where `key` got its value.
    pub fn refuse(&self, key: &Key, expected: &str) -> Diagnostic {
        let setting = &self.by_path[key.path];
        value::refusal(&setting.name, &setting.text, &setting.place, expected)
    }

    pub fn place(&self, key: &Key) -> &Place {
        &self.by_path[key.path].place
    }

    pub fn get(&self, key: &Key) -> Option<&Value> {
        self.by_path.get(key.path).map(|setting| &setting.value)
    }

    pub fn word(&self, key: &Key) -> &'static str {
        match self.get(key) {
            Some(Value::Word(word)) => word,
            Some(Value::Flag(true)) => "true",
            Some(Value::Flag(false)) => "false",
            _ => panic!("`{}` holds no word", key.path),
        }
    }

    pub fn flag(&self, key: &Key) -> bool {
        match self.get(key) {
            Some(&Value::Flag(flag)) => flag,
            _ => panic!("`{}` holds no flag", key.path),
        }
    }

    pub fn whole(&self, key: &Key) -> u64 {
        match self.get(key) {
            Some(&Value::Whole(whole) | &Value::Bytes(whole)) => whole,
            _ => panic!("`{}` holds no whole number", key.path),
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
            _ => panic!("`{}` holds no list", key.path),
        }
    }

    pub fn file(&self, key: &Key) -> Option<&Path> {
        match self.get(key)? {
            Value::File(path) => Some(path.as_ref()),
            _ => panic!("`{}` holds no file", key.path),
        }
    }

    /// Each key that names a file, with that file.
    pub fn files(&self) -> impl Iterator<Item = (&'static Key, &Path)> {
        (ALL.iter()).filter_map(|&key| match self.get(key)? {
            Value::File(path) => Some((key, path.as_ref())),
            _ => None,
        })
    }

    pub fn number(&self, key: &Key) -> f64 {
        match self.get(key) {
            Some(&Value::Number(number) | &Value::Rate(number, _)) => number,
            _ => panic!("`{}` holds no number", key.path),
        }
    }

    pub fn time(&self, key: &Key) -> Time {
        match self.get(key) {
            Some(&Value::Time(time)) => time,
            _ => panic!("`{}` holds no time", key.path),
        }
    }
}

fn alternatives(key: &Key) -> impl Iterator<Item = &'static Key> {
    let replaces = |a: &Key, b: &Key| a.replaces.iter().any(|other| other.path == b.path);
    (ALL.iter().copied()).filter(move |other| replaces(key, other) || replaces(other, key))
}

fn not_a_section(path: &str, node: &Node) -> Diagnostic {
    let section = match path {
        "" => "a machine".into(),
        _ => quoted(path),
    };
    let found = match &node.content {
        Content::Text(text) => quoted(text),
        Content::List(_) => "a list".into(),
        _ => "nothing".into(),
    };
    Diagnostic::bad_input(format!("{section} must hold keys, but holds {found}"))
        .at(
            &node.place,
            format!("expected {}", one_of(paths::names_in(path))),
        )
        .help("write `key: value`, with a space after the colon")
}
