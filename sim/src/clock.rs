//! Turns the times in keys into cycles, within the limits of a run.

use crate::{MAX_CYCLES, keys};
use ocube_config::quantity::FREQUENCY;
use ocube_config::{Key, Result, Settings};

/// Reads [`keys::WARMUP`].
pub fn warmup(settings: &Settings, clock_hz: f64) -> Result<u64> {
    Ok(cycles(settings, &keys::WARMUP, MAX_CYCLES - 1, clock_hz)?.round() as u64)
}

/// Reads [`keys::MEASURE`], which follows `warmup`.
pub fn measure(settings: &Settings, warmup: u64, clock_hz: f64) -> Result<u64> {
    let measure = cycles(settings, &keys::MEASURE, MAX_CYCLES - warmup, clock_hz)?.round() as u64;
    if measure == 0 {
        let expected = format!(
            "at least one cycle of the {} clock",
            FREQUENCY.format(clock_hz)
        );
        return Err(settings.refuse(&keys::MEASURE, &expected));
    }
    Ok(measure)
}

/// A time within a run.
pub fn cycles(settings: &Settings, key: &Key, most: u64, clock_hz: f64) -> Result<f64> {
    match settings.cycles(key, clock_hz) {
        cycles if cycles <= most as f64 => Ok(cycles),
        _ => Err(settings
            .refuse(key, &format!("at most {most} cycles"))
            .help(format!(
                "a run is limited to {MAX_CYCLES} cycles, and the clock is {}",
                FREQUENCY.format(clock_hz)
            ))),
    }
}

/// A time that the machine counts in 32 bits.
pub fn register_cycles(settings: &Settings, key: &Key, least: u32, clock_hz: f64) -> Result<f64> {
    match settings.cycles(key, clock_hz) {
        cycles if (least.into()..=u32::MAX.into()).contains(&cycles) => Ok(cycles),
        _ => Err(settings
            .refuse(key, &format!("from {least} to {} cycles", u32::MAX))
            .help(format!("the clock is {}", FREQUENCY.format(clock_hz)))),
    }
}

/// Reads [`keys::LIMIT`].
pub fn limit(settings: &Settings, clock_hz: f64) -> Result<u64> {
    Ok(cycles(settings, &keys::LIMIT, MAX_CYCLES, clock_hz)?.round() as u64)
}
