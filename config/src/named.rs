//! Keys that hold a map from names which the user chooses, such as a module's parameters.

use crate::Place;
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
    /// Its name, and a number if its text is the usual spelling of one.
    pub(crate) fn to_json(&self) -> (String, Value) {
        let number = (self.text.parse::<i64>().ok()).filter(|it| it.to_string() == self.text);
        let value = number.map_or_else(|| json!(self.text), |it| json!(it));
        (self.name.clone(), value)
    }
}
