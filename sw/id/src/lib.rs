//! Compiles Id to the text of dataflow graphs, prints its values, and keeps its persistent objects.
//!
//! This crate serves `ocube` and has no stable interface. `docs/id.md` describes the language.

mod agna;
mod builtins;
mod generate;
mod infer;
mod parser;
mod print;
mod resolve;
mod schema;
mod syntax;
mod token;

pub use agna::Transaction;
pub use generate::Checks;
pub use print::print;
pub use schema::{Schema, Shape};

use ocube_config::{Place, Result};
use syntax::Span;

/// The cells of a program that has finished.
pub trait Heap {
    /// `None` unless it is full.
    fn cell(&self, address: u32) -> Option<u32>;
}

#[derive(Clone, Copy, Debug)]
pub enum Argument {
    Integer(i32),
    Float(f32),
}

#[derive(Debug)]
pub struct Compiled {
    /// Their `main` takes the number of words at the start of the heap that hold the stored objects.
    pub graphs: String,
    /// For each line of those, the bytes of the source that it comes from.
    pub origins: Vec<Span>,
    pub result: Shape,
    pub schema: Schema,
}

/// `arguments` are for `main`.
pub fn compile(source: &Place, arguments: &[Argument], checks: Checks) -> Result<Compiled> {
    let run = || {
        let mut program = parser::parse(source.text(), arguments)?;
        let schema = Schema::of(&program)?;
        let definitions = resolve::resolve(&mut program.body, &schema)?;
        let types =
            infer::infer(&program.body, &definitions, &schema).map_err(
                |error| match arguments {
                    [] => error,
                    _ => error.of_arguments(&program.body.span),
                },
            )?;
        let (graphs, origins) = generate::generate(
            &program.body,
            (&definitions, &schema, &types.floats),
            checks,
        )?;
        Ok(Compiled {
            graphs,
            origins,
            result: types.result,
            schema,
        })
    };
    run().map_err(|error: syntax::Error| error.in_source(source))
}
