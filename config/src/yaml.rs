//! Reads YAML into a tree that remembers where each key and value was written.

use super::text_file;
use crate::{Diagnostic, Place, Result, quoted};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{
    Error, Location, MessageFormatter, NonFiniteFloatPolicy, Spanned, UserMessageFormatter,
};
use std::fmt;
use std::path::Path;

const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_DEPTH: usize = 16;
/// Keys and values, counted after aliases are expanded.
const MAX_NODES: usize = 100_000;

#[derive(Clone)]
pub struct Node {
    pub place: Place,
    pub content: Content,
}

#[derive(Clone)]
pub enum Content {
    Empty,
    /// Numbers too, since the key decides how a value is read.
    Text(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Clone)]
pub struct Entry {
    pub key: String,
    pub place: Place,
    pub value: Node,
}

impl Node {
    /// The value on one line, for a message.
    pub fn text(&self) -> String {
        match &self.content {
            Content::Empty => String::new(),
            Content::Text(text) => text.clone(),
            Content::List(items) => {
                let items: Vec<_> = items.iter().map(Self::text).collect();
                format!("[{}]", items.join(", "))
            }
            Content::Map(entries) => {
                let entries = entries
                    .iter()
                    .map(|it| format!("{}: {}", it.key, it.value.text()));
                format!("{{{}}}", Vec::from_iter(entries).join(", "))
            }
        }
    }
}

pub fn read(path: &Path) -> Result<Node> {
    parse(&text_file::read(path, "YAML", MAX_FILE_BYTES)?)
}

pub fn parse(place: &Place) -> Result<Node> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! { max_depth: MAX_DEPTH, max_nodes: MAX_NODES },
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        with_snippet: false,
    };
    match serde_saphyr::from_str_with_options(place.text(), options) {
        Ok(parsed) => Ok(placed(parsed, place)),
        Err(error) => Err(explain(&error, place)),
    }
}

fn explain(error: &Error, document: &Place) -> Diagnostic {
    let place = locate(error.location().unwrap_or(Location::UNKNOWN), document);
    let reason = UserMessageFormatter.format_message(error);
    // The scanner reads ahead, and may reach a limit of its own before the budget's.
    let is_too_deep = matches!(error.budget_breach(), Some(BudgetBreach::Depth { .. }))
        || reason.contains("recursion limit");
    let (title, label) = match (error.budget_breach(), error) {
        _ if is_too_deep => (
            "the YAML is nested too deeply".into(),
            format!("the limit is {MAX_DEPTH} levels"),
        ),
        (Some(_), _) => (
            "the YAML holds too much, or its aliases expand too far".into(),
            format!("the limit is {MAX_NODES} keys and values"),
        ),
        (_, Error::DuplicateMappingKey { .. }) => (
            format!("{} is set twice", quoted(place.text())),
            "the second time is here".into(),
        ),
        (_, Error::MultipleDocuments { .. }) => (
            "there are several YAML documents, but a file must be one".into(),
            "the second one is here".into(),
        ),
        _ => (
            format!("this is not valid YAML: {reason}"),
            syntax_hint(&reason, &place),
        ),
    };
    Diagnostic::bad_input(title).at(&place, label)
}

/// The parser stops where the text can no longer be YAML, which may be a line after the cause.
fn syntax_hint(reason: &str, place: &Place) -> String {
    if reason.split(' ').any(|word| matches!(word, "tab" | "tabs")) {
        return "indent with spaces, never tabs, here and below".into();
    }
    let (text, at) = (&place.source.text, place.span.start);
    let line_end = text[at..].find('\n').map_or(text.len(), |end| at + end);
    let lines = text[..line_end]
        .rsplit('\n')
        .map(|line| line.split('#').next().unwrap_or(line));
    let hint = |line: &str| match line.trim() {
        _ if line.contains('\u{a0}') => Some("replace the no-break space with a plain one".into()),
        line if !line.contains(':')
            && !line.starts_with(['-', '}'])
            && place.source.file.is_some() =>
        {
            Some(format!(
                "{} is not `key: value`, and a comment starts with `#`",
                quoted(line)
            ))
        }
        _ => None,
    };
    let mut latest = lines.filter(|line| !line.trim().is_empty()).take(2);
    latest
        .find_map(hint)
        .unwrap_or_else(|| "check the indentation, brackets and quotes up to here".into())
}

fn locate(location: Location, document: &Place) -> Place {
    let span = location.span();
    // A syntax error counts only characters.
    let start = span.byte_offset().map_or_else(
        || {
            document
                .text()
                .chars()
                .take(span.offset() as usize)
                .map(char::len_utf8)
                .sum()
        },
        |offset| offset as usize,
    );
    document.part(start..start.saturating_add(span.byte_len().unwrap_or(0) as usize))
}

fn placed(parsed: Spanned<Parsed>, document: &Place) -> Node {
    let mut place = locate(parsed.defined, document);
    let entry = |(key, value): (Spanned<String>, _)| Entry {
        place: locate(key.defined, document),
        key: key.value,
        value: placed(value, document),
    };
    let content = match parsed.value {
        Parsed::Null => Content::Empty,
        Parsed::Literal => Content::Text(place.text().into()),
        Parsed::String(text) => Content::Text(text),
        Parsed::List(items) => {
            let items: Vec<_> = items
                .into_iter()
                .map(|item| placed(item, document))
                .collect();
            // The parser gives only where a list starts.
            if let Some(end) = items.last().map(|last| last.place.span.end) {
                let is_closed = place.source.text[end..].starts_with(']');
                place.span.end = place.span.end.max(end + usize::from(is_closed));
            }
            Content::List(items)
        }
        Parsed::Map(entries) => Content::Map(entries.into_iter().map(entry).collect()),
    };
    Node { place, content }
}

enum Parsed {
    Null,
    /// A number or a boolean. Its spelling is taken from the source, so that no digit is lost.
    Literal,
    String(String),
    List(Vec<Spanned<Parsed>>),
    Map(Vec<(Spanned<String>, Spanned<Parsed>)>),
}

impl<'de> Deserialize<'de> for Parsed {
    fn deserialize<D: Deserializer<'de>>(yaml: D) -> std::result::Result<Self, D::Error> {
        yaml.deserialize_any(AnyValue)
    }
}

struct AnyValue;

type Visited<E> = std::result::Result<Parsed, E>;

macro_rules! visit_literals {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E: de::Error>(self, _: $type) -> Visited<E> {
            Ok(Parsed::Literal)
        }
    )*};
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Parsed;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value")
    }

    visit_literals!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64);
    visit_literals!(visit_i128: i128, visit_u128: u128);

    fn visit_unit<E: de::Error>(self) -> Visited<E> {
        Ok(Parsed::Null)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Visited<E> {
        Ok(Parsed::String(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Visited<A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items
            .collect::<std::result::Result<_, _>>()
            .map(Parsed::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Visited<A::Error> {
        let entries = std::iter::from_fn(|| map.next_entry().transpose());
        entries
            .collect::<std::result::Result<_, _>>()
            .map(Parsed::Map)
    }
}
