//! Some instances of a design, as a design of their own.

use crate::{Bundle, Design, Driver, Kind, KindId};
use std::collections::HashMap;

/// An input or an output of one instance, by its index among those of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Terminal {
    pub kind: KindId,
    pub instance: u32,
    pub port: usize,
}

/// Each instance is a kind of its own, so that the wires which were cut can be its ports.
pub struct Part {
    pub design: Design,
    /// By the kind and the number that each had in the whole.
    pub kinds: HashMap<(KindId, u32), KindId>,
}

impl Design {
    /// Every wire that some logic reads, as the output that drives it and the input.
    #[doc(hidden)]
    pub fn wires(&self) -> Vec<[Terminal; 2]> {
        let mut wires = Vec::new();
        for (kind, Kind { drivers, flat, .. }) in self.kinds() {
            for (port, driver) in drivers
                .iter()
                .enumerate()
                .filter(|(port, _)| flat.inputs[*port].width > 0)
            {
                for bundle in driver.bundles() {
                    wires.extend(bundle.wires().map(|(to, from)| {
                        let output = Terminal {
                            kind: bundle.kind,
                            instance: from as u32,
                            port: bundle.output,
                        };
                        [
                            output,
                            Terminal {
                                kind,
                                instance: to as u32,
                                port,
                            },
                        ]
                    }));
                }
            }
        }
        wires
    }

    /// The instances that `keep` names. Those of a kind that has several get their numbers in their names.
    #[doc(hidden)]
    pub fn part(&self, keep: impl Fn(KindId, u32) -> bool) -> Part {
        let mut part = Part {
            design: Self::default(),
            kinds: HashMap::new(),
        };
        for (id, whole) in self.kinds() {
            for instance in (0..whole.count).filter(|&it| keep(id, it)) {
                part.kinds
                    .insert((id, instance), KindId(part.design.kinds.len()));
                let mut kind = whole.clone();
                kind.count = 1;
                if whole.count > 1 {
                    kind.name = format!("{}_{instance}", whole.name);
                }
                for driver in &mut kind.drivers {
                    match driver {
                        Driver::External => {}
                        Driver::Constants(values) => *values = vec![values[instance as usize]],
                        Driver::Wires(bundles) => bundles.clear(),
                    }
                }
                part.design.kinds.push(kind);
            }
        }
        for [from, to] in self.wires() {
            let [sender, receiver] =
                [from, to].map(|it| part.kinds.get(&(it.kind, it.instance)).copied());
            let kinds = &mut part.design.kinds;
            match (sender, receiver) {
                (Some(kind), Some(receiver)) => {
                    let bundle = Bundle {
                        kind,
                        output: from.port,
                        sources: vec![Some(0)],
                    };
                    kinds[receiver.0].drivers[to.port] = Driver::Wires(vec![bundle]);
                }
                (Some(sender), None) => kinds[sender.0].internal_outputs[from.port] = false,
                (None, Some(receiver)) => kinds[receiver.0].drivers[to.port] = Driver::External,
                (None, None) => {}
            }
        }
        part
    }
}
