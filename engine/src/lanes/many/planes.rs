//! Words of a block's instances, kept a byte at a time so that they turn quickly into slices and back.
//!
//! A plane is one byte of every instance, in eight rows. Lane `8 * j + k` is byte `j` of row `k`,
//! since then the rows of a byte's bits become a plane by shifts and logic on whole rows alone.

use crate::lanes::tape::Row;
use bytemuck::{cast_slice, cast_slice_mut};

/// The instances whose bits share a `u64`.
pub(super) const GROUP: usize = 64;

pub(super) const PLANES: usize = 4;

/// A word takes as much room as this many rows.
pub(super) const ROWS_IN_A_WORD: usize = 8 * PLANES;

/// The rows of the bits of one byte, lowest first.
pub(super) type Octet = [Row; 8];

/// A bit for each instance of a block.
pub(super) type Bits<const WIDTH: usize> = [u64; WIDTH];

/// By row and then by plane, so that the bytes of a lane are close together.
pub(super) type Word<const WIDTH: usize> = [[Bits<WIDTH>; PLANES]; 8];

#[inline(always)]
pub(super) fn as_words<const WIDTH: usize>(memory: &[u64]) -> &[Word<WIDTH>] {
    memory.as_chunks().0.as_chunks().0.as_chunks().0
}

#[inline(always)]
pub(super) fn as_words_mut<const WIDTH: usize>(memory: &mut [u64]) -> &mut [Word<WIDTH>] {
    memory.as_chunks_mut().0.as_chunks_mut().0.as_chunks_mut().0
}

/// Where the bytes of one lane are in a word, or in a row of words.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    first: usize,
    stride: usize,
}

impl Lane {
    /// A row has `width` 64-bit words, a power of two.
    #[inline(always)]
    pub fn new(lane: usize, width: usize) -> Self {
        let stride = width * size_of::<u64>();
        let byte = ((lane / 8) & (stride - 1)) ^ if cfg!(target_endian = "big") { 7 } else { 0 };
        Self {
            first: lane % 8 * PLANES * stride + byte,
            stride,
        }
    }

    /// The same lane, `words` further on.
    #[inline(always)]
    pub fn after(self, words: usize) -> Self {
        Self {
            first: self.first + words * ROWS_IN_A_WORD * self.stride,
            ..self
        }
    }

    /// It can be kept in place of the lane, and [`Self::at`] makes that again.
    #[inline(always)]
    pub fn offset(self) -> u32 {
        self.first as u32
    }

    #[inline(always)]
    pub fn at(offset: u32, width: usize) -> Self {
        Self {
            first: offset as usize,
            stride: width * size_of::<u64>(),
        }
    }

    #[inline(always)]
    pub fn get(self, word: &[u64]) -> u32 {
        self.get_some(word, u32::MAX)
    }

    /// Bits other than the `wanted` ones may be left out.
    #[inline(always)]
    pub fn get_some(self, word: &[u64], wanted: u32) -> u32 {
        let bytes: &[u8] = cast_slice(word);
        let byte = |plane: usize| u32::from(bytes[self.first + plane * self.stride]) << (8 * plane);
        match wanted {
            ..=0xff => byte(0),
            0x100..=0xffff => byte(1) | byte(0),
            _ => byte(3) | byte(2) | byte(1) | byte(0),
        }
    }

    /// Of a word that has no other.
    #[inline(always)]
    pub fn set_low_byte(self, word: &mut [u64], value: u8) {
        cast_slice_mut(word)[self.first] = value;
    }

    #[inline(always)]
    pub fn set(self, word: &mut [u64], value: u32) {
        let bytes: &mut [u8] = cast_slice_mut(word);
        for plane in (0..PLANES).rev() {
            bytes[self.first + plane * self.stride] = (value >> (8 * plane)) as u8;
        }
    }
}

#[inline(always)]
pub(super) fn flat<const WIDTH: usize>(word: &Word<WIDTH>) -> &[u64] {
    word.as_flattened().as_flattened()
}

/// Turns the rows of a byte's bits into its plane, or the reverse.
#[inline(always)]
#[allow(
    clippy::needless_range_loop,
    reason = "`word` indexes each row, not the rows"
)]
pub(super) fn transpose<const WIDTH: usize>(rows: &mut [Bits<WIDTH>; 8]) {
    // One pass for each 64-bit word, which the compiler does side by side.
    for word in 0..WIDTH {
        let mut own = [0; 8];
        for row in 0..8 {
            own[row] = rows[row][word];
        }
        exchange(&mut own, 1, [0, 2, 4, 6], 0x5555_5555_5555_5555);
        exchange(&mut own, 2, [0, 1, 4, 5], 0x3333_3333_3333_3333);
        exchange(&mut own, 4, [0, 1, 2, 3], 0x0f0f_0f0f_0f0f_0f0f);
        for row in 0..8 {
            rows[row][word] = own[row];
        }
    }
}

/// Each of the `lower` rows gives its high bits for the `low_bits` of the row `distance` above it.
#[inline(always)]
fn exchange(rows: &mut [u64; 8], distance: usize, lower: [usize; 4], low_bits: u64) {
    for row in lower {
        let differing = (rows[row] >> distance ^ rows[row + distance]) & low_bits;
        rows[row + distance] ^= differing;
        rows[row] ^= differing << distance;
    }
}

/// In the `lanes`, `to` takes the bits `mask` of `from`.
#[inline(always)]
pub(super) fn blend<const WIDTH: usize>(
    to: &mut Word<WIDTH>,
    from: &Word<WIDTH>,
    mask: u32,
    lanes: Bits<WIDTH>,
) {
    const LOW_BITS: u64 = 0x0101_0101_0101_0101;
    let kept = mask.to_le_bytes().map(|byte| u64::from(byte) * LOW_BITS);
    for row in 0..8 {
        let mut bytes = [0; WIDTH];
        for word in 0..WIDTH {
            let low = lanes[word] >> row & LOW_BITS;
            bytes[word] = (low << 8).wrapping_sub(low);
        }
        for plane in 0..PLANES {
            let (old, new) = (to[row][plane], from[row][plane]);
            for word in 0..WIDTH {
                to[row][plane][word] =
                    old[word] & !bytes[word] | new[word] & kept[plane] & bytes[word];
            }
        }
    }
}
