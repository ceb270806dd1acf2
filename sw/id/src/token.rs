//! The words and marks of Id.

use crate::syntax::{Checked, Error, Span};
use logos::Logos;
use ocube_config::quoted;

const KEYWORDS: &str = "all and array bound case def do downto else false finally for fun if in inverse matrix new next \
    object of or root then to true type unbounded when while";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Logos)]
#[logos(skip r"\s+")]
#[logos(skip(r"%[^\n]*", allow_greedy = true))]
pub enum Class {
    #[regex("[A-Za-z_][A-Za-z0-9_?']*")]
    Name,
    #[regex("[0-9]+")]
    Integer,
    #[regex(r"[0-9]+(\.[0-9]+([eE][-+]?[0-9]+)?|[eE][-+]?[0-9]+)")]
    Float,
    /// Or a keyword.
    #[regex(r"---+|\|\||<-|->|<=|>=|==|<>|:=|\+\+|!\[|[-+*/<>=:;,.|&(){}\[\]]")]
    Mark,
    End,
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
        let text = source.get(span.clone()).unwrap_or_default();
        let class = class.map_err(|()| {
            let label = if text == "!" {
                "write `<>` for unequal, and `not` for negation"
            } else {
                "a comment starts with `%`"
            };
            Error::new(&span, format!("Id has no {}", quoted(text)), label)
        })?;
        let is_keyword = KEYWORDS.split(' ').any(|it| it == text);
        let text = if text.starts_with("---") { "---" } else { text };
        Ok(Token {
            class: if is_keyword { Class::Mark } else { class },
            text,
            span,
        })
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
