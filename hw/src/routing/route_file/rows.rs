//! Reads the rows of a routing table, and checks each against the routers' links.

use super::cells;
use super::columns::{self, Columns, SideColumns};
use super::entry::{Entry, Side, Ways};
use super::numbers::Numbers;
use super::routers::Routers;
use ocube_config::table::{Row, Table};
use ocube_config::text::Grouped;
use ocube_config::{Diagnostic, Result};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

/// Enough for a row for each pair of 1,024 routers, with a choice for most.
const MAX_FILE_BYTES: u64 = 32 << 20;
const MAX_ROWS: usize = 2_000_000;

/// The error is a label for [`Row::refuse`].
type Labelled<T> = std::result::Result<T, String>;

/// Also gives a message for whatever else the file holds.
pub fn read(path: &Path, routers: &Routers) -> Result<(Vec<Entry>, Vec<Diagnostic>)> {
    let table = Table::open(path, MAX_FILE_BYTES, columns::is_well_cut)?;
    let (layout, columns) = columns::find(&table, routers)?;
    let mut reader = Reader {
        routers,
        sets: HashMap::new(),
        ways: Default::default(),
    };
    let mut entries = Vec::new();
    let unread = table.read(&layout, |row| {
        let entry = reader.entry(row, &columns);
        entries.extend(entry.map_err(|label| row.refuse("a route", label))?);
        if entries.len() > MAX_ROWS {
            let title = format!(
                "a routing table has at most {} rows",
                Grouped(MAX_ROWS as u64)
            );
            return Err(Diagnostic::bad_input(title)
                .at(&row.place, "this is one more")
                .help("a range such as `4-7` stands for several rows"));
        }
        Ok(())
    })?;
    if entries.is_empty() {
        let title = format!("{} holds no routes", table.file.file_name());
        let help = "write one route a row, below a header such as `router,destination,next`";
        return Err(Diagnostic::bad_input(title).help(help));
    }
    Ok((entries, unread))
}

/// A long table repeats a few cells, so rows share what those mean.
struct Reader<'a> {
    routers: &'a Routers,
    sets: HashMap<String, Arc<Numbers>>,
    /// Those of the columns of routers, and of links.
    ways: [HashMap<String, Arc<Ways>>; 2],
}

impl Reader<'_> {
    /// `None` if no packet needs the row, as one that has arrived does not.
    fn entry(&mut self, row: &Row, columns: &Columns) -> Labelled<Option<Entry>> {
        for &column in &columns.remarks {
            row.take(column);
        }
        let routers = self.set(row, columns.router, "router")?;
        let destinations = self.set(row, columns.destination, "destination")?;
        let is_idle = |it| routers.single() == Some(it) || !self.routers.is_served(it);
        if destinations.single().is_some_and(is_idle) {
            for &column in columns.input.iter().chain(&columns.output).flatten() {
                row.take(column);
            }
            return Ok(None);
        }
        let entry = Entry {
            input: self.side(row, columns.input, ["previous router", "input link"])?,
            output: self.side(row, columns.output, ["next router", "link"])?,
            place: row.place.clone(),
            routers,
            destinations,
        };
        if entry.output.given_ways().next().is_none() {
            return Err("it must say which way a packet leaves".into());
        }
        // A row for several routers need only suit those at which it wins.
        if let Some(router) = entry.routers.single() {
            entry.check_input(router, self.routers)?;
            entry.links_out(router, self.routers)?;
        }
        Ok(Some(entry))
    }

    fn set(&mut self, row: &Row, column: usize, noun: &str) -> Labelled<Arc<Numbers>> {
        row.read(column, noun, |cell| {
            shared(&mut self.sets, cell, || {
                cells::router_set(cell, self.routers)
            })
        })
    }

    fn side(&mut self, row: &Row, columns: SideColumns, nouns: [&str; 2]) -> Labelled<Side> {
        let routers = self.routers;
        let [neighbour, link, channel] =
            columns.map(|column| column.filter(|&it| !cells::is_open(row.take(it), routers)));
        let mut ways = |column: Option<usize>, numbers_links: bool| {
            let nth = usize::from(numbers_links);
            let parse = |cell| {
                shared(&mut self.ways[nth], cell, || {
                    cells::ways(cell, numbers_links, routers)
                })
            };
            column.map(|it| row.read(it, nouns[nth], parse)).transpose()
        };
        let channels = |it| {
            row.read(it, "virtual channel", |cell| {
                cells::channel_set(cell, routers)
            })
        };
        Ok(Side {
            ways: [ways(neighbour, false)?, ways(link, true)?],
            channels: channel.map(channels).transpose()?,
        })
    }
}

fn shared<T>(
    known: &mut HashMap<String, Arc<T>>,
    cell: &str,
    parse: impl FnOnce() -> Labelled<T>,
) -> Labelled<Arc<T>> {
    if let Some(value) = known.get(cell) {
        return Ok(value.clone());
    }
    let value = Arc::new(parse()?);
    known.insert(cell.into(), value.clone());
    Ok(value)
}
