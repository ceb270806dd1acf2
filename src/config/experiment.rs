//! Turns the `traffic` and `run` keys into an experiment, or points at the value to blame.

use super::clock::{self, cycles};
use super::keys::{self, Key};
use super::names::NodeNames;
use super::objects::objects;
use super::settings::Settings;
use super::{policies, traffic_files};
use crate::diagnostic::{Diagnostic, Result};
use ocube_hw::{Network, Plan};
use ocube_sim::{
    Experiment, MAX_CYCLES, MAX_MESSAGE_BITS, MAX_STALL, Normal, Pace, Pattern, Stall, Synthetic,
    Traffic,
};

/// A run lasts until all that was offered has drained, so its length grows with the load.
pub const MAX_LOAD: f64 = 16.0;

pub fn experiment(settings: &mut Settings, plan: &Plan, names: &NodeNames) -> Result<Experiment> {
    if settings.get(&keys::STALL_NODES).is_some() {
        settings.imply(&keys::STALL_FRACTION, 1)?;
    }
    let network = plan.network();
    let clock_hz = clock::hz(settings, network)?;
    let seed = settings.whole(&keys::SEED);
    let traffic = match settings.word(&keys::PATTERN) {
        "trace" => traffic_files::trace(settings, network, clock_hz)?,
        "tasks" => traffic_files::tasks(settings, network, names, clock_hz)?,
        "self-test" => return Ok(Experiment::new(clock_hz, seed, Traffic::Generated)),
        "objects" | "simula" => {
            policies::imply(settings, network)?;
            let traffic = Traffic::Objects(objects(settings, network, clock_hz)?);
            return Ok(Experiment::new(clock_hz, seed, traffic));
        }
        "program" => {
            let limit = clock::limit(settings, clock_hz)?;
            return Ok(Experiment::new(clock_hz, seed, Traffic::Program { limit }));
        }
        _ => Traffic::Synthetic(synthetic(settings, pattern(settings, plan)?, clock_hz)?),
    };
    let mut experiment = Experiment::new(clock_hz, seed, traffic);
    experiment.stall = stall(settings, network, clock_hz)?;
    experiment.reply_bits = reply_bits(settings, network)?;
    Ok(experiment)
}

fn pattern(settings: &Settings, plan: &Plan) -> Result<Pattern> {
    let word = settings.word(&keys::PATTERN);
    let pattern = match word {
        "locality" => match settings.number(&keys::ALPHA) {
            0.0 => return Err(settings.refuse(&keys::ALPHA, "more than zero")),
            alpha => Pattern::Locality { alpha },
        },
        "uniform" => Pattern::Uniform,
        "transpose" => Pattern::Transpose,
        "bit-complement" => Pattern::BitComplement,
        "bit-reverse" => Pattern::BitReverse,
        "shuffle" => Pattern::Shuffle,
        "tornado" => Pattern::Tornado,
        "neighbor" => Pattern::Neighbor,
        "hotspot" => Pattern::Hotspot {
            nodes: nodes(settings, &keys::HOTSPOT_NODES, plan.network())?.unwrap_or_default(),
            share: settings.number(&keys::HOTSPOT_SHARE),
        },
        other => unreachable!("the pattern `{other}` has no meaning"),
    };
    match pattern.misfit(plan) {
        None => Ok(pattern),
        Some(needs) => Err(Diagnostic::bad_input(format!(
            "`traffic.pattern: {word}` does not fit this network"
        ))
        .at(settings.place(&keys::PATTERN), format!("needs {needs}"))
        .help("`uniform`, `tornado` and `neighbor` fit any network")),
    }
}

pub fn message_bits(settings: &Settings) -> Result<Normal> {
    let bits = |key: &Key, least: u32| match settings.number(key) {
        bits if (least.into()..=MAX_MESSAGE_BITS.into()).contains(&bits) => Ok(bits),
        _ => Err(settings.refuse(key, &format!("from {least} to {MAX_MESSAGE_BITS}"))),
    };
    Ok(Normal {
        mean: bits(&keys::BITS_MEAN, 1)?,
        sd: bits(&keys::BITS_SD, 0)?,
    })
}

fn synthetic(settings: &Settings, pattern: Pattern, clock_hz: f64) -> Result<Synthetic> {
    let warmup = clock::warmup(settings, clock_hz)?;
    let measure = clock::measure(settings, warmup, clock_hz)?;
    Ok(Synthetic {
        pattern,
        message_bits: message_bits(settings)?,
        pace: pace(settings, clock_hz)?,
        warmup,
        measure,
    })
}

fn pace(settings: &Settings, clock_hz: f64) -> Result<Pace> {
    if settings.get(&keys::LOAD).is_none() {
        return Ok(Pace::Interval(Normal {
            mean: cycles(settings, &keys::INTERVAL_MEAN, MAX_CYCLES, clock_hz)?,
            sd: cycles(settings, &keys::INTERVAL_SD, MAX_CYCLES, clock_hz)?,
        }));
    }
    match settings.number(&keys::LOAD) {
        load if load > 0.0 && load <= MAX_LOAD => Ok(Pace::Load(load)),
        _ => Err(settings
            .refuse(&keys::LOAD, &format!("more than 0 and at most {MAX_LOAD}"))
            .help("it is a fraction of one link's rate, so 30% is `0.3`")),
    }
}

fn stall(settings: &Settings, network: &Network, clock_hz: f64) -> Result<Option<Stall>> {
    let from = settings.get(&keys::STALL_FROM).map(|_| &keys::STALL_FROM);
    match (settings.get(&keys::STALL_FRACTION), from) {
        (None, None) => Ok(None),
        (None, Some(from)) => Err(Diagnostic::bad_input(
            "`traffic.stall` needs `fraction` or `nodes`",
        )
        .at(settings.place(from), "which receivers stall from then on?")),
        (Some(_), _) => {
            let fraction = settings.number(&keys::STALL_FRACTION);
            if MAX_STALL < fraction && fraction < 1.0 {
                let expected = format!("at most {MAX_STALL}, or 1 for receivers that have stopped");
                return Err(settings.refuse(&keys::STALL_FRACTION, &expected));
            }
            let from = from.map_or(Ok(0.0), |key| cycles(settings, key, MAX_CYCLES, clock_hz))?;
            Ok(Some(Stall {
                nodes: nodes(settings, &keys::STALL_NODES, network)?,
                fraction,
                from: from.round() as u64,
            }))
        }
    }
}

fn reply_bits(settings: &Settings, network: &Network) -> Result<Option<u32>> {
    let key = &keys::REPLY_BITS;
    match settings.get(key).map(|_| settings.count(key)) {
        Some(bits) if !(1..=MAX_MESSAGE_BITS).contains(&bits) => {
            Err(settings.refuse(key, &format!("from 1 to {MAX_MESSAGE_BITS}")))
        }
        Some(_) if network.classes < 2 => Err(Diagnostic::bad_input(
            "`traffic.reply_bits` needs two message classes",
        )
        .at(
            settings.place(key),
            "replies travel on channels of their own",
        )
        .help("set `network.classes: 2`")),
        bits => Ok(bits),
    }
}

fn nodes(settings: &Settings, key: &Key, network: &Network) -> Result<Option<Vec<u32>>> {
    match settings.counts(key) {
        Some(nodes) if nodes.iter().any(|&node| node >= network.nodes) => {
            Err(settings.refuse(key, &format!("among the nodes 0 to {}", network.nodes - 1)))
        }
        nodes => Ok(nodes),
    }
}
