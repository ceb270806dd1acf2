//! Turns the `traffic` and `run` keys into an experiment, or points at the value to blame.

use super::keys::{self, Key};
use super::quantity::{BIT_RATE, FREQUENCY};
use super::settings::Settings;
use crate::diagnostic::{Diagnostic, Result};
use ocube_hw::{Network, Plan};
use ocube_sim::{
    Experiment, MAX_CYCLES, MAX_MESSAGE_BITS, MAX_STALL, Normal, Pace, Pattern, Stall, Synthetic,
    Traffic,
};
use std::ops::RangeInclusive;

/// A run lasts until all that was offered has drained, so its length grows with the load.
const MAX_LOAD: f64 = 16.0;

/// Within this range, a wave file can count the longest run in 63 bits.
const CLOCK_HZ: RangeInclusive<f64> = 1.0..=1e12;

pub fn experiment(settings: &mut Settings, plan: &Plan) -> Result<Experiment> {
    if settings.get(&keys::STALL_NODES).is_some() {
        settings.imply(&keys::STALL_FRACTION, 1)?;
    }
    let network = plan.network();
    let clock_hz = clock_hz(settings, network)?;
    let traffic = match (settings.word(&keys::PATTERN), settings.file(&keys::FILE)) {
        ("trace", Some(path)) => Traffic::Trace(path.into()),
        ("trace", None) => {
            return Err(
                Diagnostic::bad_input("`traffic.pattern: trace` needs `traffic.file`").at(
                    settings.place(&keys::PATTERN),
                    "which netrace file should be replayed?",
                ),
            );
        }
        _ => Traffic::Synthetic(synthetic(settings, pattern(settings, plan)?, clock_hz)?),
    };
    let mut experiment = Experiment::new(clock_hz, settings.whole(&keys::SEED), traffic);
    experiment.stall = stall(settings, network, clock_hz)?;
    experiment.reply_bits = reply_bits(settings, network)?;
    Ok(experiment)
}

fn clock_hz(settings: &Settings, network: &Network) -> Result<f64> {
    // A whole frame, header included, takes as long as its payload alone would at the link rate.
    let (key, units, cycles, bits) = match settings.get(&keys::CLOCK) {
        Some(_) => (&keys::CLOCK, &FREQUENCY, 1, 1),
        None => (
            &keys::LINK_RATE,
            &BIT_RATE,
            network.frame_cycles(),
            network.frame_bits(),
        ),
    };
    let clock_hz = settings.number(key) * f64::from(cycles) / f64::from(bits);
    if !CLOCK_HZ.contains(&clock_hz) {
        let limit = |hz: &f64| units.format(hz * f64::from(bits) / f64::from(cycles));
        let expected = format!(
            "from {} to {}",
            limit(CLOCK_HZ.start()),
            limit(CLOCK_HZ.end())
        );
        return Err(settings.refuse(key, &expected));
    }
    Ok(clock_hz)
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

fn synthetic(settings: &Settings, pattern: Pattern, clock_hz: f64) -> Result<Synthetic> {
    let bits = |key: &Key, least: u32| match settings.number(key) {
        bits if (least.into()..=MAX_MESSAGE_BITS.into()).contains(&bits) => Ok(bits),
        _ => Err(settings.refuse(key, &format!("from {least} to {MAX_MESSAGE_BITS}"))),
    };
    let warmup = cycles(settings, &keys::WARMUP, MAX_CYCLES - 1, clock_hz)?.round() as u64;
    let measure = cycles(settings, &keys::MEASURE, MAX_CYCLES - warmup, clock_hz)?.round() as u64;
    if measure == 0 {
        let expected = format!(
            "at least one cycle of the {} clock",
            FREQUENCY.format(clock_hz)
        );
        return Err(settings.refuse(&keys::MEASURE, &expected));
    }
    Ok(Synthetic {
        pattern,
        message_bits: Normal {
            mean: bits(&keys::BITS_MEAN, 1)?,
            sd: bits(&keys::BITS_SD, 0)?,
        },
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

fn cycles(settings: &Settings, key: &Key, most: u64, clock_hz: f64) -> Result<f64> {
    match settings.time(key).cycles(clock_hz) {
        cycles if cycles <= most as f64 => Ok(cycles),
        _ => Err(settings
            .refuse(key, &format!("at most {most} cycles"))
            .help(format!(
                "a run is limited to {MAX_CYCLES} cycles, and the clock is {}",
                FREQUENCY.format(clock_hz)
            ))),
    }
}
