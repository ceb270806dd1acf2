//! The values that a study gives a key: a list, or a range.

use super::fields::{self, Fields};
use ocube_config::yaml::{Content, Node};
use ocube_config::{Diagnostic, Key, Keys, Kind, Place, Result, Value, quantity, spelling};
use std::collections::HashMap;
use std::sync::Arc;

pub const MOST_POINTS: u64 = 10_000;

#[derive(Clone)]
pub struct Axis {
    /// Of a key, or of a section whose keys vary together.
    pub path: String,
    pub place: Place,
    pub levels: Vec<Arc<Level>>,
}

/// One of an axis's values.
pub struct Level {
    pub(super) node: Node,
    /// In the spelling of `ocube show`.
    pub label: String,
    /// Where it goes on a plot, and in what unit.
    pub magnitude: Option<(f64, &'static str)>,
}

impl Axis {
    pub fn is_fixed_by(&self, assignments: &[String]) -> bool {
        let mut keys = assignments.iter().filter_map(|it| it.split_once('='));
        keys.any(|(key, _)| spelling::same(key, &self.path))
    }
}

pub fn axes(keys: &Keys, node: &Node) -> Result<Vec<Axis>> {
    let mut axes = Vec::new();
    collect(keys, "", node, &mut axes)?;
    Ok(axes)
}

fn collect(keys: &Keys, section: &str, node: &Node, axes: &mut Vec<Axis>) -> Result<()> {
    let Content::Map(entries) = &node.content else {
        let expected = "keys with their values, such as `traffic.load: [0.1, 0.2]`";
        return Err(fields::refuse("vary", node, expected));
    };
    for entry in entries {
        let path = keys.find(section, &entry.key, &entry.place)?;
        let nodes = match &entry.value.content {
            Content::Map(inner)
                if keys.key(&path).is_some_and(|key| !key.kind.is_map())
                    || inner.iter().any(|it| spelling::same(&it.key, "to")) =>
            {
                range(keys, &path, &entry.value)?
            }
            Content::Map(_) => {
                collect(keys, &path, &entry.value, axes)?;
                continue;
            }
            _ => fields::items(&entry.value).to_vec(),
        };
        if let Some(earlier) = axes.iter().find(|axis| axis.path == path) {
            return Err(fields::twice(&path, &earlier.place, &entry.place));
        }
        axes.push(Axis {
            levels: levels(keys, &path, &entry.value.place, nodes)?,
            place: entry.place.clone(),
            path,
        });
    }
    Ok(())
}

fn levels(keys: &Keys, path: &str, place: &Place, nodes: Vec<Node>) -> Result<Vec<Arc<Level>>> {
    if nodes.is_empty() {
        return Err(
            Diagnostic::bad_input(format!("`{path}` has no values")).at(place, "list at least one")
        );
    }
    let (mut levels, mut seen) = (Vec::new(), HashMap::new());
    for node in nodes {
        let value = match (&node.content, key_of(keys, path)) {
            (Content::Text(_), Some(key)) if !matches!(key.kind, Kind::File | Kind::Files) => {
                Some(keys.read(key, path, &node)?)
            }
            (Content::Text(_), None) => number_in_map(keys, path, &node),
            _ => None,
        };
        let label = value.as_ref().map_or_else(|| label(&node), Value::text);
        if let Some(earlier) = seen.insert(label.clone(), node.place.clone()) {
            return Err(fields::twice(&label, &earlier, &node.place)
                .help("list each value once, and write decimals with a point"));
        }
        let magnitude = value.as_ref().and_then(Value::magnitude);
        levels.push(Arc::new(Level {
            node,
            label,
            magnitude,
        }));
    }
    Ok(levels)
}

/// Also the main key of a section which may be written as one value.
fn key_of(keys: &Keys, path: &str) -> Option<&'static Key> {
    keys.key(path).or_else(|| keys.main_key_in(path))
}

/// An entry of a map may hold any text, but whole numbers make ranges and go on an axis.
fn number_in_map(keys: &Keys, path: &str, node: &Node) -> Option<Value> {
    keys.entry(path)?;
    node.text().parse().ok().map(Value::Whole)
}

fn label(node: &Node) -> String {
    let Content::Map(entries) = &node.content else {
        return node.text().replace(char::is_control, " ");
    };
    let entries = entries.iter();
    let parts = entries.map(|entry| format!("{}: {}", entry.key, label(&entry.value)));
    parts.collect::<Vec<_>>().join(", ")
}

fn range(keys: &Keys, path: &str, node: &Node) -> Result<Vec<Node>> {
    let fields = Fields::of(node, "a range", &["from", "to", "step", "times"], keys)?;
    let refuse = |label: &str| {
        Diagnostic::bad_input(format!("this is not a range for `{path}`"))
            .at(&node.place, label)
            .help("write `{from: 1, to: 9, step: 2}`, `{from: 4, to: 64, times: 2}` or a list")
    };
    let read = |node: &Node| {
        let value = key_of(keys, path)
            .map(|key| keys.read(key, path, node))
            .transpose()?;
        let number = |value: Value| Some((value.magnitude()?, value));
        value
            .or_else(|| number_in_map(keys, path, node))
            .and_then(number)
            .ok_or_else(|| refuse("it needs numbers"))
    };
    let (Some(from), Some(to)) = (fields.get("from"), fields.get("to")) else {
        return Err(refuse("it needs `from` and `to`"));
    };
    let (((first, unit), like), ((last, last_unit), _)) = (read(from)?, read(to)?);
    let (step, step_unit, times) = match (fields.get("step"), fields.get("times")) {
        (Some(step), None) => read(step).map(|((step, unit), _)| (step, unit, 1.0))?,
        (None, Some(times)) => match quantity::number(&times.text()) {
            Ok(factor) if factor > 1.0 => (0.0, unit, factor),
            _ => return Err(fields::refuse("times", times, "more than 1")),
        },
        _ => return Err(refuse("it needs one of `step` and `times`")),
    };
    let nth = |index: i32| quantity::tidy(first * times.powi(index) + step * f64::from(index));
    if unit != last_unit || unit != step_unit {
        return Err(refuse("give all its times in cycles, or none"));
    } else if first > last {
        return Err(refuse("`from` is above `to`"));
    } else if nth(1) <= first {
        return Err(refuse("it never moves on from its first value"));
    } else if nth(MOST_POINTS as i32) <= last {
        return Err(refuse(&format!(
            "it has over {MOST_POINTS} values, the limit"
        )));
    }
    let values = (0..).map(nth).take_while(|&value| value <= last);
    let mut texts: Vec<_> = values.map(|it| like.with_magnitude(it).text()).collect();
    texts.dedup();
    let generated = |text| Node {
        place: node.place.clone(),
        content: Content::Text(text),
    };
    Ok(texts.into_iter().map(generated).collect())
}
