//! Reads a design that Yosys has written as JSON.
//!
//! Yosys only parses, folds constants and flattens. Its optimisations would give each `x` whatever value
//! suits them, where every engine must see zero.

mod arithmetic;
mod contents;
mod json;
mod logic;
mod memories;
mod names;
mod operators;
mod read_enables;
mod reader;
mod registers;
mod rules;
mod writes;

use crate::{Imported, Remark, Sources};
use json::Netlist;

/// The module that holds the one instance of the design, and so gives it its parameters exactly as
/// a simulator would.
pub const STUB: &str = "ocube_stub";

/// What Yosys must do between reading the sources with [`STUB`], and `write_json`. It removes what
/// feeds no output, unless that is a register and it `keeps_registers`.
pub fn script(keeps_registers: bool) -> String {
    let keep = if keeps_registers { "-set keep 1 " } else { "" };
    // Simulators ignore `parallel_case`. `flatten` would mix the lines of instances into `src`.
    // Yosys 0.23 would fold a shift by a constant of 2^31 or more as if that were negative.
    format!(
        "hierarchy -check -top {STUB}; attrmap -remove parallel_case; proc -norom -noopt; \
         opt_expr -keepdc t:$*sh[lr] %n; \
         attrmap -rename src ocube_source; \
         setattr -set ocube_register 1 {keep}t:$*dff* %x:+[Q] w:* %i; \
         setattr -unset keep_hierarchy; setattr -mod -unset keep_hierarchy; \
         setattr -set keep_hierarchy 1 {STUB}/c:*; flatten; opt_clean"
    )
}

/// Why JSON gives no design.
#[derive(Debug)]
pub enum Refusal {
    Format(serde_json::Error),
    /// The top module is only a black box.
    NoTop,
    Design(Remark),
}

/// `json` is what [`script`] made of `sources`.
pub fn read(json: &[u8], sources: Sources) -> Result<Imported, Refusal> {
    let Netlist { modules } = serde_json::from_slice(json).map_err(Refusal::Format)?;
    let instance = modules
        .get(STUB)
        .and_then(|stub| stub.cells.values().next());
    let top = instance.and_then(|cell| modules.get(&cell.kind));
    let top = top.filter(|top| top.attributes.blackbox.is_none());
    reader::read(top.ok_or(Refusal::NoTop)?, sources).map_err(Refusal::Design)
}
