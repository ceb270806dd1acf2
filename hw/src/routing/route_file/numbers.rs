//! A set of numbers, kept as ranges.

use std::ops::Range;

pub struct Numbers {
    /// In order, with a gap after each.
    ranges: Vec<Range<u32>>,
    pub count: u32,
}

impl Numbers {
    pub fn new(ranges: impl IntoIterator<Item = Range<u32>>) -> Self {
        let mut ranges = Vec::from_iter(ranges);
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        let count = ranges.iter().map(|range| range.end - range.start).sum();
        Self { ranges, count }
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.ranges.iter().cloned().flatten()
    }

    /// Its number, if it has just one.
    pub fn single(&self) -> Option<u32> {
        (self.count == 1).then(|| self.ranges[0].start)
    }

    pub fn contains(&self, number: u32) -> bool {
        self.covers(&(number..number + 1))
    }

    pub fn includes(&self, other: &Self) -> bool {
        other.ranges.iter().all(|range| self.covers(range))
    }

    fn covers(&self, range: &Range<u32>) -> bool {
        let index = self.ranges.partition_point(|it| it.end < range.end);
        (self.ranges.get(index)).is_some_and(|it| it.start <= range.start)
    }
}
