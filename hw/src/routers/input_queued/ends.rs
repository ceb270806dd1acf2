//! How the router meets the ends of reliable or noisy links.

use super::header::HEADER_WORDS;
use super::layout::Layout;
use crate::faults::{CellFormat, LinkWires};
use crate::packet::WORD_BITS;

/// The data comes first, since its first word carries a cell's control word and CRC.
pub fn link_wires(layout: &Layout) -> LinkWires {
    let widths = layout.flit_widths();
    let data = (0..)
        .zip(&widths[HEADER_WORDS..])
        .map(|(word, &bits)| (("data_", word, ""), bits));
    let header = ["route", "waypoint", "label"].map(|name| ("header_", 0, name));
    let header = header.into_iter().zip(widths.iter().copied());
    LinkWires {
        words: data.chain(header.filter(|&(_, bits)| bits > 0)).collect(),
        tail: Some(("header_", 0, "tail")),
        forward: vec!["valid"],
        backward: vec!["credit"],
        crossing_cycles: layout.router.traversal_cycles - 1,
    }
}

pub fn cell_format(layout: &Layout) -> Option<CellFormat> {
    let wires = link_wires(layout);
    layout.has_cells().then(|| CellFormat {
        words: wires.words.iter().map(|&(_, bits)| bits).collect(),
        phit_bits: WORD_BITS,
        channels: layout.channels() as u32,
        has_sidebands: true,
        is_packet: false,
        buffer: layout.router.buffer_flits,
        rests: false,
        longest_delay: wires.longest_delay(&layout.fabric),
        protection: layout.fabric.protection(),
        cable: None,
    })
}
