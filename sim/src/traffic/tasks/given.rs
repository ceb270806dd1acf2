//! The placements of tasks that are known before a run: in order, or from a file.

use super::graph_file::{MAX_FILE_BYTES, Task};
use ocube_config::names::{Key, NodeNames};
use ocube_config::spelling;
use ocube_config::table::{Column, Row, Table, is_number};
use ocube_config::{Diagnostic, Place, Result, quoted};
use std::path::Path;

const COLUMNS: [Column; 2] = [
    Column::named(&["task", "task name", "task id", "name"]),
    Column::named(&["node", "node id", "core", "tile", "processor"]),
];

const HELP: &str = "write `task node` on each line; a comment or a title starts with `#`";

/// Task `n` is on node `n` if all can be. Otherwise tasks fill the nodes from 0 on, evenly.
pub fn in_order(tasks: &[Task], nodes: u32) -> Vec<u32> {
    let (count, nodes) = (tasks.len() as u64, u64::from(nodes));
    let all_fit = matches!(tasks.last(), Some(Task { key: Key::Number(it), .. }) if *it < nodes);
    let spread = |rank: usize| rank as u64 * nodes.min(count) / count;
    let node = |(rank, task): (usize, &Task)| match task.key {
        Key::Number(number) if all_fit => number as u32,
        Key::Number(_) => spread(rank) as u32,
        Key::Name(_) => spread(task.appearance) as u32,
    };
    tasks.iter().enumerate().map(node).collect()
}

/// Each task on the node of its own name, if all have one. If only some do, a warning says so.
pub fn by_name(
    tasks: &[Task],
    names: &NodeNames,
    warnings: &mut Vec<Diagnostic>,
) -> Option<Vec<u32>> {
    let node = |task: &Task| names.get(&task.key).copied();
    let namesake = tasks.iter().find(|task| node(task).is_some())?;
    if let Some(stranger) = tasks.iter().find(|task| node(task).is_none()) {
        let [namesake, stranger] = [namesake, stranger].map(|task| quoted(&task.name));
        let title = format!(
            "the task {namesake} is not put on the node of that name, since no node is called {stranger}"
        );
        let help =
            "name every task after a node, or give their numbers in `traffic.placement_file`";
        warnings.push(Diagnostic::bad_input(title).help(help));
    }
    tasks.iter().map(node).collect()
}

pub fn read(
    path: &Path,
    tasks: &[Task],
    nodes: u32,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<u32>> {
    let is_data = |row: &Row| row.filled().count() >= 2 && row.cells().any(is_number);
    let table = Table::open(path, MAX_FILE_BYTES, is_data)?;
    let layout = table.layout(&COLUMNS)?;
    let require = |nth| layout.require(&COLUMNS, nth).map_err(|it| it.help(HELP));
    let named = match layout.header {
        Some(_) => Some([require(0)?, require(1)?]),
        None => None,
    };
    let mut places: Vec<Option<(u32, Place)>> = vec![None; tasks.len()];
    warnings.extend(table.read(&layout, |row| {
        let refuse = |label| row.refuse("a task's place", label).help(HELP);
        let filled: Vec<_> = row.filled().collect();
        let [task, node] = (named.or(filled.as_slice().try_into().ok()))
            .ok_or_else(|| refuse(format!("it needs 2 values, but has {}", filled.len())))?;
        let key = row.read(task, "task", Key::of).map_err(refuse)?;
        let name = quoted(row.cell(task));
        let Ok(index) = tasks.binary_search_by(|task| task.key.cmp(&key)) else {
            let near = spelling::nearest(row.cell(task), tasks.iter().map(|it| &*it.name));
            let near = near.filter(|_| matches!(key, Key::Name(_)));
            return Err(
                Diagnostic::bad_input(format!("the graph has no task {name}"))
                    .at(&row.place, "it is placed here")
                    .help(near.map_or(HELP.into(), |it| format!("did you mean {}?", quoted(it)))),
            );
        };
        let node = row.read(node, "node", |cell| table.node(cell, nodes));
        let place = (node.map_err(refuse)?, row.place.clone());
        if let Some((_, earlier)) = places[index].replace(place) {
            return Err(
                Diagnostic::bad_input(format!("the task {name} is placed twice"))
                    .at(&earlier, "first here")
                    .at(&row.place, "and again here"),
            );
        }
        Ok(())
    })?);
    let node = |(place, task): (Option<(u32, Place)>, &Task)| {
        place.map(|(node, _)| node).ok_or_else(|| {
            let (path, name) = (path.display(), quoted(&task.name));
            Diagnostic::bad_input(format!("`{path}` gives the task {name} no node")).help(HELP)
        })
    };
    places.into_iter().zip(tasks).map(node).collect()
}
