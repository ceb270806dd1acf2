//! Does what a block's ports ask for, in the lanes that are enabled.
//!
//! Everything is looked up before the registers change and carried out after, so that no port sees
//! another's work. In between, the words of RAM have time to reach the cache.

use super::column::Column;
use super::planes::{GROUP, Ones, Transpose, Word};
use super::program::{Data, Port, Program, Sliced, Transfer};
use super::state::State;
use bytemuck::Zeroable;

#[derive(Zeroable)]
struct Gathered {
    addresses: Word,
    values: Word,
}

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
    gathered: Gathered,
}

impl Default for Pending {
    fn default() -> Self {
        let (reads, loads, writes, stale) = Default::default();
        Self {
            reads,
            loads,
            writes,
            stale,
            gathered: Gathered::zeroed(),
        }
    }
}

impl Pending {
    #[inline(always)]
    pub fn look_up(&mut self, transpose: impl Transpose, program: &Program, state: &State) {
        let width = program.tape.width;
        // Which ports are enabled cannot be predicted, so it is found without a branch for each.
        for ports in program.ports.chunks(u64::BITS as usize / width) {
            let mut enabled = 0;
            for port in ports.iter().rev() {
                let enables = &state.rows[port.enable.index()..][..width];
                enabled = enabled << width | transpose.meeting(enables, &state.present[..width]);
            }
            for place in Ones(enabled) {
                let (port, group) = (&ports[place >> width.trailing_zeros()], place & (width - 1));
                self.look_up_group(transpose, program, state, port, group);
            }
        }
    }

    #[inline(always)]
    fn look_up_group(
        &mut self,
        transpose: impl Transpose,
        program: &Program,
        state: &State,
        port: &Port,
        group: usize,
    ) {
        let (width, rows) = (program.tape.width, Column::of(program, &state.rows, group));
        let view = GroupView {
            transpose,
            lanes: rows.get(port.enable) & state.present[group],
            rows,
            words: &state.words[group..],
            width,
        };
        let Gathered { addresses, values } = &mut self.gathered;
        let lane_of = |word: usize, lane: usize| ((word * width + group) * GROUP + lane) as u32;
        let first_word = |lane: usize| (group * GROUP + lane) * program.ram_words;
        match &port.transfer {
            Transfer::Read { ram, address, word } => {
                let ram = &program.rams[*ram];
                view.gather(address, view.lanes, addresses);
                for lane in Ones(view.lanes) {
                    let address = addresses.get(lane) & address.mask;
                    let index = first_word(lane) + ram.words.start + address as usize;
                    transpose.prefetch(state.rams.as_ptr().wrapping_add(index));
                    (self.reads).push((lane_of(*word, lane), ram.initial(address), index));
                }
                self.stale.push((*word as u32, group as u32, view.lanes));
            }
            Transfer::Write { ram, address, data } => {
                let ram = &program.rams[*ram];
                view.gather(address, view.lanes, addresses);
                view.each_value(data, values, |lane, value| {
                    let address = addresses.get(lane) & address.mask;
                    let index = first_word(lane) + ram.words.start + address as usize;
                    transpose.prefetch(state.rams.as_ptr().wrapping_add(index));
                    self.writes.push((index, value ^ ram.initial(address)));
                });
            }
            Transfer::Load { word, data } => {
                view.each_value(data, values, |lane, value| {
                    self.loads.push((lane_of(*word, lane), value));
                });
                self.stale.push((*word as u32, group as u32, view.lanes));
            }
        }
    }

    /// Tells whether a word of RAM has changed.
    #[inline(always)]
    pub fn carry_out(
        &mut self,
        transpose: impl Transpose,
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
            let (word, group) = (word as usize, group as usize);
            let planes = &words[word * program.tape.width + group].0;
            let mut rows = Column::of_mut(program, rows, group);
            for (plane, octet) in &program.mirrors[word] {
                transpose.scatter(&planes[plane % planes.len()], lanes, octet, &mut rows);
            }
        }
        changes != 0
    }
}

/// One group of a block, and the lanes of it that a port has enabled.
struct GroupView<'a, T> {
    transpose: T,
    rows: Column<&'a [u64]>,
    words: &'a [Word],
    width: usize,
    lanes: u64,
}

impl<T: Transpose> GroupView<'_, T> {
    /// Planes beyond the value's width are left as they were.
    #[inline(always)]
    fn gather(&self, value: &Sliced, lanes: u64, word: &mut Word) {
        for (octet, plane) in value.planes.iter().zip(&mut word.0) {
            self.transpose.gather(&self.rows, octet, lanes, plane);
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
                let word = &self.words[field.word * self.width];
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
