//! A death does not make the checker blind.

use crate::machine::Outcome;
use crate::stage::Stage;
use ocube_runtime::{Activity, Event, Id, Recovery};
use ocube_sim::Record;

/// Node 1 has died with an object, and node 0 has some garbage.
fn after_a_death() -> (Stage, Id, Id) {
    let mut stage = Stage::mortal(2, None);
    let (garbage, lost) = (stage.idle(0, &[]), stage.idle(1, &[]));
    stage.kill(1);
    stage.recover().unwrap();
    (stage, garbage, lost)
}

#[track_caller]
fn assert_finds(outcome: Outcome, finding: &str) {
    let report = format!("{:?}", outcome.unwrap_err());
    assert!(report.contains(finding), "{report}");
}

#[test]
fn garbage_may_outlive_the_first_sweep_after_a_recovery_but_not_the_second() {
    let (mut stage, ..) = after_a_death();
    stage.collect().unwrap();
    stage.machine.runtimes[0].platform.recovery = Some(Recovery::Died(1));
    assert_finds(
        stage.collect(),
        "0.0a was garbage when the collection began",
    );
}

#[test]
fn the_living_must_not_be_taken_for_lost_and_the_lost_must_not_come_back() {
    let (_, living, lost) = after_a_death();
    let unanswered = Event::Unanswered {
        caller: living,
        callee: living,
    };
    for (event, finding) in [
        (Event::MarkedLost(living), "was taken for lost"),
        (Event::Reclaimed(living), "was taken for lost"),
        (unanswered, "was taken for lost"),
        (Event::GaveUp(living, 0), "though node 0 is alive"),
        (Event::Created(lost), "was created twice"),
        (Event::Arrived(lost), "arrived after it had been freed"),
    ] {
        let (mut stage, ..) = after_a_death();
        stage.machine.runtimes[0]
            .platform
            .records
            .push(Record::Event(event));
        assert_finds(stage.step(0), finding);
    }
}

#[test]
fn a_reference_may_lead_to_a_lost_object_but_not_to_one_that_never_was() {
    let (mut stage, _, lost) = after_a_death();
    stage.executable(0, &[lost]);
    stage.collect().unwrap();
    let stray = [Id::first(1, 5).0];
    (stage
        .machine
        .on(0, |runtime| runtime.create(&stray, 0, Activity::Executable)))
    .unwrap();
    assert_finds(stage.collect(), "1.5a should exist");
}
