//! Zeroed memory for the blocks of a kind, which the system provides only as it is written.

#![allow(unsafe_code, reason = "the blocks each own a part of one mapping")]

use bytemuck::Pod;
use memmap2::MmapMut;
use std::alloc::{Layout, handle_alloc_error};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::Arc;

const HUGE_PAGE: usize = 2 << 20;
pub(super) const CACHE_LINE: usize = 64;

/// A slice that starts on a cache line.
pub(super) struct Memory<T> {
    own: NonNull<[T]>,
    _mapping: Arc<MmapMut>,
}

// SAFETY: nothing else refers to `own`, so this is as safe to send and share as a `Box`.
unsafe impl<T: Send> Send for Memory<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Memory<T> {}

impl<T: Pod> Memory<T> {
    /// It takes no huge pages.
    pub fn one(length: usize) -> Self {
        (Self::several(1, [length; 2], false).next()).expect("one was asked for")
    }

    /// `count` slices of `length`, but for the `last`. Memory that `is_dense` will all be written,
    /// and so is better in huge pages, which take less finding.
    pub fn several(
        count: usize,
        [length, last]: [usize; 2],
        is_dense: bool,
    ) -> impl Iterator<Item = Self> {
        const { assert!(align_of::<T>() <= CACHE_LINE) };
        // An odd number of lines keeps the same row of each block in another set of the cache.
        let stride = ((length * size_of::<T>()).div_ceil(CACHE_LINE) | 1) * CACHE_LINE;
        let bytes = (count - 1) * stride + (last * size_of::<T>()).max(1);
        let is_huge = is_dense && bytes >= HUGE_PAGE / 8;
        let bytes = bytes.next_multiple_of(if is_huge { HUGE_PAGE } else { 1 });
        let mut mapping = (memmap2::MmapOptions::new()
            .len(bytes)
            .no_reserve_swap()
            .map_anon())
        .unwrap_or_else(|_| handle_alloc_error(Layout::array::<u8>(bytes).expect("it fits")));
        #[cfg(target_os = "linux")]
        {
            use memmap2::Advice::{HugePage, NoHugePage};
            // It is only advice.
            _ = mapping.advise(if is_huge { HugePage } else { NoHugePage });
        }
        let (start, mapping) = (mapping.as_mut_ptr(), Arc::new(mapping));
        (0..count).map(move |index| {
            let first = NonNull::new(start.wrapping_add(index * stride)).expect("it is mapped");
            let length = if index + 1 == count { last } else { length };
            Self {
                own: NonNull::slice_from_raw_parts(first.cast(), length),
                _mapping: mapping.clone(),
            }
        })
    }
}

impl<T> Deref for Memory<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the slice is aligned, mapped while `self` lives and its alone, and `T` is `Pod`.
        unsafe { self.own.as_ref() }
    }
}

impl<T> DerefMut for Memory<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`.
        unsafe { self.own.as_mut() }
    }
}
