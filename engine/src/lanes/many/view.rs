//! Finds the ports that are enabled, and each lane's address and data.

use super::checked::Checked;
use super::planes::{Bits, GROUP, Lane, Word, flat};
use super::program::{Data, Field, Ports, Sliced};
use super::slices::{Slices, prefetch};
use crate::Ones;
use crate::lanes::rams::Ram;
use crate::lanes::tape::Row;
use std::array::from_fn;

/// What the ports read of a block, apart from its words.
pub(super) struct View<'a, const WIDTH: usize> {
    program: &'a Checked,
    pub slices: Slices<&'a [u64], WIDTH>,
    present: Bits<WIDTH>,
    rams: &'a [u32],
}

/// A place for a value from slices. It lasts only while no row changes.
pub(super) struct Room<'a, const WIDTH: usize> {
    word: &'a mut Word<WIDTH>,
    holds: usize,
}

impl<'a, const WIDTH: usize> Room<'a, WIDTH> {
    #[inline(always)]
    pub fn new(word: &'a mut Word<WIDTH>) -> Self {
        Self {
            word,
            holds: usize::MAX,
        }
    }
}

/// Where some lanes find their data.
#[derive(Clone, Copy)]
pub(super) enum Source<'a, const WIDTH: usize> {
    Field(Field),
    /// With the mask of its bits.
    Gathered(&'a Word<WIDTH>, u32),
}

#[derive(Clone, Copy)]
pub(super) struct Values<'a, const WIDTH: usize> {
    word: &'a Word<WIDTH>,
    shift: u32,
    mask: u32,
}

impl<'a, const WIDTH: usize> Source<'a, WIDTH> {
    #[inline(always)]
    pub fn within(self, words: &'a [Word<WIDTH>]) -> Values<'a, WIDTH> {
        let (word, shift, mask) = match self {
            Self::Field(field) => (&words[field.word], field.shift, field.mask),
            Self::Gathered(word, mask) => (word, 0, mask),
        };
        Values { word, shift, mask }
    }
}

impl<const WIDTH: usize> Values<'_, WIDTH> {
    #[inline(always)]
    pub fn get(self, lane: usize) -> u32 {
        Lane::new(lane, WIDTH).get_some(flat(self.word), self.mask << self.shift) >> self.shift
            & self.mask
    }
}

/// Finds each lane's word of one RAM.
#[derive(Clone, Copy)]
pub(super) struct Locator<'a, const WIDTH: usize> {
    addresses: &'a Word<WIDTH>,
    mask: u32,
    first: usize,
    stride: usize,
    ram_words: usize,
    rams: *const u32,
}

impl<const WIDTH: usize> Locator<'_, WIDTH> {
    #[inline(always)]
    pub fn address(self, lane: usize) -> u32 {
        Lane::new(lane, WIDTH).get_some(flat(self.addresses), self.mask) & self.mask
    }

    /// It starts to fetch that word.
    #[inline(always)]
    pub fn index(self, lane: usize) -> usize {
        let index = self.first + lane * self.ram_words + self.address(lane) as usize * self.stride;
        prefetch(self.rams.wrapping_add(index));
        index
    }
}

#[inline(always)]
fn is_any<const WIDTH: usize>(lanes: Bits<WIDTH>) -> bool {
    lanes.into_iter().fold(0, |any, group| any | group) != 0
}

impl<'a, const WIDTH: usize> View<'a, WIDTH> {
    #[inline(always)]
    pub fn of(
        program: &'a Checked,
        rows: &'a [u64],
        rams: &'a [u32],
        present: Bits<WIDTH>,
    ) -> Self {
        Self {
            program,
            slices: Slices::of(program, rows),
            present,
            rams,
        }
    }

    /// Those of `lanes` in which the row is high.
    #[inline(always)]
    fn among(&self, lanes: Bits<WIDTH>, row: Row) -> Bits<WIDTH> {
        let high = self.slices.get(row);
        from_fn(|group| lanes[group] & high[group])
    }

    /// Which of up to 64 rows are high in any of `lanes`. That cannot be predicted, so it is found
    /// without a branch for each.
    #[inline(always)]
    fn highs(&self, lanes: Bits<WIDTH>, rows: impl DoubleEndedIterator<Item = Row>) -> Ones {
        let mut highs = 0;
        for row in rows.rev() {
            highs = highs << 1 | u64::from(is_any(self.among(lanes, row)));
        }
        Ones(highs)
    }

    #[inline(always)]
    pub fn each_enabled<P>(&self, ports: &Ports<P>, mut visit: impl FnMut(&P, Bits<WIDTH>)) {
        for (enables, list) in ports.enables.chunks(GROUP).zip(ports.list.chunks(GROUP)) {
            for port in self.highs(self.present, enables.iter().copied()) {
                visit(&list[port], self.among(self.present, enables[port]));
            }
        }
    }

    /// The ways of a cache, or the copies of a register file, follow each other with one value.
    #[inline(always)]
    pub fn gather<'b>(&self, value: &Sliced, room: &'b mut Room<WIDTH>) -> &'b Word<WIDTH> {
        if std::mem::replace(&mut room.holds, value.number) != value.number {
            self.slices.gather(value, room.word);
        }
        room.word
    }

    /// Gives each source that any of `lanes` takes, with those lanes.
    #[inline(always)]
    pub fn each_source(
        &self,
        data: &Data,
        lanes: Bits<WIDTH>,
        room: &mut Room<WIDTH>,
        mut visit: impl FnMut(Source<WIDTH>, Bits<WIDTH>),
    ) {
        let mut left = lanes;
        for fields in data.fields.chunks(GROUP) {
            for taken in self.highs(lanes, fields.iter().map(|field| field.0)) {
                let own = self.among(lanes, fields[taken].0);
                visit(Source::Field(fields[taken].1), own);
                left = from_fn(|group| left[group] & !own[group]);
            }
        }
        if is_any(left) {
            let word = self.gather(&data.otherwise, room);
            visit(Source::Gathered(word, data.otherwise.mask), left);
        }
    }

    #[inline(always)]
    pub fn locator<'b>(
        &self,
        ram: &Ram,
        address: &Sliced,
        addresses: &'b Word<WIDTH>,
    ) -> Locator<'b, WIDTH> {
        Locator {
            addresses,
            mask: address.mask,
            first: ram.first,
            stride: ram.stride,
            ram_words: self.program.ram_words,
            rams: self.rams.as_ptr(),
        }
    }
}
