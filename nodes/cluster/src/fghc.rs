//! `traffic.pattern: fghc`: compiles a program for one cluster, and reads what became of it.

use crate::figures;
use crate::monitor::BusMonitor;
use crate::shape::Shape;
use ocube_config::{Diagnostic, Key, Kind, Result, Settings, Severity};
use ocube_engine::Engine;
use ocube_fghc::{Image, Options, Program, Trouble};
use ocube_hw::Processor;
use ocube_netlist::SignalId;
use ocube_sim::keys::{ARGUMENTS, FILE, LIMIT, MEMORY, NODES};
use ocube_sim::{Ending, Figure, Monitor, Outcome, ProgramView, Report, Standing, TrafficPart};
use std::ops::Range;

static MRB: Key = Key::new("fghc.mrb", Kind::Flag).or("true");
static CACHE_COMMANDS: Key = Key::new("fghc.cache_commands", Kind::Flag).or("false");
static HEAP: Key = Key::new("fghc.heap", Kind::Bytes);

const REDUCTIONS: Figure = Figure::new("reductions", "Reductions", "");
const SUSPENSIONS: Figure = Figure::new("suspensions", "Suspensions", "");
const STEALS: Figure = Figure::new("steals", "Goals stolen", "");
const STORAGE: Figure = Figure::new("storage_words", "Storage", "words");
const FREED: Figure = Figure::new("freed_words", "Freed by the MRB", "words");
const COLLECTIONS: Figure = Figure::new("global_collections", "Global collections", "");
const COPIED: Figure = Figure::new("copied_words", "Copied by them", "words");

/// `traffic.pattern: fghc`, which runs a `.ghc` file on a cluster.
pub static FGHC: TrafficPart = TrafficPart::as_firmware(
    "fghc",
    &[&FILE, &ARGUMENTS, &MRB, &CACHE_COMMANDS, &HEAP, &LIMIT],
)
.on(&["cluster"])
.with_defaults(compile)
.with_figures(&[
    REDUCTIONS,
    SUSPENSIONS,
    STEALS,
    STORAGE,
    FREED,
    COLLECTIONS,
    COPIED,
])
.for_programs("ghc");

fn compile(settings: &mut Settings) -> Result<()> {
    settings.imply(&NODES, 1)?;
    settings.imply(&MEMORY, "4 MiB")?;
    settings.imply(&LIMIT, "10 s")?;
    if settings.count(&NODES) != 1 {
        return Err(settings
            .refuse(&NODES, "1, since an FGHC program runs on one cluster")
            .help("raise `node.cores` for more processors"));
    }
    if let Some(path) = ocube_sim::keys::program(settings) {
        let program = ocube_fghc::compile(&path)?;
        settings.warn(program.warnings.clone());
        settings.keep(program);
    }
    Ok(())
}

/// A program, laid out for one shape of cluster.
#[derive(Debug)]
pub struct Interpreter {
    program: Program,
    image: Image,
}

impl Interpreter {
    /// `None` unless the traffic is an FGHC program.
    pub fn chosen(settings: &Settings, shape: Shape) -> Result<Option<Self>> {
        let Some(program) = settings.kept::<Program>().cloned() else {
            return Ok(None);
        };
        let arguments = shlex::split(settings.text(&ARGUMENTS).unwrap_or_default());
        let options = Options {
            cores: shape.cores,
            memory_bytes: 4 * shape.memory_words,
            heap_bytes: settings.get(&HEAP).map(|_| settings.count(&HEAP)),
            mrb: settings.flag(&MRB),
            cache_commands: settings.flag(&CACHE_COMMANDS),
            block_words: shape.block_words,
            arguments: arguments.ok_or_else(|| {
                settings.refuse(
                    &ARGUMENTS,
                    "words as a shell has them, with each quote closed",
                )
            })?,
        };
        let image = program.image(&options).map_err(Diagnostic::bad_input)?;
        Ok(Some(Self { program, image }))
    }

    pub fn processor(&self, memory: u32) -> Processor {
        let mut processor = Processor::new(memory);
        (processor.image, processor.entry) = (self.image.words[..].into(), self.image.entry);
        processor
    }

    /// Each one's name and bytes.
    pub fn regions(&self) -> &[(&'static str, Range<u32>)] {
        &self.image.regions
    }

    fn outcome(&self, view: &ProgramView) -> ocube_fghc::Outcome {
        self.image
            .outcome(&self.program, &|address| view.word(0, address))
    }
}

/// Adds the interpreter's side of a run to the bus's.
pub struct Run<'a> {
    pub interpreter: &'a Interpreter,
    pub bus: BusMonitor,
    /// Known once the run has ended.
    pub counts: Vec<(Figure, u64)>,
    pub warning: Option<String>,
}

impl Monitor for Run<'_> {
    fn watch(&mut self, engine: &dyn Engine, cycle: u64) -> Standing {
        self.bus.watch(engine, cycle)
    }

    fn explain(&self, view: &ProgramView, ending: Option<Ending>) -> Option<Ending> {
        let outcome = self.interpreter.outcome(view);
        if let Some((trouble, diagnostic)) = outcome.problem {
            let kind = match trouble {
                Trouble::Failure => Outcome::Fault,
                Trouble::PerpetualSuspension => Outcome::Deadlock,
                Trouble::OutOfMemory => Outcome::Exhausted,
            };
            let text = diagnostic.render(Severity::Error, false);
            return Some(Ending::new(
                kind,
                text.trim_start_matches("error: ").trim_end().into(),
            ));
        }
        // Where the cores are in the interpreter would tell a user nothing.
        let problem = match ending.as_ref()?.outcome {
            Outcome::Unfinished => format!(
                "the program has not ended after {} reductions",
                ocube_config::text::Grouped(outcome.reductions)
            ),
            _ => return ending,
        };
        Some(Ending::new(Outcome::Unfinished, problem))
    }

    fn wakers(&self) -> Vec<SignalId> {
        self.bus.wakers()
    }

    fn idle_until(&self) -> u64 {
        self.bus.idle_until()
    }

    fn conclude(&mut self, view: &ProgramView) {
        self.bus.conclude(view);
        let outcome = self.interpreter.outcome(view);
        self.warning = outcome.warning;
        self.counts = vec![
            (REDUCTIONS, outcome.reductions),
            (SUSPENSIONS, outcome.suspensions),
            (STEALS, outcome.steals),
            (STORAGE, outcome.storage_words),
            (FREED, outcome.freed_words),
            (COLLECTIONS, outcome.collections),
            (COPIED, outcome.copied_words),
        ];
    }

    fn add_to(&self, report: &mut Report) {
        self.bus.add_to(report);
        figures::add(report, self.counts.iter().copied());
        report.warnings.extend(self.warning.clone());
    }
}
