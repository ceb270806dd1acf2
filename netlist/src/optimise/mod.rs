//! Trims widths and drops dead logic. The builder folds and shares whatever that exposes.

mod compare;
mod demand;
mod possible;
mod sweep;
mod trim;

use crate::ir::Module;

/// What must survive with its present width, used or not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    /// The values of the outputs.
    Behaviour,
    /// Every port, register and RAM as well.
    Everything,
}

/// Each round can expose more to trim, but no round is needed for correctness.
const MAX_ROUNDS: usize = 16;

pub(crate) fn optimise(mut module: Module, keep: Keep) -> Module {
    for _ in 0..MAX_ROUNDS {
        let better = sweep::sweep(trim::trim(&module, keep), keep);
        if better == module {
            break;
        }
        module = better;
    }
    module
}
