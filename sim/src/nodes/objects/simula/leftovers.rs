//! What a program that has ended has left undone: calls that were never served, and lines that were
//! never printed.

use super::Simula;
use super::post::Post;
use crate::nodes::objects::Record;
use ocube_runtime::simula::steward;
use ocube_runtime::{Event, Id, Stage};
use ocube_simula::ClassSymbols;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The places that each kind of warning names.
const MOST_PLACES: usize = 10;

/// The class of an object, and the instruction that began its line.
type Beginning = (u16, u16);

/// The lines that have been begun, and not sent to the console.
#[derive(Default)]
pub(super) struct OpenLines {
    of_living: FxHashMap<Id, Beginning>,
    /// How many the collector has freed with their objects.
    freed: FxHashMap<Beginning, usize>,
}

impl OpenLines {
    pub fn record(&mut self, record: &Record) {
        match *record {
            Record::Event(Event::Ran(stint)) => {
                let begun = stint.began_line.map(|pc| (stint.object, (stint.class, pc)));
                self.of_living.extend(begun);
            }
            Record::Letter(Stage::Posted, letter, _)
                if (letter.target, letter.attribute) == (steward::of(0), steward::PRINT) =>
            {
                self.of_living.remove(&letter.sender);
            }
            Record::Event(Event::Freed(id)) => {
                if let Some(beginning) = self.of_living.remove(&id) {
                    *self.freed.entry(beginning).or_default() += 1;
                }
            }
            _ => {}
        }
    }

    pub fn lose(&mut self, id: Id) {
        self.of_living.remove(&id);
    }

    pub fn warnings(&self, simula: &Simula) -> Vec<String> {
        let living = self.of_living.values().map(|it| (it, &1));
        let places = living.chain(&self.freed).map(|(&(class, pc), &count)| {
            let class = &simula.program.symbols.classes[usize::from(class)].name;
            ((simula.line_at(pc), class), count)
        });
        word(places, "output that was never printed", |class, count| {
            let lines = match count {
                1 => format!("an object of `{class}` began a line that was"),
                _ => format!("{count} objects of `{class}` began lines that were"),
            };
            format!("{lines} never printed, since no `OutImage` followed")
        })
    }
}

/// No object can run, so only guards keep these calls in their queues.
pub(super) fn unserved_calls<'a>(
    simula: &Simula,
    post: &Post,
    class_of: impl Fn(Id) -> Option<&'a ClassSymbols>,
) -> Vec<String> {
    let places = post.queued_calls().filter_map(|(call, pc)| {
        let class = class_of(call.target)?;
        let attribute = &class.attributes[usize::from(call.attribute)];
        Some(((simula.line_at(pc), (&class.name, attribute)), 1))
    });
    word(
        places,
        "calls that were never served",
        |(class, attribute), count| {
            let calls = match count {
                1 => format!("a call of `{attribute}` was"),
                _ => format!("{count} calls of `{attribute}` were"),
            };
            format!(
                "{calls} never served, since its `SELECT` condition in `{class}` was false at the end"
            )
        },
    )
}

/// One warning for each line of the source and each subject there, with the sum of their counts.
fn word<T: Ord>(
    places: impl Iterator<Item = ((usize, T), usize)>,
    kind: &str,
    text: impl Fn(T, usize) -> String,
) -> Vec<String> {
    let mut counts = BTreeMap::new();
    for (place, count) in places {
        *counts.entry(place).or_default() += count;
    }
    let more = counts.len().saturating_sub(MOST_PLACES);
    (counts.into_iter().take(MOST_PLACES))
        .map(|((line, subject), count)| format!("line {line}: {}", text(subject, count)))
        .chain((more > 0).then(|| format!("further places with {kind}: {more}")))
        .collect()
}
