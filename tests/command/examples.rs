//! Every file in `examples/` does what its comment says.

use crate::sandbox::{Run, Sandbox};
use std::fs;
use std::path::Path;

#[test]
fn every_example_runs() {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    let paths = fs::read_dir(directory)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let machines: Vec<_> = paths
        .filter(|path| path.extension() == Some("yaml".as_ref()))
        .collect();
    assert!(!machines.is_empty());
    for machine in machines {
        let sandbox = Sandbox::new();
        let sim = |options| {
            Run::of(
                sandbox
                    .command(&format!("sim --json {options}"))
                    .arg(&machine),
            )
        };
        let mut run = sim("");
        if machine.ends_with("deadlock.yaml") {
            assert_eq!(run.ends(3, &["stuck"]).json()["outcome"], "deadlock");
            run = sim("--set network.routing=ordered");
        }
        let messages = &run.succeeds().json()["messages"];
        assert!(messages["measured"].as_u64() > Some(100), "{machine:?}");
        assert_eq!(messages["delivered"], messages["sent"], "{machine:?}");
    }
}
