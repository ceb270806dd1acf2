//! Divides a kind's logic into clusters, each of which runs only after what it reads has changed.
//!
//! The design's own scopes are the parts that fall idle, so clusters follow them. A scope has one
//! for what it shows the rest, which depends on its state alone, and one for what it does next.

use super::hierarchy::{Hierarchy, ScopeId, TOP};
use super::terms::{Term, TermId, Terms};
use crate::lanes::Part;
use ocube_netlist::{Driver, Place};
use std::cmp::Reverse;

/// A scope with fewer operations than this costs more to skip than to run.
const WORTH_A_CLUSTER: usize = 40;

/// Likewise for a component, which adds no values to those that clusters pass on.
const WORTH_A_COMPONENT: usize = 24;

/// They run in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Cluster {
    /// What depends only on inputs that are tied.
    Tied,
    Shown(Reverse<ScopeId>),
    /// What the registers and RAMs of a scope need, or those of several scopes within it.
    /// Logic that has nothing in common with the rest of it is a component of its own.
    Next {
        stage: usize,
        scope: ScopeId,
        component: usize,
    },
    /// One that is more than a whole register.
    Output(usize),
}

pub(super) struct Clusters {
    /// Of each term that is an operation, and is needed before the edge.
    pub homes: Vec<Option<Cluster>>,
    /// The scope of each register.
    pub registers: Vec<ScopeId>,
    /// The stage after which each RAM is read.
    pub read_stages: Vec<usize>,
    /// The stage of the registers. Only the outputs follow it.
    pub edge_stage: usize,
    rams: Vec<ScopeId>,
    register_components: Vec<usize>,
}

impl Clusters {
    pub fn new(part: &Part, terms: &Terms) -> Self {
        let (module, mut hierarchy) = (part.module, Hierarchy::new());
        let levels = module.read_levels().expect("loops have been refused");
        let edge_stage = levels.iter().flatten().max().map_or(0, |last| last + 1);
        let mut clusters = Self {
            homes: Vec::new(),
            register_components: vec![0; module.registers.len()],
            registers: Vec::from_iter(module.registers.iter().map(|it| hierarchy.holder(&it.name))),
            rams: Vec::from_iter(module.rams.iter().map(|it| hierarchy.holder(&it.name))),
            read_stages: Vec::from_iter(levels.iter().map(|it| it.unwrap_or(edge_stage))),
            edge_stage,
        };
        clusters.place(part, terms, &hierarchy);
        clusters.absorb_small_scopes(&hierarchy);
        clusters.place(part, terms, &hierarchy);
        clusters.split(part, terms);
        clusters
    }

    pub fn of_register(&self, register: usize) -> Cluster {
        Cluster::Next {
            stage: self.edge_stage,
            scope: self.registers[register],
            component: self.register_components[register],
        }
    }

    pub fn stage(&self, cluster: Cluster) -> usize {
        match cluster {
            Cluster::Tied | Cluster::Shown(_) => 0,
            Cluster::Next { stage, .. } => stage,
            Cluster::Output(_) => self.edge_stage + 1,
        }
    }

    fn place(&mut self, part: &Part, terms: &Terms, hierarchy: &Hierarchy) {
        let (sources, sinks) = (
            self.sources(part, terms, hierarchy),
            self.sinks(part, terms, hierarchy),
        );
        let home = |id: TermId| {
            let (Term::Apply(..), Some((stage, scope))) = (terms.list[id], sinks[id]) else {
                return None;
            };
            Some(match sources[id] {
                None => Cluster::Tied,
                Some(source) if hierarchy.around(source, scope) != source => {
                    Cluster::Shown(Reverse(source))
                }
                Some(_) => Cluster::Next {
                    stage,
                    scope,
                    component: 0,
                },
            })
        };
        self.homes = (0..terms.list.len()).map(home).collect();
    }

    /// For each term, the scope around all that it depends on and that can change.
    fn sources(&self, part: &Part, terms: &Terms, hierarchy: &Hierarchy) -> Vec<Option<ScopeId>> {
        let mut sources = Vec::<Option<ScopeId>>::new();
        for term in &terms.list {
            sources.push(match *term {
                Term::Constant(_) => None,
                Term::State(Place::Input(index))
                    if matches!(part.drivers[index], Driver::Constants(_)) =>
                {
                    None
                }
                Term::State(Place::Register(index)) => Some(self.registers[index]),
                Term::State(Place::RamData(index))
                    if self.read_stages[index] == self.edge_stage =>
                {
                    Some(self.rams[index])
                }
                Term::State(_) => Some(TOP),
                Term::Apply(_, inputs) => (inputs.iter().filter_map(|&it| sources[it]))
                    .reduce(|a, b| hierarchy.around(a, b)),
            });
        }
        sources
    }

    /// For each term, the first stage that needs it, and the scope around all that do.
    fn sinks(
        &self,
        part: &Part,
        terms: &Terms,
        hierarchy: &Hierarchy,
    ) -> Vec<Option<(usize, ScopeId)>> {
        let mut sinks = vec![None; terms.list.len()];
        let claim = |sink: &mut Option<(usize, ScopeId)>, (stage, scope): (usize, ScopeId)| {
            let (earlier, other) = sink.unwrap_or((stage, scope));
            *sink = Some((stage.min(earlier), hierarchy.around(scope, other)));
        };
        for (register, &scope) in part.module.registers.iter().zip(&self.registers) {
            claim(
                &mut sinks[terms.of(register.next)],
                (self.edge_stage, scope),
            );
        }
        for (index, ram) in part.module.rams.iter().enumerate() {
            for port in ram.ports() {
                let is_read = port == ram.read || port == ram.read_address;
                let stage = if is_read {
                    self.read_stages[index]
                } else {
                    self.edge_stage
                };
                claim(&mut sinks[terms.of(port)], (stage, self.rams[index]));
            }
        }
        for (id, term) in terms.list.iter().enumerate().rev() {
            if let (Term::Apply(_, inputs), Some(sink)) = (term, sinks[id]) {
                inputs
                    .iter()
                    .for_each(|&input| claim(&mut sinks[input], sink));
            }
        }
        sinks
    }

    /// Gives each large connected component of a scope's next cluster a cluster of its own.
    fn split(&mut self, part: &Part, terms: &Terms) {
        let mut leaders = Vec::from_iter(0..terms.list.len());
        let leader = |leaders: &mut [TermId], mut id: TermId| {
            while leaders[id] != id {
                leaders[id] = leaders[leaders[id]];
                id = leaders[id];
            }
            id
        };
        for (id, term) in terms.list.iter().enumerate() {
            let Term::Apply(_, inputs) = *term else {
                continue;
            };
            for input in inputs
                .into_iter()
                .filter(|&it| self.homes[it] == self.homes[id])
            {
                let other = leader(&mut leaders, input);
                leaders[other] = id;
            }
        }
        let mut sizes = vec![0; leaders.len()];
        (0..sizes.len()).for_each(|id| sizes[leader(&mut leaders, id)] += 1);
        let mut component_of = |id| {
            Some(leader(&mut leaders, id))
                .filter(|&it| sizes[it] >= WORTH_A_COMPONENT)
                .unwrap_or(0)
        };
        for (index, register) in part.module.registers.iter().enumerate() {
            let next = terms.of(register.next);
            if self.homes[next] == Some(self.of_register(index)) {
                self.register_components[index] = component_of(next);
            }
        }
        for (id, home) in self.homes.iter_mut().enumerate() {
            if let Some(Cluster::Next { component, .. }) = home {
                *component = component_of(id);
            }
        }
    }

    /// Gives their registers and RAMs to the scopes around them.
    fn absorb_small_scopes(&mut self, hierarchy: &Hierarchy) {
        let mut sizes = vec![0; hierarchy.len()];
        for home in self.homes.iter().flatten() {
            if let Cluster::Shown(Reverse(scope)) | Cluster::Next { scope, .. } = *home {
                sizes[scope] += 1;
            }
        }
        for scope in (1..hierarchy.len()).rev() {
            sizes[hierarchy.parent(scope)] += sizes[scope];
        }
        for scope in self.registers.iter_mut().chain(&mut self.rams) {
            // The top scope holds what joins all the others, which any one of them would keep busy.
            while hierarchy.parent(*scope) != TOP && sizes[*scope] < WORTH_A_CLUSTER {
                *scope = hierarchy.parent(*scope);
            }
        }
    }
}
