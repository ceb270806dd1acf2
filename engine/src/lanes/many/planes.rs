//! Words of 64 instances, kept a byte at a time so that they turn quickly into slices and back.

use super::column::Column;
use crate::Ones;
use crate::lanes::tape::Row;
use bytemuck::{Pod, Zeroable};

/// The instances whose bits share a `u64`.
pub(super) const GROUP: usize = 64;

/// The rows of the bits of one byte, lowest first.
pub(super) type Octet = [Row; 8];

/// One byte of each instance in a group.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Plane(pub [u8; GROUP]);

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Word(pub [Plane; 4]);

impl Word {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> u32 {
        let byte = |plane: usize| u32::from(self.0[plane].0[lane % GROUP]) << (8 * plane);
        byte(0) | byte(1) | byte(2) | byte(3)
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: u32) {
        for (plane, byte) in self.0.iter_mut().zip(value.to_le_bytes()) {
            plane.0[lane % GROUP] = byte;
        }
    }
}

/// Lanes other than `lanes` may be done or not.
pub(super) trait Transpose: Copy {
    fn gather(self, rows: &Column<&[u64]>, octet: &Octet, lanes: u64, plane: &mut Plane);
    fn scatter(self, plane: &Plane, lanes: u64, octet: &Octet, rows: &mut Column<&mut [u64]>);
    fn prefetch(self, _word: *const u32) {}

    /// Bit `i` tells whether `row[i]` has a lane of `lanes[i]`.
    #[inline(always)]
    fn meeting<const WIDTH: usize>(self, row: &[u64; WIDTH], lanes: &[u64; WIDTH]) -> u64 {
        (0..WIDTH).fold(0, |bits, i| bits | u64::from(row[i] & lanes[i] != 0) << i)
    }
}

/// Eight lanes at a time, and only those eights that hold a lane that is wanted.
#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Transpose for Portable {
    #[inline(always)]
    fn gather(self, rows: &Column<&[u64]>, octet: &Octet, lanes: u64, plane: &mut Plane) {
        for eight in eights(lanes) {
            let bits = octet.map(|row| (rows.get(row) >> (8 * eight)) as u8);
            plane.0.as_chunks_mut().0[eight] = transposed(bits);
        }
    }

    #[inline(always)]
    fn scatter(self, plane: &Plane, lanes: u64, octet: &Octet, rows: &mut Column<&mut [u64]>) {
        for eight in eights(lanes) {
            for (&row, bits) in octet.iter().zip(transposed(plane.0.as_chunks().0[eight])) {
                let others = rows.get(row) & !(0xff << (8 * eight));
                rows.set(row, others | u64::from(bits) << (8 * eight));
            }
        }
    }
}

#[inline(always)]
fn eights(mut lanes: u64) -> impl Iterator<Item = usize> {
    for span in [4, 2, 1] {
        lanes |= lanes >> span;
    }
    Ones(lanes & 0x0101_0101_0101_0101).map(|lane| lane / 8 % 8)
}

/// Swaps the rows and columns of eight bytes.
#[inline(always)]
fn transposed(bytes: [u8; 8]) -> [u8; 8] {
    let mut square = u64::from_le_bytes(bytes);
    for (distance, moved) in [
        (7, 0x00aa_00aa_00aa_00aa),
        (14, 0x0000_cccc_0000_cccc),
        (28, 0x0000_0000_f0f0_f0f0),
    ] {
        let differing = (square ^ square >> distance) & moved;
        square ^= differing | differing << distance;
    }
    square.to_le_bytes()
}
