//! Lowers one block from rust-hdl's syntax tree.
//!
//! The meaning is that of the block's `update` once it has settled: a block's own outputs and
//! locals read as last assigned, and every other signal reads as its final value.

mod expression;
mod names;
mod parts;
mod ports;
mod radix;
mod statement;

use crate::Error;
use crate::draft::Draft;
use crate::foreign::{Terminal, Wrapping};
use crate::ir::{Input, MAX_WIDTH, Module, NodeId, Op, Output, Radix, mask};
use crate::optimise::{Keep, optimise};
use crate::scope::{Field, Scope, identifier, literal_value};
use rust_hdl::prelude::{AtomKind, Verilog};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// How the block being lowered may use a signal.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    /// Its own output or local.
    Write,
    /// An input of a child.
    WriteFinal,
}

struct Symbol<'a> {
    /// The field's key, after its child's key and a dot if it is a child's port.
    key: String,
    field: &'a Field,
    access: Access,
    /// The settled value; a wire if this block drives it.
    settled: NodeId,
}

#[derive(Clone, Copy)]
struct Assigned {
    value: NodeId,
    /// The bits that every path so far has assigned.
    bits: u32,
    /// That of the constants which some path has assigned.
    radix: Option<Radix>,
}

struct Lowering<'a> {
    path: &'a str,
    draft: Draft,
    symbols: Vec<Symbol<'a>>,
    by_key: HashMap<String, usize>,
    assigned: BTreeMap<usize, Assigned>,
    /// What each assignment replaced, so that a branch can be taken back.
    overwritten: Vec<(usize, Option<Assigned>)>,
    /// Each symbol of its own that the block has read, with the value that it had then.
    reads: Vec<(usize, NodeId)>,
    loop_indices: Vec<(String, usize)>,
}

/// Why a construct cannot be lowered. The statement that meets it adds the signal's name.
type Refusal = String;

pub(crate) fn lower(scope: &Scope, path: &str) -> Result<Module, Error> {
    if let Some(wrapping) = &scope.foreign {
        return wrap(scope, wrapping);
    }
    let mut lowering = Lowering {
        path,
        draft: Draft::default(),
        symbols: Vec::new(),
        by_key: HashMap::new(),
        assigned: BTreeMap::new(),
        overwritten: Vec::new(),
        reads: Vec::new(),
        loop_indices: Vec::new(),
    };
    let body = match &scope.body {
        Verilog::Combinatorial(body) => &body[..],
        Verilog::Empty => &[],
        _ => {
            let reason = "it is opaque Verilog text; use `Register` and `Ram` for state".into();
            return Err(Error::Unsupported {
                signal: path.into(),
                reason,
            });
        }
    };
    (lowering.draft.module.name, lowering.draft.module.about) = names::describe(scope);
    lowering.draft.module.ports = ports::in_source_order(scope);
    for child in &scope.children {
        lowering.add_part(child)?;
    }
    lowering.declare_fields(scope)?;
    lowering.block(body)?;
    lowering.drive_wires()?;
    lowering.name_what_was_read();
    Ok(optimise(lowering.draft.finish()?, Keep::Behaviour))
}

fn wrap(scope: &Scope, wrapping: &Arc<Wrapping>) -> Result<Module, Error> {
    let [inputs, outputs] = [AtomKind::InputParameter, AtomKind::OutputParameter].map(|role| {
        Vec::from_iter(scope.ports(role).map(|field| Terminal {
            name: field.name(),
            width: field.width,
            default: literal_value(&field.value).unwrap_or(0) as u32,
        }))
    });
    let (name, about) = names::describe(scope);
    Ok(Module {
        name,
        about,
        ports: ports::in_source_order(scope),
        foreign: Some(wrapping.clone()),
        ..wrapping.module(&inputs, &outputs)?
    })
}

impl<'a> Lowering<'a> {
    fn declare_fields(&mut self, scope: &'a Scope) -> Result<(), Error> {
        for field in &scope.fields {
            let (key, name, width) = (
                field.key.clone(),
                field.name(),
                self.checked_width(&field.key, field)?,
            );
            match field.role {
                AtomKind::InputParameter if field.is_clock() => {
                    let clock = self.draft.builder.constant(width, 0);
                    self.declare(key, field, Access::Read, clock);
                }
                AtomKind::InputParameter => {
                    let value = self
                        .draft
                        .builder
                        .intern(width, Op::Input(self.draft.module.inputs.len()));
                    self.draft.module.inputs.push(Input {
                        name,
                        width,
                        declared_width: width,
                    });
                    self.declare(key, field, Access::Read, value);
                }
                _ if field.is_clock() => {
                    return Err(self.unsupported(&key, "a clock can only be an input"));
                }
                AtomKind::Constant => {
                    let value = literal_value(&field.value).expect("its width was checked");
                    let value = self.draft.builder.constant(width, value as u32);
                    self.declare(key, field, Access::Read, value);
                }
                AtomKind::OutputParameter => {
                    let value = self.declare_wire(key, field, Access::Write);
                    self.draft.module.outputs.push(Output {
                        name,
                        value,
                        declared_width: width,
                    });
                }
                AtomKind::LocalSignal => {
                    let value = self.declare_wire(key, field, Access::Write);
                    self.draft.module.names.push((value, name));
                }
                _ => return Err(self.unsupported(&key, "bidirectional signals are not supported")),
            }
        }
        let mut names: Vec<String> = scope.fields.iter().map(Field::name).collect();
        names.extend(scope.children.iter().map(Scope::name));
        names.sort();
        match names.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => {
                Err(self.unsupported(&pair[0], "two fields flatten to this name; rename one"))
            }
            None => Ok(()),
        }
    }

    fn checked_width(&self, key: &str, field: &Field) -> Result<u32, Error> {
        match field.width {
            width @ 1..=MAX_WIDTH => Ok(width),
            width => Err(self.unsupported(
                key,
                format!("it has {width} bits; a signal has 1 to {MAX_WIDTH}"),
            )),
        }
    }

    fn declare(&mut self, key: String, field: &'a Field, access: Access, settled: NodeId) {
        if access == Access::Read {
            self.note_radix(settled, field.radix);
        }
        self.by_key
            .insert(key.replace('.', "$"), self.symbols.len());
        self.symbols.push(Symbol {
            key,
            field,
            access,
            settled,
        });
    }

    fn declare_wire(&mut self, key: String, field: &'a Field, access: Access) -> NodeId {
        let wire = self.draft.wire(self.path_of(&key), field.width);
        self.declare(key, field, access, wire);
        wire
    }

    /// Gives each signal that the block drives its last assigned value.
    fn drive_wires(&mut self) -> Result<(), Error> {
        for (index, symbol) in self.symbols.iter().enumerate() {
            let signal = || self.path_of(&symbol.key);
            match self.assigned.get(&index) {
                _ if symbol.access == Access::Read => {}
                None => return Err(Error::Undriven { signal: signal() }),
                Some(last) if last.bits != mask(symbol.field.width) => {
                    return Err(Error::Latch { signal: signal() });
                }
                Some(last) => self.draft.drive(symbol.settled, last.value),
            }
        }
        Ok(())
    }

    fn path_of(&self, key: &str) -> String {
        format!("{}.{}", self.path, identifier(key))
    }

    fn unsupported(&self, key: &str, reason: impl Into<Refusal>) -> Error {
        Error::Unsupported {
            signal: self.path_of(key),
            reason: reason.into(),
        }
    }
}
