//! Finds the next state of the store in the heap: all that the roots and the `all` lists reach.

use crate::Heap;
use crate::schema::{ALL, DROPPED, EARLIER_NEW, NEWEST, NIL, Object, Schema, Shape};
use crate::syntax::DEEPEST;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};

/// No heap could load more. A circular list, which only an object can close, comes to this too.
const MOST_WORDS: usize = 1 << 22;

type Records = BTreeMap<(String, u32), Vec<u32>>;

struct Walk<'a> {
    schema: &'a Schema,
    heap: &'a dyn Heap,
    /// By type: the serial number of each address, and the next that is unused.
    serials: Vec<(HashMap<u32, u32>, u32)>,
    /// Each object that has been reached, with its type.
    pending: Vec<(usize, u32)>,
    words_left: usize,
}

/// `loaded` has the address of each stored object. The error says why there is no next state.
pub fn records(
    schema: &Schema,
    loaded: &[BTreeMap<u32, u32>],
    heap: &dyn Heap,
) -> Result<Records, String> {
    let serials = |it: &BTreeMap<u32, u32>| {
        (
            it.iter()
                .map(|(&serial, &address)| (address, serial))
                .collect(),
            it.keys().last().map_or(0, |last| last + 1),
        )
    };
    let mut walk = Walk {
        schema,
        heap,
        serials: loaded.iter().map(serials).collect(),
        pending: Vec::new(),
        words_left: MOST_WORDS,
    };
    let (mut records, mut members) = (Records::new(), HashSet::new());
    for kind in 1..schema.objects.len() {
        let linked = |head: u32, next: u32| {
            std::iter::successors(heap.cell(schema.directory(kind) + head), move |&it| {
                heap.cell(it.checked_add(next)?)
            })
            .take_while(|&it| it != NIL)
        };
        let old = linked(ALL, 1).filter_map(|link| heap.cell(link));
        let mut new = Vec::from_iter(linked(NEWEST, EARLIER_NEW).take(MOST_WORDS));
        new.reverse();
        for address in old
            .take(MOST_WORDS)
            .chain(new)
            .filter(|it| heap.cell(it + DROPPED).is_none())
        {
            members.insert(address);
            walk.serial(kind, address);
        }
    }
    for (number, root) in schema.objects[0].fields.iter().enumerate() {
        let mut words = Vec::new();
        walk.field(&mut words, (0, 0), number)?;
        records.insert((format!("root {}", root.name), 0), words);
    }
    while let Some((kind, address)) = walk.pending.pop() {
        let key = (
            schema.objects[kind].name.clone(),
            walk.serials[kind].0[&address],
        );
        if let Entry::Vacant(entry) = records.entry(key) {
            let words = entry.insert(vec![members.contains(&address).into()]);
            (0..schema.objects[kind].fields.len())
                .try_for_each(|number| walk.field(words, (kind, address), number))?;
        }
    }
    Ok(records)
}

impl Walk<'_> {
    fn serial(&mut self, kind: usize, address: u32) -> u32 {
        self.pending.push((kind, address));
        let (known, unused) = &mut self.serials[kind];
        *known
            .entry(address)
            .or_insert_with(|| std::mem::replace(unused, *unused + 1))
    }

    /// Its new value, or else its old one.
    fn field(
        &mut self,
        words: &mut Vec<u32>,
        (kind, address): (usize, u32),
        number: usize,
    ) -> Result<(), String> {
        let object = &self.schema.objects[kind];
        let field = &object.fields[number];
        let value = [Object::new_cell(number), Object::old_cell(number)]
            .into_iter()
            .find_map(|it| self.heap.cell(address.wrapping_add(it)));
        let value = value.ok_or_else(|| {
            format!(
                "a new `{}` has no `{}`; set every field with `:=`",
                object.name, field.name
            )
        })?;
        (self.value(words, value, &field.shape, 0)).ok_or_else(|| {
            format!("`{}` is too large to store, or is circular; a value may be {DEEPEST} deep, and only objects may form cycles", field.name)
        })
    }

    fn value(
        &mut self,
        words: &mut Vec<u32>,
        value: u32,
        shape: &Shape,
        depth: usize,
    ) -> Option<()> {
        self.words_left = self
            .words_left
            .checked_sub(1)
            .filter(|_| depth <= DEEPEST)?;
        let (schema, heap, (name, arguments)) = (self.schema, self.heap, shape.parts());
        let (first, fields) = match (name, schema.data(name), schema.object(name)) {
            (",", ..) => (0, arguments.to_vec()),
            ("list", ..) => {
                let (length, mut link) = (words.len(), value);
                words.push(0);
                while link != NIL {
                    self.value(words, heap.cell(link)?, &arguments[0], depth + 1)?;
                    (link, words[length]) = (heap.cell(link + 1)?, words[length] + 1);
                }
                return Some(());
            }
            (_, Some(data), _) => {
                let number = data.constructor_of(value, || heap.cell(value))?;
                words.push(number as u32);
                (
                    data.tag_cells(),
                    data.constructors[number]
                        .1
                        .iter()
                        .map(|it| it.with(arguments))
                        .collect(),
                )
            }
            (_, _, object) => {
                words.push(object.map_or(value, |kind| self.serial(kind, value)));
                return Some(());
            }
        };
        (first..).zip(&fields).try_for_each(|(cell, field)| {
            self.value(
                words,
                heap.cell(value.wrapping_add(cell))?,
                field,
                depth + 1,
            )
        })
    }
}
