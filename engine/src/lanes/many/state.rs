//! The memory of one block of instances, and the host's access to it.

use super::checked::Checked;
use super::planes::{GROUP, Lane, ROWS_IN_A_WORD, as_words, transpose};
use super::program::Home;
use super::slices::Slices;
use crate::lanes::memory::Memory;
use crate::lanes::tape::Row;
use std::ops::Range;

/// The groups of the widest row.
pub(super) const MOST_GROUPS: usize = 8;

/// An instance with RAMs this small soon writes to every page of them.
const DENSE_WORDS: usize = 4096;

/// So few in all cost little even if most are never written.
const FEW_WORDS: usize = 2 << 20;

pub(super) struct State {
    pub rows: Memory<u64>,
    /// Each takes [`ROWS_IN_A_WORD`].
    pub words: Memory<u64>,
    /// By instance.
    pub rams: Memory<u32>,
    /// For each group, the lanes that hold an instance.
    pub present: [u64; MOST_GROUPS],
    /// For each word, whether the host has set it since it was mirrored; and those for which it has.
    is_stale: Vec<bool>,
    stale: Vec<usize>,
}

/// The registers of a block at one moment.
#[derive(Default)]
pub(super) struct Snapshot {
    rows: Vec<u64>,
    words: Vec<u64>,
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
                [program.mirrors.len() * ROWS_IN_A_WORD * width; 2],
                true,
            ))
            .zip(Memory::several(
                blocks,
                ram_words,
                program.ram_words <= DENSE_WORDS || count * program.ram_words <= FEW_WORDS,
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
                    is_stale: vec![false; program.mirrors.len()],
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

    /// Where a word is in [`Self::words`].
    #[inline(always)]
    fn range(program: &Checked, word: usize) -> Range<usize> {
        let length = ROWS_IN_A_WORD * program.tape.width;
        word * length..(word + 1) * length
    }

    #[inline(always)]
    pub fn get(&self, program: &Checked, home: &Home, lane: usize) -> u32 {
        match home {
            Home::Slices(rows) => {
                let group = &self.rows[lane / GROUP..];
                let bit = |row: &Row| (group[row.index()] >> (lane % GROUP)) as u32 & 1;
                (rows.iter().rev()).fold(0, |value, row| value << 1 | bit(row))
            }
            Home::Word(field) => {
                let word = &self.words[Self::range(program, field.word)];
                Lane::new(lane, program.tape.width).get(word) >> field.shift & field.mask
            }
        }
    }

    /// Like [`Self::get`], for neighbouring lanes of one group.
    pub fn get_many(&self, program: &Checked, home: &Home, first: usize, values: &mut [u32]) {
        let Home::Slices(rows) = home else {
            let lanes = values.iter_mut().zip(first..);
            return lanes.for_each(|(value, lane)| *value = self.get(program, home, lane));
        };
        values.fill(0);
        for (plane, octet) in rows.chunks(8).enumerate() {
            let group = |row: &Row| self.rows[row.index() + first / GROUP];
            let mut bytes = std::array::from_fn(|bit| [octet.get(bit).map_or(0, group)]);
            transpose(&mut bytes);
            for (value, lane) in values.iter_mut().zip(first % GROUP..) {
                *value |= u32::from(bytes[lane % 8][0].to_le_bytes()[lane / 8]) << (8 * plane);
            }
        }
    }

    /// `home` is that of an input or a register. Tells whether it has changed.
    #[inline(always)]
    pub fn set(&mut self, program: &Checked, home: &Home, lane: usize, value: u32) -> bool {
        match home {
            Home::Slices(rows) => {
                let (group, shift, mut changes) = (&mut self.rows[lane / GROUP..], lane % GROUP, 0);
                for (bit, row) in rows.iter().enumerate() {
                    let change = (group[row.index()] >> shift ^ u64::from(value >> bit)) & 1;
                    group[row.index()] ^= change << shift;
                    changes |= change;
                }
                changes != 0
            }
            Home::Word(field) => {
                let word = &mut self.words[Self::range(program, field.word)];
                let lane = Lane::new(lane, program.tape.width);
                let old = lane.get(word);
                lane.set(word, value & field.mask);
                if !std::mem::replace(&mut self.is_stale[field.word], true) {
                    self.stale.push(field.word);
                }
                old != value & field.mask
            }
        }
    }

    /// Brings the slices of words up to date, once for all the lanes that were set.
    #[inline(always)]
    pub fn mirror_what_was_set<const WIDTH: usize>(&mut self, program: &Checked) {
        let mut slices = Slices::<_, WIDTH>::of(program, &mut *self.rows);
        while let Some(word) = self.stale.pop() {
            self.is_stale[word] = false;
            slices.scatter(&as_words(&self.words)[word], &program.mirrors[word]);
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
