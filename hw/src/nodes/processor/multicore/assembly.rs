//! Checks a processor of several cores, and joins what its memory system has built.

use crate::error::require;
use crate::nodes::ports::CONSOLE_PORTS;
use crate::nodes::processor::joins::{add_console, chain_at, join_dma};
use crate::nodes::processor::parameters::{Multicore, Processor};
use crate::{Error, Site, Socket};

const MOST_CORES: u32 = 16;

/// A line of the console names its core in 16 bits.
const MOST_CORES_IN_ALL: u64 = 1 << 16;

pub fn validate(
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

pub fn build(
    multicore: &dyn Multicore,
    socket: &mut Socket,
    processor: &Processor,
) -> Result<(), Error> {
    let site = socket.site();
    let nodes = site.fabric.nodes();
    let kinds = multicore.build(socket, processor)?;
    join_dma(socket, kinds.hub, "devices.", site.fabric.classes())?;
    socket.join_signal_tree(kinds.hub, "pins_")?;
    let design = socket.design();
    design.tie(kinds.cores, "pins_node", |core| core % nodes)?;
    design.tie(kinds.cores, "pins_hart_id", |core| core / nodes)?;
    for wire in ["pins_events", "pins_rings", "pins_wakes"] {
        design.connect((kinds.hub, wire), (kinds.cores, wire), |core| {
            Some(core % nodes)
        })?;
    }
    let console = add_console(design)?;
    chain_at(design, (kinds.cores, "pins_"), console)?;
    let is_debug = |port: &str| processor.has_debug_port && port.starts_with("pins_debug_");
    design.keep_only_ports(|port| CONSOLE_PORTS.contains(&port) || is_debug(port));
    socket.multicore = Some(kinds);
    Ok(())
}
