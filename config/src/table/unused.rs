//! Keeps account of the rows and columns that a reader has not used.
//!
//! These warnings quote the file and do not point into it, so that a long trace's text can be freed.

use super::{Row, Table, filled_rows, row::COMMENT_MARKS};
use crate::{Diagnostic, Place, quoted};
use std::collections::BTreeMap;

const MOST_NAMED_COLUMNS: usize = 8;

/// What NetworkX writes after an edge that has no attributes.
const NOTHING: &str = "{}";

/// The rows that deserve one and the same warning.
#[derive(Default)]
pub struct Lines {
    first: Option<Place>,
    count: usize,
}

impl Lines {
    pub fn of(place: &Place) -> Self {
        let mut lines = Self::default();
        lines.add(place);
        lines
    }

    pub fn add(&mut self, place: &Place) {
        self.first.get_or_insert_with(|| place.clone());
        self.count += 1;
    }

    /// `what` is said of each row.
    pub fn warning(&self, what: &str, help: &str) -> Option<Diagnostic> {
        let first = self.first.as_ref()?;
        let text = quoted(first.text().lines().next().unwrap_or_default());
        let (line, file) = (first.line(), first.file_name());
        let more = match self.count - 1 {
            0 => String::new(),
            more => format!(", and {more} more"),
        };
        let title = format!("{what}: {text} on line {line} of {file}{more}");
        Some(Diagnostic::bad_input(title).help(help))
    }
}

pub struct Unused<'a> {
    table: &'a Table,
    header: Option<&'a Row>,
    /// Each with its first value.
    columns: BTreeMap<usize, String>,
    widest: usize,
    skipped: Lines,
    commented: Lines,
    joined: Lines,
    garbled: Lines,
}

impl<'a> Unused<'a> {
    pub fn new(table: &'a Table, header: Option<&'a Row>, titles: &[Row]) -> Self {
        // A header shows where the data starts. Without one, a title may be a mistyped first row.
        let may_be_data =
            |row: &&Row| header.is_none_or(|it| it.width() == row.width() && (table.is_data)(row));
        let mut skipped = Lines::default();
        (titles.iter().filter(may_be_data)).for_each(|row| skipped.add(&row.place));
        Self {
            table,
            header,
            columns: BTreeMap::new(),
            widest: 0,
            skipped,
            commented: Lines::default(),
            joined: Lines::default(),
            garbled: Lines::default(),
        }
    }

    /// Once the reader is done with `row`.
    pub fn add(&mut self, row: &Row) {
        if self.has_data_in_comment(row) {
            self.commented.add(&row.place);
        }
        if row.place.text().contains('\n') {
            self.joined.add(&row.place);
        }
        if row.is_blank() {
            return;
        }
        self.widest = self.widest.max(row.width());
        let mut is_garbled = false;
        for (column, cell) in row.filled().map(|column| (column, row.cell(column))) {
            if row.is_taken(column) {
                is_garbled |= !cell.is_ascii() && cell.contains(char::REPLACEMENT_CHARACTER);
            } else if cell != NOTHING {
                self.columns.entry(column).or_insert_with(|| cell.into());
            }
        }
        if is_garbled {
            self.garbled.add(&row.place);
        }
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let warnings = [
            self.skipped.warning(
                "a row is skipped as a title",
                "correct it if it is data, or else start it with `#`",
            ),
            self.columns_warning(),
            self.commented.warning(
                "what may be data is skipped as a comment",
                "remove the mark if it is data, or else put a blank after the mark",
            ),
            self.joined.warning(
                "a quote joins several lines into one row",
                "remove the quotes if they are rows of their own",
            ),
            self.garbled.warning(
                "letters that are not UTF-8 are all read as one and the same",
                "save the file as UTF-8",
            ),
        ];
        warnings.into_iter().flatten().collect()
    }

    /// Such as `#2` in a column of tags.
    fn has_data_in_comment(&self, row: &Row) -> bool {
        let Some(header) = self.header.filter(|_| row.has_cell_like_comment) else {
            return false;
        };
        if !row.is_blank() {
            return row.width() <= header.width() - usize::from(self.table.is_split_at_blanks());
        }
        let mark = row.place.text().find(COMMENT_MARKS).unwrap_or(0);
        let unmarked = row.place.part(mark + 1..usize::MAX);
        let unmarked = filled_rows(&unmarked, self.table.separator).next();
        unmarked.is_some_and(|it| it.width() <= header.width() && (self.table.is_data)(&it))
    }

    fn columns_warning(&self) -> Option<Diagnostic> {
        let heading = |column| self.header.map_or("", |header| header.cell(column));
        let name = |(&column, value): (&usize, &String)| match heading(column) {
            "" => format!("column {} (with {})", column + 1, quoted(value)),
            heading => quoted(heading),
        };
        let mut names: Vec<_> = self.columns.iter().map(name).collect();
        let mut help = "remove what is not meant to have an effect";
        // A word with nothing below it may be a unit, or show that the headings are out of step.
        if let Some(header) = self.header.filter(|_| self.table.is_split_at_blanks()) {
            let spare = (self.widest..header.width()).filter(|&it| !header.is_taken(it));
            for column in spare {
                names.push(quoted(header.cell(column)));
                help = "blanks separate the columns here, so each heading must be one word";
            }
        }
        if let more @ 1.. = names.len().saturating_sub(MOST_NAMED_COLUMNS) {
            names.truncate(MOST_NAMED_COLUMNS);
            names.push(format!("and {more} more"));
        }
        let file = self.table.file.file_name();
        let title = match names.len() {
            0 => return None,
            1 => format!("a column of {file} is not used: {}", names[0]),
            _ => format!("columns of {file} are not used: {}", names.join(", ")),
        };
        Some(Diagnostic::bad_input(title).help(help))
    }
}
