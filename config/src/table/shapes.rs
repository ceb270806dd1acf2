//! Knows the other ways to write a graph, whose rows could pass for edges or flows.

use super::{Layout, Lines, Row, Table, is_number};
use crate::quantity;
use crate::{Diagnostic, Place, Result};
use std::collections::{HashMap, HashSet};

/// The rows of a smaller matrix read as the same edge.
const LEAST_MATRIX: usize = 3;

const MOST_METIS_NODES: usize = 1 << 16;

/// A row of counts, and how many nodes it says that there are.
pub struct Counts {
    pub row: Row,
    pub nodes: u64,
}

impl Counts {
    /// The body's first row, if it is `nodes rows` or Matrix Market's `nodes nodes rows`, with the
    /// right number of rows. Where each link is listed both ways, it may count them once.
    pub fn find<const N: usize>(table: &Table, layout: &Layout<N>) -> Option<Self> {
        let mut body = table.body(layout);
        let row = body.next()?;
        let numbers = row.values().map(|cell| quantity::whole(cell).ok());
        let (nodes, count) = match numbers.collect::<Option<Vec<_>>>()?[..] {
            [nodes, count] => (nodes, count),
            [nodes, columns, count] if nodes == columns => (nodes, count),
            _ => return None,
        };
        let rows = body.count() as u64;
        let is_twice = rows == count.saturating_mul(2) && run_both_ways(table.body(layout).skip(1));
        (rows > 0 && (rows == count || is_twice)).then_some(Self { row, nodes })
    }

    /// Leaves the row out of the body, with a warning.
    pub fn accept<const N: usize>(&self, layout: &mut Layout<N>) {
        layout.pass(&self.row);
        layout.warnings.extend(Lines::of(&self.row.place).warning(
            "the first row is taken to count the others",
            "remove it if it does; if it is data, put a header above it",
        ));
    }
}

fn run_both_ways(rows: impl Iterator<Item = Row>) -> bool {
    let ends = |row: Row| Vec::from_iter(row.values().take(2).map(String::from));
    let links: HashSet<_> = rows.map(ends).collect();
    (links.iter()).all(|ends| links.contains(&Vec::from_iter(ends.iter().rev().cloned())))
}

/// Refuses a square of numbers with zeros on its diagonal, or of zeros and ones. It may have labels
/// above and to the left.
pub fn refuse_matrix(table: &Table, help: &str) -> Result<()> {
    let data = || table.rows().filter(table.is_data);
    let width = data().nth(1).map_or(0, |row| row.values().count());
    let rows: Vec<_> = data().take(width + 2).collect();
    let value = |cell| table.number(cell).ok();
    for labels in [0, 1] {
        let side = width.saturating_sub(labels);
        let square = match rows.len().checked_sub(side) {
            Some(0) if side >= LEAST_MATRIX => &rows[..],
            Some(1) if side >= LEAST_MATRIX && may_be_labels(&rows[0], width) => &rows[1..],
            _ => continue,
        };
        let cells = |index: usize| square[index].values().skip(labels);
        let is_square = (0..side).all(|it| cells(it).filter(|it| is_number(it)).count() == side);
        let is_hollow = (0..side).all(|it| cells(it).nth(it).and_then(value) == Some(0.0));
        let is_binary = (0..side).all(|it| cells(it).all(|it| matches!(value(it), Some(0. | 1.))));
        if is_square && (is_hollow || is_binary) {
            let label = format!("this is the first of {side} rows of {side} numbers");
            return Err(refusal(&square[0].place, "an adjacency matrix", label).help(help));
        }
    }
    Ok(())
}

fn may_be_labels(row: &Row, width: usize) -> bool {
    let numbers: Vec<_> = row.values().flat_map(quantity::whole).collect();
    numbers.len() != width
        || numbers.is_sorted_by(|left, right| right.checked_sub(*left) == Some(1))
}

/// Refuses a row for each node, with its neighbours. Such rows differ from edges with weights in
/// that they vary in length, or that every neighbour names the node in turn.
pub fn refuse_adjacency_list(rows: impl Iterator<Item = Row>, help: &str) -> Result<()> {
    let (mut lists, mut example) = (HashMap::<_, HashSet<String>>::new(), None);
    let mut second_column = HashSet::new();
    for row in rows {
        let cells = list_items(&row);
        let Some((node, others)) = cells.split_first() else {
            return Ok(());
        };
        let neighbours: HashSet<_> = others.iter().cloned().collect();
        let is_list = neighbours.len() == others.len() && !neighbours.contains(node);
        if !is_list || lists.insert(node.clone(), neighbours).is_some() {
            return Ok(());
        }
        second_column.insert(row.cell(1).to_owned());
        if cells.len() > 2 {
            example.get_or_insert(row.place);
        }
    }
    let lengths: HashSet<_> = lists.values().map(HashSet::len).collect();
    let is_mutual = lists.iter().all(|(node, neighbours)| {
        (neighbours.iter()).all(|it| lists.get(it).is_some_and(|back| back.contains(node)))
    });
    let are_nodes = lists
        .values()
        .flatten()
        .all(|it| lists.contains_key(it) || second_column.contains(it));
    match example.filter(|_| is_mutual || (are_nodes && lengths.len() > 1)) {
        Some(place) => {
            let label = "this row gives a node and several neighbours".into();
            Err(refusal(&place, "an adjacency list", label).help(help))
        }
        None => Ok(()),
    }
}

/// A list may have a colon after its node, or all the neighbours in one cell.
fn list_items(row: &Row) -> Vec<String> {
    let has_colon = row.values().next().is_some_and(|it| it.contains(':'));
    let items = row.values().flat_map(|cell| match cell.split_whitespace() {
        _ if has_colon => cell.split([':', ',', ' ']).collect(),
        words if words.clone().all(is_number) => words.collect(),
        _ => vec![cell],
    });
    let items = items.filter(|item| !item.is_empty());
    items.map(String::from).collect()
}

/// Refuses the adjacency list of METIS: counts, and then only the neighbours of nodes 1, 2 and so on.
pub fn refuse_metis(mut rows: impl Iterator<Item = Row>, help: &str) -> Result<()> {
    let numbers = |row: &Row| {
        row.values()
            .map(|it| it.parse().ok())
            .collect::<Option<Vec<usize>>>()
    };
    let Some(first) = rows.next() else {
        return Ok(());
    };
    // A triangle's rows are the same graph either way.
    let Some(&[nodes @ 4..=MOST_METIS_NODES, _, ..]) = numbers(&first).as_deref() else {
        return Ok(());
    };
    let lists = rows
        .take(nodes + 1)
        .map(|row| HashSet::from_iter(numbers(&row).unwrap_or_default()));
    let lists: Vec<HashSet<_>> = lists.collect();
    let names = |of: usize, node| {
        lists
            .get(of.wrapping_sub(1))
            .is_some_and(|it| it.contains(&node))
    };
    let is_mutual = |(node, list): (usize, &HashSet<usize>)| {
        !list.is_empty()
            && list
                .iter()
                .all(|&other| other != node && names(other, node))
    };
    if lists.len() == nodes && (1..).zip(&lists).all(is_mutual) {
        let label = "these are the counts of METIS, and each row below lists a node's neighbours";
        return Err(refusal(&first.place, "an adjacency list", label.into()).help(help));
    }
    Ok(())
}

fn refusal(place: &Place, shape: &str, label: String) -> Diagnostic {
    Diagnostic::bad_input(format!("{} looks like {shape}", place.file_name())).at(place, label)
}
