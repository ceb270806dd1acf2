//! A processor of several cores. ocube gives the cores and the devices, and a [`Multicore`] puts
//! a memory system between them.

mod atomics;
mod device_map;
mod hart;
mod ports;
mod shared_devices;

pub use super::dma::Streams as DmaStreams;
pub use crate::nodes::shared_memory::{MulticoreKinds, RamWord, SharedMemory};
pub use hart::Hart;
pub use ports::{
    DataPort, DataServer, DevicePins, DmaPort, DmaServer, FetchPort, FetchServer, HartPins,
};
pub use shared_devices::SharedDevices;

use super::assembly::{add_console, chain_at, join_dma};
use super::dma::Reach;
use super::parameters::Processor;
use crate::error::require;
use crate::nodes::ports::CONSOLE_PORTS;
use crate::{Error, Site, Socket};
use std::fmt::Debug;

const MOST_CORES: u32 = 16;

/// A line of the console names its core in 16 bits.
const MOST_CORES_IN_ALL: u64 = 1 << 16;

/// Gives a processor 1 to 16 cores, and the memory that they share.
pub trait Multicore: Debug + Send + Sync {
    /// On each node.
    fn cores(&self) -> u32;

    /// Those of a cache's block, which a program can ask for.
    fn block_bytes(&self) -> u32;

    /// Adds two kinds of block, and joins them to each other. ocube joins their `pins`.
    fn build(&self, socket: &mut Socket, blueprint: &Blueprint) -> Result<MulticoreKinds, Error>;

    /// As [`Node::usual_signals`](crate::Node::usual_signals).
    fn usual_signals(&self) -> &[(&str, &str)];

    /// The bytes of RAM in one node, beyond the processor's memory.
    fn memory_bytes(&self) -> u64;
}

/// Makes the blocks that ocube gives to a [`Multicore`].
#[derive(Clone)]
pub struct Blueprint {
    processor: Processor,
    reach: Reach,
    cores: u32,
    block_bytes: u32,
}

impl Blueprint {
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

pub(super) fn validate(
    multicore: &dyn Multicore,
    site: &Site,
    processor: &Processor,
) -> Result<(), Error> {
    let (cores, nodes) = (multicore.cores(), site.fabric.nodes());
    require(
        (1..=MOST_CORES).contains(&cores),
        "node.cores",
        cores,
        "from 1 to 16",
    )?;
    let fits = u64::from(cores) * u64::from(nodes) <= MOST_CORES_IN_ALL;
    let most = format_args!(
        "at most {}, so that {nodes} nodes have at most 65,536 cores",
        MOST_CORES_IN_ALL / u64::from(nodes)
    );
    require(fits, "node.cores", cores, most)?;
    let is_plain = processor.coprocessor.is_none()
        && processor.disk_every.is_none()
        && site.collector.is_none_or(|it| it.heartbeat.is_none());
    let plain = "without a coprocessor, a disk or a watchdog, where cores share memory";
    require(is_plain, "node.kind", "a processor", plain)
}

pub(super) fn build(
    multicore: &dyn Multicore,
    socket: &mut Socket,
    processor: &Processor,
) -> Result<(), Error> {
    let (site, cores) = (socket.site(), multicore.cores());
    let blueprint = Blueprint {
        processor: processor.clone(),
        reach: Reach::of(&site),
        cores,
        block_bytes: multicore.block_bytes(),
    };
    let kinds = multicore.build(socket, &blueprint)?;
    join_dma(socket, kinds.hub, "devices.", site.fabric.classes())?;
    socket.join_signal_tree(kinds.hub, "pins_")?;
    let design = socket.design();
    design.tie(kinds.cores, "pins_node", |core| core / cores)?;
    design.tie(kinds.cores, "pins_hart_id", |core| core % cores)?;
    for wire in ["pins_events", "pins_rings", "pins_wakes"] {
        design.connect((kinds.hub, wire), (kinds.cores, wire), |core| {
            Some(core / cores)
        })?;
    }
    let console = add_console(design)?;
    chain_at(design, (kinds.cores, "pins_"), console)?;
    let is_debug = |port: &str| processor.has_debug_port && port.starts_with("pins_debug_");
    design.keep_only_ports(|port| CONSOLE_PORTS.contains(&port) || is_debug(port));
    socket.multicore = Some(kinds);
    Ok(())
}
