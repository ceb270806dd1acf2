//! The netlist and the engines, on blocks that have nothing to do with routers.

mod disagreements;
mod errors;
mod operators;
mod optimiser;
mod state;

use ocube_engine::Engine;
use ocube_netlist::prelude::*;
use ocube_netlist::{Design, Inputs, KindId, SignalId};

fn design_of<B: Block + Inputs + 'static>(count: u32, block: fn() -> B) -> (Design, KindId) {
    let mut design = Design::default();
    let kind = design.add_kind("block", count, block).unwrap();
    (design, kind)
}

fn signal(design: &Design, kind: KindId, path: &str) -> SignalId {
    design
        .signal(kind, path)
        .unwrap_or_else(|| panic!("there is no `{path}`"))
}

fn repeated<T: Default>(count: usize) -> Vec<T> {
    std::iter::repeat_with(T::default).take(count).collect()
}

/// The first signal on which an engine differs from the first one.
fn difference(design: &Design, engines: &[(String, Box<dyn Engine>)]) -> Option<String> {
    let (_, reference) = &engines[0];
    for (id, kind) in design.kinds() {
        for (signal, instance) in design
            .signals(id)
            .flat_map(|signal| (0..kind.count).map(move |instance| (signal, instance)))
        {
            let expected = reference.read(signal, instance);
            for (name, engine) in &engines[1..] {
                let found = engine.read(signal, instance);
                if found != expected {
                    let path = design.path(signal);
                    return Some(format!(
                        "{name} gives {found:#x} for {}_{instance}.{path}, and Rust {expected:#x}",
                        kind.name
                    ));
                }
            }
        }
    }
    None
}
