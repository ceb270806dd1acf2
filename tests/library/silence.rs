//! The library prints nothing, even where the command would warn or fail.

use std::process::Command;

/// Other tests of this program, which meet errors, warnings, a deadlock and a sweep.
const NOISY: [&str; 4] = [
    "loading::an_error_is_a_value_that_points_at_the_text",
    "loading::a_key_without_effect_gives_a_warning",
    "running::a_deadlock_is_a_verdict_an_outcome_and_a_warning",
    "running::a_sweep_gives_each_point_s_figures_and_repeats_no_run",
];

#[test]
fn only_the_test_harness_is_heard() {
    let mut tests = Command::new(std::env::current_exe().unwrap());
    tests.args(["--exact", "--nocapture", "--format=terse", "--color=never"]);
    let output = tests.args(NOISY).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let stdout = String::from_utf8_lossy(&output.stdout);
    let harness = "\nrunning 4 tests\n....\ntest result: ok. 4 passed;";
    assert!(stdout.starts_with(harness), "{stdout}");
}
