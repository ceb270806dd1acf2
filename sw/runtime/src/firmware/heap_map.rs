//! Where a runtime on a 32-bit node keeps its objects, so that a checker can read its memory.

use crate::heap::{Object, Place};
use crate::storage::Stored;
use crate::{Activity, Id, Runtime, StoredView};
use core::mem::offset_of;
use core::ops::Range;

/// Addresses, sizes and offsets in bytes. They never change once the runtime has been made.
#[derive(Clone, Copy)]
pub struct HeapMap(pub [u32; Self::WORDS]);

impl HeapMap {
    pub const WORDS: usize = 18;

    pub fn of<P>(runtime: &Runtime<P>) -> Self {
        let (objects, (blocks, words)) = (&runtime.heap.objects, runtime.heap.bodies.parts());
        let (directory, blocks_in_a_place) =
            (runtime.disk.as_ref()).map_or((&[][..], 0), |disk| disk.directory());
        let places = [
            objects.as_ptr().addr(),
            objects.len(),
            size_of::<Object>(),
            offset_of!(Object, id),
            offset_of!(Object, place),
            offset_of!(Object, activity),
            offset_of!(Object, references),
            blocks.as_ptr().addr() + offset_of!(Range<usize>, start),
            blocks.as_ptr().addr() + offset_of!(Range<usize>, end),
            size_of::<Range<usize>>(),
            words.as_ptr().addr(),
            directory.as_ptr().addr(),
            directory.len(),
            size_of::<Stored>(),
            offset_of!(Stored, id),
            offset_of!(Stored, words),
            offset_of!(Stored, references),
            blocks_in_a_place as usize,
        ];
        Self(places.map(|place| place as u32))
    }

    /// What [`Runtime::objects`] would give: each object's name, its activity, and the address of
    /// its body, with the number of its references and of all its words. `read` gives the word at
    /// an aligned address.
    pub fn objects(
        self,
        read: impl Fn(u32) -> u32,
    ) -> impl Iterator<Item = (Id, Activity, [u32; 3])> {
        let [
            objects,
            slots,
            size,
            id,
            place,
            activity,
            references,
            start,
            end,
            block_size,
            words,
            ..,
        ] = self.0;
        (0..slots).filter_map(move |slot| {
            let field = |offset| field_at(objects + slot * size + offset, &read);
            (field(place) as u8 >= Place::FIRST_PRESENT).then(|| {
                let [start, end] = [start, end].map(|it| read(it + slot * block_size));
                let body = [words + 4 * start, field(references) & 0xffff, end - start];
                (
                    Id(field(id)),
                    Activity::ALL[usize::from(field(activity) as u8)],
                    body,
                )
            })
        })
    }

    pub fn has_disk(self) -> bool {
        let [.., blocks_in_a_place] = self.0;
        blocks_in_a_place > 0
    }

    /// What [`Runtime::stored`] would give.
    pub fn stored(self, read: impl Fn(u32) -> u32) -> impl Iterator<Item = StoredView> {
        let [.., directory, places, size, id, words, references, blocks] = self.0;
        (0..places).filter_map(move |place| {
            let field = |offset| field_at(directory + place * size + offset, &read);
            (Id(field(id)) != Id::NONE).then(|| StoredView {
                id: Id(field(id)),
                block: place * blocks,
                words: field(words),
                references: field(references) as u16,
            })
        })
    }
}

/// A field that is shorter than a word is in the low bits.
fn field_at(address: u32, read: impl Fn(u32) -> u32) -> u32 {
    read(address & !3) >> (8 * (address % 4))
}
