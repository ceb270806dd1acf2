//! The firmware, with the settings of one experiment.

use super::boot::words_of;
use super::elf::load_elf;
use crate::nodes::objects::neighbours;
use crate::{Error, Length, Objects};
use ocube_hw::{Machine, NodeKind, Plan, Processor};
use ocube_runtime::Limits;
use ocube_runtime::firmware::{BOOT_POINTER, Boot, Model};
use ocube_runtime::simula::Code;
use serde::Serialize;

/// Built from `sw/firmware` by `make firmware`.
const MODEL: &[u8] = include_bytes!("../../../firmware/runtime.elf");
const MODEL_WITH_POLICIES: &[u8] = include_bytes!("../../../firmware/policies.elf");
const SURVIVING_MODEL: &[u8] = include_bytes!("../../../firmware/survivor.elf");
const SURVIVING_SIMULA: &[u8] = include_bytes!("../../../firmware/simula-survivor.elf");
const SIMULA: &[u8] = include_bytes!("../../../firmware/simula.elf");

/// A processor with so many bytes of memory, on which the nodes of `plan` run `objects`.
pub fn firmware(
    plan: &Plan,
    objects: &Objects,
    seed: u64,
    memory: u32,
) -> Result<Processor, Error> {
    Ok(with_limits(plan, objects, seed, memory)?.0)
}

pub(super) fn with_limits(
    plan: &Plan,
    objects: &Objects,
    seed: u64,
    memory: u32,
) -> Result<(Processor, Limits), Error> {
    let survives = objects.policies.survival.is_some();
    let file = match &objects.simula {
        Some(_) if survives => SURVIVING_SIMULA,
        None if survives => SURVIVING_MODEL,
        Some(_) => SIMULA,
        None if objects.policies.have_duties() => MODEL_WITH_POLICIES,
        None => MODEL,
    };
    let mut processor = load_elf(file, memory).map_err(|_| too_small(memory))?;
    let mut image = processor.image.to_vec();
    image.resize(image[BOOT_POINTER as usize / 4] as usize / 4, 0);
    let (network, neighbours) = (plan.network(), neighbour_table(plan, objects));
    let code = objects
        .simula
        .as_ref()
        .map_or(0, |it| code_bytes(&it.program.code));
    let settings = objects.settings(network, seed, 4 * image.len() + neighbours.len() + code)?;
    // A program's bytes follow the rest, as those of any field would.
    let mut bytes = packed(&Boot {
        memory,
        settings,
        omitted: objects.omit,
        has_collector: network.collector.is_some(),
        neighbours: &neighbours,
        program: (),
    });
    bytes.extend(match &objects.simula {
        Some(simula) => packed(&(objects.policy(simula), &simula.program.code)),
        None => packed(&model(objects)),
    });
    image.push(bytes.len() as u32);
    image.extend(words_of(bytes));
    if 4 * (image.len() + settings.limits.heap_words) > memory as usize {
        return Err(too_small(memory));
    }
    (processor.image, processor.disk_every) = (image.into(), objects.policies.disk_every);
    Ok((processor, settings.limits))
}

/// Such a processor halts only for a fault.
pub(crate) fn runs_simula(machine: &Machine) -> bool {
    let NodeKind::Processor(processor) = &machine.network().node else {
        return false;
    };
    let is_loaded = |file| {
        load_elf(file, processor.memory).is_ok_and(|it| processor.image.starts_with(&it.image))
    };
    [SIMULA, SURVIVING_SIMULA].into_iter().any(is_loaded)
}

fn model(objects: &Objects) -> Model {
    let (collections, end) = match objects.length {
        Length::Collections(count) => (count, u64::MAX),
        Length::Cycles(cycles) => (u32::MAX, objects.warmup + cycles),
    };
    Model {
        behaviour: objects.behaviour(),
        collections,
        end,
    }
}

fn neighbour_table(plan: &Plan, objects: &Objects) -> Vec<u8> {
    let mut table = Vec::new();
    for node in (0..plan.network().nodes).filter(|_| objects.locality > 0.0) {
        let near = neighbours(&**plan.graph(), node);
        table.push(near.len() as u8);
        table.extend(near.into_iter().flat_map(u16::to_le_bytes));
    }
    table
}

/// At most what the code takes on a node: as it is loaded, and again unpacked.
fn code_bytes(code: &Code) -> usize {
    let parts = code.classes.len() + code.procedures.len() + code.texts.len();
    5 * packed(code).len() + size_of_val(&code.instructions[..]) + 48 * parts
}

fn packed(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("the settings are plain data")
}

pub(super) fn too_small(memory: u32) -> Error {
    let kibibytes = memory / 1024;
    Error::Misfit {
        needs: format!(
            "more than {kibibytes} KiB of memory on a node, or fewer or smaller objects"
        ),
    }
}
