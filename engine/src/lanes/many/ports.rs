//! Does what a block's ports ask for, in the lanes that are enabled.
//!
//! Everything is looked up before the registers change and carried out after, so that no port sees
//! another's work. In between, the words of RAM have time to reach the cache.

use super::checked::Checked;
use super::list::List;
use super::planes::{Lane, ROWS_IN_A_WORD, as_words, as_words_mut, blend, flat};
use super::program::{Load, Ports, Read, Write};
use super::slices::Slices;
use super::state::{MOST_GROUPS, State};
use super::view::{Room, Source, View};

/// From this many lanes on, a word is copied faster as a whole than lane by lane.
const WORTH_A_BLEND: u32 = 6;

/// The [`Lane::offset`] of a lane among a block's words.
type Target = u32;

#[inline(always)]
fn target<const WIDTH: usize>(word: usize, lane: usize) -> Target {
    Lane::new(lane, WIDTH).after(word).offset()
}

#[derive(Clone, Copy, Default)]
struct Change {
    index: usize,
    /// As the RAM stores it, in the bits of `mask`.
    value: u32,
    mask: u32,
}

#[derive(Default)]
pub(super) struct Pending {
    /// An index in RAM, and where its word goes.
    reads: List<(usize, Target)>,
    /// The same, for RAMs of at most eight bits.
    byte_reads: List<(usize, Target)>,
    /// The same, with the word at power-on, from which the RAM holds only the difference.
    loaded_reads: List<(usize, Target, u32)>,
    loads: List<(Target, u32)>,
    writes: List<Change>,
    /// The words whose mirrors are out of date.
    stale: Vec<usize>,
    gathered: Box<Gathered>,
}

/// Room for an address, a value and a mask from slices.
#[repr(align(64))]
struct Gathered([u64; 3 * ROWS_IN_A_WORD * MOST_GROUPS]);

impl Default for Gathered {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Gathered {
    #[inline(always)]
    fn rooms<const WIDTH: usize>(&mut self) -> [Room<'_, WIDTH>; 3] {
        let [a, b, c] = as_words_mut(&mut self.0)
            .first_chunk_mut()
            .expect("no row is wider");
        [Room::new(a), Room::new(b), Room::new(c)]
    }
}

impl Pending {
    #[inline(always)]
    pub fn look_up_reads<const WIDTH: usize>(
        &mut self,
        program: &Checked,
        reads: &Ports<Read>,
        state: &State,
    ) {
        let (view, [addresses, ..]) = (
            View::<WIDTH>::of(program, &state.rows, &state.rams, *state.present()),
            &mut self.gathered.rooms(),
        );
        view.each_enabled(
            reads,
            #[inline(always)]
            |Read {
                 ram,
                 address,
                 words,
                 is_narrow,
             },
             lanes| {
                let ram = &program.rams[*ram];
                let locator = view.locator(ram, address, view.gather(address, addresses));
                let first = |lane| target::<WIDTH>(words.start, lane);
                self.stale.extend(words.clone());
                if ram.has_contents() {
                    return self.loaded_reads.add(
                        lanes,
                        #[inline(always)]
                        |lane| {
                            (
                                locator.index(lane),
                                first(lane),
                                ram.initial(locator.address(lane)),
                            )
                        },
                    );
                }
                let list = if *is_narrow {
                    &mut self.byte_reads
                } else {
                    &mut self.reads
                };
                list.add(
                    lanes,
                    #[inline(always)]
                    |lane| (locator.index(lane), first(lane)),
                );
                // The rest of a bank follow, in the RAM and among the words.
                let count = lanes.iter().map(|it| it.count_ones() as usize).sum();
                for _ in 1..words.len() {
                    list.repeat(count, |(index, own)| {
                        (
                            index + 1,
                            own + target::<WIDTH>(1, 0) - target::<WIDTH>(0, 0),
                        )
                    });
                }
            },
        );
    }

    #[inline(always)]
    pub fn look_up_writes<const WIDTH: usize>(&mut self, program: &Checked, state: &State) {
        let (view, [addresses, values, masks]) = (
            View::<WIDTH>::of(program, &state.rows, &state.rams, *state.present()),
            &mut self.gathered.rooms(),
        );
        view.each_enabled(
            &program.writes,
            #[inline(always)]
            |Write {
                 ram,
                 address,
                 mask,
                 data,
             },
             lanes| {
                let ram = &program.rams[*ram];
                let mask = mask.as_ref().map(
                    #[inline(always)]
                    |mask| (view.gather(mask, masks), mask.mask),
                );
                let locator = view.locator(ram, address, view.gather(address, addresses));
                for (member, data) in data.iter().enumerate() {
                    view.each_source(
                        data,
                        lanes,
                        values,
                        #[inline(always)]
                        |source, lanes| {
                            let source = source.within(as_words(&state.words));
                            let change = |lane| Change {
                                index: locator.index(lane) + member,
                                value: source.get(lane),
                                mask: u32::MAX,
                            };
                            if mask.is_none() && !ram.has_contents() {
                                return self.writes.add(lanes, change);
                            }
                            self.writes.add(
                                lanes,
                                #[inline(always)]
                                |lane| {
                                    let mut change = change(lane);
                                    change.value ^= ram.initial(locator.address(lane));
                                    if let Some((masks, bits)) = mask {
                                        change.mask =
                                            Lane::new(lane, WIDTH).get(flat(masks)) & bits;
                                    }
                                    change
                                },
                            );
                        },
                    );
                }
            },
        );
    }

    /// Of registers that are words. It comes after the writes, since some change at once.
    #[inline(always)]
    pub fn look_up_loads<const WIDTH: usize>(&mut self, program: &Checked, state: &mut State) {
        let view = View::<WIDTH>::of(program, &state.rows, &state.rams, *state.present());
        let (words, [_, values, _]) = (
            as_words_mut::<WIDTH>(&mut state.words),
            &mut self.gathered.rooms(),
        );
        view.each_enabled(
            &program.loads,
            #[inline(always)]
            |&Load {
                 word,
                 ref data,
                 turn,
             },
             lanes| {
                view.each_source(
                    data,
                    lanes,
                    values,
                    #[inline(always)]
                    |source, lanes| {
                        let count: u32 = lanes.iter().map(|it| it.count_ones()).sum();
                        match source {
                            Source::Field(field)
                                if count >= WORTH_A_BLEND && field.shift == 0 && turn.is_some() =>
                            {
                                let [to, from] = words
                                    .get_disjoint_mut([word, field.word])
                                    .expect("it does not read itself");
                                blend(to, from, field.mask, lanes);
                            }
                            _ => {
                                let source = source.within(words);
                                let target = |lane| target::<WIDTH>(word, lane);
                                self.loads.add(
                                    lanes,
                                    #[inline(always)]
                                    |lane| (target(lane), source.get(lane)),
                                );
                            }
                        }
                    },
                );
                self.stale.push(word);
            },
        );
    }

    /// Tells whether a word of RAM has changed.
    #[inline(always)]
    pub fn carry_out<const WIDTH: usize>(&mut self, program: &Checked, state: &mut State) -> bool {
        let (words, rams) = (&mut *state.words, &mut *state.rams);
        for &(index, target) in self.reads.take() {
            Lane::at(target, WIDTH).set(words, rams[index]);
        }
        for &(index, target) in self.byte_reads.take() {
            Lane::at(target, WIDTH).set_low_byte(words, rams[index] as u8);
        }
        for &(index, target, initial) in self.loaded_reads.take() {
            Lane::at(target, WIDTH).set(words, rams[index] ^ initial);
        }
        for &(target, value) in self.loads.take() {
            Lane::at(target, WIDTH).set(words, value);
        }
        let mut changes = 0;
        for &Change { index, value, mask } in self.writes.take() {
            let change = (rams[index] ^ value) & mask;
            rams[index] ^= change;
            changes |= change;
        }
        let mut slices = Slices::<_, WIDTH>::of(program, &mut *state.rows);
        for word in self.stale.drain(..) {
            slices.scatter(&as_words(words)[word], &program.mirrors[word]);
        }
        changes != 0
    }
}
