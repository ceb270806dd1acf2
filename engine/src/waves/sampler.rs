//! Finds which of the selected signals have changed.
//!
//! Few change in any one cycle, so the signals that they depend on are compared for many
//! instances at once, and a probe is read only where one of those differs.

use super::wires::Cone;
use super::{Probe, Selection};
use crate::Engine;
use ocube_netlist::SignalId;
use std::collections::HashMap;

/// A probe's value, and the places of its variable and of the probe in the selection.
#[derive(Clone)]
pub(super) struct Change {
    pub variable: usize,
    pub probe: usize,
    pub value: Option<u32>,
    /// The further words of a wide wire.
    pub upper: Vec<u32>,
}

pub(super) struct Sampler {
    groups: Vec<Group>,
    wires: Vec<Wires>,
    is_first: bool,
    fresh: Vec<u32>,
    stirred: Vec<usize>,
}

/// Probes that depend on the same signals, in consecutive instances.
struct Group {
    first: u32,
    /// Each of those signals, with its last value in each instance.
    watched: Vec<(SignalId, Vec<u32>)>,
    /// Each probe, with its last change in each instance.
    members: Vec<(Probe, Vec<Change>)>,
}

/// Wires that are selected together, with their last changes in each such instance.
struct Wires {
    cone: Cone,
    instances: Vec<(u32, Vec<Change>)>,
}

impl Wires {
    fn all(selection: &Selection) -> Vec<Self> {
        let wire = |probe: usize| selection.probes[probe].wire.clone();
        let variables = selection.variables.iter().enumerate();
        let variables = Vec::from_iter(variables.filter(|(_, it)| wire(it.probe).is_some()));
        let (mut all, mut places) = (Vec::<Self>::new(), HashMap::new());
        for own in variables.chunk_by(|(_, a), (_, b)| (a.kind, a.instance) == (b.kind, b.instance))
        {
            let probes = Vec::from_iter(own.iter().map(|(_, it)| it.probe));
            let place = *places.entry(probes).or_insert_with_key(|probes| {
                let wires = probes.iter().filter_map(|&probe| wire(probe)).collect();
                let cone = Cone::new(selection.probes[probes[0]].kind, wires);
                all.push(Self {
                    cone,
                    instances: Vec::new(),
                });
                all.len() - 1
            });
            let changes = own.iter().map(|&(variable, it)| Change {
                variable,
                probe: it.probe,
                value: None,
                upper: Vec::new(),
            });
            all[place]
                .instances
                .push((own[0].1.instance, changes.collect()));
        }
        all
    }

    fn sample(&mut self, engine: &dyn Engine, changes: &mut Vec<Change>) {
        for (instance, latest) in &mut self.instances {
            for (words, latest) in self.cone.evaluate(engine, *instance).zip(latest) {
                if (Some(words[0]), &words[1..]) != (latest.value, &latest.upper) {
                    (latest.value, latest.upper) = (Some(words[0]), words[1..].into());
                    changes.push(latest.clone());
                }
            }
        }
    }
}

impl Sampler {
    pub fn new(selection: &Selection) -> Self {
        let mut by_probe = vec![Vec::new(); selection.probes.len()];
        for (place, variable) in selection.variables.iter().enumerate() {
            by_probe[variable.probe].push((variable.instance, place));
        }
        let mut groups = Vec::<Group>::new();
        let mut places = HashMap::new();
        for (index, (probe, variables)) in selection.probes.iter().zip(by_probe).enumerate() {
            for run in variables.chunk_by(|a, b| a.0 + 1 == b.0) {
                let first = run[0].0;
                let place = *places
                    .entry((&probe.depends_on, first, run.len()))
                    .or_insert_with(|| {
                        let watched = probe
                            .depends_on
                            .iter()
                            .map(|&signal| (signal, vec![0; run.len()]));
                        groups.push(Group {
                            first,
                            watched: watched.collect(),
                            members: Vec::new(),
                        });
                        groups.len() - 1
                    });
                let changes = run.iter().map(|&(_, variable)| Change {
                    variable,
                    probe: index,
                    value: None,
                    upper: Vec::new(),
                });
                groups[place]
                    .members
                    .push((probe.clone(), changes.collect()));
            }
        }
        Self {
            groups,
            wires: Wires::all(selection),
            is_first: true,
            fresh: Vec::new(),
            stirred: Vec::new(),
        }
    }

    /// Adds to `changes` what differs from the last sample; the first time, everything.
    pub fn sample(&mut self, engine: &dyn Engine, changes: &mut Vec<Change>) {
        for group in &mut self.groups {
            self.stirred.clear();
            for (signal, last) in &mut group.watched {
                self.fresh.resize(last.len(), 0);
                engine.read_range(*signal, group.first, &mut self.fresh);
                if self.is_first {
                    self.stirred = (0..last.len()).collect();
                } else if self.fresh != *last {
                    let pairs = self.fresh.iter().zip(&*last).enumerate();
                    self.stirred
                        .extend(pairs.filter(|(_, (a, b))| a != b).map(|(index, _)| index));
                } else {
                    continue;
                }
                last.copy_from_slice(&self.fresh);
            }
            self.stirred.sort_unstable();
            self.stirred.dedup();
            for (probe, latest) in &mut group.members {
                for &index in &self.stirred {
                    let value = (probe.read)(engine, group.first + index as u32);
                    if self.is_first || value != latest[index].value {
                        latest[index].value = value;
                        changes.push(latest[index].clone());
                    }
                }
            }
        }
        (self.wires.iter_mut()).for_each(|wires| wires.sample(engine, changes));
        self.is_first = false;
    }
}
