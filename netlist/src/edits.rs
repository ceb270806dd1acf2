//! Kinds of block whose generated Verilog a user has edited, to be clocked in place of the original.

use crate::flatten::flatten;
use crate::foreign::Terminal;
use crate::ir::Module;
use crate::{Design, Error, Kind, Wrapping};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Edits {
    /// Where the Verilog is.
    pub folder: Option<PathBuf>,
    /// By the name of the kind: its logic as it was read, and flat.
    pub(crate) modules: HashMap<String, [Arc<Module>; 2]>,
}

impl Edits {
    /// `wrapping` joins each port of `kind` that has any bits. `paths` has what the design calls
    /// each register and RAM, by its path in the Verilog, so that probes find them as before.
    pub fn replace(
        &mut self,
        kind: &Kind,
        wrapping: &Wrapping,
        paths: &HashMap<String, String>,
    ) -> Result<(), Error> {
        let terminal = |name: &str, width| Terminal {
            name: name.into(),
            width,
            default: 0,
        };
        let inputs = kind
            .flat
            .inputs
            .iter()
            .map(|it| terminal(&it.name, it.declared_width));
        let outputs = kind
            .flat
            .outputs
            .iter()
            .map(|it| terminal(&it.name, it.declared_width));
        let module = wrapping.module(&Vec::from_iter(inputs), &Vec::from_iter(outputs))?;
        let mut flat = flatten(&module, &kind.name)?;
        let registers = flat.registers.iter_mut().map(|it| &mut it.name);
        for name in registers.chain(flat.rams.iter_mut().map(|it| &mut it.name)) {
            if let Some(path) = paths.get(name) {
                name.clone_from(path);
            }
        }
        (self.modules).insert(kind.name.clone(), [module, flat].map(Arc::new));
        Ok(())
    }
}

impl Design {
    /// An empty design, in which kinds take their edited form as they are added.
    #[doc(hidden)]
    pub fn with_edits(edits: Edits) -> Self {
        Self {
            edits,
            ..Self::default()
        }
    }

    #[doc(hidden)]
    pub fn edits(&self) -> &Edits {
        &self.edits
    }
}
