//! C programs on clusters: what the memory promises them, and the library.

mod atomics;
mod counts;
mod engines;
mod library;
mod litmus;
mod loops;
mod mpi;
mod notes;

use crate::support::{c, succeeds, with_file};
use ocube::Config;
use std::process::Command;

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cluster/c");
const HEADERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../sw/bare");
const BARE_FLAGS: &str = "-misa-spec=2.2 -march=rv32ima -mabi=ilp32 -O2 -ffreestanding -nostdlib -Wl,-Ttext=0,--no-relax";

/// A machine with a program of this folder that has its own `_start`, and no library or stack.
fn bare(name: &str, flags: &[&str], keys: &str) -> Config {
    let folder = tempfile::tempdir().unwrap();
    let elf = folder.path().join("it.elf");
    let gcc = std::env::var_os("RISCV_CC").unwrap_or("riscv64-unknown-elf-gcc".into());
    let mut command = Command::new(gcc);
    command
        .args(BARE_FLAGS.split(' '))
        .args(flags)
        .args(["-I", HEADERS]);
    command.arg(format!("{HERE}/{name}")).arg("-o").arg(&elf);
    assert!(command.status().unwrap().success());
    with_file("it.elf", &std::fs::read(elf).unwrap(), keys).unwrap()
}

/// The lines that a program prints. It must end well, and without a warning.
#[track_caller]
fn lines_of(text: &str, keys: &str) -> Vec<String> {
    let (printed, report) = succeeds(&c(text, keys).unwrap());
    assert_eq!(report.warnings, Vec::<String>::new());
    printed.lines().map(String::from).collect()
}

/// A program whose `main` has these statements, and knows its `core`.
fn program(statements: &str) -> String {
    let headers = "cluster.h jobs.h loops.h mpi.h stdio.h stdlib.h unistd.h".split(' ');
    let includes = String::from_iter(headers.map(|it| format!("#include <{it}>\n")));
    format!("{includes}int main(void) {{\nint core = ocube_core();\n{statements}\nreturn 0;\n}}")
}
