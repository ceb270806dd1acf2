//! The cluster's keys: their limits, and the range whose traffic is counted apart.

use crate::support::{Printed, c, example, succeeds, with_file};

#[test]
fn a_value_past_its_limit_is_refused_by_name() {
    for (keys, phrase) in [
        ("node.cores=0", "`node.cores`"),
        ("node.cores=17", "`node.cores`"),
        ("node.cores=16; network.nodes=8192", "65,536 cores"),
        ("node.cache_ways=9", "`node.cache_ways`"),
        ("node.cache_columns=100", "`node.cache_columns`"),
        ("node.cache_columns=32768", "`node.cache_columns`"),
        ("node.block_words=32", "`node.block_words`"),
        ("node.instruction_cache=64B", "`node.instruction_cache`"),
        ("node.memory_latency=256", "`node.memory_latency`"),
        ("node.memory=100KiB", "`node.memory`"),
        ("node.cores=16; node.memory=64KiB", "stacks"),
    ] {
        let refusal = format!("{:?}", c("int main(void) {}", keys).err().expect(keys));
        assert!(refusal.contains(phrase), "{keys}: {refusal}");
    }
    for (keys, phrase) in [
        ("network.nodes=2", "runs on one cluster"),
        ("node.memory=16KiB", "`node.memory`"),
        ("fghc.heap=16MiB", "`fghc.heap`"),
        ("traffic.arguments=1", "`main` takes 0"),
    ] {
        let refusal = format!(
            "{:?}",
            with_file("it.ghc", b"main.", keys).err().expect(keys)
        );
        assert!(refusal.contains(phrase), "{keys}: {refusal}");
    }
}

#[test]
fn a_cache_may_be_larger_than_memory() {
    let keys = "node.memory=64KiB; node.cores=2; node.cache_columns=16384; node.block_words=16; node.instruction_cache=64KiB";
    let (printed, report) = succeeds(&example(
        "fghc/bup.ghc",
        &format!("{keys}; traffic.arguments=1 4"),
    ));
    assert_eq!((&*printed, report.figures["swap_outs"]), ("[5]", 0.0));
}

#[test]
fn a_variable_or_two_addresses_choose_the_range() {
    // The library has static variables called `cores`, `heap_end` and `lowest_stack`.
    let text = "_Alignas(16) volatile int table[400], cores[40];
        static _Alignas(16) volatile int heap_end[80], twice;
        int main(void) {
            for (int i = 0; i < 400; i++) table[i], cores[i / 10], heap_end[i / 5], twice;
            static volatile int twice;
            return twice;
        }";
    let figures = |range| {
        let keys = format!("node.cores=1; node.memory=64KiB; node.bus_range={range}");
        succeeds(&c(text, &keys).unwrap()).1.figures
    };
    for (variable, blocks) in [("table", 100.0), ("cores", 10.0), ("heap_end", 20.0)] {
        assert_eq!(figures(variable)["range_swap_ins"], blocks, "{variable}");
    }
    let all = figures("0x0..0x10000");
    assert_eq!(all["range_bus_cycles"], all["bus_cycles"]);
    assert!(all["hits"] >= 300.0 && all["hits"] + all["swap_ins"] == all["accesses"]);

    for (range, phrase) in [
        ("tabel", "whole variable"),
        ("lowest_stack", "variable of the program"),
        ("twice", "shares its name"),
        ("0x10..0x10", "ends after"),
        ("16..32", "hexadecimal"),
        ("0x1000000..0x2000000", "in memory"),
    ] {
        let config = c(text, &format!("node.bus_range={range}")).unwrap();
        let refusal = config.simulate_on(
            Default::default(),
            std::num::NonZeroUsize::MIN,
            &mut Printed::default(),
        );
        assert!(refusal.unwrap_err().to_string().contains(phrase));
    }
}
