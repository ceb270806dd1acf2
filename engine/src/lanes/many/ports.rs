//! Does what a block's ports ask for, in the lanes that are enabled.
//!
//! Everything is looked up before the registers change and carried out after, so that no port sees
//! another's work. In between, the words of RAM have time to reach the cache.

use super::checked::Checked;
use super::column::Column;
use super::planes::{GROUP, Transpose, Word};
use super::program::{Data, Load, Ports, Read, Sliced, Write};
use super::state::State;
use crate::Ones;
use crate::lanes::rams::Ram;
use bytemuck::Zeroable;

/// A lane of a word is numbered as `(word * width + group) * 64 + lane`.
pub(super) struct Pending {
    /// A read port, a group and its lanes; and for each of those in turn, an index in RAM.
    reads: Vec<(u32, u32, u64)>,
    read_places: Vec<usize>,
    /// The lane of a word, and its value.
    loads: Vec<(u32, u32)>,
    /// The index in RAM, and what it stores.
    writes: Vec<(usize, u32)>,
    /// The same, and the bits that change.
    masked_writes: Vec<(usize, u32, u32)>,
    /// A word, a group, and the lanes in which the word's mirror is out of date.
    stale: Vec<(u32, u32, u64)>,
    /// Room for what is gathered from slices, and for each lane's index in RAM.
    addresses: Word,
    values: Word,
    masks: Word,
    places: [usize; GROUP],
}

impl Default for Pending {
    fn default() -> Self {
        let (reads, read_places, loads, writes, masked_writes, stale) = Default::default();
        Self {
            reads,
            read_places,
            loads,
            writes,
            masked_writes,
            stale,
            addresses: Word::zeroed(),
            values: Word::zeroed(),
            masks: Word::zeroed(),
            places: [0; GROUP],
        }
    }
}

/// The set bits, from an iterator whose length a `Vec` can trust, so that it reserves only once.
#[inline(always)]
fn counted(mut lanes: u64) -> impl Iterator<Item = usize> {
    (0..lanes.count_ones()).map(move |_| {
        let lane = lanes.trailing_zeros() as usize % GROUP;
        lanes &= lanes - 1;
        lane
    })
}

impl Pending {
    #[inline(always)]
    pub fn look_up_reads<const WIDTH: usize, T: Transpose>(
        &mut self,
        set: T,
        program: &Checked,
        reads: &Ports<Read>,
        state: &State,
    ) {
        let block = BlockView::<WIDTH, T> {
            set,
            program,
            state,
        };
        block.each_enabled(
            reads,
            #[inline(always)]
            |port, Read { ram, address, .. }, view| {
                view.gather(address, view.lanes, &mut self.addresses);
                let locate = view.locator(&program.rams[*ram], address, &self.addresses);
                self.read_places.extend(counted(view.lanes).map(locate));
                self.reads
                    .push((port as u32, view.group as u32, view.lanes));
            },
        );
    }

    /// Of RAMs, and of registers that are words.
    #[inline(always)]
    pub fn look_up_writes<const WIDTH: usize, T: Transpose>(
        &mut self,
        set: T,
        program: &Checked,
        state: &State,
    ) {
        let block = BlockView::<WIDTH, T> {
            set,
            program,
            state,
        };
        block.each_enabled(
            &program.writes,
            #[inline(always)]
            |_,
             Write {
                 ram,
                 address,
                 mask,
                 data,
             },
             view| {
                let ram = &program.rams[*ram];
                view.gather(address, view.lanes, &mut self.addresses);
                let locate = view.locator(ram, address, &self.addresses);
                Ones(view.lanes).for_each(|lane| self.places[lane % GROUP] = locate(lane));
                let (places, first_lane) = (&self.places, view.group * GROUP);
                let stored = |lane: usize, value: u32| {
                    value ^ ram.initial_at(places[lane], (first_lane + lane) * program.ram_words)
                };
                if let Some(mask) = mask {
                    view.gather(mask, view.lanes, &mut self.masks);
                    let changed = |lane| self.masks.get(lane) & mask.mask;
                    let entry = |lane, value| (places[lane], stored(lane, value), changed(lane));
                    return view.add_values(
                        &data[0],
                        &mut self.values,
                        &mut self.masked_writes,
                        entry,
                    );
                }
                for (member, data) in data.iter().enumerate() {
                    view.add_values(
                        data,
                        &mut self.values,
                        &mut self.writes,
                        #[inline(always)]
                        |lane, value| (places[lane] + member, stored(lane, value)),
                    );
                }
            },
        );
        block.each_enabled(
            &program.loads,
            #[inline(always)]
            |_, Load { word, data }, view| {
                let first_lane = view.first_lane(*word);
                view.add_values(
                    data,
                    &mut self.values,
                    &mut self.loads,
                    #[inline(always)]
                    |lane, value| (first_lane + lane as u32, value),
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
        program: &Checked,
        reads: &Ports<Read>,
        state: &mut State,
    ) -> bool {
        let (rows, words, rams) = (&mut *state.rows, &mut *state.words, &mut *state.rams);
        let mut places = &self.read_places[..];
        for (port, group, lanes) in self.reads.drain(..) {
            let (read, own) = (
                &reads.list[port as usize],
                places.split_off(..lanes.count_ones() as usize),
            );
            let (ram, first_lane) = (&program.rams[read.ram], group as usize * GROUP);
            for (member, &word) in read.words.iter().enumerate() {
                let register = &mut words[word * WIDTH + group as usize];
                for (lane, &place) in Ones(lanes).zip(own.unwrap_or_default()) {
                    let initial = ram.initial_at(place, (first_lane + lane) * program.ram_words);
                    register.set(lane, rams[place + member] ^ initial);
                }
                self.stale.push((word as u32, group, lanes));
            }
        }
        self.read_places.clear();
        for (lane, value) in self.loads.drain(..) {
            words[lane as usize / GROUP].set(lane as usize, value);
        }
        let mut changes = 0;
        for (index, value) in self.writes.drain(..) {
            changes |= std::mem::replace(&mut rams[index], value) ^ value;
        }
        for (index, value, mask) in self.masked_writes.drain(..) {
            let change = (rams[index] ^ value) & mask;
            rams[index] ^= change;
            changes |= change;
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
    program: &'a Checked,
    state: &'a State,
}

impl<'a, const WIDTH: usize, T: Transpose> BlockView<'a, WIDTH, T> {
    #[inline(always)]
    fn each_enabled<P>(
        self,
        ports: &Ports<P>,
        mut visit: impl FnMut(usize, &P, &GroupView<'a, WIDTH, T>),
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
                visit(first + port, &ports.list[first + port], &view);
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

    /// Gives a lane's index in RAM, and starts to fetch that word.
    #[inline(always)]
    fn locator(&self, ram: &Ram, address: &Sliced, addresses: &Word) -> impl Fn(usize) -> usize {
        let BlockView {
            set,
            program,
            state,
        } = self.block;
        let (first, start) = (
            program.word_index(ram, self.group * GROUP, 0),
            state.rams.as_ptr(),
        );
        let (mask, stride, ram_words) = (address.mask, ram.stride, program.ram_words);
        #[inline(always)]
        move |lane| {
            let address = match mask <= u8::MAX.into() {
                true => addresses.0[0].0[lane % GROUP].into(),
                false => addresses.get(lane),
            };
            let index = first + lane * ram_words + (address & mask) as usize * stride;
            set.prefetch(start.wrapping_add(index));
            index
        }
    }

    /// Planes beyond the value's width are left as they were.
    #[inline(always)]
    fn gather(&self, value: &Sliced, lanes: u64, word: &mut Word) {
        for plane in (0..word.0.len()).take_while(|&plane| value.mask >> (8 * plane) != 0) {
            (self.block.set).gather(&self.rows, &value.planes[plane], lanes, &mut word.0[plane]);
        }
    }

    /// Adds to `list` an entry for each lane, made from its value.
    #[inline(always)]
    fn add_values<E>(
        &self,
        data: &Data,
        scratch: &mut Word,
        list: &mut Vec<E>,
        entry: impl Fn(usize, u32) -> E,
    ) {
        let mut left = self.lanes;
        for fields in data.fields.chunks(u64::BITS as usize) {
            let taken = fields.iter().rev().fold(0, |taken, &(condition, _)| {
                taken << 1 | u64::from(self.rows.get(condition) & self.lanes != 0)
            });
            for (condition, field) in Ones(taken).map(|index| fields[index]) {
                let lanes = self.rows.get(condition) & self.lanes;
                let word = &self.block.state.words[field.word * WIDTH + self.group];
                list.extend(
                    counted(lanes)
                        .map(|lane| entry(lane, word.get(lane) >> field.shift & field.mask)),
                );
                left &= !lanes;
            }
        }
        if left != 0 {
            self.gather(&data.otherwise, left, scratch);
            let mask = data.otherwise.mask;
            list.extend(counted(left).map(|lane| entry(lane, scratch.get(lane) & mask)));
        }
    }
}
