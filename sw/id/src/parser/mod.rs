//! Reads the text of a program. The parts of this folder reduce what they read to the forms of [`crate::syntax`].

mod braces;
mod comprehensions;
mod declarations;
mod expressions;
mod forms;
mod loops;

use crate::Argument;
use crate::syntax::{Checked, DEEPEST_TEXT, Error, Name, Program, Span, Written};
use crate::token::{Class, Token, tokens};
use ocube_config::quoted;

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    position: usize,
    depth: usize,
    made_up: usize,
    /// The fields that are declared `inverse`, anywhere in the program.
    inverses: Vec<&'a str>,
}

pub fn parse(source: &str, arguments: &[Argument]) -> Checked<Program> {
    Parser::new(source)?.program(arguments)
}

/// A type that ocube itself has written.
pub fn signature(text: &str) -> Written {
    Parser::new(text)
        .and_then(|mut it| it.written())
        .ok()
        .expect("it is a type")
}

impl<'a> Parser<'a> {
    fn new(source: &'a str) -> Checked<Self> {
        let tokens = tokens(source)?;
        let inverses = tokens
            .windows(4)
            .filter(|it| it[1].text == ":" && it[3].text == "inverse")
            .map(|it| it[0].text)
            .collect();
        Ok(Self {
            tokens,
            position: 0,
            depth: 0,
            made_up: 0,
            inverses,
        })
    }

    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.position]
    }

    fn advance(&mut self) -> Token<'a> {
        let token = self.peek().clone();
        self.position += usize::from(token.class != Class::End);
        token
    }

    fn is_at(&self, marks: &[&str]) -> bool {
        self.peek().class == Class::Mark && marks.contains(&self.peek().text)
    }

    fn eat(&mut self, mark: &str) -> bool {
        let is_there = self.is_at(&[mark]);
        self.position += usize::from(is_there);
        is_there
    }

    fn expected(&self, what: &str, label: &str) -> Error {
        let Token { class, text, span } = self.peek();
        let found = if *class == Class::End {
            "the file ends".into()
        } else {
            format!("found {}", quoted(text))
        };
        let label = match (what, *text) {
            ("`then`", "=") => "compare with `==`",
            ("`then`", "&" | "||") => "join tests with `and` or `or`",
            ("`;`", "") => {
                "that ends each declaration; `%` starts a comment, and `mod a b` is the remainder"
            }
            _ => label,
        };
        Error::new(span, format!("expected {what}, but {found}"), label)
    }

    fn expect(&mut self, mark: &str, label: &str) -> Checked<()> {
        if self.eat(mark) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{mark}`"), label))
        }
    }

    fn name(&mut self, label: &str) -> Checked<Name> {
        if self.peek().class != Class::Name {
            return Err(self.expected("a name", label));
        }
        let Token { text, span, .. } = self.advance();
        Ok(Name::new(text, &span))
    }

    fn start(&self) -> usize {
        self.peek().span.start
    }

    /// From `start` to the end of the last token that was read.
    fn since(&self, start: usize) -> Span {
        start..self.tokens[self.position.max(1) - 1].span.end.max(start)
    }

    fn made_up(&mut self, span: &Span) -> Name {
        self.made_up += 1;
        Name::new(format!("#{}", self.made_up), span)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        if self.depth == DEEPEST_TEXT {
            return Err(Error::too_deep(&self.peek().span));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// One or more.
    fn separated<T>(
        &mut self,
        separator: &str,
        mut read: impl FnMut(&mut Self) -> Checked<T>,
    ) -> Checked<Vec<T>> {
        let mut items = vec![read(self)?];
        while self.eat(separator) {
            items.push(read(self)?);
        }
        Ok(items)
    }
}
