//! Yosys's errors and warnings, as remarks on the source.

use super::search::Search;
use ocube_netlist::yosys::STUB;
use ocube_netlist::{Remark, Sources};
use regex_lite::Regex;
use std::sync::LazyLock;

const MOST_WARNINGS: usize = 10;

/// Warnings of how Yosys goes about its work, which change nothing that is simulated.
const HARMLESS: [&str; 6] = [
    "Replacing memory",
    "Replacing floating point parameter",
    "Encountered `",
    "tri-state",
    "parallel_case",
    "full_case",
];

/// What Yosys says, a plainer message, what to look for in the source if it gives no line, and help.
/// `$it` and `$within` stand for what the first has matched; the latter is the module to search.
const EXPLANATIONS: [[&str; 4]; 11] = [
    [
        r"^Module `(?<it>\w+)` referenced in module `(?<within>\w+)` .* is not part of the design",
        "the module `$it` is missing",
        r"\b$it\b",
        "add its file to the sources; a vendor's primitive needs a synthesisable model",
    ],
    [
        r"^Module `(?<module>\w+)` referenced in module `(?<within>\w+)` .* (?<what>port|parameter) named '(?<it>\w+)'",
        "`$module` has no $what `$it`",
        r"\.\s*$it\b",
        "",
    ],
    [
        r"defparam `(?<it>\w+)`",
        "this instance sets a parameter `$it`, which its module lacks",
        r"\.\s*$it\b",
        "",
    ],
    [
        r"^Latch inferred for signal `(?<within>\w+)\.(?<it>\w+)",
        "`$it` is a latch",
        r"\b$it\b[^;,=]*=[^=]",
        "assign it on every path through the block, or give it a default first",
    ],
    [
        r"^Async reset (?<it>\w+) yields non-constant value .* for signal (?<signal>\S+)",
        "the asynchronous reset `$it` does not give `$signal` a constant",
        r"edge\s+$it\b",
        "test it first in the block: `if (x)` after `posedge x`, and `if (!x)` after `negedge x`",
    ],
    [
        r"^System task `\$(?<it>display|write)` outside initial block",
        "`$$$it` is left out, since only hardware is read",
        r"\$$$it\b",
        "",
    ],
    [
        r"^(System task|Can't resolve task name) `\$(?<it>\w+)`",
        "Yosys does not take `$$$it` here",
        r"\$$$it\b",
        "put it within `ifndef SYNTHESIS; a node ends the run with its outputs `done` and `failed`",
    ],
    [
        r"^Can ?n.t open (include )?file `(?<it>[^`]*)`",
        "there is no file `$it`",
        "\"$it\"",
        "give the whole name in one string, relative to the file that has it, to an include \
         directory or to the machine's file",
    ],
    [
        r"^Resizing cell port (?<within>\w+)\.(?<cell>\S+)\.(?<it>\w+) from (?<from>\d+) bits to (?<to>\d+)",
        "`$cell.$it` has $to bits, but is connected to $from",
        r"\b$cell\b[^;]*\.\s*$it\b",
        "",
    ],
    [
        r"^Module name in defparam contains non-constant",
        "an instance sets a `localparam`, which only its module can",
        "",
        "",
    ],
    [
        r"^(?<it>syntax error.*)",
        "Yosys cannot read the design: $it",
        "",
        "Yosys reads Verilog-2005 and part of SystemVerilog; a newer Yosys or `sv2v` reads more",
    ],
];

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("it is valid")
}

static LINE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^(?:([^\s:]+):(\d+)[\d.-]*: )?(ERROR|Warning): (.*)$"));

/// Yosys's name for a module with parameters.
static DERIVED: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\$paramod(?:\$[0-9a-f]+)?\\(\w+)(?:\\\w+=s?\d+'[01xz]+)*"));

/// It quotes names as `this'.
static QUOTED: LazyLock<Regex> = LazyLock::new(|| regex(r"`([^`']*)['`]"));

/// Those of one severity. Messages that have no explanation get `preamble`.
fn remarks(log: &str, [severity, preamble]: [&str; 2], search: &Search) -> Vec<Remark> {
    let explanations = EXPLANATIONS.map(|[said, rest @ ..]| (regex(said), rest));
    let lines = LINE.captures_iter(log).filter(|it| &it[3] == severity);
    let explained = lines.map(|found| {
        // It marks the source's names with a backslash.
        let said = DERIVED
            .replace_all(found[4].trim_end_matches(['.', '!', '\r']), "$1")
            .replace('\\', "");
        let said = QUOTED.replace_all(&said, "`$1`");
        let line = found.get(2).and_then(|it| it.as_str().parse().ok());
        let place = line
            .filter(|&line| line > 0)
            .map(|line| (found[1].into(), line));
        let mut known = explanations.iter();
        let Some((parts, [message, sought, help])) =
            known.find_map(|(it, rest)| Some((it.captures(&said)?, rest)))
        else {
            return Remark {
                place,
                ..Remark::new(format!("{preamble}{said}"))
            };
        };
        let [message, sought] = [message, sought].map(|template| {
            let mut text = String::new();
            parts.expand(template, &mut text);
            text
        });
        let within = parts.name("within").map(|it| it.as_str());
        Remark {
            place: place.or_else(|| search.find(within, &sought)),
            message,
            help: (!help.is_empty()).then(|| help.to_string()),
        }
    });
    explained.collect()
}

pub(super) fn error(log: &str, sources: &Sources) -> Option<Remark> {
    let search = Search::of(sources);
    if log.contains(&format!("module `\\{STUB}'")) && log.contains("is not part of the design") {
        return Some(search.lacks_top());
    }
    let own = (log.contains("defparam") || log.contains("parameter named"))
        .then(|| search.wrong_parameter());
    let first = || {
        remarks(log, ["ERROR", "Yosys cannot read the design: "], &search)
            .into_iter()
            .next()
    };
    own.flatten().or_else(first)
}

pub(super) fn warnings(log: &str, sources: &Sources) -> Vec<Remark> {
    let (mut all, is_harmless) = (Vec::new(), |line: &&str| {
        HARMLESS.iter().any(|it| line.contains(it))
    });
    let mut lines = Vec::from_iter(log.lines().filter(|line| !is_harmless(line)));
    lines.dedup();
    if !lines.is_empty() {
        for remark in remarks(
            &lines.join("\n"),
            ["Warning", "Yosys: "],
            &Search::of(sources),
        ) {
            all.extend((!all.contains(&remark)).then_some(remark));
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
