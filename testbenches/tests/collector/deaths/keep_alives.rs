//! When a home takes back the entries of lost objects, and that it takes back no others.

use crate::script::Deed::{Ask, Serve};
use crate::stage::{LIMITS, SURVIVAL, Stage};
use ocube_runtime::Account::Program;
use ocube_runtime::Event::{Expired, Reclaimed, Revived};
use ocube_runtime::Stage::Dropped;
use ocube_runtime::{Activity, Node};
use rand::rngs::Xoshiro128PlusPlus;
use rand::{RngExt, SeedableRng};

const K: u64 = SURVIVAL.period as u64;

const IN_STEP: [(Node, u64); 2] = [(0, 0), (1, 0)];

/// The cycles of a step.
const TICK: u64 = K / 100;

/// Steps these nodes, each with how far its clock is ahead, until the goal is reached. Gives the time.
fn run_from(
    stage: &mut Stage,
    nodes: &[(Node, u64)],
    start: u64,
    goal: impl Fn(&Stage, u64) -> bool,
) -> u64 {
    for now in (start..start + 30 * K).step_by(TICK as usize) {
        if goal(stage, now) {
            return now;
        }
        for &(node, lead) in nodes {
            stage.machine.runtimes[usize::from(node)].platform.now = now + lead;
            stage.machine.manage(node).unwrap();
            stage.step(node).unwrap();
        }
    }
    panic!("the goal was not reached");
}

#[test]
fn entries_expire_within_twelve_periods_of_a_death_and_after_six_and_a_half_on_average() {
    assert_eq!(
        [SURVIVAL.lifetime, SURVIVAL.scan].map(u64::from),
        [2 * K, 10 * K]
    );
    let mut random = Xoshiro128PlusPlus::seed_from_u64(1);
    let mut delays = Vec::new();
    for _ in 0..1000 {
        let mut stage = Stage::mortal(2, None);
        let b = stage.idle(0, &[]);
        stage.relocate(b, 1);
        let due = K + random.random_range(0..10 * K);
        // As in MOS's model, the two nodes' timers have nothing to do with each other.
        let lead = random.random_range(0..K);
        let died = run_from(&mut stage, &[(0, 0), (1, lead)], 0, |_, now| now >= due);
        assert!(stage.place_of(b) == Some(1) && !stage.saw(0, Expired(b)));
        stage.kill(1);
        stage.machine.manager.hear_silence(1);
        let expired = run_from(&mut stage, &[(0, 0)], died, |stage, _| {
            stage.saw(0, Expired(b))
        });
        assert!(stage.saw(0, Reclaimed(b)));
        delays.push((expired - died) as f64 / K as f64);
    }
    delays.sort_by(f64::total_cmp);
    let (least, most) = (delays[0], delays[delays.len() - 1]);
    let mean = delays.iter().sum::<f64>() / delays.len() as f64;
    println!("from {least} K to {most} K, and {mean} K on average");
    assert!(least >= 1.0 && most <= 12.0, "{least} to {most}");
    assert!((mean / 6.5 - 1.0).abs() <= 0.1, "{mean}");
}

/// No mark for `b` ever reaches its home, since it is a root.
#[test]
fn a_tombstone_outlasts_collections_while_keep_alives_are_late_and_is_then_revived() {
    let mut stage = Stage::mortal(2, None);
    let b = stage.executable(0, &[]);
    stage.relocate(b, 1);
    let now = run_from(&mut stage, &IN_STEP, 0, |_, now| now >= K);

    stage.hold(|parcel| parcel.is_request(Program, 1, 0));
    let now = run_from(&mut stage, &IN_STEP, now, |stage, _| {
        stage.saw(0, Expired(b))
    });
    (0..3).for_each(|_| stage.collect().unwrap());
    let now = run_from(&mut stage, &IN_STEP, now + K, |_, it| it >= now + 12 * K);
    assert!(!stage.saw(0, Reclaimed(b)) && !stage.saw(0, Revived(b)));
    stage.release();
    run_from(&mut stage, &IN_STEP, now, |stage, _| {
        stage.saw(0, Revived(b))
    });
    stage.finish().unwrap();
}

/// The server keeps the caller's name in its queue, where no mark finds it.
#[test]
fn a_lost_name_is_never_issued_again_though_its_entry_is() {
    let mut stage = Stage::mortal(2, None);
    let server = stage.executable(0, &[]);
    let caller = stage.executable(0, &[server]);
    stage.relocate(caller, 1);
    stage.run(&[0, 1]).unwrap();
    stage.perform(caller, [Ask(server)]).unwrap();
    stage.run(&[0, 1]).unwrap();
    stage.kill(1);
    stage.recover().unwrap();
    stage
        .run_until(&[0], |stage| stage.saw(0, Reclaimed(caller)))
        .unwrap();

    let mut reuses = 0;
    while reuses < 20 {
        let id = stage
            .machine
            .on(0, |runtime| runtime.create(&[], 0, Activity::Idle));
        match id {
            Ok(id) => reuses += usize::from(id.entry() == caller.entry()),
            Err(_) => stage.collect().unwrap(),
        }
        assert_ne!(id, Ok(caller));
        assert!(stage.machine.controller.collections < 20 * LIMITS.names() as u64);
    }
    stage.perform(server, [Serve]).unwrap();
    stage.run(&[0]).unwrap();
    assert!(stage.saw_letter(caller, Dropped));
    stage.finish().unwrap();
}
