//! Lays out Verilog text: indentation, wrapped lines, literals and instances.

use super::ports::{self, Port};
use super::{File, GENERATED};
use ocube_netlist::ir::Radix;
use pretty::RcDoc;
use std::fmt::Display;

pub(super) const COLUMNS: usize = 100;
pub(super) const INDENT: usize = 2;

/// Text that breaks into lines only if it has to.
pub(super) type Doc = RcDoc<'static>;

pub(super) fn doc(text: impl Display) -> Doc {
    Doc::as_string(text)
}

/// `head` and `body` on one line if they fit, or else `body` indented below.
pub(super) fn hanging(head: Doc, body: Doc) -> Doc {
    head.append(Doc::line().append(body).nest(2 * INDENT as isize).group())
}

/// `{a, b, c}`, filling each line before it starts the next.
pub(super) fn concatenation(parts: impl IntoIterator<Item = Doc>) -> Doc {
    let parts = Doc::intersperse(parts, doc(",").append(Doc::softline()));
    doc("{").append(parts.nest(1)).append("}")
}

/// A constant whose base the source does not give. Large ones are seldom counts.
pub(super) fn literal(width: u32, value: u32) -> String {
    literal_in(None, width, value)
}

pub(super) fn literal_in(radix: Option<Radix>, width: u32, value: u32) -> String {
    let (base, digits) = match (radix, width, value) {
        (_, 1, _) | (Some(Radix::Binary), ..) => ('b', format!("{value:00$b}", width as usize)),
        (Some(Radix::Decimal), ..) | (None, _, ..1024) => return format!("{width}'d{value}"),
        (_, 17.., 0) => ('h', "0".into()),
        _ => ('h', format!("{value:00$x}", width.div_ceil(4) as usize)),
    };
    match digits.len() {
        6.. if base == 'h' => {
            let (high, low) = digits.split_at(digits.len() - 4);
            format!("{width}'h{high}_{low}")
        }
        _ => format!("{width}'{base}{digits}"),
    }
}

/// The range in a declaration, with the space after it. A single bit has none.
pub(crate) fn range(width: u32) -> String {
    match width {
        1 => String::new(),
        _ => format!("[{}:0] ", width - 1),
    }
}

pub(super) fn select(name: &str, offset: u32, width: u32) -> String {
    match width {
        1 => format!("{name}[{offset}]"),
        _ => format!("{name}[{}:{offset}]", offset + width - 1),
    }
}

#[derive(Default)]
pub(crate) struct Text {
    text: String,
    depth: usize,
    gap_due: bool,
    block_is_empty: bool,
}

impl Text {
    pub(super) fn generated() -> Self {
        let mut text = Self::default();
        text.line(format!(
            "// {GENERATED}. Edits are lost when it runs again."
        ));
        text
    }

    pub fn line(&mut self, line: impl Display) {
        if std::mem::take(&mut self.gap_due) {
            self.text.push('\n');
        }
        self.block_is_empty = false;
        self.text += &format!("{:1$}{line}\n", "", self.depth * INDENT);
    }

    /// Puts one empty line before whatever follows at this depth.
    pub(super) fn gap(&mut self) {
        self.gap_due = !self.block_is_empty;
    }

    pub(super) fn wrapped(&mut self, content: Doc) {
        let room = COLUMNS.saturating_sub(self.depth * INDENT);
        for line in content.pretty(room).to_string().lines() {
            self.line(line);
        }
    }

    pub fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        self.block_is_empty = !self.gap_due;
        write(self);
        self.depth -= 1;
        (self.gap_due, self.block_is_empty) = (false, false);
    }

    pub(super) fn instance(&mut self, module: &str, name: &str, pins: Vec<(&str, Doc)>) {
        let pins = pins.into_iter().map(|(port, value)| {
            let inside = Doc::line_().append(value).nest(INDENT as isize);
            doc(format!(".{port}("))
                .append(inside.append(Doc::line_()).group())
                .append(")")
        });
        self.gap();
        self.line(format!("{module} {name} ("));
        self.indented(|text| {
            let mut pins = pins.peekable();
            while let Some(pin) = pins.next() {
                text.wrapped(pin.append(if pins.peek().is_some() { "," } else { "" }));
            }
        });
        self.line(");");
        self.gap();
    }

    /// The lines that `write` gives, as the body of a module in a file of its own.
    pub(super) fn module(
        name: &str,
        about: &[String],
        ports: &[Port],
        write: impl FnOnce(&mut Self),
    ) -> File {
        let mut text = Self::generated();
        if !about.is_empty() {
            text.line("//");
        }
        for line in about {
            text.line(format!("// {line}").trim_end());
        }
        text.gap();
        text.line("`default_nettype none");
        text.gap();
        text.line(format!("module {name} ("));
        text.indented(|text| ports::declare(text, ports));
        text.line(");");
        text.gap();
        text.indented(write);
        text.gap();
        text.line("endmodule");
        text.gap();
        text.line("`default_nettype wire");
        text.into_file(format!("{name}.v"))
    }

    /// Marks bits as unused on purpose: lint passes over a wire with such a name.
    pub(super) fn sink(&mut self, name: &str, bits: Vec<String>) {
        if !bits.is_empty() {
            let bits = concatenation(["1'b0".into()].into_iter().chain(bits).map(doc));
            self.gap();
            self.wrapped(hanging(
                doc(format!("wire {name} =")),
                doc("&").append(bits.nest(1)).append(";"),
            ));
        }
    }

    pub fn into_file(self, path: String) -> File {
        File {
            path: path.into(),
            text: self.text,
        }
    }
}
