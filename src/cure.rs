//! The changes that would free a machine of deadlock, or give its objects room.

use crate::config::{Config, MOST_MEMORY};
use crate::diagnostic::Diagnostic;
use ocube_hw::{NodeKind, Plan, Processor, Routing};
use ocube_runtime::simula::Placement;
use ocube_runtime::{Purpose, Resource};
use ocube_sim::{MAX_OBJECTS, Objects, Report, Shortage, Simula};

const ENOUGH_CHANNELS: &str = "--set network.virtual_channels=auto";

/// Each is options to add to the command. There are none for routing that is meant to be safe.
pub fn cures(plan: &Plan) -> Vec<String> {
    if plan.is_safe_by_design() {
        return Vec::new();
    }
    if !matches!(plan.network().routing, Routing::Adaptive) {
        return vec![ENOUGH_CHANNELS.into()];
    }
    let with_routing = |(word, routing)| {
        let mut network = plan.network().clone();
        (network.routing, network.virtual_channels) = (routing, None);
        let needed = network.plan().ok()?.needed_channels();
        Some(match plan.network().virtual_channels {
            Some(count) if count < needed => {
                format!("--set network.routing={word} {ENOUGH_CHANNELS}")
            }
            _ => format!("--set network.routing={word}"),
        })
    };
    let routings = [("ordered", Routing::Ordered), ("escape", Routing::Escape)];
    routings.into_iter().filter_map(with_routing).collect()
}

/// Names only the keys that bear on the limit that was met, and that can still be moved.
pub fn for_exhaustion(config: &Config, report: &Report) -> String {
    let objects = config.objects().expect("only objects are exhausted");
    let shortage = report.objects.as_ref().and_then(|it| it.shortage);
    let is_uncollected = shortage.is_some() && config.plan.network().collector.is_none();
    let mut cures = Vec::from_iter(is_uncollected.then_some("set `collector.enabled: true`"));
    match (&objects.simula, shortage) {
        (Some(simula), _) => cures.extend(for_program(config, objects, simula, shortage)),
        (None, Some(shortage)) => cures.extend(for_random_objects(shortage, is_uncollected)),
        (None, None) => {}
    }
    let needs_disks = shortage.is_some_and(|it| it.is_disk_full);
    if needs_disks && objects.policies.disk_every > Some(1) && config.plan.network().nodes > 1 {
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
    config: &Config,
    objects: &Objects,
    simula: &Simula,
    shortage: Option<Shortage>,
) -> Vec<&'static str> {
    let most_memory = match config.plan.network().node {
        NodeKind::Processor(_) => *Processor::MEMORY.end(),
        _ => MOST_MEMORY,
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
        cures.push(match config.plan.network().nodes {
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
pub fn for_unfinished(config: &Config) -> &'static str {
    match config.objects() {
        Some(objects) if objects.simula.is_none() && objects.migrate > 0.0 => {
            "lower `objects.move`, so that objects stay long enough to be found"
        }
        Some(objects) if objects.simula.is_none() => {
            "set `run.measure`, which ends the run without waiting for a collection"
        }
        _ => "if it needs longer, raise `run.limit`",
    }
}

/// Adds the cures to a message, as its help.
pub fn offer(diagnostic: Diagnostic, plan: &Plan) -> Diagnostic {
    match cures(plan).join("` or `") {
        cures if cures.is_empty() => diagnostic,
        cures => diagnostic.help(format!("the cure is `{cures}`")),
    }
}
