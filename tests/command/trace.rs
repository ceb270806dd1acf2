//! Replaying a netrace file.

use crate::sandbox::Sandbox;
use bzip2::Compression;
use bzip2::write::BzEncoder;
use std::io::Write;

const MACHINE: &str = "\
network: {nodes: 4, clock: 100 MHz, link_width: 32}
traffic: {pattern: trace, file: app.tra.bz2}
";

/// A four-node trace of 8-byte messages, each given by its cycle, source and destination.
pub fn netrace(records: &[(u64, u8, u8)]) -> Vec<u8> {
    let mut bytes = [0x484A_5455_u32.to_le_bytes(), 1_f32.to_le_bytes()].concat();
    bytes.extend([0; 30].into_iter().chain([4, 0]));
    bytes.extend(
        [0, records.len() as u64, 0, 0]
            .map(u64::to_le_bytes)
            .concat(),
    );
    for (id, &(cycle, source, destination)) in (0_u32..).zip(records) {
        bytes.extend(cycle.to_le_bytes());
        bytes.extend([id, 0].map(u32::to_le_bytes).concat());
        bytes.extend([1, source, destination, 0, 0]);
    }
    let mut encoder = BzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&bytes).unwrap();
    encoder.finish().unwrap()
}

/// Holds `study/machine.yaml`, which replays `trace` at 10 ns a cycle.
pub fn study(trace: &[u8]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("study/machine.yaml", MACHINE);
    sandbox.write("study/app.tra.bz2", trace);
    sandbox
}

#[test]
fn a_trace_is_found_beside_its_machine_and_measured_whole() {
    let report =
        study(&netrace(&[(0, 0, 3), (10, 1, 0), (5_000, 2, 2)])).json("sim study/machine.yaml");
    assert_eq!(report["messages"]["measured"], 3);
    assert_eq!(report["mean_distance"], 1.0);
}

#[test]
fn a_trace_given_by_set_is_found_in_the_working_directory() {
    let sandbox = study(&netrace(&[(0, 0, 3)]));
    sandbox.write("#2.bz2", netrace(&[(0, 0, 1), (0, 1, 0)]));
    let report = sandbox.json("sim study/machine.yaml --set traffic.file=#2.bz2");
    assert_eq!(report["messages"]["measured"], 2);
    sandbox
        .run("sim study/machine.yaml --set traffic.file=app.tra.bz2")
        .fails(2, &["a file that exists", "the working directory"]);
}

#[test]
fn a_shown_machine_finds_its_trace_from_another_directory() {
    let sandbox = study(&netrace(&[(0, 0, 3)]));
    sandbox.write(
        "elsewhere/shown.yaml",
        sandbox.run("show study/machine.yaml").succeeds().stdout,
    );
    assert_eq!(
        sandbox.json("sim elsewhere/shown.yaml"),
        sandbox.json("sim study/machine.yaml")
    );
}

#[test]
fn a_truncated_or_foreign_trace_says_so() {
    let whole = netrace(&[(0, 0, 3), (10, 1, 0)]);
    for (trace, cause) in [
        (&whole[..whole.len() / 2], "truncated"),
        (b"cycle,source\n", "not a netrace file"),
    ] {
        study(trace)
            .run("sim study/machine.yaml")
            .fails(2, &["app.tra.bz2", cause]);
    }
}

#[test]
fn a_trace_ignores_the_length_of_the_run_and_says_so() {
    study(&netrace(&[(0, 0, 3)]))
        .run("sim study/machine.yaml --set run.measure=1ms")
        .warns("`run.measure` has no effect with `traffic.pattern: trace`");
}
