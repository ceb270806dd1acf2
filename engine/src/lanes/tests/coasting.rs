//! Coasting ends in the state that as many edges would, on random netlists full of counters.

use super::netlists;
use super::plain::Plain;
use super::{Engines, Few, InstructionSet, Many, compare_rams, compare_signals, disturb, parts};
use fastrand::Rng;

#[test]
fn coasting_agrees_with_a_plain_interpreter_on_random_counters() {
    // Few netlists ever coast, so a short run would try too little.
    let asked = std::env::var("PROPTEST_CASES").map_or(0, |cases| cases.parse().unwrap());
    let cases = u64::max(asked, 2000);
    let (mut coasts, mut cut_short) = (0, 0);
    for seed in 0..cases {
        let random = &mut Rng::with_seed(seed);
        let kinds = netlists::counters(random);
        let (parts, set) = (parts(&kinds), InstructionSet::offered()[0]);
        let mut engines: Engines = vec![match random.bool() {
            true => ("words".into(), Box::new(Few::new(&parts, set))),
            false => ("bits".into(), Box::new(Many::new(&parts, set))),
        }];
        let mut plain = Plain::new(&kinds);
        for round in 0..150 {
            if round % 50 == 0 {
                disturb(random, &kinds, &mut plain, &mut engines);
            }
            let ((name, lanes), most) = (&mut engines[0], random.u64(1..70));
            let (was_still, edges) = (lanes.is_quiescent() == Some(true), lanes.coast(most));
            assert!(edges <= most);
            if edges == 0 {
                lanes.clock().unwrap();
            }
            let before = plain.clone();
            for _ in 0..edges.max(1) {
                plain.edge(&kinds, false);
                assert!(
                    edges == 0 || plain.has_the_outputs_of(&before),
                    "seed {seed}"
                );
            }
            compare_signals(
                &kinds,
                &plain,
                &**lanes,
                &format!("{name}, seed {seed}, round {round}"),
            );
            let has_counted = !was_still && edges > 1 && plain != before;
            coasts += u64::from(has_counted);
            cut_short += u64::from(has_counted && edges < most);
        }
        compare_rams(&plain, &*engines[0].1, &format!("seed {seed}"));
    }
    println!("{coasts} coasts, of which {cut_short} were cut short");
    assert!(
        cut_short >= cases / 10 && coasts > cut_short,
        "too little was tried"
    );
}
