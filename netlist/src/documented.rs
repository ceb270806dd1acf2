//! What a block's source says of its fields, which rust-hdl's visitor does not give.

use crate::ir::Radix;
use rust_hdl::core::direction::Direction;
use rust_hdl::prelude::{Signal, Synth};

/// A block or an interface whose ports have comments in Verilog. Derive it, and give the block an
/// [`Origin::documented`](crate::prelude::Origin::documented).
pub trait Documented {
    #[doc(hidden)]
    fn field_docs() -> Vec<FieldDoc>;
}

pub struct FieldDoc {
    pub name: &'static str,
    /// The first paragraph of its doc comment.
    pub comment: &'static str,
    pub radix: Option<Radix>,
    /// Its own fields, if it is an interface.
    pub members: Vec<FieldDoc>,
}

impl FieldDoc {
    /// The docs along a key such as `link$0$data`, outermost first, as far as there are any.
    pub(crate) fn along<'a>(mut docs: &'a [Self], key: &str) -> Vec<&'a Self> {
        let found = names_in(key).map_while(|name| {
            let doc = docs.iter().find(|doc| doc.name == name)?;
            docs = &doc.members;
            Some(doc)
        });
        found.collect()
    }
}

/// The parts of a key that are not indices.
pub(crate) fn names_in(key: &str) -> impl Iterator<Item = &str> {
    key.split('$').filter(|part| part.parse::<usize>().is_err())
}

impl<D: Direction, T: Synth> Documented for Signal<D, T> {
    fn field_docs() -> Vec<FieldDoc> {
        Vec::new()
    }
}

impl<T: Documented> Documented for Vec<T> {
    fn field_docs() -> Vec<FieldDoc> {
        T::field_docs()
    }
}

impl<T: Documented, const N: usize> Documented for [T; N] {
    fn field_docs() -> Vec<FieldDoc> {
        T::field_docs()
    }
}
