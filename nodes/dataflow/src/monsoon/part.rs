//! Monsoon as a machine's file names it: its keys, their checks, and its two kinds of traffic.

use super::driver::{self, Graphs};
use super::hardware::{self, KIND, Layout};
use super::loading::{self, BOUNDS_CHECKS, Loaded, STORE};
use crate::keys::{self, DEFERRED, FRAMES, TOKENS};
use ocube_config::{Result, Settings};
use ocube_hw::{Error, Node, NodeKind, Site, Socket, require};
use ocube_sim::keys::{ARGUMENTS, CLASSES, COLLECTOR, FILE, LIMIT, MEMORY, NODES};
use ocube_sim::{NodePart, Traffic, TrafficPart, clock};
use std::sync::Arc;

/// The most words of one RAM.
const MOST_WORDS: u32 = 1 << 24;

/// `node.kind: monsoon`.
pub static MONSOON: NodePart = NodePart::new(
    "monsoon",
    &[&MEMORY, &FRAMES, &DEFERRED, &TOKENS],
    |settings| Ok(NodeKind::custom(Monsoon(layout(settings)?))),
)
.with_defaults(keys::imply_network)
.with_figures(driver::FIGURES)
.for_boards();

/// `traffic.pattern: graphs`, which runs a `.dfg` file on Monsoon nodes.
pub static GRAPHS: TrafficPart = TrafficPart::new(
    "graphs",
    &[&FILE, &ARGUMENTS, &LIMIT],
    |settings, _, clock_hz| traffic(settings, clock_hz),
)
.on(&["monsoon"])
.with_defaults(loading::assemble)
.for_programs("dfg");

/// `traffic.pattern: id`, which compiles an `.id` file for them.
pub static ID: TrafficPart = TrafficPart::new(
    "id",
    &[&FILE, &ARGUMENTS, &BOUNDS_CHECKS, &STORE, &LIMIT],
    |settings, _, clock_hz| traffic(settings, clock_hz),
)
.on(&["monsoon"])
.with_defaults(loading::compile)
.for_programs("id");

fn traffic(settings: &Settings, clock_hz: f64) -> Result<Traffic> {
    Ok(Traffic::custom(Graphs {
        loaded: loaded(settings).clone(),
        layout: layout(settings)?,
        limit: clock::limit(settings, clock_hz)?,
    }))
}

fn loaded(settings: &Settings) -> &Arc<Loaded> {
    Loaded::of(settings).expect("only graphs and Id run on Monsoon, and they have been loaded")
}

fn layout(settings: &Settings) -> Result<Layout> {
    let bytes = settings.count(&MEMORY);
    if !bytes.is_power_of_two() || !(64..=MOST_WORDS).contains(&bytes) {
        return Err(settings.refuse(&MEMORY, "a power of two from 64 B to 16 MiB"));
    }
    if settings.flag(&COLLECTOR) {
        return Err(settings.refuse(
            &COLLECTOR,
            "`false`, since Monsoon's heap is never reclaimed",
        ));
    }
    Ok(Layout {
        code: loaded(settings).program.code.clone(),
        nodes: settings.count(&NODES),
        classes: settings.count(&CLASSES) as usize,
        frames: keys::places(settings, &FRAMES)?,
        tokens: keys::places(settings, &TOKENS)?,
        deferred: keys::places(settings, &DEFERRED)?,
        heap_words: bytes / 4,
    })
}

#[derive(Debug)]
struct Monsoon(Layout);

impl Node for Monsoon {
    fn validate(&self, site: &Site) -> std::result::Result<(), Error> {
        let Self(layout) = self;
        keys::require_whole_messages(site)?;
        let interleaved = "a power of two, since an address's lowest bits choose its node";
        require(
            layout.nodes.is_power_of_two(),
            NODES.path,
            layout.nodes,
            interleaved,
        )?;

        let (node_bits, slots) = (layout.nodes.ilog2(), layout.code.slots);
        let most = 4_u64 << (31 - node_bits);
        let fits = format!(
            "at most {} KiB, so that an address on any of {} nodes is a positive word",
            most >> 10,
            layout.nodes
        );
        require(
            4 * u64::from(layout.heap_words) <= most,
            MEMORY.path,
            4 * layout.heap_words,
            fits,
        )?;

        // Even a machine of one node shifts by the bits of a tag, which must be fewer than 32.
        let frame_bits =
            u32::BITS.saturating_sub(node_bits.max(1) + layout.code.destination_bits());
        let fits = format!(
            "smaller, so that a continuation to any of this program's {} instructions fits a word",
            layout.code.instructions.len()
        );
        require(frame_bits > 0, NODES.path, layout.nodes, fits)?;
        let fits = format!(
            "at most {}, so that a continuation fits a word with this program and {} nodes",
            1_u32 << frame_bits,
            layout.nodes
        );
        require(
            layout.frames <= 1 << frame_bits,
            FRAMES.path,
            layout.frames,
            fits,
        )?;
        let fits = format!(
            "at most {}, since this program's frames have {slots} slots",
            MOST_WORDS / slots
        );
        require(
            layout.frame_words() <= u64::from(MOST_WORDS),
            FRAMES.path,
            layout.frames,
            fits,
        )
    }

    fn build(&self, socket: &mut Socket) -> std::result::Result<(), Error> {
        hardware::build(socket, self.0.clone())
    }

    fn memory_bytes(&self) -> u64 {
        let Layout {
            heap_words,
            tokens,
            deferred,
            frames,
            ..
        } = self.0;
        let queues = u64::from(4 * tokens + 2 * deferred + frames);
        // An engine may keep a word for each word's presence bits.
        4 * (2 * (u64::from(heap_words) + self.0.frame_words()) + queues)
    }

    fn usual_signals(&self) -> &[(&str, &str)] {
        &[
            (KIND, "pipeline.fires_2"),
            (KIND, "pipeline.opcode_2"),
            (KIND, "pipeline.tag_2"),
            (KIND, "pipeline.alu.word"),
            (KIND, "pipeline.stack.depth"),
            (KIND, "pipeline.arrivals.stored"),
            (KIND, "endpoint.unit.waiting"),
            (KIND, "busy"),
        ]
    }
}
