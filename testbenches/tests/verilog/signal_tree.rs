//! The collector's ports in the top module, and the bench's checks of them.

use crate::bench::{make, verdict};
use crate::support::Folder;
use crate::tools::{draws_no_warning, synthesises_without_a_latch};
use ocube_testbenches::with_signal_tree;

/// The names of the top module's ports, each with its direction and range.
fn ports(folder: &Folder) -> Vec<String> {
    let top = std::fs::read_to_string(folder.path().join("ocube_machine.v")).unwrap();
    let (_, rest) = top.split_once("module ocube_machine (\n").unwrap();
    let (ports, _) = rest.split_once("\n);").unwrap();
    let plain = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let code = ports
        .lines()
        .map(|line| line.split([',', '/']).next().unwrap());
    code.map(plain).filter(|port| !port.is_empty()).collect()
}

#[test]
fn the_top_gains_four_ports_and_no_more() {
    for nodes in [1, 17, 257] {
        let machine = with_signal_tree(nodes, 5);
        let mut without = machine.network().clone();
        without.collector = None;
        let expected = [
            ("output", "poll"),
            ("output", "sweep"),
            ("input", "answer"),
            ("input", "done"),
        ]
        .map(|(direction, wire)| format!("{direction} wire [{}:0] gc_{wire}", nodes - 1));
        assert_eq!(
            ports(&Folder::of(&machine)),
            [
                ports(&Folder::of(&without.build().unwrap())),
                expected.into()
            ]
            .concat()
        );
    }
}

#[test]
fn no_size_or_pause_draws_a_warning() {
    for (nodes, pause) in [(1, 0), (2, 1), (16, u32::MAX), (17, 100)] {
        draws_no_warning(with_signal_tree(nodes, pause).design());
    }
}

#[test]
fn yosys_synthesises_two_levels() {
    synthesises_without_a_latch(&with_signal_tree(17, 100));
}

fn rounds(log: &Result<String, String>) -> Option<String> {
    let mut lines = log.as_ref().ok()?.lines();
    Some(
        lines
            .find_map(|line| line.strip_prefix("Signal tree: "))?
            .into(),
    )
}

#[test]
fn the_bench_passes_in_icarus_at_any_pause() {
    for (nodes, pause) in [(1, 0), (2, 256), (3, 257), (16, 1), (17, u32::MAX)] {
        let log = make(&Folder::of(&with_signal_tree(nodes, pause)), "icarus");
        verdict(log.clone());
        let expected = format!("{} rounds", nodes + 3);
        assert!(rounds(&log).unwrap().starts_with(&expected), "{log:?}");
    }
}

#[test]
fn verilator_gives_the_rounds_that_icarus_does_and_finds_a_fault() {
    let folder = Folder::of(&with_signal_tree(3, 1_000_000));
    let [icarus, verilator] = ["icarus", "verilator"].map(|tool| make(&folder, tool));
    assert_eq!(verdict(verilator.clone()), verdict(icarus.clone()));
    assert_eq!(rounds(&verilator).unwrap(), rounds(&icarus).unwrap());

    folder.edit("ocube_machine.v", |top| {
        top.replace("(gc_done[i])", "(1'b1)")
    });
    let log = make(&folder, "verilator").unwrap_err();
    assert!(log.contains("gc_sweep is 1, not 1 and 0"), "{log}");
}

#[test]
fn icarus_fails_on_each_planted_fault() {
    let machine = with_signal_tree(3, 1000);
    for (block, sound, faulty) in [
        ("machine", "(gc_answer[i])", "(1'b1)"),
        ("machine", "(gc_done[i])", "(1'b0)"),
        ("machine", "(gc_sweep[i])", "()"),
        ("gc_agent", "poll = polled", "poll = parent_poll"),
        ("gc_stage", "(child_0_done ||", "(1'b1 ||"),
        ("gc_stage", "(child_2_done ||", "(1'b1 ||"),
        ("gc_stage", "(child_1_answered ||", "(1'b1 ||"),
        ("gc_controller", "if (root_released)", "if (1'b1)"),
        (
            "gc_controller",
            "remaining <= 10'd1000",
            "remaining <= 10'd999",
        ),
    ] {
        let folder = Folder::of(&machine);
        folder.edit(&format!("ocube_{block}.v"), |text| {
            text.replace(sound, faulty)
        });
        let log = make(&folder, "icarus").unwrap_err();
        assert!(log.contains("gc_poll is"), "{sound} as {faulty}: {log}");
    }
}
