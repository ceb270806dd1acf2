//! Says which resource a design lacks on a board, and by how much.

use super::Board;
use crate::config::Config;
use ocube_config::text::Grouped;
use ocube_config::{Diagnostic, Result, one_of};
use ocube_gen::fpga::{Family, FifoRams, Placement};
use ocube_netlist::{Design, Kind};

/// Synthesis removes the registers that constants make idle, but never nearly this share of all.
const HOPELESS: u64 = 3;

/// What an ECP5's block RAM holds, without its parity bits.
const ECP5_BLOCK_BITS: u64 = 16_384;

/// Block RAMs, unless the board can make RAM of LUTs and has too few to give some to every RAM.
/// Each kind comes with the number of its instances.
pub fn fifo_rams<'a>(board: &Board, kinds: impl Iterator<Item = (&'a Kind, u32)>) -> FifoRams {
    let blocks = kinds.flat_map(|(kind, count)| {
        let bits = (kind.flat.rams.iter()).map(|it| it.own_words() as u64 * u64::from(it.width));
        bits.map(move |bits| u64::from(count) * bits.div_ceil(ECP5_BLOCK_BITS))
    });
    match board.device.family() {
        Family::Ecp5 if blocks.sum::<u64>() > board.block_rams => FifoRams::LeftToYosys,
        family => family.fifo_rams(),
    }
}

/// Refuses at once what is so large that Yosys would take long to show it.
pub fn foresee(board: &Board, config: &Config, design: &Design) -> Result<()> {
    let (mut flip_flops, mut ram_bits) = (0, 0);
    for (_, kind) in design.kinds() {
        let (count, flat) = (u64::from(kind.count), &kind.flat);
        let registers = flat.registers.iter().map(|it| u64::from(it.width));
        let rams = (flat.rams.iter()).map(|it| it.own_words() as u64 * u64::from(it.width));
        flip_flops += count * registers.sum::<u64>();
        ram_bits += count * rams.sum::<u64>();
    }
    let lack = if flip_flops > HOPELESS * board.flip_flops {
        shortage("flip-flops before synthesis", flip_flops, board.flip_flops)
    } else if ram_bits > board.ram_bits + board.flip_flops {
        shortage("bits of RAM", ram_bits, board.ram_bits)
    } else {
        return Ok(());
    };
    Err(misfit(board, config, &[lack]))
}

/// Fails if the design does not fit or misses the clock.
pub fn judge(board: &Board, config: &Config, placement: &Placement) -> Result<()> {
    let lacks: Vec<_> = (placement.resources.iter())
        .filter(|it| it.used > it.available)
        .map(|it| shortage(it.plain_name(), it.used, it.available))
        .collect();
    if !lacks.is_empty() {
        return Err(misfit(board, config, &lacks));
    }
    match (placement.fmax_mhz, board.megahertz()) {
        (Some(fmax), clock) if fmax < clock => Err(Diagnostic::bad_input(format!(
            "the design misses the {clock} MHz clock of `{}` by {:.2} MHz: it reaches {fmax:.2} \
             MHz, and its longest path is {:.2} ns too long",
            board.name,
            clock - fmax,
            1e3 / fmax - 1e3 / clock,
        ))
        .help(
            "routers with fewer links and channels are faster; after `ocube gen --board` and \
             `make`, nextpnr's log shows the path",
        )),
        _ => Ok(()),
    }
}

fn shortage(resource: &str, needed: u64, available: u64) -> String {
    let [needed, available, excess] = [needed, available, needed - available].map(Grouped);
    format!("{needed} {resource}, {excess} more than the {available} that there are")
}

fn misfit(board: &Board, config: &Config, lacks: &[String]) -> Diagnostic {
    let lacks = lacks.join(", and ");
    let title = format!("the design does not fit `{}`: it needs {lacks}", board.name);
    let is_above = |section: &str, key: &str, least| {
        (config.complete[section][key].as_u64()).is_some_and(|value| value > least)
    };
    let carries_flits = config.plan.contract().carries_flits;
    let is_ice40 = board.device.family() == Family::Ice40;
    let keys = [
        ("network.nodes", true),
        ("node.memory", !config.complete["node"]["memory"].is_null()),
        (
            "network.link_width",
            is_above("network", "link_width", if carries_flits { 32 } else { 1 }),
        ),
        (
            "network.virtual_channels",
            carries_flits && config.plan.virtual_channels() > 1,
        ),
        (
            "network.buffer_flits",
            is_above("network", "buffer_flits", 1),
        ),
        (
            "network.ram_width",
            is_ice40 && is_above("network", "ram_width", 16),
        ),
    ];
    let keys = keys.iter().filter(|(_, helps)| *helps).map(|(key, _)| *key);
    Diagnostic::bad_input(title).help(format!("lower {}", one_of(keys)))
}
