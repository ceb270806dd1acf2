//! What has happened to objects and collectors, in words.

use ocube_runtime::{Envelope, Event, Id, Node, REPLY, Recovery, Stage};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Happening {
    Event(Event),
    Letter(Stage, Envelope),
    Stored(Id),
    /// The controller's: with the collection, and the round or the objects freed.
    Poll(u64, u64),
    Sweep,
    End(u64, u64),
    Died,
    /// The manager's, which are logged with the controller's.
    Announced(Recovery),
    Excused(Node),
}

/// One line of a log or of an object's history. It displays as a predicate whose subject is the
/// node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Note {
    pub cycle: u64,
    /// `None` is the signal tree's controller.
    pub node: Option<Node>,
    pub(crate) happening: Happening,
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.happening {
            Happening::Event(event) => write_event(out, event),
            Happening::Letter(stage, envelope) => write_letter(out, stage, envelope),
            Happening::Stored(id) => write!(out, "writes {id} to its disk"),
            Happening::Poll(collection, 1) => write!(out, "begins collection {collection}: POLL 1"),
            Happening::Poll(_, round) => write!(out, "hears that some node worked: POLL {round}"),
            Happening::Died => write!(out, "dies"),
            Happening::Announced(step) => write_step(out, step),
            Happening::Excused(node) => write!(out, "goes on without node {node}"),
            Happening::Sweep => write!(out, "hears that every node is done: SWEEP"),
            Happening::End(collection, freed) => {
                write!(out, "ends collection {collection}, which freed {freed}")
            }
        }
    }
}

fn write_step(out: &mut fmt::Formatter, step: Recovery) -> fmt::Result {
    write!(out, "waits while the manager ")?;
    match step {
        Recovery::Died(node) => write!(out, "announces the death of node {node}"),
        Recovery::Settle => write!(out, "lets letters and objects settle"),
        Recovery::RollCall => write!(out, "calls the roll"),
        Recovery::Resume => write!(out, "lets the survivors resume"),
    }
}

fn write_event(out: &mut fmt::Formatter, event: Event) -> fmt::Result {
    match event {
        Event::Created(id) => write!(out, "creates {id}"),
        Event::Held(id) => write!(out, "is full, so {id} waits to create"),
        Event::Leaving(id, node) => write!(out, "offers {id} to node {node}"),
        Event::Stayed(id) => write!(out, "keeps {id}, which was refused"),
        Event::Arrived(id) => write!(out, "receives {id}"),
        Event::Marking { prompted_by: None } => write!(out, "enters MARK: all objects turn white"),
        Event::Marking {
            prompted_by: Some(node),
        } => write!(out, "enters MARK after node {node}: all objects turn white"),
        Event::MarkSent(id, node) => write!(out, "sends a mark for {id} to node {node}"),
        Event::Shaded(id) => write!(out, "shades {id} grey"),
        Event::Whitened(id) => write!(out, "turns {id} grey again, for a letter of the last epoch"),
        Event::Scanned(id) => write!(out, "has scanned {id}, which turns black"),
        Event::Answered { done: true } => write!(out, "answers done"),
        Event::Answered { done: false } => write!(out, "answers not done, since it has worked"),
        Event::Sweeping => write!(out, "enters SWEEP"),
        Event::Freed(id) => write!(out, "frees {id}"),
        Event::Swept => write!(out, "has swept"),
        Event::Refused(id) => write!(out, "has no room for a letter from {id}"),
        Event::Lacks(id, ..) => write!(out, "has no room for what {id} needs"),
        Event::Fetched(id) => write!(out, "has read {id} from its disk"),
        Event::Searching(id) => write!(out, "broadcasts a search for {id}"),
        Event::Asked { node, .. } => write!(out, "has an answer from node {node}"),
        Event::Round(round) => write!(out, "begins round {} of gossip", round.number),
        Event::Ran(_) => write!(out, "gives an object a turn"),
        Event::Bereaved(node) => write!(out, "hears that node {node} is dead"),
        Event::GaveUp(id, node) => write!(out, "gives up {id}, which it had sent to node {node}"),
        Event::MarkedLost(id) => write!(out, "hears that {id}, which it has marked, is lost"),
        Event::Unanswered { caller, callee } => write!(out, "tells {caller} that {callee} is lost"),
        Event::Expired(id) => write!(
            out,
            "has had no keep-alive for {id}, and leaves a tombstone"
        ),
        Event::Revived(id) => write!(out, "revives the tombstone of {id}"),
        Event::Reclaimed(id) => write!(out, "reclaims the entry of {id}, which is lost"),
        Event::Dangling(id) => write!(out, "hears from the home of {id} that it does not exist"),
    }
}

fn write_letter(out: &mut fmt::Formatter, stage: Stage, envelope: Envelope) -> fmt::Result {
    let verb = match stage {
        Stage::Posted => "posts",
        Stage::Queued(_) => "queues",
        Stage::Acknowledged => "hears of the arrival of",
        Stage::Taken => "hands over",
        Stage::Dropped => "drops, since its target is lost,",
    };
    let Envelope { sender, target, .. } = envelope;
    match envelope.attribute {
        REPLY => write!(out, "{verb} a reply from {sender} to {target}"),
        _ => write!(out, "{verb} a call from {sender} to {target}"),
    }
}
