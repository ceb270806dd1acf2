//! `--gc-log`: what happens to objects and collectors, a line each.

use crate::config::Config;
use crate::files::{OutputFile, Staged};
use ocube_config::{Diagnostic, Result};
use ocube_sim::Note;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

const LEGEND: &str = "\
# What happened to objects and collectors, in order of time. Letters are left out.
#
# Names    5.12a is the object whose home is node 5, in entry 12 there, in that entry's
#          generation a. The home made it, and always knows where it has moved to.
# Colours  White: not reached in this collection. Grey: reached, and waiting for its scan.
#          Black: scanned, or new. Only a black object runs or moves.
# MARK     A collection's first POLL begins a new epoch, in which all objects are white. A node
#          scans its roots (objects that can run, or have letters under way) and its grey objects.
#          A scan shades each local reference grey, and sends a mark for each remote one.
# POLL     A node answers done only if it has not worked since its last answer. The controller
#          polls until every node is done in the same round: then no mark can be under way.
# SWEEP    Each node frees its white objects. After a pause, the next collection begins.
#
#      time, us        cycle  who         what
";

pub struct GcLog {
    output: OutputFile,
    /// Holds the log until the run is over.
    scratch: BufWriter<File>,
    cycles_per_us: f64,
}

impl GcLog {
    /// Checks the path, so that no run is wasted. `None` if no log is wanted.
    pub fn prepare(path: Option<&Path>, config: &Config) -> Result<Option<Self>> {
        let Some(path) = path else {
            return Ok(None);
        };
        if config.objects().is_none() {
            let pattern = config.parts.traffic.name;
            let title =
                format!("`--gc-log` has nothing to record: `{pattern}` traffic has no objects");
            return Err(Diagnostic::bad_input(title)
                .help("use the preset `objects`, or `--set traffic.pattern=objects`"));
        }
        let output = OutputFile::claim(path, &config.inputs)?;
        let mut scratch = BufWriter::new(output.scratch()?);
        (scratch.write_all(LEGEND.as_bytes())).map_err(|error| output.failed(error))?;
        Ok(Some(Self {
            output,
            scratch,
            cycles_per_us: config.experiment.clock_hz / 1e6,
        }))
    }

    pub fn record(&mut self, note: &Note) -> io::Result<()> {
        let who = (note.node).map_or_else(|| "controller".into(), |node| format!("node {node}"));
        let (time, cycle) = (note.cycle as f64 / self.cycles_per_us, note.cycle);
        writeln!(self.scratch, "{time:>15.2} {cycle:>12}  {who:<10}  {note}")
    }

    /// Explains an error of [`Self::record`].
    pub fn failed(&self, error: io::Error) -> Diagnostic {
        (self.output.failed(error))
            .help("free some space, or log less with fewer `run.collections`")
    }

    /// Any earlier file is untouched until the result is committed.
    pub fn stage(&mut self) -> Result<Staged<'_>> {
        // Seeking also writes out the buffer.
        self.scratch.rewind().map_err(|error| self.failed(error))?;
        self.output.stage(self.scratch.get_ref())
    }
}
