//! Proves that a design has stopped changing.

use crate::Engine;
use ocube_netlist::Design;
use xxhash_rust::xxh3::Xxh3;

/// Compares every input and register across consecutive cycles.
#[derive(Default)]
pub struct Quiescence {
    /// The cycle and fingerprint last seen.
    seen: Option<(u64, u128)>,
    unchanged_edges: u32,
}

impl Quiescence {
    /// Call this in consecutive cycles. Once it holds, no edge changes anything until an input
    /// does.
    pub fn holds(&mut self, design: &Design, engine: &dyn Engine, cycle: u64) -> bool {
        if let Some(is_quiescent) = engine.is_quiescent() {
            return is_quiescent;
        }
        let fingerprint = fingerprint(design, engine);
        let unchanged =
            self.seen.replace((cycle, fingerprint)) == Some((cycle.wrapping_sub(1), fingerprint));
        self.unchanged_edges = if unchanged {
            self.unchanged_edges + 1
        } else {
            0
        };
        // The first such edge may have written a RAM. The second repeats that write and reads it
        // back.
        self.unchanged_edges >= 2
    }
}

fn fingerprint(design: &Design, engine: &dyn Engine) -> u128 {
    let mut hash = Xxh3::new();
    let mut values = Vec::new();
    for (id, kind) in design.kinds() {
        for signal in design.signals(id) {
            values.clear();
            values.extend(
                (0..kind.count).map(|instance| engine.read(signal, instance).to_le_bytes()),
            );
            hash.update(values.as_flattened());
        }
    }
    hash.digest128()
}
