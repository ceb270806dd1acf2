//! The *T node: ocube's processor, with a memory unit and a start unit in place of its DMA engines.

mod monitor;
mod names;
mod replies;
mod start_unit;
mod synchroniser;

use crate::keys::{self, DEFERRED, FRAMES};
use crate::memory::{Sizes, join_streams};
use ocube_hw::{Coprocessor, Error, Machine, Processor, Site, Socket, require};
use ocube_netlist::KindId;
use ocube_sim::keys::MEMORY;
use ocube_sim::{Monitor, Monitored, NodePart};
use start_unit::{FRAME_BYTES, Pool};
use std::sync::Arc;
use synchroniser::Synchroniser;

/// `node.kind: star-t`, whose C programs include `star_t.h`.
pub static STAR_T: NodePart =
    NodePart::with_coprocessor("star-t", &[&MEMORY, &FRAMES, &DEFERRED], |settings| {
        Ok(Arc::new(StarT {
            frames: keys::places(settings, &FRAMES)?,
            deferred: keys::places(settings, &DEFERRED)?,
        }))
    })
    .with_defaults(keys::imply_network)
    .with_c_headers(&[("star_t.h", include_str!("star_t.h"))])
    .with_figures(monitor::FIGURES);

#[derive(Debug)]
struct StarT {
    frames: u32,
    deferred: u32,
}

impl Coprocessor for StarT {
    fn validate(&self, site: &Site, processor: &Processor) -> Result<(), Error> {
        keys::require_whole_messages(site)?;
        let nodes = site.fabric.nodes();
        let most = (1_u64 << u32::BITS) / u64::from(nodes.next_power_of_two());
        let fits = format!(
            "at most {} KiB, so that an address on any of {nodes} nodes fits a word",
            most >> 10
        );
        require(
            u64::from(processor.memory) <= most,
            MEMORY.path,
            processor.memory,
            fits,
        )
    }

    fn build(&self, socket: &mut Socket, processor: &Processor) -> Result<KindId, Error> {
        let fabric = socket.site().fabric;
        let sizes = Sizes {
            nodes: fabric.nodes(),
            classes: fabric.classes() as usize,
            words: processor.memory / 4,
            deferred: self.deferred,
            local_bits: processor.memory.ilog2(),
        };
        let pool = Pool {
            frames: self.frames,
            end: processor.memory,
        };
        let read_only = processor.read_only;
        let kind = socket.add_nodes(synchroniser::KIND, move || {
            Synchroniser::new(sizes, pool, read_only)
        })?;
        join_streams(socket, kind).map(|()| kind)
    }

    fn reserved_bytes(&self) -> u32 {
        self.frames * FRAME_BYTES
    }

    fn usual_signals(&self) -> &[(&str, &str)] {
        use synchroniser::KIND;
        &[
            (KIND, "start.step"),
            (KIND, "start.offered"),
            (KIND, "start.queued"),
            (KIND, "endpoint.unit.step"),
            (KIND, "endpoint.unit.waiting"),
        ]
    }

    fn memory_bytes(&self, processor: &Processor) -> u64 {
        // An engine may keep a word for each word's presence bits.
        u64::from(processor.memory) + 8 * u64::from(self.deferred)
    }
}

impl Monitored for StarT {
    fn monitor<'a>(
        &'a self,
        machine: &'a Machine,
    ) -> Result<Box<dyn Monitor + 'a>, ocube_sim::Error> {
        Ok(Box::new(monitor::Threads::new(machine)?))
    }
}
