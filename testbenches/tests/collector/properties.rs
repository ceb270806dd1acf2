//! Safety and liveness of random machines in random weather.

use crate::cases::{COLLECTIONS, Load, case};
use crate::machine::Failure;
use crate::storm::Tally;
use ocube_runtime::Safeguard;
use ocube_testbenches::seeded;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{TestCaseError, TestRunner};
use std::cell::RefCell;

/// The cases within which a missing safeguard must show.
const SEARCH: u32 = 2000;

#[test]
fn random_machines_free_all_garbage_and_nothing_else_and_deliver_every_letter() {
    let mut runner = TestRunner::new(seeded(400));
    let tallies = RefCell::new([Tally::default(); 2]);
    let result = runner.run(&case(), |case| {
        let kind = usize::from(matches!(case.load, Load::Adversary(_)));
        (case.run(None, &mut tallies.borrow_mut()[kind]))
            .map_err(|failure| TestCaseError::fail(format!("{failure:?}")))
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));

    let [stochastic, adversary] = tallies.into_inner();
    let collections = stochastic.collections + adversary.collections;
    println!("{collections} collections\nstochastic: {stochastic:?}\nadversary: {adversary:?}");
    let least = match std::env::var("LEAST_COLLECTIONS") {
        Ok(least) => least.parse().unwrap(),
        Err(_) => COLLECTIONS * u64::from(runner.config().cases),
    };
    assert!(collections >= least, "{least} collections were asked for");
    for tally in [stochastic, adversary] {
        let common = [tally.freed, tally.moves, tally.calls, tally.replies];
        assert!(common.iter().all(|&count| 2 * count > tally.collections));
        let rare = [
            tally.refused_moves,
            tally.held,
            tally.whitened,
            tally.early_flips,
            tally.stored,
            tally.fetched,
            tally.searches,
            tally.rounds,
        ];
        assert!(rare.iter().all(|&count| 50 * count > tally.collections));
        assert!(10 * COLLECTIONS * tally.standstills < tally.collections);
    }
}

#[test]
fn random_machines_show_each_planted_fault() {
    for (fault, finding) in [
        (
            Safeguard::RemoveFreed,
            "was freed, but is still in the heap",
        ),
        (
            Safeguard::RemoveFreed,
            "was freed, but is still on the disk",
        ),
        (Safeguard::WriteOwnBlocks, "is not as it was stored"),
        (Safeguard::RetryLetters, "a letter that was lost"),
    ] {
        let is_found = |failure: Failure| format!("{failure:?}").contains(finding);
        assert!(failures(fault).any(is_found), "{finding}");
    }
}

fn failures(omitted: Safeguard) -> impl Iterator<Item = Failure> {
    let mut runner = TestRunner::new(seeded(SEARCH));
    let cases = (0..SEARCH).map(move |_| case().new_tree(&mut runner).unwrap().current());
    cases.filter_map(move |case| case.run(Some(omitted), &mut Tally::default()).err())
}

/// Shows that the weather is bad enough, and that a runtime that breaks a rule does not panic
/// before the checker has spoken.
#[test]
fn random_machines_go_wrong_without_any_one_safeguard() {
    for (name, safeguard) in Safeguard::NAMED {
        assert!(failures(safeguard).next().is_some(), "{name}");
    }
}
