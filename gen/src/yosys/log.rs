//! Yosys's errors and warnings, as remarks on the source.

use ocube_netlist::{Remark, Sources};
use regex_lite::Regex;
use std::sync::LazyLock;

const MOST_WARNINGS: usize = 10;

/// Warnings of how Yosys goes about its work, which change nothing that is simulated.
const HARMLESS: [&str; 5] = [
    "Replacing memory",
    "Encountered `",
    "tri-state",
    "parallel_case",
    "full_case",
];

static LINE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m)^(?:([^\s:]+):(\d+)[\d.-]*: )?(ERROR|Warning): (.*)$";
    Regex::new(pattern).expect("it is valid")
});

/// Yosys marks the source's names with a backslash, and quotes them as `this'.
static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"`\\?([^`']*)['`]").expect("it is valid"));

fn remarks<'a>(log: &'a str, severity: &'a str) -> impl Iterator<Item = Remark> + 'a {
    let lines = LINE.captures_iter(log).filter(move |it| &it[3] == severity);
    lines.map(|found| Remark {
        place: found
            .get(1)
            .map(|file| (file.as_str().into(), found[2].parse().unwrap_or(0))),
        message: NAME
            .replace_all(found[4].trim_end_matches(['.', '!', '\r']), "`$1`")
            .into(),
        help: None,
    })
}

pub(super) fn error(
    log: &str,
    Sources {
        top, parameters, ..
    }: &Sources,
) -> Option<Remark> {
    let remark = remarks(log, "ERROR").next()?;
    let is_blamed = |name: &&String| remark.message.ends_with(&format!("defparam `{name}`"));
    if let Some(name) = parameters.iter().map(|it| &it.0).find(is_blamed) {
        return Some(Remark::new(format!("`{top}` has no parameter `{name}`")));
    }
    let help = match &remark.message {
        it if it.contains("open") && it.contains("file") => Some(
            "give the whole name in one string, relative to the file that has it, to an include \
             directory or to the machine's file",
        ),
        it if it.contains("syntax error") => Some(
            "Yosys reads Verilog-2005 and part of SystemVerilog; a newer Yosys or `sv2v` reads more",
        ),
        _ => None,
    };
    Some(Remark {
        message: format!("Yosys cannot read the design: {}", remark.message),
        help: help.map(String::from),
        ..remark
    })
}

pub(super) fn warnings(log: &str) -> Vec<Remark> {
    let mut all = Vec::new();
    for mut remark in remarks(log, "Warning") {
        remark.message.insert_str(0, "Yosys: ");
        if !HARMLESS.iter().any(|it| remark.message.contains(it)) && !all.contains(&remark) {
            all.push(remark);
        }
    }
    all
}

pub(super) fn at_most_a_few(mut warnings: Vec<Remark>) -> Vec<Remark> {
    if let more @ 2.. = warnings.len().saturating_sub(MOST_WARNINGS) {
        warnings.truncate(MOST_WARNINGS);
        warnings.push(Remark::new(format!(
            "{more} more warnings about the Verilog are not shown"
        )));
    }
    warnings
}
