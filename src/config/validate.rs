//! Turns settings into the types that the libraries trust, or points at the value to blame.

use super::keys::{self, Key};
use super::paths;
use super::quantity::{BIT_RATE, FREQUENCY};
use super::settings::Settings;
use super::value::Value;
use crate::diagnostic::{Diagnostic, Result};
use ocube_hw::{Network, Routing};
use ocube_sim::{
    Experiment, MAX_CYCLES, MAX_MESSAGE_BITS, Normal, Pace, Pattern, Synthetic, Traffic,
};
use std::ops::RangeInclusive;

/// Within this range, a wave file can count the longest run in 63 bits.
const CLOCK_HZ: RangeInclusive<f64> = 1.0..=1e12;

pub fn network(settings: &Settings) -> Result<Network> {
    // Whatever overflows is beyond every limit, and `check` then names the limit.
    let count = |key| u32::try_from(settings.whole(key)).unwrap_or(u32::MAX);
    let mut network = Network::default();
    network.nodes = count(&keys::NODES);
    network.routing = match settings.word(&keys::ROUTING) {
        "ordered" => Routing::Ordered,
        "adaptive" => Routing::Adaptive,
        other => unreachable!("the routing `{other}` has no meaning"),
    };
    network.link_width = count(&keys::LINK_WIDTH);
    network.packet_bits = count(&keys::PACKET_BITS);
    network.queue = count(&keys::QUEUE);
    network.input_buffer = count(&keys::INPUT_BUFFER);
    network.source_queue = count(&keys::SOURCE_QUEUE);
    network.plan().map_err(|error| {
        if let ocube_hw::Error::Parameter { name, expected, .. } = &error
            && let Some(key) = paths::key(&format!("network.{name}"))
        {
            return settings.refuse(key, expected);
        }
        Diagnostic::bad_input(error)
    })?;
    Ok(network)
}

pub fn experiment(settings: &Settings, network: &Network) -> Result<Experiment> {
    let clock_hz = clock_hz(settings, network)?;
    let closed_loop = |pattern| closed_loop(settings, pattern, clock_hz).map(Traffic::Synthetic);
    let traffic = match settings.word(&keys::PATTERN) {
        "trace" => match settings.get(&keys::FILE) {
            Some(Value::File(path)) => Traffic::Trace(path.into()),
            _ => {
                return Err(
                    Diagnostic::bad_input("`traffic.pattern: trace` needs `traffic.file`").at(
                        settings.place(&keys::PATTERN),
                        "which netrace file should be replayed?",
                    ),
                );
            }
        },
        "uniform" => closed_loop(Pattern::Uniform)?,
        "locality" => match settings.number(&keys::ALPHA) {
            0.0 => return Err(settings.refuse(&keys::ALPHA, "more than zero")),
            alpha => closed_loop(Pattern::Locality { alpha })?,
        },
        other => unreachable!("the pattern `{other}` has no meaning"),
    };
    Ok(Experiment::new(
        clock_hz,
        settings.whole(&keys::SEED),
        traffic,
    ))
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

fn closed_loop(settings: &Settings, pattern: Pattern, clock_hz: f64) -> Result<Synthetic> {
    let bits = |key: &Key, least: u32| match settings.number(key) {
        bits if (least.into()..=MAX_MESSAGE_BITS.into()).contains(&bits) => Ok(bits),
        _ => Err(settings.refuse(key, &format!("from {least} to {MAX_MESSAGE_BITS}"))),
    };
    let clock = FREQUENCY.format(clock_hz);
    let cycles = |key: &Key, most: u64| match settings.time(key).cycles(clock_hz) {
        cycles if cycles <= most as f64 => Ok(cycles),
        _ => Err(settings
            .refuse(key, &format!("at most {most} cycles"))
            .help(format!(
                "a run is limited to {MAX_CYCLES} cycles, and the clock is {clock}"
            ))),
    };
    let warmup = cycles(&keys::WARMUP, MAX_CYCLES - 1)?.round() as u64;
    let measure = cycles(&keys::MEASURE, MAX_CYCLES - warmup)?.round() as u64;
    if measure == 0 {
        return Err(settings.refuse(
            &keys::MEASURE,
            &format!("at least one cycle of the {clock} clock"),
        ));
    }
    Ok(Synthetic {
        pattern,
        message_bits: Normal {
            mean: bits(&keys::BITS_MEAN, 1)?,
            sd: bits(&keys::BITS_SD, 0)?,
        },
        pace: Pace::Interval(Normal {
            mean: cycles(&keys::INTERVAL_MEAN, MAX_CYCLES)?,
            sd: cycles(&keys::INTERVAL_SD, MAX_CYCLES)?,
        }),
        warmup,
        measure,
    })
}
