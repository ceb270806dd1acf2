//! The processors' defaults, and the firmware or program that goes into their memories.

use super::{ElfError, firmware, load_elf};
use crate::Objects;
use crate::nodes::objects::config::{defaults, keys, refuse_memory, too_small};
use ocube_config::{Diagnostic, Result, Settings};
use ocube_hw::{NodeKind, Plan, Processor};
use std::fs::File;
use std::io::Read;

/// A program's file also holds symbols and debugging tables, but not this much of them.
const LARGEST_FILE: u64 = 256 << 20;

const HOW_TO_BUILD: &str = "a Simula program's name ends in `.sim`; build any other with `-march=rv32im -mabi=ilp32 -nostdlib -T ocube.ld`, as `sw/bare/Makefile` does";

pub fn settle(settings: &mut Settings) -> Result<()> {
    // A core takes ten times as long over each step as a hosted node does by default.
    settings.imply(&keys::SLICE_MEAN, "1.67 ms")?;
    settings.imply(&keys::SLICE_SD, "800 us")?;
    settings.imply(&keys::INERTIA, "10 ms")?;
    settings.imply(&keys::PERIOD, "10 ms")?;
    defaults::settle(settings, 5)
}

/// The plan with its processors. They hold the runtime for `objects`, or else the user's program.
pub fn install(
    settings: &Settings,
    plan: &Plan,
    objects: Option<&Objects>,
    seed: u64,
) -> Result<Plan> {
    let processor = match objects {
        Some(objects) => firmware(plan, objects, seed, memory(settings, plan)?)
            .map_err(|error| refuse_memory(settings, error))?,
        None => loaded(settings, plan)?,
    };
    with(settings, plan, processor)
}

/// A processor that holds the user's program.
pub fn loaded(settings: &Settings, plan: &Plan) -> Result<Processor> {
    program(settings, memory(settings, plan)?)
}

/// A size that no node can have is a better reason than a program that does not fit in it.
fn memory(settings: &Settings, plan: &Plan) -> Result<u32> {
    let memory = settings.count(&keys::MEMORY);
    with(settings, plan, Processor::new(memory)).map(|_| memory)
}

fn with(settings: &Settings, plan: &Plan, processor: Processor) -> Result<Plan> {
    let mut network = plan.network().clone();
    network.node = NodeKind::Processor(processor);
    network.plan().map_err(|error| match error {
        ocube_hw::Error::Parameter { expected, .. } => settings.refuse(&keys::MEMORY, &expected),
        other => Diagnostic::bad_input(other),
    })
}

fn program(settings: &Settings, memory: u32) -> Result<Processor> {
    let path = crate::keys::file(settings, "which ELF file should the nodes run?")?;
    let mut bytes = Vec::new();
    (File::open(path).and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut bytes)))
        .map_err(|error| Diagnostic::file_system("read", path, error))?;
    load_elf(&bytes, memory).map_err(|error| {
        let refusal = Diagnostic::bad_input(format!("`{}` {error}", path.display()));
        match error {
            ElfError::TooBig { end, .. } if end <= u64::from(*Processor::MEMORY.end()) => {
                let enough = end.next_power_of_two() / 1024;
                too_small(settings, refusal).help(format!("raise `node.memory` to {enough} KiB"))
            }
            ElfError::TooBig { .. } => refusal.help(format!(
                "no node can have more than {} MiB, so the program must be smaller",
                Processor::MEMORY.end() >> 20
            )),
            ElfError::Misplaced { .. } => refusal
                .help("link it for address 0: with `-T ocube.ld`, as `sw/bare/Makefile` does, or with `-Ttext=0`"),
            _ => refusal.help(HOW_TO_BUILD),
        }
    })
}
