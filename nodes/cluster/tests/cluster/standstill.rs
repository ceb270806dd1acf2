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
