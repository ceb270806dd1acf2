//! What the check for deadlock found, as JSON.

use super::cure;
use super::readable::verdict;
use ocube_hw::{Analysis, Dependency, Plan, Verdict};
use serde_json::json;

pub fn to_json(plan: &Plan, analysis: &Analysis) -> serde_json::Value {
    let (word, deadlock_free) = match analysis.verdict {
        Verdict::Cycle(_) => ("cycle", Some(false)),
        Verdict::Circuits => ("circuits", None),
        Verdict::Escapes => ("escape", Some(true)),
        _ => ("acyclic", Some(true)),
    };
    let mut body = json!({
        "verdict": word,
        "deadlock_free": deadlock_free,
        "virtual_channels": plan.virtual_channels(),
        "channels": analysis.channels,
        "dependencies": analysis.dependencies,
        "notes": verdict::notes(plan, analysis),
    });
    if let Verdict::Cycle(cycle) = &analysis.verdict {
        let step = |held: &Dependency| {
            let [from, to] = verdict::channel_ends(plan, held.router, held.channel);
            json!({
                "from": from,
                "to": to,
                "link": held.channel.link,
                "virtual_channel": held.channel.virtual_channel,
                "source": held.source,
                "destination": held.destination,
            })
        };
        body["cycle"] = cycle.iter().map(step).collect();
        body["cures"] = json!(cure::cures(plan));
    }
    body
}
