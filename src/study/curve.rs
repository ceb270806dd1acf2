//! Reads another simulator's results: delay in cycles against load in flits a node a cycle.

use ocube_config::table::{Column, Lines, Row, Table};
use ocube_config::{Diagnostic, Result};
use std::path::Path;

const MAX_FILE_BYTES: u64 = 1 << 20;

#[rustfmt::skip]
const COLUMNS: [Column; 2] = [
    Column::named(&[
        "load", "offered load", "injection rate", "flit injection rate", "injected flit rate",
        "offered", "offered traffic", "inj rate", "injection", "rate",
    ])
    .measured_in(&[
        "flits/node/cycle", "flits/cycle/node", "flit/node/cycle", "flit/cycle/node",
        "flits per node per cycle", "flits a node a cycle", "flits/cycle", "flit/cycle", "flits",
    ]),
    Column::named(&[
        "delay", "latency", "delay cycles", "latency cycles", "packet latency",
        "packet latency average", "average packet latency", "avg packet latency",
        "average latency", "avg latency", "mean latency", "average delay", "avg delay",
        "mean delay", "message delay", "packet delay", "plat",
    ])
    .measured_in(&["cycles", "cycle", "clock cycles", "cyc"]),
];

/// Delays that mark a saturated point.
const NO_DELAY: [&str; 9] = [
    "", "nan", "-nan", "inf", "+inf", "infinity", "na", "n/a", "#n/a",
];

const HELP: &str = "give the columns `load`, in flits a node a cycle, and `delay`, in cycles";

/// The points `[load, delay]` below saturation, by rising load.
pub fn read(path: &Path, warnings: &mut Vec<Diagnostic>) -> Result<Vec<[f64; 2]>> {
    let refuse = |why| Diagnostic::bad_input(format!("`{}` {why}", path.display())).help(HELP);
    let table = Table::open(path, MAX_FILE_BYTES, Row::has_pair)?;
    let layout = table.layout(&COLUMNS)?;
    let [load, delay] = match layout.header {
        Some(_) => [0, 1].map(|nth| layout.require(&COLUMNS, nth).map_err(|it| it.help(HELP))),
        None => table.leftmost().map(Ok),
    };
    let (load, delay, mut points) = (load?, delay?, Vec::new());
    let units = [COLUMNS[0].units, COLUMNS[1].units].concat();
    warnings.extend(table.foreign_unit(&layout, &units, HELP));
    let mut dropped = Lines::default();
    warnings.extend(table.read(&layout, |row| {
        if layout.header.is_none() && row.filled().count() > 2 {
            return Err(
                refuse("has more than two columns, and no header to name them")
                    .at(&row.place, "which are the load and the delay?"),
            );
        }
        let number = |column, noun| {
            row.read(column, noun, |cell| table.number(cell))
                .map_err(|label| row.refuse("a point", label).help(HELP))
        };
        let load = number(load, "load")?;
        match NO_DELAY.contains(&&*row.take(delay).to_lowercase()) {
            true => dropped.add(&row.place),
            false => points.push([load, number(delay, "delay")?]),
        }
        Ok(())
    })?);
    warnings.extend(dropped.warning(
        "a point without a delay is not drawn",
        "if the network was saturated there, start the row with `# `",
    ));
    if points.is_empty() {
        return Err(refuse("holds no point with a delay"));
    }
    points.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    Ok(points)
}
