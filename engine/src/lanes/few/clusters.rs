//! Divides a kind's logic into clusters, each of which runs only after what it reads has changed.
//!
//! The design's own blocks are the parts that fall idle, so clusters follow them. A block has one
//! for what it shows the rest, which depends on its state alone, and one for what it does next.

use super::hierarchy::{BlockId, Hierarchy, TOP};
use super::terms::{Term, TermId, Terms};
use crate::lanes::Part;
use ocube_netlist::{Driver, Place};
use std::cmp::Reverse;

/// A block with fewer operations than this costs more to skip than to run.
const WORTH_A_CLUSTER: usize = 40;
const WORTH_A_PART: usize = 24;

/// They run in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Cluster {
    /// What depends only on inputs that are tied.
    Tied,
    Shown(Reverse<BlockId>),
    /// What the registers and RAMs of a block need, or those of several blocks within it.
    /// Logic that has nothing in common with the rest of it is a part of its own.
    Next {
        stage: usize,
        block: BlockId,
        part: usize,
    },
    /// One that is more than a whole register.
    Output(usize),
}

pub(super) struct Clusters {
    /// Of each term that is an operation, and is needed before the edge.
    pub homes: Vec<Option<Cluster>>,
    /// The block of each register.
    pub registers: Vec<BlockId>,
    /// The stage after which each RAM is read.
    pub read_stages: Vec<usize>,
    /// The stage of the registers. Only the outputs follow it.
    pub edge_stage: usize,
    rams: Vec<BlockId>,
    register_parts: Vec<usize>,
}

impl Clusters {
    pub fn new(part: &Part, terms: &Terms) -> Self {
        let (module, mut hierarchy) = (part.module, Hierarchy::new());
        let levels = module.read_levels().expect("loops have been refused");
        let edge_stage = levels.iter().flatten().max().map_or(0, |last| last + 1);
        let mut clusters = Self {
            homes: Vec::new(),
            register_parts: vec![0; module.registers.len()],
            registers: Vec::from_iter(module.registers.iter().map(|it| hierarchy.holder(&it.name))),
            rams: Vec::from_iter(module.rams.iter().map(|it| hierarchy.holder(&it.name))),
            read_stages: Vec::from_iter(levels.iter().map(|it| it.unwrap_or(edge_stage))),
            edge_stage,
        };
        clusters.place(part, terms, &hierarchy);
        clusters.absorb_small_blocks(&hierarchy);
        clusters.place(part, terms, &hierarchy);
        clusters.split(part, terms);
        clusters
    }

    pub fn of_register(&self, register: usize) -> Cluster {
        Cluster::Next {
            stage: self.edge_stage,
            block: self.registers[register],
            part: self.register_parts[register],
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
            let (Term::Apply(..), Some((stage, block))) = (terms.list[id], sinks[id]) else {
                return None;
            };
            Some(match sources[id] {
                None => Cluster::Tied,
                Some(source) if hierarchy.around(source, block) != source => {
                    Cluster::Shown(Reverse(source))
                }
                Some(_) => Cluster::Next {
                    stage,
                    block,
                    part: 0,
                },
            })
        };
        self.homes = (0..terms.list.len()).map(home).collect();
    }

    /// For each term, the block around all that it depends on and that can change.
    fn sources(&self, part: &Part, terms: &Terms, hierarchy: &Hierarchy) -> Vec<Option<BlockId>> {
        let mut sources = Vec::<Option<BlockId>>::new();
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

    /// For each term, the first stage that needs it, and the block around all that do.
    fn sinks(
        &self,
        part: &Part,
        terms: &Terms,
        hierarchy: &Hierarchy,
    ) -> Vec<Option<(usize, BlockId)>> {
        let mut sinks = vec![None; terms.list.len()];
        let claim = |sink: &mut Option<(usize, BlockId)>, (stage, block): (usize, BlockId)| {
            let (earlier, other) = sink.unwrap_or((stage, block));
            *sink = Some((stage.min(earlier), hierarchy.around(block, other)));
        };
        for (register, &block) in part.module.registers.iter().zip(&self.registers) {
            claim(
                &mut sinks[terms.of(register.next)],
                (self.edge_stage, block),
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

    /// Makes a part of each large connected component of a block's next cluster.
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
        let mut part_of = |id| {
            Some(leader(&mut leaders, id))
                .filter(|&it| sizes[it] >= WORTH_A_PART)
                .unwrap_or(0)
        };
        for (index, register) in part.module.registers.iter().enumerate() {
            let next = terms.of(register.next);
            if self.homes[next] == Some(self.of_register(index)) {
                self.register_parts[index] = part_of(next);
            }
        }
        for (id, home) in self.homes.iter_mut().enumerate() {
            if let Some(Cluster::Next { part, .. }) = home {
                *part = part_of(id);
            }
        }
    }

    /// Gives their registers and RAMs to the blocks around them.
    fn absorb_small_blocks(&mut self, hierarchy: &Hierarchy) {
        let mut sizes = vec![0; hierarchy.len()];
        for home in self.homes.iter().flatten() {
            if let Cluster::Shown(Reverse(block)) | Cluster::Next { block, .. } = *home {
                sizes[block] += 1;
            }
        }
        for block in (1..hierarchy.len()).rev() {
            sizes[hierarchy.parent(block)] += sizes[block];
        }
        for block in self.registers.iter_mut().chain(&mut self.rams) {
            // The top block holds what joins all the others, which any one of them would keep busy.
            while hierarchy.parent(*block) != TOP && sizes[*block] < WORTH_A_CLUSTER {
                *block = hierarchy.parent(*block);
            }
        }
    }
}
