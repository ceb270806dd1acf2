//! The keys of a cluster's hardware.

use crate::shape::Shape;
use ocube_config::{Key, Kind, Result, Settings};
use ocube_sim::keys::MEMORY;
use std::ops::RangeInclusive;

pub static CORES: Key = Key::new("node.cores", Kind::Whole).or("4");
pub static COLUMNS: Key = Key::new("node.cache_columns", Kind::Whole).or("256");
pub static WAYS: Key = Key::new("node.cache_ways", Kind::Whole).or("4");
pub static BLOCK_WORDS: Key = Key::new("node.block_words", Kind::Whole).or("4");
pub static INSTRUCTION_CACHE: Key = Key::new("node.instruction_cache", Kind::Bytes).or("16 KiB");
pub static MEMORY_LATENCY: Key = Key::new("node.memory_latency", Kind::Whole).or("8");
pub static BUS_RANGE: Key = Key::new("node.bus_range", Kind::Text);

fn power_of_two(
    settings: &Settings,
    key: &Key,
    range: RangeInclusive<u32>,
    text: &str,
) -> Result<u32> {
    Some(settings.count(key))
        .filter(|it| it.is_power_of_two() && range.contains(it))
        .ok_or_else(|| settings.refuse(key, &format!("a power of two from {text}")))
}

pub fn shape(settings: &Settings) -> Result<Shape> {
    let size = |key, range, text| power_of_two(settings, key, range, text);
    Ok(Shape {
        cores: settings.within(&CORES, 1..=16)?,
        ways: settings.within(&WAYS, 1..=8)?,
        columns: size(&COLUMNS, 2..=1 << 14, "2 to 16,384")?,
        block_words: size(&BLOCK_WORDS, 1..=16, "1 to 16")?,
        instruction_words: size(&INSTRUCTION_CACHE, 128..=1 << 16, "128 B to 64 KiB")? / 4,
        memory_words: size(&MEMORY, 1 << 12..=1 << 24, "4 KiB to 16 MiB")? / 4,
        memory_latency: settings.within(&MEMORY_LATENCY, 0..=255)?,
    })
}
