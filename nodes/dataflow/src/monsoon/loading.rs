//! Reads a program, of graphs or in Id, and makes of its result a line to print.

use super::code::Opcode;
use super::graph::{self, Author, Number, Program};
use ocube_config::{Diagnostic, Key, Kind, Place, Result, Settings, read_text};
use ocube_id::{Argument, Checks, Heap, Schema, Shape, Transaction};
use ocube_sim::keys::{ARGUMENTS, MEMORY};
use std::sync::Arc;

pub static BOUNDS_CHECKS: Key = Key::new(
    "traffic.bounds_checks",
    Kind::Word(&["hoisted", "each", "none"]),
)
.or("hoisted");
pub static STORE: Key = Key::new("traffic.store", Kind::Text);

const LARGEST_FILE: u64 = 1 << 20;
/// What a transaction is given for its own work, beyond the stored objects.
const WORKING_WORDS: usize = 1 << 16;

#[derive(Debug)]
pub struct Loaded {
    pub(super) program: Program,
    /// The user's own, or the compiler's.
    pub graphs: Place,
    /// Of an Id program, with the type of its result.
    types: Option<(Schema, Shape)>,
    transaction: Option<Transaction>,
}

pub struct Answer {
    /// With its line feed.
    pub line: String,
    pub number: Option<f64>,
    pub warning: Option<String>,
}

pub fn assemble(settings: &mut Settings) -> Result<()> {
    let graphs = text(settings, "dataflow graph", "graph main\nreturn 0\nend")?;
    let program = graph::assemble(&graphs, &arguments(settings)?, Author::User)?;
    settings.warn(program.warnings.clone());
    settings.keep(Arc::new(Loaded {
        program,
        graphs,
        types: None,
        transaction: None,
    }));
    Ok(())
}

pub fn compile(settings: &mut Settings) -> Result<()> {
    let source = text(settings, "Id source", "def main = 0;")?;
    let arguments = Vec::from_iter(arguments(settings)?.into_iter().map(|it| match it {
        Number::Integer(value) => Argument::Integer(value),
        Number::Float(value) => Argument::Float(value),
    }));
    let checks = match settings.word(&BOUNDS_CHECKS) {
        "hoisted" => Checks::Hoisted,
        "each" => Checks::Each,
        _ => Checks::None,
    };
    let compiled = ocube_id::compile(&source, &arguments, checks)?;
    let transaction = begin(settings, &compiled.schema)?;
    let stored = transaction.as_ref().map_or(0, |it| it.cells.len());
    let graphs = Place::whole(None, compiled.graphs);
    // The compiler's graphs are well formed, but the assembler's limits are on what it adds too.
    let mut program = graph::assemble(&graphs, &[Number::Integer(stored as i32)], Author::Compiler)
        .map_err(|error| {
            Diagnostic::bad_input(format!(
                "{} is too large: {}",
                source.file_name(),
                error.title()
            ))
            .help("a function that is called several times is compiled only once")
        })?;

    let line_ends = Vec::from_iter(graphs.text().match_indices('\n').map(|it| it.0));
    for (index, origin) in program.origins.iter_mut().enumerate() {
        if let (Opcode::Fault, Some(predicate)) = (
            program.code.instructions[index].opcode,
            origin.text().strip_prefix("fault "),
        ) {
            program.predicates.insert(index, predicate.into());
        }
        *origin = source.part(
            compiled.origins[line_ends.partition_point(|&it| it < origin.span.start)].clone(),
        );
    }
    let types = Some((compiled.schema, compiled.result));
    settings.keep(Arc::new(Loaded {
        program,
        graphs,
        types,
        transaction,
    }));
    Ok(())
}

fn text(settings: &mut Settings, noun: &str, without_file: &str) -> Result<Place> {
    match ocube_sim::keys::program(settings) {
        Some(path) => read_text(&path, noun, LARGEST_FILE),
        None => Ok(Place::whole(None, without_file.into())),
    }
}

fn arguments(settings: &Settings) -> Result<Vec<Number>> {
    let words = settings
        .text(&ARGUMENTS)
        .unwrap_or_default()
        .split_whitespace();
    let numbers: Option<_> = words
        .map(|it| Number::parse(it.trim_matches('\'')))
        .collect();
    numbers.ok_or_else(|| {
        settings.refuse(
            &ARGUMENTS,
            "integers of 32 bits or floats, with spaces between them",
        )
    })
}

fn begin(settings: &mut Settings, schema: &Schema) -> Result<Option<Transaction>> {
    let name = match (settings.text(&STORE), schema.is_persistent()) {
        (Some(name), true) => name,
        (None, false) => return Ok(None),
        (Some(_), false) => {
            return Err(settings.refuse(
                &STORE,
                "left out, since the program declares no `object` or `root`",
            ));
        }
        (None, true) => {
            return Err(Diagnostic::bad_input(
                "a program with an `object` or a `root` needs a store",
            )
            .help("name its file with `--set traffic.store=FILE`; the first commit makes it"));
        }
    };
    let path = settings.place(&STORE).directory().join(name);
    let transaction = Transaction::begin(&path, schema)?;
    settings.note_files(path.exists().then_some(path));
    // Node 0 allocates the stored objects' addresses, all from its own share.
    let stored = transaction.cells.len();
    settings.imply(&MEMORY, 4 * (stored + WORKING_WORDS).next_power_of_two())?;
    if (settings.count(&MEMORY) as usize) < 4 * stored {
        return Err(settings.refuse(
            &MEMORY,
            &format!("more than the {} bytes of the stored objects", 4 * stored),
        ));
    }
    Ok(Some(transaction))
}

impl Loaded {
    /// `None` unless the machine runs graphs or Id.
    pub fn of(settings: &Settings) -> Option<&Arc<Self>> {
        settings.kept()
    }

    /// For Graphviz.
    pub fn drawing(&self) -> Result<String> {
        graph::draw(&self.graphs)
    }

    pub(super) fn deadlock_causes(&self) -> &'static str {
        match self.types {
            None => {
                "Only `write` and `put` fill a cell, and a loop starts no iteration that is its bound or more ahead"
            }
            Some(_) => {
                "Look for a cell that nothing fills, a name that needs its own value (a loop's takes `next`), \
                or an iteration that needs a much later one (its loop must be `unbounded`)"
            }
        }
    }

    pub fn has_store(&self) -> bool {
        self.transaction.is_some()
    }

    /// The cells that are full as the program starts, with their addresses.
    pub(super) fn stored(&self) -> impl Iterator<Item = (u32, u32)> {
        let cells = self.transaction.iter().flat_map(|it| &it.cells);
        (0..)
            .zip(cells)
            .filter_map(|(address, &value)| Some((address, value?)))
    }

    pub(super) fn answer(&self, result: u32, heap: &dyn Heap) -> Answer {
        let (text, is_cut) = match &self.types {
            Some((schema, shape)) => ocube_id::print(result, shape, schema, heap),
            None if self.program.gives_float => (format!("{:?}", f32::from_bits(result)), false),
            None => ((result as i32).to_string(), false),
        };
        let float = || text.parse::<f32>().map(f64::from);
        Answer {
            number: text.parse::<i32>().map(f64::from).or_else(|_| float()).ok(),
            warning: is_cut.then(|| {
                "the result is too long or too deep to print, so `...` stands for the rest".into()
            }),
            line: text + "\n",
        }
    }

    /// The error says why the store is unchanged.
    pub(super) fn commit(&self, heap: &dyn Heap) -> std::result::Result<(), String> {
        match (&self.transaction, &self.types) {
            (Some(transaction), Some((schema, _))) => transaction.commit(schema, heap),
            _ => Ok(()),
        }
    }
}
