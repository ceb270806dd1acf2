//! Writes what a block's RAMs hold at power-on.

use super::Writer;
use crate::verilog::text::{Text, literal, literal_in};
use ocube_netlist::ir::Radix;

/// Yosys takes time in the square of the words that one `initial` block sets, so a RAM's words are
/// shared among blocks of this many, unless that would take more than the most blocks.
const INITIAL_WORDS: usize = 128;
const MOST_INITIAL_BLOCKS: usize = 1024;

/// So many words are copied from a constant. With a statement for each word of a program, a
/// Verilator model takes minutes to compile.
const DENSE: usize = 64;
const WORDS_IN_A_LINE: usize = 6;

impl Writer<'_> {
    pub(super) fn ram_contents(&self, text: &mut Text) {
        let (i, mut constants) = (&self.counter, 0);
        text.line(format!("integer {i};"));
        for (ram, name) in self.block.module.rams.iter().zip(&self.block.rams) {
            let (width, share) = (
                ram.width,
                INITIAL_WORDS.max(ram.words() / MOST_INITIAL_BLOCKS),
            );
            for start in (0..ram.words()).step_by(share) {
                let end = ram.words().min(start + share);
                let word = |address| ram.contents.get(address).copied().unwrap_or(0);
                let set = Vec::from_iter((start..end).filter(|&address| word(address) != 0));
                let fill = format!("for ({i} = {start}; {i} < {end}; {i} = {i} + 1) {name}[{i}]");
                if set.len() > DENSE {
                    let constant = format!("{}_{constants}", self.image);
                    constants += 1;
                    declare(text, &constant, width, (start..end).map(word));
                    let bits = format!("({} - {i}) * {width} +: {width}", end - 1);
                    text.line("initial");
                    text.indented(|text| text.line(format!("{fill} = {constant}[{bits}];")));
                    continue;
                }
                text.line("initial begin");
                text.indented(|text| {
                    if set.len() < end - start {
                        text.line(format!("{fill} = {};", literal(width, 0)));
                    }
                    for address in set {
                        text.line(format!(
                            "{name}[{address}] = {};",
                            hexadecimal(width, word(address))
                        ));
                    }
                });
                text.line("end");
            }
        }
    }
}

/// A RAM holds programs and tables.
fn hexadecimal(width: u32, word: u32) -> String {
    literal_in(Some(Radix::Hexadecimal), width, word)
}

/// The first word is the most significant.
fn declare(text: &mut Text, name: &str, width: u32, words: impl Iterator<Item = u32>) {
    let words = Vec::from_iter(words.map(|word| hexadecimal(width, word)));
    let top = words.len() * width as usize - 1;
    text.line(format!("localparam [{top}:0] {name} = {{"));
    text.indented(|text| {
        let mut lines = words.chunks(WORDS_IN_A_LINE).peekable();
        while let Some(line) = lines.next() {
            let comma = if lines.peek().is_some() { "," } else { "" };
            text.line(format!("{}{comma}", line.join(", ")));
        }
    });
    text.line("};");
}
