//! Clusters that exchange messages behave alike in all three engines.

use super::bare;
use crate::support::{example, run_on, succeeds};
use ocube::Config;
use ocube::engine::EngineKind;
use ocube_testbenches::short_or_long;

/// What `bench.c` prints on each cluster, until its private words come round again.
fn checksum(cores: u32, rounds: u32) -> String {
    let core = |core: u32| (0..8 * rounds).map(move |it| it / 8 + it % 8 + core);
    format!("checksum {}", (0..cores).flat_map(core).sum::<u32>())
}

/// The lines that both print, in sorted order.
fn agrees_with_lanes(engine: EngineKind, config: &Config, messages: u64) -> Vec<String> {
    let (printed, report) = succeeds(config);
    assert_eq!(report.messages.delivered, messages);
    let (other_printed, other_report) = run_on(engine, config);
    assert_eq!(other_printed.trim_end(), printed);
    assert_eq!(other_report, report);
    let mut lines = Vec::from_iter(printed.lines().map(String::from));
    lines.sort();
    lines
}

/// Everything is small or fast, since rust-hdl takes long over each cycle of sixteen cores.
fn exchanges_letters(engine: EngineKind) {
    let keys = "network.nodes=4; network.link_width=32; node.memory=16KiB; node.memory_latency=1; \
        node.cache_columns=4; node.cache_ways=2; node.block_words=8; node.instruction_cache=256B";
    let lines = agrees_with_lanes(engine, &bare("exchange.c", &[], keys), 4);
    assert_eq!(lines.join(""), "abcdefghijklmnop");
}

fn runs_the_benchmark(engine: EngineKind, rounds: u32) {
    let keys = format!("network.nodes=4; node.cache_columns=16; traffic.arguments={rounds}");
    let config = example("cluster/bench.c", &keys);
    let lines = agrees_with_lanes(engine, &config, (4 * rounds).into());
    assert_eq!(lines, vec![checksum(4, rounds); 4]);
}

#[test]
fn four_clusters_of_four_exchange_messages_alike_in_rust_hdl() {
    exchanges_letters(EngineKind::RustHdl);
    if short_or_long(false, true) {
        runs_the_benchmark(EngineKind::RustHdl, 1);
    }
}

#[test]
fn four_clusters_of_four_exchange_messages_alike_in_verilator() {
    exchanges_letters(EngineKind::Verilator);
    if short_or_long(false, true) {
        runs_the_benchmark(EngineKind::Verilator, 200);
    }
}

#[test]
fn dma_is_coherent_with_caches_of_any_shape() {
    for (cores, cache) in [
        (3, "node.block_words=1"),
        (
            2,
            "node.block_words=16; node.cache_columns=2; node.cache_ways=1",
        ),
    ] {
        let keys = format!("network.nodes=2; node.cores={cores}; {cache}; traffic.arguments=60");
        let (printed, _) = succeeds(&example("cluster/bench.c", &keys));
        assert_eq!(Vec::from_iter(printed.lines()), [&checksum(cores, 60); 2]);
    }
}
