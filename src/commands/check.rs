//! `ocube check`: whether the routing can deadlock.

use crate::arguments::Check;
use crate::diagnostic::{Diagnostic, Result, Status};
use crate::output::{OutputFile, Reporter};
use crate::progress::Progress;
use crate::readable::verdict;
use crate::{cure, dot};
use ocube_hw::{Analysis, Dependency, Plan, Verdict};
use serde_json::json;

pub fn check(arguments: &Check) -> Result<()> {
    let config = arguments.common.load()?;
    let mut reporter = Reporter::start(arguments.common.json, &config.warnings);
    let claim = |path| OutputFile::claim(path, &config.inputs);
    let drawing = arguments.dot.as_deref().map(claim).transpose()?;
    let (plan, bar) = (&config.plan, Progress::bar());
    let analysis = plan.check_on(arguments.threads.most(), &|fraction| bar.set(fraction));
    drop(bar);
    let analysis = analysis.map_err(|error| Diagnostic::new(Status::Misbehaved, error))?;
    let drawing = drawing.map(|file| {
        let (text, warning) = dot::drawing(plan, &analysis);
        reporter.warn(warning);
        (file, text)
    });
    let readable = || verdict::verdict(&config, &analysis);
    reporter.report(&config, to_json(plan, &analysis), readable)?;
    if let Some((file, text)) = drawing {
        file.stage(text.as_bytes())?.commit()?;
    }
    match &analysis.verdict {
        Verdict::Cycle(cycle) => Err(Diagnostic::new(
            Status::Misbehaved,
            format!(
                "possible deadlock: {} channels can wait for each other in a cycle",
                cycle.len()
            ),
        )),
        _ => Ok(()),
    }
}

fn to_json(plan: &Plan, analysis: &Analysis) -> serde_json::Value {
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
