//! Memory is sequentially consistent: each test shows the outcomes that an interleaving can give.

use super::lines_of;
use ocube_testbenches::short_or_long;

/// The default, and one so small that the variables evict each other.
const CACHES: [&str; 2] = ["", "; node.cache_columns=2; node.cache_ways=1"];

/// The outcomes that never came.
fn missing(test: &str, cores: u32, trials: u32, cache: &str) -> Vec<String> {
    let keys = format!("node.cores={cores}; traffic.arguments={test} {trials}{cache}");
    let lines = lines_of(include_str!("litmus.c"), &keys);
    println!("{test}{cache}: {}", lines.join(", "));
    let counts = lines.iter().map(|it| it.split_once(' ').unwrap());
    let counts =
        Vec::from_iter(counts.map(|(outcome, count)| (outcome, count.parse::<u32>().unwrap())));
    assert_eq!(counts.iter().map(|it| it.1).sum::<u32>(), trials);
    let unseen = counts.iter().filter(|it| it.1 == 0);
    unseen.map(|it| it.0.into()).collect()
}

fn shows_all_but(test: &str, forbidden: &str) {
    for cache in CACHES {
        assert_eq!(
            missing(test, 2, short_or_long(200, 2000), cache),
            [forbidden]
        );
    }
}

#[test]
fn store_buffering_never_loads_two_old_values() {
    shows_all_but("SB", "00");
}

#[test]
fn message_passing_never_shows_the_flag_without_the_data() {
    shows_all_but("MP", "10");
}

#[test]
fn load_buffering_never_loads_two_later_stores() {
    shows_all_but("LB", "11");
}

#[test]
fn two_readers_never_see_independent_writes_in_opposite_orders() {
    for cache in CACHES {
        let unseen = missing("IRIW", 4, short_or_long(400, 2000), cache);
        let is_seen = |outcome| !unseen.iter().any(|it| it == outcome);
        assert!(!is_seen("1010"));
        // Each reader has seen its half of it, so the writes did fall between the reads.
        assert!(["1000", "1001", "1011"].into_iter().any(is_seen));
        assert!(["0010", "0110", "1110"].into_iter().any(is_seen));
    }
}
