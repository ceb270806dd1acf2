//! The processors' defaults, and the firmware or program that goes into their memories.

use super::attachment::Attachment;
use super::image::firmware;
use super::{Program, executable};
use crate::nodes::objects::config::{defaults, keys, refuse_memory};
use crate::{Objects, clock};
use ocube_config::{Diagnostic, Result, Settings};
use ocube_hw::{NodeKind, Plan, Processor};

const CYCLES_PER_BYTE: u64 = 4;

pub fn settle(settings: &mut Settings) -> Result<()> {
    // A core takes ten times as long over each step as a hosted node does by default.
    settings.imply(&keys::SLICE_MEAN, "1.67 ms")?;
    settings.imply(&keys::SLICE_SD, "800 us")?;
    settings.imply(&keys::INERTIA, "10 ms")?;
    settings.imply(&keys::PERIOD, "10 ms")?;
    // Clearing the tables, or compacting the heap, takes a core through its memory without a beat.
    let silence = CYCLES_PER_BYTE * u64::from(settings.count(&keys::MEMORY));
    settings.imply(&keys::HEARTBEAT, format!("{silence} cycles"))?;
    defaults::settle(settings, 5)
}

/// The program, with the host's side of any attachment.
pub fn program(settings: &Settings, clock_hz: f64) -> Result<Program> {
    Ok(Program {
        limit: clock::limit(settings, clock_hz)?,
        attachment: Attachment::chosen(settings)?,
    })
}

/// The plan with its processors. They hold the runtime for the objects, or else the user's program.
pub fn install(
    settings: &Settings,
    plan: &Plan,
    objects: Option<&Objects>,
    seed: u64,
    clock_hz: f64,
) -> Result<Plan> {
    let processor = match objects {
        Some(objects) => firmware(plan, objects, seed, memory(settings, plan)?)
            .map_err(|error| refuse_memory(settings, error))?,
        None => loaded(settings, plan, clock_hz)?,
    };
    with(settings, plan, processor)
}

/// A processor that holds the user's program.
pub fn loaded(settings: &Settings, plan: &Plan, clock_hz: f64) -> Result<Processor> {
    executable::load(settings, memory(settings, plan)?, clock_hz)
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
        ocube_hw::Error::Parameter { name, expected, .. } => settings.refuse(
            settings.keys().key(name).unwrap_or(&keys::MEMORY),
            &expected,
        ),
        other => Diagnostic::bad_input(other),
    })
}

/// The plan with a debug port on each processor. `None` unless the nodes are processors.
pub fn with_debug_ports(plan: &Plan) -> Option<Plan> {
    let mut network = plan.network().clone();
    let NodeKind::Processor(processor) = &mut network.node else {
        return None;
    };
    processor.has_debug_port = true;
    network.plan().ok()
}
