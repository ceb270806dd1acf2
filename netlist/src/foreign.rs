//! A block whose body is a user's Verilog module.

use crate::draft::Draft;
use crate::flatten::inline;
use crate::ir::{Input, Module, Op, Output};
use crate::primitives::Primitive;
use crate::{Error, Imported, ImportedPort};
use rust_hdl::prelude::*;
use std::sync::Arc;

/// Joins a port of a block to one 32-bit word of a port of the user's module. The narrower of the
/// two is extended with zeros.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Join {
    pub field: String,
    pub port: String,
    pub word: u32,
}

/// A user's module, and how a block's ports reach it.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Wrapping {
    pub imported: Arc<Imported>,
    pub joins: Vec<Join>,
}

/// A field that gives its block a user's module for a body. The block has only ports besides, and
/// an empty `update`. The module's inputs that are not joined see zero, and the block's outputs that
/// are not joined hold their defaults.
#[derive(Clone, LogicBlock)]
pub struct Foreign {
    _wrapping: Arc<Wrapping>,
}

impl Foreign {
    pub fn new(imported: Arc<Imported>, joins: Vec<Join>) -> Self {
        Self {
            _wrapping: Arc::new(Wrapping { imported, joins }),
        }
    }
}

impl Logic for Foreign {
    fn update(&mut self) {}

    fn hdl(&self) -> Verilog {
        Primitive::Foreign(self._wrapping.clone()).describe()
    }
}

/// A port of the block around a user's module.
pub(crate) struct Terminal {
    pub name: String,
    pub width: u32,
    pub default: u32,
}

impl Wrapping {
    /// The port and the word that a field is joined to, unless the port has no such word.
    pub fn joined(&self, field: &str, is_input: bool) -> Option<(&ImportedPort, u32)> {
        let join = self.joins.iter().find(|join| join.field == field)?;
        let mut ports = self.imported.ports.iter();
        let port = ports.find(|port| port.name == join.port && port.is_input == is_input)?;
        (join.word < port.words()).then_some((port, join.word))
    }

    /// The user's logic behind these ports. Nothing is trimmed from a joined port, so that the
    /// Verilog around the user's source does not depend on how that was read.
    pub(crate) fn module(
        &self,
        inputs: &[Terminal],
        outputs: &[Terminal],
    ) -> Result<Module, Error> {
        let is_known = |join: &&Join| {
            [(inputs, true), (outputs, false)]
                .into_iter()
                .any(|(terminals, is_input)| {
                    terminals.iter().any(|it| it.name == join.field)
                        && self
                            .imported
                            .ports
                            .iter()
                            .any(|it| it.name == join.port && it.is_input == is_input)
                })
        };
        if let Some(join) = self.joins.iter().find(|join| !is_known(join)) {
            return Err(Error::Wiring {
                signal: join.field.clone(),
                reason: format!("it and `{}` are not two ports of one direction", join.port),
            });
        }
        let (mut draft, inner) = (Draft::default(), &self.imported.module);
        let zeros = inner
            .inputs
            .iter()
            .map(|it| Some(draft.builder.constant(it.width, 0)));
        let mut words: Vec<_> = zeros.collect();
        for (index, terminal) in inputs.iter().enumerate() {
            let mut width = 0;
            if let Some((port, word)) = self.joined(&terminal.name, true) {
                width = terminal.width.min(port.bits_in_word(word));
                let value = draft.builder.intern(width, Op::Input(index));
                words[port.first_word + word as usize] =
                    Some(draft.builder.fit(value, port.bits_in_word(word)));
            }
            draft.module.inputs.push(Input {
                name: terminal.name.clone(),
                width,
                declared_width: terminal.width,
            });
        }
        let words = inline(&mut draft, inner, "", "", &words);
        for terminal in outputs {
            let value = match self.joined(&terminal.name, false) {
                Some((port, word)) => {
                    let width = terminal.width.min(port.bits_in_word(word));
                    draft
                        .builder
                        .fit(words[port.first_word + word as usize], width)
                }
                None => draft.builder.constant(terminal.width, terminal.default),
            };
            draft.module.outputs.push(Output {
                name: terminal.name.clone(),
                value,
                declared_width: terminal.width,
            });
        }
        draft.finish()
    }
}
