//! What can go wrong around a death, each played by hand.

use crate::scenario::Scenario;
use crate::script::Deed::{Ask, Become, Forget, Move, Send};
use crate::stage::Stage;
use ocube_runtime::Account::{Collector, Program};
use ocube_runtime::Event::{Arrived, Freed, GaveUp, MarkedLost, Scanned, Stayed};
use ocube_runtime::Stage::{Acknowledged, Queued};
use ocube_runtime::{Activity, Loss, Safeguard};

#[test]
fn every_safeguard_has_a_scenario_that_fails_without_it() {
    let scenarios = [
        LETTER_THAT_LEFT_WITH_ITS_TARGET,
        OBJECT_PASSED_ON,
        MARK_THAT_DIED_UNSENT,
    ];
    for ((_, safeguard), scenario) in Safeguard::AFTER_DEATH.into_iter().zip(scenarios) {
        assert_eq!(scenario.needs[0].0, safeguard);
        scenario.check();
    }
}

/// `a` is black, and has given away the only reference to `b`.
const MARK_THAT_DIED_UNSENT: Scenario = Scenario {
    play: |omitted| {
        let mut stage = Stage::mortal(3, omitted);
        let b = stage.idle(1, &[]);
        let holder = stage.executable(0, &[]);
        let a = stage.executable(2, &[holder, b]);

        stage.hold(|parcel| parcel.is_request(Collector, 2, 1));
        stage.command(0)?;
        stage.command(2)?;
        assert!(stage.saw(0, Scanned(holder)) && stage.saw(2, Scanned(a)) && stage.held() > 0);
        stage.perform(a, [Send(holder, vec![b])])?;
        stage.run(&[0, 2])?;
        stage.kill(2);
        stage.recover()?;
        stage.finish()
    },
    needs: &[(
        Safeguard::SpareSweep,
        "object 1.0a was freed alive: it is named in a letter on its way",
    )],
};

/// Node 2 takes `b` and passes it on, but dies with its answer to node 0.
const OBJECT_PASSED_ON: Scenario = Scenario {
    play: |omitted| {
        let mut stage = Stage::mortal(3, omitted);
        let b = stage.executable(0, &[]);

        stage.hold(|parcel| parcel.is_answer(2, 0));
        stage.perform(b, [Move(2)])?;
        stage.run(&[0, 2])?;
        stage.machine.on(2, |runtime| runtime.relocate(b, 1));
        stage.run(&[0, 1, 2])?;
        assert!(stage.saw(1, Arrived(b)) && stage.held() > 0);
        stage.kill(2);
        stage.recover()?;
        assert!(stage.saw(0, GaveUp(b, 2)) && stage.place_of(b) == Some(1));
        stage.finish()
    },
    needs: &[(
        Safeguard::GiveUpSent,
        "object 0.0a has stayed on node 0, though it had arrived elsewhere",
    )],
};

/// Node 2 queues a call for `b`, and dies with its answer.
const LETTER_THAT_LEFT_WITH_ITS_TARGET: Scenario = Scenario {
    play: |omitted| {
        let mut stage = Stage::mortal(3, omitted);
        let b = stage.executable(2, &[]);
        let a = stage.executable(0, &[b]);

        stage.hold(|parcel| parcel.is_answer(2, 0));
        stage.perform(a, [Send(b, vec![])])?;
        stage.run(&[0, 2])?;
        assert!(stage.saw_letter(b, Queued(0)) && !stage.saw_letter(b, Acknowledged));
        stage.relocate(b, 1);
        stage.run(&[1, 2])?;
        assert_eq!(stage.saw(1, Arrived(b)), omitted.is_some());
        stage.kill(2);
        stage.recover()?;
        stage.finish()
    },
    needs: &[(
        Safeguard::AwaitReceipt,
        "object 0.0a sent 2.0a a letter that came twice or was changed on its way",
    )],
};

#[test]
fn the_tree_waits_for_the_manager_and_then_the_second_sweep_frees_what_only_the_dead_held() {
    let mut stage = Stage::mortal(3, None);
    let b = stage.idle(1, &[]);
    let lost = stage.executable(2, &[b]);
    stage.executable(0, &[lost]);

    stage.kill(2);
    assert!(!stage.try_to_collect().unwrap());
    stage.recover().unwrap();
    stage.collect().unwrap();
    assert!(stage.saw(0, MarkedLost(lost)) && !stage.saw(1, Freed(b)));
    stage.collect().unwrap();
    assert!(stage.saw(1, Freed(b)));
    stage.finish().unwrap();
}

#[test]
fn an_object_that_was_only_offered_to_the_dead_stays() {
    let mut stage = Stage::mortal(2, None);
    let other = stage.idle(0, &[]);
    let b = stage.executable(0, &[other]);

    stage.kill(1);
    stage.perform(b, [Move(1)]).unwrap();
    stage.run(&[0]).unwrap();
    stage.recover().unwrap();
    assert!(stage.saw(0, Stayed(b)));
    stage.finish().unwrap();
}

#[test]
fn other_homes_lead_marks_and_calls_to_an_object_whose_homes_die_one_by_one() {
    let mut stage = Stage::mortal(6, None);
    let b = stage.idle(5, &[]);
    let a = stage.executable(0, &[b]);

    stage.relocate(b, 1);
    stage.run(&[1, 5]).unwrap();
    for (home, place) in [(5, 0), (4, 1), (3, 0), (2, 1)] {
        stage.kill(home);
        stage.recover().unwrap();
        stage.collect().unwrap();
        stage.relocate(b, place);
        stage.collect().unwrap();
        stage.run(&[0, 1, 2, 3, 4]).unwrap();
        assert_eq!(stage.place_of(b), Some(place));
    }
    stage.perform(a, [Send(b, vec![]), Forget(b)]).unwrap();
    stage.run(&[0, 1]).unwrap();
    assert!(stage.saw_letter(b, Acknowledged) && stage.script.losses.is_empty());
    stage.finish().unwrap();
}

#[test]
fn callers_hear_that_their_callee_is_lost_whether_or_not_it_had_their_calls() {
    let mut stage = Stage::mortal(3, None);
    let target = stage.executable(2, &[]);
    let [early, late] = [0, 1].map(|node| stage.executable(node, &[target]));

    stage.hold(|parcel| parcel.is_request(Program, 1, 2));
    for caller in [early, late] {
        (stage.perform(caller, [Ask(target), Become(Activity::Idle)])).unwrap();
    }
    stage.run(&[0, 1, 2]).unwrap();
    stage.kill(2);
    stage.release();
    stage.recover().unwrap();
    stage.run(&[0, 1]).unwrap();
    stage.script.losses.sort_by_key(|loss| loss.0);
    let loss = |was_acknowledged| Loss {
        target,
        was_acknowledged,
    };
    assert_eq!(
        stage.script.losses,
        [(early, loss(true)), (late, loss(false))]
    );
    stage.finish().unwrap();
}
