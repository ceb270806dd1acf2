//! The value of a parameter, kept from being read as anything but a value.

use ocube_netlist::Sources;
use regex_lite::Regex;
use std::sync::LazyLock;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let based = r"([1-9]\d*)?'s?(b[01][01_]*|o[0-7][0-7_]*|d\d[\d_]*|h[\da-f][\da-f_]*)";
    Regex::new(&format!(r"(?i)^-?(\d[\d_]*(\.\d+)?|{based})$")).expect("it is valid")
});

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Parameter {
    /// Such as `1024`, `-3` or `32'hff`.
    Number(String),
    Text(String),
}

impl Parameter {
    /// `0xff`, `true` and `false` are numbers too. Double quotes make anything text.
    pub fn of(text: &str) -> Self {
        let hexadecimal = text
            .strip_prefix("0x")
            .map(|digits| format!("{}'h{digits}", (4 * digits.replace('_', "").len()).max(32)));
        let number = match text {
            "true" => "1'b1",
            "false" => "1'b0",
            _ => hexadecimal.as_deref().unwrap_or(text),
        };
        match text.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
            _ if NUMBER.is_match(number) => Self::Number(number.into()),
            quoted => Self::Text(quoted.unwrap_or(text).into()),
        }
    }

    pub(super) fn verilog(&self) -> String {
        match self {
            // Tools differ over a number of no stated size that needs more than 32 bits.
            Self::Number(number) => match number.trim_start_matches('-').parse::<u128>() {
                Ok(size) if size > i32::MAX as u128 => {
                    number.replace(&size.to_string(), &format!("{}'sd{size}", size.ilog2() + 2))
                }
                _ if NUMBER.is_match(number) => number.clone(),
                _ => Self::Text(number.clone()).verilog(),
            },
            Self::Text(text) => {
                let letters = text.bytes().map(|byte| match byte {
                    b' '..=b'~' if !br#""\`"#.contains(&byte) => char::from(byte).to_string(),
                    _ => format!("\\{byte:03o}"),
                });
                format!("\"{}\"", String::from_iter(letters))
            }
        }
    }
}

/// `#(.WORDS(1024)) `, or nothing.
pub(crate) fn assignments(sources: &Sources) -> String {
    let each = sources
        .parameters
        .iter()
        .map(|(name, value)| format!(".{name}({value})"));
    match Vec::from_iter(each).join(", ") {
        all if all.is_empty() => all,
        all => format!("#({all}) "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_not_a_number_stays_text() {
        let cases = [
            ("-3", "-3"),
            ("32'hdead_beef", "32'hdead_beef"),
            ("0x10", "32'h10"),
            ("4294967296", "34'sd4294967296"),
            ("true", "1'b1"),
            ("\"12\"", "\"12\""),
            ("1)); endmodule \"`x\n", r#""1)); endmodule \042\140x\012""#),
        ];
        for (typed, verilog) in cases {
            assert_eq!(Parameter::of(typed).verilog(), verilog);
        }
    }
}
