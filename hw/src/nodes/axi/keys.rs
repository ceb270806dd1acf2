//! The keys of the AXI4 bridges.

use super::map::{AddressMap, PAGE_BYTES};
use super::map_entries;
use super::parameters::{Axi, MAX_BURST};
use crate::keys::{CLASSES, NODES};
use crate::soc::keys::CLOCK_CROSSING;
use ocube_config::{Key, Kind, Result, Settings};
use ocube_netlist::ir::width_of;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

pub static DATA_BITS: Key = Key::new("axi.data_bits", Kind::Whole).or("32");
pub static ADDRESS_BITS: Key = Key::new("axi.address_bits", Kind::Whole).or("32");
pub static ID_BITS: Key = Key::new("axi.id_bits", Kind::Whole).or("4");
pub static IN_FLIGHT: Key = Key::new("axi.in_flight", Kind::Whole).or("4");
pub static LONGEST_BURST: Key = Key::new("axi.longest_burst", Kind::Whole).or("256");
pub static MANAGERS: Key = Key::new("axi.managers", Kind::Nodes);
pub static MAP: Key = Key::new("axi.map", Kind::NamedTexts);

pub const KEYS: &[&Key] = &[
    &DATA_BITS,
    &ADDRESS_BITS,
    &ID_BITS,
    &IN_FLIGHT,
    &LONGEST_BURST,
    &MANAGERS,
    &MAP,
    &CLOCK_CROSSING,
];

/// With the node and a mark, an ID must fit 32 bits.
const MAX_ID_BITS: u32 = 15;

pub fn settle(settings: &mut Settings) -> Result<()> {
    settings.imply(&CLASSES, 2)
}

pub fn read(settings: &Settings) -> Result<Axi> {
    let nodes = settings.within(&NODES, 1..=1 << crate::packet::ADDRESS_BITS)?;
    let address_bits = settings.within(&ADDRESS_BITS, PAGE_BYTES.ilog2()..=u64::BITS)?;
    let map = match settings.named(&MAP) {
        [] => {
            let least = PAGE_BYTES.ilog2() + width_of(nodes - 1);
            if address_bits < least {
                let expected = format!("at least {least}, so that each of {nodes} nodes has 4 KiB");
                return Err(settings.refuse(&ADDRESS_BITS, &expected));
            }
            AddressMap::EqualShares
        }
        entries => AddressMap::Listed(map_entries::read(entries, address_bits, nodes)?),
    };
    let managers = settings.counts(&MANAGERS).map(BTreeSet::from_iter);
    if managers
        .as_ref()
        .is_some_and(|it| it.last().is_none_or(|&last| last >= nodes))
    {
        let expected = format!("one or more of the nodes 0 to {}", nodes - 1);
        return Err(settings.refuse(&MANAGERS, &expected));
    }
    Ok(Axi {
        data_bits: power_of_two(settings, &DATA_BITS, 32..=512)?,
        address_bits,
        id_bits: settings.within(&ID_BITS, 1..=MAX_ID_BITS)?,
        in_flight: power_of_two(settings, &IN_FLIGHT, 1..=16)?,
        longest_burst: settings.within(&LONGEST_BURST, 1..=MAX_BURST)?,
        managers: managers.map(Vec::from_iter),
        map,
        crosses_clocks: settings.flag(&CLOCK_CROSSING),
    })
}

fn power_of_two(settings: &Settings, key: &Key, range: RangeInclusive<u32>) -> Result<u32> {
    let value = settings.count(key);
    if value.is_power_of_two() && range.contains(&value) {
        return Ok(value);
    }
    let expected = format!("a power of two from {} to {}", range.start(), range.end());
    Err(settings.refuse(key, &expected))
}
