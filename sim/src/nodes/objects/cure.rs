//! The changes that would give objects room, or let their run end.

use super::config::MOST_MEMORY;
use super::{MAX_OBJECTS, Objects, Simula};
use crate::{Outcome, Report, Shortage};
use ocube_hw::{Plan, Processor};
use ocube_runtime::simula::Placement;
use ocube_runtime::{Purpose, Resource};

pub fn cure(plan: &Plan, objects: &Objects, report: &Report) -> Option<String> {
    match report.outcome {
        Outcome::Exhausted => Some(for_exhaustion(plan, objects, report)),
        Outcome::Unfinished => for_unfinished(objects).map(String::from),
        _ => None,
    }
}

/// Names only the keys that bear on the limit that was met, and that can still be moved.
fn for_exhaustion(plan: &Plan, objects: &Objects, report: &Report) -> String {
    let shortage = report.objects.as_ref().and_then(|it| it.shortage);
    let is_uncollected = shortage.is_some() && plan.network().collector.is_none();
    let mut cures = Vec::from_iter(is_uncollected.then_some("set `collector.enabled: true`"));
    match (&objects.simula, shortage) {
        (Some(simula), _) => cures.extend(for_program(plan, objects, simula, shortage)),
        (None, Some(shortage)) => cures.extend(for_random_objects(shortage, is_uncollected)),
        (None, None) => {}
    }
    let needs_disks = shortage.is_some_and(|it| it.is_disk_full);
    if needs_disks && objects.policies.disk_every > Some(1) && plan.network().nodes > 1 {
        cures.push("lower `storage.disk_every`");
    }
    match (cures.join(", or "), &objects.simula) {
        (cures, _) if cures.is_empty() => {
            "no node can have more memory, so the program must need less".into()
        }
        (cures, Some(_)) => format!("unless the program grows without end, {cures}"),
        (cures, None) => cures,
    }
}

/// Without a `shortage`, one object or message is too big for any node.
fn for_program(
    plan: &Plan,
    objects: &Objects,
    simula: &Simula,
    shortage: Option<Shortage>,
) -> Vec<&'static str> {
    let most_memory = match plan.node().memory_bytes() {
        // The memory is the host's.
        0 => MOST_MEMORY,
        _ => *Processor::MEMORY.end(),
    };
    // Beyond some size, more memory gives a node no more places or names.
    let is_at_most_objects = shortage.is_some_and(|it| {
        it.slots == MAX_OBJECTS as usize && matches!(it.resource, Resource::Slot | Resource::Name)
    });
    let can_grow = simula.memory < most_memory && !is_at_most_objects;
    let mut cures = Vec::from_iter(can_grow.then_some("raise `node.memory`"));
    let Some(shortage) = shortage.filter(|it| it.resource != Resource::Mail) else {
        return cures;
    };
    if simula.placement == Placement::Local {
        cures.push(match plan.network().nodes {
            1 => "add nodes and set `objects.placement: spread`",
            _ => "set `objects.placement: spread`",
        });
    } else {
        cures.push("add nodes");
    }
    if shortage.fits_without_disk {
        cures.push("leave out `storage.disk_every`");
    } else if objects.policies.disk_every.is_none() && shortage.resource != Resource::Name {
        cures.push("set `storage.disk_every` if most objects are idle");
    }
    cures
}

/// With a collector a node creates only up to `per_node`, so more capacity would not help it to.
fn for_random_objects(shortage: Shortage, is_uncollected: bool) -> Vec<&'static str> {
    let is_creation = shortage.purpose == Purpose::Create;
    let wants_capacity = !is_creation || is_uncollected || shortage.resource == Resource::Name;
    let cures = [
        (
            wants_capacity && shortage.slots < MAX_OBJECTS as usize,
            "raise `objects.capacity`",
        ),
        (!is_creation, "leave out `storage.disk_every`"),
        (
            is_creation && is_uncollected,
            "lower `objects.create` or `run.measure`",
        ),
        (
            is_creation && !is_uncollected,
            "raise `objects.finish` so that more objects become garbage, or set `objects.create: 0`",
        ),
    ];
    cures
        .into_iter()
        .filter_map(|(helps, cure)| helps.then_some(cure))
        .collect()
}

/// Random objects have no `run.limit`. They are stopped only when they keep the collector from ending.
fn for_unfinished(objects: &Objects) -> Option<&'static str> {
    objects
        .simula
        .is_none()
        .then_some(match objects.migrate > 0.0 {
            true => "lower `objects.move`, so that objects stay long enough to be found",
            false => "set `run.measure`, which ends the run without waiting for a collection",
        })
}
