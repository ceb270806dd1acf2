//! A program's bytecode, with what the host needs to lay out memory and to explain a fault.

use crate::syntax::{Indicator, Span};
use ocube_fghc_machine::code::instruction;
use ocube_fghc_machine::layout::CODE;
use ocube_fghc_machine::term::{self, STRUCTURE};
use std::collections::{BTreeMap, HashMap};

/// Where an instruction that can be blamed comes from.
#[derive(Clone, Debug)]
pub struct Origin {
    pub span: Span,
    pub within: Indicator,
    pub role: Role,
}

#[derive(Clone, Debug)]
pub enum Role {
    Call(Indicator),
    /// A `:=` that had to wait. Its goal has the target, and then these variables.
    Assignment(Vec<String>),
    Operation,
}

#[derive(Clone, Debug)]
pub struct Predicate {
    pub entry: u32,
    /// Of its first clause.
    pub head: Span,
}

/// The most that one reduction can take.
#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    pub heap_words: u32,
    pub records: u32,
    pub arguments: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Code {
    /// From the address `CODE`.
    pub words: Vec<u32>,
    pub predicates: BTreeMap<Indicator, Predicate>,
    pub origins: BTreeMap<u32, Origin>,
    pub needs: Needs,
    atoms: HashMap<String, u32>,
}

impl Code {
    /// The address of the next word.
    pub fn here(&self) -> u32 {
        CODE + 4 * self.words.len() as u32
    }

    /// Returns its address.
    pub fn word(&mut self, word: u32) -> u32 {
        self.words.push(word);
        self.here() - 4
    }

    pub fn emit(&mut self, operation: u32, [a, b, c]: [u32; 3]) -> u32 {
        self.word(instruction(operation, a, b, c))
    }

    pub fn patch(&mut self, address: u32, word: u32) {
        self.words[((address - CODE) / 4) as usize] = word;
    }

    /// Adds it if it is new, so it must not be new in the middle of a clause.
    pub fn atom(&mut self, name: &str) -> u32 {
        if let Some(&atom) = self.atoms.get(name) {
            return atom;
        }
        let atom = self.here() | STRUCTURE;
        self.words
            .extend([term::functor(atom, 0), name.len() as u32]);
        self.words.extend(words(name.as_bytes()));
        self.atoms.insert(name.into(), atom);
        atom
    }

    pub fn functor(&mut self, name: &str, arity: usize) -> u32 {
        term::functor(self.atom(name), arity as u32)
    }

    pub fn name(&self, atom_address: u32) -> Option<&str> {
        let found = self
            .atoms
            .iter()
            .find(|it| term::address(*it.1) == atom_address);
        found.map(|it| it.0.as_str())
    }
}

/// Little-endian, and padded with zeros.
pub fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    let word = |bytes: &[u8]| {
        bytes
            .iter()
            .rfold(0, |word, &byte| word << 8 | u32::from(byte))
    };
    bytes.chunks(4).map(word)
}
