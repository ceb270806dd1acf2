//! The memory of one block of instances, and the host's access to it.

use super::checked::Checked;
use super::column::Column;
use super::planes::{GROUP, Portable, Transpose, Word};
use super::program::{Home, Sliced};
use crate::lanes::memory::Memory;
use crate::lanes::tape::Row;
use bytemuck::Zeroable;

/// The groups of the widest row.
pub(super) const MOST_GROUPS: usize = 8;

/// An instance with RAMs this small soon writes to every page of them.
const DENSE_WORDS: usize = 4096;

pub(super) struct State {
    pub rows: Memory<u64>,
    /// By word, then by group.
    pub words: Memory<Word>,
    /// By instance.
    pub rams: Memory<u32>,
    /// For each group, the lanes that hold an instance.
    pub present: [u64; MOST_GROUPS],
    /// For each of `words`, the lanes that the host has set and that are not mirrored yet; and the
    /// words that have any.
    unmirrored: Vec<u64>,
    stale: Vec<usize>,
}

/// The registers of a block at one moment.
#[derive(Default)]
pub(super) struct Snapshot {
    rows: Vec<u64>,
    words: Vec<Word>,
}

impl State {
    /// The blocks of `count` instances, with every signal zero and `length` 64-bit words for rows.
    pub fn blocks(program: &Checked, length: usize, count: usize) -> Vec<Self> {
        let (width, lanes) = (program.tape.width, program.tape.width * GROUP);
        let blocks = count.div_ceil(lanes);
        let ram_words = [lanes, count - (blocks - 1) * lanes].map(|it| it * program.ram_words);
        let memories = Memory::several(blocks, [length; 2], true)
            .zip(Memory::several(
                blocks,
                [program.mirrors.len() * width; 2],
                true,
            ))
            .zip(Memory::several(
                blocks,
                ram_words,
                program.ram_words <= DENSE_WORDS,
            ));
        let states = memories
            .enumerate()
            .map(|(block, ((mut rows, words), rams))| {
                rows[Row::ones(width).index()..][..width].fill(u64::MAX);
                let present = std::array::from_fn(|group| {
                    let absent = (block * lanes + (group + 1) * GROUP).saturating_sub(count);
                    u64::MAX.unbounded_shr(absent as u32)
                });
                Self {
                    unmirrored: vec![0; words.len()],
                    stale: Vec::new(),
                    rows,
                    words,
                    rams,
                    present,
                }
            });
        states.collect()
    }

    #[inline(always)]
    pub fn present<const WIDTH: usize>(&self) -> &[u64; WIDTH] {
        self.present.first_chunk().expect("no row is wider")
    }

    #[inline(always)]
    pub fn get(&self, program: &Checked, home: &Home, lane: usize) -> u32 {
        match home {
            Home::Slices(rows) => {
                let group = Column::of(program, &self.rows, lane / GROUP);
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
    pub fn get_many(&self, program: &Checked, home: &Home, first: usize, values: &mut [u32]) {
        let Home::Slices(rows) = home else {
            let lanes = values.iter_mut().zip(first..);
            return lanes.for_each(|(value, lane)| *value = self.get(program, home, lane));
        };
        let lanes = u64::MAX >> (GROUP - values.len()) << (first % GROUP);
        let mut word = Word::zeroed();
        let (group, sliced) = (
            Column::of(program, &self.rows, first / GROUP),
            Sliced::new(rows),
        );
        for (octet, plane) in (sliced.planes.iter().zip(&mut word.0)).take(rows.len().div_ceil(8)) {
            Portable.gather(&group, octet, lanes, plane);
        }
        (values.iter_mut().zip(first..)).for_each(|(value, lane)| *value = word.get(lane));
    }

    /// `home` is that of an input or a register. Tells whether it has changed.
    #[inline(always)]
    pub fn set(&mut self, program: &Checked, home: &Home, lane: usize, value: u32) -> bool {
        let (group, shift) = (lane / GROUP, lane % GROUP);
        match home {
            Home::Slices(rows) => {
                let (mut column, mut changes) = (Column::of_mut(program, &mut self.rows, group), 0);
                for (bit, &row) in rows.iter().enumerate() {
                    let change = (column.get(row) >> shift ^ u64::from(value >> bit)) & 1;
                    column.set(row, column.get(row) ^ change << shift);
                    changes |= change;
                }
                changes != 0
            }
            Home::Word(field) => {
                let index = field.word * program.tape.width + group;
                let old = self.words[index].get(lane);
                self.words[index].set(lane, value & field.mask);
                if self.unmirrored[index] == 0 {
                    self.stale.push(index);
                }
                self.unmirrored[index] |= 1 << shift;
                old != value & field.mask
            }
        }
    }

    /// Brings the slices of words up to date, once for all the lanes that were set.
    #[inline(always)]
    pub fn mirror_what_was_set(&mut self, set: impl Transpose, program: &Checked) {
        let width = program.tape.width;
        while let Some(index) = self.stale.pop() {
            let lanes = std::mem::take(&mut self.unmirrored[index]);
            let mut column = Column::of_mut(program, &mut self.rows, index & (width - 1));
            for (plane, octet) in &program.mirrors[index >> width.trailing_zeros()] {
                set.scatter(&self.words[index].0[*plane], lanes, octet, &mut column);
            }
        }
    }

    /// Sets a register in every lane.
    pub fn fill(&mut self, program: &Checked, home: &Home, value: u32) {
        let width = program.tape.width;
        match home {
            Home::Slices(rows) => {
                for (bit, row) in rows.iter().enumerate() {
                    let word = 0u64.wrapping_sub((value >> bit & 1).into());
                    self.rows[row.index()..][..width].fill(word);
                }
            }
            Home::Word(_) => {
                for lane in 0..width * GROUP {
                    self.set(program, home, lane, value);
                }
            }
        }
    }

    fn lasting_rows(&self, program: &Checked) -> &[u64] {
        &self.rows[Row::RESERVED as usize * program.tape.width..program.tape.state_end.index()]
    }

    pub fn save(&self, program: &Checked, snapshot: &mut Snapshot) {
        self.lasting_rows(program).clone_into(&mut snapshot.rows);
        self.words[..].clone_into(&mut snapshot.words);
    }

    /// Lanes that hold no instance do not count.
    pub fn equals(&self, program: &Checked, snapshot: &Snapshot) -> bool {
        let last_group = program.tape.width - 1;
        let rows = self.lasting_rows(program).iter().zip(&snapshot.rows);
        (rows.enumerate()).all(|(index, (a, b))| (a ^ b) & self.present[index & last_group] == 0)
            && self.words[..] == snapshot.words
    }
}
