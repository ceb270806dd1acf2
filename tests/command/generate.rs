//! `ocube gen`: what it writes, and what it leaves alone.

use crate::sandbox::{Run, Sandbox};
use std::process::Command;

#[test]
fn the_files_are_those_reported_and_their_bench_passes() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("gen small.yaml -o build/rtl --prefix noc");
    assert_eq!(report["top"], "noc_machine");
    let mut reported: Vec<_> = (report["files"].as_array().unwrap().iter())
        .map(|name| name.as_str().unwrap())
        .collect();
    reported.sort();
    let files = sandbox.files();
    let written: Vec<_> = files
        .keys()
        .filter_map(|name| name.strip_prefix("build/rtl/"))
        .collect();
    assert_eq!(written, reported);
    assert!(written.contains(&"noc_machine.v"));
    assert!(
        written
            .iter()
            .all(|name| name.starts_with("noc_") || name.starts_with("tb/"))
    );
    Run::of(
        Command::new("make")
            .arg("icarus")
            .current_dir(sandbox.path("build/rtl/tb")),
    )
    .ends(0, &[]);
}

#[test]
fn generating_again_replaces_the_design_and_nothing_else() {
    let (fresh, used) = (Sandbox::new(), Sandbox::new());
    used.run("gen small.yaml -o rtl").succeeds();
    for sandbox in [&fresh, &used] {
        sandbox
            .run("gen small.yaml -o rtl --prefix ocube_b")
            .succeeds();
        sandbox.write("rtl/mine.v", "module mine; endmodule\n");
        sandbox.write("rtl/ocube_copy.v", used.read("rtl/ocube_machine.v"));
    }
    let before = used.files();
    // A single node has no links, and so fewer modules.
    for sandbox in [&fresh, &used] {
        sandbox
            .run("gen small.yaml -o rtl --set network.nodes=1")
            .succeeds();
    }
    let after = used.files();
    assert!(after == fresh.files() && after.len() < before.len());
    for name in ["rtl/mine.v", "rtl/ocube_copy.v", "rtl/ocube_b_machine.v"] {
        assert_eq!(after[name], before[name]);
    }
}

#[test]
fn a_refusal_changes_no_file() {
    let sandbox = Sandbox::new();
    sandbox.run("gen small.yaml -o rtl").succeeds();
    sandbox.write("project/tb/Makefile", "all:\n");
    let before = sandbox.files();
    for (options, phrase) in [
        ("-o project", "`project/tb/Makefile` is in the way"),
        ("-o small.yaml", "`small.yaml` is not a directory"),
        (
            "-o rtl --prefix ../up",
            "`../up` is not a plain Verilog identifier",
        ),
        (
            "-o rtl --set network.queue=0",
            "`network.queue` cannot be `0`",
        ),
        ("", "--output"),
    ] {
        sandbox
            .run(&format!("gen ecube {options}"))
            .fails(2, &[phrase]);
        assert!(sandbox.files() == before, "{options}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_space_leaves_the_earlier_design_whole() {
    let sandbox = Sandbox::new();
    sandbox.run("gen small.yaml -o rtl").succeeds();
    let before = sandbox.files();
    sandbox
        .run_limited("trap '' XFSZ; ulimit -f 16", "gen ecube -o rtl")
        .fails(1, &["cannot write `rtl/"]);
    assert!(sandbox.files() == before);
}
