//! The firmware, with the settings of one experiment.

use super::elf::{load_elf, words_of};
use crate::objects::neighbours;
use crate::{Error, Length, Objects};
use ocube_hw::{Plan, Processor};
use ocube_runtime::firmware::{BOOT_POINTER, Boot};

/// Built from `sw/firmware` by `make firmware`.
const FIRMWARE: &[u8] = include_bytes!("../../firmware/runtime.elf");

/// A processor with so many bytes of memory, on which the nodes of `plan` run `objects`.
pub fn firmware(
    plan: &Plan,
    objects: &Objects,
    seed: u64,
    memory: u32,
) -> Result<Processor, Error> {
    let settings = settings(plan, objects, seed, memory)?;
    let heap_words = objects.limits(plan.network())?.heap_words;
    let mut processor = load_elf(FIRMWARE, memory).map_err(|_| too_small(memory))?;
    let mut image = processor.image.to_vec();
    image.resize(image[BOOT_POINTER as usize / 4] as usize / 4, 0);
    image.extend(settings);
    if 4 * (image.len() + heap_words) > memory as usize {
        return Err(too_small(memory));
    }
    processor.image = image.into();
    Ok(processor)
}

/// The words with which the image ends: a count of bytes, and then those bytes.
pub(super) fn settings(
    plan: &Plan,
    objects: &Objects,
    seed: u64,
    memory: u32,
) -> Result<Vec<u32>, Error> {
    let network = plan.network();
    let mut table = Vec::new();
    for node in (0..network.nodes).filter(|_| objects.locality > 0.0) {
        let near = neighbours(&**plan.graph(), node);
        table.push(near.len() as u8);
        table.extend(near.into_iter().flat_map(u16::to_le_bytes));
    }
    let limits = objects.limits(network)?;
    let (collections, end) = match objects.length {
        Length::Collections(count) => (count, u64::MAX),
        Length::Cycles(cycles) => (u32::MAX, objects.warmup + cycles),
    };
    let boot = Boot {
        memory,
        limits,
        schedule: objects.schedule(),
        behaviour: objects.behaviour(),
        seed,
        omitted: objects.omit,
        has_collector: network.collector.is_some(),
        collections,
        end,
        neighbours: &table,
    };
    let bytes = postcard::to_allocvec(&boot).expect("the settings are plain data");
    let count = bytes.len() as u32;
    Ok([count].into_iter().chain(words_of(bytes)).collect())
}

pub(super) fn too_small(memory: u32) -> Error {
    let kibibytes = memory / 1024;
    Error::Misfit {
        needs: format!(
            "more than {kibibytes} KiB of memory on a node, or fewer or smaller objects"
        ),
    }
}
