//! Where a simulator finds the cores of a node that has several, and the words of their memory.

use ocube_netlist::{KindId, RamId, SignalId};
use std::sync::Arc;

/// What a [`Multicore`](crate::multicore::Multicore) has built.
#[derive(Clone)]
pub struct MulticoreKinds {
    /// A block for each core, with a [`Hart`](crate::multicore::Hart) named `hart`.
    /// Core k of node n is instance k × nodes + n, so that an engine can copy the wires to the hubs in runs.
    pub cores: KindId,
    /// A block for each node, with its [`SharedDevices`](crate::multicore::SharedDevices) named `devices`.
    pub hub: KindId,
    pub memory: Arc<dyn SharedMemory>,
}

/// A word of one instance's RAM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RamWord {
    pub ram: RamId,
    pub instance: u32,
    pub address: u32,
}

/// Lets a simulator see a node's memory as its cores do. Addresses are in words.
pub trait SharedMemory: Send + Sync {
    /// Where memory itself holds the word.
    fn home(&self, node: u32, address: u32) -> RamWord;

    /// Where the word's latest value is. `read` gives what a RAM holds.
    fn latest(&self, read: &dyn Fn(RamWord) -> u32, node: u32, address: u32) -> RamWord;

    /// Every place in a cache that holds the word, so that a debugger can change them all.
    fn copies(&self, read: &dyn Fn(RamWord) -> u32, node: u32, address: u32) -> Vec<RamWord>;

    /// Whether the word may be on its way between two RAMs, where a change would miss it.
    fn is_moving(&self, read: &dyn Fn(SignalId, u32) -> u32, node: u32, address: u32) -> bool;
}
