//! A task graph's lines in the readable report.

use super::Tasks;
use crate::{Report, keys};
use ocube_config::Settings;
use ocube_config::text::{figure, paragraph};
use ocube_hw::packet::WORD_BITS;
use std::collections::BTreeMap;

const MAX_LISTED_TASKS: usize = 64;

pub fn placement(report: &Report) -> Vec<String> {
    let Some(tasks) = &report.tasks else {
        return Vec::new();
    };
    let count = tasks.placement.len();
    let mut lines = vec![paragraph(&format!(
        "{count} tasks, whose flows cross {} links on average, weighted by bandwidth",
        figure(tasks.weighted_hops)
    ))];
    if count > MAX_LISTED_TASKS {
        lines.push("`--json` gives the node of each.".into());
        return lines;
    }
    let mut by_node = BTreeMap::<_, Vec<_>>::new();
    for place in &tasks.placement {
        by_node.entry(place.node).or_default().push(&*place.task);
    }
    lines.push(format!("{:>8}  Tasks", "Node"));
    lines.extend((by_node.iter()).map(|(node, tasks)| format!("{node:>8}  {}", tasks.join(", "))));
    lines
}

/// What follows the finding that the network is saturated.
pub fn when_saturated(settings: &Settings, tasks: &Tasks, report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    if report.cycles > tasks.deadline() {
        lines.push(paragraph(
            "Sources that were far behind at twice the length of the run gave up, and what they \
             never sent has no delay.",
        ));
    }
    let is_widest = settings.count(&keys::LINK_WIDTH) == WORD_BITS;
    let rate = match (settings.is_set(&keys::CLOCK), is_widest) {
        (false, true) => "`network.link_rate`",
        (false, false) => "`network.link_rate` (with `network.link_width`, to keep the clock down)",
        (true, true) => "`network.clock`",
        (true, false) => "`network.clock` or `network.link_width`",
    };
    lines.push(paragraph(&format!(
        "Cure: raise {rate}, lower `traffic.scale`, or try another `traffic.placement`."
    )));
    lines
}
