//! A value for each instance, as a `localparam` that a generate loop indexes.

use crate::verilog::text::Text;

const DIGITS_PER_LINE: usize = 64;

pub(super) struct Table {
    pub name: String,
    pub width: u32,
    pub values: Vec<u32>,
}

impl Table {
    /// Entries start on hexadecimal digits, so that they can be read.
    fn stride(&self) -> usize {
        self.width.next_multiple_of(4) as usize
    }

    /// The entry of instance `i`.
    pub fn entry(&self) -> String {
        format!("{}[i*{} +: {}]", self.name, self.stride(), self.width)
    }

    pub fn declare(&self, text: &mut Text) {
        let (stride, digits) = (self.stride(), self.stride() / 4);
        let top = self.values.len() * stride - 1;
        text.gap();
        text.line(format!("localparam [{top}:0] {} = {{", self.name));
        text.indented(|text| {
            let per_line = DIGITS_PER_LINE / (digits + 1);
            for (line, values) in self.values.chunks(per_line).enumerate().rev() {
                let entries: Vec<_> = (values.iter().rev())
                    .map(|value| format!("{value:0digits$x}"))
                    .collect();
                text.line(format!(
                    "{}'h{}{}  // {} down to {}",
                    values.len() * stride,
                    entries.join("_"),
                    if line > 0 { "," } else { " " },
                    line * per_line + values.len() - 1,
                    line * per_line,
                ));
            }
        });
        text.line("};");
    }
}
