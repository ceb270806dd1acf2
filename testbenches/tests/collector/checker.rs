//! The checker objects to each kind of fault, and tells the story of the object concerned.

use crate::stage::LIMITS;
use ocube_runtime::Activity::{Executable, Idle};
use ocube_runtime::Stage::{Acknowledged, Posted, Queued, Taken};
use ocube_runtime::{Activity, Envelope, Event, Id, Limits, Node, ObjectView, Stage};
use ocube_sim::{Checker, Memories, Record, StoredObject};

const A: Id = Id(1 << 12);
const B: Id = Id(1 << 12 | 1);

/// Tells a checker what one node has done, a cycle at a time.
struct Witness {
    checker: Checker,
    cycle: u64,
}

/// What node 0 holds.
struct Contents<'a> {
    heap: &'a [(Id, Activity, &'a [u32])],
    /// Bodies that are all references.
    disk: &'a [(Id, &'a [u32])],
}

impl Memories for Contents<'_> {
    fn heaps(&self) -> impl Iterator<Item = (Node, ObjectView<'_>)> {
        self.heap.iter().map(|&(id, activity, references)| {
            let view = ObjectView {
                id,
                activity,
                references,
                data: &[],
            };
            (0, view)
        })
    }

    fn disks(&self) -> Vec<StoredObject> {
        let stored = self.disk.iter().map(|&(id, body)| StoredObject {
            node: 0,
            id,
            references: body.len() as u16,
            body: body.to_vec(),
        });
        stored.collect()
    }
}

fn heap<'a>(heap: &'a [(Id, Activity, &[u32])]) -> Contents<'a> {
    Contents { heap, disk: &[] }
}

const LINKED: [(Id, Activity, &[u32]); 2] = [(A, Executable, &[B.0]), (B, Idle, &[])];
const UNLINKED: [(Id, Activity, &[u32]); 2] = [(A, Executable, &[]), (B, Idle, &[])];

impl Witness {
    fn of_two_objects() -> Self {
        let mut witness = Self {
            checker: Checker::default(),
            cycle: 0,
        };
        witness.saw(Event::Created(A));
        witness.saw(Event::Created(B));
        witness
    }

    /// Each letter goes from `A` to `B` with one word of data.
    fn of_letters(stages: &[(Stage, u32)]) -> Self {
        let envelope = Envelope {
            sender: A,
            target: B,
            attribute: 0,
            wants_reply: false,
            references: 0,
        };
        let mut witness = Self::of_two_objects();
        for &(stage, word) in stages {
            witness.record(Record::Letter(stage, envelope, vec![word]));
        }
        witness
    }

    fn saw(&mut self, event: Event) {
        self.record(Record::Event(event));
    }

    fn record(&mut self, record: Record) {
        assert_eq!(self.checker.violation, None);
        self.cycle += 1;
        self.checker.record(self.cycle, 0, &record);
    }

    fn verdict(&self) -> Vec<&str> {
        let violation = self.checker.violation.as_deref();
        violation.into_iter().flat_map(str::lines).collect()
    }
}

#[test]
fn garbage_that_is_freed_and_letters_that_arrive_pass() {
    let stages = [Posted, Queued(0), Taken, Acknowledged];
    let mut witness = Witness::of_letters(&stages.map(|stage| (stage, 7)));
    witness.checker.begin_collection(&heap(&UNLINKED));
    witness.checker.begin_sweep(&heap(&UNLINKED));
    witness.saw(Event::Freed(B));
    witness.checker.end_collection();
    witness.checker.end_run(&heap(&UNLINKED[..1]));
    assert_eq!(witness.checker.violation, None);
    assert_eq!((witness.checker.freed_live, witness.checker.leaked), (0, 0));
}

#[test]
fn an_object_that_is_freed_alive_is_reported_with_a_path_to_it() {
    let mut witness = Witness::of_two_objects();
    witness.checker.begin_sweep(&heap(&LINKED));
    witness.saw(Event::Freed(B));
    assert_eq!(
        witness.verdict(),
        [
            "object 0.1a was freed alive: 0.0a is executable, and leads to it by 0.0a -> 0.1a",
            "  cycle 2: node 0 creates 0.1a",
            "  cycle 3: node 0 frees 0.1a",
        ]
    );
    assert_eq!((witness.checker.freed_live, witness.checker.leaked), (1, 0));
}

#[test]
fn a_letter_keeps_its_sender_and_its_target_alive() {
    for (id, expected) in [
        (
            A,
            "object 0.0a was freed alive: it awaits an acknowledgement",
        ),
        (B, "object 0.1a was freed alive: it has a letter on its way"),
    ] {
        let mut witness = Witness::of_letters(&[(Posted, 7)]);
        (witness.checker).begin_sweep(&heap(&[(A, Idle, &[]), (B, Idle, &[])]));
        witness.saw(Event::Freed(id));
        assert_eq!(witness.verdict()[0], expected);
    }
}

#[test]
fn an_object_that_is_younger_than_the_sweep_must_not_be_freed() {
    let mut witness = Witness::of_two_objects();
    witness.checker.begin_sweep(&heap(&LINKED));
    witness.saw(Event::Created(Id::first(0, 2)));
    witness.saw(Event::Freed(Id::first(0, 2)));
    assert_eq!(
        witness.verdict()[0],
        "object 0.2a was freed alive: it was created after the sweep began"
    );
}

#[test]
fn garbage_that_outlives_a_collection_has_leaked() {
    let mut witness = Witness::of_two_objects();
    witness.checker.begin_collection(&heap(&UNLINKED));
    witness.saw(Event::Scanned(B));
    witness.checker.begin_sweep(&heap(&UNLINKED));
    witness.checker.end_collection();
    assert_eq!(
        witness.verdict(),
        [
            "object 0.1a was garbage when the collection began, and has outlived it",
            "  cycle 2: node 0 creates 0.1a",
            "  cycle 3: node 0 has scanned 0.1a, which turns black",
        ]
    );
    assert_eq!((witness.checker.freed_live, witness.checker.leaked), (0, 1));
}

#[test]
fn an_object_that_dies_during_a_collection_may_outlive_it() {
    let mut witness = Witness::of_two_objects();
    witness.checker.begin_collection(&heap(&LINKED));
    witness.checker.begin_sweep(&heap(&UNLINKED));
    witness.checker.end_collection();
    assert_eq!(witness.checker.violation, None);
}

#[test]
fn a_letter_must_come_once_unchanged_and_in_order() {
    let (twice_or_changed, overtook) = (
        "came twice or was changed on its way",
        "overtook an earlier one",
    );
    let both_queued = [(Posted, 7), (Posted, 8), (Queued(0), 7), (Queued(0), 8)];
    for (before, last, problem) in [
        (
            &[(Posted, 7), (Queued(0), 7)][..],
            (Queued(0), 7),
            twice_or_changed,
        ),
        (&[(Posted, 7)], (Queued(0), 8), twice_or_changed),
        (&[(Posted, 7), (Queued(0), 7)], (Taken, 8), twice_or_changed),
        (&both_queued[..2], (Queued(0), 8), overtook),
        (&both_queued, (Taken, 8), overtook),
        (&[(Posted, 7)], (Acknowledged, 7), "was never queued"),
    ] {
        let witness = Witness::of_letters(&[before, &[last]].concat());
        assert_eq!(
            witness.verdict()[..3],
            [
                &format!("object 0.0a sent 0.1a a letter that {problem}"),
                "  cycle 1: node 0 creates 0.0a",
                "  cycle 3: node 0 posts a call from 0.0a to 0.1a",
            ]
        );
    }
}

#[test]
fn a_letter_that_has_not_been_taken_at_the_end_is_lost() {
    let mut witness = Witness::of_letters(&[(Posted, 7), (Queued(0), 7), (Acknowledged, 7)]);
    witness.checker.end_run(&heap(&LINKED));
    assert_eq!(
        witness.verdict(),
        [
            "object 0.0a sent 0.1a a letter that was lost",
            "  cycle 1: node 0 creates 0.0a",
            "  cycle 3: node 0 posts a call from 0.0a to 0.1a",
            "  cycle 5: node 0 hears of the arrival of a call from 0.0a to 0.1a",
        ]
    );
}

#[test]
fn an_object_that_leaves_and_never_arrives_has_vanished() {
    let mut witness = Witness::of_two_objects();
    witness.saw(Event::Leaving(B, 1));
    witness.checker.begin_collection(&heap(&UNLINKED[..1]));
    assert_eq!(
        witness.verdict(),
        [
            "object 0.1a should exist, but no node has it",
            "  cycle 2: node 0 creates 0.1a",
            "  cycle 3: node 0 offers 0.1a to node 1",
        ]
    );
}

#[test]
fn a_live_object_must_not_refer_to_one_that_never_was() {
    let mut witness = Witness::of_two_objects();
    let stranger = [Id::first(3, 4).0];
    (witness.checker).begin_collection(&heap(&[(A, Executable, &stranger), (B, Idle, &[])]));
    assert_eq!(
        witness.verdict(),
        ["object 3.4a should exist, but no node has it"]
    );
}

#[test]
fn an_object_has_one_life() {
    for (event, expected) in [
        (Event::Created(A), "object 0.0a was created twice"),
        (Event::Dangling(A), "object 0.0a is not known at its home"),
        (Event::Freed(B), "object 0.1a was freed twice"),
        (
            Event::Arrived(B),
            "object 0.1a arrived after it had been freed",
        ),
    ] {
        let mut witness = Witness::of_two_objects();
        witness.checker.begin_sweep(&heap(&UNLINKED));
        witness.saw(Event::Freed(B));
        witness.saw(event);
        assert_eq!(witness.verdict()[0], expected);
    }
}

#[test]
fn a_long_history_is_cut_to_its_latest_entries() {
    let mut witness = Witness::of_two_objects();
    (0..100).for_each(|_| witness.saw(Event::Scanned(B)));
    witness.saw(Event::Dangling(B));
    let verdict = witness.verdict();
    assert_eq!(verdict.len(), 1 + 8);
    assert!(verdict[8].starts_with("  cycle 102:"), "{verdict:?}");
}

#[test]
fn a_freed_object_must_leave_its_heap_or_its_disk() {
    let on_disk = Contents {
        heap: &UNLINKED[..1],
        disk: &[(B, &[])],
    };
    for (after, place) in [(heap(&UNLINKED), "in the heap"), (on_disk, "on the disk")] {
        let mut witness = Witness::of_two_objects();
        witness.checker.begin_sweep(&heap(&UNLINKED));
        witness.saw(Event::Freed(B));
        witness.checker.end_run(&after);
        assert_eq!(
            witness.verdict(),
            [format!(
                "object 0.1a was freed, but is still {place} of node 0"
            )]
        );
    }
}

#[test]
fn a_stored_object_must_be_on_its_disk_unchanged_and_nowhere_else() {
    let intact: &[(Id, &[u32])] = &[(B, &[A.0])];
    let changed: &[(Id, &[u32])] = &[(B, &[0])];
    for (heap, disk, problem) in [
        (&LINKED[..1], intact, None),
        (
            &LINKED[..1],
            changed,
            Some("is not as it was stored, on the disk of node 0"),
        ),
        (&LINKED[..1], &[], Some("should exist, but no node has it")),
        (
            &LINKED,
            intact,
            Some("was stored, but is still in the heap of node 0"),
        ),
    ] {
        let mut witness = Witness::of_two_objects();
        witness.record(Record::Stored(B, 1, vec![A.0]));
        witness.checker.begin_collection(&Contents { heap, disk });
        let expected = problem.map(|problem| format!("object 0.1a {problem}"));
        assert_eq!(witness.verdict().first().copied(), expected.as_deref());
    }
}

/// `A` calls `B`, which is on the disk. `idle` objects are in the heap, and `stored` more on the disk.
fn standstill(limits: Limits, [idle, stored]: [usize; 2], is_retried: bool) -> Option<String> {
    let mut witness = Witness::of_letters(&[(Posted, 7)]);
    let mut others = (2..).map(|entry| Id::first(0, entry));
    let idle = others.by_ref().take(idle).map(|id| (id, Idle, &[][..]));
    let heap = Vec::from_iter([(A, Idle, &[B.0][..])].into_iter().chain(idle));
    let disk = [B].into_iter().chain(others.take(stored));
    let disk = Vec::from_iter(disk.map(|id| (id, &[0][..])));
    let ids = heap.iter().map(|it| it.0).chain(disk.iter().map(|it| it.0));
    ids.filter(|&id| id > B)
        .for_each(|id| witness.saw(Event::Created(id)));
    (disk.iter()).for_each(|&(id, body)| witness.record(Record::Stored(id, 1, body.to_vec())));
    if is_retried {
        witness.saw(Event::Refused(A));
    }
    let contents = Contents {
        heap: &heap,
        disk: &disk,
    };
    witness.checker.end_in_standstill(&contents, &limits);
    witness.verdict().first().map(|line| line.to_string())
}

#[test]
fn a_standstill_passes_only_if_no_room_can_be_made_and_no_letter_is_lost() {
    let slots = |objects| Limits { objects, ..LIMITS };
    let one_word = Limits {
        heap_words: 1,
        ..LIMITS
    };
    for (limits, others, is_retried, problem) in [
        (slots(1), [0, 0], true, None),
        (one_word, [0, 0], true, None),
        (slots(2), [1, 7], true, None),
        (
            slots(2),
            [1, 6],
            true,
            Some("though an idle object could go to the disk"),
        ),
        (
            slots(2),
            [0, 7],
            true,
            Some("though the heap has room for its target"),
        ),
        (slots(1), [0, 0], false, Some("a letter that was lost")),
    ] {
        match (standstill(limits, others, is_retried), problem) {
            (Some(found), Some(problem)) => assert!(found.ends_with(problem), "{found}"),
            (found, problem) => assert_eq!(found.as_deref(), problem),
        }
    }
}

#[test]
fn a_letter_for_an_object_in_a_heap_explains_no_standstill() {
    let mut witness = Witness::of_letters(&[(Posted, 7)]);
    witness.saw(Event::Refused(A));
    witness.checker.end_in_standstill(&heap(&LINKED), &LIMITS);
    assert!(witness.verdict()[0].ends_with("though its target is on no disk"));
}
