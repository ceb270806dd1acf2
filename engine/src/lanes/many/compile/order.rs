//! Puts gates in the order in which they run, in sections that an enable may skip.

use super::forms::Goal;
use super::graph::{Bit, Gate, Graph};
use crate::lanes::table::{INPUTS, compose};
use rustc_hash::FxHashMap;

/// Fewer gates than this cost less than a branch around them that is sometimes mispredicted.
const WORTH_A_GUARD: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    Compute(usize),
    Store { node: usize, target: usize },
}

#[derive(Default)]
pub(super) struct Section {
    /// The actions are needed only if this node holds in some lane.
    pub guard: Option<usize>,
    pub actions: Vec<Action>,
}

pub(super) struct Order {
    pub gates: Vec<Gate>,
    pub first_gate: usize,
    /// As a tape's.
    pub stages: Vec<Vec<Section>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Nobody,
    /// Only goals under this guard need it.
    Guard(usize),
    Everyone,
}

/// The first `ports` goals are those of ports. Afterwards no goal has an inverted gate or state.
pub(super) fn order(graph: Graph, goals: &mut [Goal], ports: usize, stages: usize) -> Order {
    let mut order = Order {
        gates: graph.gates,
        first_gate: graph.first_gate,
        stages: Vec::new(),
    };
    // A goal's guard is known by the first goal of its stage with that enable.
    let mut firsts = FxHashMap::default();
    let mut guards: Vec<Option<usize>> = (goals.iter().enumerate())
        .map(|(index, goal)| {
            let first = *firsts.entry((goal.stage, goal.enable)).or_insert(index);
            (goal.enable != Bit::TRUE).then_some(first)
        })
        .collect();
    let mut sizes = vec![0; goals.len()];
    for owner in &order.owners(goals, &guards, ports)[order.first_gate..] {
        if let &Owner::Guard(guard) = owner {
            sizes[guard] += 1;
        }
    }
    for (index, (goal, guard)) in goals.iter_mut().zip(&mut guards).enumerate() {
        *guard = guard.filter(|&guard| sizes[guard] >= WORTH_A_GUARD);
        if guard.is_none() && index >= ports {
            goal.enable = Bit::TRUE;
        }
    }
    order.remove_inversions(goals, ports);
    let owners = order.owners(goals, &guards, ports);
    let mut is_done = vec![false; order.gates.len()];
    is_done[..order.first_gate].fill(true);
    for stage in 0..stages {
        let mut sections = vec![Section::default()];
        let mut guarded = FxHashMap::default();
        for (goal, guard) in goals
            .iter()
            .zip(&guards)
            .filter(|(goal, _)| goal.stage == stage)
        {
            let own = guard.map_or(0, |guard| {
                *guarded.entry(guard).or_insert_with(|| {
                    sections.push(Section {
                        guard: Some(goal.enable.node()),
                        actions: Vec::new(),
                    });
                    sections.len() - 1
                })
            });
            for (place, bit) in [&goal.enable].into_iter().chain(&goal.bits).enumerate() {
                order.visit(bit.node(), &mut is_done, |node| {
                    let section = if owners[node] == Owner::Everyone {
                        0
                    } else {
                        own
                    };
                    sections[section].actions.push(Action::Compute(node));
                });
                if let Some(target) = goal.targets.get(place.wrapping_sub(1)) {
                    let (node, target) = (bit.node(), target.node());
                    sections[own].actions.push(Action::Store { node, target });
                }
            }
        }
        order.stages.push(order.with_safe_stores(sections));
    }
    order
}

impl Order {
    fn owners(&self, goals: &[Goal], guards: &[Option<usize>], ports: usize) -> Vec<Owner> {
        let mut owners = vec![Owner::Nobody; self.gates.len()];
        let claim = |owner: &mut Owner, by: Owner| {
            *owner = match *owner {
                Owner::Nobody => by,
                same if same == by => by,
                _ => Owner::Everyone,
            }
        };
        for (index, (goal, guard)) in goals.iter().zip(guards).enumerate() {
            if guard.is_some() || index < ports {
                owners[goal.enable.node()] = Owner::Everyone;
            }
            let by = guard.map_or(Owner::Everyone, Owner::Guard);
            (goal.bits.iter()).for_each(|bit| claim(&mut owners[bit.node()], by));
        }
        for (node, gate) in self.gates.iter().enumerate().rev() {
            let by = owners[node];
            if by != Owner::Nobody {
                gate.nodes().for_each(|input| claim(&mut owners[input], by));
            }
        }
        owners
    }

    /// A gate that goals want only inverted is inverted itself, and its users make up for that.
    /// Other inversions get a gate, and so does state that is used while state is being replaced.
    fn remove_inversions(&mut self, goals: &mut [Goal], ports: usize) {
        let mut wanted = vec![[false; 2]; self.gates.len()];
        for bit in (goals.iter()).flat_map(|goal| goal.bits.iter().chain([&goal.enable])) {
            wanted[bit.node()][usize::from(bit.is_inverted())] = true;
        }
        let first_gate = self.first_gate;
        let is_flipped = |node: usize| node >= first_gate && wanted[node] == [false, true];
        let sign = |node: usize| 0u8.wrapping_sub(is_flipped(node).into());
        for (node, gate) in self.gates.iter_mut().enumerate() {
            let inputs = [0, 1, 2].map(|place| INPUTS[place] ^ sign(gate.inputs[place] as usize));
            gate.table = compose(gate.table, inputs) ^ sign(node);
        }
        let mut added = FxHashMap::default();
        for (index, goal) in goals.iter_mut().enumerate() {
            let enable = Some(&mut goal.enable).filter(|enable| **enable != Bit::TRUE);
            for bit in goal.bits.iter_mut().chain(enable) {
                *bit = bit.flip_if(is_flipped(bit.node()));
                let is_ready = match index < ports {
                    true => bit.node() == 0 || !bit.is_inverted(),
                    false => bit.node() >= first_gate && !bit.is_inverted(),
                };
                if !is_ready {
                    *bit = *added.entry(*bit).or_insert_with(|| {
                        self.gates.push(Gate::passing(*bit));
                        Bit::of(self.gates.len() - 1)
                    });
                }
            }
        }
    }

    /// Gives `emit` the gates that `root` still needs, each soon after its inputs.
    fn visit(&self, root: usize, is_done: &mut [bool], mut emit: impl FnMut(usize)) {
        let mut path = vec![root];
        while let Some(&node) = path.last() {
            match self.gates[node].nodes().find(|&input| !is_done[input]) {
                Some(input) => path.push(input),
                None => {
                    path.pop();
                    if !std::mem::replace(&mut is_done[node], true) {
                        emit(node);
                    }
                }
            }
        }
    }

    /// Delays each store until the last reader of the value that it replaces has run.
    fn with_safe_stores(&self, mut sections: Vec<Section>) -> Vec<Section> {
        let mut last_reads = vec![(0, 0); self.first_gate];
        for (index, section) in sections.iter().enumerate() {
            for (place, action) in section.actions.iter().enumerate() {
                if let &Action::Compute(node) = action {
                    let state = self.gates[node].nodes().filter(|&it| it < self.first_gate);
                    state.for_each(|input| last_reads[input] = (index, place));
                }
            }
        }
        let mut late = Vec::new();
        for (index, section) in sections.iter_mut().enumerate() {
            let (mut timed, mut actions) = (Vec::new(), Vec::new());
            for (place, &action) in section.actions.iter().enumerate() {
                match action {
                    Action::Store { target, .. } if last_reads[target] > (index, place) => {
                        match last_reads[target] {
                            (reader, after) if reader == index => timed.push(((after, 1), action)),
                            _ => actions.push(action),
                        }
                    }
                    // One that is in time stays right behind its gate, which can then do it.
                    Action::Store { .. } => timed.push(((place.saturating_sub(1), 0), action)),
                    Action::Compute(_) => timed.push(((place, 0), action)),
                }
            }
            timed.sort_by_key(|&(time, _)| time);
            section.actions = timed.into_iter().map(|(_, action)| action).collect();
            let guard = section.guard;
            late.push(Section { guard, actions });
        }
        sections.extend(late);
        sections.retain(|section| !section.actions.is_empty());
        sections
    }
}
