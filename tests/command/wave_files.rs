//! Wave files appear whole or not at all, and never cost the user another file.

use crate::sandbox::Sandbox;
use crate::trace::{netrace, study};

#[test]
fn bad_options_leave_earlier_waves_alone() {
    let sandbox = Sandbox::new();
    sandbox.run("sim small.yaml --vcd run.vcd").succeeds();
    let before = sandbox.files();
    for (options, status, phrases) in [
        (
            "--probe node_1.s_axis_valid",
            2,
            ["matches no signal", "node_1.s_axis_tvalid"],
        ),
        (
            "--probe node_9.m_axis_tid",
            2,
            ["node_0 to node_3", "node_3.m_axis_tid"],
        ),
        ("--probe credits", 2, ["`credits`", ".credits\n"]),
        ("--probe node_[", 2, ["`node_[`", "not a valid glob"]),
        (
            "--probe * --set network.nodes=4096",
            2,
            ["the limit is 250000", "choose fewer"],
        ),
        (
            "--from 2us --to 1us",
            2,
            ["`--from 2 us`", "nothing to record"],
        ),
        ("--from 5", 2, ["--from", "ns, us, ms, s or cycles"]),
        ("--to -1ms", 2, ["--to", "zero or more"]),
        ("--fst run.vcd", 2, ["`run.vcd`", "written twice"]),
        ("--fst run.gtkw", 2, ["`run.gtkw`", "written twice"]),
        (
            "--fst small.yaml",
            2,
            ["`small.yaml`", "this command reads it"],
        ),
        ("--fst .", 2, ["`.`", "names a directory"]),
        (
            "--fst absent/run.fst",
            1,
            ["`absent/run.fst`", "create its directory"],
        ),
    ] {
        sandbox
            .run(&format!("sim small.yaml --vcd run.vcd {options}"))
            .fails(status, &phrases);
        assert!(sandbox.files() == before, "{options}");
    }
}

#[test]
fn wave_options_need_a_wave_file() {
    for option in ["--probe node_0", "--from 1us", "--to 1us"] {
        Sandbox::new()
            .run(&format!("sim small.yaml {option}"))
            .fails(2, &["--vcd", "--fst"]);
    }
}

#[test]
fn a_trace_that_goes_bad_midway_leaves_earlier_waves_alone() {
    let sandbox = study(&netrace(&[(0, 0, 1), (500, 1, 2), (900, 200, 0)]));
    sandbox.write("run.vcd", "earlier");
    let before = sandbox.files();
    sandbox
        .run("sim study/machine.yaml --vcd run.vcd --fst run.fst")
        .fails(2, &["node 200"]);
    assert!(sandbox.files() == before);
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_space_leaves_earlier_waves_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("run.waves", "earlier");
    let before = sandbox.files();
    for format in ["vcd", "fst"] {
        let arguments = format!("sim small.yaml --probe '*' --{format} run.waves");
        sandbox
            .run_limited("trap '' XFSZ; ulimit -f 16", &arguments)
            .fails(1, &["cannot write `run.", "free some space"]);
        assert!(sandbox.files() == before);
    }
}

#[test]
fn a_deadlock_keeps_its_waves() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "deadlock.yaml",
        include_str!("../../examples/ring-deadlock.yaml"),
    );
    sandbox
        .run("sim deadlock.yaml --fst run.fst")
        .ends(3, &["deadlock"]);
    assert!(
        wellen::simple::read(sandbox.path("run.fst"))
            .unwrap()
            .time_table()
            .len()
            > 1_000
    );
}

#[test]
fn a_view_that_the_user_saved_is_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("run.gtkw", "[*] My own arrangement of the traces\n");
    sandbox
        .run("sim small.yaml --vcd run.vcd")
        .warns("keeping `run.gtkw`");
    assert_eq!(
        sandbox.read("run.gtkw"),
        "[*] My own arrangement of the traces\n"
    );
}
