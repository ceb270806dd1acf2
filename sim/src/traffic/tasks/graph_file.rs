//! Reads a task graph: a source, a destination and a bandwidth on each row.

use super::Flow;
use ocube_config::names::Key;
use ocube_config::quantity::BIT_RATE;
use ocube_config::table::shapes::{self, Counts};
use ocube_config::table::{Column, DESTINATION, Layout, Lines, Row, SOURCE, Table, is_number};
use ocube_config::{Diagnostic, Place, Result, quoted};
use std::collections::BTreeMap;
use std::path::Path;

pub const MAX_FILE_BYTES: u64 = 4 << 20;
const MAX_TASKS: usize = 65_536;

/// In Mbit/s. Sums of such bandwidths stay finite at any scale that is allowed.
const MAX_BANDWIDTH: f64 = 1e12;

#[rustfmt::skip]
const COLUMNS: [Column; 3] = [
    SOURCE,
    DESTINATION,
    Column::named(&[
        "bandwidth", "bandwidth Mbit/s", "bandwidth Mbps", "Mbit/s", "Mbps", "bw", "rate", "weight",
    ])
    .measured_in(&["Mbit/s", "Mbits/s", "Mbps", "Mb/s"]),
];

const HELP: &str = "write `source destination bandwidth` on each line, in Mbit/s; a comment or a \
                    title starts with `#`";

#[rustfmt::skip]
const MEGABITS: &[&str] = &["Mbit/s", "Mbits/s", "Mbps", "Mb/s", "Mbit", "Mbits", "megabits"];
const UNIT_HELP: &str = "a bandwidth without a unit of its own is read in Mbit/s; for MB/s set \
                         `traffic.scale: 8`, and for Gbit/s 1000";

pub struct Task {
    pub key: Key,
    pub name: String,
    /// How many others the file mentions before it.
    pub appearance: usize,
}

/// Both lists are sorted, so that the order of the rows changes nothing.
pub struct TaskGraph {
    pub tasks: Vec<Task>,
    pub flows: Vec<Flow>,
}

/// Each task's name and appearance.
type Known = BTreeMap<Key, (String, usize)>;

pub fn read(path: &Path, warnings: &mut Vec<Diagnostic>) -> Result<TaskGraph> {
    let refuse = |why: &str| Diagnostic::bad_input(format!("`{}` {why}", path.display()));
    let table = Table::open(path, MAX_FILE_BYTES, looks_like_flow)?;
    let mut layout = table.layout(&COLUMNS)?;
    if layout.columns.contains(&None) {
        shapes::refuse_matrix(&table, HELP)?;
    }
    let require = |nth| layout.require(&COLUMNS, nth).map_err(|it| it.help(HELP));
    let named = match &layout.header {
        Some(header) => Some(([require(0)?, require(1)?, require(2)?], header.width())),
        None => None,
    };
    let count = take_count(&table, &mut layout);
    warnings.extend(table.foreign_unit(&layout, MEGABITS, UNIT_HELP));
    let (mut known, mut flows) = (Known::new(), Vec::new());
    warnings.extend(table.read(&layout, |row| {
        let flow = flow(&table, row, named, &mut known);
        flows.push(flow.map_err(|label| row.refuse("a flow", label).help(HELP))?);
        Ok(())
    })?);
    // A short title whose second word is a task is a first row that was mistyped.
    let is_task = |cell: &str| Key::of(cell).is_ok_and(|key| known.contains_key(&key));
    let is_flow = |row: &&Row| {
        let are_tasks: Vec<_> = row.filled().map(|it| is_task(row.cell(it))).collect();
        named.is_none() && matches!(are_tasks[..], [_, true] | [_, true, _])
    };
    if let Some(row) = layout.titles.iter().find(is_flow) {
        let label = "it needs a bandwidth, as a number".into();
        return Err(row.refuse("a flow", label).help(HELP));
    }
    if let Some((count, place)) = count {
        warnings.extend(add_silent_tasks(&mut known, count, &place)?);
    }
    if known.len() > MAX_TASKS {
        return Err(refuse(&format!("has over {MAX_TASKS} tasks, the limit")));
    }
    let task = |(key, (name, appearance))| Task {
        key,
        name,
        appearance,
    };
    let tasks: Vec<_> = known.into_iter().map(task).collect();
    let index = |key: &Key| tasks.partition_point(|task| task.key < *key) as u32;
    let flows = flows.iter().filter(|(_, mbits)| *mbits > 0.0);
    let mut flows: Vec<_> = flows
        .map(|([from, to], mbits)| Flow {
            from: index(from),
            to: index(to),
            bits_per_second: mbits * 1e6,
        })
        .collect();
    flows.sort_by_key(|flow| (flow.from, flow.to, flow.bits_per_second.to_bits()));
    match flows.is_empty() {
        true => Err(refuse("holds no flow with a bandwidth").help(HELP)),
        false => Ok(TaskGraph { tasks, flows }),
    }
}

fn looks_like_flow(row: &Row) -> bool {
    let cells: Vec<_> = row.filled().map(|column| row.cell(column)).collect();
    let is_amount = |cell: &str| is_number(cell) || BIT_RATE.parse(cell).is_ok();
    cells.len() >= 3 && ([0, 2, cells.len() - 1].iter()).any(|&it| is_amount(cells[it]))
}

/// Takes the row that counts the tasks out of `layout`.
fn take_count(table: &Table, layout: &mut Layout<3>) -> Option<(u64, Place)> {
    let count = |row: &Row| Some((row.lone_count()?, row.place.clone()));
    if let Some(index) = layout.titles.iter().position(|it| count(it).is_some()) {
        return count(&layout.titles.remove(index));
    }
    let first = table.body(layout).next()?;
    if first.lone_count().is_some() {
        layout.pass(&first);
        return count(&first);
    }
    let counts = layout
        .header
        .is_none()
        .then(|| Counts::find(table, layout))??;
    // Without its banner, Matrix Market's row of counts is a flow within one task.
    let has_banner = layout.preamble().text().starts_with("%%MatrixMarket");
    (has_banner || first.values().count() == 2).then(|| {
        counts.accept(layout);
        (counts.nodes, first.place)
    })
}

/// `named` is the header's columns and its width. The bandwidth is in Mbit/s.
fn flow(
    table: &Table,
    row: &Row,
    named: Option<([usize; 3], usize)>,
    known: &mut Known,
) -> std::result::Result<([Key; 2], f64), String> {
    let filled: Vec<_> = row.filled().collect();
    let [from, to, bandwidth] = match named {
        Some((_, width)) if filled.last() >= Some(&width) => {
            return Err(format!("the header has only {width} columns"));
        }
        Some((columns, _)) => columns,
        None => (filled.as_slice().try_into())
            .map_err(|_| format!("it needs 3 values, but has {}", filled.len()))?,
    };
    let mbits = row.read(bandwidth, "bandwidth", |cell| {
        let with_unit = |expected| {
            BIT_RATE
                .parse(cell)
                .map_or(Err(expected), |it| Ok(it / 1e6))
        };
        match table.number(cell).or_else(with_unit)? {
            mbits @ ..=MAX_BANDWIDTH => Ok(mbits),
            _ => Err(format!("at most {MAX_BANDWIDTH:e}")),
        }
    })?;
    let mut task = |column| {
        let key = row.read(column, "task", Key::of)?;
        let name = match (&key, known.keys().next()) {
            (Key::Number(number), None | Some(Key::Number(_))) => number.to_string(),
            (Key::Name(_), None | Some(Key::Name(_))) => row.cell(column).into(),
            (_, other) => {
                let [this, other] = [row.cell(column), &known[other.unwrap_or(&key)].0].map(quoted);
                return Err(format!(
                    "tasks have numbers or names, but {this} is unlike {other}"
                ));
            }
        };
        let appearance = known.len();
        known.entry(key.clone()).or_insert((name, appearance));
        Ok(key)
    };
    Ok(([task(from)?, task(to)?], mbits))
}

/// Numbers start at 0, or at 1 if the count itself is among them. Warns if the count cannot be used.
fn add_silent_tasks(known: &mut Known, count: u64, place: &Place) -> Result<Option<Diagnostic>> {
    if count > MAX_TASKS as u64 {
        let refusal = Diagnostic::bad_input(format!("there cannot be {count} tasks"));
        return Err(refusal.at(place, format!("the limit is {MAX_TASKS}")));
    }
    let conflict = match known.keys().next_back() {
        Some(&Key::Number(highest)) => {
            let first = u64::from(highest == count && !known.contains_key(&Key::Number(0)));
            if highest < first + count {
                for number in first..first + count {
                    let task = (number.to_string(), known.len());
                    known.entry(Key::Number(number)).or_insert(task);
                }
                return Ok(None);
            }
            format!("a flow names task {highest}")
        }
        _ if known.len() as u64 == count => return Ok(None),
        _ => format!("the flows name {}", known.len()),
    };
    let what = format!("the count of tasks is not used, since {conflict}");
    Ok(Lines::of(place).warning(&what, "correct it, or remove it"))
}
