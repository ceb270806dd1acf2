//! What a run says of a program that traps, or that cannot go on.

use super::{ALONE, with_source};

#[test]
fn a_trap_gives_its_line_its_callers_its_registers_and_every_unfinished_line() {
    let source = r#"struct pair { int first, second; } *volatile null;
        __attribute__((noinline)) void fill(struct pair *it, int value) { it->second = value; }
        static inline void prepare(void) { fill(null, 0x1234); }
        int main(void) {
            printf("node %d", (int)OCUBE_NODE);
            if (OCUBE_NODE == 1) prepare();
            for (;;) {}
        }"#;
    let run = with_source(source).run("run it.c --set network.nodes=2");
    let first = "node 1 stored through a null pointer, to 0x00000004, at pc 0x";
    let run = run.ends(3, &[first, "in fill (it.c:2)", "a1 00001234"]);
    let lines = Vec::from_iter(run.stderr.lines().map(str::trim));
    assert_eq!(
        lines[2..5],
        ["fill (it.c:2)", "prepare (it.c:3)", "main (it.c:6)"]
    );
    assert_eq!(run.stdout, "node 1\nnode 0\n");
}

#[test]
fn a_header_is_the_program_s_own_whatever_it_is_called() {
    let sandbox = with_source(
        "#include \"my-library/cluster.h\"
        int main(void) { clear(); }",
    );
    sandbox.write(
        "my-library/cluster.h",
        "int *volatile null; static inline void clear(void) { *null = 0; }",
    );
    let run = sandbox.run("run it.c --set network.nodes=2");
    let run = run.ends(3, &["in clear (cluster.h:1)"]);
    assert!(!run.stderr.contains("called from"), "{}", run.stderr);
}

#[test]
fn a_stack_that_overflows_in_the_library_s_prologue_keeps_its_callers() {
    let source = r#"int walk(int n) { __asm__ volatile(""); return walk(n + 1) / n; }
        int main(void) { return walk(0); }"#;
    let sandbox = with_source(source);
    // picolibc is built with this flag.
    sandbox.run("cc -msave-restore it.c -o it.elf").succeeds();
    let run = sandbox.run("run it.elf --set network.nodes=1");
    let phrases = [
        "stack overflow",
        "in __riscv_save_",
        "called from walk (it.c:1)",
        " times",
    ];
    run.ends(3, &phrases);
}

#[test]
fn each_common_fault_stops_where_it_happens() {
    let source = r#"char *volatile null, *volatile literal = "text";
        int deeper(volatile int depth) { return deeper(depth + 1) + depth; }
        int main(int count, char **words) { switch (*words[1]) {
            case 'l': return strlen(null + 2000);
            case 'c': *(volatile int *)main = 0; break;
            case 's': literal[1] = 'x'; break;
            case 'j': ((void (*)(void))null)(); break;
            case 'r': return deeper(0);
            case 'f': { volatile char frame[count << 20]; frame[9] = 1; break; }
            case 'h': { null = malloc(90000); volatile char frame[count * 20000]; frame[0] = 1; break; }
            case 'a': assert(count == 5);
        } }"#;
    let sandbox = with_source(source);
    sandbox.run("cc it.c -o it.elf").succeeds();
    for (case, what, place) in [
        (
            'l',
            "loaded through a null pointer",
            "in strlen, called from main (it.c:4)",
        ),
        ('c', "stored into its code or constants", "in main (it.c:5)"),
        ('s', "stored into its code or constants", "in main (it.c:6)"),
        (
            'j',
            "called or returned through a null pointer",
            "in main (it.c:7)",
        ),
        ('r', "had a stack overflow", "in deeper (it.c:2)"),
        ('f', "had a stack overflow", "in main (it.c:9)"),
        ('h', "had a stack overflow", "in main (it.c:10)"),
        (
            'a',
            "assertion \"count == 5\" failed: file \"it.c\"",
            "called from main (it.c:11)",
        ),
    ] {
        let run = sandbox.run(&format!(
            "run it.elf --set network.nodes=1 --set node.memory=128KiB -- {case}"
        ));
        run.fails(3, &[what, place]);
    }
}

#[test]
fn two_nodes_that_send_into_full_rings_are_found_at_once_on_any_network() {
    let sandbox = with_source(
        "static ocube_ring ring; static uint32_t words[512];
        int main(void) { ocube_listen(0, &ring); ocube_send(0, OCUBE_NODE ^ 1, words, 512); }",
    );
    for machine in ["computer", "scube"] {
        let run = sandbox.run(&format!(
            "run it.c --machine {machine} --set network.nodes=2 --report r.json"
        ));
        let [first, second] = [0, 1].map(|node| {
            format!("node {node} is sending to node {}, whose ring is full, in ocube_send, called from main (it.c:2)", 1 - node)
        });
        assert!(
            !run.fails(3, &["deadlock: no node can go on", &first, &second])
                .stderr
                .contains("run.limit")
        );
        let report: serde_json::Value = serde_json::from_str(&sandbox.read("r.json")).unwrap();
        assert!(
            report["cycles"].as_u64() < Some(50_000),
            "{}",
            report["cycles"]
        );
    }
}

#[test]
fn a_standstill_says_what_each_node_waits_for() {
    let source = r#"static ocube_ring ring; static ocube_part part; static volatile int flag; static uint32_t words[99];
        int main(void) { switch (OCUBE_NODE) {
            case 0: ocube_listen(0, &ring); ocube_receive(0, &ring, &part); break;
            case 1: printf("unfinished"); while (!flag) {} break;
            case 2: __asm__("wfi"); break;
            case 3: ocube_await(OCUBE_HAS_PART(1)); break;
            case 4: ocube_send(1, 5, words, 99); break;
        } }"#;
    let run = with_source(source).run("run it.c --set network.nodes=8");
    let phrases = [
        "node 0 polls for a message or another event, in ocube_receive, called from main (it.c:3)",
        "node 1 loops for ever, in main (it.c:4)",
        "node 2 sleeps with every interrupt masked, in main (it.c:5)",
        "node 3 sleeps, and waits for a message, in ocube_await",
        "node 4 is sending to node 5, which has placed no ring",
        "node 5 halted with status 0; likewise nodes 6, 7",
    ];
    assert_eq!(run.ends(3, &phrases).stdout, "unfinished\n");
}

#[test]
fn a_core_that_will_go_on_is_never_taken_for_stuck() {
    // Each looks idle for several watches, and would repeat its state but for one thing.
    for body in [
        "for (volatile int turn = 0; turn < 9000; turn++) {}",
        r#"__asm__ volatile("1: rdcycle t0; srli t0, t0, 17; beqz t0, 1b" ::: "t0");"#,
        "OCUBE_TIMER = 99999; while (!(OCUBE_EVENTS & OCUBE_TIMER_DUE)) {}",
        "OCUBE_TIMER = 99999; ocube_await(OCUBE_TIMER_DUE);",
        "ocube_await(OCUBE_POLL);",
    ] {
        let collector = if body.contains("POLL") {
            "--set collector.enabled=true --set collector.pause=4ms"
        } else {
            ""
        };
        (with_source(&format!("int main(void) {{ {body} }}")).run(&format!("{ALONE} {collector}")))
            .succeeds();
    }
    let slow = "static ocube_ring ring; static uint32_t word;
        int main(void) {
            ocube_listen(0, &ring);
            if (OCUBE_NODE == 0) ocube_send(0, 15, &word, 1);
            if (OCUBE_NODE == 15) ocube_await(OCUBE_HAS_PART(0));
        }";
    let machine =
        "--set network.topology=mesh --set network.nodes=16 --set network.packet_bits=4096";
    with_source(slow)
        .run(&format!("run it.c {machine}"))
        .succeeds();
}
