//! Only the command prints or exits.

use crate::source::{self, Source};

const CRATES: [&str; 9] = [
    "config/src",
    "netlist/src",
    "gen/src",
    "engine/src",
    "hw/src",
    "sim/src",
    "nodes/dataflow/src",
    "nodes/cluster/src",
    "src",
];

const FORBIDDEN: [&str; 11] = [
    "print!",
    "println!",
    "eprint!",
    "eprintln!",
    "dbg!",
    "stdout()",
    "stderr()",
    "process::exit",
    "ExitCode",
    "indicatif",
    "anstream",
];

fn offends(source: &Source) -> bool {
    !source.is_in(&["src/command/", "src/bin/"]) && FORBIDDEN.iter().any(|it| source.has(it))
}

#[test]
fn nothing_outside_the_command_reaches_the_terminal() {
    let sources = CRATES.into_iter().flat_map(source::read);
    let offenders: Vec<_> = sources.filter(offends).map(|it| it.path).collect();
    assert_eq!(offenders, [""; 0]);
}

#[test]
fn printing_is_found() {
    let text = "writeln!(io::stderr(), x)";
    assert!(offends(&Source::new("src/study/mod.rs", text)));
    assert!(!offends(&Source::new("src/command/sim.rs", text)));
}
