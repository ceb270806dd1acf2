//! `ocube cosim`: agreement, and a planted fault.

use crate::sandbox::{Run, Sandbox};

#[test]
fn the_engines_agree_and_the_report_is_that_of_sim() {
    let sandbox = Sandbox::new();
    let mut report = sandbox.json("cosim small.yaml");
    let comparisons = report
        .as_object_mut()
        .unwrap()
        .remove("comparisons")
        .unwrap();
    assert!(comparisons.as_u64() > report["cycles"].as_u64());
    assert_eq!(report, sandbox.json("sim small.yaml"));
    assert!(
        sandbox
            .run("cosim small.yaml")
            .succeeds()
            .stdout
            .contains("No difference")
    );
}

#[test]
fn a_planted_fault_is_named_with_its_cycle_and_signal() {
    let sandbox = Sandbox::new();
    sandbox.run("gen small.yaml -o rtl").succeeds();
    // Whichever block takes the port's data gets one of its bits stuck.
    let (sound, faulty) = ("(s_axis_tdata)", "(s_axis_tdata | 32'h100)");
    let mut blocks = sandbox
        .files()
        .into_keys()
        .filter(|name| name.ends_with(".v") && !name.contains("_machine"));
    let block = blocks
        .find(|name| sandbox.read(name).contains(sound))
        .unwrap();
    sandbox.write(&block, sandbox.read(&block).replace(sound, faulty));

    let run = sandbox.run("cosim small.yaml --verilog rtl --json --vcd run.vcd");
    let report = run.json();
    let mismatch = &report["mismatch"];
    assert_eq!(report["outcome"], "mismatch");
    assert!(mismatch["cycle"].as_u64() > Some(0));
    assert_ne!(mismatch["lanes"], mismatch["verilator"]);
    let signal = mismatch["signal"].as_str().unwrap();
    assert!(
        signal.starts_with("node_")
            && (signal.contains(".tx_data_") || signal.ends_with(".m_axis_tdata")),
        "{signal}"
    );
    run.ends(3, &[&format!("in cycle {}, `{signal}`", mismatch["cycle"])]);
    assert!(wellen::simple::read(sandbox.path("run.vcd")).is_ok());
}

#[test]
fn verilog_of_another_machine_is_bad_input() {
    let sandbox = Sandbox::new();
    sandbox
        .run("gen small.yaml -o rtl --set network.nodes=2")
        .succeeds();
    sandbox
        .run("cosim small.yaml --verilog rtl")
        .fails(2, &["another machine"]);
    sandbox
        .run("cosim small.yaml --verilog absent")
        .fails(2, &["absent"]);
}

#[test]
fn a_missing_verilator_is_named_with_its_remedy() {
    let sandbox = Sandbox::new();
    for arguments in ["cosim small.yaml", "sim small.yaml --engine verilator"] {
        let mut command = sandbox.command(arguments);
        command
            .env("PATH", sandbox.path("nowhere"))
            .env("OCUBE_CACHE", sandbox.path("cache"));
        Run::of(&mut command).fails(1, &["cannot run `verilator`", "install"]);
    }
}

#[test]
fn a_build_serves_only_the_flags_that_made_it() {
    let sandbox = Sandbox::new();
    let machine = "sim small.yaml --set network.nodes=1";
    let report = sandbox.json(machine);
    let with_flags = |flags: &str| {
        let mut command = sandbox.command(&format!("{machine} --engine verilator --json"));
        Run::of(command.env("OCUBE_OPT_FAST", flags))
    };
    let verilated = with_flags("").succeeds().json();
    assert_eq!(verilated["messages"], report["messages"]);
    with_flags("-O3 -fno-such-flag").fails(1, &["-fno-such-flag"]);
}

#[test]
fn a_build_serves_only_the_verilator_that_made_it() {
    let (sandbox, cosim) = (Sandbox::new(), "cosim small.yaml");
    sandbox.run(cosim).succeeds();
    // These tell their versions, and build nothing.
    let answers_only = |tool: &str, questions: &str| {
        format!(
            "case $1 in {questions}) PATH=${{PATH#*:}} exec {tool} \"$@\";; esac\n\
             echo asked to build >&2; exit 1"
        )
    };
    let compiler = answers_only("c++", "-march=native");
    sandbox.with_stand_in("c++", &compiler, cosim).succeeds();
    let same = answers_only("verilator", "--version|--getenv");
    sandbox.with_stand_in("verilator", &same, cosim).succeeds();
    let later = format!("[ $1 = --version ] && exec echo Verilator 5.999\n{same}");
    (sandbox.with_stand_in("verilator", &later, cosim)).fails(1, &["asked to build"]);
}
