//! The traffic that comes from the user's files: traces and task graphs.

use super::names::NodeNames;
use super::settings::Settings;
use super::{clock, experiment, keys, placement, task_graph, trace_csv};
use crate::diagnostic::{Diagnostic, Result};
use ocube_hw::Network;
use ocube_sim::{Placement, Tasks, Traffic};
use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

const SCALES: RangeInclusive<f64> = 1e-9..=1e9;

pub fn trace(settings: &mut Settings, network: &Network, clock_hz: f64) -> Result<Traffic> {
    let path = file(settings, "which CSV or netrace file should be replayed?")?;
    if is_netrace(path) {
        return Ok(Traffic::Trace(path.into()));
    }
    let mut warnings = Vec::new();
    let listing = trace_csv::read(path, network, clock_hz, &mut warnings)?;
    settings.warn(warnings);
    // So the machine that made an export also replays it.
    if listing.has_replies() && settings.get(&keys::REPLY_BITS).is_some() {
        let title = "`traffic.reply_bits` has no effect with this trace";
        let place = settings.place(&keys::REPLY_BITS);
        settings.warn([Diagnostic::bad_input(title).at(place, "the trace has its own replies")]);
        settings.forget(&keys::REPLY_BITS);
    }
    Ok(Traffic::Listed(Arc::new(listing)))
}

pub fn tasks(
    settings: &mut Settings,
    network: &Network,
    names: &NodeNames,
    clock_hz: f64,
) -> Result<Traffic> {
    let (path, mut warnings) = (file(settings, "which task graph should run?")?, Vec::new());
    let mut graph = task_graph::read(path, &mut warnings)?;
    let scale = settings.number(&keys::SCALE);
    if !SCALES.contains(&scale) {
        let expected = format!("from {:e} to {:e}", SCALES.start(), SCALES.end());
        return Err(settings.refuse(&keys::SCALE, &expected));
    }
    (graph.flows.iter_mut()).for_each(|flow| flow.bits_per_second *= scale);
    let placement = match settings.file(&keys::PLACEMENT_FILE) {
        Some(path) => Placement::Given(placement::read(
            path,
            &graph.tasks,
            network.nodes,
            &mut warnings,
        )?),
        None => match settings.word(&keys::PLACEMENT) {
            "in-order" => Placement::Given(
                placement::by_name(&graph.tasks, names, &mut warnings)
                    .unwrap_or_else(|| placement::in_order(&graph.tasks, network.nodes)),
            ),
            "random" => Placement::Random,
            "cluster" => Placement::Cluster,
            other => unreachable!("the placement `{other}` has no meaning"),
        },
    };
    settings.warn(warnings);
    let warmup = clock::warmup(settings, clock_hz)?;
    Ok(Traffic::Tasks(Arc::new(Tasks {
        names: graph.tasks.into_iter().map(|task| task.name).collect(),
        flows: graph.flows,
        placement,
        message_bits: experiment::message_bits(settings)?,
        warmup,
        measure: clock::measure(settings, warmup, clock_hz)?,
    })))
}

fn file<'a>(settings: &'a Settings, question: &str) -> Result<&'a Path> {
    settings.file(&keys::FILE).ok_or_else(|| {
        let pattern = settings.word(&keys::PATTERN);
        Diagnostic::bad_input(format!("`traffic.pattern: {pattern}` needs `traffic.file`"))
            .at(settings.place(&keys::PATTERN), question)
    })
}

/// By its name, or else by bzip2's first bytes. A pipe cannot be looked into, and is streamed.
fn is_netrace(path: &Path) -> bool {
    let is_named = |end| (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case(end));
    let is_compressed = || {
        let mut magic = [0; 3];
        let read = File::open(path).and_then(|mut file| file.read_exact(&mut magic));
        read.is_ok() && magic == *b"BZh"
    };
    !is_named("csv") && (is_named("bz2") || is_named("tra") || !path.is_file() || is_compressed())
}
