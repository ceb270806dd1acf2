//! The default engine: evaluates the instances of a kind together, one in each lane of a vector.
//!
//! With [`many`] instances a lane is one bit, and with [`few`] it is a word. Either way a kind's
//! logic is a [`tape`] of steps on rows of lanes, which runs as [`native`] code where it can.

mod counters;
mod few;
mod instructions;
mod interpreter;
mod many;
mod memory;
mod native;
mod operation;
mod part;
mod rams;
mod table;
mod tape;
#[cfg(test)]
mod tests;

pub use instructions::InstructionSet;

use crate::Engine;
use crate::power_up::power_up;
use ocube_netlist::Design;
use part::Part;

/// The most instances of one kind for which words are as fast as bits.
const FEW: u32 = 16;

/// What a lane holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lanes {
    /// A word. It skips what is idle.
    Few,
    /// A bit.
    Many,
}

impl Lanes {
    /// Words gain nothing if they are interpreted.
    pub fn fastest_for(design: &Design, instructions: InstructionSet) -> Self {
        let are_few = design.kinds().all(|(_, kind)| kind.count <= FEW);
        match are_few && instructions.target().is_some() {
            true => Self::Few,
            false => Self::Many,
        }
    }

    /// It uses as many of `threads` as the design has work for.
    pub fn start(
        self,
        design: &Design,
        instructions: InstructionSet,
        threads: usize,
    ) -> Box<dyn Engine> {
        let parts = Vec::from_iter(design.kinds().map(|(_, kind)| Part {
            count: kind.count,
            module: &kind.flat,
            drivers: &kind.drivers,
        }));
        let mut engine: Box<dyn Engine> = match self {
            Self::Few => Box::new(few::Few::new(&parts, instructions)),
            Self::Many => Box::new(many::Many::new(&parts, instructions).on_threads(threads)),
        };
        power_up(&mut *engine, design).expect("no edge of the lanes fails");
        engine
    }
}
