//! Marks the base of each literal with parentheses, which rust-hdl's syntax tree keeps and which
//! change no meaning. `ocube_netlist`'s `lower::radix` counts them.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

pub fn mark(code: TokenStream) -> TokenStream {
    let tokens = Vec::from_iter(code);
    let spells = |start: Option<usize>, text: &str| {
        let pair = start.and_then(|start| tokens.get(start..start + 2));
        pair.is_some_and(|pair| format!("{}{}", pair[0], pair[1]) == text)
    };
    let marked = tokens.iter().enumerate().map(|(at, token)| match token {
        // An array index reaches the lowering as text.
        TokenTree::Group(group) if group.delimiter() != Delimiter::Bracket => {
            let mut marked = Group::new(group.delimiter(), mark(group.stream()));
            marked.set_span(group.span());
            marked.into()
        }
        // So does a match label, and a generic argument cannot have parentheses.
        TokenTree::Literal(_) if spells(Some(at + 1), "=>") || spells(at.checked_sub(2), ":<") => {
            token.clone()
        }
        TokenTree::Literal(literal) => (0..parentheses(&literal.to_string()))
            .fold(token.clone(), |inner, _| {
                Group::new(Delimiter::Parenthesis, inner.into()).into()
            }),
        _ => token.clone(),
    });
    marked.collect()
}

/// A person may write one pair, so the marks start at two. Short decimals need none.
fn parentheses(literal: &str) -> usize {
    let digits = literal
        .chars()
        .take_while(|&it| it.is_ascii_digit() || it == '_');
    match literal.get(..2) {
        Some("0x") => 2,
        Some("0b") => 3,
        _ if digits.count() > 3 => 4,
        _ => 0,
    }
}
