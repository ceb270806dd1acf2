//! The words and marks of Flat GHC.

use crate::syntax::{Checked, Error, LONGEST_NAME, Span};
use logos::{FilterResult, Lexer, Logos};
use ocube_config::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Logos)]
#[logos(skip r"\s+")]
#[logos(skip(r"%[^\n]*", allow_greedy = true))]
pub enum Class {
    #[regex("[a-z][A-Za-z0-9_]*")]
    Atom,
    #[regex(r"'([^'\\\n]|''|\\[^\n])*'")]
    QuotedAtom,
    #[regex("[A-Z_][A-Za-z0-9_]*")]
    Variable,
    #[regex("[0-9]+")]
    Integer,
    #[regex(r":-|:=|=:=|=\\=|\\=|=<|>=|[-+*/<>=,.|()\[\]]")]
    Mark,
    /// What other languages have. It is recognised only for the sake of the message.
    #[regex(r"[0-9]+\.[0-9]+|<=|=>|==|\\==|!=|/=|<>|\\\+|->|//|\*\*|\?-|=\.\.")]
    Foreign,
    #[token("/*", skip_comment)]
    End,
}

fn skip_comment(lexer: &mut Lexer<Class>) -> FilterResult<(), ()> {
    let Some(length) = lexer.remainder().find("*/") else {
        return FilterResult::Error(());
    };
    lexer.bump(length + 2);
    FilterResult::Skip
}

#[derive(Clone)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub span: Span,
}

/// The last is `End`.
pub fn tokens(source: &str) -> Checked<Vec<Token<'_>>> {
    let token = |(class, span): (Result<Class, ()>, Span)| {
        let text = &source[span.start..source.ceil_char_boundary(span.end)];
        match class {
            Ok(Class::Foreign) | Err(()) => Err(refusal(text, &span)),
            Ok(_) if text.len() > LONGEST_NAME => {
                let title = format!("a name or number may have {LONGEST_NAME} bytes");
                Err(Error::new(&span, title, "this is longer"))
            }
            Ok(class) => Ok(Token { class, text, span }),
        }
    };
    let mut tokens = Class::lexer(source)
        .spanned()
        .map(token)
        .collect::<Checked<Vec<_>>>()?;
    let end = tokens.last().map_or(0, |it| it.span.end);
    tokens.push(Token {
        class: Class::End,
        text: "",
        span: end..end,
    });
    Ok(tokens)
}

fn refusal(text: &str, span: &Span) -> Error {
    let hint = match text {
        "/*" => return Error::new(span, "this comment never ends", "close it with `*/`"),
        _ if text.starts_with('\'') => {
            return Error::new(
                span,
                "this quoted atom never ends",
                "close it with `'` on the same line",
            );
        }
        "!" => "a clause commits at `|`: write `Head :- Guard | Body.`",
        ";" | "->" => "write a clause for each case, with its condition as the guard",
        "\\+" => "write a clause for the case, and then one whose guard is `otherwise`",
        "<=" => "write `=<`",
        "=>" => "write `>=`",
        "==" => "write `=:=` for integers, or `=` for any terms",
        "\\==" | "!=" | "/=" | "<>" => "write `=\\=` for integers, or `\\=` for any terms",
        "//" => "`/` divides integers, and a comment starts with `%`",
        "**" | "^" => "the operators are `+`, `-`, `*`, `/` and `mod`",
        "?-" => "a program starts from the goal `main`",
        "\"" | "“" | "‘" | "’" => "write text as an atom in plain single quotes",
        _ if text.starts_with(char::is_control) => "remove this control character",
        "#" => "a comment starts with `%`",
        _ if text.starts_with(|it: char| it.is_ascii_digit()) => "its only numbers are integers",
        _ => "an atom with such characters needs single quotes",
    };
    Error::new(span, format!("Flat GHC has no {}", quoted(text)), hint)
}

impl Token<'_> {
    /// The name of an atom.
    pub fn name(&self) -> Checked<String> {
        if self.class != Class::QuotedAtom {
            return Ok(self.text.into());
        }
        let mut characters = self.text[1..self.text.len() - 1].chars();
        let mut name = String::new();
        while let Some(character) = characters.next() {
            name.push(match character {
                '\'' | '\\' => match characters.next() {
                    Some('n') => '\n',
                    Some('t') => '\t',
                    Some(escaped @ ('\'' | '\\')) => escaped,
                    _ => {
                        let hint = r"the escapes are `\n`, `\t`, `\'` and `\\`";
                        return Err(Error::new(
                            &self.span,
                            "unknown escape in a quoted atom",
                            hint,
                        ));
                    }
                },
                _ => character,
            });
        }
        Ok(name)
    }
}
