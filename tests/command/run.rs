//! `ocube run`, with bare programs built as a user would build them.

use crate::sandbox::{Run, Sandbox};
use serde_json::Value;
use std::path::Path;
use std::process::Command;

/// A sandbox with `NAME.elf` for each name and its C source.
pub fn built(programs: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, source) in programs {
        sandbox.write(
            &format!("{name}.c"),
            format!("#include \"ocube.h\"\n{source}"),
        );
    }
    let makefile = Path::new(env!("CARGO_MANIFEST_DIR")).join("sw/bare/Makefile");
    let mut make = Command::new("make");
    let make = Run::of(make.arg("-f").arg(makefile).current_dir(sandbox.path("")));
    make.succeeds();
    sandbox
}

fn with_examples() -> Sandbox {
    built(&[
        ("ring", include_str!("../../sw/bare/ring.c")),
        ("all_reduce", include_str!("../../sw/bare/all_reduce.c")),
    ])
}

fn sorted_lines(run: Run) -> Vec<String> {
    let mut lines: Vec<_> = run.succeeds().stdout.lines().map(String::from).collect();
    lines.sort();
    lines
}

#[test]
fn the_examples_give_their_sums_on_any_machine() {
    let sandbox = with_examples();
    for (machine, nodes) in [("computer", 1), ("ncube", 16), ("scube", 7), ("tree", 6)] {
        let run = |name| {
            sandbox.run(&format!(
                "run {name}.elf --machine {machine} --set network.nodes={nodes}"
            ))
        };
        let lap: u32 = (0..nodes).sum();
        let laps = format!("lap 1: {lap}\nlap 2: {}\nlap 3: {}\n", 2 * lap, 3 * lap);
        assert_eq!(run("ring").succeeds().stdout, laps);

        let sum: u32 = (0..nodes).map(|node| node * node).sum();
        let mut sums: Vec<_> = (0..nodes)
            .map(|node| format!("node {node} has the sum {sum}"))
            .collect();
        sums.sort();
        assert_eq!(sorted_lines(run("all_reduce")), sums);
    }
}

#[test]
fn the_report_goes_to_its_file_and_is_the_same_on_the_reference_engine() {
    let sandbox = with_examples();
    let [lanes, reference] = ["lanes", "rust-hdl"].map(|engine| {
        let machine = "--set network.nodes=2 --set network.link_width=32 --set node.memory=16KiB";
        let run = sandbox.run(&format!(
            "run ring.elf {machine} --engine {engine} --report r.json"
        ));
        assert_eq!(run.succeeds().stdout, "lap 1: 1\nlap 2: 2\nlap 3: 3\n");
        serde_json::from_str::<Value>(&sandbox.read("r.json")).unwrap()
    });
    assert_eq!(
        (&lanes["outcome"], &lanes["messages"]["delivered"]),
        (&"ok".into(), &6.into())
    );
    assert_eq!(lanes, reference);
    sandbox
        .run("run ring.elf --report ring.elf")
        .fails(2, &["this command reads it"]);
}

#[test]
fn long_frames_of_both_classes_arrive_whole_through_a_ring_that_fills() {
    let source = "
        enum { WORDS = 700 };
        static ocube_ring rings[2];
        static ocube_part part;
        static uint32_t out[WORDS], next[2][4];
        int main(void) {
            if (OCUBE_NODE != 0) {
                for (int i = 0; i < WORDS; i++) out[i] = OCUBE_NODE << 16 | i;
                ocube_start(0, 0, out, WORDS);
                ocube_send(1, 0, out, WORDS);
                return 0;
            }
            for (int class = 0; class < 2; class++) ocube_listen(class, &rings[class]);
            for (int class = 1; class >= 0; class--) {
                for (int frames = 0; frames < 3; frames += part.ends_frame) {
                    ocube_receive(class, &rings[class], &part);
                    uint32_t *place = &next[class][part.source];
                    for (int i = 0; i < part.count; i++) {
                        if (part.words[i] != ((uint32_t)part.source << 16 | (*place)++)) return 1;
                    }
                    if (part.ends_frame != (*place == WORDS)) return 2;
                }
            }
            ocube_print(\"whole\");
            return 0;
        }";
    let sandbox = built(&[("long", source)]);
    for machine in ["ecube --set network.packet_bits=4096", "ecube", "scube"] {
        let sizes = "--set network.nodes=4 --set network.link_width=8";
        let run = sandbox.run(&format!("run long.elf --machine {machine} {sizes}"));
        assert_eq!(run.succeeds().stdout, "whole\n");
    }
}

#[test]
fn lines_stay_whole_when_all_nodes_print_at_once() {
    let source = "
        int main(void) {
            for (int length = 0; length <= 600; length += 200) {
                for (int i = 0; i < length; i++) OCUBE_CONSOLE = 'a' + OCUBE_NODE;
                OCUBE_CONSOLE = '\\n';
            }
            return 0;
        }";
    let run = built(&[("chatter", source)]).run("run chatter.elf --set network.nodes=9");
    let lines =
        |letter: char| [0, 200, 400, 511, 89].map(|length| letter.to_string().repeat(length));
    let mut expected: Vec<_> = ('a'..='i').flat_map(lines).collect();
    expected.sort();
    assert_eq!(sorted_lines(run), expected);
}

#[test]
fn a_line_that_just_fills_the_buffer_is_ended_once() {
    let source = "
        int main(void) {
            static const int lengths[] = {510, 0, 511, 0, 512, 1022};
            for (int line = 0; line < 6; line++) {
                for (int i = 0; i < lengths[line]; i++) OCUBE_CONSOLE = 'a';
                OCUBE_CONSOLE = '\\n';
            }
            return 0;
        }";
    let run = built(&[("full", source)]).run("run full.elf --set network.nodes=1");
    let lengths: Vec<_> = run.succeeds().stdout.lines().map(str::len).collect();
    assert_eq!(lengths, [510, 0, 511, 0, 511, 1, 511, 511]);
}

#[test]
fn the_signal_tree_interrupts_the_cores() {
    let source = "
        static volatile uint32_t polls, sweeps;
        __attribute__((interrupt, aligned(4))) static void handle(void) {
            if (OCUBE_EVENTS & OCUBE_POLL) polls++; else sweeps++;
            OCUBE_ANSWER = polls > OCUBE_NODE;
        }
        int main(void) {
            OCUBE_INTERRUPT_MASK = OCUBE_POLL | OCUBE_SWEEP;
            __asm__ volatile(\"csrw mtvec, %0; csrw mie, %1; csrsi mstatus, 8\" :: \"r\"(handle), \"r\"(0x800));
            while (!sweeps) {}
            ocube_print_number(polls);
            return 0;
        }";
    let run = built(&[("tree", source)]).run("run tree.elf --set collector.enabled=true");
    assert_eq!(sorted_lines(run), ["4"; 4]);
}

#[test]
fn a_fault_names_the_node_and_the_program_counter() {
    let faults = [
        (
            "illegal",
            "__asm__(\".word 0xffffffff\")",
            "the illegal instruction 0xffffffff",
        ),
        (
            "load",
            "OCUBE_CONSOLE = *(volatile int *)0x40000",
            "the bad address 0x00040000",
        ),
        (
            "odd",
            "__asm__(\"sw zero, 258(zero)\")",
            "the misaligned address 0x00000102",
        ),
        (
            "jump",
            "((void (*)(void))0x80000000)()",
            "past the end of memory, at pc 0x80000000",
        ),
        (
            "stranger",
            "OCUBE_SEND_DESTINATION(0) = 4",
            "a node that does not exist",
        ),
    ];
    for (name, statement, words) in faults {
        // The other nodes never halt, and need not.
        let source = format!(
            "int main(void) {{ if (OCUBE_NODE == 2) {{ ocube_print(\"last words\"); {statement}; }} for (;;) {{}} }}"
        );
        let run = built(&[(name, &source)]).run(&format!("run {name}.elf"));
        assert_eq!(
            run.ends(3, &["node 2 ", words, "at pc 0x"]).stdout,
            "last words\n"
        );
    }
}

#[test]
fn a_trap_loses_no_line_that_was_printed_before_it() {
    let source = "
        int main(void) {
            for (int i = 0; i < 400; i++) OCUBE_CONSOLE = 'x';
            OCUBE_CONSOLE = '\\n';
            if (OCUBE_NODE == 31) __asm__(\"ebreak\");
            for (;;) {}
        }";
    let run = built(&[("trap", source)]).run("run trap.elf --set network.nodes=32");
    let printed = run.ends(3, &["node 31 met `ebreak`"]).stdout;
    assert_eq!(printed, ("x".repeat(400) + "\n").repeat(32));
}

#[test]
fn a_machine_file_written_for_other_traffic_runs_a_program_without_a_word() {
    let sandbox = with_examples();
    for preset in ["scube", "objects", "computer"] {
        let shown = sandbox.run(&format!("show {preset} --set network.nodes=2"));
        sandbox.write("machine.yaml", shown.succeeds().stdout);
        let run = sandbox.run("run ring.elf --machine machine.yaml");
        run.succeeds().prints(&["lap 3: 3"]);
    }
}

#[test]
fn frames_that_nobody_receives_get_a_warning() {
    let source = "uint32_t word; int main(void) { ocube_send(0, 0, &word, 1); return 0; }";
    let run = built(&[("deaf", source)]).run("run deaf.elf");
    run.warns("frames on their way when the last node halted: 4");
}

#[test]
fn the_functions_that_a_compiler_may_call_are_there() {
    let source = r#"
        void *memset(void *, int, unsigned), *memcpy(void *, const void *, unsigned);
        void *memmove(void *, const void *, unsigned);
        int memcmp(const void *, const void *, unsigned);
        char text[] = "abcdefghij";
        int main(void) {
            memmove(text + 1, text, 3);
            memmove(text + 4, text + 5, 2);
            memcpy(memset(text + 7, '-', 3), "XY", 1);
            memmove(text + 1, text, 0);
            ocube_print(text);
            return memcmp("abc", "abd", 2) || memcmp("abc", "abd", 3) >= 0 || memcmp("b", "a", 0);
        }"#;
    let run = built(&[("text", source)]).run("run text.elf --set network.nodes=1");
    assert_eq!(run.succeeds().stdout, "aabcfggX--\n");
}

#[test]
fn a_status_or_a_limit_ends_the_run_with_3() {
    let sandbox = built(&[
        (
            "status",
            "int main(void) { return OCUBE_NODE == 3 ? -7 : 0; }",
        ),
        (
            "endless",
            "int main(void) { while (OCUBE_NODE == 1) {} return 0; }",
        ),
    ]);
    sandbox
        .run("run status.elf")
        .fails(3, &["node 3 halted with status -7"]);
    let words = [
        "halted by cycle 5000: node 1 is at pc 0x",
        "raise `run.limit`",
    ];
    sandbox
        .run("run endless.elf --set run.limit=200us")
        .fails(3, &words);
}

#[test]
fn a_file_that_is_no_program_for_a_node_is_refused() {
    let sandbox = with_examples();
    let elf = &sandbox.files()["ring.elf"];
    let patched = |place: usize, byte| [&elf[..place], &[byte], &elf[place + 1..]].concat();
    for (contents, words) in [
        (b"int main;".to_vec(), "is not an ELF file"),
        (Vec::new(), "is not an ELF file"),
        (elf[..60].to_vec(), "is damaged"),
        (elf[..200].to_vec(), "is damaged"),
        (patched(4, 2), "64-bit"),
        (patched(16, 1), "not a statically linked program"),
        (patched(18, 40), "for another processor"),
        (patched(27, 0x80), "entry point"),
        (patched(36, 1), "compressed instructions"),
    ] {
        sandbox.write("odd.elf", contents);
        sandbox.run("run odd.elf").fails(2, &["odd.elf", words]);
    }
    sandbox
        .run("run absent.elf")
        .fails(2, &["there is no program `absent.elf`"]);
    sandbox
        .run("run ring.elf --set node.memory=8KiB")
        .fails(2, &["has 8192 bytes", "raise `node.memory` to 16 KiB"]);
    sandbox
        .run("run ring.elf --set node.memory=256kB")
        .fails(2, &["a power of two"]);
    sandbox
        .run("sim computer --set node.memory=64KiB")
        .fails(2, &["more than 64 KiB"]);
}

/// Assembles `source` as `it.elf`, with these options for the linker.
fn assembled(source: &str, linking: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("it.S", format!(".global _start\n_start:\n{source}\n"));
    let mut gcc = Command::new("riscv64-unknown-elf-gcc");
    let options = "-march=rv32im_zicsr -mabi=ilp32 -nostdlib it.S -o it.elf";
    gcc.args(options.split(' ').chain(linking.split_whitespace()));
    Run::of(gcc.current_dir(sandbox.path(""))).succeeds();
    sandbox
}

const HALT: &str = "li t0, 0xF0000000; sw a0, 4(t0)";

#[test]
fn a_program_can_read_the_registers_that_every_core_must_have() {
    let names =
        "mvendorid marchid mimpid mhartid mconfigptr mstatush minstreth mhpmcounter3 mhpmevent31";
    let reads = names
        .split(' ')
        .map(|name| format!("csrr a1, {name}; or a0, a0, a1\n"));
    let source = format!("li a0, 0\n{}{HALT}", String::from_iter(reads));
    assembled(&source, "-Ttext=0").run("run it.elf").succeeds();
    let writer = assembled("csrw mvendorid, zero", "-Ttext=0");
    writer.run("run it.elf").fails(3, &["illegal instruction"]);
}

#[test]
fn a_program_that_is_linked_beyond_the_memory_is_refused_for_its_address() {
    let source = format!("li a0, 0; {HALT}\n.data\n.word 1");
    for (linking, address) in [
        ("-Ttext=0x80000000", "0x80000000"),
        ("-Ttext=0 -Tdata=0x20000000", "0x20000000"),
        ("-Wl,-N -Ttext=0x100000", "0x100000"),
    ] {
        let refusal =
            assembled(&source, &format!("{linking} -Wl,--no-warn-rwx-segments")).run("run it.elf");
        let refusal = refusal.fails(
            2,
            &[&format!("is linked for address {address},"), "-Ttext=0"],
        );
        assert!(
            !refusal.stderr.contains("node.memory"),
            "{}",
            refusal.stderr
        );
    }
    assembled(&source, "-Ttext=0").run("run it.elf").succeeds();
    (assembled(&source, "-Ttext=0 -Tdata=0x2000").run("run it.elf --set node.memory=4KiB"))
        .fails(2, &["raise `node.memory` to 16 KiB"]);
    let huge = assembled(&format!("{source}\n.bss\n.space 20000000"), "-Ttext=0");
    huge.run("run it.elf")
        .fails(2, &["no node can have more than 16 MiB"]);
}

#[test]
fn the_computer_preset_is_four_processors_and_reads_back() {
    let sandbox = Sandbox::new();
    sandbox.write("shown.yaml", sandbox.run("show computer").succeeds().stdout);
    let shown = sandbox.json("show shown.yaml");
    assert_eq!(shown, sandbox.json("show computer"));
    let text = sandbox.read("shown.yaml");
    for line in [
        "nodes: 4",
        "kind: processor",
        "memory: 256 KiB",
        "collections: 5",
    ] {
        assert!(text.contains(line), "{text}");
    }
}
