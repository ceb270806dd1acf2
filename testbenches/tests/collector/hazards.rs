//! The nine ways in which the thesis's collector goes wrong once packets take time.
//!
//! Objects are named by home, entry and generation: `1.0a` is the first that node 1 creates.

use crate::scenario::Scenario;
use crate::script::Deed::{Become, Forget, Move, Send, Wrap};
use crate::stage::{COLLECTOR_FIRST, LIMITS, Stage};
use ocube_runtime::Account::{Collector, Program};
use ocube_runtime::Event::{
    Answered, Arrived, Created, Freed, Leaving, MarkSent, Marking, Scanned,
};
use ocube_runtime::Stage::{Acknowledged, Queued};
use ocube_runtime::{Activity, Chance, Event, Id, Safeguard, Schedule};

pub const ALL: [Scenario; 9] = [
    MARK_IN_FLIGHT,
    MESSAGE_IN_FLIGHT,
    OBJECT_IN_FLIGHT,
    SKEW,
    STALE_MARK_BIT,
    MIGRATING_GARBAGE,
    LATE_MARK,
    NEW_OBJECT,
    INVERTED_SENSE,
];

const POLLED: Event = Marking { prompted_by: None };

/// No node has anything to scan, but the only mark for `b` is still in the network.
const MARK_IN_FLIGHT: Scenario = Scenario {
    play: |omitted| {
        let mut stage = Stage::new(2, omitted);
        let b = stage.idle(1, &[]);
        stage.executable(0, &[b]);

        stage.hold(|parcel| parcel.is_request(Collector, 0, 1));
        stage.command(0)?;
        assert!(stage.saw(0, MarkSent(b, 1)) && stage.held() == 1);

        assert!(!stage.try_to_collect()?, "it must wait for the mark");
        stage.finish()
    },
    needs: &[(
        Safeguard::CountMarks,
        "object 1.0a was freed alive: 0.0a is executable, and leads to it by 0.0a -> 1.0a",
    )],
};

#[test]
fn mark_in_flight() {
    MARK_IN_FLIGHT.check();
}

/// Nothing is executable, and only a letter in the network leads to `b`. The sender's copy gets
/// `b` marked, but the letter turns it white again, which must not happen after the last poll.
const MESSAGE_IN_FLIGHT: Scenario = Scenario {
    play: |omitted| {
        let mut stage = Stage::new(2, omitted);
        let b = stage.idle(1, &[]);
        let a = stage.executable(0, &[b]);

        stage.hold(|parcel| parcel.is_request(Program, 0, 1));
        stage.perform(a, [Send(b, vec![]), Forget(b), Become(Activity::Idle)])?;
        stage.run(&[0])?;
        let is_marked = stage.try_to_mark()?;
        assert!(stage.saw(1, Scanned(b)) && stage.held() == 1);
        assert_eq!(is_marked, omitted.is_some(), "it must wait for the letter");

        stage.release();
        stage.run_until(&[1], |stage| stage.saw_letter(b, Queued(0)))?;
        stage.finish()
    },
    needs: &[(
        Safeguard::CountMessages,
        "object 1.0a was freed alive: it is executable",
    )],
};

#[test]
fn message_in_flight() {
    MESSAGE_IN_FLIGHT.check();
}

/// `a` is between nodes when both look for their roots, and arrives unscanned.
const OBJECT_IN_FLIGHT: Scenario = Scenario {
    play: |omitted| {
        let mut stage = Stage::new(2, omitted);
        let b = stage.idle(0, &[]);
        let a = stage.executable(0, &[b]);

        stage.hold(|parcel| parcel.is_request(Program, 0, 1));
        stage.perform(a, [Move(1)])?;
        stage.run(&[0])?;
        stage.command(0)?;
        stage.command(1)?;
        assert!(stage.saw(0, Leaving(a, 1)) && stage.held() == 1);
        assert!(stage.saw(1, POLLED) && !stage.saw(0, Scanned(a)));

        assert!(!stage.try_to_collect()?, "it must wait for the object");
        stage.finish()
    },
    needs: &[
        (
            Safeguard::CountTransfers,
            "object 0.0a was freed alive: 0.1a is executable, and leads to it by 0.1a -> 0.0a",
        ),
        (
            Safeguard::KeepMark,
            "object 0.0a was freed alive: 0.1a is executable, and leads to it by 0.1a -> 0.0a",
        ),
    ],
};

#[test]
fn object_in_flight() {
    OBJECT_IN_FLIGHT.check();
}

/// The poll reaches the nodes at different times, and `a` is always on the other one.
const SKEW: Scenario = Scenario {
    play: |omitted| {
        let mut stage = Stage::new(2, omitted);
        let b = stage.idle(1, &[]);
        // Node 1 is its home, where it can turn round without waiting for an answer.
        let a = stage.executable(1, &[b]);
        stage.perform(a, [Move(0)])?;
        stage.run(&[0, 1])?;
        stage.machine.records.clear();

        stage.command(1)?;
        stage.perform(a, [Move(1)])?;
        stage.run_until(&[0, 1], |stage| stage.saw(1, Arrived(a)))?;
        stage.command(0)?;
        for node in [0, 1] {
            assert!(stage.saw(node, Answered { done: false }) && !stage.saw(node, Scanned(a)));
        }

        stage.hold(|parcel| parcel.is_request(Program, 1, 0));
        stage.relocate(a, 0);
        stage.run(&[1])?;
        assert!(stage.saw(1, Leaving(a, 0)) && stage.held() == 1);
        stage.collect()?;
        stage.finish()
    },
    needs: &[(
        Safeguard::OnlyBlackMove,
        "object 1.0a was freed alive: 1.1a is executable, and leads to it by 1.1a -> 1.0a",
    )],
};

#[test]
fn skew() {
    SKEW.check();
}

/// The only reference to `c` was marked in one collection, and reaches a black object in the next.
const STALE_MARK_BIT: Scenario = Scenario {
    play: |omitted| {
        let mut stage = Stage::new(2, omitted);
        let c = stage.idle(0, &[]);
        let b = stage.executable(1, &[]);
        let a = stage.executable(0, &[b, c]);
        stage.collect()?;
        assert!(stage.saw(0, Scanned(c)));
        stage.machine.records.clear();

        stage.hold(|parcel| parcel.is_request(Program, 0, 1));
        stage.perform(a, [Send(b, vec![c]), Forget(c)])?;
        stage.run(&[0])?;
        stage.command(1)?;
        assert!(stage.saw(1, Scanned(b)) && stage.held() == 1);

        // The sender's copy is gone before its node begins to mark.
        stage.hold(|parcel| parcel.is_request(Collector, 1, 0));
        stage.run(&[0, 1])?;
        assert!(stage.saw_letter(b, Acknowledged) && !stage.saw(0, Scanned(a)));
        stage.finish()
    },
    needs: &[(
        Safeguard::Rescan,
        "object 0.0a was freed alive: it is named in a letter on its way",
    )],
};

#[test]
fn stale_mark_bit() {
    STALE_MARK_BIT.check();
}

/// Two dead objects would be between nodes during the sweep. One sets out before the collection,
/// and the other is asked to during it.
const MIGRATING_GARBAGE: Scenario = Scenario {
    play: |omitted| {
        let mut stage = Stage::new(3, omitted);
        let (early, late) = (stage.idle(0, &[]), stage.idle(1, &[]));

        stage.hold(|parcel| parcel.is_request(Program, 0, 2) || parcel.is_request(Program, 1, 2));
        stage.relocate(early, 2);
        stage.run(&[0])?;
        stage.command(1)?;
        stage.relocate(late, 2);
        stage.run(&[1])?;
        assert!(stage.saw(0, Leaving(early, 2)) && stage.saw(1, POLLED) && stage.held() > 0);
        assert!(!stage.try_to_collect()?, "it must wait for the object");

        stage.hold(|parcel| parcel.is_request(Program, 1, 2));
        stage.collect()?;
        assert!(stage.saw(2, Freed(early)) && stage.saw(1, Freed(late)));
        stage.finish()
    },
    needs: &[
        (
            Safeguard::CountTransfers,
            "object 0.0a was garbage when the collection began, and has outlived it",
        ),
        (
            Safeguard::OnlyBlackMove,
            "object 1.0a was garbage when the collection began, and has outlived it",
        ),
    ],
};

#[test]
fn migrating_garbage() {
    MIGRATING_GARBAGE.check();
}

/// A ring of two dies while one of its marks is in the network. If that mark could reach the next
/// collection it would go round the ring again, and so on for ever.
const LATE_MARK: Scenario = Scenario {
    play: |omitted| {
        let mut stage = Stage::new(2, omitted);
        let x = stage.idle(0, &[Id::first(1, 0)]);
        let y = stage.idle(1, &[x]);
        let root = stage.executable(0, &[x]);

        stage.hold(|parcel| parcel.is_request(Collector, 1, 0));
        stage.command(0)?;
        stage.command(1)?;
        stage.perform(root, [Forget(x)])?;
        assert!(stage.saw(1, MarkSent(x, 0)) && stage.held() == 1);
        let has_ended = stage.try_to_collect()?;
        assert_eq!(has_ended, omitted.is_some(), "it must wait for the mark");

        stage.command(0)?;
        stage.release();
        stage.collect()?;
        stage.collect()?;
        assert!(stage.saw(0, Freed(x)) && stage.saw(1, Freed(y)));
        stage.finish()
    },
    needs: &[(
        Safeguard::CountMarks,
        "object 0.0a was garbage when the collection began, and has outlived it",
    )],
};

#[test]
fn late_mark() {
    LATE_MARK.check();
}

/// `a` would hand its only reference to `b` to a new object, which is black and is never scanned.
const NEW_OBJECT: Scenario = Scenario {
    play: |omitted| {
        let objects_first = Schedule {
            collector: Chance::new(0.0),
            ..COLLECTOR_FIRST
        };
        let mut stage = Stage::with(1, LIMITS, objects_first, omitted);
        let b = stage.idle(0, &[]);
        let a = stage.executable(0, &[b]);
        let c = Id::first(0, 2);

        // A held object is a root that leaves the processor to the collector.
        (stage.script).tell(a, [Wrap(vec![b]), Become(Activity::Held)]);
        stage.script.tell(c, [Become(Activity::Idle)]);
        stage.command(0)?;
        assert!(stage.saw(0, POLLED) && stage.when(0, POLLED) < stage.when(0, Created(c)));
        let ran_white = stage.when(0, Created(c)) < stage.when(0, Scanned(a));
        assert_eq!(ran_white, omitted.is_some(), "it must wait for its scan");
        assert!(!stage.saw(0, Scanned(c)));
        stage.finish()
    },
    needs: &[(
        Safeguard::OnlyBlackRun,
        "object 0.0a was freed alive: 0.1a is executable, and leads to it by 0.1a -> 0.2a -> 0.0a",
    )],
};

#[test]
fn new_object() {
    NEW_OBJECT.check();
}

/// `a` brings the next epoch's mark to a node that has not been polled, and is sent the only
/// reference to `c` there. The poll would then make it black without a scan.
const INVERTED_SENSE: Scenario = Scenario {
    play: |omitted| {
        let mut stage = Stage::new(2, omitted);
        let a = stage.executable(0, &[]);
        let c = stage.idle(1, &[]);
        let sender = stage.executable(1, &[a, c]);

        stage.command(0)?;
        stage.perform(a, [Move(1)])?;
        stage.run(&[0, 1])?;
        stage.perform(sender, [Send(a, vec![c]), Forget(c)])?;
        stage.run(&[1])?;
        assert!(stage.saw(0, Scanned(a)) && stage.saw(1, Arrived(a)));
        assert!(stage.saw_letter(a, Queued(1)) && !stage.machine.controller.has_shown(1));
        stage.finish()
    },
    needs: &[(
        Safeguard::EarlyFlip,
        "object 1.0a was freed alive: it is named in a letter on its way",
    )],
};

#[test]
fn inverted_sense() {
    INVERTED_SENSE.check();
}
