//! Zeroed memory for a block's RAMs, which the system provides only as it is written.

use bytemuck::{cast_slice, cast_slice_mut};
use memmap2::MmapMut;
use std::alloc::{Layout, handle_alloc_error};
use std::ops::{Deref, DerefMut};

const HUGE_PAGE: usize = 2 << 20;

/// An instance with RAMs this small soon writes to every page of them.
const DENSE_WORDS: usize = 4096;

pub(super) struct Memory(MmapMut);

impl Memory {
    pub fn new(instances: usize, words_each: usize) -> Self {
        let bytes = instances * words_each * size_of::<u32>();
        // Ports leap from instance to instance, and with small pages spend much time finding them.
        let is_huge = words_each <= DENSE_WORDS && bytes >= HUGE_PAGE / 2;
        let length = bytes.max(if is_huge { HUGE_PAGE } else { 0 });
        let map = MmapMut::map_anon(length)
            .unwrap_or_else(|_| handle_alloc_error(Layout::array::<u8>(length).expect("it fits")));
        #[cfg(target_os = "linux")]
        {
            use memmap2::Advice::{HugePage, NoHugePage};
            // It is only advice.
            _ = map.advise(if is_huge { HugePage } else { NoHugePage });
        }
        Self(map)
    }
}

impl Deref for Memory {
    type Target = [u32];

    #[inline(always)]
    fn deref(&self) -> &[u32] {
        cast_slice(&self.0)
    }
}

impl DerefMut for Memory {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u32] {
        cast_slice_mut(&mut self.0)
    }
}
