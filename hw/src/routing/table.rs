//! A relation written out as bits, for routers that have no closed form.
//!
//! A row holds, for each output channel, one bit for each destination. Each input looks in one
//! row, and inputs share a row wherever their entries never differ.

use super::{Walker, ones};
use crate::error::require;
use crate::{Error, Fabric};
use std::ops::Range;

/// One router's lookups, in words read each cycle, and a whole machine's tables, in words.
const MAX_LOOKUP_WORDS: u64 = 1 << 16;
const MAX_MACHINE_WORDS: u64 = 1 << 26;

/// What one input, or several, allows in every router of a kind.
#[derive(Clone)]
struct Row {
    /// By router, then channel, then word.
    allowed: Vec<u32>,
    /// By router, then word: the destinations for which a packet can be there at all.
    reached: Vec<u32>,
}

pub(crate) struct Table {
    /// Words in one column.
    pub words: usize,
    channels: usize,
    rows: Vec<Row>,
    /// These two are for each input. The processor's is the last.
    pub row_of: Vec<u32>,
    pub turns: Vec<u128>,
    /// Whether no packet ever has a choice.
    pub is_deterministic: bool,
}

impl Table {
    pub fn new(fabric: &Fabric, routers: Range<u32>) -> Result<Self, Error> {
        let (nodes, set) = (fabric.nodes(), fabric.no_channels(routers.start));
        let (words, channels) = (nodes.div_ceil(u32::BITS) as usize, set.count() as usize);
        let lookup = ((channels + 1) * channels * words) as u64;
        require(
            lookup <= MAX_LOOKUP_WORDS && lookup * routers.len() as u64 <= MAX_MACHINE_WORDS,
            "nodes",
            nodes,
            format!(
                "fewer, or have fewer links or virtual channels: with {channels} channels a \
                 router, the routing tables are too large"
            ),
        )?;
        let blank = Row {
            allowed: vec![0; routers.len() * channels * words],
            reached: vec![0; routers.len() * words],
        };
        let (mut inputs, mut turns) = (vec![blank; channels + 1], vec![0; channels + 1]);
        let (walker, mut is_deterministic) = (Walker::new(fabric), true);
        for destination in 0..nodes {
            let (word, bit) = (destination as usize / 32, 1 << (destination % 32));
            walker.walk(destination, |hop| {
                is_deterministic &= hop.allowed.is_power_of_two();
                if routers.contains(&hop.router) {
                    let input = hop
                        .input
                        .map_or(channels, |input| set.index(input) as usize);
                    let (row, router) = (&mut inputs[input], (hop.router - routers.start) as usize);
                    turns[input] |= hop.allowed;
                    row.reached[router * words + word] |= bit;
                    for channel in ones(hop.allowed) {
                        row.allowed[(router * channels + channel as usize) * words + word] |= bit;
                    }
                }
            })?;
        }
        let mut table = Self {
            words,
            channels,
            rows: Vec::new(),
            row_of: Vec::new(),
            turns,
            is_deterministic,
        };
        inputs.into_iter().for_each(|row| table.add(row));
        Ok(table)
    }

    fn add(&mut self, row: Row) {
        let (words, channels) = (self.words, self.channels);
        let agrees = |other: &Row| {
            (row.allowed.iter().zip(&other.allowed).enumerate()).all(|(index, (a, b))| {
                let reach = index / (channels * words) * words + index % words;
                a == b || (a ^ b) & row.reached[reach] & other.reached[reach] == 0
            })
        };
        let index = self.rows.iter().position(agrees).unwrap_or(self.rows.len());
        self.row_of.push(index as u32);
        match self.rows.get_mut(index) {
            None => self.rows.push(row),
            Some(shared) => {
                let merged = shared.allowed.iter_mut().chain(&mut shared.reached);
                merged
                    .zip(row.allowed.iter().chain(&row.reached))
                    .for_each(|(word, more)| *word |= more);
            }
        }
    }

    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    pub fn row_words(&self) -> usize {
        self.channels * self.words
    }

    pub fn word(&self, instance: u32, index: usize) -> u32 {
        let row_words = self.row_words();
        self.rows[index / row_words].allowed[instance as usize * row_words + index % row_words]
    }
}
