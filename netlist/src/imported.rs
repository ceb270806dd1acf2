//! A design that was written in Verilog, as it has been read.

use crate::ir::{MAX_WIDTH, Module};
use std::fmt;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Imported {
    /// Inputs and then outputs, each by name. `clock` and `reset` are not among them.
    pub ports: Vec<ImportedPort>,
    pub memories: Vec<ImportedMemory>,
    /// Every file that was read.
    pub inputs: Vec<PathBuf>,
    pub warnings: Vec<Remark>,
    pub sources: Sources,
    /// How it spells `clock` and `reset`, if it has them.
    pub controls: [Option<String>; 2],
    /// Each word of each port is a port of this.
    pub(crate) module: Module,
}

/// What another tool needs to make the same design.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sources {
    pub top: String,
    /// Each name, with its value as Verilog.
    pub parameters: Vec<(String, String)>,
    /// Names and texts, which belong in one folder. Those that end in `.v` or `.sv` are to be
    /// compiled in this order, and the others are included or loaded by them.
    pub files: Vec<(String, String)>,
}

impl Sources {
    pub fn is_compiled(name: &str) -> bool {
        name.ends_with(".v") || name.ends_with(".sv")
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ImportedPort {
    pub name: String,
    pub width: u32,
    pub is_input: bool,
    /// The file and line that declare it.
    pub place: Option<(PathBuf, u32)>,
    /// Among the module's inputs or outputs.
    pub(crate) first_word: usize,
}

impl ImportedPort {
    pub fn words(&self) -> u32 {
        self.width.div_ceil(MAX_WIDTH)
    }

    /// Zero beyond its last word.
    pub fn bits_in_word(&self, word: u32) -> u32 {
        self.width.saturating_sub(word * MAX_WIDTH).min(MAX_WIDTH)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ImportedMemory {
    /// Its hierarchical name below the top module.
    pub name: String,
    pub width: u32,
    pub first_address: u32,
    pub words: u32,
    /// The RAM that holds each 32 bits of its width.
    pub columns: Vec<String>,
}

/// A fault or an oddity of the source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Remark {
    /// A file, and a line from 1.
    pub place: Option<(PathBuf, u32)>,
    pub message: String,
    pub help: Option<String>,
}

impl Remark {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            place: None,
            message: message.into(),
            help: None,
        }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }
}

impl std::error::Error for Remark {}

impl fmt::Display for Remark {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some((file, line)) = &self.place {
            write!(formatter, "{}:{line}: ", file.display())?;
        }
        formatter.write_str(&self.message)
    }
}
