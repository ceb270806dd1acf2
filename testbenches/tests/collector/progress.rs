//! Full tables and slow packets delay the runtime, but never stop it or mislead it.

use crate::machine::Outcome;
use crate::script::Deed::{Ask, Become, Forget, Move, Send, Serve};
use crate::stage::{COLLECTOR_FIRST, LIMITS, Stage};
use ocube_runtime::Account::{Collector, Program};
use ocube_runtime::Event::{Arrived, Freed, MarkSent, Scanned, Stayed, Sweeping};
use ocube_runtime::Stage::{Acknowledged, Queued};
use ocube_runtime::{Activity, Id, Limits, Schedule};

#[test]
fn a_call_that_is_refused_again_and_again_does_not_keep_its_senders_reply_back() -> Outcome {
    let impatient = Schedule {
        backoff: 0,
        ..COLLECTOR_FIRST
    };
    let mut stage = Stage::with(1, LIMITS, impatient, None);
    let deaf = stage.executable(0, &[]);
    let server = stage.executable(0, &[deaf]);
    let caller = stage.executable(0, &[server]);

    stage.perform(caller, [Ask(server)])?;
    stage.perform(server, (0..=LIMITS.queue).map(|_| Send(deaf, vec![])))?;
    stage.perform(server, [Serve])?;
    stage.run(&[0])?;
    assert!(stage.saw_letter(caller, Queued(0)));
    stage.finish()
}

#[test]
fn an_object_with_more_remote_references_than_there_is_room_for_marks_is_scanned() -> Outcome {
    let roomy = Limits {
        objects: 200,
        creation: 200,
        ..LIMITS
    };
    let mut stage = Stage::with(2, roomy, COLLECTOR_FIRST, None);
    let leaves: Vec<_> = (0..200).map(|_| stage.idle(1, &[])).collect();
    let hub = stage.executable(0, &leaves);

    stage.hold(|parcel| parcel.is_request(Collector, 0, 1));
    stage.command(0)?;
    assert!(stage.saw(0, MarkSent(leaves[0], 1)) && !stage.saw(0, Scanned(hub)));

    stage.release();
    stage.collect()?;
    assert!(leaves.iter().all(|&leaf| stage.saw(1, Scanned(leaf))));
    stage.finish()
}

#[test]
fn a_sweep_with_more_foreign_garbage_than_there_is_room_for_releases_waits() -> Outcome {
    let roomy = Limits {
        objects: 100,
        creation: 100,
        ..LIMITS
    };
    let mut stage = Stage::with(2, roomy, COLLECTOR_FIRST, None);
    for _ in 0..100 {
        let emigrant = stage.idle(0, &[]);
        stage.relocate(emigrant, 1);
        stage.run(&[0, 1])?;
    }

    stage.hold(|parcel| parcel.is_request(Collector, 1, 0));
    assert!(!stage.try_to_collect()?);
    assert!((1..100).contains(&stage.machine.objects().count()));
    stage.finish()
}

/// Otherwise the news could be taken for that of a later object with the same name.
#[test]
fn an_object_is_not_freed_until_its_home_knows_of_its_last_move() -> Outcome {
    let mut stage = Stage::new(2, None);
    let emigrant = stage.idle(0, &[]);

    stage.hold(|parcel| parcel.is_request(Program, 1, 0));
    stage.relocate(emigrant, 1);
    stage.run(&[0, 1])?;
    assert!(!stage.try_to_collect()?);
    assert!(stage.saw(1, Arrived(emigrant)) && stage.saw(1, Sweeping));
    assert!(!stage.saw(1, Freed(emigrant)));
    stage.finish()
}

#[test]
fn an_object_that_is_turned_away_is_scanned_where_it_stayed() -> Outcome {
    let tiny = Limits {
        objects: 2,
        creation: 2,
        ..LIMITS
    };
    let mut stage = Stage::with(2, tiny, COLLECTOR_FIRST, None);
    let b = stage.idle(0, &[]);
    let a = stage.executable(0, &[b]);
    stage.executable(1, &[]);
    stage.executable(1, &[]);

    stage.perform(a, [Move(1)])?;
    stage.run(&[0])?;
    stage.command(0)?;
    assert!(!stage.saw(0, Scanned(a)));

    stage.collect()?;
    assert!(stage.saw(0, Stayed(a)) && stage.saw(0, Scanned(b)));
    stage.finish()
}

/// The scan has passed the outgoing letter when that is removed, which moves up the one behind it.
#[test]
fn a_scan_misses_nothing_when_a_letter_is_acknowledged_in_the_middle_of_it() -> Outcome {
    let long_letters = Limits {
        letter_words: 64,
        ..LIMITS
    };
    let mut stage = Stage::with(2, long_letters, COLLECTOR_FIRST, None);
    let (c, far) = (stage.idle(0, &[]), stage.executable(1, &[]));
    let a = stage.executable(0, &[far]);
    let giver = stage.executable(0, &[a, c]);

    stage.perform(a, [Send(far, vec![Id::NONE; 8])])?;
    stage.run(&[0])?;
    stage.run(&[1])?;
    stage.run(&[0])?;
    let mut gift = vec![Id::NONE; 20];
    gift[10] = c;
    stage.perform(giver, [Send(a, gift), Forget(c), Become(Activity::Idle)])?;
    stage.run(&[0])?;

    // The first step turns the epoch, and the second begins the scan.
    stage.machine.show(0)?;
    for _ in 0..2 {
        stage.step(0)?;
    }
    stage.run(&[1])?;
    stage.run_until(&[0], |stage| stage.saw_letter(far, Acknowledged))?;
    assert!(!stage.saw(0, Scanned(a)));
    stage.finish()
}
