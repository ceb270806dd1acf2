//! Cores that wait for each other through memory are told from cores that are only slow.

use crate::support::{c, fails, succeeds};
use ocube::sim::Outcome;

const HEADING: &str = "#include <cluster.h>\nvolatile int turn, count;\nint main(void) {\n";

#[test]
fn cores_that_spin_on_a_word_that_none_will_write_are_a_deadlock() {
    let text = format!("{HEADING}if (ocube_core() > 0) {{\nwhile (!turn) {{}}\n}}\n}}");
    let phrases = [
        "no core can go on",
        "core 0.1 loops for ever, in main (it.c:5); likewise core 0.2",
    ];
    fails(c(&text, "node.cores=3"), Outcome::Deadlock, &phrases);
}

/// Core 0 comes back to the same state again and again, and core 1 spins for most of the time.
#[test]
fn a_core_that_another_keeps_freeing_is_not_stuck() {
    let text = format!(
        "{HEADING}if (ocube_core() == 0) do {{
            for (volatile int delay = 0; delay < 30; delay++) {{}}
            turn = 1;
            while (turn == 1) {{}}
        }} while (turn == 0);
        else while (turn != 2) {{
            while (!turn) {{}}
            turn = ++count < 400 ? 0 : 2;
        }} }}"
    );
    assert!(succeeds(&c(&text, "node.cores=2").unwrap()).1.cycles > 100_000);
}

#[test]
fn a_core_that_waits_for_its_instruction_cache_to_be_emptied_is_not_stuck() {
    let text = format!("{HEADING}for (int i = 0; i < 4; i++) __asm__ volatile(\"fence.i\"); }}");
    let keys = "node.cores=1; node.block_words=1; node.instruction_cache=64KiB";
    assert!(succeeds(&c(&text, keys).unwrap()).1.cycles > 5 << 14);
}

/// Both find the engine free. The second store is refused on the bus, and not by the core's own map.
#[test]
fn cores_that_send_at_once_to_a_node_without_a_ring_are_a_deadlock() {
    let text = format!(
        "{HEADING}if (OCUBE_NODE) return 0;
        OCUBE_SEND_ADDRESS(0) = 0x1000, OCUBE_SEND_DESTINATION(0) = 1;
        for (int i = 0; i < 2; i++) {{
            while (ocube_cycles() < 20000 + i * 5000) {{}}
            if (i) OCUBE_SEND_COUNT(0) = 2000; else __asm__ volatile(\"nop\");
        }} }}"
    );
    let keys = "network.nodes=2; run.limit=300000 cycles";
    let phrase = "is sending to node 1, which has placed no ring";
    fails(c(&text, keys), Outcome::Deadlock, &[phrase]);
}

#[test]
fn a_constructor_that_exits_waits_for_no_core() {
    let text = "#include <stdio.h>\n#include <stdlib.h>
        __attribute__((constructor)) static void leave(void) { puts(\"left\"), exit(0); }
        int main(void) { puts(\"ran\"); }";
    assert_eq!(succeeds(&c(text, "node.cores=3").unwrap()).0, "left");
}
