//! A list that grows by an entry for each enabled lane.

use super::planes::{Bits, GROUP};
use crate::Ones;

/// Like a `Vec`, but it looks for room once for a whole row of lanes.
#[derive(Default)]
pub(super) struct List<T> {
    room: Vec<T>,
    length: usize,
}

impl<T: Copy + Default> List<T> {
    #[inline(always)]
    pub fn add<const WIDTH: usize>(
        &mut self,
        lanes: Bits<WIDTH>,
        mut entry: impl FnMut(usize) -> T,
    ) {
        if self.room.len() < self.length + WIDTH * GROUP {
            self.room.resize(self.length + WIDTH * GROUP, T::default());
        }
        let (room, mut added) = (&mut self.room[self.length..][..WIDTH * GROUP], 0);
        let groups = (0..WIDTH).fold(0, |groups, it| groups | u64::from(lanes[it] != 0) << it);
        for group in Ones(groups).map(|group| group % WIDTH) {
            for lane in Ones(lanes[group]) {
                room[added % (WIDTH * GROUP)] = entry(group * GROUP + lane % GROUP);
                added += 1;
            }
        }
        self.length += added;
    }

    /// Adds each of the last `count` entries again, changed.
    #[inline(always)]
    pub fn repeat(&mut self, count: usize, change: impl Fn(T) -> T) {
        if self.room.len() < self.length + count {
            self.room.resize(self.length + count, T::default());
        }
        let (old, new) = self.room[self.length - count..][..2 * count].split_at_mut(count);
        new.iter_mut()
            .zip(old)
            .for_each(|(new, old)| *new = change(*old));
        self.length += count;
    }

    #[inline(always)]
    pub fn take(&mut self) -> &[T] {
        &self.room[..std::mem::take(&mut self.length)]
    }
}
