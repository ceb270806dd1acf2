//! AGNA's persistent objects. A transaction loads them into the heap, and commits what the program leaves there.

mod commit;
mod database;
mod image;

use crate::{Heap, Schema};
use database::Contents;
use ocube_config::{Diagnostic, Result};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Debug)]
pub struct Transaction {
    path: PathBuf,
    old: Contents,
    /// The first cells of the heap. Those that are `None` are empty.
    pub cells: Vec<Option<u32>>,
    /// The address of each stored object, by its type and then its serial number.
    addresses: Vec<BTreeMap<u32, u32>>,
}

impl Transaction {
    /// A file that does not exist is an empty store.
    pub fn begin(path: &Path, schema: &Schema) -> Result<Self> {
        let refuse = |problem: String| {
            Diagnostic::bad_input(format!("the store `{}` {problem}", path.display()))
        };
        let (old, declared) = (database::read(path).map_err(refuse)?, declarations(schema));
        if let Some(stored) = old.declarations.iter().find(|it| !declared.contains(it)) {
            return Err(
                refuse("holds what this program does not declare in the same way".into()).help(
                    format!("declare `{stored};`, with `inverse` where you want an index, or choose another `traffic.store`"),
                ),
            );
        }
        let (cells, addresses) =
            image::load(&old, schema).ok_or_else(|| refuse("is damaged".into()))?;
        Ok(Self {
            path: path.into(),
            old,
            cells,
            addresses,
        })
    }

    /// The error says why nothing was changed.
    pub fn commit(&self, schema: &Schema, heap: &dyn Heap) -> std::result::Result<(), String> {
        let records = commit::records(schema, &self.addresses, heap)?;
        let new = Contents {
            generation: self.old.generation,
            declarations: declarations(schema),
            records,
        };
        if new == self.old {
            return Ok(());
        }
        database::write(&self.path, &new)
            .map_err(|problem| format!("the store `{}` {problem}", self.path.display()))
    }
}

/// Those of the roots, the objects and the types that they hold, as a program would write them.
fn declarations(schema: &Schema) -> Vec<String> {
    let mut texts = Vec::new();
    for object in &schema.objects {
        let fields = Vec::from_iter(
            object
                .fields
                .iter()
                .map(|it| format!("{}: {}", it.name, it.shape)),
        );
        match &*object.name {
            "" => texts.extend(fields.iter().map(|it| format!("root {it}"))),
            name => texts.push(format!("object {name} = {{{}}}", fields.join("; "))),
        }
        let reached = object
            .fields
            .iter()
            .flat_map(|it| schema.reached(&it.shape));
        for data in reached
            .filter(|&it| it != "list")
            .filter_map(|it| schema.data(it))
        {
            let constructors = data.constructors.iter().map(|(name, fields)| {
                crate::Shape::Named(name.clone(), fields.clone()).to_string()
            });
            let parameters = String::from_iter((0..data.parameters).map(|it| format!(" *{it}")));
            texts.push(format!(
                "type {}{parameters} = {}",
                data.name,
                Vec::from_iter(constructors).join(" | ")
            ));
        }
    }
    texts.sort_unstable();
    texts.dedup();
    texts
}
