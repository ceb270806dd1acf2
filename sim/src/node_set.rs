//! A set of nodes, laid out as an engine reads a signal of every instance.

use ocube_engine::Engine;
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

    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    pub fn intersect(&mut self, other: &Self) {
        self.words
            .iter_mut()
            .zip(&other.words)
            .for_each(|(word, other)| *word &= other);
    }

    pub fn become_common(&mut self, one: &Self, other: &Self) {
        let common = one.words.iter().zip(&other.words).map(|(a, b)| a & b);
        (self.words.iter_mut().zip(common)).for_each(|(word, common)| *word = common);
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
            let mut changed = now ^ before;
            while changed != 0 {
                let bit = changed.trailing_zeros();
                change(index as u32 * u64::BITS + bit, now >> bit & 1 == 1);
                changed &= changed - 1;
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        let (mut words, mut first, mut rest) = (self.words.iter().enumerate(), 0, 0u64);
        std::iter::from_fn(move || {
            while rest == 0 {
                let (index, &word) = words.next()?;
                (first, rest) = (index as u32 * u64::BITS, word);
            }
            let node = first + rest.trailing_zeros();
            rest &= rest - 1;
            Some(node)
        })
    }
}
