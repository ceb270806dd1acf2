//! Does what a block's ports ask for, in the lanes that are enabled.
//!
//! Everything is looked up before the registers change and carried out after, so that no port sees
//! another's work. In between, the words of RAM have time to reach the cache.

use super::column::Column;
use super::planes::{GROUP, Transpose, Word};
use super::program::{Data, Load, Ports, Program, Ram, Read, Sliced, Write};
use super::state::State;
use crate::Ones;
use bytemuck::Zeroable;

/// A lane of a word is numbered as `(word * width + group) * 64 + lane`.
pub(super) struct Pending {
    /// The lane of a word, the word in RAM at power-on, and its index.
    reads: Vec<(u32, u32, usize)>,
    /// The lane of a word, and its value.
    loads: Vec<(u32, u32)>,
    /// The index in RAM, and what it stores.
    writes: Vec<(usize, u32)>,
    /// A word, a group, and the lanes in which the word's mirror is out of date.
    stale: Vec<(u32, u32, u64)>,
    /// Room for what is gathered from slices.
    addresses: Word,
    values: Word,
}

impl Default for Pending {
    fn default() -> Self {
        let (reads, loads, writes, stale) = Default::default();
        Self {
            reads,
            loads,
            writes,
            stale,
            addresses: Word::zeroed(),
            values: Word::zeroed(),
        }
    }
}

impl Pending {
    #[inline(always)]
    pub fn look_up<const WIDTH: usize, T: Transpose>(
        &mut self,
        set: T,
        program: &Program,
        state: &State,
    ) {
        let block = BlockView::<WIDTH, T> {
            set,
            program,
            state,
        };
        block.each_enabled(
            &program.reads,
            #[inline(always)]
            |Read { ram, address, word }, view| {
                let (ram, first_lane) = (&program.rams[*ram], view.first_lane(*word));
                view.gather(address, view.lanes, &mut self.addresses);
                for lane in Ones(view.lanes) {
                    let (index, initial) =
                        view.locate(ram, self.addresses.get(lane) & address.mask, lane);
                    self.reads.push((first_lane + lane as u32, initial, index));
                }
                self.stale
                    .push((*word as u32, view.group as u32, view.lanes));
            },
        );
        block.each_enabled(
            &program.writes,
            #[inline(always)]
            |Write { ram, address, data }, view| {
                let ram = &program.rams[*ram];
                view.gather(address, view.lanes, &mut self.addresses);
                view.each_value(
                    data,
                    &mut self.values,
                    #[inline(always)]
                    |lane, value| {
                        let (index, initial) =
                            view.locate(ram, self.addresses.get(lane) & address.mask, lane);
                        self.writes.push((index, value ^ initial));
                    },
                );
            },
        );
        block.each_enabled(
            &program.loads,
            #[inline(always)]
            |Load { word, data }, view| {
                let first_lane = view.first_lane(*word);
                view.each_value(
                    data,
                    &mut self.values,
                    #[inline(always)]
                    |lane, value| {
                        self.loads.push((first_lane + lane as u32, value));
                    },
                );
                self.stale
                    .push((*word as u32, view.group as u32, view.lanes));
            },
        );
    }

    /// Tells whether a word of RAM has changed.
    #[inline(always)]
    pub fn carry_out<const WIDTH: usize>(
        &mut self,
        set: impl Transpose,
        program: &Program,
        state: &mut State,
    ) -> bool {
        let (rows, words, rams) = (&mut *state.rows, &mut *state.words, &mut *state.rams);
        for (lane, initial, index) in self.reads.drain(..) {
            words[lane as usize / GROUP].set(lane as usize, rams[index] ^ initial);
        }
        for (lane, value) in self.loads.drain(..) {
            words[lane as usize / GROUP].set(lane as usize, value);
        }
        let mut changes = 0;
        for (index, value) in self.writes.drain(..) {
            changes |= std::mem::replace(&mut rams[index], value) ^ value;
        }
        for (word, group, lanes) in self.stale.drain(..) {
            let (word, group) = (word as usize, group as usize % WIDTH);
            let planes = &words[word * WIDTH + group].0;
            let mut rows = Column::of_mut(program, rows, group);
            for (plane, octet) in &program.mirrors[word] {
                set.scatter(&planes[plane % planes.len()], lanes, octet, &mut rows);
            }
        }
        changes != 0
    }
}

#[derive(Clone, Copy)]
struct BlockView<'a, const WIDTH: usize, T> {
    set: T,
    program: &'a Program,
    state: &'a State,
}

impl<'a, const WIDTH: usize, T: Transpose> BlockView<'a, WIDTH, T> {
    #[inline(always)]
    fn each_enabled<P>(
        self,
        ports: &Ports<P>,
        mut visit: impl FnMut(&P, &GroupView<'a, WIDTH, T>),
    ) {
        let (rows, per_word) = (&*self.state.rows, u64::BITS as usize / WIDTH);
        let (whole_rows, present) = (rows.as_chunks::<WIDTH>().0, self.state.present::<WIDTH>());
        // Which ports are enabled cannot be predicted, so it is found without a branch for each.
        for (first, enables) in (0..).step_by(per_word).zip(ports.enables.chunks(per_word)) {
            let mut enabled = 0;
            for enable in enables.iter().rev() {
                enabled = enabled << WIDTH
                    | self
                        .set
                        .meeting(&whole_rows[enable.index() / WIDTH], present);
            }
            for (port, group) in Ones(enabled).map(|place| (place / WIDTH, place % WIDTH)) {
                let rows = Column::of(self.program, rows, group);
                let view = GroupView {
                    block: self,
                    group,
                    lanes: rows.get(enables[port]) & present[group],
                    rows,
                };
                visit(&ports.list[first + port], &view);
            }
        }
    }
}

/// One group of a block, and the lanes of it that a port has enabled.
struct GroupView<'a, const WIDTH: usize, T> {
    block: BlockView<'a, WIDTH, T>,
    group: usize,
    lanes: u64,
    rows: Column<&'a [u64]>,
}

impl<const WIDTH: usize, T: Transpose> GroupView<'_, WIDTH, T> {
    #[inline(always)]
    fn first_lane(&self, word: usize) -> u32 {
        ((word * WIDTH + self.group) * GROUP) as u32
    }

    /// The index of a word of RAM, which it starts to fetch, and its value at power-on.
    #[inline(always)]
    fn locate(&self, ram: &Ram, address: u32, lane: usize) -> (usize, u32) {
        let BlockView {
            set,
            program,
            state,
        } = self.block;
        let index = program.word_index(ram, self.group * GROUP + lane, address);
        set.prefetch(state.rams.as_ptr().wrapping_add(index));
        (index, ram.initial(address))
    }

    /// Planes beyond the value's width are left as they were.
    #[inline(always)]
    fn gather(&self, value: &Sliced, lanes: u64, word: &mut Word) {
        for plane in (0..word.0.len()).take_while(|&plane| value.mask >> (8 * plane) != 0) {
            (self.block.set).gather(&self.rows, &value.planes[plane], lanes, &mut word.0[plane]);
        }
    }

    #[inline(always)]
    fn each_value(&self, data: &Data, scratch: &mut Word, mut take: impl FnMut(usize, u32)) {
        let mut left = self.lanes;
        for fields in data.fields.chunks(u64::BITS as usize) {
            let taken = fields.iter().rev().fold(0, |taken, &(condition, _)| {
                taken << 1 | u64::from(self.rows.get(condition) & self.lanes != 0)
            });
            for (condition, field) in Ones(taken).map(|index| fields[index]) {
                let lanes = self.rows.get(condition) & self.lanes;
                let word = &self.block.state.words[field.word * WIDTH + self.group];
                for lane in Ones(lanes) {
                    take(lane, word.get(lane) >> field.shift & field.mask);
                }
                left &= !lanes;
            }
        }
        if left != 0 {
            self.gather(&data.otherwise, left, scratch);
            for lane in Ones(left) {
                take(lane, scratch.get(lane) & data.otherwise.mask);
            }
        }
    }
}
