//! Why a network cannot be built.

use ocube_netlist::{Design, KindId, SignalId};
use std::fmt::Display;
use std::ops::RangeInclusive;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// `name` is a field of [`Network`](crate::Network) or of its topology, or the path to one of a
    /// part, such as `generator.words`.
    #[error("`{name}` is {value}, but must be {expected}")]
    Parameter {
        name: &'static str,
        value: String,
        expected: String,
    },
    /// `edge` is the index of the edge to blame, if one is.
    #[error("{problem}")]
    Edges {
        edge: Option<usize>,
        problem: String,
    },
    /// `from` and `to` are routers, as the topology numbers them.
    #[error("the link from {from} to {to} {problem}")]
    Link { from: u32, to: u32, problem: String },
    #[error("at {router}, for a packet to node {destination}, the routing {problem}")]
    Routing {
        router: String,
        destination: u32,
        problem: String,
    },
    /// A router or node lacks a signal or block that it must have, or that it named.
    #[error("the {owner} lacks {lacks}")]
    Part { owner: String, lacks: String },
    #[error(transparent)]
    Netlist(#[from] ocube_netlist::Error),
}

/// Unless `holds`, the error that the parameter `name` is `value` and must be `expected`.
pub fn require(
    holds: bool,
    name: &'static str,
    value: impl Display,
    expected: impl Display,
) -> Result<(), Error> {
    match holds {
        true => Ok(()),
        false => Err(Error::Parameter {
            name,
            value: value.to_string(),
            expected: expected.to_string(),
        }),
    }
}

pub(crate) fn within(
    range: RangeInclusive<u32>,
    name: &'static str,
    value: u32,
) -> Result<(), Error> {
    require(
        range.contains(&value),
        name,
        value,
        format_args!("from {} to {}", range.start(), range.end()),
    )
}

/// A signal that a part has promised.
pub(crate) fn probe(design: &Design, kind: KindId, path: &str) -> Result<SignalId, Error> {
    design.signal(kind, path).ok_or_else(|| Error::Part {
        owner: format!("`{}` block", design.kind(kind).name),
        lacks: format!("the signal `{path}`; a register that feeds no output is optimised away"),
    })
}
