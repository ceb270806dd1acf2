//! The simulated cluster's memory. It purges and zeroes blocks as the caches would, to expose a misuse.

use crate::cluster::Cluster;
use corosensei::Yielder;
use ocube_fghc_machine::Memory;
use std::cell::{Cell, RefCell};

pub enum Pause {
    Busy,
    AtRest { call: u32 },
}

pub struct Shared {
    /// `None` once purged.
    pub words: Vec<Cell<Option<u32>>>,
    pub cluster: Cluster,
    pub output: RefCell<Vec<u8>>,
    pub accesses: Cell<u64>,
    /// In this turn.
    pub accesses_left: Cell<u64>,
    pub is_settling: Cell<bool>,
    pub cache_commands: Cell<u64>,
}

#[derive(Clone, Copy)]
pub struct Port<'a> {
    pub shared: &'a Shared,
    pub yielder: &'a Yielder<(), Pause>,
}

impl Shared {
    pub fn is_cut_short(&self) -> bool {
        self.accesses.get() >= self.cluster.most_accesses
    }
}

impl<'a> Port<'a> {
    /// Other cores may run first.
    fn access(self, address: u32) -> &'a Cell<Option<u32>> {
        if self.shared.accesses_left.get() == 0 {
            self.yielder.suspend(Pause::Busy);
        }
        self.shared.accesses_left.update(|it| it - 1);
        self.shared.accesses.update(|it| it + 1);
        assert!(
            address.is_multiple_of(4) && address >= 0x40,
            "an access to {address:#x}"
        );
        &self.shared.words[address as usize / 4]
    }

    fn modify(self, address: u32, change: impl FnOnce(u32) -> u32) -> u32 {
        let word = self.access(address);
        let old = word.get().expect("a purged word was read");
        word.set(Some(change(old)));
        old
    }

    /// Counts a cache command, and returns the word's block and its place there.
    fn command(self, address: u32) -> (&'a [Cell<Option<u32>>], usize) {
        self.shared.cache_commands.update(|it| it + 1);
        let (index, words) = (
            address as usize / 4,
            self.shared.cluster.options.block_words as usize,
        );
        (
            &self.shared.words[index - index % words..][..words],
            index % words,
        )
    }
}

impl Memory for Port<'_> {
    fn load(self, address: u32) -> u32 {
        self.modify(address, |old| old)
    }

    fn store(self, address: u32, word: u32) {
        self.access(address).set(Some(word));
    }

    fn compare_and_swap(self, address: u32, expected: u32, word: u32) -> u32 {
        self.modify(address, |old| if old == expected { word } else { old })
    }

    fn swap(self, address: u32, word: u32) -> u32 {
        self.modify(address, |_| word)
    }

    fn fetch_add(self, address: u32, word: u32) -> u32 {
        self.modify(address, |old| old.wrapping_add(word))
    }

    fn fetch_and(self, address: u32, word: u32) -> u32 {
        self.modify(address, |old| old & word)
    }

    fn fetch_or(self, address: u32, word: u32) -> u32 {
        self.modify(address, |old| old | word)
    }

    fn direct_write(self, address: u32, word: u32) {
        self.store(address, word);
        if let (block, 0) = self.command(address) {
            block[1..].iter().for_each(|it| it.set(Some(0)));
        }
    }

    fn read_purge(self, address: u32) -> u32 {
        let word = self.load(address);
        self.command(address).0.iter().for_each(|it| it.set(None));
        word
    }

    fn exclusive_read(self, address: u32) -> u32 {
        match self.command(address) {
            (block, index) if index + 1 == block.len() => self.read_purge(address),
            _ => self.load(address),
        }
    }

    fn print(self, byte: u8) {
        self.shared.output.borrow_mut().push(byte);
    }

    fn at_rest(self, call: u32) {
        if self.shared.is_settling.get() {
            self.yielder.suspend(Pause::AtRest { call });
        }
    }

    fn spin(self) {
        self.yielder.suspend(Pause::Busy);
    }

    fn inherits_black(self) -> bool {
        !self.shared.cluster.omits_rule_3
    }
}
