//! Finds the header of a routing table, and what each column holds.

use super::cells::router_set;
use super::routers::Routers;
use ocube_config::table::{Column, Layout, Row, Table, is_balanced, is_number};
use ocube_config::{Diagnostic, Result};

#[rustfmt::skip]
const WANTED: [Column; 8] = [
    Column::named(&[
        "router", "current", "current router", "current node", "cur", "at", "here", "switch",
        "node", "router id", "switch id", "node id", "source", "src",
    ]),
    Column::named(&[
        "destination", "dest", "dst", "target", "to", "destination router", "destination node",
        "destination id", "dest router", "dest node", "dest id", "dst router", "dst node", "dst id",
    ]),
    Column::named(&[
        "next", "next hop", "next hops", "next router", "next node", "neighbour", "neighbor", "via",
    ]),
    Column::named(&[
        "link", "port", "output link", "output port", "out link", "out port", "output", "out",
        "direction", "dir", "links", "ports",
    ]),
    Column::named(&[
        "virtual channel", "vc", "output channel", "output vc", "out vc", "vc out", "next vc",
        "channel", "virtual channels", "vcs",
    ]),
    Column::named(&[
        "from", "previous", "prev", "previous hop", "prev hop", "previous router", "came from",
    ]),
    Column::named(&["input link", "input port", "in link", "in port", "input"]),
    Column::named(&[
        "input channel", "input virtual channel", "input vc", "in vc", "vc in", "in channel",
    ]),
];

/// Columns that are meant for people.
const REMARKS: Column = Column::named(&[
    "note",
    "notes",
    "comment",
    "comments",
    "remark",
    "remarks",
    "description",
    "hops",
    "distance",
]);
/// A first column that numbers the rows, as pandas writes it. The empty name also matches `#`.
const INDEX: Column = Column::named(&["", "index", "id", "row", "unnamed 0"]);

const HELP: &str = "write one route a row, below a header such as `router,destination,next`; a \
                    matrix needs a row for each of its cells";

/// The columns of routers, of links and of virtual channels, for one side of a router.
pub type SideColumns = [Option<usize>; 3];

pub struct Columns {
    pub router: usize,
    pub destination: usize,
    pub input: SideColumns,
    pub output: SideColumns,
    pub remarks: Vec<usize>,
}

/// Whether a row has been cut at the right separator.
pub fn is_well_cut(row: &Row) -> bool {
    let has_quotes = row.place.text().contains('"');
    let is_whole = |cell: &str| {
        let may_be_list = has_quotes || cell.starts_with(['(', '[', '{']);
        is_balanced(cell) && (may_be_list || !cell.contains([',', ';', '|', '\t']))
    };
    row.values().count() >= 3 && row.values().all(is_whole)
}

pub fn find(table: &Table, routers: &Routers) -> Result<(Layout<8>, Columns)> {
    let layout = layout(table, routers)?;
    let [
        mut router,
        destination,
        next,
        link,
        channel,
        mut from,
        input_link,
        input_channel,
    ] = layout.columns;
    if router.is_none() {
        router = from.take();
    }
    let Some(header) = (layout.header.as_ref()).filter(|_| layout.columns != [None; 8]) else {
        let columns = in_order(table, &layout)?;
        return Ok((layout, columns));
    };
    let missing = |name: &str| {
        Diagnostic::bad_input(format!("the column {name} is missing"))
            .at(&header.place, format!("this header needs {name}"))
            .help(HELP)
    };
    let is_remark = |&column: &usize| {
        let heading = header.cell(column);
        REMARKS.is_called(heading) || (column == 0 && INDEX.is_called(heading))
    };
    let columns = Columns {
        router: router.ok_or_else(|| missing("`router`"))?,
        destination: destination.ok_or_else(|| missing("`destination`"))?,
        input: [from, input_link, input_channel],
        output: [next, link, channel],
        remarks: (0..header.width()).filter(is_remark).collect(),
    };
    next.or(link).ok_or_else(|| missing("`next` or `link`"))?;
    Ok((layout, columns))
}

fn layout(table: &Table, routers: &Routers) -> Result<Layout<8>> {
    let is_router = |cell: &str| is_number(cell) || router_set(cell, routers).is_ok();
    let is_route = |row: &Row| row.values().take(2).filter(|it| is_router(it)).count() == 2;
    let named = |row: &Row| WANTED.iter().filter(|it| it.is_in(row)).count();
    let rows: Vec<_> = table.sample().collect();
    let headers = (0..rows.len()).filter(|&it| named(&rows[it]) > 1 && !is_route(&rows[it]));
    let (titles, has_header) = match headers.rev().max_by_key(|&it| named(&rows[it])) {
        Some(header) => (header, true),
        None => {
            // A row that names a router may be a mistyped route, and is never skipped.
            let titles = rows.iter().take_while(|row| !row.values().any(is_router));
            let titles = titles.count();
            let has_header = (rows[..titles].last().zip(rows.get(titles)))
                .is_some_and(|(last, first)| last.width() == first.width());
            (titles - usize::from(has_header), has_header)
        }
    };
    let mut layout = table.layout_below(&WANTED, titles, has_header)?;
    layout.titles.retain(is_route);
    // Nothing here has a unit, so what a heading has in brackets is a remark.
    layout.warnings.clear();
    Ok(layout)
}

fn in_order(table: &Table, layout: &Layout<8>) -> Result<Columns> {
    if let Some(row) = table.body(layout).find(|row| row.values().count() > 3) {
        let count = row.values().count();
        let label =
            format!("it has {count} values, but without a header that names them it needs 3");
        return Err(row.refuse("a route", label).help(HELP));
    }
    let [router, destination, next] = table.leftmost();
    Ok(Columns {
        router,
        destination,
        input: [None; 3],
        output: [Some(next), None, None],
        remarks: Vec::new(),
    })
}
