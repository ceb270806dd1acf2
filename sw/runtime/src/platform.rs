//! All that the runtime needs of the machine under it.

use crate::{Event, Id, Letter, Node, Recovery, Safeguard, Stage};

/// A disk is addressed in blocks of this size.
pub const BLOCK_WORDS: usize = 128;

/// The network's message classes. A blocked request never blocks an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Request,
    Answer,
}

/// What the signal tree asks of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Poll,
    Sweep,
}

/// Whom a step or a packet serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Account {
    Program,
    Collector,
}

/// The units of a cost model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// Finding something to do, and keeping its books.
    Step,
    /// Copying or testing a word.
    Word,
    /// Searching for an object by name.
    Lookup,
    /// Looking at one reference or one table entry.
    Visit,
    /// One of Simula's bytecode.
    Instruction,
    /// Adding two reals, without a floating-point unit.
    Real,
}

/// The network must lose nothing, but may delay and reorder packets at will.
pub trait Platform {
    /// Without them, the [`Policies`](crate::Policies) must ask for no duties. Their code
    /// is then left out, which lets the firmware fit a small memory.
    const HAS_POLICIES: bool = true;

    /// Likewise for [`Survival`](crate::Survival). It needs the policies.
    const SURVIVES: bool = true;

    /// Whether [`Self::receive`] is worth a try.
    fn may_receive(&self, _class: Class) -> bool {
        true
    }

    /// Copies the next packet into `words`, and gives its source and length.
    fn receive(&mut self, class: Class, words: &mut [u32]) -> Option<(Node, usize)>;

    fn can_send(&self, class: Class) -> bool;

    /// Called only after [`Self::can_send`].
    fn send(&mut self, class: Class, destination: Node, words: &[u32]);

    /// The command that has not been answered yet.
    fn command(&self) -> Option<Command>;

    fn answer(&mut self, done: bool);

    /// The manager's latest step, once a processor has died.
    fn recovery(&self) -> Option<Recovery> {
        None
    }

    fn acknowledge(&mut self, _step: Recovery) {}

    /// Until then no object runs, though the node takes its part in a recovery.
    fn has_begun(&self) -> bool {
        true
    }

    /// In cycles.
    fn now(&self) -> u64;

    /// Writes one line to the console.
    fn print(&mut self, _line: impl Iterator<Item = u8>) {}

    /// These two begin a job of the node's disk, if it has one, once the last job is finished.
    fn write_disk(&mut self, _block: u32, _words: &[u32]) {}

    fn read_disk(&mut self, _block: u32, _count: usize) {}

    /// Tells whether the job is done, and then gives what it has read.
    fn finish_disk(&mut self, _words: &mut [u32]) -> bool {
        false
    }

    fn charge(&mut self, _work: Work, _count: usize) {}

    fn note(&mut self, _event: Event) {}

    fn note_letter(&mut self, _stage: Stage, _letter: Letter) {}

    /// The object has gone to the disk. Its body begins with so many references.
    fn note_stored(&mut self, _id: Id, _references: u16, _body: &[u32]) {}

    /// For tests and teaching: the runtime then breaks this rule.
    fn omits(&self, _safeguard: Safeguard) -> bool {
        false
    }
}
