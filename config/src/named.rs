//! Keys that hold a map from names which the user chooses, such as a module's parameters.

use crate::value::{self, Kind, refusal};
use crate::yaml::{Content, Node};
use crate::{Diagnostic, Place, Result};
use serde_json::{Value, json};

/// One entry of such a map. Its name keeps its letter case.
#[derive(Clone)]
pub struct Named {
    pub name: String,
    pub text: String,
    /// Of the value.
    pub place: Place,
    /// The file or assignment that gave it.
    pub(crate) layer: u32,
}

impl Named {
    /// Reads `node`, which the user gave for the entry `name` of the key at `path`.
    pub(crate) fn read(
        (kind, path): (&Kind, &str),
        name: &str,
        node: &Node,
        layer: u32,
    ) -> Result<Self> {
        let (path, place) = (format!("{path}.{name}"), node.place.clone());
        let text = match (&node.content, kind) {
            (Content::Text(text), Kind::NamedPaths) => absolute(&path, text, &place)?,
            (Content::Text(text), _) => text.clone(),
            (Content::Empty, Kind::NamedTexts) => String::new(),
            _ => {
                let title = format!("`{path}` takes one value");
                return Err(Diagnostic::bad_input(title).at(&place, "write one here"));
            }
        };
        Ok(Self {
            name: name.into(),
            text,
            place,
            layer,
        })
    }

    /// Its name, and a number if its text is the usual spelling of one.
    pub(crate) fn to_json(&self) -> (String, Value) {
        let number = (self.text.parse::<i64>().ok()).filter(|it| it.to_string() == self.text);
        let value = number.map_or_else(|| json!(self.text), |it| json!(it));
        (self.name.clone(), value)
    }
}

/// The file need not exist, since its name may be a pattern.
fn absolute(name: &str, text: &str, place: &Place) -> Result<String> {
    let path = std::path::absolute(place.directory().join(text)).ok();
    let path = path.and_then(|it| it.into_os_string().into_string().ok());
    path.ok_or_else(|| refusal(name, text, place, value::UNICODE_PATH))
}
