//! Puts the firmware, or the user's program, into the nodes' memories.

use super::keys;
use super::settings::Settings;
use crate::diagnostic::{Diagnostic, Result};
use ocube_hw::{NodeKind, Plan, Processor};
use ocube_sim::{ElfError, Experiment, Traffic, firmware, load_elf};
use std::fs::File;
use std::io::Read;

/// A program's file also holds symbols and debugging tables, but not this much of them.
const LARGEST_FILE: u64 = 256 << 20;

const HOW_TO_BUILD: &str = "a Simula program's name ends in `.sim`; build any other with `-march=rv32im -mabi=ilp32 -nostdlib -T ocube.ld`, as `sw/bare/Makefile` does";

/// The plan with its processors, if the nodes have any.
pub fn install(settings: &Settings, plan: Plan, experiment: &Experiment) -> Result<Plan> {
    if settings.word(&keys::NODE_KIND) != "processor" {
        return Ok(plan);
    }
    let memory = settings.count(&keys::MEMORY);
    let with = |processor| {
        let mut network = plan.network().clone();
        network.node = NodeKind::Processor(processor);
        network.plan().map_err(|error| match error {
            ocube_hw::Error::Parameter { expected, .. } => {
                settings.refuse(&keys::MEMORY, &expected)
            }
            other => Diagnostic::bad_input(other),
        })
    };
    // A size that no node can have is a better reason than a program that does not fit in it.
    with(Processor::new(memory))?;
    with(match &experiment.traffic {
        Traffic::Objects(objects) => firmware(&plan, objects, experiment.seed, memory)
            .map_err(|error| super::policies::refuse_memory(settings, error))?,
        _ => program(settings, memory)?,
    })
}

fn program(settings: &Settings, memory: u32) -> Result<Processor> {
    let Some(path) = settings.file(&keys::FILE) else {
        let title = "`traffic.pattern: program` needs `traffic.file`";
        let label = "which ELF file should the nodes run?";
        return Err(Diagnostic::bad_input(title).at(settings.place(&keys::PATTERN), label));
    };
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

pub fn too_small(settings: &Settings, refusal: Diagnostic) -> Diagnostic {
    refusal.at(settings.place(&keys::MEMORY), "this is too little")
}
