//! The latest that has happened to each object.

use crate::Note;
use crate::nodes::objects::Record;
use ocube_runtime::{Event, Id, Node, Stage};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

const KEPT: usize = 8;

#[derive(Default)]
pub(super) struct Histories(FxHashMap<Id, VecDeque<Note>>);

impl Histories {
    pub fn record(&mut self, cycle: u64, node: Node, record: &Record) {
        let id = match *record {
            Record::Letter(Stage::Posted | Stage::Acknowledged | Stage::Dropped, envelope, _) => {
                envelope.sender
            }
            Record::Letter(_, envelope, _) => envelope.target,
            Record::Event(
                Event::Created(id)
                | Event::Leaving(id, _)
                | Event::Stayed(id)
                | Event::GaveUp(id, _)
                | Event::Arrived(id)
                | Event::MarkSent(id, _)
                | Event::Shaded(id)
                | Event::Whitened(id)
                | Event::Scanned(id)
                | Event::Fetched(id)
                | Event::Freed(id),
            )
            | Record::Stored(id, ..) => id,
            Record::Event(_) => return,
        };
        let history = self.0.entry(id).or_default();
        if history.len() == KEPT {
            history.pop_front();
        }
        history.push_back(Note {
            cycle,
            node: Some(node),
            happening: record.into(),
        });
    }

    pub fn forget(&mut self, id: Id) {
        self.0.remove(&id);
    }

    /// Each note on a new line.
    pub fn of(&self, id: Id) -> String {
        let line = |note: &Note| {
            let node = note.node.unwrap_or_default();
            format!("\n  cycle {}: node {node} {note}", note.cycle)
        };
        self.0.get(&id).into_iter().flatten().map(line).collect()
    }
}
