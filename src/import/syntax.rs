//! BookSim's syntax: `key = value;` with `//` comments, where a value may be a list in braces.

use ocube_config::text_file;
use ocube_config::{Diagnostic, Place, Result, quoted};
use std::path::Path;

const MAX_FILE: u64 = 1 << 20;

pub struct Statement {
    pub key: String,
    pub value: Place,
}

pub fn file(path: &Path) -> Result<Vec<Statement>> {
    let statements = statements(text_file::read(path, "BookSim", MAX_FILE)?, false)?;
    if statements.is_empty() {
        let title = format!("`{}` sets no key", path.display());
        return Err(Diagnostic::bad_input(title).help("BookSim's files hold `key = value;`"));
    }
    Ok(statements)
}

pub fn argument(text: &str) -> Result<Vec<Statement>> {
    statements(Place::whole(None, text.into()), true)
}

fn statements(mut rest: Place, may_end_open: bool) -> Result<Vec<Statement>> {
    let mut statements = Vec::new();
    loop {
        let key = token(&mut rest);
        if key.text().is_empty() {
            return Ok(statements);
        }
        let [equals, value, end] = [(); 3].map(|()| token(&mut rest));
        let is_word = |token: &Place| token.text().starts_with(is_in_word);
        let (place, label) = if !is_word(&key) {
            (&key, "expected a key, or `//` before a comment")
        } else if equals.text() != "=" {
            (&key, "expected `=` after this")
        } else if !is_word(&value) {
            (
                &equals,
                "expected a number, a word or a list after this, without quotes",
            )
        } else if end.text() != ";" && !(may_end_open && end.text().is_empty()) {
            (&value, "expected `;` after this; a value holds no blanks")
        } else {
            let key = key.text().to_lowercase();
            statements.push(Statement { key, value });
            continue;
        };
        let title = format!("{} does not begin a `key = value;`", quoted(key.text()));
        return Err(Diagnostic::bad_input(title).at(place, label));
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "_-/.+(){},".contains(letter)
}

/// Takes a word or one other character from `rest`. It is empty at the end.
fn token(rest: &mut Place) -> Place {
    let mut text = rest.text().trim_start();
    while text.starts_with("//") {
        text = text.split_once('\n').unwrap_or_default().1.trim_start();
    }
    let length = match text.find(|letter| !is_in_word(letter)) {
        Some(0) => text.ceil_char_boundary(1),
        end => end.unwrap_or(text.len()),
    };
    let start = rest.text().len() - text.len();
    let token = rest.part(start..start + length);
    *rest = rest.part(start + length..usize::MAX);
    token
}

/// The outermost items of `{a,{b,c}}`, or else the value itself. There is at least one.
pub fn items(value: &str) -> Vec<&str> {
    let Some(inside) = value.strip_prefix('{').and_then(|it| it.strip_suffix('}')) else {
        return vec![value];
    };
    let mut depth = 0;
    let separates = |letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        letter == ',' && depth == 0
    };
    inside.split(separates).collect()
}

pub fn wholes(list: &str) -> Option<Vec<u32>> {
    items(list).iter().map(|item| item.parse().ok()).collect()
}

/// The name and the arguments of `name(arguments)`, or of `name` alone.
pub fn call(value: &str) -> (&str, &str) {
    let (name, arguments) = value.split_once('(').unwrap_or((value, ""));
    (name, arguments.trim_end_matches(')'))
}
