//! Lays out a module's ports, each with its comment and each interface under a heading.

use super::text::{COLUMNS, INDENT, Text, range};
use ocube_netlist::ir::{self, Interface};

/// However long the ports' names are, a comment gets this many columns.
const NARROWEST_COMMENT: usize = 32;

/// Tools take a comment that starts with one of these as a command.
const DIRECTIVES: [&str; 6] = [
    "ambit",
    "cadence",
    "pragma",
    "synopsys",
    "synthesis",
    "verilator",
];

pub(super) struct Port {
    pub kind: &'static str,
    pub range: String,
    pub name: String,
    pub comment: &'static str,
    pub interface: Option<Interface>,
}

impl Port {
    pub const INPUT: &str = "input  wire";
    pub const OUTPUT: &str = "output wire";
    pub const OUTPUT_REG: &str = "output reg ";

    pub fn new(kind: &'static str, width: u32, name: &str, source: &ir::Port) -> Self {
        Self {
            kind,
            range: range(width),
            name: name.into(),
            comment: source.comment,
            interface: source.interface.clone(),
        }
    }

    /// `clock` or `reset`.
    pub fn control(name: &str) -> Self {
        let comment = match name {
            "clock" => "State changes at its rising edge.",
            _ => "Synchronous and active high.",
        };
        Self {
            kind: Self::INPUT,
            range: String::new(),
            name: name.into(),
            comment,
            interface: None,
        }
    }
}

pub(super) fn declare(text: &mut Text, ports: &[Port]) {
    let widest = |part: fn(&Port) -> usize| ports.iter().map(part).max().unwrap_or_default();
    let (ranges, names) = (widest(|it| it.range.len()), widest(|it| it.name.len()) + 1);
    let mut left = ports.len();
    for group in ports.chunk_by(|a, b| a.interface == b.interface) {
        text.gap();
        if let Some(Interface { name, comment }) = &group[0].interface
            && !comment.is_empty()
        {
            commented(text, "", &format!("{name}: {comment}"));
        }
        for port in group {
            left -= 1;
            let name = format!("{}{}", port.name, if left > 0 { "," } else { "" });
            let code = format!("{} {:ranges$}{name:names$}  ", port.kind, port.range);
            commented(text, &code, port.comment);
        }
    }
}

/// `code` and then `comment`, which goes on in the same column if it is long.
fn commented(text: &mut Text, code: &str, comment: &str) {
    let room = COLUMNS.saturating_sub(INDENT + code.len() + "// ".len());
    let mut lines: Vec<String> = Vec::new();
    for word in comment.split_whitespace() {
        let is_directive = DIRECTIVES
            .iter()
            .any(|it| word.to_lowercase().starts_with(it));
        match lines.last_mut() {
            Some(line) if is_directive || line.len() + word.len() < room.max(NARROWEST_COMMENT) => {
                *line += &format!(" {word}");
            }
            _ if is_directive => lines.push(format!("- {word}")),
            _ => lines.push(word.into()),
        }
    }
    if lines.is_empty() {
        text.line(code.trim_end());
    }
    for (index, line) in lines.iter().enumerate() {
        let start = if index == 0 { code } else { "" };
        text.line(format!("{start:0$}// {line}", code.len()));
    }
}
