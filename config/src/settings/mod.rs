//! The value of each key: defaults, then a preset or a file, then each `--set`.

mod values;

use crate::names::NodeNames;
use crate::value::{self, Kind, Value};
use crate::yaml::{self, Content, Node};
use crate::{Diagnostic, Edge, Key, Keys, Named, Need, Place, Result, one_of, quoted};
use serde_json::json;
use std::any::Any;
use std::collections::HashMap;
use std::fmt::Display;
use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;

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
    /// It is shown even if its key is quiet.
    is_announced: bool,
}

/// The value of every key. Reading a key as the wrong [`Kind`], or one that has no value, is a
/// mistake in a part and panics; [`Self::is_set`] tells whether a key without a default has one.
#[derive(Clone)]
pub struct Settings {
    keys: Arc<Keys>,
    by_path: HashMap<&'static str, Setting>,
    /// Counts the files, parts of a study and assignments. Each may override those before it.
    layer: u32,
    /// The warnings that reading the keys and their files has given so far.
    warnings: Vec<Diagnostic>,
    /// Those of a topology that is a list of edges.
    edges: Vec<Edge>,
    node_names: NodeNames,
    /// The files that parts have read, beyond those of [`Self::files`].
    further_files: Vec<PathBuf>,
    /// What parts have made of files, for their later steps. None of it changes.
    kept: Vec<Arc<AssertUnwindSafe<Box<dyn Any + Send + Sync>>>>,
}

impl Settings {
    #[doc(hidden)]
    pub fn defaults(keys: Arc<Keys>) -> Result<Self> {
        let mut settings = Self {
            keys: keys.clone(),
            by_path: HashMap::new(),
            layer: 0,
            warnings: Vec::new(),
            edges: Vec::new(),
            node_names: NodeNames::new(),
            further_files: Vec::new(),
            kept: Vec::new(),
        };
        for key in keys.all() {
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

    #[doc(hidden)]
    pub fn apply_preset(&mut self, assignments: &[&str]) -> Result<()> {
        (assignments.iter())
            .try_for_each(|assignment| self.assign("the preset's ", assignment, Author::Preset))
    }

    /// `node` is what a file gives for the key or section at `path`.
    #[doc(hidden)]
    pub fn apply_file(&mut self, path: &str, node: &Node) -> Result<()> {
        self.layer += 1;
        self.apply(path, node, Author::User)
    }

    /// Gives `key` a default that follows from other keys, unless the user has set it or an
    /// alternative.
    pub fn imply(&mut self, key: &Key, value: impl Display) -> Result<()> {
        match self.is_users(key) || alternatives(&self.keys, key).any(|other| self.is_users(other))
        {
            true => Ok(()),
            false => self.assign(
                "the implied ",
                &format!("{}={value}", key.path),
                Author::Preset,
            ),
        }
    }

    /// Shows the present value of a quiet key, as if the user had set it.
    #[doc(hidden)]
    pub fn announce(&mut self, key: &Key) {
        self.by_path
            .entry(key.path)
            .and_modify(|it| it.is_announced = true);
    }

    /// Leaves `key` without a value, whoever gave it one.
    #[doc(hidden)]
    pub fn forget(&mut self, key: &Key) {
        self.by_path.remove(key.path);
    }

    /// Applies the argument of one `--set`.
    #[doc(hidden)]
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
        let path = self.keys.find("", typed, &argument.part(0..typed.len()))?;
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
        if let Some((key, name)) = self.keys.entry(path) {
            return self.store_entry(key, name, node, author);
        }
        if let Some(key) = self.keys.key(path) {
            let title = match node.content {
                _ if key.kind.is_map() => return self.store_entries(key, node, author),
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
        let sd = self.keys.key(&format!("{path}.sd"));
        match (&node.content, [self.keys.main_key_in(path), sd]) {
            (Content::Map(entries), _) => entries.iter().try_for_each(|entry| {
                let path = self.keys.find(path, &entry.key, &entry.place)?;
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
            _ => Err(not_a_section(&self.keys, path, node)),
        }
    }

    fn store(&mut self, key: &'static Key, name: &str, node: &Node, author: Author) -> Result<()> {
        let (value, place) = (self.keys.read(key, name, node)?, &node.place);
        if let Some(earlier) = self.by_path.get(key.path)
            && earlier.layer == self.layer
        {
            return Err(set_twice(name, &earlier.place, place));
        }
        for other in alternatives(&self.keys, key) {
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
        self.record(key, name, (node, value), author);
        Ok(())
    }

    /// Adds to a map, whose other entries stay.
    fn store_entries(&mut self, key: &'static Key, node: &Node, author: Author) -> Result<()> {
        match &node.content {
            Content::Map(entries) => (entries.iter())
                .try_for_each(|entry| self.store_entry(key, &entry.key, &entry.value, author)),
            Content::Empty => Ok(()),
            _ => {
                let expected = "names with their values, such as `{NAME: value}`";
                Err(value::refusal(
                    key.path,
                    &node.text(),
                    &node.place,
                    expected,
                ))
            }
        }
    }

    fn store_entry(
        &mut self,
        key: &'static Key,
        name: &str,
        node: &Node,
        author: Author,
    ) -> Result<()> {
        let entry = Named {
            name: name.into(),
            text: key.kind.read_entry(&format!("{}.{name}", key.path), node)?,
            place: node.place.clone(),
            layer: self.layer,
        };
        let mut entries = self.named(key).to_vec();
        match entries.iter_mut().find(|it| it.name == name) {
            Some(earlier) if earlier.layer == self.layer => {
                return Err(set_twice(name, &earlier.place, &node.place));
            }
            Some(earlier) => *earlier = entry,
            None => entries.push(entry),
        }
        self.record(key, key.path, (node, Value::Named(entries)), author);
        Ok(())
    }

    fn record(&mut self, key: &Key, name: &str, (node, value): (&Node, Value), author: Author) {
        let setting = Setting {
            value,
            name: name.into(),
            text: node.text(),
            place: node.place.clone(),
            author,
            layer: self.layer,
            is_announced: false,
        };
        self.by_path.insert(key.path, setting);
    }

    pub fn warn(&mut self, warnings: impl IntoIterator<Item = Diagnostic>) {
        self.warnings.extend(warnings);
    }

    /// Those of [`Self::warn`], and one for each key that the user set and the chosen mode ignores.
    /// `borrows_file` spares the keys of a machine's file, which was written for other traffic.
    #[doc(hidden)]
    pub fn warnings(&self, borrows_file: bool) -> Vec<Diagnostic> {
        let is_borrowed = |setting: &Setting| borrows_file && setting.place.source.file.is_some();
        let mut ignored: Vec<_> = (self.keys.all())
            .filter_map(|key| Some((self.by_path.get(key.path)?, self.unmet_need(key)?)))
            .filter(|(setting, _)| setting.author == Author::User && !is_borrowed(setting))
            .collect();
        ignored.dedup_by_key(|(setting, _)| setting.name.clone());
        let warning = |(setting, Need { key: mode, words }): (&Setting, &Need)| {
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
    #[doc(hidden)]
    pub fn to_json(&self) -> serde_json::Value {
        let mut root = json!({});
        for key in self
            .keys
            .all()
            .filter(|key| self.is_shown(key) && self.has_effect(key))
        {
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

    /// Whether a chosen part lists it, and any [need](Key::needs) of its own is met.
    pub fn has_effect(&self, key: &Key) -> bool {
        self.unmet_need(key).is_none()
    }

    fn is_shown(&self, key: &Key) -> bool {
        !key.is_quiet
            || self.is_users(key)
            || self.by_path.get(key.path).is_some_and(|it| it.is_announced)
    }

    fn unmet_need(&self, key: &Key) -> Option<&Need> {
        let is_met = |need: &Need| need.words.contains(&self.word(need.key));
        let owners = self.keys.owners(key);
        let owner = owners.first().filter(|_| !owners.iter().any(is_met));
        let other = self.keys.need(key).filter(|need| !is_met(need));
        // The better reason is a key that the user can see.
        (owner.into_iter().chain(other)).min_by_key(|need| !self.is_shown(need.key))
    }

    /// An error at the place where `key` got its value, which "must be" `expected`.
    pub fn refuse(&self, key: &Key, expected: &str) -> Diagnostic {
        let setting = &self.by_path[key.path];
        value::refusal(&setting.name, &setting.text, &setting.place, expected)
    }

    pub fn place(&self, key: &Key) -> &Place {
        &self.by_path[key.path].place
    }

    #[doc(hidden)]
    pub fn get(&self, key: &Key) -> Option<&Value> {
        self.by_path.get(key.path).map(|setting| &setting.value)
    }

    /// Notes files that decide the machine, and that no key of [`Kind::File`] names.
    /// No output may replace one, and a sweep runs again if one has changed.
    pub fn note_files(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        self.further_files.extend(files);
    }

    #[doc(hidden)]
    pub fn further_files(&self) -> &[PathBuf] {
        &self.further_files
    }

    /// Keeps what a part has made of its files, so that its later steps need not read them again.
    pub fn keep(&mut self, made: impl Any + Send + Sync) {
        self.kept.push(Arc::new(AssertUnwindSafe(Box::new(made))));
    }

    /// The latest of its type that was given to [`Self::keep`].
    pub fn kept<T: Any>(&self) -> Option<&T> {
        self.kept.iter().rev().find_map(|it| it.0.downcast_ref())
    }

    #[doc(hidden)]
    pub fn keys(&self) -> &Keys {
        &self.keys
    }

    /// Keeps what a topology has read, so that errors can point at an edge and tasks can find nodes.
    #[doc(hidden)]
    pub fn keep_edges(&mut self, edges: Vec<Edge>, names: NodeNames) {
        (self.edges, self.node_names) = (edges, names);
    }

    #[doc(hidden)]
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    #[doc(hidden)]
    pub fn node_names(&self) -> &NodeNames {
        &self.node_names
    }
}

fn set_twice(name: &str, first: &Place, second: &Place) -> Diagnostic {
    Diagnostic::bad_input(format!("`{name}` is set twice"))
        .at(first, "first here")
        .at(second, "and again here")
}

fn alternatives(keys: &Keys, key: &Key) -> impl Iterator<Item = &'static Key> {
    let replaces = |a: &Key, b: &Key| a.replaces.iter().any(|other| other.path == b.path);
    keys.all()
        .filter(move |other| replaces(key, other) || replaces(other, key))
}

fn not_a_section(keys: &Keys, path: &str, node: &Node) -> Diagnostic {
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
            format!("expected {}", one_of(keys.names_in(path))),
        )
        .help("write `key: value`, with a space after the colon")
}
