//! What `ocube synth` found.

use super::{heading, page, table};
use crate::config::Config;
use crate::fpga::Board;
use indicatif::HumanCount;
use ocube_gen::fpga::{Placement, Size};
use std::path::PathBuf;

/// `placed` is what a board adds, the bitstream's path last.
pub fn synthesis(
    config: &Config,
    top: &str,
    size: Size,
    placed: Option<(&Board, Placement, PathBuf)>,
) -> String {
    let row = |name: &str, count: u64| format!("  {name:16}{:>9}", HumanCount(count).to_string());
    let sizes = [
        ("LUTs", size.luts),
        ("flip-flops", size.flip_flops),
        ("block RAMs", size.block_rams),
    ];
    let sizes = sizes.into_iter().map(|(name, count)| row(name, count));
    let mut sections = vec![
        vec![heading::network(config)],
        table(format!("{top} after synthesis"), sizes),
    ];
    if let Some((board, placement, bitstream)) = placed {
        let resources = (placement.resources.iter()).map(|it| {
            let available = HumanCount(it.available);
            format!("{} of {available}", row(it.plain_name(), it.used))
        });
        let clock = board.megahertz();
        let fmax = (placement.fmax_mhz.iter())
            .map(|fmax| format!("Fmax is {fmax:.2} MHz, and the clock {clock} MHz"));
        let path = format!("The bitstream is {}", bitstream.display());
        sections.push(table(format!("Placed on {}", board.name), resources));
        sections.push(fmax.chain([path]).collect());
    }
    page(&sections)
}
