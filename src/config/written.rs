//! Writes a configuration as YAML.

use super::Config;
use serde::{Serialize, Serializer};
use serde_json::Value;

impl Config {
    /// Every key that has an effect, as `ocube show` prints it.
    pub fn yaml(&self) -> String {
        serde_saphyr::to_string(&WithInlineLists(&self.complete)).expect("JSON is also YAML")
    }
}

/// Writes a list as `[4, 8]`, rather than with a line for each number.
struct WithInlineLists<'a>(&'a Value);

impl Serialize for WithInlineLists<'_> {
    fn serialize<S: Serializer>(&self, yaml: S) -> std::result::Result<S::Ok, S::Error> {
        match self.0 {
            Value::Object(keys) => {
                yaml.collect_map(keys.iter().map(|(key, value)| (key, Self(value))))
            }
            Value::Array(items) => serde_saphyr::FlowSeq(items).serialize(yaml),
            value => value.serialize(yaml),
        }
    }
}
