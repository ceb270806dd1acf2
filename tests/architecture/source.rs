//! Product code as words and marks, without comments, strings and tests.

use std::fs;
use std::path::Path;

pub struct Source {
    /// From the workspace's root.
    pub path: String,
    pub tokens: Vec<String>,
}

impl Source {
    pub fn new(path: &str, text: &str) -> Self {
        // Tests come last in a file.
        let product = text.split("#[cfg(test)]").next().unwrap_or_default();
        Self {
            path: path.into(),
            tokens: tokens(product),
        }
    }

    /// `phrase` is Rust, and matches however it is spaced.
    pub fn has(&self, phrase: &str) -> bool {
        let phrase = tokens(phrase);
        self.tokens.windows(phrase.len()).any(|it| it == phrase)
    }

    pub fn is_in(&self, places: &[&str]) -> bool {
        places.iter().any(|place| self.path.starts_with(place))
    }
}

/// Every Rust file beneath `folder`.
pub fn read(folder: &str) -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut sources = Vec::new();
    for entry in fs::read_dir(root.join(folder)).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let path = format!("{folder}/{name}");
        if name == "tests" || name == "tests.rs" {
            continue;
        }
        if root.join(&path).is_dir() {
            sources.extend(read(&path));
        } else if name.ends_with(".rs") {
            let text = fs::read_to_string(root.join(&path)).unwrap();
            sources.push(Source::new(&path, &text));
        }
    }
    sources
}

/// A string is one token, with its quotes.
fn tokens(text: &str) -> Vec<String> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    while let Some(first) = rest.chars().next() {
        let past = |start: usize, end: &str| start + rest[start..].find(end).unwrap() + end.len();
        let length = match first {
            '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            'r' if rest.starts_with("r#\"") => past(3, "\"#"),
            '"' => {
                let mut is_escaped = false;
                let closes = |c| {
                    let closes = c == '"' && !is_escaped;
                    is_escaped = c == '\\' && !is_escaped;
                    closes
                };
                rest[1..].find(closes).unwrap() + 2
            }
            '\'' if rest.starts_with("'\\") => past(3, "'"),
            '\'' if rest.chars().nth(2) == Some('\'') => past(1, "'"),
            ':' if rest.starts_with("::") => 2,
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        if !token.starts_with("//") {
            tokens.push(token.into());
        }
        rest = after.trim_start();
    }
    tokens
}

#[test]
fn comments_strings_and_tests_are_not_code() {
    let text = r#"let a = ['"', '\'', 'µ']; // b::c
        f("d::e \" g"); h
            ::i();
        #[cfg(test)] j::k"#;
    let source = Source::new("", text);
    let found = ["b::c", "d::e", "g", "h::i", "j::k"].map(|it| source.has(it));
    assert_eq!(found, [false, false, false, true, false]);
}
