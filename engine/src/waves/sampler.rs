//! Finds which of the selected signals have changed.
//!
//! Few change in any one cycle, so the signals that they depend on are compared for many
//! instances at once, and a probe is read only where one of those differs.

use super::{Probe, Selection};
use crate::Engine;
use ocube_netlist::SignalId;
use std::collections::HashMap;

/// A probe's value, and the places of its variable and of the probe in the selection.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub variable: usize,
    pub probe: usize,
    pub value: Option<u32>,
}

pub(super) struct Sampler {
    groups: Vec<Group>,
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
                });
                groups[place]
                    .members
                    .push((probe.clone(), changes.collect()));
            }
        }
        Self {
            groups,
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
                        changes.push(latest[index]);
                    }
                }
            }
        }
        self.is_first = false;
    }
}
