//! Reads the parts of a study that are not a machine's keys.

use ocube_config::yaml::{Content, Entry, Node};
use ocube_config::{
    Diagnostic, Keys, Kind, Place, Result, Value, one_of, quantity, quoted, refusal, spelling,
};
use std::path::{Path, PathBuf};

const LONGEST_NAME: usize = 200;

/// A map whose keys are all known.
pub struct Fields<'a>(Vec<(&'static str, &'a Entry)>);

impl<'a> Fields<'a> {
    /// `what` is a noun with its article, such as "a study".
    pub fn of(node: &'a Node, what: &str, keys: &[&'static str], machine: &Keys) -> Result<Self> {
        let expected = format!("expected {}", one_of(keys.iter().copied()));
        let Content::Map(entries) = &node.content else {
            let title = format!("{what} must hold keys, but holds {}", quoted(&node.text()));
            return Err(Diagnostic::bad_input(title)
                .at(&node.place, expected)
                .help("write `key: value`, with a space after the colon"));
        };
        let mut fields: Vec<(_, &Entry)> = Vec::new();
        for entry in entries {
            let Some(&key) = keys.iter().find(|key| spelling::same(&entry.key, key)) else {
                let label = match spelling::nearest(&entry.key, keys.iter().copied()) {
                    _ if machine.find("", &entry.key, &entry.place).is_ok() => {
                        "a machine's keys go under `base`, `set` or `vary`".into()
                    }
                    Some(near) => format!("did you mean `{near}`?"),
                    None => expected,
                };
                let title = format!("unknown key {} in {what}", quoted(&entry.key));
                return Err(Diagnostic::bad_input(title).at(&entry.place, label));
            };
            if let Some((_, earlier)) = fields.iter().find(|(other, _)| *other == key) {
                return Err(twice(key, &earlier.place, &entry.place));
            }
            fields.push((key, entry));
        }
        Ok(Self(fields))
    }

    /// A key whose contents are all commented out is absent.
    pub fn get(&self, key: &str) -> Option<&'a Node> {
        let (_, entry) = self.0.iter().find(|(name, _)| *name == key)?;
        Some(&entry.value).filter(|node| !matches!(node.content, Content::Empty))
    }

    pub fn flag(&self, key: &str) -> Result<bool> {
        let value = self.get(key).map(|node| Kind::Flag.read(key, node));
        Ok(matches!(value.transpose()?, Some(Value::Flag(true))))
    }

    pub fn count(&self, key: &str, most: u32) -> Result<Option<u32>> {
        let count = |node: &Node| match quantity::whole(&node.text()) {
            Ok(count) if (1..=most.into()).contains(&count) => Ok(count as u32),
            _ => Err(refuse(key, node, &format!("a count from 1 to {most}"))),
        };
        self.get(key).map(count).transpose()
    }
}

pub fn refuse(key: &str, node: &Node, expected: &str) -> Diagnostic {
    refusal(key, &node.text(), &node.place, expected)
}

pub fn twice(name: &str, first: &Place, second: &Place) -> Diagnostic {
    Diagnostic::bad_input(format!("{} is given twice", quoted(name)))
        .at(first, "first here")
        .at(second, "and again here")
}

pub fn text<'a>(node: &'a Node, expected: &str) -> Result<&'a str> {
    match &node.content {
        Content::Text(text) => Ok(text),
        _ => Err(Diagnostic::bad_input(format!("expected {expected}"))
            .at(&node.place, "this must be one piece of text")),
    }
}

pub fn file(key: &str, node: &Node) -> Result<PathBuf> {
    text(node, "a file")?;
    match Kind::File.read(key, node)? {
        Value::File(path) => Ok(path.into()),
        _ => unreachable!("a file is read as a file"),
    }
}

pub fn name(node: &Node) -> Result<String> {
    showable(text(node, "a name")?, &node.place)
}

/// On one line, and without the characters that XML cannot hold.
fn showable(name: &str, place: &Place) -> Result<String> {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_unprintable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    if (1..=LONGEST_NAME).contains(&name.chars().count()) && !name.contains(is_unprintable) {
        return Ok(name);
    }
    let label = format!("it must have 1 to {LONGEST_NAME} printable characters");
    Err(Diagnostic::bad_input("this cannot be a name").at(place, label))
}

/// The items of a list, or the node alone.
pub fn items(node: &Node) -> &[Node] {
    match &node.content {
        Content::List(items) => items,
        _ => std::slice::from_ref(node),
    }
}

/// A map from names, or a list of presets and files, each of which is its own name.
pub fn named(node: &Node) -> Result<Vec<(String, &Node)>> {
    let mut named: Vec<(String, &Place, &Node)> = Vec::new();
    for item in items(node) {
        match &item.content {
            Content::Map(entries) => {
                for Entry { key, place, value } in entries {
                    named.push((showable(key, place)?, place, value));
                }
            }
            _ => {
                let path = Path::new(text(item, "a name")?);
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                named.push((showable(&stem, &item.place)?, &item.place, item));
            }
        }
    }
    let mut sorted: Vec<_> = named.iter().collect();
    sorted.sort_by_key(|(name, ..)| name);
    if let Some(pair) = sorted.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(twice(&pair[0].0, pair[0].1, pair[1].1)
            .help("give each a name of its own, as in `deep: {network.queue: 8}`"));
    }
    if named.is_empty() {
        return Err(Diagnostic::bad_input("nothing is named here").at(&node.place, "add one"));
    }
    Ok((named.into_iter().map(|(name, _, node)| (name, node))).collect())
}
