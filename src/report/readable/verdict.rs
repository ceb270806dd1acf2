//! What `ocube check` established, and what it did not.

use super::{faults, findings, heading, page, paragraph, table};
use crate::config::Config;
use ocube_config::text::Grouped;
use ocube_hw::{Analysis, Channel, Dependency, Plan, Routing, Verdict};
use std::collections::BTreeSet;

pub fn verdict(config: &Config, analysis: &Analysis) -> String {
    let plan = &config.plan;
    let [channels, dependencies] =
        [analysis.channels, analysis.dependencies].map(|count| Grouped(count as u64));
    let (finding, cycle, cures) = match &analysis.verdict {
        Verdict::Cycle(cycle) => (
            format!(
                "Can deadlock: the graph of {channels} channels and {dependencies} dependencies \
                 has a cycle.\nIn this shortest one, each flow holds its channel and asks for the \
                 next, and the last for the first."
            ),
            steps(plan, cycle),
            findings::cures(plan),
        ),
        Verdict::Circuits => (
            "Nothing to check: no data waits in the network for a link, so there is no channel \
             graph."
                .into(),
            Vec::new(),
            Vec::new(),
        ),
        Verdict::Escapes => (
            format!(
                "Cannot deadlock, by Duato's condition: every packet always has an escape channel, \
                 and the graph of {channels} escape channels and {dependencies} dependencies has \
                 no cycle."
            ),
            Vec::new(),
            Vec::new(),
        ),
        _ => (
            format!(
                "Cannot deadlock, by Dally and Seitz's condition: the graph of {channels} channels \
                 and {dependencies} dependencies has no cycle."
            ),
            Vec::new(),
            Vec::new(),
        ),
    };
    page(&[
        vec![heading::network(config)],
        vec![paragraph(&finding)],
        cycle,
        notes(plan, analysis)
            .into_iter()
            .map(|note| paragraph(&note))
            .collect(),
        cures,
    ])
}

/// The limits of the verdict, a sentence each.
pub fn notes(plan: &Plan, analysis: &Analysis) -> Vec<String> {
    let mut notes = plan.router().caveats();
    if analysis.verdict != Verdict::Circuits && plan.network().classes > 1 {
        let classes =
            "Requests and replies have separate, equal channels; the counts are for one class.";
        notes.push(classes.into());
    }
    let (first, cuts) = (plan.fabric().first_of_core(), &plan.outages().cuts);
    for stage in cuts.chunk_by(|a, b| a.0 == b.0) {
        let ends = stage
            .iter()
            .filter_map(|&(_, end)| Some([end, plan.graph().far_end(end.router, end.link)?]));
        let mut links = Vec::from_iter(
            ends.filter(|[a, b]| a.router < b.router)
                .map(|it| it.map(|end| end.router - first)),
        );
        links.sort_unstable();
        notes.push(match stage[0].0 {
            0 => format!(
                "The routes go round the links that are dead from the start {}.",
                faults::links(&links)
            ),
            at => format!(
                "The graph has the routes before and after the links that die in cycle {at} {}.",
                faults::links(&links)
            ),
        });
    }
    let islands = BTreeSet::from_iter(plan.outages().islands(plan.fabric()).into_iter().flatten());
    if islands.len() > 1 {
        notes.push(format!(
            "The dead links split the living nodes into {} parts, and messages between those are dropped.",
            islands.len()
        ));
    }
    if plan.fabric().groups_channels() {
        notes.push("Virtual channels that the routing treats alike count as one, under the number of the first.".into());
    }
    if !analysis.is_deadlock_free() && matches!(plan.network().routing, Routing::Custom(..)) {
        let remedy = "To break a cycle, reroute one of its flows, move that flow to another virtual channel, or add escape channels. Under wormhole switching, escape channels count only if no packet leaves them.";
        notes.push(remedy.into());
    }
    notes.push("The verdict assumes that receivers eventually take what arrives.".into());
    notes
}

/// The names of the routers at the start and the end of an output channel.
pub fn channel_ends(plan: &Plan, router: u32, channel: Channel) -> [String; 2] {
    let far_end = plan.graph().far_end(router, channel.link);
    [
        router,
        far_end.expect("only links that exist are analysed").router,
    ]
    .map(|router| plan.graph().name(router))
}

pub fn flow(dependency: &Dependency) -> String {
    format!("{} to {}", dependency.source, dependency.destination)
}

fn steps(plan: &Plan, cycle: &[Dependency]) -> Vec<String> {
    let line = |[from, to, link, channel, flow]: [&str; 5]| {
        format!("  {from:<12} {to:<12} {link:>4} {channel:>15}  {flow}")
    };
    let rows = cycle.iter().map(|held| {
        let [from, to] = channel_ends(plan, held.router, held.channel);
        let [link, channel] =
            [held.channel.link, held.channel.virtual_channel].map(|n| n.to_string());
        line([&from, &to, &link, &channel, &flow(held)])
    });
    table(
        line(["From", "To", "Link", "Virtual channel", "Flow"]),
        rows,
    )
}
