//! What a runtime tells its platform, for checkers, logs and statistics.

use crate::{Id, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Created(Id),
    /// The object waits for room to create another.
    Held(Id),
    Leaving(Id, Node),
    /// Its destination had no room.
    Stayed(Id),
    Arrived(Id),
    /// Marking began: on a poll, or on a packet from a node that had begun.
    Marking {
        prompted_by: Option<Node>,
    },
    MarkSent(Id, Node),
    Shaded(Id),
    /// A message of the last epoch made it white again.
    Whitened(Id),
    Scanned(Id),
    Answered {
        done: bool,
    },
    Sweeping,
    Freed(Id),
    Swept,
    /// Something was sent to an object that its home does not know.
    Dangling(Id),
    /// It has come from the disk into the heap.
    Fetched(Id),
    /// A node has answered for so many objects that it had, and so many that it lacked.
    Asked {
        node: Node,
        hits: u8,
        refusals: u8,
    },
    /// A broadcast for it has begun.
    Searching(Id),
    Round(Round),
    /// This object's letter has found no room.
    Refused(Id),
    /// An object of a Simula program has had a turn.
    Ran(Stint),
    /// The object has to wait, since this node has too little of something.
    Lacks(Id, Purpose, Resource),
    /// The manager has said that this node is dead.
    Bereaved(Node),
    /// All of the object had been sent to this dead node, so the copy here has been dropped.
    GaveUp(Id, Node),
    /// A mark was for an object that its home knows to be lost.
    MarkedLost(Id),
    /// The caller waits no longer, since its callee is lost.
    Unanswered {
        caller: Id,
        callee: Id,
    },
    /// The object's entry at its home has become a tombstone, for want of a keep-alive.
    Expired(Id),
    /// The tombstone has had news of its object after all.
    Revived(Id),
    /// The tombstone's object is lost, and the entry can be used again.
    Reclaimed(Id),
}

/// What an object needs room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    /// Its letter to this object, which may first have to come back from the disk.
    Deliver(Id),
    Grow,
    Create,
    Send,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Resource {
    /// So many, in the heap.
    Words(u32),
    Slot,
    Name,
    Mail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stint {
    pub object: Id,
    pub class: u16,
    pub attribute: u8,
    /// It has taken a letter for that attribute, or begun its body.
    pub has_begun: bool,
    pub instructions: u16,
    /// The instruction at which the turn ended.
    pub pc: u16,
    /// The instruction that began an output line in this turn, if that line is still unsent.
    pub began_line: Option<u16>,
}

/// What a node knows as a round of gossip begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round {
    pub number: u32,
    pub load: u16,
    /// Of the average load, in [`ESTIMATE_UNIT`](crate::ESTIMATE_UNIT)s.
    pub estimate: i32,
    pub reports: u8,
}

/// A point in a letter's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Posted,
    /// It has come from this node.
    Queued(Node),
    Acknowledged,
    Taken,
    /// Its sender has heard that its target is lost.
    Dropped,
}
