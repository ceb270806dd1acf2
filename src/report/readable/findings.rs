//! What a run met that its figures do not show. A section is empty if the run did not meet it.

use super::{figure, paragraph, table};
use crate::config::Config;
use crate::report::deadlock::{self, MAX_SHOWN_QUEUES};
use ocube_config::text::Grouped;

use ocube_hw::Plan;
use ocube_sim::{Backlog, Outcome, Report, StuckQueue, Traffic};

const MAX_NAMED_SENDERS: usize = 16;

pub fn saturation(config: &Config, report: &Report) -> Vec<String> {
    let (Outcome::Saturated, Some(offered), Some(accepted)) =
        (report.outcome, report.offered, report.throughput)
    else {
        return Vec::new();
    };
    let mut lines = vec![paragraph(&format!(
        "Saturated: the network was offered a load of {} and accepted {}.\nDelay means little \
         here: messages pile up, so it grows with the length of the run.",
        figure(offered),
        figure(accepted),
    ))];
    if let (Some(ideal), Some(bottleneck)) = (report.ideal_load, &report.bottleneck)
        && (report.backlog != Some(Backlog::Growing) || asks_for_at_least(ideal, config, report))
    {
        lines.push(paragraph(&format!(
            "No load of {} or more can be sustained, since that fills the {bottleneck}.",
            figure(ideal)
        )));
    }
    lines.extend((config.parts.traffic.when_saturated)(
        config.finished(report),
    ));
    lines
}

/// `offered` would not do, since it is a sample and includes replies.
fn asks_for_at_least(ideal: f64, config: &Config, report: &Report) -> bool {
    match (&config.experiment.traffic, &report.tasks) {
        (Traffic::Synthetic(drawn), _) => drawn.pace.load().is_some_and(|load| load >= ideal),
        (_, tasks) => (tasks.as_ref().and_then(|it| it.headroom)).is_some_and(|it| it <= 1.0),
    }
}

pub fn starvation(config: &Config, report: &Report) -> Vec<String> {
    let named = report.starved.iter().take(MAX_NAMED_SENDERS);
    let named = named.map(u32::to_string).collect::<Vec<_>>().join(", ");
    let senders = match report.starved.len() {
        0 => return Vec::new(),
        1 => format!("node {named}"),
        2..=MAX_NAMED_SENDERS => format!("nodes {named}"),
        all => format!("nodes {named} and {} more", all - MAX_NAMED_SENDERS),
    };
    let mut lines = vec![paragraph(&format!(
        "Starved: {senders} waited for most of the window and got nothing through, unlike others."
    ))];
    // After a stop or a deadlock, the router's choices are not what held them up.
    if let (Some(cure), None) = (config.plan.router().starvation_cure(), &report.problem) {
        lines.extend(["Cure:".into(), format!("  --set {cure}")]);
    }
    lines
}

pub fn blockage(report: &Report) -> Vec<String> {
    match (report.outcome, &report.problem) {
        (Outcome::Blocked, Some(problem)) => vec![paragraph(&format!(
            "Blocked: {problem}.\nThat follows from `traffic.stall`, and is not deadlock."
        ))],
        _ => Vec::new(),
    }
}

pub fn deadlock(config: &Config, report: &Report) -> Vec<String> {
    let Some(deadlock) = &report.deadlock else {
        return Vec::new();
    };
    let mut lines = vec![paragraph(&format!(
        "Deadlock: {} full queues froze in cycle {}, at {} us. Each waits for the next, and the \
         last for the first.",
        deadlock.queues.len(),
        Grouped(deadlock.frozen_at),
        figure(deadlock.frozen_at as f64 * 1e6 / report.clock_hz),
    ))];
    lines.extend(queues(&deadlock.queues));
    let for_shell = |argument: String| match argument.contains('{') {
        true => format!("'{argument}'"),
        false => argument,
    };
    let arguments: Vec<_> = deadlock::showing(deadlock)
        .into_iter()
        .map(for_shell)
        .collect();
    lines.push("To see them fill, run again with:".into());
    lines.push(format!("  {}", arguments.join(" ")));
    lines.extend(cures(&config.plan));
    lines
}

pub fn cures(plan: &Plan) -> Vec<String> {
    let cures = crate::report::cure::cures(plan);
    let heading = if cures.len() > 1 {
        "Cure, either of:"
    } else {
        "Cure:"
    };
    table(heading.into(), cures.iter().map(|cure| format!("  {cure}")))
}

fn queues(queues: &[StuckQueue]) -> Vec<String> {
    let width = queues.iter().map(|it| it.scope.len()).fold(22, usize::max);
    let line = |[scope, link, channel, packet]: [&str; 4]| {
        format!("  {scope:<width$} {link:>4} {channel:>15}  {packet}")
    };
    let rows = queues.iter().take(MAX_SHOWN_QUEUES).map(|queue| {
        let packet = match queue.source.zip(queue.destination) {
            Some((source, destination)) => format!("{source} to {destination}"),
            None => "its header has gone on".into(),
        };
        let [link, channel] = [queue.link, queue.virtual_channel].map(|n| n.to_string());
        line([&queue.scope, &link, &channel, &packet])
    });
    let others = queues.len().saturating_sub(MAX_SHOWN_QUEUES);
    let others = (others > 0).then(|| format!("  and {others} more, which --json lists"));
    table(
        line(["Queue", "Link", "Virtual channel", "Oldest packet"]),
        rows.chain(others),
    )
}
