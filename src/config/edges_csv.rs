//! Reads a graph's edges from a CSV file: one edge a row, below any title and header.

use super::edges::Edge;
use super::{quantity, spelling, text_file};
use crate::diagnostic::{Diagnostic, Place, Result, quoted};
use std::collections::BTreeSet;
use std::path::Path;

/// Enough for the densest graph that can be built, with every edge listed both ways.
const MAX_FILE_BYTES: u64 = 8 << 20;

/// The first wins a tie. A blank stands for any run of spaces and tabs.
const SEPARATORS: [u8; 5] = *b";\t,| ";

/// The separator and the columns are judged from this many rows.
const SAMPLE_ROWS: usize = 200;

/// What a header may call the two ends of an edge.
const END_NAMES: [&[&str]; 2] = [
    &["source", "src", "from", "start", "node1", "nodea", "a", "u"],
    &[
        "destination",
        "target",
        "dst",
        "dest",
        "to",
        "end",
        "node2",
        "nodeb",
        "b",
        "v",
    ],
];

/// Headings of columns that hold numbers, but no nodes.
const OTHER_NAMES: &[&str] = &[
    "", "#", "id", "index", "edge", "link", "weight", "cost", "length",
];

struct Row {
    cells: Vec<String>,
    place: Place,
}

pub fn read(path: &Path) -> Result<Vec<Edge>> {
    let file = text_file::read(path, "CSV", MAX_FILE_BYTES)?;
    let sample = |separator| rows(&file, separator).take(SAMPLE_ROWS);
    let score = |&separator: &u8| {
        let pairs = || sample(separator).filter(Row::has_pair);
        (pairs().count(), pairs().filter(Row::has_no_gap).count())
    };
    let separator = SEPARATORS
        .into_iter()
        .rev()
        .max_by_key(score)
        .expect("there are separators");
    // A sheet may have empty columns before the nodes, or between them.
    let pairs = sample(separator).filter(Row::has_pair);
    let filled: BTreeSet<_> = pairs
        .flat_map(|row| row.filled().take(2).collect::<Vec<_>>())
        .collect();
    let leftmost = [0, 1].map(|end| filled.iter().copied().nth(end).unwrap_or(end));

    let (mut header, mut columns, mut edges) = (None, None, Vec::new());
    for row in rows(&file, separator) {
        if row.has_open_quote() {
            let line = row
                .place
                .part(0..row.place.text().find('\n').unwrap_or(usize::MAX));
            return Err(Diagnostic::bad_input("a quote is never closed").at(&line, "it opens here"));
        }
        if columns.is_none() && row.is_heading(leftmost) {
            header = Some(row);
            continue;
        }
        let named = || header.as_ref().and_then(|header| header.end_columns(&row));
        let columns = *columns.get_or_insert_with(|| named().unwrap_or(leftmost));
        edges.push(row.edge(columns)?);
    }
    match edges.is_empty() {
        true => Err(
            Diagnostic::bad_input(format!("`{}` holds no edges", path.display()))
                .help("write one edge a line, as the numbers of two nodes: `0,1`"),
        ),
        false => Ok(edges),
    }
}

/// The rows that hold anything, without their comments.
fn rows(file: &Place, separator: u8) -> impl Iterator<Item = Row> {
    let is_blank = separator == b' ';
    let text = match is_blank {
        true => file.text().replace('\t', " "),
        false => file.text().into(),
    };
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(std::io::Cursor::new(text));
    let mut record = csv::StringRecord::new();
    let rows = std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        let found = reader.read_record(&mut record);
        found.expect("text in memory can be read").then_some(())?;
        let place = file.part(start..reader.position().byte() as usize);
        let indent = place.text().len() - place.text().trim_start().len();
        let place = place.part(indent..indent + place.text().trim().len());
        // `#,from,to` is a header, whose first column numbers the rows.
        let is_numbered = !is_blank && record.get(0) == Some("#");
        let mut cells = Vec::new();
        for cell in record.iter().filter(|cell| !(is_blank && cell.is_empty())) {
            let comment = cell
                .split_once('#')
                .filter(|_| !is_numbered && !is_failed_formula(cell));
            cells.push(comment.map_or(cell, |(before, _)| before.trim()).to_owned());
            if comment.is_some() {
                break;
            }
        }
        Some(Row { cells, place })
    });
    rows.filter(|row| row.filled().next().is_some() || row.has_open_quote())
}

/// A spreadsheet's `#N/A` or `#REF!`, which must not turn its row into a comment.
fn is_failed_formula(cell: &str) -> bool {
    cell == "#N/A"
        || (cell.ends_with(['!', '?']) && !cell.contains(|c: char| c == ' ' || c.is_lowercase()))
}

fn is_number(cell: &str) -> bool {
    cell.parse::<f64>().is_ok() || quantity::whole(cell).is_ok()
}

impl Row {
    /// Such a row has swallowed the rest of the file.
    fn has_open_quote(&self) -> bool {
        let text = self.place.text();
        text.contains('\n') && text.matches('"').count() % 2 == 1
    }

    fn filled(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&column| !self.cells[column].is_empty())
    }

    fn has_pair(&self) -> bool {
        let mut neighbours = self.filled().zip(self.filled().skip(1));
        neighbours
            .any(|(left, right)| is_number(&self.cells[left]) && is_number(&self.cells[right]))
    }

    /// Tabs that merely line the columns up leave a gap.
    fn has_no_gap(&self) -> bool {
        self.filled().nth(1) == Some(1)
    }

    /// A row with a number where a node belongs is an edge, perhaps mistyped, and is never skipped.
    fn is_heading(&self, columns: [usize; 2]) -> bool {
        let has_words = self.place.text().contains(|c: char| c.is_alphabetic());
        let is_rule = !self.place.text().contains(|c: char| c.is_ascii_digit());
        let mut ends = columns.iter().filter_map(|&column| self.cells.get(column));
        (has_words || is_rule) && !self.has_pair() && !ends.any(|cell| is_number(cell))
    }

    /// Where this row, if it is the header of a table that starts with `first_row`, puts the ends.
    fn end_columns(&self, first_row: &Row) -> Option<[usize; 2]> {
        if self.cells.len() != first_row.cells.len() {
            return None;
        }
        let is_among = |names: &[&str], column: usize| {
            names
                .iter()
                .any(|name| spelling::same(&self.cells[column], name))
        };
        let columns = 0..self.cells.len();
        match END_NAMES.map(|names| columns.clone().find(|&column| is_among(names, column))) {
            [Some(from), Some(to)] => Some([from, to]),
            _ => {
                let mut others = columns.filter(|&column| !is_among(OTHER_NAMES, column));
                Some([others.next()?, others.next()?])
            }
        }
    }

    fn edge(&self, columns: [usize; 2]) -> Result<Edge> {
        let node = |column: usize| {
            let label = match self.cells.get(column).filter(|cell| !cell.is_empty()) {
                None => format!("column {} must hold a node, but is empty", column + 1),
                Some(cell) => match quantity::whole(cell) {
                    Ok(node) => return Ok(node),
                    Err(expected) => format!("the node {} must be {expected}", quoted(cell)),
                },
            };
            Err(Diagnostic::bad_input(format!("{} is not an edge", quoted(self.place.text())))
                .at(&self.place, label)
                .help("each row needs two nodes and the same separator; a comment starts with `#`"))
        };
        Edge::new([node(columns[0])?, node(columns[1])?], self.place.clone())
    }
}
