//! A set of nodes, laid out as an engine reads a signal of every instance.

use ocube_engine::{Engine, Ones};
use ocube_netlist::SignalId;

#[derive(Clone, Default, PartialEq)]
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

    pub fn len(&self) -> u64 {
        self.words
            .iter()
            .map(|word| u64::from(word.count_ones()))
            .sum()
    }

    /// Calls `change` with each node that is in only one of the two, and whether it is in this one.
    pub fn changes_since(&self, earlier: &Self, mut change: impl FnMut(u32, bool)) {
        for (index, (&now, &before)) in self.words.iter().zip(&earlier.words).enumerate() {
            for bit in Ones(now ^ before) {
                change((index * 64 + bit) as u32, now >> bit & 1 == 1);
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        members(self.words.iter().copied())
    }
}

fn members(words: impl Iterator<Item = u64>) -> impl Iterator<Item = u32> {
    let of_word =
        |(index, word): (usize, u64)| Ones(word).map(move |bit| (index * 64 + bit) as u32);
    words.enumerate().flat_map(of_word)
}
