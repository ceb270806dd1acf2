//! C's atomics, by RV32A and by the library's helpers.

use super::lines_of;
use crate::support::{c, example, fails, succeeds, with_file};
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
fn a_program_of_ocube_cc_is_atomic_without_rv32a_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("it.c");
    let reserve = "int reserve(int *word) { int it; __asm__(\"lr.w %0, (%1)\" : \"=r\"(it) : \"r\"(word)); return it; }";
    std::fs::write(&source, format!("{}\n{reserve}", include_str!("sizes.c"))).unwrap();
    let compiled = ocube_c::Compiler::find(&[])
        .unwrap()
        .compile(&source, &[])
        .unwrap();
    let elf = compiled.elf.expect(&compiled.messages);
    let (printed, _) = succeeds(&with_file("it.elf", &elf, "traffic.arguments=10").unwrap());
    assert_eq!(printed, "40 120 40 40 40\n40 200 40\n40 80 120\n40 40 40");
}

#[test]
fn a_processor_with_a_handler_of_its_own_has_atomics() {
    let text = "#include <stdatomic.h>\n#include <stdio.h>
        atomic_int count; atomic_flag flag;
        void handler(void) { for (;;) {} }
        int main(void) {
            __asm__ volatile(\"csrw mtvec, %0\" :: \"r\"(handler));
            count = 40;
            count += atomic_flag_test_and_set(&flag) + 1;
            count += atomic_flag_test_and_set(&flag);
            printf(\"%d\\n\", count);
        }";
    assert_eq!(lines_of(text, "node.kind=processor"), ["42"]);
}

#[test]
fn a_processor_says_that_it_lacks_rv32a() {
    let text =
        "int word; int main(void) { __asm__ volatile(\"amoadd.w x0, x0, (%0)\" :: \"r\"(&word)); }";
    fails(
        c(text, "node.kind=processor"),
        Outcome::Fault,
        &["met an atomic instruction", "--machine cluster"],
    );
}

#[test]
fn a_compare_and_swap_loses_no_update_of_an_interrupt_handler() {
    for keys in ["node.cores=1", "node.kind=processor"] {
        assert_eq!(lines_of(include_str!("interrupted.c"), keys), ["0 lost"]);
    }
}
