//! A set of nodes, laid out as an engine reads a signal of every instance.

use ocube_engine::Engine;
use ocube_netlist::SignalId;

#[derive(Clone, PartialEq)]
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

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.words).flat_map(|(index, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| index * u64::BITS + rest.trailing_zeros())
        })
    }
}
