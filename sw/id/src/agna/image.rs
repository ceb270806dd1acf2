//! Lays out what a store holds as the first cells of the heap, and builds its indexes there.

use super::database::Contents;
use crate::schema::{ALL, HASH, NEWEST, NIL, Object, PIECE_TABLE, PIECES, Schema, Shape};
use crate::syntax::DEEPEST;
use std::collections::BTreeMap;
use std::slice::Iter;

/// The hash has no more bits.
const MOST_BUCKETS: usize = 1 << 19;

type Addresses = Vec<BTreeMap<u32, u32>>;

struct Image<'a> {
    schema: &'a Schema,
    cells: Vec<Option<u32>>,
    addresses: Addresses,
}

/// `None` if the records do not fit their declarations.
pub fn load(contents: &Contents, schema: &Schema) -> Option<(Vec<Option<u32>>, Addresses)> {
    let cells = vec![None; schema.directory(schema.objects.len()) as usize];
    let mut image = Image {
        schema,
        cells,
        addresses: vec![BTreeMap::new(); schema.objects.len()],
    };
    let records = |object: &Object| {
        contents
            .records
            .range((object.name.clone(), 0)..=(object.name.clone(), u32::MAX))
    };
    for (kind, object) in schema.objects.iter().enumerate().skip(1) {
        for ((_, serial), _) in records(object) {
            let address = image.add(vec![None; object.cells() as usize]);
            image.addresses[kind].insert(*serial, address);
        }
    }

    for (number, root) in schema.objects[0].fields.iter().enumerate() {
        // Zero is also an empty list.
        let words = contents
            .records
            .get(&(format!("root {}", root.name), 0))
            .map_or(&[0][..], |it| it);
        image.cells[Object::old_cell(number) as usize] =
            Some(image.value(&mut words.iter(), &root.shape, 0)?);
    }
    for (kind, object) in schema.objects.iter().enumerate().skip(1) {
        let mut all = Vec::new();
        for ((_, serial), words) in records(object) {
            let (address, mut words) = (image.addresses[kind][serial], words.iter());
            all.extend((*words.next()? == 1).then_some(address));
            for (number, field) in object.fields.iter().enumerate() {
                image.cells[(address + Object::old_cell(number)) as usize] =
                    Some(image.value(&mut words, &field.shape, 0)?);
            }
        }
        image.fill_directory(kind, &all);
    }
    Some((image.cells, image.addresses))
}

impl Image<'_> {
    fn add(&mut self, cells: Vec<Option<u32>>) -> u32 {
        let address = self.cells.len() as u32;
        self.cells.extend(cells);
        address
    }

    fn list(&mut self, elements: &[u32]) -> u32 {
        elements
            .iter()
            .rev()
            .fold(NIL, |rest, &it| self.add(vec![Some(it), Some(rest)]))
    }

    /// The address of an array of lists.
    fn table<'a>(&mut self, lists: impl Iterator<Item = &'a [u32]>) -> u32 {
        let heads = lists.map(|it| Some(self.list(it))).collect();
        self.add(heads)
    }

    fn value(&mut self, words: &mut Iter<u32>, shape: &Shape, depth: usize) -> Option<u32> {
        let (schema, (name, arguments)) = (self.schema, shape.parts());
        let (tag, fields) = match (name, schema.data(name), schema.object(name)) {
            _ if depth > DEEPEST => return None,
            (",", ..) => (None, arguments.to_vec()),
            ("list", ..) => {
                let elements = (0..*words.next()?)
                    .map(|_| self.value(words, &arguments[0], depth + 1))
                    .collect::<Option<Vec<_>>>()?;
                return Some(self.list(&elements));
            }
            (_, Some(data), _) => {
                let number = *words.next()?;
                let fields = &data.constructors.get(number as usize)?.1;
                if fields.is_empty() {
                    return Some(!number);
                }
                (
                    (data.tag_cells() == 1).then_some(number),
                    fields.iter().map(|it| it.with(arguments)).collect(),
                )
            }
            (_, _, Some(kind)) => return self.addresses[kind].get(words.next()?).copied(),
            _ => return words.next().copied(),
        };
        let fields = fields
            .iter()
            .map(|it| self.value(words, it, depth + 1))
            .collect::<Option<Vec<_>>>()?;
        Some(self.add(tag.into_iter().chain(fields).map(Some).collect()))
    }

    fn fill_directory(&mut self, kind: usize, all: &[u32]) {
        let cut = |piece| all.len() * piece / PIECES as usize;
        let pieces = self.table((0..PIECES as usize).map(|it| &all[cut(it)..cut(it + 1)]));
        let mut entries = vec![(ALL, self.list(all)), (NEWEST, NIL), (PIECE_TABLE, pieces)];
        for (number, _) in self.schema.objects[kind]
            .fields
            .iter()
            .enumerate()
            .filter(|it| it.1.is_inverse)
        {
            let mut buckets = vec![Vec::new(); all.len().next_power_of_two().min(MOST_BUCKETS)];
            let mask = buckets.len() as u32 - 1;
            for &address in all {
                let key = self.cells[(address + Object::old_cell(number)) as usize]
                    .expect("it has been loaded");
                buckets[(key.wrapping_mul(HASH.0) >> HASH.1 & mask) as usize].push(address);
            }
            let cell = Object::index_cell(number);
            entries.extend([
                (cell, self.table(buckets.iter().map(|it| &it[..]))),
                (cell + 1, mask),
            ]);
        }
        for (cell, value) in entries {
            self.cells[(self.schema.directory(kind) + cell) as usize] = Some(value);
        }
    }
}
