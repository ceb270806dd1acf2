//! A set of nodes, laid out as an engine reads a signal of every instance.

use ocube_engine::{Engine, Ones};
use ocube_netlist::SignalId;

#[derive(Clone, Default)]
pub(crate) struct NodeSet {
    words: Vec<u64>,
}

impl NodeSet {
    pub fn empty(nodes: u32) -> Self {
        Self {
            words: vec![0; nodes.div_ceil(u64::BITS) as usize],
        }
    }

    /// Becomes the nodes in which a one-bit output is high.
    pub fn sample(&mut self, engine: &dyn Engine, output: SignalId) -> &mut Self {
        engine.read_all(output, &mut self.words);
        self
    }

    pub fn intersect(&mut self, other: &Self) {
        self.words
            .iter_mut()
            .zip(&other.words)
            .for_each(|(word, other)| *word &= other);
    }

    /// The nodes that are in both.
    pub fn common(&self, other: &Self) -> impl Iterator<Item = u32> {
        members(self.words.iter().zip(&other.words).map(|(a, b)| a & b))
    }

    /// The nodes that are in this one only.
    pub fn without(&self, other: &Self) -> impl Iterator<Item = u32> {
        members(self.words.iter().zip(&other.words).map(|(a, b)| a & !b))
    }

    pub fn remove_all(&mut self, other: &Self) {
        self.words
            .iter_mut()
            .zip(&other.words)
            .for_each(|(word, other)| *word &= !other);
    }

    /// Comparing the words as slices would call `memcmp`, which costs more for so few.
    pub fn differs_from(&self, other: &Self) -> bool {
        self.words.iter().zip(&other.words).any(|(a, b)| a != b)
    }

    pub fn contains(&self, node: u32) -> bool {
        self.words[(node / u64::BITS) as usize] >> (node % u64::BITS) & 1 == 1
    }

    pub fn set(&mut self, node: u32, member: bool) {
        let (word, bit) = (
            &mut self.words[(node / u64::BITS) as usize],
            node % u64::BITS,
        );
        *word = *word & !(1 << bit) | u64::from(member) << bit;
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    pub fn len(&self) -> u64 {
        self.words
            .iter()
            .map(|word| u64::from(word.count_ones()))
            .sum()
    }

    /// Gives the 64 nodes from `first`, a multiple of that.
    pub fn set_word(&mut self, first: u32, members: u64) {
        self.words[(first / u64::BITS) as usize] = members;
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        members(self.words.iter().copied())
    }
}

fn members(words: impl Iterator<Item = u64>) -> impl Iterator<Item = u32> {
    // A `flat_map` costs several times as much for a set that is empty, as most are.
    let (mut words, mut first, mut left) = (words.zip((0..).step_by(64)), 0, Ones(0));
    std::iter::from_fn(move || {
        while left.0 == 0 {
            (left.0, first) = words.next()?;
        }
        left.next().map(|bit| first + bit as u32)
    })
}
