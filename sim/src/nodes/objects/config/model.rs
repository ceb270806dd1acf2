//! Turns the `objects` and `collector` keys into a program, or points at the value to blame.

use super::{deaths, keys, policies, simula};
use crate::{
    Length, MAX_DATA_WORDS, MAX_OBJECTS, MAX_REFERENCES, Normal, Objects, Response, clock,
};
use ocube_config::{Diagnostic, Result, Settings, Value};
use ocube_hw::Network;
use ocube_runtime::Safeguard;

const LEAST_COLLECTOR_SHARE: f64 = 0.01;

/// A key without effect is not read: `show` leaves it out, and must still give the same run.
pub fn objects(settings: &mut Settings, network: &Network, clock_hz: f64) -> Result<Objects> {
    policies::imply(settings, network)?;
    let mut objects = Objects {
        queue: settings.within(&keys::CALL_QUEUE, 1..=u32::MAX)?,
        ..Objects::default()
    };
    if settings.has_effect(&keys::SPEEDUP) {
        objects.speedup = settings.within(&keys::SPEEDUP, 1..=u32::MAX)?;
    }
    objects.migrate = match settings.has_effect(&keys::MOVE) {
        true => settings.number(&keys::MOVE),
        false => 0.0,
    };
    objects.slice = Normal {
        mean: clock::register_cycles(settings, &keys::SLICE_MEAN, 1, clock_hz)?,
        sd: clock::register_cycles(settings, &keys::SLICE_SD, 0, clock_hz)?,
    };
    if settings.flag(&keys::COLLECTOR) {
        objects.collector_share = collector_share(settings)?;
        objects.response = match settings.word(&keys::RESPONSE) {
            "interrupt" => Response::Interrupt,
            "polling" => Response::Polling,
            other => unreachable!("the response `{other}` has no meaning"),
        };
    }
    objects.check = settings.flag(&keys::CHECK);
    objects.omit = omitted(settings).map(|(_, safeguard)| safeguard);
    if objects.omit.is_some() && !objects.check {
        return Err(settings
            .refuse(
                &keys::CHECK,
                "`true` while `collector.omit` leaves out a safeguard",
            )
            .help("the checker stops the run before a broken runtime can do worse"));
    }
    policies::add(&mut objects, settings, network, clock_hz)?;
    deaths::add(&mut objects, settings, network, clock_hz)?;
    match settings.word(&keys::PATTERN) {
        "simula" => simula::add(&mut objects, settings, network, clock_hz)?,
        _ => add_model(&mut objects, settings, clock_hz)?,
    }
    Ok(objects)
}

fn add_model(objects: &mut Objects, settings: &Settings, clock_hz: f64) -> Result<()> {
    objects.per_node = settings.within(&keys::PER_NODE, 1..=MAX_OBJECTS)?;
    objects.data_words = settings.within(&keys::DATA_WORDS, 0..=MAX_DATA_WORDS)?;
    objects.touches = settings.within(&keys::TOUCHES, 1..=u32::MAX)?;
    for (field, key) in [
        (&mut objects.executable, &keys::EXECUTABLE),
        (&mut objects.finish, &keys::FINISH),
        (&mut objects.create, &keys::CREATE),
        (&mut objects.communicate, &keys::COMMUNICATE),
        (&mut objects.pass, &keys::PASS),
        (&mut objects.locality, &keys::LOCALITY),
    ] {
        *field = settings.number(key);
    }
    objects.capacity = capacity(settings, objects.per_node)?;
    objects.references = references(settings)?;
    objects.warmup = clock::warmup(settings, clock_hz)?;
    objects.length = match settings.get(&keys::COLLECTIONS) {
        Some(_) => Length::Collections(settings.within(&keys::COLLECTIONS, 1..=u32::MAX)?),
        None => Length::Cycles(clock::measure(settings, objects.warmup, clock_hz)?),
    };
    Ok(())
}

pub fn warning(settings: &Settings) -> Option<Diagnostic> {
    let (name, _) = omitted(settings).filter(|_| settings.has_effect(&keys::OMIT))?;
    let title = format!("without the safeguard `{name}`, the run is expected to fail");
    let help = "if it does not, the hazard never arose: try more collections or another `run.seed`";
    let warning = Diagnostic::bad_input(title).at(settings.place(&keys::OMIT), "left out here");
    Some(warning.help(help))
}

fn omitted(settings: &Settings) -> Option<(&'static str, Safeguard)> {
    let mut all = Safeguard::NAMED.into_iter().chain(Safeguard::AFTER_DEATH);
    all.find(|(name, _)| *name == settings.word(&keys::OMIT))
}

fn capacity(settings: &Settings, per_node: u32) -> Result<Option<u32>> {
    let Some(Value::Whole(_)) = settings.get(&keys::CAPACITY) else {
        return Ok(None);
    };
    let capacity = settings.within(&keys::CAPACITY, per_node..=MAX_OBJECTS);
    capacity.map(Some).map_err(|refusal| {
        refusal.help(format!(
            "a node starts with `objects.per_node` objects, which is {per_node}"
        ))
    })
}

fn references(settings: &Settings) -> Result<Normal> {
    let part = |key| match settings.number(key) {
        count if count <= MAX_REFERENCES.into() => Ok(count),
        _ => Err(settings.refuse(key, &format!("from 0 to {MAX_REFERENCES}"))),
    };
    Ok(Normal {
        mean: part(&keys::REFERENCES_MEAN)?,
        sd: part(&keys::REFERENCES_SD)?,
    })
}

fn collector_share(settings: &Settings) -> Result<f64> {
    match settings.number(&keys::SHARE) {
        share if share >= LEAST_COLLECTOR_SHARE => Ok(share),
        _ => Err(settings
            .refuse(&keys::SHARE, &format!("from {LEAST_COLLECTOR_SHARE} to 1"))
            .help("to run without a collector, set `collector.enabled: false`")),
    }
}
