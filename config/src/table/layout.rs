//! Divides a table into titles, a header and a body.

use super::{Column, Row, Table, filled_rows, row::COMMENT_MARKS};
use crate::{Diagnostic, Place, Result, quoted};

/// Where a table keeps the columns that were asked for.
pub struct Layout<const N: usize> {
    pub header: Option<Row>,
    pub columns: [Option<usize>; N],
    /// The rows above the body, but for the header. A reader removes any that it uses.
    pub titles: Vec<Row>,
    /// Of what was guessed.
    pub warnings: Vec<Diagnostic>,
    pub(super) body: Place,
}

impl Table {
    /// Finds the header: of the rows above the data, the one that names most of `wanted`.
    pub fn layout<const N: usize>(&self, wanted: &[Column; N]) -> Result<Layout<N>> {
        let titles = self.sample().take_while(|row| !(self.is_data)(row));
        let titles: Vec<_> = titles.map(Row::closed).collect::<Result<_>>()?;
        let first = self.sample().nth(titles.len());
        let count = |row: &Row| wanted.iter().filter(|it| it.is_in(row)).count();
        let fits = |row: &Row| first.as_ref().is_some_and(|it| it.width() == row.width());
        let best = (0..titles.len()).rev().max_by_key(|&it| count(&titles[it]));
        // One word is weak evidence: "Latency of a mesh" is a title.
        let is_header = |row: &Row| {
            count(row) > 1 || (count(row) == 1 && fits(row) && !self.is_split_at_blanks())
        };
        match best.filter(|&best| is_header(&titles[best])) {
            Some(best) => self.layout_below(wanted, best, true),
            None => {
                // A row that begins with a number is data, perhaps mistyped, and is never skipped.
                let mistyped = titles.iter().position(Row::begins_like_data);
                self.layout_below(wanted, mistyped.unwrap_or(titles.len()), false)
            }
        }
    }

    /// For a table that starts with so many `titles`, and then perhaps a header.
    pub fn layout_below<const N: usize>(
        &self,
        wanted: &[Column; N],
        titles: usize,
        has_header: bool,
    ) -> Result<Layout<N>> {
        let mut rows = self.rows().map(Row::closed);
        let titles = rows.by_ref().take(titles).collect::<Result<_>>()?;
        let (start, header) = match rows.next().transpose()? {
            Some(header) if has_header => (header.end(), Some(self.as_header(header))),
            Some(first) => (first.start(), self.header_in_comment(wanted, &first)),
            None => (usize::MAX, None),
        };
        let (mut columns, mut warnings) = ([None; N], Vec::new());
        if let Some(header) = &header {
            for (column, wanted) in columns.iter_mut().zip(wanted) {
                *column = wanted.find(header)?;
                warnings.extend(column.and_then(|it| wanted.doubt(header, it)));
            }
        }
        Ok(Layout {
            header,
            columns,
            titles,
            warnings,
            body: self.file.part(start..usize::MAX),
        })
    }

    fn as_header(&self, row: Row) -> Row {
        match self.is_split_at_blanks() {
            true => row.with_units_joined(),
            false => row,
        }
    }

    /// NumPy and gnuplot keep the header in a comment, just above the `first` row.
    fn header_in_comment<const N: usize>(&self, wanted: &[Column; N], first: &Row) -> Option<Row> {
        let above = self.file.part(0..first.start());
        let text = above.text().trim_end();
        let line = text.rsplit('\n').next()?.trim_start();
        let line = line.strip_prefix(COMMENT_MARKS)?;
        let place = above.part(text.len() - line.len()..text.len());
        let row = self.as_header(filled_rows(&place, self.separator).next()?);
        let named = wanted.iter().enumerate().filter(|(_, it)| it.is_in(&row));
        // One that has the usual order, but its own word for a column, is only a comment.
        let is_usual = |(nth, it): (usize, &Column)| it.find(&row).is_ok_and(|it| it == Some(nth));
        let count = named.clone().count();
        let is_comment = count < N && row.width() == N && named.clone().all(is_usual);
        (count > 1 && row.width() == first.width() && !is_comment).then_some(row)
    }
}

impl<const N: usize> Layout<N> {
    /// The column of `wanted[nth]`, which the header must name.
    pub fn require(&self, wanted: &[Column; N], nth: usize) -> Result<usize> {
        self.columns[nth].ok_or_else(|| {
            let Column { names, units } = wanted[nth];
            let name = quoted(names[0]);
            let unit = units.first().filter(|&unit| *unit != names[0]);
            let unit = unit.map_or(String::new(), |unit| format!(", in {unit}"));
            let refusal = Diagnostic::bad_input(format!("the column {name} is missing"));
            match &self.header {
                Some(header) => {
                    refusal.at(&header.place, format!("this header needs {name}{unit}"))
                }
                None => refusal,
            }
        })
    }

    /// The titles, the comments among them and the header.
    pub fn preamble(&self) -> Place {
        let (source, span) = (self.body.source.clone(), 0..self.body.span.start);
        Place { source, span }
    }

    /// Makes the body start below `row`.
    pub fn pass(&mut self, row: &Row) {
        self.body.span.start = row.end();
    }
}
