//! What a design with a user's Verilog needs before its first cycle.

use crate::{Engine, Error};
use ocube_netlist::Design;

/// The longest reset that AXI blocks commonly ask for.
pub const RESET_EDGES: u32 = 16;

/// Loads its memories and resets it. Any other design is in its reset state at power-on.
pub(crate) fn power_up(engine: &mut dyn Engine, design: &Design) -> Result<(), Error> {
    if !design.has_foreign() {
        return Ok(());
    }
    design.for_each_preloaded_word(|ram, instance, address, word| {
        engine.write_ram(ram, instance, address, word);
    });
    (0..RESET_EDGES).try_for_each(|_| engine.reset())
}
