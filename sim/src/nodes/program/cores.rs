//! Processors that share a machine with nodes of another kind.

use super::cpus::{Cpus, Flag};
use super::naming::Naming;
use super::stops::{Scene, Stop};
use ocube_engine::Engine;
use ocube_hw::{Machine, NodeList, Processor};

pub(crate) struct Cores<'a> {
    cpus: Cpus<'a>,
    nodes: NodeList,
    stopped: Flag,
    /// By instance.
    has_stopped: Vec<bool>,
    stop_count: u64,
}

impl<'a> Cores<'a> {
    /// `None` if the machine has no processors.
    pub fn on(machine: &'a Machine, processor: &'a Processor, nodes: NodeList) -> Option<Self> {
        let cpus = Cpus::among(machine, processor)?;
        Some(Self {
            cpus,
            stopped: cpus.watch("stopped"),
            has_stopped: vec![false; nodes.count() as usize],
            nodes,
            stop_count: 0,
        })
    }

    /// Call this in every cycle. It names those that have trapped, or halted with a status other than 0.
    pub fn failure(&mut self, engine: &dyn Engine) -> Option<String> {
        let stopped = self.stopped.sample(engine);
        if stopped.len() == std::mem::replace(&mut self.stop_count, stopped.len()) {
            return None;
        }
        stopped
            .iter()
            .for_each(|it| self.has_stopped[it as usize] = true);
        let failed = stopped
            .iter()
            .filter(|&it| !matches!(Stop::of(self.cpus, engine, it), Stop::Halted(0)));
        let failed = Vec::from_iter(failed.map(|it| self.nodes.node(it)));
        (!failed.is_empty()).then(|| {
            Naming::NODES.list(&failed, |node| self.state(engine, node).unwrap_or_default())
        })
    }

    pub fn stopped(&self) -> u64 {
        self.stop_count
    }

    pub fn running(&self) -> Vec<u32> {
        let running = (0..).zip(&self.has_stopped).filter(|it| !it.1);
        running
            .map(|(instance, _)| self.nodes.node(instance))
            .collect()
    }

    /// Those whose routers hold a word for them.
    pub fn offered(&self, machine: &Machine, engine: &dyn Engine) -> Vec<u32> {
        let has_word = |node, class| engine.read(machine.stream_port(class).m_valid, node) == 1;
        let nodes = (0..self.nodes.count()).map(|instance| self.nodes.node(instance));
        nodes
            .filter(|&node| (0..self.cpus.classes).any(|class| has_word(node, class)))
            .collect()
    }

    /// What a node is doing, as a predicate, if it is a processor.
    pub fn state(&self, engine: &dyn Engine, node: u32) -> Option<String> {
        let instance = self.nodes.instance(node)?;
        let stop =
            self.has_stopped[instance as usize].then(|| Stop::of(self.cpus, engine, instance));
        Some(match stop {
            Some(Stop::Halted(0)) => {
                "has halted, and does not take the word that it is offered".into()
            }
            stop => Scene::new(self.cpus, engine).describe(instance, stop),
        })
    }
}
