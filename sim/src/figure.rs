//! The declaration of a number that a run measures.

/// A number of a report that is worth averaging, listing and plotting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Figure {
    /// Its name in [`Report::figures`](crate::Report::figures), JSON, CSV and studies.
    pub key: &'static str,
    /// Its name for a person.
    pub name: &'static str,
    /// Empty for a count.
    pub unit: &'static str,
}

impl Figure {
    pub const fn new(key: &'static str, name: &'static str, unit: &'static str) -> Self {
        Self { key, name, unit }
    }
}
