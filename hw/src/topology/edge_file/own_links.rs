//! Reads the columns that give a link a latency or width of its own.

use ocube_config::quantity::{self, Time};
use ocube_config::table::{Column, Lines, Row};
use ocube_config::{Diagnostic, Edge, Result, quoted};
use std::collections::HashMap;

#[rustfmt::skip]
const WANTED: [Column; 2] = [
    Column::named(&["latency", "delay", "link latency", "latency cycles", "delay cycles", "cycles"])
        .measured_in(&["cycles", "cycle"]),
    Column::named(&["width", "wires", "link width", "width bits", "width wires"])
        .measured_in(&["wires", "bits", "bit"]),
];

/// An empty cell, as people, Python and R write it.
const NOTHING: [&str; 5] = ["", "-", "na", "nan", "none"];

pub struct OwnColumns {
    columns: [Option<usize>; 2],
    /// If not, nothing in these columns is an error, and what cannot be read is left unused.
    have_effect: bool,
}

impl OwnColumns {
    pub fn find(header: Option<&Row>, ends: [usize; 2], have_effect: bool) -> Result<Self> {
        let mut columns = [None; 2];
        for (column, wanted) in columns.iter_mut().zip(&WANTED) {
            match header.map_or(Ok(None), |header| find(wanted, header, ends)) {
                Err(error) if have_effect => return Err(error),
                found => *column = found.unwrap_or_default(),
            }
        }
        Ok(Self {
            columns,
            have_effect,
        })
    }

    /// The latency and the width. The error is a label for [`Row::refuse`].
    pub fn read(&self, row: &Row) -> std::result::Result<[Option<u32>; 2], String> {
        let read = |column: Option<usize>, noun, parse: fn(&str) -> Parsed| {
            let Some(column) = column else {
                return Ok(None);
            };
            if NOTHING.contains(&&*row.cell(column).to_lowercase()) {
                row.take(column);
                return Ok(None);
            } else if !self.have_effect && parse(row.cell(column)).is_err() {
                return Ok(None);
            }
            // Whatever overflows is beyond the limits, which the plan names.
            let count = row.read(column, noun, parse);
            count.map(|count| Some(u32::try_from(count).unwrap_or(u32::MAX)))
        };
        let [latency, width] = self.columns;
        Ok([
            read(latency, "latency", cycles)?,
            read(width, "width", wires)?,
        ])
    }
}

fn find(wanted: &Column, header: &Row, ends: [usize; 2]) -> Result<Option<usize>> {
    let is_called = |it: &usize| !ends.contains(it) && wanted.is_called(header.cell(*it));
    let mut columns = header.filled().filter(is_called);
    let Some(column) = columns.next() else {
        return Ok(None);
    };
    let heading = header.cell(column);
    let unit = heading.split(['(', '[', ']', ')']).nth(1);
    let is_usual =
        |unit: &str| (wanted.units.iter()).any(|it| it.eq_ignore_ascii_case(unit.trim()));
    let (title, label) = match columns.next() {
        Some(_) => (
            format!("two columns give a link's {}", wanted.names[0]),
            "rename or remove one".into(),
        ),
        None if unit.is_none_or(is_usual) => return Ok(Some(column)),
        None => (
            format!("the column {} is in another unit", quoted(heading)),
            format!("it must be in {}", wanted.units[0]),
        ),
    };
    Err(Diagnostic::bad_input(title).at(&header.place, label))
}

type Parsed = std::result::Result<u64, String>;

fn cycles(cell: &str) -> Parsed {
    match cell.parse() {
        Ok(Time::Cycles(cycles)) if cycles.fract() == 0.0 => Ok(cycles as u64),
        _ => quantity::whole(cell)
            .map_err(|_| "a whole number of cycles, such as `4` or `4 cycles`".into()),
    }
}

fn wires(cell: &str) -> Parsed {
    let cell = cell.to_lowercase();
    let mut without_unit = WANTED[1]
        .units
        .iter()
        .filter_map(|it| cell.strip_suffix(it));
    quantity::whole(without_unit.next().unwrap_or(&cell))
        .map_err(|_| "a whole number of wires, such as `16`".into())
}

/// Refuses two edges that differ about one direction of a link. The warning is of links whose two
/// directions have edges that differ.
pub fn compare(edges: &[Edge]) -> Result<Option<Diagnostic>> {
    let own = |edge: &Edge| (edge.latency, edge.width);
    let (mut seen, mut uneven) = (HashMap::new(), Lines::default());
    for edge in edges {
        let [from, to] = edge.ends;
        let first: &Edge = seen.entry([from, to]).or_insert(edge);
        if own(first) != own(edge) {
            let title = "two edges give one link different latencies or widths";
            return Err(Diagnostic::bad_input(title)
                .at(&first.place, "one here")
                .at(&edge.place, "and the other here")
                .help("two nodes have at most one link between them, so remove one"));
        }
        if seen
            .get(&[to, from])
            .is_some_and(|back| own(back) != own(edge))
        {
            uneven.add(&edge.place);
        }
    }
    Ok(uneven.warning(
        "a link's two directions are given different latencies or widths",
        "each takes those of its own row, or the other's if its own gives neither",
    ))
}
