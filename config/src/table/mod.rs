//! Reads a table as people save it: any usual separator, titles, a header, comments and blank rows.
//!
//! A reader takes the cells that it wants from each row, and whatever is left draws a warning.

mod decimal;
mod header;
mod layout;
mod remarks;
mod row;
pub mod shapes;
mod unused;

pub use header::{Column, DESTINATION, SOURCE};
pub use layout::Layout;
pub use row::{Row, is_balanced, is_number};
pub use unused::Lines;

use super::text_file;
use crate::{Diagnostic, Place, Result};
use decimal::Mark;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use unused::Unused;

/// The first wins a tie. A blank stands for any run of spaces and tabs.
const SEPARATORS: [u8; 5] = *b";\t,| ";

/// The separator and the columns are judged from this many rows.
const SAMPLE_ROWS: usize = 200;

pub struct Table {
    pub file: Place,
    separator: u8,
    is_data: fn(&Row) -> bool,
    mark: Option<Mark>,
}

impl Table {
    /// `is_data` knows a well-formed row by its looks alone.
    pub fn open(path: &Path, max_bytes: u64, is_data: fn(&Row) -> bool) -> Result<Self> {
        Ok(Self::of(text_file::read(path, "CSV", max_bytes)?, is_data))
    }

    pub fn of(file: Place, is_data: fn(&Row) -> bool) -> Self {
        let sample = |separator| filled_rows(&file, separator).take(SAMPLE_ROWS);
        // Tabs that merely line the columns up give rows of different widths.
        let score = |&separator: &u8| {
            let mut by_width = BTreeMap::new();
            for row in sample(separator).filter(is_data) {
                *by_width.entry(row.width()).or_insert(0) += 1;
            }
            let data: usize = by_width.values().sum();
            // A file without data is best explained by the separator that finds most cells.
            let cells = || sample(separator).map(|row| row.width()).sum();
            (data, by_width.into_values().max().unwrap_or_else(cells))
        };
        let separator = (SEPARATORS.into_iter().rev())
            .max_by_key(score)
            .expect("there are separators");
        let mark = Mark::used_in(sample(separator).filter(is_data));
        Self {
            file,
            separator,
            is_data,
            mark,
        }
    }

    /// Every row that holds anything, titles included.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        filled_rows(&self.file, self.separator)
    }

    /// The first of [`Self::rows`].
    pub fn sample(&self) -> impl Iterator<Item = Row> {
        self.rows().take(SAMPLE_ROWS)
    }

    /// Then the words of a title or a heading are cells of their own.
    pub fn is_split_at_blanks(&self) -> bool {
        self.separator == b' '
    }

    /// The first columns that hold data: a sheet may have empty ones before them, or between.
    pub fn leftmost<const N: usize>(&self) -> [usize; N] {
        let data = self.sample().filter(self.is_data);
        let filled: BTreeSet<_> = data
            .flat_map(|row| row.filled().take(N).collect::<Vec<_>>())
            .collect();
        std::array::from_fn(|nth| filled.iter().copied().nth(nth).unwrap_or(nth))
    }

    /// A look at the rows that [`Self::read`] would give.
    pub fn body<const N: usize>(&self, layout: &Layout<N>) -> impl Iterator<Item = Row> {
        self.below(layout).filter(|row| !row.is_blank())
    }

    /// Gives `read` each row below the titles and the header. Returns the warnings of the layout,
    /// and of all that `read` has not [taken](Row::take).
    pub fn read<const N: usize>(
        &self,
        layout: &Layout<N>,
        mut read: impl FnMut(&Row) -> Result<()>,
    ) -> Result<Vec<Diagnostic>> {
        let mut unused = Unused::new(self, layout.header.as_ref(), &layout.titles);
        for row in self.below(layout) {
            let row = row.closed()?;
            if !row.is_blank() {
                read(&row)?;
            }
            unused.add(&row);
        }
        Ok([layout.warnings.clone(), unused.warnings()].concat())
    }

    /// Finite and not negative, with the decimal mark of this table.
    pub fn number(&self, cell: &str) -> std::result::Result<f64, String> {
        decimal::number(cell, self.mark)
    }

    /// Likewise.
    pub fn whole(&self, cell: &str) -> std::result::Result<u64, String> {
        decimal::whole(cell, self.mark)
    }

    /// The number of one of so many `nodes`.
    pub fn node(&self, cell: &str, nodes: u32) -> std::result::Result<u32, String> {
        match self.whole(cell)? {
            node if node < u64::from(nodes) => Ok(node as u32),
            _ => Err(format!("below {nodes}, which is `network.nodes`")),
        }
    }

    /// With comments and rules, but without repeats of the header.
    fn below<const N: usize>(&self, layout: &Layout<N>) -> impl Iterator<Item = Row> {
        let header = layout.header.as_ref();
        row::split(&layout.body, self.separator, header.map(Row::width))
            .filter(move |row| !header.is_some_and(|it| it.repeats(row)))
    }
}

fn filled_rows(text: &Place, separator: u8) -> impl Iterator<Item = Row> {
    row::split(text, separator, None).filter(|row| !row.is_blank())
}
