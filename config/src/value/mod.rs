//! The kinds of value that a key can take.

mod record;

pub use record::{Fields, Record};

use crate::quantity::{self, Time, Units};

use crate::yaml::{Content, Node};
use crate::{Diagnostic, Edge, Named, Place, Result, one_of, quoted, spelling};
use bytesize::{ByteSize, KIB};
use serde_json::json;
use std::io::ErrorKind;

const UNICODE_PATH: &str = "a file whose whole path is valid Unicode";

/// What a key takes. Each names the method of [`Settings`](crate::Settings) that reads it.
#[non_exhaustive]
pub enum Kind {
    /// One of these: `word`.
    Word(&'static [&'static str]),
    /// The name of a part: `word`.
    #[doc(hidden)]
    Part,
    /// `flag`.
    Flag,
    /// `count` or `within`.
    Whole,
    /// `count_unless_auto`.
    WholeOrAuto,
    /// Zero or more: `number`.
    Number,
    /// From 0 to 1: `number`.
    Fraction,
    /// A number whose digits may be grouped: `number`.
    Bits,
    /// Such as `256 KiB`: `count` or `within`.
    Bytes,
    /// Such as `2 ms` or `500 cycles`: `cycles`.
    Time,
    #[doc(hidden)]
    Rate(&'static Units),
    /// Relative to the file that names it: `file`.
    File,
    /// Columns and rows, or the sides of any number of dimensions: `counts`.
    Shape,
    /// A list of addresses, or just one: `counts`.
    Nodes,
    #[doc(hidden)]
    Edges,
    /// Any text: `text`.
    Text,
    /// A list of files, or just one: `file_list`.
    #[doc(hidden)]
    Files,
    /// A map from the user's own names to texts: `named`.
    #[doc(hidden)]
    NamedTexts,
    /// Likewise to paths, each relative to the file that names it.
    #[doc(hidden)]
    NamedPaths,
    /// A list of records with these fields: `records`.
    #[doc(hidden)]
    Records(Fields),
}

#[derive(Clone)]
pub enum Value {
    Word(&'static str),
    Flag(bool),
    Whole(u64),
    Bytes(u64),
    Number(f64),
    Time(Time),
    Rate(f64, &'static Units),
    /// Absolute, so that it means the same from every directory.
    File(String),
    Wholes(Vec<u64>),
    Edges(Vec<Edge>),
    Text(String),
    /// Absolute too.
    Files(Vec<String>),
    Named(Vec<Named>),
    Records(Vec<Record>),
}

impl Kind {
    pub(crate) fn takes_list(&self) -> bool {
        matches!(
            self,
            Self::Shape | Self::Nodes | Self::Edges | Self::Files | Self::Records(_)
        )
    }

    /// The user names its entries, and can set each as if it were a key.
    #[doc(hidden)]
    pub fn is_map(&self) -> bool {
        matches!(self, Self::NamedTexts | Self::NamedPaths)
    }

    /// Reads `node`, which the user gave for the entry of a map at `path`.
    pub(crate) fn read_entry(&self, path: &str, node: &Node) -> Result<String> {
        match (&node.content, self) {
            // The file need not exist, since its name may be a pattern.
            (Content::Text(text), Self::NamedPaths) => {
                let absolute = std::path::absolute(node.place.directory().join(text)).ok();
                let absolute = absolute.and_then(|it| it.into_os_string().into_string().ok());
                absolute.ok_or_else(|| refusal(path, text, &node.place, UNICODE_PATH))
            }
            (Content::Text(text), _) => Ok(text.clone()),
            (Content::Empty, Self::NamedTexts) => Ok(String::new()),
            _ => Err(Diagnostic::bad_input(format!("`{path}` takes one value"))
                .at(&node.place, "write one here")),
        }
    }

    /// Reads `node`, which the user gave for the key `name`.
    #[doc(hidden)]
    pub fn read(&self, name: &str, node: &Node) -> Result<Value> {
        let (text, place) = (&node.text(), &node.place);
        let value = match *self {
            Self::Word(words) => return word(name, text, place, words),
            Self::Part => unreachable!("only `Keys::read` knows the names of parts"),
            Self::File => return file(name, text, place).map(Value::File),
            Self::Files => return files(name, node),
            // A map is read entry by entry, and each is a text.
            Self::Text | Self::NamedTexts | Self::NamedPaths => Ok(Value::Text(text.clone())),
            Self::Edges => return edges(name, node),
            Self::Records(fields) => {
                return Record::read_all(name, fields, node).map(Value::Records);
            }
            Self::Flag => match text.to_lowercase().as_str() {
                "true" | "yes" | "y" | "on" => Ok(Value::Flag(true)),
                "false" | "no" | "n" | "off" => Ok(Value::Flag(false)),
                _ => Err("`true` or `false`".into()),
            },
            Self::Whole => quantity::whole(text).map(Value::Whole),
            Self::WholeOrAuto if spelling::same(text, "auto") => Ok(Value::Word("auto")),
            Self::WholeOrAuto => (quantity::whole(text).map(Value::Whole))
                .map_err(|_| "`auto` or a whole number".into()),
            Self::Number => quantity::number(text).map(Value::Number),
            Self::Fraction => match quantity::number(text) {
                Ok(fraction) if fraction <= 1.0 => Ok(Value::Number(fraction)),
                _ => Err("from 0 to 1, such as `0.25`".into()),
            },
            Self::Bits => quantity::amount(text).map(Value::Number),
            Self::Bytes => (text
                .parse()
                .map(|size: ByteSize| Value::Bytes(size.as_u64())))
            .map_err(|_| "a size such as `256 KiB`".into()),
            Self::Time => text.parse().map(Value::Time),
            Self::Rate(units) => units.parse(text).map(|rate| Value::Rate(rate, units)),
            Self::Shape => match wholes(node) {
                Some(sides) if matches!(node.content, Content::List(_)) && !sides.is_empty() => {
                    Ok(Value::Wholes(sides))
                }
                _ => Err("a list with a number for each dimension, such as `[4, 8]`".into()),
            },
            Self::Nodes => match wholes(node) {
                Some(nodes) if !nodes.is_empty() => Ok(Value::Wholes(nodes)),
                _ => Err("one or more nodes, such as `[0, 5]`".into()),
            },
        };
        value.map_err(|expected| refusal(name, text, place, &expected))
    }
}

impl Value {
    /// What [`Kind::read`] would turn into this value again.
    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Word(word) => json!(word),
            Self::Flag(flag) => json!(flag),
            Self::Whole(whole) => json!(whole),
            Self::Bytes(bytes) if bytes.is_multiple_of(KIB) => {
                json!(format!("{} KiB", bytes / KIB))
            }
            Self::Bytes(bytes) => json!(bytes),
            Self::Number(number) if *number == f64::from(*number as u32) => json!(*number as u32),
            Self::Number(number) => json!(number),
            Self::Time(time) => json!(time.to_string()),
            Self::Rate(rate, units) => json!(units.format(*rate)),
            Self::File(text) | Self::Text(text) => json!(text),
            Self::Files(paths) => json!(paths),
            Self::Named(entries) => entries.iter().map(Named::to_json).collect(),
            Self::Records(records) => records.iter().map(Record::to_json).collect(),
            Self::Wholes(wholes) => json!(wholes),
            Self::Edges(edges) => {
                let numbers = |edge: &Edge| {
                    Vec::from_iter(edge.ends.into_iter().chain(edge.latency).chain(edge.width))
                };
                edges.iter().map(|edge| json!(numbers(edge))).collect()
            }
        }
    }

    /// As [`Self::to_json`], without quotes.
    pub fn text(&self) -> String {
        let json = self.to_json();
        json.as_str().map_or_else(|| json.to_string(), String::from)
    }

    /// Its size and the unit of that, if it has a size.
    pub fn magnitude(&self) -> Option<(f64, &'static str)> {
        Some(match *self {
            Self::Whole(whole) => (whole as f64, ""),
            Self::Bytes(bytes) => (bytes as f64 / KIB as f64, "KiB"),
            Self::Number(number) => (number, ""),
            Self::Time(Time::Nanoseconds(time)) => (time / 1e3, "µs"),
            Self::Time(Time::Cycles(cycles)) => (cycles, "cycles"),
            Self::Rate(rate, units) => (rate / 1e6, units.mega()),
            _ => return None,
        })
    }

    /// A value like this one, but of another [`Self::magnitude`].
    pub fn with_magnitude(&self, size: f64) -> Self {
        let scaled = |factor: f64| quantity::tidy(size * factor);
        match *self {
            Self::Whole(_) => Self::Whole(size.round() as u64),
            Self::Bytes(_) => Self::Bytes(scaled(KIB as f64).round() as u64),
            Self::Time(Time::Nanoseconds(_)) => Self::Time(Time::Nanoseconds(scaled(1e3))),
            Self::Time(Time::Cycles(_)) => Self::Time(Time::Cycles(size)),
            Self::Rate(_, units) => Self::Rate(scaled(1e6), units),
            _ => Self::Number(size),
        }
    }
}

pub fn refusal(name: &str, text: &str, place: &Place, expected: &str) -> Diagnostic {
    Diagnostic::bad_input(format!("`{name}` cannot be {}", quoted(text)))
        .at(place, format!("must be {expected}"))
}

pub(crate) fn word(name: &str, text: &str, place: &Place, words: &[&'static str]) -> Result<Value> {
    let words = words.iter().copied();
    let meant = words.clone().find(|word| spelling::same(text, word));
    meant.map(Value::Word).ok_or_else(|| {
        let refusal = refusal(name, text, place, &one_of(words.clone()));
        match spelling::nearest(text, words) {
            Some(near) => refusal.help(format!("did you mean `{near}`?")),
            None => refusal,
        }
    })
}

fn wholes(node: &Node) -> Option<Vec<u64>> {
    let items = match &node.content {
        Content::List(items) => items.as_slice(),
        _ => std::slice::from_ref(node),
    };
    items
        .iter()
        .map(|item| quantity::whole(&item.text()).ok())
        .collect()
}

fn edges(name: &str, node: &Node) -> Result<Value> {
    const EXPECTED: &str = "a list of pairs of nodes, such as `[[0, 1], [1, 2]]`; a latency and a width may follow each pair";
    let Content::List(items) = &node.content else {
        let refusal = refusal(name, &node.text(), &node.place, EXPECTED);
        return Err(refusal.help("a CSV file goes in `network.edges_file`"));
    };
    let edge = |item: &Node| match wholes(item).as_deref() {
        Some(&[from, to, ref own @ ..]) if own.len() <= 2 => {
            let count = |index: usize| {
                own.get(index)
                    .map(|&it| u32::try_from(it).unwrap_or(u32::MAX))
            };
            Ok(Edge {
                latency: count(0),
                width: count(1),
                ..Edge::new([from, to], item.place.clone())?
            })
        }
        _ => Err(
            Diagnostic::bad_input(format!("{} is not an edge", quoted(&item.text())))
                .at(&item.place, format!("`{name}` must be {EXPECTED}")),
        ),
    };
    items
        .iter()
        .map(edge)
        .collect::<Result<_>>()
        .map(Value::Edges)
}

fn files(name: &str, node: &Node) -> Result<Value> {
    let items = match &node.content {
        Content::List(items) => items.as_slice(),
        _ => std::slice::from_ref(node),
    };
    if items.is_empty() {
        return Err(refusal(name, "[]", &node.place, "one or more files"));
    }
    let paths = items.iter().map(|it| file(name, &it.text(), &it.place));
    paths.collect::<Result<_>>().map(Value::Files)
}

fn file(name: &str, text: &str, place: &Place) -> Result<String> {
    let path = place.directory().join(text);
    let refuse = |expected| refusal(name, text, place, expected);
    let absolute = match path.metadata() {
        Ok(found) if found.is_dir() => return Err(refuse("a file, not a directory")),
        Ok(found) if found.is_file() => path.canonicalize(),
        // A pipe has no canonical name.
        Ok(_) => std::path::absolute(&path),
        Err(error) => Err(error),
    };
    match absolute.map(|path| path.into_os_string().into_string()) {
        Ok(Ok(path)) => Ok(path),
        Ok(Err(_)) => Err(refuse(UNICODE_PATH)),
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            Err(Diagnostic::file_system("read", &path, error).at(place, "named here"))
        }
        Err(_) => Err(refuse("a file that exists").help(match place.source.file {
            Some(_) => "a relative path starts from the directory of the file that names it",
            None => "a relative path starts from the working directory",
        })),
    }
}
