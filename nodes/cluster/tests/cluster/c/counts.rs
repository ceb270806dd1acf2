//! The bus's counts for programs whose traffic can be worked out by hand.

use super::bare;
use crate::support::{example, succeeds};

/// These figures of a run of `counts.c`, with `definition` as its macro.
fn counts<const N: usize>(definition: &str, keys: &str, figures: [&str; N]) -> [u64; N] {
    let (_, report) = succeeds(&bare("counts.c", &["-D", definition], keys));
    figures.map(|it| report.figures[it] as u64)
}

#[test]
fn a_second_reading_hits_only_if_the_words_fit_the_cache() {
    let read = |words| {
        let definition = format!("READ_TWICE={words}");
        counts(
            &definition,
            "node.cores=1",
            ["accesses", "hits", "swap_ins", "swap_outs"],
        )
    };
    assert_eq!(read(4096), [8192, 8192 - 1024, 1024, 0]);
    assert_eq!(read(8192), [16384, 16384 - 4096, 4096, 0]);
}

#[test]
fn direct_writes_fetch_nothing() {
    assert_eq!(counts("WRITE=4096", "node.cores=1", ["swap_ins"]), [1024]);
    assert_eq!(
        counts("WRITE_DIRECT=4096", "node.cores=1", ["swap_ins"]),
        [0]
    );
}

#[test]
fn adjacent_words_pass_between_caches_only_if_they_share_a_block() {
    let alternate = |words| {
        let keys = format!("node.cores=2; node.block_words={words}");
        counts(
            "ALTERNATE=1000",
            &keys,
            ["transfers", "invalidations", "swap_ins"],
        )
    };
    assert_eq!(alternate(4), [1999, 1999, 1]);
    assert_eq!(alternate(1), [0, 0, 2]);
}

#[test]
fn blocks_that_exclusive_reads_have_used_up_are_never_swapped_out() {
    let pass = |load| {
        counts(
            &format!("PASS={load}"),
            "node.cores=2",
            ["transfers", "swap_outs"],
        )
    };
    assert_eq!(pass("plain_read"), [64, 64]);
    assert_eq!(pass("ocube_read_invalidate"), [64, 64]);
    assert_eq!(pass("ocube_exclusive_read"), [64, 0]);
}

#[test]
fn the_commands_spare_the_producer_and_consumer_most_of_their_traffic() {
    let [plain, commands] = ["plain", "commands"].map(|mode| {
        let keys = format!("node.cores=2; traffic.arguments={mode}");
        let (printed, report) = succeeds(&example("cluster/producer.c", &keys));
        assert_eq!(
            printed.trim_end(),
            format!("sum {}", (0..16_384).sum::<u32>())
        );
        report.figures
    });
    for figure in ["swap_ins", "swap_outs"] {
        assert!(
            10.0 * commands[figure] < plain[figure],
            "{commands:?} {plain:?}"
        );
    }
}

#[test]
fn false_sharing_slows_the_example() {
    let (printed, _) = succeeds(&example("cluster/false_sharing.c", "traffic.arguments=300"));
    let cycles = |line: &str| line.rsplit(' ').nth(1).unwrap().parse::<u32>().unwrap();
    let cycles = Vec::from_iter(printed.lines().map(cycles));
    assert!(cycles[0] > 2 * cycles[1], "{printed}");
}
