//! Carries outputs to the inputs that they drive, 64 lanes at a time where they keep their order.
//!
//! Each block shows the others a copy of its outputs, and makes the next copy while they read that.

use super::planes::GROUP;
use super::program::{Home, Program};
use super::tape::Row;
use super::{Kind, Part};
use ocube_netlist::{Bundle, Place};
use std::collections::BTreeMap;

/// A row for each bit that wires carry. Before those of a wide output is one more, of the lanes in
/// which it has just changed.
#[derive(Clone)]
pub(super) struct Outputs {
    rows: Box<[u64]>,
    pub has_changed: bool,
}

fn rows_for(bits: &[Row]) -> usize {
    bits.len() + usize::from(bits.len() > 1)
}

impl Outputs {
    pub fn zeros(program: &Program) -> Self {
        let rows: usize = program.exports.iter().map(|bits| rows_for(bits)).sum();
        Self {
            rows: vec![0; rows * program.tape.width].into(),
            has_changed: false,
        }
    }

    #[inline(always)]
    pub fn copy(&mut self, program: &Program, block: &[u64], previous: &Self) {
        match program.tape.width {
            1 => self.copy_rows::<1>(program, block, previous),
            2 => self.copy_rows::<2>(program, block, previous),
            4 => self.copy_rows::<4>(program, block, previous),
            _ => self.copy_rows::<8>(program, block, previous),
        }
    }

    #[inline(always)]
    fn copy_rows<const WIDTH: usize>(&mut self, program: &Program, block: &[u64], previous: &Self) {
        let (block, previous) = (
            block.as_chunks::<WIDTH>().0,
            previous.rows.as_chunks::<WIDTH>().0,
        );
        let (rows, mut next) = (self.rows.as_chunks_mut::<WIDTH>().0, 0);
        let mut any = [0; WIDTH];
        for bits in &program.exports {
            let (first, mut changed) = (next, [0; WIDTH]);
            next += rows_for(bits);
            for (row, bit) in (next - bits.len()..).zip(bits) {
                let (new, old) = (block[bit.index() / WIDTH], previous[row]);
                rows[row] = new;
                changed = std::array::from_fn(|word| changed[word] | new[word] ^ old[word]);
            }
            if bits.len() > 1 {
                rows[first] = changed;
            }
            any = std::array::from_fn(|word| any[word] | changed[word]);
        }
        self.has_changed = any != [0; WIDTH];
    }
}

/// The lanes `reached` of one 64-bit word take those of another, turned left by `turn`.
#[derive(Clone, Copy, PartialEq)]
struct Move {
    to: u32,
    from: u32,
    turn: u32,
    reached: u64,
}

impl Move {
    /// Gives the lanes that it has changed.
    #[inline(always)]
    fn make(self, from: u64, to: &mut u64) -> u64 {
        let changed = (*to ^ from.rotate_left(self.turn)) & self.reached;
        *to ^= changed;
        changed
    }
}

/// Wires of a wide output. `from` counts from its row of changes, and `to` from each bit's row.
struct Wide {
    to_rows: Vec<Row>,
    from_width: usize,
    moves: Vec<Move>,
}

/// The wires that reach one block from another, or from itself.
pub(super) struct Feed {
    source: usize,
    /// Those of one-bit outputs: the ones that do the same to every word of a row, and the others.
    whole_rows: Vec<Move>,
    single: Vec<Move>,
    wide: Vec<Wide>,
}

impl Feed {
    /// Those of each block, in the order of `kinds`.
    pub fn all(parts: &[Part], kinds: &[Kind]) -> Vec<Vec<Self>> {
        let blocks = kinds.last().map_or(0, |kind| kind.blocks.end);
        let mut feeds: Vec<BTreeMap<usize, Self>> = (0..blocks).map(|_| BTreeMap::new()).collect();
        for (part, kind) in parts.iter().zip(kinds) {
            for (input, driver) in part.drivers.iter().enumerate() {
                if let Home::Slices(rows) = kind.program.home(Place::Input(input)) {
                    for bundle in driver.bundles().iter().filter(|_| !rows.is_empty()) {
                        Self::add(&mut feeds, bundle, &kinds[bundle.kind.0], kind, rows);
                    }
                }
            }
        }
        let lists = feeds.into_iter().map(|feeds| feeds.into_values().collect());
        lists.collect()
    }

    fn add(
        feeds: &mut [BTreeMap<usize, Self>],
        bundle: &Bundle,
        from: &Kind,
        to: &Kind,
        rows: &[Row],
    ) {
        let (exports, from_width) = (&from.program.exports, from.program.tape.width);
        let before: usize = exports[..bundle.output].iter().map(|it| rows_for(it)).sum();
        let bits = exports[bundle.output].len();
        for ((to_block, source), mut moves) in moves(bundle, from, to) {
            let feed = feeds[to_block].entry(source).or_insert_with(|| Self {
                source,
                whole_rows: Vec::new(),
                single: Vec::new(),
                wide: Vec::new(),
            });
            let first = (before * from_width) as u32;
            if bits == 1 {
                let placed = |it: Move| Move {
                    to: it.to + rows[0].0,
                    from: it.from + first,
                    ..it
                };
                let whole_rows = take_whole_rows(&mut moves, to.program.tape.width);
                feed.whole_rows.extend(whole_rows.into_iter().map(placed));
                feed.single.extend(moves.into_iter().map(placed));
            } else {
                moves.iter_mut().for_each(|it| it.from += first);
                feed.wide.push(Wide {
                    to_rows: rows[..bits.min(rows.len())].to_vec(),
                    from_width,
                    moves,
                });
            }
        }
    }

    /// Tells whether an input has changed.
    #[inline(always)]
    pub fn carry(&self, shown: &[Outputs], block: &mut [u64], width: usize) -> bool {
        let source = &shown[self.source];
        if !source.has_changed {
            return false;
        }
        let mut changed = match width {
            1 => self.carry_rows::<1>(&source.rows, block),
            2 => self.carry_rows::<2>(&source.rows, block),
            4 => self.carry_rows::<4>(&source.rows, block),
            _ => self.carry_rows::<8>(&source.rows, block),
        };
        for wire in &self.single {
            changed |= wire.make(
                source.rows[wire.from as usize],
                &mut block[wire.to as usize],
            );
        }
        for wide in &self.wide {
            for wire in &wide.moves {
                let from = &source.rows[wire.from as usize..];
                if from[0].rotate_left(wire.turn) & wire.reached != 0 {
                    let to = &mut block[wire.to as usize..];
                    for (bit, row) in wide.to_rows.iter().enumerate() {
                        changed |=
                            wire.make(from[(bit + 1) * wide.from_width], &mut to[row.index()]);
                    }
                }
            }
        }
        changed != 0
    }

    #[inline(always)]
    fn carry_rows<const WIDTH: usize>(&self, source: &[u64], block: &mut [u64]) -> u64 {
        let mut changed = [0; WIDTH];
        for wire in &self.whole_rows {
            let from: [u64; WIDTH] = *(source[wire.from as usize..].first_chunk()).expect("a row");
            let to: &mut [u64; WIDTH] = block[wire.to as usize..].first_chunk_mut().expect("a row");
            for word in 0..WIDTH {
                changed[word] |= wire.make(from[word], &mut to[word]);
            }
        }
        changed.into_iter().fold(0, |all, word| all | word)
    }
}

/// Removes the moves that are repeated along a whole row, and gives the first of each such row.
fn take_whole_rows(moves: &mut Vec<Move>, width: usize) -> Vec<Move> {
    let along = |first: Move| {
        (0..width as u32).map(move |word| Move {
            to: word,
            from: first.from + word,
            ..first
        })
    };
    let starts_row = |&it: &Move| it.to == 0 && along(it).all(|next| moves.contains(&next));
    let firsts: Vec<Move> = moves.iter().copied().filter(starts_row).collect();
    moves.retain(|it| {
        !firsts
            .iter()
            .any(|&first| along(first).any(|next| next == *it))
    });
    firsts
}

/// By receiving and driving block. The ends of each move are groups within those.
fn moves(bundle: &Bundle, from: &Kind, to: &Kind) -> BTreeMap<(usize, usize), Vec<Move>> {
    let mut all = BTreeMap::<_, Vec<Move>>::new();
    for (group, sources) in bundle.sources.chunks(GROUP).enumerate() {
        // A driving group, a turn, and the lanes that they reach.
        let mut found: Vec<(usize, u32, u64)> = Vec::new();
        for (lane, driver) in sources.iter().enumerate() {
            let Some(driver) = *driver else { continue };
            let way = (
                driver as usize / GROUP,
                (lane as u32).wrapping_sub(driver) % GROUP as u32,
            );
            match found.iter_mut().find(|it| (it.0, it.1) == way) {
                Some((_, _, reached)) => *reached |= 1 << lane,
                None => found.push((way.0, way.1, 1 << lane)),
            }
        }
        let (to_block, to_lane) = to.locate((group * GROUP) as u32);
        for (driving, turn, reached) in found {
            let (from_block, from_lane) = from.locate((driving * GROUP) as u32);
            all.entry((to_block, from_block)).or_default().push(Move {
                to: (to_lane / GROUP) as u32,
                from: (from_lane / GROUP) as u32,
                turn,
                reached,
            });
        }
    }
    all
}
