//! Several machines of one shape as a single design, so that they can share an engine's vectors.

use crate::ir::Module;
use crate::{Design, Driver, Kind};
use std::sync::Arc;

impl Kind {
    /// How far apart its copies begin. A power of two keeps their wires in line with each other.
    pub fn stride(&self) -> u32 {
        self.count.next_power_of_two()
    }

    /// Only constants and the contents of RAMs may differ.
    fn is_shaped_like(&self, other: &Self) -> bool {
        let emptied = |module: &Module| {
            let mut module = module.clone();
            module.rams.iter_mut().for_each(|ram| ram.contents.clear());
            module
        };
        let is_wired_alike = |drivers: (&Driver, &Driver)| match drivers {
            (Driver::Constants(_), Driver::Constants(_)) => true,
            (one, other) => one == other,
        };
        self.count == other.count
            && self.preloads.is_empty()
            && (Arc::ptr_eq(&self.flat, &other.flat) || emptied(&self.flat) == emptied(&other.flat))
            && self.drivers.iter().zip(&other.drivers).all(is_wired_alike)
    }
}

impl Design {
    /// Instance `i` of `designs[c]` becomes instance `c * stride + i`, and those in between are
    /// left unwired. Every RAM starts as in the first design. `None` if their shapes differ.
    #[doc(hidden)]
    pub fn side_by_side(designs: &[&Self]) -> Option<Self> {
        let first = *designs.first()?;
        let is_alike = |other: &&Self| {
            let mut kinds = first.kinds.iter().zip(&other.kinds);
            first.kinds.len() == other.kinds.len() && kinds.all(|(a, b)| a.is_shaped_like(b))
        };
        let mut whole = designs.iter().all(is_alike).then(|| first.clone())?;
        for (index, kind) in whole.kinds.iter_mut().enumerate() {
            let (count, stride) = (kind.count as usize, kind.stride());
            for (copy, design) in (0..).zip(designs).skip(1) {
                let start = (copy * stride) as usize;
                for (all, own) in kind.drivers.iter_mut().zip(&design.kinds[index].drivers) {
                    match (all, own) {
                        (Driver::Constants(all), Driver::Constants(own)) => {
                            all.resize(start, 0);
                            all.extend(own);
                        }
                        (Driver::Wires(all), Driver::Wires(own)) => {
                            for (all, own) in all.iter_mut().zip(own) {
                                let offset = copy * first.kind(own.kind).stride();
                                let moved = own.sources.iter().map(|&from| Some(from? + offset));
                                all.sources.resize(start, None);
                                all.sources.extend(moved);
                            }
                        }
                        _ => {}
                    }
                }
                kind.count = (start + count) as u32;
            }
        }
        Some(whole)
    }
}
