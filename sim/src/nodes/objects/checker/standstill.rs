//! Tells a standstill for want of memory or disk from one that a fault has caused.

use super::letters::{LOST, Letters};
use crate::nodes::objects::Memories;
use ocube_runtime::{Activity, Envelope, Limits};
use rustc_hash::FxHashSet;

/// The first letter whose wait no limit explains. Its problem ends the sentence "a sent b a letter".
pub(super) fn unexplained(
    letters: &Letters,
    memories: &(impl Memories + ?Sized),
    limits: &Limits,
) -> Option<(Envelope, &'static str)> {
    let (disks, callers) = (memories.disks(), letters.in_flight().map(|it| it.sender));
    let callers: FxHashSet<_> = callers.collect();
    let problem = |letter: Envelope| {
        let Some(target) = disks.iter().find(|it| it.id == letter.target) else {
            return Some("that is refused for ever, though its target is on no disk");
        };
        let (mut objects, mut words, mut has_idle) = (0, 0, false);
        for (_, object) in memories.heaps().filter(|(node, _)| *node == target.node) {
            objects += 1;
            words += object.references.len() + object.data.len();
            has_idle |= object.activity == Activity::Idle && !callers.contains(&object.id);
        }
        let stored = disks.iter().filter(|it| it.node == target.node).count();
        if objects < limits.objects && words + target.body.len() <= limits.heap_words {
            Some("that is refused for ever, though the heap has room for its target")
        } else if has_idle && stored < limits.disk_places() {
            Some("that is refused for ever, though an idle object could go to the disk")
        } else {
            None
        }
    };
    let judge = |(letter, is_retried)| match is_retried {
        true => Some((letter, problem(letter)?)),
        false => Some((letter, LOST)),
    };
    let problems = letters.with_retries().filter_map(judge);
    // A lost letter keeps its sender in the heap, and so may be the cause of the others.
    problems.min_by_key(|&(letter, problem)| (problem != LOST, letter.sender))
}
