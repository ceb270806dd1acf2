//! Carries outputs to the inputs that they drive, 64 lanes at a time where they keep their order.
//!
//! Each block shows the others a copy of its outputs, and makes the next copy while they read that.

use super::Kind;
use super::planes::GROUP;
use super::program::{Home, Program};
use super::state::MOST_GROUPS;
use crate::lanes::Part;
use crate::lanes::tape::Row;
use ocube_netlist::{Bundle, Place};
use std::array::from_fn;
use std::collections::BTreeMap;

/// The words before and after a block's outputs, over which a [`RowMove`] may reach.
const MARGIN: usize = MOST_GROUPS;

/// The rows that wires carry.
#[derive(Default)]
pub(super) struct Exports {
    single: Vec<Row>,
    /// Each with whether its rows are neighbours, in order.
    wide: Vec<(Vec<Row>, bool)>,
    /// For each output, its first row in [`Outputs`] and its bits.
    places: Vec<(usize, usize)>,
    rows: usize,
}

impl Exports {
    /// `outputs` has the bits that are carried of each.
    pub fn new(outputs: &[Vec<Row>]) -> Self {
        let mut exports = Self {
            rows: outputs.iter().filter(|bits| bits.len() == 1).count(),
            ..Self::default()
        };
        for bits in outputs {
            let first = if bits.len() == 1 {
                exports.single.len()
            } else {
                exports.rows
            };
            exports.places.push((first, bits.len()));
            match bits[..] {
                [] => {}
                [bit] => exports.single.push(bit),
                _ => {
                    let is_run = bits.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0);
                    exports.wide.push((bits.clone(), is_run));
                    exports.rows += 1 + bits.len();
                }
            }
        }
        exports
    }
}

/// A row for each one-bit output. Then for each wide one, a row of the lanes in which it has just
/// changed, and one for each bit.
#[derive(Clone)]
pub(super) struct Outputs {
    rows: Box<[u64]>,
    pub has_changed: bool,
}

impl Outputs {
    pub fn zeros(program: &Program) -> Self {
        Self {
            rows: vec![0; program.exports.rows * program.tape.width + 2 * MARGIN].into(),
            has_changed: false,
        }
    }

    #[inline(always)]
    pub fn copy<const WIDTH: usize>(&mut self, program: &Program, block: &[u64], previous: &Self) {
        let (block, mut previous) = (
            block.as_chunks::<WIDTH>().0,
            previous.rows[MARGIN..].as_chunks::<WIDTH>().0,
        );
        let mut rows = self.rows[MARGIN..].as_chunks_mut::<WIDTH>().0;
        let mut any = copy_rows(&program.exports.single, block, previous, rows);
        let mut done = program.exports.single.len();
        for (bits, is_run) in &program.exports.wide {
            (rows, previous) = (&mut rows[done..], &previous[done..]);
            rows[0] = match WIDTH == 1 && *is_run {
                true => copy_run(
                    &block[bits[0].index()..][..bits.len()],
                    &previous[1..],
                    &mut rows[1..],
                ),
                false => copy_rows(bits, block, &previous[1..], &mut rows[1..]),
            };
            (any, done) = (from_fn(|word| any[word] | rows[0][word]), 1 + bits.len());
        }
        self.has_changed = any != [0; WIDTH];
    }
}

/// Gives the lanes that differ from `previous`.
#[inline(always)]
fn copy_rows<const WIDTH: usize>(
    bits: &[Row],
    block: &[[u64; WIDTH]],
    previous: &[[u64; WIDTH]],
    copies: &mut [[u64; WIDTH]],
) -> [u64; WIDTH] {
    let mut changed = [0; WIDTH];
    for ((bit, old), copy) in bits.iter().zip(previous).zip(copies) {
        *copy = block[bit.index() / WIDTH];
        changed = from_fn(|word| changed[word] | copy[word] ^ old[word]);
    }
    changed
}

/// Likewise, for rows that need no looking up.
#[inline(always)]
fn copy_run<const WIDTH: usize>(
    run: &[[u64; WIDTH]],
    previous: &[[u64; WIDTH]],
    copies: &mut [[u64; WIDTH]],
) -> [u64; WIDTH] {
    let mut changed = [0; WIDTH];
    for ((row, old), copy) in run.iter().zip(previous).zip(copies) {
        *copy = *row;
        changed = from_fn(|word| changed[word] | row[word] ^ old[word]);
    }
    changed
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

/// The lanes `reached` of a whole row take those of as many words from `from` on, each turned left.
struct RowMove {
    from: usize,
    turn: u32,
    reached: [u64; MOST_GROUPS],
}

/// Wires of a wide output. Each move's `from` is in its row of changes.
struct Wide {
    to_rows: Vec<Row>,
    from_width: usize,
    moves: Vec<RowMove>,
}

impl Wide {
    /// It gives zero only if no input has changed.
    #[inline(always)]
    fn carry<const WIDTH: usize>(&self, source: &[u64], block: &mut [u64]) -> u64 {
        if WIDTH == 1 && self.from_width == 1 {
            return self.carry_narrow(source, block);
        }
        let (block, mut changed) = (block.as_chunks_mut::<WIDTH>().0, 0);
        for wire in &self.moves {
            let reached: [u64; WIDTH] = from_fn(|word| wire.reached[word]);
            let arriving = |row: usize| -> [u64; WIDTH] {
                let from: &[u64; WIDTH] =
                    (source[wire.from + row * self.from_width..].first_chunk()).expect("a row");
                from_fn(|word| from[word].rotate_left(wire.turn) & reached[word])
            };
            let lanes = arriving(0).into_iter().fold(0, |all, word| all | word);
            if lanes != 0 {
                for (bit, row) in self.to_rows.iter().enumerate() {
                    let (from, to) = (arriving(bit + 1), &mut block[row.index() / WIDTH]);
                    *to = from_fn(|word| to[word] & !reached[word] | from[word]);
                }
            }
            changed |= lanes;
        }
        changed
    }

    /// Where rows are one word, a vector takes several bits, and each row is written once for all moves.
    #[inline(always)]
    fn carry_narrow(&self, source: &[u64], block: &mut [u64]) -> u64 {
        let is_new =
            |wire: &&RowMove| source[wire.from].rotate_left(wire.turn) & wire.reached[0] != 0;
        let Some(first) = self.moves.iter().position(|it| is_new(&it)) else {
            return 0;
        };
        let (mut bits, mut reached) = ([0; u32::BITS as usize], 0);
        let bits = &mut bits[..self.to_rows.len()];
        for wire in self.moves[first..].iter().filter(is_new) {
            for (bit, from) in bits.iter_mut().zip(&source[wire.from + 1..]) {
                *bit |= from.rotate_left(wire.turn) & wire.reached[0];
            }
            reached |= wire.reached[0];
        }
        for (row, bit) in self.to_rows.iter().zip(bits) {
            block[row.index()] = block[row.index()] & !reached | *bit;
        }
        reached
    }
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
        for feed in feeds.iter_mut().flat_map(BTreeMap::values_mut) {
            spread(&mut feed.whole_rows);
            spread(&mut feed.single);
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
        let (before, bits) = exports.places[bundle.output];
        for ((to_block, source), mut moves) in moves(bundle, from, to) {
            let feed = feeds[to_block].entry(source).or_insert_with(|| Self {
                source,
                whole_rows: Vec::new(),
                single: Vec::new(),
                wide: Vec::new(),
            });
            let first = (MARGIN + before * from_width) as u32;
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
                let moves = row_moves(&moves, first as usize);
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
    pub fn carry<const WIDTH: usize>(&self, shown: &[Outputs], block: &mut [u64]) -> bool {
        let source = &shown[self.source];
        if !source.has_changed {
            return false;
        }
        let mut changed = self.carry_rows::<WIDTH>(&source.rows, block);
        for wire in &self.single {
            changed |= wire.make(
                source.rows[wire.from as usize],
                &mut block[wire.to as usize],
            );
        }
        for wide in &self.wide {
            changed |= wide.carry::<WIDTH>(&source.rows, block);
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

/// Joins the moves that go equally far. `first` is where the driving block's row begins.
fn row_moves(moves: &[Move], first: usize) -> Vec<RowMove> {
    let mut joined = BTreeMap::<_, [u64; MOST_GROUPS]>::new();
    for it in moves {
        let from = first + it.from as usize - it.to as usize;
        joined.entry((from, it.turn)).or_default()[it.to as usize] |= it.reached;
    }
    let row_move = |((from, turn), reached)| RowMove {
        from,
        turn,
        reached,
    };
    joined.into_iter().map(row_move).collect()
}

/// Keeps apart the moves to one word, each of which would wait for the store before.
fn spread(moves: &mut [Move]) {
    let mut earlier = BTreeMap::new();
    moves.sort_by_cached_key(|it| {
        *earlier
            .entry(it.to)
            .and_modify(|count| *count += 1)
            .or_insert(0)
    });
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
