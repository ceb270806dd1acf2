//! C's atomics, by RV32A and by the library's helpers.

use super::lines_of;
use crate::support::{c, example, fails, succeeds};
use ocube::sim::Outcome;
use ocube_testbenches::short_or_long;

#[test]
fn sixteen_cores_add_1000_each_by_amo_by_lr_sc_and_under_a_lock() {
    let (printed, _) = succeeds(&example("cluster/counter.c", "node.cores=16"));
    let total = |line: &str| line.split(' ').nth(1).unwrap().parse::<u32>().unwrap();
    let totals = Vec::from_iter(printed.lines().map(total));
    assert_eq!(totals[1..], [16_000; 3], "{printed}");
    assert!(totals[0] < 16_000, "the cores never met: {printed}");
}

#[test]
fn objects_of_every_size_lose_no_update_and_spare_their_neighbours() {
    for (cores, rounds) in short_or_long([(4, 20), (1, 3)], [(16, 100), (3, 200)]) {
        let keys = format!("node.cores={cores}; traffic.arguments={rounds}");
        let n = cores * rounds;
        let expected = [
            format!("{} {} {n} {n} {n}", n % 256, 3 * n),
            format!("{} {} {n}", n % 256, 5 * n),
            format!("{n} {} {}", 2 * n, 3 * n),
            format!("{n} {n} {n}"),
        ];
        assert_eq!(lines_of(include_str!("sizes.c"), &keys), expected);
    }
}

#[test]
fn each_operation_gives_the_right_values_in_a_cluster_and_on_a_processor() {
    for keys in ["node.cores=2", "node.kind=processor"] {
        let keys = format!("{keys}; traffic.cflags=-Wno-sync-nand");
        assert_eq!(
            lines_of(include_str!("operations.c"), &keys),
            ["128 checks"]
        );
    }
}

#[test]
fn a_processor_emulates_atomics_beside_the_handler_of_loops() {
    let text = "#include <messages.h>\n#include <stdatomic.h>\n#include <stdio.h>
        atomic_int count = 20;
        int main(void) { count++; printf(\"%d\\n\", (int)ocube_sum(count)); }";
    let keys = "node.kind=processor; network.nodes=2";
    assert_eq!(lines_of(text, keys), ["42", "42"]);
}

#[test]
fn the_emulator_leaves_other_faults_to_be_explained() {
    for (statement, phrase) in [
        (
            "__asm__ volatile(\".word -1\");",
            "illegal instruction 0xffffffff",
        ),
        (
            "void (*volatile call)(void) = 0; call();",
            "through a null pointer",
        ),
        (
            "int *volatile odd = (int *)0x1002; *odd = 1;",
            "misaligned address 0x00001002",
        ),
    ] {
        let text = format!("#include <stdatomic.h>\nint main(void) {{ {statement} }}");
        fails(c(&text, "node.kind=processor"), Outcome::Fault, &[phrase]);
    }
}
