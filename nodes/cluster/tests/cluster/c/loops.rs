//! `loops.h` on two levels.

use super::{lines_of, program};
use crate::support::{example, succeeds};
use ocube_testbenches::short_or_long;
use std::ops::Range;

const STATIC: usize = 0;
const CYCLIC: usize = 1;
const SELF: usize = 2;
const CHUNK: usize = 3;
const GUIDED: usize = 4;
const FACTORING: usize = 5;

/// For each schedule, the ranges in order, each with the core that ran it, counted over all nodes.
fn ranges(nodes: u32, cores: u32, count: u32) -> [Vec<(Range<u32>, u32)>; 6] {
    let keys = format!("network.nodes={nodes}; node.cores={cores}; traffic.arguments={count}");
    let mut schedules: [Vec<_>; 6] = Default::default();
    for line in lines_of(include_str!("loops.c"), &keys) {
        let numbers = Vec::from_iter(line.split(' ').map(|it| it.parse::<u32>().unwrap()));
        let own = numbers[2..].chunks(2).map(|it| (it[0]..it[1], numbers[1]));
        schedules[numbers[0] as usize].extend(own);
    }
    for ranges in &mut schedules {
        ranges.sort_by_key(|it| it.0.start);
        let iterations = ranges.iter().flat_map(|it| it.0.clone());
        assert!(iterations.eq(0..count), "{keys}: {ranges:?}");
        assert!(ranges.iter().all(|it| !it.0.is_empty()));
    }
    schedules
}

fn sizes(ranges: &[(Range<u32>, u32)]) -> Vec<usize> {
    ranges.iter().map(|it| it.0.len()).collect()
}

#[test]
fn one_cluster_shares_a_loop_as_so_many_nodes_would() {
    let (cluster, nodes) = (ranges(1, 4, 100), ranges(4, 1, 100));
    assert_eq!(
        cluster.each_ref().map(|it| sizes(it)),
        nodes.map(|it| sizes(&it))
    );
    assert_eq!(
        sizes(&cluster[GUIDED]),
        [25, 19, 14, 11, 8, 6, 5, 3, 3, 2, 1, 1, 1, 1]
    );
}

#[test]
fn several_clusters_each_take_a_range_and_share_it_among_their_cores() {
    let schedules = ranges(2, 3, 40);
    let blocks = [0..7, 7..14, 14..20, 20..27, 27..34, 34..40];
    assert_eq!(
        schedules[STATIC],
        Vec::from_iter(blocks.into_iter().zip(0..))
    );
    assert!(
        schedules[CYCLIC]
            .iter()
            .all(|(range, core)| range.start % 6 == *core)
    );
    for (schedule, size) in [(SELF, 1), (CHUNK, 3)] {
        for share in schedules[schedule].chunks(3) {
            assert!(
                share.iter().all(|it| it.1 / 3 == share[0].1 / 3),
                "{share:?}"
            );
            assert!(share.iter().all(|it| it.0.len() == size || it.0.end == 40));
        }
    }
    // The clusters get 20 and then 10 iterations in the one, and 10 and 10 in the other.
    assert_eq!(
        sizes(&schedules[GUIDED])[..12],
        [7, 5, 3, 2, 1, 1, 1, 4, 2, 2, 1, 1]
    );
    assert_eq!(sizes(&schedules[FACTORING])[..8], [2, 2, 2, 1, 1, 1, 1, 2]);
    for core in 0..6 {
        assert!(schedules[SELF..].iter().flatten().any(|it| it.1 == core));
    }
}

#[test]
fn every_schedule_runs_each_iteration_once_whatever_the_counts() {
    let long = vec![(2, 2, 0), (3, 2, 5), (4, 4, 333), (5, 3, 101), (2, 16, 200)];
    for (nodes, cores, count) in short_or_long(long[..2].to_vec(), long) {
        ranges(nodes, cores, count);
    }
}

#[test]
fn sums_cover_every_core_and_add_in_the_order_of_their_numbers() {
    let text = program(
        "static const double terms[] = {1e16, 1, -1e16, 1, 1e16, -1e16};
        int own = OCUBE_NODE * 3 + core;
        usleep(40 * (3 - core));
        int bits = ocube_sum(1 << own), real = ocube_sum_double(terms[own] + 4 * (own == 5));
        printf(\"%d %d\\n\", bits, real);",
    );
    let real = (1e16 + 1.0 - 1e16) + (1.0 + 1e16 + (4.0 - 1e16));
    let expected = vec![format!("63 {real}"); 6];
    assert_eq!(lines_of(&text, "network.nodes=2; node.cores=3"), expected);
}

#[test]
fn doacross_passes_values_within_clusters_and_between_them() {
    let mut x = [0u32; 24];
    for i in 0..24 {
        x[i] = 3 * i.checked_sub(2).map_or(0, |it| x[it]) + i as u32;
    }
    let expected = format!("sum {}", x.iter().sum::<u32>());
    let keys = "network.nodes=2; node.cores=3; traffic.arguments=2 24 100";
    let (printed, _) = succeeds(&example("c/doacross.c", keys));
    let sums = Vec::from_iter(printed.lines().filter(|it| it.starts_with("sum")));
    assert!(
        !sums.is_empty() && sums.iter().all(|it| *it == expected),
        "{printed}"
    );
}

#[test]
fn doacross_finds_the_owner_of_a_block_and_forgets_an_earlier_loops_posts() {
    let text = program(
        "for (int round = 0; round < 2; round++) {
            ocube_loop loop = {.count = 17, .schedule = OCUBE_STATIC};
            int last = 0;
            while (ocube_loop_next(&loop)) {
                for (int i = loop.first; i < loop.end; i++) {
                    int x = round ? ocube_loop_await(&loop, i - 1, i) + i : 1000;
                    ocube_loop_post(&loop, i, i + 1, x);
                    if (i == 16) last = x;
                }
            }
            if (last) printf(\"%d\\n\", last);
        }",
    );
    assert_eq!(
        lines_of(&text, "network.nodes=2; node.cores=3"),
        ["1000", "136"]
    );
}

#[test]
fn jobs_run_on_clusters_of_one_core() {
    let keys = "network.nodes=2; node.cores=1; traffic.arguments=gang 2 1000 5000";
    assert!(
        succeeds(&example("c/gangs.c", keys))
            .0
            .starts_with("cycles")
    );
}
