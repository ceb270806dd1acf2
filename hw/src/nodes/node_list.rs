//! The nodes that hold a kind of block, where that need not be all of them.

use std::sync::Arc;

/// Instances count from 0, in the order of their nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeList {
    nodes: Arc<[u32]>,
    instances: Arc<[Option<u32>]>,
}

impl NodeList {
    /// Those of a machine's `nodes` for which `is_listed` holds.
    pub fn of(nodes: u32, is_listed: impl Fn(u32) -> bool) -> Self {
        let listed: Arc<[u32]> = (0..nodes).filter(|&node| is_listed(node)).collect();
        let mut instances = vec![None; nodes as usize];
        for (instance, &node) in (0..).zip(listed.iter()) {
            instances[node as usize] = Some(instance);
        }
        Self {
            nodes: listed,
            instances: instances.into(),
        }
    }

    pub fn others(&self) -> Self {
        Self::of(self.machine_nodes(), |node| self.instance(node).is_none())
    }

    /// How many nodes the machine has.
    pub fn machine_nodes(&self) -> u32 {
        self.instances.len() as u32
    }

    pub fn count(&self) -> u32 {
        self.nodes.len() as u32
    }

    #[inline]
    pub fn node(&self, instance: u32) -> u32 {
        self.nodes[instance as usize]
    }

    #[inline]
    pub fn instance(&self, node: u32) -> Option<u32> {
        self.instances[node as usize]
    }
}
