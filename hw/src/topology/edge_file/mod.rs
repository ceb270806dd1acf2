//! Reads a graph's edges from a table: one edge a row, below any title and header.

mod columns;
mod numbering;
mod own_links;

pub use own_links::compare;

use columns::{has_names, has_numbers, is_numeral};
use numbering::Numbering;
use ocube_config::Edge;
use ocube_config::names::NodeNames;
use ocube_config::quantity;
use ocube_config::table::shapes::{self, Counts};
use ocube_config::table::{Layout, Lines, Row, Table};
use ocube_config::{Diagnostic, Place, Result, text_file};
use own_links::OwnColumns;
use std::collections::HashSet;
use std::path::Path;

/// Enough for the densest graph that can be built, with every edge listed both ways.
const MAX_FILE_BYTES: u64 = 8 << 20;

const ROW_HELP: &str = "each row needs two nodes and the same separator; nodes all have numbers, \
                        or all have names; a comment starts with `#`";
const SHAPE_HELP: &str = "write one edge a row, as `0,1`; if these are edges already, put a \
                          header such as `source,destination,weight` above them";

#[derive(Default)]
pub struct EdgeList {
    pub edges: Vec<Edge>,
    pub names: NodeNames,
    /// Says how the nodes' numbers differ from the file's.
    pub renumbering: Option<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

pub fn open(path: &Path) -> Result<Place> {
    text_file::read(path, "CSV", MAX_FILE_BYTES)
}

/// `has_own_links` is whether the router uses a link's own latency and width.
pub fn read(file: Place, has_own_links: bool) -> Result<EdgeList> {
    let mut table = Table::of(file, has_numbers);
    let (mut layout, mut ends) = columns::of_numbers(&table)?;
    if !columns::are_named(&layout) {
        shapes::refuse_matrix(&table, SHAPE_HELP)?;
    }
    let is_numbered = table.sample().find(has_numbers).is_some_and(|row| {
        let cells = ends.map(|column| row.cell(column));
        cells.into_iter().any(is_numeral) || cells.iter().all(|it| quantity::whole(it).is_ok())
    });
    let has_only_counts = Counts::find(&table, &layout).is_some()
        && !table.body(&layout).skip(1).any(|row| has_numbers(&row));
    let is_numbered = is_numbered && !has_only_counts;
    if !is_numbered {
        table = Table::of(table.file.clone(), has_names);
        (layout, ends) = columns::of_names(&table)?;
    }
    if !columns::are_named(&layout) {
        // The rows of a list with colons could pass for titles.
        shapes::refuse_adjacency_list(table.rows(), SHAPE_HELP)?;
        shapes::refuse_metis(table.body(&layout), SHAPE_HELP)?;
        pass_counts(&table, &mut layout, ends);
        shapes::refuse_adjacency_list(table.body(&layout), SHAPE_HELP)?;
    }

    let (mut numbering, mut edges) = (Numbering::new(is_numbered), Vec::new());
    let own = OwnColumns::find(layout.header.as_ref(), ends, has_own_links)?;
    let mut warnings = table.read(&layout, |row| {
        let ends = numbering.ends(row, ends);
        let ends = ends.map_err(|label| row.refuse("an edge", label).help(ROW_HELP))?;
        let mut edge = Edge::new(ends, row.place.clone())?;
        [edge.latency, edge.width] = own.read(row).map_err(|it| row.refuse("an edge", it))?;
        edges.push(edge);
        Ok(())
    })?;
    if edges.is_empty() {
        let path = table.file.source.file.clone().unwrap_or_default();
        let title = format!("`{}` holds no edges", path.display());
        let help = "write one edge a line, as two nodes: `0,1` or `cpu,memory`";
        return Err(Diagnostic::bad_input(title).help(help));
    }
    // What was left out may be why the rest makes no graph.
    let explain = |error: Diagnostic| (warnings.iter()).fold(error, |all, it| all.note(it.title()));
    let renumbering = numbering.finish(&mut edges).map_err(explain)?;
    warnings.extend(repeats(&edges));
    Ok(EdgeList {
        edges,
        names: numbering.numbers,
        renumbering,
        warnings,
    })
}

fn pass_counts(table: &Table, layout: &mut Layout<2>, ends: [usize; 2]) {
    let Some(counts) = Counts::find(table, layout) else {
        return;
    };
    let cells = |row: Row| ends.map(|it| row.cell(it).to_owned());
    let nodes: HashSet<_> = table.body(layout).skip(1).flat_map(cells).collect();
    if nodes.len() as u64 != counts.nodes {
        return;
    }
    // The first edge of a line that is listed downwards, as `3,2`, `2,1`, `1,0`, counts the rest.
    let steps_down = |row: Row| {
        let [from, to] = cells(row).map(|cell| quantity::whole(&cell).ok());
        from.zip(to)
            .is_some_and(|(from, to)| from.checked_sub(to) == Some(1))
    };
    if nodes.contains("0") && table.body(layout).all(steps_down) {
        layout.warnings.extend(Lines::of(&counts.row.place).warning(
            "the first row is read as an edge, though it could count the others",
            "remove it if it does; if it is data, put a header above it",
        ));
    } else {
        counts.accept(layout);
    }
}

/// Many lists give each link in both directions, but a row that comes twice may mean two links.
fn repeats(edges: &[Edge]) -> Option<Diagnostic> {
    let (mut seen, mut repeats) = (HashSet::new(), Lines::default());
    for edge in edges.iter().filter(|edge| !seen.insert(edge.ends)) {
        repeats.add(&edge.place);
    }
    repeats.warning(
        "a repeated edge adds no link",
        "two nodes have at most one link between them",
    )
}
