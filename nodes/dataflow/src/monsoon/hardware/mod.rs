//! Monsoon in rust-hdl.
//!
//! ```text
//!    +-> matcher (fetch, slot, presence, frame) -> alu (three stages) -> former -> endpoint
//!    +-------- the first result, or else an arrival, or else the stack <--+          |
//!                                          ^-----------------------------------------+
//! ```

mod alu;
mod arrivals;
mod console;
mod former;
mod frames;
mod layout;
mod matcher;
mod node;
mod pipeline;
mod stack;
#[cfg(test)]
mod tests;

pub use former::Fault;
pub use layout::Layout;
pub use node::{COUNTERS, KIND};

use crate::memory::join_streams;
use console::Console;
use node::Monsoon;
use ocube_hw::{Error, Socket};

pub fn build(socket: &mut Socket, layout: Layout) -> Result<(), Error> {
    let nodes = layout.nodes;
    let kind = socket.add_nodes(KIND, move || Monsoon::new(&layout))?;
    join_streams(socket, kind)?;
    socket.add_console(Console::default, |design, console| {
        let next = |node| Some(node + 1).filter(|&it| it < nodes);
        design.connect((kind, "any_failed"), (kind, "later_failed"), next)?;
        for (output, input) in [
            ("any_failed", "has_failed"),
            ("finished", "has_result"),
            ("result", "result"),
        ] {
            design.connect((kind, output), (console, input), Some)?;
        }
        Ok(())
    })
}
