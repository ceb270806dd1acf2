//! Lists a block's ports as its source does, with their comments and their interfaces.

use crate::documented::{FieldDoc, names_in};
use crate::ir::{Interface, Port, Side};
use crate::scope::{Scope, identifier};
use rust_hdl::prelude::AtomKind;

pub(super) fn in_source_order(scope: &Scope) -> Vec<Port> {
    let inputs = (scope.ports(AtomKind::InputParameter).enumerate())
        .map(|(index, field)| (field, Side::Input(index)));
    let outputs = (scope.ports(AtomKind::OutputParameter).enumerate())
        .map(|(index, field)| (field, Side::Output(index)));
    let mut fields = Vec::from_iter(inputs.chain(outputs));
    fields.sort_by_key(|(field, _)| field.ordinal);
    let ports = fields.into_iter().map(|(field, side)| {
        let docs = FieldDoc::along(&scope.docs, &field.key);
        let comment = |depth: usize| docs.get(depth).map_or("", |doc| doc.comment);
        let names = Vec::from_iter(names_in(&field.key));
        let interface = names.get(1).map(|member| {
            let end = field.key.find(&format!("${member}"));
            Interface {
                name: identifier(&field.key[..end.expect("it is part of the key")]),
                comment: comment(0),
            }
        });
        Port {
            side,
            comment: comment(names.len() - 1),
            interface,
        }
    });
    ports.collect()
}
