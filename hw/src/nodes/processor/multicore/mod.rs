//! A processor of several cores. ocube gives the cores and the devices, and a [`Multicore`] puts
//! a memory system between them.

pub(super) mod assembly;
mod atomics;
mod device_map;
mod hart;
mod ports;
mod shared_devices;

pub use super::dma::Streams as DmaStreams;
pub use super::parameters::Multicore;
pub use crate::nodes::shared_memory::{MulticoreKinds, RamWord, SharedMemory};
pub use hart::Hart;
pub use ports::{
    DataPort, DataServer, DevicePins, DmaPort, DmaServer, FetchPort, FetchServer, HartPins,
};
pub use shared_devices::SharedDevices;

use super::dma::Reach;
use super::parameters::Processor;
use crate::Site;

/// Makes the blocks that ocube gives to a [`Multicore`].
#[derive(Clone)]
pub struct Blueprint {
    processor: Processor,
    reach: Reach,
    cores: u32,
    block_bytes: u32,
}

impl Blueprint {
    /// `block_bytes` is the size of a cache's block, which a program can ask for.
    pub fn new(site: &Site, processor: &Processor, block_bytes: u32) -> Self {
        Self {
            processor: processor.clone(),
            reach: Reach::of(site),
            cores: processor.multicore.as_ref().map_or(1, |it| it.cores()),
            block_bytes,
        }
    }

    /// It has the size of memory, and the image that this starts with.
    pub fn processor(&self) -> &Processor {
        &self.processor
    }

    pub fn hart(&self) -> Hart {
        Hart::new(self)
    }

    pub fn devices(&self) -> SharedDevices {
        SharedDevices::new(self)
    }
}
