//! Interprets a tape on one block. It is inlined into a function for each instruction set.

#![allow(
    unsafe_code,
    reason = "bounds checks would cost more than the steps themselves"
)]

use super::group::Line;
use super::simd::{Lane, Simd};
use super::slot::{LANES, Size, Slot};
use super::tape::{Opcode, RamPorts, Step, Tape};
use ocube_netlist::ir::BinaryOp;

/// Runs `tape` on `block`. `rams` holds the words of the `lanes` instances that exist.
#[inline(always)]
pub(super) fn run<S: Simd>(
    simd: S,
    tape: &Tape,
    block: &mut [Line],
    rams: &mut [u32],
    lanes: usize,
) {
    assert!(tape.block_bytes <= size_of_val(block));
    let block = Block(block.as_mut_ptr().cast());
    let (present, words_each) = (u64::MAX >> (LANES - lanes), rams.len() / lanes);
    let mut rest = &tape.steps[..];
    for run in &tape.runs {
        let steps;
        (steps, rest) = rest.split_at(run.steps);
        match (run.opcode, run.size) {
            (Opcode::Ram, _) => {
                for step in steps {
                    access_ram(
                        block,
                        &tape.rams[step.k as usize],
                        rams,
                        words_each,
                        present,
                    );
                }
            }
            (_, Size::Bit) => {
                for step in steps {
                    let (a, b, c) = (block.bits(step.a), block.bits(step.b), block.bits(step.c));
                    block.set_bits(step.to, (a ^ b) & c ^ b);
                }
            }
            (opcode, Size::U8) => run_words::<S, u8>(simd, block, opcode, steps),
            (opcode, Size::U16) => run_words::<S, u16>(simd, block, opcode, steps),
            (opcode, Size::U32) => run_words::<S, u32>(simd, block, opcode, steps),
        }
    }
}

/// A block that is large enough for the tape being run. Its methods take that tape's offsets.
#[derive(Clone, Copy)]
struct Block(*mut u8);

impl Block {
    /// Element `index` of a slot seen as an array of `V`.
    #[inline(always)]
    fn get<V: Copy>(self, offset: u32, index: usize) -> V {
        // SAFETY: the tape's slots lie within the block and are aligned for any vector, callers
        // stay within the slot, and every bit pattern is a valid integer or vector.
        unsafe { self.0.add(offset as usize).cast::<V>().add(index).read() }
    }

    #[inline(always)]
    fn set<V: Copy>(self, offset: u32, index: usize, value: V) {
        // SAFETY: as for `get`; `run` borrows the block exclusively.
        unsafe {
            self.0
                .add(offset as usize)
                .cast::<V>()
                .add(index)
                .write(value)
        }
    }

    #[inline(always)]
    fn bits(self, offset: u32) -> u64 {
        self.get(offset, 0)
    }

    #[inline(always)]
    fn set_bits(self, offset: u32, bits: u64) {
        self.set(offset, 0, bits);
    }

    #[inline(always)]
    fn lane(self, slot: Slot, lane: usize) -> u32 {
        match slot.size {
            Size::U8 => self.get::<u8>(slot.offset, lane).into(),
            Size::U16 => self.get::<u16>(slot.offset, lane).into(),
            _ => self.get(slot.offset, lane),
        }
    }

    /// The result and two operands of a step that does not work in place.
    #[inline(always)]
    fn distinct<'a, T, U>(
        self,
        step: &Step,
    ) -> (&'a mut [T; LANES], &'a [U; LANES], &'a [U; LANES]) {
        // SAFETY: as for `set`; the scheduler gives such a step a result slot apart from its
        // operands.
        unsafe {
            let at = |offset: u32| self.0.add(offset as usize);
            (
                &mut *at(step.to).cast(),
                &*at(step.a).cast(),
                &*at(step.b).cast(),
            )
        }
    }
}

#[inline(always)]
fn run_words<S: Simd, T: Lane>(simd: S, block: Block, opcode: Opcode, steps: &[Step]) {
    let lanes_each = size_of::<S::Vector>() / size_of::<T>();
    // These are macros because a closure would not inherit the caller's instruction set.
    macro_rules! words {
        (|$step:ident, $a:ident, $b:ident, $c:ident| $result:expr) => {
            for &$step in steps {
                let condition = block.bits($step.c);
                for index in 0..LANES / lanes_each {
                    let ($a, $b): (S::Vector, S::Vector) =
                        (block.get($step.a, index), block.get($step.b, index));
                    let $c = condition >> (index * lanes_each);
                    block.set::<S::Vector>($step.to, index, $result);
                }
            }
        };
    }
    macro_rules! bits {
        (|$step:ident, $a:ident, $b:ident| $result:expr) => {
            for &$step in steps {
                let mut bits = 0;
                for index in 0..LANES / lanes_each {
                    let ($a, $b): (S::Vector, S::Vector) =
                        (block.get($step.a, index), block.get($step.b, index));
                    bits |= $result << (index * lanes_each);
                }
                block.set_bits($step.to, bits);
            }
        };
    }
    match opcode {
        Opcode::Select => words!(|step, a, b, c| simd.select::<T>(c, a, b)),
        Opcode::Count => words!(|step, a, b, c| {
            let sum = simd.add::<T>(a, simd.splat::<T>(step.k));
            simd.select::<T>(c, simd.and(sum, simd.splat::<T>(step.mask)), b)
        }),
        Opcode::Deposit => {
            words!(|step, a, _b, c| simd.select::<T>(c, simd.or(a, simd.splat::<T>(step.k)), a))
        }
        Opcode::Extract => words!(
            |step, a, _b, _c| simd.and(simd.shift_down(a, step.k), simd.splat::<T>(step.mask))
        ),
        Opcode::Insert => words!(|step, a, b, _c| simd.or(a, simd.shift_up(b, step.k))),
        Opcode::And => words!(|step, a, b, _c| simd.and(a, b)),
        Opcode::Or => words!(|step, a, b, _c| simd.or(a, b)),
        Opcode::Xor => words!(|step, a, b, _c| simd.xor(a, b)),
        Opcode::Add => {
            words!(|step, a, b, _c| simd.and(simd.add::<T>(a, b), simd.splat::<T>(step.mask)))
        }
        Opcode::Sub => {
            words!(|step, a, b, _c| simd.and(simd.sub::<T>(a, b), simd.splat::<T>(step.mask)))
        }
        Opcode::Match => bits!(|step, a, _b| simd.equal::<T>(
            simd.and(a, simd.splat::<T>(step.mask)),
            simd.splat::<T>(step.k)
        )),
        Opcode::Equal => bits!(|step, a, b| simd.equal::<T>(a, b)),
        Opcode::Less => bits!(|step, a, b| simd.less::<T>(a, b)),
        Opcode::Resize(Size::U8) => resize::<T, u8>(block, steps),
        Opcode::Resize(Size::U16) => resize::<T, u16>(block, steps),
        Opcode::Resize(_) => resize::<T, u32>(block, steps),
        Opcode::Other(BinaryOp::Shl) => other(block, steps, BinaryOp::Shl),
        Opcode::Other(BinaryOp::Shr) => other(block, steps, BinaryOp::Shr),
        Opcode::Other(_) => other(block, steps, BinaryOp::Mul),
        Opcode::Ram => unreachable!("`run` handles RAMs"),
    }
}

#[inline(always)]
fn resize<To: Lane, From: Lane>(block: Block, steps: &[Step]) {
    for step in steps {
        let (to, from, _) = block.distinct::<To, From>(step);
        lane_by_lane(to, from, from, BinaryOp::Or, u32::MAX);
    }
}

#[inline(always)]
fn other(block: Block, steps: &[Step], op: BinaryOp) {
    for step in steps {
        let (to, a, b) = block.distinct::<u32, u32>(step);
        lane_by_lane(to, a, b, op, step.mask);
    }
}

/// The compiler vectorises this, since the references cannot overlap.
#[inline(always)]
fn lane_by_lane<To: Lane, From: Lane>(
    to: &mut [To; LANES],
    a: &[From; LANES],
    b: &[From; LANES],
    op: BinaryOp,
    mask: u32,
) {
    for lane in 0..LANES {
        to[lane] = To::cut(op.apply(a[lane].into(), b[lane].into()) & mask);
    }
}

/// Touches only the lanes that are enabled.
#[inline(always)]
fn access_ram(block: Block, ports: &RamPorts, words: &mut [u32], words_each: usize, present: u64) {
    let place = |address: Slot, lane: usize| {
        lane * words_each
            + ports.first_word
            + (block.lane(address, lane) & ports.address_mask) as usize
    };
    let mut reading = block.bits(ports.read.offset) & present;
    while reading != 0 {
        let lane = reading.trailing_zeros() as usize;
        block.set(
            ports.read_data.offset,
            lane,
            words[place(ports.read_address, lane)],
        );
        reading &= reading - 1;
    }
    let mut writing = block.bits(ports.write.offset) & present;
    while writing != 0 {
        let lane = writing.trailing_zeros() as usize;
        words[place(ports.write_address, lane)] = block.get(ports.write_data.offset, lane);
        writing &= writing - 1;
    }
}
