//! Keys that hold a list of records, such as `[{node: 3, at: 20 ms}]`.

use super::{Kind, Value};
use crate::yaml::{Content, Node};
use crate::{Diagnostic, Place, Result, one_of, quoted, spelling};

/// The name and the kind of each field. Only the first must be given.
pub type Fields = &'static [(&'static str, Kind)];

#[derive(Clone)]
pub struct Record {
    values: Vec<(&'static str, Value)>,
    pub place: Place,
}

impl Record {
    pub fn get(&self, field: &str) -> Option<&Value> {
        Some(&self.values.iter().find(|it| it.0 == field)?.1)
    }

    pub(crate) fn to_json(&self) -> serde_json::Value {
        (self
            .values
            .iter()
            .map(|(name, value)| (*name, value.to_json())))
        .collect()
    }

    /// One record needs no list, and its first field alone needs no name.
    pub(crate) fn read_all(key: &str, fields: Fields, node: &Node) -> Result<Vec<Self>> {
        let is_bare_list = |items: &[Node]| {
            fields[0].1.takes_list()
                && matches!(
                    items,
                    [
                        Node {
                            content: Content::Text(_),
                            ..
                        },
                        ..
                    ]
                )
        };
        let items = match &node.content {
            Content::List(items) if !is_bare_list(items) => items.as_slice(),
            _ => std::slice::from_ref(node),
        };
        items
            .iter()
            .map(|item| Self::read(key, fields, item))
            .collect()
    }

    fn read(key: &str, fields: Fields, item: &Node) -> Result<Self> {
        let (first, names) = (fields[0].0, fields.iter().map(|it| it.0));
        let mut record = Self {
            values: Vec::new(),
            place: item.place.clone(),
        };
        let given = match &item.content {
            Content::Map(entries) => entries
                .iter()
                .map(|it| (&*it.key, &it.place, &it.value))
                .collect(),
            _ => vec![(first, &item.place, item)],
        };
        for (typed, place, node) in given {
            let field = fields.iter().find(|it| spelling::same(typed, it.0));
            let Some((name, kind)) = field.filter(|it| record.get(it.0).is_none()) else {
                let problem = if field.is_some() {
                    "has two of"
                } else {
                    "cannot have"
                };
                let title = format!("an entry of `{key}` {problem} {}", quoted(typed));
                return Err(Diagnostic::bad_input(title)
                    .at(place, format!("expected {}, each once", one_of(names))));
            };
            record
                .values
                .push((name, kind.read(&format!("{key}.{name}"), node)?));
        }
        match record.get(first) {
            Some(_) => Ok(record),
            None => Err(
                Diagnostic::bad_input(format!("an entry of `{key}` needs `{first}`"))
                    .at(&item.place, "this entry"),
            ),
        }
    }
}
