//! The names and numbers of tasks, and of a graph's nodes.

use super::quantity;
use super::table::is_number;
use std::collections::BTreeMap;
use unicode_normalization::UnicodeNormalization;

/// The number of each node that an edge list has named.
pub type NodeNames = BTreeMap<Key, u32>;

/// What tells one from another. Letter case, Unicode form and a final point do not.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Number(u64),
    Name(String),
}

impl Key {
    pub fn of(cell: &str) -> Result<Self, String> {
        match is_number(cell) && cell.contains(|c: char| c.is_ascii_digit()) {
            true => quantity::whole(cell).map(Self::Number),
            false => Self::name(cell),
        }
    }

    /// Even if it could be a number, as the coordinates `0,1` could.
    pub fn name(cell: &str) -> Result<Self, String> {
        if cell.starts_with('#') || cell.contains(char::is_control) {
            return Err("a number or a name".into());
        }
        let name: String = cell.trim_end_matches('.').nfkc().collect();
        Ok(Self::Name(name.to_lowercase()))
    }
}
