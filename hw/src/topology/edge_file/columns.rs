//! Finds the header of an edge list, and the two columns that hold the ends.

use ocube_config::Result;
use ocube_config::spelling;
use ocube_config::table::{
    Column, DESTINATION, Layout, Lines, Row, SOURCE, Table, is_balanced, is_number,
};

#[rustfmt::skip]
const ENDS: [Column; 2] = [
    Column::named(&[
        "source", "src", "from", "sender", "source node", "src node", "start", "node1", "nodea",
        "a", "u",
    ]),
    Column::named(&[
        "destination", "target", "dst", "dest", "to", "receiver", "destination node",
        "target node", "dst node", "end", "node2", "nodeb", "b", "v",
    ]),
];

/// Headings of columns that hold numbers, but no nodes.
const OTHER_NAMES: &[&str] = &[
    "", "#", "id", "index", "edge", "link", "weight", "cost", "length",
];

pub fn is_numeral(cell: &str) -> bool {
    !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn has_numbers(row: &Row) -> bool {
    row.has_pair() && !cuts_a_name(row)
}

pub fn has_names(row: &Row) -> bool {
    // What is left of `Router 1,Router 2` or `a, b` when it is split at blanks.
    let holds_separator = |cell: &str| {
        let is_word = cell.contains(char::is_alphabetic) && !cell.contains(' ');
        (is_word && cell.contains([',', ';', '|'])) || cell.ends_with([',', ';'])
    };
    let names = row.values().take(2);
    let names = names.filter(|cell| is_name(cell) && !holds_separator(cell));
    names.count() == 2 && !cuts_a_name(row)
}

/// An arrow between two nodes is none.
pub fn is_name(cell: &str) -> bool {
    cell.contains(|c: char| c.is_alphanumeric() || c == char::REPLACEMENT_CHARACTER)
}

/// As a comma would in `0,0 0,1` and in `(0, 0) (0, 1)`.
fn cuts_a_name(row: &Row) -> bool {
    let is_seam = |cell: &str| {
        let halves = cell.split_once(' ');
        halves.is_some_and(|(left, right)| is_numeral(left) && is_numeral(right))
            && !is_number(cell)
    };
    let before = row.values().take_while(|cell| is_numeral(cell)).count();
    let mut rest = row.values().skip(before);
    let has_seam = rest.next().is_some_and(is_seam) && rest.count() >= before;
    has_seam || !row.values().take(1).all(is_balanced)
}

/// Whether the header leaves no doubt that each row is an edge.
pub fn are_named(layout: &Layout<2>) -> bool {
    layout.header.as_ref().is_some_and(is_usual_header)
}

fn is_usual_header(row: &Row) -> bool {
    SOURCE.is_in(row) && DESTINATION.is_in(row)
}

fn names_ends(row: &Row) -> bool {
    ENDS.iter().all(|end| end.is_in(row))
}

/// Where nodes have numbers, the last row of words above them is the header, if it fits.
pub fn of_numbers(table: &Table) -> Result<(Layout<2>, [usize; 2])> {
    let leftmost: [usize; 2] = table.leftmost();
    // A row with a number where a node belongs is an edge, perhaps mistyped, and is never skipped.
    let is_title = |row: &Row| {
        let text = row.place.text();
        let has_words = text.contains(char::is_alphabetic) || !text.contains(char::is_numeric);
        let has_node = leftmost.iter().any(|&column| is_number(row.cell(column)));
        let is_count = row.width() == 1 && row.lone_count().is_some();
        is_count || (has_words && !row.has_pair() && !has_node)
    };
    let titles: Vec<_> = table.sample().take_while(is_title).collect();
    let width = table.sample().nth(titles.len()).map(|row| row.width());
    let has_header = titles.last().is_some_and(|row| {
        let is_sentence = table.is_split_at_blanks() && row.width() > 2;
        Some(row.width()) == width || (names_ends(row) && !is_sentence)
    });
    with_ends(table, titles.len() - usize::from(has_header), has_header)
}

/// Where nodes have names, a header looks like an edge. But a graph is connected, so an edge shares
/// a node with another.
pub fn of_names(table: &Table) -> Result<(Layout<2>, [usize; 2])> {
    let mut doubt = None;
    if let Some((index, row)) = table.sample().enumerate().find(|(_, row)| names_ends(row)) {
        let is_end = |cell: &&str| ENDS.iter().any(|end| end.is_called(cell));
        let word = |cell: &str| cell.trim_end_matches([':', ',']).to_lowercase();
        let words: Vec<_> = row.values().filter(is_end).map(word).collect();
        let shares_node = |other: Row| other.values().any(|it| words.contains(&word(it)));
        let mut others = table.rows().filter(|other| !row.repeats(other)).peekable();
        let is_alone = others.peek().is_none() && !is_usual_header(&row);
        if !is_alone && !others.any(shares_node) {
            return with_ends(table, index, true);
        }
        doubt = (index == 0 && is_usual_header(&row)).then_some(row.place);
    }
    let titles = table.sample().take_while(|row| !has_names(row)).count();
    let (mut layout, ends) = with_ends(table, titles, false)?;
    layout.warnings.extend(doubt.and_then(|place| {
        Lines::of(&place).warning(
            "what may be a header is read as an edge, since a node has such a name",
            "if it is a header, remove it or use other words, such as `from` and `to`",
        )
    }));
    Ok((layout, ends))
}

fn with_ends(table: &Table, titles: usize, has_header: bool) -> Result<(Layout<2>, [usize; 2])> {
    let layout = table.layout_below(&ENDS, titles, has_header)?;
    let unnamed = |header: &Row| {
        let is_other = |&column: &usize| {
            (OTHER_NAMES.iter()).any(|name| spelling::same(header.cell(column), name))
        };
        let mut columns = (0..header.width()).filter(|column| !is_other(column));
        Some([columns.next()?, columns.next()?])
    };
    let ends = match layout.columns {
        [Some(from), Some(to)] => Some([from, to]),
        _ => layout.header.as_ref().and_then(unnamed),
    };
    Ok((layout, ends.unwrap_or_else(|| table.leftmost())))
}
