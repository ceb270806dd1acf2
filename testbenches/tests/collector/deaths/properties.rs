//! Random machines in random weather, whose processors die at random moments.

use crate::cases::{Case, mortal_case};
use crate::storm::Tally;
use ocube_runtime::Safeguard;
use ocube_testbenches::{seeded, short_or_long};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{TestCaseError, TestRunner};
use std::cell::RefCell;

/// The cases within which a missing safeguard must show.
const SEARCH: u32 = 20_000;

/// The checker lets garbage outlive only the first sweep that begins after a recovery.
#[test]
fn random_deaths_free_nothing_live_and_the_second_sweep_leaves_no_old_garbage() {
    let mut runner = TestRunner::new(seeded(600));
    let tally = RefCell::new(Tally::default());
    let result = runner.run(&mortal_case(), |case| {
        (case.run(None, &mut tally.borrow_mut()))
            .map_err(|failure| TestCaseError::fail(format!("{failure:?}")))
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));

    let tally = tally.into_inner();
    println!("{tally:?}");
    assert!(7 * tally.deaths >= 10 * u64::from(runner.config().cases));
    let met = [
        tally.deaths_in_recovery,
        tally.given_up,
        tally.dropped,
        tally.unanswered,
        tally.marked_lost,
        tally.revived,
        tally.reclaimed,
    ];
    assert!(
        met.iter().all(|&count| 100 * count > tally.deaths),
        "{met:?}"
    );
}

#[test]
fn random_deaths_show_a_missing_safeguard() {
    let all = [
        (Safeguard::SpareSweep, "was freed alive"),
        (Safeguard::GiveUpSent, "though it had arrived elsewhere"),
        (Safeguard::AwaitReceipt, "a letter that came twice"),
    ];
    for &(omitted, finding) in &all[..short_or_long(2, 3)] {
        let mut runner = TestRunner::new(seeded(SEARCH));
        let mut cases = (0..SEARCH).map(|_| mortal_case().new_tree(&mut runner).unwrap().current());
        let shows = |case: Case| {
            let failure = case.run(Some(omitted), &mut Tally::default()).err();
            failure.is_some_and(|it| format!("{it:?}").contains(finding))
        };
        let place = cases.position(shows);
        println!("{omitted:?} shows in case {place:?}");
        assert!(place.is_some(), "{omitted:?}");
    }
}
