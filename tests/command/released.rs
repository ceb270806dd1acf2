//! What users wrote for an earlier release, or stored with it, goes on working.

#[allow(dead_code, reason = "nothing calls its `main`")]
#[path = "../released/examples/odd_even.rs"]
mod odd_even;

use crate::sandbox::{Run, Sandbox};
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::Command;

/// Holds a copy of `tests/released`.
fn released() -> Sandbox {
    fn copy(from: &Path, prefix: &str, sandbox: &Sandbox) {
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            let name = format!("{prefix}{}", entry.file_name().display());
            match entry.path().is_dir() {
                true => copy(&entry.path(), &format!("{name}/"), sandbox),
                false => sandbox.write(&name, fs::read(entry.path()).unwrap()),
            }
        }
    }
    let (sandbox, package) = (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    copy(&package.join("tests/released"), "", &sandbox);
    sandbox
}

/// The files directly in `folder` whose names have that ending.
fn files_in(sandbox: &Sandbox, folder: &str, ending: &str) -> Vec<String> {
    let is_meant =
        |name: &String| Path::new(name).parent() == Some(folder.as_ref()) && name.ends_with(ending);
    let names: Vec<_> = sandbox.files().into_keys().filter(is_meant).collect();
    assert!(!names.is_empty(), "{folder}");
    names
}

/// Each command of a record, with the lines that follow it.
fn records(text: &str) -> Vec<(&str, Vec<&str>)> {
    let mut records: Vec<(_, Vec<_>)> = Vec::new();
    for line in text.lines() {
        match line.strip_prefix("$ ") {
            Some(arguments) => records.push((arguments, Vec::new())),
            None => records.last_mut().unwrap().1.push(line),
        }
    }
    assert!(records.len() > 1 && records.iter().all(|it| !it.1.is_empty()));
    records
}

#[test]
fn what_show_printed_is_still_that_preset() {
    let sandbox = released();
    for name in files_in(&sandbox, "show", ".yaml") {
        let shown = sandbox.run(&format!("show {name}")).succeeds().stdout;
        let mut lines = shown.lines();
        for old in sandbox.read(&name).lines() {
            assert!(lines.any(|line| line == old), "{name} has lost `{old}`");
        }
    }
}

#[test]
fn machines_programs_and_studies_still_open() {
    let sandbox = released();
    let opens = |arguments: String| {
        let run = sandbox.run(&arguments);
        assert_eq!(run.status, Some(0), "{arguments}: {}", run.stderr);
    };
    for name in files_in(&sandbox, "examples", ".yaml") {
        opens(format!("show {name}"));
    }
    for name in files_in(&sandbox, "examples/simula", ".sim") {
        opens(format!(
            "show objects --set traffic.pattern=simula --set traffic.file={name}"
        ));
    }
    for folder in ["examples/studies", "examples/thesis", "examples/booksim"] {
        for name in files_in(&sandbox, folder, ".yaml") {
            // Every point is checked, but none falls in this shard.
            opens(format!("sweep {name} -o results --shard 99999/100000"));
        }
    }
}

#[test]
fn a_sweep_folder_keeps_its_runs_and_its_columns() {
    let sandbox = released();
    let before = sandbox.files();
    let table = || {
        let mut reader = csv::Reader::from_path(sandbox.path("sweep/results.csv")).unwrap();
        let rows = reader.deserialize::<std::collections::BTreeMap<String, String>>();
        rows.map(Result::unwrap).collect::<Vec<_>>()
    };
    let old_rows = table();
    let run = sandbox.run("sweep study.yaml -o sweep");
    assert_eq!(run.status, Some(0), "{}", run.stderr);

    let after = sandbox.files();
    for (name, contents) in &before {
        let is_stored_run = name.starts_with("sweep/points/");
        let now = after.get(name).unwrap_or_else(|| panic!("{name} is gone"));
        assert!(!is_stored_run || now == contents, "{name} has changed");
    }
    let rows = table();
    assert_eq!(rows.len(), old_rows.len());
    for (old, new) in old_rows.iter().zip(&rows) {
        assert!(old.keys().all(|column| new.contains_key(column)), "{new:?}");
        for column in ["series", "traffic.load", "seed", "outcome", "mean_distance"] {
            assert_eq!(new[column], old[column], "{column}");
        }
    }
}

#[test]
fn a_compiled_program_prints_what_it_did() {
    let sandbox = released();
    let run = sandbox.run("run ring.elf --set network.nodes=4");
    assert_eq!(
        (run.status, run.stdout),
        (Some(0), sandbox.read("ring.txt"))
    );
}

#[test]
fn every_flag_is_still_taken() {
    let sandbox = released();
    for (arguments, flags) in records(&sandbox.read("flags.txt")) {
        let help = sandbox.run(arguments).succeeds().stdout;
        for flag in flags {
            let lists = |line: &str| {
                let rest = line.trim_start().strip_prefix(flag);
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '[']))
            };
            assert!(help.lines().any(lists), "`{arguments}` has lost {flag}");
        }
    }
}

#[test]
fn every_field_is_still_reported() {
    /// A name may itself hold dots, as a study's keys do.
    fn has(value: &Value, path: &str) -> bool {
        let child = |name: &str| match name {
            "0" => value.get(0),
            _ => value.get(name),
        };
        let mut splits = path
            .match_indices('.')
            .map(|(at, _)| (&path[..at], &path[at + 1..]));
        child(path).is_some()
            || splits.any(|(name, rest)| child(name).is_some_and(|it| has(it, rest)))
    }
    let sandbox = released();
    for (arguments, paths) in records(&sandbox.read("fields.txt")) {
        let output = sandbox.run(arguments).json();
        let lost: Vec<_> = paths.iter().filter(|path| !has(&output, path)).collect();
        assert!(lost.is_empty(), "`{arguments}` has lost {lost:?}");
    }
}

#[test]
fn every_verilog_port_keeps_its_name_direction_and_width() {
    let record = released().read("ports.txt");
    for (arguments, old_ports) in records(&record) {
        let sandbox = Sandbox::new();
        assert_eq!(sandbox.run(arguments).status, Some(0), "{arguments}");
        let (top, _) = old_ports[0].split_once('.').unwrap();
        let script = format!("read_verilog -lib rtl/{top}.v; write_json");
        let mut yosys = Command::new("yosys");
        yosys
            .args(["-q", "-p", &script])
            .current_dir(sandbox.path(""));
        let design = Run::of(&mut yosys).json();
        let describe = |(name, port): (&String, &Value)| {
            let (direction, bits) = (port["direction"].as_str(), port["bits"].as_array());
            format!(
                "{top}.{name} {} {}",
                direction.unwrap(),
                bits.unwrap().len()
            )
        };
        let ports = design["modules"][top]["ports"].as_object().unwrap();
        let mut ports: Vec<_> = ports.iter().map(describe).collect();
        let mut old_ports = old_ports;
        ports.sort_unstable();
        old_ports.sort_unstable();
        assert_eq!(ports, old_ports, "{arguments}");
    }
}
