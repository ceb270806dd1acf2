//! The memory of one block of instances, and the host's access to it.

use super::column::Column;
use super::memory::Memory;
use super::planes::{GROUP, Plane, Portable, Transpose, Word};
use super::program::{Home, Program, Sliced};
use super::tape::Row;
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

/// The groups of the widest row.
pub(super) const MOST_GROUPS: usize = 8;

pub(super) struct State {
    /// The rows, aligned for the widest vectors.
    lines: Vec<Plane>,
    /// By word, then by group.
    pub words: Vec<Word>,
    /// By instance.
    pub rams: Memory,
    /// For each group, the lanes that hold an instance.
    pub present: [u64; MOST_GROUPS],
}

/// The registers of a block at one moment.
#[derive(Default)]
pub(super) struct Snapshot {
    rows: Vec<u64>,
    words: Vec<Word>,
}

impl State {
    /// Every signal is zero. The rows have room for `length` 64-bit words.
    pub fn new(program: &Program, length: usize, instances: usize) -> Self {
        let width = program.tape.width;
        let mut state = Self {
            lines: vec![Plane::zeroed(); (length * size_of::<u64>()).div_ceil(size_of::<Plane>())],
            words: vec![Word::zeroed(); program.mirrors.len() * width],
            rams: Memory::new(instances, program.ram_words),
            present: std::array::from_fn(|group| {
                let absent = ((group + 1) * GROUP).saturating_sub(instances);
                u64::MAX.unbounded_shr(absent as u32)
            }),
        };
        state.rows_mut()[Row::ones(width).index()..][..width].fill(u64::MAX);
        state
    }

    #[inline(always)]
    pub fn rows(&self) -> &[u64] {
        cast_slice(&self.lines)
    }

    #[inline(always)]
    pub fn rows_mut(&mut self) -> &mut [u64] {
        cast_slice_mut(&mut self.lines)
    }

    #[inline(always)]
    pub fn parts(&mut self) -> (&mut [u64], &mut [Word], &mut [u32]) {
        let rows = cast_slice_mut(&mut self.lines);
        (rows, &mut self.words, &mut self.rams)
    }

    #[inline(always)]
    pub fn get(&self, program: &Program, home: &Home, lane: usize) -> u32 {
        match home {
            Home::Slices(rows) => {
                let group = Column::of(program, self.rows(), lane / GROUP);
                let bit = |&row: &Row| (group.get(row) >> (lane % GROUP)) as u32 & 1;
                (rows.iter().rev()).fold(0, |value, row| value << 1 | bit(row))
            }
            Home::Word(field) => {
                let word = &self.words[field.word * program.tape.width + lane / GROUP];
                word.get(lane) >> field.shift & field.mask
            }
        }
    }

    /// Like [`Self::get`], for neighbouring lanes of one group.
    pub fn get_many(&self, program: &Program, home: &Home, first: usize, values: &mut [u32]) {
        let Home::Slices(rows) = home else {
            let lanes = values.iter_mut().zip(first..);
            return lanes.for_each(|(value, lane)| *value = self.get(program, home, lane));
        };
        let lanes = u64::MAX >> (GROUP - values.len()) << (first % GROUP);
        let mut word = Word::zeroed();
        for (rows, plane) in rows.chunks(8).zip(&mut word.0) {
            let group = Column::of(program, self.rows(), first / GROUP);
            Portable.gather(&group, &Sliced::octet(rows), lanes, plane);
        }
        (values.iter_mut().zip(first..)).for_each(|(value, lane)| *value = word.get(lane));
    }

    /// `home` is that of an input or a register. Tells whether it has changed.
    #[inline(always)]
    pub fn set(&mut self, program: &Program, home: &Home, lane: usize, value: u32) -> bool {
        let (all_rows, words, _) = self.parts();
        let (group, shift) = (lane / GROUP, lane % GROUP);
        let mut column = Column::of_mut(program, all_rows, group);
        match home {
            Home::Slices(rows) => {
                let mut changes = 0;
                for (bit, &row) in rows.iter().enumerate() {
                    let change = (column.get(row) >> shift ^ u64::from(value >> bit)) & 1;
                    column.set(row, column.get(row) ^ change << shift);
                    changes |= change;
                }
                changes != 0
            }
            Home::Word(field) => {
                let word = &mut words[field.word * program.tape.width + group];
                let old = word.get(lane);
                word.set(lane, value & field.mask);
                for (plane, octet) in &program.mirrors[field.word] {
                    Portable.scatter(&word.0[*plane], 1 << shift, octet, &mut column);
                }
                old != value & field.mask
            }
        }
    }

    /// Sets a register in every lane.
    pub fn fill(&mut self, program: &Program, home: &Home, value: u32) {
        let width = program.tape.width;
        match home {
            Home::Slices(rows) => {
                for (bit, row) in rows.iter().enumerate() {
                    let word = 0u64.wrapping_sub((value >> bit & 1).into());
                    self.rows_mut()[row.index()..][..width].fill(word);
                }
            }
            Home::Word(_) => {
                for lane in 0..width * GROUP {
                    self.set(program, home, lane, value);
                }
            }
        }
    }

    fn lasting_rows(&self, program: &Program) -> &[u64] {
        &self.rows()[Row::RESERVED as usize * program.tape.width..program.tape.state_end.index()]
    }

    pub fn save(&self, program: &Program, snapshot: &mut Snapshot) {
        self.lasting_rows(program).clone_into(&mut snapshot.rows);
        snapshot.words.clone_from(&self.words);
    }

    /// Lanes that hold no instance do not count.
    pub fn equals(&self, program: &Program, snapshot: &Snapshot) -> bool {
        let last_group = program.tape.width - 1;
        let rows = self.lasting_rows(program).iter().zip(&snapshot.rows);
        (rows.enumerate()).all(|(index, (a, b))| (a ^ b) & self.present[index & last_group] == 0)
            && self.words == snapshot.words
    }
}
