//! The changes that would free a machine of deadlock.

use ocube_config::Diagnostic;
use ocube_hw::{Plan, Routing};

const ENOUGH_CHANNELS: &str = "--set network.virtual_channels=auto";

/// Each is options to add to the command. There are none for routing that is meant to be safe.
pub fn cures(plan: &Plan) -> Vec<String> {
    if plan.is_safe_by_design() {
        return Vec::new();
    }
    if !matches!(plan.network().routing, Routing::Adaptive) {
        let has_too_few = plan.virtual_channels() < plan.needed_channels();
        return Vec::from_iter(has_too_few.then(|| ENOUGH_CHANNELS.into()));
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

/// Adds the cures to a message, as its help.
pub fn offer(diagnostic: Diagnostic, plan: &Plan) -> Diagnostic {
    match cures(plan).join("` or `") {
        cures if cures.is_empty() => diagnostic,
        cures => diagnostic.help(format!("the cure is `{cures}`")),
    }
}
